// Answer a query from the pages of one language.

import { evidenceFor } from "./evidence.js";
import { termsOf } from "./query.js";
import { rank } from "./ranking.js";
import { TextIndex } from "./text_index.js";
import { Vocabulary } from "./vocabulary.js";
import { keysOf } from "./words.js";

export { excerpt } from "./excerpt.js";

// The start of a long paste is enough to find its source.
const LONGEST_QUERY = 300;
const ERROR_NAME = /\w(?:Error|Exception):/;
// This many words in a row from an error message are a quotation, even if a lesson has them too.
const SURE_QUOTATION = 4;

// Error messages are full of the course's subjects and of small words. Neither makes a query a quotation from one.
function mayQuoteError(query, terms, pages) {
  const length = keysOf(query).length;
  if (length >= SURE_QUOTATION) return true;
  if (length < (terms.length ? 2 : 3)) return false;
  const lessons = pages.filter((page) => page.isLesson);
  const isOnlySubjects = terms.filter((term) => term.isSubject).flatMap((term) => term.keys).length === length;
  const hasPhrase = (section) => section.text.toLowerCase().includes(query.trim().toLowerCase());
  return !lessons.some((lesson) => isOnlySubjects || lesson.sections.some(hasPhrase));
}

// The pages that match, and in each its sections, the best first. `site` keeps the index from one query to the next.
export function search(typed, site) {
  site.index ??= new TextIndex(site.pages);
  site.known ??= new Vocabulary(site.vocabulary, site.index);
  const query = typed.trimStart().slice(0, LONGEST_QUERY).normalize("NFKC");
  const terms = termsOf(query, site.known);
  // An error that the course does not explain shares some words with many that it does.
  const needsAll = ERROR_NAME.test(typed);
  const pages = rank(site.pages, evidenceFor(terms, site), needsAll);
  return { pages, mayQuoteError: mayQuoteError(query, terms, pages) };
}
