"""Compare two pieces of plain data, and say in what way they differ."""

import math
from collections.abc import Iterable
from typing import Any, Literal

import numpy as np

from tensorkata_grader.plain import Opaque

Difference = Literal["value", "shape", "nesting", "float", "type"]

# Loose enough for float32 and for another order of additions.
RELATIVE_TOLERANCE = 1e-5
ABSOLUTE_TOLERANCE = 1e-7


def same(expected: Any, actual: Any) -> bool:
    """Whether `actual` is a valid form of `expected`.

    Lists, tuples and arrays pass for sequences, and whole numbers for floats. A float does not pass for a whole
    number, a number for a truth value, or an array for one of another shape. Floats may differ by rounding.
    """
    return difference(expected, actual) is None


def difference(expected: Any, actual: Any) -> Difference | None:
    kind, other = type(expected), type(actual)
    if expected is None or actual is None:
        return None if expected is actual else "value"
    if kind is np.ndarray:
        return _array_difference(expected, actual)
    if other is np.ndarray:
        if kind not in (tuple, list) and actual.ndim > 0:
            return "shape" if kind in (bool, int, float) else "type"
        return difference(expected, actual.tolist())
    if kind in (tuple, list):
        if other not in (tuple, list):
            return "nesting" if other in (int, float) else "type"
        return _worst(map(difference, expected, actual)) if len(expected) == len(actual) else "value"
    if isinstance(expected, dict):
        if not isinstance(actual, dict):
            return "type"
        if expected.keys() != actual.keys():
            return "value"
        return _worst(difference(item, actual[key]) for key, item in expected.items())
    if kind is float and other in (int, float):
        return None if _close(expected, actual) else "value"
    if kind is int and other is float:
        return "float" if expected == actual else "value"
    if kind in (int, float) and other in (tuple, list):
        return "nesting"
    if kind is not other or kind is Opaque:
        return "type"
    return None if expected == actual else "value"


def _close(expected: float, actual: float) -> bool:
    try:
        if math.isnan(expected):
            return math.isnan(actual)
        return math.isclose(expected, actual, rel_tol=RELATIVE_TOLERANCE, abs_tol=ABSOLUTE_TOLERANCE)
    except OverflowError:
        return False


def _array_difference(expected: np.ndarray[Any, Any], actual: Any) -> Difference | None:
    if type(actual) in (bool, int, float):
        actual = np.asarray(actual)
    if type(actual) is not np.ndarray or actual.dtype.kind not in "biuf":
        return "type"
    if expected.shape != actual.shape:
        return "shape"
    if (expected.dtype.kind == "b") != (actual.dtype.kind == "b"):
        return "type"
    if (expected == actual).all():
        return None
    if expected.dtype.kind != "f":
        return "value"
    with np.errstate(all="ignore"):
        close = np.isclose(actual, expected, RELATIVE_TOLERANCE, ABSOLUTE_TOLERANCE, equal_nan=True)
    return None if close.all() else "value"


def _worst(differences: Iterable[Difference | None]) -> Difference | None:
    """Blame floats only when nothing else is wrong: that advice promises a pass."""
    found: Difference | None = None
    for item in differences:
        if item == "float":
            found = "float"
        elif item is not None:
            return item
    return found


def identical(first: Any, second: Any) -> bool:
    """Whether two snapshots record the same thing exactly, as when an argument was left alone."""
    if type(first) is not type(second):
        return False
    if type(first) is np.ndarray:
        return (first.shape, first.dtype, first.tobytes()) == (second.shape, second.dtype, second.tobytes())
    if isinstance(first, tuple | list):
        return len(first) == len(second) and all(map(identical, first, second))
    if isinstance(first, dict):
        return first.keys() == second.keys() and all(identical(item, second[key]) for key, item in first.items())
    return bool(first == second) or (first != first and second != second)
