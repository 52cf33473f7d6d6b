"""The one widget behind every explorer. It shows the explorer's page, and reports which control was used."""

from pathlib import Path
from typing import Any

import anywidget
import traitlets

from tensorkata_course.explorers.explorer import Explorer

# As text: given a path, anywidget starts a thread to watch the file, and Pyodide has no threads.
EXPLORER_STYLE = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
KEYS_IMPORT = 'import { shareKeysWithNotebook } from "./notebook_keys.js";'


def widget_script(path: Path) -> str:
    """As one module, since a widget's script has no address to import another from."""
    keys = Path(__file__).with_name("notebook_keys.js").read_text(encoding="utf-8")
    return path.read_text(encoding="utf-8").replace(KEYS_IMPORT, keys)


class ExplorerWidget(anywidget.AnyWidget):
    _esm = widget_script(Path(__file__).with_suffix(".js"))
    _css = EXPLORER_STYLE

    page: Any = traitlets.Dict().tag(sync=True)

    def __init__(self, explorer: Explorer) -> None:
        super().__init__(page=explorer.page())

        def answer(_widget: object, message: dict[str, Any], _buffers: object) -> None:
            try:
                if message["name"] == "narrow":
                    explorer.is_narrow = True
                    self.page = explorer.page()
                else:
                    explorer.act(message["name"], message.get("value"))
            finally:
                self.send("done")

        self.on_msg(answer)
