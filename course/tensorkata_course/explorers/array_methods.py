"""PyTorch's view methods for NumPy's arrays, so that the layout explorer has one vocabulary.

Where NumPy has a method of the same name, such as `transpose`, NumPy's meaning comes first.
"""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided, sliding_window_view

import tensorkata as tk
from tensorkata.dtypes import Array
from tensorkata.layout import Shape
from tensorkata_course.explorers.memory import flat_storage, is_readable, offset_of, storage_length

NUMPY_ONLY = ("swapaxes", "ravel", "copy")


def stand_in(shape: Shape) -> tk.Tensor:
    """A tensor that takes no memory, on which to check a method's arguments and find the shape of its result."""
    return tk.zeros(()).expand(tuple(shape))


def call_on_array(x: Array, name: str, *args: Any, **kwargs: Any) -> Any:
    if _is_numpys(x, name, args, kwargs):
        return getattr(x, name)(*args, **kwargs)
    if name == "as_strided":
        return _as_strided(x, *args, **kwargs)
    shape = getattr(stand_in(x.shape), name)(*args, **kwargs).shape
    match name:
        case "t":
            return x.T
        case "contiguous":
            return x if x.flags.c_contiguous else x.copy("C")
        case "clone":
            return x.copy("K")
        case "expand" | "broadcast_to":
            return np.broadcast_to(x, shape)
        case "view":
            return np.asarray(x).reshape(shape, copy=False)
        case "flatten" | "squeeze" | "unsqueeze":
            return x.reshape(shape)
    if not x.ndim:  # PyTorch lets a scalar pretend to have an axis
        return x.reshape(shape)
    return _BY_AXIS[name](x, *args, **kwargs)


def _is_numpys(x: Array, name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool:
    if not hasattr(x, name) or any("dim" in keyword for keyword in kwargs):
        return False
    if name in ("view", "flatten"):  # NumPy's take the name of a dtype or an order, and PyTorch's take numbers
        return all(isinstance(argument, str) for argument in args)
    return name != "transpose" or len(args) != 2 or x.ndim == 2


def _narrow(x: Array, dim: int, start: int, length: int) -> Array:
    first = start + x.shape[dim] if start < 0 else start
    return _sliced(x, dim % x.ndim, slice(first, first + length))


def _unfold(x: Array, dimension: int, size: int, step: int) -> Array:
    windows = sliding_window_view(x, size, dimension)
    return _sliced(windows, dimension % x.ndim, slice(None, None, step))


def _sliced(x: Array, axis: int, part: slice) -> Array:
    return x[(slice(None),) * axis + (part,)]


def _as_strided(x: Array, size: Shape, stride: Shape, storage_offset: int | None = None) -> Array:
    """NumPy's own checks no bounds, and would read memory that is not the array's."""
    if not is_readable(x):
        raise ValueError("as_strided needs a storage of whole elements")
    offset = offset_of(x) if storage_offset is None else storage_offset
    spans = [(length - 1) * step for length, step in zip(size, stride, strict=True)]
    lowest, highest = (offset + sum(pick(span, 0) for span in spans) for pick in (min, max))
    if offset < 0 or (0 not in size and (lowest < 0 or highest >= storage_length(x))):
        raise ValueError(f"positions {lowest} to {highest} are out of bounds for storage of size {storage_length(x)}")
    return as_strided(flat_storage(x)[offset:], size, [step * x.itemsize for step in stride], writeable=False)


_BY_AXIS: dict[str, Any] = {
    "transpose": lambda x, dim0, dim1: x.swapaxes(dim0, dim1),
    "permute": lambda x, *order, dims=None: x.transpose(*order or [dims]),
    "diagonal": lambda x, offset=0, dim1=0, dim2=1: x.diagonal(offset, dim1, dim2),
    "narrow": _narrow,
    "unfold": _unfold,
}
