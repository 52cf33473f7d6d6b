"""The other operations of the capstone's tensors, in PyTorch's spelling, built on the few of `tensors.py`."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import TYPE_CHECKING, Any, SupportsIndex

import numpy as np

import tensorkata as tk
from tensorkata.compat.equations import parse
from tensorkata.compat.keywords import also_spelt, takes_axis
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


@also_spelt(split_size_or_sections="split_size")
def split(x: MiniTensor, split_size: int | Sequence[int], dim: int = 0) -> tuple[MiniTensor, ...]:
    return _cut_like(x, tk.zeros(x.shape).split(split_size, dim), dim)


def chunk(x: MiniTensor, chunks: int, dim: int = 0) -> tuple[MiniTensor, ...]:
    return _cut_like(x, tk.zeros(x.shape).chunk(chunks, dim), dim)


def _cut_like(x: MiniTensor, pieces: Sequence[tk.Tensor], dim: int) -> tuple[MiniTensor, ...]:
    lengths = [piece.shape[dim] for piece in pieces]
    return tuple(narrow(x, dim, sum(lengths[:at]), length) for at, length in enumerate(lengths))


def _all_mini(tensors: Sequence[Any]) -> list[MiniTensor]:
    """A tensor of `tk` among them is refused here, as it is in `x + y`."""
    first = next(x for x in tensors if hasattr(x, "parts"))
    return [first._operand(x) for x in tensors]


@takes_axis
def cat(tensors: Sequence[MiniTensor], dim: int = 0) -> MiniTensor:
    tensors = _all_mini(tensors)
    ends = np.cumsum([x.shape[dim] for x in tensors])
    joined = tensors[0]._fresh(np.concatenate([x.numpy() for x in tensors], dim))
    return joined._made_from(tensors, lambda grad: np.split(grad, ends[:-1], dim))


@takes_axis
def stack(tensors: Sequence[MiniTensor], dim: int = 0) -> MiniTensor:
    return cat([x.unsqueeze(dim) for x in tensors], dim)


def hstack(tensors: Sequence[MiniTensor]) -> MiniTensor:
    return cat([x if x.ndim else x.view(1) for x in tensors], 1 if tensors[0].ndim > 1 else 0)


def vstack(tensors: Sequence[MiniTensor]) -> MiniTensor:
    return cat([x if x.ndim > 1 else x.reshape(1, -1) for x in tensors])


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


def einsum(equation: str, *operands: Any) -> MiniTensor:
    """Give each operand one axis for every letter, multiply them all, and sum the axes that the result lacks."""
    tensors = _all_mini(operands[0] if isinstance(operands[0], tuple | list) else operands)
    _, inputs, output = parse(equation, [tk.zeros(x.shape) for x in tensors])
    order = output + sorted({label for labels in inputs for label in labels} - set(output))
    factors = []
    for x, labels in zip(tensors, inputs, strict=True):
        if len(set(labels)) < len(labels):
            raise ValueError("einsum of a MiniTensor takes each letter only once in an operand")
        ordered = x.permute([labels.index(label) for label in order if label in labels])
        factors.append(ordered.view([x.shape[labels.index(label)] if label in labels else 1 for label in order]))
    product: MiniTensor = prod(factors[1:], start=factors[0])
    return product.sum(tuple(range(len(output), len(order)))) if order != output else product


def _product_of_ranks(name: str, keyword: str, left: int, right: int) -> Any:
    @also_spelt(**{keyword: "other"})
    def product(x: MiniTensor, other: MiniTensor) -> MiniTensor:
        if (x.ndim, other.ndim) != (left, right):
            raise RuntimeError(f"{name} needs ranks {left} and {right}, but got shapes {x.shape} and {other.shape}")
        return matmul(x, other)

    return product


dot, mv = _product_of_ranks("dot", "tensor", 1, 1), _product_of_ranks("mv", "vec", 2, 1)
mm, bmm = _product_of_ranks("mm", "mat2", 2, 2), _product_of_ranks("bmm", "mat2", 3, 3)
