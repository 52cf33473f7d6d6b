"""The statements of a notebook that define one answer, and what came of running them."""

from dataclasses import dataclass

from tensorkata_grader import wire
from tensorkata_grader.key import Key
from tensorkata_grader.outcome import Outcome, Report
from tensorkata_grader.verdict import Verdict, decide


@wire.record
@dataclass(frozen=True)
class Step:
    """The statement at `index` in a cell. If it is `required`, the answer fails with it."""

    cell: int
    index: int
    required: bool


@wire.record
@dataclass(frozen=True)
class Program:
    """The steps that define one answer, the `sources` of their cells, and the names that they call."""

    steps: tuple[Step, ...]
    sources: dict[int, str]
    called: tuple[str, ...] = ()


@wire.record
@dataclass(frozen=True)
class Result:
    """What came of one program.

    report      a `Report` in its wire form. It comes from the student's process, and is not to be trusted.
    answered    whether the program defined something that is neither a stub nor uncallable
    skipped     the cells in which a step that was not required hung or ended the process
    restored    the names that another cell had given to something else
    missing     the modules that a step could not import
    wall_clock  whether the limit on clock time ended it
    """

    report: str
    answered: bool
    skipped: tuple[int, ...] = ()
    restored: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    wall_clock: bool = False

    def verdict(self, key: Key) -> Verdict:
        try:
            report = wire.loads(self.report, Report)
        except wire.WireError:
            report = Report(fatal=Outcome(stopped="crashed"))
        return decide(key, report)


# For each exercise, its programs in order of preference, and the results of those tried until one answered.
Work = dict[str, list[Program]]
Results = dict[str, list[Result]]
