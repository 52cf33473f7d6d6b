"""What the record leaves open about a student's work, and the commands that settle it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, tzinfo

from tensorkata_course.language import _, ngettext
from tensorkata_course.teach.dates import show_time
from tensorkata_course.teach.evidence.attempts import Attempt
from tensorkata_course.teach.evidence.cases import Case
from tensorkata_course.teach.evidence.deadlines import Deadline
from tensorkata_course.teach.evidence.owners import Line, Stray
from tensorkata_course.teach.evidence.times import DAWN, DUSK, Span
from tensorkata_course.teach.roster import Roster
from tensorkata_course.teach.summary import either, points_text

UNKNOWN_TIME = "time"


@dataclass(frozen=True)
class Remedy:
    """`options` follow `teach decide LESSON`. One in capitals is for the instructor to fill in."""

    effect: str
    options: tuple[str, ...]


@dataclass(frozen=True)
class Doubt:
    """If it `can_be_accepted`, `--accept` settles it while its `kind` and the student's files stay the same.

    `answer` is the exercise or question whose mark is in doubt, if it is about one.
    """

    kind: str
    reason: str
    remedies: tuple[Remedy, ...]
    can_be_accepted: bool = False
    answer: str = ""


def acceptable(case: Case, kind: str, reason: str, effect: str, *others: Remedy) -> Doubt:
    return Doubt(kind, reason, (Remedy(effect, (case.student.id, "--accept")), *others), can_be_accepted=True)


def _reject(case: Case) -> Remedy:
    return Remedy(_("count it as not handed in"), (case.student.id, "--reject"))


def by_hand(case: Case) -> Remedy:
    return Remedy(_("give points by hand, before any late penalty"), (case.student.id, "--score", "POINTS"))


def unreadable(case: Case, attempt: Attempt) -> Doubt:
    if attempt.is_kept:
        reason = _("{name} cannot be graded. {cause} It is kept as attempts/{file}.").format(
            name=attempt.name, cause=attempt.cause, file=attempt.file
        )
    else:
        reason = _("{name} cannot be graded. {cause}").format(name=attempt.name, cause=attempt.cause)
    return Doubt("unreadable", reason, (by_hand(case), _reject(case)))


def about_files(case: Case, roster: Roster) -> Iterator[Doubt]:
    for stray in case.strays:
        yield Doubt(
            f"stray {stray.sender.key}", stray_reason(stray, roster), match_remedies(stray.sender.key, stray.candidates)
        )
    if renamed := case.renamed:
        reason = _(
            "When this came in, {id} was {earlier}. If {entry} gave that id to someone else, take it back "
            "with `teach undo {number}`, and give them an id of their own."
        ).format(id=case.student.id, earlier=renamed.earlier, entry=renamed.entry.label, number=renamed.entry.number)
        yield acceptable(case, f"renamed {case.student.name}", reason, _("they are one person"))
    if case.score_by_hand is not None:
        return
    yield from _about_old_decisions(case)
    for entry, decision in case.decisions:
        is_removal = decision.kind == "removed" and case.attempt and case.attempt.file in decision.files
        if is_removal and case.attempt and all(one.entry.number < entry.number for one in case.attempt.sightings):
            reason = _("{name} was removed from submitted/ (entry {number}), and has been put back.").format(
                name=case.attempt.name, number=entry.number
            )
            yield acceptable(case, f"removed {entry.number}", reason, _("let it count"), _reject(case))
    if case.attempt and case.choice.rivals:
        notebooks = [one for one in (case.attempt, *case.choice.rivals) if one.content.cells or one is case.attempt]
        remedies = (
            Remedy(_("grade {name}").format(name=one.name), (case.student.id, "--file", one.short_id))
            for one in notebooks
        )
        listed = "; ".join(f"{one.name} ({describe(one)})" for one in (case.attempt, *case.choice.rivals))
        yield Doubt(
            "which file", _("Nothing shows which of these counts: {files}.").format(files=listed), tuple(remedies)
        )
    yield from _about_worksheets(case)


def _about_old_decisions(case: Case) -> Iterator[Doubt]:
    """Those that may have been overtaken by what has come in since."""
    for entry, decision in [pair for pair in case.decisions if pair[1].kind in ("score", "reject")][-1:]:
        if decision.kind == "score" and case.attempt:
            points = points_text(float(decision.value))
            reason = _("Their files have changed since you gave {points} points by hand (entry {number}).").format(
                points=points, number=entry.number
            )
            yield acceptable(
                case,
                f"score {entry.number}",
                reason,
                _("grade {name} instead").format(name=case.attempt.name),
                by_hand(case),
            )
        elif case.rejected and not case.attempt:
            known = {(line.row.status, line.row.submitted) for line in case.lines if line.entry.number < entry.number}
            sent = (line for line in case.lines if line.row.status == "submitted")
            for line in [line for line in sent if (line.row.status, line.row.submitted) not in known][-1:]:
                reason = _(
                    "By {source} they have submitted what you rejected. To grade it, take that back with `teach undo "
                    "{number}`."
                ).format(source=line.source, number=entry.number)
                yield acceptable(case, f"rejected {line.row.submitted}", reason, _("leave it rejected"))


def _about_worksheets(case: Case) -> Iterator[Doubt]:
    handed_in = [line for line in case.lines if line.row.submitted and line.row.status != "nothing"]
    handed_in += [line for line in case.lines if line.row.status == "submitted" and not line.row.submitted]
    if case.attempt is None:
        if (
            (sent := [line for line in handed_in if line.row.status != "draft"])
            and not case.said("reject")
            and not case.strays
        ):
            reason = _("By {source} they handed in, but no file of theirs was collected.").format(
                source=sent[-1].source
            )
            yield Doubt("no file", reason, (_reject(case), by_hand(case)))
        return
    if not case.lines_on_it or any(
        one.entry.kind == "submitted" and not one.upload.time_of for one in case.attempt.sightings
    ):
        return
    last_time = max(line.row.submitted for line in case.lines_on_it)
    last = [line for line in case.lines_on_it if line.row.submitted == last_time]
    sheets_of_submitted = {line.entry.number for line in last if line.row.status == "submitted"}
    # Submitting a draft need not change its time, so only a draft in the same worksheet contradicts that.
    drafts = [line for line in last if line.row.status == "draft" and sheets_of_submitted <= {line.entry.number}]
    with_files = {one.entry.number for attempt in (*case.attempts, *case.rejected) for one in attempt.sightings}
    is_newer = all(line.entry.refers_to not in with_files for line in last) and any(
        line.entry.refers_to in with_files and line.row.submitted and line.row.status != "draft"
        for line in case.lines_on_it
    )
    if drafts:
        reason = _("By {source}, {name} is a draft that was never submitted.").format(
            source=drafts[0].source, name=case.attempt.name
        )
        yield acceptable(case, "draft", reason, _("grade it all the same"), _reject(case))
    elif all(line.row.status == "nothing" for line in case.lines):
        reason = _("By {source} they handed in nothing, yet {name} is theirs.").format(
            source=last[0].source, name=case.attempt.name
        )
        yield acceptable(case, "not listed", reason, _("grade it all the same"), _reject(case))
    elif all(line.row.status == "unknown" for line in last):
        reason = _(
            "The status in {source} may tell of a draft or an extension in words that tensorkata does not "
            "know. Download the worksheet in English, Japanese or Russian, or decide."
        ).format(source=last[0].source)
        yield acceptable(case, "status", reason, _("count it as submitted"))
    elif case.withdrawn:
        reason = _("By {source}, {name} has been taken back.").format(
            source=case.withdrawn.source, name=case.attempt.name
        )
        yield acceptable(case, "withdrawn", reason, _("grade it all the same"), _reject(case))
    elif is_newer:
        others = [f"{one.name} ({describe(one)})" for one in case.attempts if one is not case.attempt]
        if others:
            reason = _(
                "By {source} they handed in again. Unless that was {files} or the same file, it has not been collected."
            ).format(source=last[0].source, files=either(others))
        else:
            reason = _(
                "By {source} they handed in again. Unless that was the same file, it has not been collected."
            ).format(source=last[0].source)
        yield acceptable(case, f"newer {last_time}", reason, _("grade {name}").format(name=case.attempt.name))


def about_lateness(case: Case, zone: tzinfo | None) -> Iterator[Doubt]:
    if len(case.days) == 1 or case.attempt is None or case.deadline is None:
        return
    student, time, deadline = case.student.id, case.attempt.time, case.deadline
    extent = show_days(case.days, time)
    reason = _("It is {days} late. Handed in {time}. Due {due}.").format(
        days=extent, time=show_span(time, zone), due=show_span(deadline, zone)
    )
    remedies = [Remedy(_("count it as on time"), (student, "--on-time"))]
    if deadline.is_disputed:
        remedies[:0] = [
            Remedy(_("go by the worksheet's due date, for everyone"), ("--due-from", "worksheet")),
            Remedy(_("go by the class's due date, for everyone"), ("--due-from", "class")),
        ]
    elif deadline.earliest != deadline.latest:
        remedies[:0] = [
            Remedy(_("make this their deadline"), (student, "--deadline", _typed(moment, zone)))
            for moment in (deadline.latest, deadline.earliest)
            if moment < DUSK
        ]
    if time.needs_zone:
        remedies.append(Remedy(_("name the LMS's time zone, for everyone"), ("--timezone", "ZONE")))
    if not time.is_exact:
        remedies.append(Remedy(_("say when it was handed in"), (student, "--time", "DATE")))
    yield Doubt(UNKNOWN_TIME, reason, tuple(remedies))


def _typed(moment: datetime, zone: tzinfo | None) -> str:
    return show_time(moment, zone).rpartition(" ")[0] if zone else show_time(moment, zone)


def stray_reason(stray: Stray, roster: Roster) -> str:
    first, labels = stray.sightings[0], [roster.students[known].label for known in stray.candidates]
    has_namesake = stray.sender != first.label.sender
    name = (
        _("{name}, from {entry},").format(name=first.upload.name, entry=first.entry.label)
        if has_namesake
        else first.upload.name
    )
    if not stray.sender.name:
        return _("{name} does not say whose it is.").format(name=name)
    if not labels:
        return _("{name} fits nobody on the roster.").format(name=name)
    if len(labels) == 1:
        return _("{name} could be from {student}, or from someone else.").format(name=name, student=labels[0])
    return _("{name} could be from {students}.").format(name=name, students=either(labels))


def match_remedies(key: str, candidates: Sequence[str] = ()) -> tuple[Remedy, ...]:
    matches = [
        Remedy(_("it is {student}'s").format(student=known), ("--match", f"{key}={known}")) for known in candidates
    ]
    matches = matches or [Remedy(_("say whose it is"), ("--match", f"{key}=STUDENT"))]
    return (*matches, Remedy(_("it is nobody's"), ("--ignore", key)))


def describe(attempt: Attempt) -> str:
    content = attempt.content
    if content.kind.startswith("work"):
        return ngettext("{count} exercise attempted", "{count} exercises attempted", content.answers).format(
            count=content.answers
        )
    return _("nothing attempted") if content.kind == "blank" else attempt.cause.rstrip(".。")


def show_span(span: Span | Deadline, zone: tzinfo | None) -> str:
    earliest, latest = show_time(span.earliest, zone), show_time(span.latest, zone)
    if span.earliest == span.latest:
        when = earliest
    elif span.earliest == DAWN:
        when = _("at an unknown time") if span.latest == DUSK else _("{time} or earlier").format(time=latest)
    else:
        when = (
            _("{time} or later").format(time=earliest)
            if span.latest == DUSK
            else _("between {earliest} and {latest}").format(earliest=earliest, latest=latest)
        )
    if (late := getattr(span, "late", None)) is None:
        return _("{time}, by {source}").format(time=when, source=span.source)
    if late:
        return _("{time}, by {source}; Canvas marks it LATE").format(time=when, source=span.source)
    return _("{time}, by {source}; Canvas does not mark it LATE").format(time=when, source=span.source)


def show_days(days: range, time: Span) -> str:
    if len(days) == 1:
        return ngettext("{count} day", "{count} days", days[0]).format(count=days[0])
    return (
        ngettext("{fewest} to {count} day", "{fewest} to {count} days", days[-1]).format(fewest=days[0], count=days[-1])
        if time.latest < DUSK
        else _("an unknown number of days")
    )


def show_line(line: Line) -> str:
    row = line.row
    statuses = {
        "submitted": _("submitted"),
        "draft": _("draft"),
        "nothing": _("nothing handed in"),
        "unknown": _("unknown"),
    }
    submitted, due, extension = (time.replace("T", " ")[:16] for time in (row.submitted, row.due, row.extension))
    facts = [
        statuses.get(row.status),
        submitted,
        due and _("due {time}").format(time=due),
        extension and _("extended to {time}").format(time=extension),
    ]
    return f"{line.source}: " + (", ".join(filter(None, facts)) or _("no time"))
