"""Practice without end: first the mistakes that are due, then the skills that are least sure."""

from collections import deque
from collections.abc import Collection
from random import Random

from tensorkata_course.card import Card, CardPart, Sentence
from tensorkata_course.language import _, current_language
from tensorkata_course.practising import record
from tensorkata_course.practising.history import Review
from tensorkata_course.practising.memory import Memory
from tensorkata_course.practising.overview import due_sentence
from tensorkata_course.practising.problems import Posed, Topic, pose
from tensorkata_course.practising.record import Answered
from tensorkata_course.practising.selection import built_in_topics
from tensorkata_course.practising.sitting import Sitting
from tensorkata_course.practising.typed import Judgement
from tensorkata_course.skills import LEVELS

# This many skills take turns, so that a mistake comes back after other problems and not straight after its verdict.
IN_TURN = 3
DRAWS_FOR_A_MISTAKE = 60


class Practice(Sitting):
    """Without `chosen` topics it reviews all that is due, and practises the `studied` lessons before any others."""

    def __init__(
        self,
        memory: Memory,
        random: Random,
        chosen: list[Topic],
        *,
        studied: Collection[str] = (),
        level: int | None = None,
    ) -> None:
        super().__init__(memory, random)
        self.chosen, self.studied, self.level = chosen, studied, level
        self._review: Review | None = None
        self._recent: deque[str] = deque(maxlen=IN_TURN - 1)
        self._seen: set[str] = set()
        self.advance()

    @property
    def topics(self) -> list[Topic]:
        return self.chosen or built_in_topics()

    def status(self) -> str:
        assert self.posed
        mastery = self.memory.history.mastery[self.posed.topic.name]
        parts = [
            _("Review") if self._review else "",
            _("level {level}").format(level=self.posed.level),
            _("mastery {bar}").format(bar=mastery.bar),
            self._score() if self.answered else "",
        ]
        return " · ".join(filter(None, parts))

    def summary(self) -> Card:
        parts: list[CardPart] = [Sentence(due_sentence(self.memory.history, self.topics))]
        return Card("hint", self._score(), parts, current_language())

    def _score(self) -> str:
        return _("{right} of {total} right").format(right=self.right, total=self.answered)

    def _next_problem(self) -> Posed:
        history, today = self.memory.history, record.now().date()
        due = [(review, topic) for topic in self.topics for review in history.due(topic.name, today)]
        ready = [(review, topic) for review, topic in due if topic.name not in self._recent]
        topic = min(ready, key=lambda pair: pair[0].due)[1] if ready else self._least_sure()
        self._review = next(iter(history.due(topic.name, today)), None)
        posed = self._pose(topic, self.level or (self._review or history.mastery[topic.name]).level)
        self._recent.append(topic.name)
        self._seen.add(posed.code)
        return posed

    def _least_sure(self) -> Topic:
        history, topics = self.memory.history, self.topics
        unsure = [topic for topic in topics if not history.mastery[topic.name].is_full]
        if not self.chosen:
            later = [topic for topic in unsure if topic.lesson.name not in (history.lessons_to_skip or [])]
            studied = [topic for topic in topics if topic.lesson.name in self.studied]
            unsure = [topic for topic in unsure if topic.lesson.name in self.studied] or later[:IN_TURN]
            topics = studied if len(studied) >= IN_TURN else topics[:IN_TURN]
        candidates = next(filter(None, map(self._rested, (unsure, topics))), None)
        if not candidates:
            return min(topics, key=lambda topic: topic.name == self._recent[-1])
        # The lowest level first, and of those a few in the course's order, so that each soon has its next turn.
        lowest = sorted(candidates, key=lambda topic: history.mastery[topic.name].passed)
        return self.random.choice(lowest[:IN_TURN] if unsure else candidates)

    def _rested(self, topics: list[Topic]) -> list[Topic]:
        return [topic for topic in topics if topic.name not in self._recent]

    def _pose(self, topic: Topic, level: int) -> Posed:
        """A new problem, and for a review one that would show the mistake again, at the nearest level that can."""
        mistake = self._review.mistake if self._review else ""
        for near in [level] if self.level else sorted(LEVELS, key=lambda other: abs(other - level)):
            for _draw in range(DRAWS_FOR_A_MISTAKE):
                posed = pose(topic, near, self.random)
                if posed.code not in self._seen and (not mistake or mistake in posed.testable):
                    return posed
        if self.level:
            self._review = None  # it waits for a level that can show it
        return pose(topic, level, self.random)

    def _remember(self, posed: Posed, judgement: Judgement | None) -> None:
        if judgement and judgement.is_right:
            tested = sorted({*posed.wrong, *([self._review.mistake] if self._review else [])})
            answer = " ".join(map(str, judgement.typed.tokens))
            self.memory.add(Answered(posed.topic.name, posed.level, True, answer=answer, tested=tested))
        else:
            mistake = judgement and judgement.mistake
            self.memory.add(Answered(posed.topic.name, posed.level, False, mistake=mistake or ""))
