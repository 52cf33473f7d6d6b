// Find a pasted message among the entries of the index of errors.

// The error itself stands at the end of a traceback.
const LONGEST_READ = 20000;
const QUOTES = /['"`‘’‚“”„«»「」]/g;

function tidy(text) {
  const uncoloured = text.slice(-LONGEST_READ).replace(/\x1b\[[0-9;]*m/g, "");
  return uncoloured.replace(QUOTES, "").normalize("NFKC").replace(/\s+/g, " ").trim();
}

// Letters alone, so that numbers, shapes and punctuation make no difference.
function words(text) {
  return tidy(text).toLowerCase().match(/\p{L}+/gu)?.join(" ") ?? "";
}

// Where the last mention of a message ends, or -1.
function position(message, text, spelled) {
  const pattern = new RegExp(message.dataset.pattern.replace(QUOTES, ""), "gi");
  const last = [...text.matchAll(pattern)].at(-1);
  if (last) return words(text.slice(0, last.index + last[0].length)).length;
  const sample = words(message.querySelector("samp").textContent);
  const at = spelled.lastIndexOf(sample);
  return at < 0 ? -1 : at + sample.length;
}

// The entries for the messages in `pasted`, the last first; failing that, those of which it is a fragment.
export function entriesFor(pasted, root) {
  const text = tidy(pasted);
  const spelled = words(text);
  const messages = [...root.querySelectorAll(".tk-message")];
  let found = messages
    .map((message) => [position(message, text, spelled), message])
    .filter(([at]) => at >= 0)
    .sort(([a], [b]) => b - a)
    .map(([, message]) => message);
  const whole = found.length > 0;
  const fragment = words(text.replace(/^.*(Error|Exception):/i, ""));
  if (!whole && fragment) {
    found = messages.filter((message) => words(message.querySelector("samp").textContent).includes(fragment));
  }
  return { whole, entries: [...new Set(found.map((message) => message.closest("section")))] };
}
