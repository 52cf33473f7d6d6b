"""The operands of `//`, `%` and `clamp`: their common type, and what is refused, in PyTorch's words."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .. import core
from ..broadcasting import operand_shape
from ..ops.arithmetic import promote
from .arguments import C_TYPES, refuse_mask
from .promotion import Operand

if TYPE_CHECKING:
    from ..core import Tensor


def for_division(kernel: str, a: Operand, b: Operand) -> tuple[Tensor, Tensor]:
    a, b = promote(a, b)
    shape = operand_shape(a.shape, b.shape)
    refuse_mask(kernel, a)
    if not a.dtype.is_floating_point and 0 not in shape and not b._array.all():
        raise RuntimeError("ZeroDivisionError")
    return a, b


def for_clamp(
    x: Tensor, min: float | Tensor | None, max: float | Tensor | None
) -> tuple[Tensor, Tensor | None, Tensor | None]:
    given = [bound for bound in (min, max) if bound is not None]
    if not given:
        raise RuntimeError("torch.clamp: At least one of 'min' or 'max' must not be None")
    shape = x.shape
    for bound in given:
        x, promoted = promote(x, bound)
        shape = operand_shape(shape, promoted.shape)
    name = "clamp_max" if min is None else "clamp_min" if max is None else "clamp"
    if not isinstance(given[0], core.Tensor):
        refuse_mask(f"{name}_scalar_cpu", x)
    elif name == "clamp":
        refuse_mask("clamp_cpu", x)
    low, high = (None if bound is None else promote(x, bound)[1] for bound in (min, max))
    return x, low, high


def for_clamp_(x: Tensor, result: Tensor) -> None:
    if result.dtype is not x.dtype and not x.dtype.is_floating_point:
        raise RuntimeError(
            f"result type {result.dtype.cpp_name} can't be cast to the desired output type {C_TYPES[x.dtype.cpp_name]}"
        )
