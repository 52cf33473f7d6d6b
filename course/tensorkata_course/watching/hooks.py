"""How the operations of PyTorch and of `tk` reach an observer. Neither library's results change."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, wraps
from types import FunctionType
from typing import Any

import tensorkata as tk

# Called after each operation with its name, arguments, keywords and result.
Observer = Callable[[str, tuple[Any, ...], dict[str, Any], Any], None]
# In evaluation these take a fused path, unless a mode is active. Its results differ in rounding, and at padding.
FUSED_LAYERS = ("MultiheadAttention", "TransformerEncoder", "TransformerEncoderLayer")
# Most of the calls in a training step are these, which touch no value.
BOOKKEEPING = {"__set__", "_set_grad_enabled", "_record_function_enter_new", "_record_function_exit._RecordFunction"}
BOOKKEEPING |= {"device", "dim", "dtype", "grad", "is_sparse", "ndim", "requires_grad", "shape", "size"}
# These run the user's own functions, whose operations must be seen.
TAKE_FUNCTIONS = ("associative_scan", "gradcheck", "map_fn", "scan", "scan_list")
READ_NO_VALUE = ("__init__", "__iter__", "__len__", "dim", "element_size", "is_contiguous", "numel", "size", "stride")


class _Wrappers:
    """They are in place for as long as any watch runs. Making them takes longer than a small training step."""

    def __init__(self, wrapped: list[tuple[Any, str, Any]]) -> None:
        self._wrapped = wrapped
        self._originals = [(owner, name, vars(owner)[name]) for owner, name, _wrapper in wrapped]
        self._users, self._lock = 0, threading.Lock()

    def __enter__(self) -> None:
        with self._lock:
            self._users += 1
            for owner, name, wrapper in self._wrapped if self._users == 1 else ():
                setattr(owner, name, wrapper)

    def __exit__(self, *_error: object) -> None:
        with self._lock:
            self._users -= 1
            for owner, name, original in () if self._users else self._originals:
                setattr(owner, name, original)


@contextmanager
def observing_torch(observe: Observer) -> Iterator[None]:
    with _fused_layer_wrappers(), _mode_class()(observe):
        yield


@cache
def _mode_class() -> Any:
    torch = sys.modules["torch"]
    is_dynamo_compiling, is_tracing = torch.compiler.is_dynamo_compiling, torch._C._is_tracing
    is_exporting = getattr(torch.compiler, "is_exporting", torch.compiler.is_compiling)

    class Mode(torch.overrides.TorchFunctionMode):  # type: ignore[misc, name-defined]
        def __init__(self, observe: Observer) -> None:
            self.observe = observe

        def __torch_function__(self, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
            result = function(*args, **kwargs) if kwargs else function(*args)
            if is_dynamo_compiling():
                return result
            name = getattr(function, "__name__", "")
            name = function.__self__.__name__ if name == "__get__" else name
            if name not in BOOKKEEPING and not is_tracing() and not is_exporting():
                self.observe(name, args, kwargs or {}, result)
            return result

    return Mode


@cache
def _fused_layer_wrappers() -> _Wrappers:
    torch = sys.modules["torch"]

    def unobserved_in_evaluation(forward: Any) -> Any:
        @wraps(forward)
        def wrapper(layer: Any, *args: Any, **kwargs: Any) -> Any:
            if layer.training or torch.compiler.is_compiling():
                return forward(layer, *args, **kwargs)
            if not isinstance(mode := torch.overrides._get_current_function_mode(), _mode_class()):
                return forward(layer, *args, **kwargs)
            with torch.overrides._pop_mode_temporarily():
                mode.observe("forward", args, kwargs, None)
                return wrapper(layer, *args, **kwargs)

        return wrapper

    layers = [getattr(torch.nn, name) for name in FUSED_LAYERS]
    return _Wrappers([(layer, "forward", unobserved_in_evaluation(layer.forward)) for layer in layers])


class _Listeners(threading.local):
    """A watch sees its own thread, as PyTorch's modes do. The library's calls to itself are not the user's."""

    def __init__(self) -> None:
        self.observers: list[Observer] = []
        self.is_inside = False


_listeners = _Listeners()


@contextmanager
def observing_tensorkata(observe: Observer) -> Iterator[None]:
    """The library is course material, so it has no hook of its own, and its functions are wrapped instead."""
    _listeners.observers.append(observe)
    try:
        with _tensorkata_wrappers():
            yield
    finally:
        _listeners.observers.remove(observe)


@cache
def _tensorkata_wrappers() -> _Wrappers:
    wrapped: list[tuple[Any, str, Any]] = []
    for owner, names in ((tk.Tensor, list(vars(tk.Tensor))), (tk, tk.__all__)):
        for name in names:
            member = vars(owner)[name]
            if isinstance(member, FunctionType) and name not in (*TAKE_FUNCTIONS, *READ_NO_VALUE):
                wrapped.append((owner, name, _observed(name, member)))
            elif name in ("T", "mT"):
                wrapped.append((owner, name, property(_observed(name, member.fget))))
    return _Wrappers(wrapped)


def _observed(name: str, function: Any) -> Any:
    @wraps(function)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        listeners = _listeners
        if listeners.is_inside:
            return function(*args, **kwargs)
        listeners.is_inside = True
        try:
            result = function(*args, **kwargs)
            for observe in listeners.observers:
                observe(name, args, kwargs, result)
            return result
        finally:
            listeners.is_inside = False

    return wrapper
