"""The flat memory behind tensors, and the two ways to make a tensor: on new memory, or as a view of old memory."""

from __future__ import annotations

import contextvars
from typing import TYPE_CHECKING, Any

import numpy as np

from . import core
from .compat.speed import cached
from .dtypes import Array
from .layout import Layout, Strides, contiguous_strides

if TYPE_CHECKING:
    from .core import Tensor


class _Clock:
    writes = 0


clock = _Clock()  # ticks on every write to any storage


class Storage:
    """A flat run of elements. Any number of tensors can read it, each through its own layout."""

    __slots__ = ("flat", "last_write", "version")

    def __init__(self, flat: Array) -> None:
        self.flat = flat
        self.last_write = self.version = 0

    def note_write(self) -> None:
        """Remember the time, so that backward can tell that a value it saved earlier is gone."""
        clock.writes += 1
        self.last_write = clock.writes
        self.version += 1

    def read(self, layout: Layout) -> Array:
        """A NumPy array on this very memory. NumPy counts strides and offsets in bytes."""
        shape, strides, offset = layout
        flat = self.flat
        start = 0 if 0 in shape else offset * flat.itemsize
        return np.ndarray(shape, flat.dtype, flat, start, _in_bytes(strides, flat.itemsize))

    def data_ptr(self) -> int:
        """The address of the first element. Tensors that share a storage give the same number."""
        return int(self.flat.ctypes.data)

    def nbytes(self) -> int:
        return self.flat.nbytes

    def tolist(self) -> list[Any]:
        return list(self.flat.tolist())

    def size(self) -> int:
        return self.flat.size

    __len__ = size

    def __getitem__(self, position: int) -> Any:
        return self.flat[position].tolist()

    def __setitem__(self, position: int, value: float) -> None:
        self.flat[position] = value
        self.note_write()

    def __reduce__(self) -> tuple[Any, ...]:
        return Storage, (self.flat,)

    def __repr__(self) -> str:
        return f"Storage({np.array2string(self.flat, separator=', ')})"


@cached
def _in_bytes(strides: Strides, itemsize: int) -> Strides:
    return tuple(stride * itemsize for stride in strides)


def wrap(array: Array) -> Tensor:
    """A tensor that takes over a newly computed array."""
    tensor = object.__new__(core.Tensor)
    tensor._array = array
    # Most results are never viewed or written to, so their storage and layout are worked out on first use.
    tensor._storage = tensor._layout = None
    tensor._node = tensor._base = tensor._base_node = tensor.grad = None
    return tensor


def storage_of(tensor: Tensor) -> Storage:
    if tensor._storage is None:
        tensor._storage = Storage(tensor._array.ravel("K"))  # "K" is memory order, so this makes no copy
    return tensor._storage


def layout_of(tensor: Tensor) -> Layout:
    if tensor._layout is None:
        array = tensor._array
        if array.flags.c_contiguous:
            tensor._layout = contiguous_layout(array.shape)
        else:  # see `compat/memory_order.py`
            tensor._layout = array.shape, tuple(stride // array.itemsize for stride in array.strides), 0
    return tensor._layout


@cached
def contiguous_layout(shape: tuple[int, ...]) -> Layout:
    return shape, contiguous_strides(shape), 0


def on_storage(storage: Storage, layout: Layout) -> Tensor:
    tensor = wrap(storage.read(layout))
    tensor._storage, tensor._layout = storage, layout
    return tensor


def view_of(tensor: Tensor, layout: Layout) -> Tensor:
    """The same storage through another layout. No element is copied, or even looked at."""
    view = on_storage(storage_of(tensor), layout)
    base = view._base = tensor if tensor._base is None else tensor._base
    view._base_node = base._node
    return view


def detach(tensor: Tensor) -> Tensor:
    """The same memory, cut off from the graph."""
    alias = wrap(tensor._array)
    alias._storage, alias._layout = storage_of(tensor), tensor._layout
    return alias


# PyTorch gives inf and nan in silence, where NumPy warns. NumPy keeps that setting in a context variable, so we
# prepare one context with the warnings off: entering it costs far less than `with np.errstate(...)` around each call.
_NO_WARNINGS = contextvars.Context()
_NO_WARNINGS.run(np.seterr, all="ignore")


def compute(*call: Any) -> Tensor:
    """`compute(function, *arguments)` calls a NumPy function, and makes a tensor of the result."""
    return wrap(np.asarray(_NO_WARNINGS.copy().run(*call)))  # NumPy gives a bare number for shape ()
