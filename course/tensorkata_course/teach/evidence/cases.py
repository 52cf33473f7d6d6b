"""Put together, for each student, all that the record says of their work on one lesson."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from functools import partial

from tensorkata_course.teach.dates import find_zone
from tensorkata_course.teach.evidence.attempts import Attempt, Choice, attempts_in, choose
from tensorkata_course.teach.evidence.contents import Contents
from tensorkata_course.teach.evidence.deadlines import Deadline, Deadlines, days_late
from tensorkata_course.teach.evidence.enrolment import Enrolment
from tensorkata_course.teach.evidence.owners import Line, Owners, Stray, find_owners
from tensorkata_course.teach.evidence.record import Decision, DecisionKind, Entry, Record
from tensorkata_course.teach.evidence.times import Times
from tensorkata_course.teach.roster import Student


@dataclass
class Case:
    """One student in one lesson.

    attempts   their files, but for the `rejected`
    lines      all their rows in the lesson's worksheets; `lines_on_it` are about the attempt that counts
    days       each number of days late that the evidence allows
    strays     the senders who might be this student
    """

    student: Student
    attempts: list[Attempt]
    rejected: list[Attempt]
    choice: Choice
    lines: list[Line]
    lines_on_it: list[Line]
    decisions: list[tuple[Entry, Decision]]
    deadline: Deadline | None
    days: range = range(1)
    strays: list[Stray] = field(default_factory=list)

    @property
    def attempt(self) -> Attempt | None:
        return self.choice.attempt

    @property
    def notebook(self) -> str:
        """The kept file that is to be graded. Empty if there is none."""
        return self.attempt.file if self.attempt and not self.attempt.problem else ""

    @property
    def timestamp(self) -> datetime | None:
        return self.attempt.time.shown if self.attempt else None

    @property
    def score_by_hand(self) -> float | None:
        """Points before any penalty, which take the place of the notebook's."""
        said = [decision for _entry, decision in self.decisions if decision.kind in ("score", "reject")]
        return float(said[-1].value) if said and said[-1] in self.said("score") else None

    def said(self, kind: DecisionKind) -> list[Decision]:
        """The decisions of this kind that were made with all of today's files in view."""
        files = {attempt.file for attempt in self.attempts}
        return [decision for _entry, decision in self.decisions if decision.kind == kind and files <= {*decision.files}]


@dataclass(frozen=True)
class Findings:
    """`cases` is by student, dropped ones included. `unplaced` are decisions that now fit no one student."""

    cases: dict[str, Case]
    owners: Owners
    deadlines: Deadlines | None
    unplaced: list[Entry]


def work_out(
    record: Record, lesson: str, enrolment: Enrolment, contents: Contents, due: datetime | None, zone: tzinfo | None
) -> Findings:
    owners = find_owners(record, lesson, enrolment)
    decisions: dict[str, list[tuple[Entry, Decision]]] = defaultdict(list)
    settings, unplaced = {}, {}
    for entry in record.entries("migrated", "decision", lesson=lesson):
        for decision in entry.decisions:
            if decision.kind in ("zone", "due from"):
                settings[decision.kind] = decision.value
            elif decision.kind != "match":
                found = owners.roster.now(decision.students[0])
                if len(found) == 1:
                    decisions[found.pop()].append((entry, decision))
                else:
                    unplaced[entry.number] = entry
    times = Times(owners, zone, find_zone(settings["zone"]) if "zone" in settings else None)
    worksheets = record.entries("worksheet", lesson=lesson)
    deadlines = Deadlines(due, zone, worksheets, settings.get("due from", "")) if due else None

    cases = {}
    for name, student in sorted(owners.roster.students.items()):
        own, lines = decisions.get(name, []), owners.lines.get(name, [])
        files = attempts_in(owners.files.get(name, []), contents, partial(times.of, name, decisions=own))
        refused = {file for _entry, decision in own if decision.kind == "reject" for file in decision.files}
        attempts = [attempt for attempt in files if attempt.file not in refused]
        choice = choose(attempts, own)
        case = cases[name] = Case(
            student,
            attempts,
            rejected=[attempt for attempt in files if attempt.file in refused],
            choice=choice,
            lines=lines,
            lines_on_it=times.lines_on(name, choice.attempt.file) if choice.attempt else [],
            decisions=own,
            deadline=deadlines.of(lines, own) if deadlines else None,
        )
        if due and case.deadline and case.attempt:
            case.days = days_late(case.attempt.time, case.deadline, due, zone)
    for stray in owners.strays:
        for name in stray.candidates:
            cases[name].strays.append(stray)
    return Findings(cases, owners, deadlines, list(unplaced.values()))
