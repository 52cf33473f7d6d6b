"""What lies in `submitted/<student>/<lesson>/`."""

import hashlib
import re
from datetime import datetime
from pathlib import Path, PurePosixPath

from tensorkata_course.teach.folder import ClassFolder

TIMESTAMP = "timestamp.txt"
# `nbgrader release_feedback` files a page under this secret, and stops at a submission without one.
SECRET = "submission_secret.txt"
# Browsers add the second ending.
NOTEBOOK_NAME = re.compile(r"\.ipynb(\.txt|\.json)?$", re.IGNORECASE)
# Moodle writes "." for the first name of a student who has only one name.
HIDDEN = re.compile(r"\.(?![ .]|_\d+_assignsubmission)|__MACOSX$")


def timestamp_text(moment: datetime) -> str:
    return f"{moment.isoformat(' ', 'microseconds')} UTC"


def timestamp_in(place: Path) -> str:
    """The text of its timestamp.txt. Empty if it has none."""
    if not (place / TIMESTAMP).is_file():
        return ""
    with (place / TIMESTAMP).open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(200).strip()


def delivery_secret(folder: ClassFolder, student: str, lesson: str) -> bytes:
    submitted = folder.work("submitted", student, lesson) / SECRET
    if submitted.is_file():
        return submitted.read_bytes()
    return hashlib.sha256(ascii((SECRET, folder.seed, student, lesson)).encode()).hexdigest().encode()


def is_litter(name: PurePosixPath) -> bool:
    """What operating systems and Jupyter leave beside a notebook."""
    return any(map(HIDDEN.match, name.parts)) or name.name.lower() in ("thumbs.db", "desktop.ini")


def files_in(place: Path) -> dict[str, Path]:
    """What was handed in, by its name inside `place`."""
    found = {path.relative_to(place).as_posix(): path for path in sorted(place.rglob("*")) if path.is_file()}
    return {
        name: path
        for name, path in found.items()
        if name not in (TIMESTAMP, SECRET) and not is_litter(PurePosixPath(name))
    }
