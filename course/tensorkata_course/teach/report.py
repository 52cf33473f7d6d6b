"""One page on the whole class, for the instructor."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from tensorkata_course.checking.verdict_card import verdict_card
from tensorkata_course.files import write_atomically
from tensorkata_course.language import _, current_language, ngettext, using_language
from tensorkata_course.sources.folder import FolderLesson
from tensorkata_course.sources.lesson import Lesson
from tensorkata_course.teach.classroom import Classroom
from tensorkata_course.teach.dates import show_time
from tensorkata_course.teach.pages import card_html, lesson_html, render_page
from tensorkata_course.teach.report_words import outcome_text, points_with_unit, report_words, students_text
from tensorkata_course.teach.review import state_text
from tensorkata_course.teach.similarity import find_likenesses
from tensorkata_course.teach.standings import Ledger, Standing
from tensorkata_course.teach.summary import Summary
from tensorkata_course.teach.term import SIGNS, legend, term_rows

MAX_BARS = 25
MAX_MISCONCEPTIONS = 10
OUTCOMES = ("passed", "partial", "failed", "not_attempted", "unmarked")


def write_report(classroom: Classroom, lessons: Sequence[FolderLesson], output: Path) -> Summary:
    folder = classroom.folder
    with using_language(folder.language):  # a ledger words its doubts as it is made
        ledgers = [classroom.settle(lesson) for lesson in lessons]
        # Leave out the lessons that nobody has handed in yet.
        ledgers = [one for one in ledgers if len(one.in_state("missing", "excused")) < len(one.standings)] or ledgers
        sections = [_section(ledger) for ledger in ledgers]
        page = render_page(
            "report.html",
            language=folder.language,
            title=_("Class report: {name}").format(name=folder.root.name),
            lessons=sections,
            term=term_rows(ledgers, datetime.now(UTC).replace(tzinfo=None)),
            signs=SIGNS,
            legend=legend(),
            words=report_words(),
            students_text=students_text,
        )
    write_atomically(output, page)
    count = sum(section["graded"] for section in sections)
    headline = ngettext("{path}: {count} graded submission.", "{path}: {count} graded submissions.", count)
    return Summary(headline.format(path=output, count=count))


def _section(ledger: Ledger) -> dict[str, Any]:
    folder, lesson, assignment, found = ledger.folder, ledger.lesson, ledger.assignment, ledger.in_state("graded")
    language, excused = current_language(), ledger.in_state("excused")
    scores = [item.score for item in found if item.score is not None]
    results = {item.student.label: item.result for item in found if item.result}
    headings = {name: lesson_html(lesson.heading(f"{name}.task", language), inline=True) for name in lesson.grade_ids}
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
        "heading": lesson_html(lesson.title(language), inline=True),
        "due": assignment.due and _("due {time}").format(time=show_time(assignment.due, folder.zone)),
        "worth": points_with_unit(assignment.max_score),
        "max_score": assignment.max_score,
        "share": _("{count} of {total}").format(count=len(scores), total=len(ledger.standings) - len(excused)),
        "graded": len(scores),
        "undiagnosed": _undiagnosed(found),
        "median": statistics.median(scores) if scores else 0,
        "mean": statistics.fmean(scores) if scores else 0,
        "awaiting": sum(item.awaiting > 0 for item in found),
        "histogram": histogram(scores, assignment.max_score),
        "headings": headings,
        "outcomes": [_pass_rate(ledger, name, found) for name in lesson.grade_ids],
        "misconceptions": _misconceptions(lesson, found),
        "alike": _alike(lesson, found),
        "missing": [item.student for item in ledger.in_state("missing")],
        "ungraded": [
            (item.student, _ungraded(item)) for item in ledger.in_state("not graded", "changed since grading")
        ],
        "excused": [item.student.label for item in excused],
        "held": ledger.in_state("held"),
        "late": [(item.student, text) for item in ledger.standings.values() if (text := _lateness(item))],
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


def _pass_rate(ledger: Ledger, name: str, found: list[Standing]) -> dict[str, Any]:
    grade_id = ledger.lesson.grade_ids[name]
    worth = ledger.assignment.points[grade_id]
    counts = Counter(_outcome(item, name, grade_id, worth) for item in found)
    del counts[None]
    shown = [kind for kind in OUTCOMES if counts[kind] or kind in ("passed", "failed", "not_attempted")]
    total = counts.total()
    return {
        "id": name,
        "is_left_out": not worth,
        "total": total,
        "parts": [(kind, counts[kind], outcome_text(kind, counts[kind])) for kind in shown] if total else [],
        # Blank answers are marked first, so a rate of those marked so far would mislead.
        "percent": round(100 * counts["passed"] / total) if total and not counts["unmarked"] else None,
    }


def _outcome(item: Standing, name: str, grade_id: str, worth: float) -> str | None:
    """None where there is nothing to tell by, as when the whole lesson was given one score."""
    if not item.submission or not (grade := item.submission.grades.get(grade_id)):
        return None
    if not worth:
        return verdict.status if item.result and (verdict := item.result.verdict(name)) else None
    if (score := grade.auto if grade.manual is None else grade.manual) is None:
        return "unmarked"
    if score > 0:
        return "passed" if round(score - worth, 2) >= 0 else "partial"
    return "not_attempted" if item.result and not item.result.answers.get(name) else "failed"


def _lateness(item: Standing) -> str:
    """Empty unless it is late, or is held and may be."""
    days, is_certain = item.days_late, len(item.case.days) == 1
    if item.state in ("missing", "excused") or not (days or (item.state == "held" and not is_certain)):
        return ""
    if is_certain:
        text = ngettext("{count} day", "{count} days", days)
    else:
        text = ngettext("at least {count} day", "at least {count} days", days) if days else _("may be late")
    if item.state != "graded":
        return f"{text.format(count=days)} ({state_text(item.state)})"
    return text.format(count=days) + (f", −{points_with_unit(item.penalty)}" if item.penalty else "")


def _ungraded(item: Standing) -> str:
    if item.state == "not graded":
        return _("handed in, but not graded. `teach grade` grades it or says why not.")
    return _("handed in, but changed since grading. `teach grade` grades it or says why not.")


def _undiagnosed(found: list[Standing]) -> str:
    count = sum(bool(item.submission and not item.result) for item in found)
    text = _("Stock nbgrader graded {count} of these, and records no misconceptions. `teach grade` adds them.")
    return text.format(count=count) if count else ""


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
            "explanation": lesson_html(lesson.text(f"{exercise}.mistake.{mistake}", current_language())),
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
            card = card_html(verdict_card(verdict, lesson, offer_hint=False))
            code = [*shortest.helpers.get(exercise, []), shortest.answers[exercise]]
            students = [item.student.label for item in members]
            shown.append({"exercise": exercise, "students": students, "card": card, "code": code})
    return shown[:MAX_MISCONCEPTIONS]
