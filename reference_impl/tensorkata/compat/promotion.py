"""PyTorch's rule for the type of a result, when the two sides of an operator differ."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from .. import core, ops
from ..creation import tensor
from ..dtypes import Array, DType, dtype_of_number, float64, widest
from ..ops.joining import stack
from ..storage import compute
from .arguments import type_name

if TYPE_CHECKING:
    from ..core import Tensor

Operand: TypeAlias = "Tensor | float | Array | np.generic | Sequence[Any]"
NUMBERS = (int, float, np.number, np.bool_)


def as_tensor(value: Operand, beside: DType | None = None) -> Tensor:
    """A tuple of tensors is stacked, as TensorFlow and NumPy do. PyTorch would refuse it.

    `beside` is the type of the tensor that the value is about to meet: Python floats must not be rounded to float32
    on their way to a float64 tensor.
    """
    if isinstance(value, core.Tensor):
        return value
    if isinstance(value, (np.ndarray, np.generic)):
        return tensor(value)
    if isinstance(value, ops.reductions.Extremes):  # as in `x - x.max(1)`: stacking these two is never what was meant
        raise TypeError(
            "unsupported operand type: expected a Tensor or a number, but got a pair (values, indices). "
            "Take its `.values`."
        )
    if isinstance(value, (tuple, list)) and not all(isinstance(item, NUMBERS) for item in value):
        return stack([as_tensor(item, beside) for item in value])
    if isinstance(value, (int, float, tuple, list)):
        return tensor(value, float64 if beside is float64 else None)
    raise TypeError(f"unsupported operand type: expected a Tensor or a number, but got {type_name(value)}")


def to_result_type(a: Operand, b: Operand, at_least: DType) -> tuple[Tensor, Tensor]:
    """The highest kind wins, then the strongest operand, then the widest type: `float32 tensor * 0.5` is float32."""
    if isinstance(a, core.Tensor) and a.dtype.is_floating_point and type(b) in (float, int):  # the usual case
        return a, compute(np.array, b, a._array.dtype)
    (a, a_type, a_strength), (b, b_type, b_strength) = _describe(a, b), _describe(b, a)
    a_wins = (a_type.kind, a_strength, a_type.itemsize) > (b_type.kind, b_strength, b_type.itemsize)
    dtype = widest(a_type if a_wins else b_type, at_least)
    return _convert(a, dtype), _convert(b, dtype)


def _describe(operand: Operand, other: Operand) -> tuple[Any, DType, int]:
    """The operand, its type, and its strength: 2 for a tensor with axes, 1 for one without, 0 for a number."""
    if isinstance(operand, NUMBERS):
        number = operand.item() if isinstance(operand, np.generic) else operand
        return number, dtype_of_number(number), 0
    x = as_tensor(operand, getattr(other, "dtype", None))
    return x, x.dtype, 2 if x._array.ndim else 1


def _convert(operand: Any, dtype: DType) -> Tensor:
    return operand.to(dtype) if isinstance(operand, core.Tensor) else compute(np.array, operand, dtype.numpy)


def floating(x: Tensor) -> Tensor:
    """`x` ready for a function such as `exp`, whose results are not whole numbers."""
    return x if x._array.dtype.kind == "f" else x.float()
