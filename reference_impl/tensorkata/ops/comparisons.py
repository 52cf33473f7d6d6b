"""Masks: making them, combining them, and choosing by them. A mask has no gradient."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, overload

import numpy as np

from .. import core
from ..broadcasting import operand_shape
from ..compat.memory_order import each_element, laid_out_like
from ..compat.promotion import NUMBERS, Operand, as_tensor
from ..dtypes import bool_
from ..graph import Rule, record
from ..storage import compute
from .arithmetic import combine, promote

if TYPE_CHECKING:
    from ..core import Tensor


def eq(a: Tensor, b: Any) -> Any:
    return combine(np.equal, *promote(a, b)) if _comparable(b) else NotImplemented


def ne(a: Tensor, b: Any) -> Any:
    return combine(np.not_equal, *promote(a, b)) if _comparable(b) else NotImplemented


def _comparable(value: object) -> bool:
    """`x == None` must be a plain False, not an error."""
    return isinstance(value, (core.Tensor, np.ndarray, *NUMBERS))


def lt(a: Tensor, b: Operand) -> Tensor:
    return combine(np.less, *promote(a, b))


def le(a: Tensor, b: Operand) -> Tensor:
    return combine(np.less_equal, *promote(a, b))


def gt(a: Tensor, b: Operand) -> Tensor:
    return combine(np.greater, *promote(a, b))


def ge(a: Tensor, b: Operand) -> Tensor:
    return combine(np.greater_equal, *promote(a, b))


def bitwise_and(a: Tensor, b: Operand) -> Tensor:
    return _bitwise(np.bitwise_and, a, b)


def bitwise_or(a: Tensor, b: Operand) -> Tensor:
    return _bitwise(np.bitwise_or, a, b)


def bitwise_xor(a: Tensor, b: Operand) -> Tensor:
    return _bitwise(np.bitwise_xor, a, b)


def _bitwise(function: np.ufunc, a: Tensor, b: Operand) -> Tensor:
    a, b = promote(a, b)
    if a.dtype.is_floating_point:
        raise NotImplementedError(f"\"{function.__name__}_cpu\" not implemented for '{a.dtype.cpp_name}'")
    return combine(function, a, b)


def invert(x: Tensor) -> Tensor:
    if x.dtype.is_floating_point:
        raise TypeError("~ (operator.invert) is only implemented on integer and Boolean-type tensors")
    return each_element(np.invert, x)


@overload
def where(condition: Tensor) -> tuple[Tensor, ...]: ...
@overload
def where(condition: Tensor, a: Operand, b: Operand) -> Tensor: ...
def where(condition: Tensor, a: Any = None, b: Any = None) -> Any:
    """`a` where the condition holds and `b` elsewhere. The gradient goes to whichever was chosen.

    Given only the condition, it returns the coordinates at which that holds.
    """
    condition = as_tensor(condition)
    if a is None and b is None:
        return condition.nonzero(as_tuple=True)
    if condition.dtype is not bool_:
        raise RuntimeError(
            f"where expected condition to be a boolean tensor, but got a tensor with dtype {condition.dtype.cpp_name}"
        )
    a, b = promote(a, b)
    operand_shape(operand_shape(condition.shape, a.shape), b.shape)  # raises if the shapes do not fit
    return record(
        "where",
        laid_out_like(compute(np.where, condition._array, a._array, b._array), condition, a, b),
        Rule(a, lambda grad, condition: where(condition, grad, 0), condition),
        Rule(b, lambda grad, condition: where(condition, 0, grad), condition),
    )


def equal(a: Tensor, b: Tensor) -> bool:
    """Whether two tensors have the same shape and the same values."""
    a, b = promote(a, b)
    return bool(np.array_equal(a._array, b._array))


def allclose(a: Tensor, b: Tensor, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False) -> bool:
    """Whether `|a - b| <= atol + rtol * |b|` everywhere, after broadcasting."""
    a, b = promote(a, b)
    operand_shape(a.shape, b.shape)
    return bool(np.allclose(a._array, b._array, rtol, atol, equal_nan))


def maximum(a: Operand, b: Operand) -> Tensor:
    """The larger of each pair. The winner takes the gradient, and a tie splits it."""
    a, b = promote(a, b)
    return record("maximum", combine(np.maximum, a, b), Rule(a, _if_larger, a, b), Rule(b, _if_larger, b, a))


def minimum(a: Operand, b: Operand) -> Tensor:
    a, b = promote(a, b)
    return record("minimum", combine(np.minimum, a, b), Rule(a, _if_larger, b, a), Rule(b, _if_larger, a, b))


def _if_larger(grad: Tensor, a: Tensor, b: Tensor) -> Tensor:
    return where(a < b, 0, where(a == b, grad / 2, grad))
