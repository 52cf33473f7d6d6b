"""The operations that only copy: to new memory, to row-major order, or to another element type."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from .. import dtypes
from ..compat.memory_order import each_element
from ..graph import Rule, record, unchanged
from ..storage import wrap

if TYPE_CHECKING:
    from ..core import Tensor


def clone(x: Tensor) -> Tensor:
    """A copy on memory of its own. As in PyTorch, the clone of a transposed tensor is still transposed."""
    return record("clone", each_element(np.copy, x), Rule(x, unchanged))


def contiguous_copy(x: Tensor) -> Tensor:
    """A copy whose storage lists the elements in row-major order."""
    return record("clone", wrap(x._array.copy("C")), Rule(x, unchanged))


def contiguous(x: Tensor) -> Tensor:
    """`x` itself if it is contiguous already, and a contiguous copy if not."""
    return x if x.is_contiguous() else contiguous_copy(x)


def to(x: Tensor, dtype: dtypes.DType) -> Tensor:
    """`x` itself if it has this type already, and a converted copy if not."""
    before = x.dtype
    if dtypes.checked(dtype, before) is before:
        return x
    result = each_element(np.ndarray.astype, x, dtype.numpy)
    if not dtype.is_floating_point:
        return result
    return record("to", result, Rule(x, lambda grad: to(grad, before)))
