"""What a person has to settle in a lesson. `teach review` prints these, and the desk gives them buttons."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from tensorkata_course.language import _, ngettext
from tensorkata_course.teach.evidence.doubts import UNKNOWN_TIME, Doubt, Remedy, match_remedies, show_line, stray_reason
from tensorkata_course.teach.evidence.owners import Line, Sighting, Stray
from tensorkata_course.teach.standings import Ledger, Standing
from tensorkata_course.teach.summary import plural_count, points_text

WORTH_ONE_COMMAND = 3


@dataclass(frozen=True)
class Matter:
    """`evidence` names all that a decision on it would cover. `files` has the names of those that are kept, by id."""

    title: str
    doubts: list[Doubt]
    evidence: list[str]
    files: dict[str, str] = field(default_factory=dict)
    student: str | None = None


def matters(ledger: Ledger) -> Iterator[Matter]:
    lesson, held = ledger.lesson.name, ledger.in_state("held")
    for standing in held:
        case = standing.case
        sightings = [one for attempt in case.attempts for one in attempt.sightings]
        sightings += [one for stray in case.strays for one in stray.sightings]
        title = _heading(lesson, standing)
        yield Matter(title, standing.doubts, _evidence(sightings), _kept(sightings), case.student.id)
    for stray in unclaimed(ledger):
        doubt = Doubt("stray", stray_reason(stray, ledger.findings.owners.roster), match_remedies(stray.sender.key))
        title = _("{lesson}, nobody's file").format(lesson=lesson)
        yield Matter(title, [doubt], _evidence(stray.sightings), _kept(stray.sightings))
    for line in unclaimed_rows(ledger):
        reason = _("{name}, in {row}").format(name=row_label(line), row=show_line(line))
        doubt = Doubt("stray row", reason, match_remedies(line.key))
        yield Matter(_("{lesson}, nobody's row").format(lesson=lesson), [doubt], [line.key])
    undated = [one.case for one in held if any(doubt.kind == UNKNOWN_TIME for doubt in one.doubts)]
    if len(undated) >= WORTH_ONE_COMMAND:
        advice = _("{lesson}: lateness is in doubt for {count}. `teach collect --worksheet` gives real times.")
        doubt = Doubt(UNKNOWN_TIME, "", (Remedy(_("count them all as on time"), ("--on-time",)),))
        files = [f"{case.student.id} {attempt.file}" for case in undated for attempt in case.attempts]
        yield Matter(advice.format(lesson=lesson, count=len(undated)), [doubt], files)


def _evidence(sightings: list[Sighting]) -> list[str]:
    return sorted({one.upload.file or one.upload.name for one in sightings})


def _kept(sightings: list[Sighting]) -> dict[str, str]:
    return {one.upload.file: one.upload.name for one in sightings if one.upload.file}


def _heading(lesson: str, standing: Standing) -> str:
    if standing.earned is None:
        return f"{lesson}, {standing.student.label}"
    return ngettext(
        "{lesson}, {student}, {points} point before any penalty",
        "{lesson}, {student}, {points} points before any penalty",
        plural_count(standing.earned),
    ).format(lesson=lesson, student=standing.student.label, points=points_text(standing.earned))


def unclaimed(ledger: Ledger) -> list[Stray]:
    """Work that holds no grade, as it resembles nobody's."""
    strays = ledger.findings.owners.strays
    counted = {name for name, standing in ledger.standings.items() if standing.state != "excused"}
    return [one for one in strays if one.may_be_work and counted.isdisjoint(one.candidates)]


def unclaimed_rows(ledger: Ledger) -> list[Line]:
    """Those that tell of work, unless its file is listed as nobody's."""
    owners = ledger.findings.owners
    listed = {stray.sender.key for stray in owners.strays}
    lines = {line.key: line for line in owners.stray_lines if line.row.submitted or line.row.status == "submitted"}
    return [line for key, line in lines.items() if key not in listed]


def row_label(line: Line) -> str:
    listed = line.row.student
    return " ".join(dict.fromkeys(filter(None, (listed.name, listed.email or line.key))))
