"""Turning the recording of the graph off and on, under PyTorch's names."""

from collections.abc import Callable
from typing import Any

from .. import graph
from ..graph import recording


def no_grad(function: Callable[..., Any] | None = None) -> Any:
    """Record nothing inside this `with` block, or inside the function decorated with `@no_grad()` or `@no_grad`."""
    return recording(False) if function is None else recording(False)(function)


def enable_grad(function: Callable[..., Any] | None = None) -> Any:
    """Record again, inside a `no_grad` block."""
    return recording(True) if function is None else recording(True)(function)


class set_grad_enabled:
    """Turn recording on or off: from now on, or only inside a `with` block or a decorated function."""

    def __init__(self, mode: bool) -> None:
        self.enabled, self.before = mode, graph.mode.recording
        graph.mode.recording = mode

    def __enter__(self) -> None:
        graph.mode.recording = self.enabled

    def __exit__(self, *error: object) -> None:
        graph.mode.recording = self.before

    def __call__(self, function: Callable[..., Any]) -> Callable[..., Any]:
        graph.mode.recording = self.before
        return recording(self.enabled)(function)


def is_grad_enabled() -> bool:
    return graph.mode.recording
