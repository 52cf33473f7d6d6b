"""Reading and writing at positions that are listed, not evenly spaced: lists, index tensors and masks.

No strides can describe such positions, so a read is a copy. Everything here is one of two operations, `read_at` and
`write_at`, and each is the gradient of the other. An element that was read twice gets both gradients, so the gradient
of a read is a write that adds.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from ..compat import index_checks as checks
from ..compat.keys import numpy_key, result_order, split_key
from ..compat.keywords import takes_axis
from ..compat.memory_order import laid_out_as, row_major
from ..creation import zeros
from ..dtypes import Array
from ..graph import Rule, record, unchanged
from ..layout import Layout, Shape
from ..storage import compute, wrap
from .comparisons import where
from .expanding import atleast_1d, broadcast_tensors

if TYPE_CHECKING:
    from ..core import Tensor

# An index tensor for each axis, or None for an axis that is taken whole. The index tensors broadcast together.
# A mask stands for the coordinates of its true elements, and so for as many axes as it has.
Indices: TypeAlias = "Sequence[Tensor | None]"


def read_at(name: str, x: Tensor, indices: Indices, *also_saved: Tensor, like: Sequence[Layout] = ()) -> Tensor:
    """A copy of the elements at `indices`. It is contiguous, unless `like` gives another memory order."""
    shape = x.shape
    y = compute(lambda: x._array[numpy_key(shape, indices)])

    def gradient(grad: Tensor, *saved: Tensor) -> Tensor:
        return write_at("index_put", zeros(shape, dtype=grad.dtype), indices, grad, accumulate=True)

    # The indices are saved, so that backward notices a write to them. Some operations of PyTorch's save more.
    return record(name, laid_out_as(y, *like), Rule(x, gradient, *_tensors(indices), *also_saved))


def write_at(name: str, x: Tensor, indices: Indices, values: Tensor, accumulate: bool, *also_saved: Tensor) -> Tensor:
    """A copy of `x` with `values` written, or added, at `indices`."""
    y = row_major(np.copy, x._array)
    put(y._array, indices, values._array, accumulate)

    def for_values(grad: Tensor, *saved: Tensor) -> Tensor:
        return read_at("index", grad, indices)

    def for_overwritten_x(grad: Tensor, *saved: Tensor) -> Tensor:
        """An element that was overwritten has no effect on the result."""
        return write_at(name, grad, indices, zeros((), dtype=grad.dtype), accumulate=False)

    saved = _tensors(indices)
    for_x = Rule(x, unchanged) if accumulate else Rule(x, for_overwritten_x, *saved)
    return record(name, y, for_x, Rule(values, for_values, *saved, *also_saved))


def put(array: Array, indices: Indices, values: Array, accumulate: bool) -> None:
    key = numpy_key(array.shape, indices)
    if accumulate:
        with np.errstate(all="ignore"):
            np.add.at(array, key, values)  # `array[key] += values` would add only once at a repeated index
    else:
        array[key] = values


def _tensors(indices: Indices) -> list[Tensor]:
    return [index for index in indices if index is not None]


def getitem(x: Tensor, key: Any) -> Tensor:
    """`x[key]`, where the key holds a list, a tensor or a mask. Its integers and slices go first, and make a view."""
    view, indices = split_key(x, key)
    return read_at("index", view, indices, like=result_order(view, indices)) if indices else view


def along(axis: int, index: Tensor) -> Indices:
    """`index` on one axis, and on each of the others an element's own coordinate."""
    index = atleast_1d(index)
    coordinates = np.indices(index.shape, np.int64, sparse=True)
    return [index if other == axis else wrap(steps) for other, steps in enumerate(coordinates)]


def _shaped(y: Tensor, shape: Shape) -> Tensor:
    """A tensor with no axes is indexed as a vector of one element. This takes that axis away again."""
    return y if y.shape == shape else y.reshape(shape)


@takes_axis
def gather(x: Tensor, dim: int, index: Tensor) -> Tensor:
    """One element for each element of `index`. With `dim=1`, `y[i][j] = x[i][index[i][j]]`."""
    axis, positions = checks.for_gather(x, dim, index)
    return _shaped(picked_along("gather", x, axis, positions, x), index.shape)


def picked_along(name: str, x: Tensor, axis: int, index: Tensor, *also_saved: Tensor) -> Tensor:
    return _shaped(read_at(name, atleast_1d(x), along(axis, index), *also_saved), index.shape)


@takes_axis
def scatter_add(x: Tensor, dim: int, index: Tensor, src: Tensor) -> Tensor:
    """The opposite of `gather`, on a copy of `x`. With `dim=1`, `y[i][index[i][j]] += src[i][j]`."""
    axis, index, src = checks.for_scatter("scatter_add", x, dim, index, src)
    return _shaped(write_at("scatter_add", atleast_1d(x), along(axis, index), src, True), x.shape)


@takes_axis
def scatter(x: Tensor, dim: int, index: Tensor, src: Any = None, *, value: float | None = None) -> Tensor:
    """As `scatter_add`, with `=` for `+=`. The source may be a number."""
    axis, index, src = checks.for_scatter("scatter", x, dim, index, value if src is None else src)
    return _shaped(write_at("scatter", atleast_1d(x), along(axis, index), src, False), x.shape)


@takes_axis
def index_select(x: Tensor, dim: int, index: Tensor) -> Tensor:
    """Whole slices. With `dim=1`, it is `x[:, index]`. An embedding is this with `dim=0`."""
    axis = checks.for_index_select(x, dim, index)
    y = read_at("index_select", atleast_1d(x), [None] * axis + [atleast_1d(index)])
    return y if x.ndim else y.reshape(())


@takes_axis
def index_add(x: Tensor, dim: int, index: Tensor, source: Tensor, *, alpha: float = 1) -> Tensor:
    """The opposite of `index_select`, on a copy of `x`. With `dim=1`, `y[:, index[j]] += source[:, j]`."""
    axis = checks.for_index_add(x, dim, index, source, alpha)
    scaled = source if alpha == 1 else source * checks.as_element(alpha, x)
    y = write_at("index_add", atleast_1d(x), [None] * axis + [atleast_1d(index)], scaled, True, source)
    return _shaped(y, x.shape)


@takes_axis
def take_along_dim(x: Tensor, indices: Tensor, dim: int | None = None) -> Tensor:
    """`gather`, after broadcasting the other axes. Without `dim`, both tensors are flattened."""
    return gather(*checks.for_take_along_dim(x, indices, dim))


def nonzero(x: Tensor, *, as_tuple: bool = False) -> Any:
    """The coordinates of the elements that are not 0: a row for each, or with `as_tuple` a vector for each axis."""
    if as_tuple:
        return nonzero(atleast_1d(x)).unbind(1)
    return wrap(np.argwhere(x._array).astype(np.int64, order="F"))


def masked_select(x: Tensor, mask: Tensor) -> Tensor:
    """`x[mask]`, after broadcasting the two together."""
    checks.for_masked_select(mask)
    mask, stretched = broadcast_tensors(atleast_1d(mask), x)
    return read_at("masked_select", stretched, [mask], x)


def masked_fill(x: Tensor, mask: Tensor, value: float | Tensor) -> Tensor:
    """`value` where the mask is true, and `x` elsewhere. Unlike `x[mask]`, it keeps the shape."""
    filler = checks.for_masked_fill(x, mask, value)
    return record(
        "masked_fill",
        row_major(np.where, mask._array, filler._array, x._array),
        Rule(x, lambda grad, mask: masked_fill(grad, mask, 0), mask),
        Rule(filler, lambda grad, mask: where(mask, grad, 0), mask),
    )
