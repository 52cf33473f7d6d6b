"""For one answer, pick the statements of the notebook that can affect it. The rest never run.

The choice errs towards running too much, and keeps the notebook's order, so an answer sees what it saw in Jupyter.
"""

import builtins
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tensorkata_grader.intake.cells import Blueprint, Cell
from tensorkata_grader.intake.statements import Statement
from tensorkata_grader.program import Program, Step

BUILT_IN_NAMES = frozenset(vars(builtins))


@dataclass(frozen=True, eq=False)
class Line:
    """The statement at `index` in the cell at `place`."""

    place: int
    index: int
    cell: Cell
    statement: Statement

    @property
    def position(self) -> tuple[int, int]:
        return self.place, self.index


class Script:
    """All the statements of a notebook, ready to be asked what affects a name."""

    def __init__(self, cells: Sequence[Cell], blueprint: Blueprint) -> None:
        self.cells, self.blueprint = cells, blueprint
        prelude = blueprint.by_id[blueprint.prelude].parsed.statements
        done = {statement.shape for statement in prelude}
        self._provided = BUILT_IN_NAMES.union(*(item.names.binds for item in prelude if len(item.names.binds) == 1))
        self.lines = [
            Line(place, index, cell, statement)
            for place, cell in enumerate(cells)
            if cell.cell_type == "code" or cell.role is None or blueprint.by_id[cell.role].cell_type == "code"
            for index, statement in enumerate(cell.parsed.statements)
            if cell.role != blueprint.prelude or statement.shape not in done
        ]
        self.binders: dict[str, list[Line]] = defaultdict(list)
        for line in self.lines:
            for name in line.statement.names.binds:
                self.binders[name].append(line)
        self._changers: dict[str, list[Line]] = defaultdict(list)
        self._far_reaching: list[Line] = []
        self._variables = {name for name, lines in self.binders.items() if not all(map(_is_fixed, lines))}
        for line in self.lines:
            if line.cell.cell_type == "code":
                self._index_effects(line)

    def _index_effects(self, line: Line) -> None:
        """Any use of a variable may change it. Functions and modules change only when a statement says so."""
        reached = [line] if line.statement.is_definition else self._with_callees(line)
        for names in (other.statement.names for other in reached):
            used = set() if line.statement.is_definition else names.reads & self._variables
            for name in names.alters | used:
                self._changers[name].append(line)
        if not line.statement.is_definition and any(other.statement.names.far_reaching for other in reached):
            self._far_reaching.append(line)

    def _with_callees(self, line: Line) -> list[Line]:
        reached = [line]
        seen: set[str] = set()
        for caller in reached:
            for name in caller.statement.names.calls - seen:
                seen.add(name)
                reached += [other for other in self.binders.get(name, ()) if other.statement.is_definition]
        return reached

    def is_stub(self, line: Line) -> bool:
        return line.statement.is_blank or self.is_handed_out(line.cell, line.statement)

    def is_handed_out(self, cell: Cell, statement: Statement) -> bool:
        return cell.untouched or statement.shape in self.blueprint.shapes

    def program(self, name: str, start: Sequence[Line], moment: int) -> Program:
        """`start` must run, and ends by defining `name`. The answer is tried as it is after the cell at `moment`."""
        chosen = {*start, *(line for line in self._far_reaching if line.place <= moment)}
        rivals = set(self.binders.get(name, ())) - set(start)
        last = start[-1]
        if name in last.statement.names.reads and not last.statement.is_definition:  # as in `f = cache(f)`
            rivals -= {line for line in rivals if line.position < last.position and not self.is_stub(line)}
        chosen -= rivals
        wanted = [name, *_reads(chosen)]
        seen: set[str] = set()
        while wanted:
            if (needed := wanted.pop()) not in seen:
                seen.add(needed)
                found = self._affecting(needed, moment) if needed != name else self._after(last, name, moment, rivals)
                found -= chosen | rivals
                chosen |= found
                wanted += _reads(found)
        lines = sorted(chosen, key=lambda line: line.position)
        required = set(start)
        return Program(
            steps=tuple(Step(line.place, line.index, line in required) for line in lines),
            sources={line.place: line.cell.parsed.python for line in lines},
            called=tuple(sorted({called for line in lines for called in line.statement.names.calls} - {name})),
        )

    def cells_of(self, program: Program) -> tuple[Cell, ...]:
        return tuple(self.cells[place] for place in program.sources)

    def _after(self, definition: Line, name: str, moment: int, rivals: set[Line]) -> set[Line]:
        """What becomes of the answer itself between its definition and its check. Calling it changes nothing."""
        changers = (line for line in self._changers.get(name, ()) if line.position > definition.position)
        if definition.statement.is_definition:
            changers = (line for line in changers if name in line.statement.names.alters)
        kept = {line for line in changers if line.place <= moment and line.cell.role != f"{name}-check"}
        return kept | (set(self.binders.get(name, ())) - rivals)

    def _affecting(self, name: str, moment: int) -> set[Line]:
        binders = self.binders.get(name, [])
        if name in self.blueprint.exercises:
            binders = [line for line in binders if not self.is_stub(line)] or binders
        elif any(line.statement.is_definition and not self.is_stub(line) for line in binders):
            # Nor does an untouched copy of an answer's cell override a helper that was mended in another.
            binders = [
                line for line in binders if not (line.cell.untouched and line.cell.role in self.blueprint.exercises)
            ]
        code = [line for line in binders if line.cell.cell_type == "code"]
        found = [line for line in code if line.place <= moment]
        if not found and name not in self._provided:
            # Cells need not be run from the top: the student ran a later one first, or one that is no longer code.
            found = code or binders or self._far_reaching
            moment = max([moment, *(line.place for line in found)])
        return {*found, *(line for line in self._changers.get(name, ()) if line.place <= moment)}


def _is_fixed(line: Line) -> bool:
    return line.statement.is_definition or line.statement.is_import


def _reads(lines: Iterable[Line]) -> list[str]:
    return [name for line in lines for name in line.statement.names.reads]
