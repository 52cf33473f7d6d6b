"""Right answers built differently from the model's. Each must pass."""

import numpy as np


def contiguous_strides(shape):
    return [0 if size == 1 else np.prod(shape[axis + 1 :], dtype=int) for axis, size in enumerate(shape)]


def storage_index(index, strides, offset):
    return np.array(index, dtype=int) @ np.array(strides, dtype=int) + offset


def permute_layout(shape, strides, order):
    axes = list(zip(shape, strides, strict=True))
    return [[axes[old][part] for old in order] for part in (0, 1)]


def slice_axis(shape, strides, offset, axis, start, stop, step):
    positions = [offset + steps * strides[axis] for steps in range(shape[axis])][start:stop:step]
    stride = positions[1] - positions[0] if len(positions) > 1 else 0
    return (
        [*shape[:axis], len(positions), *shape[axis + 1 :]],
        [*strides[:axis], stride, *strides[axis + 1 :]],
        positions[0],
    )


def select_axis(shape, strides, offset, axis, index):
    shape, strides = list(shape), list(strides)
    del shape[axis]
    offset += strides.pop(axis) * index
    return shape, strides, offset


def read_elements(storage, shape, strides, offset):
    positions = [offset]
    for size, stride in zip(shape, strides, strict=True):
        positions = [start + steps * stride for start in positions for steps in range(size)]
    items = [storage[position] for position in positions]
    for size in reversed(shape):
        items = [items[start : start + size] for start in range(0, len(items), size)]
    return items[0]
