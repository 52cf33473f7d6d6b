"""The argument forms of softmax and the statistics, and what they refuse, in PyTorch's words."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from ..dtypes import DType, bool_, checked, float32, float64, int64
from ..graph import mode
from ..layout import Shape
from .arguments import Sizes, axis_number, axis_numbers, integers, require_floating, require_tensors, type_name

if TYPE_CHECKING:
    from ..core import Tensor


def one_axis(name: str, x: Tensor, dim: int) -> int:
    if not hasattr(dim, "__index__"):
        raise TypeError(f"{name}(): argument 'dim' must be int, not {type_name(dim)}")
    return axis_number(dim, x.ndim)


def some_axes(x: Tensor, dim: Sizes | None) -> Shape:
    """No axis named means every axis."""
    return (() if dim is None else axis_numbers(dim, x.ndim)) or tuple(range(x.ndim))


def for_softmax(name: str, x: Tensor, dim: int, dtype: DType | None) -> tuple[Tensor, Shape]:
    axis = one_axis(name, x, dim)
    x = x.to(dtype or x.dtype)
    require_floating(f"{name}_lastdim_kernel_impl" if axis >= x.ndim - 1 else f"{name}_kernel_impl", x)
    return x, (axis,) if x.ndim else ()


def as_numbers(x: Tensor, dtype: DType | None) -> Tensor:
    """`x` in the type of its running sum or product. A mask counts as zeros and ones."""
    dtype = checked(dtype, int64 if x.dtype is bool_ else x.dtype)
    if x.requires_grad and mode.recording and not dtype.is_floating_point:
        raise RuntimeError(f"Autograd not support dtype: {dtype.cpp_name}")
    return x.to(dtype)


def for_variance(x: Tensor, dim: Any, unbiased: bool | None, correction: float | None) -> tuple[Shape, float]:
    """The axes, and the number to divide by."""
    if isinstance(dim, bool):  # as in `x.var(False)`
        dim, unbiased = None, dim
    if unbiased is not None and correction is not None:
        raise TypeError("var() and std() take `unbiased` or `correction`, but not both")
    if not x.dtype.is_floating_point:
        raise RuntimeError("std and var only support floating point and complex dtypes")
    axes = some_axes(x, dim)
    if correction is None:
        correction = 1 if unbiased is None else int(unbiased)
    return axes, math.prod(x.shape[axis] for axis in axes) - correction


def for_norm(x: Tensor, p: float | str | None, dim: Sizes | None, dtype: DType | None) -> tuple[Tensor, float, Shape]:
    if isinstance(p, str) and p != "fro":
        raise RuntimeError(f"tensorkata's norm takes a number or 'fro' as p. It leaves out {p!r}.")
    named = () if dim is None else integers((dim,))
    if p == "fro" and len(named) > 2:
        raise RuntimeError(f"linalg.matrix_norm: dim must be a 2-tuple. Got {' '.join(map(str, named))}")
    if not x.dtype.is_floating_point:
        raise RuntimeError(
            f"linalg.vector_norm: Expected a floating point or complex tensor as input. Got {x.dtype.cpp_name}"
        )
    if dtype is not None and not checked(dtype, x.dtype).is_floating_point:
        raise RuntimeError(f"linalg.vector_norm: dtype should be floating point or complex, but got {dtype.cpp_name}")
    if dtype is float32 and x.dtype is float64:
        raise RuntimeError(
            "linalg.vector_norm: the dtype of the input (Double) should be convertible without narrowing to the "
            "specified dtype (Float)"
        )
    power, axes = 2 if p is None or isinstance(p, str) else p, some_axes(x, dim)
    if (power < 0 or power == math.inf) and any(x.shape[axis] == 0 for axis in axes):
        empty = [f"the dimension {axis}because this dimension is empty and" for axis in named if x.shape[axis] == 0]
        place = empty[0] if empty else "an empty tensor because"
        raise RuntimeError(
            f"linalg.vector_norm cannot compute the {power:g} norm on {place} the operation does not have an identity"
        )
    return x.to(dtype or x.dtype), power, axes


def for_extreme(name: str, x: Tensor, dim: Sizes | None) -> Shape:
    """The axes of `amax` or `amin`, none of which may be empty."""
    if x.numel() == 0 and dim in (None, (), []):
        raise RuntimeError(
            f"{name}(): Expected reduction dim to be specified for input.numel() == 0. "
            "Specify the reduction dim with the 'dim' argument."
        )
    for axis in () if dim is None else integers((dim,)):
        if x.numel() == 0 and x.size(axis) == 0:
            raise IndexError(f"{name}(): Expected reduction dim {axis} to have non-zero size.")
    return some_axes(x, dim)


def for_cdist(x1: Tensor, x2: Tensor) -> None:
    require_tensors("cdist", x2=x2)
    for name, x in (("X1", x1), ("X2", x2)):
        if x.ndim < 2:
            raise RuntimeError(f"cdist only supports at least 2D tensors, {name} got: {x.ndim}D")
    if x1.shape[-1] != x2.shape[-1]:
        raise RuntimeError(f"X1 and X2 must have the same number of columns. X1: {x1.shape[-1]} X2: {x2.shape[-1]}")
