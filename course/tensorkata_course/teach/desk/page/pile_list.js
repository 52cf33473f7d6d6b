// Every pile with its score, to see how far the marking has got and to jump.

import { fill, isComposing, make, pointsText } from "./elements.js";

export function pileList(desk, goTo) {
  const { words } = desk;
  const find = make("input", { type: "search", placeholder: words.find, ariaLabel: words.find, oninput: desk.draw });
  const list = make("div.tkd-piles", { role: "list", ariaLabel: words.answers, tabIndex: 0 });
  list.onclick = ({ target }) => {
    const row = target.closest(".tkd-pile");
    if (row) goTo([...list.children].indexOf(row));
    desk.focus();
  };
  find.onkeydown = (event) => {
    const at = [...list.children].findIndex((row) => !row.hidden);
    if (event.key === "Enter" && !isComposing(event) && at >= 0) {
      find.value = "";
      goTo(at);
      desk.focus();
    }
  };

  function nameOf(pile, at) {
    if (pile[0].group === "blank") return `${words.blank} ×${pile.length}`;
    if (pile.length > 1) return fill(words.students, { count: pile.length });
    return desk.hidesNames ? fill(words.anonymous, { number: at + 1 }) : pile[0].label;
  }

  function scoreText(sheet, pile) {
    const { mark, auto, isUnsent, isOutdated, comment } = sheet.given(pile[0]);
    const score = mark ? sheet.scoreOf(mark) : sheet.isOpen(pile) ? null : auto;
    const sign = isUnsent ? "…" : isOutdated ? "!" : mark ? "✓" : "";
    return [comment && "✎", score !== null && pointsText(score), sign].filter(Boolean).join(" ");
  }

  let shownAt = null;
  function draw(sheet) {
    find.hidden = desk.hidesNames;
    const sought = desk.hidesNames ? "" : find.value.trim().toLowerCase();
    while (list.children.length > sheet.piles.length) list.lastChild.remove();
    sheet.piles.forEach((pile, at) => {
      const row =
        list.children[at] ?? list.appendChild(make("div.tkd-pile", { role: "listitem" }, make("span"), make("span")));
      [nameOf(pile, at), scoreText(sheet, pile)].forEach((text, column) => {
        if (row.children[column].textContent !== text) row.children[column].textContent = text;
      });
      const isHidden = Boolean(sought) && !pile.some(({ label }) => label.toLowerCase().includes(sought));
      if (row.hidden !== isHidden) row.hidden = isHidden;
      if ((row.ariaCurrent === "true") !== (at === sheet.at)) row.ariaCurrent = String(at === sheet.at);
    });
    const row = list.children[sheet.at];
    if (row && row !== shownAt) requestAnimationFrame(() => reveal(row));
    shownAt = row;
  }

  function reveal({ offsetTop, offsetHeight }) {
    list.scrollTop = Math.max(Math.min(list.scrollTop, offsetTop), offsetTop + 3 * offsetHeight - list.clientHeight);
  }
  return { element: make("div.tkd-list", {}, find, list), draw };
}
