"""Any value in a few letters, the same on every run: no addresses, and no more digits than a picture needs."""

import re
from collections import deque
from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np

MOST_ITEMS = 6
DEEPEST = 4
UNKNOWN = "·"
_REAL = r"(?:\d[\d.]*(?:e[+-]\d+)?|inf|nan)"
NUMBER = re.compile(rf"-?(?:~2\*\*\d+|{_REAL}(?:[+-]{_REAL}j)?)|True|False")


def number(value: Any) -> str:
    if isinstance(value, float):
        if value.is_integer() and abs(value) < 1e6:
            return f"{value:.0f}"
        # With four digits, 1000.5 would pass for a whole number.
        return f"{value:.2f}".removesuffix("0") if 1e3 <= abs(value) < 1e6 else f"{value:.4g}"
    if isinstance(value, np.floating):  # a long double, which may be beyond the range of a Python float
        is_beyond = np.isfinite(value) and value != 0 and not 1e-300 < abs(value) < 1e300
        return np.format_float_scientific(value, 3, trim="-") if is_beyond else number(float(value))
    if isinstance(value, int) and value.bit_length() > 64:
        return f"{'-' if value < 0 else ''}~2**{value.bit_length() - 1}"
    return f"{value:.3g}" if isinstance(value, complex) else str(value)


def clipped(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def shortened(text: str, length: int) -> str:
    """Like `clipped`, but a number is whole or absent: a part of one would be read as another number."""
    if len(text) <= length or NUMBER.fullmatch(text):
        return text
    cut = length - 1
    for match in NUMBER.finditer(text, 0, length + 80):
        if match.start() < cut < match.end():
            cut = match.start()
    return text[:cut] + "…"


def with_ellipsis(shown: Sequence[str], total: int) -> list[str]:
    """The items that are shown, and a sign of the rest if there are more."""
    return [*shown, "…"] if total > len(shown) else [*shown]


def brief(value: Any, length: int = 24) -> str:
    try:
        return shortened(_spelled(value, DEEPEST), length)
    except Exception:  # a learner's object may fail in any way, and the picture must still be drawn
        return f"<{type(value).__name__}>"


def cell_text(value: Any) -> str:
    """One element of a tensor, or None if it cannot be read."""
    return UNKNOWN if value is None else brief(value, 30 if isinstance(value, np.generic) else 10)


def whole_or_shape(tensor: Any, length: int) -> str:
    """All of a tensor's values if they fit, and otherwise its shape."""
    text = brief(tensor, length + 1)
    is_cut = len(text) > length or text.endswith("…")
    return _shape_text(tensor) if is_cut and tensor is not None and tensor.ndim else brief(tensor, 40)


def _shape_text(tensor: Any) -> str:
    return f"<{'×'.join(map(str, tensor.shape))}>" if len(tensor.shape) else UNKNOWN


def plain(scalar: Any) -> Any:
    """A library's single value as a Python number, unless that would change its meaning."""
    if isinstance(scalar, np.datetime64 | np.timedelta64) or scalar is np.ma.masked:
        return scalar
    return scalar.item() if hasattr(scalar, "item") else scalar


def error_line(error: BaseException) -> str:
    first_line = clipped(str(error).strip().partition("\n")[0], 200)
    return f"{type(error).__name__}: {first_line}" if first_line else type(error).__name__


def _spelled(value: Any, depth: int) -> str:
    if value is None or isinstance(value, int | float | complex):
        return number(value)
    if isinstance(value, str):
        return repr(value[:200])
    if isinstance(value, np.generic) or value is np.ma.masked:
        value = plain(value)
        return number(value) if hasattr(value, "dtype") else _spelled(value, depth)
    if depth == 0:
        return "…"
    if hasattr(value, "shape") and hasattr(value, "tolist"):
        shape = tuple(value.shape)
        if len(shape) > 2 or any(size > MOST_ITEMS for size in shape):
            return _shape_text(value)
        if isinstance(value, np.ndarray) and value.dtype.kind in "mM":  # `tolist` would give bare nanoseconds
            return _spelled(list(value) if shape else value[()], depth)
        try:
            return _spelled(value.tolist(), depth)
        except RuntimeError:  # PyTorch lists no values of a meta or a sparse tensor
            return _shape_text(value)
    if not isinstance(value, dict | list | tuple | set | frozenset | deque):
        return f"<{type(value).__name__}>"
    if isinstance(value, dict):
        items = [f"{_spelled(key, 1)}: {_spelled(value[key], depth - 1)}" for key in islice(value, MOST_ITEMS)]
    elif isinstance(value, set | frozenset):
        items = sorted(_spelled(item, depth - 1) for item in value)[:MOST_ITEMS]
    else:
        items = [_spelled(item, depth - 1) for item in islice(value, MOST_ITEMS)]
    inside = ", ".join(with_ellipsis(items, len(value)))
    if isinstance(value, tuple):
        return f"({inside},)" if len(value) == 1 else f"({inside})"
    return f"[{inside}]" if isinstance(value, list | deque) else f"{{{inside}}}"


def subscript(index: tuple[int, ...]) -> str:
    return f"[{', '.join(map(str, index)) or '()'}]"
