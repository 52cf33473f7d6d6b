"""What happens to the two sides of an operator before any arithmetic: they become tensors of one type."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from .. import core
from ..broadcasting import operand_shape
from ..creation import tensor
from ..dtypes import DType, dtype_of_number, float32, float64, result_type, widest
from ..ops.copies import to
from ..ops.joining import stack
from ..storage import compute
from .arguments import type_name
from .memory_order import laid_out_like

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from ..core import Tensor
    from ..dtypes import Array

    Operand = Tensor | float | Array | np.generic | Sequence[Any]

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
    if isinstance(value, (tuple, list)) and not all(isinstance(item, NUMBERS) for item in value):
        return stack([as_tensor(item, beside) for item in value])
    if isinstance(value, (int, float, tuple, list)):
        return tensor(value, float64 if beside is float64 else None)
    raise TypeError(f"unsupported operand type: expected a Tensor or a number, but got {type_name(value)}")


def promote(a: Operand, b: Operand, at_least: DType | None = None) -> tuple[Tensor, Tensor]:
    """Both operands as tensors of the result's type. `at_least` raises that type to its own kind."""
    if isinstance(a, core.Tensor) and (at_least is None or a._array.dtype.kind == "f"):  # the two usual cases first
        if isinstance(b, core.Tensor) and a._array.dtype is b._array.dtype:
            return a, b
        if type(b) in (float, int) and a._array.dtype.kind == "f":
            return a, compute(np.array, b, a._array.dtype)
    (a, a_type, a_strength), (b, b_type, b_strength) = _describe(a, b), _describe(b, a)
    if a_strength == b_strength:
        dtype = widest(a_type, b_type)
    else:
        dtype = result_type(a_type, b_type) if a_strength > b_strength else result_type(b_type, a_type)
    if at_least is not None:
        dtype = result_type(dtype, at_least)
    return _convert(a, dtype), _convert(b, dtype)


def _describe(operand: Operand, other: Operand) -> tuple[Any, DType, int]:
    """The operand, its type, and its strength: see `result_type`."""
    if isinstance(operand, NUMBERS):
        number = operand.item() if isinstance(operand, np.generic) else operand
        return number, dtype_of_number(number), 0
    x = operand if isinstance(operand, core.Tensor) else as_tensor(operand, getattr(other, "dtype", None))
    return x, x.dtype, 2 if x._array.ndim else 1


def _convert(operand: Any, dtype: DType) -> Tensor:
    return to(operand, dtype) if isinstance(operand, core.Tensor) else compute(np.array, operand, dtype.numpy)


def floating(x: Tensor) -> Tensor:
    """`x` ready for a function such as `exp`, whose results are not whole numbers."""
    return x if x._array.dtype.kind == "f" else to(x, float32)


def combine(function: Callable[..., Any], a: Tensor, b: Tensor) -> Tensor:
    """Apply a NumPy function element by element. NumPy broadcasts by the rule of `broadcasting.py`."""
    left, right = a._array, b._array
    try:
        result = compute(function, left, right)
    except ValueError as error:
        refusal = error
    else:
        return result if left.flags.c_contiguous and right.flags.c_contiguous else laid_out_like(result, a, b)
    operand_shape(a.shape, b.shape)  # if the shapes are to blame, this says so in PyTorch's words
    raise refusal
