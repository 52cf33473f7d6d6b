"""Choose a quiz's skills and levels, then draw each version's problems."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import TypeVar

from tensorkata_course.language import _
from tensorkata_course.practising.problems import Posed, Topic, pose
from tensorkata_course.sources.faults import SourceError

# After so many draws in a row with nothing new, a skill has run out of problems at that level.
MOST_MISSES = 100

Item = TypeVar("Item")
Slot = tuple[Topic, int]


@dataclass(frozen=True)
class Quiz:
    seed: str
    versions: list[list[Posed]]

    @property
    def problems(self) -> list[Posed]:
        return [posed for version in self.versions for posed in version]

    @property
    def topics(self) -> list[Topic]:
        return list(dict.fromkeys(posed.topic for posed in self.versions[0]))

    def repeats(self) -> Counter[str]:
        """By skill, how many problems are the same as an earlier one."""
        different = {(posed.topic.name, posed.code) for posed in self.problems}
        return Counter(posed.topic.name for posed in self.problems) - Counter(name for name, _code in different)


def generator(*parts: str | int) -> Random:
    """`Random` hashes a text with SHA-512, so this is the same in every process."""
    return Random(json.dumps(parts))


def draw_quiz(
    slots: Sequence[Slot], versions: int, seed: str, is_usable: Callable[[Posed], bool] = lambda posed: True
) -> Quiz:
    """A version depends only on those before it, so more can be added."""
    stock = _Stock(is_usable)
    return Quiz(seed, [stock.version(slots, generator(seed, "version", number)) for number in range(versions)])


def plan(topics: Sequence[Topic], levels: Sequence[int], count: int, seed: str) -> list[Slot]:
    """Evenly over lessons, then over each one's skills, then over levels, for each skill and for the whole."""
    random = generator(seed, "plan")
    lessons: dict[str, list[Topic]] = defaultdict(list)
    for topic in topics:
        lessons[topic.lesson.name].append(topic)
    slots, total = [], Counter[int]()
    for skills, share in _shares(list(lessons.values()), count, random):
        for topic, times in _shares(skills, share, random):
            rounds, rest = divmod(times, len(levels))
            rarest = sorted(random.sample(levels, len(levels)), key=total.__getitem__)[:rest]
            total.update(rarest)
            slots += [(topic, level) for level in sorted([*levels] * rounds + rarest)]
    return slots


def _shares(items: Sequence[Item], count: int, random: Random) -> list[tuple[Item, int]]:
    each, rest = divmod(count, len(items))
    lucky = random.sample(range(len(items)), rest)
    return [(item, each + (at in lucky)) for at, item in enumerate(items)]


class _Stock:
    """Hands out new problems while a skill has any, and after that the least used."""

    def __init__(self, is_usable: Callable[[Posed], bool]) -> None:
        self._is_usable = is_usable
        self._met: dict[Slot, dict[str, Posed]] = defaultdict(dict)
        self._uses: dict[Topic, Counter[str]] = defaultdict(Counter)
        self._run_out: set[Slot] = set()

    def version(self, slots: Sequence[Slot], random: Random) -> list[Posed]:
        problems: list[Posed] = []
        uses_here: dict[Topic, Counter[str]] = defaultdict(Counter)
        for topic, level in slots:
            posed = self._new(topic, level, random) or self._least_used(topic, level, uses_here[topic])
            self._uses[topic][posed.code] += 1
            uses_here[topic][posed.code] += 1
            problems.append(posed)
        return problems

    def _new(self, topic: Topic, level: int, random: Random) -> Posed | None:
        for _miss in range(0 if (topic, level) in self._run_out else MOST_MISSES):
            if self._is_usable(posed := pose(topic, level, random)):
                self._met[topic, level].setdefault(posed.code, posed)
                if posed.code not in self._uses[topic]:
                    return posed
        self._run_out.add((topic, level))
        return None

    def _least_used(self, topic: Topic, level: int, uses_here: Counter[str]) -> Posed:
        if not (met := self._met[topic, level]):
            message = _("`{skill}` drew no problem of level {level} whose answer this format can hold")
            raise SourceError(topic.fault(message.format(skill=topic.skill.id, level=level)))
        uses = self._uses[topic]
        return met[min(met, key=lambda code: (uses_here[code], uses[code]))]
