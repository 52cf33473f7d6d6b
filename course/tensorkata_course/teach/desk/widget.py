"""Carry the page's requests to the service, and its replies back."""

from pathlib import Path
from typing import Any

import anywidget
import traitlets

from tensorkata_course.explorers.widget import widget_script
from tensorkata_course.teach.desk.service import Service

PAGE = Path(__file__).parent / "page"


class DeskWidget(anywidget.AnyWidget):
    _esm = widget_script(PAGE / "desk.js")
    _css = (PAGE / "desk.css").read_text(encoding="utf-8")

    about: Any = traitlets.Dict().tag(sync=True)

    def __init__(self, service: Service) -> None:
        super().__init__(about=service.about())

        def answer(_widget: object, request: dict[str, Any], _buffers: object) -> None:
            self.send({"id": request["id"], **service.reply(request["name"], request["values"])})

        self.on_msg(answer)
