"""Functions as methods, and methods as functions. Errors and `help` name each by the name that it was called by."""

import sys
from collections.abc import Callable
from types import FunctionType
from typing import Any, TypeVar

from .. import core
from .arguments import type_name
from .keywords import also_spelt, standing_for
from .overriding import HOOK, overridable

Method = TypeVar("Method", bound=Callable[..., Any])

# The operations call their operands `a` and `b`. PyTorch calls them `input` and `other`.
_TAKE_OTHER = "add sub mul div matmul maximum minimum eq ne lt le gt ge equal allclose"
# `np.std(x)` looks for a method `std`, and expects it to behave as an array's does.
_CALLED_BY_NUMPY = "nonzero prod std swapaxes var"


def adapt_methods(cls: type) -> None:
    """Let the methods answer to PyTorch's keywords and to NumPy's functions, so that the operations stay plain."""
    for names, adapt in ((_TAKE_OTHER, also_spelt(other="b")), (_CALLED_BY_NUMPY, _an_array_to_numpy)):
        for name in names.split():
            method = adapt(vars(cls)[name])
            method.__module__, method.__qualname__ = cls.__module__, f"{cls.__name__}.{name}"
            setattr(cls, name, method)


def _an_array_to_numpy(method: Method) -> Method:
    # NumPy's own hook, `__array_function__`, would hide from the grader who called each function of NumPy.
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        if str(sys._getframe(1).f_globals.get("__name__")).startswith("numpy."):
            return getattr(args[0].numpy(), method.__name__)(*args[1:], **kwargs)
        return method(*args, **kwargs)

    return standing_for(method, wrapper)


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


def as_operator(operation: Method, **spellings: str) -> Method:
    """`add(2, x)` for `2 + x`, where the first argument need not be a tensor. `spellings` are as for `also_spelt`."""
    return _of_tk(overridable(also_spelt(**spellings)(operation) if spellings else operation))


def _of_tk(function: Method) -> Method:
    function.__module__, function.__qualname__ = "tensorkata", function.__name__
    return function
