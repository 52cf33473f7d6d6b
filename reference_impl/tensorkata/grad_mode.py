"""The switch that says whether operations are recorded for backward."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager


class _Mode(threading.local):
    recording = True


mode = _Mode()


@contextmanager
def recording(enabled: bool) -> Iterator[None]:
    before, mode.recording = mode.recording, enabled
    try:
        yield
    finally:
        mode.recording = before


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
