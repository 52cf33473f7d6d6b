"""Making tensors: from nested lists, from NumPy arrays, or from a shape and a recipe."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from . import core
from .compat.arguments import Sizes, integers
from .compat.keywords import names_sizes, refuses_device
from .compat.memory_order import laid_out_like
from .dtypes import FROM_NUMPY, Array, DType, checked, dtype_of, dtype_of_number, float32, int64, widest
from .layout import Shape, storage_index
from .storage import Storage, compute, on_storage, wrap

if TYPE_CHECKING:
    from .core import Tensor

MAX_RANK = 64  # NumPy's limit


@refuses_device
def tensor(data: Any, dtype: DType | None = None, *, requires_grad: bool = False) -> Tensor:
    """A copy of a number, of nested lists, of a NumPy array or of another tensor."""
    if isinstance(data, core.Tensor):
        data = data._array
    if isinstance(data, np.ndarray):
        if 0 in data.strides:  # NumPy would make a repeated axis the innermost
            data = data.copy("C")
        return leaf(data, checked(dtype, dtype_of(data.dtype)), requires_grad)
    shape = _shape_of_first_items(data)
    numbers: list[Any] = []
    _flatten_into(numbers, data, shape, 0)
    dtype = checked(dtype, widest(*set(map(dtype_of_number, numbers))) if numbers else float32)
    return leaf(np.array(numbers, object).reshape(shape), dtype, requires_grad)


def _is_sequence(data: Any) -> bool:
    return isinstance(data, (list, tuple, range)) or (isinstance(data, (np.ndarray, core.Tensor)) and data.ndim > 0)


def _shape_of_first_items(data: Any) -> Shape:
    """The length of the list, of its first item, of that one's first item... All the others must then agree."""
    shape: list[int] = []
    while _is_sequence(data):
        if len(shape) == MAX_RANK:
            raise ValueError(f"too many dimensions '{type(data).__name__}'")
        shape.append(len(data))
        data = data[0] if len(data) else None
    if shape and isinstance(data, str):
        raise ValueError("too many dimensions 'str'")
    return tuple(shape)


def _flatten_into(numbers: list[Any], data: Any, shape: Shape, axis: int) -> None:
    if isinstance(data, core.Tensor):
        data = data._array
    if isinstance(data, str):
        raise TypeError("new(): invalid data type 'str'")
    if axis == len(shape):
        if _is_sequence(data):
            found = type(data).__name__
            if any(isinstance(number, float) for number in numbers):
                raise TypeError(f"must be real number, not {found}")
            raise TypeError(f"'{found}' object cannot be interpreted as an integer")
        numbers.append(data[()] if isinstance(data, np.ndarray) else data)
    elif not _is_sequence(data):
        raise TypeError("not a sequence")
    elif len(data) != shape[axis]:
        raise ValueError(f"expected sequence of length {shape[axis]} at dim {axis} (got {len(data)})")
    else:
        for item in data:
            _flatten_into(numbers, item, shape, axis + 1)


