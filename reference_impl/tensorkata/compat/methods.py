"""Functions as methods, and methods as functions. Errors and `help` name each by the name that it was called by."""

from collections.abc import Callable
from types import FunctionType
from typing import Any, TypeVar

from .. import core
from .arguments import type_name
from .keywords import standing_for
from .overriding import HOOK, overridable

Method = TypeVar("Method", bound=Callable[..., Any])


def name_methods(cls: type) -> None:
    """Where a class says `__len__ = length`, give it a copy of `length` that is named `__len__`."""
    for name, member in list(vars(cls).items()):
        if isinstance(member, FunctionType) and member.__name__ != name:
            copy = FunctionType(member.__code__, member.__globals__, name, member.__defaults__, member.__closure__)
            copy.__annotations__, copy.__kwdefaults__ = member.__annotations__, member.__kwdefaults__
            copy.__module__, copy.__qualname__ = cls.__module__, f"{cls.__name__}.{name}"
            setattr(cls, name, copy)


def as_function(method: Method) -> Method:
    """`tanh(x)` for `x.tanh()`. A method's first argument is sure to be a tensor; here we check."""
    name = method.__name__

    def function(input: Any, *args: Any, **kwargs: Any) -> Any:
        if not isinstance(input, core.Tensor):
            if hasattr(type(input), HOOK):
                return getattr(input, HOOK)(name, (input, *args), kwargs)
            raise TypeError(f"{name}(): argument 'input' (position 1) must be Tensor, not {type_name(input)}")
        return method(input, *args, **kwargs)

    return _of_tk(standing_for(method, function))


def as_operator(operation: Method) -> Method:
    """`add(2, x)` for `2 + x`, where the first argument need not be a tensor."""
    return _of_tk(overridable(operation))


def _of_tk(function: Method) -> Method:
    function.__module__, function.__qualname__ = "tensorkata", function.__name__
    return function
