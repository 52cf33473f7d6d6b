"""A class folder: nbgrader's layout, plus our settings in `.tensorkata/class.json`."""

import json
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, field
from datetime import timedelta, tzinfo
from pathlib import Path
from typing import Any

from tensorkata_course.errors import UserError
from tensorkata_course.files import read_versioned, write_atomically
from tensorkata_course.language import ENGLISH, _
from tensorkata_course.sources.catalogue import built_in_lessons, suggestion
from tensorkata_course.sources.folder import FolderLesson
from tensorkata_course.teach.dates import find_zone
from tensorkata_course.workspace.state import STATE_FOLDER

CLASS_FORMAT = 2
SETTINGS = Path(STATE_FOLDER, "class.json")


@dataclass
class ClassFolder:
    """A class's settings, and where its files lie.

    late_penalty    the per cent of a lesson's points that each started day costs
    late_cap        the most per cent that lateness costs
    grace_minutes   how long after a deadline lateness begins
    install_from    where a bare kernel gets tensorkata. None is the wheel beside the handouts.
    has_roster      whether format 1 had been given one. Later rosters are in the record.
    keeps_evidence  false in format 1, until `migration` has run
    """

    root: Path
    seed: str
    language: str = ENGLISH
    timezone: str | None = None
    late_penalty: float = 0
    has_roster: bool = False
    lessons: list[str] = field(default_factory=list)
    keeps_evidence: bool = False
    late_cap: float = 100
    grace_minutes: int = 0
    install_from: str | None = None

    @classmethod
    def open(cls, root: Path) -> "ClassFolder":
        root = root.expanduser().resolve()
        if not (root / SETTINGS).is_file():
            raise UserError(
                _("{path} is not a class folder. Name one with --course, or make one with `teach init`.").format(
                    path=root
                )
            )
        try:
            return cls(root, **read_record(root / SETTINGS))
        except TypeError as error:
            raise UserError(
                _("{path} is damaged. It holds the class's seed: restore a backup.").format(path=root / SETTINGS)
            ) from error

    @classmethod
    def around(cls, place: Path) -> "ClassFolder":
        """The class that `place` lies in."""
        return cls.open(next((folder for folder in (place, *place.parents) if (folder / SETTINGS).is_file()), place))

    def save(self) -> None:
        settings = asdict(self)
        del settings["root"]
        write_record(self.root / SETTINGS, settings)

    @property
    def zone(self) -> tzinfo | None:
        return find_zone(self.timezone) if self.timezone else None

    @property
    def grace(self) -> timedelta:
        return timedelta(minutes=self.grace_minutes)

    def lesson(self, name: str) -> FolderLesson:
        """One of this class's lessons, by name or number."""
        found = [known for known in self.lessons if name.lower() == known.lower()]
        found = found or [known for known in self.lessons if name.zfill(2) == known.partition("_")[0]]
        if len(found) != 1:
            if close := suggestion(name, self.lessons):
                raise UserError(_("This class has no lesson {name}.").format(name=repr(name)) + close)
            raise UserError(
                _("This class has no lesson {name}. It has: {lessons}.").format(
                    name=repr(name), lessons=", ".join(self.lessons)
                )
            )
        own = self.own_lesson(found[0])
        return FolderLesson(own) if own.is_dir() or found[0] not in built_in_lessons() else built_in_lessons()[found[0]]

    def chosen_lessons(self, name: str | None) -> list[FolderLesson]:
        return [self.lesson(known) for known in ([name] if name is not None else self.lessons)]

    def own_lesson(self, name: str) -> Path:
        return self.root / "lessons" / name

    def handout(self, step: str, lesson: str) -> Path:
        """`step` is "source" or "release"."""
        return self.root / step / lesson / f"{lesson}.ipynb"

    def work(self, step: str, student: str, lesson: str) -> Path:
        """`step` is "submitted", "autograded" or "feedback"."""
        return self.root / step / student / lesson

    def submitters(self, lesson: str = "") -> list[str]:
        """Who has a folder in submitted/ for this lesson, or for any."""
        folders = (self.root / "submitted").glob("*/")
        return sorted(folder.name for folder in folders if (folder / lesson).is_dir() and folder.name[0] != ".")


def write_record(path: Path, fields: dict[str, Any]) -> None:
    write_atomically(path, json.dumps({"format": CLASS_FORMAT} | fields, indent=1) + "\n")


def read_record(path: Path) -> dict[str, Any]:
    """Empty if it is missing or damaged."""
    return read_versioned(path, CLASS_FORMAT)


@contextmanager
def exclusively(root: Path) -> Iterator[None]:
    """Take turns with other commands. SQLite's lock works on every platform, and ends with a killed process."""
    (root / STATE_FOLDER).mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(root / STATE_FOLDER / "lock", timeout=1, isolation_level=None)) as lock:
        waited = False
        while not lock.in_transaction:
            try:
                lock.execute("BEGIN EXCLUSIVE")
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise UserError(_("{path} cannot be locked: {error}").format(path=root, error=error)) from error
                if not waited:
                    print(_("Another command is working on this class. Waiting for it to finish."), file=sys.stderr)
                waited = True
        yield
