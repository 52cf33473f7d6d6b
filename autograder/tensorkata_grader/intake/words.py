"""Find what a student wrote in answer to a question."""

from collections.abc import Sequence
from itertools import takewhile

from tensorkata_grader.intake.cells import Blueprint, Cell
from tensorkata_grader.intake.notes import Note


def written_answer(
    cells: Sequence[Cell], blueprint: Blueprint, question: str, notes: list[Note]
) -> tuple[str | None, list[Cell]]:
    """The text, or None if there is none, and the cells that it came from."""
    roles = (question, f"{question}-task")
    near: list[Cell] = []
    for at, cell in enumerate(cells):
        if cell.role in roles:
            near += [cell, *takewhile(lambda other: other.role is None, cells[at + 1 :])]
    placeholders = [source for source, owners in blueprint.wordings.items() if question in owners]
    tasks = [source for source, owners in blueprint.wordings.items() if roles[1] in owners]
    handed_out = {line.strip() for source in tasks for line in source.splitlines()} - {""}

    def new_text(cell: Cell) -> str:
        text = "" if cell.untouched else cell.source
        if cell.role == roles[1]:
            text = "\n".join(line for line in text.splitlines() if line.strip() not in handed_out)
        for placeholder in placeholders:
            text = text.replace(placeholder, "")
        return text.strip()

    # From the likeliest place to the least: prose below the task, words in a code cell, the task's own cell.
    prose = [cell for cell in near if cell.role == question or (cell.role is None and cell.cell_type != "code")]
    as_code = [cell for cell in near if cell.role is None and (cell.parsed.error or not cell.parsed.statements)]
    for group in (prose, as_code, [cell for cell in near if cell.role == roles[1]]):
        if used := [cell for cell in group if new_text(cell)]:
            is_usual = group is prose and len(used) == 1 and used[0].cell_type == "markdown"
            if not is_usual or (used[0].role is None and Note("stripped") not in notes):
                notes.append(Note("words_elsewhere", question, used[-1].number))
            return "\n\n".join(dict.fromkeys(map(new_text, used))), used
    return None, []
