"""The argument forms of the operations in `ops/rearranging.py`, and what they refuse, in PyTorch's words."""

from __future__ import annotations

from collections.abc import Sequence
from operator import index
from typing import TYPE_CHECKING

from ..dtypes import int64
from ..layout import Shape, infer_shape
from .arguments import Sizes, axis_number, existing_axis, integers

if TYPE_CHECKING:
    from ..core import Tensor


def for_unflatten(x: Tensor, dim: int, sizes: Sequence[int]) -> tuple[int, Shape]:
    if not sizes:
        raise RuntimeError("unflatten: sizes must be non-empty")
    axis = axis_number(dim, x.ndim)
    try:
        existing_axis(axis, x.ndim)
        return axis, infer_shape(x.shape[axis], integers((sizes,)))
    except (RuntimeError, IndexError) as error:
        if "is invalid for input of size" not in str(error):
            raise RuntimeError(f"unflatten got an unexpected error:\n{error}") from None
        raise RuntimeError(
            f"unflatten: Provided sizes {list(sizes)} don't multiply up to the size of dim {axis} ({x.shape[axis]}) "
            "in the input tensor"
        ) from None


def for_movedim(x: Tensor, source: Sizes, destination: Sizes) -> dict[int, int]:
    """For each new place, the axis that moves there."""
    old, new = list(integers((source,))), list(integers((destination,)))
    if len(old) != len(new):
        raise RuntimeError(
            f"movedim: Invalid source or destination dims: source ({old} dims) should contain the same number of dims "
            f"as destination ({new} dims)"
        )
    axes, places = ([axis_number(dim, x.ndim) for dim in dims] for dims in (old, new))
    for name, given, counted in (("source", old, axes), ("destination", new, places)):
        if len(set(counted)) < len(counted):
            raise RuntimeError(f"movedim: repeated dim in `{name}` ({given})")
    return dict(zip(places, axes, strict=True))


def for_select(x: Tensor, dim: int, position: int) -> int:
    if x.ndim == 0:
        raise IndexError("select() cannot be applied to a 0-dim tensor.")
    axis = axis_number(dim, x.ndim)
    if not -x.shape[axis] <= index(position) < x.shape[axis]:
        raise IndexError(
            f"select(): index {position} out of range for tensor of size {list(x.shape)} at dimension {axis}"
        )
    return axis


def for_split(x: Tensor, split_size: Sizes, dim: int) -> list[int]:
    """The length of each piece."""
    if x.ndim == 0:
        raise RuntimeError("split expects at least a 1-dimensional tensor")
    if isinstance(split_size, (tuple, list)):
        size, lengths = x.size(dim), list(map(index, split_size))
        if min(lengths, default=0) < 0:
            raise RuntimeError(
                f"split_with_sizes expects split_sizes have only non-negative entries, but got split_sizes={lengths}"
            )
        if sum(lengths) != size:
            raise RuntimeError(
                f"split_with_sizes expects split_sizes to sum exactly to {size} (input tensor's size at dimension "
                f"{dim}), but got split_sizes={lengths}"
            )
        return lengths
    (length,) = integers((split_size,))
    if length < 0:
        raise RuntimeError(f"split expects split_size be non-negative, but got split_size={length}")
    size = x.size(dim)
    if size and not length:
        raise RuntimeError(f"split_size can only be 0 if dimension size is 0, but got dimension size of {size}")
    return [min(length, size - start) for start in range(0, size, length)] if size else [0]


def for_chunk(x: Tensor, chunks: int, dim: int) -> int:
    if x.ndim == 0:
        raise RuntimeError("chunk expects at least a 1-dimensional tensor")
    if index(chunks) <= 0:
        raise RuntimeError(f"chunk expects `chunks` to be greater than 0, got: {chunks}")
    return x.shape[axis_number(dim, x.ndim)]


def for_roll(shifts: Sizes, dims: Sizes) -> list[tuple[int, int]]:
    """Each shift with its axis; nothing, if there is one shift for the flattened tensor."""
    steps, axes = integers((shifts,)), integers((dims,))
    if not steps:
        raise RuntimeError("`shifts` required")
    if len(steps) != (len(axes) or 1):
        raise RuntimeError(f"shifts and dimensions must align. shifts: {len(steps)}, dims:{len(axes)}")
    return list(zip(steps, axes, strict=False))


def for_repeat(x: Tensor, times: Shape) -> Shape:
    if len(times) < x.ndim:
        raise RuntimeError("Number of dimensions of repeat dims can not be smaller than number of dimensions of tensor")
    if min(times, default=0) < 0:
        shape = [count * size for count, size in zip(times, (1,) * (len(times) - x.ndim) + x.shape, strict=True)]
        negative = next((size for size in shape if size < 0), min(times))
        raise RuntimeError(f"Trying to create tensor with negative dimension {negative}: {shape}")
    return times


def for_repeat_interleave(x: Tensor, repeats: Tensor, dim: int) -> list[int]:
    if repeats.ndim > 1:
        raise RuntimeError("repeats must be 0-dim or 1-dim tensor")
    if repeats.numel() not in (1, x.size(dim)):
        raise RuntimeError(
            "repeats must have the same size as input along dim, "
            f"but got repeats.size(0) = {len(repeats)} and input.size({dim}) = {x.size(dim)}"
        )
    if repeats.dtype is not int64:
        raise NotImplementedError(f"\"repeat_interleave_cpu\" not implemented for '{repeats.dtype.cpp_name}'")
    if (repeats < 0).any():
        raise RuntimeError("repeats can not be negative" if repeats.ndim else "Repeats must be non-negative")
    return list(repeats.reshape(-1).tolist())
