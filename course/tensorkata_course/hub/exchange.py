"""One class's folder in nbgrader's exchange, and what instructor and students leave there for each other.

    tensorkata.json             the `Notice`, for everyone
    outbound/LESSON/            the handout, as `nbgrader release_assignment` leaves it
    inbound/ACCOUNT+LESSON+...  a hand-in, as `nbgrader submit` leaves it
    inbound/.key+USER+SECRET    an empty folder, by which a student asks for a mailbox
    feedback/tensorkata-HASH/   a mailbox: one student's `Progress` in each lesson, and their pages

Only the instructor can list `inbound` and `feedback`, and the names in them cannot be guessed.
"""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from tensorkata_course.files import read_versioned

HUB_FORMAT = 1
# The folder that the hub's administrator has installed. It has a file for each class in `classes/`.
CONFIG_VARIABLE = "TENSORKATA_HUB"
KEY_PREFIX, MAILBOX_PREFIX, PROGRESS_FILE = ".key+", "tensorkata-", "progress.json"
CHECKSUM_LENGTH = 12


@dataclass(frozen=True)
class Exchange:
    """`instructor` is the uid that owns both the class's `folder` and its place in the exchange."""

    root: str
    course: str
    instructor: int
    folder: str

    @property
    def place(self) -> Path:
        return Path(self.root, self.course)

    @property
    def inbound(self) -> Path:
        return self.place / "inbound"

    @property
    def outbound(self) -> Path:
        return self.place / "outbound"

    @property
    def feedback(self) -> Path:
        return self.place / "feedback"

    @property
    def notice_path(self) -> Path:
        return self.place / "tensorkata.json"

    def handout(self, lesson: str) -> Path:
        return self.outbound / lesson / f"{lesson}.ipynb"

    def mailbox(self, uid: int, key: str) -> Path:
        """`key` is the name of their folder in `inbound`. With the uid in it, no key opens another's mailbox."""
        return self.feedback / (MAILBOX_PREFIX + hashlib.sha256(ascii((uid, key)).encode()).hexdigest())


@dataclass(frozen=True)
class Notice:
    """Times here and below are ISO text with a zone.

    members  each student's name on the hub, by their uid as text
    titles   of each released lesson, by language
    """

    language: str
    timezone: str | None
    grace_minutes: int
    keeps_nbgrader: bool
    members: dict[str, str]
    titles: dict[str, dict[str, str]]
    due: dict[str, str]


@dataclass(frozen=True)
class Receipt:
    """`entry` is the hand-in's name in `inbound`. It is empty for a file that came another way."""

    lesson: str
    time: str
    checksum: str
    entry: str = ""


@dataclass(frozen=True)
class Progress:
    """What the instructor tells one student of one lesson.

    collected  the fields of a `Receipt` for each hand-in that the class has
    counted    the checksum of the file that counts, where that is settled. `is_late` is about that file.
    """

    due: str = ""
    collected: list[dict[str, str]] = field(default_factory=list)
    counted: str = ""
    is_late: bool = False
    is_held: bool = False
    is_excused: bool = False
    score: str = ""
    is_final: bool = True
    has_page: bool = False
    awaits_due_date: bool = False


def stored(fields: dict[str, Any]) -> bytes:
    return (json.dumps({"format": HUB_FORMAT} | fields, indent=1, default=asdict) + "\n").encode()


def installed_classes(config: Path) -> list[Exchange]:
    found = (read_versioned(path, HUB_FORMAT) for path in sorted(config.glob("classes/*.json")))
    return [Exchange(**fields) for fields in found if fields]


def checksum(content: bytes) -> str:
    """The start of the name that the class keeps the file under."""
    return hashlib.sha256(content).hexdigest()[:CHECKSUM_LENGTH]


def last_change(*ctimes: float) -> datetime:
    """When a hand-in was made. Its owner can set any other date, but can only move a ctime to the present."""
    return datetime.fromtimestamp(max(ctimes), UTC)
