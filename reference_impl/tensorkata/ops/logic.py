"""More masks: questions about each element, and logic in which any number but 0 is true."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..broadcasting import operand_shape
from ..compat.arguments import require_tensors
from ..compat.memory_order import each_element, laid_out_like
from ..graph import Rule, record
from ..storage import compute
from .arithmetic import combine

if TYPE_CHECKING:
    from ..core import Tensor


def isnan(x: Tensor) -> Tensor:
    return each_element(np.isnan, x)


def isinf(x: Tensor) -> Tensor:
    return each_element(np.isinf, x)


def isfinite(x: Tensor) -> Tensor:
    return each_element(np.isfinite, x)


def isclose(a: Tensor, other: Tensor, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False) -> Tensor:
    """Where `|a - other| <= atol + rtol * |other|`."""
    require_tensors("isclose", other=other)
    if a.dtype is not other.dtype:
        raise RuntimeError(f"{a.dtype.cpp_name} did not match {other.dtype.cpp_name}")
    operand_shape(a.shape, other.shape)
    return laid_out_like(compute(np.isclose, a._array, other._array, rtol, atol, equal_nan), a, other)


def nan_to_num(x: Tensor, nan: float = 0.0, posinf: float | None = None, neginf: float | None = None) -> Tensor:
    """Numbers in place of nan and the infinities. By default, an infinity becomes the largest number of its sign."""
    y = each_element(np.nan_to_num, x, True, nan, posinf, neginf)
    return record("nan_to_num", y, Rule(x, lambda grad, x: grad * isfinite(x), x))


def logical_not(x: Tensor) -> Tensor:
    return each_element(np.logical_not, x)


def logical_and(a: Tensor, other: Tensor) -> Tensor:
    return _logical(np.logical_and, a, other)


def logical_or(a: Tensor, other: Tensor) -> Tensor:
    return _logical(np.logical_or, a, other)


def logical_xor(a: Tensor, other: Tensor) -> Tensor:
    return _logical(np.logical_xor, a, other)


def _logical(function: np.ufunc, a: Tensor, other: Tensor) -> Tensor:
    require_tensors(function.__name__, other=other)
    return combine(function, a, other)
