"""Any value in a few letters, the same on every run: no addresses, and no more digits than a picture needs."""

from collections import deque
from collections.abc import Sequence
from itertools import islice
from typing import Any

MOST_ITEMS = 6
DEEPEST = 4


def number(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.0f}" if value.is_integer() and abs(value) < 1e6 else f"{value:.4g}"
    if isinstance(value, int) and value.bit_length() > 64:
        return f"{'-' if value < 0 else ''}~2**{value.bit_length() - 1}"
    return f"{value:.3g}" if isinstance(value, complex) else str(value)


def clipped(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def with_ellipsis(shown: Sequence[str], total: int) -> list[str]:
    """The items that are shown, and a sign of the rest if there are more."""
    return [*shown, "…"] if total > len(shown) else [*shown]


def brief(value: Any, length: int = 24) -> str:
    try:
        return clipped(_spelled(value, DEEPEST), length)
    except Exception:  # a learner's object may fail in any way, and the picture must still be drawn
        return f"<{type(value).__name__}>"


def error_line(error: BaseException) -> str:
    first_line = clipped(str(error).strip().partition("\n")[0], 200)
    return f"{type(error).__name__}: {first_line}" if first_line else type(error).__name__


def _spelled(value: Any, depth: int) -> str:
    if value is None or isinstance(value, int | float | complex):
        return number(value)
    if isinstance(value, str):
        return repr(value[:200])
    if depth == 0:
        return "…"
    if hasattr(value, "shape") and hasattr(value, "tolist"):
        shape = tuple(value.shape)
        if len(shape) > 2 or any(size > MOST_ITEMS for size in shape):
            return f"<{'×'.join(map(str, shape))}>"
        return _spelled(value.tolist(), depth)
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
