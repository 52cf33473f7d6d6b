"""Record what the instructor says, and take it back."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace

from tensorkata_course.errors import UserError
from tensorkata_course.language import _
from tensorkata_course.sources.folder import FolderLesson
from tensorkata_course.teach.classroom import Classroom
from tensorkata_course.teach.dates import find_zone, read_time, show_time
from tensorkata_course.teach.evidence.cases import Case
from tensorkata_course.teach.evidence.doubts import UNKNOWN_TIME
from tensorkata_course.teach.evidence.owners import Owners
from tensorkata_course.teach.evidence.record import Decision, DecisionKind, Entry
from tensorkata_course.teach.lms import moodle
from tensorkata_course.teach.lms.labels import Sender
from tensorkata_course.teach.review import changes
from tensorkata_course.teach.roster import Roster, Student
from tensorkata_course.teach.standings import Ledger, Standing
from tensorkata_course.teach.summary import Summary, either, points_text
from tensorkata_course.teach.tables import read_number


@dataclass(frozen=True)
class Ruling:
    """The options of `teach decide`."""

    student: str | None = None
    file: str | None = None
    time: str | None = None
    deadline: str | None = None
    score: str | None = None
    on_time: bool = False
    accept: bool = False
    reject: bool = False
    match: Sequence[str] = field(default_factory=list)
    ignore: Sequence[str] = field(default_factory=list)
    timezone: str | None = None
    due_from: str | None = None

    def __str__(self) -> str:
        words = ["decide", *filter(None, [self.student])]
        for item in fields(self)[1:]:
            option, value = f"--{item.name.replace('_', '-')}", getattr(self, item.name)
            values = value if isinstance(value, list) else [value]
            words += [option if one is True else f"{option} {one}" for one in values if one]
        return " ".join(words)


def find_student(roster: Roster, text: str) -> Student:
    found = {text} & roster.students.keys() or roster.called(text) or roster.having("name", text)
    found = found or roster.having("participant", moodle.participant(text)) or roster.having("lms_id", text)
    if len(found) > 1:
        labels = either(roster.students[known].label for known in sorted(found))
        raise UserError(_("{text} could be {students}. Give the id.").format(text=repr(text), students=labels))
    if not found:
        raise UserError(
            _("The class has no student {text}. Add them with `teach init --roster`.").format(text=repr(text))
        )
    return roster.students[found.pop()]


def matches(
    pairs: Sequence[str],
    ignored: Sequence[str],
    owners: Owners,
    coming: Mapping[Sender, list[str]] | None = None,
    rows: Iterable[str] = (),
) -> list[Decision]:
    """`coming`, each sender's files, and `rows` are about to be collected."""
    files = {**owners.files_from, **(coming or {})}
    senders = {*files, *owners.senders}
    rows = {*rows, *(line.key for lines in (owners.stray_lines, *owners.lines.values()) for line in lines)}
    wanted = [item.rpartition("=")[::2] for item in pairs]
    if not all(key and names for key, names in wanted):
        raise UserError(_("--match takes SENDER=STUDENT, as `teach review` shows it."))
    decisions = []
    for key, names in [*wanted, *((key, "") for key in ignored)]:
        # Of several files with one plain name, this is about the one in question.
        found = {one for one in coming or () if one.key == key}
        found = found or {one.sender for one in owners.strays if one.sightings[0].label.sender.key == key}
        found = found or {one for one in senders if one.key == key} or {one for one in senders if one.name == key}
        keys = {one.key: one.lms for one in sorted(found)} or ({key: ""} if key in rows else {})
        if len(keys) != 1:
            option = "--match" if names else "--ignore"
            if keys:
                raise UserError(
                    _("{option}: several senders are called {name}: {senders}.").format(
                        option=option, name=repr(key), senders=", ".join(keys)
                    )
                )
            raise UserError(_("{option}: nothing is from {name}.").format(option=option, name=repr(key)))
        is_one = owners.roster.having("name", names) and not owners.roster.called(names.partition(",")[0])
        students = [
            find_student(owners.roster, name.strip()) for name in ([names] if is_one else names.split(",")) if name
        ]
        covered = sorted({file for sender in found for file in files.get(sender, ())})
        decisions += [Decision("match", key, students, covered, lms) for key, lms in keys.items()]
    return decisions


def decide(classroom: Classroom, lesson: FolderLesson, ruling: Ruling, only_doubt: str | None = None) -> Summary:
    """With `only_doubt`, `accept` leaves the student's doubts of other kinds open."""
    before = classroom.settle(lesson)
    decisions = matches(ruling.match, ruling.ignore, before.findings.owners)
    if ruling.timezone is not None:
        find_zone(ruling.timezone)
        decisions.append(Decision("zone", ruling.timezone))
    if ruling.due_from is not None:
        if ruling.due_from.lower() not in ("class", "worksheet"):
            raise UserError(_("--due-from takes class or worksheet."))
        decisions.append(Decision("due from", ruling.due_from.lower()))
    if ruling.student is not None:
        standing = find_standing(before, ruling.student)
        in_view = [doubt for doubt in standing.doubts if only_doubt in (None, doubt.kind)]
        decisions += _on_student(before, replace(standing, doubts=in_view), ruling)
    elif ruling.reject or any(one is not None for one in (ruling.file, ruling.time, ruling.deadline, ruling.score)):
        raise UserError(_("Name the student after the lesson."))
    else:
        for standing in before.in_state("held"):
            is_undated = any(doubt.kind == UNKNOWN_TIME for doubt in standing.doubts)
            decisions += _waivers(standing, replace(ruling, on_time=ruling.on_time and is_undated))
    if not decisions and (ruling.accept or ruling.on_time):
        return Summary(_("Nothing is held that this would settle. `teach review` lists what is."))
    if not decisions:
        raise UserError(_("Say what you decide. `teach review` shows the options that settle each doubt."))
    entry = classroom.record.add(Entry("decision", lesson.name, str(ruling), decisions=decisions))
    summary = Summary(_("Recorded as entry {number}; `teach undo {number}` takes it back.").format(number=entry.number))
    changes(summary, before, classroom.settle(lesson))
    if ruling.student is not None:
        summary.add(_("In their group, and not covered by this"), *_teammates(before, ruling.student))
    return summary


