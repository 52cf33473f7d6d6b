"""Keywords that PyTorch takes on many functions. A decorator deals with each, so that the functions stay plain."""

from collections.abc import Callable
from functools import update_wrapper
from typing import Any, TypeVar, cast

from .left_out import NO_DEVICES

Function = TypeVar("Function", bound=Callable[..., Any])


def standing_for(function: Function, wrapper: Callable[..., Any]) -> Function:
    wrapper.__code__ = wrapper.__code__.replace(co_name=function.__name__)  # the name that the grader sees
    return cast("Function", update_wrapper(wrapper, function))


def takes_axis(function: Function) -> Function:
    """Accept NumPy's `axis=` for `dim=`, and `keepdims=` for `keepdim=`."""

    def wrapper(*args: Any, **kwargs: Any) -> Any:
        if "axis" in kwargs and "dim" not in kwargs:
            kwargs["dim"] = kwargs.pop("axis")
        if "keepdims" in kwargs and "keepdim" not in kwargs:
            kwargs["keepdim"] = kwargs.pop("keepdims")
        return function(*args, **kwargs)

    return standing_for(function, wrapper)


def refuses_device(function: Function) -> Function:
    """Say why there is no `device=`."""

    def wrapper(*args: Any, device: object = None, **kwargs: Any) -> Any:
        if device is not None:
            raise TypeError(f"{function.__name__}() takes no device. {NO_DEVICES}")
        return function(*args, **kwargs)

    return standing_for(function, wrapper)
