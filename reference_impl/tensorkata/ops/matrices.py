"""The matrix product. The last two axes are the matrix; any axes before them are a batch, and broadcast."""

from __future__ import annotations

from math import prod
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

from .. import core
from ..broadcasting import operand_shape
from ..compat.promotion import as_tensor
from ..graph import formula, record
from ..storage import compute
from ..views import squeeze, unsqueeze

if TYPE_CHECKING:
    from ..compat.promotion import Operand
    from ..core import Tensor
    from ..layout import Shape

_C_TYPES = {"Bool": "bool", "Long": "long int", "Float": "float", "Double": "double"}


def matmul(a: Operand, b: Operand) -> Tensor:
    if not (isinstance(a, core.Tensor) and isinstance(b, core.Tensor)):
        a, b = as_tensor(a), as_tensor(b)
    left, right = a._array, b._array
    if left.dtype != right.dtype or left.dtype.kind == "b":
        _refuse(a, b)
    if left.ndim == right.ndim == 2:
        try:
            product = compute(np.matmul, left, right)
        except ValueError:
            _refuse(a, b)
    elif not left.ndim or not right.ndim or left.shape[-1] != right.shape[-min(right.ndim, 2)]:
        _refuse(a, b)
    elif right.ndim == 1:  # a vector is a column on the right...
        return squeeze(matmul(a, unsqueeze(b, 1)), -1)
    elif left.ndim == 1:  # ...and a row on the left
        return squeeze(matmul(unsqueeze(a, 0), b), -2)
    else:
        operand_shape(left.shape[:-2], right.shape[:-2])
        product = compute(lambda: np.matmul(left, right, order="C"))
    return record("matmul", product, (a, _left_gradient, b), (b, _right_gradient, a))


@formula
def _left_gradient(grad: Any, b: Any) -> Any:
    return grad @ b.mT


@formula
def _right_gradient(grad: Any, a: Any) -> Any:
    return a.mT @ grad


def _refuse(a: Tensor, b: Tensor) -> NoReturn:
    """PyTorch hands each combination of ranks to another routine, and each has its own wording."""
    if a.ndim and b.ndim and a.shape[-1] == b.shape[-min(b.ndim, 2)]:
        if a.dtype is b.dtype:
            raise NotImplementedError("\"addmm_impl_cpu_\" not implemented for 'Bool'") from None
        raise RuntimeError(_types_differ(a, b)) from None
    raise RuntimeError(_shapes_differ(a.shape, b.shape)) from None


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
    if not left or not right:
        message = f"both arguments to matmul need to be at least 1D, but they are {len(left)}D and {len(right)}D"
    elif len(left) == len(right) == 1:
        message = (
            f"inconsistent tensor size, expected tensor [{left[0]}] and src [{right[0]}] to have the same number of "
            f"elements, but got {left[0]} and {right[0]} elements respectively"
        )
    elif len(right) == 1:
        rows = prod(left[:-1])
        message = f"size mismatch, got input ({rows}), mat ({rows}x{left[-1]}), vec ({right[0]})"
    elif len(right) == 2:
        message = f"mat1 and mat2 shapes cannot be multiplied ({prod(left[:-1])}x{left[-1]} and {right[0]}x{right[1]})"
    else:
        batch = prod(operand_shape(left[:-2], right[:-2]))
        message = (
            f"Expected size for first two dimensions of batch2 tensor to be: [{batch}, {left[-1]}] "
            f"but got: [{batch}, {right[-2]}]."
        )
    return message
