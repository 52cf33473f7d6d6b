"""One student's place in one class: their copies of the assignments, their hand-ins and their mailbox."""

import os
import secrets
import shutil
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from tensorkata_course.errors import UserError
from tensorkata_course.files import append_entries, read_entries, read_versioned, write_atomically
from tensorkata_course.hub.exchange import (
    HUB_FORMAT,
    KEY_PREFIX,
    PROGRESS_FILE,
    Exchange,
    Notice,
    Progress,
    Receipt,
    checksum,
    last_change,
    stored,
)
from tensorkata_course.language import _
from tensorkata_course.notebook.read import read_notebook
from tensorkata_course.notebook.recognise import declared, identify
from tensorkata_course.notebook.render import notebook_text
from tensorkata_course.notebook.transplant import carry_over
from tensorkata_course.workspace.refresh import refresh_notebook

# "Due at 23:59" includes the whole of that minute.
LAST_MINUTE = timedelta(minutes=1)


@dataclass(frozen=True)
class User:
    """`name` is the hub's for them and `account` the system's. `files` is where JupyterLab shows their files."""

    name: str
    account: str
    uid: int
    files: Path
    private: Path


class Seat:
    """As the exchange is at this moment."""

    def __init__(self, exchange: Exchange, user: User) -> None:
        self.exchange, self.user = exchange, user
        self.folder, self._state = user.files / exchange.course, user.private / exchange.course
        fields = read_versioned(exchange.notice_path, HUB_FORMAT) if self._is_instructors() else {}
        self._notice = Notice(**fields) if fields else None

    def _is_instructors(self) -> bool:
        try:
            return all(
                one.lstat().st_uid == self.exchange.instructor for one in (self.exchange.place, self.exchange.inbound)
            )
        except OSError:
            return False

    @property
    def is_enrolled(self) -> bool:
        """While the exchange cannot be read, whoever has been here before is."""
        if self._notice is None:
            return self._state.is_dir()
        return str(self.user.uid) in self._notice.members or self.user.name in self._notice.members.values()

    @property
    def keeps_nbgrader(self) -> bool:
        return bool(self._notice and self._notice.keeps_nbgrader)

    @property
    def notice(self) -> Notice:
        if self._notice is None:
            message = _("The class's folder {path} cannot be read, or is not your instructor's. Tell your instructor.")
            raise UserError(message.format(path=self.exchange.place))
        return self._notice

    def enter(self) -> None:
        """Ask for a mailbox. The instructor also learns from this which uid the server runs under."""
        members = self.notice.members
        make_private(self.user.private)
        if not (self._state / "key").exists():
            write_atomically(self._state / "key", secrets.token_hex(16))
        with suppress(FileExistsError):
            (self.exchange.inbound / self._key()).mkdir(0o700)
        if members.get(str(self.user.uid)) != self.user.name:
            message = _(
                "Your server does not run under the account that the class knows you by, so your work could not be "
                "told from another's. Tell your instructor."
            )
            raise UserError(message)

    def _key(self) -> str:
        return f"{KEY_PREFIX}{self.user.name}+{(self._state / 'key').read_text(encoding='ascii')}"

    def _mailbox(self) -> Path:
        return self.exchange.mailbox(self.user.uid, self._key())

    def progress(self, lesson: str) -> Progress:
        return Progress(**read_versioned(self._mailbox() / PROGRESS_FILE, HUB_FORMAT).get(lesson, {}))

    def feedback(self, lesson: str) -> bytes | None:
        """Read where the instructor left it, so that no copy outlives a change."""
        with suppress(OSError):
            if self.progress(lesson).has_page:
                return (self._mailbox() / f"{lesson}.html").read_bytes()
        return None

    def notebook(self, lesson: str) -> Path:
        return self.folder / f"{lesson}.ipynb"

    def fetch(self, lesson: str, language: str) -> bool:
        """Give them a copy if they have none. Returns whether the handout has changed since they got theirs."""
        make_private(self.folder)
        path, content = self.notebook(lesson), self.exchange.handout(lesson).read_bytes()
        fetched, edition = read_versioned(self._state / "fetched.json", HUB_FORMAT), checksum(content)
        if os.path.lexists(path):
            return bool(fetched.get(lesson, edition) != edition)
        handout = read_notebook(self.exchange.handout(lesson))
        found, its_language, _classroom = identify(handout)
        if its_language != language:
            content = notebook_text(carry_over(handout, found, language, "classroom")).encode()
        _create(path, content)
        write_atomically(self._state / "fetched.json", stored(fetched | {lesson: edition}))
        return False

    def translate(self, language: str) -> None:
        """Their answers stay, and each old copy is kept. A notebook that cannot be read is left as it is."""
        for path in map(self.notebook, self.notice.titles):
            with suppress(UserError):
                if declared(read_notebook(path))[1] != language:
                    refresh_notebook(path, language)

    def due(self, lesson: str) -> datetime | None:
        text = self.progress(lesson).due or self.notice.due.get(lesson)
        return datetime.fromisoformat(text) if text else None

    def is_past_due(self, lesson: str, time: datetime) -> bool:
        due = self.due(lesson)
        return due is not None and time >= due + timedelta(minutes=self.notice.grace_minutes) + LAST_MINUTE

    def is_late(self, receipt: Receipt) -> bool:
        """Of the hand-in that counts, the instructor has the last word."""
        progress = self.progress(receipt.lesson)
        counted = [one["entry"] for one in progress.collected if one["checksum"] == progress.counted]
        if receipt.checksum == progress.counted and [receipt.entry] == counted[-1:]:
            return progress.is_late
        return self.is_past_due(receipt.lesson, datetime.fromisoformat(receipt.time))

    def receipts(self, lesson: str) -> list[Receipt]:
        """Oldest first, with what has been collected from `nbgrader submit`."""
        own = [Receipt(**entry) for entry in read_entries(self._state / "receipts.jsonl", HUB_FORMAT)]
        own = [receipt for receipt in own if receipt.lesson == lesson]
        known = {receipt.entry for receipt in own}
        others = [Receipt(**one) for one in self.progress(lesson).collected if one["entry"] not in known]
        return sorted(own + others, key=lambda receipt: datetime.fromisoformat(receipt.time))

    def is_collected(self, receipt: Receipt) -> bool:
        return any(one["entry"] == receipt.entry for one in self.progress(receipt.lesson).collected)

    def has_arrived(self, receipt: Receipt) -> bool:
        return self.is_collected(receipt) or (self.exchange.inbound / receipt.entry).is_dir()

    def receipt_for(self, lesson: str, content: bytes) -> Receipt | None:
        """If their last hand-in is this very file, so that there is nothing to send."""
        for last in self.receipts(lesson)[-1:]:
            # `nbgrader submit` leaves no receipt, but it keeps a copy.
            copies = (self.user.private.parent / "nbgrader_cache" / self.exchange.course).glob(f"*+{lesson}+*")
            since = datetime.fromisoformat(last.time)
            is_last = all(last_change(copy.stat().st_ctime) < since for copy in copies)
            if is_last and last.checksum == checksum(content) and self.has_arrived(last):
                return last
        return None

    def would_become_late(self, lesson: str) -> bool:
        is_on_time = any(not self.is_late(receipt) for receipt in self.receipts(lesson))
        return is_on_time and self.is_past_due(lesson, datetime.now(UTC))

    def hand_in(self, lesson: str, content: bytes) -> Receipt:
        """It appears in the exchange whole, or not at all."""
        stamp, token = f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S.%f} UTC", secrets.token_hex(16)
        draft = self.exchange.inbound / f".draft-{token}"
        entry = self.exchange.inbound / f"{self.user.account}+{lesson}+{stamp}+{token}"
        files = {f"{lesson}.ipynb": content, "timestamp.txt": stamp.encode()}
        draft.mkdir(0o700)
        try:
            for name, data in files.items():
                _write_to_disk(draft / name, data)
                (draft / name).chmod(0o440)
            draft.chmod(0o750)  # the group is the instructor's, by the setgid bit of `inbound`
            draft.rename(entry)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
        time = last_change(entry.stat().st_ctime, (entry / f"{lesson}.ipynb").stat().st_ctime)
        receipt = Receipt(lesson, time.isoformat(), checksum(content), entry.name)
        with suppress(OSError):  # a full home folder does not undo the hand-in
            append_entries(self._state / "receipts.jsonl", HUB_FORMAT, [asdict(receipt)])
        return receipt


def make_private(folder: Path) -> None:
    """Home folders are often open to all."""
    folder.mkdir(0o700, parents=True, exist_ok=True)
    if folder.stat().st_mode & 0o077:
        folder.chmod(0o700)


def _write_to_disk(path: Path, content: bytes) -> None:
    with path.open("xb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def _create(path: Path, content: bytes) -> None:
    """Unlike a rename, this cannot replace a file that has appeared meanwhile."""
    try:
        _write_to_disk(path, content)
    except FileExistsError:
        pass
    except OSError:
        path.unlink(missing_ok=True)
        raise
