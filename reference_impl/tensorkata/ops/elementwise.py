"""Functions of one element at a time. Each gradient is `grad` times the slope, from the input `x` or the result `y`."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from ..compat.memory_order import each_element
from ..compat.promotion import floating
from ..compat.speed import formula
from ..dtypes import bool_
from ..graph import Rule, record
from .comparisons import where

if TYPE_CHECKING:
    from ..core import Tensor


def exp(x: Tensor) -> Tensor:
    y = each_element(np.exp, floating(x))
    return record("exp", y, Rule(x, lambda grad, y: grad * y, result=y))


def log(x: Tensor) -> Tensor:
    y = each_element(np.log, floating(x))
    return record("log", y, Rule(x, lambda grad, x: grad / x, x))


def log2(x: Tensor) -> Tensor:
    y = each_element(np.log2, floating(x))
    return record("log2", y, Rule(x, lambda grad, x: grad / (x * math.log(2)), x))


def log1p(x: Tensor) -> Tensor:
    """`log(1 + x)`, exact even where `1 + x` would be rounded to 1."""
    y = each_element(np.log1p, floating(x))
    return record("log1p", y, Rule(x, lambda grad, x: grad / (1 + x), x))


def expm1(x: Tensor) -> Tensor:
    """`exp(x) - 1`, the inverse of `log1p`."""
    y = each_element(np.expm1, floating(x))
    return record("expm1", y, Rule(x, lambda grad, y: grad * (y + 1), result=y))


def reciprocal(x: Tensor) -> Tensor:
    y = each_element(np.reciprocal, floating(x))
    return record("reciprocal", y, Rule(x, lambda grad, y: -grad * (y * y), result=y))


def rsqrt(x: Tensor) -> Tensor:
    y = each_element(lambda values: 1 / np.sqrt(values), floating(x))
    return record("rsqrt", y, Rule(x, lambda grad, y: -0.5 * grad * y**3, result=y))


def sqrt(x: Tensor) -> Tensor:
    y = each_element(np.sqrt, floating(x))
    return record("sqrt", y, Rule(x, lambda grad, y: grad / (2 * y), result=y))


def sin(x: Tensor) -> Tensor:
    y = each_element(np.sin, floating(x))
    return record("sin", y, Rule(x, lambda grad, x: grad * cos(x), x))


def cos(x: Tensor) -> Tensor:
    y = each_element(np.cos, floating(x))
    return record("cos", y, Rule(x, lambda grad, x: grad * -sin(x), x))


def tan(x: Tensor) -> Tensor:
    y = each_element(np.tan, floating(x))
    return record("tan", y, Rule(x, lambda grad, y: grad * (1 + y * y), result=y))


def tanh(x: Tensor) -> Tensor:
    y = each_element(np.tanh, floating(x))
    return record("tanh", y, Rule(x, _tanh_gradient, result=y))


_tanh_gradient = formula(lambda grad, y: grad * (1 - y * y))


def sigmoid(x: Tensor) -> Tensor:
    y = each_element(lambda values: 1 / (1 + np.exp(-values)), floating(x))
    return record("sigmoid", y, Rule(x, _sigmoid_gradient, result=y))


_sigmoid_gradient = formula(lambda grad, y: grad * y * (1 - y))


def relu(x: Tensor) -> Tensor:
    if x.dtype is bool_:
        raise RuntimeError("Boolean inputs not supported for relu")
    y = each_element(np.maximum, x, 0)
    return record("relu", y, Rule(x, lambda grad, y: where(y <= 0, 0, grad), result=y))


def abs(x: Tensor) -> Tensor:
    y = each_element(np.abs, x)
    return record("abs", y, Rule(x, lambda grad, x: grad * x.detach().sign(), x))
