"""Where a tensor's elements are: arithmetic on shape, strides and offset, with no data in sight.

A tensor is a flat storage plus a recipe for reading it. The *shape* says how many steps each axis has, the *strides*
say how many elements of storage one step along each axis skips, and the *offset* says where the first element is.
Refusals are worded as PyTorch words them.
"""

from collections.abc import Sequence
from math import prod

__all__ = [
    "contiguous_strides",
    "infer_shape",
    "is_contiguous",
    "may_overlap",
    "memory_runs",
    "slice_axis",
    "storage_index",
    "unravel_index",
    "view_strides",
]

Shape = tuple[int, ...]
Strides = tuple[int, ...]
Layout = tuple[Shape, Strides, int]


def contiguous_strides(shape: Sequence[int]) -> Strides:
    """Row-major strides: a step along an axis skips one whole block of the axes to its right."""
    strides = []
    block = 1
    for size in reversed(shape):
        strides.append(block)
        block *= size or 1
    return tuple(reversed(strides))


def storage_index(index: Sequence[int], strides: Sequence[int], offset: int) -> int:
    """The position in storage of the element at `index`."""
    return offset + sum(steps * stride for steps, stride in zip(index, strides, strict=True))


def unravel_index(position: int, shape: Sequence[int]) -> tuple[int, ...]:
    """The index of the element that comes `position`-th in row-major order, counting from 0."""
    if not 0 <= position < prod(shape):
        raise ValueError(f"position {position} is out of bounds for shape {list(shape)}")
    index = []
    for size in reversed(shape):
        position, steps = divmod(position, size)
        index.append(steps)
    return tuple(reversed(index))


def slice_axis(
    shape: Sequence[int], strides: Sequence[int], offset: int, axis: int, start: int, stop: int, step: int
) -> Layout:
    """The layout after `start:stop:step` on one axis. The bounds must already lie within the axis."""
    new_shape, new_strides = list(shape), list(strides)
    new_shape[axis] = len(range(start, stop, step))
    new_strides[axis] *= step
    return tuple(new_shape), tuple(new_strides), offset + start * strides[axis]


def infer_shape(numel: int, shape: Sequence[int]) -> Shape:
    """`shape` with its -1, if it has one, replaced by the size that makes `numel` elements."""
    unknown_axis = None
    known = 1
    for axis, size in enumerate(shape):
        if size >= 0:
            known *= size
        elif size != -1:
            raise RuntimeError(f"invalid shape dimension {size} at index {axis} of shape {list(shape)}")
        elif unknown_axis is not None:
            raise RuntimeError("only one dimension can be inferred")
        else:
            unknown_axis = axis

    if unknown_axis is None:
        if known == numel:
            return tuple(shape)
    elif known == numel == 0:
        raise RuntimeError(
            f"cannot reshape tensor of 0 elements into shape {list(shape)} "
            "because the unspecified dimension size -1 can be any value and is ambiguous"
        )
    elif known and numel % known == 0:
        return (*shape[:unknown_axis], numel // known, *shape[unknown_axis + 1 :])
    raise RuntimeError(f"shape '{list(shape)}' is invalid for input of size {numel}")


def is_contiguous(shape: Sequence[int], strides: Sequence[int]) -> bool:
    """Whether reading in row-major order walks through storage one element at a time."""
    block = 1
    for axis in reversed(range(len(shape))):
        # No step is ever taken along an axis of size 1, so its stride does not matter.
        if shape[axis] != 1 and strides[axis] != block:
            # An empty tensor is contiguous, whatever its strides.
            return 0 in shape
        block *= shape[axis]
    return True


def memory_runs(shape: Sequence[int], strides: Sequence[int]) -> list[tuple[int, int]]:
    """The axes merged into evenly spaced runs, as `(length, stride)` pairs, outermost first.

    Two neighbouring axes belong to one run when a step along the outer one lands exactly where one more step along
    the inner one would. Axes of size 1 belong to no run.
    """
    runs: list[tuple[int, int]] = []
    for axis, size in enumerate(shape):
        if size == 1:
            continue
        stride = strides[axis]
        if runs and runs[-1][1] == size * stride:
            runs[-1] = (runs[-1][0] * size, stride)
        else:
            runs.append((size, stride))
    return runs


def view_strides(shape: Sequence[int], strides: Sequence[int], new_shape: Sequence[int]) -> Strides | None:
    """Strides that show the same elements, in the same order, as `new_shape`; None if there are none.

    A run can be cut into axes in any way, but no axis can span two runs: it would need two strides.
    """
    if 0 in shape:
        return tuple(strides) if tuple(shape) == tuple(new_shape) else contiguous_strides(new_shape)

    runs = memory_runs(shape, strides)
    remaining, stride = runs.pop() if runs else (1, 1)
    new_strides = []
    for size in reversed(new_shape):
        if remaining == 1 and size != 1 and runs:
            remaining, stride = runs.pop()
        if remaining % size:
            return None
        new_strides.append(stride)
        remaining //= size
        stride *= size
    return tuple(reversed(new_strides))


def may_overlap(shape: Sequence[int], strides: Sequence[int]) -> bool:
    """False if no two indices can name the same position: each stride steps past all that smaller strides reach."""
    reach = 0
    for stride, size in sorted(zip(strides, shape, strict=True)):
        if size > 1:
            if stride <= reach:
                return 0 not in shape  # an empty tensor has no indices
            reach += (size - 1) * stride
    return False
