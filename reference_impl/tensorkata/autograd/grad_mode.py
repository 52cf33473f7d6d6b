"""Turning the recording of the graph off and on, under PyTorch's names."""

from collections.abc import Callable
from contextlib import _GeneratorContextManager
from typing import Any, TypeVar, overload

from .. import graph
from ..graph import recording

Function = TypeVar("Function", bound=Callable[..., Any])


@overload
def no_grad() -> _GeneratorContextManager[None]: ...
@overload
def no_grad(function: Function) -> Function: ...
def no_grad(function: Any = None) -> Any:
    """Record nothing inside this `with` block, or inside the function decorated with `@no_grad()` or `@no_grad`."""
    return recording(False) if function is None else recording(False)(function)


@overload
def enable_grad() -> _GeneratorContextManager[None]: ...
@overload
def enable_grad(function: Function) -> Function: ...
def enable_grad(function: Any = None) -> Any:
    """Record again, inside a `no_grad` block."""
    return recording(True) if function is None else recording(True)(function)


def inference_mode(mode: bool | Callable[..., Any] = True) -> Any:
    """Another name for `no_grad`. PyTorch's is stricter: what is made inside can never be saved for backward."""
    return no_grad(mode) if callable(mode) else recording(not mode)


def set_grad_enabled(mode: bool) -> Any:
    """Turn recording on or off: from now on, or only inside a `with` block or a decorated function."""
    return _Switch(mode)


class _Switch:
    def __init__(self, enabled: bool) -> None:
        self.enabled, self.before = enabled, graph.mode.recording
        graph.mode.recording = enabled

    def __enter__(self) -> None:
        graph.mode.recording = self.enabled

    def __exit__(self, *error: object) -> None:
        graph.mode.recording = self.before

    def __call__(self, function: Callable[..., Any]) -> Callable[..., Any]:
        graph.mode.recording = self.before
        return recording(self.enabled)(function)


def is_grad_enabled() -> bool:
    return graph.mode.recording
