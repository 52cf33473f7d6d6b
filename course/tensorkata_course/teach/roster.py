"""Who is in the class, and the names that each goes by."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import count

from tensorkata_course.language import _
from tensorkata_course.teach.tables import fold

MAX_ID_LENGTH = 60
IDENTIFIERS = ("login", "number", "email", "lms_id")
SUFFIX = re.compile(r", *(?:jr|sr|ii|iii|iv|ph\.?d|m\.d|esq)\b\.?(?= *(?:,|$))", re.IGNORECASE)


@dataclass(frozen=True)
class Student:
    """`id` names their folders.

    lms_id        Canvas's number for them
    participants  Moodle's, of which they have one for each assignment
    former        the `keys` that they no longer have, as "kind:value". Their earlier files bear those.
    provisional   whether they are on no roster, and are known only from a file or a worksheet
    """

    id: str
    first: str = ""
    last: str = ""
    email: str = ""
    lms_id: str = ""
    login: str = ""
    number: str = ""
    section: str = ""
    participants: list[str] = field(default_factory=list)
    groups: list[str] = field(default_factory=list)
    former: list[str] = field(default_factory=list)
    provisional: bool = False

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

    @property
    def is_anonymous(self) -> bool:
        """Whether Moodle's number is all that this row has."""
        return bool(self.participants) and self.is_name_only and not self.id and not self.name

    @cached_property
    def keys(self) -> set[tuple[str, str]]:
        """(kind, value) for all that identifies them. A name stands in both orders."""
        keys = {(kind, getattr(self, kind).casefold()) for kind in ("id", *IDENTIFIERS)}
        keys |= {("participant", number) for number in self.participants}
        keys |= {("group", name_key(group)) for group in self.groups}
        for name in (self.name, SUFFIX.sub("", self.name)):
            words = name.split()
            keys |= {("name", name_key("".join(words[at:] + words[:at]))) for at in range(len(words))}
        keys |= {(kind, value) for kind, _colon, value in (key.partition(":") for key in self.former)}
        return {(kind, value) for kind, value in keys if value}

    def shares(self, other: "Student", *kinds: str) -> bool:
        return any(kind in kinds for kind, _value in self.keys & other.keys)

    def differs(self, other: "Student", *kinds: str) -> bool:
        return any(getattr(self, kind) and getattr(other, kind) and not self.shares(other, kind) for kind in kinds)


def words_of(text: str) -> list[str]:
    """The `name_key` of each word."""
    letters = unicodedata.normalize("NFKC", re.sub("['’]", "", text))
    spaced = "".join(letter if unicodedata.category(letter)[0] in "LMN" else " " for letter in letters)
    return [name_key(word) for word in spaced.split()]


def is_alike(name: str, other: str) -> bool:
    """Whether two names could be one person's: they share a word, or one is the other without its spaces."""
    return bool(set(words_of(name)) & set(words_of(other))) or name_key(name) == name_key(other)


def is_same_person(known: Student, row: Student) -> bool:
    """Of two with one id: more than that agrees, or one name only adds words to the other."""
    words, others = set(words_of(known.name)), set(words_of(row.name))
    return known.shares(row, "name", *IDENTIFIERS) or words <= others or others <= words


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
        for key in self.students.get(student.id, student).keys:
            self._index[key].discard(student.id)
        self.students[student.id] = student
        for key in student.keys:
            self._index[key].add(student.id)
        return student

    def having(self, kind: str, value: str) -> set[str]:
        return set(self._index.get((kind, name_key(value) if kind in ("name", "group") else value.casefold()), ()))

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
            if kind == "email" and student.name and (student.id or len(found) > 1):
                found &= self.having("name", student.name)
            if found:
                return found
        for number in student.participants:
            if found := self._compatible(self.having("participant", number), student, "participant"):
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
        stronger = {"email": ("lms_id", "login", "number"), "name": IDENTIFIERS, "participant": ("email", "name")}
        return {known for known in found if not self.students[known].differs(student, *stronger.get(shared, ()))}

    def now(self, then: Student) -> set[str]:
        """Who a student of an earlier roster is on this one, where ids may have changed."""
        known = self.students.get(then.id)
        if known and not then.provisional and not known.differs(then, "name", *IDENTIFIERS):
            return {then.id}
        if then.name or not then.is_name_only or then.participants:
            return self.same_as(replace(then, id=""))
        return self.called(then.id) or self.having("name", then.id)

    def contradiction(self, row: Student) -> str:
        """Why this row cannot be the student whose id or number it has. Empty if it can."""
        holders = self.having("id", row.id and usable_id(row.id)) or self.having("number", row.number)
        for known in map(self.students.__getitem__, sorted(holders)):
            if not known.differs(row, "name", *IDENTIFIERS) or known.shares(row, "login", "lms_id"):
                continue
            others = self.having("email", row.email) | self.having("login", row.login)
            others = others or (self.having("name", row.name) if known.differs(row, "name") else set())
            is_stranger = known.differs(row, "name") and not known.shares(row, "email")
            is_stranger &= known.differs(row, "email", "login", "lms_id") or not is_alike(known.name, row.name)
            if is_stranger or (others and known.id not in others):
                owner, other = known.name or known.email, row.name or row.email
                if owner == other:
                    owner, other = (
                        f"{owner} ({', '.join(filter(None, (one.login, one.email)))})" for one in (known, row)
                    )
                return _("{id} belongs to {owner}, not {other}").format(
                    id=repr(row.id or row.number), owner=owner, other=other
                )
        return ""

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
        given["provisional"] = old.provisional and news.provisional
        new = replace(old, **given)
        lost = [f"{kind}:{value}" for kind, value in old.keys - new.keys if kind != "group"]
        return self.put(replace(new, former=sorted({*old.former, *lost})))

    def merge(self, newcomers: list[Student]) -> None:
        """Add and update; nobody is ever dropped."""
        before, listed, taken = Roster(self.students.values()), Roster(), set[str]()
        for student in newcomers:
            listed.enrol(student)
        for student in newcomers:
            found = before.same_as(student) - taken
            # Someone known by name alone cannot be told from a namesake in the new list.
            is_guess = len(listed.having("name", student.name)) > 1 and not any(
                before.students[known].shares(student, "id", "participant", *IDENTIFIERS) for known in found
            )
            taken.add(
                (self.update(found.pop(), student) if len(found) == 1 and not is_guess else self.enrol(student)).id
            )
