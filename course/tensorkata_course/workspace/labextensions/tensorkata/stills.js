// An explorer lives as long as its kernel. After that, its output becomes the still picture and a note.

const WIDGET = "application/vnd.jupyter.widget-view+json";
const SVG = "image/svg+xml";
const KERNEL_IS_GONE = ["restarting", "autorestarting", "dead"];

const joined = (text) => [text ?? ""].flat().join("");
const create = (tag, properties) => Object.assign(document.createElement(tag), properties);
// Practice has no picture to leave behind.
const hasOwnNote = (data) => joined(data["text/html"]).includes('class="tkp-ended"');

function explorersIn(notebook) {
  return [...(notebook?.cells ?? [])]
    .flatMap(({ outputs }) => Array.from({ length: outputs?.length ?? 0 }, (_, at) => outputs.get(at)))
    .filter(({ data }) => data[WIDGET] && (joined(data[SVG]).includes('class="tkx ') || hasOwnNote(data)));
}

// As an image in HTML, which JupyterLab also shows in a notebook that it does not trust.
function makeStill(output, note) {
  const { [WIDGET]: _dead, ...data } = output.data;
  if (hasOwnNote(data)) return output.setData({ data });
  const src = `data:${SVG},${encodeURIComponent(joined(data[SVG]))}`;
  const still = create("div", { className: "tkx-still" });
  still.append(create("p", { textContent: note }), create("img", { src, alt: joined(data["text/plain"]) }));
  output.setData({ data: { ...data, "text/html": still.outerHTML } });
}

export function stillWhenDead(panel, sessions, words) {
  const { context, sessionContext } = panel;
  const hadKernel = [...sessions.running()].some(({ path }) => path === context.path);

  function retire(outputs) {
    if (!outputs.length || panel.isDisposed) return;
    const language = panel.model.getMetadata("tensorkata")?.language ?? document.documentElement.lang.split("-")[0];
    const wasDirty = panel.model.dirty;
    for (const output of outputs) makeStill(output, (words[language] ?? words.en).still);
    panel.model.dirty = wasDirty;
  }

  async function retireUnknownToKernel() {
    const outputs = explorersIn(panel.model);
    const kernel = sessionContext.session?.kernel;
    if (!outputs.length || !kernel) return retire(outputs);
    const reply = await kernel.requestCommInfo({ target_name: "jupyter.widget" }).catch(() => null);
    if (!reply?.content.comms) return;
    const remaining = explorersIn(panel.model);
    retire(outputs.filter((each) => remaining.includes(each) && !reply.content.comms[each.data[WIDGET].model_id]));
  }

  context.ready.then(async () => {
    // A new kernel knows no explorer, and in the browser it takes long to say so.
    if (!hadKernel) retire(explorersIn(panel.model));
    await sessionContext.ready;
    if (panel.isDisposed) return;
    sessionContext.kernelChanged.connect(retireUnknownToKernel, panel);
    sessionContext.statusChanged.connect((_sender, status) => {
      if (KERNEL_IS_GONE.includes(status)) retire(explorersIn(panel.model));
      else if (status === "starting") retireUnknownToKernel();
    }, panel);
    // Undoing a deletion, pasting and reloading from disk bring old outputs back.
    panel.model.cells.changed.connect((_sender, { type }) => type === "add" && retireUnknownToKernel(), panel);
    retireUnknownToKernel();
  });
}
