"""Take hand-ins from the exchange into the record.

Students choose every name, date and byte there, and can change them while we read. So a file is opened once, without
following links, and its owner and time are asked of the open file.
"""

import os
import re
import stat
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from tensorkata_course.files import os_cause
from tensorkata_course.hub.exchange import Exchange, last_change
from tensorkata_course.language import _, ngettext
from tensorkata_course.notebook.read import MAX_NOTEBOOK_MB
from tensorkata_course.sources.folder import FolderLesson
from tensorkata_course.teach.classroom import Classroom
from tensorkata_course.teach.dates import read_clock, show_time, to_utc
from tensorkata_course.teach.downloads import TOO_LARGE
from tensorkata_course.teach.evidence.contents import read_content
from tensorkata_course.teach.evidence.record import Entry, Upload
from tensorkata_course.teach.hub.accounts import Account, Accounts, account_name
from tensorkata_course.teach.submissions import timestamp_text
from tensorkata_course.teach.summary import Summary

SOURCE = "exchange"
# What follows SENDER+LESSON+ in a hand-in's name. A sender may have a plus sign of their own.
TIME_AND_TOKEN = re.compile(r"(?P<time>[^+]+(?:\+[\d:]{2,5})?)(?:\+[^+]+)?")
MAX_BYTES = MAX_NOTEBOOK_MB * 1_000_000
# For one student, in one lesson. The newest hand-ins are read first.
MAX_HAND_INS, MAX_BYTES_IN_ONE_RUN = 100, 10 * MAX_BYTES
MAX_NOTEBOOKS, MAX_REFUSALS_SHOWN = 10, 5
# A hand-in is named before it is copied.
COPYING = timedelta(minutes=1)


class Refused(Exception):
    pass


@dataclass(frozen=True)
class HandIn:
    time: datetime
    uploads: list[Upload]


def collect_hand_ins(classroom: Classroom, lesson: FolderLesson, exchange: Exchange, accounts: Accounts) -> Summary:
    """Nothing is removed from the exchange, so what is refused can be looked at."""
    classroom.findings(lesson)
    with _opened(os.fspath(exchange.inbound), None, os.O_DIRECTORY) as inbound:
        return _Collector(classroom, lesson, inbound, accounts).run()


@contextmanager
def _opened(name: str, folder: int | None, flags: int = 0) -> Iterator[int]:
    """Without O_NONBLOCK, a named pipe would keep us waiting."""
    handle = os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK | os.O_NOCTTY | flags, dir_fd=folder)
    try:
        yield handle
    finally:
        os.close(handle)


