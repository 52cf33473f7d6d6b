"""Grade what is new or changed, and record it as nbgrader would."""

import json
import sys
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from tensorkata_course.errors import UserError
from tensorkata_course.files import remove, write_atomically
from tensorkata_course.grading import notes
from tensorkata_course.grading.batch import Graded, Unreadable, grade_files, isolation_notice
from tensorkata_course.language import _, current_language, ngettext
from tensorkata_course.progress_bar import with_progress_bar
from tensorkata_course.sources.folder import FolderLesson
from tensorkata_course.teach.autograded import add_verdicts, escape_student_html, show_points
from tensorkata_course.teach.classroom import GRADEBOOK, Classroom
from tensorkata_course.teach.downloads import file_problem
from tensorkata_course.teach.evidence.cases import Case, Findings
from tensorkata_course.teach.evidence.record import Entry
from tensorkata_course.teach.hand_marks import LooseMarks, outdated_marks
from tensorkata_course.teach.handouts import is_handed_out
from tensorkata_course.teach.pages import embed_pictures
from tensorkata_course.teach.results import GradingRecord, lesson_key, read_result, stamp_result
from tensorkata_course.teach.review import note_what_is_open
from tensorkata_course.teach.submissions import SECRET, delivery_secret
from tensorkata_course.teach.summary import Summary
from tensorkata_grader import wire
from tensorkata_grader.intake import checksum

# A commit waits for the disk, so results share one. A killed run loses no more than this.
SECONDS_PER_COMMIT = 1
NOT_GRADED, NEEDS_A_LOOK, REPAIRED = "not graded", "needs a look", "repaired"
# A failure with one of these notes may be this computer's.
DOUBTFUL = ("missing_module", "missing_file", "not_tried", "wall_clock")


def grade_class(
    classroom: Classroom, lessons: Sequence[FolderLesson], *, force: bool, jobs: int | None, scheduler: str | None
) -> Iterator[Summary]:
    has_work = False
    for lesson in lessons:
        findings = classroom.publish(lesson)
        classroom.remove_phantoms(lesson)
        if classroom.folder.submitters(lesson.name) or findings.owners.strays or any(findings.owners.files.values()):
            if not has_work and not scheduler and (notice := isolation_notice()):
                print(notice, file=sys.stderr)
            has_work = True
            yield _Grading(classroom, lesson, findings).run(force, jobs, scheduler)
    if not has_work:
        yield Summary(_("Nothing has been handed in. `teach collect` brings work into the class."))


