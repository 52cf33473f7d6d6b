"""Give a class of format 1 a record that yields the scores that it had. Nothing of it is moved or removed."""

import math
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from tensorkata_course.errors import UserError
from tensorkata_course.sources.folder import FolderLesson
from tensorkata_course.teach.dates import read_time
from tensorkata_course.teach.evidence.contents import read_content
from tensorkata_course.teach.evidence.deadlines import DAY, LAST_MINUTE, days_granted, started_days
from tensorkata_course.teach.evidence.record import Decision, Entry, Record, Upload
from tensorkata_course.teach.folder import ClassFolder, read_record
from tensorkata_course.teach.gradebook import Gradebook
from tensorkata_course.teach.listings import Listing
from tensorkata_course.teach.results import digest, lesson_key, read_result
from tensorkata_course.teach.roster import Roster, Student
from tensorkata_course.teach.scores import Assignment, GradebookEntry
from tensorkata_course.teach.submissions import NOTEBOOK_NAME, TIMESTAMP, files_in, timestamp_in, timestamp_text
from tensorkata_course.teach.view import keep_file

SOURCE = "the class as format 1 had it"


@dataclass(frozen=True)
class Origin:
    """Format 1's attempts/<student>/<lesson>/collected.json. `exact` is false for the time of a download."""

    timestamp: str = ""
    exact: bool = True
    late: bool | None = None
    feedback_name: str = ""


def migrate(folder: ClassFolder, record: Record, gradebook: Gradebook, roster: Roster) -> None:
    """If it is killed, it starts again."""
    strangers = [name for name in folder.submitters() if name not in roster.students and name.isprintable()]
    if strangers:
        record.add(Entry("students", source=SOURCE, rows=[Listing(name, Student(name)) for name in strangers]))
    for lesson in folder.chosen_lessons(None):
        if assignment := gradebook.find_assignment(lesson.name):
            _Lesson(folder, record, gradebook, lesson, assignment).migrate(roster)
    folder.keeps_evidence = True
    folder.save()


@dataclass(frozen=True)
class _Lesson:
    folder: ClassFolder
    record: Record
    gradebook: Gradebook
    lesson: FolderLesson
    assignment: Assignment

    def migrate(self, roster: Roster) -> None:
        entries, uploads, choices = self.gradebook.submissions(self.assignment), [], []
        key = lesson_key(self.folder, self.lesson)
        with self.gradebook.transaction():
            for name in filter(str.isprintable, self.folder.submitters(self.lesson.name)):
                student, place = (
                    roster.students.get(name, Student(name)),
                    self.folder.work("submitted", name, self.lesson.name),
                )
                found = [keep_file(self.record, *item) for item in files_in(place).items()]
                if not found:
                    continue
                counted, entry = max(found, key=self._fullness) if len(found) > 1 else found[0], entries.get(name)
                is_graded = entry is not None and entry.is_scored and self._adopt(name, entry, counted.file, key)
                own = self._with_times(student, found, entry if is_graded else None) + self._set_aside(student, found)
                uploads += own
                if len(own) > 1:
                    files = [one.file or one.name for one in own]
                    choices.append(Decision("file", counted.file or counted.name, [student], files))
        if uploads:
            self.record.add_once(Entry("migrated", self.lesson.name, SOURCE, uploads, decisions=choices))

    def _fullness(self, upload: Upload) -> tuple[bool, bool, int, bool]:
        """Format 1 graded the notebook for which this is greatest."""
        content = None if upload.problem else read_content(self.record.path(upload.file), self.lesson)
        answers = content.answers if content and content.kind == "work" else 0
        is_usable = content is not None and content.kind in ("work", "blank")
        return content is not None, is_usable, answers, upload.name == f"{self.lesson.name}.ipynb"

    def _adopt(self, student: str, entry: GradebookEntry, file: str, key: str) -> bool:
        """Tie the scores to the file, unless the work had changed since it was graded."""
        place = self.folder.work("submitted", student, self.lesson.name)
        if result := read_result(self.folder, student, self.lesson.name):
            notebooks = [path for path in files_in(place).values() if NOTEBOOK_NAME.search(path.name)]
            if result.work not in (file, digest(self.folder, place, [*notebooks, place / TIMESTAMP])):
                return False
            scores = {name: grade.auto for name, grade in entry.grades.items()}
            points = self.assignment.points if result.scores(self.assignment.points) == scores else {}
            replace(result, work=file, points=points).save(self.folder, student, self.lesson.name)
        elif _time(timestamp_in(place)) not in (None, entry.timestamp):
            return False
        self.gradebook.set_scored(entry.id, file, result.key if result else key)
        return True

    def _with_times(self, student: Student, found: list[Upload], graded: GradebookEntry | None) -> list[Upload]:
        stamp = timestamp_in(self.folder.work("submitted", student.id, self.lesson.name))
        origin = Origin(**read_record(self.folder.work("attempts", student.id, self.lesson.name) / "collected.json"))
        is_about_it = (time := _time(stamp)) is not None and origin.timestamp == timestamp_text(time)
        if not stamp or (is_about_it and origin.late is False):
            days: int | None = 0
        elif is_about_it and not origin.exact:
            days = int(bool(origin.late))
        else:
            days = self._charged_otherwise(graded, time) if graded else None
        return [
            replace(one, stamp=stamp, owner=student, assumed_days=days, feedback_name=origin.feedback_name)
            for one in found
        ]

    def _charged_otherwise(self, entry: GradebookEntry, time: datetime | None) -> int | None:
        """Format 1 counted days of 24 hours, and took a timestamp that it could not read for on time."""
        if entry.timestamp is None:
            return 0
        if (due := self.assignment.due) is None:
            return None
        charged = max(0, math.floor((entry.timestamp - due - entry.extension - LAST_MINUTE) / DAY) + 1)
        if time and charged == started_days(time, due + entry.extension, self.folder.zone):
            return None
        return charged and charged + days_granted(due + entry.extension, due)

    def _set_aside(self, student: Student, found: list[Upload]) -> list[Upload]:
        paths = sorted(self.folder.work("attempts", student.id, self.lesson.name).glob("*.ipynb"))
        kept = (keep_file(self.record, path.relative_to(self.folder.root).as_posix(), path) for path in paths)
        return [replace(one, owner=student) for one in kept if all(one.file != other.file for other in found)]


def _time(stamp: str) -> datetime | None:
    try:
        return read_time(stamp, UTC)
    except UserError:
        return None
