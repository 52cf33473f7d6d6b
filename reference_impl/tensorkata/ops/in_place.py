"""The twins with a trailing underscore. Each computes what its twin does, and writes that back by `writes.py`."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ..compat.keywords import takes_axis
from ..compat.overlap import refuse_shared_memory
from ..compat.promotion import Operand
from ..storage import clock
from . import elementwise, gathering, matrices, rounding, sampling
from .writes import copy_, update, write, write_back

if TYPE_CHECKING:
    from ..core import Tensor


def remainder_(x: Tensor, other: Operand) -> Tensor:
    return update(rounding.remainder, x, other)


def floor_divide_(x: Tensor, other: Operand) -> Tensor:
    return update(rounding.floor_divide, x, other)


def clamp_(x: Tensor, min: float | Tensor | None = None, max: float | Tensor | None = None) -> Tensor:
    return write_back(x, rounding.clamp(x.clone(), min, max))  # the gradient needs the old values


def neg_(x: Tensor) -> Tensor:
    return write_back(x, -x)


def tril_(x: Tensor, diagonal: int = 0) -> Tensor:
    return copy_(x, matrices.tril(x, diagonal))


def triu_(x: Tensor, diagonal: int = 0) -> Tensor:
    return copy_(x, matrices.triu(x, diagonal))


def masked_fill_(x: Tensor, mask: Tensor, value: float | Tensor) -> Tensor:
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


def uniform_(x: Tensor, a: float = 0, b: float = 1) -> Tensor:
    return write(x, a + (b - a) * sampling.rand_like(x))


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
