// JupyterLab loads an extension as a module federation container. This one serves plain modules, so nothing is bundled.
{
  const folder = new URL(".", document.currentScript.src);
  let shared;
  // One of JupyterLab's own packages.
  const load = async (name) => (await Object.values(shared[name])[0].get())();

  (window._JUPYTERLAB ??= {})[folder.pathname.split("/").at(-2)] = {
    init: (scope) => (shared = scope),
    async get(path) {
      const [module, words] = await Promise.all([import(new URL(path, folder)), fetch(new URL("words.json", folder))]);
      const plugin = await module.default(load, await words.json());
      return () => plugin;
    },
  };
}
