"""PyTorch's names for what is one line without them, and its small questions about tensors and types."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from .. import core
from ..broadcasting import sum_to_shape
from ..dtypes import DType, checked, float32
from ..ops.joining import cat, tensor_sequence
from .arguments import Sizes, integers, require_tensors
from .keywords import takes_axis

if TYPE_CHECKING:
    from ..core import Tensor


def clip(x: Tensor, min: float | Tensor | None = None, max: float | Tensor | None = None) -> Tensor:
    return x.clamp(min, max)


def swapaxes(x: Tensor, axis0: int, axis1: int) -> Tensor:
    return x.transpose(axis0, axis1)


def moveaxis(x: Tensor, source: Sizes, destination: Sizes) -> Tensor:
    return x.movedim(source, destination)


@takes_axis
def concat(tensors: Sequence[Tensor], dim: int = 0) -> Tensor:
    return cat(tensors, dim)


@takes_axis
def concatenate(tensors: Sequence[Tensor], dim: int = 0) -> Tensor:
    return cat(tensors, dim)


def vstack(tensors: Sequence[Tensor]) -> Tensor:
    """`cat` along the first axis, where a vector counts as a row."""
    return cat([x if x.ndim > 1 else x.reshape(1, x.numel()) for x in tensor_sequence("vstack", tensors)])


def hstack(tensors: Sequence[Tensor]) -> Tensor:
    """`cat` along the second axis, or along the only one."""
    parts = [x if x.ndim else x.view(1) for x in tensor_sequence("hstack", tensors)]
    return cat(parts, 1 if parts and parts[0].ndim > 1 else 0)


def ravel(x: Tensor) -> Tensor:
    return x.contiguous().view(-1)


def argwhere(x: Tensor) -> Tensor:
    return cast("Tensor", x.nonzero())


def take(x: Tensor, index: Tensor) -> Tensor:
    """`x[index]`, as if `x` were flat."""
    require_tensors("take", index=index)
    return x.reshape(-1)[index.contiguous()]


def index_put(x: Tensor, indices: Sequence[Tensor], values: Tensor, accumulate: bool = False) -> Tensor:
    return x.clone().index_put_(indices, values, accumulate)


def sum_to_size(x: Tensor, *size: Sizes) -> Tensor:
    shape = integers(size)
    try:
        return sum_to_shape(x, shape)
    except ValueError:
        raise RuntimeError(f"size {{{list(shape)}}} is not expandable to size {{{list(x.shape)}}}.") from None


def lerp(x: Tensor, end: Tensor, weight: float | Tensor) -> Tensor:
    """The point that is `weight` of the way from `x` to `end`."""
    return x + (end - x) * weight


def addcmul(x: Tensor, tensor1: Tensor, tensor2: Tensor, *, value: float = 1) -> Tensor:
    return x.add(tensor1 * tensor2, alpha=value)


@takes_axis
def var_mean(
    x: Tensor, dim: Any = None, unbiased: bool | None = None, keepdim: bool = False, *, correction: float | None = None
) -> tuple[Tensor, Tensor]:
    return x.var(dim, unbiased, keepdim, correction=correction), x.mean(None if isinstance(dim, bool) else dim, keepdim)


@takes_axis
def std_mean(
    x: Tensor, dim: Any = None, unbiased: bool | None = None, keepdim: bool = False, *, correction: float | None = None
) -> tuple[Tensor, Tensor]:
    return x.std(dim, unbiased, keepdim, correction=correction), x.mean(None if isinstance(dim, bool) else dim, keepdim)


@takes_axis
def nansum(x: Tensor, dim: Sizes | None = None, keepdim: bool = False) -> Tensor:
    return x.masked_fill(x.isnan(), 0).sum(dim, keepdim)


@takes_axis
def nanmean(x: Tensor, dim: Sizes | None = None, keepdim: bool = False) -> Tensor:
    return nansum(x, dim, keepdim) / (~x.isnan()).sum(dim, keepdim)


def ndimension(x: Tensor) -> int:
    return x.ndim


def nelement(x: Tensor) -> int:
    return x.numel()


def type(x: Tensor, dtype: DType | None = None) -> Any:
    """`to(dtype)`, or without a type, the name that PyTorch gives to such a tensor."""
    return f"torch.{x.dtype.cpp_name}Tensor" if dtype is None else x.to(dtype)


def type_as(x: Tensor, other: Tensor) -> Tensor:
    require_tensors("type_as", other=other)
    return x.to(other.dtype)


def is_floating_point(x: Tensor) -> bool:
    return x.dtype.is_floating_point


def is_tensor(obj: Any) -> bool:
    return isinstance(obj, core.Tensor)


class finfo:
    """The limits of a floating point type."""

    def __init__(self, type: DType = float32) -> None:
        if not checked(type, float32).is_floating_point:
            raise TypeError(f"finfo() requires a floating point type, not {type}")
        limits = np.finfo(type.numpy)
        self.bits, self.eps, self.tiny = limits.bits, float(limits.eps), float(limits.tiny)
        self.min, self.max, self.smallest_normal = float(limits.min), float(limits.max), self.tiny

    def __repr__(self) -> str:
        return f"finfo(min={self.min:g}, max={self.max:g}, eps={self.eps:g}, tiny={self.tiny:g})"
