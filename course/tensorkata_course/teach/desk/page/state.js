// What the desk has loaded and where the marker is, and every way in which that changes. Each ends in `draw`.

import { connect } from "./kernel.js";
import { Outbox } from "./outbox.js";
import { Sheet } from "./sheet.js";

const POLL_PATIENCE_MS = 30000;

export class Desk {
  lessons = [];
  lesson = null;
  sheet = null;
  complaint = "";
  remark = "";
  // What the last command said, and the entry that takes it back.
  outcome = null;
  isLoading = true;
  isWorking = false;
  #turn = 0;
  #histories = {};
  #commands = Promise.resolve();

  constructor(model, { draw, focus }) {
    const { words, storage } = model.get("about");
    Object.assign(this, { words, draw, focus, kernel: connect(model), placeKey: `${storage}:place` });
    // Each window keeps its own place, and a new one starts where the last was.
    const stored = sessionStorage.getItem(this.placeKey) ?? localStorage.getItem(this.placeKey);
    this.place = { format: 1, tab: "marking", hidesNames: false, ...JSON.parse(stored ?? "{}") };
    this.outbox = new Outbox(this.kernel, storage, {
      onSaved: (changes) => changes.forEach((change) => this.sheet?.noteSaved(change)),
      onChange: () => {
        this.sheet?.refresh();
        this.draw();
        if (this.outbox.refused.length) this.poll();
      },
    });
  }

  get hidesNames() {
    return this.place.hidesNames;
  }

  set hidesNames(hides) {
    this.place.hidesNames = hides;
  }

  rememberPlace() {
    if (this.sheet?.pile) this.place.student = this.sheet.pile[0].student;
    try {
      for (const storage of [sessionStorage, localStorage]) storage.setItem(this.placeKey, JSON.stringify(this.place));
    } catch {
      // The storage is full, and the place is not worth a complaint.
    }
  }

  change(act) {
    this.complaint = this.remark = "";
    act(this.sheet);
    this.draw();
  }

  // Whether it worked.
  async attempt(act) {
    try {
      await act();
      return true;
    } catch (error) {
      this.complaint = error.message;
      return false;
    } finally {
      this.draw();
    }
  }

  async start() {
    await this.attempt(async () => {
      this.lessons = await this.kernel.ask("lessons");
      const known = this.lessons.find(({ name }) => name === this.place.lesson);
      const waiting = known?.awaiting ? known : this.lessons.find(({ awaiting }) => awaiting);
      const isReturning = sessionStorage.getItem(`${this.placeKey}:open`);
      const first = (isReturning && known) || waiting || known || this.lessons.findLast(({ hasWork }) => hasWork);
      sessionStorage.setItem(`${this.placeKey}:open`, "yes");
      await this.openLesson((first ?? this.lessons[0]).name);
    });
  }

  async #survey(name) {
    const lesson = await this.kernel.ask("lesson", { lesson: name });
    const listed = this.lessons.find((one) => one.name === name);
    Object.assign(listed, { awaiting: lesson.awaiting, held: lesson.held.length });
    return lesson;
  }

  // Only the last of several loads that overlap is shown.
  async #load(act) {
    const turn = ++this.#turn;
    Object.assign(this, { sheet: null, isLoading: true });
    this.draw();
    await this.attempt(async () => {
      try {
        await act(() => turn === this.#turn);
      } finally {
        if (turn === this.#turn) this.isLoading = false;
      }
    });
  }

  openLesson(name = this.place.lesson) {
    if (name !== this.place.lesson) {
      Object.assign(this, { lesson: null, outcome: null });
      Object.assign(this.place, { lesson: name, question: null, student: null });
    }
    return this.#load(async (isWanted) => {
      const lesson = await this.#survey(name);
      if (!isWanted()) return;
      this.lesson = lesson;
      if (this.place.tab !== "marking") return;
      const counted = lesson.questions.filter(({ points }) => points);
      const known = counted.find((one) => one.name === this.place.question);
      await this.openQuestion(
        (known ?? counted.find(({ isCode }) => !isCode) ?? counted.find(({ answers }) => answers) ?? counted[0]).name,
      );
    });
  }

  openQuestion(name) {
    if (name !== this.place.question) Object.assign(this.place, { question: name, student: null });
    const { lesson, student } = this.place;
    return this.#load(async (isWanted) => {
      const question = await this.kernel.ask("question", { lesson, name });
      if (!isWanted()) return;
      const history = (this.#histories[JSON.stringify([lesson, name, question.state.edition])] ??= []);
      this.sheet = new Sheet(lesson, name, question, this.outbox, history);
      if (!this.sheet.goTo(student)) this.sheet.at = this.sheet.nextOpen(0) ?? 0;
    });
  }

  show(place) {
    if (place.lesson && place.lesson !== this.place.lesson) this.lesson = null;
    Object.assign(this, { sheet: null, complaint: "", outcome: null });
    Object.assign(this.place, { tab: "marking" }, place);
    return this.openLesson().then(this.focus);
  }

  // One that changes grades, after any that is under way. Whether it worked.
  command(name, values) {
    return (this.#commands = this.#commands.then(() => this.#run(name, values)));
  }

  async #run(name, values) {
    Object.assign(this, { isWorking: true, complaint: "", outcome: null });
    this.draw();
    const hasWorked = await this.attempt(async () => (this.outcome = await this.kernel.ask(name, values)));
    await this.openLesson();
    this.isWorking = false;
    this.draw();
    return hasWorked;
  }

  // Others' marks, and then, one lesson at a time, how many grades are held elsewhere.
  async poll() {
    const { sheet, kernel } = this;
    if (!kernel.isIdle() || this.isLoading) return;
    try {
      if (sheet) {
        const state = await kernel.ask("state", { lesson: sheet.lesson, name: sheet.name }, POLL_PATIENCE_MS);
        if (sheet.takeState(state) && sheet === this.sheet) this.remark = this.words.markedElsewhere;
      }
      const unseen = this.lessons.find(({ held }) => held === undefined);
      if (unseen && kernel.isIdle()) {
        unseen.held = 0;
        await this.#survey(unseen.name);
      }
    } catch (error) {
      this.complaint = error.message || this.complaint;
    }
    this.draw();
  }
}
