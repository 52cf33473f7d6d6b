// `teach lab` names the notebook that holds the marking desk. It runs when opened, and again in each new kernel.

// The notebook's own text is never run unasked: anyone could have saved a file under that name.
const CODE = "from tensorkata_course.teach.desk import desk\n\ndesk()";

export async function runDesk(panel, load) {
  const { context, sessionContext } = panel;
  const config = JSON.parse(document.getElementById("jupyter-config-data")?.textContent ?? "{}");
  if (!config.tensorkataDesk || context.path !== config.tensorkataDesk) return;
  const { NotebookActions } = await load("@jupyterlab/notebook");
  await context.ready;
  await sessionContext.ready;
  if (panel.isDisposed || panel.model.cells.length !== 1) return;

  function run() {
    if (panel.model.cells.length !== 1 || panel.model.cells.get(0).sharedModel.getSource() !== CODE) return;
    panel.addClass("tkd-notebook");
    panel.toolbar.hide();
    NotebookActions.runCells(panel.content, panel.content.widgets, sessionContext);
  }
  // Marks are saved elsewhere. Saving this file would only set two markers' copies against each other.
  const keepClean = () => setTimeout(() => panel.model?.dirty && (panel.model.dirty = false));
  panel.model.stateChanged.connect(keepClean, panel);
  keepClean();
  // While the desk is away, letters meant for it would add cells.
  panel.node.addEventListener(
    "focusin",
    ({ target }) => panel.hasClass("tkd-notebook") && (target.dataset.lmSuppressShortcuts = "true"),
  );
  let isNewKernel = false;
  sessionContext.kernelChanged.connect((_sender, { newValue }) => {
    isNewKernel = true;
    if (newValue) return;
    // It was shut down, so the cell has to be run by hand.
    panel.removeClass("tkd-notebook");
    panel.toolbar.show();
    for (const node of panel.node.querySelectorAll("[data-lm-suppress-shortcuts]")) {
      delete node.dataset.lmSuppressShortcuts;
    }
  }, panel);
  sessionContext.statusChanged.connect((_sender, status) => {
    if (status === "restarting" || status === "autorestarting") isNewKernel = true;
    if (status === "idle" && isNewKernel) {
      isNewKernel = false;
      run();
    }
  }, panel);
  run();
}
