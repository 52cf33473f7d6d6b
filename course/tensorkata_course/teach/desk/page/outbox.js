// Marks and comments on their way to the gradebook. The browser stores each until the kernel says that it is saved.

import { isSame } from "./elements.js";

const PATIENCE_MS = 10000;
const RETRY_MS = 2000;

const isAbout = (change, target) => ["lesson", "name", "student", "field"].every((key) => change[key] === target[key]);

// A change has `wanted`, and in `seen` each value that it may replace. A refused one has the kernel's `refusal`.
export class Outbox {
  changes = [];
  trouble = "";
  since = 0;
  #timer = null;
  #isSending = false;
  #isClosed = false;

  constructor(kernel, storage, { onSaved, onChange }) {
    Object.assign(this, { kernel, onSaved, onChange });
    const prefix = `${storage}:outbox:`;
    this.key = prefix + Math.random().toString(36).slice(2);
    // Those of a page that was closed, or whose kernel died.
    const left = Object.keys(localStorage).filter((key) => key.startsWith(prefix));
    this.changes = left.flatMap((key) => JSON.parse(localStorage.getItem(key)).changes);
    if (this.#store()) left.forEach((key) => localStorage.removeItem(key));
    this.since = Date.now();
    this.#sendIn(0);
  }

  get unsent() {
    return this.changes.filter((change) => !change.refusal);
  }

  get refused() {
    return this.changes.filter((change) => change.refusal);
  }

  // `changes` say what is `now` shown.
  add(changes, delayMs = 0) {
    if (!this.unsent.length) this.since = Date.now();
    for (const { now, ...change } of changes) {
      const earlier = this.changes.findLast((one) => !one.refusal && isAbout(one, change));
      if (earlier) Object.assign(earlier, change);
      else this.changes.push({ ...change, seen: [now] });
    }
    this.#store();
    this.#sendIn(delayMs);
  }

  drop(changes) {
    this.changes = this.changes.filter((change) => !changes.includes(change));
    this.#store();
    this.onChange();
  }

  close() {
    this.#isClosed = true;
    clearTimeout(this.#timer);
  }

  #store() {
    try {
      if (this.changes.length) localStorage.setItem(this.key, JSON.stringify({ format: 1, changes: this.changes }));
      else localStorage.removeItem(this.key);
      return true;
    } catch {
      return false; // full: they are still sent, and the page says until then that they are not saved
    }
  }

  #sendIn(delayMs) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#send(), delayMs);
  }

  async #send() {
    const changes = this.unsent;
    if (this.#isSending || this.#isClosed || !changes.length) return;
    this.#isSending = true;
    // If the reply is lost, what was sent may be in the gradebook, and is then ours to replace.
    for (const { seen, wanted } of changes) if (!seen.some((value) => isSame(value, wanted))) seen.push(wanted);
    this.#store();
    const sent = structuredClone(changes);
    try {
      const outcomes = await this.kernel.ask("save", { changes: sent }, PATIENCE_MS);
      if (this.#isClosed) return;
      this.#settle(changes, sent, outcomes);
      this.#sendIn(0);
    } catch (error) {
      this.trouble = error.message;
      this.#sendIn(RETRY_MS);
    }
    this.#isSending = false;
    this.onChange();
  }

  #settle(changes, sent, outcomes) {
    const done = new Set();
    changes.forEach((change, at) => {
      if (outcomes[at].outcome !== "saved") change.refusal = outcomes[at];
      else if (isSame(change.wanted, sent[at].wanted)) done.add(change);
      else change.seen = [sent[at].wanted];
    });
    this.changes = this.changes.filter((change) => !done.has(change));
    Object.assign(this, { trouble: "", since: Date.now() });
    this.#store();
    this.onSaved(sent.filter((_change, at) => outcomes[at].outcome === "saved"));
  }
}
