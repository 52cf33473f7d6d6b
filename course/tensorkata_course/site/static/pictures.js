// Put the explorers' own widget in place of each still picture, and answer it from the pages that the build recorded.

import widget, { PHONE } from "./widget.js";

const settingOf = ({ controls }) =>
  Object.fromEntries(
    controls.filter(({ kind }) => kind === "toggle" || kind === "slider").map(({ name, value }) => [name, value]),
  );

// As much of a widget's model as the explorer uses.
class Replay extends EventTarget {
  constructor(pages) {
    super();
    Object.assign(this, { pages, at: 0 });
  }

  get() {
    return this.pages[this.at];
  }

  on(name, listener) {
    this.addEventListener(name, listener);
  }

  send({ name, value }) {
    const now = settingOf(this.get());
    const change = { back: { step: now.step - 1 }, next: { step: now.step + 1 } }[name] ?? { [name]: value };
    const wanted = JSON.stringify({ ...now, ...change });
    const at = this.pages.findIndex((page) => JSON.stringify(settingOf(page)) === wanted);
    this.show(this.pages, at < 0 ? this.at : at);
    queueMicrotask(() => this.dispatchEvent(new Event("msg:custom")));
  }

  show(pages, at = this.at) {
    Object.assign(this, { pages, at });
    this.dispatchEvent(new Event("change:page"));
  }
}

async function load(recording) {
  const { body } = await fetch(`${recording}-${PHONE.matches ? "narrow" : "wide"}.gzip`);
  return new Response(body.pipeThrough(new DecompressionStream("gzip"))).json();
}

async function bringToLife({ dataset: { recording }, firstElementChild: picture }) {
  const model = new Replay(await load(recording));
  picture.replaceChildren();
  picture.removeAttribute("tabindex");
  widget.render({ model, el: picture });
  PHONE.addEventListener("change", async () => model.show(await load(recording)));
}

// A live picture is taller than a still one, and pushes down the section that a link has led to.
const isFromLink = performance.getEntriesByType("navigation")[0]?.type === "navigate";
let target = isFromLink ? document.getElementById(location.hash.slice(1)) : null;
for (const name of ["pointerdown", "keydown", "wheel"]) addEventListener(name, () => (target = null), { once: true });

// A picture whose recording cannot be fetched stays still.
const pictures = await Promise.allSettled([...document.querySelectorAll("[data-recording]")].map(bringToLife));
if (pictures.length) target?.scrollIntoView({ behavior: "instant" });
