"""Who is in the class, and the names that each goes by."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from itertools import count
from pathlib import Path
from statistics import median_low

from tensorkata_course.errors import UserError
from tensorkata_course.teach.tables import Row, fold, read_table

MAX_ID_LENGTH = 60
# Rows of a Canvas gradebook that are not students.
NOT_STUDENTS = {"pointspossible", "studenttest", "teststudent"}
# What stands alone under a list: a total, a date, a sentence.
FOOTNOTE = re.compile(r"[:：]|\d \w|\w \d|(\S+ ){4}|^(total|sum|合計|計|итого|всего)\b", re.IGNORECASE)
IDENTIFIERS = ("login", "number", "email", "lms_id")


@dataclass(frozen=True)
class Student:
    """`id` names their folders. `lms_id` is Canvas's number for them; Moodle gives them one for each assignment."""

    id: str
    first: str = ""
    last: str = ""
    email: str = ""
    lms_id: str = ""
    login: str = ""
    number: str = ""
    section: str = ""
    participants: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        parts = [self.first, self.last]
        is_east_asian = any(unicodedata.east_asian_width(letter) == "W" for letter in self.last)
        return " ".join(reversed(parts) if is_east_asian else parts).strip()

    @property
    def label(self) -> str:
        return f"{self.id} ({self.name})" if self.name and fold(self.name) != fold(self.id) else self.id

    @property
    def is_name_only(self) -> bool:
        return not any(getattr(self, kind) for kind in IDENTIFIERS)

    def keys(self) -> set[tuple[str, str]]:
        """(kind, value) for all that identifies them. A name stands in both orders."""
        keys = {(kind, getattr(self, kind).casefold()) for kind in ("id", *IDENTIFIERS)}
        keys |= {("participant", number) for number in self.participants}
        words = self.name.split()
        keys |= {("name", name_key("".join(words[at:] + words[:at]))) for at in range(len(words))}
        return {(kind, value) for kind, value in keys if value}


def name_key(name: str) -> str:
    return fold(name).replace("ё", "е")


def usable_id(text: str) -> str:
    """Safe as a folder's name everywhere, and in nbgrader's patterns and pages."""
    safe = re.sub(r"[^\w.@-]+", "-", text).strip(".-")[:MAX_ID_LENGTH].rstrip(".") or "student"
    return f"{safe}_" if re.fullmatch(r"con|prn|aux|nul|com\d|lpt\d", safe, re.IGNORECASE) else safe


class Roster:
    def __init__(self, students: Iterable[Student] = ()) -> None:
        self.students: dict[str, Student] = {}
        self._index: dict[tuple[str, str], set[str]] = defaultdict(set)
        for student in students:
            self.put(student)

    def put(self, student: Student) -> Student:
        for key in self.students.get(student.id, student).keys():  # noqa: SIM118
            self._index[key].discard(student.id)
        self.students[student.id] = student
        for key in student.keys():  # noqa: SIM118
            self._index[key].add(student.id)
        return student

    def having(self, kind: str, value: str) -> set[str]:
        return set(self._index.get((kind, name_key(value) if kind == "name" else value.casefold()), ()))

    def called(self, identifier: str) -> set[str]:
        """Those with this id, else with this login, number or address."""
        found = (self.having(kind, identifier) for kind in ("id", "login", "number", "email"))
        return next(filter(None, found), set())

    def same_as(self, student: Student) -> set[str]:
        """Who this row of a table is, by the best evidence that it has."""
        if found := self.having("id", student.id and usable_id(student.id)):
            return found
        for kind in ("lms_id", "login", "number", "email"):
            found = self._compatible(self.having(kind, getattr(student, kind)), student, kind)
            if kind == "email" and student.id and student.name:
                found &= self.having("name", student.name)
            if found:
                return found
        for number in student.participants:
            if found := self.having("participant", number):
                return found
        if student.id and (found := self.called(student.id)):
            return found
        if found := self.having("id", student.login) | self.having("id", student.number):
            return found
        namesakes = self.having("name", student.name)
        if student.id:
            return {known for known in namesakes if self._is_named_after_name(self.students[known])}
        return self._compatible(namesakes, student, "name")

    def _compatible(self, found: set[str], student: Student, shared: str) -> set[str]:
        """Twins may share an address, and strangers a name: a stronger identifier that differs tells them apart."""
        stronger = {"email": ("lms_id", "login", "number"), "name": IDENTIFIERS}.get(shared, ())

        def differs(known: Student) -> bool:
            pairs = [(getattr(known, kind), getattr(student, kind)) for kind in stronger]
            return any(ours and theirs and ours.casefold() != theirs.casefold() for ours, theirs in pairs)

        return {known for known in found if not differs(self.students[known])}

    @staticmethod
    def _is_named_after_name(student: Student) -> bool:
        return student.is_name_only and fold(student.id) == fold(student.name)

    def enrol(self, student: Student) -> Student:
        """Add someone new, under an id that nobody has."""
        wanted = student.id or student.login or student.number or student.email.partition("@")[0]
        wanted = usable_id(wanted or student.name.lower() or student.lms_id)
        ids = (wanted if number == 1 else f"{wanted}-{number}" for number in count(1))
        return self.put(replace(student, id=next(free for free in ids if not self.having("id", free))))

    def update(self, known: str, news: Student) -> Student:
        old = self.students[known]
        given = {item.name: value for item in fields(Student) if (value := getattr(news, item.name))}
        if news.name and not news.first and old.first and known in self.having("name", news.name):
            del given["last"]  # the same name, not split in two
        elif news.name:
            given |= {"first": news.first, "last": news.last}
        given |= {"id": known, "participants": sorted({*old.participants, *news.participants})}
        return self.put(replace(old, **given))

    def merge(self, newcomers: list[Student]) -> None:
        """Add and update; nobody is ever dropped."""
        before, listed, taken = Roster(self.students.values()), Roster(), set[str]()
        for student in newcomers:
            listed.enrol(student)
        for student in newcomers:
            found = before.same_as(student) - taken
            # Someone known by name alone cannot be told from a namesake in the new list.
            is_guess = len(listed.having("name", student.name)) > 1 and not any(
                (before.students[known].keys() & student.keys()) - Student("", student.first, student.last).keys()
                for known in found
            )
            taken.add(
                (self.update(found.pop(), student) if len(found) == 1 and not is_guess else self.enrol(student)).id
            )


