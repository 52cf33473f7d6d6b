"""Grade what is new or changed, and record it as nbgrader would."""

import json
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from importlib.metadata import version
from pathlib import Path

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from tensorkata_course.errors import UserError
from tensorkata_course.files import write_atomically
from tensorkata_course.grading.batch import Graded, Unreadable, grade_files, isolation_notice
from tensorkata_course.sources.folder import FolderLesson
from tensorkata_course.teach.autograded import add_verdicts, escape_student_html
from tensorkata_course.teach.folder import ClassFolder
from tensorkata_course.teach.gradebook import Gradebook, open_gradebook
from tensorkata_course.teach.lateness import settle_penalties
from tensorkata_course.teach.pages import embed_pictures
from tensorkata_course.teach.results import GradingRecord, digest, read_result, work_digest
from tensorkata_course.teach.roster import Student
from tensorkata_course.teach.submissions import (
    SECRET,
    TIMESTAMP,
    amount_of_work,
    delivery_secret,
    notebooks_in,
    read_timestamp,
    timestamp_text,
)
from tensorkata_course.teach.summary import Summary, counted
from tensorkata_grader import wire

# A commit waits for the disk, so results share one. A killed run loses no more than this.
SECONDS_PER_COMMIT = 1
NOT_GRADED, NEEDS_A_LOOK, REPAIRED = "Not graded", "Needs a look", "Repaired"


@dataclass(frozen=True)
class Job:
    student: str
    notebook: Path
    work: str
    timestamp: datetime | None
    concerns: list[str]
    repairs: list[str]


def grade_class(
    folder: ClassFolder, lessons: Sequence[FolderLesson], *, force: bool, jobs: int | None, scheduler: str | None
) -> Iterator[Summary]:
    handed_in = [lesson for lesson in lessons if folder.submitters(lesson.name)]
    if not handed_in:
        yield Summary("Nothing has been handed in. `teach collect` brings work into submitted/.")
    elif not scheduler and (notice := isolation_notice()):
        print(notice, file=sys.stderr)
    with open_gradebook(folder.root) as gradebook:
        for lesson in handed_in:
            yield _Grading(folder, gradebook, lesson).run(force, jobs, scheduler)


