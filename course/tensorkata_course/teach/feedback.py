"""One page for each student, in the language that they worked in."""

import io
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from markupsafe import Markup

from tensorkata_course.card import SIGNS, Card, CardPart, Prose, Tone
from tensorkata_course.checking.verdict_card import verdict_card
from tensorkata_course.errors import UserError
from tensorkata_course.files import write_atomically
from tensorkata_course.language import _, current_language, ngettext, using_language
from tensorkata_course.sources.lesson import Lesson
from tensorkata_course.teach.folder import ClassFolder
from tensorkata_course.teach.gradebook import Assignment, Grade, GradebookEntry, open_gradebook
from tensorkata_course.teach.pages import lesson_html, render_page, student_html
from tensorkata_course.teach.results import GradingRecord, Standing, standings
from tensorkata_course.teach.submissions import SECRET, TIMESTAMP, delivery_secret, read_origin, timestamp_text
from tensorkata_course.teach.summary import Summary, counted
from tensorkata_grader import Verdict, wire


@dataclass(frozen=True)
class Item:
    """An exercise or a question, as the page shows it."""

    id: str
    heading: Markup
    task: Markup
    answer: Markup
    tone: Tone
    card: Markup
    score: float | None
    max_score: float
    comment: str


def write_feedback(folder: ClassFolder, lessons: Sequence[Lesson], archive: Path | None) -> Summary:
    with open_gradebook(folder.root) as gradebook:
        everyone = [(lesson, *standings(folder, gradebook, lesson)) for lesson in lessons]
    if archive and sum(any(item.submission for item in found) for _lesson, _assignment, found in everyone) > 1:
        raise UserError("An LMS takes feedback on one assignment at a time. Name the lesson for --zip.")
    summary, count, packed = Summary(), 0, io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as upload:
        for lesson, assignment, found in everyone:
            for standing in found:
                student, work = standing.student, standing.submission
                if work is None or standing.result is None:
                    if standing.state != "missing":
                        reason = "graded by stock nbgrader" if work else standing.state
                        summary.add(
                            "No page until `teach grade` has graded it", f"{lesson.name}, {student.label}: {reason}"
                        )
                    continue
                with using_language(standing.result.language):
                    page = _page(lesson, assignment, standing, work, standing.result)
                place = folder.work("feedback", student.id, lesson.name)
                write_atomically(place / TIMESTAMP, timestamp_text(work.timestamp) if work.timestamp else "")
                write_atomically(place / SECRET, delivery_secret(folder, student.id, lesson.name))
                write_atomically(place / f"{lesson.name}.html", page)
                count += 1
                if archive:
                    name = read_origin(folder, student.id, lesson.name, work.timestamp).feedback_name
                    upload.writestr(name or f"{student.id}_{lesson.name}.html", page)
                    if not name:
                        summary.add("Not collected from an LMS, so named by id in the zip", student.label)
            if waiting := sum(item.awaiting > 0 for item in found):
                summary.notes.append(
                    f"{lesson.name}: a person has yet to grade part of {counted(waiting, 'submission')} (`teach lab`), "
                    "and those pages say so."
                )
    if archive:
        write_atomically(archive, packed.getvalue())
    summary.headline = f"Wrote {counted(count, 'page')} to {folder.root / 'feedback'}"
    summary.headline += f" and {archive}." if archive else "."
    return summary


def _page(
    lesson: Lesson, assignment: Assignment, standing: Standing, work: GradebookEntry, result: GradingRecord
) -> bytes:
    language = current_language()
    items = [_item(lesson, cell.id, assignment, work, result) for cell in lesson.cells if cell.id in result.answers]
    late = ngettext("Handed in {count} day late", "Handed in {count} days late", standing.days_late)
    not_final = _("This score is not final: your instructor has yet to grade part of your work.")
    return render_page(
        "feedback.html",
        language=language,
        title=_("Feedback: {lesson}").format(lesson=lesson.title(language).replace("`", "")),
        heading=lesson_html(lesson.title(language), inline=True),
        student=standing.student.name or standing.student.id,
        score=standing.score,
        max_score=assignment.max_score,
        notes=[not_final] if standing.awaiting else [],
        items=items,
        signs=SIGNS | {"hint": "✎"},
        penalty=work.penalty,
        penalty_label=late.format(count=standing.days_late),
        words={"task": _("The task"), "answer": _("Your answer"), "comment": _("Your instructor's comment")},
    )


def _item(lesson: Lesson, name: str, assignment: Assignment, work: GradebookEntry, result: GradingRecord) -> Item:
    language, written = current_language(), result.answers[name]
    grade_id = f"{name}-check" if name in result.verdicts else name
    grade = work.grades[grade_id]
    if name in result.verdicts:
        tone, card = _verdict_html(result.verdicts[name], lesson, language, grade.manual not in (None, grade.auto))
        answer = Markup("<pre>{}</pre>").format(written)
    else:
        tone, card = _question_html(written, grade)
        answer = Markup('<div class="words">{}</div>').format(student_html(written))
    return Item(
        name,
        lesson_html(lesson.heading(f"{name}.task", language), inline=True),
        lesson_html(lesson.text(f"{name}.task", language).partition("\n")[2]),
        answer if written else Markup(),
        tone,
        card,
        grade.score,
        assignment.points[grade_id],
        work.comments.get(name, ""),
    )


@lru_cache(maxsize=1024)
def _verdict_html(stored: str, lesson: Lesson, language: str, overruled: bool) -> tuple[Tone, Markup]:
    card = verdict_card(wire.loads(stored, Verdict), lesson, offer_hint=False)
    remark: list[CardPart] = [Prose(_("Your instructor has set this score by hand."))] if overruled else []
    return card.tone, Markup(Card(card.tone, card.title, card.parts + remark, language).html())


def _question_html(written: str, grade: Grade) -> tuple[Tone, Markup]:
    if written and grade.score is not None:
        return "hint", Markup()
    title = _("Not graded yet") if written else _("No answer was found")
    return "hint" if written else "not_attempted", Markup(Card("not_attempted", title, [], current_language()).html())
