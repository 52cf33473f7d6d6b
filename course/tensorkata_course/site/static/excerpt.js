// The part of a section's text that shows why it was found.

const BEFORE = 50;
const AFTER = 130;

// The start of the mark that has the most different terms close behind it.
function centreOf(marks) {
  const variety = marks.map(({ start }) => {
    const close = marks.filter((mark) => mark.start >= start && mark.end <= start + AFTER);
    return new Set(close.map(({ term }) => term)).size;
  });
  return marks[variety.indexOf(Math.max(...variety))]?.start ?? 0;
}

// Pieces of text in turn: the odd ones matched.
export function excerpt({ text, hits }) {
  const marks = hits.filter(({ field }) => field === "text").sort((a, b) => a.start - b.start || b.end - a.end);
  const centre = centreOf(marks);
  let at = Math.max(0, centre - BEFORE);
  const space = text.indexOf(" ", at);
  if (at && space >= 0 && space < centre) at = space + 1;
  const stop = centre + AFTER;
  const pieces = [at ? "…" : ""];
  for (const { start, end } of marks) {
    if (start < at || end > stop) continue;
    pieces.push(pieces.pop() + text.slice(at, start), text.slice(start, end), "");
    at = end;
  }
  pieces.push(pieces.pop() + text.slice(at, stop) + (stop < text.length ? "…" : ""));
  return pieces;
}
