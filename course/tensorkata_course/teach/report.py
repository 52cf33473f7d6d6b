"""One page on the whole class, for the instructor."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from markupsafe import Markup

from tensorkata_course.checking.verdict_card import verdict_card
from tensorkata_course.files import write_atomically
from tensorkata_course.language import ENGLISH, using_language
from tensorkata_course.sources.folder import FolderLesson
from tensorkata_course.sources.lesson import Lesson
from tensorkata_course.teach.classroom import Classroom
from tensorkata_course.teach.dates import show_time
from tensorkata_course.teach.pages import lesson_html, render_page
from tensorkata_course.teach.similarity import MIN_STATEMENTS, find_likenesses
from tensorkata_course.teach.standings import Ledger, Standing
from tensorkata_course.teach.summary import Summary, counted

MAX_BARS = 25
MAX_MISCONCEPTIONS = 10


def write_report(classroom: Classroom, lessons: Sequence[FolderLesson], output: Path) -> Summary:
    sections = [_section(classroom.settle(lesson)) for lesson in lessons]
    # Leave out the lessons that nobody has handed in yet.
    sections = [section for section in sections if len(section["missing"]) < section["students"]] or sections
    page = render_page(
        "report.html",
        language=ENGLISH,
        title=f"Class report: {classroom.folder.root.name}",
        lessons=sections,
        least=MIN_STATEMENTS,
    )
    write_atomically(output, page)
    return Summary(f"{output}: {counted(sum(section['graded'] for section in sections), 'graded submission')}.")


def _section(ledger: Ledger) -> dict[str, Any]:
    folder, lesson, assignment, found = ledger.folder, ledger.lesson, ledger.assignment, ledger.in_state("graded")
    scores = [item.score for item in found if item.score is not None]
    results = {item.student.label: item.result for item in found if item.result}
    headings = {name: lesson_html(lesson.heading(f"{name}.task", ENGLISH), inline=True) for name in lesson.exercise_ids}
    # A group's members have one notebook, which is no likeness.
    shared = ledger.findings.owners.shared
    authors = {shared.get(item.student.id, item.student.id): item.student.label for item in found if item.result}
    likenesses = [
        likeness
        for name in lesson.exercise_ids
        for likeness in find_likenesses(
            lesson, name, {who: results[who].answers.get(name, "") for who in authors.values()}
        )
    ]
    return {
        "name": lesson.name,
        "heading": lesson_html(lesson.title(ENGLISH), inline=True),
        "due": assignment.due and show_time(assignment.due, folder.zone),
        "max_score": assignment.max_score,
        "students": len(ledger.standings),
        "graded": len(scores),
        "undiagnosed": sum(bool(item.submission and not item.result) for item in found),
        "median": statistics.median(scores) if scores else 0,
        "mean": statistics.fmean(scores) if scores else 0,
        "awaiting": sum(item.awaiting > 0 for item in found),
        "histogram": histogram(scores, assignment.max_score),
        "headings": headings,
        "outcomes": {name: _outcomes(name, found) for name in lesson.exercise_ids},
        "misconceptions": _misconceptions(lesson, found),
        "alike": _alike(lesson, found),
        "missing": [item.student for item in ledger.in_state("missing")],
        "ungraded": ledger.in_state("not graded", "changed since grading"),
        "held": ledger.in_state("held"),
        "late": [item for item in found if item.days_late],
        "concerns": [(who, concern) for who, result in results.items() for concern in result.concerns],
        "likenesses": sorted(likenesses, key=lambda likeness: -likeness.statements),
    }


def histogram(scores: list[float], max_score: float) -> list[tuple[str, int]]:
    """Bars a whole number of points wide, with their labels. Extra credit counts in the last."""
    top = math.floor(max_score)
    width = math.ceil((top + 1) / MAX_BARS)
    counts = Counter(int(min(score, top) // width) for score in scores)
    spans = [(start, min(start + width - 1, top)) for start in range(0, top + 1, width)]
    return [(str(low) if low == high else f"{low}–{high}", counts[low // width]) for low, high in spans]


def _outcomes(exercise: str, found: list[Standing]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for item in found:
        if item.result and (verdict := item.result.verdict(exercise)):
            counts[verdict.status] += 1
        elif item.submission and (grade := item.submission.grades.get(f"{exercise}-check")):
            counts["passed" if grade.auto else "failed"] += 1
    return counts


def _misconceptions(lesson: Lesson, found: list[Standing]) -> list[dict[str, Any]]:
    made: dict[tuple[str, str], list[str]] = defaultdict(list)
    for item in found:
        for exercise in lesson.exercise_ids:
            if item.result and (verdict := item.result.verdict(exercise)) and verdict.mistake:
                made[exercise, verdict.mistake].append(item.student.label)
    commonest = sorted(made.items(), key=lambda entry: (-len(entry[1]), lesson.exercise_ids.index(entry[0][0])))
    return [
        {
            "exercise": exercise,
            "id": mistake,
            "students": students,
            "explanation": lesson_html(lesson.text(f"{exercise}.mistake.{mistake}", ENGLISH)),
        }
        for (exercise, mistake), students in commonest[:MAX_MISCONCEPTIONS]
    ]


def _alike(lesson: Lesson, found: list[Standing]) -> list[dict[str, Any]]:
    """Answers with no known mistake that fail the same cases in the same way."""
    groups: dict[tuple[str, str], list[Standing]] = defaultdict(list)
    for item in found:
        for exercise in lesson.exercise_ids:
            if item.result and (verdict := item.result.verdict(exercise)) and verdict.behaviour and not verdict.mistake:
                groups[exercise, verdict.behaviour].append(item)
    shown = []
    for (exercise, _behaviour), members in sorted(groups.items(), key=lambda entry: -len(entry[1])):
        results = [item.result for item in members if item.result]
        shortest = min(results, key=lambda result: len(result.answers[exercise]))
        if len(members) > 1 and (verdict := shortest.verdict(exercise)):
            with using_language(ENGLISH):
                card = Markup(verdict_card(verdict, lesson, offer_hint=False).html())
            students = [item.student.label for item in members]
            shown.append({"exercise": exercise, "students": students, "card": card, "code": shortest.answers[exercise]})
    return shown[:MAX_MISCONCEPTIONS]
