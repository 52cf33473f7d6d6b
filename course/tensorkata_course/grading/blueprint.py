"""Describe a lesson to the grader, which knows none."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from tensorkata_course.build.notebooks import Audience, Json, render_notebook
from tensorkata_course.errors import UserError
from tensorkata_course.language import _, available_languages
from tensorkata_course.sources.cells import SETUP_ID
from tensorkata_course.sources.folder import BUILT_IN_FOLDER, FolderLesson
from tensorkata_course.sources.handout import IN_SETUP_CELL
from tensorkata_course.sources.lesson import Lesson
from tensorkata_grader import wire
from tensorkata_grader.intake.cells import Blueprint, Cell
from tensorkata_grader.intake.submission import MAX_CHARACTERS, MAX_STATEMENTS, Submission, TooMuchCode
from tensorkata_grader.sandbox.job import Limits, Setting

AUDIENCES: tuple[Audience, ...] = ("classroom", "learner")
# The setup cell's names. In a sandbox nobody is looking, so those that only show something do nothing.
PRELUDE = """\
import numpy as np
import tensorkata as tk
import tensorkata_course as _course
from tensorkata_course import explore

def _nothing(*args, **kwargs):
    pass

check = explain = hint = setup = solution = _nothing
vars(_course).update(dict.fromkeys(["check", "explain", "hint", "setup", "solution"], _nothing))
vars(explore).update(dict.fromkeys(explore.__all__, _nothing))
"""


@lru_cache(maxsize=64)
def edition(lesson: Lesson, language: str, audience: Audience = "classroom") -> Json:
    """Shared between callers: do not change it."""
    return render_notebook(lesson, language, audience)


@lru_cache(maxsize=16)
def blueprint_of(lesson: Lesson) -> Blueprint:
    editions = [edition(lesson, language, audience) for language in available_languages() for audience in AUDIENCES]
    original = edition(lesson, lesson.languages[0])["cells"]
    cells = [Cell(0, cell["cell_type"], _bare(cell["source"]), cell["id"], untouched=True) for cell in original]
    wordings = {_bare(cell["source"]).strip(): cell["id"] for notebook in editions for cell in notebook["cells"]}
    return Blueprint(cells, wordings, lesson.exercise_ids, lesson.question_ids, SETUP_ID)


def understand(lesson: Lesson, notebook: Json) -> Submission:
    cells = [cell | {"source": _bare(cell["source"])} for cell in notebook["cells"]]
    try:
        return Submission(cells, blueprint_of(lesson))
    except TooMuchCode as error:
        message = _("The notebook holds more than {characters} characters or {statements} statements.")
        raise UserError(message.format(characters=MAX_CHARACTERS, statements=MAX_STATEMENTS)) from error


def _bare(source: str) -> str:
    """Without the handout, which is long and never believed, and without what no file could store."""
    return IN_SETUP_CELL.sub('handout=""', source).encode("utf-8", "replace").decode("utf-8")


def setting_for(lesson: Lesson, seed: str | None, private: Iterable[Path], limits: Limits) -> Setting:
    trials = {name: wire.dumps(lesson.key(name, seed).trial) for name in lesson.exercise_ids}
    sources = [BUILT_IN_FOLDER, *([lesson.folder] if isinstance(lesson, FolderLesson) else [])]
    return Setting(trials, PRELUDE, tuple(str(folder.resolve()) for folder in (*sources, *private)), limits)
