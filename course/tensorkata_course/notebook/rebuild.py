"""Order a student's cells for nbgrader, which runs them from the top and wants each answer in its own cell."""

import re
from collections import defaultdict
from collections.abc import Mapping
from copy import deepcopy

from tensorkata_course.notebook.recognise import find_work
from tensorkata_course.notebook.render import Json, shared_notebook
from tensorkata_course.notebook.transplant import Graft, transplant
from tensorkata_course.sources.lesson import Lesson
from tensorkata_grader.intake import Candidate, Cell, Submission


def rebuild(lesson: Lesson, notebook: Json, language: str) -> Json:
    """`rebuild_with` the answers that count as far as can be told without running any."""
    work = find_work(lesson, notebook)
    answers = {name: work.likeliest(name) for name in lesson.exercise_ids}
    return rebuild_with(lesson, work, answers, attachments_in(notebook), language)


def rebuild_with(
    lesson: Lesson, work: Submission, answers: Mapping[str, Candidate], pictures: dict[int, Json], language: str
) -> Json:
    """The class's notebook in `language`, with `work` on it and no outputs.

    Helpers stand above the answer that needs them, and other cells follow the cell that they followed. Scratch code
    and superseded answers become listings, so that a kernel runs what the sandbox would.
    """
    fresh = deepcopy(shared_notebook(lesson, language, "classroom"))
    graded = {cell["id"] for cell in fresh["cells"] if "nbgrader" in cell["metadata"]}
    written: dict[str, Json] = {}
    placed = {answer.cell for answer in answers.values()}
    first_user: dict[Cell, str] = {}
    for name, answer in answers.items():
        if not work.is_replaceable(answer.cell):
            written[name] = {"cell_type": "code", "source": answer.cell.code}
        first_user = dict.fromkeys(answer.needs, name) | first_user
    for name, cells in work.written_in.items():
        if words := work.written[name]:
            written[name] = _markdown(words, [pictures.get(cell.number, {}) for cell in cells])
        placed.update(cells)

    passed_over = {candidate.cell for found in work.candidates.values() for candidate in found}
    unrun = passed_over.union(work.scratch).difference(first_user)
    before: dict[str, list[Graft]] = defaultdict(list)
    after: dict[str, list[Graft]] = defaultdict(list)
    blueprint, anchor = work.blueprint, fresh["cells"][0]["id"]
    for cell in work.cells:
        anchor = cell.role or anchor
        if cell in placed or work.is_replaceable(cell):
            continue
        user = first_user.get(cell)
        saved = _own_cell(cell, pictures, is_needed=user is not None, is_unrun=cell in unrun)
        is_given_code = (
            cell.role and cell.cell_type == saved["cell_type"] == blueprint.by_id[anchor].cell_type == "code"
        )
        if is_given_code and anchor not in graded and anchor not in written:
            written[anchor] = saved
        elif user and cell.number > answers[user].cell.number and _works_on(cell, user):
            after[user].append(Graft(None, saved))
        elif user and blueprint.positions[anchor] >= blueprint.positions[user]:
            before[user].append(Graft(None, saved))
        else:  # not between an answer and its check
            after[f"{anchor}-check" if anchor in answers else anchor].append(Graft(None, saved))
    grafts = []
    for role in blueprint.by_id:
        grafts += [*before[role], Graft(role, written.get(role, {}), is_ours=role not in written), *after[role]]
    return transplant(grafts, fresh)


def _works_on(cell: Cell, name: str) -> bool:
    return any(name in statement.names.reads and not statement.is_definition for statement in cell.parsed.statements)


def _own_cell(cell: Cell, pictures: dict[int, Json], *, is_needed: bool, is_unrun: bool) -> Json:
    if is_unrun and cell.cell_type == "code":
        fence = "````" + max(re.findall("`+", cell.source), default="")
        return _markdown(f"{fence}python\n{cell.source}\n{fence}", [])
    if is_needed:
        return {"cell_type": "code", "source": cell.code}
    if cell.cell_type == "markdown":
        return _markdown(cell.source, [pictures.get(cell.number, {})])
    return {"cell_type": cell.cell_type, "source": cell.source}


def _markdown(source: str, pictures: list[Json]) -> Json:
    cell: Json = {"cell_type": "markdown", "source": source}
    if attachments := {name: bundle for found in pictures for name, bundle in found.items()}:
        cell["attachments"] = attachments
    return cell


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
