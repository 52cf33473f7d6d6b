"""What JupyterLab asks for a student, and the answers in their language. Nothing here needs a kernel."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from dateutil import tz
from jinja2 import Template

from tensorkata_course.errors import UserError
from tensorkata_course.files import os_cause
from tensorkata_course.hub.exchange import Progress, Receipt
from tensorkata_course.hub.seat import Seat
from tensorkata_course.language import ENGLISH, _, available_languages, current_language, language_name, match_language
from tensorkata_course.notebook.read import read_notebook
from tensorkata_course.notebook.recognise import declared, find_work, identify
from tensorkata_course.templating import templates_in
from tensorkata_course.workspace.launch import interface_locale


@dataclass(frozen=True)
class Reply:
    """A dialog. `outcome` is "received", "failed", or "ask" if the student has to confirm first."""

    outcome: str
    title: str
    lines: list[str]


@dataclass
class Row:
    """One assignment on the start page. `receipts` are newest first."""

    lesson: str
    title: str
    path: str = ""
    due: str = ""
    remarks: list[str] = field(default_factory=list)
    receipts: list[dict[str, Any]] = field(default_factory=list)
    verdict: list[str] = field(default_factory=list)
    progress: Progress = field(default_factory=Progress)


def choose_language(seats: Sequence[Seat], locale: str, browser: str) -> str:
    """JupyterLab's, once it has been set. Else the browser's, unless that is English, as many are by default."""
    if chosen := match_language(locale):
        return chosen
    if (preferred := match_language(browser)) not in (None, ENGLISH):
        return str(preferred)
    for seat in seats:
        with suppress(UserError):
            return match_language(seat.notice.language) or ENGLISH
    return ENGLISH


def button_words() -> dict[str, str]:
    return {
        "start": _("Start page"),
        "handIn": _("Hand in"),
        "tip": _("Save this notebook and hand it in"),
        "busy": _("Handing in…"),
        "close": _("Close"),
        "cancel": _("Cancel"),
        "anyway": _("Hand in late"),
        "failed": _("Your work was not handed in"),
        "unsaved": _("The notebook could not be saved, so nothing was handed in."),
        "unconfirmed": _("No receipt"),
        "unreachable": _(
            "The server did not answer, so your work may not have been handed in. Check your connection, log in again "
            "if you need to, and press the button once more."
        ),
        "offline": _("The server does not answer. This page may be out of date."),
    }


def start_page(seats: Sequence[Seat], root: Path) -> str:
    """This also fetches what has been released. `root` is JupyterLab's."""
    classes = []
    for seat in seats:
        try:
            seat.enter()
            rows, fault = [_row(seat, lesson, root) for lesson in seat.notice.titles], ""
        except (UserError, OSError) as error:
            rows, fault = [], _cause(error)
        classes.append({"name": seat.exchange.course, "rows": rows, "fault": fault})
    words = {
        "how": _(
            "Open an assignment, and run its cells from the top with Shift+Enter. When you are done, press “Hand in” "
            "above the notebook. You can hand in again: your latest work counts."
        ),
        "columns": [_("Assignment"), _("Due date"), _("Receipts"), _("Grade and feedback")],
        "nothing": _("No assignment has been released yet."),
        "none": _("Nothing handed in yet"),
        "earlier": _("Earlier receipts"),
        "feedback": _("Open the feedback"),
        "language": _("Changes the menus and your assignments. Your answers stay."),
    }
    languages = [(one, language_name(one), interface_locale(one)) for one in available_languages()]
    return _template().render(classes=classes, words=words, languages=languages, language=current_language())


@cache
def _template() -> Template:
    return templates_in(Path(__file__).parent).get_template("start_page.html")


def _row(seat: Seat, lesson: str, root: Path) -> Row:
    title = seat.notice.titles[lesson].get(current_language(), lesson).replace("`", "")
    row = Row(lesson, title, progress=seat.progress(lesson))
    try:
        if seat.fetch(lesson, current_language()):
            message = _("The handout has changed. For the new one, rename {name}; your copy is never replaced.")
            row.remarks.append(message.format(name=seat.notebook(lesson).name))
    except (UserError, OSError) as error:
        row.remarks.append(_cause(error))
    if seat.notebook(lesson).exists():
        row.path = seat.notebook(lesson).relative_to(root).as_posix()
        if _is_damaged(seat.notebook(lesson), seat.notebook(lesson).stat().st_ctime_ns):
            message = _("{name} cannot be opened. Rename it to get a fresh copy, and keep it for your instructor.")
            row.remarks.append(message.format(name=seat.notebook(lesson).name))
    if due := seat.due(lesson):
        row.due = _clock(seat, due, "%H:%M")
    receipts = seat.receipts(lesson)
    row.receipts = [_receipt_line(seat, receipt) for receipt in reversed(receipts)]
    progress = row.progress
    if progress.is_excused:
        row.verdict.append(_("You are excused from this assignment."))
    elif progress.is_held:
        row.verdict.append(_("Your instructor has to look at this before it gets a grade."))
    elif progress.awaits_due_date:
        row.verdict.append(_("The grade and the feedback come after the due date."))
    elif progress.score:
        if not progress.is_final:
            row.verdict.append(_("Part of it has yet to be graded."))
        if progress.counted and receipts and receipts[-1].checksum != progress.counted:
            row.verdict.append(_("This is for your earlier file, {checksum}.").format(checksum=progress.counted))
    return row


