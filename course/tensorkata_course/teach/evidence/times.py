"""When a file was handed in: the span of time that the best evidence on it allows."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta, timezone, tzinfo

from tensorkata_course.language import _
from tensorkata_course.teach.dates import UnclearDate, on_the_clock, read_clock, to_utc
from tensorkata_course.teach.evidence.owners import Line, Owners, Sighting
from tensorkata_course.teach.evidence.record import Decision, Entry

DAWN, DUSK = datetime(1970, 1, 2), datetime(3000, 1, 1)
FURTHEST_EAST, FURTHEST_WEST = timedelta(hours=14), timedelta(hours=12)
# A zip whose dates all lie this close together may be dated at its download.
ONE_DOWNLOAD = timedelta(minutes=30)
# A worksheet drops the seconds, and a zip rounds them.
SLACK = timedelta(minutes=2)


@dataclass(frozen=True)
class Span:
    """A file was handed in between `earliest` and `latest`, says `source`.

    shown          the one time that nbgrader is given, or the `stamp` that it had already
    needs_zone     whether the LMS's time zone would make it exact
    late           the LMS's own verdict, where it gave one
    assumed_days   days late that stand whatever the time is
    """

    earliest: datetime
    latest: datetime
    source: str
    shown: datetime | None = None
    stamp: str = ""
    needs_zone: bool = False
    late: bool | None = None
    assumed_days: int | None = None

    @property
    def is_exact(self) -> bool:
        return self.earliest == self.latest


def is_zone_difference(difference: timedelta) -> bool:
    return abs(difference) <= FURTHEST_EAST + FURTHEST_WEST and not difference % timedelta(minutes=15)


def clock_span(clock: datetime, zone: tzinfo | None, source: str, shown_in: tzinfo | None = None) -> Span:
    """Of a clock's reading, in its own zone, else in `zone`, else in any."""
    if clock.tzinfo or zone:
        return Span(moment := to_utc(clock, zone), moment, source, moment)
    source = _("{source}, in an unknown time zone").format(source=source)
    return Span(clock - FURTHEST_EAST, clock + FURTHEST_WEST, source, to_utc(clock, shown_in or UTC), needs_zone=True)


def _covering(spans: list[Span]) -> Span:
    """Where evidence of one rank disagrees, any of it may be right."""
    first, last = min(spans, key=lambda span: span.earliest), max(spans, key=lambda span: span.latest)
    if first.latest == last.latest:
        return first
    return Span(
        first.earliest,
        last.latest,
        _("{one} and {other}, which disagree").format(one=first.source, other=last.source),
        first.shown,
    )


