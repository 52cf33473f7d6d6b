"""The hidden test that stock `nbgrader autograde` runs."""

import os
from pathlib import Path
from typing import Any

from IPython.display import clear_output

from tensorkata_course.checking.api import announce
from tensorkata_course.teach.folder import ClassFolder
from tensorkata_grader import judge_answer

__all__ = ["check_hidden"]

# Set for the kernel, as a student's code may change the current folder.
CLASS_VARIABLE = "TENSORKATA_CLASS"


def check_hidden(lesson: str, exercise: str, answer: Any) -> None:
    """`check`, with the class's hidden cases too.

    Stock feedback shows this call, so the seed is no argument: it comes from the class that the notebook lies in.
    """
    folder = ClassFolder.around(Path(os.environ.get(CLASS_VARIABLE) or Path.cwd()))
    found = folder.lesson(lesson)
    verdict = judge_answer(found.key(exercise, folder.seed), answer)
    clear_output()  # one verdict, in place of the public check's
    announce(verdict, found)
