"""Call an answer on an exercise's cases. In a class, this is all that runs in the student's process."""

import builtins
import io
import linecache
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from types import CodeType, TracebackType
from typing import Any, cast

import numpy as np

from tensorkata_grader.classes import completed, known_as
from tensorkata_grader.compare import identical
from tensorkata_grader.exercise import Case
from tensorkata_grader.operands import operands_at
from tensorkata_grader.outcome import Outcome, Report
from tensorkata_grader.plain import Code, Facts, Opaque, is_too_large, snapshot
from tensorkata_grader.rules import SUPPORT_MODULE, Rules, owner_of, package_of
from tensorkata_grader.stubs import is_blank, is_untouched
from tensorkata_grader.watch import ENDLESS_WALL_SECONDS, Stopped, Watch, call_answer, run_watched

MAX_TEXT = 600


@dataclass(frozen=True)
class Trial:
    """How to question an answer. It holds no expected result. A prediction has no cases.

    `support` is the source of the lesson's `probes.py` and `stub` the answer cell as handed out.
    For one step of a class, `part_of` names that class in `support`, and `methods` are the step's own.
    """

    id: str
    cases: tuple[Case, ...] = ()
    support: str = ""
    stub: str = ""
    probe: str | None = None
    forbidden: tuple[str, ...] = ()
    max_steps: int | None = None
    mutates: bool = False
    part_of: str | None = None
    methods: tuple[str, ...] = ()

    @property
    def is_prediction(self) -> bool:
        return not self.cases

    def helper(self, name: str) -> Callable[..., Any]:
        if name not in support_names(self.support):
            raise NameError(f"probes.py has nothing named {name!r}")
        function: Callable[..., Any] = support_names(self.support)[name]
        return function

    def arguments(self, case: Case) -> Case:
        """The real objects that `case` describes, fresh, so that one call cannot spoil the next."""
        if case.is_constant:
            return case
        return Case(_build(case.args, self.support), _build(case.kwargs, self.support))


@cache
def support_names(source: str) -> dict[str, Any]:
    names: dict[str, Any] = {"__name__": SUPPORT_MODULE, "np": np}
    exec(compile(source, "probes.py", "exec"), names)
    return names


@cache
def _expression(source: str) -> CodeType:
    return compile(source, "<case>", "eval")


@lru_cache(maxsize=2048)
def _statements(source: str) -> CodeType:
    return compile(source, "<case>", "exec")


def _build(value: Any, support: str) -> Any:
    """Returns `value` itself exactly when nothing in it can be changed."""
    kind = type(value)
    if kind is tuple:
        items = [item if type(item) is int else _build(item, support) for item in value]
        return value if all(item is old for item, old in zip(items, value, strict=True)) else tuple(items)
    if kind is list:
        return [_build(item, support) for item in value]
    if kind is dict:
        return {key: _build(item, support) for key, item in value.items()}
    if kind is Code:
        return eval(_expression(value.source), support_names(support))
    return value.copy() if kind is np.ndarray else value


class _Transcript(io.TextIOBase):
    """Keeps the start of what is printed and drops the rest, so that endless printing costs no memory."""

    text = ""

    def write(self, text: str) -> int:
        if len(self.text) < MAX_TEXT:
            self.text = (self.text + text)[:MAX_TEXT]
        return len(text)


def no_input(prompt: object = "") -> str:
    raise EOFError("input() is not available during a check")


@contextmanager
def quiet() -> Iterator[_Transcript]:
    transcript, real_input, recursion_limit = _Transcript(), builtins.input, sys.getrecursionlimit()
    builtins.input = no_input
    try:
        with redirect_stdout(transcript), redirect_stderr(_Transcript()), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield transcript
    finally:
        builtins.input = real_input
        sys.setrecursionlimit(recursion_limit)


def examine(
    trial: Trial,
    answer: Any,
    *,
    wall_seconds: float = ENDLESS_WALL_SECONDS,
    on_case: Callable[[], None] | None = None,
    with_operands: bool = True,
) -> Report:
    """Try a learner's answer on every case, under the exercise's rules. `on_case` is called as each starts."""
    if trial.is_prediction:
        value = snapshot(answer)
        return Report((Outcome(value),), untouched=_is_left_open(value))
    if not (isinstance(answer, type) if trial.part_of else callable(answer)):
        return Report(fatal=Outcome(snapshot(answer), stopped="not_callable"))
    watch = Watch(Rules(trial.forbidden), trial.max_steps, wall_seconds)
    if is_blank(answer):  # it raises alike on every case
        trial = replace(trial, cases=trial.cases[:1])
    outcomes = _outcomes(trial, answer, watch, on_case, with_operands)
    return Report(outcomes, untouched=is_untouched(answer, trial.id, trial.stub))


def run_reference(trial: Trial, reference: Callable[..., Any]) -> tuple[Outcome, ...]:
    """The reference's outcomes. It is trusted, so no rule applies."""
    return _outcomes(replace(trial, mutates=True), reference, None)


def _is_left_open(value: Any) -> bool:
    items = list(value.values()) if isinstance(value, dict) else value
    return value is ... or (isinstance(items, tuple | list) and bool(items) and all(map(_is_left_open, items)))


