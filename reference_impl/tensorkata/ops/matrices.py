"""The matrix product. The last two axes are the matrix; any axes before them are a batch, and broadcast."""

from __future__ import annotations

from math import prod
from typing import TYPE_CHECKING

import numpy as np

from ..broadcasting import operand_shape
from ..compat.promotion import Operand, as_tensor
from ..compat.speed import formula
from ..graph import Rule, record
from ..layout import Shape
from ..storage import compute

if TYPE_CHECKING:
    from ..core import Tensor

_C_TYPES = {"Bool": "bool", "Long": "long int", "Float": "float", "Double": "double"}


def matmul(a: Operand, b: Operand) -> Tensor:
    a, b = as_tensor(a), as_tensor(b)
    left, right = a._array, b._array
    if not left.ndim or not right.ndim or left.shape[-1] != right.shape[-2 if right.ndim > 1 else 0]:
        raise RuntimeError(_shapes_differ(left.shape, right.shape))
    if left.dtype != right.dtype:
        raise RuntimeError(_types_differ(a, b))
    if left.dtype.kind == "b":
        raise NotImplementedError("\"addmm_impl_cpu_\" not implemented for 'Bool'")
    if right.ndim == 1:  # a vector is a column on the right...
        return matmul(a, b.unsqueeze(1)).squeeze(-1)
    if left.ndim == 1:  # ...and a row on the left
        return matmul(a.unsqueeze(0), b).squeeze(-2)
    if left.ndim == right.ndim == 2:
        product = compute(np.matmul, left, right)
    else:
        operand_shape(left.shape[:-2], right.shape[:-2])  # raises if the batches do not fit
        product = compute(lambda: np.matmul(left, right, order="C"))
    return record("matmul", product, Rule(a, _left_gradient, b), Rule(b, _right_gradient, a))


_left_gradient = formula(lambda grad, b: grad @ b.mT)
_right_gradient = formula(lambda grad, a: a.mT @ grad)


def _types_differ(a: Tensor, b: Tensor) -> str:
    """Unlike `+`, matmul does not promote."""
    left, right = a.dtype.cpp_name, b.dtype.cpp_name
    if a.ndim == b.ndim == 1:
        return f"dot : expected both vectors to have same dtype, but found {left} and {right}"
    if b.ndim == 1:
        return f"addmv input tensors must have the same dtype, but got {right}, {left}, and {right}"
    if b.ndim > 2:
        return f"expected scalar type {left} but found {right}"
    return f"expected m1 and m2 to have the same dtype, but got: {_C_TYPES[left]} != {_C_TYPES[right]}"


def _shapes_differ(left: Shape, right: Shape) -> str:
    """PyTorch has another wording for each combination of ranks."""
    if not left or not right:
        return f"both arguments to matmul need to be at least 1D, but they are {len(left)}D and {len(right)}D"
    if len(left) == len(right) == 1:
        return (
            f"inconsistent tensor size, expected tensor [{left[0]}] and src [{right[0]}] to have the same number of "
            f"elements, but got {left[0]} and {right[0]} elements respectively"
        )
    if len(right) == 1:
        rows = prod(left[:-1])
        return f"size mismatch, got input ({rows}), mat ({rows}x{left[-1]}), vec ({right[0]})"
    if len(right) == 2:
        return f"mat1 and mat2 shapes cannot be multiplied ({prod(left[:-1])}x{left[-1]} and {right[0]}x{right[1]})"
    batch = prod(operand_shape(left[:-2], right[:-2]))
    return (
        f"Expected size for first two dimensions of batch2 tensor to be: [{batch}, {left[-1]}] "
        f"but got: [{batch}, {right[-2]}]."
    )
