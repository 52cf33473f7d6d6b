"""A learner's record, open for reading and adding to."""

from collections.abc import Callable, Iterable
from pathlib import Path

from tensorkata_course.files import os_cause
from tensorkata_course.language import _
from tensorkata_course.practising import record
from tensorkata_course.practising.history import History
from tensorkata_course.practising.problems import topics_of
from tensorkata_course.practising.record import Event, FailedCheck
from tensorkata_course.sources.folder import FolderLesson


class Memory:
    """`trouble` says why the last event could not be saved. It still counts while this object lasts."""

    def __init__(self, path: Path) -> None:
        self.path, self.trouble = path, ""
        self.on_change: Callable[[], None] = lambda: None
        self._read()

    @property
    def history(self) -> History:
        if not self.trouble and self._size() != self._size_read:  # another notebook has added to it
            self._read()
        return self._history

    def add(self, *events: Event) -> None:
        history, at = self.history, record.now()
        for event in events:
            history.add(at.date(), event)
        try:
            record.write_events(self.path, at, *events)
            self.trouble, self._size_read = "", self._size()
            self.on_change()
        except OSError as error:
            message = _("Your progress could not be saved in {path}: {cause}")
            self.trouble = message.format(path=self.path.parent, cause=os_cause(error))

    def add_failed_checks(self, failures: Iterable[FailedCheck]) -> None:
        today = record.now().date()
        if news := [each for each in failures if not self.history.is_due(each.skill, each.mistake, today)]:
            self.add(*dict.fromkeys(news))

    def _read(self) -> None:
        self._size_read = self._size()
        self._history = History(record.read_events(self.path))

    def _size(self) -> int:
        return self.path.stat().st_size if self.path.is_file() else 0


def failed_check(lesson: FolderLesson, exercise: str, mistake: str | None) -> FailedCheck | None:
    """The skill that practises an exercise: if there is one, a skill that has a misconception of the same name."""
    topics = [topic for topic in topics_of(lesson) if exercise in topic.skill.exercises]
    if mistake and (same := next((topic for topic in topics if mistake in topic.skill.mistakes), None)):
        return FailedCheck(same.name, mistake)
    return FailedCheck(topics[0].name) if topics else None
