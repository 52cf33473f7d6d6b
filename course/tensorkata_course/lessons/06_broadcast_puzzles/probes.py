from typing import Any

import numpy as np

import tensorkata as tk  # noqa: F401  (the cases name it)


def nearly_same(expected: Any, actual: Any, *arguments: Any) -> bool:
    """In float32, another order of operations can turn an exact 0 into 1e-6."""
    is_numbers = type(actual) is np.ndarray and actual.dtype.kind in "if"
    return is_numbers and actual.shape == expected.shape and np.allclose(actual, expected, 1e-4, 1e-4, equal_nan=True)
