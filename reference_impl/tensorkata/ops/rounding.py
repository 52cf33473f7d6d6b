"""Functions with steps and corners: rounding, remainders and clamping. Where a function is flat, its gradient is 0."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import core
from ..broadcasting import operand_shape
from ..compat.memory_order import each_element, laid_out_like
from ..compat.promotion import Operand
from ..creation import zeros_like
from ..dtypes import bool_
from ..graph import Rule, record, unchanged
from ..storage import compute
from .arithmetic import combine, promote
from .comparisons import where

if TYPE_CHECKING:
    from ..core import Tensor


def _steps(name: str, function: Callable[..., Any], x: Tensor) -> Tensor:
    if x.dtype is bool_:
        raise NotImplementedError(f"\"{name}_vml_cpu\" not implemented for 'Bool'")
    return record(name, each_element(function if x.dtype.is_floating_point else np.copy, x), Rule(x, zeros_like))


def floor(x: Tensor) -> Tensor:
    return _steps("floor", np.floor, x)


def ceil(x: Tensor) -> Tensor:
    return _steps("ceil", np.ceil, x)


def round(x: Tensor, *, decimals: int = 0) -> Tensor:
    """A half goes to the even neighbour, as in Python."""
    return _steps("round", lambda values: np.round(values, decimals), x)


def sign(x: Tensor) -> Tensor:
    """-1, 0 or 1. A nan gives 0."""
    y = each_element(lambda values: np.where(values < 0, -1, values > 0).astype(values.dtype), x)
    return record("sign", y, Rule(x, zeros_like))


def _for_division(kernel: str, a: Operand, b: Operand) -> tuple[Tensor, Tensor]:
    a, b = promote(a, b)
    shape = operand_shape(a.shape, b.shape)
    if a.dtype is bool_:
        raise NotImplementedError(f"\"{kernel}\" not implemented for 'Bool'")
    if not a.dtype.is_floating_point and 0 not in shape and not b._array.all():
        raise RuntimeError("ZeroDivisionError")
    return a, b


def floor_divide(a: Operand, other: Operand) -> Tensor:
    """`a // other`, rounded down as in Python. PyTorch gives it no gradient, not even 0."""
    a, b = _for_division("div_floor_cpu", a, other)
    return record("floor_divide", combine(np.floor_divide, a, b), Rule(a, _no_gradient), Rule(b, _no_gradient))


def _no_gradient(grad: Tensor) -> Tensor:
    raise RuntimeError("derivative for aten::floor_divide is not implemented")


def rounded_quotient(a: Operand, b: Operand, rounding_mode: str) -> Tensor:
    """`div` with a `rounding_mode`: down for "floor", and towards 0 for "trunc"."""
    if rounding_mode not in ("floor", "trunc"):
        raise RuntimeError(
            f"div expected rounding_mode to be one of None, 'trunc', or 'floor' but found '{rounding_mode}'"
        )
    a, b = _for_division(f"div_{rounding_mode}_cpu", a, b)
    if rounding_mode == "floor":
        y = combine(np.floor_divide, a, b)
    elif a.dtype.is_floating_point:
        y = each_element(np.trunc, combine(np.divide, a, b))
    else:
        y = combine(np.floor_divide, a - combine(np.fmod, a, b), b)
    return record(
        "div", y, Rule(a, lambda grad, *_: zeros_like(grad), b), Rule(b, lambda grad, *_: zeros_like(grad), a, b)
    )


def remainder(a: Operand, other: Operand) -> Tensor:
    """`a % other`, which is `a - (a // other) * other`. As in Python, it has the sign of `other`."""
    a, b = _for_division("remainder_cpu", a, other)
    for_b = Rule(b, lambda grad, a, b: -grad * rounded_quotient(a, b, "floor"), a, b)
    return record("remainder", combine(np.remainder, a, b), Rule(a, unchanged), for_b)


def clamp(x: Tensor, min: float | Tensor | None = None, max: float | Tensor | None = None) -> Tensor:
    """`x`, but at least `min` and at most `max`. The gradient goes to `x` between the bounds, and right at them."""
    if min is None and max is None:
        raise RuntimeError("torch.clamp: At least one of 'min' or 'max' must not be None")
    for bound in (min, max):
        x = x if bound is None else promote(x, bound)[0]
    low, high = (None if bound is None else promote(x, bound)[1] for bound in (min, max))
    bounds = [bound for bound in (low, high) if bound is not None]
    shape = x.shape
    for bound in bounds:
        shape = operand_shape(shape, bound.shape)
    y = compute(np.clip, x._array, *(None if bound is None else bound._array for bound in (low, high)))
    floor, ceiling = -np.inf if low is None else low, np.inf if high is None else high

    rules = [Rule(x, lambda grad, x, *_: where((x >= floor) & (x <= ceiling), grad, 0), x, *bounds)]
    if isinstance(min, core.Tensor) and low is not None:
        rules.append(Rule(low, lambda grad, x, *_: where((x < low) & (low < ceiling), grad, 0), x, *bounds))
    if isinstance(max, core.Tensor) and high is not None:
        rules.append(Rule(high, lambda grad, x, *_: where((x > high) | (high < floor), grad, 0), x, *bounds))
    return record("clamp", laid_out_like(y, x, *bounds), *rules)


def clamp_min(x: Tensor, min: float | Tensor) -> Tensor:
    return clamp(x, min=min)


def clamp_max(x: Tensor, max: float | Tensor) -> Tensor:
    return clamp(x, max=max)
