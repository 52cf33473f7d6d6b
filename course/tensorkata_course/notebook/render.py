"""Lay a lesson out as a notebook. Plain dictionaries in nbformat 4.5, so that nothing slow is imported."""

import json
from functools import lru_cache
from typing import Any, Literal

from tensorkata_course.language import _, ngettext, using_language
from tensorkata_course.notebook.installer import installer, notice
from tensorkata_course.notebook.setup_cell import setup_source, with_installer
from tensorkata_course.sources.cells import SETUP_ID, LessonCell
from tensorkata_course.sources.handout import Handout, pack
from tensorkata_course.sources.lesson import QUESTION_POINTS, Lesson
from tensorkata_grader.intake import checksum

Json = dict[str, Any]
Audience = Literal["learner", "classroom", "solution"]

NOTEBOOK_FORMAT = 1
KERNEL: Json = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}
MAY_RAISE = "raises-exception"
# A cell whose id starts so reads the notebooks beside it. The build has none there and nbval has all the solutions,
# so only `build --check` can compare its output.
READS_WORKSPACE, OUTPUT_VARIES = "workspace-", "nbval-ignore-output"
# What a cell whose id starts so shows depends on whether PyTorch is installed, so the build does not run it.
TRIES_PYTORCH, NOT_BUILT = "pytorch-", "tries-pytorch"


