"""Matrix products and triangles. The last two axes are the matrix; any axes before them are a batch, and broadcast."""

from __future__ import annotations

from operator import index
from typing import TYPE_CHECKING

import numpy as np

from ..broadcasting import operand_shape
from ..compat import matrix_checks as checks
from ..compat.memory_order import row_major
from ..compat.promotion import Operand, as_tensor
from ..compat.speed import formula
from ..graph import Rule, record
from ..storage import compute
from ..stride_tricks import scatter

if TYPE_CHECKING:
    from ..core import Tensor


def matmul(a: Operand, b: Operand) -> Tensor:
    a, b = as_tensor(a), as_tensor(b)
    left, right = a._array, b._array
    if not left.ndim or not right.ndim or left.shape[-1] != right.shape[-2 if right.ndim > 1 else 0]:
        raise RuntimeError(checks.shapes_differ(left.shape, right.shape))
    if left.dtype != right.dtype:
        raise RuntimeError(checks.types_differ(a, b))
    if left.dtype.kind == "b":
        raise NotImplementedError(checks.no_masks(a, b))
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


def mm(a: Tensor, mat2: Tensor) -> Tensor:
    """`matmul` for two matrices, and nothing else."""
    checks.for_mm(a, mat2)
    return matmul(a, mat2)


def bmm(a: Tensor, mat2: Tensor) -> Tensor:
    """`matmul` for two batches of equally many matrices. It does not broadcast."""
    checks.for_bmm(a, mat2)
    return matmul(a, mat2)


def mv(a: Tensor, vec: Tensor) -> Tensor:
    """`matmul` for a matrix and a vector."""
    checks.for_mv(a, vec)
    return matmul(a, vec)


def dot(a: Tensor, tensor: Tensor) -> Tensor:
    """`matmul` for two vectors. Unlike NumPy's `dot`, it takes no matrices."""
    checks.for_dot(a, tensor)
    return matmul(a, tensor)


def outer(a: Tensor, vec2: Tensor) -> Tensor:
    """Each element of one vector times each element of another."""
    checks.for_outer(a, vec2)
    return a.unsqueeze(1) * vec2


def tril(x: Tensor, diagonal: int = 0) -> Tensor:
    """The lower triangle of each matrix: zeros where `column - row > diagonal`. The gradient has the same zeros."""
    checks.for_triangle("tril", x)
    return record("tril", row_major(np.tril, x._array, index(diagonal)), Rule(x, lambda grad: tril(grad, diagonal)))


def triu(x: Tensor, diagonal: int = 0) -> Tensor:
    """The upper triangle: zeros where `column - row < diagonal`."""
    checks.for_triangle("triu", x)
    return record("triu", row_major(np.triu, x._array, index(diagonal)), Rule(x, lambda grad: triu(grad, diagonal)))


def diag(x: Tensor, diagonal: int = 0) -> Tensor:
    """Of a matrix, a copy of its diagonal. Of a vector, the matrix that has it as its diagonal."""
    if x.ndim not in (1, 2):
        raise RuntimeError(f"diag(): Supports 1D or 2D tensors. Got {x.ndim}D")
    if x.ndim == 2:
        return x.diagonal(diagonal).clone()
    size = len(x) + abs(diagonal)
    start = diagonal if diagonal >= 0 else -diagonal * size
    return scatter(x, (size, size), (x.shape, (size + 1,), start))


def trace(x: Tensor) -> Tensor:
    checks.for_trace(x)
    return x.diagonal().sum()
