// Text goes in as text. Only what Python has made safe is given as `innerHTML`.

export function make(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = Object.assign(document.createElement(name), properties);
  element.classList.add(...classes);
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export function button(label, onclick, properties = {}) {
  return make("button", { type: "button", onclick, ...properties }, label);
}

// By the second click of a double click, another student's button may be in that place.
export const decidingButton = (label, act) => button(label, ({ detail }) => detail < 2 && act());
export const fill = (text, values) => text.replace(/\{(\w+)\}/g, (_field, name) => values[name]);
export const pointsText = (points) => String(Math.round(points * 100) / 100);
export const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);

export function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return [...groups.values()];
}

// In an IME, Enter only picks a word. Safari says so by the key's code alone.
export const isComposing = (event) => event.isComposing || event.keyCode === 229;

export function onEnter(input, act) {
  input.addEventListener("keydown", (event) => event.key === "Enter" && !isComposing(event) && act());
  return input;
}

// The browser's undo remembers a field's edits. With a new field for each owner, one student's cannot reach another.
export function fieldOfItsOwn(makeField) {
  let [field, owner] = [makeField(), null];
  return (newOwner = owner) => {
    if (newOwner !== owner) {
      const [old, hadFocus] = [field, document.activeElement === field];
      [field, owner] = [makeField(), newOwner];
      old.onchange = null;
      old.replaceWith(field);
      if (hadFocus) field.focus();
    }
    return field;
  };
}

// Backticks mark code, and nothing else is markup.
export const withCode = (text) => text.split("`").map((piece, at) => (at % 2 ? make("code", {}, piece) : piece));

// Marks the field that holds something half typed.
export function watchTyping(root) {
  root.addEventListener("input", ({ target }) => (target.isHalfTyped = target.type !== "checkbox"), true);
  // The browser's undo reaches into fields that have been left.
  root.addEventListener("beforeinput", (event) => event.target !== document.activeElement && event.preventDefault());
  for (const type of ["change", "focusout"])
    root.addEventListener(type, ({ target }) => (target.isHalfTyped = false), true);
}

// Draws again only when `facts` change, and not under someone who is typing. A field with a name keeps the focus.
export function redrawn(element, draw) {
  let last;
  return (facts) => {
    const key = JSON.stringify(facts);
    const focused = element.contains(document.activeElement) ? document.activeElement : null;
    if (key === last || (focused?.isHalfTyped && focused !== element)) return;
    last = key;
    element.replaceChildren(...[draw(facts)].flat(Infinity).filter(Boolean));
    if (focused?.name) [...element.querySelectorAll("[name]")].find(({ name }) => name === focused.name)?.focus();
  };
}
