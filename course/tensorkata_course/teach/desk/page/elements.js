// Text goes in as text. Only what Python has made safe is given as `innerHTML`.

export function make(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = Object.assign(document.createElement(name), properties);
  element.classList.add(...classes);
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export const button = (label, onclick, properties = {}) => make("button", { type: "button", onclick, ...properties }, label);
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

// Drawing again only when `facts` change keeps the focus, and whatever is half typed.
export function redrawn(element, draw) {
  let last;
  return (facts) => {
    const key = JSON.stringify(facts);
    if (key !== last) element.replaceChildren(...[draw(facts)].flat(Infinity).filter(Boolean));
    last = key;
  };
}
