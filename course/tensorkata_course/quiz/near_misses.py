"""An answer with one slip in it, which still looks like an answer to its problem."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from tensorkata_course.practising.answers import Answer, Token
from tensorkata_course.practising.problems import Posed
from tensorkata_course.quiz.habits import Habits, finite_numbers


def near_miss(answer: Answer, posed: Posed, habits: Habits, random: Random) -> Answer:
    """It may happen to be right, or unchanged: the caller checks."""
    tokens = list(answer.tokens)
    if not tokens:
        return answer
    at = random.randrange(len(tokens))
    if habits.is_order or (len(tokens) > 1 and random.random() < 0.3):
        other = random.choice([place for place, token in enumerate(tokens) if _sort(token) == _sort(tokens[at])])
        tokens[at], tokens[other] = tokens[other], tokens[at]
    else:
        tokens[at] = random.choice(_stand_ins(answer, at, posed, habits) or [tokens[at]])
    return poured(tokens, answer)


def _sort(token: Token) -> type:
    return float if type(token) is int else type(token)


def _stand_ins(answer: Answer, at: int, posed: Posed, habits: Habits) -> Sequence[Token]:
    token = answer.tokens[at]
    if isinstance(token, bool):
        return [not token]
    if posed.topic.skill.form == "line" and _sort(token) is float and _sorts(answer).count(float) == 1:
        return [number for number, line in enumerate(posed.code.split("\n"), 1) if line.strip()]
    own = [posed.right, *posed.wrong.values()]
    if isinstance(token, str) or answer.has_words:
        return [other.tokens[at] for other in [*own, *habits.answers] if _sorts(other) == _sorts(answer)]
    numeric = [other.tokens for other in own if not other.has_words]
    known = [each for tokens in numeric for each in tokens if not isinstance(each, bool)]
    in_place = [tokens[at] for tokens in numeric if len(tokens) == len(answer.tokens)]
    # Within what the skill's answers span, or a size could be -1.
    numbers = [*finite_numbers(known), *habits.span]
    low, high = min(numbers), max(numbers)
    step = 1 if float(token).is_integer() else 0.25
    slips = [token + times * step for times in (-2, -1, 1, 2)]
    return [*known, *in_place, *(slip for slip in slips if low <= slip <= high)]


def _sorts(answer: Answer) -> list[type]:
    return list(map(_sort, answer.tokens))


def poured(tokens: Sequence[Token], mould: Answer) -> Answer:
    """The tokens, nested as those of `mould` are."""
    return Answer(_filled(mould.value, iter(tokens)))


def _filled(value: Any, tokens: Iterator[Token]) -> Any:
    if isinstance(value, list | tuple):
        return type(value)([_filled(item, tokens) for item in value])
    return next(tokens)
