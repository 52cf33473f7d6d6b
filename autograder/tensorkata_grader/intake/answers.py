"""Which statements of a notebook answer an exercise, as far as reading can tell."""

from dataclasses import dataclass
from functools import cached_property

from tensorkata_grader.intake.cells import Cell
from tensorkata_grader.intake.script import Line, Script
from tensorkata_grader.namespace import not_defined
from tensorkata_grader.outcome import Report
from tensorkata_grader.program import Goal


@dataclass(frozen=True)
class Candidate:
    """`is_real` is false of a stub, and of a statement that merely reuses the exercise's name."""

    cell: Cell
    is_real: bool


class Answers:
    """One exercise's answers.

    definitions  the statements that the repaired run takes for answers; the last that works counts
    likeliest    the answer that counts, as far as can be told without running any
    unrun        the report on `likeliest`, if running gives none
    shapes       of the real answers, those that do not compile among them
    """

    def __init__(self, script: Script, name: str) -> None:
        self._script, self.name = script, name
        lines = script.binders[name]
        written = [line for line in lines if not line.is_stub]
        real = [line for line in written if self._is_an_answer(line)]
        self.reusers = [line for line in written if line not in real]
        # A stub in an edited cell comes last: the task may have been to mend a helper beside it.
        stubs = sorted((line for line in lines if line.is_stub), key=lambda line: not line.cell.untouched)[-1:]
        edited = [cell for cell in script.cells if not cell.untouched]
        broken = [
            cell
            for cell in edited
            if cell.parsed.error and (cell.role == name or (cell.cell_type == "code" and cell.parsed.binds(name)))
        ]
        renamed = [cell for cell in edited if cell.role == name and cell.parsed.statements]
        renamed = [cell for cell in renamed if not cell.parsed.binds(name)]
        self.home = home = next(cell for cell in script.cells if cell.role == name)
        self.is_present = any(cell.number for cell in (home, *broken, *(line.cell for line in lines)))
        self.shapes = {line.statement.shape for line in real} | {cell.source for cell in broken}
        self.unrun = Report(untouched=True)
        if real:
            self.definitions = _code_if_any(real)
            self.likeliest = Candidate(self.definitions[-1].cell, True)
        elif broken:
            self.definitions, self.likeliest = [], Candidate(broken[-1], True)
            self.unrun = Report(fatal=broken[-1].parsed.error)
        elif renamed:
            self.definitions, self.likeliest = _code_if_any(self.reusers), Candidate(renamed[-1], False)
            self.unrun = Report(fatal=not_defined(name))
        else:
            self.definitions = _code_if_any(self.reusers) or stubs
            self.likeliest = Candidate(stubs[0].cell if stubs else home, False)
        script.passed_over.update(line for line in lines if line not in self.definitions)

    def _is_an_answer(self, line: Line) -> bool:
        """In another cell, `name = x.name()`, an import of `name` or a function of other arguments is an experiment."""
        name, binders, statement = self.name, self._script.binders, line.statement
        handed_out = self._script.blueprint.by_id[name].parsed.statements
        stub = next((item for item in handed_out if item.is_definition and name in item.binds), None)
        if stub is None or (line.cell.role == name and binders[name][0] is line):
            return True
        if statement.is_definition:
            return line.cell.role == name or not set(stub.argument_counts).isdisjoint(statement.argument_counts)
        if f"Def(name={name!r}" in statement.shape:  # a `def` inside an `if` or a `try`
            return True
        used = (other for read in statement.reads for other in binders.get(read, ()))
        return name not in statement.calls and any(item.statement.is_definition and not item.is_stub for item in used)

    @cached_property
    def required(self) -> list[Line]:
        """What stands above an answer in its cell. Imports run only if they are used."""
        ends = {line.step.cell: line.step.index for line in self.definitions}
        above = (line for line in self._script.lines if line.step.index < ends.get(line.step.cell, 0))
        return [line for line in above if not line.statement.is_import and self.name not in line.statement.binds]

    @cached_property
    def needs(self) -> set[Line]:
        return self._script.needed_by([*self.required, *self.definitions])

    @cached_property
    def _fillers(self) -> list[Line]:
        """If the answer is a value that was left blank, the student's statements that may fill it in."""
        is_blank = any(line.is_stub and not line.statement.is_definition for line in self.definitions)
        return [line for line in self._script.lines if is_blank and line.is_own and self.name in line.statement.reads]

    @property
    def has_work(self) -> bool:
        """Whether a repair would run anything of the student's for this exercise."""
        return any(line.is_own for line in (*self.needs, *self._fillers))

    @cached_property
    def moment(self) -> int:
        """The place of the first check below the answer, or else of the answer."""
        cells = self._script.cells
        if not self.definitions:
            return cells.index(self.likeliest.cell)
        last = max(line.step.cell for line in (*self.definitions, *self._fillers))
        return next((place for place in range(last + 1, len(cells)) if cells[place].role == f"{self.name}-check"), last)

    @property
    def goal(self) -> Goal:
        definitions, needs = (tuple(line.step for line in lines) for lines in (self.definitions, self.needs))
        used = self._script.used_by([*self.required, *self.definitions[-1:]], self.moment)
        givers = {name: tuple(sorted(line.step for line in lines)) for name, lines in used.items()}
        return Goal(self.name, definitions, tuple(sorted(needs)), self.moment, givers)

    def helpers(self, cell: Cell) -> list[Cell]:
        """The other cells with code of the student's that the answer in `cell` uses, in the notebook's order."""
        script = self._script
        start = [line for line in script.binders[self.name] if line.cell is cell][-1:]
        if not start:
            return []
        place = start[0].step.cell
        checks = (at for at in range(place, len(script.cells)) if script.cells[at].role == f"{self.name}-check")
        fillers = [line for line in self._fillers if self.name in line.statement.alters]
        used = script.used_by([*start, *fillers], next(checks, place))
        lines = [*fillers, *(line for name, lines in used.items() if name != self.name for line in lines)]
        places = {line.step.cell for line in lines if line.is_own} - {place}
        return [script.cells[at] for at in sorted(places)]

    @property
    def ready(self) -> int:
        """`moment`, or if it reads names that only later cells define, the place of the last of those."""
        names = {name for line in self.needs for name in line.statement.reads} - self._script.provided
        defined = (
            [line.step.cell for line in self._script.binders[name] if line in self.needs] for name in (*names, "*")
        )
        return max([self.moment, *(places[-1] for places in defined if places and places[0] > self.moment)])

    @property
    def is_in_place(self) -> bool:
        """Whether one statement defines it, in its own cell, and what it reads is in whole cells above its check."""
        script, check = self._script, self._script.cells[self.moment]
        if [line.cell for line in script.binders[self.name]] != [self.home] or check.role != f"{self.name}-check":
            return False
        reads = {name for line in self.needs for name in line.statement.reads}
        if any(line.statement.binds & reads for line in script.passed_over):
            return False
        cells = (line.cell for line in self.needs)
        return self.ready == self.moment and all(
            it.number and it.pieces == 1 and it.cell_type == "code" for it in cells
        )


def _code_if_any(lines: list[Line]) -> list[Line]:
    return [line for line in lines if line.cell.cell_type == "code"] or lines
