// Where each term of a query stands in the pages, and how much it tells.

import { keysOf } from "./words.js";

// Weights, against 1 for a word as it was typed.
const SYNONYM = 0.8;
const QUALIFIER = 0.1; // the lessons write `tk.cat` for `torch.cat`
const BESIDE_SUBJECT = 0.6;
const TITLE_MENTION = 0.25;
// How much of a query a term is, when asking whether a section answers most of it.
const BULK = { jargon: 2, subject: 1.5, unknown: 1.5, word: 1, minor: 0.5 };

export const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);
const most = (items, value) => items.reduce((best, item) => Math.max(best, value(item)), 0);
export const hitsIn = (section, term) => term.hits.get(section) ?? [];

// A title names its subject before the colon, and the less else it says there, the more surely.
export function titleScore(section, term) {
  const [, number = "", topic] = section.title.match(/^(\d+\. |.* · )?([^:：]*)/);
  const hits = hitsIn(section, term).filter(({ field }) => field === "title");
  const share = ({ start, end }) => (end <= number.length + topic.length ? (end - start) / topic.length : 0);
  return most(hits, (hit) => hit.weight * (TITLE_MENTION + (1 - TITLE_MENTION) * share(hit)));
}

function bulkOf(term, isMinor, pages) {
  if (!term.hits.size) return BULK.unknown;
  const namesLesson = pages.some((page) => page.isLesson && titleScore(page.sections[0], term) > TITLE_MENTION);
  if (term.isSubject) return term.isJargon || namesLesson ? BULK.jargon : BULK.subject;
  return isMinor ? BULK.minor : BULK.word;
}

// By section.
function hitsOf(phrases, typed, index) {
  const hits = new Map();
  for (const [name, keys] of phrases) {
    for (const hit of index.find(keys)) {
      if (!hits.has(hit.section)) hits.set(hit.section, []);
      hits.get(hit.section).push({ ...hit, term: typed, weight: name === typed ? 1 : SYNONYM });
    }
  }
  return hits;
}

function lookUp({ keys, synonyms, isSubject, isJargon, isQualifier }, { index, pages }) {
  const typed = keys.join("");
  // Of two spellings of one name, such as "onehot" and "one-hot", keep one that the pages have.
  const written = [...synonyms, keys].filter((phrase) => index.has(phrase));
  const phrases = new Map(written.map((phrase) => [phrase.join(""), phrase]));
  const hits = hitsOf(phrases, typed, index);
  const sections = index.sections.filter((section) => hits.has(section));
  const definitions = sections.filter(({ defines }) => defines.some((bold) => phrases.has(keysOf(bold).join(""))));
  const rarity = Math.log(1 + (index.sections.length - hits.size + 0.5) / (hits.size + 0.5));
  const term = {
    hits,
    definitions,
    introduction: definitions[0] ?? (isSubject ? sections[0] : null),
    rarity: isQualifier ? QUALIFIER * rarity : rarity,
    isSubject: isSubject && !isQualifier,
    isJargon,
  };
  return { ...term, bulk: bulkOf(term, isQualifier || typed.length === 1, pages) };
}

export function evidenceFor(terms, site) {
  const found = terms.map((term) => lookUp(term, site));
  // A word that is rare in a course on tensors, such as "confused", is not therefore what the question is about.
  const limit = BESIDE_SUBJECT * most(found, ({ isSubject, rarity }) => (isSubject ? rarity : 0)) || Infinity;
  return found.map((term) => (term.isSubject ? term : { ...term, rarity: Math.min(term.rarity, limit) }));
}
