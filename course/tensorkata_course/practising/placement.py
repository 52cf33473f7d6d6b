"""The placement test: a problem for each lesson, unless one that builds on the lesson has been solved."""

from dataclasses import dataclass
from random import Random

from tensorkata_course.card import Card, CardPart, Label, Sentence
from tensorkata_course.language import _, current_language
from tensorkata_course.practising.memory import Memory
from tensorkata_course.practising.problems import Posed, Topic, pose
from tensorkata_course.practising.record import Placed
from tensorkata_course.practising.selection import find_topics
from tensorkata_course.practising.sitting import Sitting
from tensorkata_course.practising.typed import Judgement
from tensorkata_course.skills import ERROR
from tensorkata_course.sources.catalogue import built_in_lessons

LEVEL = 2


@dataclass(frozen=True)
class Probe:
    """`needs` has the earlier lessons without whose idea the problem cannot be solved."""

    skill: str
    needs: tuple[str, ...] = ()


# Lessons 12 and 17 are projects, which no short problem can stand for.
PROBES = [
    Probe("view_strides_or_error", needs=("01_tensors", "02_strides")),
    Probe("strides_and_offset", needs=("01_tensors",)),
    Probe("element_in_storage"),
    Probe("strided_elements"),
    Probe("expanded_strides"),
    Probe("broadcast_values"),
    Probe("carry_structure", needs=("07_scan",)),
    Probe("scan_outputs"),
    Probe("valid_order", needs=("09_backward_loop",)),
    Probe("chain_gradient"),
    Probe("broadcast_gradient"),
    Probe("indexed_writes"),
    Probe("softmax_values"),
    Probe("gradient_after_writes"),
    Probe("head_elements"),
]


class Placement(Sitting):
    def __init__(self, memory: Memory, random: Random) -> None:
        super().__init__(memory, random)
        self._waiting = [(find_topics([probe.skill])[0], probe.needs) for probe in PROBES]
        self._missed: set[str] = set()
        self._shown_by: dict[str, Topic] = {}
        self.advance()

    def status(self) -> str:
        number = self.answered + (self.verdict is None)
        message = _("Placement test · problem {number}, of {most} at most")
        return message.format(number=number, most=self.answered + len(self._waiting))

    def _next_problem(self) -> Posed | None:
        """Never one whose answer is `error`, which anyone might guess."""
        while self._waiting:
            if (posed := pose(self._waiting[0][0], LEVEL, self.random)).right.value != ERROR:
                return posed
        return None

    def _remember(self, posed: Posed, judgement: Judgement | None) -> None:
        topic, needs = self._waiting.pop(0)
        if judgement and judgement.is_right:
            for lesson in {topic.lesson.name, *needs} - self._missed:
                self._shown_by.setdefault(lesson, topic)
        else:
            self._missed.add(topic.lesson.name)
        self._waiting = [each for each in self._waiting if each[0].lesson.name not in self._shown_by]
        if not self._waiting:
            self.memory.add(Placed(sorted(self._shown_by)))

    def summary(self) -> Card:
        language = current_language()
        if self._waiting:
            return Card("not_attempted", _("The test was not finished, so it gives no advice"), [], language)
        groups: dict[str, list[CardPart]] = {"missed": [], "shown": [], "project": []}
        for name, lesson in built_in_lessons().items():
            group, line = "missed" if name in self._missed else "project", lesson.title(language)
            if topic := self._shown_by.get(name):
                group = "shown"
                if topic.lesson is not lesson:
                    line += " " + _("(you used its idea in “{skill}”)").format(skill=topic.title)
            groups[group].append(Sentence(line))
        labels = {"missed": _("Take these"), "shown": _("You can skip these"), "project": _("Projects, not tested")}
        parts = [part for group, lines in groups.items() if lines for part in (Label(labels[group]), *lines)]
        caution = _("One problem says little about a whole lesson. If in doubt, practise that lesson at level 3.")
        return Card("hint", _("Which lessons to take"), [*parts, Sentence(caution)], language)
