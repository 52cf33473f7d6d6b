"""Read the students in a roster, and what a worksheet says of each one's submission."""

import re
from dataclasses import dataclass
from datetime import tzinfo
from pathlib import Path
from statistics import median_low

from tensorkata_course.errors import UserError
from tensorkata_course.language import _
from tensorkata_course.teach.dates import read_clock
from tensorkata_course.teach.lms import canvas, manaba, moodle
from tensorkata_course.teach.lms.labels import Status
from tensorkata_course.teach.roster import SUFFIX, Student, name_key
from tensorkata_course.teach.tables import Row, Table, fold, place_text

# What stands alone under a list: a total, a date, a sentence, manaba's #end.
FOOTNOTE = re.compile(r"^#|^\W+$|[:：]|\d \w|\w \d|(\S+ ){4}|^(total|sum|合計|計|итого|всего)\b", re.IGNORECASE)
# Formgrader puts names into its pages as they are.
NO_TAGS = str.maketrans("<>", "‹›")


@dataclass(frozen=True)
class Listing:
    """A row of a roster or a worksheet. Its times are ISO text, as the table's clock showed them."""

    place: str
    student: Student
    status: Status = ""
    submitted: str = ""
    due: str = ""
    extension: str = ""
    graded: str = ""

    @property
    def where(self) -> str:
        return place_text(self.place)


def roster_listings(path: Path, table: Table) -> list[Listing]:
    listings = []
    first_seen: dict[tuple[str, str], Listing] = {}
    for row, student in _students(path, table):
        kind = next((kind for kind in ("id", "lms_id", "login", "number", "email") if getattr(student, kind)), "name")
        key = (kind, getattr(student, kind).casefold())
        if kind == "name" and student.participants:
            key = ("participant", student.participants[0])
        if key not in first_seen:
            first_seen[key] = Listing(row.place, student)
            listings.append(first_seen[key])
        elif kind == "name" or name_key(first_seen[key].student.name) != name_key(student.name):
            other = first_seen[key].where
            raise UserError(
                _("{path}, {place}: {name} is also in {other}. Give each student an id of their own.").format(
                    path=path, place=row.where, name=repr(key[1]), other=other
                )
            )
    return listings


def worksheet_listings(path: Path, table: Table, zone: tzinfo | None) -> list[Listing]:
    def clock(row: Row, text: str) -> str:
        try:
            return read_clock(text, zone).isoformat() if text.strip("- ") else ""
        except UserError as error:
            raise UserError(_("{path}, {place}: {error}").format(path=path, place=row.where, error=error)) from error

    return [
        Listing(
            row.place,
            student,
            _status(row["status"], student),
            submitted=clock(row, row["submitted"]),
            due=clock(row, row["due"]),
            extension=clock(row, row["extension"] or moodle.extension(row["status"])),
            graded=clock(row, row["graded"] if student.participants else ""),
        )
        for row, student in _students(path, table)
    ]


def _status(text: str, student: Student) -> Status:
    is_moodles = student.participants and text.strip("- ")
    return moodle.status(text) or manaba.status(text) or ("unknown" if is_moodles else "")


def _students(path: Path, table: Table) -> list[tuple[Row, Student]]:
    found = []
    usual_width = median_low(len(_words(row)) for row in table.rows) if table.rows else 0
    for row in table.rows:
        words = _words(row)
        is_remark = len(words) == 1 < usual_width and FOOTNOTE.search(words[0])
        if re.fullmatch(r"\d([.,]\d+)?E\+\d+", number := row["id"] or row["number"], re.IGNORECASE):
            raise UserError(
                _("{path}, {place}: a spreadsheet has rounded the id to {number}. Save ids as text.").format(
                    path=path, place=row.where, number=number
                )
            )
        if not is_remark and (student := student_in(row)):
            found.append((row, student))
    if not found:
        raise UserError(_("{path} lists no students.").format(path=path))
    return found


def _words(row: Row) -> list[str]:
    """Without the grades, which a row of totals has too."""
    return [value for column, value in row.values.items() if value and column not in ("grade", "maximum")]


def student_in(row: Row) -> Student | None:
    """None for a row that is not a student. The id is empty unless the table gives one."""
    given, lms_id, participants = row["id"], row["lms_id"], []
    if canvas.is_gradebook(row):
        given, lms_id = "", given
    elif number := moodle.participant(given):
        given, participants = "", [number]
    first, last = row["first"], row["last"]
    if not last:
        last, first = _split_name(row["name"] or first)
    elif not first and row["name"] and fold(last) not in fold(row["name"]):
        first = row["name"]  # "Name" beside "Surname"
    if fold(last + first) in canvas.NOT_STUDENTS or manaba.is_staff(row):
        return None
    # A worksheet names the one group that handed in. A list of participants names all of a student's.
    groups = [row["groups"]] if participants else row["groups"].split(", ")
    first, last, email = (text.translate(NO_TAGS) for text in (first, last, row["email"]))
    student = Student(
        given,
        first,
        last,
        email,
        lms_id,
        row["login"],
        row["number"],
        row["section"],
        participants,
        [*filter(None, groups)],
    )
    return student if any(kind != "group" for kind, _value in student.keys) else None


def _split_name(name: str) -> tuple[str, str]:
    """The last name and the first, which is empty unless the name is written as "Last, First"."""
    for comma in re.finditer(",", name):
        if not SUFFIX.match(name, comma.start()):
            return name[: comma.start()].strip(), name[comma.end() :].strip()
    return name, ""
