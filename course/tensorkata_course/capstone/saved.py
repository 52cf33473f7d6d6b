"""Load answers from a saved notebook, in this process. They are found as the grader finds them."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any

from tensorkata_course.grading.stand_ins import stand_in
from tensorkata_course.notebook.setup_cell import COURSE_NAMES, setup_names
from tensorkata_grader import Key, Verdict
from tensorkata_grader.intake import Submission, load_answer


class _Idle:
    """Stands in for whatever would act on this notebook or its folder: checks, displays, magics, commands."""

    def __call__(self, *args: Any, **kwargs: Any) -> "_Idle":
        return self

    def __getattr__(self, name: str) -> "_Idle":
        return self


@contextmanager
def silenced() -> Iterator[None]:
    """A `print` left in a part would run thousands of times."""
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        yield


def saved_answer(work: Submission, key: Key) -> tuple[Any, Verdict]:
    idle = dict.fromkeys((*COURSE_NAMES, "display", "get_ipython", "input"), _Idle())
    with silenced(), stand_in():
        return load_answer(work, key, setup_names() | idle)
