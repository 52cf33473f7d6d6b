"""Running sums, products and maxima: the scans that are common enough to have names. Also `prod` and `diff`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..compat.keywords import takes_axis
from ..compat.memory_order import row_major
from ..compat.reduction_checks import as_numbers, one_axis
from ..creation import ones_like
from ..dtypes import Array, DType, bool_
from ..graph import Rule, record
from ..indexing import narrow
from ..storage import wrap
from .gathering import picked_along
from .joining import cat
from .rearranging import flip
from .reductions import Extremes, with_axes

if TYPE_CHECKING:
    from ..core import Tensor


def _accumulate(step: np.ufunc, x: Tensor, axis: int) -> Tensor:
    carry_type = np.float64 if x.dtype.is_floating_point else x.dtype.numpy  # so that rounding errors stay small
    values = np.atleast_1d(x._array)
    return row_major(lambda: step.accumulate(values, axis, carry_type).astype(values.dtype).reshape(x.shape))


@takes_axis
def cumsum(x: Tensor, dim: int, *, dtype: DType | None = None) -> Tensor:
    """Running sums. An element is part of every sum from its own on, so the gradient is a running sum from the end."""
    x, axis = as_numbers(x, dtype), one_axis("cumsum", x, dim)
    return record("cumsum", _accumulate(np.add, x, axis), Rule(x, lambda grad: flip(cumsum(flip(grad, dim), dim), dim)))


@takes_axis
def cumprod(x: Tensor, dim: int, *, dtype: DType | None = None) -> Tensor:
    """Running products."""
    x, axis = as_numbers(x, dtype), one_axis("cumprod", x, dim)

    def gradient(grad: Tensor, x: Tensor, y: Tensor) -> Tensor:
        if x.numel() <= 1 or x.shape[axis] == 1:
            return grad
        if (x != 0).all():
            return flip(cumsum(flip(grad * y, axis), axis), axis) / x
        # That would divide by 0. This solves `total[i] = grad[i] + x[i + 1] * total[i + 1]` in doubling steps.
        total, factor, reach = grad, _shifted(x, axis, -1, 0), 1
        while reach < x.shape[axis]:
            total = total + factor * _shifted(total, axis, -reach, 0)
            factor, reach = factor * _shifted(factor, axis, -reach, 0), 2 * reach
        return total * _shifted(y, axis, 1, 1)

    y = _accumulate(np.multiply, x, axis)
    return record("cumprod", y, Rule(x, gradient, x, result=y))


def _shifted(x: Tensor, axis: int, steps: int, fill: int) -> Tensor:
    """`x` moved `steps` towards the end of an axis, with `fill` in the places that this frees."""
    kept = narrow(x, axis, max(-steps, 0), x.shape[axis] - abs(steps))
    filler = ones_like(narrow(x, axis, 0, abs(steps))) * fill
    return cat([filler, kept] if steps > 0 else [kept, filler], axis)


@takes_axis
def prod(x: Tensor, dim: int | None = None, keepdim: bool = False, *, dtype: DType | None = None) -> Tensor:
    """The product of everything, or along one axis. An element's slope is the product of all the others."""
    x = as_numbers(x, dtype)
    axes = tuple(range(x.ndim)) if dim is None else (one_axis("prod", x, dim),)[: x.ndim]

    def gradient(grad: Tensor, x: Tensor, y: Tensor) -> Tensor:
        grad = with_axes(grad, x.shape, axes)
        if x.ndim == 0:
            return grad
        if (x != 0).all():
            return grad * (with_axes(y, x.shape, axes) / x)
        line, axis = (x.flatten(), 0) if dim is None else (x, axes[0])
        before = cumprod(_shifted(line, axis, 1, 1), axis)
        after = flip(cumprod(flip(_shifted(line, axis, -1, 1), axis), axis), axis)
        return grad * (before * after).reshape(x.shape)

    y = row_major(lambda: x._array.prod(axes, x.dtype.numpy, keepdims=keepdim))
    return record("prod", y, Rule(x, gradient, x, result=y))


@takes_axis
def cummax(x: Tensor, dim: int) -> Extremes:
    """Running maxima, as `(values, indices)`. Of equal elements, the latest counts."""
    return _running_extreme("cummax", np.maximum, x, dim)


@takes_axis
def cummin(x: Tensor, dim: int) -> Extremes:
    return _running_extreme("cummin", np.minimum, x, dim)


def _running_extreme(name: str, choose: np.ufunc, x: Tensor, dim: int) -> Extremes:
    if x.ndim == 0 and dim not in (0, -1):
        raise IndexError(f"{name}(): Expected reduction dim -1 or 0 for scalar but got {dim}")
    axis, values = one_axis(name, x, dim), np.atleast_1d(x._array)
    is_record = (values == _accumulate(choose, x, axis)._array) | np.isnan(values)
    steps: Array = np.indices(values.shape, np.int64, sparse=True)[axis]
    indices = wrap(np.maximum.accumulate(steps * is_record, axis).reshape(x.shape).copy())
    return Extremes(picked_along(name, x, axis, indices, x), indices)


@takes_axis
def diff(x: Tensor, n: int = 1, dim: int = -1, prepend: Tensor | None = None, append: Tensor | None = None) -> Tensor:
    """Each element minus the one before it, `n` times over. It undoes `cumsum`, but for the first element."""
    if x.ndim == 0:
        raise RuntimeError("diff expects input to be at least one-dimensional")
    if n < 0:
        raise RuntimeError(f"order must be non-negative but got {n}")
    if n and (prepend is not None or append is not None):
        x = cat([part for part in (prepend, x, append) if part is not None], dim)
    steps = min(n, x.size(dim))
    for _ in range(steps):
        later, earlier = narrow(x, dim, 1, x.size(dim) - 1), narrow(x, dim, 0, x.size(dim) - 1)
        x = later ^ earlier if x.dtype is bool_ else later - earlier
    return x if steps else x.clone()
