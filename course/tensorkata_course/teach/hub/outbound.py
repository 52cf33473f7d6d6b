"""Tell the students: the handouts and due dates to all, and to each their own receipts, grades and feedback."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from datetime import UTC, datetime

from tensorkata_course.files import remove
from tensorkata_course.hub.exchange import (
    CHECKSUM_LENGTH,
    MAILBOX_PREFIX,
    PROGRESS_FILE,
    Exchange,
    Notice,
    Progress,
    Receipt,
    stored,
)
from tensorkata_course.language import available_languages
from tensorkata_course.sources.folder import FolderLesson
from tensorkata_course.teach.classroom import Classroom
from tensorkata_course.teach.evidence.cases import Case
from tensorkata_course.teach.evidence.deadlines import LAST_MINUTE
from tensorkata_course.teach.evidence.times import DUSK
from tensorkata_course.teach.folder import ClassFolder
from tensorkata_course.teach.hub.accounts import Accounts
from tensorkata_course.teach.hub.folders import publish
from tensorkata_course.teach.hub.settings import HubSettings
from tensorkata_course.teach.standings import Ledger, Standing
from tensorkata_course.teach.summary import points_text


def released_lessons(folder: ClassFolder, exchange: Exchange) -> list[FolderLesson]:
    """Also those that `nbgrader release_assignment` has released."""
    return [folder.lesson(name) for name in folder.lessons if exchange.handout(name).is_file()]


def release(folder: ClassFolder, exchange: Exchange, lesson: str) -> bool:
    """Returns whether the students' handout is new or has changed."""
    return publish(exchange.handout(lesson), folder.handout("release", lesson).read_bytes())


def post_notice(classroom: Classroom, settings: HubSettings, exchange: Exchange, accounts: Accounts) -> None:
    folder, lessons = classroom.folder, released_lessons(classroom.folder, exchange)
    notice = Notice(
        folder.language,
        folder.timezone,
        folder.grace_minutes,
        settings.keeps_nbgrader,
        members={str(uid): account.user for uid, account in accounts.listed.items()},
        titles={one.name: {language: one.title(language) for language in available_languages()} for one in lessons},
        due={one.name: _text(classroom.gradebook.assignment(one.name).due) for one in lessons},
    )
    publish(exchange.notice_path, stored(asdict(notice)))


def deliver(
    ledgers: Sequence[Ledger], settings: HubSettings, exchange: Exchange, accounts: Accounts
) -> tuple[int, list[str]]:
    """Make each mailbox hold what is true now and no more. Returns how many pages are out, and who has no mailbox."""
    wanted, count, unreached = set(), 0, []
    for uid, account in accounts.listed.items():
        if uid in accounts.disputed:
            continue
        files, told = {}, {}
        for ledger in ledgers:
            if standing := ledger.standings.get(account.student.id):
                lesson = ledger.lesson.name
                told[lesson] = _progress(ledger, standing, settings)
                if told[lesson].has_page:
                    place = ledger.folder.work("feedback", account.student.id, lesson)
                    files[f"{lesson}.html"] = (place / f"{lesson}.html").read_bytes()
        if uid in accounts.keys:
            count += len(files)
        elif files:
            unreached.append(account.student.label)
        files[PROGRESS_FILE] = stored(told)
        for key in accounts.keys.get(uid, ()):
            wanted.add(mailbox := exchange.mailbox(uid, key))
            for name, content in files.items():
                publish(mailbox / name, content)
            for path in mailbox.iterdir():
                if path.name not in files:
                    remove(path)
    for mailbox in set(exchange.feedback.glob(f"{MAILBOX_PREFIX}*")) - wanted:
        remove(mailbox, folder=True)
    return count, unreached


def _progress(ledger: Ledger, standing: Standing, settings: HubSettings) -> Progress:
    case = standing.case
    due = case.deadline.latest if case.deadline and case.deadline.latest < DUSK else None
    is_settled = standing.state == "graded" and bool(case.notebook)
    progress = Progress(
        due=_text(due),
        collected=[asdict(receipt) for receipt in _receipts(ledger.lesson.name, case)],
        counted=case.notebook[:CHECKSUM_LENGTH] if is_settled else "",
        is_late=is_settled and standing.days_late > 0,
        is_held=standing.state == "held",
        is_excused=standing.state == "excused",
    )
    is_open = due is not None and _now() < due + ledger.folder.grace + LAST_MINUTE
    if standing.score is None:
        return progress
    if settings.feedback_after_due and is_open:
        return replace(progress, awaits_due_date=True)
    score = f"{points_text(standing.score)} / {points_text(ledger.assignment.max_score)}"
    return replace(progress, score=score, is_final=not standing.awaiting, has_page=standing.result is not None)


def _receipts(lesson: str, case: Case) -> Iterator[Receipt]:
    for attempt in (one for one in (*case.attempts, *case.rejected) if one.is_kept):
        hand_ins = [one.upload for one in attempt.sightings if one.upload.account]
        for upload in hand_ins:
            yield Receipt(lesson, upload.modified, upload.file[:CHECKSUM_LENGTH], upload.hand_in)
        if not hand_ins and attempt.time.shown:
            yield Receipt(lesson, _text(attempt.time.shown), attempt.file[:CHECKSUM_LENGTH])


def _now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def _text(time: datetime | None) -> str:
    return time.replace(tzinfo=UTC).isoformat() if time else ""
