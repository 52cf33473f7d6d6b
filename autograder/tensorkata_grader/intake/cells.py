"""A cell of a saved notebook, and the lesson as it was handed out."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from tensorkata_grader.intake.parsing import Parsed, parse_cell

FENCED = re.compile(r"^```\w* *\n(.*?)^```", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Cell:
    """One cell, as the grader reads it.

    number     its place in the file, from 1; 0 if it was restored
    role       the id of the handed-out cell that this is, or is a copy of
    untouched  whether it still holds what was handed out, in any language or edition
    pieces     how many cells of the file were joined into it
    """

    number: int
    cell_type: str
    source: str
    role: str | None = None
    untouched: bool = False
    pieces: int = 1

    @cached_property
    def code(self) -> str:
        """In a cell that is not a code cell: the code that it may hold all the same."""
        return self.source if self.cell_type == "code" else "\n".join(FENCED.findall(self.source)) or self.source

    @cached_property
    def parsed(self) -> Parsed:
        if self.cell_type == "code" or re.search(r"^(def|class|import|from) |^\w+ *=", self.code, re.MULTILINE):
            return parse_cell(self.code)
        return Parsed("")


@dataclass(frozen=True)
class Blueprint:
    """A lesson as handed out.

    cells        those of one language, in order, each with its id as `role`
    wordings     the ids that each source belongs to, in every language
    prelude      the id of the cell whose work the sandbox has done already
    false_marks  `handed_out` checksums that stand on cells which were not handed out
    """

    cells: Sequence[Cell]
    wordings: Mapping[str, Sequence[str]]
    exercises: Sequence[str]
    questions: Sequence[str]
    prelude: str
    false_marks: Sequence[str]

    @cached_property
    def by_id(self) -> dict[str, Cell]:
        return {cell.role: cell for cell in self.cells if cell.role}

    @cached_property
    def by_heading(self) -> dict[str, str]:
        return {
            source.partition("\n")[0]: roles[0]
            for source, roles in self.wordings.items()
            if source.startswith("#") and self.by_id[roles[0]].cell_type == "markdown"
        }

    @cached_property
    def text(self) -> str:
        """Every wording of every cell."""
        return "\n".join(self.wordings)

    @cached_property
    def positions(self) -> dict[str, int]:
        return {role: at for at, role in enumerate(self.by_id)}

    @cached_property
    def shapes(self) -> set[str]:
        """Of every statement that was handed out."""
        code = (cell for cell in self.cells if cell.cell_type == "code")
        return {statement.shape for cell in code for statement in cell.parsed.statements}


def checksum(source: str) -> str:
    """Sees every change but trailing blanks: mending a function may change only its indentation."""
    exact = "\n".join(line.rstrip() for line in source.rstrip().splitlines())
    return hashlib.sha256(exact.encode("utf-8", "replace")).hexdigest()[:10]