@lru_cache(maxsize=64)
def _is_damaged(path: Path, _changed_at: int) -> bool:
    """The page is asked for every few seconds, so a notebook is read only when it has changed."""
    try:
        read_notebook(path)
    except UserError:
        return True
    return False


def _receipt_line(seat: Seat, receipt: Receipt) -> dict[str, Any]:
    if seat.is_collected(receipt):
        whereabouts = _("your instructor has it")
    elif seat.has_arrived(receipt):
        whereabouts = _("waiting to be collected")
    else:
        whereabouts = _("gone from the class's folder: hand in again")
    return {
        "time": _clock(seat, datetime.fromisoformat(receipt.time), "%H:%M:%S"),
        "checksum": receipt.checksum,
        "is_late": (is_late := seat.is_late(receipt)),
        "lateness": _("handed in late") if is_late else _("handed in on time"),
        "whereabouts": whereabouts,
    }


def _clock(seat: Seat, time: datetime, hours: str) -> str:
    zone = tz.gettz(seat.notice.timezone) if seat.notice.timezone else None
    return time.astimezone(zone or UTC).strftime(f"%Y-%m-%d {hours} %Z")


def _cause(error: Exception) -> str:
    """Without the path: a name in the exchange is a secret, and students share their screens."""
    if isinstance(error, OSError):
        message = _("A file could not be read or written: {cause}. If this goes on, tell your instructor.")
        return message.format(cause=os_cause(error))
    return str(error)


def hand_in(seats: Sequence[Seat], path: Path, *, accepts_lateness: bool) -> Reply:
    try:
        seat, lesson = _assignment_of(seats, path)
        seat.enter()
        content = path.read_bytes()
        if receipt := seat.receipt_for(lesson, content):
            return Reply("received", _("Already handed in, and unchanged since"), _receipt_text(seat, receipt, path))
        if seat.would_become_late(lesson) and not accepts_lateness:
            warning = _(
                "You have handed in on time. If you hand in again, the work in this file counts instead, "
                "and it is late."
            )
            return Reply("ask", _("The due date has passed"), [warning])
        return Reply("received", _("Your work is handed in"), _receipt_text(seat, seat.hand_in(lesson, content), path))
    except (UserError, OSError) as error:
        return Reply("failed", _("Your work was not handed in"), [_cause(error)])


def _assignment_of(seats: Sequence[Seat], path: Path) -> tuple[Seat, str]:
    """A copy under another name or in another folder can be handed in too."""
    lesson, _language, is_classroom = declared(read_notebook(path))
    around = [seat for seat in seats if path.is_relative_to(seat.folder)]
    found = [seat for seat in around or seats if is_classroom and lesson in seat.notice.titles]
    if lesson is None or not found:
        raise UserError(_("This notebook is not one of your assignments. Open the assignment from the start page."))
    if len(found) > 1:
        raise UserError(_("Several of your classes have this assignment. Move the notebook into its class's folder."))
    return found[0], lesson


def _receipt_text(seat: Seat, receipt: Receipt, path: Path) -> list[str]:
    time = _clock(seat, datetime.fromisoformat(receipt.time), "%H:%M:%S")
    title = seat.notice.titles[receipt.lesson].get(current_language(), receipt.lesson).replace("`", "")
    lines = [
        _("Assignment: {title}").format(title=title),
        _("File: {name}").format(name=path.name),
        _("Time: {time}").format(time=time),
        _("Checksum: {checksum}").format(checksum=receipt.checksum),
    ]
    with suppress(UserError):  # so that they notice if it is the wrong copy
        lesson = identify(notebook := read_notebook(path))[0]
        work = find_work(lesson, notebook)
        count = sum(work.likeliest(exercise).is_real for exercise in lesson.exercise_ids)
        lines.append(_("Exercises attempted: {count} of {total}").format(count=count, total=len(lesson.exercise_ids)))
        if lesson.question_ids:
            words = _("Answers in words: {count} of {total}")
            lines.append(words.format(count=sum(map(bool, work.written.values())), total=len(lesson.question_ids)))
    if due := seat.due(receipt.lesson):
        verdict = _("Late. It was due {due}.") if seat.is_late(receipt) else _("On time. The due date is {due}.")
        lines.append(verdict.format(due=_clock(seat, due, "%H:%M")))
    else:
        lines.append(_("This assignment has no due date."))
    return lines
