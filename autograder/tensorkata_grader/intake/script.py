"""A notebook's statements, and which of them share names with an answer. The repaired run leaves out the rest."""

import builtins
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from tensorkata_grader.intake.cells import Blueprint, Cell
from tensorkata_grader.intake.statements import Statement
from tensorkata_grader.program import Step

# Anywhere but in a line that is all comment, or in the import of the setup cell.
MENTIONS_CHECK = re.compile(r"^(?! *#|from tensorkata_course import check, [\w, ]+$).*\bcheck\b", re.MULTILINE)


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

    @property
    def is_fixed(self) -> bool:
        return self.statement.is_definition or self.statement.is_import


class Script:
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
        self._changers: dict[str, list[Line]] = defaultdict(list)
        self._readers: dict[str, list[Line]] = defaultdict(list)
        for line in self.lines:
            for name in line.statement.binds:
                self.binders[name].append(line)
        self.code = [line for line in self.lines if line.cell.cell_type == "code"]
        for line in self.code:
            for name in line.statement.alters:
                self._changers[name].append(line)
            for name in line.statement.reads if line.is_own else ():
                self._readers[name].append(line)
        self._far_reaching = [
            line for line in self.code if line.statement.is_far_reaching and not line.statement.is_definition
        ]
        # Statements that bind an exercise's name and are not its answer.
        self.passed_over: set[Line] = set()

    def needed_by(self, start: Iterable[Line], *, with_users: bool) -> set[Line]:
        """`start` and whatever defines a name that it reads, and so on.

        `with_users` adds the student's statements that use one of those variables, since any use may change it.
        """
        chosen: set[Line] = set()
        waiting = [(line, False) for line in (*start, *self._far_reaching)]
        defined, shared = set[str](), set[str]()
        while waiting:
            line, is_user = waiting.pop()
            if line in self.passed_over:
                continue
            chosen.add(line)
            names = line.statement.reads | line.statement.binds
            for name in names - defined:
                waiting += [(other, False) for other in self._definers(name)]
                waiting += [(other, True) for other in self._changers.get(name, ())]
            defined |= names
            for name in names - shared if with_users else ():
                is_variable = not all(other.is_fixed or other in self.passed_over for other in self.binders[name])
                if is_variable or (is_user and line.statement.is_definition and name in line.statement.binds):
                    shared.add(name)
                    waiting += [(other, True) for other in self._readers.get(name, ())]
        return chosen

    def _definers(self, name: str) -> list[Line]:
        lines = [line for line in self.binders.get(name, ()) if line not in self.passed_over]
        if any(line.statement.is_definition and not line.is_stub for line in lines):
            # An untouched copy of an answer's cell does not override a helper that was mended in another.
            lines = [line for line in lines if not (line.cell.untouched and line.cell.role in self.blueprint.exercises)]
        code = [line for line in lines if line.cell.cell_type == "code"]
        return code if code or name in self.provided or hasattr(builtins, name) else lines

    @cached_property
    def has_own_checks(self) -> bool:
        """Whether `check` may be called anywhere but in the cells that we handed out for it."""
        edited = (cell for cell in self.cells if cell.cell_type == "code" and not cell.untouched)
        return any(MENTIONS_CHECK.search(cell.source) for cell in edited)

    @cached_property
    def may_patch(self) -> bool:
        """Whether the student's code may change a library or a built-in without binding a name."""
        own = (line.statement for line in self.code if line.is_own)
        cells = (cell.parsed for cell in self.cells if cell.cell_type == "code" and not cell.untouched)
        return any(item.alters or item.is_far_reaching for item in own) or any(item.had_magics for item in cells)
