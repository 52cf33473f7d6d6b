"""From tensors back to Python and NumPy."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from ..dtypes import Array
from ..graph import mode
from ..layout import Layout
from ..storage import Storage, layout_of, on_storage

if TYPE_CHECKING:
    from ..core import Tensor


def item(x: Tensor) -> Any:
    """The only element, as a Python number."""
    if x.numel() != 1:
        raise RuntimeError(f"a Tensor with {x.numel()} elements cannot be converted to Scalar")
    return x._array.item()


def tolist(x: Tensor) -> Any:
    return x._array.tolist()


def numpy(x: Tensor) -> Array:
    """A NumPy array on the same memory. Backward cannot see writes made through it."""
    if x.requires_grad and mode.recording:
        raise RuntimeError("Can't call numpy() on Tensor that requires grad. Use tensor.detach().numpy() instead.")
    return x._array.view()


def as_array(x: Tensor, dtype: Any = None, copy: bool | None = None) -> Array:
    return np.array(numpy(x), dtype=dtype, copy=copy)


def as_bool(x: Tensor) -> bool:
    if x.numel() != 1:
        count = "more than one value" if x.numel() else "no values"
        raise RuntimeError(f"Boolean value of Tensor with {count} is ambiguous")
    return bool(item(x))


def as_float(x: Tensor) -> float:
    return float(_only_element(x))


def as_int(x: Tensor) -> int:
    return int(_only_element(x))


def _only_element(x: Tensor) -> Any:
    if x.numel() != 1:
        raise ValueError("only one element tensors can be converted to Python scalars")
    return item(x)


def as_index(x: Tensor) -> int:
    if x.numel() != 1 or x.dtype.is_floating_point:
        raise TypeError("only integer tensors of a single element can be converted to an index")
    return int(item(x))


def formatted(x: Tensor, spec: str) -> str:
    """In an f-string, a tensor with no axes acts as its number: `f"{loss:.3f}"`."""
    return format(item(x), spec) if x.ndim == 0 else object.__format__(x, spec)


def length(x: Tensor) -> int:
    if x.ndim == 0:
        raise TypeError("len() of a 0-d tensor")
    return x.shape[0]


def iterate(x: Tensor) -> Iterator[Tensor]:
    if x.ndim == 0:
        raise TypeError("iteration over a 0-d tensor")
    return iter(x.unbind())


def contains(x: Tensor, value: Any) -> bool:
    return bool(np.any(x._array == getattr(value, "_array", value)))


def for_pickle(x: Tensor) -> tuple[Any, ...]:
    """Serves `copy.deepcopy` too. Views that are copied together still share a storage; the graph is left behind."""
    return rebuild, (x.storage(), layout_of(x), x.requires_grad)


def rebuild(storage: Storage, layout: Layout, requires_grad: bool) -> Tensor:
    return on_storage(storage, layout).requires_grad_(requires_grad)
