"""Grades as CSV: for a spreadsheet, or for an LMS. A grade that is held never leaves."""

from collections.abc import Sequence
from pathlib import Path

from tensorkata_course.errors import UserError
from tensorkata_course.language import _
from tensorkata_course.sources.folder import FolderLesson
from tensorkata_course.teach.classroom import Classroom
from tensorkata_course.teach.dates import show_time
from tensorkata_course.teach.export_lms import fill_worksheet, write_for_import
from tensorkata_course.teach.grade_table import Column, write_table
from tensorkata_course.teach.lms.labels import Cells
from tensorkata_course.teach.review import note_what_is_open
from tensorkata_course.teach.standings import Ledger
from tensorkata_course.teach.summary import Summary, counted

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
        raise UserError(f"There is no format {layout!r}. Choose from: {', '.join(LAYOUTS)}.")
    if headings and layout != "canvas":
        raise UserError("--column is for --format canvas.")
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
    summary.headline = f"{path}: {counted(grades, 'grade')} of {counted(len(students), 'student')}; {held} held."
    return summary


def _column(summary: Summary, ledger: Ledger, layout: str, finished_only: bool) -> Column:
    lesson, graded = ledger.lesson.name, ledger.in_state("graded")
    for standing in ledger.in_state("held", "not graded", "changed since grading"):
        summary.add("Not exported", f"{lesson}, {standing.student.label}: {standing.state}")
    for name, case in ledger.findings.cases.items():
        if case.attempt and name not in ledger.standings:
            summary.add("Not exported", f"{lesson}, {case.student.label}: dropped")
    note_what_is_open(summary, ledger, ", and not exported")
    if waiting := sum(standing.awaiting > 0 for standing in graded):
        effect = "are left out" if finished_only else "are the points so far; --finished-only leaves them out"
        summary.notes.append(
            f"{lesson}: a person has yet to grade part of {counted(waiting, 'submission')} (`teach lab`). "
            f"Those scores {effect}."
        )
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
    """The columns of `nbgrader export`, then a status."""
    header = "assignment duedate timestamp student_id last_name first_name email raw_score late_submission_penalty"
    rows: list[Cells] = [[*header.split(), "score", "max_score", "status"]]
    for column in columns:
        for name, standing in column.ledger.standings.items():
            case, student, score = standing.case, standing.student, column.scores.get(name)
            times = [case.deadline and case.deadline.earliest, case.timestamp]
            is_unfinished = standing.awaiting and standing.state == "graded"
            rows.append(
                [
                    column.lesson,
                    *(show_time(time, column.ledger.folder.zone) if time else None for time in times),
                    *(student.id, student.last, student.first, student.email),
                    *((None, None, None) if score is None else (standing.earned, standing.penalty, score)),
                    column.ledger.assignment.max_score,
                    f"{counted(standing.awaiting, 'answer')} to grade" if is_unfinished else standing.state,
                ]
            )
    return rows
