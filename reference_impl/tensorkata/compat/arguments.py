"""Axis numbers and sizes as users give them, turned into plain integers or refused in PyTorch's words."""

from __future__ import annotations

from collections.abc import Sequence
from operator import index
from typing import Any

from .. import core
from ..layout import Shape

Sizes = int | Sequence[int]
C_TYPES = {"Bool": "bool", "Long": "long int", "Float": "float", "Double": "double"}  # as some messages name them


def integers(arguments: tuple[Any, ...]) -> Shape:
    """One spelling for `view(2, 3)`, `view((2, 3))` and `view([2, 3])`."""
    if len(arguments) == 1 and isinstance(arguments[0], (tuple, list)):
        return tuple(map(index, arguments[0]))
    return tuple(map(index, arguments))


def axis_number(dim: int, rank: int) -> int:
    """`dim` counted from the front. A tensor with no axes accepts 0 and -1, as if it had one."""
    rank = rank or 1
    if not -rank <= dim < rank:
        raise IndexError(f"Dimension out of range (expected to be in range of [{-rank}, {rank - 1}], but got {dim})")
    return index(dim) % rank


def axis_numbers(dims: Sizes, rank: int) -> tuple[int, ...]:
    """One or several distinct axes, counted from the front."""
    axes: list[int] = []
    for dim in integers((dims,)):
        axis = axis_number(dim, rank)
        if axis in axes:
            raise RuntimeError(f"dim {axis} appears multiple times in the list of dims")
        axes.append(axis)
    return tuple(axes) if rank else ()


def existing_axis(dim: int, rank: int) -> int:
    """Like `axis_number`, where a tensor with no axes will not do."""
    if rank == 0:
        raise IndexError(f"Dimension specified as {dim} but tensor has no dimensions")
    return axis_number(dim, rank)


def without(values: Shape, *axes: int) -> Shape:
    return tuple([value for axis, value in enumerate(values) if axis not in axes])


def replaced(values: Shape, axis: int, value: int) -> Shape:
    return (*values[:axis], value, *values[axis + 1 :])


def type_name(value: object) -> str:
    """For an error message. Another library's tensor is named in full, or it would read "a Tensor, not Tensor"."""
    kind = type(value)
    return f"{kind.__module__}.Tensor" if kind.__name__ == "Tensor" else kind.__name__


def require_tensors(function: str, **arguments: object) -> None:
    for name, value in arguments.items():
        if not isinstance(value, core.Tensor):
            raise TypeError(f"{function}(): argument '{name}' must be Tensor, not {type_name(value)}")


def require_floating(kernel: str, x: core.Tensor) -> None:
    if not x.dtype.is_floating_point:
        raise NotImplementedError(f"\"{kernel}\" not implemented for '{x.dtype.cpp_name}'")


def refuse_mask(kernel: str, x: core.Tensor) -> None:
    if x.dtype.name == "bool":
        require_floating(kernel, x)
