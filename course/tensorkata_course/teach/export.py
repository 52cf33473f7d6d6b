"""Grades as CSV: for a spreadsheet, or for an LMS. A grade that is held never leaves."""

from collections.abc import Sequence
from pathlib import Path

from tensorkata_course.errors import UserError
from tensorkata_course.language import _, ngettext
from tensorkata_course.sources.folder import FolderLesson
from tensorkata_course.teach.classroom import Classroom
from tensorkata_course.teach.dates import show_time
from tensorkata_course.teach.export_lms import fill_worksheet, write_for_import
from tensorkata_course.teach.grade_table import Column, grades_text, write_table
from tensorkata_course.teach.lms.labels import Cells
from tensorkata_course.teach.review import note_what_is_open, state_text
from tensorkata_course.teach.standings import Ledger
from tensorkata_course.teach.summary import Summary

LAYOUTS = ("csv", "moodle-worksheet", "moodle", "canvas")


def export_grades(
    classroom: Classroom,
    lessons: Sequence[FolderLesson],
    layout: str,
    output: Path | None,
    *,
    finished_only: bool,
    headings: Sequence[str],
) -> Summary:
    if layout not in LAYOUTS:
        raise UserError(
            _("There is no format {name}. Choose from: {formats}.").format(
                name=repr(layout), formats=", ".join(LAYOUTS)
            )
        )
    if headings and layout != "canvas":
        raise UserError(_("--column is for --format canvas."))
    summary = Summary()
    columns = [_column(summary, classroom.settle(lesson), layout, finished_only) for lesson in lessons]
    path = output or classroom.folder.root / ("grades.csv" if layout == "csv" else f"grades-{layout}.csv")
    if layout == "csv":
        write_table(path, _spreadsheet(columns))
    elif layout == "moodle-worksheet":
        columns = [fill_worksheet(summary, classroom, columns, path)]
    else:
        columns = write_for_import(summary, classroom, columns, layout, path, headings)
    students = {name for column in columns for name in (column.ledger.standings if layout == "csv" else column.scores)}
    grades, held = sum(len(one.scores) for one in columns), sum(len(one.ledger.in_state("held")) for one in columns)
    summary.headline = _("{path}: {grades} of {students}; {held} held.").format(
        path=path,
        grades=grades_text(grades),
        students=ngettext("{count} student", "{count} students", len(students)).format(count=len(students)),
        held=held,
    )
    return summary


def _column(summary: Summary, ledger: Ledger, layout: str, finished_only: bool) -> Column:
    lesson, graded = ledger.lesson.name, ledger.in_state("graded")
    for standing in ledger.in_state("held", "not graded", "changed since grading"):
        summary.add(_("Not exported"), f"{lesson}, {standing.student.label}: {state_text(standing.state)}")
    for name, case in ledger.findings.cases.items():
        if case.attempt and name not in ledger.standings:
            summary.add(
                _("Not exported"), _("{lesson}, {student}: dropped").format(lesson=lesson, student=case.student.label)
            )
    note_what_is_open(summary, ledger, is_export=True)
    if waiting := sum(standing.awaiting > 0 for standing in graded):
        if finished_only:
            note = ngettext(
                "{lesson}: a person has yet to grade part of {count} submission (`teach lab`). Those scores are "
                "left out.",
                "{lesson}: a person has yet to grade part of {count} submissions (`teach lab`). Those scores are "
                "left out.",
                waiting,
            ).format(lesson=lesson, count=waiting)
        else:
            note = ngettext(
                "{lesson}: a person has yet to grade part of {count} submission (`teach lab`). Those scores are "
                "the points so far; --finished-only leaves them out.",
                "{lesson}: a person has yet to grade part of {count} submissions (`teach lab`). Those scores are "
                "the points so far; --finished-only leaves them out.",
                waiting,
            ).format(lesson=lesson, count=waiting)
        summary.notes.append(note)
    leaving = (standing for standing in graded if not (finished_only and standing.awaiting))
    scores, excused = (
        {one.student.id: one.score for one in leaving if one.score is not None},
        ledger.in_state("excused"),
    )
    if layout.startswith("moodle"):
        title = _("Excused, and left out. In Moodle's gradebook, exclude their grade")
        summary.add(title, *(f"{lesson}, {one.student.label}" for one in excused))
    return Column(ledger, scores, frozenset(one.student.id for one in excused if layout == "canvas"))


def _spreadsheet(columns: list[Column]) -> list[Cells]:
    """The columns of `nbgrader export`, then a status. Programs read it, so it is the same in every language."""
    header = "assignment duedate timestamp student_id last_name first_name email raw_score late_submission_penalty"
    rows: list[Cells] = [[*header.split(), "score", "max_score", "status"]]
    for column in columns:
        for name, standing in column.ledger.standings.items():
            case, student, score = standing.case, standing.student, column.scores.get(name)
            times = [case.deadline and case.deadline.earliest, case.timestamp]
            is_unfinished = standing.awaiting and standing.state == "graded"
            to_grade = "1 answer to grade" if standing.awaiting == 1 else f"{standing.awaiting} answers to grade"
            rows.append(
                [
                    column.lesson,
                    *(show_time(time, column.ledger.folder.zone) if time else None for time in times),
                    *(student.id, student.last, student.first, student.email),
                    *((None, None, None) if score is None else (standing.earned, standing.penalty, score)),
                    column.ledger.assignment.max_score,
                    to_grade if is_unfinished else standing.state,
                ]
            )
    return rows
