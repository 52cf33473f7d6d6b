"""Find a lesson, an exercise or a language from what a user typed."""

from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache
from pathlib import Path

from tensorkata_course.errors import UserError
from tensorkata_course.language import _, available_languages, match_language
from tensorkata_course.sources.faults import read_source
from tensorkata_course.sources.folder import BUILT_IN_FOLDER, FolderLesson


@cache
def built_in_lessons() -> dict[str, FolderLesson]:
    return {path.parent.name: FolderLesson(path.parent) for path in sorted(BUILT_IN_FOLDER.glob("*/lesson.py"))}


def find_lesson(name: str) -> FolderLesson:
    """One of ours by name or number, or an author's by the path of its folder."""
    for known, lesson in built_in_lessons().items():
        if name.lower() == known or name.zfill(2) == known.partition("_")[0]:
            return lesson
    if (Path(name) / "lesson.py").is_file():
        return FolderLesson(Path(name))
    raise UserError(_("There is no lesson {name}.").format(name=repr(name)) + suggestion(name, built_in_lessons()))


def lesson_with(exercise: str) -> FolderLesson:
    """The built-in lesson that has this exercise or question."""
    for lesson in built_in_lessons().values():
        if f"] {exercise}\n" in read_source(lesson.folder / "lesson.py") and exercise in _graded_ids(lesson):
            return lesson
    known = [name for lesson in built_in_lessons().values() for name in _graded_ids(lesson)]
    raise UserError(_("There is no exercise {name}.").format(name=repr(exercise)) + suggestion(exercise, known))


def _graded_ids(lesson: FolderLesson) -> list[str]:
    return lesson.exercise_ids + lesson.question_ids


def find_language(name: str) -> str:
    if language := match_language(name):
        return language
    message = _("There is no language {name}. Choose from: {choices}.")
    raise UserError(message.format(name=repr(name), choices=", ".join(available_languages())))


def suggestion(name: str, known: Iterable[str]) -> str:
    close = get_close_matches(name, list(known), n=1)
    return " " + _("Did you mean {name}?").format(name=repr(close[0])) if close else ""
