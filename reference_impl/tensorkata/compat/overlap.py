"""The writes that PyTorch refuses because they touch the same memory twice."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from .. import core
from ..layout import is_contiguous, may_overlap
from ..storage import layout_of
from ..stride_tricks import positions

if TYPE_CHECKING:
    from ..core import Tensor

_USE_CLONE = "to a single memory location. Please clone() the tensor before performing the operation."
OVERLAPS_ITSELF = f"unsupported operation: more than one element of the written-to tensor refers {_USE_CLONE}"
_OVERLAPS = f"unsupported operation: some elements of the input tensor and the written-to tensor refer {_USE_CLONE}"


def overlaps_itself(x: Tensor) -> bool:
    return may_overlap(x.shape, x.stride()) and np.unique(positions(layout_of(x))).size < x.numel()


def refuse_expanded(target: Tensor) -> None:
    if target.numel() and any(stride == 0 and target.size(axis) > 1 for axis, stride in enumerate(target.stride())):
        raise RuntimeError(OVERLAPS_ITSELF)


def refuse_shifted_source(target: Tensor, source: Tensor) -> None:
    """In `x[1:] = x[:-1]`, a simple loop would read what it had just written."""
    if _overlap(target, source) and not (_span(target) == _span(source) and target.stride() == source.stride()):
        raise RuntimeError(_OVERLAPS)


def refuse_shared_memory(target: Tensor, *sources: object) -> None:
    """A write at listed positions can land anywhere in `target`, so any overlap is too much."""
    for source in sources:
        if source is target or (isinstance(source, core.Tensor) and _overlap(target, source)):
            raise RuntimeError(_OVERLAPS)


def _overlap(target: Tensor, source: Tensor) -> bool:
    """PyTorch looks only at gapless views."""
    if source._storage is None or source._storage is not target._storage:
        return False
    written, read = _span(target), _span(source)
    return max(written.start, read.start) < min(written.stop, read.stop)


def _span(x: Tensor) -> range:
    """The stretch of storage that `x` shows, if it shows all of it once; otherwise an empty range."""
    shape, strides, offset = layout_of(x)
    order = sorted(range(len(shape)), key=strides.__getitem__, reverse=True)
    gapless = is_contiguous([shape[axis] for axis in order], [strides[axis] for axis in order])
    return range(offset, offset + x.numel() if gapless else offset)
