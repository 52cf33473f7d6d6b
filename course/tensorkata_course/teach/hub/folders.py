"""Make the class's folders in the exchange, and find what would let a student into another's part of them."""

import os
import shlex
import stat
from collections.abc import Iterable, Iterator
from pathlib import Path

from tensorkata_course.errors import UserError
from tensorkata_course.files import move, read_versioned
from tensorkata_course.hub.exchange import HUB_FORMAT, Exchange, stored
from tensorkata_course.language import _
from tensorkata_course.teach.hub.accounts import Account, account_name

READ, ENTER = 0o4, 0o1


def shell(*words: object) -> str:
    return shlex.join(map(str, words))


def prepare(exchange: Exchange, students: Iterable[Account]) -> list[str]:
    """Refuses an exchange that is not safe to use. Returns a line for each folder whose mode it has had to mend."""
    root = Path(exchange.root)
    if faults := list(_root_faults(root, list(students))):
        raise UserError("\n".join(faults))
    # nbgrader's modes, with the sticky bit on `inbound`, so that nobody can remove or rename another's hand-in.
    modes = {exchange.place: 0o755, exchange.outbound: 0o755, exchange.feedback: 0o711, exchange.inbound: 0o3733}
    mended = []
    for path, mode in modes.items():
        if is_new := not os.path.lexists(path):
            path.mkdir(0o700)
        status = path.lstat()
        if not stat.S_ISDIR(status.st_mode) or status.st_uid != exchange.instructor:
            message = _(
                "{path} is not a folder of yours: it belongs to {owner}, or is a link. Have it removed, or give this "
                "class another name with `teach hub --name NAME`."
            )
            raise UserError(message.format(path=path, owner=account_name(status.st_uid)))
        if path == exchange.place:
            _refuse_another_class(exchange)
        if status.st_gid != os.getegid():
            os.chown(path, -1, os.getegid())
        if stat.S_IMODE(status.st_mode) != mode:
            path.chmod(mode)
            if not is_new:
                message = _("{path} had the mode {old}, and now has {new}.")
                mended.append(message.format(path=path, old=f"{stat.S_IMODE(status.st_mode):o}", new=f"{mode:o}"))
    return mended


def _refuse_another_class(exchange: Exchange) -> None:
    """One instructor's two classes may have one name, such as last year's and this year's."""
    mark = exchange.place / ".class.json"
    other = read_versioned(mark, HUB_FORMAT).get("folder", exchange.folder)
    if other != exchange.folder:
        message = _(
            "{path} is used by the class in {other}. Give this class another name with `teach hub --name NAME`. If it "
            "is the same class and you have moved it, delete {mark}."
        )
        raise UserError(message.format(path=exchange.place, other=other, mark=mark))
    publish(mark, stored({"folder": exchange.folder}))


def _root_faults(root: Path, students: list[Account]) -> Iterator[str]:
    if not os.path.isdir(root):  # noqa: PTH112, which raises where a parent is closed
        message = _("There is no exchange at {path}. Name yours with --exchange, or have one made: {command}")
        yield message.format(path=root, command=shell("sudo", "install", "-d", "-m", "1777", root))
        return
    for folder in (root, *root.parents):
        status = folder.stat()
        if any(one.uid == status.st_uid for one in students):
            message = _("{path} belongs to a student, who could replace the class's folder. Run: {command}")
            yield message.format(path=folder, command=shell("sudo", "chown", "root", folder))
        elif not status.st_mode & stat.S_ISVTX and (
            status.st_mode & stat.S_IWOTH or any(_rights(status, one) & stat.S_IWOTH for one in students)
        ):
            message = _("Students can rename what is in {path}, and so replace the class's folder. Run: {command}")
            yield message.format(path=folder, command=shell("sudo", "chmod", "+t", folder))
    if barrier := closed_part(root, students, ENTER):
        message = _("Students cannot reach the exchange, since {path} is closed to them. Run: {command}")
        yield message.format(path=barrier, command=shell("sudo", "chmod", "go+x", barrier))
    if not os.access(root, os.W_OK | os.X_OK):
        message = _("You cannot write to the exchange {path}, as nbgrader needs everyone to. Run: {command}")
        yield message.format(path=root, command=shell("sudo", "chmod", "1777", root))


def _rights(status: os.stat_result, account: Account) -> int:
    """By the mode alone: access control lists are not read."""
    if status.st_uid == account.uid:
        return status.st_mode >> 6 & 0o7
    if status.st_mode >> 3 & 0o7 != status.st_mode & 0o7 and status.st_gid in os.getgrouplist(
        account.name, account.gid
    ):
        return status.st_mode >> 3 & 0o7
    return status.st_mode & 0o7


def closed_part(path: Path, students: list[Account], wanted: int) -> Path | None:
    """The outermost part of `path` that keeps one of the students from it."""
    for part, needed in (*((folder, ENTER) for folder in reversed(path.parents)), (path, wanted)):
        status = part.stat()
        if any(_rights(status, one) & needed != needed for one in students):
            return part
    return None


def publish(path: Path, content: bytes) -> bool:
    """For whoever knows its name, whatever the umask. Returns whether it has changed."""
    if not path.parent.is_dir():
        path.parent.mkdir()
        path.parent.chmod(0o755)
    if path.is_file() and path.read_bytes() == content:
        return False
    draft = path.with_name(f".{path.name}.new")
    draft.write_bytes(content)
    draft.chmod(0o644)
    move(draft, path)
    return True
