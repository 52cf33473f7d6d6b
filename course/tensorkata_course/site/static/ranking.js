// Rank pages and their sections in the manner of BM25: rare terms count most, and each further use counts less.

import { hitsIn, sum, titleScore } from "./evidence.js";

// What a term earns for each sign that it is the topic. Its uses in the text earn up to 1.
const WORTH = { title: 1.5, heading: 0.5, definition: 0.6, introduction: 0.4, neighbour: 0.5 };
// The number of uses that earns half of that 1.
const HALF_USES = { page: 5, section: 1.5 };
const NEIGHBOUR_WORDS = 3;
// The index of errors, the glossary and the front page mention everything, and teach nothing.
const GUIDE_PAGE = 0.4;
const GLOSSARY = "glossary.html";

const bestFirst = (items) => items.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);

function usesScore(hits, half) {
  const uses = sum(hits, ({ weight }) => weight);
  return uses / (uses + half);
}

// Whether the term closely follows the one before it in the query.
function followsIn(section, term, previous) {
  const isNext = (a, b) => a.field === b.field && b.at > a.last && b.at - a.last <= NEIGHBOUR_WORDS;
  return hitsIn(section, previous).some((a) => hitsIn(section, term).some((b) => isNext(a, b)));
}

// A partial match counts if it has a subject of the course and most of the query. Everyday words must all be there.
function answers(matched, terms, needsAll) {
  if (matched.length === terms.length) return true;
  const isMost = 2 * sum(matched, ({ bulk }) => bulk) > sum(terms, ({ bulk }) => bulk);
  return !needsAll && isMost && matched.some(({ isSubject }) => isSubject);
}

function judgeSection(section, page, terms, needsAll) {
  const own = terms.filter((term) => term.hits.has(section));
  // The title of a lesson goes without saying in each of its sections.
  const matched = terms.filter((term) => own.includes(term) || (page.isLesson && titleScore(page.sections[0], term)));
  if (!own.length || !answers(matched, terms, needsAll)) return { score: 0 };
  const score = sum(own, (term) => {
    const previous = terms[terms.indexOf(term) - 1];
    const evidence =
      usesScore(hitsIn(section, term), HALF_USES.section) +
      WORTH.heading * titleScore(section, term) +
      (term.definitions.includes(section) ? WORTH.definition : 0) +
      (term.introduction === section ? WORTH.introduction : 0) +
      (previous && followsIn(section, term, previous) ? WORTH.neighbour : 0);
    return term.rarity * evidence;
  });
  const coverage = Math.sqrt(sum(matched, ({ rarity }) => rarity) / sum(terms, ({ rarity }) => rarity));
  return { ...section, score: score * coverage, coverage, hits: own.flatMap((term) => hitsIn(section, term)) };
}

// A page is as good as its best section. A lesson gains by dwelling on the terms, and by having them in its title.
function judgePage(page, terms, needsAll) {
  const sections = bestFirst(page.sections.map((section) => judgeSection(section, page, terms, needsAll)));
  if (!sections.length) return { score: 0 };
  const [best] = sections;
  const [opening] = page.sections;
  const titleHasAll = terms.length > 1 && terms.every((term) => titleScore(opening, term));
  const topicScore = sum(terms, (term) => {
    const hits = page.sections.flatMap((section) => hitsIn(section, term));
    const inTitle = titleHasAll ? 1 : titleScore(opening, term);
    return term.rarity * (usesScore(hits, HALF_USES.page) + WORTH.title * inTitle);
  });
  const score = page.isLesson ? best.score + best.coverage * topicScore : GUIDE_PAGE * best.score;
  return { ...page, title: opening.title, score, sections };
}

// The glossary's entry for the very thing that was asked follows the best page, ahead of lessons that only use the term.
export function rank(pages, terms, needsAll) {
  const ranked = bestFirst(pages.map((page) => judgePage(page, terms, needsAll)));
  const inTitle = ({ hits }) => new Set(hits.filter(({ field }) => field === "title").map(({ term }) => term));
  const at = ranked.findIndex(({ url, sections }) => url === GLOSSARY && inTitle(sections[0]).size === terms.length);
  if (at > 1) ranked.splice(1, 0, ...ranked.splice(at, 1));
  return ranked;
}
