"""Bring an LMS download into `submitted/`. The latest attempt counts, and every other is kept in `attempts/`."""

import hashlib
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from tensorkata_course.errors import UserError
from tensorkata_course.files import write_atomically
from tensorkata_course.sources.lesson import Lesson
from tensorkata_course.teach.dates import read_time
from tensorkata_course.teach.downloads import Sender, Upload, canvas_facts, feedback_name, sender_of, unpack
from tensorkata_course.teach.folder import ClassFolder
from tensorkata_course.teach.gradebook import open_gradebook
from tensorkata_course.teach.matching import match_uploads
from tensorkata_course.teach.roster import Roster, student_in
from tensorkata_course.teach.submissions import (
    SECRET,
    TIMESTAMP,
    Origin,
    amount_of_work,
    delivery_secret,
    notebooks_in,
    read_origin,
    read_timestamp,
    timestamp_text,
)
from tensorkata_course.teach.summary import Summary, counted
from tensorkata_course.teach.tables import read_table

# Canvas and recent Moodles date every entry of a zip at the time of the download, and copying does so to a folder.
ONE_DOWNLOAD = timedelta(minutes=30)


@dataclass(frozen=True)
class Attempt:
    name: str
    content: Path
    time: datetime
    origin: Origin
    upload_number: int


def collect(
    folder: ClassFolder, lesson: Lesson, path: Path, *, worksheet: Path | None, matches: dict[str, str], encoding: str
) -> Summary:
    summary = Summary()
    with open_gradebook(folder.root) as gradebook, TemporaryDirectory() as scratch:
        roster = gradebook.roster()
        times = _read_worksheet(worksheet, roster, folder, encoding) if worksheet else {}
        uploads = unpack(path, Path(scratch), folder.zone, encoding)
        notebooks = [upload.content for upload in uploads if upload.content]
        if not notebooks and not any(map(sender_of, uploads)):
            raise UserError(f"{path} holds no notebook that can be collected." + _first_problem(uploads))
        if len(notebooks) > 2 and not any(amount_of_work(lesson, notebook)[0] for notebook in notebooks):
            raise UserError(f"No notebook in {path} is {lesson.name}. Is it the download of another lesson?")
        matching = match_uploads(uploads, roster, lesson.name, matches, enrol=not folder.has_roster)
        gradebook.save_students(roster.students.values())

        dates = [upload.time for upload in uploads]
        dates_differ = max(dates) - min(dates) > ONE_DOWNLOAD
        outcomes, undated = [], 0
        for student, files in sorted(matching.uploads.items()):
            label = roster.students[student].label
            attempts = [
                _attempt(sender, upload, upload.content, lesson.name, times.get(student), dates_differ)
                for sender, upload in files
                if upload.content
            ]
            if not attempts:
                found = "; ".join(f"{upload.name.name} is {upload.problem}" for _sender, upload in files)
                summary.add("Nothing to grade", f"{label}: {found}")
                continue
            if len(attempts) > 1:
                attempts.sort(key=lambda attempt: _rank(attempt, lesson), reverse=True)
                summary.add("Several notebooks; the others are in attempts/", f"{label}: took {attempts[0].name}")
            for other in attempts[1:]:
                _keep(folder, student, lesson.name, other.content.read_bytes())
            outcomes.append(_hand_in(folder, student, lesson, attempts[0]))
            if outcomes[-1] == "set aside":
                summary.add("Older or unusable, so put in attempts/", f"{label}: {attempts[0].name}")
            undated += not attempts[0].origin.exact
        due = gradebook.assignment(lesson.name).due

    tally = [
        f"{outcomes.count(kind)} {kind}" for kind in ("new", "replaced", "unchanged", "set aside") if kind in outcomes
    ]
    summary.headline = f"{lesson.name}: collected {counted(len(outcomes), 'submission')}"
    summary.headline += f" ({', '.join(tally)})." if tally else "."
    summary.add("Not matched, so not collected", *matching.unmatched)
    summary.add("No roster, so enrolled from the files' names", *(student.label for student in matching.enrolled))
    if undated and due:
        summary.notes.append(
            f"The files' dates are those of the download, so the time of {counted(undated, 'submission')} is unknown. "
            "Such work counts as on time, or as one day late if Canvas marked it LATE. --worksheet gives real times."
        )
    elif due and dates_differ and not times:
        summary.notes.append("Lateness goes by the files' dates. --worksheet gives the LMS's own record instead.")
    return summary


