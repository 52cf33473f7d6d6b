"""The Tensor: a storage, a layout to read it by, and a place in the graph.

The class holds that state and little else. Each operation is a plain function in the module of its subject, and the
lower half of the class is the index to them: `x.view(2, 3)` is `views.view(x, 2, 3)`.
"""

from __future__ import annotations

import builtins
from collections.abc import Callable
from typing import Any

from . import backward, dtypes, graph, indexing, layout, stride_tricks, views
from .compat import printing
from .compat.arguments import existing_axis
from .compat.methods import name_methods
from .graph import Node, node_of
from .ops import (
    arithmetic,
    comparisons,
    conversions,
    copies,
    elementwise,
    expanding,
    joining,
    matrices,
    reductions,
    writes,
)
from .storage import Storage, detach, layout_of, storage_of


def _reflected(operation: Callable[[Any, Any], Tensor]) -> Callable[[Tensor, Any], Tensor]:
    """For `2 - x`, Python calls `x.__rsub__(2)`, with the operands the other way round."""
    return lambda right, left: operation(left, right)


class Tensor:
    """An n-dimensional array that can remember how it was computed. Make one with `tensor`, `zeros`, `arange`..."""

    __slots__ = ("__weakref__", "_array", "_base", "_base_node", "_layout", "_node", "_storage", "grad")

    _storage: Storage | None  # the flat memory: see `storage_of`
    _layout: layout.Layout | None  # shape, strides and offset: see `layout_of`
    _array: dtypes.Array  # that memory through that layout, for NumPy to compute with
    _node: Node | None  # None if no gradient is needed: see `node_of`
    _base: Tensor | None  # for a view, the tensor that the storage was made for
    _base_node: Node | None  # the base's node when the view was made
    grad: Tensor | None

    def __init__(self, *args: object, **kwargs: object) -> None:
        raise TypeError("Make tensors with tensor(data), zeros(shape) and the like, not by calling Tensor.")

    @property
    def shape(self) -> layout.Shape:
        return self._array.shape

    @property
    def ndim(self) -> int:
        return self._array.ndim

    @property
    def dtype(self) -> dtypes.DType:
        return dtypes.FROM_NUMPY[self._array.dtype]

    def dim(self) -> int:
        return self._array.ndim

    def numel(self) -> int:
        return self._array.size

    def element_size(self) -> int:
        return self._array.itemsize

    def size(self, dim: int | None = None) -> Any:
        return self.shape if dim is None else self.shape[existing_axis(dim, self.ndim)]

    def stride(self, dim: int | None = None) -> Any:
        _, strides, _ = layout_of(self)
        return strides if dim is None else strides[existing_axis(dim, self.ndim)]

    def storage_offset(self) -> int:
        _, _, offset = layout_of(self)
        return offset

    def is_contiguous(self) -> builtins.bool:
        return layout.is_contiguous(self.shape, self.stride())

    def data_ptr(self) -> int:
        """The address of this tensor's first element."""
        return storage_of(self).data_ptr() + self.storage_offset() * self.element_size()

    storage = untyped_storage = storage_of

    # The graph

    @property
    def requires_grad(self) -> builtins.bool:
        return node_of(self) is not None

    @requires_grad.setter
    def requires_grad(self, value: builtins.bool) -> None:
        graph.requires_grad_(self, value)

    @property
    def creator(self) -> Node | None:
        """The node of the operation that made this tensor, or None for a leaf. PyTorch calls it `grad_fn`."""
        node = node_of(self)
        return node if node is not None and node.inputs else None

    grad_fn = creator

    @property
    def is_leaf(self) -> builtins.bool:
        return self.creator is None

    backward = backward.backward
    requires_grad_ = graph.requires_grad_
    retain_grad = graph.retain_grad
    detach = detach

    # Views

    view = views.view
    reshape = views.reshape
    flatten = views.flatten
    squeeze = views.squeeze
    unsqueeze = views.unsqueeze
    permute = views.permute
    transpose = views.transpose
    t = views.t
    T = property(views.reverse_axes)
    mT = property(views.matrix_transpose)
    __getitem__ = indexing.getitem
    narrow = indexing.narrow
    unbind = joining.unbind
    diagonal = stride_tricks.diagonal
    unfold = stride_tricks.unfold
    as_strided = stride_tricks.as_strided
    expand = expanding.expand
    broadcast_to = expanding.broadcast_to

    # Copies

    clone = copies.clone
    contiguous = copies.contiguous
    to = copies.to

    def bool(self) -> Tensor:
        return self.to(dtypes.bool_)

    def long(self) -> Tensor:
        return self.to(dtypes.int64)

    def float(self) -> Tensor:
        return self.to(dtypes.float32)

    def double(self) -> Tensor:
        return self.to(dtypes.float64)

    # Arithmetic

    add = __add__ = arithmetic.add
    sub = __sub__ = arithmetic.sub
    mul = __mul__ = arithmetic.mul
    div = __truediv__ = arithmetic.div
    pow = __pow__ = arithmetic.pow
    neg = __neg__ = arithmetic.neg
    matmul = __matmul__ = matrices.matmul
    __radd__ = _reflected(arithmetic.add)
    __rsub__ = _reflected(arithmetic.sub)
    __rmul__ = _reflected(arithmetic.mul)
    __rtruediv__ = _reflected(arithmetic.div)
    __rpow__ = _reflected(arithmetic.pow)
    __rmatmul__ = _reflected(matrices.matmul)
    square = arithmetic.square
    maximum = comparisons.maximum
    minimum = comparisons.minimum

    abs = __abs__ = elementwise.abs
    exp = elementwise.exp
    log = elementwise.log
    sqrt = elementwise.sqrt
    sin = elementwise.sin
    cos = elementwise.cos
    tanh = elementwise.tanh
    sigmoid = elementwise.sigmoid
    relu = elementwise.relu

    sum = reductions.sum
    mean = reductions.mean
    max = reductions.max
    min = reductions.min
    argmax = reductions.argmax
    argmin = reductions.argmin
    any = reductions.any
    all = reductions.all

    # Masks

    __eq__ = comparisons.eq
    __ne__ = comparisons.ne
    __lt__ = comparisons.lt
    __le__ = comparisons.le
    __gt__ = comparisons.gt
    __ge__ = comparisons.ge
    __and__ = __rand__ = comparisons.bitwise_and
    __or__ = __ror__ = comparisons.bitwise_or
    __xor__ = __rxor__ = comparisons.bitwise_xor
    __invert__ = comparisons.invert
    __hash__ = object.__hash__  # `==` gives a mask, so a dictionary tells tensors apart by identity
    equal = comparisons.equal
    allclose = comparisons.allclose

    def where(self, condition: Tensor, other: Any) -> Tensor:
        return comparisons.where(condition, self, other)

    # Writes

    __setitem__ = writes.setitem
    copy_ = writes.copy_
    fill_ = writes.fill_
    zero_ = writes.zero_
    add_ = __iadd__ = writes.add_
    sub_ = __isub__ = writes.sub_
    mul_ = __imul__ = writes.mul_
    div_ = __itruediv__ = writes.div_
    pow_ = __ipow__ = writes.pow_
    __iand__ = writes.and_
    __ior__ = writes.or_
    __ixor__ = writes.xor_

    # To Python and NumPy

    item = conversions.item
    tolist = conversions.tolist
    numpy = conversions.numpy
    __array__ = conversions.as_array
    __array_priority__ = 1000  # makes NumPy leave `array + tensor` to us
    __bool__ = conversions.as_bool
    __float__ = conversions.as_float
    __int__ = conversions.as_int
    __index__ = conversions.as_index
    __len__ = conversions.length
    __iter__ = conversions.iterate
    __contains__ = conversions.contains
    __format__ = conversions.formatted
    __reduce__ = conversions.for_pickle
    __repr__ = printing.describe


name_methods(Tensor)
