"""The widget behind practice, placement and marking. It shows a panel's page, and reports what was entered."""

from html import escape
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from tensorkata_course.card import running_shell
from tensorkata_course.explorers.explorer import WIDGET_VIEW
from tensorkata_course.explorers.widget import EXPLORER_STYLE, view_metadata, widget_script
from tensorkata_course.language import _
from tensorkata_course.practising.panels import Panel


class PanelWidget(anywidget.AnyWidget):
    _esm = widget_script(Path(__file__).with_suffix(".js"))
    _css = EXPLORER_STYLE + Path(__file__).with_suffix(".css").read_text(encoding="utf-8")

    page: Any = traitlets.Dict().tag(sync=True)

    def __init__(self, panel: Panel) -> None:
        super().__init__(page=panel.page())

        def answer(_widget: object, message: dict[str, Any], _buffers: object) -> None:
            try:
                panel.act(message["turn"], message["name"], message["values"])
                self.page = panel.page()
            finally:
                self.send("done")

        self.on_msg(answer)


def display(panel: Panel) -> None:
    display_widget(PanelWidget(panel))


def display_widget(widget: anywidget.AnyWidget) -> None:
    """The note is what remains when the kernel has gone, or where there are no widgets."""
    note = _("Run this cell in Jupyter to go on.")
    view = {"model_id": widget.model_id, "version_major": 2, "version_minor": 1}
    html = f'<p class="tkp-ended">{escape(note)}</p>'
    data = {"text/plain": note, "text/html": html, WIDGET_VIEW: view}
    running_shell().display_pub.publish(data, view_metadata(widget))
