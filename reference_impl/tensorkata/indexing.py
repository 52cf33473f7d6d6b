"""Basic indexing. An integer moves the offset and drops an axis; a slice moves the offset and scales a stride."""

from __future__ import annotations

from operator import index
from typing import TYPE_CHECKING, Any

from . import ops
from .compat.arguments import axis_number
from .compat.keys import is_advanced
from .layout import Layout, slice_axis
from .stride_tricks import pick
from .views import insert_axis

if TYPE_CHECKING:
    from .core import Tensor


def getitem(x: Tensor, key: Any) -> Tensor:
    """`x[key]`. If the key holds only integers, slices, `None` and `...`, the result is a view."""
    if is_advanced(key):  # a list, a tensor or a mask: no layout can show those elements, so they are copied
        return ops.gathering.getitem(x, key)
    items = [_with_integers(item) for item in (key if isinstance(key, tuple) else (key,))]
    rank = x._array.ndim
    if rank == 0 and isinstance(key, slice):
        raise IndexError("slice() cannot be applied to a 0-dim tensor.")
    if rank == 0 and not isinstance(key, tuple) and isinstance(items[0], int):
        raise IndexError(
            "invalid index of a 0-dim tensor. Use `tensor.item()` in Python or `tensor.item<T>()` in C++ "
            "to convert a 0-dim tensor to a number"
        )
    unmentioned = rank - (len(items) - items.count(None) - items.count(...))
    if unmentioned < 0:
        raise IndexError(f"too many indices for tensor of dimension {rank}")
    if items.count(...) > 1:
        raise IndexError("an index can only have a single ellipsis ('...')")

    def relayout(layout: Layout) -> Layout:
        axis = 0
        for position, item in enumerate(items):
            shape, _, _ = layout
            if item is None:
                layout = insert_axis(layout, axis)
                axis += 1
            elif item is ...:
                axis += unmentioned
            elif isinstance(item, slice):
                start, stop, step = item.indices(shape[axis])
                if step < 0:
                    raise ValueError("step must be greater than zero")
                layout = slice_axis(*layout, axis, start, stop, step)
                axis += 1
            else:
                size = shape[axis]
                if not -size <= item < size:
                    raise IndexError(f"index {item} is out of bounds for dimension {position} with size {size}")
                layout = select_axis(layout, axis, item % size)
        return layout

    return pick("index", x, relayout)


def _with_integers(item: Any) -> Any:
    """One item of a key, with plain integers in it."""
    if item is None or item is ...:
        return item
    if isinstance(item, slice):
        parts = item.start, item.stop, item.step
        if not all(part is None or hasattr(part, "__index__") for part in parts):
            raise TypeError("slice indices must be integers or None or have an __index__ method")
        return slice(*(None if part is None else index(part) for part in parts))
    try:
        return index(item)
    except TypeError:
        raise IndexError(
            "only integers, slices (`:`), ellipsis (`...`), None and long or byte Variables are valid indices "
            f"(got {type(item).__name__})"
        ) from None


def select_axis(layout: Layout, axis: int, position: int) -> Layout:
    """The layout after an integer index on one axis."""
    shape, strides, offset = layout
    return shape[:axis] + shape[axis + 1 :], strides[:axis] + strides[axis + 1 :], offset + position * strides[axis]


def narrow(x: Tensor, dim: int, start: int, length: int) -> Tensor:
    """`length` steps of one axis, from `start`. Unlike a slice, it refuses to run past the end."""
    if x.ndim == 0:
        raise RuntimeError("narrow() cannot be applied to a 0-dim tensor.")
    if length < 0:
        raise RuntimeError("narrow(): length must be non-negative.")
    axis = axis_number(dim, x.ndim)
    size = x.shape[axis]
    if not -size <= start <= size:
        raise IndexError(f"start out of range (expected to be in range of [{-size}, {size}], but got {start})")
    first = index(start + size if start < 0 else start)
    stop = first + index(length)
    if stop > size:
        raise RuntimeError(f"start ({first}) + length ({length}) exceeds dimension size ({size}).")
    return pick("narrow", x, lambda layout: slice_axis(*layout, axis, first, stop, 1))
