"""Random tensors. A seed gives the same numbers on every platform, though not the numbers that PyTorch gives."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import core
from ..broadcasting import broadcast_shapes
from ..compat.arguments import Sizes
from ..compat.keywords import names_sizes, refuses_device
from ..compat.memory_order import laid_out_like
from ..creation import leaf, new_shape, zeros_like
from ..dtypes import DType, checked, float32, int64
from ..graph import Rule, record

if TYPE_CHECKING:
    from ..core import Tensor


@cache
def _generator() -> np.random.RandomState:
    # NumPy promises never to change this older generator's numbers. It is made on first use, as it is slow to import.
    return np.random.RandomState()


def manual_seed(seed: int) -> None:
    _generator().seed(seed % 2**32)


def _floating(kernel: str, dtype: DType | None) -> DType:
    dtype = checked(dtype, float32)
    if not dtype.is_floating_point:
        raise NotImplementedError(
            f"\"{kernel}\" not implemented for '{dtype.cpp_name}'\n"
            f"rand and randn make floating point numbers, not {dtype}. For integers, use randint."
        )
    return dtype


@refuses_device
@names_sizes
def rand(*size: Sizes, dtype: DType | None = None, requires_grad: bool = False) -> Tensor:
    """Uniform in [0, 1)."""
    dtype = _floating("check_uniform_bounds", dtype)
    below_one = 1 - np.finfo(dtype.numpy).epsneg  # rounding to float32 must not give 1
    return leaf(np.minimum(_generator().random_sample(new_shape(size)), below_one), dtype, requires_grad)


@refuses_device
@names_sizes
def randn(*size: Sizes, dtype: DType | None = None, requires_grad: bool = False) -> Tensor:
    """Normal, with mean 0 and variance 1."""
    return leaf(_generator().standard_normal(new_shape(size)), _floating("normal_kernel_cpu", dtype), requires_grad)


@refuses_device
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


@refuses_device
def rand_like(x: Tensor, *, dtype: DType | None = None, requires_grad: bool = False) -> Tensor:
    return laid_out_like(rand(x.shape, dtype=dtype or x.dtype), x).requires_grad_(requires_grad)


@refuses_device
def randn_like(x: Tensor, *, dtype: DType | None = None, requires_grad: bool = False) -> Tensor:
    return laid_out_like(randn(x.shape, dtype=dtype or x.dtype), x).requires_grad_(requires_grad)


@refuses_device
def randperm(n: int, *, dtype: DType | None = None) -> Tensor:
    """The integers from 0 to `n - 1`, shuffled."""
    return leaf(_generator().permutation(*new_shape((n,))), checked(dtype, int64), False)


@refuses_device
def normal(
    mean: float | Tensor,
    std: float | Tensor = 1.0,
    size: Sizes | None = None,
    *,
    dtype: DType | None = None,
    requires_grad: bool = False,
) -> Tensor:
    """Normal, with this mean and standard deviation. Without `size`, one of the two must be a tensor."""
    if size is None:
        given = [x for x in (mean, std) if isinstance(x, core.Tensor)]
        if not given:
            raise TypeError("normal() needs a size, such as (3,), or a tensor as its mean or std")
        size, dtype = broadcast_shapes(*(x.shape for x in given)), dtype or given[0].dtype
    return (randn(size, dtype=dtype) * std + mean).detach().requires_grad_(requires_grad)


def bernoulli(x: Tensor) -> Tensor:
    """1 with the probability that `x` gives, and otherwise 0."""
    if not ((x >= 0) & (x <= 1)).all():
        raise RuntimeError("Expected p_in >= 0 && p_in <= 1 to be true, but got false.")
    return record("bernoulli", (rand_like(x) < x).to(x.dtype), Rule(x, zeros_like))


def multinomial(x: Tensor, num_samples: int, replacement: bool = False) -> Tensor:
    """Positions drawn from each row, with chances in proportion to the row's elements."""
    if x.ndim not in (1, 2):
        raise RuntimeError("prob_dist must be 1 or 2 dim")
    if num_samples <= 0:
        raise RuntimeError("cannot sample n_sample <= 0 samples")
    if num_samples > x.shape[-1] and not replacement:
        raise RuntimeError("cannot sample n_sample > prob_dist.size(-1) samples without replacement")
    weights = x._array.astype(np.float64)
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise RuntimeError("probability tensor contains either `inf`, `nan` or element < 0")
    if not weights.any(-1).all():
        raise RuntimeError("invalid multinomial distribution (sum of probabilities <= 0)")
    if replacement:
        rows = weights.reshape(-1, x.shape[-1])
        draws = [_generator().choice(len(row), num_samples, p=row / row.sum()) for row in rows]
        return leaf(np.reshape(draws, (*x.shape[:-1], num_samples)), int64, False)
    # A race: each position runs at the speed of its weight, over a random distance. The first to arrive are drawn.
    order = np.argsort(-weights / _generator().standard_exponential(x.shape), kind="stable")
    return leaf(order[..., :num_samples], int64, False)
