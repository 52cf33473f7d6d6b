"""Put the parts together, and show whose each one is."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

from tensorkata_course.capstone.diagnosis import refuse_failing
from tensorkata_course.capstone.origins import Part, borrowed, checked, from_folder, not_attempted
from tensorkata_course.capstone.parts import BORROWED, NETWORK_PARTS, Function, Parts
from tensorkata_course.capstone.tensors import MiniTensor, from_values
from tensorkata_course.card import SIGNS, Card, CardPart, Listing, Prose, Tone
from tensorkata_course.errors import UserError
from tensorkata_course.language import _, current_language
from tensorkata_course.sources.catalogue import lesson_with, suggestion

NAMES = (*BORROWED, *NETWORK_PARTS)


class Library:
    def __init__(self, parts: Iterable[Part]) -> None:
        by_name = {part.name: part for part in parts}
        self.parts = [by_name[name] for name in NAMES]

    @property
    def yours(self) -> list[str]:
        return [part.name for part in self.parts if part.verdict]

    @property
    def functions(self) -> dict[str, Function]:
        return {part.name: part.function for part in self.parts}

    @cached_property
    def _running(self) -> Parts:
        return Parts(self.functions)

    @property
    def calls(self) -> dict[str, int]:
        """How often the tensors from `tensor` have called each part."""
        return {name: self._running.calls[name] for name in NAMES if self._running.calls[name]}

    def tensor(self, values: Any) -> MiniTensor:
        refuse_failing(self.parts)
        return from_values(self._running, values)

    def replace(self, **answers: Function) -> "Library":
        """Another library, with these parts exchanged."""
        _require_known(answers)
        return Library([*self.parts, *(checked(name, answer) for name, answer in answers.items())])

    def card(self) -> Card:
        failing = any(part.is_failing for part in self.parts)
        tone: Tone = "failed" if failing else "passed" if len(self.yours) == len(NAMES) else "hint"
        title = _("Your library: {count} of its {total} parts written by you")
        contents: list[CardPart] = [Listing("\n".join(map(_row, self.parts)))]
        if failing:
            contents.append(Prose(_("A part that fails its check stops the training. Mend it, or borrow it.")))
        if any(part.is_failing or not part.verdict for part in self.parts if part.name in BORROWED):
            contents.append(Prose(_("After working in another notebook, save it and run this cell again.")))
        return Card(tone, title.format(count=len(self.yours), total=len(NAMES)), contents, current_language())

    def __repr__(self) -> str:
        return self.card().text()

    def _repr_html_(self) -> str:
        return self.card().html()


def _row(part: Part) -> str:
    if part.verdict is None:
        sign, state = SIGNS["not_attempted"], _("borrowed: {reason}").format(reason=part.reason)
    else:
        sign, state = SIGNS[part.verdict.status], _("yours, but it fails its check") if part.is_failing else _("yours")
    return f"{sign} {part.name:19} {lesson_with(part.name).name:20} {state}"


def assemble(*, borrow: Iterable[str] | str = (), **answers: Function) -> Library:
    """A library of the `answers` given here, and of those in the notebooks saved in the current folder.

    The reference supplies the parts named in `borrow`, and those that are missing or not attempted.
    """
    unwanted = list(borrow) if isinstance(borrow, Iterable) and not isinstance(borrow, str) else [borrow]
    _require_known([*unwanted, *answers])
    return Library(
        [
            *from_folder(Path.cwd(), [name for name in BORROWED if name not in answers and name not in unwanted]),
            *map(not_attempted, NETWORK_PARTS),
            *(checked(name, answer) for name, answer in answers.items() if name not in unwanted),
            *(borrowed(name, _("you asked for it")) for name in unwanted),
        ]
    )


def _require_known(names: Iterable[object]) -> None:
    for name in names:
        if not isinstance(name, str):
            raise UserError(_("`borrow` takes the names of parts, in quotes."))
        if name not in NAMES:
            raise UserError(_("The library has no part {name}.").format(name=repr(name)) + suggestion(name, NAMES))
