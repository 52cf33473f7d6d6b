"""The options of a multiple-choice question: one right, and no way to tell which but to work it out."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import zip_longest
from random import Random

from tensorkata_course.practising.answers import Answer
from tensorkata_course.practising.problems import Posed
from tensorkata_course.quiz.habits import Habits, finite_numbers
from tensorkata_course.quiz.near_misses import near_miss, poured
from tensorkata_course.skills import ERROR

OPTIONS = 5
PADDINGS = 24
TRIES = 30


def options_of(posed: Posed, habits: Habits, random: Random) -> list[Answer]:
    """Shuffled. `posed.right` is among them, and no other right answer is.

    Each misconception is one step from the right answer, so the right one would be the most like the others. Of many
    ways to pad them, we take the one that puts the right answer nearest to a place drawn at random in that ranking.
    """
    needed = [posed.right, *(_nested_alike(answer, posed.right) for answer in posed.wrong.values())]
    needed += _other_kinds(needed, posed, habits, random)
    paddings = [_padded(needed, posed, habits, random) for _number in range(PADDINGS)]
    place = random.random()
    options = min(paddings, key=lambda padded: (-len(padded), _distance_from(place, padded)))
    return random.sample(options, len(options))


def _nested_alike(answer: Answer, right: Answer) -> Answer:
    """An author need not nest a mistake's answer, since brackets are never compared."""
    is_comparable = len(answer.tokens) == len(right.tokens) and not answer.has_words and not right.has_words
    return poured(answer.tokens, right) if is_comparable else answer


def _kind(answer: Answer) -> str:
    return answer.value if isinstance(answer.value, str) else "with words" if answer.has_words else "only numbers"


def _other_kinds(options: Sequence[Answer], posed: Posed, habits: Habits, random: Random) -> list[Answer]:
    """One answer of each kind that the skill has, such as `error`, or that it is on offer would be a hint."""
    skill, found = posed.topic.skill, {_kind(option): option for option in options}
    given = len(found)
    refusal = [Answer(ERROR)] if skill.form == "value" and ERROR in skill.words else []
    for answer in [*refusal, *random.sample(habits.answers, len(habits.answers))]:
        is_half_right = isinstance(answer.value, str) and answer.value in posed.right.tokens
        if _kind(answer) not in found and not is_half_right and _is_new(answer, options, posed):
            found[_kind(answer)] = answer
    return list(found.values())[given:]


def _is_new(answer: Answer, options: Sequence[Answer], posed: Posed) -> bool:
    return not any(map(answer.is_like, [*options, *posed.also_right]))


def _padded(needed: Sequence[Answer], posed: Posed, habits: Habits, random: Random) -> list[Answer]:
    """The right answer stays first. The near misses gather round one option, which is as often a wrong one."""
    options = list(needed)
    centres = [option for option in options if not isinstance(option.value, str)]
    if not centres:
        return options
    centre = random.choice(centres)
    for attempt in range(TRIES):
        if len(options) >= OPTIONS:
            break
        start = centre if attempt < TRIES // 3 else random.choice(options)
        if not isinstance(start.value, str) and _is_new(
            miss := near_miss(start, posed, habits, random), options, posed
        ):
            options.append(miss)
            centre = random.choice((centre, miss))
    return options


def _distance_from(place: float, options: Sequence[Answer]) -> float:
    return sum(abs(_place_of_first(options, gap) - place) for gap in (_gap_in_place, _gap_in_any_order, _gap_in_size))


def _place_of_first(options: Sequence[Answer], gap: Callable[[Answer, Answer], float]) -> float:
    """Near 0 if it is the most like the others, and near 1 if it is the least. A lone word is like nothing."""
    rivals = [options[0], *(option for option in options[1:] if not isinstance(option.value, str))]
    totals = [sum(gap(one, other) for other in rivals if other is not one) for one in rivals]
    return (sum(total < totals[0] for total in totals) + totals.count(totals[0]) / 2) / len(totals)


def _gap_in_place(one: Answer, other: Answer) -> float:
    return sum(str(mine) != str(theirs) and mine != theirs for mine, theirs in zip_longest(one.tokens, other.tokens))


def _gap_in_any_order(one: Answer, other: Answer) -> float:
    mine, theirs = Counter(finite_numbers(one.tokens)), Counter(finite_numbers(other.tokens))
    return len(one.tokens) + len(other.tokens) - 2 * (mine & theirs).total()


def _gap_in_size(one: Answer, other: Answer) -> float:
    pairs = zip_longest(finite_numbers(one.tokens), finite_numbers(other.tokens), fillvalue=0)
    return sum(abs(mine - theirs) for mine, theirs in pairs)
