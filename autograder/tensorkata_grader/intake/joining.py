"""Join the pieces of a cell that was split in the middle of a statement."""

import re
from collections.abc import Iterator

from tensorkata_grader.intake.cells import Blueprint, Cell
from tensorkata_grader.intake.notes import Note
from tensorkata_grader.intake.parsing import parse_cell, parse_python

MAX_PIECES = 6


def join_pieces(cells: list[Cell], blueprint: Blueprint, notes: list[Note]) -> Iterator[Cell]:
    at = 0
    while at < len(cells):
        first, pieces = cells[at], cells[at : at + 1]
        for cell in cells[at + 1 : at + MAX_PIECES] if first.cell_type == "code" and not first.untouched else ():
            if not _may_continue(pieces, cell, blueprint):
                break
            pieces.append(cell)
        while len(pieces) > 1 and (whole := _joined(pieces)) is None:
            pieces.pop()
        if len(pieces) > 1 and whole:
            role = next((piece.role for piece in pieces if piece.role), None)
            first = Cell(first.number, "code", whole, role, pieces=len(pieces))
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
    """`before`, then the first line of `after`. If the split came just after an indentation, `before` ends in it."""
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
