import { runDesk } from "./desk.js";
import { joinClasses } from "./hub.js";
import { followSectionLinks } from "./sections.js";
import { followStartPage } from "./start_page.js";
import { stillWhenDead } from "./stills.js";

export default (load, words) => ({
  id: "tensorkata:plugin",
  autoStart: true,
  activate(app) {
    const { commands, docRegistry, serviceManager } = app;
    joinClasses(app, load);
    docRegistry.addWidgetExtension("Notebook", { createNew: (panel) => followSectionLinks(panel, commands) });
    docRegistry.addWidgetExtension("Notebook", {
      createNew: (panel) => stillWhenDead(panel, serviceManager.sessions, words),
    });
    docRegistry.addWidgetExtension("Notebook", { createNew: (panel) => void runDesk(panel, load) });
    docRegistry.addWidgetExtension("Markdown Preview", {
      createNew: (preview) => followStartPage(preview, serviceManager.contents),
    });
  },
});
