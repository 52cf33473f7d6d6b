"""What a skill's answers look like, judged from a sample that is the same for every quiz."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from tensorkata_course.practising.answers import Answer, Token
from tensorkata_course.practising.cards import has_several_answers
from tensorkata_course.practising.problems import Posed, Topic, pose
from tensorkata_course.quiz.drawing import generator
from tensorkata_course.skills import LEVELS

SAMPLE = 10


@dataclass(frozen=True)
class Habits:
    """`answers` are right ones, and `span` is the least and the greatest number in them."""

    answers: list[Answer]
    span: tuple[float, float]
    has_fractions: bool
    is_one_number: bool
    is_order: bool
    brackets: str


def habits_of(topic: Topic) -> Habits:
    random = generator("sample", topic.name)
    sample = [pose(topic, level, random) for level in LEVELS for _number in range(SAMPLE)]
    answers = [posed.right for posed in sample]
    kinds = [type(answer.value) for answer in answers if not answer.has_words]
    numbers = finite_numbers([token for answer in answers for token in answer.tokens]) or [0]
    return Habits(
        answers,
        span=(min(numbers), max(numbers)),
        has_fractions=any(isinstance(number, float) for number in numbers),
        is_one_number=not topic.skill.words and all(map(asks_one_number, sample)),
        is_order=any(map(has_several_answers, sample)),
        brackets="()" if kinds.count(tuple) > kinds.count(list) else "[]",
    )


def asks_one_number(posed: Posed) -> bool:
    return all(map(is_one_number, [posed.right, *posed.also_right]))


def is_one_number(answer: Answer) -> bool:
    return type(answer.value) in (int, float) and math.isfinite(answer.value)


def finite_numbers(tokens: Sequence[Token]) -> list[float]:
    return [token for token in tokens if not isinstance(token, str | bool) and math.isfinite(token)]
