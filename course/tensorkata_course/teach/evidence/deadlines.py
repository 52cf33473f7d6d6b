"""Each student's deadline, and how many days after it their work came. Days are those of the class's calendar."""

import math
from collections import Counter
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta, tzinfo

from tensorkata_course.language import _
from tensorkata_course.teach.dates import days_later, on_the_clock, to_utc
from tensorkata_course.teach.evidence.owners import Line
from tensorkata_course.teach.evidence.record import Decision, Entry
from tensorkata_course.teach.evidence.times import DAWN, DUSK, Span, is_zone_difference

# "Due at 23:59" includes the whole of that minute.
LAST_MINUTE = timedelta(minutes=1)
DAY = timedelta(days=1)


@dataclass(frozen=True)
class Deadline:
    """Between `earliest` and `latest`. `is_disputed` where the class and the worksheet differ on everyone's."""

    earliest: datetime
    latest: datetime
    source: str
    is_disputed: bool = False

    def later_by(self, grace: timedelta) -> "Deadline":
        return replace(self, earliest=self.earliest + grace, latest=self.latest + grace)


def recency(worksheet: Entry, zone: tzinfo | None) -> tuple[datetime, str]:
    """Greater for a newer worksheet: the last event that it knows of, and then its file's date."""
    mentioned = (datetime.fromisoformat(time) for row in worksheet.rows for time in (row.submitted, row.graded) if time)
    return max((to_utc(time, zone or UTC) for time in mentioned), default=DAWN), worksheet.modified


class Deadlines:
    """For one lesson. `due_from` is "class" or "worksheet" once the instructor has said which is right."""

    def __init__(self, due: datetime, zone: tzinfo | None, worksheets: list[Entry], due_from: str) -> None:
        self.due, self._zone, self._due_from = due, zone, due_from
        self.usual: dict[int, datetime] = {}
        self._age = {}
        for entry in worksheets:
            dues = Counter(self._utc(row.due) for row in entry.rows if row.due)
            if dues:
                self.usual[entry.number] = due if due in dues else min(dues, key=lambda one: (-dues[one], one))
            self._age[entry.number] = recency(entry, zone)

    def _utc(self, clock: str) -> datetime:
        return to_utc(datetime.fromisoformat(clock), self._zone or UTC)

    def of(self, lines: list[Line], decisions: list[tuple[Entry, Decision]]) -> Deadline:
        listed = self._of_worksheets(lines) if lines else Deadline(self.due, self.due, _("the class's due date"))
        said = [pair for pair in decisions if pair[1].kind in ("extend", "extension", "deadline")]
        if not said:
            return listed
        entry, decision = said[-1]
        if decision.kind == "deadline":
            moment = datetime.fromisoformat(decision.value)
            return Deadline(moment, moment, _("your decision (entry {number})").format(number=entry.number))
        if decision.kind == "extend":
            extended = days_later(self.due, int(decision.value), self._zone)
        else:
            extended = self.due + timedelta(seconds=float(decision.value))
        if extended == self.due or self.due < extended <= listed.earliest:
            return listed
        if extended < listed.latest and extended > self.due:
            return replace(listed, earliest=extended)
        return Deadline(extended, extended, _("your extension (entry {number})").format(number=entry.number))

    def _of_worksheets(self, lines: list[Line]) -> Deadline:
        """What the newest worksheet grants stands. What it takes away may rather be unknown to it."""
        age = max(self._age[line.entry.number] for line in lines)
        newest = [self._of_line(line) for line in lines if self._age[line.entry.number] == age]
        strictest = min(newest, key=lambda deadline: deadline.earliest)
        kindest = max(map(self._of_line, lines), key=lambda deadline: deadline.latest)
        if strictest.latest == kindest.latest:
            return strictest
        return Deadline(
            strictest.earliest,
            kindest.latest,
            _("{one} and {other}, which disagree").format(one=strictest.source, other=kindest.source),
        )

    def _of_line(self, line: Line) -> Deadline:
        row, usual = line.row, self.usual.get(line.entry.number, self.due)
        if row.extension:
            return Deadline(
                moment := self._utc(row.extension), moment, _("the extension in {source}").format(source=line.source)
            )
        if row.due and (moment := self._utc(row.due)) != usual:
            return Deadline(moment, moment, _("the override in {source}").format(source=line.source))
        if not row.due and line.entry.number in self.usual and row.student.participants:
            return Deadline(
                self.due,
                DUSK,
                _("{source}, which has no due date where other rows have one").format(source=line.source),
            )
        if self._due_from == "worksheet":
            return Deadline(usual, usual, _("the due date in {source}").format(source=line.source))
        # Whole days apart, the instructor has moved it. Hours apart, the worksheet may be in another time zone.
        if not self._due_from and is_zone_difference(usual - self.due) and (usual - self.due) % DAY:
            source = _("the class's due date and that in {source}, which disagree").format(source=line.source)
            return Deadline(min(usual, self.due), max(usual, self.due), source, is_disputed=True)
        return Deadline(self.due, self.due, _("the class's due date"))


def started_days(time: datetime, deadline: datetime, zone: tzinfo | None) -> int:
    if time - deadline < LAST_MINUTE:
        return 0
    overdue = on_the_clock(time, zone) - on_the_clock(deadline, zone) - LAST_MINUTE
    return max(1, math.floor(overdue / DAY) + 1)


def days_late(time: Span, deadline: Deadline, due: datetime, zone: tzinfo | None) -> range:
    """Every number of days that the evidence allows."""
    fewest, most = (
        started_days(time.earliest, deadline.latest, zone),
        started_days(time.latest, deadline.earliest, zone),
    )
    if time.assumed_days is not None:
        fewest = most = max(0, time.assumed_days - days_granted(deadline.latest, due)) if most else 0
    elif time.late is False:  # the LMS knows of extensions that we do not
        fewest, most = 0, most if time.is_exact else 0
    elif time.late and most and deadline.latest <= due:
        fewest = max(fewest, 1)
    return range(fewest, most + 1)


def days_granted(deadline: datetime, due: datetime) -> int:
    return max(0, round((deadline - due) / DAY))
