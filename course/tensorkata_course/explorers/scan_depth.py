"""A sequential scan beside one of logarithmic depth. Both are the library's, run on inputs that name themselves."""

import operator
from collections.abc import Callable
from typing import Any, NamedTuple

import tensorkata as tk
from tensorkata_course.errors import UserError
from tensorkata_course.explorers.drawing import Box, Drawing, column, label, row, titled
from tensorkata_course.explorers.explorer import Caption, Control, Scene, Stepper
from tensorkata_course.language import _

LONGEST = 1024
LONGEST_DRAWN = 32
LONGEST_LABELLED = 8


class Combination(NamedTuple):
    """Position `target` takes in what `source` holds, and then covers the inputs from `first` to itself."""

    source: int
    target: int
    first: int


def rounds_of(scan: Callable[..., Any], length: int) -> list[list[Combination]]:
    """Each call of the step function is a round. A value is the range of inputs that it covers."""
    rounds = []

    def join(left: Any, right: Any) -> Any:
        rounds.append(list(map(Combination, *(part.reshape(-1).tolist() for part in (left[1], right[1], left[0])))))
        return left[0], right[1]

    scan(join, (tk.arange(length), tk.arange(length)))
    return rounds


class DepthExplorer(Stepper):
    def __init__(self, length: int) -> None:
        super().__init__()
        self._set_length(length)

    def _set_length(self, given: Any) -> None:
        try:
            length = int(given) if isinstance(given, str) else operator.index(given)
        except (TypeError, ValueError):
            length = 0
        if not 1 <= length <= LONGEST:
            raise UserError(_("The length must be a whole number from 1 to {count}.").format(count=LONGEST))
        self.length = length
        self.sequential, self.parallel = rounds_of(tk.scan, length), rounds_of(tk.associative_scan, length)
        self.step = self.last = len(self.sequential)

    def controls(self) -> list[Control]:
        return [*super().controls(), Control("field", "length", _("Length"), self._set_length, str(self.length), 4)]

    def scene_at(self, step: int) -> Scene:
        facts, panels = [_("step {step} of {last}").format(step=step, last=self.last)], []
        for name, rounds in (("scan", self.sequential), ("associative_scan", self.parallel)):
            cost = _("rounds: {rounds}, combinations: {work}").format(
                rounds=len(rounds[:step]), work=sum(map(len, rounds[:step]))
            )
            finished = step >= len(rounds)
            facts.append(f"{name}: {cost}")
            picture = _network(rounds, self.length, step) if self.length <= LONGEST_DRAWN else _bar(rounds, self, step)
            caption = label(f"✓ {cost}", "good") if finished else label(cost, "dim")
            panels.append(titled(name, column([caption, picture], 6)))
        note = _("The combinations of one round do not wait for each other. Fewer rounds cost more work in all.")
        title = _("Two ways to scan an input of length {length}").format(length=self.length)
        return Scene(title, row(panels, gap=40), facts, [Caption(note)])


def _bar(rounds: list[list[Combination]], explorer: DepthExplorer, step: int) -> Drawing:
    drawing = Drawing()
    for count, style in ((len(rounds), "ghost"), (len(rounds[:step]), "tint0")):
        drawing.cell(0, 0, max(1, 700 * count // explorer.last), Box("", style), 16)
    drawing.reach(700, 0)
    return drawing


def _network(rounds: list[list[Combination]], length: int, step: int) -> Drawing:
    """One wire for each position. Time runs downwards."""
    labelled = length <= LONGEST_LABELLED
    pitch, height = (44, 20) if labelled else (352 // length, 9)
    width, drop = pitch - 6 if labelled else 9, 46 if labelled else 24
    drawing = Drawing()

    def middle(position: int) -> int:
        return position * pitch + pitch // 2

    wire_from = [height] * length
    for at in range(length):
        drawing.cell(middle(at) - width // 2, 0, width, Box(str(at) if labelled else "", "tint0"), height)
    for number, combinations in enumerate(rounds, 1):
        y, ink = number * drop, "faint" if number > step else ""
        for source, target, first in combinations:
            drawing.line(middle(target), wire_from[target], middle(target), y, "faint")
            drawing.line(middle(source), y - drop + height, middle(target), y, ink)
            style = "ghost" if ink else "tint1" if first else "good shared"
            tip = _("round {number}: position {target} now covers inputs {first} to {target}")
            text = f"{first}–{target}" if labelled and not ink else ""
            cell = Box(text, style, tip=tip.format(number=number, target=target, first=first))
            drawing.cell(middle(target) - width // 2, y, width, cell, height)
            wire_from[target] = y + height
    for at in range(length):
        drawing.line(middle(at), wire_from[at], middle(at), len(rounds) * drop + height + 6, "faint")
    return drawing
