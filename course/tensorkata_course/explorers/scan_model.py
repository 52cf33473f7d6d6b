"""Run the library's scan, and note every call that it makes of the step function."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import tensorkata as tk
from tensorkata.structures import flatten, map_structure
from tensorkata_course.errors import UserError
from tensorkata_course.explorers.values import brief, error_line
from tensorkata_course.language import _

LONGEST_SCAN = 1000
VALUE_LENGTH = 60


@dataclass
class Call:
    """Values are kept as text, since a step function may change a carry after returning it."""

    carry: str
    x: str
    result: str | None = None


@dataclass
class ScanRun:
    """`mismatch` holds the carry and what the step function returned, if the scan refused that pair."""

    inputs: list[str]
    initializer: str | None
    reverse: bool
    calls: list[Call] = field(default_factory=list)
    error: str | None = None
    mismatch: tuple[Any, Any] | None = None

    @property
    def visits(self) -> list[int]:
        """The positions in the order of their turns."""
        return list(range(len(self.inputs)))[:: -1 if self.reverse else 1]

    @property
    def called_at(self) -> list[int]:
        """The position of each call. With no initializer, the first one visited needs none."""
        return self.visits[1:] if self.initializer is None else self.visits

    def outputs(self, calls_made: int) -> dict[int, str]:
        accepted = (self.calls[:-1] if self.error else self.calls)[:calls_made]
        known = {at: str(call.result) for at, call in zip(self.called_at, accepted, strict=False)}
        if self.initializer is None and self.inputs:
            known[self.visits[0]] = self.inputs[self.visits[0]]
        return known


def run_scan(fn: Callable[[Any, Any], Any], elems: Any, initializer: Any, reverse: bool) -> ScanRun:
    """A plain sequence goes to `scan_list`, and anything that holds tensors or arrays to `scan`."""
    if not callable(fn):
        raise UserError(_("The first argument is the step function itself, without parentheses."))
    try:
        arrays = [leaf for leaf in flatten(elems) if getattr(leaf, "ndim", 0)]
    except (TypeError, RecursionError):
        arrays = []
    if any(type(array).__module__.startswith("torch") for array in arrays):
        raise UserError(_("A scan cannot run on PyTorch tensors here. Convert each one with x.detach().numpy()."))
    is_plain = not arrays and isinstance(elems, list | tuple | range | str)
    length = len(elems) if is_plain else min(map(len, arrays), default=0)
    if max([length, *map(len, arrays)]) > LONGEST_SCAN:
        raise UserError(_("At most {count} steps can be shown. Pass a slice of the input.").format(count=LONGEST_SCAN))

    def input_at(at: int) -> Any:
        return elems[at] if is_plain else map_structure(lambda x: x[at] if getattr(x, "ndim", 0) else x, elems)

    inputs = [brief(input_at(at), VALUE_LENGTH) for at in range(length)]
    run = ScanRun(inputs, None if initializer is None else brief(initializer, VALUE_LENGTH), reverse)

    def watched(carry: Any, x: Any) -> Any:
        run.mismatch = None
        run.calls.append(Call(brief(carry, VALUE_LENGTH), brief(x, VALUE_LENGTH)))
        result = fn(carry, x)
        run.calls[-1].result = brief(result, VALUE_LENGTH)
        run.mismatch = carry, result
        return result

    try:
        (tk.scan_list if is_plain else tk.scan)(watched, elems, initializer, reverse)
        run.mismatch = None
    except Exception as error:  # the learner's own function runs here, and its failure is what they came to see
        run.error = error_line(error)
    return run
