"""Views that show every element exactly once: regroup the axes, or reorder them.

Each builds a new layout on the old storage. Its gradient is the opposite rearrangement.
"""

from __future__ import annotations

from math import prod
from typing import TYPE_CHECKING

from .compat.arguments import Sizes, axis_number, axis_numbers, integers, without
from .compat.keywords import names_sizes, takes_axis
from .compat.speed import cached
from .graph import Rule, record
from .layout import Layout, Shape, Strides, infer_shape, view_strides
from .storage import layout_of, view_of, wrap

if TYPE_CHECKING:
    from .core import Tensor


def view(x: Tensor, *shape: Sizes) -> Tensor:
    """The same elements in the same order, in another shape, never copied. One size may be -1."""
    old_shape, old_strides, offset = layout_of(x)
    new_shape, strides = _regroup(old_shape, old_strides, integers(shape))
    if strides is None:
        raise RuntimeError(
            "view size is not compatible with input tensor's size and stride (at least one dimension spans across "
            "two contiguous subspaces). Use .reshape(...) instead."
        )
    return _reshaped("view", x, (new_shape, strides, offset))


def reshape(x: Tensor, *shape: Sizes) -> Tensor:
    """A view if there is one, and a contiguous copy if not."""
    old_shape, old_strides, offset = layout_of(x)
    new_shape, strides = _regroup(old_shape, old_strides, integers(shape))
    if strides is None:
        result = wrap(x._array.copy("C").reshape(new_shape))
    else:
        result = view_of(x, (new_shape, strides, offset))
    return record("reshape", result, Rule(x, lambda grad: reshape(grad, old_shape)))


@cached
def _regroup(shape: Shape, strides: Strides, requested: Shape) -> tuple[Shape, Strides | None]:
    new_shape = infer_shape(prod(shape), requested)
    return new_shape, view_strides(shape, strides, new_shape)


def _reshaped(name: str, x: Tensor, layout: Layout) -> Tensor:
    shape = x._array.shape
    return record(name, view_of(x, layout), Rule(x, lambda grad: reshape(grad, shape)))


def flatten(x: Tensor, start_dim: int = 0, end_dim: int = -1) -> Tensor:
    """Merge the axes from `start_dim` to `end_dim`, both included. Like `reshape`, it copies if it must."""
    shape = x.shape
    start, end = axis_number(start_dim, len(shape)), axis_number(end_dim, len(shape))
    if start > end:
        raise RuntimeError("flatten() has invalid args: start_dim cannot come after end_dim")
    if shape and start == end:
        return x
    return reshape(x, (*shape[:start], prod(shape[start : end + 1]), *shape[end + 1 :]))


@takes_axis
def squeeze(x: Tensor, dim: Sizes | None = None) -> Tensor:
    """Drop the axes of size 1: all of them, or those among `dim`."""
    shape, strides, offset = layout_of(x)
    candidates = range(len(shape)) if dim is None else axis_numbers(dim, len(shape))
    dropped = [axis for axis in candidates if shape[axis] == 1]
    return _reshaped("squeeze", x, (without(shape, *dropped), without(strides, *dropped), offset))


@takes_axis
def unsqueeze(x: Tensor, dim: int) -> Tensor:
    """Insert an axis of size 1, which becomes axis `dim`."""
    return _reshaped("unsqueeze", x, insert_axis(layout_of(x), axis_number(dim, x.ndim + 1)))


def insert_axis(layout: Layout, axis: int) -> Layout:
    shape, strides, offset = layout
    stride = shape[axis] * strides[axis] if axis < len(shape) else 1  # any would do; this is PyTorch's choice
    return (*shape[:axis], 1, *shape[axis:]), (*strides[:axis], stride, *strides[axis:]), offset


@names_sizes
def permute(x: Tensor, *dims: Sizes) -> Tensor:
    """Reorder the axes: new axis `i` is old axis `dims[i]`. Sizes and strides move together."""
    shape, strides, offset = layout_of(x)
    requested = integers(dims)
    if len(requested) != len(shape):
        raise RuntimeError(
            "permute(sparse_coo): number of dimensions in the tensor input does not match the length of the desired "
            f"ordering of dimensions i.e. input.dim() = {len(shape)} is not equal to len(dims) = {len(requested)}"
        )
    order: list[int] = []
    for dim in requested:
        order.append(axis_number(dim, len(shape)))
        if order.count(order[-1]) > 1:
            raise RuntimeError("permute(): duplicate dims are not allowed.")
    layout = tuple(shape[axis] for axis in order), tuple(strides[axis] for axis in order), offset
    inverse = [order.index(axis) for axis in range(len(order))]
    return record("permute", view_of(x, layout), Rule(x, lambda grad: permute(grad, inverse)))


def transpose(x: Tensor, dim0: int, dim1: int) -> Tensor:
    """Swap two axes. Swapping them again undoes it, which is also the gradient."""
    shape, strides, offset = layout_of(x)
    layout = (*_swap(shape, strides, dim0, dim1), offset)
    return record("transpose", view_of(x, layout), Rule(x, lambda grad: transpose(grad, dim0, dim1)))


@cached
def _swap(shape: Shape, strides: Strides, dim0: int, dim1: int) -> tuple[Shape, Strides]:
    first, second = axis_number(dim0, len(shape)), axis_number(dim1, len(shape))
    swapped = {first: second, second: first}
    order = [swapped.get(axis, axis) for axis in range(len(shape))]
    return tuple(shape[axis] for axis in order), tuple(strides[axis] for axis in order)


def t(x: Tensor) -> Tensor:
    """The transpose of a matrix. A vector or a scalar stays as it is."""
    if x.ndim > 2:
        raise RuntimeError(f"t() expects a tensor with <= 2 dimensions, but self is {x.ndim}D")
    return transpose(x, 0, -1)


def matrix_transpose(x: Tensor) -> Tensor:
    """`x.mT`: the last two axes swapped, which transposes each matrix of a batch."""
    if x.ndim < 2:
        raise RuntimeError(f"tensor.mT is only supported on matrices or batches of matrices. Got {x.ndim}-D tensor.")
    return transpose(x, -2, -1)


def reverse_axes(x: Tensor) -> Tensor:
    """`x.T`: all axes in the opposite order."""
    shape, strides, offset = layout_of(x)
    return record("permute", view_of(x, (shape[::-1], strides[::-1], offset)), Rule(x, reverse_axes))
