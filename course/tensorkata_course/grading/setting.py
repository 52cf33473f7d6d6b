"""What the sandbox needs to know of a lesson."""

from collections.abc import Iterable
from pathlib import Path

from tensorkata_course.notebook.setup_cell import IMPORTS
from tensorkata_course.sources.folder import FolderLesson
from tensorkata_course.sources.lesson import Lesson
from tensorkata_grader import wire
from tensorkata_grader.sandbox import Limits, Setting

PRELUDE = f"""\
from tensorkata_course.grading.stand_ins import stand_in as _stand_in
_stand_in()
{IMPORTS}
"""


def setting_for(lesson: Lesson, seed: str | None, private: Iterable[Path], limits: Limits) -> Setting:
    trials = {name: wire.dumps(lesson.key(name, seed).trial) for name in lesson.exercise_ids}
    folders = [*private, lesson.folder] if isinstance(lesson, FolderLesson) else private
    hidden = tuple(str(folder.resolve()) for folder in folders)
    return Setting(trials, PRELUDE, hidden, ("tensorkata_course.lessons",), limits)
