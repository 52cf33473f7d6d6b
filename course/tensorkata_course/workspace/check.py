"""Check a learner's saved notebooks, exactly as a class's are graded but for the hidden cases."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path

from tensorkata_course.checking.verdict_card import verdict_card
from tensorkata_course.errors import UserError
from tensorkata_course.grading.batch import Graded, Unreadable, grade_files
from tensorkata_course.grading.notes import note_lines
from tensorkata_course.language import _, ngettext, using_language
from tensorkata_course.notebook.read import UnreadableNotebook, read_notebook
from tensorkata_course.notebook.recognise import identify
from tensorkata_course.sources.lesson import Lesson
from tensorkata_course.workspace.progress import record_if_in_workspace

PASSED, FAILED, UNREADABLE = 0, 1, 2


def check_notebooks(paths: Sequence[Path], *, as_json: bool) -> int:
    """Returns the exit status. A notebook that cannot be read does not stop the others."""
    status = PASSED
    for number, path in enumerate(paths):
        try:
            lesson, graded = _grade(path)
        except UserError as error:
            print(error if isinstance(error, UnreadableNotebook) else f"{path}: {error}", file=sys.stderr)
            status = UNREADABLE
            continue
        verdicts = graded.verdicts.values()
        record_if_in_workspace(path.absolute().parent, lesson, *verdicts)
        if number > 0 and not as_json:
            print()
        print(_as_json(lesson, graded) if as_json else _as_text(lesson, graded), flush=True)
        status = max(status, PASSED if all(verdict.status == "passed" for verdict in verdicts) else FAILED)
    return status


def _grade(path: Path) -> tuple[Lesson, Graded]:
    lesson, language, _classroom = identify(read_notebook(path))
    (result,) = grade_files(lesson, [path], jobs=1, language=language)
    if isinstance(result, Unreadable):
        raise UnreadableNotebook(path, result.cause)
    return lesson, result


def _totals(graded: Graded) -> dict[str, int]:
    verdicts = graded.verdicts.values()
    return {"score": sum(item.score for item in verdicts), "max_score": sum(item.max_score for item in verdicts)}


def _as_json(lesson: Lesson, graded: Graded) -> str:
    exercises = [
        {"id": name, "status": item.status, "score": item.score, "max_score": item.max_score, "mistake": item.mistake}
        for name, item in graded.verdicts.items()
    ]
    return json.dumps({"lesson": lesson.name, **_totals(graded), "exercises": exercises})


def _as_text(lesson: Lesson, graded: Graded) -> str:
    totals = _totals(graded)
    with using_language(graded.language):
        cards = [verdict_card(verdict, lesson, offer_hint=False).text() for verdict in graded.verdicts.values()]
        notes = [_("Note: {note}").format(note=line) for line in note_lines(graded.notes)]
        total = ngettext("{score} of {max_score} point", "{score} of {max_score} points", totals["max_score"])
        return "\n".join([f"{graded.path}: {lesson.title(graded.language)}", *cards, *notes, total.format(**totals)])
