"""Another kind of tensor can take over the functions of `tk`, as it can PyTorch's with `__torch_function__`."""

from typing import Any

from .. import core
from .keywords import Function, standing_for

HOOK = "__tensorkata_function__"  # a method that takes the function's name, its arguments and its keywords


def overridable(original: Function) -> Function:
    """For a function that has its tensors anywhere among its arguments, or in a list."""

    def function(*args: Any, **kwargs: Any) -> Any:
        for argument in (*args, *kwargs.values()):
            if type(argument) is core.Tensor:
                continue
            items = argument if isinstance(argument, (list, tuple)) else [argument]
            for kind, item in {type(item): item for item in items}.items():
                if hasattr(kind, HOOK):
                    return getattr(item, HOOK)(original.__name__, args, kwargs)
        return original(*args, **kwargs)

    return standing_for(original, function)