def from_numpy(array: Array) -> Tensor:
    """A tensor on the array's own memory: a write to either shows in both."""
    if not isinstance(array, np.ndarray):
        raise TypeError(f"expected np.ndarray (got {type(array).__name__})")
    if array.dtype not in FROM_NUMPY:
        raise TypeError(
            f"can't share the memory of an np.ndarray of type {array.dtype}. The types are bool, int64, float32 and "
            "float64; tensor(array) makes a converted copy."
        )
    if any(stride < 0 for stride in array.strides):
        raise ValueError(
            "At least one stride in the given numpy array is negative, and tensors with negative strides are not "
            "currently supported. (You can probably work around this by making a copy of your array  with "
            "array.copy().) "
        )
    if any(stride % array.itemsize for stride in array.strides):
        raise ValueError(
            "given numpy array strides not a multiple of the element byte size. "
            "Copy the numpy array to reallocate the memory."
        )
    array = array.view(np.ndarray)  # our own header on the same memory, in case the caller reshapes theirs
    if array.flags.c_contiguous:
        return wrap(array)
    strides = tuple(stride // array.itemsize for stride in array.strides)
    span = storage_index([size - 1 for size in array.shape], strides, 0) + 1
    flat = np.lib.stride_tricks.as_strided(array, (span,), (array.itemsize,))
    return on_storage(Storage(flat), (array.shape, strides, 0))


def leaf(values: Any, dtype: DType, requires_grad: bool) -> Tensor:
    """A tensor on a copy of `values`."""
    result = compute(np.array, values, dtype.numpy)
    if requires_grad and not dtype.is_floating_point:
        raise RuntimeError("Only Tensors of floating point and complex dtype can require gradients")
    return result.requires_grad_(requires_grad)


def new_shape(size: tuple[Sizes, ...]) -> Shape:
    shape = integers(size)
    if shape and min(shape) < 0:
        raise RuntimeError(f"Trying to create tensor with negative dimension {min(shape)}: {list(shape)}")
    return shape


@refuses_device
def full(size: Sizes, fill_value: float, *, dtype: DType | None = None, requires_grad: bool = False) -> Tensor:
    dtype = checked(dtype, dtype_of_number(fill_value))
    return compute(np.full, new_shape((size,)), fill_value, dtype.numpy).requires_grad_(requires_grad)


@refuses_device
@names_sizes
def zeros(*size: Sizes, dtype: DType | None = None, requires_grad: bool = False) -> Tensor:
    if min(integers(size), default=0) < 0:
        raise RuntimeError("zeros: Dimension size must be non-negative.")
    return full(integers(size), 0.0, dtype=dtype, requires_grad=requires_grad)


@refuses_device
@names_sizes
def ones(*size: Sizes, dtype: DType | None = None, requires_grad: bool = False) -> Tensor:
    return full(integers(size), 1.0, dtype=dtype, requires_grad=requires_grad)


@refuses_device
def zeros_like(x: Tensor, *, dtype: DType | None = None, requires_grad: bool = False) -> Tensor:
    return laid_out_like(zeros(x.shape, dtype=dtype or x.dtype), x).requires_grad_(requires_grad)


@refuses_device
def ones_like(x: Tensor, *, dtype: DType | None = None, requires_grad: bool = False) -> Tensor:
    return laid_out_like(ones(x.shape, dtype=dtype or x.dtype), x).requires_grad_(requires_grad)


@refuses_device
def eye(n: int, m: int | None = None, *, dtype: DType | None = None, requires_grad: bool = False) -> Tensor:
    rows, columns = new_shape((n, n if m is None else m))
    return leaf(np.eye(rows, columns), checked(dtype, float32), requires_grad)


@refuses_device
def arange(
    start: float, end: float | None = None, step: float = 1, *, dtype: DType | None = None, requires_grad: bool = False
) -> Tensor:
    """From `start` up to, but not including, `end`. `arange(n)` starts at 0."""
    if end is None:
        start, end = 0, start
    whole = not any(dtype_of_number(number).is_floating_point for number in (start, end, step))
    if step == 0:
        raise RuntimeError("step must be nonzero")
    if not (math.isfinite(start) and math.isfinite(end)):
        raise RuntimeError(f"unsupported range: {start} -> {end}")
    if (end - start) * step < 0:
        raise RuntimeError("upper bound and lower bound inconsistent with step sign")
    steps = np.arange(math.ceil((end - start) / step), dtype=np.int64)
    return leaf(start + steps * step, checked(dtype, int64 if whole else float32), requires_grad)


@refuses_device
def linspace(
    start: float, end: float, steps: int, *, dtype: DType | None = None, requires_grad: bool = False
) -> Tensor:
    """`steps` evenly spaced values, both ends included."""
    if steps < 0:
        raise RuntimeError("number of steps must be non-negative")
    return leaf(np.linspace(start, end, steps), checked(dtype, float32), requires_grad)
