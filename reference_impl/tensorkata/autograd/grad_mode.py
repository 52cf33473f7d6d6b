"""Turning the recording of the graph off and on, under PyTorch's names."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..graph import mode, recording


@contextmanager
def no_grad() -> Iterator[None]:
    """Record nothing inside this `with` block, or inside the function decorated with `@no_grad()`."""
    with recording(False):
        yield


@contextmanager
def enable_grad() -> Iterator[None]:
    """Record again, inside a `no_grad` block."""
    with recording(True):
        yield


def is_grad_enabled() -> bool:
    return mode.recording
