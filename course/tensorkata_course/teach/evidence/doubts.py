"""What the record leaves open about a student's work, and the commands that settle it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, tzinfo

from tensorkata_course.teach.dates import show_time
from tensorkata_course.teach.evidence.attempts import Attempt
from tensorkata_course.teach.evidence.cases import Case
from tensorkata_course.teach.evidence.deadlines import Deadline
from tensorkata_course.teach.evidence.owners import Line, Stray
from tensorkata_course.teach.evidence.times import DAWN, DUSK, Span
from tensorkata_course.teach.roster import Roster
from tensorkata_course.teach.summary import counted, points_text

UNKNOWN_TIME = "time"


@dataclass(frozen=True)
class Remedy:
    """`options` follow `teach decide LESSON`. One in capitals is for the instructor to fill in."""

    effect: str
    options: tuple[str, ...]


@dataclass(frozen=True)
class Doubt:
    """If it `can_be_accepted`, `--accept` settles it while its `kind` and the student's files stay the same."""

    kind: str
    reason: str
    remedies: tuple[Remedy, ...]
    can_be_accepted: bool = False


def acceptable(case: Case, kind: str, reason: str, effect: str, *others: Remedy) -> Doubt:
    return Doubt(kind, reason, (Remedy(effect, (case.student.id, "--accept")), *others), can_be_accepted=True)


def _reject(case: Case) -> Remedy:
    return Remedy("count it as not handed in", (case.student.id, "--reject"))


def by_hand(case: Case) -> Remedy:
    return Remedy("give points by hand, before any late penalty", (case.student.id, "--score", "POINTS"))


def unreadable(case: Case, attempt: Attempt) -> Doubt:
    reason = f"{attempt.name} cannot be graded. {attempt.content.cause}"
    reason += f" It is kept as attempts/{attempt.file}." if attempt.is_kept else ""
    return Doubt("unreadable", reason, (by_hand(case), _reject(case)))


def about_files(case: Case, roster: Roster) -> Iterator[Doubt]:
    for stray in case.strays:
        yield Doubt(
            f"stray {stray.sender.key}", stray_reason(stray, roster), match_remedies(stray.sender.key, stray.candidates)
        )
    if renamed := case.renamed:
        reason = (
            f"When this came in, {case.student.id} was {renamed.earlier}. If {renamed.entry.label} gave that id to "
            f"someone else, take it back with `teach undo {renamed.entry.number}`, and give them an id of their own."
        )
        yield acceptable(case, f"renamed {case.student.name}", reason, "they are one person")
    if case.score_by_hand is not None:
        return
    yield from _about_old_decisions(case)
    for entry, decision in case.decisions:
        is_removal = decision.kind == "removed" and case.attempt and case.attempt.file in decision.files
        if is_removal and case.attempt and all(one.entry.number < entry.number for one in case.attempt.sightings):
            reason = f"{case.attempt.name} was removed from submitted/ (entry {entry.number}), and has been put back."
            yield acceptable(case, f"removed {entry.number}", reason, "let it count", _reject(case))
    if case.attempt and case.choice.rivals:
        notebooks = [one for one in (case.attempt, *case.choice.rivals) if one.content.cells or one is case.attempt]
        remedies = (Remedy(f"grade {one.name}", (case.student.id, "--file", one.short_id)) for one in notebooks)
        listed = "; ".join(f"{one.name} ({describe(one)})" for one in (case.attempt, *case.choice.rivals))
        yield Doubt("which file", f"Nothing shows which of these counts: {listed}.", tuple(remedies))
    yield from _about_worksheets(case)


def _about_old_decisions(case: Case) -> Iterator[Doubt]:
    """Those that may have been overtaken by what has come in since."""
    for entry, decision in [pair for pair in case.decisions if pair[1].kind in ("score", "reject")][-1:]:
        if decision.kind == "score" and case.attempt:
            points = points_text(float(decision.value))
            reason = f"Their files have changed since you gave {points} points by hand (entry {entry.number})."
            yield acceptable(case, f"score {entry.number}", reason, f"grade {case.attempt.name} instead", by_hand(case))
        elif case.rejected and not case.attempt:
            known = {(line.row.status, line.row.submitted) for line in case.lines if line.entry.number < entry.number}
            sent = (line for line in case.lines if line.row.status == "submitted")
            for line in [line for line in sent if (line.row.status, line.row.submitted) not in known][-1:]:
                reason = (
                    f"By {line.source} they have submitted what you rejected. "
                    f"To grade it, take that back with `teach undo {entry.number}`."
                )
                yield acceptable(case, f"rejected {line.row.submitted}", reason, "leave it rejected")