def read_roster(path: Path, encoding: str) -> list[Student]:
    students: list[Student] = []
    first_seen: dict[tuple[str, str], tuple[Student, Row]] = {}
    rows = read_table(path, encoding)
    usual_width = median_low(sum(map(bool, row.values.values())) for row in rows) if rows else 0
    for row in rows:
        words = [value for value in row.values.values() if value]
        is_remark = len(words) == 1 < usual_width and FOOTNOTE.search(words[0])
        if is_remark or (student := student_in(row)) is None:
            continue
        kind = next((kind for kind in ("id", "lms_id", "login", "number", "email") if getattr(student, kind)), "name")
        key = (kind, getattr(student, kind).casefold())
        if kind == "name" and student.participants:
            key = ("participant", student.participants[0])
        earlier, earlier_row = first_seen.setdefault(key, (student, row))
        if earlier_row is row:
            students.append(student)
        elif kind == "name" or name_key(earlier.name) != name_key(student.name):
            other = earlier_row.place.rpartition(", ")[2]
            raise UserError(f"{row.place}: {key[1]!r} is also in {other}. Give each student an id of their own.")
    if not students:
        raise UserError(f"{path} lists no students.")
    return students


def student_in(row: Row) -> Student | None:
    """None for a row that is not a student. The id is empty unless the table gives one."""
    given, lms_id, participants = row["id"], row["lms_id"], []
    if "section" in row.values and row.values.keys() & {"login", "number"} and (given.isdigit() or not given):
        given, lms_id = "", given  # a Canvas gradebook
    elif match := re.fullmatch(r"(?:participant|участник|参加者|受講者) ?(\d+)", given, re.IGNORECASE):
        given, participants = "", [match[1]]  # a Moodle grading worksheet
    first, last = row["first"], row["last"]
    if not last:
        last, _comma, first = (part.strip() for part in (row["name"] or first).partition(","))
    elif not first and row["name"] and fold(last) not in fold(row["name"]):
        first = row["name"]  # "Name" beside "Surname"
    if re.fullmatch(r"\d([.,]\d+)?E\+\d+", given or row["number"], re.IGNORECASE):
        raise UserError(f"{row.place}: a spreadsheet has rounded the id to {given or row['number']}. Save ids as text.")
    student = Student(
        given, first, last, row["email"], lms_id, row["login"], row["number"], row["section"], participants
    )
    if fold(last + first) in NOT_STUDENTS or not student.keys():
        return None
    return student
