// Find the sections that hold every term of a query.

// Scripts written without spaces. A term in them is found as it stands, wherever it stands.
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー]/u;
const TERM = /[\p{sc=Katakana}ー]+|\p{sc=Han}+|\p{sc=Hiragana}+|[\p{L}\p{N}]+/gu;
const WORD = /(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー])[\p{L}\p{N}])+/gu;
const PARTICLE = /^\p{sc=Hiragana}+$/u;
const MOST_TERMS = 30;
const EXCERPT = { before: 50, after: 130 };

const stemmer = window.Stemmer ? new window.Stemmer() : { stemWord: (word) => word };
const stems = new Map();

function stem(word) {
  if (!stems.has(word)) stems.set(word, stemmer.stemWord(word));
  return stems.get(word);
}

// Keeps every letter in its place, so a position in the result is one in the text.
const fold = (text) => text.toLowerCase().replaceAll("ё", "е");

function termsOf(query) {
  const spaced = fold(query.normalize("NFKC")).replace(WORD, " $& ");
  const all = [...new Set(spaced.match(TERM))].slice(0, MOST_TERMS);
  const weighty = all.filter((term) => !PARTICLE.test(term));
  return weighty.length ? weighty : all;
}

// [start, end] of each place where `term` stands: in any of its forms, or as the start of a longer word.
function places(term, folded) {
  if (UNSPACED.test(term)) return [...folded.matchAll(term)].map(({ index }) => [index, index + term.length]);
  return [...folded.matchAll(WORD)]
    .filter(([word]) => stem(word) === stem(term) || (term.length > 3 && word.startsWith(term)))
    .map(({ 0: word, index }) => [index, index + word.length]);
}

// A title names its subject first.
const titleScore = ([first]) => (first ? 4 + 20 / (first[0] + 2) : 0);

function judge(section, terms, phrase) {
  const [title, text] = [fold(section.title), fold(section.text)];
  const hits = terms.map((term) => ({ inTitle: titleScore(places(term, title)), inText: places(term, text) }));
  if (!hits.every(({ inTitle, inText }) => inTitle || inText.length)) return { score: 0 };
  const score = hits.reduce((sum, { inTitle, inText }) => sum + inTitle + Math.sqrt(inText.length), 0);
  const marks = hits.flatMap(({ inText }) => inText).sort(([a], [b]) => a - b);
  const exact = phrase === terms[0] ? -1 : text.indexOf(phrase);
  return { ...section, score: exact < 0 ? score : 3 * score, marks, centre: exact < 0 ? (marks[0]?.[0] ?? 0) : exact };
}

// Pieces of text in turn: the odd ones matched.
export function excerpt({ text, marks, centre }) {
  let at = Math.max(0, centre - EXCERPT.before);
  const space = text.indexOf(" ", at);
  if (at && space >= 0 && space < centre) at = space + 1;
  const stop = centre + EXCERPT.after;
  const pieces = [at ? "…" : ""];
  for (const [start, end] of marks) {
    if (start < at || end > stop) continue;
    pieces.push(pieces.pop() + text.slice(at, start), text.slice(start, end), "");
    at = end;
  }
  pieces.push(pieces.pop() + text.slice(at, stop) + (stop < text.length ? "…" : ""));
  return pieces;
}

// The pages that match, and in each its sections, the best first.
export function search(query, pages) {
  const terms = termsOf(query);
  const phrase = fold(query.normalize("NFKC")).trim();
  const bestFirst = (items) => items.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
  return bestFirst(
    pages.map(({ url, sections }) => {
      const judged = sections.map((section) => judge(section, terms, phrase));
      const found = bestFirst(judged);
      // The first section is the page's title and opening, which say what it is about.
      const score = 2 * judged[0].score + found.reduce((sum, { score }, rank) => sum + score / (rank + 1), 0);
      return { url, title: sections[0].title, score, sections: found };
    }),
  );
}
