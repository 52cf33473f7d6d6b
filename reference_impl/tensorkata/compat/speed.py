"""Two decorators that exist only for speed. Take either away, and every result stays the same."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from .. import graph, storage

# For arithmetic on shapes and strides: a training loop asks the same few questions over and over.
cached = lru_cache(maxsize=1024, typed=True)


def formula(function: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    """Run a gradient on bare NumPy arrays, which is faster. Its second argument is a saved tensor or a shape."""

    def gradient(grad: Any, other: Any) -> Any:
        if graph.mode.recording:  # a second derivative needs the steps in the graph
            return function(grad, other)
        return storage.compute(function, grad._array, getattr(other, "_array", other))

    return gradient
