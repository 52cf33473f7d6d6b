// The pile in view: each distinct text in it, and who wrote it.

import { decidingButton, fill, groupBy, make, pointsText, redrawn } from "./elements.js";

const PILES_FETCHED_AHEAD = 3;

export function answerPane(desk) {
  const { words } = desk;
  const element = make("div.tkd-answer", { tabIndex: 0, role: "region", ariaLabel: words.answers });
  const asked = new WeakMap();

  function fetchLongTexts(sheet) {
    if (!asked.has(sheet)) asked.set(sheet, new Set());
    for (const { text: key } of sheet.piles.slice(sheet.at, sheet.at + PILES_FETCHED_AHEAD).flat()) {
      if (sheet.texts[key] !== null || asked.get(sheet).has(key)) continue;
      asked.get(sheet).add(key);
      desk.attempt(async () => (sheet.texts[key] = await desk.kernel.ask("long_answer", { key })));
    }
  }

  function separately(label, answers) {
    const separate = (sheet) => {
      sheet.separate(answers.map(({ student }) => student));
      desk.remark = words.separated;
    };
    return Object.assign(
      decidingButton(label, () => desk.change(separate)),
      { className: "tkd-quiet" },
    );
  }

  function writers(sheet, answers) {
    const named = (answer, at) =>
      (desk.hidesNames ? `#${at + 1}` : answer.label) + (answer.isHeld ? ` (${words.isHeld})` : "");
    const apart = sheet.pile.length > answers.length && separately(words.separate, answers);
    if (answers.length === 1) {
      const [one] = answers;
      return make(
        "div.tkd-writers",
        {},
        make("span", {}, desk.hidesNames ? one.isHeld && words.isHeld : named(one)),
        apart,
      );
    }
    const rows = answers.map((answer, at) =>
      make("div.tkd-writers", {}, make("span", {}, named(answer, at)), separately(words.separate, [answer])),
    );
    const summary = make("summary", {}, fill(words.students, { count: answers.length }));
    return make("div.tkd-writers", {}, make("details", {}, summary, rows), apart);
  }

  function text(sheet, { group, text: key }) {
    if (group === "blank") return make("div.tkd-text.tkd-soft", {}, words.blank);
    return make(
      "div.tkd-text",
      sheet.texts[key] === null ? { textContent: words.loading } : { innerHTML: sheet.texts[key] },
    );
  }

  function twins(sheet) {
    const marked = (pile, at) => at !== sheet.at && pile[0].group === sheet.pile[0].group && sheet.given(pile[0]).mark;
    const at = sheet.piles.findIndex(marked);
    return at < 0
      ? ""
      : fill(words.twin, { number: at + 1, score: pointsText(sheet.scoreOf(sheet.given(sheet.piles[at][0]).mark)) });
  }

  const show = redrawn(element, ({ twin }) => {
    const { sheet } = desk;
    const { pile } = sheet;
    const card = sheet.cards[pile[0].group];
    element.scrollTop = 0;
    return [
      pile.length > 1 &&
        make("p.tkd-soft", {}, fill(sheet.isCode ? words.alike : words.identical, { count: pile.length })),
      twin && make("p.tkd-soft", {}, twin),
      card && make("div", { innerHTML: card }),
      groupBy(pile, (answer) => answer.text).map((same) =>
        make("section", {}, writers(sheet, same), text(sheet, same[0])),
      ),
    ];
  });

  function draw(sheet) {
    fetchLongTexts(sheet);
    const texts = sheet.pile.map(({ student, text: key }) => [student, key, sheet.texts[key] === null]);
    show({ about: [sheet.lesson, sheet.name, sheet.edition, desk.hidesNames], texts, twin: twins(sheet) });
  }
  return { element, draw };
}
