"""Broadcasting made visible: views that repeat elements by a stride of 0."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ..broadcasting import expand_strides, operand_shape
from ..compat.arguments import Sizes, integers, replaced
from ..compat.speed import cached
from ..graph import Rule, record, unchanged
from ..layout import Shape, Strides
from ..storage import layout_of, view_of
from .joining import tensor_sequence

if TYPE_CHECKING:
    from ..core import Tensor


def expand(x: Tensor, *sizes: Sizes) -> Tensor:
    """Stretch axes of size 1, and add axes in front, without a copy. A size of -1 keeps an axis as it is."""
    shape, strides, offset = layout_of(x)
    requested = integers(sizes)
    if len(requested) < len(shape):
        raise RuntimeError(
            f"expand(torch.{x.dtype.cpp_name}Tensor{{{list(shape)}}}, size={list(requested)}): the number of sizes "
            f"provided ({len(requested)}) must be greater or equal to the number of dimensions in the tensor "
            f"({len(shape)})"
        )
    # The gradient is `sum_to_shape`, which every node applies anyway.
    return record("expand", view_of(x, (*_stretch(shape, strides, requested), offset)), Rule(x, unchanged))


@cached
def _stretch(shape: Shape, strides: Strides, requested: Shape) -> tuple[Shape, Strides]:
    added = len(requested) - len(shape)
    new_shape = requested
    for axis, size in reversed(list(enumerate(requested))):
        existing = shape[axis - added] if axis >= added else 1
        if size == -1 and axis >= added:
            new_shape = replaced(new_shape, axis, existing)
        elif size == -1:
            raise RuntimeError(
                f"The expanded size of the tensor (-1) isn't allowed in a leading, non-existing dimension {axis}"
            )
        elif size < 0 or existing not in (1, size):
            raise RuntimeError(
                f"The expanded size of the tensor ({size}) must match the existing size ({existing}) at non-singleton "
                f"dimension {axis}.  Target sizes: {list(requested)}.  Tensor sizes: {list(shape)}"
            )
    new_strides = expand_strides(shape, strides, new_shape)
    for axis in reversed(range(added)):
        if shape and new_shape[axis] == 1:  # any stride would do; this is PyTorch's choice, as in `unsqueeze`
            new_strides = replaced(new_strides, axis, new_shape[axis + 1] * new_strides[axis + 1])
    return new_shape, new_strides


def broadcast_to(x: Tensor, size: Sequence[int]) -> Tensor:
    """NumPy's name for `expand`."""
    return expand(x, size)


def broadcast_tensors(*tensors: Tensor) -> tuple[Tensor, ...]:
    """Views of all the tensors in their common shape."""
    shape: Shape = ()
    for x in tensor_sequence("broadcast_tensors", tensors):
        shape = operand_shape(shape, x.shape)
    return tuple(expand(x, shape) for x in tensors)


def meshgrid(*tensors: Any, indexing: str = "ij") -> tuple[Tensor, ...]:
    """Give each vector an axis of its own, and broadcast them. With "xy", the first two swap axes."""
    vectors = _given_apart_or_together("meshgrid", tensors)
    if not vectors:
        raise RuntimeError("meshgrid expects a non-empty TensorList")
    if any(vector.dtype is not vectors[0].dtype for vector in vectors):
        raise RuntimeError("meshgrid expects all tensors to have the same dtype")
    if indexing not in ("ij", "xy"):
        raise RuntimeError(f'torch.meshgrid: indexing must be one of "xy" or "ij", but received: {indexing}')
    axes = list(range(len(vectors)))
    if indexing == "xy":
        axes[:2] = reversed(axes[:2])
    lines = []
    for axis, vector in zip(axes, vectors, strict=True):
        if vector.ndim > 1:
            raise RuntimeError(f"torch.meshgrid: Expected 0D or 1D tensor in the tensor list but got: {vector}")
        lines.append(vector.view(replaced((1,) * len(vectors), axis, vector.numel())))
    return broadcast_tensors(*lines)


def atleast_1d(*tensors: Any) -> Any:
    """Each scalar as a vector of one element. One tensor gives one tensor; several give a tuple."""
    results = tuple(x if x.ndim else x.view(1) for x in _given_apart_or_together("atleast_1d", tensors))
    return results[0] if len(tensors) == 1 and not isinstance(tensors[0], (tuple, list)) else results


def _given_apart_or_together(name: str, arguments: tuple[Any, ...]) -> Sequence[Tensor]:
    together = len(arguments) == 1 and isinstance(arguments[0], (tuple, list))
    return tensor_sequence(name, arguments[0] if together else arguments)
