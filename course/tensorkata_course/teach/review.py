"""What is held, on what evidence, and the commands that settle it."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from tensorkata_course.language import _, ngettext
from tensorkata_course.teach.evidence.doubts import Doubt, Remedy
from tensorkata_course.teach.matters import matters, unclaimed, unclaimed_rows
from tensorkata_course.teach.standings import Ledger, Standing, State
from tensorkata_course.teach.summary import Summary, plural_count, points_text


def review(ledgers: Sequence[Ledger]) -> Summary:
    held = sum(len(ledger.in_state("held")) for ledger in ledgers)
    summary = Summary(
        ngettext("Held: {count} grade.", "Held: {count} grades.", held).format(count=held)
        if held
        else _("No grade is held.")
    )
    for ledger in ledgers:
        summary.blocks += [[matter.title, *doubt_lines(ledger, matter.doubts)] for matter in matters(ledger)]
        for entry in ledger.findings.unplaced:
            summary.notes.append(
                _("{lesson}: `{source}` (entry {number}) names nobody now in the class.").format(
                    lesson=ledger.lesson.name, source=entry.source_text, number=entry.number
                )
            )
        _note_what_is_ungraded(summary, ledger)
    return summary


def _note_what_is_ungraded(summary: Summary, ledger: Ledger) -> None:
    if count := len(ledger.in_state("not graded", "changed since grading")):
        summary.notes.append(
            ngettext(
                "{lesson}: `teach grade` has yet to grade {count} submission.",
                "{lesson}: `teach grade` has yet to grade {count} submissions.",
                count,
            ).format(lesson=ledger.lesson.name, count=count)
        )


def doubt_lines(ledger: Ledger, doubts: Sequence[Doubt]) -> list[str]:
    lines = (line for doubt in doubts for line in (f"  {doubt.reason}", *remedy_lines(ledger, doubt.remedies)))
    return [line for line in lines if line.strip()]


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


def note_what_is_open(summary: Summary, ledger: Ledger, *, is_export: bool = False) -> None:
    held = len(ledger.in_state("held"))
    if held and is_export:
        summary.notes.append(
            ngettext(
                "{lesson}: {count} grade held, and not exported. See `teach review`.",
                "{lesson}: {count} grades held, and not exported. See `teach review`.",
                held,
            ).format(lesson=ledger.lesson.name, count=held)
        )
    elif held:
        summary.notes.append(
            ngettext(
                "{lesson}: {count} grade held. See `teach review`.",
                "{lesson}: {count} grades held. See `teach review`.",
                held,
            ).format(lesson=ledger.lesson.name, count=held)
        )
    if count := len(unclaimed(ledger)) + len(unclaimed_rows(ledger)):
        summary.notes.append(
            ngettext(
                "{lesson}: {count} submission not matched. See `teach review`.",
                "{lesson}: {count} submissions not matched. See `teach review`.",
                count,
            ).format(lesson=ledger.lesson.name, count=count)
        )


def state_text(state: State) -> str:
    return {
        "missing": _("missing"),
        "not graded": _("not graded"),
        "changed since grading": _("changed since grading"),
        "held": _("held"),
        "graded": _("graded"),
        "excused": _("excused"),
    }[state]


def status(standing: Standing | None) -> str:
    if standing is None or standing.score is None:
        return state_text(standing.state) if standing else _("not in the class")
    count = plural_count(standing.score)
    if standing.awaiting:
        text = ngettext("{points} point so far", "{points} points so far", count)
    else:
        text = ngettext("{points} point", "{points} points", count)
    return text.format(points=points_text(standing.score))


def changes(summary: Summary, before: Ledger, after: Ledger) -> None:
    """Whose grade a command has changed."""
    for name, standing in (before.standings | after.standings).items():
        old, new = status(before.standings.get(name)), status(after.standings.get(name))
        if old != new and {old, new} != {state_text("missing"), status(None)}:
            summary.add(
                _("Changed in {lesson}").format(lesson=after.lesson.name),
                _("{student}: was {old}, now {new}").format(student=standing.student.label, old=old, new=new),
            )
    _note_what_is_ungraded(summary, after)
    note_what_is_open(summary, after)
