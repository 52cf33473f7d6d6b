// The items to tick, the score that they make, and the editing of both.

import { button, fieldOfItsOwn, fill, make, onEnter, pointsText, redrawn } from "./elements.js";

export function rubricPane(desk) {
  const { words } = desk;
  let isEditing = false;

  function setItem(item, wanted) {
    const { sheet } = desk;
    const seen = item.text === undefined ? null : { text: item.text, points: item.points };
    return desk.attempt(async () => {
      const values = { lesson: sheet.lesson, name: sheet.name, item: item.id, seen, wanted };
      const count = sheet.countTicked(item);
      sheet.takeState(await desk.kernel.ask("set_item", values));
      sheet.forgetHistory();
      desk.remark = seen && !wanted?.text ? fill(words.rescored, { count }) : words.saved;
    });
  }

  // As it is now, which one's own last change may have made differ from what was drawn.
  const current = (item) => desk.sheet.items.find(({ id }) => id === item.id) ?? item;
  let editing = Promise.resolve();
  const edit = (item, wanted) => (editing = editing.then(() => setItem(current(item), wanted)));

  function pointsField(item, at) {
    const ariaLabel = fill(words.itemPoints, { number: at + 1 });
    const field = make("input.tkd-number", {
      value: pointsText(item.points),
      name: `${item.id} points`,
      ariaLabel,
      inputMode: "decimal",
    });
    field.onchange = () =>
      edit(item, { points: field.value }).then(() => (field.value = pointsText(current(item).points)));
    return onEnter(field, desk.focus);
  }

  function tickRow(item, at) {
    const box = make("input", { type: "checkbox", onchange: () => desk.change((sheet) => sheet.toggle(item)) });
    const label = make("label", {}, make("kbd", {}, at < 9 ? at + 1 : " "), box, make("div", { innerHTML: item.html }));
    return make("div.tkd-item", {}, label, pointsField(item, at));
  }

  function editRow(item, at) {
    const text = make("textarea", { value: item.text, name: `${item.id} text`, rows: 2, ariaLabel: words.itemText });
    text.onchange = () => edit(item, { text: text.value });
    const remove = () => {
      const count = desk.sheet.countTicked(item);
      if (!count || confirm(fill(words.confirmRemoval, { count }))) edit(item, null);
    };
    return make("div.tkd-item", {}, text, pointsField(item, at), button(words.removeItem, remove));
  }

  const newText = make("input", { placeholder: words.itemText, ariaLabel: words.itemText });
  const newPoints = make("input.tkd-number", { value: "1", ariaLabel: words.points, inputMode: "decimal" });
  async function addItem() {
    const item = { id: `item-${Date.now().toString(36)}${Math.random().toString(36).slice(2, 6)}` };
    await edit(item, { text: newText.value, points: newPoints.value });
    if (current(item) !== item) newText.value = "";
  }
  const adding = make(
    "div",
    {},
    make("div.tkd-item", {}, onEnter(newText, addItem), onEnter(newPoints, addItem), button(words.addItem, addItem)),
    make("p.tkd-soft", {}, words.itemsAdvice),
  );

  const items = make("div");
  const showItems = redrawn(items, () => desk.sheet.items.map(isEditing ? editRow : tickRow));
  const nothing = make("input", { type: "checkbox" });
  nothing.onchange = () => desk.change((sheet) => sheet.set("mark", nothing.checked ? { ticks: [] } : null));
  const nothingRow = make("div.tkd-item", {}, make("label", {}, make("kbd", {}, "0"), nothing, words.noPoints));
  const editButton = button("", () => desk.change(() => (isEditing = !isEditing)), { className: "tkd-quiet" });

  const score = fieldOfItsOwn(() =>
    make("input.tkd-number.tkd-score", {
      ariaLabel: words.score,
      inputMode: "decimal",
      onchange: () => takeScore({ isLeaving: true }),
    }),
  );
  // Whether what is typed there is a score, or nothing.
  function takeScore({ isLeaving = false } = {}) {
    const text = score().value.normalize("NFKC").trim().replace(",", ".");
    const isValid = !text || (/^(\d+\.?\d*|\.\d+)$/.test(text) && Number(text) <= desk.sheet.worth);
    score().isHalfTyped &&= !isValid;
    desk.change((sheet) => {
      const { mark, isOutdated } = sheet.given(sheet.pile[0]);
      const refusal = fill(words.badScore, { worth: pointsText(sheet.worth) });
      // Once the field has been left, the refusal stays until it is closed.
      if (!isValid && isLeaving) desk.outcome = { said: `${words.notSaved}: ${text}. ${refusal}` };
      else if (!isValid) desk.complaint = refusal;
      else if (text !== shownScore(sheet)) sheet.set("mark", text ? { score: Number(text) } : null);
      else if (isOutdated) sheet.set("mark", mark);
    });
    return isValid;
  }
  function shownScore(sheet) {
    const { mark } = sheet.given(sheet.pile[0]);
    return mark ? pointsText(sheet.scoreOf(mark)) : "";
  }
  function dropScore() {
    Object.assign(score(), { value: shownScore(desk.sheet), isHalfTyped: false });
  }
  const [outOf, saving] = [make("span"), make("span.tkd-saving")];
  const clear = button(words.clear, () => desk.change((sheet) => sheet.set("mark", null)), { className: "tkd-quiet" });
  clear.tabIndex = -1; // Tab leads from the score to the comment. The Delete key does this.
  const keep = () => desk.change((sheet) => sheet.set("mark", sheet.given(sheet.pile[0]).mark));
  const outdated = make("div.tkd-notice", {}, words.isOutdated, button(words.keepMark, keep));

  function draw(sheet) {
    const given = sheet.given(sheet.pile[0]);
    showItems([isEditing, sheet.lesson, sheet.name, sheet.items]);
    items.querySelectorAll('[type="checkbox"]').forEach((box, at) => {
      box.checked = Boolean(given.mark?.ticks?.includes(sheet.items[at]?.id));
    });
    nothing.checked = given.mark?.ticks?.length === 0;
    [adding.hidden, nothingRow.hidden] = [!isEditing, isEditing];
    editButton.textContent = isEditing ? words.editingDone : words.editItems;

    if (!score(sheet.inView).isHalfTyped && score().value !== shownScore(sheet)) dropScore();
    score().placeholder = given.auto === null ? "–" : pointsText(given.auto);
    const extra = given.extra ? ` ${fill(words.extra, { points: pointsText(given.extra) })}` : "";
    outOf.textContent = `/ ${pointsText(sheet.state.worth)}${extra}`;
    const isRefused = desk.outbox.refused.some(
      (one) =>
        one.lesson === sheet.lesson &&
        one.name === sheet.name &&
        sheet.pile.some(({ student }) => student === one.student),
    );
    const state =
      isRefused || score().isHalfTyped
        ? "notSaved"
        : given.isUnsent
          ? "saving"
          : given.mark || given.comment
            ? "saved"
            : "";
    saving.textContent = state && (state === "saved" ? "✓ " : "") + words[state];
    saving.dataset.state = state;
    [clear.hidden, outdated.hidden] = [!given.mark, !given.isOutdated];
  }

  const heading = make("div.tkd-line", {}, make("b", {}, words.rubric), editButton);
  const total = make("div.tkd-line", {}, make("label", {}, make("b", {}, words.score), score(), outOf), saving, clear);
  return {
    element: make("div", {}, heading, items, nothingRow, adding, total, outdated),
    draw,
    score,
    takeScore,
    dropScore,
  };
}
