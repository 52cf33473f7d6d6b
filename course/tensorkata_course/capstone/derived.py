"""The other operations of the capstone's tensors, in PyTorch's spelling, built on the few of `tensors.py`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, SupportsIndex

import numpy as np

from tensorkata.compat.keywords import takes_axis
from tensorkata_course.capstone.parts import Shape

if TYPE_CHECKING:
    from tensorkata_course.capstone.tensors import MiniTensor

Axes = int | Sequence[int] | None

# ---- Reading


def size(x: MiniTensor, dim: int | None = None) -> Shape | int:
    return x.shape if dim is None else x.shape[dim]


def stride(x: MiniTensor, dim: int | None = None) -> Shape | int:
    return x.strides if dim is None else x.strides[dim]


def dim(x: MiniTensor) -> int:
    return x.ndim


def storage_offset(x: MiniTensor) -> int:
    return x.offset


def same(x: MiniTensor) -> MiniTensor:
    """A copy of a tensor that is never written to, or a conversion of one that always holds floats."""
    return x


def detach(x: MiniTensor) -> MiniTensor:
    return x._fresh(x.numpy())


# ---- Views


def index_items(key: Any, ndim: int) -> list[Any]:
    """The items of `x[key]`, with `...` written out."""
    items = list(key) if isinstance(key, tuple) else [key]
    if not all(item is None or item is ... or isinstance(item, SupportsIndex | slice) for item in items):
        raise TypeError("a MiniTensor is indexed by integers, slices, None and ... only")
    spare = ndim - sum(item is not None and item is not ... for item in items)
    if spare < 0:
        raise IndexError(f"too many indices for tensor of dimension {ndim}")
    return [each for item in items for each in ([slice(None)] * spare if item is ... else [item])]


def reversed_axes(x: MiniTensor) -> MiniTensor:
    return x.permute(*reversed(range(x.ndim)))


def last_two_swapped(x: MiniTensor) -> MiniTensor:
    return x.transpose(-2, -1)


def t(x: MiniTensor) -> MiniTensor:
    if x.ndim > 2:
        raise RuntimeError(f"t() expects a tensor with <= 2 dimensions, but self is {x.ndim}D")
    return reversed_axes(x)


def swapaxes(x: MiniTensor, axis0: int, axis1: int) -> MiniTensor:
    return x.transpose(axis0, axis1)


def movedim(x: MiniTensor, source: int | Sequence[int], destination: int | Sequence[int]) -> MiniTensor:
    # On an empty array whose sizes are the axes' own numbers, the new shape is the new order.
    return x.permute(np.moveaxis(np.empty(range(x.ndim)), source, destination).shape)


def view_as(x: MiniTensor, other: MiniTensor) -> MiniTensor:
    return x.view(other.shape)


def reshape_as(x: MiniTensor, other: MiniTensor) -> MiniTensor:
    return x.reshape(other.shape)


def ravel(x: MiniTensor) -> MiniTensor:
    return x.reshape(-1)


def expand(x: MiniTensor, *sizes: Any) -> MiniTensor:
    wanted = np.ravel(sizes).tolist()
    shape = tuple(x.shape[at] if size == -1 else size for at, size in enumerate(wanted, -len(wanted)))
    if len(shape) < x.ndim or any(x.shape[at] not in (1, shape[at]) for at in range(-x.ndim, 0)):
        raise RuntimeError(f"only axes of size 1 stretch, so shape {x.shape} cannot be expanded to {shape}")
    return x._expanded(shape)


def expand_as(x: MiniTensor, other: MiniTensor) -> MiniTensor:
    return expand(x, other.shape)


def _along(x: MiniTensor, dim: int, item: int | slice) -> MiniTensor:
    return x[(slice(None),) * range(x.ndim)[dim] + (item,)]


def select(x: MiniTensor, dim: int, index: int) -> MiniTensor:
    return _along(x, dim, index)


def narrow(x: MiniTensor, dim: int, start: int, length: int) -> MiniTensor:
    start = range(x.shape[dim])[start]
    if start + length > x.shape[dim]:
        raise RuntimeError(f"start ({start}) + length ({length}) exceeds dimension size ({x.shape[dim]}).")
    return _along(x, dim, slice(start, start + length))


@takes_axis
def unbind(x: MiniTensor, dim: int = 0) -> tuple[MiniTensor, ...]:
    return tuple(movedim(x, dim, 0))


@takes_axis
def cat(tensors: Sequence[MiniTensor], dim: int = 0) -> MiniTensor:
    ends = np.cumsum([x.shape[dim] for x in tensors])
    joined = tensors[0]._fresh(np.concatenate([x.numpy() for x in tensors], dim))
    return joined._made_from(tensors, lambda grad: np.split(grad, ends[:-1], dim))


@takes_axis
def stack(tensors: Sequence[MiniTensor], dim: int = 0) -> MiniTensor:
    return cat([x.unsqueeze(dim) for x in tensors], dim)


# ---- Arithmetic


def add(x: MiniTensor, other: MiniTensor | float, *, alpha: float = 1) -> MiniTensor:
    return x + other * alpha


def sub(x: MiniTensor, other: MiniTensor | float, *, alpha: float = 1) -> MiniTensor:
    return x - other * alpha


def power(x: MiniTensor, exponent: float) -> MiniTensor:
    return x**exponent


def as_exponent(x: MiniTensor, base: float) -> MiniTensor:
    return exp(x * np.log(base))


def square(x: MiniTensor) -> MiniTensor:
    return x * x


def sqrt(x: MiniTensor) -> MiniTensor:
    return x**0.5


def absolute(x: MiniTensor) -> MiniTensor:
    return x._mapped(np.abs(x.numpy()), np.sign(x.numpy()))


def relu(x: MiniTensor) -> MiniTensor:
    return x._mapped(np.maximum(x.numpy(), 0), np.heaviside(x.numpy(), 0))


def exp(x: MiniTensor) -> MiniTensor:
    y = np.exp(x.numpy())
    return x._mapped(y, y)


def log(x: MiniTensor) -> MiniTensor:
    return x._mapped(np.log(x.numpy()), 1 / x.numpy())


def sin(x: MiniTensor) -> MiniTensor:
    return x._mapped(np.sin(x.numpy()), np.cos(x.numpy()))


def cos(x: MiniTensor) -> MiniTensor:
    return x._mapped(np.cos(x.numpy()), -np.sin(x.numpy()))


@takes_axis
def mean(x: MiniTensor, dim: Axes = None, keepdim: bool = False) -> MiniTensor:
    total = x.sum(dim, keepdim)
    return total / (x.numel() // total.numel())


@takes_axis
def norm(x: MiniTensor, p: int = 2, dim: Axes = None, keepdim: bool = False) -> MiniTensor:
    if p != 2:
        raise ValueError("a MiniTensor has only the norm with p=2")
    squares = square(x).sum(dim, keepdim)
    root = np.sqrt(squares.numpy())
    return squares._mapped(root, 0.5 / np.where(root == 0, np.inf, root))  # at 0 the slope is 0, as in PyTorch


# ---- Products


def matmul(x: MiniTensor, other: MiniTensor) -> MiniTensor:
    other = x._operand(other)
    if not (x.ndim and other.ndim) or x.shape[-1] != other.shape[-min(other.ndim, 2)]:
        raise RuntimeError(f"@ needs shapes (n, k) and (k, m), but got {x.shape} and {other.shape}")
    if x.ndim == other.ndim == 2:
        return x._matrix_product(other)
    if other.ndim == 1:  # a vector is a column on the right...
        return matmul(x, other.unsqueeze(1)).squeeze(-1)
    if x.ndim == 1:  # ...and a row on the left
        return matmul(x.unsqueeze(0), other).squeeze(-2)
    if other.ndim == 2:
        return x.flatten(0, -2)._matrix_product(other).view(*x.shape[:-1], -1)
    return (x.unsqueeze(-1) * other.unsqueeze(-3)).sum(-2)


def _product_of_ranks(name: str, left: int, right: int) -> Any:
    def product(x: MiniTensor, other: MiniTensor) -> MiniTensor:
        if (x.ndim, other.ndim) != (left, right):
            raise RuntimeError(f"{name} needs ranks {left} and {right}, but got shapes {x.shape} and {other.shape}")
        return matmul(x, other)

    return product


dot, mv = _product_of_ranks("dot", 1, 1), _product_of_ranks("mv", 2, 1)
mm, bmm = _product_of_ranks("mm", 2, 2), _product_of_ranks("bmm", 3, 3)
