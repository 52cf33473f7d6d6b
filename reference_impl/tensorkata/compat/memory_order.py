"""How a computed tensor is laid out: in the memory order of its inputs, as in PyTorch.

So `x.t() + 1` is as transposed as `x.t()`, and `view` refuses it just the same.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from ..broadcasting import expand_strides
from ..layout import Layout, Shape, contiguous_strides
from ..storage import Storage, compute, layout_of, on_storage
from .speed import cached

if TYPE_CHECKING:
    from ..core import Tensor


def each_element(function: Callable[..., Any], x: Tensor, *arguments: Any) -> Tensor:
    """Apply a NumPy function to `x`, element by element."""
    result = compute(function, x._array, *arguments)
    return result if x._array.flags.c_contiguous else laid_out_like(result, x)


def row_major(function: Callable[..., Any], *arguments: Any) -> Tensor:
    """Call a NumPy function, for an operation whose result is contiguous whatever its inputs are."""
    return compute(lambda: np.asarray(function(*arguments), order="C"))


def laid_out_like(result: Tensor, *inputs: Tensor) -> Tensor:
    """A newly computed `result` in the order of `inputs`. NumPy has mostly chosen that order already."""
    return laid_out_as(result, *map(layout_of, inputs))


def laid_out_as(result: Tensor, *layouts: Layout) -> Tensor:
    shape = result._array.shape
    if len(shape) < 2:
        return result
    layout = _dense_layout(shape, *layouts)
    if layout == layout_of(result):
        return result
    moved = on_storage(Storage(np.empty(result.numel(), result.dtype.numpy)), layout)
    moved._array[...] = result._array
    return moved


@cached
def _dense_layout(shape: Shape, *layouts: Layout) -> Layout:
    """A layout with no gaps and no repeats, whose axes are nested as they are in `layouts`."""
    all_strides = [expand_strides(own_shape, strides, shape) for own_shape, strides, _ in layouts]

    def lies_outside(axis: int, other: int) -> bool | None:
        """The first input whose strides order the two axes decides. A stride of 0 orders nothing."""
        for strides in all_strides:
            if strides[axis] and strides[other] and (strides[axis] != strides[other] or shape[axis] > shape[other]):
                return strides[axis] >= strides[other]
        return None

    order = list(reversed(range(len(shape))))  # innermost first; an insertion sort that passes over undecided pairs
    for start in range(1, len(order)):
        moving = start
        for place in reversed(range(start)):
            outside = lies_outside(order[place], order[moving])
            if outside:
                order[place], order[moving] = order[moving], order[place]
                moving = place
            elif outside is not None:
                break
    order.reverse()
    strides = contiguous_strides([shape[axis] for axis in order])
    return shape, tuple(strides[order.index(axis)] for axis in range(len(shape))), 0
