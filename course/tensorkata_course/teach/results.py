"""What grading found, kept beside each autograded notebook."""

import hashlib
from dataclasses import asdict, dataclass, field
from datetime import datetime
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from tensorkata_course.files import remove, write_atomically
from tensorkata_course.grading.notes import from_english, note_lines
from tensorkata_course.notebook.read import MAX_NOTEBOOK_MB
from tensorkata_course.sources.folder import FolderLesson
from tensorkata_course.teach.folder import ClassFolder, read_record, write_record
from tensorkata_course.teach.submissions import TIMESTAMP, timestamp_text
from tensorkata_grader import Verdict, wire
from tensorkata_grader.intake import Note

RESULT_FILE = "tensorkata.json"
# Earlier releases stored lines of English, under these names.
RENAMED = {"concerns": "notes", "doubts": "holding"}

StoredNote = dict[str, Any] | str


@dataclass(frozen=True)
class GradingRecord:
    """Written last, so a submission that has one was graded to the end.

    work, key  the kept file, and the `lesson_key` that judged it
    verdicts   by exercise, as `wire` writes them
    answers    code by exercise and words by question; empty where nothing was written
    helpers    by exercise, the code of the student's other cells that the answer uses
    notes      what a person should look at, each the fields of a `Note`; `concerns` puts them into words
    holding    those by which a failure may be this computer's and not the student's; `doubts` puts them into words
    code       a checksum of all the notebook's code
    points     what each graded cell was worth in the handout
    repairs    where a small change mends an answer, by exercise; None until `feedback --why` has looked
    """

    work: str
    key: str
    language: str
    verdicts: dict[str, str]
    answers: dict[str, str]
    notes: list[StoredNote]
    holding: list[StoredNote] = field(default_factory=list)
    code: str = ""
    points: dict[str, float] = field(default_factory=dict)
    repairs: dict[str, dict[str, Any]] | None = None
    helpers: dict[str, list[str]] = field(default_factory=dict)

    @property
    def concerns(self) -> list[str]:
        return _in_words(self.notes)

    @property
    def doubts(self) -> list[str]:
        return _in_words(self.holding)

    def verdict(self, exercise: str) -> Verdict | None:
        return _verdict(self.verdicts[exercise]) if exercise in self.verdicts else None

    def has_passed(self, exercise: str) -> bool:
        return (verdict := self.verdict(exercise)) is not None and verdict.status == "passed"

    def scores(self, points: dict[str, float]) -> dict[str, float | None]:
        """By grade id. None is for a person to give."""
        checks = {f"{name}-check": self.has_passed(name) for name in self.verdicts}
        written = {
            name: None if words and points.get(name) != 0 else 0
            for name, words in self.answers.items()
            if name not in self.verdicts
        }
        return {**written, **{name: points.get(name, 0) if passed else 0 for name, passed in checks.items()}}

    def save(self, folder: ClassFolder, student: str, lesson: str) -> None:
        write_record(folder.work("autograded", student, lesson) / RESULT_FILE, asdict(self))


def _in_words(notes: list[StoredNote]) -> list[str]:
    lines = [from_english(note) for note in notes if isinstance(note, str)]
    return lines + note_lines(Note(**note) for note in notes if not isinstance(note, str)) if notes else []


@lru_cache(maxsize=1024)
def _verdict(text: str) -> Verdict:
    return wire.loads(text, Verdict)


def read_result(folder: ClassFolder, student: str, lesson: str) -> GradingRecord | None:
    try:
        stored = read_record(folder.work("autograded", student, lesson) / RESULT_FILE)
        return GradingRecord(**{RENAMED.get(name, name): stored[name] for name in stored})
    except TypeError:
        return None


def stamp_result(folder: ClassFolder, student: str, lesson: str, timestamp: datetime | None) -> None:
    """Formgrader compares this timestamp with the submission's, and stock feedback takes it from here."""
    path = folder.work("autograded", student, lesson) / TIMESTAMP
    if timestamp:
        write_atomically(path, timestamp_text(timestamp))
    else:
        remove(path)


def lesson_key(folder: ClassFolder, lesson: FolderLesson) -> str:
    """The version of tensorkata, a space, and a digest of the lesson's code and data."""
    return f"{version('tensorkata')} {digest(folder, lesson.folder, lesson.checking_files())}"


def digest(folder: ClassFolder, place: Path, files: list[Path]) -> str:
    found = hashlib.sha256(folder.seed.encode())
    for path in files:
        found.update(ascii(path.relative_to(place).as_posix()).encode())
        try:
            with path.open("rb") as file:
                found.update(file.read(MAX_NOTEBOOK_MB * 1_000_000 + 1))
        except OSError:
            found.update(b"\0")
    return found.hexdigest()