def _teammates(ledger: Ledger, text: str) -> list[str]:
    owners, student = ledger.findings.owners, find_standing(ledger, text).student.id
    team = owners.senders.get(owners.shared[student], []) if student in owners.shared else []
    return [owners.roster.students[name].label for name in team if name != student]


def find_standing(ledger: Ledger, text: str) -> Standing:
    student = find_student(ledger.findings.owners.roster, text)
    if student.id not in ledger.standings:
        raise UserError(
            _("{student} has been dropped. `teach undo` lists the entry that takes that back.").format(
                student=student.label
            )
        )
    return ledger.standings[student.id]


def _about(case: Case, kind: DecisionKind, value: str = "") -> Decision:
    return Decision(kind, value, [case.student], [attempt.file for attempt in case.attempts])


def _waivers(standing: Standing, ruling: Ruling) -> list[Decision]:
    doubts = [doubt for doubt in standing.doubts if doubt.can_be_accepted and ruling.accept]
    decisions = [_about(standing.case, "accept", doubt.kind) for doubt in doubts]
    return [*decisions, _about(standing.case, "on time")] if ruling.on_time else decisions


def _on_student(ledger: Ledger, standing: Standing, ruling: Ruling) -> list[Decision]:
    case, zone = standing.case, ledger.folder.zone
    if ruling.reject and (ruling.accept or ruling.file is not None or ruling.score is not None):
        raise UserError(_("--reject counts their work as not handed in, so it cannot go with a grade for it."))
    if ruling.on_time and ruling.time is not None:
        raise UserError(_("Give --time or --on-time, not both."))
    if not case.attempt and (ruling.on_time or ruling.time is not None or ruling.file is not None):
        raise UserError(_("No file of {student} counts. `teach show` says why.").format(student=case.student.label))
    decisions, counted = _waivers(standing, ruling), case.attempt.file if case.attempt else ""
    if ruling.file is not None:
        decisions.append(_about(case, "file", counted := _find_file(case, ruling.file)))
    if ruling.time is not None:
        decisions.append(Decision("time", read_time(ruling.time, zone).isoformat(), [case.student], [counted]))
    if ruling.deadline is not None:
        _require_due_date(ledger)
        decisions.append(_about(case, "deadline", read_time(ruling.deadline, zone).isoformat()))
    if ruling.score is not None:
        if (points := read_number(ruling.score)) is None or points > ledger.assignment.max_score:
            raise UserError(
                _("--score takes points from 0 to {most}.").format(most=points_text(ledger.assignment.max_score))
            )
        decisions.append(replace(_about(case, "score", str(points)), out_of=ledger.assignment.max_score))
    if ruling.reject:
        decisions.append(_about(case, "reject"))
    return decisions


def _find_file(case: Case, text: str) -> str:
    found = [one for one in case.attempts if text and one.file.startswith(text)]
    found = found or [one for one in case.attempts if f"/{one.name}".endswith(f"/{text}")]
    if len(found) != 1:
        choices = ", ".join(f"{one.short_id} ({one.name})" for one in case.attempts)
        raise UserError(_("--file takes the id of one of their files: {files}.").format(files=choices))
    return found[0].file


def _require_due_date(ledger: Ledger) -> None:
    if ledger.assignment.due is None:
        raise UserError(_("{lesson} has no due date to move.").format(lesson=ledger.lesson.name))


def extend(classroom: Classroom, lesson: FolderLesson, name: str, days: int) -> str:
    ledger = classroom.settle(lesson)
    _require_due_date(ledger)
    student = find_standing(ledger, name).student
    said = Decision("extend", str(days), [student])
    classroom.record.add(Entry("decision", lesson.name, f"extend {student.id} {days}", decisions=[said]))
    standing = classroom.settle(lesson).standings[student.id]
    assert standing.case.deadline is not None
    due, source = show_time(standing.case.deadline.earliest, classroom.folder.zone), standing.case.deadline.source
    if standing.state != "graded":
        return _("{lesson} is due {due} for {student}, by {source}.").format(
            lesson=lesson.name, due=due, student=student.id, source=source
        )
    return _("{lesson} is due {due} for {student}, by {source}. Late penalty: {penalty}.").format(
        lesson=lesson.name, due=due, student=student.id, source=source, penalty=points_text(standing.penalty)
    )


def drop(classroom: Classroom, names: Sequence[str]) -> str:
    classroom.settle_all()
    students = [find_student(classroom.enrolment.roster, name) for name in names]
    source = " ".join(["drop", *(student.id for student in students)])
    entry = classroom.record.add(
        Entry("decision", "", source, decisions=[Decision("drop", "", [one]) for one in students])
    )
    classroom.settle_all()
    labels = ", ".join(student.label for student in students)
    return _("Dropped {students}. Any work of theirs is kept; `teach undo {number}` takes this back.").format(
        students=labels, number=entry.number
    )
