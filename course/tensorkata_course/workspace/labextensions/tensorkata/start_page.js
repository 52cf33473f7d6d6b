// A passed check rewrites the start page on disk, and JupyterLab does not watch files.

const START_PAGE = /(^|\/)00_start\.md$/;
const INTERVAL_MS = 1000;

export function followStartPage(preview, contents) {
  const { context } = preview;
  if (!START_PAGE.test(context.path)) return;

  async function follow() {
    if (!preview.isVisible || document.hidden || !context.isReady) return;
    const onDisk = await contents.get(context.path, { content: false }).catch(() => null);
    const hasChanged = onDisk && onDisk.last_modified !== context.contentsModel?.last_modified;
    if (hasChanged && !context.isDisposed && !context.model.dirty) await context.revert();
  }
  const timer = setInterval(follow, INTERVAL_MS);
  preview.disposed.connect(() => clearInterval(timer));
}
