"""A tensor as text, laid out as PyTorch lays it out."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from ..dtypes import Array, float32, float64

if TYPE_CHECKING:
    from ..core import Tensor

PREFIX = "tensor("
LINE_WIDTH = 80
MOST_SHOWN = 1000  # a larger tensor shows only the ends of each axis
EDGE = 3


def describe(x: Tensor) -> str:
    array, notes = x._array, []
    if array.size == 0:
        text = "[]"
        if array.ndim != 1:
            notes.append(f"size={array.shape}")
    else:
        abridged = array.size > MOST_SHOWN
        shown = [_shown(size, abridged) for size in array.shape]
        as_text, width = _number_format(array[np.ix_(*shown)])
        text = _nested(array, lambda number: as_text(number).rjust(width), width, len(PREFIX), abridged)
    if x.dtype is float64 or (array.size == 0 and x.dtype is not float32):  # the digits alone would not show the type
        notes.append(f"dtype={x.dtype}")
    if x.creator is not None:
        notes.append(f"creator={x.creator}")
    elif x.requires_grad:
        notes.append("requires_grad=True")

    text = PREFIX + text
    used = len(text) - text.rfind("\n") + 1
    for note in notes:
        fits = used + len(note) + 2 <= LINE_WIDTH
        text += f", {note}" if fits else f",\n{' ' * len(PREFIX)}{note}"
        used = used + len(note) + 2 if fits else len(PREFIX) + len(note)
    return text + ")"


def _shown(size: int, abridged: bool) -> list[int]:
    return [*range(EDGE), *range(size - EDGE, size)] if abridged and size > 2 * EDGE else list(range(size))


def _number_format(shown: Array) -> tuple[Callable[[Any], str], int]:
    """One way to spell all the numbers, and the width of their column."""
    shown = np.ravel(shown)
    if shown.dtype.kind != "f":
        return str, max(len(str(number)) for number in shown.tolist())
    ordinary = shown[np.isfinite(shown) & (shown != 0)].tolist()
    sizes = [abs(number) for number in ordinary] or [1]
    if max(sizes) / min(sizes) > 1000 or max(sizes) > 1e8 or min(sizes) < 1e-4:
        pattern = ".4e"
    else:
        pattern = "#.0f" if all(number.is_integer() for number in ordinary) else ".4f"
    return lambda number: format(number, pattern), max((len(format(number, pattern)) for number in ordinary), default=1)


def _nested(array: Array, as_text: Callable[[Any], str], width: int, indent: int, abridged: bool) -> str:
    if array.ndim == 0:
        return as_text(array.item())
    positions = _shown(len(array), abridged)
    items = [_nested(array[position], as_text, width, indent + 1, abridged) for position in positions]
    if len(items) < len(array):
        items.insert(EDGE, " ..." if array.ndim == 1 else "...")
    if array.ndim == 1:
        per_line = max(1, (LINE_WIDTH - indent) // (width + 2))
        items = [", ".join(items[start : start + per_line]) for start in range(0, len(items), per_line)]
    separator = "," + "\n" * max(array.ndim - 1, 1) + " " * (indent + 1)
    return f"[{separator.join(items)}]"
