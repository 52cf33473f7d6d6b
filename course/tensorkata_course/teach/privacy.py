"""A class folder holds the seed, the solutions and everyone's work, so other users of the computer are kept out."""

import os
import shlex
import stat
import sys
from pathlib import Path

from tensorkata_course.language import _


def make_closed(root: Path) -> None:
    """Before anything is written to it. A folder that is not ours alone, such as /tmp, is left as it is."""
    root.mkdir(mode=0o700, parents=True, exist_ok=True)  # on Windows, this mode gives a new folder a closed ACL
    if sys.platform != "win32":
        status = root.stat()
        if status.st_uid == os.geteuid() and not status.st_mode & stat.S_ISVTX and (bits := _open_bits(status.st_mode)):
            root.chmod(stat.S_IMODE(status.st_mode) & ~bits)


def warn_if_open(root: Path) -> None:
    if sys.platform != "win32" and (bits := _open_bits(root.stat().st_mode)):
        command = shlex.join(["chmod", "go-rwx" if bits & stat.S_IRWXG else "o-rwx", str(root)])
        warning = _(
            "Warning: this class folder is open to other users of this computer, with its seed, solutions and "
            "grades. Close it with: {command}"
        )
        print(warning.format(command=command), file=sys.stderr)


def _open_bits(mode: int) -> int:
    """The setgid bit says that the folder is shared with its group on purpose, as among teachers."""
    return mode & (stat.S_IRWXO if mode & stat.S_ISGID else stat.S_IRWXO | stat.S_IRWXG)
