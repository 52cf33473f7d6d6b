// What each exercise is worth, what lateness costs, and who is excused.

import { decidingButton, make, onEnter, pointsText, redrawn } from "./elements.js";
import { studentField } from "./held_tab.js";

export function settingsTab(desk) {
  const { words } = desk;
  const element = make("div.tkd-page");

  function numberField(value, ariaLabel, save) {
    const field = make("input.tkd-number", {
      value: pointsText(value),
      name: ariaLabel,
      ariaLabel,
      inputMode: "decimal",
    });
    field.onchange = async () => (await save(field.value)) || (field.value = pointsText(value));
    return field;
  }

  function pointsTable(lesson, { questions, total }) {
    const rows = questions.map(({ name, heading, points, handedOut, whenCounted }) => {
      const save = (typed) => desk.command("set_points", { lesson, name, points: typed });
      const toggle = decidingButton(points ? words.leaveOut : words.countAgain, () =>
        save(points ? "0" : String(whenCounted)),
      );
      const cells = [heading, pointsText(handedOut), numberField(points, `${words.points}: ${heading}`, save), toggle];
      return make(
        points ? "tr" : "tr.tkd-left-out",
        {},
        cells.map((cell) => make("td", {}, cell)),
      );
    });
    const head = make(
      "tr",
      {},
      [words.exercise, words.handedOut, words.points].map((text) => make("th", {}, text)),
      make("td"),
    );
    const foot = make(
      "tr",
      {},
      make("th", { colSpan: 2, scope: "row" }, words.total),
      make("td", { colSpan: 2 }, pointsText(total)),
    );
    return make("table", {}, head, rows, foot);
  }

  function lateness(settings) {
    return Object.entries(settings).map(([name, value]) => {
      const field = numberField(value, words[name], (typed) => desk.command("set_lateness", { [name]: typed }));
      return make("label.tkd-setting", {}, field, words[name]);
    });
  }

  function excuses(lesson, students) {
    const [field, choices] = studentField(desk, "tkd-excuse");
    const excuse = () => field.value.trim() && desk.command("excuse", { lesson, student: field.value.trim() });
    const rows = students
      .filter((one) => one.excusedBy)
      .map((one) =>
        make(
          "div.tkd-setting",
          {},
          one.label,
          decidingButton(words.undo, () => desk.command("undo", { entry: one.excusedBy })),
        ),
      );
    return [rows, make("div.tkd-setting", {}, onEnter(field, excuse), choices, decidingButton(words.excuse, excuse))];
  }

  const section = (title, ...parts) => make("section.tkd-card", {}, make("b", {}, title), parts);
  const show = redrawn(element, ({ name, lesson }) =>
    !lesson
      ? make("p.tkd-empty", {}, words.loading)
      : [
          section(words.points, make("p.tkd-soft", {}, words.pointsAdvice), pointsTable(name, lesson)),
          section(words.lateness, lateness(lesson.lateness)),
          section(words.excused, excuses(name, lesson.students)),
        ],
  );
  return { element, draw: () => show({ name: desk.place.lesson, lesson: desk.lesson }) };
}
