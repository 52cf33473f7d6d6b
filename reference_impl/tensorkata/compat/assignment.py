"""The value in `x[indices] = value`: the forms that PyTorch takes, and what it refuses."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from .. import core
from ..broadcasting import stretched_axes
from ..dtypes import bool_
from .index_checks import as_element
from .keys import check_bounds, numpy_key, result_shape
from .overlap import refuse_shared_memory
from .promotion import NUMBERS, Operand, as_tensor

if TYPE_CHECKING:
    from ..core import Tensor


def for_index_put(x: Tensor, indices: Sequence[Tensor | None], value: Operand) -> Tensor:
    """The value as a tensor of the type of `x`, which broadcasts to the shape of `x[indices]`."""
    if isinstance(value, NUMBERS):
        values = as_element(value, x)
    else:
        values = value if isinstance(value, core.Tensor) else as_tensor(value, x.dtype).to(x.dtype)
    given = [index for index in indices if index is not None]
    if values.numel() == 1 and len(given) == 1 and given[0].dtype is bool_:  # to PyTorch, this is a `masked_fill_`
        values = values.to(x.dtype)
    else:
        refuse_shared_memory(x, values, *given)
    while values.ndim and values.shape[0] == 1:
        values = values.squeeze(0)
    key = numpy_key(x.shape, indices)
    shape = result_shape(x.shape, key)
    try:
        stretched_axes(values.shape, shape)
    except ValueError:
        raise RuntimeError(
            f"shape mismatch: value tensor of shape {list(values.shape)} cannot be broadcast to indexing result of "
            f"shape {list(shape)}"
        ) from None
    if values.dtype is not x.dtype:
        raise RuntimeError(
            f"Index put requires the source and destination dtypes match, got {x.dtype.cpp_name} for the destination "
            f"and {values.dtype.cpp_name} for the source."
        )
    check_bounds(x.shape, key)
    return values
