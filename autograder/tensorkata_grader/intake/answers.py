"""List an exercise's possible answers, the one that counts first."""

from dataclasses import dataclass, replace

from tensorkata_grader.intake.cells import Cell
from tensorkata_grader.intake.programs import Line, Script
from tensorkata_grader.outcome import Report
from tensorkata_grader.program import Program

MAX_CANDIDATES = 5


@dataclass(frozen=True)
class Candidate:
    """`attempt` is what to run or, where reading was enough, the report itself.

    `is_real` is false of a stub, and of a statement that merely reuses the exercise's name. `needs` are the
    cells that its program draws on.
    """

    cell: Cell
    attempt: Program | Report
    is_real: bool
    shape: str = ""
    reuses_name: bool = False
    needs: tuple[Cell, ...] = ()

    def rank(self, name: str) -> int:
        """Lowest for real answers, then for whatever stands in the exercise's own cell."""
        return 0 if self.is_real else 1 if self.cell.role == name else 2


def candidates(script: Script, name: str) -> list[Candidate]:
    """Real answers from the last to the first, then those that are not code, do not compile, or are stubs."""
    lines = script.binders.get(name, [])[::-1]
    written = [line for line in lines if not script.is_stub(line)]
    real = [line for line in written if _is_an_answer(script, name, line)]
    real.sort(key=lambda line: line.cell.cell_type != "code")
    found = [_candidate(script, name, line, True) for line in real[:MAX_CANDIDATES]]
    for place, cell in reversed(list(enumerate(script.cells))):
        if cell.parsed.error and not cell.untouched and (cell.role == name or cell.parsed.binds(name)):
            if cell.cell_type == "code" or cell.role == name:
                found.append(Candidate(cell, Report(fatal=cell.parsed.error), True, cell.source))
        elif cell.role == name and not cell.parsed.binds(name):
            # The answer was renamed or replaced. Running the cell says what Jupyter would have said.
            own = [line for line in script.lines if line.place == place]
            if own and not real:
                program = script.program(name, own, place)
                found.append(Candidate(cell, program, False, needs=script.cells_of(program)))
    others = [line for line in written if line not in real][:MAX_CANDIDATES]
    found += [replace(_candidate(script, name, line, False), reuses_name=True) for line in others]
    # A stub in an edited cell comes first: the task may have been to mend a helper beside it.
    stubs = sorted((line for line in lines if script.is_stub(line)), key=lambda line: line.cell.untouched)
    found += [_candidate(script, name, line, False) for line in stubs[:1]]
    home = next(cell for cell in script.cells if cell.role == name)
    return found or [Candidate(home, Report(untouched=True), False)]


def _is_an_answer(script: Script, name: str, line: Line) -> bool:
    """In another cell, `name = x.name()`, an import of `name` or a function of other arguments is an experiment."""
    handed_out = script.blueprint.by_id[name].parsed.statements
    stub = next((item for item in handed_out if item.is_definition and name in item.names.binds), None)
    if stub is None or (line.cell.role == name and script.binders[name][0] is line):
        return True
    if line.statement.is_definition:
        return line.cell.role == name or not set(stub.argument_counts).isdisjoint(line.statement.argument_counts)
    if f"Def(name={name!r}" in line.statement.shape:  # a `def` inside an `if` or a `try`
        return True
    used = (other for read in line.statement.names.reads for other in script.binders.get(read, ()))
    is_result = name in line.statement.names.calls
    return not is_result and any(other.statement.is_definition and not script.is_stub(other) for other in used)


def _candidate(script: Script, name: str, line: Line, is_real: bool) -> Candidate:
    # As in Jupyter, an error higher up in the cell keeps the answer from being defined. Imports run only if used.
    above = [
        other
        for other in script.lines
        if other.place == line.place
        and other.index < line.index
        and not other.statement.is_import
        and name not in other.statement.names.binds
    ]
    checks = (place for place, cell in enumerate(script.cells) if cell.role == f"{name}-check" and place > line.place)
    moment = next(checks, line.place)
    if script.is_stub(line) and not line.statement.is_definition:
        moment = len(script.cells)  # its blanks may be filled in anywhere below
    program = script.program(name, [*above, line], moment)
    steps = ((script.cells[step.cell], step.index) for step in program.steps)
    if all(script.is_handed_out(cell, cell.parsed.statements[index]) for cell, index in steps):
        return Candidate(line.cell, Report(untouched=True), is_real, line.statement.shape)
    return Candidate(line.cell, program, is_real, line.statement.shape, needs=script.cells_of(program))
