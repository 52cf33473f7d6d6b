"""Functions with steps and corners: rounding, remainders and clamping. Where a function is flat, its gradient is 0."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from ..compat.arguments import refuse_mask
from ..compat.memory_order import each_element, laid_out_like
from ..compat.promotion import Operand
from ..compat.rounding_checks import for_clamp, for_division
from ..creation import zeros_like
from ..dtypes import Array
from ..graph import Rule, record, unchanged
from ..storage import compute
from .arithmetic import combine
from .comparisons import where

if TYPE_CHECKING:
    from ..core import Tensor


def _steps(name: str, function: Callable[..., Any], x: Tensor) -> Tensor:
    refuse_mask(f"{name}_vml_cpu", x)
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


def floor_divide(a: Operand, other: Operand) -> Tensor:
    """`a // other`, rounded down as in Python. PyTorch gives it no gradient, not even 0."""
    return floor_quotient("floor_divide", a, other)


def floor_quotient(name: str, a: Operand, b: Operand) -> Tensor:
    def refuse(grad: Tensor) -> Tensor:
        raise RuntimeError(f"derivative for aten::{name} is not implemented")

    a, b = for_division("div_floor_cpu", a, b)
    return record(name, combine(np.floor_divide, a, b), Rule(a, refuse), Rule(b, refuse))


def rounded_quotient(a: Operand, b: Operand, rounding_mode: str) -> Tensor:
    """`div` with a `rounding_mode`: down for "floor", and towards 0 for "trunc"."""
    if rounding_mode not in ("floor", "trunc"):
        raise RuntimeError(
            f"div expected rounding_mode to be one of None, 'trunc', or 'floor' but found '{rounding_mode}'"
        )
    a, b = for_division(f"div_{rounding_mode}_cpu", a, b)
    if rounding_mode == "floor":
        y = combine(np.floor_divide, a, b)
    elif a.dtype.is_floating_point:
        y = each_element(np.trunc, combine(np.divide, a, b))
    else:
        y = combine(np.floor_divide, a - combine(np.fmod, a, b), b)
    return record("div", y, Rule(a, _flat, b), Rule(b, _flat, a, b))


def _flat(grad: Tensor, *saved: Tensor) -> Tensor:
    return zeros_like(grad)


def remainder(a: Operand, other: Operand) -> Tensor:
    """`a % other`, which is `a - (a // other) * other`. As in Python, it has the sign of `other`."""
    a, b = for_division("remainder_cpu", a, other)
    for_b = Rule(b, lambda grad, a, b: -grad * rounded_quotient(a, b, "floor"), a, b)
    return record("remainder", combine(_remainder, a, b), Rule(a, unchanged), for_b)


def _remainder(a: Array, b: Array) -> Array:
    rest = np.fmod(a, b)  # has the sign of `a`, which a 0 keeps, unlike in NumPy's `%`
    return np.where((rest != 0) & ((rest < 0) != (b < 0)), rest + b, rest)


def clamp(x: Tensor, min: float | Tensor | None = None, max: float | Tensor | None = None) -> Tensor:
    """`x`, but at least `min` and at most `max`. The gradient goes to `x` between the bounds, and right at them."""
    x, low, high = for_clamp(x, min, max)
    bounds = [bound for bound in (low, high) if bound is not None]
    y = compute(np.clip, x._array, *(None if bound is None else bound._array for bound in (low, high)))
    lowest, highest = -np.inf if low is None else low, np.inf if high is None else high

    rules = [Rule(x, lambda grad, x, *_: where((x >= lowest) & (x <= highest), grad, 0), x, *bounds)]
    if low is not None:  # a bound that is a tensor gets the gradient where it takes the place of `x`
        applies = True if high is None else low < high
        rules.append(Rule(low, lambda grad, x, *_: where((x < low) & applies, grad, 0), x, *bounds))
    if high is not None:
        rules.append(Rule(high, lambda grad, x, *_: where((x > high) | (high < lowest), grad, 0), x, *bounds))
    return record("clamp", laid_out_like(y, x, *bounds), *rules)


def clamp_min(x: Tensor, min: float | Tensor) -> Tensor:
    return clamp(x, min=min)


def clamp_max(x: Tensor, max: float | Tensor) -> Tensor:
    return clamp(x, max=max)
