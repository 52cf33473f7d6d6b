"""What the record says today: how far each skill is mastered, and which mistakes are due to come back."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from typing import Any

from tensorkata_course.practising.record import Answered, Event, FailedCheck, Marked, Placed
from tensorkata_course.skills import LEVELS

STREAK = 3
MISSES_TO_STEP_BACK = 2
LONGEST_INTERVAL_DAYS = 365


@dataclass
class Mastery:
    """`passed` is the highest level passed. `streak` has the latest right answers in a row, with their levels."""

    passed: int = 0
    answered: int = 0
    misses: int = 0
    streak: list[tuple[int, str]] = field(default_factory=list)

    @property
    def level(self) -> int:
        return min(self.passed + 1, LEVELS[-1])

    @property
    def is_full(self) -> bool:
        return self.passed == LEVELS[-1]

    @property
    def bar(self) -> str:
        return "●" * self.passed + "○" * (LEVELS[-1] - self.passed)

    def add(self, event: Answered) -> None:
        self.answered += 1
        if event.right:
            self.misses, self.streak = 0, [*self.streak, (event.level, event.answer)][-STREAK:]
            # The answers must differ, so that giving one answer to everything passes nothing.
            if len(self.streak) == STREAK and len({answer for _level, answer in self.streak}) > 1:
                self.passed = max(self.passed, min(level for level, _answer in self.streak))
            return
        self.streak = []
        self.misses += event.level <= self.level
        if self.misses == MISSES_TO_STEP_BACK:
            self.passed, self.misses = max(self.passed - 1, 0), 0


@dataclass(frozen=True)
class Review:
    """A mistake that comes back. It has no name if the wrong answer matched no misconception."""

    skill: str
    mistake: str
    level: int
    card: Any

    @property
    def due(self) -> date:
        moment: datetime = self.card.due
        return moment.date()


class History:
    def __init__(self, events: Iterable[tuple[date, Event]] = ()) -> None:
        self.mastery: dict[str, Mastery] = defaultdict(Mastery)
        self.reviews: dict[str, dict[str, Review]] = defaultdict(dict)
        self.lessons_to_skip: list[str] | None = None
        self.marks: dict[str, list[bool]] = {}
        for day, event in events:
            self.add(day, event)

    def add(self, day: date, event: Event) -> None:
        match event:
            case Answered() if event.level in LEVELS:
                self.mastery[event.skill].add(event)
                self._add_answer(day, event)
            case FailedCheck(skill, mistake):
                self._forget(day, skill, mistake, self.mastery[skill].level)
            case Placed(skip):
                self.lessons_to_skip = skip
            case Marked(question, points):
                self.marks[question] = points

    def due(self, skill: str, day: date) -> list[Review]:
        return [review for review in self.reviews[skill].values() if review.due <= day]

    def is_due(self, skill: str, mistake: str, day: date) -> bool:
        return any(review.mistake == mistake for review in self.due(skill, day))

    def _add_answer(self, day: date, event: Answered) -> None:
        if not event.right:
            self._forget(day, event.skill, event.mistake, event.level)
            return
        for review in self.due(event.skill, day):
            if review.mistake in event.tested or (not review.mistake and event.level >= review.level):
                card = _reviewed(review.card, day, is_right=True)
                self.reviews[event.skill][review.mistake] = Review(review.skill, review.mistake, review.level, card)

    def _forget(self, day: date, skill: str, mistake: str, level: int) -> None:
        known = self.reviews[skill].get(mistake)
        # Running a failed check ten times over is one mistake.
        is_repeat = known and known.card.last_review.date() == known.due == day
        card = known.card if known and is_repeat else _reviewed(known and known.card, day, is_right=False)
        self.reviews[skill][mistake] = Review(skill, mistake, level, card)


def _reviewed(card: Any, day: date, *, is_right: bool) -> Any:
    """FSRS counts whole spans of 24 hours and a learner counts days, so every review is put at midnight."""
    from fsrs import Card, Rating

    # A clock that was wrong once must not schedule anything past the last date there is.
    midnight = datetime.combine(min(day, date.max - timedelta(LONGEST_INTERVAL_DAYS)), time(), UTC)
    rating = Rating.Good if is_right else Rating.Again
    return _scheduler().review_card(card or Card(card_id=0, due=midnight), rating, midnight)[0]


@cache
def _scheduler() -> Any:
    from fsrs import Scheduler

    at_once = [timedelta(0)]  # a mistake is due until it has been avoided once
    return Scheduler(
        learning_steps=at_once, relearning_steps=at_once, maximum_interval=LONGEST_INTERVAL_DAYS, enable_fuzzing=False
    )
