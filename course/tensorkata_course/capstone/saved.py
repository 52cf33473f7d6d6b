"""Load answers from a saved notebook, in this process. Only the statements that an answer needs are run."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any

import numpy as np

import tensorkata as tk
from tensorkata_course import explore
from tensorkata_course.grading.blueprint import understand
from tensorkata_course.grading.reading import read_notebook
from tensorkata_course.sources.lesson import Lesson
from tensorkata_grader import Outcome
from tensorkata_grader.outcome import Report
from tensorkata_grader.rules import Rules
from tensorkata_grader.sandbox.job import Program
from tensorkata_grader.sandbox.namespace import Attempt, Namespace
from tensorkata_grader.stubs import is_untouched
from tensorkata_grader.watch import Watch


class _Idle:
    """Stands in for whatever would act on this notebook or its folder: checks, displays, magics, commands."""

    def __call__(self, *args: Any, **kwargs: Any) -> "_Idle":
        return self

    def __getattr__(self, name: str) -> "_Idle":
        return self


IDLE_NAMES = ("check", "explain", "hint", "setup", "solution", "display", "get_ipython", "input")
PRELUDE = {"np": np, "tk": tk, "explore": explore} | dict.fromkeys(IDLE_NAMES, _Idle())


def _watched(attempt: Attempt) -> Outcome | None:
    """There is no process to kill here, so a statement that never ends is stopped by counting its steps."""
    watch = Watch(Rules(()), None)
    failure: Outcome | None = watch.run(attempt)
    if failure and failure.error == KeyboardInterrupt.__name__:
        raise KeyboardInterrupt
    return Outcome(stopped="endless") if watch.stopped else failure


@contextmanager
def silenced() -> Iterator[None]:
    """A `print` left in a part would run thousands of times."""
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        yield


class SavedNotebook:
    def __init__(self, path: Path, lesson: Lesson) -> None:
        self._lesson = lesson
        self._submission = understand(lesson, read_notebook(path))

    def answer(self, name: str) -> Any:
        """The answer that a grader would count, or else a `Report` that says why there is none."""
        reports: list[tuple[bool, bool, Report]] = []
        for candidate in self._submission.candidates[name]:
            found = _run(candidate.attempt, name) if isinstance(candidate.attempt, Program) else candidate.attempt
            if is_untouched(found, name, self._lesson.stub(name)):
                found = Report(untouched=True)
            if isinstance(found, Report):
                reports.append((not candidate.is_real, candidate.cell.role != name, found))
            elif candidate.is_real or all(not_real for not_real, *_rest in reports):
                return found
        return min(reports, key=lambda ranked: ranked[:2])[2]


def _run(program: Program, name: str) -> Any:
    # A namespace takes over `__main__`, which here belongs to the capstone's own notebook.
    main = sys.modules["__main__"]
    try:
        with silenced():
            namespace = Namespace(PRELUDE, program, lambda step: None)
            failure = namespace.run(_watched)
    finally:
        sys.modules["__main__"] = main
    if failure is None and name not in namespace.names:
        failure = Outcome(error="NameError", stopped="cell_failed", message=f"name {name!r} is not defined")
    return Report(fatal=failure) if failure else namespace.names[name]
