"""What grading found, kept beside each autograded notebook, and where each student stands."""

import hashlib
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path
from typing import Literal

from tensorkata_course.errors import UserError
from tensorkata_course.notebook.read import MAX_NOTEBOOK_MB
from tensorkata_course.sources.lesson import Lesson
from tensorkata_course.teach.folder import ClassFolder, read_record, write_record
from tensorkata_course.teach.gradebook import Assignment, Gradebook, GradebookEntry
from tensorkata_course.teach.lateness import days_late, settle_penalties
from tensorkata_course.teach.roster import Student
from tensorkata_course.teach.submissions import TIMESTAMP, notebooks_in, read_timestamp
from tensorkata_grader import Verdict, wire

RESULT_FILE = "tensorkata.json"
State = Literal["missing", "not graded", "changed since grading", "graded"]


@dataclass(frozen=True)
class GradingRecord:
    """Written last, so a submission that has one was graded to the end.

    work, key  digests of the submission, and of the lesson that judged it
    verdicts   by exercise, as `wire` writes them
    answers    code by exercise and words by question; empty where nothing was written
    """

    work: str
    key: str
    language: str
    verdicts: dict[str, str]
    answers: dict[str, str]
    concerns: list[str]

    def verdict(self, exercise: str) -> Verdict | None:
        return _verdict(self.verdicts[exercise]) if exercise in self.verdicts else None

    def save(self, folder: ClassFolder, student: str, lesson: str) -> None:
        write_record(folder.work("autograded", student, lesson) / RESULT_FILE, asdict(self))


@lru_cache(maxsize=1024)
def _verdict(text: str) -> Verdict:
    return wire.loads(text, Verdict)


def read_result(folder: ClassFolder, student: str, lesson: str) -> GradingRecord | None:
    try:
        return GradingRecord(**read_record(folder.work("autograded", student, lesson) / RESULT_FILE))
    except TypeError:
        return None


def digest(folder: ClassFolder, place: Path, files: list[Path]) -> str:
    found = hashlib.sha256(folder.seed.encode())
    for path in files:
        found.update(ascii(path.relative_to(place).as_posix()).encode())
        try:
            with path.open("rb") as file:
                found.update(file.read(MAX_NOTEBOOK_MB * 1_000_000 + 1))
        except OSError:  # an absent timestamp, or a notebook that grading will name as unreadable
            found.update(b"\0")
    return found.hexdigest()


def work_digest(folder: ClassFolder, student: str, lesson: str) -> str:
    place = folder.work("submitted", student, lesson)
    return digest(folder, place, [*notebooks_in(place), place / TIMESTAMP])


@dataclass(frozen=True)
class Standing:
    """One student in one lesson. Only graded work has a `submission`. Stock nbgrader leaves no `result`."""

    student: Student
    state: State
    submission: GradebookEntry | None = None
    result: GradingRecord | None = None
    days_late: int = 0

    @property
    def score(self) -> float | None:
        return max(0, self.submission.earned - self.submission.penalty) if self.submission else None

    @property
    def awaiting(self) -> int:
        """Answers that a person has yet to grade, or to grade again."""
        grades = self.submission.grades.values() if self.submission else ()
        return sum(grade.score is None or grade.needs_a_look for grade in grades)


def standings(folder: ClassFolder, gradebook: Gradebook, lesson: Lesson) -> tuple[Assignment, list[Standing]]:
    """Of everyone who is on the roster or has handed something in, by id."""
    submissions, assignment = settle_penalties(folder, gradebook, lesson.name), gradebook.assignment(lesson.name)
    submitters = set(folder.submitters(lesson.name))
    students = {name: Student(name) for name in submitters} | gradebook.roster().students
    found = []
    for name, student in sorted(students.items()):
        submission, result = submissions.get(name), read_result(folder, name, lesson.name)
        checks = [grade for cell, grade in submission.grades.items() if cell.endswith("-check")] if submission else []
        # Stock nbgrader leaves empty rows behind when it fails.
        if submission is None or any(grade.score is None for grade in checks):
            found.append(Standing(student, "not graded" if name in submitters else "missing"))
        elif name in submitters and _has_changed(folder, name, lesson.name, submission, result):
            found.append(Standing(student, "changed since grading"))
        else:
            late = days_late(folder, lesson.name, assignment, name, submission)
            found.append(Standing(student, "graded", submission, result, late))
    return assignment, found


def _has_changed(
    folder: ClassFolder, student: str, lesson: str, submission: GradebookEntry, result: GradingRecord | None
) -> bool:
    if result:
        return result.work != work_digest(folder, student, lesson)
    try:
        return read_timestamp(folder.work("submitted", student, lesson)) != submission.timestamp
    except UserError:
        return False
