"""The one widget behind every explorer. It shows the explorer's page, and reports which control was used."""

import re
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from tensorkata_course.explorers.explorer import Explorer

# As text: given a path, anywidget starts a thread to watch the file, and Pyodide has no threads.
EXPLORER_STYLE = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
IMPORT = re.compile(r'^import \{[^}]*\} from "(.+)";\n', re.MULTILINE)


def widget_script(path: Path) -> str:
    """With the modules that it imports written out above it, since a widget's script has no address to import from."""
    modules: dict[Path, str] = {}

    def include(module: Path) -> None:
        if module not in modules:
            source = module.read_text(encoding="utf-8")
            for imported in IMPORT.findall(source):
                include((module.parent / imported).resolve())
            modules[module] = IMPORT.sub("", source)

    include(path)
    return "\n".join(modules.values())


def view_metadata(widget: anywidget.AnyWidget) -> dict[str, Any]:
    """Empty except on Colab, where anywidget names the widget manager that can draw it."""
    output = widget._repr_mimebundle_()
    return output[1] if output else {}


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
