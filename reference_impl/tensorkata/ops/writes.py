"""Writing in place. A write goes to the storage, so every view of that storage sees it.

It affects backward in two ways. A saved value may be gone, which `Storage.note_write` lets backward detect. And the
tensor written to now depends on what was written, so it gets a new node.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import core
from ..broadcasting import operand_shape
from ..compat.promotion import NUMBERS, Operand, as_tensor
from ..creation import tensor, zeros_like
from ..graph import Rule, mode, record, unchanged
from ..layout import is_contiguous, may_overlap
from ..storage import layout_of, wrap
from ..stride_tricks import positions, scatter
from . import arithmetic, comparisons

if TYPE_CHECKING:
    from ..core import Tensor

_USE_CLONE = "to a single memory location. Please clone() the tensor before performing the operation."
_OVERLAPS_ITSELF = f"unsupported operation: more than one element of the written-to tensor refers {_USE_CLONE}"
_OVERLAPS = f"unsupported operation: some elements of the input tensor and the written-to tensor refer {_USE_CLONE}"


def copy_(target: Tensor, source: Operand) -> Tensor:
    """Overwrite `target` with `source`, broadcast to its shape and converted to its type."""
    values = tensor(source, target.dtype) if isinstance(source, NUMBERS) else as_tensor(source, target.dtype)
    _refuse_shifted_source(target, values)
    if (common := operand_shape(target.shape, values.shape)) != target.shape:
        raise RuntimeError(f"output with shape {list(target.shape)} doesn't match the broadcast shape {list(common)}")
    if target.numel() and any(stride == 0 and target.size(axis) > 1 for axis, stride in enumerate(target.stride())):
        raise RuntimeError(_OVERLAPS_ITSELF)
    return _write(target, values.to(target.dtype))


def _write(target: Tensor, values: Tensor) -> Tensor:
    """Every write ends here."""
    base = target if target._base is None else target._base
    recorded = mode.recording and (base.requires_grad or values.requires_grad)
    if recorded and base.requires_grad and base.is_leaf:
        which = "a leaf" if base is target else "a view of a leaf"
        raise RuntimeError(f"{which} Variable that requires grad is being used in an in-place operation.")
    if recorded and overlaps_itself(target):
        raise RuntimeError(_OVERLAPS_ITSELF)
    target._array[...] = values._array
    target.storage().note_write()
    if recorded:
        _record_write(base, target, values)
    return target


def _refuse_shifted_source(target: Tensor, source: Tensor) -> None:
    """In `x[1:] = x[:-1]`, a simple loop would read what it had just written. PyTorch looks only at gapless views."""
    if source._storage is None or source._storage is not target._storage:
        return
    written, read = _gapless_span(target), _gapless_span(source)
    in_step = written == read and target.stride() == source.stride()
    if max(written.start, read.start) < min(written.stop, read.stop) and not in_step:
        raise RuntimeError(_OVERLAPS)


def _gapless_span(x: Tensor) -> range:
    """The stretch of storage that `x` shows, if it shows all of it once; otherwise an empty range."""
    shape, strides, offset = layout_of(x)
    order = sorted(range(len(shape)), key=strides.__getitem__, reverse=True)
    gapless = is_contiguous([shape[axis] for axis in order], [strides[axis] for axis in order])
    return range(offset, offset + x.numel() if gapless else offset)


def overlaps_itself(x: Tensor) -> bool:
    return may_overlap(x.shape, x.stride()) and np.unique(positions(layout_of(x))).size < x.numel()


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
    """`x[key] = value` takes the view `x[key]` and writes through it."""
    target = x[key]
    if not isinstance(value, NUMBERS):
        value = as_tensor(value, target.dtype)
        while value.ndim > target.ndim and value.shape[0] == 1:
            value = value.squeeze(0)
        value = value.expand(target.shape) if value.ndim else value.clone()
    copy_(target, value)


def fill_(x: Tensor, value: float | Tensor) -> Tensor:
    if rank := as_tensor(value).ndim:
        raise RuntimeError(f"fill_ only supports 0-dimension value tensor but got tensor with {rank} dimensions.")
    return _write(x, tensor(value, x.dtype)) if isinstance(value, NUMBERS) else copy_(x, as_tensor(value).clone())


def zero_(x: Tensor) -> Tensor:
    return fill_(x, 0)


def _update(operation: Callable[[Tensor, Any], Tensor], x: Tensor, other: Operand) -> Tensor:
    """`x op= other`: compute `x op other`, and write it back."""
    old = x
    if not isinstance(other, NUMBERS):
        other = as_tensor(other, x.dtype)
        _refuse_shifted_source(x, other)
    if mode.recording and (x.requires_grad or getattr(other, "requires_grad", False)):
        old = x.clone()  # the gradient may need the values that are about to be overwritten
        if isinstance(other, core.Tensor) and other.storage() is x.storage():
            other = other.clone()
    result = operation(old, other)
    if result.dtype.kind > x.dtype.kind:
        raise RuntimeError(
            f"result type {result.dtype.cpp_name} can't be cast to the desired output type {x.dtype.cpp_name}"
        )
    return copy_(x, result)


def add_(x: Tensor, other: Operand) -> Tensor:
    return _update(arithmetic.add, x, other)


def sub_(x: Tensor, other: Operand) -> Tensor:
    return _update(arithmetic.sub, x, other)


def mul_(x: Tensor, other: Operand) -> Tensor:
    return _update(arithmetic.mul, x, other)


def div_(x: Tensor, other: Operand) -> Tensor:
    return _update(arithmetic.div, x, other)


def pow_(x: Tensor, exponent: Operand) -> Tensor:
    return _update(arithmetic.pow, x, exponent)


def and_(x: Tensor, other: Operand) -> Tensor:
    return _update(comparisons.bitwise_and, x, other)


def or_(x: Tensor, other: Operand) -> Tensor:
    return _update(comparisons.bitwise_or, x, other)


def xor_(x: Tensor, other: Operand) -> Tensor:
    return _update(comparisons.bitwise_xor, x, other)
