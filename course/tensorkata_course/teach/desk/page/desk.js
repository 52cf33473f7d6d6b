// The desk's frame: the lesson, the tabs, and whether everything is saved.

import { keepKeysFromNotebook } from "../../../explorers/notebook_keys.js";
import { button, decidingButton, fill, make, redrawn, watchTyping, withCode } from "./elements.js";
import { heldTab } from "./held_tab.js";
import { markingTab } from "./marking_tab.js";
import { refusals } from "./refusals.js";
import { settingsTab } from "./settings_tab.js";
import { Desk } from "./state.js";

const POLL_MS = 2000;
const TYPING_PAUSE_ENDS_MS = 1000;
const SLOW_SAVE_MS = 3000;

const isHalfTyped = (root) =>
  root.contains(document.activeElement) &&
  document.activeElement.matches(".tkd-number") &&
  document.activeElement.isHalfTyped;

function savingStatus({ outbox, words, isWorking }, root) {
  const count = outbox.unsent.length;
  if (count && (outbox.trouble || Date.now() - outbox.since > SLOW_SAVE_MS)) {
    return ["notSaved", `${fill(words.waiting, { count })} ${outbox.trouble}`];
  }
  if (outbox.refused.length || isHalfTyped(root)) return ["notSaved", words.notSaved];
  return count ? ["saving", words.saving] : isWorking ? ["saving", words.working] : ["saved", `✓ ${words.allSaved}`];
}

function lessonLabel({ words, sheet }, { name, title, awaiting, held }) {
  const counts = [
    awaiting && sheet?.lesson !== name && fill(words.toMark, { count: awaiting }),
    held && fill(words.heldCount, { count: held }),
  ];
  return [title, ...counts].filter(Boolean).join(" · ");
}

// Its own page: a hub allows no frames.
function formgraderLink(path) {
  const { baseUrl = "/" } = JSON.parse(document.getElementById("jupyter-config-data")?.textContent ?? "{}");
  return make(
    "a",
    { href: `${baseUrl}formgrader?${new URLSearchParams({ path })}`, target: "_blank", rel: "noopener" },
    "Formgrader",
  );
}

function messages(desk) {
  const { words } = desk;
  const element = make("div.tkd-messages", { ariaLive: "polite" });
  const show = redrawn(element, ({ complaint, outcome, ungraded }) => [
    complaint && make("div.tkd-notice.tkd-bad", { role: "alert" }, make("div", {}, withCode(complaint))),
    outcome &&
      make(
        "div.tkd-notice",
        {},
        make("div.tkd-said", { tabIndex: 0 }, withCode(outcome.said)),
        outcome.entry && decidingButton(words.undo, () => desk.command("undo", { entry: outcome.entry })),
        button(words.close, () => desk.change(() => (desk.outcome = null))),
      ),
    ungraded > 0 &&
      make(
        "div.tkd-notice",
        {},
        fill(words.ungraded, { count: ungraded }),
        button(words.gradeNow, () => desk.command("grade", { lesson: desk.place.lesson })),
      ),
  ]);
  return {
    element,
    draw: () => show({ complaint: desk.complaint, outcome: desk.outcome, ungraded: desk.lesson?.ungraded }),
  };
}

function render({ model, el }) {
  const { words, language } = model.get("about");
  const root = make("div.tkd-desk.tex2jax_ignore.mathjax_ignore", {
    role: "group",
    ariaLabel: words.desk,
    lang: language,
  });
  function focus() {
    desk.place.isCommenting = false;
    root.focus({ preventScroll: true });
  }
  function resume() {
    root.focus({ preventScroll: true });
    tabs[desk.place.tab].resume?.();
  }
  const desk = new Desk(model, { draw, focus });
  const tabs = { marking: markingTab(desk), held: heldTab(desk), settings: settingsTab(desk) };
  const notices = [refusals(desk), messages(desk)];

  const lessons = make("select", {
    ariaLabel: words.lesson,
    onchange: () => desk.openLesson(lessons.value).then(focus),
  });
  const showLessons = redrawn(lessons, (all) => all.map(([value, label]) => make("option", { value }, label)));
  const tabButtons = Object.keys(tabs).map((tab) =>
    button("", () => desk.show({ tab }), { className: "tkd-tab", name: tab }),
  );
  const status = make("span.tkd-saving.tkd-status", { role: "status" });
  const head = make(
    "div.tkd-line.tkd-head",
    {},
    lessons,
    make("span.tkd-buttons", {}, tabButtons),
    status,
    formgraderLink(model.get("about").root),
  );
  // Below the tabs, so that a message moves no button from under the pointer.
  root.append(head, ...[...Object.values(tabs), ...notices].map(({ element }) => element));

  function draw() {
    const hadFocus = root.contains(document.activeElement);
    if (document.activeElement !== lessons || !lessons.length)
      showLessons(desk.lessons.map((one) => [one.name, lessonLabel(desk, one)]));
    lessons.value = desk.place.lesson;
    for (const one of tabButtons) {
      const count = one.name === "held" && desk.lesson?.held.length;
      one.textContent = words[one.name] + (count ? ` (${count})` : "");
      one.ariaPressed = String(one.name === desk.place.tab);
      tabs[one.name].element.hidden = one.name !== desk.place.tab;
    }
    const [state, text] = savingStatus(desk, root);
    status.dataset.state = state;
    if (status.textContent !== text) status.textContent = text;
    root.ariaBusy = String(desk.isWorking || desk.isLoading);
    for (const part of [...notices, tabs[desk.place.tab]]) part.draw();
    desk.rememberPlace();
    if (hadFocus && !(root.contains(document.activeElement) && document.activeElement.offsetParent)) focus();
  }

  const closing = new AbortController();
  const { signal } = closing;
  keepKeysFromNotebook(root);
  watchTyping(root);
  root.addEventListener("input", ({ target }) => target.matches(".tkd-number") && draw());
  // Someone who typed on while the desk was away is not giving it commands, until they have paused.
  let [isStarting, typedBlindAt] = [true, -Infinity];
  const isBlind = ({ timeStamp }) => isStarting || timeStamp - typedBlindAt < TYPING_PAUSE_ENDS_MS;
  document.addEventListener("keydown", (event) => isBlind(event) && (typedBlindAt = event.timeStamp), {
    signal,
    capture: true,
  });
  root.addEventListener("keydown", (event) => {
    event.stopPropagation();
    if (!isBlind(event) || event.target !== root) tabs[desk.place.tab].onKey?.(event);
  });
  // After a click, Enter moves on instead of pressing that button again.
  root.addEventListener(
    "click",
    ({ detail, target }) =>
      detail && target.closest("button, summary") && root.contains(document.activeElement) && focus(),
  );

  addEventListener(
    "beforeunload",
    (event) => (desk.outbox.changes.length || isHalfTyped(root)) && event.preventDefault(),
    { signal },
  );
  // In a notebook that holds only the desk, a digit typed beside it would turn the cell into a heading.
  const isBeside = ({ target }) => !root.contains(target) && target.closest?.(".tkd-notebook")?.contains(root);
  document.addEventListener("focusin", (event) => isBeside(event) && resume(), { signal });
  const timer = setInterval(() => {
    if (!root.offsetParent || document.hidden) return;
    if (document.activeElement === document.body && root.closest(".tkd-notebook")) resume(); // a dialog has closed
    draw();
    desk.poll();
  }, POLL_MS);

  el.append(root);
  desk.start().then(() => {
    isStarting = false;
    resume();
  });
  return () => {
    clearInterval(timer);
    closing.abort();
    desk.outbox.close();
  };
}

export default { render };
