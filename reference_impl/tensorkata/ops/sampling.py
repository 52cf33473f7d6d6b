"""Random tensors. A seed gives the same numbers on every platform, though not the numbers that PyTorch gives."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from ..compat.arguments import Sizes
from ..creation import leaf, new_shape
from ..dtypes import DType, checked, float32, int64

if TYPE_CHECKING:
    from ..core import Tensor


@cache
def _generator() -> np.random.RandomState:
    # NumPy promises never to change this older generator's numbers. It is made on first use, as it is slow to import.
    return np.random.RandomState()


def manual_seed(seed: int) -> None:
    _generator().seed(seed % 2**32)


def _floating(dtype: DType | None) -> DType:
    dtype = checked(dtype, float32)
    if not dtype.is_floating_point:
        raise RuntimeError(f"rand and randn make floating point numbers, not {dtype}. For integers, use randint.")
    return dtype


def rand(*size: Sizes, dtype: DType | None = None, requires_grad: bool = False) -> Tensor:
    """Uniform in [0, 1)."""
    dtype = _floating(dtype)
    below_one = 1 - np.finfo(dtype.numpy).epsneg  # rounding to float32 must not give 1
    return leaf(np.minimum(_generator().random_sample(new_shape(size)), below_one), dtype, requires_grad)


def randn(*size: Sizes, dtype: DType | None = None, requires_grad: bool = False) -> Tensor:
    """Normal, with mean 0 and variance 1."""
    return leaf(_generator().standard_normal(new_shape(size)), _floating(dtype), requires_grad)


def randint(low: int, high: Any = None, size: Sizes | None = None, *, dtype: DType | None = None) -> Tensor:
    """Uniform integers in [low, high): `randint(low, high, size)` or `randint(high, size)`."""
    if size is None and isinstance(high, (tuple, list)):
        high, size = None, high
    if size is None:
        raise TypeError("randint() needs a size, such as (3,)")
    if high is None:
        low, high = 0, low
    if low >= high:
        raise RuntimeError(f"random_ expects 'from' to be less than 'to', but got from={low} >= to={high}")
    return leaf(_generator().randint(low, high, new_shape((size,)), dtype=np.int64), checked(dtype, int64), False)
