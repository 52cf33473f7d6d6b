"""`submitted/` is nbgrader's view of the record. What others put there becomes evidence before we write to it."""

from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from tensorkata_course.errors import UserError
from tensorkata_course.files import remove, write_atomically
from tensorkata_course.language import _
from tensorkata_course.notebook.read import MAX_NOTEBOOK_MB
from tensorkata_course.teach.downloads import NOT_A_NOTEBOOK, TOO_LARGE
from tensorkata_course.teach.evidence.cases import Case
from tensorkata_course.teach.evidence.record import Decision, Entry, Record, Upload
from tensorkata_course.teach.folder import ClassFolder, read_record, write_record
from tensorkata_course.teach.listings import Listing
from tensorkata_course.teach.roster import Student
from tensorkata_course.teach.submissions import (
    NOTEBOOK_NAME,
    SECRET,
    TIMESTAMP,
    delivery_secret,
    files_in,
    timestamp_in,
    timestamp_text,
)
from tensorkata_course.workspace.state import STATE_FOLDER

SOURCE = "submitted/"


@dataclass(frozen=True)
class Snapshot:
    """One student's folder. `files` has the id of each by its name; one that could not be kept has its name again."""

    files: dict[str, str] = field(default_factory=dict)
    stamp: str = ""


def keep_file(record: Record, name: str, path: Path) -> Upload:
    if path.stat().st_size > MAX_NOTEBOOK_MB * 1_000_000:
        return Upload(name, problem=TOO_LARGE)
    try:
        content = path.read_bytes()
    except OSError as error:
        return Upload(name, problem=f"not readable: {error.strerror}")
    return Upload(name, record.keep(name, content), "" if NOTEBOOK_NAME.search(name) else NOT_A_NOTEBOOK)


