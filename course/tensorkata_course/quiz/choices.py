"""The options of a multiple-choice question: one right, and as little as possible to tell which but working it out."""

from collections.abc import Sequence
from random import Random

from tensorkata_course.practising.answers import Answer
from tensorkata_course.practising.problems import Posed
from tensorkata_course.quiz.habits import Habits
from tensorkata_course.quiz.likeness import places_of_first
from tensorkata_course.quiz.near_misses import near_miss, poured
from tensorkata_course.skills import ERROR

OPTIONS, MOST_OPTIONS = 5, 7
PADDINGS = 12
TRIES = 30
NEAR_ENOUGH = 0.15


def options_of(posed: Posed, habits: Habits, random: Random) -> list[Answer]:
    """Shuffled. `posed.right` is among them, and no other right answer is."""
    needed = [posed.right, *(_nested_alike(answer, posed.right) for answer in posed.wrong.values())]
    needed += _other_kinds(needed, posed, habits, random)
    if isinstance(posed.right.value, str):
        options = _padded(needed, OPTIONS, posed, habits, random)
    else:
        options = _disguised(needed, posed, habits, random)
    return random.sample(options, len(options))


def _disguised(needed: list[Answer], posed: Posed, habits: Habits, random: Random) -> list[Answer]:
    """Each misconception is one step from the right answer, which would so be the most like the others.

    We draw its place in that ranking, and look for near misses that put it there. Where the misconceptions leave no
    room to move it from the top, the question gets an option or two more.
    """
    place, options = random.random(), needed
    for size in range(OPTIONS, MOST_OPTIONS + 1):
        tried = []
        for _number in range(PADDINGS if size > len(needed) else 1):
            padded = _padded(needed, size, posed, habits, random)
            places = places_of_first(padded)
            stands_out = min(places) <= 1 / sum(not isinstance(each.value, str) for each in padded) < place
            distance = sum(abs(each - place) for each in places) / len(places)
            tried.append((len(padded) < size, stands_out, distance, padded))
            if len(padded) >= size and not stands_out and distance < NEAR_ENOUGH:
                break
        is_short, stands_out, _distance, options = min(tried, key=lambda trial: trial[:3])
        if is_short or not stands_out:
            break
    return options


def _nested_alike(answer: Answer, right: Answer) -> Answer:
    """An author need not nest a mistake's answer, since brackets are never compared."""
    is_comparable = len(answer.tokens) == len(right.tokens) and not answer.has_words and not right.has_words
    return poured(answer.tokens, right) if is_comparable else answer


def _kind(answer: Answer) -> str:
    return answer.value if isinstance(answer.value, str) else "with words" if answer.has_words else "only numbers"


def _other_kinds(options: Sequence[Answer], posed: Posed, habits: Habits, random: Random) -> list[Answer]:
    """One answer of each kind that the skill has, such as `error`: otherwise, that it is on offer would be a hint."""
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


def _padded(needed: Sequence[Answer], size: int, posed: Posed, habits: Habits, random: Random) -> list[Answer]:
    """The right answer stays first. The near misses gather round one option, which may well be a wrong one."""
    options = list(needed)
    if not (starts := [option for option in options if not isinstance(option.value, str)]):
        return options
    centre = random.choice(starts)
    for attempt in range(TRIES):
        if len(options) >= size:
            break
        miss = near_miss(centre if attempt < TRIES // 3 else random.choice(starts), posed, habits, random)
        if _is_new(miss, options, posed):
            options.append(miss)
            starts.append(miss)
            centre = random.choice((centre, miss))
    return options
