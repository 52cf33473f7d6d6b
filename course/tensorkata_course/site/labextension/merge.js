// Bring into an open notebook what another version of it has changed since a version that both come from.

const text = (cell) => [cell.source].flat().join("");
const writing = (cell) => cell && JSON.stringify([cell.cell_type, text(cell), cell.attachments ?? {}]);
const differ = (a, b) => JSON.stringify(a) !== JSON.stringify(b);
const byId = ({ cells }) => new Map(cells.map((cell) => [cell.id, cell]));

// Cells are paired by id, which the oldest notebooks lack.
export const canMerge = (notebook) => notebook?.cells && byId(notebook).size === notebook.cells.length;

export function isWithin(one, other) {
  const written = new Set(other.cells.map(writing));
  return one.cells.every((cell) => written.has(writing(cell)));
}

// In place where possible: a cell that is replaced loses the cursor, and the next letters typed become commands.
function rewrite(notebook, at, theirs) {
  const cell = notebook.cells[at];
  if (cell.cell_type !== theirs.cell_type) {
    notebook.deleteCell(at);
    notebook.insertCell(at, theirs);
    return;
  }
  cell.setSource(text(theirs));
  cell.setAttachments?.(theirs.attachments);
  cell.setOutputs?.(theirs.outputs ?? []);
  cell.clearUndoHistory();
}

// Returns whether a cell was changed in both. Such a cell stays as the open notebook has it.
export function merge(notebook, base, theirs) {
  const [before, after] = [byId(base), byId(theirs)];
  const placeOf = (id) => notebook.cells.findIndex((cell) => cell.id === id);
  const mine = (id) => writing(notebook.cells[placeOf(id)]?.toJSON());
  const snapshot = () => notebook.cells.map((cell) => [cell.id, cell.source]);
  const atFirst = snapshot();

  for (const [id, old] of before) {
    if (!after.has(id) && mine(id) === writing(old)) notebook.deleteCell(placeOf(id));
  }
  const everywhere = (id) => before.has(id) && after.has(id) && placeOf(id) >= 0;
  const theyMovedCells = differ([...before.keys()].filter(everywhere), [...after.keys()].filter(everywhere));

  let clashed = false;
  let above = null;
  for (const [id, cell] of after) {
    const old = before.get(id);
    if (writing(cell) !== writing(old) && writing(cell) !== mine(id)) {
      if (placeOf(id) < 0) notebook.insertCell(placeOf(above) + 1, cell);
      else if (mine(id) === writing(old)) rewrite(notebook, placeOf(id), cell);
      else clashed = true;
    }
    if (placeOf(id) < 0) continue;
    if (theyMovedCells && placeOf(id) < placeOf(above)) notebook.moveCell(placeOf(id), placeOf(above));
    if (old && differ(old.metadata, cell.metadata)) notebook.cells[placeOf(id)].setMetadata(cell.metadata);
    above = id;
  }
  const about = theirs.metadata.tensorkata;
  if (about && differ(base.metadata.tensorkata, about)) notebook.setMetadata("tensorkata", about);
  // Undo is for the learner's own last step. Here it would take away the other version's work.
  if (differ(atFirst, snapshot())) notebook.clearUndoHistory();
  return clashed;
}