def _outcomes(
    trial: Trial,
    answer: Callable[..., Any],
    watch: Watch | None,
    on_case: Callable[[], None] | None = None,
    with_operands: bool = False,
) -> tuple[Outcome, ...]:
    outcomes = []
    with quiet() as transcript:
        for case in trial.cases:
            if on_case:
                on_case()
            transcript.text = ""
            outcome = try_case(trial, case, answer, watch, with_operands)
            outcomes.append(replace(outcome, printed=transcript.text) if transcript.text else outcome)
            if outcome.stopped or outcome.error in ("RecursionError", "MemoryError") or is_too_large(outcome.value):
                break
    return tuple(outcomes)


def try_case(
    trial: Trial, case: Case, answer: Callable[..., Any], watch: Watch | None, with_operands: bool = False
) -> Outcome:
    given = trial.arguments(case)
    changeable = {} if trial.mutates or given is case else _changeable(case, given)
    before = {name: snapshot(argument) for name, argument in changeable.items()}
    returned: list[Any] = []

    def watched_answer(*args: Any, **kwargs: Any) -> Any:
        returned.clear()
        returned.append(call_answer(answer, args, kwargs))
        return returned[0]

    def attempt() -> Any:
        if case.observed:
            return run_script(trial, case, answer, is_trusted=watch is None)
        if trial.probe:
            return trial.helper(trial.probe)(watched_answer, *given.args, **given.kwargs)
        return call_answer(answer, given.args, given.kwargs)

    try:
        outcome = Outcome(snapshot(watch.run(attempt) if watch else attempt()))
    except Stopped:
        outcome = Outcome()
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        # A probe that raises on what was returned has found a wrong value, not an error of the learner's.
        probe_raised = returned and watch and _learner_place(error) is None
        outcome = Outcome(snapshot(returned[0])) if probe_raised else raised(error)
        if with_operands and outcome.error and not outcome.line.startswith("raise"):
            outcome = replace(outcome, operands=_operands(error))
    if watch and watch.stopped:
        return _located(Outcome(stopped=watch.stopped, message=watch.culprit), watch.place)
    for name, argument in changeable.items():
        if not identical(before[name], after := snapshot(argument)):
            return replace(outcome, changed=(name, after))
    return outcome


def run_script(trial: Trial, case: Case, answer: Any, *, is_trusted: bool = False) -> Facts:
    """Among the names of `probes.py`, and the answer under its own name or that of the whole class."""
    if trial.part_of is None:
        return _observe(case, support_names(trial.support) | {trial.id: answer}, is_trusted)
    whole = completed(answer, cast("type", trial.helper(trial.part_of)), trial.methods)
    with known_as(trial.part_of, whole, answer):
        return _observe(case, support_names(trial.support) | {trial.part_of: whole}, is_trusted)


def _observe(case: Case, names: dict[str, Any], is_trusted: bool) -> Facts:
    exec(_statements(case.statements), names)
    facts = Facts()
    for source in case.observed:
        try:
            facts[source] = snapshot(eval(_expression(source), names))
        except Exception as error:
            # An error outside the learner's lines comes of a wrong value, which another fact may show.
            if is_trusted or _learner_place(error):
                raise
            facts[source] = Opaque(f"{type(error).__name__}: {error}"[:MAX_TEXT])
    return facts


def _operands(error: BaseException) -> tuple[tuple[str, str], ...]:
    """Watched, since an operand may be an object of the learner's, with any code behind it."""
    found: tuple[tuple[str, str], ...] = ()
    if (place := _learner_place(error)) and not isinstance(error, MemoryError):
        with suppress(Stopped, Exception):
            found = run_watched(lambda: operands_at(place))
    return found


def _changeable(case: Case, given: Case) -> dict[int | str, Any]:
    found: dict[int | str, Any] = {}
    if given.args is not case.args:
        found |= {at: item for at, item in enumerate(given.args) if item is not case.args[at]}
    return found | {name: item for name, item in given.kwargs.items() if item is not case.kwargs[name]}


def raised(error: BaseException) -> Outcome:
    """The outcome of a call, or of a cell, that ended in `error`."""
    try:
        message = str(error)[:MAX_TEXT]
    except Exception:
        message = ""
    refused = isinstance(error, ValueError) or type(error) is RuntimeError
    outcome, place = Outcome(error=type(error).__name__, refused=refused, message=message), _learner_place(error)
    return _located(outcome, (place.tb_frame.f_code.co_filename, place.tb_lineno) if place else None)


def _learner_place(error: BaseException) -> TracebackType | None:
    """The last line of the learner's that an error passed through. A call that could not even start has none."""
    place, step = None, error.__traceback__
    while step is not None:
        if owner_of(package_of(step.tb_frame)) == "learner" and (step.tb_lasti > 0 or place is None):
            place = step
        step = step.tb_next
    return place


def _located(outcome: Outcome, place: tuple[str, int] | None) -> Outcome:
    if place is None or not place[1]:
        return outcome
    return replace(outcome, line=linecache.getline(*place).strip()[:MAX_TEXT], line_number=place[1])
