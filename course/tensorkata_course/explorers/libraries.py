"""Tell whose tensor a value is, and call its library in silence. PyTorch is recognised, never imported."""

import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

import tensorkata as tk
from tensorkata.layout import Shape


def is_torch(value: Any) -> bool:
    torch = sys.modules.get("torch")
    return torch is not None and issubclass(type(value), torch.Tensor)


def is_array(value: Any) -> bool:
    return isinstance(value, tk.Tensor | np.ndarray) or is_torch(value)


def indexed_shape(shape: Shape, items: Sequence[Any]) -> Shape | None:
    """The shape that the items of a key would pick. None for a bad key, which the library refuses in its own words."""
    try:
        # With one more axis, of size 0, no memory is spent.
        return np.empty((*shape, 0), bool)[(*items, slice(None))].shape[:-1]
    except (IndexError, ValueError, TypeError):
        return None


@contextmanager
def no_warnings() -> Iterator[None]:
    """An overflow is something to draw. A warning about it would point into our code, and go to stderr."""
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        yield
