// From a page of the site to the right place in a notebook, and back.

import { isLesson } from "./edition.js";

const PHONE_WIDTH = 760;
const LAST_PICTURE_MS = 2000;

// Read once and taken out of the address, so that a reload leaves the learner where they are.
const address = new URL(location);
let wanted = { path: address.searchParams.get("path"), cell: address.searchParams.get("cell") };
address.searchParams.delete("cell");
if (wanted.cell) history.replaceState(history.state, "", address);

export async function goToCell({ content: notebook, context, revealed, sessionContext }, CodeCell) {
  if (!wanted?.cell || context.path !== wanted.path) return;
  const id = wanted.cell;
  wanted = null;
  await Promise.all([context.ready, revealed]);
  const placeOf = (name) => notebook.widgets.findIndex((cell) => cell.model.id === name);
  if (placeOf(id) < 0) return;
  notebook.activeCellIndex = placeOf(id);
  const release = holdInView(notebook, placeOf(`${id}-task`) < 0 ? placeOf(id) : placeOf(`${id}-task`));
  // The learner has skipped the cells above, and this one needs what they define.
  await sessionContext.ready;
  const needed = notebook.widgets.slice(0, placeOf(id) + 1).filter(isGivenCode);
  await Promise.allSettled(needed.map((cell) => CodeCell.execute(cell, sessionContext)));
  setTimeout(release, LAST_PICTURE_MS);
}

// Text and outputs that appear above a cell push it out of sight. It is brought back until the learner takes over.
function holdInView(notebook, at) {
  const { node } = notebook.widgets[at];
  const observer = new ResizeObserver(() => node.scrollIntoView());
  observer.observe(notebook.viewportNode);
  const release = () => observer.disconnect();
  for (const name of ["pointerdown", "keydown", "wheel"]) {
    addEventListener(name, release, { capture: true, once: true });
  }
  return release;
}

// Answers and the learner's own cells are theirs to run. Checks, and cells that use an answer, may raise.
function isGivenCode({ model: { type, metadata } }) {
  const mayRaise = metadata.tags?.includes("raises-exception");
  return type === "code" && metadata.tensorkata && !metadata.nbgrader?.solution && !mayRaise;
}

export function linkBack(context, { said, root, language }) {
  const link = document.createElement("a");
  link.style = "align-items: center; color: var(--jp-content-link-color); padding: 0 6px; white-space: nowrap";
  const lead = (page, text) => Object.assign(link, { href: new URL(`../${page}`, root), textContent: `← ${text}` });
  lead(`${language}/index.html`, said.lesson_page);
  context.ready.then(() => {
    if (isLesson(context)) lead(context.path.replace(/ipynb$/, "html"), said.lesson_page);
    else lead(`${language}/index.html`, said.front_page);
  });
  link.onclick = (event) => {
    if (!context.model.dirty || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    context.save().then(() => location.assign(link.href));
  };
  return link;
}

// On a phone the file browser leaves the notebook no room. JupyterLab opens it at several points of its start,
// so it is kept shut until the learner touches the running application.
export function makeRoomOnPhones(shell) {
  const keepingShut = setInterval(() => {
    if (innerWidth < PHONE_WIDTH && shell.currentWidget && !shell.leftCollapsed) shell.collapseLeft();
  }, 200);
  addEventListener("pointerdown", () => shell.currentWidget && clearInterval(keepingShut), true);
}
