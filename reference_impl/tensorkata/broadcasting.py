"""Broadcasting: line shapes up from the right, and stretch axes of size 1 by giving them a stride of 0."""

from collections.abc import Sequence
from typing import Any, TypeVar

from .layout import Shape, Strides

__all__ = ["broadcast_shapes", "expand_strides", "stretched_axes", "sum_to_shape"]

ArrayOrTensor = TypeVar("ArrayOrTensor", bound=Any)


def broadcast_shapes(*given: Sequence[int] | int) -> Shape:
    """The shape that all the given shapes can be stretched to. A lone size stands for a vector."""
    shapes = [(shape,) if isinstance(shape, int) else shape for shape in given]
    common = [1] * max(map(len, shapes), default=0)
    for position, shape in enumerate(shapes):
        for axis in range(-1, -len(shape) - 1, -1):
            size = shape[axis]
            if size < 0:
                raise ValueError("Attempting to broadcast a dimension with negative length!")
            if common[axis] == 1:
                common[axis] = size
            elif size not in (1, common[axis]):
                raise RuntimeError(
                    f"Attempting to broadcast a dimension of length {size} at {axis}! Mismatching argument at index "
                    f"{position} had {shape}; but expected shape should be broadcastable to {common}"
                )
    return tuple(common)


def operand_shape(a: Shape, b: Shape) -> Shape:
    """`broadcast_shapes` for the two sides of an operator, whose refusal PyTorch words differently."""
    for axis in range(-1, -min(len(a), len(b)) - 1, -1):
        if a[axis] != b[axis] and 1 not in (a[axis], b[axis]):
            raise RuntimeError(
                f"The size of tensor a ({a[axis]}) must match the size of tensor b ({b[axis]}) "
                f"at non-singleton dimension {max(len(a), len(b)) + axis}"
            ) from None
    return broadcast_shapes(a, b)


def expand_strides(shape: Sequence[int], strides: Sequence[int], new_shape: Sequence[int]) -> Strides:
    """The strides after a valid expansion: 0 on every new or stretched axis, so that steps along it go nowhere."""
    added = len(new_shape) - len(shape)
    kept = (stride if shape[axis] == new_shape[added + axis] else 0 for axis, stride in enumerate(strides))
    return (0,) * added + tuple(kept)


def stretched_axes(shape: Sequence[int], new_shape: Sequence[int]) -> tuple[int, ...]:
    """The axes of `new_shape` that broadcasting added in front of `shape`, or stretched from size 1."""
    added = len(new_shape) - len(shape)
    if added < 0 or any(size not in (1, new_shape[axis]) for axis, size in enumerate(shape, added)):
        raise ValueError(f"shape {tuple(shape)} does not broadcast to {tuple(new_shape)}")
    return (*range(added), *(axis for axis, size in enumerate(shape, added) if size != new_shape[axis]))


def sum_to_shape(grad: ArrayOrTensor, shape: Sequence[int]) -> ArrayOrTensor:
    """The gradient of broadcasting, for a tensor or a NumPy array: what was used many times gets the sum."""
    axes = stretched_axes(shape, grad.shape)
    summed: ArrayOrTensor = grad.sum(axis=axes, keepdims=True).reshape(shape) if axes else grad
    return summed
