"""Read and write what we store."""

import errno
import json
import os
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from tensorkata_course.errors import require_format
from tensorkata_course.language import _

LONGEST_DRAFT_STEM = 58  # letters of up to 4 bytes, in a name of up to 255
WINDOWS_REFUSALS = (5, 32)  # access denied; open in another program
WINDOWS_JUNCTION = 0xA0000003
PAUSES = (0, 0.02, 0.1, 0.4)


class FileError(OSError):
    """Its `strerror` is a sentence for the user."""

    def __str__(self) -> str:
        return f"{self.filename}: {self.strerror}"


def os_cause(error: OSError) -> str:
    """Python words these in English, except those of Windows itself, which are in its language and say more."""
    common: dict[int | None, str] = {
        errno.ENOENT: _("No such file or directory"),
        errno.EACCES: _("Permission denied"),
        errno.EPERM: _("Operation not permitted"),
        errno.EEXIST: _("File exists"),
        errno.EISDIR: _("Is a directory"),
        errno.ENOTDIR: _("Not a directory"),
        errno.ENOTEMPTY: _("Directory not empty"),
        errno.ENAMETOOLONG: _("File name too long"),
        errno.ELOOP: _("Too many levels of symbolic links"),
        errno.ENOSPC: _("No space left on device"),
        errno.EDQUOT: _("Disk quota exceeded"),
        errno.EROFS: _("Read-only file system"),
    }
    translated = None if isinstance(error, FileError) or getattr(error, "winerror", None) else common.get(error.errno)
    return translated or error.strerror or str(error)


def read_versioned(stored: Path | bytes, supported: int, what: object = None) -> dict[str, Any]:
    """The other fields of a JSON object that has a `format`. Empty if it is missing or damaged."""
    try:
        fields: dict[str, Any] = json.loads(stored.read_bytes() if isinstance(stored, Path) else stored)
        version = fields.pop("format")
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return {}
    require_format(version, supported, what or stored)
    return fields


def read_entries(log: Path, supported: int) -> list[dict[str, Any]]:
    """The lines of a log. One that a crash has torn costs only itself."""
    lines = log.read_bytes().splitlines() if log.is_file() else []
    return list(filter(None, (read_versioned(line, supported, log) for line in lines)))


def append_entries(log: Path, version: int, entries: list[dict[str, Any]]) -> None:
    """Appending lets several kernels record at once. The leading newline closes a torn line."""
    log.parent.mkdir(parents=True, exist_ok=True)
    with log.open("a", encoding="utf-8") as file:
        file.write("".join("\n" + json.dumps({"format": version, **entry}) for entry in entries))


def write_atomically(path: Path, content: str | bytes) -> None:
    """A crash leaves either the old file or the new one. An error names `path`, and says what to do."""
    draft = path.parent / f".{path.name[:LONGEST_DRAFT_STEM]}.{os.getpid()}.tmp"
    try:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(content.encode("utf-8") if isinstance(content, str) else content)
        except OSError as error:
            raise FileError(error.errno, _why_not_written(error, path), str(path)) from error
        move(draft, path)
    finally:
        with suppress(OSError):
            draft.unlink()


def move(source: Path, target: Path) -> None:
    """Rename a file or a folder, over any file at `target`. An error names no draft, whose name begins with a dot."""
    with _changing(target if source.name.startswith(".") else source, as_file=source.is_file()):
        _insist(lambda: source.replace(target), target)


def remove(path: Path, *, folder: bool = False) -> None:
    """Delete a file, if it is there. With `folder`, it may be a folder, which goes with all that it holds."""
    is_tree = folder and path.is_dir() and not _is_link(path)
    for child in list(path.iterdir()) if is_tree else ():
        remove(child, folder=True)
    with _changing(path, as_file=not folder), suppress(FileNotFoundError, NotADirectoryError):
        _insist(path.rmdir if is_tree else path.unlink, path)


def _is_link(path: Path) -> bool:
    return path.is_symlink() or getattr(path.lstat(), "st_reparse_tag", 0) == WINDOWS_JUNCTION


def _insist(change: Callable[[], object], path: Path) -> None:
    """Windows neither replaces nor deletes what is read-only, as nbgrader leaves its files, or what is open.

    A virus scanner has a new file open for a moment, so that is waited for.
    """
    with ExitStack() as undo:
        for pause in (*PAUSES, None):
            try:
                change()
                break
            except OSError as error:
                if pause is None or getattr(error, "winerror", None) not in WINDOWS_REFUSALS:
                    raise
            with suppress(OSError):
                if not (mode := path.lstat().st_mode) & stat.S_IWRITE and not _is_link(path):
                    path.chmod(mode | stat.S_IWRITE)
                    undo.callback(path.chmod, mode)
            time.sleep(pause)
        undo.pop_all()


@contextmanager
def _changing(path: Path, *, as_file: bool) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if as_file and os.path.isdir(path):  # noqa: PTH112 (Path.is_dir may raise)
            reason = _(
                "This is a folder, and a file of that name is needed. Rename the folder, or choose another name."
            )
        elif isinstance(error, PermissionError) or error.errno == errno.EBUSY:
            # Windows gives the same error for both causes, and so does its disk when Linux mounts it.
            reason = _(
                "It could not be changed, and is as it was. Close the program that has it open, such as Excel, and "
                "try again. If none has, check that you have permission to change it."
            )
        else:
            reason = _why_not_written(error, path)
        raise FileError(error.errno, reason, str(path)) from error


def _why_not_written(error: OSError, path: Path) -> str:
    if in_the_way := next(filter(os.path.isfile, path.parents), None):
        return _("It could not be written, because {path} is a file and not a folder.").format(path=in_the_way)
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return _("It could not be written, because the disk or your quota is full. Make room and try again.")
    if isinstance(error, PermissionError) or error.errno == errno.EROFS:
        return _("It could not be written, because you have no permission to write in its folder.")
    return os_cause(error)
