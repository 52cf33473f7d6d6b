// JupyterLite says nothing when its Python fails to start. So each new kernel is asked whether it is whole.

const RUNTIME = "static/pyodide/";
const LOOK_AT_FILES_MS = 8000;
const SLOW_MS = 40000;

// The answer of `site/in_kernel.py`, or undefined if that is not running.
export async function ask(panel, question) {
  const comm = panel.sessionContext.session.kernel.createComm("tensorkata");
  let answer;
  comm.onMsg = (message) => void (answer = message.content.data);
  await comm.open(question).done;
  return answer;
}

async function canDownloadPython(root) {
  const get = (name, method) => fetch(new URL(RUNTIME + name, root), { method });
  try {
    const names = await (await get("files.json", "GET")).json();
    return (await Promise.all(names.map((name) => get(name, "HEAD")))).every(({ ok }) => ok);
  } catch {
    return false;
  }
}

export function watchKernel(panel, { said, tell, root }, whenWhole) {
  const { context, sessionContext } = panel;
  let current = null;

  async function greet() {
    current?.end();
    if (!sessionContext.session?.kernel) return;
    let dismiss = null;
    const start = (current = {
      end() {
        timers.forEach(clearTimeout);
        dismiss?.();
        current = null;
      },
    });
    function warn(type, message) {
      if (current !== start || dismiss) return;
      dismiss = tell(type, message, said.reload, () => context.save().finally(() => location.reload()));
    }
    const timers = [
      setTimeout(async () => (await canDownloadPython(root)) || warn("error", said.not_downloaded), LOOK_AT_FILES_MS),
      setTimeout(() => warn("warning", said.slow), SLOW_MS),
    ];
    const answer = await ask(panel, {}).catch(() => null); // null: a restart came first
    if (current !== start || answer === null) return;
    if (answer?.is_whole) {
      start.end();
      await whenWhole();
    } else warn("error", said.not_downloaded);
  }

  context.ready.then(async () => {
    await sessionContext.ready;
    sessionContext.kernelChanged.connect(greet, panel);
    sessionContext.connectionStatusChanged.connect((_sender, status) => status === "connected" && greet(), panel);
    greet();
  });
  panel.disposed.connect(() => current?.end());
}
