"""Reductions collapse axes. They mirror broadcasting: the gradient of a sum is an expand, and the other way round."""

from __future__ import annotations

from math import prod
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .. import core
from ..compat.arguments import Sizes, axis_numbers, without
from ..dtypes import int64
from ..graph import record
from ..storage import compute, wrap
from .arithmetic import maximum, minimum
from .comparisons import where
from .copies import to

if TYPE_CHECKING:
    from collections.abc import Callable

    from ..core import Tensor
    from ..layout import Shape


class Extremes(NamedTuple):
    values: Tensor
    indices: Tensor


def _axes(x: Tensor, dim: Sizes | None) -> Shape:
    """No axis named means every axis."""
    rank = x.ndim
    return (() if dim is None else axis_numbers(dim, rank)) or tuple(range(rank))


def _with_ones(shape: Shape, axes: Shape) -> Shape:
    return tuple(1 if axis in axes else size for axis, size in enumerate(shape))


def _reduce(function: Callable[..., Any], x: Tensor, axes: Shape, keepdim: bool) -> Tensor:
    return compute(lambda: np.asarray(function(x._array, axis=axes, keepdims=keepdim), order="C"))


def total(
    x: Tensor, dim: Sizes | None = None, keepdim: bool = False, *, axis: Sizes | None = None, keepdims: bool = False
) -> Tensor:
    """`sum`. Like PyTorch, it also accepts NumPy's spellings `axis` and `keepdims`."""
    shape, axes = x.shape, _axes(x, axis if dim is None else dim)
    y = _reduce(np.add.reduce, x if x.dtype.is_floating_point else to(x, int64), axes, keepdim or keepdims)
    return record("sum", y, (x, lambda grad: grad.reshape(_with_ones(shape, axes)).expand(shape)))


def mean(
    x: Tensor, dim: Sizes | None = None, keepdim: bool = False, *, axis: Sizes | None = None, keepdims: bool = False
) -> Tensor:
    if not x.dtype.is_floating_point:
        raise RuntimeError(
            "mean(): could not infer output dtype. Input dtype must be either a floating point or complex dtype. "
            f"Got: {x.dtype.cpp_name}"
        )
    axes = _axes(x, axis if dim is None else dim)
    return total(x, axes, keepdim or keepdims) / prod(x.shape[axis] for axis in axes)


def any_true(x: Tensor, dim: Sizes | None = None, keepdim: bool = False) -> Tensor:
    return _reduce(np.any, x, _axes(x, dim), keepdim)


def all_true(x: Tensor, dim: Sizes | None = None, keepdim: bool = False) -> Tensor:
    return _reduce(np.all, x, _axes(x, dim), keepdim)


def largest(x: Tensor, dim: int | Tensor | None = None, keepdim: bool = False) -> Any:
    """`max`: of everything; along `dim`, as `(values, indices)`; or, given a second tensor, of each pair."""
    return maximum(x, dim) if isinstance(dim, core.Tensor) else _extreme("max", np.argmax, x, dim, keepdim)


def smallest(x: Tensor, dim: int | Tensor | None = None, keepdim: bool = False) -> Any:
    """`min`, in the same three forms as `max`."""
    return minimum(x, dim) if isinstance(dim, core.Tensor) else _extreme("min", np.argmin, x, dim, keepdim)


def argmax(x: Tensor, dim: int | None = None, keepdim: bool = False) -> Tensor:
    return _position("argmax", np.argmax, x, dim, keepdim)


def argmin(x: Tensor, dim: int | None = None, keepdim: bool = False) -> Tensor:
    return _position("argmin", np.argmin, x, dim, keepdim)


def _position(name: str, find: Callable[..., Any], x: Tensor, dim: int | None, keepdim: bool) -> Tensor:
    if isinstance(dim, (tuple, list)):
        raise TypeError(f"{name}(): argument 'dim' must be int, not {type(dim).__name__}")
    axes = _axes(x, dim)
    if dim is None and x.numel() == 0:
        if name.startswith("arg"):
            raise IndexError(f"{name}(): Expected reduction dim to be specified for input.numel() == 0.")
        raise RuntimeError(
            f"{name}(): Expected reduction dim to be specified for input.numel() == 0. "
            "Specify the reduction dim with the 'dim' argument."
        )
    if axes and x.shape[axes[0]] == 0:
        raise IndexError(f"{name}(): Expected reduction dim {axes[0]} to have non-zero size.")
    positions = find(x._array, axis=axes[0] if axes and dim is not None else None, keepdims=keepdim)
    return wrap(np.array(positions, np.int64, order="C"))


def _extreme(name: str, find: Callable[..., Any], x: Tensor, dim: int | None, keepdim: bool) -> Any:
    indices = _position(name, find, x, dim, keepdim)
    if dim is None:
        y = compute(np.array, x._array.flat[int(indices)])
        return record(name, y, (x, _share_among_ties, x, y))

    shape, axes = x.shape, _axes(x, dim)
    axis, kept = (axes[0] if axes else 0), _with_ones(shape, axes)
    picked = np.take_along_axis(np.atleast_1d(x._array), indices._array.astype(np.intp).reshape(kept or 1), axis)
    values = wrap(picked.reshape(kept if keepdim else without(shape, axis)).copy())

    def gradient(grad: Tensor, indices: Tensor) -> Tensor:
        """Along an axis, the first of the winners takes it all."""
        steps = wrap(np.indices(shape, np.int64, sparse=True)[axis]) if shape else 0
        return where(indices.reshape(kept) == steps, grad.reshape(kept), 0)

    return Extremes(record(name, values, (x, gradient, indices)), indices)


def _share_among_ties(grad: Tensor, x: Tensor, y: Tensor) -> Tensor:
    winners = (x == y) | (x != x)  # a nan beats every number, but equals nothing
    return where(winners, grad / total(winners), 0)
