"""Decide, from plain data alone, whether an answer is right, and if not, which mistake it makes."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from tensorkata_grader.compare import Difference, difference, identical, same
from tensorkata_grader.exercise import Case
from tensorkata_grader.key import Key, Outcomes
from tensorkata_grader.outcome import Outcome, Report, Stop
from tensorkata_grader.trial import examine

Status = Literal["passed", "failed", "not_attempted"]
Problem = Stop | Difference | Literal["raised", "not_refused", "wrong_error", "changed", "printed", "none"]


@dataclass(frozen=True)
class Verdict:
    """`case`, `expected` and `actual` describe the first failure. They are withheld when its case is `hidden`."""

    exercise: str
    status: Status
    max_score: int
    tried: int = 0
    is_prediction: bool = False
    problem: Problem | None = None
    mistake: str | None = None
    hidden: bool = False
    case: Case | None = None
    expected: Outcome | None = None
    actual: Outcome | None = None

    @property
    def score(self) -> int:
        return self.max_score if self.status == "passed" else 0


def judge_answer(key: Key, answer: Any) -> Verdict:
    """Try `answer` in this process."""
    return decide(key, examine(key.trial, answer))


def decide(key: Key, report: Report) -> Verdict:
    trial = key.trial
    failed = Verdict(trial.id, "failed", key.points, key.public, trial.is_prediction)
    if report.fatal is not None:
        return replace(failed, problem=report.fatal.stopped or "cell_failed", actual=report.fatal)
    outcomes = report.outcomes[: len(key.expected)]
    problems = [_problem(key, at, outcome) for at, outcome in enumerate(outcomes)]
    if len(outcomes) == len(key.expected) and not any(problems):
        return replace(failed, status="passed")
    if report.untouched:
        return replace(failed, status="not_attempted")
    first = next((at for at, problem in enumerate(problems) if problem), None)
    if first is None:
        return replace(failed, problem="crashed")

    failed = replace(failed, problem=problems[first], mistake=_diagnose(key, outcomes, problems))
    if first >= key.public:
        return replace(failed, hidden=True)
    case = None if trial.is_prediction else trial.cases[first]
    return replace(failed, case=case, expected=key.expected[first], actual=outcomes[first])


def _problem(key: Key, at: int, actual: Outcome) -> Problem | None:
    expected = key.expected[at]
    if actual.stopped:
        return actual.stopped
    if actual.error and not expected.error:
        return "raised"
    if expected.error and not actual.refused:
        return "wrong_error" if actual.error else "not_refused"
    if actual.changed:
        return "changed"
    found = None if expected.error else difference(expected.value, actual.value)
    if found is None or (key.judge and _helper_says(key, key.judge, at, expected.value, actual.value)):
        return None
    if actual.value is None and not key.trial.is_prediction:
        if actual.printed.strip():
            return "printed"
        # Where None is sometimes the right answer, it is a wrong answer and not a forgotten `return`.
        if not any(outcome.value is None and not outcome.error for outcome in key.expected):
            return "none"
    return found


def _helper_says(key: Key, function: str, at: int, *observed: Any) -> bool:
    """Put a question to a judge or a telltale. They need not guard against odd values: raising means no."""
    ask, given = key.trial.helper(function), key.trial.arguments(key.trial.cases[at])
    try:
        return bool(ask(*observed, *given.args, **given.kwargs))
    except Exception:
        return False


def _diagnose(key: Key, outcomes: Outcomes, problems: list[Problem | None]) -> str | None:
    """Name a mistake only if the answer behaves like it on every case: a wrong diagnosis is worse than none."""
    failing = [at for at, problem in enumerate(problems) if problem]
    for name in key.mistakes:
        if name in key.telltales:
            if all(_helper_says(key, key.telltales[name], at, outcomes[at]) for at in failing):
                return name
            continue
        theirs = key.mistakes[name]
        if len(theirs) == len(outcomes) and all(
            _alike(key, at, theirs[at], outcomes[at], problems[at]) for at in [*failing, *range(len(outcomes))]
        ):
            return name
    return None


def _alike(key: Key, at: int, theirs: Outcome, ours: Outcome, problem: Problem | None) -> bool:
    if problem is None:
        return _problem(key, at, theirs) is None
    if theirs.stopped or ours.stopped:
        return theirs.stopped == ours.stopped
    if theirs.error or ours.error:
        return theirs.error == ours.error or (theirs.refused and ours.refused)
    if (theirs.changed is None) != (ours.changed is None):
        return False
    if identical(theirs.value, ours.value):
        return True
    # In code, 3 for 3.0 may be what tells two mistakes apart. In a prediction it is only spelling.
    if same(theirs.value, ours.value) and (key.trial.is_prediction or same(ours.value, theirs.value)):
        return True
    return key.judge is not None and _helper_says(key, key.judge, at, theirs.value, ours.value)
