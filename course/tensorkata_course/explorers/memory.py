"""The storage behind a tensor or an array. It is read one position at a time, so its size does not matter."""

from typing import Any

import numpy as np
from numpy.lib.array_utils import byte_bounds
from numpy.lib.stride_tricks import as_strided

from tensorkata.dtypes import Array
from tensorkata_course.explorers.libraries import is_torch


def owner_of(subject: Any) -> Any:
    """The one object that all views of this memory have in common."""
    if not isinstance(subject, np.ndarray):
        return subject.untyped_storage()
    owner = link = subject
    while (link := getattr(link, "base", None)) is not None:  # type: ignore[assignment]
        if isinstance(link, np.ndarray):
            owner = link
    return owner


def counts_bytes(subject: Any) -> bool:
    """A field of a record array may step by less than whole elements. Then bytes are the only unit there is."""
    return isinstance(subject, np.ndarray) and any(stride % subject.itemsize for stride in subject.strides)


def unit_of(array: Array) -> int:
    """The bytes from one position to the next."""
    return 1 if counts_bytes(array) else array.itemsize


def offset_of(array: Array) -> int:
    return int(array.ctypes.data - byte_bounds(owner_of(array))[0]) // unit_of(array)


def storage_length(subject: Any) -> int:
    owner = owner_of(subject)
    if not isinstance(subject, np.ndarray):
        return int(owner.nbytes() // subject.element_size())
    if not owner.size:
        return 0
    return offset_of(subject) + int(byte_bounds(owner)[1] - subject.ctypes.data) // unit_of(subject)


def is_readable(array: Array) -> bool:
    """Whether every position holds a value of the array's type. A stray pointer, read as an object, would crash."""
    return not counts_bytes(array) and (not array.dtype.hasobject or array.dtype == owner_of(array).dtype)


def flat_storage(array: Array) -> Array:
    """The whole storage of a readable array, as a read-only view."""
    size = array.itemsize
    back_to_start = as_strided(array, (offset_of(array) + 1,), (-size,), writeable=False)
    return as_strided(back_to_start[-1:], (storage_length(array),), (size,), writeable=False)


def is_lazy(subject: Any) -> bool:
    """PyTorch conjugates or negates by setting a flag, and leaves the storage as it was."""
    return is_torch(subject) and (subject.is_conj() or subject.is_neg())


def flat_values(subject: Any) -> Any:
    """The storage as one axis, read as the subject reads it. None if that is impossible."""
    if isinstance(subject, np.ndarray):
        return flat_storage(subject) if is_readable(subject) else None
    try:
        return subject.as_strided((storage_length(subject),), (1,), 0)
    except RuntimeError:  # a tensor that is quantised by channel
        return None


def as_stored(value: Any, subject: Any) -> Any:
    """A value that the subject has read, with the effect of its flags undone."""
    if value is None or not is_lazy(subject):
        return value
    value = value.conjugate() if subject.is_conj() else value
    return -value if subject.is_neg() else value
