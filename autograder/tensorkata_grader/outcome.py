"""What was observed of an answer. Plain data, so that it can leave the student's process."""

from dataclasses import dataclass
from typing import Any, Literal

# The first six are seen from inside the answer's process; the rest only by whoever runs a whole notebook.
Stop = Literal[
    "endless", "too_slow", "forbidden", "loops", "recursion", "not_callable", "cell_failed", "crashed", "memory"
]


@dataclass(frozen=True)
class Outcome:
    """What one call did.

    value     the snapshot of what the probe returned
    error     the name of the exception's class, if one was raised
    refused   whether that exception is a deliberate refusal: a ValueError, or exactly RuntimeError
    stopped   why the call was cut short or disqualified
    message   the exception's message, or the name of the forbidden function
    line      the learner's line at fault, and `line_number` its number in its cell
    changed   what became of an argument that the call changed: (position or keyword, snapshot)
    printed   the start of what it printed
    operands  of the operation that raised: (source, description)
    """

    value: Any = None
    error: str | None = None
    refused: bool = False
    stopped: Stop | None = None
    message: str = ""
    line: str = ""
    line_number: int = 0
    changed: tuple[int | str, Any] | None = None
    printed: str = ""
    operands: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Report:
    """An answer's outcomes, case by case. They end early after one that makes further calls pointless.

    untouched  the answer is still as it was handed out
    fatal      why there was no answer to call, if so
    """

    outcomes: tuple[Outcome, ...] = ()
    untouched: bool = False
    fatal: Outcome | None = None

    @property
    def found_answer(self) -> bool:
        return self.fatal is None and not self.untouched
