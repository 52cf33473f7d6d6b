"""Lay a submission out on the notebook that was handed out, so that nbgrader finds every cell that it expects."""

import re
from collections import defaultdict
from collections.abc import Mapping
from copy import deepcopy

from tensorkata_course.build.notebooks import Json
from tensorkata_course.grading.blueprint import edition, understand
from tensorkata_course.sources.cells import SETUP_ID
from tensorkata_course.sources.lesson import Lesson
from tensorkata_grader.intake.answers import Candidate
from tensorkata_grader.intake.cells import Cell
from tensorkata_grader.intake.submission import Submission
from tensorkata_grader.sandbox.job import Program


def rebuild(lesson: Lesson, notebook: Json, language: str) -> Json:
    """The class's notebook in `language`, with the work in `notebook` (as `read_notebook` gives it). Runs nothing.

    Answers are in their cells, and the student's other cells follow the cell that they followed. Outputs are dropped.
    Scratch code and superseded answers become listings, so that a kernel runs what the sandbox would.
    """
    submission = understand(lesson, notebook)
    answers = {name: submission.likeliest(name) for name in lesson.exercise_ids}
    return lay_out(lesson, submission, answers, attachments_in(notebook), language)


def attachments_in(notebook: Json) -> dict[int, Json]:
    """The pictures pasted into Markdown cells, by the cell's number."""
    found = {number: cell.get("attachments") for number, cell in enumerate(notebook["cells"], 1)}
    return {number: _pictures(bundles) for number, bundles in found.items() if isinstance(bundles, dict)}


def _pictures(bundles: Json) -> Json:
    kinds = ("image/png", "image/jpeg", "image/gif")
    return {
        name: {kind: bundle[kind] for kind in kinds if isinstance(bundle.get(kind), str)}
        for name, bundle in bundles.items()
        if isinstance(bundle, dict)
    }


def lay_out(
    lesson: Lesson, submission: Submission, answers: Mapping[str, Candidate], pictures: dict[int, Json], language: str
) -> Json:
    fresh = deepcopy(edition(lesson, language))
    places = {cell["id"]: cell for cell in fresh["cells"]}
    order = {role: at for at, role in enumerate(places)}
    placed: set[Cell] = set()
    for name, answer in answers.items():
        if not answer.cell.untouched:
            places[name]["source"] = answer.cell.code
        placed.add(answer.cell)
    for name, cells in submission.written_in.items():
        if cells:
            places[name]["source"] = submission.written[name]
            _attach(places[name], {key: item for cell in cells for key, item in pictures.get(cell.number, {}).items()})
        placed.update(cells)

    first_user: dict[Cell, str] = {}
    for name, answer in answers.items():
        for place in answer.attempt.sources if isinstance(answer.attempt, Program) else ():
            first_user.setdefault(submission.cells[place], name)
    passed_over = {candidate.cell for found in submission.candidates.values() for candidate in found}
    unrun = passed_over.union(submission.scratch).difference(first_user)
    before: dict[str, list[Json]] = defaultdict(list)
    after: dict[str, list[Json]] = defaultdict(list)
    anchor, edited = fresh["cells"][0]["id"], set()
    for cell in submission.cells:
        anchor = cell.role or anchor
        if cell in placed or cell.untouched:
            continue
        if cell.role and cell.role not in edited and cell not in unrun and _is_free(places[cell.role], cell):
            places[cell.role]["source"] = cell.source
            edited.add(cell.role)
            continue
        user = first_user.get(cell)
        own = _own_cell(cell, is_used=user is not None, taken=places)
        if cell in unrun and cell.cell_type == "code":
            own = _as_listing(own)
        _attach(own, pictures.get(cell.number, {}))
        if user and cell.number > answers[user].cell.number and _works_on(cell, user):
            after[user].append(own)
        elif user and order[anchor] >= order[user]:
            before[user].append(own)
        else:  # not between an answer and its check
            after[f"{anchor}-check" if anchor in answers else anchor].append(own)
    fresh["cells"] = [cell for role, place in places.items() for cell in (*before[role], place, *after[role])]
    return fresh


def _works_on(cell: Cell, name: str) -> bool:
    return any(name in statement.names.reads and not statement.is_definition for statement in cell.parsed.statements)


def _is_free(place: Json, cell: Cell) -> bool:
    """Whether the student's version of one of our cells can simply stay."""
    return place["cell_type"] == cell.cell_type == "code" and "nbgrader" not in place["metadata"]


def _own_cell(cell: Cell, *, is_used: bool, taken: Mapping[str, Json]) -> Json:
    cell_id = f"own-{cell.number}"
    while cell_id in taken:
        cell_id += "-"
    own: Json = {"cell_type": cell.cell_type, "id": cell_id, "metadata": {}, "source": cell.source}
    if cell.role == SETUP_ID:
        own["source"] = "\n".join(line for line in cell.source.split("\n") if not line.startswith("setup("))
    if is_used and cell.cell_type != "code":
        own |= {"cell_type": "code", "source": cell.code}
    return own | {"execution_count": None, "outputs": []} if own["cell_type"] == "code" else own


def _as_listing(cell: Json) -> Json:
    fence = "````" + max(re.findall("`+", cell["source"]), default="")
    source = f"{fence}python\n{cell['source']}\n{fence}"
    return {"cell_type": "markdown", "id": cell["id"], "metadata": {}, "source": source}


def _attach(cell: Json, pictures: Json) -> None:
    if pictures and cell["cell_type"] == "markdown":
        cell["attachments"] = pictures