class _Grading:
    def __init__(self, classroom: Classroom, lesson: FolderLesson, findings: Findings) -> None:
        self.classroom, self.folder, self.gradebook = classroom, classroom.folder, classroom.gradebook
        self.lesson, self.findings, self.key = lesson, findings, lesson_key(self.folder, lesson)
        self.assignment = self.gradebook.assignment(lesson.name)
        self._require_the_lesson_that_was_handed_out()
        self.recorded = self.gradebook.submissions(self.assignment)
        self.loose_marks = LooseMarks(classroom.record, lesson.name, findings)
        self.remarks: dict[str, list[tuple[str, str]]] = {NOT_GRADED: [], NEEDS_A_LOOK: [], REPAIRED: []}
        self.unsaved: list[tuple[str, GradingRecord]] = []
        self.graded = self.unchanged = 0
        self.has_failed = False

    def _require_the_lesson_that_was_handed_out(self) -> None:
        lesson, points = self.lesson, self.assignment.handed_out
        if self.assignment.answer_cells.keys() != {*lesson.exercise_ids, *lesson.question_ids}:
            raise UserError(
                _(
                    "{lesson} no longer has the exercises that were handed out. "
                    "Grade it with the version of tensorkata, or of your lesson, that made the handout."
                ).format(lesson=lesson.name)
            )
        differ = any(lesson.points(name) != points[f"{name}-check"] for name in lesson.exercise_ids)
        if differ and not lesson.is_built_in and not is_handed_out(self.folder, lesson):
            raise UserError(
                _("The points of {lesson} have changed. Run `teach init --lessons {lesson}` first.").format(
                    lesson=lesson.name
                )
            )

    def run(self, force: bool, processes: int | None, scheduler: str | None) -> Summary:
        # A group's notebook, or any that two have handed in, is run once.
        jobs: dict[Path, list[Case]] = defaultdict(list)
        for name, case in self.findings.cases.items():
            if case.attempt is None or name in self.classroom.enrolment.dropped or case.score_by_hand is not None:
                continue
            if not case.notebook:
                self.remarks[NOT_GRADED].append((name, file_problem(case.attempt.name, case.attempt.problem)))
            elif not force and self._is_current(case):
                self.unchanged += 1
            else:
                jobs[self.classroom.record.path(case.notebook)].append(case)
        for name in self.folder.submitters(self.lesson.name):
            if not name.isprintable():
                self.remarks[NOT_GRADED].append((name, _("the gradebook cannot hold this name. Rename the folder")))
        if jobs:
            self._grade(jobs, processes, scheduler)
        return self._summary()

    def _summary(self) -> Summary:
        ledger, cases = self.classroom.ledger(self.lesson, self.findings), self.findings.cases
        headline = ngettext(
            "{lesson}: graded {count} submission; {unchanged} unchanged, {left} not graded.",
            "{lesson}: graded {count} submissions; {unchanged} unchanged, {left} not graded.",
            self.graded,
        )
        counts = {"count": self.graded, "unchanged": self.unchanged, "left": len(self.remarks[NOT_GRADED])}
        summary = Summary(headline.format(lesson=self.lesson.name, **counts))
        titles = {NOT_GRADED: _("Not graded"), NEEDS_A_LOOK: _("Needs a look"), REPAIRED: _("Repaired")}
        for kind, remarks in self.remarks.items():
            labelled = ((cases[who].student.label if who in cases else who, text) for who, text in sorted(remarks))
            summary.add(titles[kind], *(f"{label}: {text}" for label, text in labelled))
        if waiting := sum(standing.awaiting for standing in ledger.standings.values()):
            note = ngettext(
                "For a person to grade, with `teach lab`: {count} answer.",
                "For a person to grade, with `teach lab`: {count} answers.",
                waiting,
            )
            summary.notes.append(note.format(count=waiting))
        note_what_is_open(summary, ledger)
        left = ledger.in_state("not graded", "changed since grading")
        summary.has_failed = self.has_failed or bool(left)
        return summary

    def _is_current(self, case: Case) -> bool:
        student = case.student.id
        result, recorded = read_result(self.folder, student, self.lesson.name), self.recorded.get(student)
        return (
            result is not None
            and recorded is not None
            and (result.work, result.key) == (recorded.file, recorded.key) == (case.notebook, self.key)
            and result.points in ({}, self.assignment.handed_out)
            and result.scores(self.assignment.points) == {name: grade.auto for name, grade in recorded.grades.items()}
            and self._notebook_path(student).exists()
        )

    def _notebook_path(self, student: str) -> Path:
        return self.folder.work("autograded", student, self.lesson.name) / f"{self.lesson.name}.ipynb"

    def _grade(self, jobs: dict[Path, list[Case]], processes: int | None, scheduler: str | None) -> None:
        outcomes = grade_files(
            self.lesson,
            jobs,
            seed=self.folder.seed,
            jobs=processes,
            scheduler=scheduler,
            private=[self.folder.root],
            language=current_language(),
        )
        saved_at = time.monotonic()
        for outcome in with_progress_bar(outcomes, len(jobs), self.lesson.name):
            for case in jobs[outcome.path]:
                if isinstance(outcome, Unreadable):
                    self.remarks[NOT_GRADED].append((case.student.id, f"{_file_name(case)}: {outcome.cause}"))
                else:
                    self._try_to_record(case, outcome)
            if time.monotonic() - saved_at > SECONDS_PER_COMMIT:
                self._commit()
                saved_at = time.monotonic()
        self._commit()

    def _try_to_record(self, case: Case, graded: Graded) -> None:
        """One notebook must not stop the batch, even through a fault of ours."""
        try:
            self._record(case, graded)
        except Exception as error:
            cause = _("its result could not be saved: {error}").format(error=f"{type(error).__name__}: {error}")
            self.remarks[NOT_GRADED].append((case.student.id, cause))
            self.has_failed = True

    def _record(self, case: Case, graded: Graded) -> None:
        student, notebook = case.student.id, graded.rebuilt()
        verdicts = {name: wire.dumps(verdict) for name, verdict in graded.verdicts.items()}
        answers = {
            name: "" if graded.verdicts[name].status == "not_attempted" else code for name, code in graded.code.items()
        }
        pictures = {cell["id"]: cell.get("attachments", {}) for cell in notebook["cells"]}
        answers |= {name: embed_pictures(words or "", pictures[name]) for name, words in graded.written.items()}
        code = checksum("\n".join(cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "code"))
        result = GradingRecord(
            case.notebook,
            self.key,
            graded.language,
            verdicts,
            answers,
            [asdict(note) for note in graded.notes if note.kind in notes.NEEDS_A_LOOK],
            [asdict(note) for note in graded.notes if note.kind in DOUBTFUL],
            code,
            self.assignment.handed_out,
            helpers={name: cells for name, cells in graded.helpers.items() if answers[name]},
        )

        add_verdicts(notebook, self.lesson, graded.language, verdicts)
        show_points(notebook, self.assignment.points)
        escape_student_html(notebook)
        path = self._notebook_path(student)
        for draft in path.parent.glob(".*.tmp"):  # of a run that was killed
            remove(draft)
        write_atomically(path, json.dumps(notebook, ensure_ascii=False).encode("utf-8", "replace"))
        stamp_result(self.folder, student, self.lesson.name, case.timestamp)
        write_atomically(path.with_name(SECRET), delivery_secret(self.folder, student, self.lesson.name))
        self.unsaved.append((student, result))
        self.remarks[NEEDS_A_LOOK] += [(student, concern) for concern in result.concerns]
        if repairs := self._about_the_file(case) + graded.repairs:
            self.remarks[REPAIRED].append((student, "; ".join(repairs)))

    def _about_the_file(self, case: Case) -> list[str]:
        """`collect` has told of those that it brought, and on a hub it is usual to hand in again."""
        if case.attempt is None or any(
            one.entry.kind == "download" or one.upload.account for one in case.attempt.sightings
        ):
            return []
        if len(case.attempts) > 1 and not case.choice.rivals:
            text = ngettext(
                "of {count} file, {name} counts, as {why}",
                "of {count} files, {name} counts, as {why}",
                len(case.attempts),
            )
            return [text.format(count=len(case.attempts), name=case.attempt.name, why=case.choice.why)]
        is_renamed = len(case.attempts) == 1 and case.attempt.name != f"{self.lesson.name}.ipynb"
        return [_("the file had been renamed: {name}").format(name=case.attempt.name)] if is_renamed else []

    def _commit(self) -> None:
        """The gradebook first, then the records that mark work as graded. If killed between them, it grades again."""
        replaced = [
            marks
            for student, result in self.unsaved
            if (old := self.recorded.get(student)) and old.file != result.work and (marks := old.marks(student))
        ]
        if replaced:  # the earlier file may count again
            self.classroom.record.add(Entry("marks", self.lesson.name, GRADEBOOK, marks=replaced))
        with self.gradebook.transaction():
            for student, result in self.unsaved:
                unanswered = {name for name, answer in result.answers.items() if not answer}
                recorded, scores = self.recorded.get(student), result.scores(self.assignment.points)
                changed = self._outdated(student, result)
                entry = self.gradebook.save_scores(self.assignment, student, scores, unanswered, changed)
                self.gradebook.set_scored(entry, result.work, self.key)
                if marks := self.loose_marks.for_file(result.work, student, recorded):
                    self.gradebook.restore_marks(self.assignment, entry, marks)
        for student, result in self.unsaved:
            result.save(self.folder, student, self.lesson.name)
        self.graded += len(self.unsaved)
        self.unsaved.clear()

    def _outdated(self, student: str, result: GradingRecord) -> set[str]:
        if (recorded := self.recorded.get(student)) is None or not recorded.marks(student):
            return set()
        changed = outdated_marks(
            recorded, read_result(self.folder, student, self.lesson.name), result, self.assignment.points
        )
        for grade_id in changed:
            remark = _("{name} has changed since it was scored by hand").format(name=grade_id.removesuffix("-check"))
            self.remarks[NEEDS_A_LOOK].append((student, remark))
        return changed


def _file_name(case: Case) -> str:
    return case.attempt.name.rpartition("/")[2] if case.attempt else ""
