"""The work in a notebook: what to run for each exercise, and afterwards which answer counted."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tensorkata_grader import wire
from tensorkata_grader.intake.answers import Candidate, candidates
from tensorkata_grader.intake.cells import Blueprint, Cell
from tensorkata_grader.intake.notes import Note
from tensorkata_grader.intake.parsing import MAX_CELL_CHARACTERS
from tensorkata_grader.intake.programs import Script
from tensorkata_grader.intake.recognition import recognise_cells
from tensorkata_grader.intake.words import written_answer
from tensorkata_grader.program import Program, Result, Work
from tensorkata_grader.verdict import Verdict

MAX_CHARACTERS = 500_000
MAX_STATEMENTS = 3000
# An answer that fails with one of these may work on the student's own computer.
BLOCKED = ("ImportError", "ModuleNotFoundError", "PermissionError")


class TooMuchCode(ValueError):
    characters, statements = MAX_CHARACTERS, MAX_STATEMENTS


@dataclass(frozen=True)
class Choice:
    candidate: Candidate
    result: Result


class Submission:
    def __init__(self, cells: Sequence[Mapping[str, Any]], blueprint: Blueprint) -> None:
        self.blueprint = blueprint
        self.notes: list[Note] = []
        # A longer cell is never parsed. It may be prose with a picture pasted into it.
        if sum(size for cell in cells if (size := len(cell["source"])) <= MAX_CELL_CHARACTERS) > MAX_CHARACTERS:
            raise TooMuchCode
        self.cells = recognise_cells(cells, blueprint, self.notes)
        if sum(len(cell.parsed.statements) for cell in self.cells) > MAX_STATEMENTS:
            raise TooMuchCode
        self.notes += [Note("magics") for cell in self.cells if cell.cell_type == "code" and cell.parsed.had_magics]
        script = Script(self.cells, blueprint)
        self.candidates = {name: candidates(script, name) for name in blueprint.exercises}
        self._needed = {
            cell for found in self.candidates.values() for item in found if item.is_real for cell in item.needs
        }
        self.written: dict[str, str | None] = {}
        self.written_in: dict[str, list[Cell]] = {}
        for name in blueprint.questions:
            self.written[name], self.written_in[name] = written_answer(self.cells, blueprint, name, self.notes)
        self.scratch = self._scratch_cells()
        self.notes += [Note("scratch", cell=cell.number) for cell in self.scratch]

    def _scratch_cells(self) -> list[Cell]:
        """Own code that no answer needs. A cell that only asks for a hint or the like is not worth a note."""
        used = {cell for found in self.candidates.values() for item in found for cell in (item.cell, *item.needs)}
        used.update(cell for cells in self.written_in.values() for cell in cells)
        ours = {
            name for item in self.blueprint.by_id[self.blueprint.prelude].parsed.statements for name in item.names.binds
        }
        return [
            cell
            for cell in self.cells
            if cell.role is None and cell.cell_type == "code" and cell not in used and not cell.parsed.had_magics
            if cell.parsed.error
            or any(item.names.binds or not item.names.calls & ours for item in cell.parsed.statements)
        ]

    def is_replaceable(self, cell: Cell) -> bool:
        """Whether today's text can take its place: it is ours, and not an older edition's code that an answer needs."""
        return cell.untouched and (cell.source.strip() in self.blueprint.wordings or cell not in self._needed)

    @property
    def has_exercises(self) -> bool:
        """Whether any of the lesson's exercises is in it at all."""
        return any(candidate.cell.number for found in self.candidates.values() for candidate in found)

    @property
    def work(self) -> Work:
        return {
            name: [candidate.attempt for candidate in found if isinstance(candidate.attempt, Program)]
            for name, found in self.candidates.items()
        }

    def likeliest(self, name: str) -> Candidate:
        """The answer that counts, as far as can be told without running any."""
        return min(self.candidates[name], key=lambda candidate: candidate.rank(name))

    def choose(self, name: str, results: Iterable[Result]) -> Choice:
        """The first candidate that answered; failing that, the failure that says most.

        `results` are those of `work[name]`, and are read no further than needed.
        """
        remaining = iter(results)
        tried: list[Choice] = []
        for candidate in self.candidates[name]:
            if isinstance(candidate.attempt, Program):
                result = next(remaining)
            else:
                result = Result(wire.dumps(candidate.attempt), answered=False)
            # A stub, or what merely reuses the name, never takes the place of a real answer that failed.
            if result.answered and (candidate.is_real or not any(choice.candidate.is_real for choice in tried)):
                return Choice(candidate, result)
            tried.append(Choice(candidate, result))
            if result.answered:
                break
        return min(tried, key=lambda choice: choice.candidate.rank(name))

    def notes_on(self, name: str, choice: Choice, verdict: Verdict) -> list[Note]:
        passed = verdict.status == "passed"
        cell, result = choice.candidate.cell, choice.result
        notes = [Note("cell_skipped", name, self.cells[place].number) for place in result.skipped]
        notes += [Note("name_reused", reused) for reused in result.restored]
        if any(candidate.reuses_name and candidate is not choice.candidate for candidate in self.candidates[name]):
            notes.append(Note("name_reused", name))
        if not any(candidate.cell.number for candidate in self.candidates[name]):
            notes.append(Note("no_answer", name))
        elif cell.cell_type != "code":
            notes.append(Note("not_code", name, cell.number))
        elif cell.role != name:
            notes.append(Note("elsewhere", name, cell.number))
        if len({candidate.shape for candidate in self.candidates[name] if candidate.is_real}) > 1:
            notes.append(Note("several" if passed else "other_answers", name, cell.number))
        if not passed:
            notes += [Note("missing_module", module) for module in result.missing]
            if not result.missing and verdict.actual and verdict.actual.error in BLOCKED:
                notes.append(Note("blocked", name))
            notes += [Note("wall_clock", name)] if result.wall_clock else []
        return notes
