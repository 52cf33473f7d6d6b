"""The arithmetic operators, each beside its gradients.

A rule reads `(input, how to get its gradient, what that needs)`. None mentions broadcasting: `graph.Node` undoes it.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ..compat.memory_order import each_element
from ..compat.promotion import as_tensor, combine, promote
from ..dtypes import bool_, float32
from ..graph import formula, record, unchanged
from .comparisons import where
from .elementwise import log

if TYPE_CHECKING:
    from ..compat.promotion import Operand
    from ..core import Tensor

_USE_NOT = "If you are trying to invert a mask, use the `~` or `logical_not()` operator instead."


def add(a: Operand, b: Operand) -> Tensor:
    a, b = promote(a, b)
    return record("add", combine(np.add, a, b), (a, unchanged), (b, unchanged))


def sub(a: Operand, b: Operand) -> Tensor:
    if _is_bool(a) and _is_bool(b):
        raise RuntimeError(
            "Subtraction, the `-` operator, with two bool tensors is not supported. "
            "Use the `^` or `logical_xor()` operator instead."
        )
    if _is_bool(a) or _is_bool(b):
        raise RuntimeError(f"Subtraction, the `-` operator, with a bool tensor is not supported. {_USE_NOT}")
    a, b = promote(a, b)
    return record("sub", combine(np.subtract, a, b), (a, unchanged), (b, neg))


def _is_bool(operand: Operand) -> bool:
    return isinstance(operand, bool) if isinstance(operand, (int, float)) else as_tensor(operand).dtype is bool_


def neg(x: Tensor) -> Tensor:
    if x.dtype is bool_:
        raise RuntimeError(f"Negation, the `-` operator, on a bool tensor is not supported. {_USE_NOT}")
    return record("neg", each_element(np.negative, x), (x, neg))


def mul(a: Operand, b: Operand) -> Tensor:
    a, b = promote(a, b)
    return record("mul", combine(np.multiply, a, b), (a, _mul_gradient, b), (b, _mul_gradient, a))


@formula
def _mul_gradient(grad: Any, other_factor: Any) -> Any:
    return grad * other_factor


def div(a: Operand, b: Operand) -> Tensor:
    """True division: integers give floats."""
    a, b = promote(a, b, at_least=float32)
    return record(
        "div",
        combine(np.divide, a, b),
        (a, lambda grad, b: grad / b, b),
        (b, lambda grad, a, b: -grad * (a / b / b), a, b),
    )


def power(base: Operand, exponent: Operand) -> Tensor:
    a, b = promote(base, exponent)
    if a.dtype is bool_:
        raise NotImplementedError("\"pow\" not implemented for 'Bool'")
    if not a.dtype.is_floating_point and (b._array < 0).any():
        raise RuntimeError("Integers to negative integer powers are not allowed.")
    y = combine(np.power, a, b)
    # Both formulas would give nan at 0, where the slope is 0; `where` steers them round it.
    return record(
        "pow",
        y,
        (a, lambda grad, a, b: grad * b * a ** where((b == 0) & (a == 0), 1, b - 1), a, b),
        (b, lambda grad, a, b, y: grad * y * log(where((a == 0) & (b >= 0), 1, a)), a, b, y),
    )


def square(x: Tensor) -> Tensor:
    return power(x, 2)


def maximum(a: Operand, b: Operand) -> Tensor:
    """The larger of each pair. The winner takes the gradient, and a tie splits it."""
    a, b = promote(a, b)
    return record("maximum", combine(np.maximum, a, b), (a, _if_larger, a, b), (b, _if_larger, b, a))


def minimum(a: Operand, b: Operand) -> Tensor:
    a, b = promote(a, b)
    return record("minimum", combine(np.minimum, a, b), (a, _if_larger, b, a), (b, _if_larger, a, b))


def _if_larger(grad: Tensor, a: Tensor, b: Tensor) -> Tensor:
    return where(a < b, 0, where(a == b, grad / 2, grad))
