"""`einsum`: name each axis with a letter, multiply the operands, and sum over the letters that the result lacks.

It is made of views, `*`, `sum` and `matmul`, so it needs no gradient of its own.
"""

from __future__ import annotations

from math import prod
from typing import TYPE_CHECKING, Any

from ..compat.equations import Labels, parse
from .copies import in_order_of
from .matrices import bmm

if TYPE_CHECKING:
    from ..core import Tensor


def einsum(equation: Any, *operands: Any) -> Tensor:
    """`einsum("ij,jk->ik", a, b)` is `a @ b`. Without `->`, the result has the letters that occur once, in order."""
    tensors, inputs, output = parse(equation, operands)
    summed = sorted({label for labels in inputs for label in labels} - set(output))
    result, *waiting = [_aligned(x, labels, output + summed) for x, labels in zip(tensors, inputs, strict=True)]
    summed_axes = list(range(len(output), result.ndim))
    if not waiting:
        return result.sum(summed_axes) if summed else result
    while waiting:
        factor = waiting.pop(0)
        finished = [axis for axis in summed_axes if all(later.shape[axis] == 1 for later in waiting)]
        result = _sum_of_products(result, factor, finished)
    return result.view(result.shape[: len(output)]) if summed else result


def _aligned(x: Tensor, labels: Labels, order: Labels) -> Tensor:
    """A view of `x` with one axis for each label in `order`. Where `x` lacks a label, the axis has size 1."""
    for label in order:
        while labels.count(label) > 1:  # as in "ii": both axes step together
            first = labels.index(label)
            second = labels.index(label, first + 1)
            x = x.diagonal(0, first, second).movedim(-1, first)
            labels = labels[:second] + labels[second + 1 :]
        if label not in labels:
            x, labels = x.unsqueeze(-1), [*labels, label]
    return x.permute([labels.index(label) for label in order])


def _sum_of_products(a: Tensor, b: Tensor, axes: list[int]) -> Tensor:
    """`(a * b).sum(axes, keepdim=True)`, as one batched matrix product, which never stores all of `a * b`."""
    inner = [axis for axis in axes if a.shape[axis] != 1 and b.shape[axis] != 1]
    a, b = (_sum_alone(x, [axis for axis in axes if axis not in inner]) for x in (a, b))
    if not inner:
        return in_order_of(a * b, a, b)
    outer = [axis for axis in range(a.ndim) if axis not in inner]
    batch = [axis for axis in outer if a.shape[axis] != 1 and b.shape[axis] != 1]
    rows = [axis for axis in outer if a.shape[axis] != 1 and b.shape[axis] == 1]
    columns = [axis for axis in outer if a.shape[axis] == 1]
    if rows and columns and columns[-1] < rows[0]:  # the other way round, the result comes out contiguous
        a, b, rows, columns = b, a, columns, rows

    product = bmm(_merged(a, batch, rows, inner, columns), _merged(b, batch, inner, columns, rows))
    sizes = [a.shape[axis] for axis in batch + rows] + [1] * len(inner) + [b.shape[axis] for axis in columns]
    order = batch + rows + inner + columns
    return product.view(sizes).permute([order.index(axis) for axis in range(len(order))])


def _sum_alone(x: Tensor, axes: list[int]) -> Tensor:
    """An axis that only one factor has can be summed before multiplying."""
    own = [axis for axis in axes if x.shape[axis] != 1]
    return x.sum(own, keepdim=True) if own else x


def _merged(x: Tensor, batch: list[int], rows: list[int], columns: list[int], of_size_one: list[int]) -> Tensor:
    """`x` as a batch of matrices: each of the three groups of axes becomes one axis."""
    sizes = [prod(x.shape[axis] for axis in group) for group in (batch, rows, columns)]
    return x.permute(batch + rows + columns + of_size_one).reshape(sizes)
