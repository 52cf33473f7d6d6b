"""Put a student's notebook into the form that nbgrader wants: each handed-out cell once, and every answer checked.

The student's cells keep their order and stay code, so a kernel runs them as Run All would. Only our own cells move.
"""

import builtins
import re
from collections import defaultdict
from copy import deepcopy

from tensorkata_course.notebook.recognise import find_work
from tensorkata_course.notebook.render import Json, shared_notebook
from tensorkata_course.notebook.transplant import Graft, transplant
from tensorkata_course.sources.cells import SETUP_ID
from tensorkata_course.sources.lesson import Lesson
from tensorkata_grader.intake import Cell, Choice, Scores, Submission

# nbgrader's cell checks the variable that has the exercise's name, whatever the student's own call was given.
CHECKED_ELSEWHERE = 'from tensorkata_course.learner import check, passed_answer\n\n{name} = passed_answer("{name}")'


def rebuild(lesson: Lesson, notebook: Json, language: str) -> Json:
    """`rebuild_with` no more than can be told without running anything."""
    return rebuild_with(lesson, find_work(lesson, notebook), Scores(), attachments_in(notebook), language)


def rebuild_with(lesson: Lesson, work: Submission, scores: Scores, pictures: dict[int, Json], language: str) -> Json:
    """The class's notebook in `language`, with `work` on it and no outputs."""
    fresh = deepcopy(shared_notebook(lesson, language, "classroom"))
    holders = _holders(work)
    following: dict[int, list[Graft]] = defaultdict(list)
    last: list[Graft] = []
    for name in lesson.exercise_ids:
        choice, check = scores.choices.get(name), Graft(f"{name}-check", {}, is_ours=True)
        answer, checked_after = _answer_and_check(work, name, choice)
        if answer.role in (None, name) and all(answer is not cell for cell in holders.values()):
            holders[name] = answer
        if choice and choice.passed and choice.caller and not choice.caller.untouched:
            last += [Graft(None, {"cell_type": "code", "source": CHECKED_ELSEWHERE.format(name=name)}), check]
        elif (late := work.answers[name]).ready > late.moment and checked_after is work.cells[late.ready]:
            following[id(checked_after)] += [Graft(None, {"cell_type": "code", "source": answer.code}), check]
        else:
            following[id(checked_after)].append(check)
        del holders[f"{name}-check"]
    roles = {id(cell): role for role, cell in holders.items()}
    gathered = {cell for cells in work.written_in.values() for cell in cells if cell.cell_type != "code"}
    needs_repair = not scores.choices or any(item.passed and not item.caller for item in scores.choices.values())

    grafts: list[Graft] = []
    for cell in work.cells:
        role, after = roles.get(id(cell)), following[id(cell)]
        if role in work.written and (words := work.written[role]):
            found = [pictures.get(source.number, {}) for source in work.written_in[role]]
            grafts.append(Graft(role, _markdown(words, found)))
        elif role and role != SETUP_ID and not cell.number and cell.cell_type == "code" and not needs_repair:
            # No answer lacks it, and in its place it might change a variable or the numbers in `Out`.
            (grafts if role in work.answers else last).append(Graft(role, {}, is_ours=True))
        elif role and (work.is_replaceable(cell) or not _can_be_edited(role, cell, work)):
            grafts.append(Graft(role, {}, is_ours=True))
            if not cell.untouched and cell not in gathered:
                grafts.append(Graft(None, _own_cell(cell, work, pictures)))
        elif role:
            grafts.append(Graft(role, {"cell_type": "code", "source": cell.code}))
        elif cell not in work.needed and (cell in scores.stopped or (needs_repair and _spoils_names(cell, work))):
            fence = "````" + max(re.findall("`+", cell.source), default="")
            grafts.append(Graft(None, _markdown(f"{fence}python\n{cell.source}\n{fence}", [])))
        elif cell not in gathered and not (
            _is_spare(cell, work) and (needs_repair or after or cell.cell_type != "code")
        ):
            grafts.append(Graft(None, _own_cell(cell, work, pictures)))
        grafts += after
    return transplant(_with_setup_first(grafts + last), fresh)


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


def _spoils_names(cell: Cell, work: Submission) -> bool:
    """Whether a scratch cell reuses the name of an exercise or a built-in, or one that the setup cell defines."""
    ours = work.blueprint.by_id[SETUP_ID].parsed
    bound = (name for item in cell.parsed.statements for name in item.binds)
    is_scratch = cell.role is None and cell.cell_type == "code"
    return is_scratch and any(name in work.answers or hasattr(builtins, name) or ours.binds(name) for name in bound)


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
