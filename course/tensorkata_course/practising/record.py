"""What a learner has done in practice: a log that only grows. All that we know of them is worked out from it."""

from dataclasses import asdict, dataclass, field
from datetime import date, datetime
from pathlib import Path
from typing import Any

from tensorkata_course.files import append_entries, read_entries

RECORD_FORMAT = 1


def now() -> datetime:
    return datetime.now().astimezone()


@dataclass(frozen=True)
class Answered:
    """A problem. `answer` is the one given, if right; `tested` has the mistakes that it would have shown."""

    skill: str
    level: int
    right: bool
    answer: str = ""
    mistake: str = ""
    tested: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class FailedCheck:
    skill: str
    mistake: str = ""


@dataclass(frozen=True)
class Placed:
    skip: list[str]


@dataclass(frozen=True)
class Marked:
    """For each point of a question's rubric, whether the learner found it in their answer."""

    question: str
    points: list[bool]


Event = Answered | FailedCheck | Placed | Marked
KINDS: dict[str, type[Event]] = {"answered": Answered, "check": FailedCheck, "placed": Placed, "marked": Marked}


def read_events(path: Path) -> list[tuple[date, Event]]:
    """Each with its day, as the learner's clock had it. A damaged line costs only itself."""
    events = []
    for entry in read_entries(path, RECORD_FORMAT):
        try:
            day, kind = datetime.fromisoformat(entry.pop("at")).date(), KINDS[entry.pop("kind")]
            event = kind(**entry)
        except (LookupError, TypeError, ValueError):
            continue
        if all(_has_type(entry[name], kind.__annotations__[name]) for name in entry):
            events.append((day, event))
    return events


def _has_type(value: Any, annotation: Any) -> bool:
    if items := getattr(annotation, "__args__", ()):
        return type(value) is list and all(type(item) is items[0] for item in value)
    return type(value) is annotation


def write_events(path: Path, at: datetime, *events: Event) -> None:
    names = {kind: name for name, kind in KINDS.items()}
    entries = [{"at": at.isoformat(timespec="seconds"), "kind": names[type(each)], **asdict(each)} for each in events]
    append_entries(path, RECORD_FORMAT, entries)
