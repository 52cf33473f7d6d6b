"""Tell whose tensor a value is, and call its library in silence. PyTorch is recognised, never imported."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

import tensorkata as tk


def is_torch(value: Any) -> bool:
    torch = sys.modules.get("torch")
    return torch is not None and issubclass(type(value), torch.Tensor)


def is_array(value: Any) -> bool:
    return isinstance(value, tk.Tensor | np.ndarray) or is_torch(value)


@contextmanager
def no_warnings() -> Iterator[None]:
    """An overflow is something to draw. A warning about it would point into our code, and go to stderr."""
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        yield
