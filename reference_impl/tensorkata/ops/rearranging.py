"""More ways to move elements about. Nearly all are a view from `views.py` or `indexing.py`, asked for differently."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from typing import TYPE_CHECKING

import numpy as np

from ..compat import shape_checks as checks
from ..compat.arguments import Sizes, axis_numbers, integers, require_tensors
from ..compat.keywords import names_sizes, takes_axis
from ..compat.memory_order import each_element
from ..creation import tensor
from ..dtypes import int64
from ..graph import Rule, record
from .copies import contiguous_copy
from .joining import cat

if TYPE_CHECKING:
    from ..core import Tensor

# Views


def view_as(x: Tensor, other: Tensor) -> Tensor:
    require_tensors("view_as", other=other)
    return x.view(other.shape)


def reshape_as(x: Tensor, other: Tensor) -> Tensor:
    require_tensors("reshape_as", other=other)
    return x.reshape(other.shape)


def expand_as(x: Tensor, other: Tensor) -> Tensor:
    require_tensors("expand_as", other=other)
    return x.expand(other.shape)


@takes_axis
def unflatten(x: Tensor, dim: int, sizes: Sequence[int]) -> Tensor:
    """Cut one axis into several. One size may be -1."""
    axis, sizes = checks.for_unflatten(x, dim, sizes)
    return x.view(*x.shape[:axis], *sizes, *x.shape[axis + 1 :])


def movedim(x: Tensor, source: Sizes, destination: Sizes) -> Tensor:
    """Move axes to new places. The other axes keep their order."""
    moves = checks.for_movedim(x, source, destination)
    others = (axis for axis in range(x.ndim) if axis not in moves.values())
    return x.permute([moves[place] if place in moves else next(others) for place in range(x.ndim)])


@takes_axis
def select(x: Tensor, dim: int, index: int) -> Tensor:
    """An integer index on one axis. With `dim=1`, it is `x[:, index]`."""
    return x[(slice(None),) * checks.for_select(x, dim, index) + (index,)]


@takes_axis
def split(x: Tensor, split_size: Sizes, dim: int = 0) -> tuple[Tensor, ...]:
    """Views of consecutive pieces: of the given lengths, or of one length, with a shorter piece last if need be."""
    lengths = checks.for_split(x, split_size, dim)
    starts = accumulate(lengths, initial=0)
    return tuple(x.narrow(dim, start, length) for start, length in zip(starts, lengths, strict=False))


@takes_axis
def chunk(x: Tensor, chunks: int, dim: int = 0) -> tuple[Tensor, ...]:
    """`split` into at most `chunks` pieces. The length is rounded up, so there may be fewer."""
    size = checks.for_chunk(x, chunks, dim)
    return split(x, -(-size // chunks) if size else [0] * chunks, dim)


# Copies


@names_sizes
def flip(x: Tensor, *dims: Sizes) -> Tensor:
    """Reverse some axes. A view would need a negative stride, which PyTorch does not have, so this is a copy."""
    axes = axis_numbers(integers(dims), x.ndim)
    y = each_element(lambda values: np.flip(values, axes).copy("K"), x)
    return record("flip", y, Rule(x, lambda grad: flip(grad, axes)))


def roll(x: Tensor, shifts: Sizes, dims: Sizes = ()) -> Tensor:
    """Shift along some axes. What falls off the end comes back at the start. Without `dims`, as if `x` were flat."""
    moves = checks.for_roll(shifts, dims)
    if not moves:
        return roll(x.reshape(-1), shifts, 0).view(x.shape)
    if x.numel() == 0:
        return x.clone()
    for shift, dim in moves:
        start = -shift % x.size(dim)
        x = cat([x.narrow(dim, start, x.size(dim) - start), x.narrow(dim, 0, start)], dim)
    return x


@names_sizes
def repeat(x: Tensor, *repeats: Sizes) -> Tensor:
    """Copies of all of `x`, side by side. It is an `expand` that is then copied, so its gradient is a sum."""
    times = checks.for_repeat(x, integers(repeats))
    pairs = list(zip(times, (1,) * (len(times) - x.ndim) + x.shape, strict=True))
    spaced = x.reshape([length for _, size in pairs for length in (1, size)])
    copies = contiguous_copy(spaced.expand([length for pair in pairs for length in pair]))
    return copies.view([count * size for count, size in pairs])


@names_sizes
def tile(x: Tensor, *dims: Sizes) -> Tensor:
    """`repeat`, where the first axes may go unmentioned."""
    times = integers(dims)
    return repeat(x, (1,) * (x.ndim - len(times)) + times)


@takes_axis
def repeat_interleave(x: Tensor, repeats: int | Tensor, dim: int | None = None) -> Tensor:
    """Copies of each slice, next to one another: `a a b b`, where `repeat` gives `a b a b`."""
    if dim is None:
        x, dim = x.flatten(), 0
    counts = checks.for_repeat_interleave(x, tensor(repeats), dim)
    return x.index_select(dim, tensor(np.repeat(np.arange(x.size(dim)), counts), int64))
