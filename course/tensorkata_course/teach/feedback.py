"""One page for each student, in the language that they worked in."""

import io
import zipfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from markupsafe import Markup

from tensorkata_course.card import SIGNS, Card, CardPart, Prose, Tone
from tensorkata_course.checking.repairs import where_to_change
from tensorkata_course.checking.verdict_card import verdict_card
from tensorkata_course.errors import UserError
from tensorkata_course.files import remove, write_atomically
from tensorkata_course.language import _, current_language, ngettext, using_language
from tensorkata_course.sources.folder import FolderLesson
from tensorkata_course.sources.lesson import Lesson
from tensorkata_course.teach.classroom import Classroom
from tensorkata_course.teach.dates import show_time
from tensorkata_course.teach.evidence.cases import Case
from tensorkata_course.teach.pages import card_html, lesson_html, render_page, student_html
from tensorkata_course.teach.repair_lines import find_repair_lines
from tensorkata_course.teach.results import GradingRecord
from tensorkata_course.teach.review import note_what_is_open, state_text
from tensorkata_course.teach.scores import Assignment, Grade, GradebookEntry
from tensorkata_course.teach.standings import Ledger, Standing
from tensorkata_course.teach.submissions import SECRET, TIMESTAMP, delivery_secret, timestamp_text
from tensorkata_course.teach.summary import Summary, points_text
from tensorkata_grader import Verdict, wire


@dataclass(frozen=True)
class Item:
    """An exercise or a question, as the page shows it."""

    id: str
    heading: Markup
    task: Markup
    answer: Markup
    helpers: list[str]
    tone: Tone
    card: Markup
    score: float | None
    max_score: float
    comment: Markup


def write_feedback(
    classroom: Classroom, lessons: Sequence[FolderLesson], archive: Path | None, *, why: bool = False
) -> Summary:
    for each in lessons if why else ():
        find_repair_lines(classroom, each)
    folder, ledgers = classroom.folder, [classroom.settle(lesson) for lesson in lessons]
    if archive and sum(bool(ledger.in_state("graded")) for ledger in ledgers) > 1:
        raise UserError(_("An LMS takes feedback on one assignment at a time. Name the lesson for --zip."))
    summary, count, packed = Summary(), 0, io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as upload:
        for ledger in ledgers:
            lesson, with_page = ledger.lesson.name, []
            for name, standing in ledger.standings.items():
                place = folder.work("feedback", name, lesson)
                if standing.state == "graded" and standing.result:
                    stamp = standing.case.timestamp
                    write_atomically(place / TIMESTAMP, timestamp_text(stamp) if stamp else "")
                    write_atomically(place / SECRET, delivery_secret(folder, name, lesson))
                    write_atomically(
                        place / f"{lesson}.html", _page(ledger, standing, standing.student.name or name, why)
                    )
                    with_page.append(standing)
                elif standing.state != "missing":
                    summary.add(_("No page"), f"{lesson}, {standing.student.label}: {_why_no_page(standing)}")
                    if standing.state != "graded" or not standing.submission:
                        remove(place / f"{lesson}.html")  # its score is no longer the grade
            count += len(with_page)
            if archive:
                _pack(upload, summary, ledger, with_page, why)
            if waiting := sum(standing.awaiting > 0 for standing in with_page):
                note = ngettext(
                    "{lesson}: a person has yet to grade part of {count} submission (`teach lab`), "
                    "and those pages say so.",
                    "{lesson}: a person has yet to grade part of {count} submissions (`teach lab`), "
                    "and those pages say so.",
                    waiting,
                )
                summary.notes.append(note.format(lesson=lesson, count=waiting))
            note_what_is_open(summary, ledger)
    if archive:
        write_atomically(archive, packed.getvalue())
        headline = ngettext(
            "Wrote {count} page to {folder} and {archive}.", "Wrote {count} pages to {folder} and {archive}.", count
        )
    else:
        headline = ngettext("Wrote {count} page to {folder}.", "Wrote {count} pages to {folder}.", count)
    summary.headline = headline.format(count=count, folder=folder.root / "feedback", archive=archive)
    return summary


def _why_no_page(standing: Standing) -> str:
    if standing.state != "graded":
        return state_text(standing.state)
    return _("graded by stock nbgrader; run `teach grade`") if standing.submission else _("scored by your decision")


def _pack(upload: zipfile.ZipFile, summary: Summary, ledger: Ledger, standings: list[Standing], why: bool) -> None:
    lesson, shared = ledger.lesson.name, ledger.findings.owners.shared
    by_name: dict[str, list[Standing]] = defaultdict(list)
    for standing in standings:
        if not (name := _name_for_lms(standing.case, lesson)):
            summary.add(_("Not collected from Moodle or Canvas, so named by id in the zip"), standing.student.label)
        by_name[name or f"{standing.student.id}_{lesson}.html"].append(standing)
    for name, (first, *others) in by_name.items():
        if first.student.id not in shared:
            upload.write(ledger.folder.work("feedback", first.student.id, lesson) / f"{lesson}.html", name)
        elif all(other.score == first.score for other in others):
            upload.writestr(name, _page(ledger, first, shared[first.student.id].name, why))
        else:
            summary.add(_("A group takes one file, and these members' scores differ"), shared[first.student.id].name)


def _name_for_lms(case: Case, lesson: str) -> str:
    """Moodle and Canvas know a feedback file by how its name starts."""
    attempts = sorted(case.attempts, key=lambda attempt: attempt is not case.attempt)
    prefixes = (one.label.feedback_prefix for attempt in attempts for one in attempt.sightings)
    return next((f"{prefix}{lesson}.html" for prefix in prefixes if prefix), "")


