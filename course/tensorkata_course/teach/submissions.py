"""What lies in `submitted/<student>/<lesson>/`, and where it came from."""

import hashlib
import re
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath

from tensorkata_course.errors import UserError
from tensorkata_course.notebook.read import read_notebook
from tensorkata_course.notebook.recognise import declared, find_work
from tensorkata_course.sources.lesson import Lesson
from tensorkata_course.teach.dates import read_time
from tensorkata_course.teach.folder import ClassFolder, read_record, write_record

TIMESTAMP = "timestamp.txt"
# `nbgrader release_feedback` files a page under this secret, and stops at a submission without one.
SECRET = "submission_secret.txt"
ORIGIN = "collected.json"
# Browsers add the second ending.
NOTEBOOK_NAME = re.compile(r"\.ipynb(\.txt|\.json)?$", re.IGNORECASE)


@dataclass(frozen=True)
class Origin:
    """What `collect` knew of the attempt with this `timestamp`. It is kept where no student can hand one in.

    exact          whether the timestamp is the time of handing in, and not merely that of the download
    late           what the LMS said, if anything
    feedback_name  the name under which the LMS takes feedback for it
    """

    timestamp: str = ""
    exact: bool = True
    late: bool | None = None
    feedback_name: str = ""

    def save(self, folder: ClassFolder, student: str, lesson: str) -> None:
        write_record(folder.work("attempts", student, lesson) / ORIGIN, asdict(self))


def read_origin(folder: ClassFolder, student: str, lesson: str, timestamp: datetime | None) -> Origin:
    origin = Origin(**read_record(folder.work("attempts", student, lesson) / ORIGIN))
    is_current = timestamp is not None and origin.timestamp == timestamp_text(timestamp)
    return origin if is_current else Origin(feedback_name=origin.feedback_name)


def timestamp_text(moment: datetime) -> str:
    return f"{moment.isoformat(' ', 'microseconds')} UTC"


def read_timestamp(place: Path) -> datetime | None:
    """Raises UserError if there is one that makes no sense."""
    text = (place / TIMESTAMP).read_text("utf-8-sig", "replace").strip() if (place / TIMESTAMP).is_file() else ""
    try:
        return read_time(text, UTC) if text else None
    except UserError as error:
        raise UserError(f"{TIMESTAMP}: {error}") from error


def delivery_secret(folder: ClassFolder, student: str, lesson: str) -> bytes:
    submitted = folder.work("submitted", student, lesson) / SECRET
    if submitted.is_file():
        return submitted.read_bytes()
    return hashlib.sha256(ascii((SECRET, folder.seed, student, lesson)).encode()).hexdigest().encode()


def is_litter(name: PurePosixPath) -> bool:
    """What operating systems and Jupyter leave beside a notebook."""
    hidden = any(part == "__MACOSX" or (part.startswith(".") and part != "..") for part in name.parts)
    return hidden or name.name.lower() in ("thumbs.db", "desktop.ini")


def notebooks_in(place: Path) -> list[Path]:
    found = (path for path in place.rglob("*") if NOTEBOOK_NAME.search(path.name) and path.is_file())
    return sorted(path for path in found if not is_litter(PurePosixPath(path.relative_to(place).as_posix())))


def amount_of_work(lesson: Lesson, path: Path) -> tuple[bool, int]:
    """Whether a notebook can be this lesson at all, and how many exercises it answers."""
    try:
        notebook = read_notebook(path)
        if declared(notebook)[0] not in (None, lesson.name):
            return False, 0
        work = find_work(lesson, notebook)
    except UserError:
        return False, 0
    return True, sum(work.likeliest(name).is_real for name in lesson.exercise_ids)
