"""How like the other options one is, to someone who has not read the code."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import combinations, pairwise, zip_longest
from operator import ne
from typing import Any

from tensorkata_course.practising.answers import Answer
from tensorkata_course.quiz.habits import finite_numbers


def places_of_first(options: Sequence[Answer]) -> list[float]:
    """By each of three measures: near 0 if it is the most like the others, and near 1 if it is the least."""
    rivals = [options[0], *(option for option in options[1:] if not isinstance(option.value, str))]
    # As texts, since nan equals nothing.
    texts = [[str(token).removesuffix(".0") for token in rival.tokens] for rival in rivals]
    return [
        _place_of_first(texts, _differences),
        _place_of_first([Counter([*each, *pairwise(["", *each, ""])]) for each in texts], _unshared),
        _place_of_first([finite_numbers(rival.tokens) for rival in rivals], _distance),
    ]


def _place_of_first(items: Sequence[Any], gap: Callable[[Any, Any], float]) -> float:
    totals = [0.0] * len(items)
    for one, other in combinations(range(len(items)), 2):
        between = gap(items[one], items[other])
        totals[one] += between
        totals[other] += between
    return (sum(total < totals[0] for total in totals) + totals.count(totals[0]) / 2) / len(totals)


def _differences(one: list[str], other: list[str]) -> float:
    return sum(map(ne, one, other)) + abs(len(one) - len(other))


def _unshared(one: Counter[object], other: Counter[object]) -> float:
    """Numbers, and pairs of neighbours, wherever they stand."""
    return sum(abs(one.get(piece, 0) - other.get(piece, 0)) for piece in one.keys() | other.keys())


def _distance(one: list[float], other: list[float]) -> float:
    return sum(abs(mine - theirs) for mine, theirs in zip_longest(one, other, fillvalue=0))