def _about_worksheets(case: Case) -> Iterator[Doubt]:
    handed_in = [line for line in case.lines if line.row.submitted and line.row.status != "nothing"]
    handed_in += [line for line in case.lines if line.row.status == "submitted" and not line.row.submitted]
    if case.attempt is None:
        if (
            (sent := [line for line in handed_in if line.row.status != "draft"])
            and not case.said("reject")
            and not case.strays
        ):
            reason = f"By {sent[-1].source} they handed in, but no file of theirs was collected."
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
        reason = f"By {drafts[0].source}, {case.attempt.name} is a draft that was never submitted."
        yield acceptable(case, "draft", reason, "grade it all the same", _reject(case))
    elif all(line.row.status == "nothing" for line in case.lines):
        reason = f"By {last[0].source} they handed in nothing, yet {case.attempt.name} is theirs."
        yield acceptable(case, "not listed", reason, "grade it all the same", _reject(case))
    elif all(line.row.status == "unknown" for line in last):
        reason = (
            f"The status in {last[0].source} may tell of a draft or an extension in words that tensorkata does "
            "not know. Download the worksheet in English, Japanese or Russian, or decide."
        )
        yield acceptable(case, "status", reason, "count it as submitted")
    elif case.withdrawn:
        reason = f"By {case.withdrawn.source}, {case.attempt.name} has been taken back."
        yield acceptable(case, "withdrawn", reason, "grade it all the same", _reject(case))
    elif is_newer:
        others = [f"{one.name} ({describe(one)})" for one in case.attempts if one is not case.attempt]
        known = " or ".join([*others, "the same file"])
        reason = f"By {last[0].source} they handed in again. Unless that was {known}, it has not been collected."
        yield acceptable(case, f"newer {last_time}", reason, f"grade {case.attempt.name}")


def about_lateness(case: Case, zone: tzinfo | None) -> Iterator[Doubt]:
    if len(case.days) == 1 or case.attempt is None or case.deadline is None:
        return
    student, time, deadline = case.student.id, case.attempt.time, case.deadline
    extent = show_days(case.days, time)
    reason = f"It is {extent} late. Handed in {show_span(time, zone)}. Due {show_span(deadline, zone)}."
    remedies = [Remedy("count it as on time", (student, "--on-time"))]
    if deadline.is_disputed:
        remedies[:0] = [
            Remedy(f"go by the {one}'s due date, for everyone", ("--due-from", one)) for one in ("worksheet", "class")
        ]
    elif deadline.earliest != deadline.latest:
        remedies[:0] = [
            Remedy("make this their deadline", (student, "--deadline", _typed(moment, zone)))
            for moment in (deadline.latest, deadline.earliest)
            if moment < DUSK
        ]
    if time.needs_zone:
        remedies.append(Remedy("name the LMS's time zone, for everyone", ("--timezone", "ZONE")))
    if not time.is_exact:
        remedies.append(Remedy("say when it was handed in", (student, "--time", "DATE")))
    yield Doubt(UNKNOWN_TIME, reason, tuple(remedies))


def _typed(moment: datetime, zone: tzinfo | None) -> str:
    return show_time(moment, zone).rpartition(" ")[0] if zone else show_time(moment, zone)


def stray_reason(stray: Stray, roster: Roster) -> str:
    first, labels = stray.sightings[0], [roster.students[known].label for known in stray.candidates]
    has_namesake = stray.sender != first.label.sender
    name = f"{first.upload.name}, from {first.entry.label}," if has_namesake else first.upload.name
    if not stray.sender.name:
        return f"{name} does not say whose it is."
    return (
        f"{name} could be from {' or '.join(labels)}{', or from someone else' * (len(labels) == 1)}."
        if labels
        else f"{name} fits nobody on the roster."
    )


def match_remedies(key: str, candidates: Sequence[str] = ()) -> tuple[Remedy, ...]:
    matches = [Remedy(f"it is {known}'s", ("--match", f"{key}={known}")) for known in candidates]
    matches = matches or [Remedy("say whose it is", ("--match", f"{key}=STUDENT"))]
    return (*matches, Remedy("it is nobody's", ("--ignore", key)))


def describe(attempt: Attempt) -> str:
    content = attempt.content
    if content.kind.startswith("work"):
        return f"{counted(content.answers, 'exercise')} attempted"
    return "nothing attempted" if content.kind == "blank" else content.cause[:1].lower() + content.cause[1:].rstrip(".")


def show_span(span: Span | Deadline, zone: tzinfo | None) -> str:
    earliest, latest = show_time(span.earliest, zone), show_time(span.latest, zone)
    if span.earliest == span.latest:
        when = earliest
    elif span.earliest == DAWN:
        when = "at an unknown time" if span.latest == DUSK else f"{latest} or earlier"
    else:
        when = f"{earliest} or later" if span.latest == DUSK else f"between {earliest} and {latest}"
    verdict = {None: "", True: "; Canvas marks it LATE", False: "; Canvas does not mark it LATE"}[
        getattr(span, "late", None)
    ]
    return f"{when}, by {span.source}{verdict}"


def show_days(days: range, time: Span) -> str:
    if len(days) == 1:
        return counted(days[0], "day")
    return f"{days[0]} to {counted(days[-1], 'day')}" if time.latest < DUSK else "an unknown number of days"


def show_line(line: Line) -> str:
    row = line.row
    facts = [row.status.replace("nothing", "nothing handed in"), row.submitted and row.submitted.replace("T", " ")[:16]]
    facts += [
        f"{what} {time.replace('T', ' ')[:16]}"
        for what, time in (("due", row.due), ("extended to", row.extension))
        if time
    ]
    return f"{line.source}: {', '.join(filter(None, facts)) or 'no time'}"