def short_feedback(ledger: Ledger, standing: Standing) -> str:
    """The points and comments as one line of text."""
    parts, work, points = [], standing.submission, ledger.assignment.points
    with using_language(standing.result.language if standing.result else ledger.folder.language):
        for name, grade_id in ledger.lesson.grade_ids.items():
            if work and (grade := work.grades.get(grade_id)):
                worth = points_text(points[grade_id])
                score = _("Not graded yet") if grade.score is None else f"{points_text(grade.score)}/{worth}"
                score = score if points[grade_id] or grade.score else _("left out")
                comment = " ".join(work.comments.get(name, "").split())
                parts.append(f"{name}: {score}{f' ({comment})' if comment else ''}")
        if standing.penalty:
            parts.append(f"{_late(standing)}: −{points_text(standing.penalty)}")
    return "; ".join([f"{points_text(standing.score or 0)}/{points_text(ledger.assignment.max_score)}", *parts])


def _late(standing: Standing) -> str:
    late = ngettext("Handed in {count} day late", "Handed in {count} days late", standing.days_late)
    return late.format(count=standing.days_late)


def _page(ledger: Ledger, standing: Standing, name: str, why: bool) -> bytes:
    lesson, assignment, work, result = ledger.lesson, ledger.assignment, standing.submission, standing.result
    assert work is not None and result is not None
    result = result if why else replace(result, repairs=None)
    with using_language(language := result.language):
        items = [_item(lesson, cell.id, assignment, work, result) for cell in lesson.cells if cell.id in result.answers]
        not_final = _("This score is not final: your instructor has yet to grade part of your work.")
        return render_page(
            "feedback.html",
            language=language,
            title=_("Feedback: {lesson}").format(lesson=lesson.title(language).replace("`", "")),
            heading=lesson_html(lesson.title(language), inline=True),
            student=name,
            file=_graded_file(ledger, standing.case),
            score=standing.score,
            max_score=assignment.max_score,
            notes=[not_final] if standing.awaiting else [],
            items=items,
            signs=SIGNS | {"hint": "✎"},
            penalty=standing.penalty,
            penalty_label=_late(standing),
            words={
                "task": _("The task"),
                "answer": _("Your answer"),
                "helpers": _("Other cells of yours that it uses"),
                "comment": _("Your instructor's comment"),
                "left_out": _("left out"),
                "left_out_note": _("Your instructor has left this out of the total, for everyone."),
            },
        )


def _graded_file(ledger: Ledger, case: Case) -> str:
    """With its time only where that is known to be when it was handed in."""
    if (attempt := case.attempt) is None:
        return ""
    about = {"name": attempt.name.rpartition("/")[2], "id": attempt.short_id}
    if not attempt.time.is_exact:
        return _("Graded file: {name} (id {id})").format(**about)
    time = show_time(attempt.time.earliest, ledger.folder.zone)
    return _("Graded file: {name}, handed in {time} (id {id})").format(time=time, **about)


def _item(lesson: Lesson, name: str, assignment: Assignment, work: GradebookEntry, result: GradingRecord) -> Item:
    language, written = current_language(), result.answers[name]
    grade_id = f"{name}-check" if name in result.verdicts else name
    grade, worth = work.grades[grade_id], assignment.points[grade_id]
    if name in result.verdicts:
        overruled = bool(worth) and grade.manual not in (None, grade.auto)
        tone, card = _verdict_html(result.verdicts[name], lesson, language, overruled)
        if (repair := (result.repairs or {}).get(name)) and (verdict := result.verdict(name)) and not verdict.missing:
            parts = where_to_change(repair["lines"], repair["is_addition"], written, verdict.tried)
            card += Markup(Card("hint", _("{name}: where to look").format(name=name), parts, language).html())
        answer = _numbered(written)
    else:
        tone, card = _question_html(written, grade)
        answer = Markup('<div class="words">{}</div>').format(student_html(written))
    return Item(
        name,
        lesson_html(lesson.heading(f"{name}.task", language), inline=True),
        lesson_html(lesson.text(f"{name}.task", language).partition("\n")[2]),
        answer if written else Markup(),
        result.helpers.get(name, []),
        tone,
        card,
        grade.score,
        worth,
        student_html(comment) if (comment := work.comments.get(name)) else Markup(),
    )


def _numbered(code: str) -> Markup:
    """Its lines as the verdict counts them. The stylesheet adds the numbers, so that they are not copied."""
    lines = (Markup("<span>{}\n</span>").format(line.removesuffix("\r")) for line in code.split("\n"))
    return Markup('<pre class="numbered">{}</pre>').format(Markup().join(lines))


@lru_cache(maxsize=1024)
def _verdict_html(stored: str, lesson: Lesson, language: str, overruled: bool) -> tuple[Tone, Markup]:
    card = verdict_card(wire.loads(stored, Verdict), lesson, offer_hint=False)
    remark: list[CardPart] = [Prose(_("Your instructor has set this score by hand."))] if overruled else []
    return card.tone, card_html(Card(card.tone, card.title, card.parts + remark, language))


def _question_html(written: str, grade: Grade) -> tuple[Tone, Markup]:
    if written and grade.score is not None:
        return "hint", Markup()
    title = _("Not graded yet") if written else _("No answer was found")
    return "hint" if written else "not_attempted", Markup(Card("not_attempted", title, [], current_language()).html())
