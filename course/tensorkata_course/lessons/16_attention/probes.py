from typing import Any

import numpy as np

import tensorkata as tk


def same_weights(expected: Any, actual: Any, q: Any, k: Any) -> bool:
    """In float32, scaling before the product or after it rounds differently."""
    is_numbers = type(actual) is np.ndarray and actual.dtype.kind == "f"
    return is_numbers and actual.shape == expected.shape and np.allclose(actual, expected, 1e-4, 1e-5)


def draw_split(expected: Any, actual: Any, x: tk.Tensor, count: int) -> Any:
    from tensorkata_course.explorers.heads import HeadsExplorer

    return HeadsExplorer(x, count).scene().drawing
