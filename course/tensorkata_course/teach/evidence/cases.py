"""Put together, for each student, all that the record says of their work on one lesson."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, tzinfo
from functools import partial

from tensorkata_course.teach.dates import find_zone, to_utc
from tensorkata_course.teach.evidence.attempts import Attempt, Choice, attempts_in, choose
from tensorkata_course.teach.evidence.contents import Contents
from tensorkata_course.teach.evidence.deadlines import Deadline, Deadlines, days_late, recency
from tensorkata_course.teach.evidence.enrolment import Enrolment, Renaming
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
    withdrawn  a row by which their submission has since been removed, or made a draft again
    renamed    how a roster changed their name after they handed in, if it may rather have meant someone else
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
    withdrawn: Line | None = None
    renamed: Renaming | None = None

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
    def is_excused(self) -> bool:
        return any(decision.kind == "excuse" for _entry, decision in self.decisions)

    @property
    def score_by_hand(self) -> float | None:
        """Points before any penalty, which take the place of the notebook's while the files stay the same."""
        return float(decision.value) if (decision := self.score_decision) else None

    @property
    def score_decision(self) -> Decision | None:
        said = [decision for _entry, decision in self.decisions if decision.kind in ("score", "reject")]
        if not said or said[-1].kind != "score" or {*said[-1].files} != {one.file for one in self.attempts}:
            return None
        return said[-1]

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
    record: Record,
    lesson: str,
    enrolment: Enrolment,
    contents: Contents,
    due: datetime | None,
    zone: tzinfo | None,
    grace: timedelta,
) -> Findings:
    owners = find_owners(record, lesson, enrolment)
    decisions: dict[str, list[tuple[Entry, Decision]]] = defaultdict(list)
    settings, unplaced = {}, {}
    for entry in record.entries("migrated", "decision", lesson=lesson):
        for decision in entry.decisions:
            if decision.kind in ("zone", "due from"):
                settings[decision.kind] = decision.value
            elif decision.kind not in ("match", "points"):
                found = owners.roster.now(decision.students[0])
                if len(found) == 1:
                    decisions[found.pop()].append((entry, decision))
                else:
                    unplaced[entry.number] = entry
    times = Times(owners, zone, find_zone(settings["zone"]) if "zone" in settings else None)
    worksheets = record.entries("worksheet", lesson=lesson)
    deadlines = Deadlines(due, zone, worksheets, settings.get("due from", "")) if due else None
    ages = {entry.number: recency(entry, zone) for entry in worksheets}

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
            withdrawn=_withdrawal(lines, ages, zone),
        )
        renamed = enrolment.renamed.get(name)
        if renamed and any(one.entry.number < renamed.entry.number for file in attempts for one in file.sightings):
            case.renamed = renamed
        if due and case.deadline and case.attempt:
            case.days = days_late(case.attempt.time, case.deadline.later_by(grace), due, zone)
    for stray in owners.strays:
        for name in stray.candidates:
            cases[name].strays.append(stray)
    return Findings(cases, owners, deadlines, list(unplaced.values()))


def _withdrawal(lines: list[Line], ages: dict[int, tuple[datetime, str]], zone: tzinfo | None) -> Line | None:
    sent = [line for line in lines if line.row.submitted and line.row.status not in ("nothing", "draft")]
    if not sent:
        return None
    last = max(line.row.submitted for line in sent)
    moment, newest = to_utc(datetime.fromisoformat(last), zone or UTC), max(ages[line.entry.number] for line in sent)
    last_saved = max(moment.replace(tzinfo=UTC).isoformat(), *(line.entry.modified for line in sent))
    for line in lines:
        last_event, saved = age = ages[line.entry.number]
        is_removed = line.row.status == "nothing" and (last_event >= moment or saved > last_saved)
        if is_removed or (line.row.status == "draft" and line.row.submitted == last and age > newest):
            return line
    return None
