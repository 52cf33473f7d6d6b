"""Cases beyond a key's own, to confirm a finding and to find a smaller failure. They never decide a grade.

They come from the exercise's own generator, so they are valid inputs. Cutting a case down could make one that is not.
"""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random

from tensorkata_grader.exercise import Case, Exercise
from tensorkata_grader.key import Key
from tensorkata_grader.outcome import Outcome
from tensorkata_grader.source import show, show_call
from tensorkata_grader.trial import run_reference

# One run of the generator for each range of draws. The first is the usual one, and the others give small cases.
RANGES = ((0.0, 1.0), *((0.15, 0.42), (0.0, 0.45), (0.0, 0.3), (0.0, 0.7)) * 4)
STRAYS = 0.15
ENOUGH_DRAWN = 1000
MOST_DRAWS = 50_000
# An exercise with many cases has cheap ones, and can afford more.
FEWEST_CASES, MANY_CASES, MOST_CASES = 24, 60, 280
MOST_STEPS, REPEATED = 20_000, 3
WORD = re.compile(r"\d+\.\d+|\w+|[\[(]")


@dataclass(frozen=True)
class Fresh:
    """`key` has the fresh cases, smallest first. `chosen` are the public calls that the author wrote out."""

    key: Key
    chosen: frozenset[str] | None


class _Skewed(Random):
    def __init__(self, seed: str, bounds: tuple[float, float]) -> None:
        super().__init__(seed)
        self._bounds, self._draws = bounds, 0

    def random(self) -> float:
        self._draws += 1
        if self._draws > MOST_DRAWS:
            raise OverflowError
        low, high = (0, 1) if super().random() < STRAYS else self._bounds
        return low + (high - low) * super().random()

    def _randbelow(self, limit: int) -> int:
        return int(self.random() * limit)


def size_of(case: Case) -> float:
    """How much there is to take in: the items, and how large the numbers are. The first argument's count most."""
    size = 0.0
    arguments = [show(argument, exact=True) for argument in (*case.args, *case.kwargs.values())]
    for at, text in enumerate([case.statements, *case.observed] if case.observed else arguments):
        words = WORD.findall(text)
        numbers = (int(word[:12]) for word in words if word.isdecimal())
        size += len(words) + sum(number.bit_length() + min(number, 8) for number in numbers) / (24 if at else 6)
    return size


def fresh_cases(exercise: Exercise, public: Key) -> Fresh:
    known = {show_call("", case) for case in public.trial.cases}
    usual, small, chosen = dict[str, Case](), dict[str, Case](), set(known)
    for run, bounds in enumerate(RANGES[: max(ENOUGH_DRAWN // len(known), 4)]):
        with suppress(Exception):  # a generator that waits for a rare draw may never get it
            drawn = {show_call("", case): case for case in exercise.cases(_Skewed(f"{exercise.id} {run}", bounds))}
            chosen &= drawn.keys()
            (small if run else usual).update((call, case) for call, case in drawn.items() if call not in known)
    count = min(2 * len(known), MOST_CASES) if len(known) > MANY_CASES else max(len(known), FEWEST_CASES)
    picked = dict(list(usual.items())[: count // 3])
    by_size = sorted((item for item in small.items() if item[0] not in picked), key=lambda item: size_of(item[1]))
    # The smallest, and a spread of the others, since a fault may need some size to show.
    room = count - len(picked)
    rest = by_size[room // 2 :]
    picked |= dict(by_size[: room // 2] + rest[:: max(2 * len(rest) // room, 1)][: room // 2])
    trial = replace(public.trial, cases=tuple(sorted(picked.values(), key=size_of)))
    outcomes = zip(trial.cases, run_reference(trial, exercise.reference), strict=False)
    sound = [(case, outcome) for case, outcome in outcomes if outcome.refused or not outcome.error]
    return Fresh(_with_repeats(public, sound), frozenset(chosen))


def repeated_cases(public: Key) -> Fresh:
    """All that can be had without the reference."""
    return Fresh(_with_repeats(public, []), None)


def _with_repeats(public: Key, drawn: list[tuple[Case, Outcome]]) -> Key:
    """The first public cases come again, to show whether an answer keeps something from call to call."""
    cases, expected = zip(*drawn, *zip(public.trial.cases[:REPEATED], public.expected, strict=False), strict=True)
    trial = replace(public.trial, cases=cases, max_steps=public.trial.max_steps or MOST_STEPS)
    return replace(public, trial=trial, public=len(cases), expected=expected, mistakes={}, telltales={})
