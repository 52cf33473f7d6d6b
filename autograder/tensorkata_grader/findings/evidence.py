"""What findings are drawn from, and what they are."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from tensorkata_grader.compare import same
from tensorkata_grader.exercise import Case
from tensorkata_grader.findings.terms import Terms, terms_of
from tensorkata_grader.judging import Problem, helper_says, problem_with
from tensorkata_grader.key import Key
from tensorkata_grader.outcome import Outcome, Report
from tensorkata_grader.plain import Facts
from tensorkata_grader.source import show_call

Kind = Literal["mistake", "region", "pattern", "clause", "error", "repair"]
Origin = Literal["public", "hidden", "fresh"]


@dataclass(frozen=True)
class Finding:
    """`form` names the sentence that says it, and `values` fill that in. They hold nothing of a hidden case."""

    kind: Kind
    form: str
    values: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Observation:
    """One call of the answer: on the case at `at` of `key`."""

    key: Key
    at: int
    actual: Outcome
    problem: Problem | None
    origin: Origin

    @property
    def case(self) -> Case:
        return self.key.trial.cases[self.at]

    @property
    def expected(self) -> Outcome:
        return self.key.expected[self.at]

    @property
    def has_values(self) -> bool:
        return not (self.expected.error or self.actual.error or self.actual.stopped)

    @cached_property
    def call(self) -> str:
        return show_call(self.key.trial.id, self.case)

    @cached_property
    def terms(self) -> Terms:
        return terms_of(self.key.trial, self.case)

    def is_right_in(self, part: int | str, value: Any) -> bool:
        """Whether one part of `value` would pass, were all the others right."""
        right = self.expected.value
        if same(right[part], value[part]):
            return True
        if self.key.judge is None:
            return False
        mixed = Facts(right) if isinstance(right, dict) else list(right)
        mixed[part] = value[part]  # type: ignore[index]
        return helper_says(self.key, self.key.judge, self.at, right, mixed)


def observe(key: Key, report: Report, *, fresh: bool = False) -> list[Observation]:
    seen = []
    for at, outcome in enumerate(report.outcomes[: len(key.expected)]):
        origin: Origin = "fresh" if fresh else "public" if at < key.public else "hidden"
        seen.append(Observation(key, at, outcome, problem_with(key, at, outcome), origin))
    return seen


def parts_of(key: Key) -> dict[str, int | str]:
    """If every right result is a record of the same few fields: the key of each, by its name as code."""
    values = [outcome.value for outcome in key.expected if not outcome.error]
    if len(values) < 3:
        return {}
    if all(isinstance(value, Facts) for value in values):
        return {name: name for name in values[0] if all(name in value for value in values)}
    if all(type(value) is tuple and len(value) == len(values[0]) for value in values) and 2 <= len(values[0]) <= 5:
        return {f"result[{at}]": at for at in range(len(values[0]))}
    return {}


def has_parts(expected: Any, actual: Any) -> bool:
    if isinstance(expected, Facts):
        return isinstance(actual, Facts) and next(iter(expected), None) in actual
    return type(expected) is tuple and type(actual) in (tuple, list) and len(actual) == len(expected)
