"""The operations that only copy: to new memory, to row-major order, or to another element type."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from .. import core, dtypes
from ..compat.keywords import refuses_moving
from ..compat.memory_order import each_element, laid_out_like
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


def in_order_of(y: Tensor, *inputs: Tensor) -> Tensor:
    """A newly computed `y` in the memory order of `inputs`. It is copied only if it has another order."""
    moved = laid_out_like(y, *inputs)
    return y if moved is y else record("clone", moved, Rule(y, unchanged))


def contiguous(x: Tensor) -> Tensor:
    """`x` itself if it is contiguous already, and a contiguous copy if not."""
    return x if x.is_contiguous() else contiguous_copy(x)


@refuses_moving
def to(x: Tensor, dtype: dtypes.DType | Tensor | None = None) -> Tensor:
    """`x` itself if it has this type already, and a converted copy if not. A tensor stands for its type."""
    before = x.dtype
    dtype = dtypes.checked(dtype.dtype if isinstance(dtype, core.Tensor) else dtype, before)
    if dtype is before:
        return x
    result = each_element(np.ndarray.astype, x, dtype.numpy)
    if not dtype.is_floating_point:
        return result
    return record("to", result, Rule(x, lambda grad: to(grad, before)))
