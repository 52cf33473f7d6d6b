"""Put a student's notebook into the form that nbgrader wants: each handed-out cell once, and every answer checked.

The student's cells keep their order and stay code, so a kernel runs them as Run All would. Only our own cells move.
"""

import ast
import re
from collections import defaultdict
from copy import deepcopy

from tensorkata_course.notebook.recognise import find_work
from tensorkata_course.notebook.render import Json, shared_notebook
from tensorkata_course.notebook.transplant import Graft, transplant
from tensorkata_course.sources.cells import SETUP_ID
from tensorkata_course.sources.lesson import Lesson
from tensorkata_grader.intake import Cell, Choice, Scores, Submission


def rebuild(lesson: Lesson, notebook: Json, language: str) -> Json:
    """`rebuild_with` no more than can be told without running anything."""
    return rebuild_with(lesson, find_work(lesson, notebook), Scores(), attachments_in(notebook), language)


def rebuild_with(lesson: Lesson, work: Submission, scores: Scores, pictures: dict[int, Json], language: str) -> Json:
    """The class's notebook in `language`, with `work` on it and no outputs."""
    fresh = deepcopy(shared_notebook(lesson, language, "classroom"))
    holders = _holders(work)
    following: dict[int, list[Graft]] = defaultdict(list)
    for name in lesson.exercise_ids:
        answer, checked_after = _answer_and_check(work, name, scores.choices.get(name))
        if answer.role in (None, name) and all(answer is not cell for cell in holders.values()):
            holders[name] = answer
        following[id(checked_after)] += _graded_check(name, checked_after)
        del holders[f"{name}-check"]
    roles = {id(cell): role for role, cell in holders.items()}
    gathered = {cell for cells in work.written_in.values() for cell in cells if cell.cell_type != "code"}

    grafts: list[Graft] = []
    for cell in work.cells:
        role, after = roles.get(id(cell)), following[id(cell)]
        if role in work.written and (words := work.written[role]):
            found = [pictures.get(source.number, {}) for source in work.written_in[role]]
            grafts.append(Graft(role, _markdown(words, found)))
        elif role and (work.is_replaceable(cell) or not _can_be_edited(role, cell, work)):
            grafts.append(Graft(role, {}, is_ours=True))
            if not cell.untouched and cell not in gathered:
                grafts.append(Graft(None, _own_cell(cell, work, pictures)))
        elif role:
            grafts.append(Graft(role, {"cell_type": "code", "source": cell.code}))
        elif cell in scores.stopped and cell not in work.needed:
            fence = "````" + max(re.findall("`+", cell.source), default="")
            grafts.append(Graft(None, _markdown(f"{fence}python\n{cell.source}\n{fence}", [])))
        elif cell not in gathered and not _is_spare(cell, work):
            grafts.append(Graft(None, _own_cell(cell, work, pictures)))
        grafts += after
    return transplant(_with_setup_first(grafts), fresh)


def _holders(work: Submission) -> dict[str, Cell]:
    """For each handed-out cell, the first that stands for it. Given code that was spoilt has been restored."""
    holders: dict[str, Cell] = {}
    for cell in work.cells:
        if cell.role and (cell.role not in holders or not cell.number):
            holders[cell.role] = cell
    return holders


def _answer_and_check(work: Submission, name: str, choice: Choice | None) -> tuple[Cell, Cell]:
    """The answer's cell, and the cell after which to check it."""
    answers = work.answers[name]
    if choice and choice.caller:
        return choice.cell, choice.caller
    places = [place for place, cell in enumerate(work.cells) if cell.role == f"{name}-check"]
    if not (choice and choice.passed) and answers.ready <= answers.moment:
        # A check stays where it is if any code of the student's above it may be the answer.
        own = (place for place, cell in enumerate(work.cells) if cell.role == name or cell.parsed.binds(name))
        first = next((place for place in own if not work.cells[place].untouched), -1)
        if below := [place for place in places if place > first]:
            above = [line.cell for line in answers.definitions if line.step.cell < below[0]]
            return (above or [answers.likeliest.cell])[-1], work.cells[below[0]]
    return choice.cell if choice else answers.likeliest.cell, work.cells[answers.ready]


def _graded_check(name: str, caller: Cell) -> list[Graft]:
    """nbgrader checks `name`, whatever the cell says. So what the student's own call checked is given that name."""
    check = Graft(f"{name}-check", {}, is_ours=True)
    for node in () if caller.untouched or caller.parsed.error else reversed(ast.parse(caller.parsed.python).body):
        match node:
            case ast.Expr(ast.Call(ast.Name("check"), arguments, keywords)) if len(arguments + keywords) == 2:
                exercise, answer = map(ast.unparse, [*arguments, *(keyword.value for keyword in keywords)])
                if exercise == repr(name) and answer != name:
                    return [Graft(None, {"cell_type": "code", "source": f"{name} = {answer}"}), check]
    return [check]


def _can_be_edited(role: str, cell: Cell, work: Submission) -> bool:
    is_code = cell.cell_type == work.blueprint.by_id[role].cell_type == "code"
    return role in work.answers or (is_code and role != SETUP_ID)


def _is_spare(cell: Cell, work: Submission) -> bool:
    """Of the untouched cells, a check that the graded one replaces, a stub that would undo an answer, and prose."""
    if not work.is_replaceable(cell):
        return False
    if cell.role in work.answers:
        return work.likeliest(cell.role).is_real and cell not in work.needed
    return cell.cell_type != "code" or str(cell.role).removesuffix("-check") in work.answers


def _with_setup_first(grafts: list[Graft]) -> list[Graft]:
    """If it was moved below a check."""
    at = next(at for at, graft in enumerate(grafts) if graft.role == SETUP_ID)
    if any(str(graft.role).endswith("-check") for graft in grafts[:at]):
        return [grafts[at], *grafts[:at], *grafts[at + 1 :]]
    return grafts


def _own_cell(cell: Cell, work: Submission, pictures: dict[int, Json]) -> Json:
    if cell in work.needed:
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