class _Grading:
    def __init__(self, folder: ClassFolder, gradebook: Gradebook, lesson: FolderLesson) -> None:
        self.folder, self.gradebook, self.lesson = folder, gradebook, lesson
        self.assignment = gradebook.assignment(lesson.name)
        if self.assignment.answer_cells.keys() != {*lesson.exercise_ids, *lesson.question_ids}:
            raise UserError(
                f"{lesson.name} no longer has the exercises that were handed out. "
                "Grade it with the version of tensorkata, or of your lesson, that made the handout."
            )
        self.recorded = gradebook.submissions(self.assignment)
        self.key = f"{version('tensorkata')} {digest(folder, lesson.folder, sorted(lesson.folder.glob('*.py')))}"
        self.remarks: dict[str, list[tuple[str, str]]] = {NOT_GRADED: [], NEEDS_A_LOOK: [], REPAIRED: []}
        self.unsaved: list[tuple[Job, GradingRecord]] = []
        self.graded = self.unchanged = 0

    def run(self, force: bool, processes: int | None, scheduler: str | None) -> Summary:
        planned = (self._plan(student, force) for student in self.folder.submitters(self.lesson.name))
        jobs = {job.notebook: job for job in planned if job}
        if jobs:
            self._grade(jobs, processes, scheduler)
        submissions = settle_penalties(self.folder, self.gradebook, self.lesson.name)

        students = self.gradebook.roster().students
        summary = Summary(
            f"{self.lesson.name}: graded {counted(self.graded, 'submission')}; "
            f"{self.unchanged} unchanged, {len(self.remarks[NOT_GRADED])} not graded."
        )
        for title, remarks in self.remarks.items():
            summary.add(title, *(f"{students.get(who, Student(who)).label}: {text}" for who, text in sorted(remarks)))
        if waiting := sum(grade.needs_a_look for work in submissions.values() for grade in work.grades.values()):
            summary.notes.append(f"For a person to grade, with `teach lab`: {counted(waiting, 'answer')}.")
        return summary

    def _plan(self, student: str, force: bool) -> Job | None:
        name = self.lesson.name
        if not student.isprintable():
            self.remarks[NOT_GRADED].append((student, "the gradebook cannot hold this name. Rename the folder"))
            return None
        place, work = self.folder.work("submitted", student, name), work_digest(self.folder, student, name)
        if not force and self._is_current(student, work):
            self.unchanged += 1
            return None
        notebooks, concerns, repairs = notebooks_in(place), [], []
        if not notebooks:
            found = ", ".join(sorted(path.name for path in place.iterdir())[:5]) or "nothing"
            self.remarks[NOT_GRADED].append(
                (student, f"no notebook in {place.relative_to(self.folder.root)}, only {found}")
            )
            return None
        chosen = notebooks[0]
        if len(notebooks) > 1:
            chosen = max(
                notebooks, key=lambda path: (amount_of_work(self.lesson, path), path == place / f"{name}.ipynb")
            )
            concerns.append(f"of {len(notebooks)} notebooks, the fullest was graded: {chosen.relative_to(place)}")
        elif chosen != place / f"{name}.ipynb":
            repairs.append(f"the file had been renamed: {chosen.relative_to(place)}")
        try:
            timestamp = read_timestamp(place)
        except UserError as error:
            timestamp = None
            concerns.append(f"counted as on time: {error}")
        return Job(student, chosen, work, timestamp, concerns, repairs)

    def _is_current(self, student: str, work: str) -> bool:
        result, recorded = read_result(self.folder, student, self.lesson.name), self.recorded.get(student)
        return (
            result is not None
            and recorded is not None
            and (result.work, result.key) == (work, self.key)
            and self._scores(result) == {name: grade.auto for name, grade in recorded.grades.items()}
            and self._notebook_path(student).exists()
        )

    def _notebook_path(self, student: str) -> Path:
        return self.folder.work("autograded", student, self.lesson.name) / f"{self.lesson.name}.ipynb"

    def _scores(self, result: GradingRecord) -> dict[str, float | None]:
        scores: dict[str, float | None] = {
            name: None if result.answers[name] else 0 for name in self.lesson.question_ids
        }
        for name in self.lesson.exercise_ids:
            passed = (verdict := result.verdict(name)) and verdict.status == "passed"
            scores[f"{name}-check"] = self.assignment.points[f"{name}-check"] if passed else 0
        return scores

    def _grade(self, jobs: dict[Path, Job], processes: int | None, scheduler: str | None) -> None:
        outcomes = grade_files(
            self.lesson, jobs, seed=self.folder.seed, jobs=processes, scheduler=scheduler, private=[self.folder.root]
        )
        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        console, saved_at = Console(stderr=True), time.monotonic()
        with Progress(
            *columns, console=console, transient=True, refresh_per_second=4, disable=not console.is_terminal
        ) as bar:
            for outcome in bar.track(outcomes, total=len(jobs), description=self.lesson.name):
                job = jobs[outcome.path]
                if isinstance(outcome, Unreadable):
                    self.remarks[NOT_GRADED].append((job.student, f"{job.notebook.name}: {outcome.cause}"))
                else:
                    self._try_to_record(job, outcome)
                if time.monotonic() - saved_at > SECONDS_PER_COMMIT:
                    self._commit()
                    saved_at = time.monotonic()
        self._commit()

    def _try_to_record(self, job: Job, graded: Graded) -> None:
        """One notebook must not stop the batch, even through a fault of ours."""
        try:
            self._record(job, graded)
        except Exception as error:
            cause = f"its result could not be saved: {type(error).__name__}: {error}"
            self.remarks[NOT_GRADED].append((job.student, cause))

    def _record(self, job: Job, graded: Graded) -> None:
        notebook = graded.rebuilt()
        verdicts = {name: wire.dumps(verdict) for name, verdict in graded.verdicts.items()}
        answers = {
            name: "" if graded.verdicts[name].status == "not_attempted" else code for name, code in graded.code.items()
        }
        pictures = {cell["id"]: cell.get("attachments", {}) for cell in notebook["cells"]}
        answers |= {name: embed_pictures(words or "", pictures[name]) for name, words in graded.written.items()}
        result = GradingRecord(job.work, self.key, graded.language, verdicts, answers, job.concerns + graded.attention)

        add_verdicts(notebook, self.lesson, graded.language, verdicts)
        escape_student_html(notebook)
        path = self._notebook_path(job.student)
        for draft in path.parent.glob(".*.tmp"):  # of a run that was killed
            draft.unlink()
        write_atomically(path, json.dumps(notebook, ensure_ascii=False).encode("utf-8", "replace"))
        # Formgrader compares this timestamp with the submission's, and stock feedback takes both files from here.
        if job.timestamp:
            write_atomically(path.with_name(TIMESTAMP), timestamp_text(job.timestamp))
        else:
            path.with_name(TIMESTAMP).unlink(missing_ok=True)
        write_atomically(path.with_name(SECRET), delivery_secret(self.folder, job.student, self.lesson.name))
        self.unsaved.append((job, result))
        self.remarks[NEEDS_A_LOOK] += [(job.student, concern) for concern in result.concerns]
        if repairs := job.repairs + graded.repairs:
            self.remarks[REPAIRED].append((job.student, "; ".join(repairs)))

    def _commit(self) -> None:
        """The gradebook first, then the records that mark work as graded. If killed between them, it grades again."""
        with self.gradebook.transaction():
            for job, result in self.unsaved:
                unanswered = {name for name, answer in result.answers.items() if not answer}
                changed = self._changed_under_manual_score(job.student, result)
                scores = self._scores(result)
                self.gradebook.save_scores(self.assignment, job.student, job.timestamp, scores, unanswered, changed)
        for job, result in self.unsaved:
            result.save(self.folder, job.student, self.lesson.name)
        self.graded += len(self.unsaved)
        self.unsaved.clear()

    def _changed_under_manual_score(self, student: str, result: GradingRecord) -> set[str]:
        grades = self.recorded[student].grades if student in self.recorded else {}
        by_hand = [name for name, grade in grades.items() if grade.manual is not None]
        before = read_result(self.folder, student, self.lesson.name) if by_hand else None
        changed = set()
        for grade_id in by_hand:
            name = grade_id.removesuffix("-check")
            if before and before.answers.get(name) != result.answers[name]:
                changed.add(grade_id)
                self.remarks[NEEDS_A_LOOK].append((student, f"{name} has changed since it was scored by hand"))
        return changed
