"""More ways to make a tensor: mostly, with the shape or the type of another."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from .. import core
from ..compat.arguments import Sizes
from ..compat.keywords import names_sizes, refuses_device
from ..compat.memory_order import laid_out_like
from ..creation import from_numpy, full, ones, tensor, zeros, zeros_like
from ..dtypes import FROM_NUMPY, DType

if TYPE_CHECKING:
    from ..core import Tensor


@refuses_device
def as_tensor(data: Any, dtype: DType | None = None) -> Tensor:
    """Like `tensor`, but it copies a tensor or a NumPy array only to change its type."""
    if isinstance(data, np.ndarray) and data.dtype in FROM_NUMPY:
        data = from_numpy(data)
    return data.to(dtype or data.dtype) if isinstance(data, core.Tensor) else tensor(data, dtype)


@refuses_device
@names_sizes
def empty(*size: Sizes, dtype: DType | None = None, requires_grad: bool = False) -> Tensor:
    """A tensor to be written to. Here it holds zeros; in PyTorch, whatever was in that memory."""
    return zeros(*size, dtype=dtype, requires_grad=requires_grad)


@refuses_device
def empty_like(x: Tensor, *, dtype: DType | None = None, requires_grad: bool = False) -> Tensor:
    return zeros_like(x, dtype=dtype, requires_grad=requires_grad)


@refuses_device
def full_like(x: Tensor, fill_value: float, *, dtype: DType | None = None, requires_grad: bool = False) -> Tensor:
    return laid_out_like(full(x.shape, fill_value, dtype=dtype or x.dtype), x).requires_grad_(requires_grad)


@refuses_device
@names_sizes
def new_zeros(x: Tensor, *size: Sizes, dtype: DType | None = None, requires_grad: bool = False) -> Tensor:
    """Zeros of the type of `x`."""
    return zeros(*size, dtype=dtype or x.dtype, requires_grad=requires_grad)


@refuses_device
@names_sizes
def new_ones(x: Tensor, *size: Sizes, dtype: DType | None = None, requires_grad: bool = False) -> Tensor:
    return ones(*size, dtype=dtype or x.dtype, requires_grad=requires_grad)


@refuses_device
def new_full(
    x: Tensor, size: Sizes, fill_value: float, *, dtype: DType | None = None, requires_grad: bool = False
) -> Tensor:
    return full(size, fill_value, dtype=dtype or x.dtype, requires_grad=requires_grad)


@refuses_device
def new_tensor(x: Tensor, data: Any, *, dtype: DType | None = None, requires_grad: bool = False) -> Tensor:
    return tensor(data, dtype or x.dtype, requires_grad=requires_grad)