class View:
    """Of one lesson. A manifest says what we left in each folder, and while we write, what we are about to leave."""

    def __init__(self, folder: ClassFolder, record: Record, lesson: str) -> None:
        self._folder, self._record, self._lesson = folder, record, lesson
        self._manifest = folder.root / STATE_FOLDER / "views" / f"{lesson}.json"
        self._stored = read_record(self._manifest)
        if self._stored.get("entries", 0) > len(record.numbers):
            message = _(
                "{evidence} has lost entries, and grades depend on them. Restore it from a backup. "
                "To go on from what is in submitted/ instead, delete {views}."
            )
            raise UserError(message.format(evidence=folder.root / "evidence", views=self._manifest.parent))
        self._uploads: dict[str, list[Upload]] = {}
        self.found: dict[str, Snapshot] = {}
        for student in filter(str.isprintable, folder.submitters(lesson)):
            place = folder.work("submitted", student, lesson)
            uploads = self._uploads[student] = [keep_file(record, *item) for item in files_in(place).items()]
            self.found[student] = Snapshot({one.name: one.file or one.name for one in uploads}, timestamp_in(place))

    def notice(self, cases: dict[str, Case]) -> bool:
        """Record what nbgrader or a person has added, changed or removed. Returns whether there was anything."""
        uploads, removals = [], []
        for name in sorted(self.found.keys() | self._stored.get("students", {}).keys()):
            case = cases.get(name)
            student = case.student if case else Student(name)
            news, removed = self._changes(name, case)
            uploads += [replace(upload, owner=student) for upload in news]
            if removed:
                removals.append(Decision("removed", students=[student], files=removed))
        strangers = {one.owner.id: one.owner for one in uploads if one.owner and one.owner.id not in cases}
        if strangers:
            rows = [Listing(f"{SOURCE}{name}/", student) for name, student in strangers.items()]
            self._record.add(Entry("students", source=SOURCE, rows=rows))
        if uploads:
            self._record.add(Entry("submitted", self._lesson, SOURCE, uploads))
        if removals:
            self._record.add(Entry("decision", self._lesson, f"removal from {SOURCE}", decisions=removals))
        self._save({})
        return bool(uploads or removals)

    def _changes(self, name: str, case: Case | None) -> tuple[list[Upload], list[str]]:
        """The files of which there is news; or, if the work is gone and nothing took its place, those removed."""
        now, present = self.found.get(name, Snapshot()), self._uploads.get(name, [])
        expected = self._expected(name, now, case)
        known = {file for snapshot in expected for file in snapshot.files.values()}
        # After a kill, what is absent may be what we had not written yet.
        gone = sorted(known - {*now.files.values()}) if len(expected) == 1 else []
        added = [one for one in present if now.files[one.name] not in known]
        has_new_stamp = bool(now.stamp) and all(now.stamp != snapshot.stamp for snapshot in expected)
        counted = case.attempt.file if case and case.attempt and case.attempt.file in known else ""
        if not added and counted in gone and not any(NOTEBOOK_NAME.search(one.name) for one in present):
            return [], gone
        if not (added or has_new_stamp or counted in gone):
            return [], []
        news = [replace(one, replaces=gone) for one in added or present]
        if counted and not has_new_stamp:
            return [replace(one, time_of=counted) for one in news], []
        return [replace(one, stamp=now.stamp, assumed_days=None if now.stamp else 0) for one in news], []

    def _expected(self, name: str, now: Snapshot, case: Case | None) -> list[Snapshot]:
        if self._stored:
            return [Snapshot(**snapshot) for snapshot in self._stored["students"].get(name, [{}])]
        theirs = {attempt.file for attempt in (*case.attempts, *case.rejected)} if case else set()
        files = {name: file for name, file in now.files.items() if file in theirs}
        return [Snapshot(files, now.stamp if files == now.files else "")]

    def publish(self, cases: dict[str, Case]) -> None:
        """After `notice`, so that all that it overwrites or removes has been kept."""
        wanted = {name: self._wanted(name, cases.get(name)) for name in sorted(self.found.keys() | cases.keys())}
        changes = {name: new for name, new in wanted.items() if new != self.found.get(name, Snapshot())}
        self._save(changes)
        for name, new in changes.items():
            self._write(name, self.found.get(name, Snapshot()), new)
        self.found |= changes
        self._save({})

    def _wanted(self, name: str, case: Case | None) -> Snapshot:
        now, main = self.found.get(name, Snapshot()), f"{self._lesson}.ipynb"
        unkept = {path: file for path, file in now.files.items() if path == file}
        if case is None or case.attempt is None:
            return Snapshot(unkept, now.stamp if unkept or not now.files else "")
        time, file = case.attempt.time, case.attempt.file
        stamp = time.stamp or (timestamp_text(time.shown) if time.shown else "")
        was_chosen = any(entry.kind == "decision" and one.kind == "file" for entry, one in case.decisions)
        if file in now.files.values() and not (was_chosen and now.files.get(main, file) != file):
            return Snapshot(now.files, stamp)
        files = unkept | {path: one for path, one in now.files.items() if not NOTEBOOK_NAME.search(path)}
        if case.notebook and self._record.path(file).is_file():
            files[f"{self._lesson}.{case.attempt.short_id}.ipynb" if main in unkept else main] = file
        return Snapshot(files, stamp if files else "")

    def _write(self, student: str, old: Snapshot, new: Snapshot) -> None:
        place = self._folder.work("submitted", student, self._lesson)
        for name in old.files.keys() - new.files.keys():
            remove(place / name)
        for name, file in new.files.items():
            if old.files.get(name) != file:
                write_atomically(place / name, self._record.path(file).read_bytes())
                write_atomically(place / SECRET, delivery_secret(self._folder, student, self._lesson))
        if not new.stamp:
            remove(place / TIMESTAMP)
        elif new.stamp != old.stamp:
            write_atomically(place / TIMESTAMP, new.stamp)
        if not new.files:
            remove(place / SECRET)
            for empty in (*sorted(place.rglob("*/"), reverse=True), place, place.parent):
                with suppress(OSError):
                    empty.rmdir()

    def _save(self, coming: dict[str, Snapshot]) -> None:
        students = {name: [asdict(snapshot)] for name, snapshot in self.found.items() if snapshot != Snapshot()}
        for name, snapshot in coming.items():
            students.setdefault(name, [{}]).append(asdict(snapshot))
        if students != self._stored.get("students", {}):
            self._stored = {"entries": len(self._record.numbers), "students": students}
            write_record(self._manifest, self._stored)
