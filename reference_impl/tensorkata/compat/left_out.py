"""Asking for a part of PyTorch that tensorkata leaves out gives an error that says so."""

import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NoReturn

NO_DEVICES = "tensorkata leaves out devices: every tensor is in main memory, so there is nothing to choose or to move."
_NO_NN = (
    "tensorkata leaves out PyTorch's nn. Write a layer as a function of tensors, such as x @ w + b. "
    "softmax, log_softmax, relu and the like are functions of tensorkata itself."
)
_NO_OPTIM = (
    "tensorkata leaves out PyTorch's optim. Update each weight yourself, inside `with tk.no_grad():`, "
    "as in w -= rate * w.grad, and then set w.grad = None."
)
_NO_TYPE = "tensorkata leaves out this type of PyTorch's. The types are bool, int64, float32 and float64."
_DEVICES = "cpu cuda mps xpu accelerator backends device get_device is_cpu is_cuda pin_memory set_default_device"
_TYPES = "int8 int16 int32 uint8 short float16 bfloat16 half byte char complex64 complex128 cfloat cdouble"
_REASONS = {
    "nn": _NO_NN,
    "optim": _NO_OPTIM,
    **dict.fromkeys(_DEVICES.split(), NO_DEVICES),
    **dict.fromkeys(_TYPES.split(), _NO_TYPE),
}


@cache
def pytorch_names() -> frozenset[str]:
    """`Tensor.name` and `torch.name`, so that PyTorch need not be installed."""
    return frozenset(Path(__file__).with_name("pytorch_names.txt").read_text(encoding="utf-8").split())


def _with_reason(message: str, owner: str, name: str) -> str:
    if name.startswith("_") or f"{owner}.{name}" not in pytorch_names():
        return message
    return f"{message}. " + _REASONS.get(name, f"PyTorch has {owner}.{name}, but tensorkata leaves it out.")


class _Refusal:
    def __init__(self, name: str) -> None:
        self.name = name

    def __get__(self, x: object, owner: type) -> NoReturn:
        message = _with_reason(f"'Tensor' object has no attribute '{self.name}'", "Tensor", self.name)
        raise AttributeError(message, name=self.name, obj=owner if x is None else x)


class _ListsWhatIsThere(type):
    def __dir__(cls) -> list[str]:
        return [name for name in super().__dir__() if hasattr(cls, name)]


class RefusesTheRest(metaclass=_ListsWhatIsThere):
    """Has a refusal under each name of PyTorch's tensor, and `Tensor` overrides those that it has.

    A `__getattr__` would be shorter, but Python then reads every attribute more slowly.
    """

    __slots__ = ()

    def __dir__(self) -> list[str]:
        return dir(type(self))


for _name in sorted(pytorch_names()):
    if _name.startswith("Tensor.") and not (_method := _name.removeprefix("Tensor.")).startswith("_"):
        setattr(RefusesTheRest, _method, _Refusal(_method))


def attributes_of(module: str) -> Callable[[str], NoReturn]:
    """A module's `__getattr__`."""

    def refuse(name: str) -> NoReturn:
        message = _with_reason(f"module '{module}' has no attribute '{name}'", _in_pytorch(module), name)
        raise AttributeError(message, name=name, obj=sys.modules[module])

    return refuse


def _in_pytorch(module: str) -> str:
    return module.replace("tensorkata", "torch", 1)


class Imports:
    """Python asks this finder last, when `import tensorkata.nn` or `from tensorkata import nn` has found nothing."""

    @staticmethod
    def find_spec(fullname: str, path: object = None, target: object = None) -> None:
        package, _, name = fullname.rpartition(".")
        if package in ("tensorkata", "tensorkata.autograd") and name not in vars(sys.modules[package]):
            message = f"No module named '{fullname}'"
            if (explained := _with_reason(message, _in_pytorch(package), name)) != message:
                raise ModuleNotFoundError(explained)
