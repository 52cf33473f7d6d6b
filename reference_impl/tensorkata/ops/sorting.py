"""Sorting and counting. A sort finds positions and gathers the elements there, so its gradient is that of `gather`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ..compat.arguments import refuse_mask, require_tensors
from ..compat.keywords import takes_axis
from ..compat.memory_order import laid_out_like, row_major
from ..compat.reduction_checks import for_extreme, one_axis
from ..creation import zeros
from ..dtypes import Array, float64, int64
from ..graph import Rule, record
from ..storage import wrap
from .copies import in_order_of
from .gathering import picked_along
from .reductions import Extremes, share_among_ties

if TYPE_CHECKING:
    from ..core import Tensor


def _order(x: Tensor, axis: int, descending: bool) -> Array:
    """Equal elements keep their order, in both directions. A nan counts as the largest."""
    values = np.atleast_1d(x._array)
    if descending:
        order = values.shape[axis] - 1 - np.flip(np.flip(values, axis).argsort(axis, kind="stable"), axis)
    else:
        order = values.argsort(axis, kind="stable")
    return np.asarray(order, np.int64).reshape(x.shape)


@takes_axis
def argsort(x: Tensor, dim: int = -1, descending: bool = False, *, stable: bool = False) -> Tensor:
    """The positions of the elements, from the smallest to the largest. The sort is always stable."""
    return laid_out_like(wrap(_order(x, one_axis("argsort", x, dim), descending)), x)


@takes_axis
def sort(x: Tensor, dim: int = -1, descending: bool = False, *, stable: bool = False) -> Extremes:
    """`(values, indices)`, in order along `dim`."""
    axis, indices = one_axis("sort", x, dim), argsort(x, dim, descending)
    return Extremes(in_order_of(picked_along("sort", x, axis, indices), x), indices)


@takes_axis
def topk(x: Tensor, k: int, dim: int = -1, largest: bool = True, sorted: bool = True) -> Extremes:
    """The `k` largest along `dim`, as `(values, indices)`, the largest first."""
    axis = one_axis("topk", x, dim)
    if not 0 <= k <= (x.shape[axis] if x.ndim else 1):
        raise RuntimeError("selected index k out of range")
    order = _order(x, axis, largest)
    indices = row_major(np.take, order, np.arange(k), axis) if x.ndim else wrap(order)
    return Extremes(picked_along("topk", x, axis, indices), indices)


@takes_axis
def median(x: Tensor, dim: int | None = None, keepdim: bool = False) -> Any:
    """The middle element, or the lower of two; along `dim`, as `(values, indices)`. A nan wins, as in `max`."""
    if dim is None:
        y = median(x.detach().flatten(), 0).values.clone() if x.numel() else x.new_full((), np.nan)
        return record("median", y, Rule(x, share_among_ties, x, result=y))
    axis = one_axis("median", x, dim)
    for_extreme("median", x, axis)
    refuse_mask("median_out", x)
    values = np.atleast_1d(x._array)
    middle = np.take(values.argsort(axis, kind="stable"), [(values.shape[axis] - 1) // 2], axis)
    nans = np.isnan(values)
    indices = row_major(np.where, nans.any(axis, keepdims=True), nans.argmax(axis, keepdims=True), middle).long()
    results = picked_along("median", x, axis, indices), indices
    return Extremes(*(y if keepdim and x.ndim else y.squeeze(axis) for y in results))


def unique(x: Tensor, sorted: bool = True, return_inverse: bool = False, return_counts: bool = False) -> Any:
    """The distinct values, in order. On request also where each element went, and how often each value occurs."""
    values, inverse, counts = np.unique(x._array.ravel(), return_inverse=True, return_counts=True, equal_nan=False)
    extras = [inverse.reshape(x.shape)] * return_inverse + [counts] * return_counts
    distinct = record("unique", wrap(values), Rule(x, _no_gradient))
    return (distinct, *(wrap(extra.astype(np.int64)) for extra in extras)) if extras else distinct


def _no_gradient(grad: Tensor) -> Tensor:
    raise NotImplementedError("the derivative for '_unique2' is not implemented.")


def bincount(x: Tensor, weights: Tensor | None = None, minlength: int = 0) -> Tensor:
    """How often each of 0, 1, 2... occurs. With `weights`, an occurrence counts as much as its weight."""
    if x.dtype is not int64:
        raise NotImplementedError(f"\"bincount_cpu\" not implemented for '{x.dtype.cpp_name}'")
    if x.ndim != 1 or (x < 0).any():
        raise RuntimeError("bincount only supports 1-d non-negative integral inputs.")
    if weights is None:
        weights = x.new_ones(len(x))
    else:
        require_tensors("bincount", weights=weights)
        if weights.shape != x.shape:
            raise RuntimeError("weights should be 1-d and have the same length as input")
        weights = weights if weights.dtype.is_floating_point else weights.to(float64)
    return zeros(int(x._array.max(initial=minlength - 1)) + 1, dtype=weights.dtype).index_add(0, x, weights)
