"""Decide, from plain data alone, whether an answer is right, and if not, what can be said of it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Literal

from tensorkata_grader.exercise import Case
from tensorkata_grader.findings.clauses import error_finding
from tensorkata_grader.findings.diagnosis import behaviour, case_to_show, findings_on, is_among_the_smaller
from tensorkata_grader.findings.evidence import Finding, observe
from tensorkata_grader.findings.mistakes import whole_mistake
from tensorkata_grader.fresh import Fresh
from tensorkata_grader.judging import Problem
from tensorkata_grader.key import Key
from tensorkata_grader.outcome import Outcome, Report
from tensorkata_grader.trial import examine, run_reference

Status = Literal["passed", "failed", "not_attempted"]


@dataclass(frozen=True)
class Verdict:
    """`case`, `expected` and `actual` describe a small failure. They are withheld when only `hidden` cases fail.

    tried      how many public cases there are. `reached` of them were run, and `passes` passed.
    behaviour  the same for answers that fail the same cases in the same way
    missing    the modules that it uses, and that were not installed
    """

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
    reached: int = 0
    passes: int = 0
    findings: tuple[Finding, ...] = ()
    behaviour: str = ""
    missing: tuple[str, ...] = ()

    @property
    def score(self) -> int:
        return self.max_score if self.status == "passed" else 0

    @property
    def invites_a_closer_look(self) -> bool:
        """Whether there is a function that ran and failed a case that may be shown."""
        return self.status == "failed" and self.case is not None


def judge_answer(key: Key, answer: Any, fresh: Callable[[], Fresh | None] = lambda: None) -> Verdict:
    """Try `answer` in this process. `fresh` is asked for more cases only if it fails."""
    report = examine(key.trial, answer)
    if report.found_answer and is_worth_fresh_cases(key, report) and (more := fresh()):
        return decide(key, report, more, examine(more.key.trial, answer))
    return decide(key, report)


def judge_trusted(key: Key, answer: Any) -> Verdict:
    """For a function that has passed before, and so needs no rules or limits."""
    return decide(key, Report(run_reference(key.trial, answer)))


def is_worth_fresh_cases(key: Key, report: Report) -> bool:
    """Not after a call that was stopped, nor where a listed mistake and a small case say it all."""
    if len(report.outcomes) != len(key.trial.cases) or report.outcomes[-1].stopped:
        return False
    seen = observe(key, report)
    first = next((item for item in seen if item.problem), None)
    return first is not None and not (whole_mistake(key, seen) and is_among_the_smaller(first))


def decide(key: Key, report: Report, fresh: Fresh | None = None, on_fresh: Report | None = None) -> Verdict:
    """The status rests on `report` alone. Fresh cases only sharpen what is said of a failure."""
    trial = key.trial
    failed = Verdict(trial.id, "failed", key.points, key.public, trial.is_prediction)
    if report.fatal is not None:
        findings = (error_finding(report.fatal),) if report.fatal.error else ()
        return replace(failed, problem=report.fatal.stopped or "cell_failed", actual=report.fatal, findings=findings)
    seen = observe(key, report)
    has_failure = any(item.problem for item in seen)
    if len(seen) == len(key.expected) and not has_failure:
        return replace(failed, status="passed")
    if report.untouched:
        return replace(failed, status="not_attempted")
    if not has_failure:
        return replace(failed, problem="crashed")

    public, mistake = seen[: key.public], whole_mistake(key, seen)
    passes = sum(item.problem is None for item in public)
    failed = replace(failed, mistake=mistake, reached=len(public), passes=passes, behaviour=behaviour(seen))
    if fresh and on_fresh:
        seen += [item for item in observe(fresh.key, on_fresh, fresh=True) if not item.actual.stopped]
    shown = case_to_show(seen, fresh.chosen if fresh else None)
    failed = replace(failed, problem=shown.problem)
    with suppress(Exception):  # a result that is too odd to analyse must not cost anyone their grade
        failed = replace(failed, findings=findings_on(key, seen, shown, mistake))
    if shown.origin == "hidden":
        return replace(failed, hidden=True)
    case = None if trial.is_prediction else shown.case
    return replace(failed, case=case, expected=shown.expected, actual=shown.actual)
