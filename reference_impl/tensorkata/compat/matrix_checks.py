"""What the matrix products refuse, in PyTorch's words."""

from __future__ import annotations

from math import prod
from typing import TYPE_CHECKING

from ..broadcasting import operand_shape
from ..layout import Shape
from .arguments import C_TYPES, refuse_mask, require_tensors

if TYPE_CHECKING:
    from ..core import Tensor


def types_differ(a: Tensor, b: Tensor) -> str:
    """Unlike `+`, matmul does not promote."""
    left, right = a.dtype.cpp_name, b.dtype.cpp_name
    if a.ndim == b.ndim == 1:
        return f"dot : expected both vectors to have same dtype, but found {left} and {right}"
    if b.ndim == 1:
        return f"addmv input tensors must have the same dtype, but got {right}, {left}, and {right}"
    if b.ndim > 2:
        return f"expected scalar type {left} but found {right}"
    return f"expected m1 and m2 to have the same dtype, but got: {C_TYPES[left]} != {C_TYPES[right]}"


def no_masks(a: Tensor, b: Tensor) -> str:
    kernel = {1: "dot" if a.ndim == 1 else "addmv_impl_cpu", 2: "addmm_impl_cpu_"}.get(b.ndim, "bmm")
    return f"\"{kernel}\" not implemented for 'Bool'"


def shapes_differ(left: Shape, right: Shape) -> str:
    """PyTorch has another wording for each combination of ranks."""
    if not left or not right:
        return f"both arguments to matmul need to be at least 1D, but they are {len(left)}D and {len(right)}D"
    if len(left) == len(right) == 1:
        return (
            f"inconsistent tensor size, expected tensor [{left[0]}] and src [{right[0]}] to have the same number of "
            f"elements, but got {left[0]} and {right[0]} elements respectively"
        )
    if len(right) == 1:
        rows = prod(left[:-1])
        return f"size mismatch, got input ({rows}), mat ({rows}x{left[-1]}), vec ({right[0]})"
    if len(right) == 2:
        return f"mat1 and mat2 shapes cannot be multiplied ({prod(left[:-1])}x{left[-1]} and {right[0]}x{right[1]})"
    batch = prod(operand_shape(left[:-2], right[:-2]))
    return (
        f"Expected size for first two dimensions of batch2 tensor to be: [{batch}, {left[-1]}] "
        f"but got: [{batch}, {right[-2]}]."
    )


def for_mm(a: Tensor, b: Tensor) -> None:
    require_tensors("mm", mat2=b)
    for name, x in (("self", a), ("mat2", b)):
        if x.ndim != 2:
            raise RuntimeError(f"{name} must be a matrix")


def for_bmm(a: Tensor, b: Tensor) -> None:
    require_tensors("bmm", mat2=b)
    for name, x in (("batch1", a), ("batch2", b)):
        if x.ndim != 3:
            raise RuntimeError(f"{name} must be a 3D tensor")
    if b.shape[:2] != a.shape[::2]:
        raise RuntimeError(
            f"Expected size for first two dimensions of batch2 tensor to be: {list(a.shape[::2])} "
            f"but got: {list(b.shape[:2])}."
        )


def for_mv(a: Tensor, b: Tensor) -> None:
    require_tensors("mv", vec=b)
    a.size(0)  # raises if there is no axis at all
    if (a.ndim, b.ndim) != (2, 1):
        raise RuntimeError(f"vector + matrix @ vector expected, got 1, {a.ndim}, {b.ndim}")


def for_dot(a: Tensor, b: Tensor) -> None:
    require_tensors("dot", tensor=b)
    if (a.ndim, b.ndim) != (1, 1):
        raise RuntimeError(f"1D tensors expected, but got {a.ndim}D and {b.ndim}D tensors")
    if a.dtype is not b.dtype:
        raise RuntimeError(types_differ(a, b))


def for_outer(a: Tensor, b: Tensor) -> None:
    require_tensors("outer", vec2=b)
    for name, x in (("self", a), ("vec2", b)):
        if x.ndim != 1:
            raise RuntimeError(f"outer: Expected 1-D argument {name}, but got {x.ndim}-D")


def for_triangle(name: str, x: Tensor) -> None:
    if x.ndim < 2:
        raise RuntimeError(f"{name}: input tensor must have at least 2 dimensions")


def for_trace(x: Tensor) -> None:
    refuse_mask("trace", x)
    if x.ndim != 2:
        raise RuntimeError(f"trace: expected a matrix, but got tensor with dim {x.ndim}")
