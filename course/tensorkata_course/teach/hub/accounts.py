"""Which account on this computer is which student's. Where that is in doubt, it is nobody's."""

import os
import shlex
import stat
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field

from tensorkata_course.hub.exchange import KEY_PREFIX, Exchange
from tensorkata_course.language import _
from tensorkata_course.teach.evidence.enrolment import Enrolment
from tensorkata_course.teach.roster import Student

# A student has a new key only if they lose their home folder.
MAX_KEYS = 5


@dataclass(frozen=True)
class Account:
    """`user` is their name on the hub."""

    student: Student
    user: str
    name: str
    uid: int
    gid: int
    home: str


@dataclass
class Accounts:
    """By uid. The `disputed` ones are listed, but nothing is taken from them or given to them.

    keys  the names in `inbound` by which each has asked for a mailbox
    """

    listed: dict[int, Account] = field(default_factory=dict)
    disputed: set[int] = field(default_factory=set)
    keys: dict[int, list[str]] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)

    def of(self, uid: int) -> Account | None:
        return None if uid in self.disputed else self.listed.get(uid)


def account_name(uid: int) -> str:
    import pwd

    try:
        return pwd.getpwuid(uid).pw_name
    except KeyError:
        return f"uid {uid}"


def find_accounts(enrolment: Enrolment, exchange: Exchange, prefix: str) -> Accounts:
    found, by_uid = Accounts(), defaultdict(list)
    students = [one for name, one in sorted(enrolment.roster.students.items()) if name not in enrolment.dropped]
    if not students:
        found.faults.append(_("The class has no students. Give it their names on the hub: `teach init --roster FILE`."))
    for student in students:
        if account := _look_up(student, prefix):
            by_uid[account.uid].append(account)
        else:
            found.faults.append(_no_account(student, prefix))
    for uid, (first, *others) in by_uid.items():
        names = ", ".join(one.student.label for one in (first, *others))
        if uid in (0, exchange.instructor):
            message = _("{students} would run as you or as root. If that is no student, use `teach drop`.")
            found.faults.append(message.format(students=names))
        elif others:
            message = _("{students} share uid {uid}, so their work cannot be told apart. Give each their own account.")
            found.faults.append(message.format(students=names, uid=uid))
        else:
            found.listed[uid] = first
    _read_keys(found, exchange)
    return found


def _look_up(student: Student, prefix: str) -> Account | None:
    import pwd

    # JupyterHub puts names in lower case.
    for user in (name for given in (student.login, student.id) if given for name in (given.lower(), given)):
        with suppress(KeyError, ValueError):
            entry = pwd.getpwnam(prefix + user)
            return Account(student, user, entry.pw_name, entry.pw_uid, entry.pw_gid, entry.pw_dir)
    return None


def _no_account(student: Student, prefix: str) -> str:
    if not prefix and _look_up(student, "jupyter-"):
        return _("The account of {student} starts with jupyter-. Run `teach hub --prefix jupyter-`.").format(
            student=student.label
        )
    message = _(
        "{student} has no account {account} here. Put their name on the hub in the roster's `login` column, or have "
        "them log in once if the hub makes accounts then. Containers that share one uid are not supported."
    )
    return message.format(student=student.label, account=prefix + (student.login or student.id).lower())


def _read_keys(found: Accounts, exchange: Exchange) -> None:
    """A key's name says which user a server is for, and its owner which uid that server has."""
    keys = []
    with suppress(OSError):
        for path in exchange.inbound.glob(f"{KEY_PREFIX}*"):
            with suppress(OSError):
                status = path.lstat()
                # Someone else could link or move a student's file to a name that they know, but not such a folder.
                if stat.S_ISDIR(status.st_mode) and not status.st_mode & (stat.S_IWGRP | stat.S_IWOTH):
                    keys.append((status.st_ctime, status.st_uid, path.name))
    users, strangers = {account.user for account in found.listed.values()}, {}
    for _time, uid, key in sorted(keys):
        user = key.removeprefix(KEY_PREFIX).rpartition("+")[0]
        if uid in found.listed and found.listed[uid].user == user:
            found.keys[uid] = [*found.keys.get(uid, []), key][-MAX_KEYS:]
        elif uid in found.listed or user in users:
            strangers[uid] = user, key
    for uid, (user, key) in strangers.items():
        found.disputed |= {uid} & found.listed.keys()
        message = _(
            "A server under the account {account} says that it is for the hub's user {user}. If users share a uid, as "
            "in containers, their work cannot be told apart, and nothing of that account is collected. Give each "
            "user their own uid, or correct the roster. Then run: {command}"
        )
        command = shlex.join(["rmdir", os.fspath(exchange.inbound / key)])
        found.faults.append(message.format(account=account_name(uid), user=user, command=command))
