"""What the widget shows of a sitting or a marking, and what its controls do. Nothing here needs a browser."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from html import escape
from pathlib import Path, PurePath
from typing import Any, Literal

from tensorkata_course.card import markdown_to_html
from tensorkata_course.errors import UserError
from tensorkata_course.explorers.explorer import Caption
from tensorkata_course.language import _, current_language, using_language
from tensorkata_course.practising.cards import question
from tensorkata_course.practising.marking import Marking
from tensorkata_course.practising.memory import Memory
from tensorkata_course.practising.overview import due_sentence, mastery_table
from tensorkata_course.practising.practice import Practice
from tensorkata_course.practising.problems import Topic, topics_of
from tensorkata_course.practising.selection import built_in_topics
from tensorkata_course.practising.sitting import GIVING_UP, Sitting
from tensorkata_course.skills import LEVELS
from tensorkata_course.sources.catalogue import built_in_lessons


@dataclass(frozen=True)
class Input:
    """A tick's label is HTML. A field's button is the one that Enter presses."""

    kind: Literal["field", "button", "tick", "menu"]
    name: str
    label: str
    value: Any = None
    options: dict[str, str] = field(default_factory=dict)
    enabled: bool = True


@dataclass(frozen=True)
class Page:
    """`body`, `result` and `footer` are HTML."""

    title: str
    status: str = ""
    body: str = ""
    inputs: list[Input] = field(default_factory=list)
    result: str = ""
    settings: list[Input] = field(default_factory=list)
    footer: str = ""


class Panel(ABC):
    """`turn` counts the pages, so that a key pressed twice, or in a second window, is not taken for a new answer."""

    def __init__(self, memory: Memory) -> None:
        self.memory, self.language = memory, current_language()
        self.turn, self.complaint = 0, ""

    @abstractmethod
    def _page(self) -> Page: ...

    @abstractmethod
    def _act(self, name: str, values: dict[str, Any]) -> None: ...

    def act(self, turn: int, name: str, values: dict[str, Any]) -> None:
        if turn != self.turn:
            return
        with using_language(self.language):
            try:
                self._act(name, values)
                self.turn, self.complaint = self.turn + 1, self.memory.trouble
            except UserError as error:
                self.complaint = str(error)

    def page(self) -> dict[str, Any]:
        with using_language(self.language):
            page = self._page()
        return vars(page) | {
            "title": markdown_to_html(f"### {page.title}").strip().removeprefix("<h3>").removesuffix("</h3>"),
            "inputs": list(map(vars, page.inputs)),
            "settings": list(map(vars, page.settings)),
            "complaint": Caption(self.complaint, "bad").html() if self.complaint else "",
            "language": self.language,
            "turn": self.turn,
        }


class SittingPanel(Panel):
    """`lessons` is the folder of the lessons' notebooks, and `route` the way there from the notebook, if any."""

    def __init__(self, sitting: Sitting, lessons: Path, route: PurePath | None) -> None:
        super().__init__(sitting.memory)
        self.sitting, self._lessons, self._route = sitting, lessons, route
        self._typed = ""
        self._choices = _choices(sitting.chosen) if isinstance(sitting, Practice) else {}

    def _act(self, name: str, values: dict[str, Any]) -> None:
        sitting = self.sitting
        if name in ("topics", "level") and isinstance(sitting, Practice):
            sitting.chosen, sitting.level = self._choices[values["topics"]][1], int(values["level"]) or None
        elif sitting.posed and not sitting.verdict:
            self._typed = GIVING_UP[0] if name == "give_up" else str(values["answer"])
            sitting.answer(self._typed)
            return
        self._typed = ""
        sitting.advance()

    def _page(self) -> Page:
        sitting, posed, verdict = self.sitting, self.sitting.posed, self.sitting.verdict
        if posed is None:
            return Page(_("Placement test"), result=sitting.summary().html())
        return Page(
            posed.topic.title,
            sitting.status(),
            f"<pre>{escape(posed.listing)}</pre>{markdown_to_html(question(posed))}",
            [
                Input("field", "answer", _("Answer"), self._typed, enabled=not verdict),
                Input("button", "go", _("Next problem") if verdict else _("Check")),
                Input("button", "give_up", _("I don't know"), enabled=not verdict),
            ],
            verdict.html() + self._link(posed.topic) if verdict else "",
            self._settings(sitting) if isinstance(sitting, Practice) else [],
            self._overview(sitting) if isinstance(sitting, Practice) else "",
        )

    def _link(self, topic: Topic) -> str:
        text, notebook = escape(topic.place.replace("`", "")), f"{topic.lesson.name}.ipynb"
        if self._route and (self._lessons / notebook).is_file():
            address = f"{(self._route / notebook).as_posix()}#cell-id={topic.skill.section}"
            text = f'<a class="tkp-section" href="{escape(address)}">{text}</a>'
        return "<p>" + escape(_("Read more: {place}")).format(place=text) + "</p>"

    def _settings(self, practice: Practice) -> list[Input]:
        names = [topic.name for topic in practice.chosen]
        chosen = next(key for key, (_label, topics) in self._choices.items() if [t.name for t in topics] == names)
        levels = {"0": _("As I progress")} | {str(level): str(level) for level in LEVELS}
        return [
            Input("menu", "topics", _("Practise"), chosen, {key: each[0] for key, each in self._choices.items()}),
            Input("menu", "level", _("Level"), str(practice.level or 0), levels),
        ]

    def _overview(self, practice: Practice) -> str:
        history = self.memory.history
        topics = list({topic.name: topic for topic in [*built_in_topics(), *practice.chosen]}.values())
        summary = escape(_("Your progress") + " · " + due_sentence(history, topics))
        return f"<summary>{summary}</summary>{markdown_to_html(mastery_table(history, topics))}"


def _choices(chosen: list[Topic]) -> dict[str, tuple[str, list[Topic]]]:
    choices: dict[str, tuple[str, list[Topic]]] = {"due": (_("What is due, then what I have studied"), [])}
    for name, lesson in built_in_lessons().items():
        choices[name] = (lesson.title(current_language()).replace("`", ""), topics_of(lesson))
    names = [topic.name for topic in chosen]
    if all([topic.name for topic in topics] != names for _label, topics in choices.values()):
        choices["chosen"] = (_("My own choice"), chosen)
    return choices


class MarkingPanel(Panel):
    def __init__(self, marking: Marking) -> None:
        super().__init__(marking.memory)
        self.marking = marking

    def _act(self, name: str, values: dict[str, Any]) -> None:
        self.marking.points = [bool(values[f"point{at}"]) for at in range(len(self.marking.items))]
        self.marking.save()

    def _page(self) -> Page:
        marking = self.marking
        ticks = [
            Input("tick", f"point{at}", markdown_to_html(item), marking.points[at])
            for at, item in enumerate(marking.items)
        ]
        return Page(
            marking.title,
            body=markdown_to_html(_("Which of these does your answer do?")),
            inputs=[*ticks, Input("button", "go", _("Save my mark"))],
            result=marking.result().html() if marking.is_saved else "",
        )
