"""More reductions: spread, length, and extremes without their positions.

Each gradient first gives the reduced axes back, with size 1, so that `grad` broadcasts against the input.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from ..compat.arguments import Sizes
from ..compat.keywords import takes_axis
from ..compat.memory_order import row_major
from ..compat.reduction_checks import for_cdist, for_extreme, for_norm, for_variance
from ..dtypes import Array, DType
from ..graph import Rule, record
from ..layout import Shape
from .comparisons import where
from .reductions import sum, with_axes

if TYPE_CHECKING:
    from ..core import Tensor


@takes_axis
def var(
    x: Tensor,
    dim: Sizes | None = None,
    unbiased: bool | None = None,
    keepdim: bool = False,
    *,
    correction: float | None = None,
) -> Tensor:
    """The sum of squared distances from the mean, divided by `n - correction`. Unlike in NumPy, that is `n - 1`."""
    axes, divisor = for_variance(x, dim, unbiased, correction)
    y = row_major(_variance, x._array, axes, divisor, keepdim)
    return record("var", y, Rule(x, lambda grad, x: _variance_gradient(grad, x, axes, divisor), x))


@takes_axis
def std(
    x: Tensor,
    dim: Sizes | None = None,
    unbiased: bool | None = None,
    keepdim: bool = False,
    *,
    correction: float | None = None,
) -> Tensor:
    """The square root of `var`. Where it is 0, its gradient is 0, although that of `sqrt` is not."""
    axes, divisor = for_variance(x, dim, unbiased, correction)
    y = row_major(lambda: np.sqrt(_variance(x._array, axes, divisor, keepdim)))

    def gradient(grad: Tensor, x: Tensor, y: Tensor) -> Tensor:
        return _variance_gradient(where(y == 0, 0, grad / (2 * y)), x, axes, divisor)

    return record("std", y, Rule(x, gradient, x, result=y))


def _variance(values: Array, axes: Shape, divisor: float, keepdim: bool) -> Array:
    count = math.prod(values.shape[axis] for axis in axes)
    distances = values - values.sum(axes, np.float64, keepdims=True) / count
    return np.asarray(np.square(distances).sum(axes, keepdims=keepdim) / max(divisor, 0), values.dtype)


def _variance_gradient(grad: Tensor, x: Tensor, axes: Shape, divisor: float) -> Tensor:
    return with_axes(grad, x.shape, axes) * 2 * (x - x.mean(axes, keepdim=True)) / divisor


@takes_axis
def norm(
    x: Tensor,
    p: float | str | None = "fro",
    dim: Sizes | None = None,
    keepdim: bool = False,
    dtype: DType | None = None,
) -> Tensor:
    """`sum(abs(x) ** p) ** (1 / p)`. By default `p` is 2: the length of a vector. At length 0 the gradient is 0."""
    x, power, axes = for_norm(x, p, dim, dtype)

    def length(sizes: Array) -> Array:
        if math.isinf(power):
            extreme, start = (np.max, 0) if power > 0 else (np.min, np.inf)
            return np.asarray(extreme(sizes, axes, keepdims=keepdim, initial=start))
        if power == 0:
            return np.asarray((sizes != 0).sum(axes, keepdims=keepdim), sizes.dtype)
        return np.asarray((sizes**power).sum(axes, keepdims=keepdim) ** (1 / power), sizes.dtype)

    def gradient(grad: Tensor, x: Tensor, y: Tensor) -> Tensor:
        if math.isinf(power):
            return x.sign() * _shared(grad, (x.abs() == with_axes(y, x.shape, axes)) | x.isnan(), axes)
        grad, y = with_axes(grad, x.shape, axes), with_axes(y, x.shape, axes)
        if power in (0, 1):
            return grad * x.sign() * power
        if power == 2:
            return grad * where(y == 0, 0, x / y)
        return grad * where(x == 0, 0, x.sign() * (x.abs() / y) ** (power - 1))

    y = row_major(length, np.abs(x._array))
    return record("norm", y, Rule(x, gradient, x, result=y))


def cdist(x1: Tensor, x2: Tensor, p: float = 2) -> Tensor:
    """The distance from each row of `x1` to each row of `x2`."""
    for_cdist(x1, x2)
    return norm(x1.unsqueeze(-2) - x2.unsqueeze(-3), p, -1)


@takes_axis
def amax(x: Tensor, dim: Sizes = (), keepdim: bool = False) -> Tensor:
    """The largest values along any number of axes. Unlike in `max(dim)`, equal elements share the gradient."""
    return _extreme("amax", np.maximum, x, dim, keepdim)


@takes_axis
def amin(x: Tensor, dim: Sizes = (), keepdim: bool = False) -> Tensor:
    return _extreme("amin", np.minimum, x, dim, keepdim)


def _extreme(name: str, choose: np.ufunc, x: Tensor, dim: Sizes, keepdim: bool) -> Tensor:
    axes = for_extreme(name, x, dim)
    y = row_major(lambda: choose.reduce(x._array, axes, keepdims=keepdim))
    rule = Rule(x, lambda grad, x, y: _shared(grad, x == with_axes(y, x.shape, axes), axes), x, result=y)
    return record(name, y, rule)


def _shared(grad: Tensor, winners: Tensor, axes: Shape) -> Tensor:
    return with_axes(grad, winners.shape, axes) / sum(winners, axes, keepdim=True) * winners


@takes_axis
def count_nonzero(x: Tensor, dim: Sizes | None = None) -> Tensor:
    return sum(x != 0, dim)
