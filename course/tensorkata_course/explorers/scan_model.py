"""Run the library's scan, and note every call that it makes of the step function."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

import tensorkata as tk
from tensorkata.structures import flatten, map_structure
from tensorkata_course.errors import UserError
from tensorkata_course.explorers.array_scan import scan_arrays, slice_at
from tensorkata_course.explorers.libraries import is_array, is_torch, no_warnings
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
    """A plain sequence goes to `scan_list`, and anything that holds tensors or arrays to a scan of its library."""
    if not callable(fn):
        raise UserError(_("The first argument is the step function itself, without parentheses."))
    arrays = [leaf for leaf in _leaves(elems) if getattr(leaf, "ndim", 0)]
    is_plain = not arrays and isinstance(elems, list | tuple | range | str)
    length = len(elems) if is_plain else min(map(len, arrays), default=0)
    if max([length, *map(len, arrays)]) > LONGEST_SCAN:
        raise UserError(_("At most {count} steps can be shown. Pass a slice of the input.").format(count=LONGEST_SCAN))
    inputs = [brief(elems[at] if is_plain else slice_at(elems, at), VALUE_LENGTH) for at in range(length)]
    blank = ScanRun(inputs, None if initializer is None else brief(initializer, VALUE_LENGTH), reverse)
    if is_plain:
        return _watch(tk.scan_list, fn, elems, initializer, blank)
    if any(map(is_torch, _leaves(elems))):
        return _watch(scan_arrays, fn, elems, initializer, blank)
    if not arrays or any(isinstance(leaf, tk.Tensor) for leaf in [*arrays, *_leaves(initializer)]):
        return _watch(tk.scan, fn, elems, initializer, blank)
    run = _watch(scan_arrays, fn, elems, initializer, blank)
    if run.error and run.error.startswith(("AttributeError", "TypeError")) and len(run.calls) == 1:
        # `tk.scan` turns arrays into tensors, so a step function written for it may need their methods.
        converted = _watch(tk.scan, fn, elems, initializer, blank)
        if converted.calls and converted.calls[0].result is not None:
            return converted
    return run


def _leaves(structure: Any) -> list[Any]:
    try:
        return flatten(structure)
    except (TypeError, RecursionError):
        return []


def _with_copies(structure: Any) -> Any:
    """A step function may write to its arguments, as in `carry += x`, and the first of them are the user's data."""

    def copied(leaf: Any) -> Any:
        return leaf.copy() if isinstance(leaf, np.ndarray) else leaf.clone() if is_array(leaf) else leaf

    return map_structure(copied, structure) if any(map(is_array, _leaves(structure))) else structure


def _watch(
    scan: Callable[..., Any], fn: Callable[[Any, Any], Any], elems: Any, initializer: Any, blank: ScanRun
) -> ScanRun:
    run = replace(blank, calls=[])

    def watched(carry: Any, x: Any) -> Any:
        run.mismatch = None
        run.calls.append(Call(brief(carry, VALUE_LENGTH), brief(x, VALUE_LENGTH)))
        result = fn(_with_copies(carry), _with_copies(x))
        run.calls[-1].result = brief(result, VALUE_LENGTH)
        run.mismatch = carry, result
        return result

    try:
        with no_warnings():
            scan(watched, elems, initializer, run.reverse)
        run.mismatch = None
    except Exception as error:  # the learner's own function runs here, and its failure is what they came to see
        run.error = error_line(error)
    return run