def render_notebook(lesson: Lesson, language: str, audience: Audience = "learner") -> Json:
    with using_language(language):
        numbers = {name: number for number, name in enumerate(lesson.exercise_ids, 1)}
        opening, *rest = (_cells_for(cell, lesson, language, audience, numbers) for cell in lesson.cells)
        setup = _setup_cell(lesson, language, audience)
        cells = [*opening, setup, *(cell for group in rest for cell in group)]
        first_aid = installer() if audience == "classroom" or not lesson.is_built_in else notice()
    about = {"format": NOTEBOOK_FORMAT, "lesson": lesson.name, "language": language}
    edition = checksum(" ".join(cell["id"] + cell["source"] for cell in cells))
    # It is no part of the edition, so that a class can change it without handing out another.
    setup["source"] = with_installer(setup["source"], first_aid)
    return {
        "cells": cells,
        "metadata": KERNEL | {"tensorkata": about | {"classroom": audience == "classroom", "edition": edition}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }


@lru_cache(maxsize=64)
def shared_notebook(lesson: Lesson, language: str, audience: Audience) -> Json:
    """`render_notebook`, kept for the next caller: do not change it."""
    return render_notebook(lesson, language, audience)


def notebook_text(notebook: Json) -> str:
    """As Jupyter itself would save it."""
    cells = [
        cell | {"source": cell["source"].splitlines(keepends=True)} if isinstance(cell["source"], str) else cell
        for cell in notebook["cells"]
    ]
    return json.dumps(notebook | {"cells": cells}, indent=1, sort_keys=True, ensure_ascii=False) + "\n"


def question_placeholder() -> str:
    return "*" + _("Double-click here and write your answer in place of this line.") + "*"


def _cells_for(
    cell: LessonCell, lesson: Lesson, language: str, audience: Audience, numbers: dict[str, int]
) -> list[Json]:
    solved = audience == "solution"
    if cell.kind == "text":
        text = lesson.text(cell.id, language)
        if audience == "learner" and lesson.is_built_in and cell == _last_text(lesson):
            text += "\n\n> " + _("For new problems on this lesson, run `practice()` in a new cell.")
        return [handed_out_cell("markdown", cell.id, text)]
    if cell.kind == "question":
        notes = [_points(QUESTION_POINTS)]
        if audience == "learner" and lesson.is_built_in:
            notes.append(_("Afterwards, mark it yourself with `{call}`.").format(call=f'mark("{cell.id}")'))
        elif audience == "learner":
            notes.append(_("Afterwards, compare with `{call}`.").format(call=f'solution("{cell.id}")'))
        grading = _grading(cell.id, solution=True, points=QUESTION_POINTS)
        answer = handed_out_cell("markdown", cell.id, question_placeholder(), grading)
        if solved:
            answer["source"] = lesson.text(f"{cell.id}.answer", language)
        return [_task(cell, lesson, language, _("In your own words"), notes), answer]
    if cell.kind == "exercise":
        points = lesson.points(cell.id)
        notes = [_points(points), *_prohibitions(lesson.forbidden(cell.id))]
        check = _grading(f"{cell.id}-check", points=points) | ({} if solved else {"tags": [MAY_RAISE]})
        answer = handed_out_cell("code", cell.id, lesson.stub(cell.id, language), _grading(cell.id, solution=True))
        return [
            _task(cell, lesson, language, _("Exercise {number}").format(number=numbers[cell.id]), notes),
            answer | {"source": cell.solved} if solved else answer,
            handed_out_cell("code", f"{cell.id}-check", f'check("{cell.id}", {cell.id})', check),
        ]
    tags = []
    if cell.kind == "error" or (cell.kind == "yours" and not solved):
        tags.append(MAY_RAISE)
    if cell.id.startswith(READS_WORKSPACE):
        tags.append(OUTPUT_VARIES)
    if cell.id.startswith(TRIES_PYTORCH):
        tags += [OUTPUT_VARIES, NOT_BUILT]
    return [handed_out_cell("code", cell.id, cell.source, {"tags": tags} if tags else {})]


def _last_text(lesson: Lesson) -> LessonCell:
    return next(cell for cell in reversed(lesson.cells) if cell.kind == "text")


def _task(cell: LessonCell, lesson: Lesson, language: str, label: str, notes: list[str]) -> Json:
    body = lesson.text(f"{cell.id}.task", language).partition("\n")[2].strip()
    heading = f"### {label} · {lesson.heading(f'{cell.id}.task', language)}"
    return handed_out_cell("markdown", f"{cell.id}-task", f"{heading}\n\n{body}\n\n> {' · '.join(notes)}")


def _points(points: int) -> str:
    return ngettext("{count} point", "{count} points", points).format(count=points)


def _prohibitions(forbidden: tuple[str, ...]) -> list[str]:
    """Written from the specification, so that a check never enforces a rule that its task left out."""
    rules = {"loops": _("No Python loops"), "recursion": _("No recursion")}
    ours = [entry.removeprefix("tensorkata.") for entry in forbidden if entry.startswith("tensorkata.")]
    in_both = [name for name in ours if f"torch.{name}" in forbidden and "*" not in name]
    said = {*rules, *(f"{library}.{name}" for library in ("tensorkata", "torch") for name in in_both)}
    parts = (entry.partition(".*") for entry in forbidden if entry not in said)
    names = [f"`{attribute}` ({package})" if attribute else f"`{package}`" for package, _star, attribute in parts]
    if in_both:
        names.insert(0, ", ".join(f"`{name}`" for name in in_both) + " (tensorkata, torch)")
    notes = [text for rule, text in rules.items() if rule in forbidden]
    return notes + ([_("Not allowed here: {names}").format(names=", ".join(names))] if names else [])


def _setup_cell(lesson: Lesson, language: str, audience: Audience) -> Json:
    arguments = [json.dumps(lesson.name), f'language="{language}"']
    metadata = _grading(SETUP_ID)
    if audience == "classroom":
        arguments.append("classroom=True")
    if not lesson.is_built_in:
        arguments.append(f'handout="{lesson.packed if isinstance(lesson, Handout) else pack(lesson)}"')
    if audience == "classroom" or not lesson.is_built_in:  # it is long, and nothing for a student to read
        metadata["jupyter"] = {"source_hidden": True}
    return handed_out_cell("code", SETUP_ID, setup_source(arguments), metadata)


def _grading(grade_id: str, *, solution: bool = False, points: int | None = None) -> Json:
    flags = {"grade": points is not None, "solution": solution, "locked": not solution, "task": False}
    scored = {} if points is None else {"points": points}
    return {"nbgrader": {"grade_id": grade_id, "schema_version": 3, **flags, **scored}}


def handed_out_cell(cell_type: str, cell_id: str, source: str, metadata: Json | None = None) -> Json:
    """`handed_out` lets a later edition or another language tell our words from the learner's."""
    ours = {"tensorkata": {"handed_out": checksum(source)}}
    cell: Json = {"cell_type": cell_type, "id": cell_id, "metadata": (metadata or {}) | ours, "source": source}
    return cell | {"execution_count": None, "outputs": []} if cell_type == "code" else cell
