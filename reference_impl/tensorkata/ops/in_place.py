"""The twins with a trailing underscore. Each computes what its twin does, and writes that back by `writes.py`."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from ..broadcasting import operand_shape
from ..compat.arguments import Sizes, require_tensors
from ..compat.keywords import takes_axis
from ..compat.overlap import refuse_shared_memory
from ..compat.promotion import Operand
from ..compat.rounding_checks import for_clamp_
from ..storage import clock
from . import elementwise, gathering, matrices, rounding, sampling
from .writes import copy_, refuse_leaf, update, write, write_back

if TYPE_CHECKING:
    from ..core import Tensor


def remainder_(x: Tensor, other: Operand) -> Tensor:
    return update(rounding.remainder, x, other)


def floor_divide_(x: Tensor, other: Operand) -> Tensor:
    return update(partial(rounding.floor_quotient, "floor_divide_"), x, other)


def clamp_(x: Tensor, min: float | Tensor | None = None, max: float | Tensor | None = None) -> Tensor:
    result = rounding.clamp(x.clone(), min, max)  # a clone, because the gradient needs the old values
    for_clamp_(x, result)
    return copy_(x, result)


def neg_(x: Tensor) -> Tensor:
    return write_back(x, -x)


def abs_(x: Tensor) -> Tensor:
    return write_back(x, x.clone().abs())


def log_(x: Tensor) -> Tensor:
    return write_back(x, x.clone().log())


def addcmul_(x: Tensor, tensor1: Tensor, tensor2: Tensor, *, value: float = 1) -> Tensor:
    return x.add_(tensor1 * tensor2, alpha=value)


def addcdiv_(x: Tensor, tensor1: Tensor, tensor2: Tensor, *, value: float = 1) -> Tensor:
    return x.add_(tensor1 / tensor2, alpha=value)


def tril_(x: Tensor, diagonal: int = 0) -> Tensor:
    return copy_(x, matrices.tril(x, diagonal))


def triu_(x: Tensor, diagonal: int = 0) -> Tensor:
    return copy_(x, matrices.triu(x, diagonal))


def fill_diagonal_(x: Tensor, fill_value: float) -> Tensor:
    if x.ndim != 2:
        raise RuntimeError("dimensions must larger than 1" if x.ndim < 2 else "tensorkata fills only matrices")
    x.diagonal().fill_(fill_value)
    return x


def masked_fill_(x: Tensor, mask: Tensor, value: float | Tensor) -> Tensor:
    require_tensors("masked_fill_", mask=mask)
    operand_shape(x.shape, mask.shape)  # raises if the shapes do not fit
    return copy_(x, gathering.masked_fill(x, mask, value))


@takes_axis
def scatter_(x: Tensor, dim: int, index: Tensor, src: Any = None, *, value: float | None = None) -> Tensor:
    refuse_shared_memory(x, index, src)
    return copy_(x, gathering.scatter(x, dim, index, src, value=value))


@takes_axis
def scatter_add_(x: Tensor, dim: int, index: Tensor, src: Tensor) -> Tensor:
    refuse_shared_memory(x, index, src)
    return copy_(x, gathering.scatter_add(x, dim, index, src))


@takes_axis
def index_add_(x: Tensor, dim: int, index: Tensor, source: Tensor, *, alpha: float = 1) -> Tensor:
    refuse_shared_memory(x, index, source)
    return copy_(x, gathering.index_add(x, dim, index, source, alpha=alpha))


def uniform_(x: Tensor, from_: float = 0, to: float = 1) -> Tensor:
    return write(x, from_ + (to - from_) * sampling.rand_like(x))


def normal_(x: Tensor, mean: float = 0, std: float = 1) -> Tensor:
    return write(x, mean + std * sampling.randn_like(x))


def relu_(x: Tensor) -> Tensor:
    return _saving_the_result(elementwise.relu, x)


def exp_(x: Tensor) -> Tensor:
    return _saving_the_result(elementwise.exp, x)


def sqrt_(x: Tensor) -> Tensor:
    return _saving_the_result(elementwise.sqrt, x)


def tanh_(x: Tensor) -> Tensor:
    return _saving_the_result(elementwise.tanh, x)


def sigmoid_(x: Tensor) -> Tensor:
    return _saving_the_result(elementwise.sigmoid, x)


def _saving_the_result(operation: Callable[[Tensor], Tensor], x: Tensor) -> Tensor:
    """These gradients need only the result, and `x` holds that now. So this write is harmless, but the next is not."""
    result = operation(x)
    write_back(x, result)
    if (node := result._node) is not None:
        node.rules[0].result, node.created_at = x.detach(), clock.writes
    return x


def t_(x: Tensor) -> Tensor:
    if x.ndim > 2:
        raise RuntimeError(f"t_() expects a tensor with <= 2 dimensions, but self is {x.ndim}D")
    return _become(x, x.t())


def squeeze_(x: Tensor, dim: Sizes | None = None) -> Tensor:
    return _become(x, x.squeeze(dim))


def unsqueeze_(x: Tensor, dim: int) -> Tensor:
    return _become(x, x.unsqueeze(dim))


def _become(x: Tensor, view: Tensor) -> Tensor:
    """`x` takes the layout of its own view. No element changes, but a gradient that saved `x` would misread it."""
    refuse_leaf(x)
    x._array, x._layout = view._array, view._layout
    if (old := x._node) is not None and (new := view._node) is not None:
        x._node, new.owner, old.owner = new, old.owner, None
    elif old is not None and x.is_leaf:  # under `no_grad`
        old.shape = x.shape
    elif old is not None:
        raise RuntimeError("tensorkata cannot change the shape of a computed tensor in place under no_grad.")
    x.storage().note_write()
    return x
