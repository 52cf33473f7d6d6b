"""Tell which of a submission's cells are the handed-out ones, join those that were split, restore those deleted."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

from tensorkata_grader.intake.notes import Note
from tensorkata_grader.intake.parsing import Parsed, parse_cell, parse_python

MAX_PIECES = 6
FENCED = re.compile(r"^```\w* *\n(.*?)^```", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Cell:
    """`number` counts from 1, and is 0 in a restored cell. `role` is the id of the handed-out cell that this is."""

    number: int
    cell_type: str
    source: str
    role: str | None = None
    untouched: bool = False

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

    cells      those of one edition, in order, each with its id as `role`
    wordings   the id that each source belongs to, in every edition
    prelude    the id of the cell whose work the sandbox has done already
    """

    cells: Sequence[Cell]
    wordings: Mapping[str, str]
    exercises: Sequence[str]
    questions: Sequence[str]
    prelude: str

    @cached_property
    def by_id(self) -> dict[str, Cell]:
        return {cell.role: cell for cell in self.cells if cell.role}

    @cached_property
    def by_heading(self) -> dict[str, str]:
        prose = {source: role for source, role in self.wordings.items() if self.by_id[role].cell_type == "markdown"}
        return {source.partition("\n")[0]: role for source, role in prose.items() if source.startswith("#")}

    @cached_property
    def shapes(self) -> set[str]:
        """Of every statement that was handed out."""
        code = (cell for cell in self.cells if cell.cell_type == "code")
        return {statement.shape for cell in code for statement in cell.parsed.statements}


def sort_out(raw_cells: Sequence[Mapping[str, Any]], blueprint: Blueprint, notes: list[Note]) -> list[Cell]:
    cells = [_recognise(number, raw, blueprint) for number, raw in enumerate(raw_cells, 1)]
    if not any(_marked_role(raw, blueprint) for raw in raw_cells):
        notes.append(Note("stripped"))
    cells = _claim_answers(list(_join_pieces(cells, blueprint, notes)), blueprint)
    graded = [*blueprint.exercises, *blueprint.questions]
    counts = Counter(cell.role for cell in cells)
    watched = [role for role, cell in blueprint.by_id.items() if cell.cell_type == "code" or role in graded]
    notes += [Note("duplicated", role) for role in watched if counts[role] > 1 and _is_unique(role, blueprint)]
    places = {role: at for at, role in enumerate(blueprint.by_id)}
    order = [places[cell.role] for cell in cells if cell.role in watched and cell.role and counts[cell.role] == 1]
    if any(before > after for before, after in pairwise(order)):
        notes.append(Note("moved"))
    return _restore(cells, blueprint, notes)


def _is_unique(role: str, blueprint: Blueprint) -> bool:
    source = blueprint.by_id[role].source
    return sum(cell.source == source for cell in blueprint.cells) == 1


def _marked_role(raw: Mapping[str, Any], blueprint: Blueprint) -> str | None:
    marks = (raw.get("id"), raw["metadata"].get("nbgrader", {}).get("grade_id"))
    return next((mark for mark in marks if isinstance(mark, str) and mark in blueprint.by_id), None)


def _recognise(number: int, raw: Mapping[str, Any], blueprint: Blueprint) -> Cell:
    source = raw["source"]
    worded = blueprint.wordings.get(source.strip())
    # Every question has the same placeholder, so its wording does not say whose it is.
    role = _marked_role(raw, blueprint) or (None if worded in blueprint.questions else worded)
    if role is None and raw["cell_type"] == "markdown":
        role = blueprint.by_heading.get(source.partition("\n")[0])
    untouched = worded is not None and blueprint.by_id[worded].source == blueprint.by_id[role or worded].source
    return Cell(number, raw["cell_type"], source, role, untouched)


def _join_pieces(cells: list[Cell], blueprint: Blueprint, notes: list[Note]) -> Iterator[Cell]:
    at = 0
    while at < len(cells):
        first, pieces = cells[at], cells[at : at + 1]
        for cell in cells[at + 1 : at + MAX_PIECES] if first.cell_type == "code" else ():
            if not _may_continue(pieces, cell, blueprint):
                break
            pieces.append(cell)
        while len(pieces) > 1 and (whole := _joined(pieces)) is None:
            pieces.pop()
        if len(pieces) > 1 and whole:
            role = next((piece.role for piece in pieces if piece.role), None)
            first = Cell(first.number, "code", whole, role)
            notes.append(Note("split", role or "", first.number))
        yield first
        at += len(pieces)


def _may_continue(pieces: list[Cell], cell: Cell, blueprint: Blueprint) -> bool:
    """Whether `cell` makes sense only as the rest of the cells before it."""
    if cell.cell_type != "code" or cell.untouched or not cell.source.strip():
        return False
    if any(cell.parsed.binds(name) for name in blueprint.exercises):
        return False
    last = pieces[-1].parsed
    if cell.parsed.error or last.error:
        return True
    unfinished = len(pieces) > 1 or (bool(last.statements) and last.statements[-1].is_unfinished)
    return unfinished and _glue(pieces[-1].source, cell.source).rpartition("\n")[2].startswith((" ", "\t"))


def _glue(before: str, after: str) -> str:
    """`before`, then the first line of `after`. A cut just past a line's indentation leaves that in `before`."""
    line = after.lstrip("\n").partition("\n")[0]
    return before + line if re.search(r"\n[ \t]+\Z", before) and line == line.lstrip() else f"{before}\n{line}"


def _joined(pieces: list[Cell]) -> str | None:
    by_lines = pieces[0].source
    for piece in pieces[1:]:
        by_lines = _glue(by_lines, piece.source) + "".join(piece.source.lstrip("\n").partition("\n")[1:])
    if parse_cell(by_lines).error is None:
        return by_lines
    mid_line = "".join(piece.source for piece in pieces)
    return mid_line if pieces[0].parsed.error and parse_python(mid_line).error is None else None


def _claim_answers(cells: list[Cell], blueprint: Blueprint) -> list[Cell]:
    """An answer cell that lost its marks is the one that defines the answer."""
    roles = {cell.role for cell in cells}
    for name in blueprint.exercises:
        if name not in roles:
            found = [at for at, cell in enumerate(cells) if cell.role is None and cell.parsed.binds(name)]
            if found:
                at = min(found, key=lambda at: cells[at].cell_type != "code")
                cells[at] = replace(cells[at], role=name)
    return cells


def _restore(cells: list[Cell], blueprint: Blueprint, notes: list[Note]) -> list[Cell]:
    """Put each lost code cell back after the cell that it followed: an answer may need what it defines."""
    places = {cell.role: at for at, cell in reversed(list(enumerate(cells)))}
    working = {cell.role for cell in cells if cell.cell_type == "code" and not cell.parsed.error}
    restored: dict[int, list[Cell]] = defaultdict(list)
    anchor = -1
    for role, original in blueprint.by_id.items():
        is_lost = role not in (places if role in blueprint.exercises else working)
        if original.cell_type == "code" and is_lost and _is_unique(role, blueprint):
            restored[anchor].append(original)
            # Without its id, a cell that was merely edited looks deleted too.
            if role not in places and Note("stripped") not in notes:
                notes.append(Note("deleted", role))
        anchor = places.get(role, anchor)
    return restored[-1] + [item for at, cell in enumerate(cells) for item in (cell, *restored[at])]
