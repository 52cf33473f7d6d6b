"""One problem after another. A widget and a terminal both show a sitting, and neither decides anything."""

from abc import ABC, abstractmethod
from random import Random

from tensorkata_course.card import Card
from tensorkata_course.practising.cards import verdict_card
from tensorkata_course.practising.memory import Memory
from tensorkata_course.practising.problems import Posed
from tensorkata_course.practising.typed import Judgement, judge

GIVING_UP = ("?", "？")


class Sitting(ABC):
    """`posed` is None once it is over. `verdict` is None while the problem waits for its answer."""

    def __init__(self, memory: Memory, random: Random) -> None:
        self.memory, self.random = memory, random
        self.posed: Posed | None = None
        self.verdict: Card | None = None
        self.answered = self.right = 0

    @abstractmethod
    def _next_problem(self) -> Posed | None: ...

    @abstractmethod
    def _remember(self, posed: Posed, judgement: Judgement | None) -> None: ...

    @abstractmethod
    def status(self) -> str:
        """A line on where the learner stands."""

    @abstractmethod
    def summary(self) -> Card: ...

    def advance(self) -> None:
        self.posed, self.verdict = self._next_problem(), None

    def answer(self, text: str) -> None:
        """A text that cannot be read raises UserError, and the problem stays open."""
        assert self.posed and not self.verdict
        judgement = None if text.strip() in GIVING_UP else judge(self.posed, text)
        self.verdict = verdict_card(self.posed, judgement)
        self.answered += 1
        self.right += bool(judgement and judgement.is_right)
        self._remember(self.posed, judgement)
