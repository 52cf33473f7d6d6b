"""The two ways to run a notebook, and what comes of either."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from tensorkata_grader import wire
from tensorkata_grader.inquiry import Inquiry
from tensorkata_grader.key import Key
from tensorkata_grader.outcome import Outcome, Report
from tensorkata_grader.verdict import Verdict, decide

Ending = Literal["endless", "memory", "wall_clock", "crashed"]

NO_MODULE = re.compile(r"No module named '([\w.]+)'")


@wire.record
@dataclass(frozen=True, order=True)
class Step:
    """The statement at `index` in a cell. In a `RunAll`, a step is a whole cell."""

    cell: int
    index: int = 0


@wire.record
@dataclass(frozen=True, order=True)
class Check:
    """One trial of an answer to `name`. In a `RunAll`, `step` is the cell and counts its calls of `check`.

    In a `Program`, it is the statement that defined the answer.
    """

    step: Step
    name: str


@wire.record
@dataclass(frozen=True)
class Goal:
    """An answer to try after the cell `moment`: the last of `definitions` that works. It draws on `needs`.

    `givers` are, for each name that it uses, the steps that should have given it its value. "*" stands for any name.
    """

    name: str
    definitions: tuple[Step, ...]
    needs: tuple[Step, ...]
    moment: int
    givers: dict[str, tuple[Step, ...]] = field(default_factory=dict)


@wire.record
@dataclass(frozen=True)
class Program:
    """A repaired notebook, to run statement by statement. An answer fails with a `required` step above it in its cell.

    `called` are the names that its steps call.
    """

    sources: dict[int, str]
    steps: tuple[Step, ...]
    required: tuple[Step, ...]
    goals: tuple[Goal, ...]
    called: tuple[str, ...]
    inquiries: dict[Check, Inquiry] = field(default_factory=dict)


@wire.record
@dataclass(frozen=True)
class RunAll:
    """A notebook's code cells as they were saved, to run in IPython.

    given     the cells that are as we handed them out
    restored  those of them that the file lacks, and that IPython's history must not count
    failing   the calls of `check` that raise. Only the grader can know, so it learns them from an earlier run.
    skipped   the cells and checks that had to be stopped in such a run
    inquiries the checks whose result is to be a `Reply`
    """

    cells: tuple[str, ...]
    given: tuple[int, ...]
    restored: tuple[int, ...]
    failing: tuple[Check, ...] = ()
    skipped: dict[Step | Check, Ending] = field(default_factory=dict)
    inquiries: dict[Check, Inquiry] = field(default_factory=dict)


Work = Program | RunAll


@wire.record
@dataclass(frozen=True)
class Result:
    """What came of one check. It comes from the student's process, and is not to be trusted.

    report    a `Report` in its wire form
    answered  whether there was an answer, and not a stub or something uncallable
    errors    the names of the exceptions in the report, and of those that may have left it a name short
    missing   the modules that it may have failed for lack of
    restored  the names that another cell had given to something else
    """

    report: str
    answered: bool = False
    errors: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    restored: tuple[str, ...] = ()

    @classmethod
    def of(cls, report: Report, failed_needs: tuple[Outcome, ...] = (), restored: tuple[str, ...] = ()) -> "Result":
        outcomes = (report.fatal,) if report.fatal else report.outcomes
        raised = [outcome for outcome in outcomes if outcome.error]
        causes = [*raised, *failed_needs] if any(outcome.error == "NameError" for outcome in raised) else raised
        errors = {outcome.error for outcome in causes if outcome.error}
        return cls(wire.dumps(report), report.found_answer, tuple(sorted(errors)), missing_modules(raised), restored)

    def verdict(self, key: Key) -> Verdict:
        try:
            report = wire.loads(self.report, Report)
        except wire.WireError:
            report = Report(fatal=Outcome(stopped="crashed"))
        return decide(key, report)


@dataclass(frozen=True)
class Results:
    """Of one run: each check's result, the steps that raised, and the steps and checks that had to be stopped."""

    checks: dict[Check, Result] = field(default_factory=dict)
    raised: set[Step] = field(default_factory=set)
    stopped: dict[Step | Check, Ending] = field(default_factory=dict)


def missing_modules(outcomes: Iterable[Outcome]) -> tuple[str, ...]:
    return tuple(sorted({found[1] for outcome in outcomes if (found := NO_MODULE.match(outcome.message))}))


def failure_of(ending: Ending) -> Outcome:
    return Outcome(stopped="endless" if ending == "wall_clock" else ending)


class Host(Protocol):
    """Supervises a run: the sandbox's child, or a learner's own process."""

    def attempt(self, step: Step, run: Callable[[], Outcome | None]) -> Outcome | None:
        """Run a step, or decline to. Returns its failure, if it has one."""

    def examine(self, check: Check, answer: Any) -> Report | None:
        """Try `answer` on every case, or decline to."""

    def record(self, check: Check, result: Result) -> None: ...

    def progress(self) -> None:
        """Another statement of the same step starts."""
