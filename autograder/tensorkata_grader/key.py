"""The answer key: an exercise worked out into data, which is all that judging needs."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from random import Random

from tensorkata_grader.classes import public_methods
from tensorkata_grader.exercise import Case, Exercise, Prediction
from tensorkata_grader.outcome import Outcome
from tensorkata_grader.plain import snapshot
from tensorkata_grader.source import show_call
from tensorkata_grader.trial import Trial, examine, run_reference

Outcomes = tuple[Outcome, ...]


@dataclass(frozen=True)
class Key:
    """`trial.cases[:public]` are the cases that every learner sees; the rest come from a class's secret seed."""

    trial: Trial
    points: int
    public: int
    expected: Outcomes
    mistakes: Mapping[str, Outcomes]
    telltales: dict[str, str]
    judge: str | None = None


class _MistakeOutcomes(Mapping[str, Outcomes]):
    """Runs each known mistake when it is first asked for: a right answer never needs them."""

    def __init__(self, trial: Trial, exercise: Exercise) -> None:
        self._trial = trial
        self._mistakes = exercise.known_mistakes
        self._known: dict[str, Outcomes] = {}

    def __getitem__(self, name: str) -> Outcomes:
        if name not in self._known:
            self._known[name] = examine(self._trial, self._mistakes[name].solution, with_operands=False).outcomes
        return self._known[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._mistakes)

    def __len__(self) -> int:
        return len(self._mistakes)


def make_key(exercise: Exercise | Prediction, *, support: str = "", stub: str = "", seed: str | None = None) -> Key:
    """Work out `exercise`. With a `seed`, cases drawn from it follow the public ones."""
    if isinstance(exercise, Prediction):
        wrong = {name: (Outcome(snapshot(value)),) for name, value in exercise.mistakes.items()}
        right = Outcome(snapshot(exercise.reference()))
        return Key(Trial(exercise.id, stub=stub), exercise.points, 1, (right,), wrong, {})

    cases = list(exercise.cases(Random(exercise.id)))
    if not cases:
        raise ValueError(f"{exercise.id} has no cases")
    public = len(cases)
    if seed is not None:
        cases += _hidden_cases(exercise, cases, seed)
    trial = Trial(
        id=exercise.id,
        cases=tuple(cases),
        support=support,
        stub=stub,
        probe=exercise.probe,
        forbidden=tuple(exercise.forbidden),
        max_steps=exercise.max_steps,
        mutates=exercise.mutates,
        part_of=exercise.part_of,
        methods=_methods_of_step(exercise, cases),
    )
    expected = run_reference(trial, exercise.reference)
    for case, outcome in zip(cases, expected, strict=False):
        if outcome.error and not outcome.refused:
            raise ValueError(f"the reference fails {show_call(exercise.id, case)}: {outcome.error}: {outcome.message}")
    telltales = {name: mistake.telltale for name, mistake in exercise.known_mistakes.items() if mistake.telltale}
    return Key(trial, exercise.points, public, expected, _MistakeOutcomes(trial, exercise), telltales, exercise.judge)


def _methods_of_step(exercise: Exercise, cases: list[Case]) -> tuple[str, ...]:
    if exercise.part_of is None:
        return ()
    if not isinstance(exercise.reference, type) or not all(case.observed for case in cases):
        raise ValueError(f"{exercise.id} is part of a class, so its reference is a class and its cases are scripts")
    return public_methods(exercise.reference)


def _hidden_cases(exercise: Exercise, public: list[Case], seed: str) -> list[Case]:
    known = {show_call(exercise.id, case) for case in public}
    drawn = exercise.cases(Random(f"{seed}/{exercise.id}"))
    return [case for case in drawn if show_call(exercise.id, case) not in known]
