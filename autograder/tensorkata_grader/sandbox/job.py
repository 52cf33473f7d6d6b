"""What a sandbox is given, and what it gives back. All of it is plain data that survives JSON."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any


class SandboxFailure(RuntimeError):
    """The sandbox itself did not work. This says nothing about the answer, and must not become a score."""


@dataclass(frozen=True)
class Limits:
    """Time is CPU time plus time asleep, so a busy machine changes nothing.

    step_seconds    for one statement, or one case
    answer_seconds  for one answer, with all its statements and cases
    wall_seconds    by the clock, for one statement or case: the backstop where time asleep cannot be seen
    """

    step_seconds: float = 10
    answer_seconds: float = 30
    wall_seconds: float = 180
    memory_mb: int = 1024
    file_mb: int = 50
    report_mb: int = 10


@dataclass(frozen=True)
class Setting:
    """What all the submissions of a batch share. Students' code can see it, so it holds no expected result.

    trials   each exercise's `Trial`, in its wire form
    prelude  Python source, run once. Every answer starts with the names that it defines.
    private  folders that stay unreadable even if they lie inside Python's own
    """

    trials: dict[str, str]
    prelude: str = ""
    private: tuple[str, ...] = ()
    limits: Limits = field(default_factory=Limits)

    def dumps(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def loads(cls, text: str | bytes) -> "Setting":
        data = json.loads(text)
        return cls(data["trials"], data["prelude"], tuple(data["private"]), Limits(**data["limits"]))


@dataclass(frozen=True)
class Step:
    """The statement at `index` in a cell. If it is `required`, the answer fails with it."""

    cell: int
    index: int
    required: bool


@dataclass(frozen=True)
class Program:
    """The steps that define one answer, the `sources` of their cells, and the names that they call."""

    steps: tuple[Step, ...]
    sources: dict[int, str]
    called: tuple[str, ...] = ()

    def to_json(self) -> Any:
        steps = [[step.cell, step.index, step.required] for step in self.steps]
        return [steps, list(self.sources.items()), self.called]

    @classmethod
    def from_json(cls, data: Any) -> "Program":
        steps, sources, called = data
        return cls(tuple(Step(*step) for step in steps), dict(sources), tuple(called))


@dataclass(frozen=True)
class Result:
    """What came of one program.

    report      a `Report` in its wire form. It comes from the student's process, and is not to be trusted.
    answered    whether the program defined something that is neither a stub nor uncallable
    skipped     the cells in which a step that was not required hung or ended the process
    restored    the names that another cell had given to something else
    missing     the modules that a step could not import
    wall_clock  whether it was the backstop that ended it
    """

    report: str
    answered: bool
    skipped: tuple[int, ...] = ()
    restored: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    wall_clock: bool = False


# For each exercise, its programs in order of preference, and the results of those tried until one answered.
Work = dict[str, list[Program]]
Results = dict[str, list[Result]]
