"""Load answers from a saved notebook, in this process. They are found as the grader finds them."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any

from tensorkata_course.grading.stand_ins import stand_in
from tensorkata_course.notebook.setup_cell import setup_names
from tensorkata_grader import Key, Verdict
from tensorkata_grader.intake import Submission, load_answer


@contextmanager
def silenced() -> Iterator[None]:
    """A `print` left in a part would run thousands of times."""
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        yield


def saved_answer(work: Submission, key: Key) -> tuple[Any, Verdict]:
    with silenced(), stand_in():
        return load_answer(work, key, setup_names())
