"""Keys with lists, tensors and masks: how PyTorch reads them, what it refuses, and how it lays out the result."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import core, creation
from ..broadcasting import expand_strides
from ..dtypes import Array, bool_, int64
from ..layout import Layout, Shape, view_strides
from ..storage import layout_of

if TYPE_CHECKING:
    from ..core import Tensor

WHOLE = slice(None)
Key = tuple[Any, ...]  # for NumPy: integer arrays and `WHOLE`
_SEQUENCES = (list, tuple, range, np.ndarray)


def is_advanced(key: Any) -> bool:
    """Whether the key holds anything but integers, slices, `None` and `...`."""
    return any(map(_lists_positions, key)) if isinstance(key, tuple) else _lists_positions(key)


def _lists_positions(item: Any) -> bool:
    if isinstance(item, (core.Tensor, np.ndarray)):
        return item.ndim > 0 or item.dtype.name == "bool" or item.dtype.name.startswith("float")
    return isinstance(item, (list, tuple, range, bool, np.bool_))


def _items(key: Any) -> Sequence[Any]:
    """PyTorch still reads a short list such as `[[0, 1], [1, 0]]` as a tuple, although NumPy no longer does."""
    if isinstance(key, list) and len(key) < 32:
        nested = (*_SEQUENCES, core.Tensor, slice, type(None), type(...))
        return key if any(isinstance(item, nested) for item in key) else [key]
    return key if isinstance(key, tuple) else [key]


def _as_index(item: Any) -> Any:
    if isinstance(item, core.Tensor) or not _lists_positions(item):
        return item
    index = creation.tensor(item)
    return index if index.dtype is bool_ else creation.tensor(item, int64)


def _axes_taken(item: Any) -> int:
    if isinstance(item, core.Tensor) and item.dtype is bool_:
        return item.ndim
    return 0 if item is None or item is ... else 1


def split_key(x: Tensor, key: Any) -> tuple[Tensor, list[Tensor | None]]:
    """The view that the key's integers and slices make, and the indices that are left for the axes of that view."""
    items = [_as_index(item) for item in _items(key)]
    unmentioned = x.ndim - sum(map(_axes_taken, items))
    if unmentioned < 0:
        raise IndexError(f"too many indices for tensor of dimension {x.ndim}")
    basic: list[Any] = []
    indices: list[Tensor | None] = []
    for item in items:
        if not _lists_positions(item):
            basic.append(item)
            indices += [None] * (unmentioned if item is ... else item is None or isinstance(item, slice))
        elif item.dtype is bool_ and item.ndim == 0:  # a new axis, of which one element or none is taken
            basic.append(None)
            indices.append(creation.zeros(int(item), dtype=int64))
        else:
            basic += [WHOLE] * _axes_taken(item)
            indices.append(item)
    while indices and indices[-1] is None:
        indices.pop()
    return x if indices and all(item is WHOLE for item in basic) else x[tuple(basic)], indices


def numpy_key(shape: Shape, indices: Sequence[Tensor | None]) -> Key:
    """The indices as NumPy takes them, one for each axis, with masks turned into coordinates."""
    if any(index is not None and index.dtype.is_floating_point for index in indices):
        raise IndexError("tensors used as indices must be long, int, byte or bool tensors")
    key: list[Any] = []
    for index in indices:
        if index is None:
            key.append(WHOLE)
        elif index.dtype is bool_:
            for own_axis, size in enumerate(index.shape):
                if size != shape[len(key) + own_axis]:
                    raise IndexError(
                        f"The shape of the mask {list(index.shape)} at index {own_axis} does not match the shape of "
                        f"the indexed tensor {list(shape)} at index {len(key) + own_axis}"
                    )
            key += index._array.nonzero()
        else:
            key.append(index._array)
    return (*key, *[WHOLE] * (len(shape) - len(key)))


def _arrays(key: Key) -> dict[int, Array]:
    return {axis: item for axis, item in enumerate(key) if item is not WHOLE}


def _around(key: Key, values: Shape, middle: Shape) -> Shape:
    """`middle` in place of the indexed axes if those are neighbours, and in front of all the others if not."""
    axes = list(_arrays(key))
    start = axes[0] if axes[-1] - axes[0] < len(axes) else 0
    others = [value for value, item in zip(values, key, strict=True) if item is WHOLE]
    return (*others[:start], *middle, *others[start:])


def _common_shape(key: Key) -> Shape:
    shapes = [array.shape for array in _arrays(key).values()]
    try:
        return np.broadcast_shapes(*shapes)
    except ValueError:
        listed = ", ".join(str(list(shape)) for shape in shapes)
        raise IndexError(
            f"shape mismatch: indexing tensors could not be broadcast together with shapes {listed}"
        ) from None


def result_shape(shape: Shape, key: Key) -> Shape:
    common = _common_shape(key)
    if 0 not in common and any(shape[axis] == 0 for axis in _arrays(key)):
        raise IndexError("index is out of bounds for dimension with size 0")
    return _around(key, shape, common)


def check_bounds(shape: Shape, key: Key) -> None:
    """PyTorch names the first index that is out of bounds, and counts as dimensions only the axes with an index."""
    faults, common = [], _common_shape(key)
    for number, (axis, array) in enumerate(_arrays(key).items()):
        outside = (array < -shape[axis]) | (array >= shape[axis])
        if 0 not in common and outside.any():
            first = int(np.broadcast_to(outside, common).argmax())
            faults.append((first, number, array[outside][0], shape[axis]))
    if faults:
        _, number, value, size = min(faults)
        raise IndexError(f"index {value} is out of bounds for dimension {number} with size {size}")


def result_order(x: Tensor, indices: Sequence[Tensor | None]) -> list[Layout]:
    """Check the indices. The result takes its memory order from `x` on whole axes, and from them on the others."""
    key = numpy_key(x.shape, indices)
    shape, common = result_shape(x.shape, key), _common_shape(key)
    check_bounds(x.shape, key)
    layouts: list[Layout] = [(shape, _around(key, layout_of(x)[1], (0,) * len(common)), 0)]
    for array in _arrays(key).values():
        strides = expand_strides(array.shape, [stride // array.itemsize for stride in array.strides], common)
        padded = _around(key, (1,) * x.ndim, common)
        layouts.append((padded, view_strides(common, strides, padded) or (), 0))
    return layouts
