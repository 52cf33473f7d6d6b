// The words and phrases that the search knows: the course's subjects with their synonyms, and words to ignore.

import { hasOtherEnding, isTypo, keysOf } from "./words.js";

// Shorter words are too often one letter from another word. A kana says as much as two letters.
const SHORTEST_COMPLETED = { spaced: 4, katakana: 3 };
const SHORTEST_CORRECTED = { spaced: 6, katakana: 5 };

// Without its gaps, so that `one_hot`, "one-hot" and "onehot" are one name.
const nameOf = (phrase) => keysOf(phrase).join("");

export class Vocabulary {
  // For each name of a subject, the phrases to look for.
  subjects = new Map();

  constructor({ terms, code, jargon, ignored }, index) {
    this.index = index;
    this.ignored = new Set(ignored.map(nameOf));
    this.code = new Set(code.map(nameOf));
    // Names in code that are not everyday words too.
    this.jargon = new Set(jargon.map(nameOf));
    for (const { written, others } of terms) {
      for (const name of [...written, ...others]) this.#add(name, written);
    }
    this.inGlossary = new Set(this.subjects.keys());
    this.identifiers = new Set(jargon.map((name) => name.toLowerCase()));
    for (const name of jargon) this.#add(name, [name]);
  }

  #add(phrase, written) {
    const name = nameOf(phrase);
    this.subjects.set(name, [...(this.subjects.get(name) ?? []), ...written.map(keysOf)]);
  }

  // An identifier must be spelt as it is: "as strided" is `as_strided`, but "gradient of" is not `gradients_of`.
  isName(words) {
    const name = words.map(({ key }) => key).join("");
    const identifier = words.map(({ text }) => text.toLowerCase()).join("_");
    return this.inGlossary.has(name) || this.ignored.has(name) || this.identifiers.has(identifier);
  }

  knows(key) {
    return this.subjects.has(key) || this.ignored.has(key) || this.index.has([key]);
  }

  // The key that was most likely meant. Only the last word of a query can be unfinished.
  correct({ key, script }, isLast) {
    if (!(script in SHORTEST_COMPLETED) || this.knows(key)) return key;
    const completes = (known) => isLast && key.length >= SHORTEST_COMPLETED[script] && known.startsWith(key);
    const corrects = (known) => {
      if (known.length < SHORTEST_CORRECTED[script] || known[0] !== key[0]) return false;
      return isTypo(key, known) || hasOtherEnding(key, known);
    };
    // Only subjects are corrected to: an everyday word that the course lacks is often close to one that it has.
    const subjects = [...this.subjects.keys()];
    const written = [...this.index.places.keys()].filter(completes);
    const candidates = [written.filter((known) => this.subjects.has(known)), subjects.filter(corrects), written];
    const uses = (known) => this.index.places.get(known)?.length ?? 0;
    return candidates.find((keys) => keys.length)?.sort((a, b) => uses(b) - uses(a))[0] ?? key;
  }
}
