import { followStartPage } from "./start_page.js";
import { stillWhenDead } from "./stills.js";

export default (_load, words) => ({
  id: "tensorkata:plugin",
  autoStart: true,
  activate({ docRegistry, serviceManager }) {
    docRegistry.addWidgetExtension("Notebook", {
      createNew: (panel) => stillWhenDead(panel, serviceManager.sessions, words),
    });
    docRegistry.addWidgetExtension("Markdown Preview", {
      createNew: (preview) => followStartPage(preview, serviceManager.contents),
    });
  },
});
