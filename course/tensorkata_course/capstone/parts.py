"""The learner's functions that the capstone runs on, and the reference's, which stand in for those that are missing."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

import tensorkata as tk
from tensorkata import broadcasting, layout

Array = NDArray[np.float64]
Function = Callable[..., Any]
Shape = tuple[int, ...]

BORROWED: dict[str, Function] = {
    "contiguous_strides": layout.contiguous_strides,
    "storage_index": layout.storage_index,
    "slice_axis": layout.slice_axis,
    "infer_shape": layout.infer_shape,
    "is_contiguous": layout.is_contiguous,
    "view_strides": layout.view_strides,
    "broadcast_shapes": broadcasting.broadcast_shapes,
    "expand_strides": broadcasting.expand_strides,
    "scan_list": tk.scan_list,
    "backward_order": tk.backward_order,
    "sum_to_shape": broadcasting.sum_to_shape,
    "permute_backward": lambda grad, order: grad.transpose(np.argsort(order)),
    "matmul_backward": lambda grad, a, b: (grad @ b.T, a.T @ grad),
}
NETWORK_PARTS = ("rnn_step", "run_network", "mean_square_error", "descend", "clip_gradients")


class Parts:
    """One function for each part. `calls` counts their calls, and `raised_in` names the first that raised.

    A layout's arithmetic does not depend on the numbers in it, so each question about one is asked only once. That
    is what lets plain Python loops train a network in seconds.
    """

    def __init__(self, functions: Mapping[str, Function]) -> None:
        self._functions = {**BORROWED, **functions}
        self.calls: Counter[str] = Counter()
        self.raised_in: str | None = None
        self.ask: Function = cache(self.call)
        self.positions = cache(self._positions)

    def call(self, name: str, *arguments: Any) -> Any:
        self.calls[name] += 1
        try:
            return self._functions[name](*arguments)
        except Exception:
            self.raised_in = self.raised_in or name
            raise

    def _positions(self, shape: Shape, strides: Shape, offset: int) -> NDArray[np.intp]:
        """Where each element of a layout lies in storage, in reading order."""
        return np.array([self.call("storage_index", index, strides, offset) for index in np.ndindex(shape)], np.intp)


def integers(values: Iterable[Any]) -> Shape:
    """The checks let lists pass for tuples, and NumPy's integers for Python's."""
    return tuple(map(int, values))
