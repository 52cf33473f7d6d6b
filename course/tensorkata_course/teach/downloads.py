"""Unpack what an LMS hands out, a zip or a folder. A name in it is only ever read, and never used as a path."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path, PurePosixPath

from tensorkata_course.errors import UserError
from tensorkata_course.language import _
from tensorkata_course.notebook.read import MAX_NOTEBOOK_MB
from tensorkata_course.teach.evidence.record import Upload, file_id
from tensorkata_course.teach.lms import blackboard
from tensorkata_course.teach.submissions import NOTEBOOK_NAME, SECRET, TIMESTAMP, is_litter, timestamp_in

MAX_FILES = 50_000
MAX_UNPACKED_MB = 4000
MAX_NOTEBOOKS_IN_OWN_ZIP = 200
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, NotImplementedError)
NAME_IS_UTF8 = 0x800
# The record keeps these words, whatever the language. `problem_text` shows them.
NOT_A_NOTEBOOK, TOO_LARGE = "not a notebook", f"larger than {MAX_NOTEBOOK_MB} MB"
LINK, DAMAGED_IN_ZIP, DAMAGED_ZIP = "a link, not a file", "damaged or encrypted in the zip", "a damaged zip"
TOO_MANY, NOT_READABLE = f"a zip of more than {MAX_NOTEBOOKS_IN_OWN_ZIP} notebooks", "not readable: "


def problem_text(problem: str) -> str:
    """An `Upload.problem` in the current language."""
    if problem.startswith(NOT_READABLE):
        return _("not readable: {error}").format(error=problem.removeprefix(NOT_READABLE))
    return {
        # Translators: this and the next five, and "not readable", say what a file is. Make them noun phrases.
        NOT_A_NOTEBOOK: _("not a notebook"),
        TOO_LARGE: _("larger than {limit} MB").format(limit=MAX_NOTEBOOK_MB),
        LINK: _("a link, not a file"),
        DAMAGED_IN_ZIP: _("damaged or encrypted in the zip"),
        DAMAGED_ZIP: _("a damaged zip"),
        TOO_MANY: _("a zip of more than {limit} notebooks").format(limit=MAX_NOTEBOOKS_IN_OWN_ZIP),
    }.get(problem, problem)


def file_problem(name: str, problem: str) -> str:
    return _("{name} is {problem}").format(name=name, problem=problem_text(problem))


def unpack(path: Path, scratch: Path, encoding: str) -> list[Upload]:
    """Each one's content is left in `scratch`, under the name `file`."""
    unpacker = _Unpacker(path, scratch, encoding)
    if path.is_dir():
        uploads = list(unpacker.folder())
    elif path.suffix.lower() in (".ipynb", ".pdf") or NOTEBOOK_NAME.search(path.name):
        uploads = list(unpacker.file(path, PurePosixPath(path.name)))
    else:
        uploads = list(unpacker.download())
    return _with_receipts(sorted(uploads, key=lambda upload: upload.name), scratch)


def _with_receipts(uploads: list[Upload], scratch: Path) -> list[Upload]:
    times = {}
    for upload in uploads:
        if upload.file and blackboard.is_receipt(name := PurePosixPath(upload.name)):
            text = (scratch / upload.file).read_text("utf-8", "replace")
            times[blackboard.attempt_of(name)] = blackboard.receipt_time(name, text)
    return [
        replace(upload, stamp=times.get(blackboard.attempt_of(PurePosixPath(upload.name)), upload.stamp))
        for upload in uploads
    ]


