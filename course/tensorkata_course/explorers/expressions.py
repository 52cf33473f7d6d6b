"""Apply typed view operations, such as `x.t()[:, ::2]`, to a tensor. The text is read, never executed."""

import ast
from contextlib import suppress
from math import prod
from typing import Any

import numpy as np

from tensorkata.layout import is_contiguous, view_strides
from tensorkata_course.errors import UserError
from tensorkata_course.explorers.array_methods import NUMPY_ONLY, call_on_array, stand_in
from tensorkata_course.explorers.libraries import indexed_shape, no_warnings
from tensorkata_course.explorers.subjects import HIGHEST_RANK, LONGEST_TEXT, strided
from tensorkata_course.explorers.values import error_line
from tensorkata_course.language import _

MOST_COPIED = 50_000_000
METHODS = (
    *("t", "transpose", "permute", "view", "squeeze", "unsqueeze", "narrow", "expand", "broadcast_to", "unfold"),
    *("diagonal", "as_strided", "reshape", "flatten", "contiguous", "clone"),
)


class _NotUnderstood(Exception):
    pass


def evaluate(text: str, x: Any) -> Any:
    """The tensor's own library does the work, so it decides what is a view, what is a copy and what is refused."""
    try:
        tree = ast.parse(text.strip(), mode="eval").body if len(text) <= LONGEST_TEXT else None
    except (SyntaxError, ValueError):
        tree = None
    try:
        with no_warnings():
            return _tensor(tree, x)
    except UserError:
        raise
    except _NotUnderstood:
        message = _(
            "Write `x`, then indices or methods with plain numbers, such as `x.t()[:, ::2]`. The methods: {names}."
        )
        raise UserError(message.format(names=", ".join(_methods_of(x)))) from None
    except (RuntimeError, ValueError, TypeError, LookupError, OverflowError, MemoryError) as error:
        raise UserError(error_line(error)) from None


def _methods_of(x: Any) -> tuple[str, ...]:
    return METHODS + NUMPY_ONLY if isinstance(x, np.ndarray) else METHODS


def _tensor(node: ast.expr | None, x: Any) -> Any:
    match node:
        case ast.Name("x"):
            return x
        case ast.Attribute(inner, "T" | "mT" as name):
            result = getattr(_tensor(inner, x), name)
        case ast.Subscript(inner, index):
            tensor, key = _tensor(inner, x), _literal(index)
            _refuse_large(_copied_by_indexing(tensor, key))
            result = tensor[key]
        case ast.Call(ast.Attribute(inner, name), arguments, keywords) if name in _methods_of(x):
            tensor, args = _tensor(inner, x), [*map(_literal, arguments)]
            named = {str(keyword.arg): _literal(keyword.value) for keyword in keywords}
            if _copies(tensor, name, args, named):
                _refuse_large(prod(tensor.shape))
            is_array = isinstance(tensor, np.ndarray)
            result = call_on_array(tensor, name, *args, **named) if is_array else getattr(tensor, name)(*args, **named)
        case _:
            raise _NotUnderstood
    if isinstance(x, np.ndarray):
        result = np.asanyarray(result)  # NumPy gives a single element as a copy that is not an array
    if result.ndim > HIGHEST_RANK:
        raise _NotUnderstood
    return result


def _refuse_large(count: int) -> None:
    if count > MOST_COPIED:
        raise UserError(_("That would copy more than {count} elements.").format(count=MOST_COPIED))


def _copies(tensor: Any, name: str, args: list[Any], named: dict[str, Any]) -> bool:
    """Whether the call may copy, known before any memory is spent."""
    layout = strided(tensor)
    if name in ("clone", "copy") or (name == "flatten" and isinstance(tensor, np.ndarray)):
        return True
    if name in ("contiguous", "ravel"):
        return bool(args or named) or not is_contiguous(layout.shape, layout.strides)
    if name in ("reshape", "flatten"):
        if "order" in named:
            return True
        with suppress(RuntimeError, IndexError):  # the library will refuse in its own words
            shape = getattr(stand_in(layout.shape), name)(
                *args, **{k: v for k, v in named.items() if k != "copy"}
            ).shape
            return bool(named.get("copy")) or view_strides(layout.shape, layout.strides, shape) is None
    return False


def _copied_by_indexing(tensor: Any, key: Any) -> int:
    """Lists and masks copy what they pick."""
    items = key if isinstance(key, tuple) else (key,)
    if any(isinstance(item, list | tuple | bool) for item in items):
        return prod(indexed_shape(tensor.shape, items) or ())
    return 0


def _literal(node: ast.expr | None) -> Any:
    match node:
        case None:
            return None
        case ast.Slice(start, stop, step):
            return slice(_literal(start), _literal(stop), _literal(step))
        case ast.Tuple(items):
            return tuple(map(_literal, items))
    try:
        return ast.literal_eval(node)
    except ValueError:
        raise _NotUnderstood from None
