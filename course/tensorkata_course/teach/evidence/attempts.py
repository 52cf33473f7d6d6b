"""Which of a student's files counts: the latest that holds work, where the evidence shows which that is."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import PurePosixPath

from tensorkata_course.language import _
from tensorkata_course.teach.downloads import NOT_A_NOTEBOOK, problem_text
from tensorkata_course.teach.evidence.contents import Content, Contents
from tensorkata_course.teach.evidence.owners import Sighting
from tensorkata_course.teach.evidence.record import SHORT_ID, Decision, Entry
from tensorkata_course.teach.evidence.times import Span
from tensorkata_course.teach.lms import blackboard
from tensorkata_course.workspace.refresh import BACKUP_FOLDER


class Attempt:
    """One of a student's files, however many times it has been seen. It is read only if something depends on that."""

    def __init__(self, sightings: list[Sighting], contents: Contents, time_of: Callable[[str], Span]) -> None:
        self.sightings, self._contents, self._time_of = sightings, contents, time_of
        self.file, self.problem = sightings[0].file, sightings[0].upload.problem
        self.name = min(sightings, key=lambda one: (one.entry.kind != "download", one.upload.name)).upload.name
        self.is_kept = bool(sightings[0].upload.file)

    @property
    def short_id(self) -> str:
        return self.file[:SHORT_ID]

    @cached_property
    def content(self) -> Content:
        if self.problem:
            return Content("no notebook" if self.problem == NOT_A_NOTEBOOK else "unreadable")
        return self._contents.of(self.file)

    @property
    def cause(self) -> str:
        """Why it cannot be graded."""
        return (
            _("It is {problem}.").format(problem=problem_text(self.problem))
            if self.problem
            else self._contents.cause(self.file)
        )

    @cached_property
    def time(self) -> Span:
        return self._time_of(self.file)


@dataclass(frozen=True)
class Choice:
    """Where it has `rivals`, `attempt` is no more than the likeliest."""

    attempt: Attempt | None
    why: str = ""
    rivals: tuple[Attempt, ...] = ()


def attempts_in(sightings: list[Sighting], contents: Contents, time_of: Callable[[str], Span]) -> list[Attempt]:
    """Without the zips that were opened, and without receipts or our wheel that stand beside files."""
    names = [PurePosixPath(one.upload.name) for one in sightings]
    containers = {parent for name in names for parent in name.parents}
    has_files = not all(map(_is_never_work, names))
    by_file: dict[str, list[Sighting]] = {}
    for one, name in zip(sightings, names, strict=True):
        if name not in containers and not (has_files and _is_never_work(name)):
            by_file.setdefault(one.file, []).append(one)
    return sorted((Attempt(seen, contents, time_of) for seen in by_file.values()), key=lambda one: (one.name, one.file))


def _is_never_work(name: PurePosixPath) -> bool:
    return blackboard.is_receipt(name) or name.match("*tensorkata*.whl")


def choose(attempts: list[Attempt], decisions: list[tuple[Entry, Decision]]) -> Choice:
    said = [(entry, decision) for entry, decision in decisions if decision.kind == "file"]
    if said and (chosen := [one for one in attempts if one.file == said[-1][1].value]):
        # The choice was among the files of that day, and does not outrank what came later.
        attempts = chosen + [one for one in attempts if one.file not in said[-1][1].files]
        if len(attempts) == 1:
            return Choice(chosen[0], _("you chose it (entry {number})").format(number=said[-1][0].number))
    if len(attempts) < 2:
        return Choice(next(iter(attempts), None), _("it is their only file"))

    for kind in ("work", "work in another lesson", "blank", "unreadable", "another notebook", "no notebook"):
        if best := [one for one in attempts if one.content.kind == kind]:
            break
    replaced = _replaced(attempts)
    best = [one for one in best if one.file not in replaced] or best
    best = [one for one in best if BACKUP_FOLDER not in PurePosixPath(one.name).parts] or best
    standing = [one for one in best if not any(_later(other, one) for other in best)] or best
    standing.sort(key=lambda one: (-one.content.answers, -len(one.content.cells), one.time.latest))
    winner = standing[0]
    if kind not in ("work", "work in another lesson", "blank"):
        return Choice(winner, _("none of their files can be graded"))
    rivals = [
        one
        for one in standing[1:]
        if not one.content.is_within(winner.content) or _later(one, winner, trust_dates=True)
    ]
    # What cannot be read may be the real work.
    hiding = ("unreadable", "no notebook") if kind == "blank" else ("unreadable",)
    unread = (one for one in attempts if one.content.kind in hiding and one.file not in replaced)
    rivals += [one for one in unread if kind == "blank" or not _later(winner, one)]
    return Choice(winner, _why(winner, best, attempts), tuple(rivals))


