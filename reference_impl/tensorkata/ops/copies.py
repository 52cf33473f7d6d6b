"""The operations that only copy: to new memory, to row-major order, or to another element type."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from .. import dtypes, graph
from ..compat.memory_order import each_element
from ..layout import is_contiguous
from ..storage import layout_of, wrap

if TYPE_CHECKING:
    from ..core import Tensor


def clone(x: Tensor) -> Tensor:
    """A copy on memory of its own. As in PyTorch, the clone of a transposed tensor is still transposed."""
    return graph.record("clone", each_element(np.copy, x), (x, graph.unchanged))


def contiguous_copy(x: Tensor) -> Tensor:
    """A copy whose storage lists the elements in row-major order."""
    return graph.record("clone", wrap(x._array.copy("C")), (x, graph.unchanged))


def contiguous(x: Tensor) -> Tensor:
    """`x` itself if it is contiguous already, and a contiguous copy if not."""
    shape, strides, _ = layout_of(x)
    return x if is_contiguous(shape, strides) else contiguous_copy(x)


def to(x: Tensor, dtype: dtypes.DType) -> Tensor:
    """`x` itself if it has this type already, and a converted copy if not."""
    before = x.dtype
    if dtypes.checked(dtype, before) is before:
        return x
    result = each_element(np.ndarray.astype, x, dtype.numpy)
    if not dtype.is_floating_point:
        return result
    return graph.record("to", result, (x, lambda grad: to(grad, before)))