class _Unpacker:
    def __init__(self, path: Path, scratch: Path, encoding: str) -> None:
        self._path, self._scratch, self._encoding = path, scratch, encoding
        self._files = self._bytes = 0

    def _count(self, files: int, sizes: list[int]) -> None:
        self._files += files
        self._bytes += sum(size for size in sizes if size <= MAX_NOTEBOOK_MB * 1_000_000)
        if self._files > MAX_FILES or self._bytes > MAX_UNPACKED_MB * 1_000_000:
            raise UserError(
                _("{path} holds more than {files} files or {size} MB. Split it.").format(
                    path=self._path, files=MAX_FILES, size=MAX_UNPACKED_MB
                )
            )

    def folder(self) -> Iterator[Upload]:
        for path in self._path.rglob("*"):
            self._count(1, [])
            name = PurePosixPath(path.relative_to(self._path).as_posix())
            if path.is_file() and not is_litter(name) and path.name not in (TIMESTAMP, SECRET):
                yield from self.file(path, name)

    def file(self, path: Path, name: PurePosixPath) -> Iterator[Upload]:
        status = path.stat()
        self._count(0, [status.st_size])
        modified = datetime.fromtimestamp(int(status.st_mtime), UTC).isoformat()
        upload = Upload(str(name), modified=modified, stamp=timestamp_in(path.parent))
        if path.is_symlink():
            yield replace(upload, problem=LINK)
        elif status.st_size > MAX_NOTEBOOK_MB * 1_000_000:
            yield replace(upload, problem=TOO_LARGE)
        else:
            yield from self._opened(upload, path.read_bytes())

    def download(self) -> Iterator[Upload]:
        with self._path.open("rb") as file:
            try:
                archive = zipfile.ZipFile(file, metadata_encoding=self._encoding)
            except UnicodeError as error:
                raise UserError(
                    _(
                        "A file name in {path} is not {encoding} text. Name the encoding with --zip-encoding, such as "
                        "cp932 (Japanese Windows) or cp866 (Russian Windows). --encoding sets a worksheet's too."
                    ).format(path=self._path, encoding=self._encoding)
                ) from error
            except ZIP_ERRORS as error:
                raise UserError(
                    _("{path} is not a zip file, or its download was cut short.").format(path=self._path)
                ) from error
            self._count(len(archive.infolist()), [entry.file_size for entry in archive.infolist()])
            for entry in archive.infolist():
                name = PurePosixPath(entry.filename.replace("\\", "/"))
                if not entry.is_dir() and name.name and not is_litter(name):
                    yield from self._extracted(archive, entry, Upload(str(name), modified=_date(entry)))

    def _extracted(self, archive: zipfile.ZipFile, entry: zipfile.ZipInfo, upload: Upload) -> Iterator[Upload]:
        if entry.file_size > MAX_NOTEBOOK_MB * 1_000_000:
            yield replace(upload, problem=TOO_LARGE)
            return
        try:
            with archive.open(entry) as packed:
                content = packed.read(entry.file_size + 1)
        except ZIP_ERRORS:
            yield replace(upload, problem=DAMAGED_IN_ZIP)
        else:
            yield from self._opened(upload, content)

    def _opened(self, upload: Upload, content: bytes) -> Iterator[Upload]:
        """The file itself, and if it is a student's zip, the notebooks in it."""
        upload = replace(upload, file=file_id(upload.name, content))
        (self._scratch / upload.file).write_bytes(content)
        if NOTEBOOK_NAME.search(upload.name):
            yield upload
        elif not upload.name.lower().endswith(".zip"):
            yield replace(upload, problem=NOT_A_NOTEBOOK)
        else:
            yield from self._own_zip(upload, content)

    def _own_zip(self, upload: Upload, content: bytes) -> Iterator[Upload]:
        try:
            archive = zipfile.ZipFile(BytesIO(content))
        except (*ZIP_ERRORS, UnicodeError):
            yield replace(upload, problem=DAMAGED_ZIP)
            return
        named = ((self._own_name(entry), entry) for entry in archive.infolist())
        notebooks = [(name, entry) for name, entry in named if NOTEBOOK_NAME.search(name.name) and not is_litter(name)]
        if len(notebooks) > MAX_NOTEBOOKS_IN_OWN_ZIP:
            yield replace(upload, problem=TOO_MANY)
            return
        yield replace(upload, problem=NOT_A_NOTEBOOK)
        self._count(len(notebooks), [entry.file_size for _name, entry in notebooks])
        for name, entry in notebooks:
            yield from self._extracted(archive, entry, replace(upload, name=f"{upload.name}/{name}", file=""))

    def _own_name(self, entry: zipfile.ZipInfo) -> PurePosixPath:
        """Each student's computer has its own encoding, so a name may be garbled. It must not hide the notebook."""
        name = entry.filename
        if not entry.flag_bits & NAME_IS_UTF8:
            name = name.encode("cp437", "replace").decode(self._encoding, "replace")
        # In cp932, a letter's second byte can be that of the backslash.
        return PurePosixPath(re.sub(r"\\(?!\.ipynb$)", "/", name).lstrip("/"))


def _date(entry: zipfile.ZipInfo) -> str:
    """Empty where the zip has none: 1980 is the earliest that it can hold, and what programs put for "unknown"."""
    try:
        return datetime(*entry.date_time).isoformat() if entry.date_time[0] > 1980 else ""
    except ValueError:
        return ""
