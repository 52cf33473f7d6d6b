"""The record: one file in `evidence/` for each thing that the class was given or told. None is ever rewritten."""

import hashlib
import re
from dataclasses import MISSING, dataclass, field, fields, is_dataclass, replace
from datetime import UTC, datetime
from pathlib import Path, PurePath
from typing import Any, Literal

from tensorkata_course.errors import UserError
from tensorkata_course.files import write_atomically
from tensorkata_course.language import _
from tensorkata_course.teach.folder import read_record, write_record
from tensorkata_course.teach.listings import Listing
from tensorkata_course.teach.roster import Student

Kind = Literal[
    "roster", "students", "download", "worksheet", "submitted", "migrated", "decision", "marks", "shelved", "undo"
]
DecisionKind = Literal[
    "match",
    "file",
    "time",
    "on time",
    "accept",
    "reject",
    "removed",
    "score",
    "extend",
    "extension",
    "deadline",
    "due from",
    "zone",
    "drop",
    "excuse",
    "points",
]
ENTRY_NAME = re.compile(r"(?P<number>\d+)-(?P<kind>[a-z]+)(?:-(?P<lesson>.+))?\.json")
FILE_ID_LENGTH, SHORT_ID = 20, 8


@dataclass(frozen=True)
class Upload:
    """One file, under its `name` in a download or in submitted/.

    file      what it is kept as in attempts/. Empty if it could not be kept.
    problem   why it is no notebook
    modified  its date as ISO text: with a zone in a folder, and with none in a zip
    stamp     the text of the timestamp.txt or the receipt that came with it

    Only of a file found in submitted/:

    owner            whose folder it was in
    replaces         the files that lay there before, and are gone
    time_of          the file whose time it has, as it came with no new timestamp
    assumed_days     days late, where it has no timestamp or format 1 had charged another number than that gives
    feedback_name    the name under which format 1 sent feedback to the LMS
    account          who owned it in a hub's exchange. It came between its `stamp` and `modified`, which is its ctime.
    hand_in          the name of its folder in that exchange
    """

    name: str
    file: str = ""
    problem: str = ""
    modified: str = ""
    stamp: str = ""
    owner: Student | None = None
    replaces: list[str] = field(default_factory=list)
    time_of: str = ""
    assumed_days: int | None = None
    feedback_name: str = ""
    account: str = ""
    hand_in: str = ""


@dataclass(frozen=True)
class Decision:
    """What the instructor said of some students, or of a whole lesson. It covers only the `files` that it names.

    The `value` of a match is a sender's key, in the download of `lms`. That of "points" is a grade id, which is then
    worth `out_of`. A score was given `out_of` the lesson's points at the time.
    """

    kind: DecisionKind
    value: str = ""
    students: list[Student] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    lms: str = ""
    out_of: float | None = None


