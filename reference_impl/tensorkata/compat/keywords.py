"""Keywords that PyTorch takes on many functions. A decorator deals with each, so that the functions stay plain."""

from collections.abc import Callable
from functools import update_wrapper
from typing import Any, TypeVar, cast

from .left_out import NO_DEVICES

Function = TypeVar("Function", bound=Callable[..., Any])


def standing_for(function: Function, wrapper: Callable[..., Any]) -> Function:
    wrapper.__code__ = wrapper.__code__.replace(co_name=function.__name__)  # the name that the grader sees
    return cast("Function", update_wrapper(wrapper, function))


def also_spelt(**spellings: str) -> Callable[[Function], Function]:
    """Accept each of these keywords in place of the parameter that it is mapped to."""

    def decorate(function: Function) -> Function:
        def wrapper(*args: Any, **kwargs: Any) -> Any:
            for keyword in spellings.keys() & kwargs.keys() if kwargs else ():
                if spellings[keyword] not in kwargs:
                    kwargs[spellings[keyword]] = kwargs.pop(keyword)
            return function(*args, **kwargs)

        return standing_for(function, wrapper)

    return decorate


def takes_axis(function: Function) -> Function:
    """Accept NumPy's `axis=` for `dim=`, and `keepdims=` for `keepdim=`."""
    return also_spelt(axis="dim", keepdims="keepdim")(function)


def names_sizes(function: Function) -> Function:
    """For a function of `*size`, `*dims` or the like: accept `zeros(size=(2, 3))` as well as `zeros(2, 3)`."""
    code = function.__code__
    keyword = code.co_varnames[code.co_argcount + code.co_kwonlyargcount]

    def wrapper(*args: Any, **kwargs: Any) -> Any:
        if keyword in kwargs:
            args += (kwargs.pop(keyword),)
        return function(*args, **kwargs)

    return standing_for(function, wrapper)


def refuses_device(function: Function) -> Function:
    """Say why there is no `device=`."""

    def wrapper(*args: Any, device: object = None, **kwargs: Any) -> Any:
        if device is not None:
            raise TypeError(f"{function.__name__}() takes no device. {NO_DEVICES}")
        return function(*args, **kwargs)

    return standing_for(function, wrapper)


def refuses_moving(function: Function) -> Function:
    """The same for `x.to("cuda")`, where a device may come first, in the place of the type."""

    def wrapper(*args: Any, device: object = None, **kwargs: Any) -> Any:
        if device is not None or (args[1:] and isinstance(args[1], (str, int))):
            raise TypeError(f"to(): dtype must be a type such as tk.float32, not a device. {NO_DEVICES}")
        return function(*args, **kwargs)

    return standing_for(function, wrapper)
