"""Where each part comes from, and whether it passes its check."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

from tensorkata_course.capstone.parts import BORROWED, Function
from tensorkata_course.capstone.saved import saved_answer
from tensorkata_course.errors import UserError
from tensorkata_course.language import _
from tensorkata_course.notebook.read import UnreadableNotebook, read_notebook
from tensorkata_course.notebook.recognise import find_work
from tensorkata_course.sources.catalogue import lesson_with
from tensorkata_course.sources.folder import FolderLesson
from tensorkata_grader import Exercise, Verdict, judge_answer


@dataclass(frozen=True)
class Part:
    """The learner's own if it has a `verdict`. Otherwise `function` is borrowed, and `reason` says why."""

    name: str
    function: Function
    verdict: Verdict | None = None
    reason: str = ""
    file: str = ""

    @property
    def is_failing(self) -> bool:
        return self.verdict is not None and self.verdict.status == "failed"


def reference_for(name: str) -> Function:
    return BORROWED.get(name) or cast(Exercise, lesson_with(name).exercises[name]).reference


def borrowed(name: str, reason: str) -> Part:
    return Part(name, reference_for(name), reason=reason)


def not_attempted(name: str) -> Part:
    return borrowed(name, _("not attempted yet"))


def checked(name: str, answer: Any) -> Part:
    return _own_if_attempted(name, answer, judge_answer(lesson_with(name).key(name), answer))


def _own_if_attempted(name: str, answer: Any, verdict: Verdict, file: str = "") -> Part:
    return not_attempted(name) if verdict.status == "not_attempted" else Part(name, answer, verdict, file=file)


def from_folder(folder: Path, names: Sequence[str]) -> Iterator[Part]:
    by_lesson: dict[FolderLesson, list[str]] = {}
    for name in names:
        by_lesson.setdefault(lesson_with(name), []).append(name)
    for lesson, its_names in by_lesson.items():
        path = folder / f"{lesson.name}.ipynb"
        try:
            work = find_work(lesson, read_notebook(path))
        except UserError as error:
            cause = error.cause if isinstance(error, UnreadableNotebook) else str(error)
            reason = cause if path.exists() else _("the notebook is not in this folder")
            yield from (borrowed(name, reason) for name in its_names)
        else:
            yield from (_own_if_attempted(name, *saved_answer(work, lesson.key(name)), path.name) for name in its_names)