def _first_problem(uploads: list[Upload]) -> str:
    return f" {uploads[0].name} is {uploads[0].problem}." if uploads else ""


def _read_worksheet(path: Path, roster: Roster, folder: ClassFolder, encoding: str) -> dict[str, datetime]:
    """When each student handed in. The roster learns their numbers in this assignment, which tell namesakes apart."""
    times = {}
    for row in read_table(path, encoding):
        if (listed := student_in(row)) is None:
            continue
        found = roster.same_as(listed)
        if not found and not folder.has_roster:
            found = {roster.enrol(listed).id}
        if len(found) == 1:
            student = roster.update(found.pop(), replace(listed, first="", last=""))
            if row["submitted"].strip("-"):
                try:
                    times[student.id] = read_time(row["submitted"], folder.zone)
                except UserError as error:
                    raise UserError(f"{row.place}: {error}") from error
    return times


def _attempt(
    sender: Sender, upload: Upload, content: Path, lesson: str, recorded: datetime | None, dates_differ: bool
) -> Attempt:
    late, number = canvas_facts(upload) if sender.lms == "canvas" else (None, 0)
    time, exact = recorded or upload.time, bool(recorded) or upload.stamped or dates_differ
    origin = Origin(timestamp_text(time), exact, None if recorded else late, feedback_name(upload, sender, lesson))
    return Attempt(str(upload.name), content, time, origin, number)


def _rank(attempt: Attempt, lesson: Lesson) -> tuple[object, ...]:
    """An untouched copy never beats real work; of real work, the latest, and failing dates the fullest."""
    is_lesson, answers = amount_of_work(lesson, attempt.content)
    time = attempt.time if attempt.origin.exact else datetime.min
    return is_lesson, answers > 0, time, attempt.upload_number, answers, attempt.time


def _hand_in(folder: ClassFolder, student: str, lesson: Lesson, attempt: Attempt) -> str:
    name = lesson.name
    place, content = folder.work("submitted", student, name), attempt.content.read_bytes()
    target, earlier = place / f"{name}.ipynb", notebooks_in(place)
    try:
        before = read_timestamp(place)
    except UserError:
        before = None
    known = read_origin(folder, student, name, before)
    is_same = any(path.read_bytes() == content for path in earlier)
    if is_same and before and not (attempt.origin.exact and (not known.exact or attempt.time < before)):
        # A later download of the same work does not make it later.
        replace(known, feedback_name=attempt.origin.feedback_name or known.feedback_name).save(folder, student, name)
        return "unchanged"
    if earlier and not is_same:
        is_older = before is not None and attempt.time < before
        # With no dates to go by, a file that is already in attempts/ is the older one.
        is_older |= (
            not attempt.origin.exact and attempt.time == before and _kept(folder, student, name, content).exists()
        )
        is_usable, *were_usable = (amount_of_work(lesson, path)[0] for path in (attempt.content, *earlier))
        if is_older or (not is_usable and any(were_usable)):
            _keep(folder, student, name, content)
            return "set aside"

    for path in earlier:
        if (old := path.read_bytes()) != content:
            _keep(folder, student, name, old)
    # The notebook comes last: until it is there, running again does all of this again.
    attempt.origin.save(folder, student, name)
    write_atomically(place / TIMESTAMP, attempt.origin.timestamp)
    write_atomically(place / SECRET, delivery_secret(folder, student, name))
    write_atomically(target, content)
    for path in earlier:
        if not path.samefile(target):
            path.unlink()
    return "unchanged" if is_same else "replaced" if earlier else "new"


def _kept(folder: ClassFolder, student: str, lesson: str, content: bytes) -> Path:
    return folder.work("attempts", student, lesson) / f"{lesson}.{hashlib.sha256(content).hexdigest()[:12]}.ipynb"


def _keep(folder: ClassFolder, student: str, lesson: str, content: bytes) -> None:
    write_atomically(_kept(folder, student, lesson, content), content)
