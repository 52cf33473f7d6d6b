"""Move a learner's work into another language or a newer edition of its lesson."""

import re
from collections import defaultdict
from itertools import count

from tensorkata_course.build.notebooks import Audience, Json, checksum, render_notebook
from tensorkata_course.language import available_languages
from tensorkata_course.sources.cells import SETUP_ID
from tensorkata_course.sources.lesson import Lesson


def carry_over(old: Json, lesson: Lesson, language: str, audience: Audience) -> Json:
    """A fresh notebook that also holds everything the learner wrote in `old`.

    Answers go into their cells. Cells of their own, and ours that they changed, follow the cell that they followed.
    """
    editions = {other: render_notebook(lesson, other, audience) for other in available_languages()}
    fresh = editions[language]
    known = {checksum(cell["source"]): cell["id"] for edition in editions.values() for cell in edition["cells"]}
    setup_lines = {line for edition in editions.values() for line in edition["cells"][1]["source"].splitlines()}
    places = {cell["id"]: cell for cell in fresh["cells"]}
    roles = _roles(old["cells"], places, known, lesson)
    keep_outputs = old["metadata"].get("tensorkata", {}).get("language") == language

    followers: dict[str | None, list[Json]] = defaultdict(list)
    anchor: str | None = None
    for at, cell in enumerate(old["cells"]):
        role, written = roles.get(at), checksum(cell["source"])
        untouched = written == _handed_out(cell) or (written in known and known[written] == (role or known[written]))
        if role is None:
            # Untouched and without a place: a cell that this edition dropped, or a copy. Copies of code are in use.
            if not untouched or (cell["cell_type"] == "code" and known.get(written, SETUP_ID) != SETUP_ID):
                followers[anchor].append(cell)
            continue
        anchor, place = role, places[role]
        place["metadata"] |= {
            key: cell["metadata"][key] for key in ("editable", "deletable") if key in cell["metadata"]
        }
        is_answer = role in lesson.exercise_ids + lesson.question_ids
        if untouched:
            if keep_outputs and written == _handed_out(place) and cell["cell_type"] == place["cell_type"]:
                place |= _content(cell)
        elif role == SETUP_ID:
            lines = [line for line in cell["source"].splitlines() if line not in setup_lines]
            if added := "\n".join(line for line in lines if not line.startswith("setup(")).strip():
                followers[anchor].append(cell | {"source": added})
        elif cell["cell_type"] == place["cell_type"] and (is_answer or _handed_out(cell) == _handed_out(place)):
            place |= _content(cell)
        else:
            followers[anchor].append(cell)

    cells, taken = [], set(places)
    for place_id in [None, *places]:
        cells += [places[place_id]] if place_id else []
        cells += [_as_own(cell, taken) for cell in followers[place_id]]
    metadata = fresh["metadata"] | old["metadata"] | {"tensorkata": fresh["metadata"]["tensorkata"]}
    return fresh | {"cells": cells, "metadata": metadata}


def _roles(cells: list[Json], places: dict[str, Json], known: dict[str, str], lesson: Lesson) -> dict[int, str]:
    """Which of our cells each old one is, by the best evidence left: some editors strip ids and metadata."""

    def defined_answer(cell: Json) -> str | None:
        names = re.findall(r"^(?:def |class )?(\w+)\s*[(:=]", cell["source"], re.MULTILINE)
        defined = [
            name for name in names if re.search(rf"^(def {name}\b|class {name}\b|{name}\s*=)", cell["source"], re.M)
        ]
        return next((name for name in defined if name in lesson.exercise_ids and cell["cell_type"] == "code"), None)

    def grade_id(cell: Json) -> str | None:
        grading = cell["metadata"].get("nbgrader")
        return str(grading.get("grade_id")) if isinstance(grading, dict) else None

    def setup_call(cell: Json) -> str | None:
        return SETUP_ID if re.search(rf'^setup\("{re.escape(lesson.name)}"', cell["source"], re.MULTILINE) else None

    roles: dict[int, str] = {}
    free = set(places)
    clues = (lambda cell: cell.get("id"), grade_id, defined_answer, setup_call)
    for clue in (*clues, lambda cell: known.get(checksum(cell["source"]))):
        for at, cell in enumerate(cells):
            if free and at not in roles and (role := clue(cell)) in free:
                roles[at] = role
                free.remove(role)
    # Words stripped of their id: the Markdown cell that stands where the answer to a question stood.
    for at, role in list(roles.items()):
        question = role.removesuffix("-task")
        follows = at + 1 < len(cells) and at + 1 not in roles and cells[at + 1]["cell_type"] == "markdown"
        if question in lesson.question_ids and question in free and follows:
            roles[at + 1] = question
    return roles


def _handed_out(cell: Json) -> object:
    ours = cell["metadata"].get("tensorkata")
    return ours.get("handed_out") if isinstance(ours, dict) else None


def _content(cell: Json) -> Json:
    return {key: cell[key] for key in ("source", "outputs", "execution_count", "attachments") if key in cell}


def _as_own(cell: Json, taken: set[str]) -> Json:
    """Without our marks, so that no grader takes it for one of ours."""
    cell_id = cell.get("id")
    if not isinstance(cell_id, str) or cell_id in taken or not re.fullmatch(r"[\w-]{1,64}", cell_id, re.ASCII):
        cell_id = next(name for number in count(len(taken)) if (name := f"own-{number}") not in taken)
    taken.add(cell_id)
    marks = ("tensorkata", "nbgrader", "editable", "deletable")
    metadata = {key: value for key, value in cell["metadata"].items() if key not in marks}
    blank: Json = {"outputs": [], "execution_count": None} if cell["cell_type"] == "code" else {}
    return blank | cell | {"id": cell_id, "metadata": metadata}
