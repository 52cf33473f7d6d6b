import { LONGEST_READ, entriesFor } from "./errors.js";
import { excerpt, search } from "./search.js";

const SECTIONS_PER_RESULT = 3;
const LONGEST_ADDRESS = 600;
const element = (id) => document.getElementById(id);

function keepPlaceAcrossLanguages() {
  for (const link of document.querySelectorAll(".tk-languages a")) {
    link.addEventListener("click", () => {
      const passed = [...document.querySelectorAll("section section[id]")].filter((section) => {
        return !section.hidden && section.getBoundingClientRect().top < innerHeight / 3;
      });
      link.search = location.search;
      link.hash = scrollY > 0 ? (passed.at(-1)?.id ?? "") : "";
      if (location.hash.startsWith("#q=")) link.hash = location.hash;
      const pasted = element("tk-pasted")?.value.trim();
      if (pasted) link.hash = new URLSearchParams({ q: pasted.slice(-LONGEST_READ) });
    });
  }
}

function filterErrors(box) {
  const all = [...document.querySelectorAll(".tk-known-error")];
  const page = all[0].parentElement;
  function show() {
    const { entries } = entriesFor(box.value, document);
    const filtering = box.value.trim() !== "";
    for (const entry of all) entry.hidden = filtering && !entries.includes(entry);
    page.append(...all, ...entries);
    element("tk-unknown").hidden = !filtering || entries.length > 0;
  }
  box.addEventListener("input", show);
  // A link in the table of contents may lead to an entry that is hidden.
  document.querySelector(".toc-tree").addEventListener("click", () => {
    box.value = "";
    show();
  });
  box.value ||= new URLSearchParams(location.hash.slice(1)).get("q") ?? "";
  if (box.value) show();
}

function create(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function pageResult(page) {
  const places = page.sections.slice(0, SECTIONS_PER_RESULT).map((section) => {
    const heading = section.title === page.title ? "" : create("a", { href: `${page.url}#${section.id}` }, section.title);
    const pieces = excerpt(section).map((piece, at) => (at % 2 ? create("mark", {}, piece) : piece));
    return create("li", {}, heading, create("p", {}, ...pieces));
  });
  const title = create("h2", {}, create("a", { href: page.url }, page.title));
  return create("div", { className: "tk-result" }, title, create("ul", {}, ...places));
}

async function offerSearch(box) {
  const files = ["search.json", "vocabulary.json", "errors.html"];
  const [pages, vocabulary, errorPage] = await Promise.all(files.map((file) => fetch(file)));
  const site = { pages: await pages.json(), vocabulary: await vocabulary.json() };
  const errors = new DOMParser().parseFromString(await errorPage.text(), "text/html");
  for (const link of errors.querySelectorAll(".headerlink")) link.remove();
  element("tk-unavailable").hidden = true;

  function show() {
    const query = box.value;
    const { whole, entries } = entriesFor(query, errors);
    const { pages, mayQuoteError } = whole ? { pages: [], mayQuoteError: true } : search(query, site);
    const quoted = mayQuoteError ? entries : [];
    const others = quoted.length ? pages.filter((page) => page.isLesson) : pages;
    const results = [...quoted.map((entry) => entry.cloneNode(true)), ...others.map(pageResult)];
    element("tk-results").replaceChildren(...results);
    element("tk-nothing").hidden = results.length > 0 || !query.trim();
    history.replaceState(null, "", location.pathname + addressOf(query));
  }
  box.addEventListener("input", show);
  box.form.addEventListener("submit", (event) => event.preventDefault());
  const asked = () => new URLSearchParams(location.search || location.hash.slice(1)).get("q") ?? "";
  addEventListener("hashchange", () => {
    box.value = asked() || box.value;
    show();
  });
  box.value ||= asked();
  show();
}

// File servers refuse a long address, but never see what follows its `#`.
function addressOf(query) {
  const encoded = String(new URLSearchParams({ q: query.slice(-LONGEST_READ) }));
  return (encoded.length > LONGEST_ADDRESS ? "#" : "?") + encoded;
}

function sendWholeQuery(form) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    location.assign(form.action + addressOf(form.elements.q.value));
  });
}

// The arrow keys scroll only what can take the focus.
function letKeysScroll() {
  const observer = new ResizeObserver((changes) => {
    for (const { target } of changes) if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
  });
  for (const box of document.querySelectorAll("pre, .table-wrapper, .tk-formula, .tk-rich")) observer.observe(box);
}

keepPlaceAcrossLanguages();
letKeysScroll();
sendWholeQuery(document.querySelector(".sidebar-search-container"));
if (element("tk-pasted")) filterErrors(element("tk-pasted"));
if (element("tk-query")) await offerSearch(element("tk-query"));
