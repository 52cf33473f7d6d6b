"""What a sandbox is set up with."""

from dataclasses import dataclass, field

from tensorkata_grader import wire


class SandboxFailure(RuntimeError):
    """The sandbox itself did not work. This says nothing about the answer, and must not become a score."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(reason, detail)
        self.reason, self.detail = reason, detail

    def __str__(self) -> str:
        return f"{self.reason}: {self.detail}" if self.detail else self.reason


@wire.record
@dataclass(frozen=True)
class Limits:
    """Time is CPU time plus time asleep, so a busy machine changes nothing.

    step_seconds    for one statement, or one case
    answer_seconds  for one answer's cases, and for all the statements between two answers
    wall_seconds    by the clock, for one statement or case: the backstop where time asleep cannot be seen
    """

    step_seconds: float = 10
    answer_seconds: float = 30
    wall_seconds: float = 180
    memory_mb: int = 1024
    file_mb: int = 50
    report_mb: int = 10


@wire.record
@dataclass(frozen=True)
class Setting:
    """What all the submissions of a batch share. Students' code can see it, so it holds no expected result.

    trials            each exercise's `Trial`, in its wire form
    prelude           Python source, run once. Every answer starts with the names that it defines.
    private           folders that stay unreadable even if they lie inside Python's own
    private_packages  the same by import name, since a cluster's workers install them elsewhere
    """

    trials: dict[str, str]
    prelude: str = ""
    private: tuple[str, ...] = ()
    private_packages: tuple[str, ...] = ()
    limits: Limits = field(default_factory=Limits)
