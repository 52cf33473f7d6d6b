import { renewEdition } from "./edition.js";
import { watchKernel } from "./kernel.js";
import { goToCell, linkBack, makeRoomOnPhones } from "./navigation.js";
import { StoredFile } from "./stored_file.js";

export default async function (load, words) {
  const packages = ["@jupyterlab/apputils", "@jupyterlab/cells", "@jupyterlab/docmanager", "@lumino/widgets"];
  const [apputils, { CodeCell }, { IDocumentManager }, { Widget }] = await Promise.all(packages.map(load));
  const { IToolbarWidgetRegistry, Notification } = apputils;
  const language = location.pathname.match(/\/lab-([^/]+)\/[^/]*$/)?.[1] ?? "en";
  const said = words[language];

  // Stays until it is closed, and takes no focus: a dialog would be answered by whatever the learner is typing.
  function tell(type, message, label, callback) {
    const id = Notification.emit(message, type, { autoClose: false, actions: label ? [{ label, callback }] : [] });
    return () => Notification.dismiss(id);
  }

  function activate(app, documents, toolbars) {
    const lab = { app, said, tell, language, root: new URL("../../", import.meta.url) };
    const files = new WeakMap();
    function storedFile(context) {
      if (!files.has(context)) files.set(context, new StoredFile(context, lab));
      return files.get(context);
    }
    // StoredFile replaces the "File Changed" dialog. The setting of this name applies too late for the first document.
    documents.lastModifiedCheckMargin = Infinity;
    app.docRegistry.addWidgetExtension("Editor", { createNew: (_editor, context) => void storedFile(context) });
    app.docRegistry.addWidgetExtension("Notebook", {
      createNew(panel, context) {
        const file = storedFile(context);
        goToCell(panel, CodeCell);
        watchKernel(panel, lab, () => renewEdition(panel, file, lab));
      },
    });
    toolbars.addFactory("Notebook", "back", ({ context }) => new Widget({ node: linkBack(context, lab) }));
    makeRoomOnPhones(app.shell);
  }
  const requires = [IDocumentManager, IToolbarWidgetRegistry];
  return { id: "tensorkata-site:plugin", autoStart: true, requires, activate };
}
