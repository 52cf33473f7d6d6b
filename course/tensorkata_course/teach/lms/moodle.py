"""Moodle: "Download all submissions", the grading worksheet, and Grades > Import.

The names are those of mod/assign/classes/downloader.php, and the words those of the assignment's language packs.
"""

import html
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from tensorkata_course.errors import UserError
from tensorkata_course.language import _
from tensorkata_course.teach.lms.labels import Cells, Fit, Label, Sender, Status
from tensorkata_course.teach.roster import Roster, Student, is_alike, name_key
from tensorkata_course.teach.tables import Table, read_number

# The default group alone has no number.
NAME = re.compile(r"(?P<name>.*?)(?:_(?P<number>\d+))?_assignsubmission_[a-z]+_?(?P<title>.*)")
HIDDEN_USER = "participant|участник|参加者|受講者"
STATUSES: dict[Status, tuple[str, ...]] = {
    "submitted": ("submitted", "評定のために提出済み", "提出済み", "ответы для оценки", "отправлено"),
    "draft": ("draft", "reopened", "下書き", "再オープン", "черновик", "возобновлено"),
    "nothing": ("no submission", "提出なし", "нет ответа", "ответ не представлен"),
}
EXTENSION = re.compile(
    r"(?:extension granted until|延長が許可されました|продлено до) *[:：](.*?)(?: - | -$|$)", re.IGNORECASE
)
# What Grades > Import can find a user by.
USER_COLUMNS = {"Email address": "email", "Username": "login", "ID number": "number"}
# What follows this in a comment is ours, and is replaced by the next export.
OUR_COMMENT = "[tensorkata]"


@dataclass(frozen=True)
class Mark:
    """`share` of the maximum."""

    share: float
    comment: str


def label(path: PurePosixPath) -> Label | None:
    match = next(filter(None, map(NAME.match, path.parts)), None)
    if match is None:
        return None
    name, number = match["name"], match["number"] or ""
    sender = Sender("Moodle", name, number, bool(re.fullmatch(f"(.*-)?({HIDDEN_USER}) ?", name, re.IGNORECASE)))
    # Moodle skips a feedback file whose name starts with a dot, and reads only the number.
    prefix = f"{re.sub('[_:]', ' ', name).lstrip('.~ ')}_{number}_assignsubmission_file_" if number else ""
    return Label(sender, match["title"] or path.name, feedback_prefix=prefix)


def fit(sender: Sender, roster: Roster) -> Fit:
    """A group's number may equal a participant's, so a number counts only where the name agrees with it."""
    named = _named(sender.name, roster)
    numbered = roster.having("participant", sender.number)
    members = roster.having("group", sender.name)
    if agreeing := numbered & named:
        return Fit(agreeing, "number", _("Moodle's participant {number} has their name").format(number=sender.number))
    if members and not named:
        groups = {group for known in members for group in roster.students[known].groups}
        # Moodle drops some punctuation, so two groups' folders can have one name.
        is_one = sum(name_key(group) == name_key(sender.name) for group in groups) == 1
        return Fit(
            members, "group" if is_one else "likeness", _("they are in the group {name}").format(name=sender.name)
        )
    if agreeing := {known for known in numbered if _may_be(sender, roster.students[known])}:
        return Fit(agreeing, "number", _("they are Moodle's participant {number}").format(number=sender.number))
    return Fit(named | members, "likeness" if members else "name", _("Moodle's folder has their name"))


def _named(name: str, roster: Roster) -> set[str]:
    """The whole name must fit, though some sites put the user name or number before or after it."""
    words = name.replace("_", " ").split() or [""]
    before = roster.called(words[0]) & roster.having("name", "".join(words[1:]))
    after = roster.called(words[-1]) & roster.having("name", "".join(words[:-1]))
    return roster.having("name", name) or before or after


def _may_be(sender: Sender, student: Student) -> bool:
    return sender.is_anonymous or not student.name or is_alike(sender.name, student.name)


def participant(identifier: str) -> str:
    """The number in a worksheet's `Identifier`. Empty for any other text."""
    match = re.fullmatch(rf"(?:{HIDDEN_USER}) ?(\d+)", identifier, re.IGNORECASE)
    return match[1] if match else ""


