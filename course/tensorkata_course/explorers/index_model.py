"""Which element of a tensor each element of `tensor[key]` is. The tensor's own library does the indexing."""

import sys
from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import Any

import numpy as np

import tensorkata as tk
from tensorkata.dtypes import Array
from tensorkata.layout import Shape, contiguous_strides, storage_index, unravel_index
from tensorkata_course.errors import UserError
from tensorkata_course.explorers.grids import Index
from tensorkata_course.explorers.libraries import indexed_shape, is_array, is_torch
from tensorkata_course.language import _

MOST_PICKED = 2_000_000


@dataclass(frozen=True)
class Picks:
    """`positions` has the result's shape, and holds the place of each element in the reading order of the source."""

    source_shape: Shape
    positions: Array

    def source_of(self, index: Index) -> Index:
        return unravel_index(int(self.positions[index]), self.source_shape)

    def uses_of(self, source_index: Index) -> Array:
        """The places, in the result's reading order, that picked this element."""
        order, in_order = self._sorted
        position = storage_index(source_index, contiguous_strides(self.source_shape), 0)
        return order[np.searchsorted(in_order, position) : np.searchsorted(in_order, position, "right")]

    @cached_property
    def first_repeated(self) -> Index | None:
        in_order = self._sorted[1]
        repeated = in_order[1:][in_order[1:] == in_order[:-1]]
        return unravel_index(int(repeated[0]), self.source_shape) if repeated.size else None

    @cached_property
    def unused_count(self) -> int:
        return prod(self.source_shape) - int(np.count_nonzero(np.diff(self._sorted[1], prepend=-1)))

    @cached_property
    def _sorted(self) -> tuple[Array, Array]:
        order = np.argsort(self.positions, axis=None, kind="stable")
        return order, self.positions.ravel()[order]

    def steps(self, strides: Shape) -> list[int] | None:
        """The step through the source's storage along each axis longer than 1, or None if an axis has several."""
        if self.positions.size < 2:
            return []
        indices = np.unravel_index(self.positions.ravel(), self.source_shape or (1,))
        stored = (np.array(strides or (0,), np.int64) @ np.array(indices)).reshape(self.positions.shape)
        gaps = [np.diff(stored, axis=axis) for axis, size in enumerate(stored.shape) if size > 1]
        return [int(gap.min()) for gap in gaps] if all(gap.min() == gap.max() for gap in gaps) else None


def picks_of(source: Any, key: Any, result_shape: Shape) -> Picks:
    """Index each axis's own numbers with the key. They are stretched, so a large source costs no memory."""
    shape = tuple(source.shape)
    positions = np.zeros(result_shape, np.int64)
    for axis, (size, stride) in enumerate(zip(shape, contiguous_strides(shape), strict=True)):
        numbers = like(source, np.arange(size, dtype=np.int64).reshape(size, *[1] * (len(shape) - axis - 1)))
        stretched = np.broadcast_to(numbers, shape) if isinstance(numbers, np.ndarray) else numbers.expand(shape)
        positions += as_numpy(stretched[key]) * stride
    return Picks(shape, positions)


def indexed(source: Any, key: Any) -> Any:
    """`source[key]`, unless it is too large to follow."""
    items = [as_numpy(item) if is_array(item) else item for item in items_of(key)]
    refuse_many(indexed_shape(source.shape, items) or (), MOST_PICKED)
    return source[key]


def refuse_many(shape: Shape, most: int) -> None:
    if prod(size or 1 for size in shape) > most:
        message = _("The shape {shape} is too large: this picture follows at most {count} elements.")
        raise UserError(message.format(shape=tuple(shape), count=most))


def items_of(key: Any) -> tuple[Any, ...]:
    return key if isinstance(key, tuple) else (key,)


def as_numpy(array: Any) -> Array:
    if isinstance(array, np.ndarray | np.generic):
        return np.asarray(array)
    return np.asarray((array.cpu() if is_torch(array) else array).detach().numpy())


def like(source: Any, array: Array) -> Any:
    """A copy of the array, in the library of `source`."""
    if isinstance(source, np.ndarray):
        return array.copy()
    return (sys.modules["torch"] if is_torch(source) else tk).from_numpy(array.copy())
