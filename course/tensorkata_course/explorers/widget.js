// Shows the page that Python drew. Pointing is handled here; everything that changes the state goes to the kernel.

import { shareKeysWithNotebook } from "./notebook_keys.js";

const PLAY_INTERVAL_MS = 650;
export const PHONE = matchMedia("(max-width: 600px)");
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function centre(cell) {
  const box = cell.getBoundingClientRect();
  return [box.x + box.width / 2, box.y + box.height / 2];
}

function nearest(cells, from, [dx, dy]) {
  const [x, y] = centre(from);
  const cost = (cell) => {
    const [cx, cy] = centre(cell);
    const ahead = (cx - x) * dx + (cy - y) * dy;
    return ahead > 2 ? ahead + 3 * Math.abs((cx - x) * dy + (cy - y) * dx) : Infinity;
  };
  return cells.reduce((best, cell) => (cost(cell) < cost(best) ? cell : best), from);
}

function linkCells(picture, readout, invitation) {
  let current = null;
  const links = (cell) => cell?.dataset.links?.split(" ") ?? [];
  const cells = () => [...picture.querySelectorAll("[data-tip]")];

  function point(cell) {
    current = cell;
    // A cell's first link is its own name, and the others are the cells that it is made from.
    const [own, ...sources] = links(cell);
    for (const other of picture.querySelectorAll(".cell")) {
      const theirs = links(other);
      other.classList.toggle("lit", other === cell || theirs.includes(own) || sources.includes(theirs[0]));
    }
    const any = cells().length > 0;
    readout.textContent = cell ? cell.dataset.tip : invitation();
    readout.classList.toggle("tkx-idle", !cell);
    readout.hidden = !any;
    picture.tabIndex = any ? 0 : -1;
  }

  picture.addEventListener("pointerover", (event) => point(event.target.closest("[data-tip]")));
  // A finger leaves as soon as it has tapped.
  picture.addEventListener("pointerleave", (event) => event.pointerType === "touch" || point(null));
  picture.addEventListener("blur", () => point(null));
  picture.addEventListener("keydown", (event) => {
    if (!(event.key in DIRECTIONS)) return;
    event.preventDefault();
    point(current ? nearest(cells(), current, DIRECTIONS[event.key]) : (cells()[0] ?? null));
  });
  return () => point(null);
}

// Each returns a function that brings the control up to date. Elements are kept, so that focus is never lost.
const CONTROLS = {
  button(bar, { name }, { send }) {
    const button = add(bar, "button", { name, onclick: () => send(name) });
    return ({ label, enabled }) => Object.assign(button, { textContent: label, ariaDisabled: String(!enabled) });
  },
  play(bar, { name }, { player }) {
    const button = add(bar, "button", { name, onclick: player.toggle });
    return ({ label, value }) => (button.textContent = player.timer ? value : label);
  },
  field(bar, { name, label, size }, { send }) {
    const input = add(add(bar, "label", { textContent: label }), "input", { name, size, spellcheck: false });
    let edited = false;
    function submit() {
      if (edited) send(name, input.value);
      edited = false;
    }
    input.oninput = () => (edited = true);
    input.onblur = submit;
    // JupyterLab cancels Enter's default action, so no change event follows it. In an IME, Enter only picks a word.
    input.onkeydown = (event) => {
      if (event.key === "Enter" && !event.isComposing) submit();
    };
    return ({ value }, refused) => {
      if (!refused && !edited) input.value = value;
    };
  },
  toggle(bar, { name, label }, { send }) {
    const wrapper = add(bar, "label");
    const input = add(wrapper, "input", { name, type: "checkbox", onchange: () => send(name, input.checked) });
    wrapper.append(label);
    return ({ value }) => (input.checked = value);
  },
  slider(bar, { name, label }, { send }) {
    const wrapper = add(bar, "label", { textContent: label });
    const input = add(wrapper, "input", { name, type: "range", oninput: () => send(name, input.valueAsNumber) });
    const count = add(wrapper, "output");
    return ({ value, size }) => {
      Object.assign(input, { max: size, value });
      count.textContent = `${value} / ${size}`;
    };
  },
};

function render({ model, el }) {
  const page = () => model.get("page");
  const root = add(el, "div", { className: "tkx-explorer", role: "group", lang: page().language });
  shareKeysWithNotebook(root);
  const [title, bar, complaint, picture, readout, notes] = "title bar complaint picture readout notes"
    .split(" ")
    .map((part) => add(root, "div", { className: `tkx-${part}` }));
  complaint.role = "alert";
  readout.ariaLive = notes.ariaLive = "polite";
  picture.role = "application";

  // One request at a time, and of a slider's many moves only the latest, so that dragging never builds a backlog.
  const queue = [];
  function send(name, value = null) {
    if (queue.length > 1 && queue.at(-1).name === name && typeof value === "number") queue.pop();
    if (queue.push({ name, value }) === 1) model.send(queue[0]);
    root.ariaBusy = "true";
  }
  function answered() {
    queue.shift();
    if (queue.length) model.send(queue[0]);
    else updateControls();
    root.ariaBusy = String(queue.length > 0);
  }

  const atEnd = () => !page().controls.find(({ name }) => name === "next").enabled;
  const player = {
    timer: null,
    toggle() {
      if (player.timer) player.timer = clearInterval(player.timer);
      else {
        if (atEnd()) send("step", 0);
        else send("next");
        player.timer = setInterval(() => queue.length || (atEnd() ? player.toggle() : send("next")), PLAY_INTERVAL_MS);
      }
      updateControls();
    },
  };

  const updates = page().controls.map((control) => CONTROLS[control.kind](bar, control, { send, player }));
  const updateControls = () => page().controls.forEach((control, at) => updates[at](control, page().complaint));
  const resetPointer = linkCells(picture, readout, () => page().invitation);

  function draw() {
    title.textContent = root.ariaLabel = picture.ariaLabel = page().title;
    complaint.innerHTML = page().complaint;
    picture.innerHTML = page().picture;
    notes.innerHTML = page().notes;
    resetPointer();
    if (!queue.length) updateControls();
  }

  model.on("change:page", draw);
  model.on("msg:custom", answered);
  draw();
  if (PHONE.matches) send("narrow");
  return () => clearInterval(player.timer);
}

export default { render };
