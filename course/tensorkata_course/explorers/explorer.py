"""What every explorer is: a state that controls change, and a scene that shows it. Nothing here needs a browser."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib.util import find_spec
from typing import Any, Literal

from tensorkata_course.card import Card, Sentence, running_shell, show, with_code_spans
from tensorkata_course.errors import UserError
from tensorkata_course.explorers.drawing import (
    PAGE_WIDTH,
    PHONE_WIDTH,
    Drawing,
    column,
    paragraph,
    safe,
    using_page_width,
)
from tensorkata_course.language import _, current_language, using_language

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
SIGNS = {"good": "✓ ", "bad": "✗ ", "plain": ""}


@dataclass(frozen=True)
class Caption:
    """A sentence under the picture. Backticks mark code; nothing else is markup."""

    text: str
    tone: Literal["good", "bad", "plain"] = "plain"

    def __str__(self) -> str:
        return SIGNS[self.tone] + self.text

    def html(self) -> str:
        return f'<p class="tkx-{self.tone}"><b>{SIGNS[self.tone]}</b>{with_code_spans(safe(self.text))}</p>'


@dataclass(frozen=True)
class Scene:
    """`facts` say in plain text what the drawing shows."""

    title: str
    drawing: Drawing
    facts: list[str]
    notes: list[Caption] = field(default_factory=list)


@dataclass(frozen=True)
class Control:
    """`change` gets the control's new value, and raises `UserError` to refuse it."""

    kind: Literal["button", "field", "toggle", "slider", "play"]
    name: str
    label: str
    change: Callable[[Any], None]
    value: Any = None
    size: int = 0  # a field's width in letters, or a slider's last value
    enabled: bool = True


class Explorer(ABC):
    def __init__(self) -> None:
        self.language = current_language()
        self.complaint = ""
        self.with_notes = True
        self.is_narrow = False
        self._widget: Any = None

    @abstractmethod
    def scene(self) -> Scene: ...

    @abstractmethod
    def controls(self) -> list[Control]: ...

    def poster(self) -> Scene:
        """The scene for a reader who cannot touch the controls."""
        return self.scene()

    def act(self, name: str, value: Any = None) -> None:
        """Use a control. A refusal leaves the state as it was, and is shown beside the controls."""
        self.complaint, self.with_notes = "", True
        with using_language(self.language):
            try:
                for control in self.controls():
                    if control.name == name and control.enabled:
                        control.change(value)
            except UserError as error:
                self.complaint = str(error)
        if self._widget is not None:
            self._widget.page = self.page()

    def page(self) -> dict[str, Any]:
        """All that the browser shows."""
        with using_language(self.language), using_page_width(PHONE_WIDTH if self.is_narrow else PAGE_WIDTH):
            scene = self.scene()
            return {
                "language": self.language,
                "title": scene.title,
                "controls": [{k: v for k, v in vars(each).items() if k != "change"} for each in self.controls()],
                "complaint": Caption(self.complaint, "bad").html() if self.complaint else "",
                "picture": scene.drawing.svg("; ".join([scene.title, *scene.facts]), live=True),
                "notes": "".join(note.html() for note in self._notes(scene)),
                "invitation": _("Point at a cell, or focus the picture and use the arrow keys."),
            }

    def picture(self) -> str:
        with using_language(self.language):
            scene = self.poster()
        width = max(scene.drawing.width, 560)
        notes = column((paragraph(str(note).replace("`", ""), width) for note in self._notes(scene)), gap=3)
        return column([scene.drawing, notes]).svg(scene.title, paper=True)

    def _notes(self, scene: Scene) -> list[Caption]:
        return scene.notes if self.with_notes else []

    def __repr__(self) -> str:
        with using_language(self.language):
            scene = self.scene()
        complaints = [Caption(self.complaint, "bad")] if self.complaint else []
        return "\n  ".join(map(str, [scene.title, *scene.facts, *self._notes(scene), *complaints]))

    def output(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """The data and metadata to display."""
        bundle: dict[str, Any] = {"text/plain": repr(self), "image/svg+xml": self.picture()}
        if not hasattr(running_shell(), "kernel") or not has_widgets_or_says_so(_("This picture has no controls here")):
            return bundle, {}
        from tensorkata_course.explorers.widget import ExplorerWidget, view_metadata

        self._widget = self._widget or ExplorerWidget(self)
        bundle[WIDGET_VIEW] = {"model_id": self._widget.model_id, "version_major": 2, "version_minor": 1}
        return bundle, view_metadata(self._widget)

    def _repr_mimebundle_(self, **_options: Any) -> Any:
        bundle, metadata = self.output()
        return (bundle, metadata) if metadata else bundle


def has_widgets_or_says_so(title: str) -> bool:
    """A kernel that got tensorkata from a class's wheel may lack them."""
    if "anywidget" in sys.modules or find_spec("anywidget"):
        return True
    advice = _("This kernel lacks anywidget. Run `%pip install anywidget` in a new cell, and then this cell again.")
    show(Card("hint", title, [Sentence(advice)], current_language()))
    return False


class Stepper(Explorer):
    """An explorer of something that has been run to its end, and is replayed from step 0 to step `last`."""

    step = 0
    last = 0

    @abstractmethod
    def scene_at(self, step: int) -> Scene: ...

    def scene(self) -> Scene:
        return self.scene_at(self.step)

    def poster(self) -> Scene:
        return self.scene_at(self.last)

    def go_to(self, step: int) -> None:
        self.step = max(0, min(int(step), self.last))

    def controls(self) -> list[Control]:
        step, last = self.step, self.last
        return [
            Control("button", "back", "◂ " + _("Back"), lambda _value: self.go_to(step - 1), enabled=step > 0),
            Control("button", "next", _("Next") + " ▸", lambda _value: self.go_to(step + 1), enabled=step < last),
            Control("play", "play", _("Play"), lambda _value: None, _("Pause"), enabled=last > 0),
            Control("slider", "step", _("Step"), self.go_to, step, last),
        ]
