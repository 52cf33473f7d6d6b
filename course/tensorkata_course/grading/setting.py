"""What the sandbox needs to know of a lesson."""

from collections.abc import Iterable
from pathlib import Path

from tensorkata_course.notebook.setup_cell import COURSE_NAMES, IMPORTS
from tensorkata_course.sources.folder import FolderLesson
from tensorkata_course.sources.lesson import Lesson
from tensorkata_grader import wire
from tensorkata_grader.sandbox import Limits, Setting

# Nobody is looking, so the course's functions do nothing, even where a cell imports them again.
PRELUDE = f"""\
{IMPORTS}
import tensorkata_course as _course

def _nothing(*args, **kwargs):
    pass

vars(explore).update(dict.fromkeys(explore.__all__, _nothing))
for _name in {COURSE_NAMES}:
    if callable(globals()[_name]):
        globals()[_name] = vars(_course)[_name] = _nothing
"""


def setting_for(lesson: Lesson, seed: str | None, private: Iterable[Path], limits: Limits) -> Setting:
    trials = {name: wire.dumps(lesson.key(name, seed).trial) for name in lesson.exercise_ids}
    folders = [*private, lesson.folder] if isinstance(lesson, FolderLesson) else private
    hidden = tuple(str(folder.resolve()) for folder in folders)
    return Setting(trials, PRELUDE, hidden, ("tensorkata_course.lessons",), limits)