class Times:
    """For one lesson. `zone` is the class's, and `lms_zone` the LMS's if the instructor has named it."""

    def __init__(self, owners: Owners, zone: tzinfo | None, lms_zone: tzinfo | None) -> None:
        self._owners, self._zone = owners, zone
        dates: dict[int, list[datetime]] = defaultdict(list)
        for sighting in (sighting for sightings in owners.files.values() for sighting in sightings):
            if sighting.label.sender.lms == "Moodle" and (date := _date(sighting)) and not date.tzinfo:
                dates[sighting.entry.number].append(date)
        self._dated_at_upload = {number for number, found in dates.items() if max(found) - min(found) > ONE_DOWNLOAD}
        self._named_zone, self._lms_zone = lms_zone, lms_zone or self._zone_of_uploads()

    def _zone_of_uploads(self) -> tzinfo | None:
        """Most students press Submit as they upload, so the zip and the worksheet together show the site's zone."""
        differences: Counter[timedelta] = Counter()
        in_class_zone = 0
        for student, sightings in self._owners.files.items():
            for line in self._owners.lines.get(student, ()):
                dates = [date for one in sightings if one.entry.number == line.entry.refers_to and (date := _date(one))]
                if (
                    dates
                    and line.entry.refers_to in self._dated_at_upload
                    and (span := self.of_line(line))
                    and span.is_exact
                ):
                    differences[max(dates).replace(second=0) - span.latest.replace(second=0)] += 1
                    in_class_zone += abs(max(dates) - on_the_clock(span.latest, self._zone)) < SLACK
        enough = max(2, differences.total() / 2)
        if in_class_zone >= enough:
            return self._zone or UTC
        usual = (difference for difference, count in differences.most_common(1) if count >= enough)
        return next((timezone(one) for one in usual if is_zone_difference(one) and abs(one) <= FURTHEST_EAST), None)

    def of_line(self, line: Line) -> Span | None:
        return (
            clock_span(datetime.fromisoformat(line.row.submitted), self._zone, line.source)
            if line.row.submitted
            else None
        )

    def lines_on(self, student: str, file: str) -> list[Line]:
        """A worksheet that came with the student's other files, and not with this one, is about those."""
        sightings = self._owners.files.get(student, [])
        found = []
        for line in self._owners.lines.get(student, ()):
            together = [one for one in sightings if one.entry.number == line.entry.refers_to]
            own = [one for one in together if one.file == file]
            latest = max((one.label.time or DAWN for one in together), default=DAWN)
            if not together or any((one.label.time or latest) == latest for one in own):
                found.append(line)
        return found

    def of(self, student: str, file: str, decisions: list[tuple[Entry, Decision]]) -> Span:
        sightings = [one for one in self._owners.files[student] if one.file == file]
        said = [
            (entry, decision)
            for entry, decision in decisions
            if decision.kind in ("time", "on time") and file in decision.files
        ]
        stamped = [one for one in sightings if one.entry.kind == "submitted" and one.upload.stamp]
        if said and not (stamped and stamped[-1].entry.number > said[-1][0].number):
            entry, decision = said[-1]
            source = _("your decision (entry {number})").format(number=entry.number)
            if decision.kind == "time":
                return clock_span(datetime.fromisoformat(decision.value), UTC, source)
            span = self.of(student, file, [])
            return replace(
                span,
                source=_("{source}; on time by {decision}").format(source=span.source, decision=source),
                assumed_days=0,
            )
        if stamped:
            return _of_hand_in(stamped[-1]) if stamped[-1].upload.account else self._of_stamp(stamped[-1])
        if sightings[0].upload.time_of and all(one.entry.kind == "submitted" for one in sightings):
            mended = [one for one in self._owners.files[student] if one.file == sightings[0].upload.time_of]
            if any(one.entry.number < sightings[0].entry.number for one in mended):
                span = self.of(student, mended[0].file, decisions)
                return replace(span, source=_("{source}, for the file that it replaced").format(source=span.source))
        span = self._of_worksheets(student, sightings) or self._of_stamps(sightings) or self._of_dates(sightings)
        verdicts = [one.label.late for one in sightings if one.label.late is not None]
        return replace(span, late=all(verdicts)) if verdicts else span

    def _of_worksheets(self, student: str, sightings: list[Sighting]) -> Span | None:
        lines = [line for line in self.lines_on(student, sightings[0].file) if line.row.submitted]
        lines = [line for line in lines if line.row.status != "draft"] or lines
        if not (spans := [span for line in lines if (span := self.of_line(line))]):
            return None
        span, dated = _covering(spans), self._of_dates(sightings)
        times = {line.row.submitted for line in lines}
        # A worksheet is older than the file if the file was uploaded later, or if it has come with another file too.
        is_used_twice = any(
            line.row.submitted in times
            for line in self._owners.lines[student]
            if line not in lines and line.row.status != "draft"
        )
        uploaded = max((one.earliest for one in self._dated(sightings)), default=DAWN)
        if uploaded > span.latest + SLACK or (is_used_twice and dated.latest > span.latest + SLACK):
            return _covering([span, dated])
        return span

    def _of_stamps(self, sightings: list[Sighting]) -> Span | None:
        spans = []
        for one in sightings:
            # Under an LMS's name, a timestamp.txt is a file that the student chose to hand in.
            if one.entry.kind == "migrated" or (one.upload.stamp and one.label.sender.lms in ("", "Blackboard")):
                spans.append(self._of_stamp(one))
            elif one.label.time and one.label.sender.lms:
                spans.append(
                    clock_span(
                        one.label.time,
                        self._lms_zone or self._zone,
                        _("its name in {entry}").format(entry=one.entry.label),
                    )
                )
            elif one.entry.kind == "submitted" and not one.upload.time_of:
                spans.append(self._of_stamp(one))
        return min(spans, key=lambda span: span.latest, default=None)

    def _of_stamp(self, sighting: Sighting) -> Span:
        upload, is_receipt = sighting.upload, sighting.label.sender.lms == "Blackboard"
        entry = sighting.entry.label
        source = (
            _("the receipt in {entry}").format(entry=entry)
            if is_receipt
            else _("timestamp.txt in {entry}").format(entry=entry)
        )
        if not upload.stamp:
            return Span(
                DAWN,
                DUSK,
                _("{entry}, with no timestamp.txt").format(entry=sighting.entry.label),
                assumed_days=upload.assumed_days,
            )
        try:
            span = clock_span(read_clock(upload.stamp, self._named_zone or self._zone), UTC, source)
        except UnclearDate as error:
            if is_receipt and sighting.label.time:
                return clock_span(sighting.label.time, self._named_zone, source, self._zone)
            span = Span(DAWN, DUSK, _("{source}, where {cause}").format(source=source, cause=error.cause))
        return replace(
            span, stamp="" if sighting.entry.kind == "download" else upload.stamp, assumed_days=upload.assumed_days
        )

    def _of_dates(self, sightings: list[Sighting]) -> Span:
        """A later copy of a file does not make it later, but uploading it again may."""
        spans = self._dated(sightings)
        if uploads := [span for span in spans if span.earliest > DAWN]:
            return _covering(uploads)
        return min(spans, key=lambda span: span.latest, default=Span(DAWN, DUSK, _("no date")))

    def _dated(self, sightings: list[Sighting]) -> list[Span]:
        return [self._of_date(one, date) for one in sightings if (date := _date(one))]

    def _of_date(self, sighting: Sighting, date: datetime) -> Span:
        source = _("its date in {entry}").format(entry=sighting.entry.label)
        if date.tzinfo and sighting.label.sender.lms:
            date = date.astimezone().replace(tzinfo=None)  # unzipping may have taken the LMS's clock for ours
        span = clock_span(date, self._lms_zone if sighting.label.sender.lms else self._named_zone, source, self._zone)
        if sighting.entry.number in self._dated_at_upload and sighting.label.sender.lms == "Moodle":
            return span
        latest = max(span.latest, to_utc(sighting.label.time or DAWN, self._zone or UTC))
        return Span(
            DAWN, latest, _("{source}, which may be that of a download or a copy").format(source=source), span.shown
        )


def _of_hand_in(sighting: Sighting) -> Span:
    """A student can choose a file's name, but cannot put its ctime back."""
    claimed = to_utc(read_clock(sighting.upload.stamp, UTC), UTC)
    changed = to_utc(datetime.fromisoformat(sighting.upload.modified), UTC)
    if claimed == changed:
        source = _("the file system's clock in {entry}")
    else:
        source = _("its name and the file system's clock in {entry}, which disagree")
    return Span(claimed, changed, source.format(entry=sighting.entry.label), changed)


def _date(sighting: Sighting) -> datetime | None:
    return datetime.fromisoformat(sighting.upload.modified) if sighting.upload.modified else None
