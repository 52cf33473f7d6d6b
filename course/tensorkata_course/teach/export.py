"""Grades as CSV: for a spreadsheet, or for an LMS. A grade that is held never leaves."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tensorkata_course.errors import UserError
from tensorkata_course.files import write_atomically
from tensorkata_course.sources.folder import FolderLesson
from tensorkata_course.teach.classroom import Classroom
from tensorkata_course.teach.dates import show_time
from tensorkata_course.teach.evidence.deadlines import recency
from tensorkata_course.teach.feedback import short_feedback
from tensorkata_course.teach.lms import canvas, moodle
from tensorkata_course.teach.lms.labels import Cells
from tensorkata_course.teach.review import note_what_is_open
from tensorkata_course.teach.roster import Student
from tensorkata_course.teach.standings import Ledger
from tensorkata_course.teach.summary import Summary, counted, points_text
from tensorkata_course.teach.tables import read_table

LAYOUTS = ("csv", "moodle-worksheet", "moodle", "canvas")
# A spreadsheet would run a cell that starts with one of these.
FORMULA_STARTS = tuple("=+-@\t\r＝＋－＠")


@dataclass(frozen=True)
class Column:
    """One lesson, and by student the scores that may leave."""

    ledger: Ledger
    scores: dict[str, float]

    @property
    def lesson(self) -> str:
        return self.ledger.lesson.name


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
    columns = [_column(summary, classroom.settle(lesson), finished_only) for lesson in lessons]
    path = output or classroom.folder.root / ("grades.csv" if layout == "csv" else f"grades-{layout}.csv")
    if layout == "csv":
        _write(path, _spreadsheet(columns))
    elif layout == "moodle-worksheet":
        columns = [_fill_worksheet(summary, classroom, columns, path)]
    else:
        columns = _write_for_import(summary, classroom, columns, layout, path, headings)
    students = {name for column in columns for name in (column.ledger.standings if layout == "csv" else column.scores)}
    grades, held = sum(len(one.scores) for one in columns), sum(len(one.ledger.in_state("held")) for one in columns)
    summary.headline = f"{path}: {counted(grades, 'grade')} of {counted(len(students), 'student')}; {held} held."
    return summary


def _column(summary: Summary, ledger: Ledger, finished_only: bool) -> Column:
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
    return Column(ledger, {one.student.id: one.score for one in leaving if one.score is not None})


def _write(path: Path, rows: list[Cells]) -> None:
    text = io.StringIO()
    csv.writer(text).writerows([map(_cell, row) for row in rows])
    # Without the byte order mark, Excel reads the names in the system's own code page.
    write_atomically(path, text.getvalue().encode("utf-8-sig", "replace"))


def _cell(value: str | float | None) -> str:
    if isinstance(value, str):
        return f"'{value}" if value.lstrip(" ").startswith(FORMULA_STARTS) and value != "-" else value
    return "" if value is None else points_text(value)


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


def _fill_worksheet(summary: Summary, classroom: Classroom, columns: list[Column], path: Path) -> Column:
    sheets = [one for one in classroom.record.entries("worksheet") if any(row.student.participants for row in one.rows)]
    columns = [column for column in columns if any(sheet.lesson == column.lesson for sheet in sheets)]
    if not columns:
        raise UserError("No Moodle worksheet has been collected for this. Give it to `teach collect` as --worksheet.")
    if len(columns) > 1:
        raise UserError(f"A worksheet is of one assignment. Name one: {', '.join(one.lesson for one in columns)}.")
    ledger, scores = columns[0].ledger, columns[0].scores
    sheets = sorted(
        (one for one in sheets if one.lesson == ledger.lesson.name), key=lambda one: recency(one, ledger.folder.zone)
    )
    tables = [read_table(classroom.record.path(sheet.file), sheet.encoding) for sheet in sheets]
    marks, written = {}, {}
    for name, score in scores.items():
        standing = ledger.standings[name]
        lines = [line for line in standing.case.lines if line.row.student.participants]
        for line in lines:
            marks[line.key] = moodle.Mark(score / ledger.assignment.max_score, short_feedback(ledger, standing))
            written[name] = score
        if not lines:
            summary.add("Not in the worksheet, so left out", standing.student.label)
        elif score > ledger.assignment.max_score:
            summary.add("Cut to the maximum, as Moodle takes no more", standing.student.label)
    _write(path, moodle.filled_worksheet(tables, marks))
    summary.notes.append('In Moodle, open the assignment and choose "Upload grading worksheet".')
    return Column(ledger, written)


def _write_for_import(
    summary: Summary, classroom: Classroom, columns: list[Column], layout: str, path: Path, headings: Sequence[str]
) -> list[Column]:
    """A blank cell would erase a grade. So the file has those who have every score, and the rest go beside it."""
    students: dict[str, Student] = {}
    for column in columns:
        for name in column.scores:
            if name not in students or not students[name].lms_id:
                students[name] = column.ledger.standings[name].student
    has_roster = classroom.enrolment.has_roster
    # A folder in submitted/ that is on no roster.
    listed = [one for one in students.values() if not (has_roster and one.is_name_only and not one.name)]
    if layout == "moodle":
        identifiers = moodle.user_columns(listed or [*classroom.enrolment.roster.students.values()])
        known = {one.id for one in listed if moodle.can_map(one, identifiers)}
        summary.notes.append(moodle.import_advice(identifiers))
    else:
        known = {one.id for one in listed if one.lms_id or not one.provisional}
        items = _canvas_items(summary, classroom, columns, headings)
    summary.add("Not on the roster, so left out", *(students[one].label for one in sorted(students.keys() - known)))
    columns = [Column(one.ledger, {name: one.scores[name] for name in one.scores.keys() & known}) for one in columns]

    def write(target: Path, some: list[Column], names: set[str]) -> None:
        people, scores = [students[name] for name in sorted(names)], {one.lesson: one.scores for one in some}
        _write(
            target,
            moodle.grade_rows(people, identifiers, scores)
            if layout == "moodle"
            else canvas.grade_rows(people, items, scores),
        )

    scored = [column for column in columns if column.scores]
    complete = {name for name in known if all(name in column.scores for column in scored)}
    write(path, scored, complete)
    for column in columns:
        beside = path.with_name(f"{path.stem}.rest-of-{column.lesson}{path.suffix}")
        if rest := column.scores.keys() - complete:
            write(beside, [column], rest)
            summary.add(
                "Import these too: a blank cell would erase a grade", f"{beside}: {counted(len(rest), 'grade')}"
            )
        else:
            beside.unlink(missing_ok=True)
    return columns


def _canvas_items(
    summary: Summary, classroom: Classroom, columns: list[Column], given: Sequence[str]
) -> dict[str, canvas.Item]:
    in_canvas = canvas.latest_assignments(entry.columns for entry in classroom.record.entries("roster"))
    named = {}
    for item in given:
        name, equals, rest = item.partition("=")
        if not equals and len(columns) > 1:
            raise UserError("With several lessons, --column takes LESSON=TITLE.")
        named[classroom.folder.lesson(name).name if equals else columns[0].lesson] = rest if equals else item
    items = {}
    for column in (one for one in columns if one.scores):
        lesson, points, title = column.ledger.lesson, column.ledger.assignment.max_score, named.get(column.lesson)
        found = canvas.headings_for(
            [title] if title else [lesson.name, lesson.title(classroom.folder.language)], in_canvas
        )
        if title and not found and canvas.ASSIGNMENT.fullmatch(title):
            found = [title]
        if len(found) > 1 or (title and not found):
            choices = "; ".join(found or in_canvas) or "the roster has none"
            raise UserError(
                f'Which of Canvas\'s assignments is {lesson.name}? Say --column "{lesson.name}=TITLE (ID)": {choices}.'
            )
        if found:
            items[lesson.name] = canvas.Item(found[0], in_canvas.get(found[0]) or points, points)
            summary.notes.append(f"{lesson.name} goes to {found[0]}, out of {points_text(items[lesson.name].points)}.")
        else:
            items[lesson.name] = canvas.Item(lesson.name, points, points)
            summary.notes.append(
                f"The roster has no Canvas assignment named {lesson.name}, so Canvas will ask which it is. "
                f'To say so here, give its gradebook as the roster, and --column "{lesson.name}=TITLE".'
            )
    if len({item.heading for item in items.values()}) < len(items):
        raise UserError("Two lessons would go to one of Canvas's assignments. Name each one's with --column.")
    return items
