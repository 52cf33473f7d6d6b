"""The four element types."""

from typing import Any

import numpy as np

Array = np.ndarray[tuple[int, ...], Any]


class dtype:
    """How the bytes of one element are read."""

    def __init__(self, name: str, cpp_name: str, kind: int) -> None:
        self.name = name
        self.cpp_name = cpp_name  # what PyTorch's error messages call it
        self.kind = kind  # bool < integer < floating point
        self.numpy = np.dtype(name)
        self.itemsize = self.numpy.itemsize
        self.is_floating_point = self.numpy.kind == "f"

    def __repr__(self) -> str:
        return f"tk.{self.name}"

    def __reduce__(self) -> tuple[Any, ...]:
        return dtype_of, (self.numpy,)  # types are compared by identity, so a copy must be the same object


DType = dtype  # for annotations, where `dtype` is often the name of an argument

bool_ = DType("bool", "Bool", kind=0)
int64 = DType("int64", "Long", kind=1)
float32 = DType("float32", "Float", kind=2)
float64 = DType("float64", "Double", kind=2)

FROM_NUMPY = {dtype.numpy: dtype for dtype in (bool_, int64, float32, float64)}


def dtype_of(numpy_dtype: np.dtype[Any]) -> DType:
    """The type that holds values of a NumPy type. Narrow numbers, such as int32, are widened."""
    for dtype in FROM_NUMPY.values():
        if dtype.is_floating_point == (numpy_dtype.kind == "f") and np.can_cast(numpy_dtype, dtype.numpy):
            return dtype
    raise TypeError(f"can't convert np.ndarray of type {numpy_dtype}. The types are bool, int64, float32 and float64.")


def dtype_of_number(number: object) -> DType:
    """The type that a lone number gets. Unlike in NumPy, a Python float becomes float32."""
    if isinstance(number, np.generic):
        return dtype_of(number.dtype)
    if isinstance(number, float):
        return float32
    if isinstance(number, int):
        return bool_ if isinstance(number, bool) else int64
    raise RuntimeError(f"Could not infer dtype of {type(number).__name__}")


def checked(dtype: DType | None, default: DType) -> DType:
    """A `dtype` argument, or `default` if none was given."""
    if dtype is not None and not isinstance(dtype, DType):
        raise TypeError(f"dtype must be tk.bool, tk.int64, tk.float32 or tk.float64, not {dtype!r}")
    return dtype or default


def widest(*dtypes: DType) -> DType:
    return max(dtypes, key=lambda dtype: (dtype.kind, dtype.itemsize))
