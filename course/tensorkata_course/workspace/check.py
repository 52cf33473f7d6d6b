"""Check a learner's saved notebooks, exactly as a class's are graded but for the hidden cases."""

import json
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from tensorkata_course.card import CardPart, parts_text
from tensorkata_course.checking.finding_words import finding_parts
from tensorkata_course.checking.repairs import where_to_change
from tensorkata_course.checking.verdict_card import verdict_card
from tensorkata_course.errors import UserError
from tensorkata_course.grading.batch import Graded, Unreadable, grade_files
from tensorkata_course.grading.closer_look import CloserLook
from tensorkata_course.grading.notes import note_lines
from tensorkata_course.language import _, ngettext, using_language
from tensorkata_course.notebook.read import UnreadableNotebook, read_notebook
from tensorkata_course.notebook.recognise import identify
from tensorkata_course.progress_bar import with_progress_bar
from tensorkata_course.sources.handout import Handout
from tensorkata_course.sources.lesson import Lesson
from tensorkata_course.workspace.recording import record_if_in_workspace

PASSED, FAILED, UNREADABLE = 0, 1, 2


def check_notebooks(paths: Sequence[Path], *, as_json: bool, why: bool = False) -> int:
    """Returns the exit status. A notebook that cannot be read does not stop the others."""
    status = PASSED
    for number, path in enumerate(paths):
        try:
            lesson, graded = _grade(path, as_json, why)
        except UserError as error:
            print(error if isinstance(error, UnreadableNotebook) else f"{path}: {error}", file=sys.stderr)
            status = UNREADABLE
            continue
        verdicts = graded.verdicts.values()
        record_if_in_workspace(path.absolute().parent, lesson, *verdicts)
        if number > 0 and not as_json:
            print()
        print(_as_json(lesson, graded, why) if as_json else _as_text(lesson, graded), flush=True)
        status = max(status, PASSED if all(verdict.status == "passed" for verdict in verdicts) else FAILED)
    return status


def _grade(path: Path, as_json: bool, why: bool) -> tuple[Lesson, Graded]:
    lesson, language, classroom = identify(read_notebook(path))
    closer = CloserLook(fresh=True, repairs=why, borrow=not (classroom or isinstance(lesson, Handout)))
    results = grade_files(lesson, [path], jobs=1, language=language, closer=closer if why or not as_json else None)
    (result,) = with_progress_bar(results, 1, path.name) if why else results
    if isinstance(result, Unreadable):
        raise UnreadableNotebook(path, result.cause)
    return lesson, result


def _totals(graded: Graded) -> dict[str, int]:
    verdicts = graded.verdicts.values()
    return {"score": sum(item.score for item in verdicts), "max_score": sum(item.max_score for item in verdicts)}


def _as_json(lesson: Lesson, graded: Graded, why: bool) -> str:
    exercises: list[dict[str, Any]] = [
        {"id": name, "status": item.status, "score": item.score, "max_score": item.max_score, "mistake": item.mistake}
        for name, item in graded.verdicts.items()
    ]
    with using_language(graded.language):
        for exercise in exercises:
            if why and exercise["status"] == "failed":
                exercise["findings"] = _findings(lesson, graded, exercise["id"])
    return json.dumps({"lesson": lesson.name, **_totals(graded), "exercises": exercises})


def _findings(lesson: Lesson, graded: Graded, name: str) -> list[dict[str, Any]]:
    verdict, typed, found = graded.verdicts[name], graded.code[name].split("\n"), []
    for finding in verdict.findings:
        number = finding.values.get("number", 0)
        is_in_cell = 0 < number <= len(typed) and typed[number - 1].strip() == finding.values["line"]
        text = parts_text(finding_parts(finding, verdict, lesson))
        found.append({"kind": finding.kind, "text": text, "lines": [number] if is_in_cell else [], "mended": None})
    if repair := graded.mended.get(name):
        text = parts_text(_repair_parts(graded, name))
        found.append({"kind": "repair", "text": text, "lines": list(repair.lines), "mended": repair.mended})
    return found


def _repair_parts(graded: Graded, name: str) -> list[CardPart]:
    repair = graded.mended.get(name)
    return (
        where_to_change(repair.lines, repair.is_addition, graded.code[name], graded.verdicts[name].tried)
        if repair
        else []
    )


def _card_text(lesson: Lesson, graded: Graded, name: str) -> str:
    card = verdict_card(graded.verdicts[name], lesson, offer_hint=False)
    return replace(card, parts=card.parts + _repair_parts(graded, name)).text()


def _as_text(lesson: Lesson, graded: Graded) -> str:
    totals = _totals(graded)
    with using_language(graded.language):
        cards = [_card_text(lesson, graded, name) for name in graded.verdicts]
        notes = [_("Note: {note}").format(note=line) for line in note_lines(graded.notes)]
        total = ngettext("{score} of {max_score} point", "{score} of {max_score} points", totals["max_score"])
        return "\n".join([f"{graded.path}: {lesson.title(graded.language)}", *cards, *notes, total.format(**totals)])
