"""Methods as functions: `tanh(x)` for `x.tanh()`. A method's first argument is sure to be a tensor; here we check."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from ..core import Tensor
from .arguments import type_name

Method = TypeVar("Method", bound=Callable[..., Any])


def as_function(method: Method, name: str | None = None) -> Method:
    name = name or method.__name__

    @wraps(method)
    def function(input: Any, *args: Any, **kwargs: Any) -> Any:
        if not isinstance(input, Tensor):
            raise TypeError(f"{name}(): argument 'input' (position 1) must be Tensor, not {type_name(input)}")
        return method(input, *args, **kwargs)

    function.__name__ = function.__qualname__ = name
    function.__module__ = __package__
    return cast("Method", function)