class _Collector:
    def __init__(self, classroom: Classroom, found: FolderLesson, inbound: int, accounts: Accounts) -> None:
        self._found, lesson = found, found.name
        self.record, self.zone, self.lesson = classroom.record, classroom.folder.zone, lesson
        self.inbound, self.accounts, self.summary = inbound, accounts, Summary()
        # With those that the instructor has undone, which must not come back.
        entries = (entry for entry in map(self.record.entry, self.record.numbers) if entry.lesson == lesson)
        ever = [upload for entry in entries for upload in entry.uploads if upload.account]
        self.files = {(upload.hand_in, upload.name, upload.file) for upload in ever}
        self.collected = {upload.hand_in for upload in ever}
        self.dated = {(upload.hand_in, upload.name, upload.modified) for upload in ever}
        self.in_force = [one for entry in self.record.entries("submitted", lesson=lesson) for one in entry.uploads]
        self.allowance = 0

    def run(self) -> Summary:
        uploads: list[Upload] = []
        count = 0
        for uid, names in sorted(self._names_by_owner().items()):
            hand_ins = sorted(self._read_all(uid, names), key=lambda one: one.time)
            uploads += self._without_repeats(hand_ins)
            count += len(hand_ins)
        if uploads:
            self.record.add(Entry("submitted", self.lesson, SOURCE, uploads))
        headline = ngettext(
            "{lesson}: collected {count} new hand-in.", "{lesson}: collected {count} new hand-ins.", count
        )
        self.summary.headline = headline.format(lesson=self.lesson, count=count)
        return self.summary

    def _names_by_owner(self) -> dict[int, list[str]]:
        """Newest first."""
        found = []
        for name in os.listdir(self.inbound):  # noqa: PTH208
            if not name.startswith(".") and f"+{self.lesson}+" in name:
                with suppress(FileNotFoundError):
                    status = os.stat(name, dir_fd=self.inbound, follow_symlinks=False)
                    found.append((status.st_ctime, name, status.st_uid))
        by_owner = defaultdict(list)
        for _time, name, uid in sorted(found, reverse=True):
            by_owner[uid].append(name)
        return by_owner

    def _read_all(self, uid: int, names: list[str]) -> list[HandIn]:
        hand_ins, refusals, self.allowance = [], [], MAX_BYTES_IN_ONE_RUN
        for number, name in enumerate(names):
            try:
                if number >= MAX_HAND_INS or self.allowance < 0:
                    raise Refused(_("They have handed in too much, and their newer hand-ins came first."))
                hand_ins.append(self._read(uid, name))
            except Refused as refusal:
                refusals.append((name, str(refusal)))
            except OSError as error:
                refusals.append((name, _("It cannot be read: {cause}.").format(cause=os_cause(error))))
        line, owner = _("{name}, made by {account}: {reason}"), account_name(uid)
        lines = [line.format(name=name, account=owner, reason=reason) for name, reason in refusals[:MAX_REFUSALS_SHOWN]]
        if (more := len(refusals) - MAX_REFUSALS_SHOWN) > 0:
            lines.append(_("More that {account} made: {count}").format(account=owner, count=more))
        self.summary.add(_("Refused, and left in the exchange"), *lines)
        return [one for one in hand_ins if one.uploads]

    def _read(self, uid: int, name: str) -> HandIn:
        if (account := self.accounts.of(uid)) is None:
            if name in self.collected:  # they have been dropped since
                return HandIn(datetime.now(UTC), [])
            raise Refused(_("That account is not known to be one student's. See `teach hub`."))
        sender, _lesson, rest = name.partition(f"+{self.lesson}+")
        if not ((parts := TIME_AND_TOKEN.fullmatch(rest)) and name.isprintable()):
            raise Refused(_("It is not named as nbgrader names a hand-in."))
        if sender.lower() not in (account.name.lower(), account.user.lower(), account.student.id.lower()):
            raise Refused(_("It bears someone else's name."))
        _require(stat.S_ISDIR, os.stat(name, dir_fd=self.inbound, follow_symlinks=False), uid)
        with _opened(name, self.inbound, os.O_DIRECTORY) as folder:
            files = sorted(one for one in os.listdir(folder) if one.endswith(".ipynb") and one[0] != ".")  # noqa: PTH208
            if not 0 < len(files) <= MAX_NOTEBOOKS or not all(map(str.isprintable, files)):
                raise Refused(_("It holds no notebook, or more than {count}.").format(count=MAX_NOTEBOOKS))
            seen = [os.stat(one, dir_fd=folder, follow_symlinks=False) for one in files]
            for status in seen:
                _require(stat.S_ISREG, status, uid)
            time = last_change(os.fstat(folder).st_ctime, *(status.st_ctime for status in seen))
            if all((name, one, time.isoformat()) in self.dated for one in files):
                return HandIn(time, [])
            contents = [self._content(folder, one, status) for one, status in zip(files, seen, strict=True)]
            _require(stat.S_ISDIR, status := os.fstat(folder), uid)
            time = max(time, last_change(status.st_ctime))
        return self._keep(account, name, parts["time"], time, dict(zip(files, contents, strict=True)))

    def _content(self, folder: int, name: str, seen: os.stat_result) -> bytes | None:
        """None if it is too large."""
        with _opened(name, folder) as handle:
            _require_unchanged(os.fstat(handle), seen)
            if seen.st_size > MAX_BYTES:
                return None
            with os.fdopen(handle, "rb", closefd=False) as file:
                content = file.read(seen.st_size)
            _require_unchanged(os.fstat(handle), seen)
        return content

    def _keep(self, account: Account, name: str, claim: str, time: datetime, files: dict[str, bytes | None]) -> HandIn:
        changed = claimed = to_utc(time, UTC)
        with suppress(ValueError, ArithmeticError):  # whatever the name says, the ctime stands
            claimed = to_utc(read_clock(claim, self.zone), UTC)
        claimed = claimed if claimed < changed - COPYING else changed
        facts = Upload("", modified=time.isoformat(), stamp=timestamp_text(claimed), owner=account.student)
        uploads = []
        for title, content in files.items():
            upload = replace(facts, name=title, hand_in=name, account=account.name)
            if content is None:
                upload = replace(upload, problem=TOO_LARGE)
            else:
                upload = replace(upload, file=self.record.keep(title, content))
            # What only has a new ctime, as after a restore from a backup, keeps the time that it was collected with.
            if (name, title, upload.file) not in self.files:
                uploads.append(upload)
                self.allowance -= len(content or b"")
        if uploads and claimed != changed:
            line = _("{student}: its name says {claimed}, but it was last changed at {changed}").format(
                student=account.student.label,
                claimed=show_time(claimed, self.zone),
                changed=show_time(changed, self.zone),
            )
            self.summary.add(_("Time in doubt, so held if that changes the grade"), line)
        return HandIn(time, uploads)

    def _without_repeats(self, hand_ins: list[HandIn]) -> Iterator[Upload]:
        """A file that was also in their last hand-in with work keeps its time: sending it again is not being late."""
        theirs = [one for one in self.in_force if hand_ins and one.account == hand_ins[0].uploads[0].account]
        with_work = next((one.hand_in for one in reversed(theirs) if self._has_work(one)), None)
        last = [one for one in theirs if one.hand_in == with_work]
        for hand_in in hand_ins:
            before = {one.file: one for one in last if one.file}
            now = [replace(before.get(one.file, one), name=one.name, hand_in=one.hand_in) for one in hand_in.uploads]
            yield from now
            if hand_in is not hand_ins[-1] and any(map(self._has_work, now)):
                last = now

    def _has_work(self, upload: Upload) -> bool:
        return bool(upload.file) and read_content(self.record.path(upload.file), self._found).kind.startswith("work")


def _require(is_kind: Callable[[int], bool], status: os.stat_result, uid: int) -> None:
    if not is_kind(status.st_mode):
        raise Refused(_("It has a link, a pipe or the like in place of a folder or a notebook."))
    if status.st_uid != uid:
        raise Refused(_("It holds a file that belongs to {account}.").format(account=account_name(status.st_uid)))
    if stat.S_ISREG(status.st_mode) and status.st_mode & stat.S_IWOTH:
        raise Refused(_("Anyone could have written to its notebook."))


def _require_unchanged(now: os.stat_result, seen: os.stat_result) -> None:
    facts = ("st_dev", "st_ino", "st_mode", "st_uid", "st_size", "st_ctime_ns")
    if any(getattr(now, fact) != getattr(seen, fact) for fact in facts):
        raise Refused(_("It changed while it was being read. The next run tries again."))
