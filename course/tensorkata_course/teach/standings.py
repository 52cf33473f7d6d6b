"""Where each student stands in a lesson: the evidence, the gradebook's scores, and any doubt that holds the grade."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from tensorkata_course.language import _
from tensorkata_course.sources.folder import FolderLesson
from tensorkata_course.teach.evidence import doubts
from tensorkata_course.teach.evidence.cases import Case, Findings
from tensorkata_course.teach.evidence.doubts import Doubt
from tensorkata_course.teach.folder import ClassFolder
from tensorkata_course.teach.results import GradingRecord, lesson_key, read_result
from tensorkata_course.teach.roster import Student
from tensorkata_course.teach.scores import Assignment, GradebookEntry
from tensorkata_course.teach.summary import points_text

State = Literal["missing", "not graded", "changed since grading", "held", "graded", "excused"]


@dataclass(frozen=True)
class Standing:
    """One student in one lesson.

    submission  their scores, if those are of the file that counts and of the lesson as it is
    result      what our grader found in that file. Stock nbgrader leaves none.
    earned      before the penalty. None until it is known.
    awaiting    the answers that a person has yet to grade
    """

    case: Case
    state: State
    submission: GradebookEntry | None = None
    result: GradingRecord | None = None
    earned: float | None = None
    penalty: float = 0
    awaiting: int = 0
    doubts: list[Doubt] = field(default_factory=list)

    @property
    def student(self) -> Student:
        return self.case.student

    @property
    def days_late(self) -> int:
        return self.case.days[0]

    @property
    def score(self) -> float | None:
        """None unless it may leave the class."""
        return max(0, self.earned - self.penalty) if self.state == "graded" and self.earned is not None else None


class Ledger:
    """One lesson. `standings` and `entries`, the gradebook's, are by student."""

    def __init__(
        self,
        folder: ClassFolder,
        lesson: FolderLesson,
        assignment: Assignment,
        findings: Findings,
        entries: dict[str, GradebookEntry],
        dropped: set[str],
    ) -> None:
        self.folder, self.lesson, self.assignment = folder, lesson, assignment
        self.findings, self.entries, self.key = findings, entries, lesson_key(folder, lesson)
        self._teams: dict[tuple[object, str], list[str]] = defaultdict(list)
        for name, sender in findings.owners.shared.items():
            if name in entries:
                self._teams[sender, entries[name].file].append(name)
        self.standings = {name: self._stand(case) for name, case in findings.cases.items() if name not in dropped}

    def in_state(self, *states: State) -> list[Standing]:
        return [standing for standing in self.standings.values() if standing.state in states]

    def _stand(self, case: Case) -> Standing:
        entry, result = self._current(case)
        if case.is_excused:
            return Standing(case, "excused", entry, result)
        earned = entry.earned if entry else None
        if by_hand := case.score_by_hand is not None:
            earned, entry, result = case.score_by_hand, None, None
        unscored = [name for name, grade in entry.grades.items() if grade.score is None] if entry else []
        awaiting = sum(self.assignment.points[name] > 0 for name in unscored)
        penalty = late_penalty(self.folder, self.assignment, earned or 0, case.days[0])
        if entry and not case.attempt:  # its files were gone before the class kept evidence
            penalty = entry.penalty

        found = list(doubts.about_files(case, self.findings.owners.roster))
        found += self._about_new_total(case) if by_hand else self._about_scores(case, entry, result)
        at_most = self.assignment.max_score if earned is None or awaiting else earned
        costs = {late_penalty(self.folder, self.assignment, at_most, days) for days in (case.days[0], case.days[-1])}
        if len(costs) > 1:
            found += doubts.about_lateness(case, self.folder.zone)
        accepted = {decision.value for decision in case.said("accept")}
        found = [doubt for doubt in found if doubt.kind not in accepted]

        state: State = "held" if found else "graded" if earned is not None else "missing"
        if state == "missing" and case.attempt:
            old = self.entries.get(case.student.id)
            state = "changed since grading" if old and old.is_scored else "not graded"
        return Standing(case, state, entry, result, earned, penalty, awaiting, found)

    def _current(self, case: Case) -> tuple[GradebookEntry | None, GradingRecord | None]:
        entry = self.entries.get(case.student.id)
        if entry is None or not entry.is_scored or entry.file != (case.attempt.file if case.attempt else ""):
            return None, None
        # An update of tensorkata does not take back grades that are given, but the instructor's own change does.
        if case.attempt and not self.lesson.is_built_in and entry.key.split()[-1:] != self.key.split()[-1:]:
            return None, None
        result = read_result(self.folder, case.student.id, self.lesson.name)
        if result and case.attempt and result.work != entry.file:
            result = None
        if result and result.points not in ({}, self.assignment.handed_out):
            return None, None
        return with_team_marks(entry, [self.entries[name] for name in self.team(case.student.id)]), result

    def team(self, student: str) -> list[str]:
        """Those who handed in their file together, if they did."""
        return self._teams.get((self.findings.owners.shared.get(student), self.entries[student].file), [])

    def _about_new_total(self, case: Case) -> Iterator[Doubt]:
        decision, total = case.score_decision, self.assignment.max_score
        if decision and (old := decision.out_of or sum(self.assignment.handed_out.values())) != total:
            reason = _("You gave {score} of {old} points by hand, and the lesson is now worth {total}.").format(
                score=points_text(float(decision.value)), old=points_text(old), total=points_text(total)
            )
            kind = f"total {decision.value} {points_text(total)}"
            yield doubts.acceptable(case, kind, reason, _("let that score stand"), doubts.by_hand(case))

    def _about_scores(self, case: Case, entry: GradebookEntry | None, result: GradingRecord | None) -> Iterator[Doubt]:
        if entry is None:
            if case.attempt and case.attempt.content.kind in ("unreadable", "another notebook", "no notebook"):
                yield doubts.unreadable(case, case.attempt)
            return
        for reason in result.doubts if result else ():
            reason = _("{reason}. If that is mended here, `teach grade --force` tries again.").format(
                reason=reason[0].upper() + reason[1:]
            )
            yield doubts.acceptable(case, "this computer", reason, _("let the score stand"), doubts.by_hand(case))
        for name, grade in entry.grades.items():
            if grade.manual is not None and grade.needs_a_look:
                worth = points_text(self.assignment.points[name])
                reason = _(
                    "{name} has changed since it was given {score} by hand. It is worth {worth}. Score it again with "
                    "`teach lab`, or decide."
                ).format(name=name.removesuffix("-check"), score=points_text(grade.manual), worth=worth)
                handed_out = self.assignment.handed_out[name]
                kind = f"changed {name} {points_text(handed_out)} {grade.auto and handed_out}"
                doubt = doubts.acceptable(case, kind, reason, _("let that score stand"))
                yield replace(doubt, answer=name.removesuffix("-check"))


def with_team_marks(entry: GradebookEntry, team: list[GradebookEntry]) -> GradebookEntry:
    """A group's notebook is marked once. A member's own mark comes first."""
    grades, comments = dict(entry.grades), dict(entry.comments)
    for name, grade in entry.grades.items():
        given = [other.grades[name] for other in team if other.grades[name].manual is not None]
        if grade.manual is None and len({one.manual for one in given}) == 1:
            is_outdated = all(one.needs_a_look for one in given)
            grades[name] = replace(grade, manual=given[0].manual, ticks=given[0].ticks, needs_a_look=is_outdated)
    for other in team:
        comments = other.comments | comments
    return replace(entry, grades=grades, comments=comments) if team else entry


def late_penalty(folder: ClassFolder, assignment: Assignment, earned: float, days: int) -> float:
    penalty = assignment.max_score * folder.late_penalty / 100 * days
    if folder.late_cap < 100:  # without a cap, lateness also takes extra credit
        penalty = min(penalty, assignment.max_score * folder.late_cap / 100)
    return min(earned, round(penalty, 2))
