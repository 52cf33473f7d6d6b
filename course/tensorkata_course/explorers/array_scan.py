"""`tk.scan` for PyTorch's tensors and NumPy's arrays. They are not converted, so their own library does the work."""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np

import tensorkata as tk
from tensorkata.structures import assert_same_structure, flatten, map_structure
from tensorkata_course.explorers.libraries import is_torch


def scan_arrays(fn: Callable[[Any, Any], Any], elems: Any, initializer: Any, reverse: bool) -> list[Any]:
    """The carries, not stacked. The refusals are those of `tk.scan`."""
    leaves = flatten(elems)
    if not all(getattr(leaf, "ndim", 0) for leaf in leaves):
        raise ValueError("Elements in elems must be 1+ dimensional Tensors, not scalars.")
    lengths = [len(leaf) for leaf in leaves]
    if len(set(lengths)) > 1:
        raise ValueError(f"All tensors in elems must have the same first dimension, but they have {lengths}.")

    def with_arrays(structure: Any) -> Any:
        return map_structure(lambda leaf: _as_array(leaf, leaves[0]), structure)

    def step(carry: Any, x: Any) -> Any:
        result = fn(carry, x)
        assert_same_structure(carry, result, names=("The carry", "What fn returned"))
        result = with_arrays(result)
        for before, after in zip(flatten(carry), flatten(result), strict=True):
            if (found := tuple(after.shape)) != (expected := tuple(before.shape)):
                raise ValueError(f"Incompatible shape for value ({found}), expected ({expected}).")
        return result

    slices = [slice_at(elems, at) for at in range(lengths[0])]
    return tk.scan_list(step, slices, None if initializer is None else with_arrays(initializer), reverse)


def slice_at(elems: Any, at: int) -> Any:
    return map_structure(lambda leaf: leaf[at] if getattr(leaf, "ndim", 0) else leaf, elems)


def _as_array(leaf: Any, beside: Any) -> Any:
    """A number gets the type that it would have in a sum with `beside`."""
    if hasattr(leaf, "shape"):
        return leaf
    if isinstance(leaf, str | bytes) and not is_torch(beside):
        return np.array(leaf)[()]
    if not isinstance(leaf, int | float | complex):
        raise TypeError(f"unsupported operand type: expected a Tensor or a number, but got {type(leaf).__name__}")
    if is_torch(beside):
        torch = sys.modules["torch"]
        dtype = torch.bool if isinstance(leaf, bool) else torch.result_type(beside, leaf)
        return torch.tensor(leaf, dtype=dtype, device=beside.device)
    return np.array(leaf, bool if isinstance(leaf, bool) else np.result_type(beside, leaf))[()]
