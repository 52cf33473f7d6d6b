"""The one widget behind every explorer. It shows the explorer's page, and reports which control was used."""

from pathlib import Path
from typing import Any

import anywidget
import traitlets

from tensorkata_course.explorers.explorer import Explorer


class ExplorerWidget(anywidget.AnyWidget):
    # As text: given a path, anywidget starts a thread to watch the file, and Pyodide has no threads.
    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    _css = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")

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
