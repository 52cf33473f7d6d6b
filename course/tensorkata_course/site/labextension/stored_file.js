// A document's file in the browser's storage, which other tabs write to as well. Saving never drops what they wrote.

import { canMerge, isWithin, merge } from "./merge.js";

const BACKUP_FOLDER = "backups";

export class StoredFile {
  constructor(context, lab) {
    Object.assign(this, { context, lab, contents: lab.app.serviceManager.contents });
    // The file as this tab last read or wrote it.
    this.known = context.ready.then(() => ({ ...context.contentsModel, content: this.shown() }));

    const save = context.save.bind(context);
    context.save = () =>
      this.alone(async () => {
        await this.catchUp();
        await save();
        // At once: the tab now counts as saved, and may be closed.
        localStorage.setItem(this.key, context.contentsModel.last_modified);
        this.known = await this.read();
      });

    const listening = new AbortController();
    const options = { signal: listening.signal };
    const arrive = () => this.alone(() => this.catchUp());
    const leave = () => context.isReady && context.model.dirty && context.save();
    addEventListener("focus", arrive, options);
    addEventListener("blur", leave, options);
    document.addEventListener("visibilitychange", () => (document.hidden ? leave() : arrive()), options);
    context.disposed.connect(() => listening.abort());
  }

  // Names the file's lock, and the time of its last save by a tab that merges.
  get key() {
    return this.lab.root + this.context.path;
  }

  // One tab at a time. Browsers offer locks only over HTTPS and on localhost.
  async alone(work) {
    await this.context.ready;
    return navigator.locks ? navigator.locks.request(this.key, work) : work();
  }

  shown() {
    const { model, contentsModel } = this.context;
    return contentsModel.type === "notebook" ? model.toJSON() : model.toString();
  }

  read() {
    const { type } = this.context.contentsModel;
    return this.contents.get(this.context.path, { content: true, type, format: type === "notebook" ? "json" : "text" });
  }

  // A file's name and times, or null if there is none.
  find(path) {
    return this.contents.get(path, { content: false }).catch(() => null);
  }

  async catchUp() {
    const known = await this.known;
    // A file that was renamed or deleted elsewhere is gone, or the site's own, older one shows again.
    const found = await this.find(this.context.path);
    if (!found || found.last_modified === known.last_modified) return;
    const stored = await this.read(); // if this fails, so must the save
    const wasMerged = localStorage.getItem(this.key) === stored.last_modified;
    if (!wasMerged && new Date(stored.last_modified) < new Date(known.last_modified)) return;
    const before = this.shown();
    if (this.clashesWith(known.content, stored.content)) await this.keep(stored, this.lab.said.clash, "warning");
    // An upload, or a tab of an earlier release, has overwritten the file without a look at what was there.
    if (!wasMerged && canMerge(before) && !isWithin(before, this.shown())) {
      await this.keep({ ...stored, content: before }, this.lab.said.replaced, "warning");
    }
    this.known = stored;
  }

  // Takes in what it can of the stored content, and says whether any of it is left out.
  clashesWith(known, stored) {
    const { model } = this.context;
    if (canMerge(known) && canMerge(stored)) return this.takeIn(known, stored);
    if ([known, model.toString()].includes(stored)) return false;
    if (model.toString() !== known) return true;
    model.fromString(stored);
    return false;
  }

  // JupyterLab makes a neighbour active when a cell moves, and the learner would type on in that one.
  takeIn(base, theirs) {
    const { context, content: notebook } = this.lab.app.shell.currentWidget ?? {};
    const active = context === this.context && notebook.activeCell;
    const [id, cursor] = active ? [active.model.id, active.editor?.getCursorPosition()] : [];
    const clashed = merge(this.context.model.sharedModel, base, theirs);
    const at = active ? notebook.widgets.findIndex((cell) => cell.model.id === id) : -1;
    if (at >= 0) notebook.activeCellIndex = at;
    const cell = notebook?.widgets?.[at];
    const wasRebuilt = cell && cell !== active && cursor;
    if (wasRebuilt) cell.ready.then(() => cell.editor.setCursorPosition(cursor, { scroll: false }));
    return clashed;
  }

  // Put a version aside, and tell the learner where.
  async keep({ type, format, content }, message, tone) {
    const [, folder, stem, suffix] = this.context.path.match(/^(.*\/|)(.+?)(\.[^.]*|)$/);
    const time = new Date().toLocaleString("sv", { hour12: false }).replace(" ", "_").replaceAll(":", "");
    const backups = folder + BACKUP_FOLDER;
    if (!(await this.find(backups))) {
      const made = await this.contents.newUntitled({ path: folder.slice(0, -1), type: "directory" });
      await this.contents.rename(made.path, backups);
    }
    let path = `${backups}/${stem}.${time}${suffix}`;
    for (let number = 1; await this.find(path); number++) path = `${backups}/${stem}.${time}-${number}${suffix}`;
    await this.contents.save(path, { type, format, content });
    const { app, said, tell } = this.lab;
    tell(tone, message, said.open_copy, () => app.commands.execute("docmanager:open", { path }));
  }
}
