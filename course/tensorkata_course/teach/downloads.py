"""Unpack what an LMS hands out, a zip or a folder, and read what its names say."""

import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo
from itertools import count
from pathlib import Path, PurePosixPath

from tensorkata_course.errors import UserError
from tensorkata_course.notebook.read import MAX_NOTEBOOK_MB
from tensorkata_course.teach.dates import to_utc
from tensorkata_course.teach.submissions import NOTEBOOK_NAME, is_litter, read_timestamp
from tensorkata_course.teach.tables import decoding_error

MAX_FILES = 50_000
MAX_UNPACKED_MB = 4000
MOODLE = re.compile(r"(?P<name>.*?)_(?P<number>\d+)_assignsubmission_[a-z]+")
CANVAS = re.compile(
    r"(?P<name>[^\W_]*?(?:_[^\W\d_]+)*?)(?P<late>_LATE|_late)?_(?P<number>\d+)_(?:(?P<upload>[1-9]\d*)_|text|link)"
)
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError)


@dataclass(frozen=True)
class Upload:
    """One file. Its `name` in the download is only ever read: `content` is a path of our own choosing.

    A file that is no usable notebook has a `problem` instead. `stamped` says that its time is from a timestamp.txt.
    """

    name: PurePosixPath
    time: datetime
    content: Path | None = None
    problem: str = ""
    stamped: bool = False


@dataclass(frozen=True)
class Sender:
    """Whose file it is, by its name. `lms` is "moodle", "canvas" or, for any other naming, empty."""

    lms: str
    name: str
    number: str = ""


def sender_of(upload: Upload) -> Sender | None:
    for part in upload.name.parts:
        if match := MOODLE.match(part):
            return Sender("moodle", match["name"], match["number"])
    match = _canvas(upload)
    return Sender("canvas", match["name"], match["number"]) if match else None


def _canvas(upload: Upload) -> re.Match[str] | None:
    return next(filter(None, map(CANVAS.match, upload.name.parts)), None)


def canvas_facts(upload: Upload) -> tuple[bool, int]:
    """Whether Canvas marked it late, and the upload's number, which grows with time."""
    match = _canvas(upload)
    return (bool(match["late"]), int(match["upload"] or 0)) if match else (False, 0)


def feedback_name(upload: Upload, sender: Sender, lesson: str) -> str:
    """Moodle and Canvas match an uploaded feedback file by the prefix that the download had."""
    if sender.lms == "moodle":
        return f"{re.sub(r'[_:]', ' ', sender.name)}_{sender.number}_assignsubmission_file_{lesson}.html"
    match = _canvas(upload)
    return f"{match[0]}{lesson}.html" if match and sender.lms == "canvas" else ""


def unpack(path: Path, scratch: Path, zone: tzinfo | None, encoding: str) -> list[Upload]:
    unpacker = _Unpacker(path, scratch, zone)
    if path.is_dir():
        return list(unpacker.folder())
    if NOTEBOOK_NAME.search(path.name):
        return list(unpacker.file(path, PurePosixPath(path.name)))
    with path.open("rb") as file:
        try:
            archive = zipfile.ZipFile(file, metadata_encoding=encoding)
        except UnicodeError as error:
            raise decoding_error(f"A file name in {path}", encoding) from error
        except ZIP_ERRORS as error:
            raise UserError(f"{path} is not a zip file, or its download was cut short.") from error
        return list(unpacker.archive(archive))


class _Unpacker:
    def __init__(self, path: Path, scratch: Path, zone: tzinfo | None) -> None:
        self._path, self._zone = path, zone
        self._places = (scratch / str(number) for number in count())
        self._files = self._bytes = 0

    def _count(self, files: int, size: int) -> None:
        self._files, self._bytes = self._files + files, self._bytes + size
        if self._files > MAX_FILES or self._bytes > MAX_UNPACKED_MB * 1_000_000:
            raise UserError(f"{self._path} holds more than {MAX_FILES} files or {MAX_UNPACKED_MB} MB. Split it.")

    def folder(self) -> Iterator[Upload]:
        for path in self._path.rglob("*"):
            self._count(1, 0)
            name = PurePosixPath(path.relative_to(self._path).as_posix())
            if path.is_file() and not is_litter(name):
                yield from self.file(path, name)

    def file(self, path: Path, name: PurePosixPath) -> Iterator[Upload]:
        status = path.stat()
        time = datetime.fromtimestamp(status.st_mtime, UTC).replace(tzinfo=None, microsecond=0)
        if problem := "a link, not a file" if path.is_symlink() else _problem(name, status.st_size):
            yield Upload(name, time, problem=problem)
            return
        try:
            stamp = read_timestamp(path.parent)
        except UserError:
            stamp = None
        yield from self._opened(Upload(name, stamp or time, path, stamped=stamp is not None))

    def archive(self, archive: zipfile.ZipFile, outer: Upload | None = None) -> Iterator[Upload]:
        entries = [(PurePosixPath(entry.filename.replace("\\", "/")), entry) for entry in archive.infolist()]
        if outer is None:
            self._count(len(entries), 0)
        entries = [(name, entry) for name, entry in entries if not entry.is_dir() and not is_litter(name)]
        if outer is not None:  # of a student's own zip, which may hold anything, only a few notebooks
            entries = [(outer.name / name.name, entry) for name, entry in entries if NOTEBOOK_NAME.search(name.name)][
                :10
            ]
        self._count(0, sum(entry.file_size for name, entry in entries if not _problem(name, entry.file_size)))
        for name, entry in entries:
            time = outer.time if outer else self._time(entry)
            if problem := _problem(name, entry.file_size):
                yield Upload(name, time, problem=problem)
                continue
            place = next(self._places)
            try:
                # It yields no more than the size that the entry declares.
                with archive.open(entry) as packed, place.open("wb") as unpacked:
                    shutil.copyfileobj(packed, unpacked)
            except ZIP_ERRORS:
                yield Upload(name, time, problem="damaged or encrypted in the zip")
            else:
                yield from self._opened(Upload(name, time, place))

    def _opened(self, upload: Upload) -> Iterator[Upload]:
        """The file itself, or the notebooks in a zip that a student handed in."""
        if upload.content is None or upload.name.suffix.lower() != ".zip":
            yield upload
            return
        try:
            with zipfile.ZipFile(upload.content) as archive:
                inside = list(self.archive(archive, upload))
        except (*ZIP_ERRORS, UnicodeError):
            inside = []
        yield from inside or [Upload(upload.name, upload.time, problem="a zip with no notebook that can be read")]

    def _time(self, entry: zipfile.ZipInfo) -> datetime:
        try:
            return to_utc(datetime(*entry.date_time), self._zone)
        except ValueError:
            return datetime(1980, 1, 1)


def _problem(name: PurePosixPath, size: int) -> str:
    if not (NOTEBOOK_NAME.search(name.name) or name.suffix.lower() == ".zip"):
        return "not a notebook"
    return f"larger than {MAX_NOTEBOOK_MB} MB" if size > MAX_NOTEBOOK_MB * 1_000_000 else ""
