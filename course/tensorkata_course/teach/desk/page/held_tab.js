// Each held grade with its evidence, and a button for each way to settle it.

import { button, decidingButton, fill, make, onEnter, redrawn, withCode } from "./elements.js";

export function studentField(desk, id) {
  const options = desk.lesson.students.map((one) => make("option", { value: one.id }, one.label));
  const input = make("input", { placeholder: desk.words.STUDENT, ariaLabel: desk.words.STUDENT });
  input.setAttribute("list", id);
  return [input, make("datalist", { id }, options)];
}

export function heldTab(desk) {
  const { words, kernel } = desk;
  const element = make("div.tkd-page");

  const typed = {}; // settling one grade draws the others again

  function offer({ id, effect, blank, file }) {
    const lesson = desk.place.lesson;
    const take = () => desk.command("decide", { lesson, offer: id, value: field?.value ?? "" });
    const plain = () => [
      make("input", {
        placeholder: words[blank],
        ariaLabel: `${effect}: ${words[blank]}`,
        size: blank === "POINTS" ? 6 : 24,
      }),
    ];
    const [field, choices] = !blank ? [] : blank === "STUDENT" ? studentField(desk, `tkd-${id}`) : plain();
    if (field) Object.assign(field, { value: typed[id] ?? "", oninput: () => (typed[id] = field.value) });
    return make(
      "span.tkd-offer",
      {},
      field && onEnter(field, take),
      choices,
      decidingButton(file ? `${effect} (${file})` : effect, take),
    );
  }

  function download({ name, file, shortId }) {
    const shortName = name.split("/").at(-1);
    async function save() {
      const bytes = Uint8Array.from(atob(await kernel.ask("file", { file })), (letter) => letter.charCodeAt(0));
      const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
      make("a", { href, download: shortName }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60000);
    }
    return button(fill(words.download, { file: `${shortName} (${shortId})` }), () => desk.attempt(save), {
      className: "tkd-quiet",
      title: name,
    });
  }

  function evidence(student) {
    const [lesson, text] = [desk.place.lesson, make("pre", {}, words.loading)];
    const load = async () => (text.textContent = await kernel.ask("trace", { lesson, student }));
    const ontoggle = ({ target }) => target.open && desk.attempt(load);
    return make("details", { ontoggle }, make("summary", {}, words.evidence), text);
  }

  function card({ title, student, files, doubts }) {
    const showing = (question) => button(words.show, () => desk.show({ question, student }));
    const parts = doubts.map(({ reason, offers, answer }) => [
      reason && make("p", {}, withCode(reason)),
      make("div.tkd-buttons", {}, answer && showing(answer), offers.map(offer)),
    ]);
    const downloads = make("div.tkd-buttons", {}, files.map(download));
    return make("section.tkd-card", {}, make("b", {}, withCode(title)), parts, downloads, student && evidence(student));
  }

  const show = redrawn(element, ({ held, others }) => [
    held?.length ? held.map(card) : make("p.tkd-empty", {}, held ? words.nothingHeld : words.loading),
    others.length > 0 &&
      make(
        "p.tkd-buttons",
        {},
        words.heldElsewhere,
        others.map((name) => button(name, () => desk.openLesson(name))),
      ),
  ]);

  function draw() {
    const others = desk.lessons.filter(({ name, held }) => held && name !== desk.place.lesson).map(({ name }) => name);
    show({ held: desk.lesson?.held, others });
  }
  return { element, draw };
}
