// Shows the page that Python wrote, and sends back what was entered. Enter presses the main button.

import { shareKeysWithNotebook } from "../explorers/notebook_keys.js";

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

// Each returns a function that brings the input up to date. Elements are kept, so that focus is never lost.
const INPUTS = {
  field(bar, { name, label }) {
    const properties = { name, size: 28, spellcheck: false, autocomplete: "off", autocapitalize: "off" };
    const input = add(add(bar, "label", { textContent: label }), "input", properties);
    return ({ value, enabled }) => Object.assign(input, { value, readOnly: !enabled });
  },
  button(bar, { name }, send) {
    const button = add(bar, "button", { name, onclick: () => send(name) });
    return ({ label, enabled }) => {
      if (!enabled && document.activeElement === button) bar.querySelector("input")?.focus();
      Object.assign(button, { textContent: label, hidden: !enabled });
    };
  },
  tick(bar, { name, label }) {
    const wrapper = add(bar, "label", { className: "tkp-tick" });
    const input = add(wrapper, "input", { name, type: "checkbox" });
    add(wrapper, "div", { innerHTML: label });
    return ({ value }) => (input.checked = value);
  },
  menu(bar, { name, label, options }, send) {
    const menu = add(add(bar, "label", { textContent: label }), "select", { name, onchange: () => send(name) });
    for (const [value, textContent] of Object.entries(options)) add(menu, "option", { value, textContent });
    return ({ value }) => (menu.value = value);
  },
};

// Not from a cell that is being written in. Running the last cell opens an empty one, which does not count.
function takeFocus(root) {
  if (document.activeElement?.closest(".tkp-panel")) return;
  const editor = document.activeElement?.closest(".cm-content, input, textarea");
  if (!(editor?.value ?? editor?.textContent)) root.querySelector("input")?.focus();
}

function render({ model, el }) {
  const page = () => model.get("page");
  const root = add(el, "div", { className: "tkx-explorer tkp-panel", role: "group", lang: page().language });
  shareKeysWithNotebook(root);
  const head = add(root, "div", { className: "tkp-head" });
  const [title, status] = ["tkx-title", "tkp-status"].map((className) => add(head, "div", { className }));
  const parts = ["tkp-body", "tkx-bar", "tkx-complaint", "tkp-result", "tkx-bar tkp-settings"];
  const [body, bar, complaint, result, settings] = parts.map((className) => add(root, "div", { className }));
  const footer = add(root, "details");
  complaint.role = "alert";
  body.ariaLive = result.ariaLive = "polite";

  // One request at a time. Only a menu's waits for its turn: a second Enter was not meant for the page to come.
  let isBusy = false;
  let waiting = null;
  function send(name) {
    const inputs = [...root.querySelectorAll("input, select")];
    const values = Object.fromEntries(inputs.map((each) => [each.name, each.type === "checkbox" ? each.checked : each.value]));
    if (!isBusy) request(name, values);
    else if (settings.querySelector(`[name="${name}"]`)) waiting = [name, values];
  }
  function request(name, values) {
    root.ariaBusy = String((isBusy = true));
    model.send({ turn: page().turn, name, values });
  }
  function answered() {
    root.ariaBusy = String((isBusy = false));
    if (waiting) setTimeout(request, 0, ...waiting);
    waiting = null;
  }
  bar.addEventListener("keydown", (event) => {
    const isPlainEnter = event.key === "Enter" && !(event.shiftKey || event.ctrlKey || event.metaKey || event.altKey);
    // In an IME, Enter only picks a word. Safari says so by the key's code alone.
    if (!isPlainEnter || event.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    if (!event.repeat) send(event.target.tagName === "BUTTON" ? event.target.name : "go");
  });

  const updates = [
    ...page().inputs.map((input) => INPUTS[input.kind](bar, input, send)),
    ...page().settings.map((input) => INPUTS[input.kind](settings, input, send)),
  ];
  let shown = {};
  function draw() {
    const now = page();
    for (const [name, part] of Object.entries({ title, body, complaint, result, footer })) {
      if (now[name] !== shown[name]) part.innerHTML = now[name];
    }
    status.textContent = now.status;
    root.ariaLabel = title.textContent;
    footer.hidden = !now.footer;
    if (!now.inputs.length && bar.contains(document.activeElement)) root.focus();
    if (!now.inputs.length) bar.replaceChildren();
    // After a complaint, what was typed stays to be mended.
    if (now.turn !== shown.turn) [...now.inputs, ...now.settings].forEach((input, at) => updates[at](input));
    shown = now;
  }

  model.on("change:page", draw);
  model.on("msg:custom", answered);
  draw();
  if (page().turn === 0) setTimeout(takeFocus, 100, root);
}

export default { render };
