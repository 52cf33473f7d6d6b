"""Sorting finds positions, and gathers the elements at them. So each gradient goes back to its element's old place."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..compat.keywords import takes_axis
from ..compat.memory_order import laid_out_like, row_major
from ..compat.reduction_checks import one_axis
from ..dtypes import Array, int64
from ..graph import Rule, record, unchanged
from ..storage import wrap
from .gathering import picked_along
from .reductions import Extremes

if TYPE_CHECKING:
    from ..core import Tensor


def _order(x: Tensor, axis: int, descending: bool) -> Array:
    """Equal elements keep their order, in both directions. A nan counts as the largest."""
    values = np.atleast_1d(x._array)
    if descending:
        order = values.shape[axis] - 1 - np.flip(np.flip(values, axis).argsort(axis, kind="stable"), axis)
    else:
        order = values.argsort(axis, kind="stable")
    return order.astype(int64.numpy).reshape(x.shape)


@takes_axis
def argsort(x: Tensor, dim: int = -1, descending: bool = False, *, stable: bool = False) -> Tensor:
    """The positions of the elements, from the smallest to the largest. The sort is always stable."""
    return laid_out_like(wrap(_order(x, one_axis("argsort", x, dim), descending)), x)


@takes_axis
def sort(x: Tensor, dim: int = -1, descending: bool = False, *, stable: bool = False) -> Extremes:
    """`(values, indices)`, in order along `dim`."""
    axis, indices = one_axis("sort", x, dim), argsort(x, dim, descending)
    values = picked_along("sort", x, axis, indices)
    moved = laid_out_like(values, x)
    return Extremes(values if moved is values else record("sort", moved, Rule(values, unchanged)), indices)


@takes_axis
def topk(x: Tensor, k: int, dim: int = -1, largest: bool = True, sorted: bool = True) -> Extremes:
    """The `k` largest along `dim`, as `(values, indices)`, the largest first."""
    axis = one_axis("topk", x, dim)
    if not 0 <= k <= (x.shape[axis] if x.ndim else 1):
        raise RuntimeError("selected index k out of range")
    order = _order(x, axis, largest)
    indices = row_major(np.take, order, np.arange(k), axis) if x.ndim else wrap(order)
    return Extremes(picked_along("topk", x, axis, indices), indices)
