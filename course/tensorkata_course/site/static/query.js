// Read a query as terms. A term has the keys that were typed, and their synonyms. It may be a subject of the course;
// a subject may be jargon, which has no everyday meaning. A qualifier is the `torch` of `torch.cat`.

import { isPartOf } from "./text_index.js";
import { wordsOf } from "./words.js";

const LONGEST_NAME = 16; // in words, of which each kanji and hiragana is one
const SHORTEST_IN_HIRAGANA = 3;
// In letters. A shorter subject, such as "chain" or 予測, is likely to be an everyday word too.
const SHORTEST_JARGON = { spaced: 9, katakana: 5, kanji: 3, hiragana: 3 };

const keysIn = (words) => words.map(({ key }) => key);
const plainTerm = (words) => ({ keys: keysIn(words), synonyms: [], isSubject: false });

export function termsOf(query, vocabulary) {
  const words = wordsOf(query)
    .map((word) => ({ ...word, key: vocabulary.correct(word, word.end === query.length) }))
    .flatMap((word) => splitCompound(word, vocabulary));
  const terms = [];
  for (let at = 0; at < words.length; ) {
    const rest = words.slice(at, at + LONGEST_NAME);
    const length = nameLength(rest, vocabulary) || wordLength(rest, vocabulary);
    const taken = rest.slice(0, length);
    const name = keysIn(taken).join("");
    // `where` and `mean` are functions when they follow a dot, or stand alone.
    const isCode = words.length === 1 || /\w\.$/.test(query.slice(0, rest[0].start));
    const isIgnored = vocabulary.ignored.has(name) && !(isCode && vocabulary.code.has(name));
    const isQualifier = /^\.[a-z_]/i.test(query.slice(taken.at(-1).end));
    if (!isIgnored) terms.push(...termsFrom(taken, vocabulary).map((term) => ({ ...term, isQualifier })));
    at += length;
  }
  // What is left may be a number, or a word in hiragana.
  const isBare = words.length > 0 && !terms.length;
  if (isBare && words.every(isHiragana) && words.length >= SHORTEST_IN_HIRAGANA) return [plainTerm(words)];
  if (isBare) return words.filter(({ script }) => script === "number").map((word) => plainTerm([word]));
  return [...new Map(terms.map((term) => [term.keys.join(""), term])).values()];
}

const isHiragana = ({ script }) => script === "hiragana";

// Particles, endings, numbers and the names of variables say nothing of the subject.
const isFiller = ({ key, script }) => script === "hiragana" || script === "number" || /^[a-z]$/.test(key);

function termsFrom(words, vocabulary) {
  const keys = keysIn(words);
  const synonyms = vocabulary.subjects.get(keys.join(""));
  if (words.every(isFiller) && (!synonyms || words.length === 1)) return [];
  if (!synonyms) return [plainTerm(words)];
  const length = words.at(-1).end - words[0].start;
  const isJargon = vocabulary.jargon.has(keys.join("")) || length >= SHORTEST_JARGON[words[0].script];
  const subject = { keys, synonyms, isSubject: true, isJargon };
  if ([keys, ...synonyms].some((phrase) => vocabulary.index.has(phrase))) return [subject];
  // The lessons may have the words of a glossary's phrase, but not side by side.
  const apart = synonyms.find((phrase) => phrase.every((key) => key.length > 1 && vocabulary.index.has([key])));
  return apart?.map((key) => ({ ...subject, keys: [key], synonyms: [] })) ?? [plainTerm(words)];
}

// How many of the first words make the longest name that the vocabulary has. A lone kanji may be half of a word.
function nameLength(words, vocabulary) {
  const shortest = words.length > 1 && words.slice(0, 2).every(isHiragana) ? SHORTEST_IN_HIRAGANA : 2;
  for (let length = words.length; length >= shortest; length--) {
    if (vocabulary.isName(words.slice(0, length))) return length;
  }
  return 0;
}

// Most words in kanji have two. Of an odd number one stands alone, and the pages tell whether it is the first.
function wordLength(words, vocabulary) {
  const continuesRun = (at) => words[at]?.script === "kanji" && words[at].start === words[at - 1].end;
  if (words[0].script !== "kanji") return 1;
  let run = 1;
  while (continuesRun(run) && !nameLength(words.slice(run), vocabulary)) run++;
  return run > 1 && (run % 2 === 0 || vocabulary.index.has(keysIn(words.slice(0, 2)))) ? 2 : 1;
}

// A compound in katakana that the course lacks, cut where a word that it has begins or ends.
function splitCompound(word, vocabulary) {
  const { key, script } = word;
  if (script !== "katakana" || vocabulary.knows(key)) return [word];
  const known = [...vocabulary.subjects.keys(), ...vocabulary.index.places.keys()];
  const [part] = known.filter((other) => isPartOf(other, key)).sort((a, b) => b.length - a.length);
  if (!part) return [word];
  const cut = key.startsWith(part) ? part.length : key.length - part.length;
  return [key.slice(0, cut), key.slice(cut)].flatMap((piece) => splitCompound({ ...word, key: piece }, vocabulary));
}
