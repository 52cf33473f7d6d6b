"""Two more ways out of the graph, beside `detach`, and the count of writes that PyTorch calls a tensor's version."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .. import core
from ..compat.arguments import type_name
from ..storage import Storage, layout_of, on_storage, storage_of

if TYPE_CHECKING:
    from ..core import Tensor


def version(x: Tensor) -> int:
    """How many times the storage has been written to. Views and `detach()` share the count."""
    return storage_of(x).version


def detach_(x: Tensor) -> Tensor:
    """Cut `x` itself off from the graph."""
    if x._base is not None:
        raise RuntimeError("Can't detach views in-place. Use detach() instead.")
    if x._node is not None:
        x._node.owner = None
    x._node = None
    return x


def data(x: Tensor) -> Tensor:
    """Like `detach()`, but it counts its writes apart. Backward cannot see them, and may give a wrong gradient."""
    return on_storage(Storage(storage_of(x).flat), layout_of(x))


def set_data(x: Tensor, values: Tensor) -> None:
    """`x.data = values`: `x` shows the memory of `values` from now on, and backward is not told."""
    if not isinstance(values, core.Tensor):
        raise TypeError(f"Variable data has to be a tensor, but got {type_name(values)}")
    if x.requires_grad and not values.dtype.is_floating_point:
        raise RuntimeError("data set to a tensor that requires gradients must be floating point or complex dtype")
    old, new = storage_of(x), Storage(storage_of(values).flat)
    if new.flat is not old.flat:  # `x.data -= 1` ends here too, with the memory that `x` has already
        new.version, new.last_write = old.version, old.last_write
        x._storage, x._base, x._base_node = new, None, None
    x._array, x._layout = values._array, layout_of(values)
    if x._node is not None and x.is_leaf:
        x._node.shape = x.shape
