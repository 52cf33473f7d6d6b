// Where each word stands in the pages.

import { wordsOf } from "./words.js";

// Anything shorter is a syllable, not a word of a compound: ビュー is no part of レビュー.
const SHORTEST = { part: 3, rest: 2, compound: 6 };
const KATAKANA = /^\p{sc=Katakana}+$/u;

// Both are in katakana.
export function isPartOf(part, compound) {
  const rest = compound.length - part.length;
  if (part.length < SHORTEST.part || rest < SHORTEST.rest || compound.length < SHORTEST.compound) return false;
  return compound.startsWith(part) || compound.endsWith(part);
}

export class TextIndex {
  // For each key, its places. A place is a word of a passage, which is the title or the text of a section.
  places = new Map();

  constructor(pages) {
    this.sections = pages.flatMap((page) => page.sections);
    for (const section of this.sections) {
      for (const field of ["title", "text"]) {
        const passage = { section, field, words: wordsOf(section[field]) };
        for (const [at, { key }] of passage.words.entries()) {
          if (!this.places.has(key)) this.places.set(key, []);
          this.places.get(key).push({ passage, at });
        }
      }
    }
  }

  // Each place where these keys stand one after another.
  find([first, ...rest]) {
    const keys = KATAKANA.test(first) ? [...this.places.keys()].filter((key) => isPartOf(first, key)) : [];
    return [first, ...keys]
      .flatMap((key) => this.places.get(key) ?? [])
      .filter(({ passage, at }) => rest.every((key, step) => passage.words[at + 1 + step]?.key === key))
      .map(({ passage: { section, field, words }, at }) => {
        const last = at + rest.length;
        return { section, field, at, last, start: words[at].start, end: words[last].end };
      });
  }

  has(keys) {
    return this.find(keys).length > 0;
  }
}
