// Cut text into words, and give every form and spelling of a word the same key.

// Japanese has no spaces. A run of katakana counts as a word, and so does each kanji and each hiragana.
const WORD = new RegExp(
  [
    String.raw`(?<katakana>\p{sc=Katakana}[\p{sc=Katakana}ー]*)`,
    String.raw`(?<kanji>\p{sc=Han})`,
    String.raw`(?<hiragana>\p{sc=Hiragana})`,
    String.raw`(?<number>\p{N}+)`,
    String.raw`(?<spaced>(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー])[\p{L}\p{N}])+(?:['’][a-z]+)?)`,
  ].join("|"),
  "gu",
);
const SCRIPTS = ["katakana", "kanji", "hiragana", "number", "spaced"];
// Writers put in or leave out one hiragana between kanji: 畳み込み and 畳込み, 要素の数 and 要素数.
const OPTIONAL_KANA = /^\p{sc=Han}[^をがはにでともやへ]\p{sc=Han}$/u;
// Pages and queries are respelt alike, so a rule only has to make two spellings meet.
const SPELLINGS = [
  [/’/g, "'"],
  [/(?<=...[iy])s(?=e[drs]?$|ers$|ing$|ations?$)/, "z"],
  [/(?<=...)our/, "or"],
  [/(?<=..)tre(?=s?$)/, "ter"],
  [/[ёэ]/g, "е"],
  [/(?<=^..)ь$/, ""], // Snowball takes ось for a reflexive verb
  [/(?<=...)ир(?:ова|у[ейюя]).*/, "ир"], // a verb and its noun: транспонировать, транспонирование
  [/\p{sc=Hiragana}/gu, (kana) => String.fromCodePoint(kana.codePointAt(0) + 0x60)],
  [/ー|(?<=[エケセテネヘメレゲゼデベペェ])イ/g, ""], // long vowels
  [/[ァィゥェォ]/g, (small) => String.fromCodePoint(small.codePointAt(0) + 1)],
];
// Snowball keeps the vowel that other cases of a Russian noun drop: узел and узла, окон and окна.
const FLEETING_VOWEL = /(?<=.[бвгджзклмнпрстфхчш])[ео](?=[клнрц]$)/;

const keys = new Map();

function keyOf(word) {
  if (!keys.has(word)) {
    const respelt = SPELLINGS.reduce((text, [from, to]) => text.replace(from, to), word.toLowerCase());
    const stem = window.stemmers.reduce((text, stemmer) => stemmer.stemWord(text), respelt);
    keys.set(word, stem.replace(FLEETING_VOWEL, ""));
  }
  return keys.get(word);
}

export function wordsOf(text) {
  const words = [];
  for (const { 0: word, index: start, groups } of text.matchAll(WORD)) {
    const script = SCRIPTS.find((name) => groups[name]);
    if (script === "hiragana" && OPTIONAL_KANA.test(text.slice(start - 1, start + 2))) continue;
    words.push({ text: word, key: keyOf(word), script, start, end: start + word.length });
  }
  return words;
}

export const keysOf = (text) => wordsOf(text).map(({ key }) => key);

function sharedStart(a, b) {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

// One letter is missing, extra or wrong, or two have changed places.
export function isTypo(typed, key) {
  const at = sharedStart(typed, key);
  const [a, b] = [typed.slice(at), key.slice(at)];
  return a.slice(1) === b || a === b.slice(1) || a.slice(1) === b.slice(1) || a[1] + a[0] + a.slice(2) === b;
}

// The key with an ending that the stemmer left: a rare one, or one that is half typed.
export const hasOtherEnding = (typed, key) => typed.startsWith(key) && typed.length - key.length <= 2;
