"""Writing in place. A write goes to the storage, so every view of that storage sees it.

It affects backward in two ways. A saved value may be gone, which `Storage.note_write` lets backward detect. And the
tensor written to now depends on what was written, so it gets a new node.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import core
from ..broadcasting import operand_shape
from ..compat.assignment import for_index_put
from ..compat.keys import is_advanced, split_key
from ..compat.overlap import OVERLAPS_ITSELF, overlaps_itself, refuse_expanded, refuse_shifted_source
from ..compat.promotion import NUMBERS, Operand, as_tensor
from ..creation import tensor, zeros_like
from ..graph import Rule, mode, record, unchanged
from ..storage import layout_of, wrap
from ..stride_tricks import positions, scatter
from . import arithmetic, comparisons, gathering

if TYPE_CHECKING:
    from ..core import Tensor


def copy_(target: Tensor, source: Operand) -> Tensor:
    """Overwrite `target` with `source`, broadcast to its shape and converted to its type."""
    values = tensor(source, target.dtype) if isinstance(source, NUMBERS) else as_tensor(source, target.dtype)
    refuse_shifted_source(target, values)
    if (common := operand_shape(target.shape, values.shape)) != target.shape:
        raise RuntimeError(f"output with shape {list(target.shape)} doesn't match the broadcast shape {list(common)}")
    refuse_expanded(target)
    return write(target, values.to(target.dtype))


def write(target: Tensor, values: Tensor) -> Tensor:
    """Overwrite `target`, tell its storage, and record the write if a gradient depends on it."""
    base = target if target._base is None else target._base
    recorded = mode.recording and (base.requires_grad or values.requires_grad)
    refuse_leaf(target)
    if recorded and overlaps_itself(target):
        raise RuntimeError(OVERLAPS_ITSELF)
    target._array[...] = values._array
    target.storage().note_write()
    if recorded:
        _record_write(base, target, values)
    return target


def refuse_leaf(target: Tensor) -> None:
    """A recorded write would give the leaf a new node, and its gradient would have nowhere to go."""
    base = target if target._base is None else target._base
    if mode.recording and base.requires_grad and base.is_leaf:
        which = "a leaf" if base is target else "a view of a leaf"
        raise RuntimeError(f"{which} Variable that requires grad is being used in an in-place operation.")


def _record_write(base: Tensor, target: Tensor, values: Tensor) -> None:
    """Where `target` lies, the gradient of `base` now goes to `values`. Elsewhere it goes where it went before."""
    base_layout, target_layout, capacity = layout_of(base), layout_of(target), len(base.storage())

    def for_old_base(grad: Tensor) -> Tensor:
        return comparisons.where(wrap(np.isin(positions(base_layout), positions(target_layout))), 0, grad)

    def for_values(grad: Tensor) -> Tensor:
        return scatter(grad, (capacity,), base_layout).as_strided(*target_layout)

    if target is base:
        rules = Rule(base, zeros_like), Rule(values, unchanged)
    else:
        rules = Rule(base, for_old_base), Rule(values, for_values)
    old, new = base._node, record("write", base.detach(), *rules)._node
    if old is not None and new is not None:
        new.owner, old.owner = old.owner, None
    base._node = new  # other views of the base catch up when they are next used: see `follow_base`


def setitem(x: Tensor, key: Any, value: Operand) -> None:
    """`x[key] = value` writes through the view `x[key]`, or at the positions that the key lists."""
    target, indices = split_key(x, key) if is_advanced(key) else (x[key], [])
    if x.requires_grad and layout_of(target) == layout_of(x):
        refuse_leaf(x)  # `x[:]` is all of `x`, so the error speaks of the leaf and not of a view
    if indices:
        index_put_(target, indices, value)
        return
    if not isinstance(value, NUMBERS):
        value = as_tensor(value, target.dtype)
        while value.ndim > target.ndim and value.shape[0] == 1:
            value = value.squeeze(0)
        value = value.expand(target.shape) if value.ndim else value.clone()
    copy_(target, value)


def index_put_(x: Tensor, indices: gathering.Indices, values: Operand, accumulate: bool = False) -> Tensor:
    """Write at listed positions, which no view can show. At a repeated index the last value stays, or all add up."""
    values = for_index_put(x, indices, values)
    if mode.recording and (x.requires_grad or values.requires_grad):
        return write(x, gathering.write_at("index_put", x, indices, values, accumulate))
    gathering.put(x._array, indices, values._array, accumulate)  # with nothing to record, `x` need not be copied
    x.storage().note_write()
    return x


def fill_(x: Tensor, value: float | Tensor) -> Tensor:
    if rank := as_tensor(value).ndim:
        raise RuntimeError(f"fill_ only supports 0-dimension value tensor but got tensor with {rank} dimensions.")
    return write(x, tensor(value, x.dtype)) if isinstance(value, NUMBERS) else copy_(x, as_tensor(value).clone())


def zero_(x: Tensor) -> Tensor:
    return fill_(x, 0)


def update(operation: Callable[[Tensor, Any], Tensor], x: Tensor, other: Operand) -> Tensor:
    """`x op= other`: compute `x op other`, and write it back."""
    old = x
    if not isinstance(other, NUMBERS):
        other = as_tensor(other, x.dtype)
        refuse_shifted_source(x, other)
    if mode.recording and (x.requires_grad or getattr(other, "requires_grad", False)):
        old = x.clone()  # the gradient may need the values that are about to be overwritten
        if isinstance(other, core.Tensor) and other.storage() is x.storage():
            other = other.clone()
    return write_back(x, operation(old, other))


def write_back(x: Tensor, result: Tensor) -> Tensor:
    if result.dtype.kind > x.dtype.kind:
        raise RuntimeError(
            f"result type {result.dtype.cpp_name} can't be cast to the desired output type {x.dtype.cpp_name}"
        )
    return copy_(x, result)


def add_(x: Tensor, other: Operand, *, alpha: float = 1) -> Tensor:
    return update(partial(arithmetic.add, alpha=alpha), x, other)


def sub_(x: Tensor, other: Operand, *, alpha: float = 1) -> Tensor:
    return update(partial(arithmetic.sub, alpha=alpha), x, other)


def mul_(x: Tensor, other: Operand) -> Tensor:
    return update(arithmetic.mul, x, other)


def div_(x: Tensor, other: Operand, *, rounding_mode: str | None = None) -> Tensor:
    return update(partial(arithmetic.div, rounding_mode=rounding_mode), x, other)


def pow_(x: Tensor, exponent: Operand) -> Tensor:
    return update(arithmetic.pow, x, exponent)


def and_(x: Tensor, other: Operand) -> Tensor:
    return update(comparisons.bitwise_and, x, other)


def or_(x: Tensor, other: Operand) -> Tensor:
    return update(comparisons.bitwise_or, x, other)


def xor_(x: Tensor, other: Operand) -> Tensor:
    return update(comparisons.bitwise_xor, x, other)
