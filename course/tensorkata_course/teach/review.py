"""What is held, on what evidence, and the commands that settle it."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from tensorkata_course.teach.evidence.doubts import UNKNOWN_TIME, Remedy, match_remedies, show_line, stray_reason
from tensorkata_course.teach.evidence.owners import Line, Stray
from tensorkata_course.teach.standings import Ledger, Standing
from tensorkata_course.teach.summary import Summary, counted, points_text

WORTH_ONE_COMMAND = 3


def review(ledgers: Sequence[Ledger]) -> Summary:
    held = sum(len(ledger.in_state("held")) for ledger in ledgers)
    summary = Summary(f"Held: {counted(held, 'grade')}." if held else "No grade is held.")
    for ledger in ledgers:
        name, owners = ledger.lesson.name, ledger.findings.owners
        for standing in ledger.in_state("held"):
            worth = "" if standing.earned is None else f", {points_text(standing.earned)} points before any penalty"
            summary.blocks.append([f"{name}, {standing.student.label}{worth}", *doubt_lines(ledger, standing)])
        for stray in unclaimed(ledger):
            remedies = remedy_lines(ledger, match_remedies(stray.sender.key))
            summary.blocks.append([f"{name}, nobody's file", f"  {stray_reason(stray, owners.roster)}", *remedies])
        for line in unclaimed_rows(ledger):
            remedies = remedy_lines(ledger, match_remedies(line.key))
            summary.blocks.append([f"{name}, nobody's row", f"  {row_label(line)}, in {show_line(line)}", *remedies])
        for entry in ledger.findings.unplaced:
            summary.notes.append(f"{name}: `{entry.source}` (entry {entry.number}) names nobody now in the class.")
        undated = [one for one in ledger.in_state("held") if any(doubt.kind == UNKNOWN_TIME for doubt in one.doubts)]
        if len(undated) >= WORTH_ONE_COMMAND:
            everyone = Remedy("count them all as on time", ("--on-time",))
            advice = f"{name}: lateness is in doubt for {len(undated)}. `teach collect --worksheet` gives real times."
            summary.blocks.append([advice, *remedy_lines(ledger, [everyone])])
        if waiting := ledger.in_state("not graded", "changed since grading"):
            summary.notes.append(f"{name}: `teach grade` has yet to grade {counted(len(waiting), 'submission')}.")
    return summary


def doubt_lines(ledger: Ledger, standing: Standing) -> list[str]:
    return [line for doubt in standing.doubts for line in (f"  {doubt.reason}", *remedy_lines(ledger, doubt.remedies))]


def remedy_lines(ledger: Ledger, remedies: Sequence[Remedy]) -> list[str]:
    course = () if Path.cwd().resolve() == ledger.folder.root else ("--course", str(ledger.folder.root))
    commands = (
        shlex.join(("tensorkata", "teach", "decide", ledger.lesson.name, *one.options, *course)) for one in remedies
    )
    return [
        line
        for one, command in zip(remedies, commands, strict=True)
        for line in (f"    # {one.effect}", f"    {command}")
    ]


def unclaimed(ledger: Ledger) -> list[Stray]:
    """Work that holds no grade, as it resembles nobody's."""
    strays = ledger.findings.owners.strays
    return [one for one in strays if one.may_be_work and not any(known in ledger.standings for known in one.candidates)]


def unclaimed_rows(ledger: Ledger) -> list[Line]:
    """Those that tell of work, unless its file is listed as nobody's."""
    owners = ledger.findings.owners
    listed = {stray.sender.key for stray in owners.strays}
    lines = {line.key: line for line in owners.stray_lines if line.row.submitted or line.row.status == "submitted"}
    return [line for key, line in lines.items() if key not in listed]


def row_label(line: Line) -> str:
    listed = line.row.student
    return " ".join(dict.fromkeys(filter(None, (listed.name, listed.email or line.key))))


def note_what_is_open(summary: Summary, ledger: Ledger, effect: str = "") -> None:
    if held := ledger.in_state("held"):
        summary.notes.append(f"{ledger.lesson.name}: {counted(len(held), 'grade')} held{effect}. See `teach review`.")
    if count := len(unclaimed(ledger)) + len(unclaimed_rows(ledger)):
        summary.notes.append(f"{ledger.lesson.name}: {counted(count, 'submission')} not matched. See `teach review`.")


def status(standing: Standing | None) -> str:
    if standing is None or standing.score is None:
        return standing.state if standing else "not in the class"
    return f"{points_text(standing.score)} points{' so far' * bool(standing.awaiting)}"


def changes(summary: Summary, before: Ledger, after: Ledger) -> None:
    """Whose grade a command has changed."""
    for name, standing in (before.standings | after.standings).items():
        old, new = status(before.standings.get(name)), status(after.standings.get(name))
        if old != new and {old, new} != {"missing", "not in the class"}:
            summary.add(f"Changed in {after.lesson.name}", f"{standing.student.label}: was {old}, now {new}")
    if waiting := after.in_state("not graded", "changed since grading"):
        summary.notes.append(
            f"{after.lesson.name}: `teach grade` has yet to grade {counted(len(waiting), 'submission')}."
        )
    note_what_is_open(summary, after)
