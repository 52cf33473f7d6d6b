"""Canvas: "Download Submissions", and the gradebook's CSV file.

The names are those of lib/content_zipper.rb, and the columns those of lib/gradebook_importer.rb.
"""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from tensorkata_course.language import _
from tensorkata_course.teach.lms.labels import Cells, Fit, Label, Sender
from tensorkata_course.teach.roster import Roster, Student, words_of
from tensorkata_course.teach.tables import Row, Table, fold, read_number

UPLOAD = r"_(?:(?P<serial>[1-9]\d*)_|text|link)"
ANONYMOUS = re.compile(rf"(?P<late>LATE_)?(?P<name>anon)_(?P<number>[A-Za-z0-9]{{5}}){UPLOAD}")
# Not \w, which would stop at the combining marks that Canvas keeps in a name.
NAMED = re.compile(rf"(?P<name>[^\s_.,@()-]*?(?:_[^\s\d_.,@()-]+)*?)(?P<late>_LATE|_late)?_(?P<number>\d+){UPLOAD}")
NOT_STUDENTS = {"pointspossible", "studenttest", "teststudent"}
ASSIGNMENT = re.compile(r"(?P<title>.+) \((?P<id>\d+)\)")
EXCUSED = "EX"
STUDENT_COLUMNS = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]


@dataclass(frozen=True)
class Item:
    """An assignment of Canvas's, out of `points`, for a lesson that is out of `our_points`."""

    heading: str
    points: float
    our_points: float


def label(path: PurePosixPath) -> Label | None:
    for at, part in enumerate(path.parts):
        if match := ANONYMOUS.match(part) or NAMED.match(part):
            sender = Sender("Canvas", match["name"], match["number"], match.re is ANONYMOUS)
            # Canvas adds -1, -2 and so on when a student uses a file name again.
            title = "/".join([re.sub(r"-\d+(?=\.\w+$)", "", part[match.end() :]), *path.parts[at + 1 :]])
            return Label(sender, title, bool(match["late"]), serial=int(match["serial"] or 0), feedback_prefix=match[0])
    return None


def fit(sender: Sender, roster: Roster) -> Fit:
    if sender.is_anonymous:
        return Fit(set())
    numbered, members = roster.having("lms_id", sender.number), roster.having("group", sender.name)
    if numbered & members:  # a group's file bears one member's number
        return Fit(members, "group", _("they are in the group {name}").format(name=sender.name))
    if numbered:
        return Fit(numbered, "number", _("they are Canvas's user {number}").format(number=sender.number))
    named = {known for known in roster.having("name", sender.name) if not roster.students[known].lms_id}
    return Fit(named, "name", _("Canvas's file has their name"))


def is_gradebook(row: Row) -> bool:
    """Its `ID` column then holds Canvas's own numbers."""
    return (
        "section" in row.values and bool(row.values.keys() & {"login", "number"}) and not row["id"].strip("0123456789")
    )


def assignments(table: Table) -> dict[str, float | None]:
    """The points of each assignment in a gradebook, by its heading."""
    points = next((row.cells for row in table.rows if fold(row["name"]) == "pointspossible"), None)
    if points is None:
        return {}
    cells = dict(zip(table.header, points, strict=False))
    return {heading: read_number(cells.get(heading, "")) for heading in table.header if ASSIGNMENT.fullmatch(heading)}


def headings_for(names: Iterable[str], headings: Iterable[str]) -> list[str]:
    """Those that are one of `names`, or have it as their id or title; else those whose title holds one."""
    wanted = [words for name in names if (words := words_of(name))]
    exact, holding = [], []
    for match in filter(None, map(ASSIGNMENT.fullmatch, headings)):
        title = words_of(match["title"])
        if any(words in (title, [match["id"]], [*title, match["id"]]) for words in wanted):
            exact.append(match[0])
        elif any(f" {' '.join(words)} " in f" {' '.join(title)} " for words in wanted):
            holding.append(match[0])
    return exact or holding


def latest_assignments(gradebooks: Iterable[Mapping[str, float | None]]) -> dict[str, float | None]:
    """Of gradebooks given oldest first. An assignment that was renamed keeps its id."""
    by_id = {item[0].rpartition("(")[2]: item for gradebook in gradebooks for item in gradebook.items()}
    return dict(by_id.values())


def grade_rows(
    students: Sequence[Student],
    items: Mapping[str, Item],
    scores: Mapping[str, Mapping[str, float]],
    excused: Mapping[str, Collection[str]],
) -> list[Cells]:
    """`items` and `excused` are by lesson, and `scores` by lesson, then by student."""
    rows: list[Cells] = [
        [*STUDENT_COLUMNS, *(items[lesson].heading for lesson in scores)],
        ["Points Possible", "", "", "", "", *(items[lesson].points for lesson in scores)],
    ]
    for student in students:
        name = ", ".join(filter(None, (student.last, student.first))) or student.id
        login = student.login or ("" if student.lms_id or student.number else student.id)
        scaled = (
            EXCUSED
            if student.id in excused[lesson]
            else given[student.id] * items[lesson].points / items[lesson].our_points
            for lesson, given in scores.items()
        )
        rows.append([name, student.lms_id, student.number, login, student.section, *scaled])
    return rows
