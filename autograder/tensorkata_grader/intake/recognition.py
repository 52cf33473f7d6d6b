"""Tell which of a notebook's cells are the handed-out ones, and restore those that are lost."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from tensorkata_grader.intake.cells import Blueprint, Cell, checksum
from tensorkata_grader.intake.joining import join_pieces
from tensorkata_grader.intake.notes import Note

Saved = Mapping[str, Any]
# Our ids are words. An editor gives a pasted cell a random one, or none.
ID_OF_A_COPY = re.compile(r"[0-9a-f-]{8,}|")


def recognise_cells(saved: Sequence[Saved], blueprint: Blueprint, notes: list[Note]) -> list[Cell]:
    """In the notebook's order. Every handed-out cell is among them at least once."""
    if not any(_marked_role(raw, blueprint) for raw in saved):
        notes.append(Note("stripped"))
    cells = list(join_pieces(list(_with_roles(saved, blueprint)), blueprint, notes))
    _fill_vacant_roles(cells, blueprint)
    counts = Counter(cell.role for cell in cells)
    watched = [
        role for role, cell in blueprint.by_id.items() if cell.cell_type == "code" or role in blueprint.questions
    ]
    notes += [Note("duplicated", role) for role in watched if counts[role] > 1]
    order = [blueprint.positions[cell.role] for cell in cells if cell.role in watched and counts[cell.role] == 1]
    if any(before > after for before, after in pairwise(order)):
        notes.append(Note("moved"))
    return _restore(cells, _lost_cells(cells, blueprint, notes))


def _marked_role(raw: Saved, blueprint: Blueprint) -> str | None:
    metadata = raw["metadata"]
    marks = (raw.get("id"), metadata.get("nbgrader", {}).get("grade_id"), metadata.get("tensorkata", {}).get("copy_of"))
    return next((mark for mark in marks if isinstance(mark, str) and mark in blueprint.by_id), None)


def _with_roles(saved: Sequence[Saved], blueprint: Blueprint) -> Iterator[Cell]:
    """By their marks, else by their whole text, else by their heading."""
    expected = 0
    for number, raw in enumerate(saved, 1):
        source, role = raw["source"], _marked_role(raw, blueprint)
        worded = blueprint.wordings.get(source.strip(), ())
        if role is None and worded:  # several cells may have one text, as the questions' placeholders do
            role = min(worded, key=lambda role: abs(blueprint.positions[role] - expected))
        if role is None and raw["cell_type"] == "markdown":
            role = blueprint.by_heading.get(source.partition("\n")[0])
        cell = Cell(number, raw["cell_type"], source, role)
        is_retyped = role is not None and blueprint.by_id[role].cell_type != cell.cell_type
        yield replace(cell, untouched=not is_retyped and (role in worded or _is_as_marked(cell, raw, blueprint)))
        if role:
            expected = blueprint.positions[role] + 1


def _is_as_marked(cell: Cell, raw: Saved, blueprint: Blueprint) -> bool:
    """Whether it has the checksum that it was handed out with, which is all that tells an older edition's text."""
    mark = raw["metadata"].get("tensorkata", {}).get("handed_out")
    is_from_elsewhere = cell.role is None and ID_OF_A_COPY.fullmatch(raw.get("id", ""))
    return mark == checksum(cell.source) and mark not in blueprint.false_marks and not is_from_elsewhere


def _fill_vacant_roles(cells: list[Cell], blueprint: Blueprint) -> None:
    """A cell that was edited and lost its marks is known by what it defines or calls, or by where it stands."""

    def give(role: str, places: list[int]) -> None:
        if places and all(cell.role != role for cell in cells):
            at = min(places, key=lambda at: cells[at].cell_type != blueprint.by_id[role].cell_type)
            cells[at] = replace(cells[at], role=role, untouched=False)

    def own() -> list[tuple[int, Cell]]:
        return [(at, cell) for at, cell in enumerate(cells) if cell.role is None]

    for name in blueprint.exercises:
        give(name, [at for at, cell in own() if cell.parsed.binds(name)])
    for name in blueprint.questions:
        below_task = [at + 1 for at, cell in enumerate(cells) if cell.role == f"{name}-task"]
        give(
            name, [at for at, cell in own() if at in below_task and cell.cell_type == "markdown" and not cell.untouched]
        )
    setup_calls = blueprint.by_id[blueprint.prelude].parsed.calls
    give(blueprint.prelude, [at for at, cell in own() if cell.cell_type == "code" and cell.parsed.calls & setup_calls])


def _lost_cells(cells: list[Cell], blueprint: Blueprint, notes: list[Note]) -> dict[int, list[Cell]]:
    """By the place of the cell that each followed. Given code that cannot run is lost too: an answer may need it."""
    places = {cell.role: at for at, cell in reversed(list(enumerate(cells)))}
    working = {cell.role for cell in cells if cell.cell_type == "code" and not cell.parsed.error}
    lost: dict[int, list[Cell]] = defaultdict(list)
    anchor = -1
    for role, original in blueprint.by_id.items():
        is_code = original.cell_type == "code"
        if role in blueprint.exercises and role not in places:
            # Above any cell that answers it, or a kernel would run the stub last.
            above = (at - 1 for at, cell in enumerate(cells) if cell.parsed.binds(role))
            lost[min([anchor, *above])].append(original)
        elif role not in places or (is_code and role not in working and role not in blueprint.exercises):
            lost[len(cells) - 1 if _would_overwrite(original, cells, anchor) else anchor].append(original)
        # Without its id, a cell that was merely edited looks deleted too.
        if is_code and role not in places and Note("stripped") not in notes:
            notes.append(Note("deleted", role))
        anchor = places.get(role, anchor)
    return lost


def _would_overwrite(original: Cell, cells: list[Cell], anchor: int) -> bool:
    """Whether a demonstration, put back after `anchor`, would change an earlier name that the student uses."""
    statements = [item for item in original.parsed.statements if original.cell_type == "code" and not item.is_import]
    changed = {name for item in statements for name in item.binds | item.alters}
    taken = {name for name in changed if any(cell.parsed.binds(name) for cell in cells[: anchor + 1])}
    own = (item for cell in cells if not cell.untouched for item in cell.parsed.statements)
    return bool(taken) and any(taken & item.reads for item in own)


def _restore(cells: list[Cell], lost: dict[int, list[Cell]]) -> list[Cell]:
    """Code goes back at once. Prose goes below the student's own cells, so as not to cut a written answer in two."""
    restored: list[Cell] = []
    waiting: list[Cell] = []
    for cell in lost[-1] + [item for at, found in enumerate(cells) for item in (found, *lost[at])]:
        if cell.role is None:
            restored.append(cell)
            continue
        waiting.append(cell)
        if cell.number or cell.cell_type == "code":
            restored += waiting
            waiting = []
    return restored + waiting
