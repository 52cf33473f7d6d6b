"""Reductions collapse axes. They mirror broadcasting: the gradient of a sum is an expand, and the other way round."""

from __future__ import annotations

from collections.abc import Callable
from math import prod
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .. import core
from ..compat.arguments import Sizes, axis_numbers, replaced, without
from ..compat.keywords import takes_axis
from ..dtypes import DType
from ..graph import Rule, record
from ..layout import Shape
from ..storage import compute, layout_of, view_of, wrap
from .comparisons import where

if TYPE_CHECKING:
    from ..core import Tensor


class Extremes(NamedTuple):
    values: Tensor
    indices: Tensor


def _axes(x: Tensor, dim: Sizes | None) -> Shape:
    """No axis named means every axis."""
    rank = x._array.ndim
    named = () if dim is None else axis_numbers(dim, rank)
    return named or tuple(range(rank))


def _reduce(function: Callable[..., Any], x: Tensor, axes: Shape, keepdim: bool) -> Tensor:
    return compute(lambda: np.asarray(function(x._array, axis=axes, keepdims=keepdim), order="C"))


def with_axes(y: Tensor, shape: Shape, axes: Shape) -> Tensor:
    """What was reduced from `shape`, as `keepdim=True` would have left it."""
    return y.reshape([1 if axis in axes else size for axis, size in enumerate(shape)])


def sum(
    x: Tensor,
    dim: Sizes | None = None,
    keepdim: bool = False,
    *,
    axis: Sizes | None = None,
    keepdims: bool = False,
    dtype: DType | None = None,
) -> Tensor:
    """Add up along `dim`. Like PyTorch, it also accepts NumPy's spellings `axis` and `keepdims`."""
    if dtype is not None:
        return sum(x.to(dtype), dim, keepdim, axis=axis, keepdims=keepdims).to(dtype)
    shape, axes = x._array.shape, _axes(x, axis if dim is None else dim)
    keepdim = keepdim or keepdims
    y = _reduce(np.add.reduce, x if x._array.dtype.kind == "f" else x.long(), axes, keepdim)
    return record("sum", y, Rule(x, lambda grad: _expand_along(axes, grad, shape, keepdim)))


def _expand_along(axes: Shape, grad: Tensor, shape: Shape, keepdim: bool) -> Tensor:
    """Every element that went into a sum gets the same gradient, so the summed axes come back with a stride of 0."""
    _, strides, offset = layout_of(grad)
    kept = iter(without(strides, *axes) if keepdim else strides)
    strides = tuple(0 if axis in axes else next(kept) for axis in range(len(shape)))
    return record("expand", view_of(grad, (shape, strides, offset)), Rule(grad, lambda grad: sum(grad, axes, keepdim)))


def mean(
    x: Tensor,
    dim: Sizes | None = None,
    keepdim: bool = False,
    *,
    axis: Sizes | None = None,
    keepdims: bool = False,
    dtype: DType | None = None,
) -> Tensor:
    x = x if dtype is None else x.to(dtype)
    if not x.dtype.is_floating_point:
        raise RuntimeError(
            "mean(): could not infer output dtype. Input dtype must be either a floating point or complex dtype. "
            f"Got: {x.dtype.cpp_name}"
        )
    axes = _axes(x, axis if dim is None else dim)
    return sum(x, axes, keepdim or keepdims) / prod(x.shape[axis] for axis in axes)


def _named_axes(x: Tensor, dim: Sizes | None) -> Shape:
    """To `any` and `all`, unlike `sum`, `dim=()` means no axis."""
    return tuple(range(x.ndim)) if dim is None else axis_numbers(dim, x.ndim)


@takes_axis
def any(x: Tensor, dim: Sizes | None = None, keepdim: bool = False) -> Tensor:
    return _reduce(np.any, x, _named_axes(x, dim), keepdim)


@takes_axis
def all(x: Tensor, dim: Sizes | None = None, keepdim: bool = False) -> Tensor:
    return _reduce(np.all, x, _named_axes(x, dim), keepdim)


@takes_axis
def max(x: Tensor, dim: int | Tensor | None = None, keepdim: bool = False) -> Any:
    """The largest of everything; along `dim`, as `(values, indices)`; or, given a second tensor, of each pair."""
    return x.maximum(dim) if isinstance(dim, core.Tensor) else _extreme("max", np.argmax, x, dim, keepdim)


@takes_axis
def min(x: Tensor, dim: int | Tensor | None = None, keepdim: bool = False) -> Any:
    """The smallest, in the same three forms as `max`."""
    return x.minimum(dim) if isinstance(dim, core.Tensor) else _extreme("min", np.argmin, x, dim, keepdim)


@takes_axis
def argmax(x: Tensor, dim: int | None = None, keepdim: bool = False) -> Tensor:
    return _position("argmax", np.argmax, x, dim, keepdim)


@takes_axis
def argmin(x: Tensor, dim: int | None = None, keepdim: bool = False) -> Tensor:
    return _position("argmin", np.argmin, x, dim, keepdim)


def _position(name: str, find: Callable[..., Any], x: Tensor, dim: int | None, keepdim: bool) -> Tensor:
    if isinstance(dim, (tuple, list)):
        raise TypeError(f"{name}(): argument 'dim' must be int, not {type(dim).__name__}")
    axes = _axes(x, dim)
    if dim is None and x.numel() == 0:
        message = f"{name}(): Expected reduction dim to be specified for input.numel() == 0."
        if name.startswith("arg"):
            raise IndexError(message)
        raise RuntimeError(f"{message} Specify the reduction dim with the 'dim' argument.")
    if axes and x.shape[axes[0]] == 0:
        raise IndexError(f"{name}(): Expected reduction dim {axes[0]} to have non-zero size.")
    positions = find(x._array, axis=axes[0] if axes and dim is not None else None, keepdims=keepdim)
    return wrap(np.array(positions, np.int64, order="C"))


def _extreme(name: str, find: Callable[..., Any], x: Tensor, dim: int | None, keepdim: bool) -> Any:
    indices = _position(name, find, x, dim, keepdim)
    if dim is None:
        y = compute(np.array, x._array.flat[int(indices)])
        return record(name, y, Rule(x, share_among_ties, x, result=y))

    shape, axes = x.shape, _axes(x, dim)
    axis = axes[0] if axes else 0
    kept = replaced(shape, axis, 1) if shape else ()
    picked = np.take_along_axis(np.atleast_1d(x._array), indices._array.astype(np.intp).reshape(kept or 1), axis)
    values = wrap(picked.reshape(indices.shape).copy())

    def gradient(grad: Tensor, indices: Tensor) -> Tensor:
        """Along an axis, the first of several equal elements gets the whole gradient."""
        steps = wrap(np.indices(shape, np.int64, sparse=True)[axis]) if shape else 0
        return where(indices.reshape(kept) == steps, grad.reshape(kept), 0)

    return Extremes(record(name, values, Rule(x, gradient, indices)), indices)


def share_among_ties(grad: Tensor, x: Tensor, y: Tensor) -> Tensor:
    winners = (x == y) | (x != x)  # a nan beats every number, but equals nothing
    return where(winners, grad / sum(winners), 0)