@dataclass(frozen=True)
class Marks:
    """Scores and comments given by hand to a file that was then replaced or changed owner. They go with it.

    `scores` are out of the points that were handed out, and `ticks` are the rubric items that they came from.
    """

    file: str
    student: str
    scores: dict[str, float] = field(default_factory=dict)
    extra: dict[str, float] = field(default_factory=dict)
    to_review: list[str] = field(default_factory=list)
    comments: dict[str, str] = field(default_factory=dict)
    ticks: dict[str, list[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Entry:
    """`lesson` is empty if it concerns the whole class. `source` is a file's name, or the words of a command.

    file, encoding  how a table is kept in attempts/, and how to read it
    columns         a Canvas gradebook's assignments, with their points
    refers_to       the download that a worksheet came with, or the entry that is undone
    modified        a worksheet's date
    """

    kind: Kind
    lesson: str = ""
    source: str = field(default="", compare=False)
    uploads: list[Upload] = field(default_factory=list)
    rows: list[Listing] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    marks: list[Marks] = field(default_factory=list)
    file: str = ""
    encoding: str = ""
    columns: dict[str, float | None] = field(default_factory=dict)
    refers_to: int = 0
    modified: str = field(default="", compare=False)
    recorded: str = field(default="", compare=False)
    number: int = field(default=0, compare=False)

    @property
    def label(self) -> str:
        return _("{source} (entry {number})").format(source=self.source_text, number=self.number)

    @property
    def source_text(self) -> str:
        """A `source` that is in our own words is kept in English, and shown in the current language."""
        if self.kind in ("roster", "download", "worksheet"):
            return self.source
        return {
            "nbgrader's gradebook": _("nbgrader's gradebook"),
            "an extension in nbgrader's gradebook": _("an extension in nbgrader's gradebook"),
            "removal from submitted/": _("removal from submitted/"),
            "the class as format 1 had it": _("the class as format 1 had it"),
        }.get(self.source, self.source)

    @property
    def kind_text(self) -> str:
        return {
            "roster": _("roster"),
            "students": _("students"),
            "download": _("download"),
            "worksheet": _("worksheet"),
            "submitted": _("files handed in"),
            "migrated": _("migrated"),
            "decision": _("decision"),
            "marks": _("marks"),
            "shelved": _("shelved"),
            "undo": _("undo"),
        }[self.kind]


class Record:
    """Entries are read when first needed. The caller holds the class's lock."""

    def __init__(self, root: Path) -> None:
        self._folder, self._files = root / "evidence", root / "attempts"
        names = (ENTRY_NAME.fullmatch(path.name) for path in sorted(self._folder.glob("*.json")))
        self._names: dict[int, re.Match[str]] = {}
        for name in filter(None, names):
            if (other := self._names.setdefault(int(name["number"]), name)) is not name:
                raise UserError(
                    _("{folder} has both {one} and {other}. Were two copies of it merged?").format(
                        folder=self._folder, one=other[0], other=name[0]
                    )
                )
        if lost := sorted(set(range(1, len(self._names) + 1)) - self._names.keys()):
            raise UserError(
                _("{folder} lacks entry {number}, and grades depend on it. Restore it from a backup.").format(
                    folder=self._folder, number=lost[0]
                )
            )
        self._read: dict[int, Entry] = {}

    @property
    def numbers(self) -> list[int]:
        return sorted(self._names)

    def entry(self, number: int) -> Entry:
        if number not in self._read:
            path = self._folder / self._names[number][0]
            try:
                self._read[number] = _entry(read_record(path))
            except (TypeError, LookupError) as error:
                raise UserError(
                    _("{path} is damaged, and grades depend on it. Restore it from a backup.").format(path=path)
                ) from error
        return self._read[number]

    def undone(self) -> set[int]:
        found: set[int] = set()
        for number in reversed(self.numbers):
            if self._names[number]["kind"] == "undo" and number not in found:
                found.add(self.entry(number).refers_to)
        return found

    def entries(self, *kinds: Kind, lesson: str | None = None) -> list[Entry]:
        """Those in force, oldest first."""
        undone = self.undone()
        return [
            self.entry(number)
            for number, name in sorted(self._names.items())
            if name["kind"] in kinds and lesson in (None, name["lesson"]) and number not in undone
        ]

    def add(self, entry: Entry) -> Entry:
        number = max(self._names, default=0) + 1
        name = "-".join(filter(None, (f"{number:04}", entry.kind, entry.lesson))) + ".json"
        entry = replace(entry, number=number, recorded=datetime.now(UTC).isoformat(timespec="seconds"))
        write_record(self._folder / name, _plain(entry))
        match = ENTRY_NAME.fullmatch(name)
        assert match is not None
        self._names[number], self._read[number] = match, entry
        return entry

    def add_once(self, entry: Entry) -> Entry:
        """The same evidence given twice is one entry."""
        known = self.entries(entry.kind, lesson=entry.lesson or None)
        return next((other for other in known if other == entry), None) or self.add(entry)

    def keep(self, name: str, content: bytes) -> str:
        file = file_id(name, content)
        if not self.path(file).exists():
            write_atomically(self.path(file), content)
        return file

    def path(self, file: str) -> Path:
        return self._files / file


def file_id(name: str, content: bytes) -> str:
    """What a file is kept as: the same for the same content. Of a student's name for it, only the ending is used."""
    ending = re.search(r"\.ipynb(?=(\.txt|\.json)?$)|\.[a-z0-9]{1,5}$", PurePath(name).name.lower())
    return hashlib.sha256(content).hexdigest()[:FILE_ID_LENGTH] + (ending[0] if ending else "")


def _plain(value: Any) -> Any:
    """As JSON holds it, without the fields that have their default."""
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if not is_dataclass(value):
        return value
    defaults = {
        item.name: item.default if item.default_factory is MISSING else item.default_factory() for item in fields(value)
    }
    return {name: _plain(getattr(value, name)) for name, default in defaults.items() if getattr(value, name) != default}


def _entry(stored: dict[str, Any]) -> Entry:
    uploads = [
        Upload(**item | {"owner": item.get("owner") and Student(**item["owner"])}) for item in stored.get("uploads", ())
    ]
    rows = [Listing(**item | {"student": Student(**item["student"])}) for item in stored.get("rows", ())]
    decisions = [
        Decision(**item | {"students": [Student(**student) for student in item.get("students", ())]})
        for item in stored.get("decisions", ())
    ]
    marks = [Marks(**item) for item in stored.get("marks", ())]
    return replace(Entry(**stored), uploads=uploads, rows=rows, decisions=decisions, marks=marks)
