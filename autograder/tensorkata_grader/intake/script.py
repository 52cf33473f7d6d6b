"""A notebook's statements, and which of them define the names that an answer reads."""

import builtins
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from tensorkata_grader.intake.cells import Blueprint, Cell
from tensorkata_grader.intake.statements import Statement
from tensorkata_grader.program import Step


@dataclass(frozen=True, eq=False)
class Line:
    """`step.cell` is the place of `cell` in the repaired notebook. `is_own` is false of what was handed out."""

    step: Step
    cell: Cell
    statement: Statement
    is_own: bool

    @property
    def is_stub(self) -> bool:
        return self.statement.is_blank or not self.is_own


class Script:
    """`passed_over` are the statements that a repair leaves out, because they would undo an answer."""

    def __init__(self, cells: Sequence[Cell], blueprint: Blueprint) -> None:
        self.cells, self.blueprint = cells, blueprint
        prelude = blueprint.by_id[blueprint.prelude].parsed.statements
        done = {statement.shape for statement in prelude}
        self.provided = {name for statement in prelude for name in statement.binds}
        self.lines = [
            Line(Step(place, index), cell, statement, not cell.untouched and statement.shape not in blueprint.shapes)
            for place, cell in enumerate(cells)
            if cell.cell_type == "code" or cell.role is None or blueprint.by_id[cell.role].cell_type == "code"
            for index, statement in enumerate(cell.parsed.statements)
            if cell.role != blueprint.prelude or statement.shape not in done
        ]
        self.binders: dict[str, list[Line]] = defaultdict(list)
        for line in self.lines:
            for name in line.statement.binds:
                self.binders[name].append(line)
        # An untouched copy of an answer's cell must not override a helper that was mended in another.
        self.passed_over = {
            line
            for lines in self.binders.values()
            if any(other.statement.is_definition and not other.is_stub for other in lines)
            for line in lines
            if line.cell.untouched and line.cell.role in blueprint.exercises
        }

    def needed_by(self, start: Iterable[Line]) -> set[Line]:
        """`start`, whatever defines a name that it reads, and so on. Code can depend on more than its names tell."""
        needed, seen = set(start), set[str]()
        waiting = [name for line in needed for name in line.statement.reads]
        while waiting:
            if (name := waiting.pop()) not in seen:
                seen.add(name)
                definers = self._definers(name)
                needed.update(definers)
                waiting += [read for line in definers for read in line.statement.reads]
        return needed

    def used_by(self, start: Iterable[Line], moment: int) -> dict[str, set[Line]]:
        """By name, the lines whose values `start` gets if it is tried after the cell `moment`, and so on.

        `needed_by` must miss nothing. This leaves out what is overwritten, or comes too late to matter.
        """
        used: dict[str, set[Line]] = defaultdict(set)
        waiting, end, history = list(start), Step(moment + 1), cache(self._history)
        seen = set(waiting)
        for line in waiting:
            statement = line.statement
            for name in statement.reads - statement.inner:
                givers = self._givers(name, history(name), end if statement.is_definition else line.step)
                used[name if self.binders.get(name) else "*"].update(givers)
                waiting += [giver for giver in givers if giver not in seen]
                seen.update(givers)
        return used

    def _history(self, name: str) -> list[Line]:
        """The lines that define it or assign into it. One that assigns into it reads it, and so leads to the rest."""
        altering = self._alterers.get(name, ()) if self.binders.get(name) else ()
        return sorted({*self._definers(name), *altering}, key=lambda line: line.step)

    def _givers(self, name: str, history: list[Line], before: Step) -> list[Line]:
        """The last line above, or failing that the last below. Any `import *` may give a name that no line does."""
        if not self.binders.get(name):
            return history
        if above := bisect_left(history, before, key=lambda line: line.step):
            return [history[above - 1]]
        return [] if name in self.provided or hasattr(builtins, name) else history[-1:]

    @cached_property
    def _alterers(self) -> dict[str, list[Line]]:
        found = defaultdict(list)
        for line in self.lines:
            for name in () if line.statement.is_definition else line.statement.alters:
                found[name].append(line)
        return found

    def _definers(self, name: str) -> list[Line]:
        lines = [line for line in self.binders.get(name, ()) if line not in self.passed_over]
        code = [line for line in lines if line.cell.cell_type == "code"]
        if code or name in self.provided or hasattr(builtins, name):
            return code
        return lines or self.binders.get("*", [])