def status(text: str) -> Status:
    return next((meaning for meaning, starts in STATUSES.items() if text.lower().startswith(starts)), "")


def extension(status_text: str) -> str:
    match = EXTENSION.search(status_text)
    return match[1] if match else ""


def is_of_one_assignment(senders: Iterable[Sender], listed: Sequence[Student]) -> bool:
    """Of a download and a worksheet. Participants have other numbers in each assignment."""
    numbers = {number for student in listed for number in student.participants}
    groups = {name_key(group) for student in listed for group in student.groups}
    ours = [sender for sender in senders if sender.lms == "Moodle" and sender.number]
    return not ours or not numbers or any(one.number in numbers or name_key(one.name) in groups for one in ours)


def filled_worksheet(tables: Sequence[Table], marks: Mapping[str, Mark]) -> list[Cells]:
    """`tables` are oldest first, and `marks` by participant. Other rows are left out, as they would reset comments."""
    newest = tables[-1]
    maximum = next(filter(None, (read_number(row["maximum"]) for row in newest.rows)), None)
    if "grade" not in newest.columns or maximum is None:
        raise UserError(
            _("The worksheet has no `Grade` and `Maximum grade`. In Moodle, grade the assignment in points.")
        )
    rows = {participant(row["id"]): (table, row) for table in tables for row in table.rows}
    filled: list[Cells] = [[*newest.header]]
    for number, (table, row) in rows.items():
        if number not in marks:
            continue
        given = dict(zip(table.header, row.cells, strict=False))
        cells: Cells = [given.get(heading, "") for heading in newest.header]
        cells[newest.columns["grade"]] = min(marks[number].share, 1) * maximum
        if (at := newest.columns.get("comments")) is not None:
            own = str(cells[at]).partition(OUR_COMMENT)[0].strip()
            cells[at] = f"{own} {OUR_COMMENT} {html.escape(marks[number].comment, quote=False)}".strip()
        filled.append(cells)
    return filled


def locked(worksheet: Table) -> set[str]:
    """The participants whose grade is locked or overridden in the gradebook. An upload passes over them."""
    return {participant(row["id"]) for row in worksheet.rows if row["changeable"].lower() in ("no", "нет")}


def user_columns(students: Sequence[Student]) -> dict[str, str]:
    """The attribute of `Student` under each heading: those that everyone has, else the one that most have."""
    counts = {heading: sum(bool(getattr(one, kind)) for one in students) for heading, kind in USER_COLUMNS.items()}
    complete = [heading for heading, count in counts.items() if count == len(students) > 0]
    if headings := complete or ([max(counts, key=counts.__getitem__)] if any(counts.values()) else []):
        return {heading: USER_COLUMNS[heading] for heading in headings}
    return {"ID": "id"}


def can_map(student: Student, columns: Mapping[str, str]) -> bool:
    """One row that Moodle cannot map makes it refuse the whole file."""
    return all(getattr(student, kind) and not (kind == "id" and student.provisional) for kind in columns.values())


def grade_rows(
    students: Sequence[Student], columns: Mapping[str, str], scores: Mapping[str, Mapping[str, float]]
) -> list[Cells]:
    """`scores` are by lesson, then by student."""
    rows: list[Cells] = [["First name", "Last name", *columns, *scores]]
    for student in students:
        identifiers = (getattr(student, kind) for kind in columns.values())
        rows.append([student.first, student.last, *identifiers, *(given[student.id] for given in scores.values())])
    return rows


def import_advice(columns: Mapping[str, str]) -> str:
    heading = next(iter(columns))
    if heading in USER_COLUMNS:
        return _(
            'In Moodle: Grades > Import > CSV file. Map from "{heading}" to the same, and each lesson to its '
            "item, whose maximum must be the lesson's points. --format moodle-worksheet needs neither."
        ).format(heading=heading)
    return _(
        'In Moodle: Grades > Import > CSV file. Map from "{heading}" to what these ids are in Moodle, and '
        "each lesson to its item, whose maximum must be the lesson's points. --format moodle-worksheet "
        "needs neither."
    ).format(heading=heading)
