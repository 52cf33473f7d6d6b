// One question at a time, answer after answer. Every answer is already here, so moving on asks the kernel nothing.

import { answerPane } from "./answer_pane.js";
import { commentPane } from "./comment_pane.js";
import { button, fill, isComposing, make, redrawn } from "./elements.js";
import { pileList } from "./pile_list.js";
import { rubricPane } from "./rubric_pane.js";

export function markingTab(desk) {
  const { words } = desk;
  const goTo = (at, otherwise = "") =>
    desk.change((sheet) => {
      if (sheet.piles[at]) sheet.at = at;
      else desk.remark = otherwise;
      if (document.activeElement.type === "checkbox") desk.focus(); // or Space would tick it for the next student
    });
  const previous = () => goTo(desk.sheet.at - 1);
  const next = () => goTo(desk.sheet.at + 1, words.atEnd);
  const nextOpen = () => goTo(desk.sheet.nextOpen() === desk.sheet.at ? -1 : desk.sheet.nextOpen(), words.allMarked);
  const [list, answer, rubric, comment] = [pileList(desk, goTo), answerPane(desk), rubricPane(desk), commentPane(desk)];

  const questions = make("select", { onchange: () => desk.openQuestion(questions.value).then(desk.focus) });
  const showQuestions = redrawn(questions, (all) =>
    [false, true].map((isCode) => {
      const shown = all.filter((one) => one.isCode === isCode && one.points);
      const options = shown.map((one) => make("option", { value: one.name }, `${one.heading} (${one.answers})`));
      return shown.length > 0 && make("optgroup", { label: isCode ? words.failedCode : words.inWords }, options);
    }),
  );
  const hiding = make("input", {
    type: "checkbox",
    onchange: () => desk.change(() => (desk.hidesNames = hiding.checked)),
  });
  const [progress, position, remark] = [
    make("span.tkd-progress"),
    make("b"),
    make("span.tkd-soft", { role: "status" }),
  ];
  const stale = make(
    "div.tkd-notice",
    {},
    words.newWork,
    button(words.reload, () => desk.openLesson()),
  );

  const background = make("div.tkd-background");
  const showBackground = redrawn(background, ({ task, model, ownRubric }) => [
    make("details", {}, make("summary", {}, words.task), make("div", { innerHTML: task })),
    make("details", {}, make("summary", {}, words.model), make("div", { innerHTML: model })),
    ownRubric &&
      make("details", { open: true }, make("summary", {}, words.ownRubric), make("div", { innerHTML: ownRubric })),
  ]);
  const moves = [
    button(`← ${words.previous}`, previous),
    button(`${words.next} →`, next),
    button(words.nextOpen, nextOpen),
  ];
  const columns = make(
    "div.tkd-columns",
    {},
    list.element,
    make(
      "div.tkd-middle",
      {},
      background,
      make("div.tkd-line", {}, position, make("span.tkd-buttons", {}, moves)),
      answer.element,
    ),
    make("div.tkd-side", {}, rubric.element, comment.element),
  );
  const empty = make("p.tkd-empty");
  const element = make(
    "div.tkd-marking",
    {},
    make(
      "div.tkd-line",
      {},
      make("label", {}, words.question, questions),
      progress,
      remark,
      make("label", {}, hiding, words.hideNames),
    ),
    stale,
    empty,
    columns,
    make("div.tkd-soft.tkd-keys", {}, words.keys),
  );

  function draw() {
    const { sheet, lesson } = desk;
    showQuestions(lesson?.questions ?? []);
    questions.value = desk.place.question;
    [hiding.checked, remark.textContent] = [desk.hidesNames, desk.remark];
    [columns.hidden, empty.hidden, stale.hidden] = [!sheet?.pile, Boolean(sheet?.pile), !sheet?.isStale];
    empty.textContent = desk.isLoading ? words.loading : words.noAnswers;
    progress.textContent = "";
    if (!sheet?.pile) return;
    const marked = sheet.piles.filter((pile) => !sheet.isOpen(pile)).flat().length;
    progress.textContent = fill(words.progress, { marked, total: sheet.answers.length });
    position.textContent = fill(words.position, { number: sheet.at + 1, total: sheet.piles.length });
    showBackground({ task: sheet.task, model: sheet.model, ownRubric: sheet.ownRubric });
    for (const pane of [list, answer, rubric, comment]) pane.draw(sheet);
  }

  // By the key's place, so that Russian, Japanese and French layouts work too.
  const KEYS = {
    Enter: next,
    NumpadEnter: next,
    ArrowRight: next,
    ArrowLeft: previous,
    KeyN: nextOpen,
    KeyC: () => comment.field().focus(),
    KeyS: () => (rubric.score().focus(), rubric.score().select()),
    KeyH: () => hiding.click(),
    Delete: () => desk.change((sheet) => sheet.set("mark", null)),
    Backspace: () => KEYS.Delete(),
  };

  function press(digit, isShifted) {
    if (isShifted) return comment.reuse(digit - 1);
    desk.change((sheet) => {
      if (!digit) sheet.set("mark", { ticks: [] });
      else if (sheet.items[digit - 1]) sheet.toggle(sheet.items[digit - 1]);
    });
  }

  function onKeyInField(event, isCommand) {
    const { target, key } = event;
    const isScore = target === rubric.score();
    if (key === "Escape" && isScore) rubric.dropScore();
    const isDone = key === "Enter" && (isScore ? rubric.takeScore() : isCommand && target === comment.field());
    if (key === "Enter" && isScore) event.preventDefault();
    if (key === "Escape" || isDone) desk.focus();
    if (isDone && isCommand) next();
    if (key === "Escape") desk.draw();
  }

  // Someone who was writing a comment may still be typing, and their letters must not be taken for commands.
  element.addEventListener("focusin", ({ target }) => {
    desk.place.isCommenting = target === comment.field();
    desk.rememberPlace();
  });
  const resume = () => desk.place.isCommenting && desk.sheet?.pile && comment.field().focus();

  function onKey(event) {
    const { target, code, key } = event;
    const isCommand = event.ctrlKey || event.metaKey;
    const isTyping = target.matches('textarea, select, input:not([type="checkbox"])');
    if (!desk.sheet?.pile || (isTyping && isComposing(event))) return;
    if (isTyping) return onKeyInField(event, isCommand);
    if (isCommand && (code === "KeyZ" || code === "KeyY")) {
      event.preventDefault();
      if (code === "KeyZ" && !event.shiftKey)
        desk.change((sheet) => (desk.remark = sheet.undo() ? words.undone : words.nothingToUndo));
    }
    if (isCommand || event.altKey || (key === "Enter" && target.matches("button, summary, a"))) return;
    const digit = /^(?:Digit|Numpad)(\d)$/.exec(code);
    if (!digit && !KEYS[code]) return;
    event.preventDefault();
    if (!digit) KEYS[code]();
    else if (!event.repeat) press(Number(digit[1]), event.shiftKey);
  }
  return { element, draw, onKey, resume };
}
