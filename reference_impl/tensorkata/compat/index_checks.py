"""What `gather` and its kin refuse, in PyTorch's words. Unlike `x[index]`, `gather` takes no negative index."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import core
from ..broadcasting import operand_shape
from ..creation import tensor, zeros
from ..dtypes import bool_, float32, int64
from .arguments import C_TYPES, axis_number, replaced, require_tensors, without
from .promotion import NUMBERS

if TYPE_CHECKING:
    from ..core import Tensor


def _outside(index: Tensor, x: Tensor, axis: int) -> tuple[int, int] | None:
    """The first index that is out of bounds, and the size of the axis."""
    array, size = index._array, x.shape[axis] if x.ndim else 1
    outside = array[(array < 0) | (array >= size)]
    return (int(outside[0]), size) if outside.size else None


def _check_bounds(index: Tensor, x: Tensor, axis: int) -> None:
    if fault := _outside(index, x, axis):
        raise RuntimeError(f"index {fault[0]} is out of bounds for dimension {axis} with size {fault[1]}")


def _no_positions(x: Tensor) -> Tensor:
    """An empty index is accepted whatever its shape and type. This one takes its place."""
    return zeros((0,) * (x.ndim or 1), dtype=int64)


def for_gather(x: Tensor, dim: int, index: Tensor) -> tuple[int, Tensor]:
    require_tensors("gather", index=index)
    axis = axis_number(dim, x.ndim)
    if index.numel() == 0:
        return axis, _no_positions(x)
    if index.dtype is not int64:
        raise RuntimeError("gather(): Expected dtype int32/int64 for index")
    if (index.ndim or 1) != (x.ndim or 1):
        raise RuntimeError("Index tensor must have the same number of dimensions as input tensor")
    for other, (size, limit) in enumerate(zip(index.shape, x.shape, strict=False)):
        if other != axis and size > limit:
            raise RuntimeError(
                f"Size does not match at dimension {other} expected index {list(index.shape)} to be no larger than "
                f"self {list(x.shape)} apart from dimension {axis}"
            )
    _check_bounds(index, x, axis)
    return axis, index


def for_scatter(name: str, x: Tensor, dim: int, index: Tensor, src: Any) -> tuple[int, Tensor, Tensor]:
    """The axis, the index, and as much of the source as the index covers."""
    is_number = name == "scatter" and isinstance(src, NUMBERS)
    require_tensors(name, index=index, src=x if is_number else src)
    axis = axis_number(dim, x.ndim)
    if index.numel() and index.dtype is not int64:
        raise RuntimeError("scatter(): Expected dtype int32/int64 for index")
    if not is_number and src.dtype is not x.dtype:
        raise RuntimeError("scatter(): Expected self.dtype to be equal to src.dtype")
    if index.numel() == 0:
        nowhere = _no_positions(x)
        return axis, nowhere, (x.detach() if is_number else src).reshape(-1)[:0].view(nowhere.shape)
    if (index.ndim or 1) != (x.ndim or 1):
        raise RuntimeError("Index tensor must have the same number of dimensions as self tensor")
    if not is_number and (index.ndim or 1) != (src.ndim or 1):
        raise RuntimeError("Index tensor must have the same number of dimensions as src tensor")
    sizes = index.shape or (1,)
    too_large = any(np.greater(without(sizes, axis), without(x.shape or (1,), axis)))
    if too_large or (not is_number and any(np.greater(sizes, src.shape or (1,)))):
        raise RuntimeError(
            f"Expected index {list(index.shape)} to be no larger than self {list(x.shape)} apart from dimension {axis}"
            + ("" if is_number else f" and to be no larger size than src {list(src.shape)}")
        )
    _check_bounds(index, x, axis)
    if is_number:
        return axis, index, as_element(src, x)
    return axis, index, src if src.shape in (sizes, ()) else src[tuple(map(slice, sizes))]


def for_index_select(x: Tensor, dim: int, index: Tensor) -> int:
    require_tensors("index_select", index=index)
    axis = axis_number(dim, x.ndim)
    if index.ndim > 1:
        raise IndexError("index_select(): Index is supposed to be a vector")
    if x.ndim == 0 and index.numel() != 1:
        raise RuntimeError(f"index_select(): Index to scalar can have only 1 value, got {index.numel()} value(s)")
    if index.dtype is not int64:
        raise RuntimeError("index_select(): Expected dtype int32 or int64 for index")
    if x.ndim > 1 and x.shape[axis] == 0 and index.numel():
        raise RuntimeError("index_select(): self indexing axis dim should be positive")
    if fault := _outside(index, x, axis):
        if axis == 1 or (x.ndim > 1 and x.numel() == 0):
            raise RuntimeError(f"INDICES element is out of DATA bounds, id={fault[0]} axis_dim={fault[1]}")
        raise IndexError("index out of range in self")
    return axis


def for_index_add(x: Tensor, dim: int, index: Tensor, source: Tensor, alpha: float) -> int:
    require_tensors("index_add", index=index, source=source)
    axis = axis_number(dim, x.ndim)
    if index.ndim > 1:
        raise IndexError(
            f"index_add_(): Index is supposed to be a vector, but got dim: {index.ndim} with type: "
            f"{index.dtype.cpp_name} and size: {list(index.shape)}"
        )
    if index.dtype is not int64:
        raise RuntimeError(f"index_add_(): Expected dtype int32/int64 for index but got: {index.dtype.cpp_name}")
    if source.dtype is not x.dtype:
        raise RuntimeError(
            f"index_add_(): self ({x.dtype.cpp_name}) and source ({source.dtype.cpp_name}) "
            "must have the same scalar type"
        )
    if axis and axis >= source.ndim:
        raise RuntimeError(
            f"index_add_(): Indexing dim {axis} is out of bounds of the source tensor with dim {source.ndim}"
        )
    if index.numel() != (source.shape[axis] if source.ndim else 1):
        raise RuntimeError(
            f"index_add_(): Number of indices ({index.numel()}) should be equal to source.size(dim): "
            f"({source.size(axis)}), for dim: {axis}"
        )
    if source.ndim != x.ndim or without(source.shape, axis) != without(x.shape, axis):
        raise RuntimeError(
            "source tensor shape must match self tensor shape, excluding the specified dimension. "
            f"Got self.shape = {list(x.shape)} source.shape = {list(source.shape)}"
        )
    if x.ndim > 1 and axis in (0, x.ndim - 1) and alpha == 1:
        _check_bounds(index, x, axis)  # PyTorch hands these to `scatter_add`
    if _outside(index, x, axis):
        raise IndexError("index out of range in self")
    return axis


def for_take_along_dim(x: Tensor, indices: Tensor, dim: int | None) -> tuple[Tensor, int, Tensor]:
    """The arguments for `gather`."""
    require_tensors("take_along_dim", indices=indices)
    if dim is not None and x.ndim != indices.ndim:
        raise RuntimeError(
            "torch.take_along_dim(): input and indices should have the same number of dimensions, "
            f"but got {x.ndim} dimensions for input, and {indices.ndim} dimensions for indices"
        )
    if dim is None:
        return x.view(-1), 0, indices.view(-1)
    if indices.dtype is not int64:
        raise RuntimeError(f"torch.take_along_dim(): dtype of indices should be Long but got {indices.dtype.cpp_name}")
    axis = axis_number(dim, x.ndim)
    common = operand_shape(replaced(x.shape, axis, indices.size(axis)), indices.shape)
    wrapped = indices.expand(common) % x.shape[axis]  # unlike `gather`, it counts round the end
    return x.expand(replaced(common, axis, x.shape[axis])), axis, wrapped


def for_masked_select(mask: Tensor) -> None:
    require_tensors("masked_select", mask=mask)
    if mask.dtype is not bool_:
        raise RuntimeError("masked_select: expected BoolTensor for mask")


def for_masked_fill(x: Tensor, mask: Tensor, value: float | Tensor) -> Tensor:
    """The value, as a tensor of the type of `x`."""
    require_tensors("masked_fill", mask=mask, value=x if isinstance(value, NUMBERS) else value)
    operand_shape(mask.shape, x.shape)
    if isinstance(value, core.Tensor) and value.ndim:
        raise RuntimeError(
            f"masked_fill_ only supports a 0-dimensional value tensor, but got tensor with {value.ndim} dimension(s)."
        )
    if mask.dtype is not bool_:
        raise RuntimeError(
            f"masked_fill_ only supports boolean masks, but got mask with dtype {C_TYPES[mask.dtype.cpp_name]}"
        )
    return value.to(x.dtype) if isinstance(value, core.Tensor) else as_element(value, x)


def as_element(number: Any, x: Tensor) -> Tensor:
    """A number in the type of `x`, if it fits. `-inf` does not fit an integer."""
    if x.dtype is int64 and not -(2**63) <= number < 2**63:
        raise RuntimeError("value cannot be converted to type int64_t without overflow")
    if x.dtype is float32 and math.isfinite(number) and abs(number) > float(np.finfo(np.float32).max):
        raise RuntimeError("value cannot be converted to type float without overflow")
    return tensor(number, x.dtype)
