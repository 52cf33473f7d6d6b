"""Views that skip elements or show them twice: diagonals, sliding windows, and strides of your own choosing.

They share one gradient. Lay the same view over a tensor of zeros, and add the gradient in through it: a skipped
element keeps its zero, and an element shown twice collects twice.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import prod
from operator import index
from typing import TYPE_CHECKING

import numpy as np

from . import graph
from .compat.arguments import axis_number, integers, replaced, without
from .dtypes import Array
from .layout import Layout, Shape, may_overlap, storage_index
from .storage import Storage, compute, contiguous_layout, layout_of, view_of

if TYPE_CHECKING:
    from .core import Tensor


def pick(name: str, x: Tensor, relayout: Callable[[Layout], Layout]) -> Tensor:
    """The view of `x` whose layout is `relayout(the layout of x)`."""
    shape = x._array.shape
    rule = graph.Rule(x, lambda grad: scatter(grad, shape, relayout(contiguous_layout(shape))))
    return graph.record(name, view_of(x, relayout(layout_of(x))), rule)


def scatter(values: Tensor, shape: Shape, layout: Layout) -> Tensor:
    """Contiguous zeros of `shape`, with `values` added at the positions that `layout` shows."""
    _, strides, _ = layout

    def add_into_zeros() -> Array:
        flat = np.zeros(prod(shape), values._array.dtype)
        if may_overlap(values.shape, strides):
            np.add.at(flat, positions(layout), values._array)
        else:
            Storage(flat).read(layout)[...] = values._array
        return flat.reshape(shape)

    # Scattering and viewing are each other's gradient.
    return graph.record("scatter", compute(add_into_zeros), graph.Rule(values, lambda grad: _read(grad, layout)))


def _read(grad: Tensor, layout: Layout) -> Tensor:
    shape, strides, offset = layout
    flat = grad.contiguous()
    return as_strided(flat, shape, strides, flat.storage_offset() + offset)


def positions(layout: Layout) -> Array:
    """`storage_index` for all elements at once."""
    shape, strides, offset = layout
    steps = np.indices(shape, dtype=np.intp, sparse=True)
    return np.broadcast_to(storage_index(steps, strides, offset), shape)  # type: ignore[arg-type]


def diagonal(x: Tensor, offset: int = 0, dim1: int = 0, dim2: int = 1) -> Tensor:
    """A step along the diagonal is a step down and a step right, so its stride is the sum of two strides."""
    rows, columns = axis_number(dim1, x.ndim), axis_number(dim2, x.ndim)
    if rows == columns:
        raise RuntimeError(f"diagonal dimensions cannot be identical {dim1}, {dim2}")
    first_row, first_column = max(-index(offset), 0), max(index(offset), 0)

    def relayout(layout: Layout) -> Layout:
        shape, strides, start = layout
        length = max(min(shape[rows] - first_row, shape[columns] - first_column), 0)
        if length:
            start += first_row * strides[rows] + first_column * strides[columns]
        stride = strides[rows] + strides[columns]
        return (*without(shape, rows, columns), length), (*without(strides, rows, columns), stride), start

    return pick("diagonal", x, relayout)


def unfold(x: Tensor, dimension: int, size: int, step: int) -> Tensor:
    """Windows of `size` elements, `step` apart. Axis `dimension` counts the windows; a new last axis walks one."""
    axis, size, step = axis_number(dimension, x.ndim), index(size), index(step)
    length = x.shape[axis] if x.ndim else 1
    if size < 0:
        raise RuntimeError(f"size is {size} but must be >= 0")
    if size > length:
        raise RuntimeError(f"maximum size for tensor at dimension {axis} is {length} but size is {size}")
    if step <= 0:
        raise RuntimeError(f"step is {step} but must be > 0")

    def relayout(layout: Layout) -> Layout:
        shape, strides, offset = layout
        if not shape:
            return (size,), (1,), offset
        windows, stride = (length - size) // step + 1, strides[axis]
        return (*replaced(shape, axis, windows), size), (*replaced(strides, axis, stride * step), stride), offset

    return pick("unfold", x, relayout)


def as_strided(x: Tensor, size: Sequence[int], stride: Sequence[int], storage_offset: int | None = None) -> Tensor:
    """Any layout at all on the storage of `x`, as long as it stays inside that storage."""
    shape, strides = integers((size,)), integers((stride,))
    own_shape, own_strides, own_offset = own_layout = layout_of(x)
    offset = own_offset if storage_offset is None else index(storage_offset)
    capacity, itemsize = len(x.storage()), x.element_size()
    if len(shape) != len(strides):
        raise RuntimeError("mismatch in length of strides and shape")
    if min(strides, default=0) < 0:
        raise RuntimeError(
            f"as_strided: Negative strides are not supported at the moment, got strides: {list(strides)}"
        )
    if offset < 0:
        raise RuntimeError(f"Tensor: invalid storage offset {offset}")
    if min(shape, default=0) < 0:
        raise RuntimeError(f"as_strided: sizes cannot be negative, got sizes: {list(shape)}")
    needed = storage_index([length - 1 for length in shape], strides, offset) + 1
    if needed > capacity and 0 not in shape:
        raise RuntimeError(
            f"setStorage: sizes {list(shape)}, strides {list(strides)}, storage offset {offset}, and itemsize "
            f"{itemsize} requiring a storage size of {needed * itemsize} are out of bounds for storage of size "
            f"{capacity * itemsize}"
        )

    def gradient(grad: Tensor) -> Tensor:
        for_storage = scatter(grad, (capacity,), (shape, strides, offset))
        share = as_strided(for_storage, *own_layout)
        if may_overlap(own_shape, own_strides):  # elements of `x` at one position split its gradient
            copies = scatter(compute(np.ones_like, share._array), (capacity,), own_layout)
            return share / as_strided(copies, *own_layout)
        return share

    return graph.record("as_strided", view_of(x, (shape, strides, offset)), graph.Rule(x, gradient))


def follow_base(view: Tensor, base: Tensor) -> None:
    """A recorded write gave `base` a new history. The view shows the new values, so it must take that history too."""
    with graph.recording(True):
        renewed = as_strided(base, *layout_of(view))._node
    if renewed is not None and view._node is not None:
        renewed.owner, view._node.owner = view._node.owner, None
    view._node, view._base_node = renewed, base._node
