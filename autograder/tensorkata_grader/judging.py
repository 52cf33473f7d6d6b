"""Judge one call: what, if anything, is wrong with its outcome."""

from contextlib import suppress
from typing import Any, Literal

from tensorkata_grader.compare import Difference, difference
from tensorkata_grader.exercise import Broken, Case
from tensorkata_grader.key import Key
from tensorkata_grader.outcome import Outcome, Stop

Problem = Stop | Difference | Literal["raised", "not_refused", "wrong_error", "changed", "printed", "none"]


def problem_with(key: Key, at: int, actual: Outcome) -> Problem | None:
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
    if found is None or (key.judge and helper_says(key, key.judge, at, expected.value, actual.value)):
        return None
    if actual.value is None and not key.trial.is_prediction:
        if actual.printed.strip():
            return "printed"
        # Where None is sometimes the right answer, it is a wrong answer and not a forgotten `return`.
        if not any(outcome.value is None and not outcome.error for outcome in key.expected):
            return "none"
    return found


def helper_says(key: Key, function: str, at: int, *observed: Any) -> bool:
    """Put a question to a judge or a telltale. They need not guard against odd values: raising means no."""
    ask, given = key.trial.helper(function), key.trial.arguments(key.trial.cases[at])
    try:
        return bool(ask(*observed, *given.args, **given.kwargs))
    except Exception:
        return False


def broken_clause(key: Key, case: Case, expected: Outcome, actual: Outcome) -> str | None:
    """The judge's own words on why it rejects a result, if it has any."""
    if key.judge is None or expected.error or actual.error or actual.stopped:
        return None
    given = key.trial.arguments(case)
    with suppress(Exception):
        try:
            key.trial.helper(key.judge)(expected.value, actual.value, *given.args, **given.kwargs)
        except Broken as reason:
            return str(reason)
    return None
