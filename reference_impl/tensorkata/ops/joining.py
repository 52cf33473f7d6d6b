"""Putting tensors together and taking them apart. Each is the gradient of the other."""

from __future__ import annotations

from collections.abc import Container, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import core
from ..compat.arguments import axis_number, existing_axis, replaced, type_name, without
from ..compat.keywords import takes_axis
from ..creation import zeros
from ..dtypes import dtype_of, widest
from ..graph import Node, Rule, mode, node_of, record
from ..indexing import narrow, select_axis
from ..layout import Shape
from ..storage import layout_of, view_of, wrap

if TYPE_CHECKING:
    from ..core import Tensor


def tensor_sequence(name: str, tensors: Sequence[Tensor]) -> Sequence[Tensor]:
    if not isinstance(tensors, (tuple, list)):
        raise TypeError(
            f"{name}(): argument 'tensors' (position 1) must be tuple of Tensors, not {type(tensors).__name__}"
        )
    for position, x in enumerate(tensors):
        if not isinstance(x, core.Tensor):
            raise TypeError(f"expected Tensor as element {position} in argument 0, but got {type_name(x)}")
    return tensors


def _of_one_type(tensors: Sequence[Tensor]) -> Sequence[Tensor]:
    dtypes = {x._array.dtype for x in tensors}
    return tensors if len(dtypes) == 1 else [x.to(widest(*map(dtype_of, dtypes))) for x in tensors]


@takes_axis
def stack(tensors: Sequence[Tensor], dim: int = 0) -> Tensor:
    """Join tensors of one shape along a new axis."""
    if not tensor_sequence("stack", tensors):
        raise RuntimeError("stack expects a non-empty TensorList")
    shape = tensors[0].shape
    axis = axis_number(dim, len(shape) + 1)
    for position, x in enumerate(tensors):
        if x._array.shape != shape:
            raise RuntimeError(
                f"stack expects each tensor to be equal size, but got {list(shape)} at entry 0 "
                f"and {list(x.shape)} at entry {position}"
            )
    tensors = _of_one_type(tensors)
    stacked = np.array([x._array for x in tensors], order="C")
    result = wrap(np.asarray(np.moveaxis(stacked, 0, axis), order="C"))
    if mode.recording and (inputs := {position: node for position, x in enumerate(tensors) if (node := node_of(x))}):
        result._node = StackNode(result.shape, axis, inputs)
    return result


class StackNode(Node):
    """A stack may have thousands of inputs, so instead of a rule for each it has one `unbind` for all."""

    def __init__(self, shape: Shape, axis: int, sources: dict[int, Node]) -> None:
        super().__init__("stack", shape, sources.values())
        self.axis, self.sources = axis, sources

    def backward(self, grad: Tensor, needed: Container[Node], retain_graph: bool) -> list[tuple[Node, Any]]:
        slices = unbind(grad.contiguous(), self.axis)
        return [(source, slices[position]) for position, source in self.sources.items() if source in needed]


@takes_axis
def unbind(x: Tensor, dim: int = 0) -> tuple[Tensor, ...]:
    """Views of all the slices along one axis.

    Taking `x[0]`, `x[1]`, ... one by one would make backward quadratic, since each would scatter its gradient into
    zeros as large as `x`. Here the slices' gradients wait for one another, and are stacked once.
    """
    axis, dtype = existing_axis(dim, x.ndim), x.dtype
    count, stride = x.shape[axis], x.stride(axis)
    shape, strides, offset = select_axis(layout_of(x), axis, 0)
    slices = [view_of(x, (shape, strides, offset + position * stride)) for position in range(count)]

    def gradient(parts: Parts) -> Tensor:
        unused = zeros(shape, dtype=dtype)
        return stack([parts.get(position, unused) for position in range(count)], axis)

    whole = record("unbind", wrap(x._array), Rule(x, gradient))._node
    if whole is not None:
        for position, piece in enumerate(slices):
            piece._node = PartNode(whole, position, shape)
    return tuple(slices)


class Parts(dict[int, "Tensor"]):
    """The gradients of an operation's results, by position."""

    def __add__(self, other: Parts) -> Parts:
        # In place, unlike gradients proper: no one else holds this dictionary, and copying it would be quadratic.
        for position, grad in other.items():
            self[position] = self[position] + grad if position in self else grad
        return self


class PartNode(Node):
    """One result of an operation with several. It passes its gradient to that operation's node, labelled by position.

    The backward loop adds those up like any gradients, so it needs no special case.
    """

    __slots__ = ("position",)

    def __init__(self, whole: Node, position: int, shape: Shape) -> None:
        super().__init__(f"{whole.name}[{position}]", shape, (whole,))
        self.position = position

    def backward(self, grad: Tensor, needed: Container[Node], retain_graph: bool) -> list[tuple[Node, Any]]:
        whole = self.inputs[0]
        return [(whole, Parts({self.position: grad}))] if whole in needed else []


@takes_axis
def cat(tensors: Sequence[Tensor], dim: int = 0) -> Tensor:
    """Join tensors along an axis that they already have. All other sizes must be equal."""
    if not tensor_sequence("cat", tensors):
        raise ValueError("torch.cat(): expected a non-empty list of Tensors")
    for position, x in enumerate(tensors):
        if x.ndim == 0:
            raise RuntimeError(f"zero-dimensional tensor (at position {position}) cannot be concatenated")
    # PyTorch lets the empty vector, `tensor([])`, be joined to anything.
    shape = next((x.shape for x in tensors if x.shape != (0,)), (0,))
    axis = axis_number(dim, len(shape))
    pieces, rules, length = [], [], 0
    for position, x in enumerate(_of_one_type(tensors)):
        piece = x.view(replaced(shape, axis, 0)) if x.shape == (0,) else x
        if piece.ndim != len(shape):
            raise RuntimeError(f"Tensors must have same number of dimensions: got {len(shape)} and {piece.ndim}")
        for expected, size in zip(without(shape, axis), without(piece.shape, axis), strict=True):
            if size != expected:
                raise RuntimeError(
                    f"Sizes of tensors must match except in dimension {axis}. Expected size {expected} but got size "
                    f"{size} for tensor number {position} in the list."
                )
        pieces.append(piece._array)
        rules.append(Rule(piece, partial(narrow, dim=axis, start=length, length=piece.shape[axis])))
        length += piece.shape[axis]
    result = np.empty(replaced(shape, axis, length), pieces[0].dtype)
    np.concatenate(pieces, axis, out=result)
    return record("cat", wrap(result), *rules)
