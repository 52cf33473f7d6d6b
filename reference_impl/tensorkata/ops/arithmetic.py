"""The arithmetic operators, each beside its gradients.

Each takes three steps: `promote` the operands, `combine` their elements, and `record` a rule for each. No rule mentions
broadcasting: `Node.backward` undoes it.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import core, ops
from ..broadcasting import operand_shape
from ..compat.memory_order import each_element, laid_out_like
from ..compat.promotion import Operand, as_tensor, to_result_type
from ..compat.speed import formula
from ..dtypes import DType, bool_, float32
from ..graph import Rule, record, unchanged
from ..storage import compute

if TYPE_CHECKING:
    from ..core import Tensor

_USE_NOT = "If you are trying to invert a mask, use the `~` or `logical_not()` operator instead."


def promote(a: Operand, b: Operand, at_least: DType = bool_) -> tuple[Tensor, Tensor]:
    """Both operands as tensors of one type."""
    if isinstance(a, core.Tensor) and isinstance(b, core.Tensor):
        dtype = a._array.dtype
        if dtype is b._array.dtype and dtype.kind == "f":
            return a, b
    return to_result_type(a, b, at_least)


def combine(function: Callable[..., Any], a: Tensor, b: Tensor) -> Tensor:
    """Apply a NumPy function element by element. NumPy broadcasts by the rule of `broadcasting.py`."""
    left, right = a._array, b._array
    try:
        result = compute(function, left, right)
    except ValueError:
        operand_shape(a.shape, b.shape)  # raises PyTorch's error if the shapes do not fit
        raise
    return result if left.flags.c_contiguous and right.flags.c_contiguous else laid_out_like(result, a, b)


def add(a: Operand, b: Operand, *, alpha: float = 1) -> Tensor:
    a, b = promote(a, b)
    if alpha != 1:
        b = b * alpha
    return record("add", combine(np.add, a, b), Rule(a, unchanged), Rule(b, unchanged))


def sub(a: Operand, b: Operand, *, alpha: float = 1) -> Tensor:
    if _is_bool(a) and _is_bool(b):
        raise RuntimeError(
            "Subtraction, the `-` operator, with two bool tensors is not supported. "
            "Use the `^` or `logical_xor()` operator instead."
        )
    if _is_bool(a) or _is_bool(b):
        raise RuntimeError(f"Subtraction, the `-` operator, with a bool tensor is not supported. {_USE_NOT}")
    a, b = promote(a, b)
    if alpha != 1:
        b = b * alpha
    return record("sub", combine(np.subtract, a, b), Rule(a, unchanged), Rule(b, neg))


def _is_bool(operand: Operand) -> bool:
    return isinstance(operand, bool) if isinstance(operand, (int, float)) else as_tensor(operand).dtype is bool_


def neg(x: Tensor) -> Tensor:
    if x.dtype is bool_:
        raise RuntimeError(f"Negation, the `-` operator, on a bool tensor is not supported. {_USE_NOT}")
    return record("neg", each_element(np.negative, x), Rule(x, neg))


def positive(x: Tensor) -> Tensor:
    return x


def mul(a: Operand, b: Operand) -> Tensor:
    a, b = promote(a, b)
    return record("mul", combine(np.multiply, a, b), Rule(a, _mul_gradient, b), Rule(b, _mul_gradient, a))


_mul_gradient = formula(lambda grad, other_factor: grad * other_factor)


def div(a: Operand, b: Operand, *, rounding_mode: str | None = None) -> Tensor:
    """True division: integers give floats."""
    if rounding_mode is not None:
        return ops.rounding.rounded_quotient(a, b, rounding_mode)
    a, b = promote(a, b, at_least=float32)
    return record(
        "div",
        combine(np.divide, a, b),
        Rule(a, lambda grad, b: grad / b, b),
        Rule(b, lambda grad, a, b: -grad * (a / b / b), a, b),
    )


def pow(base: Operand, exponent: Operand) -> Tensor:
    a, b = promote(base, exponent)
    if a.dtype is bool_:
        raise NotImplementedError("\"pow\" not implemented for 'Bool'")
    if not a.dtype.is_floating_point and (b._array < 0).any():
        raise RuntimeError("Integers to negative integer powers are not allowed.")
    y = combine(np.power, a, b)
    # Both formulas would give nan at 0, where the slope is 0, so `where` puts in a 1 there.
    return record(
        "pow",
        y,
        Rule(a, _base_gradient, a, b),
        Rule(b, lambda grad, a, b, y: grad * y * a.where(~((a == 0) & (b >= 0)), 1).log(), a, b, result=y),
    )


def _base_gradient(grad: Tensor, a: Tensor, b: Tensor) -> Tensor:
    lowered = b - 1 if b._array.all() else (b - 1).where((a != 0) | (b != 0), 1)  # one exponent for all is much faster
    return grad * b * a**lowered


def square(x: Tensor) -> Tensor:
    return pow(x, 2)
