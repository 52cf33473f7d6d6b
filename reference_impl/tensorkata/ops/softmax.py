"""Softmax and its logarithms, computed so that `exp` cannot overflow.

Subtracting one number from all the scores changes no probability. So each function first subtracts the largest score.
After that every power is at most 1, and one of them is exactly 1: the sum can be neither inf nor 0.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..compat.arguments import Sizes, require_floating
from ..compat.keywords import takes_axis
from ..compat.memory_order import row_major
from ..compat.promotion import floating
from ..compat.reduction_checks import for_softmax, some_axes
from ..dtypes import Array, DType
from ..graph import Rule, record
from ..layout import Shape
from .arithmetic import combine, promote
from .reductions import with_axes

if TYPE_CHECKING:
    from ..core import Tensor


def _largest(scores: Array, axes: Shape) -> Array:
    return np.asarray(scores.max(axes, keepdims=True, initial=-np.inf))


@takes_axis
def softmax(x: Tensor, dim: int, dtype: DType | None = None) -> Tensor:
    """`exp(x) / sum(exp(x))` along `dim`. A score of -inf gets a probability of 0; a row of nothing else gives nan."""
    x, axes = for_softmax("softmax", x, dim, dtype)

    def probabilities(scores: Array) -> Array:
        powers = np.exp(scores - _largest(scores, axes))
        return np.asarray(powers / powers.sum(axes, keepdims=True))

    def gradient(grad: Tensor, y: Tensor) -> Tensor:
        return y * (grad - (grad * y).sum(dim, keepdim=True))

    y = row_major(probabilities, x._array)
    return record("softmax", y, Rule(x, gradient, result=y))


@takes_axis
def log_softmax(x: Tensor, dim: int, dtype: DType | None = None) -> Tensor:
    """`log(softmax(x))`, which stays finite where the probability itself would be rounded to 0."""
    x, axes = for_softmax("log_softmax", x, dim, dtype)

    def log_probabilities(scores: Array) -> Array:
        shifted = scores - _largest(scores, axes)
        return np.asarray(shifted - np.log(np.exp(shifted).sum(axes, keepdims=True)))

    def gradient(grad: Tensor, y: Tensor) -> Tensor:
        return grad - y.exp() * grad.sum(dim, keepdim=True)

    y = row_major(log_probabilities, x._array)
    return record("log_softmax", y, Rule(x, gradient, result=y))


@takes_axis
def logsumexp(x: Tensor, dim: Sizes, keepdim: bool = False) -> Tensor:
    """`log(sum(exp(x)))` along `dim`: a smooth maximum. Its gradient is the softmax."""
    x, axes = floating(x), some_axes(x, dim)

    def smooth_maximum(scores: Array) -> Array:
        largest = _largest(scores, axes)
        shift = np.where(np.isinf(largest), 0, largest)  # inf - inf would be nan
        total = shift + np.log(np.exp(scores - shift).sum(axes, keepdims=True))
        return np.asarray(total if keepdim else total.squeeze(axes))

    def gradient(grad: Tensor, x: Tensor, y: Tensor) -> Tensor:
        return with_axes(grad, x.shape, axes) * (x - with_axes(y, x.shape, axes)).exp()

    y = row_major(smooth_maximum, x._array)
    return record("logsumexp", y, Rule(x, gradient, x, result=y))


def logaddexp(a: Tensor, other: Tensor) -> Tensor:
    """`log(exp(a) + exp(other))`, element by element."""
    a, b = promote(a, other)
    require_floating("logaddexp_cpu", a)
    return record("logaddexp", combine(np.logaddexp, a, b), Rule(a, _share, a, b), Rule(b, _share, b, a))


def _share(grad: Tensor, own: Tensor, other: Tensor) -> Tensor:
    return grad * (own - other).sigmoid()