def _why(winner: Attempt, best: list[Attempt], attempts: list[Attempt]) -> str:
    reasons = {_later(winner, one) or _("it has all that the other has") for one in best if one is not winner}
    if reasons:
        return "; ".join(sorted(reasons))
    is_only = sum(one.content.kind == winner.content.kind for one in attempts) == 1
    return (
        _("no other file of theirs holds work on this lesson")
        if is_only
        else _("the others were replaced or are backups")
    )


def _replaced(attempts: list[Attempt]) -> set[str]:
    """Those that something took the place of in submitted/, and that have not been put back."""
    found = (one for attempt in attempts for one in attempt.sightings if one.entry.kind != "download")
    replaced: set[str] = set()
    for one in sorted(found, key=lambda one: (one.entry.number, bool(one.upload.replaces))):
        replaced = (replaced | set(one.upload.replaces)) - {one.file}
    return replaced


def _later(one: Attempt, other: Attempt, *, trust_dates: bool = False) -> str:
    """Why `one` is known to have come after `other`. Empty if it is not."""
    pairs = [(ours, theirs) for ours in one.sightings for theirs in other.sightings]
    together = [(ours, theirs) for ours, theirs in pairs if ours.entry is theirs.entry]
    # Copying an old file gives it a new date. So a mere date does not put the lesser work last.
    is_lesser = not trust_dates and one.content.is_within(other.content) and not other.content.is_within(one.content)
    for ours, theirs in together or pairs:
        first, second = theirs.label, ours.label
        if first.time and second.time and first.time != second.time:
            is_later = second.time > first.time and (bool(second.sender.lms) or not is_lesser)
            return _("its name has the later date") if is_later else ""
        if first.serial and second.serial and (not together or first.title == second.title):
            return _("Canvas gave it the later number") if second.serial > first.serial else ""
    if any(ours.upload.stamp == theirs.upload.stamp for ours, theirs in together):
        return ""  # handed in at once, whatever order they were uploaded in
    ours_dated, theirs_dated = _dates(one), _dates(other)
    clocks = ours_dated.keys() & theirs_dated.keys()
    # In an LMS, a student can go back to an earlier version.
    if not together and any(
        lms and max(theirs_dated[lms, kind]) > max(ours_dated[lms, kind]) > min(theirs_dated[lms, kind])
        for lms, kind in clocks
    ):
        return ""
    if one.time.earliest > other.time.latest:
        return _("it was handed in later")
    if other.time.earliest > one.time.latest or is_lesser:
        return ""
    is_later = any(min(ours_dated[clock]) > min(theirs_dated[clock]) for clock in clocks)
    return _("it has the later date") if is_later else ""


def _dates(attempt: Attempt) -> dict[tuple[str, bool], list[datetime]]:
    """By the clock that gave them: the LMS's name, and whether they are a folder's."""
    dates: dict[tuple[str, bool], list[datetime]] = {}
    for one in attempt.sightings:
        if one.upload.modified:
            date = datetime.fromisoformat(one.upload.modified)
            dates.setdefault((one.label.sender.lms, date.tzinfo is not None), []).append(date)
    return dates
