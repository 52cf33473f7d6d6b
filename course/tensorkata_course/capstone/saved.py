"""Load answers from a saved notebook, in this process. They are found as the grader finds them."""

from typing import Any

from tensorkata_course.grading.stand_ins import stand_in
from tensorkata_course.notebook.setup_cell import setup_names
from tensorkata_course.training.steps import silenced
from tensorkata_grader import Key, Verdict
from tensorkata_grader.intake import Submission, load_answer


def saved_answer(work: Submission, key: Key) -> tuple[Any, Verdict]:
    with silenced(), stand_in():
        return load_answer(work, key, setup_names())
