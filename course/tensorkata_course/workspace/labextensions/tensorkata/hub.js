// On JupyterHub: a student's start page, and the button that hands in. The server supplies all the words.

const LANGUAGE_SETTING = "@jupyterlab/translation-extension:plugin";
const INTERVAL_MS = 4000;
const PATIENCE_MS = 60000;

const create = (tag, properties) => Object.assign(document.createElement(tag), properties);

export function joinClasses(app, load) {
  const config = JSON.parse(document.getElementById("jupyter-config-data")?.textContent ?? "{}");
  if (!config.tensorkataHub) return;
  const joining = join(app, load, config);
  app.docRegistry.addWidgetExtension("Notebook", {
    createNew: (panel) => void joining.then((hub) => hub && addButton(hub, panel)),
  });
}

// Gives nothing for a user who is in no class.
async function join(app, load, config) {
  const packages = ["@jupyterlab/services", "@jupyterlab/apputils", "@lumino/widgets"];
  const [{ ServerConnection }, { Dialog }, { Widget }] = await Promise.all(packages.map(load));
  const { serverSettings, settings } = app.serviceManager;
  const hub = { app, Dialog, Widget, locale: "" };
  hub.address = (path) => {
    // Asking for news must not keep an idle server alive.
    const query = new URLSearchParams({ locale: hub.locale, browser: navigator.language, no_track_activity: 1 });
    return `${serverSettings.baseUrl}tensorkata/${path}?${query}`;
  };
  hub.ask = async (path, body = {}) => {
    const request = { method: "POST", body: JSON.stringify(body), signal: AbortSignal.timeout(PATIENCE_MS) };
    const response = await ServerConnection.makeRequest(hub.address(path), request, serverSettings);
    if (!response.ok) throw new Error(`${path}: ${response.status}`);
    return response.json();
  };
  // JupyterLab's own setting is the one place that holds the language. It takes effect when the page is loaded.
  hub.setLocale = async (locale) => {
    const own = (await settings.fetch(LANGUAGE_SETTING)).settings;
    await settings.save(LANGUAGE_SETTING, JSON.stringify({ ...own, locale }, null, 4));
  };

  let state;
  while (!state) {
    try {
      hub.locale = (await settings.fetch(LANGUAGE_SETTING)).settings?.locale ?? "";
      state = await hub.ask("start");
    } catch {
      await new Promise((resolve) => setTimeout(resolve, INTERVAL_MS));
    }
  }
  if (!state.html) return null;
  hub.words = state.words;
  const isUnset = ["", "default"].includes(hub.locale);
  if (
    isUnset &&
    (await hub.setLocale(state.locale).then(
      () => true,
      () => false,
    ))
  ) {
    if (state.locale !== document.documentElement.lang.replace("-", "_")) return void location.reload();
  }
  await app.restored;
  showStartPage(hub, state.html, !config.treePath);
  return hub;
}

function showStartPage(hub, firstHtml, comesToFront) {
  const { app, words } = hub;
  const page = new hub.Widget();
  Object.assign(page.title, { label: words.start, closable: false });
  page.id = "tensorkata-start";
  page.addClass("tkh-start");
  const offline = create("p", {
    className: "tkh-page tkh-bad",
    role: "alert",
    textContent: words.offline,
    hidden: true,
  });
  const body = create("div");
  page.node.tabIndex = -1;
  page.onActivateRequest = () => page.node.focus();
  page.node.append(offline, body);

  let shown;
  function show(html) {
    if (html === shown) return;
    body.innerHTML = shown = html;
    for (const link of body.querySelectorAll("[data-feedback]"))
      link.href = hub.address(`feedback/${link.dataset.feedback}`);
  }
  let isAsking = false;
  hub.refresh = async () => {
    if (isAsking) return;
    isAsking = true;
    const state = await hub.ask("start").catch(() => null);
    isAsking = false;
    offline.hidden = Boolean(state);
    if (state) show(state.html);
  };
  page.onAfterShow = hub.refresh;
  setInterval(() => page.isVisible && !document.hidden && hub.refresh(), INTERVAL_MS);

  body.addEventListener("click", (event) => {
    const { open, locale } = event.target.closest("[data-open], [data-locale]")?.dataset ?? {};
    if (open || locale) event.preventDefault();
    if (open) app.commands.execute("docmanager:open", { path: open });
    if (locale) changeLanguage(hub, locale).catch(() => (offline.hidden = false));
  });
  show(firstHtml);
  const [first] = app.shell.widgets("main");
  app.shell.add(page, "main", { activate: comesToFront, ...(first && { ref: first.id, mode: "tab-before" }) });
}

async function changeLanguage(hub, locale) {
  // The notebooks are rewritten on disk, so all that has been typed must be there first.
  for (const { context } of hub.app.shell.widgets("main")) if (context?.isReady && context.model.dirty) await context.save();
  await hub.setLocale(locale);
  hub.locale = locale;
  await hub.ask("start", { translate: true });
  location.reload();
}

async function addButton(hub, panel) {
  await panel.context.ready;
  if (panel.isDisposed || !panel.model.getMetadata("tensorkata")?.classroom) return;
  let isBusy = false;
  const label = create("button", { className: "tkh-hand-in", textContent: hub.words.handIn, title: hub.words.tip });
  label.style.cssText = `padding: 2px 12px; border: 0; border-radius: 3px; font: inherit; white-space: nowrap;
    background: var(--jp-brand-color1); color: var(--jp-ui-inverse-font-color1); cursor: pointer`;
  label.addEventListener("click", async () => {
    if (isBusy) return;
    isBusy = true;
    label.textContent = hub.words.busy;
    try {
      const reply = await handIn(hub, panel.context);
      label.textContent = hub.words.handIn;
      hub.refresh();
      if (reply) await tell(hub, reply, [hub.Dialog.okButton({ label: hub.words.close })]);
    } finally {
      isBusy = false;
    }
  });
  const item = new hub.Widget();
  item.node.style.cssText = "display: flex; align-items: center; padding: 0 6px 0 2px";
  item.node.append(label);
  // First, because a narrow toolbar hides its last items.
  panel.toolbar.insertItem(0, "tensorkata-hand-in", item);
}

// Gives what to tell the student, or nothing if they thought better of it.
async function handIn(hub, context) {
  const { words, Dialog } = hub;
  try {
    await context.save();
  } catch {
    return { outcome: "failed", title: words.failed, lines: [words.unsaved] };
  }
  const send = (acceptsLateness) =>
    hub
      .ask("hand-in", { path: context.path, acceptsLateness })
      .catch(() => ({ outcome: "failed", title: words.unconfirmed, lines: [words.unreachable] }));
  const reply = await send(false);
  if (reply.outcome !== "ask") return reply;
  const buttons = [Dialog.cancelButton({ label: words.cancel }), Dialog.warnButton({ label: words.anyway })];
  return (await tell(hub, reply, buttons)).button.accept ? send(true) : null;
}

function tell({ Dialog, Widget }, { outcome, title, lines }, buttons) {
  const body = new Widget();
  body.node.style.cssText = "max-width: 34em; line-height: 1.7; user-select: text";
  body.node.append(...lines.map((textContent) => create("div", { textContent })));
  const sign = { received: "✓ ", failed: "✗ " }[outcome] ?? "";
  // Without `hasClose`, the second click of a double click cannot dismiss it.
  const dialog = new Dialog({ title: sign + title, body, buttons, defaultButton: 0, hasClose: false });
  dialog.addClass(`tkh-${outcome}`);
  return dialog.launch();
}
