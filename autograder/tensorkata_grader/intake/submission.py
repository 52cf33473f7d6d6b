"""The work in a notebook, and the two ways to run it."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import Any

from tensorkata_grader.intake.answers import Answers, Candidate
from tensorkata_grader.intake.cells import Blueprint, Cell
from tensorkata_grader.intake.notes import Note
from tensorkata_grader.intake.parsing import MAX_CELL_CHARACTERS
from tensorkata_grader.intake.recognition import recognise_cells
from tensorkata_grader.intake.script import Script
from tensorkata_grader.intake.words import written_answers
from tensorkata_grader.program import Program, RunAll

MAX_CHARACTERS = 500_000
MAX_STATEMENTS = 3000


class TooMuchCode(ValueError):
    characters, statements = MAX_CHARACTERS, MAX_STATEMENTS


class Submission:
    """`cells` are the repaired notebook's. `needed` are those of them that a real answer draws on."""

    def __init__(self, cells: Sequence[Mapping[str, Any]], blueprint: Blueprint) -> None:
        self.blueprint = blueprint
        self.notes: list[Note] = []
        self.saved: list[str] = [cell["source"] for cell in cells]
        # A longer cell is never parsed. It may be prose with a picture pasted into it.
        if sum(size for size in map(len, self.saved) if size <= MAX_CELL_CHARACTERS) > MAX_CHARACTERS:
            raise TooMuchCode
        self.cells = recognise_cells(cells, blueprint, self.notes)
        if sum(len(cell.parsed.statements) for cell in self.cells) > MAX_STATEMENTS:
            raise TooMuchCode
        self._script = Script(self.cells, blueprint)
        self.answers = {name: Answers(self._script, name) for name in blueprint.exercises}
        self.written, self.written_in = written_answers(self.cells, blueprint, self.notes)

    @cached_property
    def needed(self) -> set[Cell]:
        return {line.cell for found in self.answers.values() if found.likeliest.is_real for line in found.needs}

    @property
    def is_as_intended(self) -> bool:
        """Whether it has the lesson's code cells and no others, with nothing changed but an answer in each place."""
        code = [cell for cell in self.cells if cell.cell_type == "code"]
        if [cell.role for cell in code] != [cell.role for cell in self.blueprint.cells if cell.cell_type == "code"]:
            return False
        in_place = all(found.is_in_place for found in self.answers.values())
        return in_place and all(cell.number and (cell.untouched or cell.role in self.answers) for cell in code)

    def is_replaceable(self, cell: Cell) -> bool:
        """Whether today's text can take its place: it is ours, and not an older edition's code that an answer needs."""
        return cell.untouched and (cell.source.strip() in self.blueprint.wordings or cell not in self.needed)

    @property
    def has_exercises(self) -> bool:
        """Whether any of the lesson's exercises is in it at all."""
        return any(found.is_present for found in self.answers.values())

    def likeliest(self, name: str) -> Candidate:
        """The answer that counts, as far as can be told without running any."""
        return self.answers[name].likeliest

    def as_saved(self) -> tuple[RunAll, list[Cell]]:
        """The code cells as far as the last that may call `check`, and the cell that each is or is a piece of.

        Nothing is repaired, except that a deleted setup cell or check is put back.
        """
        checks = {f"{name}-check" for name in self.answers}
        pieces = [
            (source, cell)
            for cell in self.cells
            if cell.cell_type == "code" and (cell.number or cell.role in checks or cell.role == self.blueprint.prelude)
            for source in (self.saved[cell.number - 1 :][: cell.pieces] if cell.number else [cell.source])
            if len(source) <= MAX_CELL_CHARACTERS
        ]
        has_own_checks = any("check" in source for source, cell in pieces if not cell.untouched)
        while pieces and pieces[-1][1].role not in checks and (pieces[-1][1].untouched or not has_own_checks):
            pieces.pop()
        cells = [cell for _source, cell in pieces]
        notebook = RunAll(
            cells=tuple(source for source, _cell in pieces),
            given=tuple(at for at, cell in enumerate(cells) if cell.untouched),
            restored=tuple(at for at, cell in enumerate(cells) if not cell.number),
        )
        return notebook, cells

    def repaired(self, names: Collection[str], *, only_needed: bool = False) -> Program:
        """All its code but what would undo an answer, and what these answers need from cells that are not code."""
        attempted = [self.answers[name] for name in names if self.answers[name].has_work]
        needs = {line for found in attempted for line in found.needs}
        lines = [
            line
            for line in self._script.lines
            if line in needs or not (only_needed or line.cell.cell_type != "code" or line in self._script.passed_over)
        ]
        return Program(
            sources={line.step.cell: line.cell.parsed.python for line in lines},
            steps=tuple(line.step for line in lines),
            required=tuple(line.step for found in attempted for line in found.required),
            goals=tuple(found.goal for found in attempted),
            called=tuple(sorted({name for line in needs for name in line.statement.calls} - self.answers.keys())),
        )
