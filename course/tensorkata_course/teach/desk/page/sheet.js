// One question's answers in piles. The answers of a pile belong together and have one mark and one comment.

import { groupBy, isSame } from "./elements.js";

export class Sheet {
  at = 0;
  #unsent = new Map();
  #history;

  // `history` is this marker's changes to the question, which outlive the sheet.
  constructor(lesson, name, question, outbox, history) {
    this.#history = history;
    Object.assign(this, { lesson, name, outbox }, question);
    // Marks are given out of the points that were on the page.
    ({ edition: this.edition, worth: this.worth } = question.state);
    this.answers = this.answers.filter(({ student }) => this.state.students[student]);
    this.piles = groupBy(this.answers, (answer) => answer.group);
    this.refresh();
  }

  get pile() {
    return this.piles[this.at];
  }

  get inView() {
    return JSON.stringify([this.lesson, this.name, this.pile[0].student]);
  }

  get isStale() {
    return this.state.edition !== this.edition;
  }

  get items() {
    return this.state.items;
  }

  // What the gradebook has, under what is on its way there.
  given({ student }) {
    const saved = this.state.students[student] ?? { mark: null, comment: "", auto: null };
    const unsent = this.#unsent.get(student);
    return unsent ? { ...saved, ...unsent, isUnsent: true } : saved;
  }

  scoreOf(mark) {
    if (!mark?.ticks) return mark?.score ?? null;
    const sum = this.items.reduce((total, item) => total + (mark.ticks.includes(item.id) ? item.points : 0), 0);
    return Math.min(this.state.worth, Math.max(0, sum));
  }

  isOpen(pile) {
    const { mark, isOutdated } = this.given(pile[0]);
    return Boolean(isOutdated) || (!mark && pile[0].group !== "blank");
  }

  // After any change. A pile whose marks have come to differ is split.
  refresh() {
    this.#unsent = new Map();
    for (const { lesson, name, student, field, wanted } of this.outbox.unsent) {
      if (lesson !== this.lesson || name !== this.name) continue;
      const outdated = field === "mark" ? { isOutdated: false } : {};
      this.#unsent.set(student, { ...this.#unsent.get(student), ...outdated, [field]: wanted });
    }
    const inView = this.pile?.[0];
    this.piles = this.piles.flatMap((pile) =>
      groupBy(pile, (answer) => {
        const { mark, comment, isOutdated, extra } = this.given(answer);
        return JSON.stringify([mark, comment, isOutdated, extra]);
      }),
    );
    if (inView) this.goTo(inView.student);
  }

  goTo(student) {
    const at = this.piles.findIndex((pile) => pile.some((answer) => answer.student === student));
    if (at >= 0) this.at = at;
    return at >= 0;
  }

  nextOpen(from = this.at + 1) {
    const order = this.piles.map((_pile, step) => (from + step) % this.piles.length);
    return order.find((at) => this.isOpen(this.piles[at]));
  }

  separate(students) {
    const [leaving, staying] = [true, false].map((leaves) =>
      this.pile.filter(({ student }) => students.includes(student) === leaves),
    );
    this.piles.splice(this.at, 1, leaving, staying);
  }

  set(field, wanted, delayMs = 0) {
    const { [field]: before, isOutdated } = this.given(this.pile[0]);
    const last = this.#history.at(-1);
    // An outdated mark cannot be put back as one that still awaits a look.
    if (isOutdated && field === "mark") this.forgetHistory();
    else if (delayMs && last?.field === field && isSame(last.answers, this.pile)) last.after = wanted;
    else this.#history.push({ answers: this.pile, field, before, after: wanted });
    this.#write(this.pile, field, wanted, delayMs);
  }

  forgetHistory() {
    this.#history.length = 0;
  }

  // Goes to the answer that was changed last, and takes that change back unless someone has made another.
  undo() {
    const { answers, field, before, after } = this.#history.pop() ?? {};
    if (!answers) return false;
    const unchanged = answers.filter((answer) => isSame(this.given(answer)[field], after));
    this.#write(unchanged, field, before, 0);
    this.goTo(answers[0].student);
    return unchanged.length > 0;
  }

  #write(answers, field, wanted, delayMs) {
    const { lesson, name, worth } = this;
    const score = field === "mark" ? this.scoreOf(wanted) : null;
    const changes = answers.map((answer) => {
      const { student, label, file, group } = answer;
      const now = this.given(answer)[field];
      return { lesson, name, student, label, file, group, field, wanted, worth, score, now };
    });
    this.outbox.add(changes, delayMs);
    this.refresh();
  }

  toggle(item) {
    const ticks = this.given(this.pile[0]).mark?.ticks ?? [];
    const wanted = ticks.includes(item.id) ? ticks.filter((id) => id !== item.id) : [...ticks, item.id];
    this.set("mark", wanted.length ? { ticks: wanted.sort() } : null);
  }

  noteSaved({ lesson, name, student, field, wanted }) {
    const saved = lesson === this.lesson && name === this.name && this.state.students[student];
    if (saved) Object.assign(saved, { [field]: wanted }, field === "mark" && { isOutdated: false });
  }

  // Whether that has changed the answer in view.
  takeState(state) {
    const shown = () => this.pile?.map((answer) => [this.given(answer).mark, this.given(answer).comment]);
    const [before, pile] = [shown(), this.pile];
    this.state = state;
    const hasChanged = !isSame(before, shown());
    for (const { lesson, name, student, field, refusal } of this.outbox.refused) {
      const now = lesson === this.lesson && name === this.name && state.students[student];
      if (now && refusal.outcome === "conflict")
        Object.assign(refusal, { theirs: now[field], theirScore: this.scoreOf(now.mark) });
    }
    this.refresh();
    return Boolean(pile) && hasChanged;
  }

  countTicked(item) {
    return this.answers.filter((answer) => this.given(answer).mark?.ticks?.includes(item.id)).length;
  }
}
