"""An open class. Every command goes through it, so that `submitted/` and the gradebook follow the record."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tensorkata_course.files import remove
from tensorkata_course.sources.folder import FolderLesson
from tensorkata_course.teach.evidence.cases import Case, Findings, work_out
from tensorkata_course.teach.evidence.contents import Contents
from tensorkata_course.teach.evidence.enrolment import Enrolment, enrolment
from tensorkata_course.teach.evidence.record import Decision, Entry, Record
from tensorkata_course.teach.evidence.times import DUSK
from tensorkata_course.teach.folder import ClassFolder, exclusively
from tensorkata_course.teach.gradebook import Gradebook, open_gradebook
from tensorkata_course.teach.listings import Listing
from tensorkata_course.teach.migration import migrate
from tensorkata_course.teach.results import lesson_key, stamp_result
from tensorkata_course.teach.reweighting import apply_points
from tensorkata_course.teach.scores import Assignment, GradebookEntry
from tensorkata_course.teach.standings import Ledger, late_penalty
from tensorkata_course.teach.view import View
from tensorkata_course.workspace.state import STATE_FOLDER

GRADEBOOK = "nbgrader's gradebook"


@contextmanager
def open_class(root: Path) -> Iterator["Classroom"]:
    root = ClassFolder.open(root).root
    with exclusively(root), open_gradebook(root) as gradebook:
        # Read again: whoever held the lock may have changed the settings.
        yield Classroom(ClassFolder.open(root), gradebook)


class Classroom:
    """The caller holds the class's lock. Before adding to `record`, ask for the `findings` that it may change."""

    def __init__(self, folder: ClassFolder, gradebook: Gradebook) -> None:
        self.folder, self.gradebook, self.record = folder, gradebook, Record(folder.root)
        self._enrolment: tuple[int, Enrolment] | None = None
        self._views: dict[str, View] = {}
        self._contents: dict[str, Contents] = {}
        if foreign := gradebook.students()[1]:
            self.record.add(Entry("students", source=GRADEBOOK, rows=[Listing(one.id, one) for one in foreign]))
        if not folder.keeps_evidence:
            migrate(folder, self.record, gradebook, self.enrolment.roster)
        if foreign:
            gradebook.save_students(self.enrolment.roster.students[student.id] for student in foreign)

    @property
    def enrolment(self) -> Enrolment:
        if self._enrolment is None or self._enrolment[0] != len(self.record.numbers):
            self._enrolment = len(self.record.numbers), enrolment(self.record, self.folder.has_roster)
        return self._enrolment[1]

    def findings(self, lesson: FolderLesson) -> Findings:
        """The first time, this takes in what has been done to `submitted/` and the gradebook behind our back."""
        assignment = self.gradebook.assignment(lesson.name)
        if lesson.name in self._views:
            return self._work_out(lesson, assignment)
        view = self._views[lesson.name] = View(self.folder, self.record, lesson.name)
        findings = self._work_out(lesson, assignment)
        has_news = view.notice(findings.cases) | self._notice_extensions(lesson, assignment, findings.cases)
        return self._work_out(lesson, assignment) if has_news else findings

    def _work_out(self, lesson: FolderLesson, assignment: Assignment) -> Findings:
        if lesson.name not in self._contents:
            memory = self.folder.root / STATE_FOLDER / "contents" / f"{lesson.name}.json"
            self._contents[lesson.name] = Contents(self.record, lesson, memory, lesson_key(self.folder, lesson))
        folder, contents = self.folder, self._contents[lesson.name]
        return work_out(self.record, lesson.name, self.enrolment, contents, assignment.due, folder.zone, folder.grace)

    def _notice_extensions(self, lesson: FolderLesson, assignment: Assignment, cases: dict[str, Case]) -> bool:
        entries = self.gradebook.submissions(assignment)
        changed = {name: one for name, one in entries.items() if one.extension != one.our_extension and name in cases}
        if changed:
            said = [
                Decision("extension", str(entry.extension.total_seconds()), [cases[name].student])
                for name, entry in changed.items()
            ]
            self.record.add(Entry("decision", lesson.name, f"an extension in {GRADEBOOK}", decisions=said))
            with self.gradebook.transaction():
                for entry in changed.values():
                    self.gradebook.acknowledge_extension(entry)
        return bool(changed)

    def publish(self, lesson: FolderLesson) -> Findings:
        """Bring the students, `submitted/`, the points and the owners of scores into line with the record."""
        apply_points(self.folder, self.record, self.gradebook, lesson.name)
        findings, enrolled = self.findings(lesson), self.enrolment
        with_work = {name: case.student for name, case in findings.cases.items() if case.attempt}
        students = with_work | {
            name: one for name, one in enrolled.roster.students.items() if name not in enrolled.dropped - {*with_work}
        }
        self.gradebook.save_students(students.values())
        self._views[lesson.name].publish(findings.cases)
        self._take_back_scores(lesson, findings.cases)
        self.gradebook.remove_students(self.gradebook.students()[0] - {*students, *self.folder.submitters()})
        return findings

    def _take_back_scores(self, lesson: FolderLesson, cases: dict[str, Case]) -> None:
        """Of files that have turned out to be someone else's, or that do not count. Marks by hand go with the file."""
        assignment = self.gradebook.assignment(lesson.name)
        entries = self.gradebook.submissions(assignment)
        lost = {name: entry for name, entry in entries.items() if not _is_theirs(entry, cases.get(name))}
        for name in lost:  # first, as it may be refused: a page that stayed would go to the wrong student
            for step in ("feedback", "autograded"):
                remove(place := self.folder.work(step, name, lesson.name), folder=True)
                with suppress(OSError):
                    place.parent.rmdir()
        if marks := [given for name, entry in lost.items() if (given := entry.marks(name))]:
            self.record.add(Entry("marks", lesson.name, GRADEBOOK, marks=marks))
        for entry in lost.values():
            self.gradebook.remove(assignment, entry)

    def settle(self, lesson: FolderLesson) -> Ledger:
        return self.ledger(lesson, self.publish(lesson))

    def ledger(self, lesson: FolderLesson, published: Findings) -> Ledger:
        entries, assignment = self.charge_lateness(lesson, published), self.gradebook.assignment(lesson.name)
        ledger = Ledger(self.folder, lesson, assignment, published, entries, self.enrolment.dropped)
        self._contents[lesson.name].save()
        return ledger

    def settle_all(self) -> list[Ledger]:
        return [self.settle(lesson) for lesson in self.folder.chosen_lessons(None)]

    def charge_lateness(self, lesson: FolderLesson, findings: Findings) -> dict[str, GradebookEntry]:
        """Returns the gradebook's entries. Where lateness is in doubt, nbgrader is shown the least."""
        with self.gradebook.transaction():
            assignment = self.gradebook.assignment(lesson.name)
            entries = self.gradebook.submissions(assignment)
            for name, entry in entries.items():
                case = findings.cases.get(name)
                if case is None or case.attempt is None or case.attempt.file != entry.file:
                    continue
                if entry.timestamp != case.timestamp:
                    stamp_result(self.folder, name, lesson.name, case.timestamp)
                extension = entry.extension
                if assignment.due and (deadline := case.deadline):
                    extension = (deadline.latest if deadline.latest < DUSK else deadline.earliest) - assignment.due
                penalty = late_penalty(self.folder, assignment, entry.earned, case.days[0])
                self.gradebook.set_lateness(entry, case.timestamp, extension, penalty)
        return entries

    def adopt_stock_scores(self, lesson: FolderLesson, student: str) -> None:
        """Note what stock nbgrader has just graded. It is still going through `submitted/`, so that is left alone."""
        findings = self.findings(lesson)
        entry = self.gradebook.submissions(self.gradebook.assignment(lesson.name)).get(student)
        if entry and (found := self._views[lesson.name].found.get(student)):
            file = found.files.get(f"{lesson.name}.ipynb", "")
            with self.gradebook.transaction():
                if file != entry.file:
                    self.gradebook.mark_for_review(entry)
                self.gradebook.set_scored(entry.id, file, lesson_key(self.folder, lesson))
        self.charge_lateness(lesson, findings)

    def remove_phantoms(self, lesson: FolderLesson) -> None:
        """The empty rows that stock nbgrader leaves when it fails, which Formgrader offers for grading."""
        assignment = self.gradebook.assignment(lesson.name)
        for name, entry in self.gradebook.submissions(assignment).items():
            if not entry.is_scored and not entry.marks(name):
                self.gradebook.remove(assignment, entry)


def _is_theirs(entry: GradebookEntry, case: Case | None) -> bool:
    if entry.file:
        return case is not None and any(attempt.file == entry.file for attempt in case.attempts)
    return case is None or bool(case.attempts) or not case.said("reject")
