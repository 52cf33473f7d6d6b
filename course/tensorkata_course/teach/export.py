"""Grades as CSV: for a spreadsheet, for Moodle's grade import, or for Canvas's."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tensorkata_course.errors import UserError
from tensorkata_course.files import write_atomically
from tensorkata_course.sources.lesson import Lesson
from tensorkata_course.teach.dates import show_time
from tensorkata_course.teach.folder import ClassFolder
from tensorkata_course.teach.gradebook import Assignment, open_gradebook
from tensorkata_course.teach.results import Standing, standings
from tensorkata_course.teach.roster import Student
from tensorkata_course.teach.summary import Summary, counted, points_text

Row = list[str | float | None]
# A spreadsheet would run a cell that starts with one of these.
FORMULA_STARTS = tuple("=+-@\t\r＝＋－＠")


@dataclass(frozen=True)
class Column:
    """One lesson. A score of None is written as a blank."""

    lesson: str
    assignment: Assignment
    standings: dict[str, Standing]
    scores: dict[str, float | None]


def export_grades(
    folder: ClassFolder, lessons: Sequence[Lesson], layout: str, output: Path | None, finished_only: bool
) -> Summary:
    if layout not in LAYOUTS:
        raise UserError(f"There is no format {layout!r}. Choose from: {', '.join(LAYOUTS)}.")
    summary, columns = Summary(), []
    students: dict[str, Student] = {}
    with open_gradebook(folder.root) as gradebook:
        for lesson in lessons:
            assignment, found = standings(folder, gradebook, lesson)
            scores = {item.student.id: None if finished_only and item.awaiting else item.score for item in found}
            columns.append(Column(lesson.name, assignment, {item.student.id: item for item in found}, scores))
            students |= {item.student.id: item.student for item in found}
            ungraded = (item for item in found if item.state not in ("graded", "missing"))
            summary.add(
                "Handed in, but left blank", *(f"{lesson.name}, {x.student.label}: {x.state}" for x in ungraded)
            )
            if waiting := sum(item.awaiting > 0 for item in found):
                effect = "are blank" if finished_only else "hold the points so far; --finished-only leaves them blank"
                summary.notes.append(
                    f"{lesson.name}: a person has yet to grade part of {counted(waiting, 'submission')} (`teach lab`). "
                    f"Those scores {effect}."
                )
    listed = [students[name] for name in sorted(students)]
    if layout == "moodle":
        # One row that Moodle cannot map makes it refuse the whole file.
        unknown = [student for student in listed if student.is_name_only and folder.has_roster and not student.name]
        listed = [student for student in listed if student not in unknown]
        summary.add("Not on the roster, so left out", *(student.label for student in unknown))
        summary.notes.append(_moodle_advice(listed))
    path = output or folder.root / ("grades.csv" if layout == "csv" else f"grades-{layout}.csv")
    text = io.StringIO()
    csv.writer(text).writerows([map(_cell, row) for row in LAYOUTS[layout](folder, listed, columns)])
    # Without the byte order mark, Excel reads the names in the system's own code page.
    write_atomically(path, text.getvalue().encode("utf-8-sig", "replace"))
    grades = sum(score is not None for column in columns for score in column.scores.values())
    summary.headline = f"{path}: {counted(grades, 'grade')} of {counted(len(listed), 'student')}."
    return summary


def _cell(value: str | float | None) -> str:
    if isinstance(value, str):
        return f"'{value}" if value.lstrip(" ").startswith(FORMULA_STARTS) else value
    return "" if value is None else points_text(value)


def _spreadsheet(folder: ClassFolder, students: list[Student], columns: list[Column]) -> list[Row]:
    """The columns of `nbgrader export`, then a status."""
    header = "assignment duedate timestamp student_id last_name first_name email raw_score late_submission_penalty"
    rows: list[Row] = [[*header.split(), "score", "max_score", "status"]]
    for column in columns:
        for student in students:
            standing = column.standings.get(student.id, Standing(student, "missing"))
            work, score, due = standing.submission, column.scores.get(student.id), column.assignment.due
            times = [due and due + work.extension, work.timestamp] if work else [due, None]
            rows.append(
                [
                    column.lesson,
                    *(show_time(time, folder.zone) if time else None for time in times),
                    *(student.id, student.last, student.first, student.email),
                    *((work.earned, work.penalty, score) if work and score is not None else (None, None, None)),
                    column.assignment.max_score,
                    f"{counted(standing.awaiting, 'answer')} to grade" if standing.awaiting else standing.state,
                ]
            )
    return rows


def _moodle_identifiers(students: list[Student]) -> dict[str, list[str]]:
    """What Moodle can map by, the most complete first."""
    found = {
        "Email address": [student.email for student in students],
        "Username": [student.login for student in students],
        "ID number": [student.number for student in students],
    }
    if not any(student.login or student.number for student in students):
        found["Username"] = [student.id for student in students]
    filled = [(heading, values) for heading, values in found.items() if any(values)]
    return dict(sorted(filled, key=lambda item: item[1].count("")))


def _moodle_advice(students: list[Student]) -> str:
    heading, values = next(iter(_moodle_identifiers(students).items()), ("Username", []))
    advice = f'In Moodle: Grades > Import > CSV file. Map from "{heading}" to the same, and each lesson to its item.'
    if all(student.is_name_only for student in students):
        return f"{advice} These are the class's own ids: if Moodle has others, give `teach init --roster` its list."
    if lacking := [student.id for student, value in zip(students, values, strict=True) if not value]:
        return f"{advice} First fill it in for: {', '.join(lacking)}."
    return advice


def _moodle(_folder: ClassFolder, students: list[Student], columns: list[Column]) -> list[Row]:
    identifiers = _moodle_identifiers(students)
    rows: list[Row] = [["First name", "Last name", *identifiers, *(column.lesson for column in columns)]]
    for at, student in enumerate(students):
        scores = (column.scores.get(student.id) for column in columns)
        rows.append([student.first, student.last, *(values[at] for values in identifiers.values()), *scores])
    return rows


def _canvas(_folder: ClassFolder, students: list[Student], columns: list[Column]) -> list[Row]:
    rows: list[Row] = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *(column.lesson for column in columns)],
        ["Points Possible", "", "", "", "", *(column.assignment.max_score for column in columns)],
    ]
    for student in students:
        name = ", ".join(filter(None, (student.last, student.first))) or student.id
        login = student.login or ("" if student.lms_id or student.number else student.id)
        scores = (column.scores.get(student.id) for column in columns)
        rows.append([name, student.lms_id, student.number, login, student.section, *scores])
    return rows


LAYOUTS = {"csv": _spreadsheet, "moodle": _moodle, "canvas": _canvas}
