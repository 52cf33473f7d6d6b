// The comment on the pile in view. Each paragraph of any other comment on this question can be used again.

import { button, fieldOfItsOwn, make, redrawn } from "./elements.js";

const TYPING_PAUSE_MS = 400;
const paragraphs = (comment) =>
  comment
    .split(/\n\s*\n/)
    .map((text) => text.trim())
    .filter(Boolean);

export function commentPane(desk) {
  const { words } = desk;
  const oninput = ({ target }) => desk.change((sheet) => sheet.set("comment", target.value, TYPING_PAUSE_MS));
  const field = fieldOfItsOwn(() => make("textarea", { rows: 3, oninput }));
  let known = { sheet: null, texts: [] };

  // Each keeps its place, and so its key, for as long as it is in use.
  function reusable(sheet) {
    const elsewhere = sheet.piles.filter((_pile, at) => at !== sheet.at);
    const others = elsewhere.flatMap((pile) => paragraphs(sheet.given(pile[0]).comment));
    const inUse = new Set([...others, ...paragraphs(sheet.given(sheet.pile[0]).comment)]);
    const kept = known.sheet === sheet ? known.texts.filter((text) => inUse.has(text)) : [];
    known = { sheet, texts: [...new Set([...kept, ...others])] };
    return known.texts;
  }

  function toggle(text) {
    desk.change((sheet) => {
      const { comment } = sheet.given(sheet.pile[0]);
      const others = paragraphs(comment).filter((paragraph) => paragraph !== text);
      const wanted = others.length < paragraphs(comment).length ? others : [comment.trimEnd(), text].filter(Boolean);
      sheet.set("comment", wanted.join("\n\n"));
    });
  }

  const bank = make("div.tkd-bank");
  const showBank = redrawn(bank, (texts) => [
    texts.length > 0 && make("div.tkd-soft", {}, words.reuse),
    texts.map((text, at) =>
      button([at < 9 && make("kbd", {}, `⇧${at + 1}`), make("span", {}, text)], () => toggle(text), { title: text }),
    ),
  ]);

  function draw(sheet) {
    const { comment } = sheet.given(sheet.pile[0]);
    if (field(sheet.inView).value !== comment) field().value = comment;
    const [texts, used] = [reusable(sheet), paragraphs(comment)];
    showBank(texts);
    bank.querySelectorAll("button").forEach((one, at) => (one.ariaPressed = String(used.includes(texts[at]))));
  }

  const element = make("div.tkd-comment", {}, make("label", {}, make("b", {}, words.comment), field()), bank);
  return { element, draw, field, reuse: (at) => known.texts[at] && toggle(known.texts[at]) };
}
