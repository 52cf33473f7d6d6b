"""The Tensor: a storage, a layout to read it by, and a place in the graph.

The class holds that state and little else. Each operation is a plain function in the module of its subject, and the
lower half of the class is the index to them: `x.view(2, 3)` is `views.view(x, 2, 3)`.
"""

from __future__ import annotations

import builtins
from collections.abc import Callable
from typing import Any

from . import backward, dtypes, graph, indexing, layout, stride_tricks, views
from .compat import left_out, printing, synonyms
from .compat.arguments import existing_axis
from .compat.methods import adapt_methods, name_methods
from .graph import Node, node_of
from .ops import (
    arithmetic,
    comparisons,
    conversions,
    copies,
    detaching,
    elementwise,
    expanding,
    gathering,
    in_place,
    joining,
    logic,
    making,
    matrices,
    rearranging,
    reductions,
    rounding,
    running,
    sampling,
    softmax,
    sorting,
    statistics,
    writes,
)
from .storage import Storage, detach, layout_of, storage_of


def _reflected(operation: Callable[[Any, Any], Tensor]) -> Callable[[Tensor, Any], Tensor]:
    """For `2 - x`, Python calls `x.__rsub__(2)`, with the operands the other way round."""
    return lambda right, left: operation(left, right)


class Tensor(left_out.RefusesTheRest):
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
    def ndim(self) -> builtins.int:
        return self._array.ndim

    @property
    def dtype(self) -> dtypes.DType:
        return dtypes.FROM_NUMPY[self._array.dtype]

    def dim(self) -> builtins.int:
        return self._array.ndim

    def numel(self) -> builtins.int:
        return self._array.size

    def element_size(self) -> builtins.int:
        return self._array.itemsize

    def size(self, dim: builtins.int | None = None) -> Any:
        return self.shape if dim is None else self.shape[existing_axis(dim, self.ndim)]

    def stride(self, dim: builtins.int | None = None) -> Any:
        _, strides, _ = layout_of(self)
        return strides if dim is None else strides[existing_axis(dim, self.ndim)]

    def storage_offset(self) -> builtins.int:
        _, _, offset = layout_of(self)
        return offset

    def is_contiguous(self) -> builtins.bool:
        return layout.is_contiguous(self.shape, self.stride())

    def data_ptr(self) -> builtins.int:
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
    detach_ = detaching.detach_
    data = property(detaching.data, detaching.set_data)
    _version = property(detaching.version)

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

    # More views, and copies in another order

    view_as = rearranging.view_as
    reshape_as = rearranging.reshape_as
    expand_as = rearranging.expand_as
    unflatten = rearranging.unflatten
    movedim = rearranging.movedim
    select = rearranging.select
    split = rearranging.split
    chunk = rearranging.chunk
    flip = rearranging.flip
    roll = rearranging.roll
    repeat = rearranging.repeat
    tile = rearranging.tile
    repeat_interleave = rearranging.repeat_interleave

    # Listed positions

    gather = gathering.gather
    scatter = gathering.scatter
    scatter_add = gathering.scatter_add
    index_select = gathering.index_select
    index_add = gathering.index_add
    take_along_dim = gathering.take_along_dim
    nonzero = gathering.nonzero
    masked_select = gathering.masked_select
    masked_fill = gathering.masked_fill

    sort = sorting.sort
    argsort = sorting.argsort
    topk = sorting.topk
    median = sorting.median
    unique = sorting.unique
    bincount = sorting.bincount

    # Copies

    clone = copies.clone
    contiguous = copies.contiguous
    to = copies.to

    def bool(self) -> Tensor:
        return self.to(dtypes.bool_)

    def long(self) -> Tensor:
        return self.to(dtypes.int64)

    def int(self) -> Tensor:
        """There is no int32, so unlike in PyTorch this is `long`."""
        return self.to(dtypes.int64)

    def float(self) -> Tensor:
        return self.to(dtypes.float32)

    def double(self) -> Tensor:
        return self.to(dtypes.float64)

    new_zeros = making.new_zeros
    new_ones = making.new_ones
    new_full = making.new_full
    new_tensor = making.new_tensor
    multinomial = sampling.multinomial
    bernoulli = sampling.bernoulli

    # Arithmetic

    add = __add__ = arithmetic.add
    sub = __sub__ = arithmetic.sub
    mul = __mul__ = arithmetic.mul
    div = __truediv__ = arithmetic.div
    pow = __pow__ = arithmetic.pow
    neg = __neg__ = arithmetic.neg
    __pos__ = arithmetic.positive
    remainder = __mod__ = rounding.remainder
    floor_divide = __floordiv__ = rounding.floor_divide
    matmul = __matmul__ = matrices.matmul
    __radd__ = _reflected(arithmetic.add)
    __rsub__ = _reflected(arithmetic.sub)
    __rmul__ = _reflected(arithmetic.mul)
    __rtruediv__ = _reflected(arithmetic.div)
    __rpow__ = _reflected(arithmetic.pow)
    __rmod__ = _reflected(rounding.remainder)
    __rfloordiv__ = _reflected(rounding.floor_divide)
    __rmatmul__ = _reflected(matrices.matmul)
    square = arithmetic.square
    maximum = comparisons.maximum
    minimum = comparisons.minimum

    mm = matrices.mm
    bmm = matrices.bmm
    mv = matrices.mv
    dot = matrices.dot
    outer = matrices.outer
    tril = matrices.tril
    triu = matrices.triu
    diag = matrices.diag
    trace = matrices.trace

    abs = __abs__ = elementwise.abs
    exp = elementwise.exp
    log = elementwise.log
    sqrt = elementwise.sqrt
    sin = elementwise.sin
    cos = elementwise.cos
    tan = elementwise.tan
    tanh = elementwise.tanh
    sigmoid = elementwise.sigmoid
    relu = elementwise.relu
    log2 = elementwise.log2
    log1p = elementwise.log1p
    expm1 = elementwise.expm1
    reciprocal = elementwise.reciprocal
    rsqrt = elementwise.rsqrt

    floor = rounding.floor
    ceil = rounding.ceil
    round = rounding.round
    sign = rounding.sign
    clamp = rounding.clamp
    clamp_min = rounding.clamp_min
    clamp_max = rounding.clamp_max

    sum = reductions.sum
    mean = reductions.mean
    max = reductions.max
    min = reductions.min
    argmax = reductions.argmax
    argmin = reductions.argmin
    any = reductions.any
    all = reductions.all

    var = statistics.var
    std = statistics.std
    norm = statistics.norm
    amax = statistics.amax
    amin = statistics.amin
    count_nonzero = statistics.count_nonzero

    cumsum = running.cumsum
    cumprod = running.cumprod
    prod = running.prod
    cummax = running.cummax
    cummin = running.cummin
    diff = running.diff

    log_softmax = softmax.log_softmax
    logsumexp = softmax.logsumexp
    logaddexp = softmax.logaddexp
    softmax = softmax.softmax

    # Masks

    eq = __eq__ = comparisons.eq
    ne = __ne__ = comparisons.ne
    lt = __lt__ = comparisons.lt
    le = __le__ = comparisons.le
    gt = __gt__ = comparisons.gt
    ge = __ge__ = comparisons.ge
    __and__ = __rand__ = comparisons.bitwise_and
    __or__ = __ror__ = comparisons.bitwise_or
    __xor__ = __rxor__ = comparisons.bitwise_xor
    __invert__ = comparisons.invert
    __hash__ = object.__hash__  # `==` gives a mask, so a dictionary tells tensors apart by identity
    equal = comparisons.equal
    allclose = comparisons.allclose
    isnan = logic.isnan
    isinf = logic.isinf
    isfinite = logic.isfinite
    isclose = logic.isclose
    nan_to_num = logic.nan_to_num
    logical_not = logic.logical_not
    logical_and = logic.logical_and
    logical_or = logic.logical_or
    logical_xor = logic.logical_xor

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
    index_put_ = writes.index_put_
    remainder_ = __imod__ = in_place.remainder_
    floor_divide_ = __ifloordiv__ = in_place.floor_divide_
    clamp_ = in_place.clamp_
    neg_ = in_place.neg_
    abs_ = in_place.abs_
    log_ = in_place.log_
    addcmul_ = in_place.addcmul_
    addcdiv_ = in_place.addcdiv_
    relu_ = in_place.relu_
    exp_ = in_place.exp_
    sqrt_ = in_place.sqrt_
    tanh_ = in_place.tanh_
    sigmoid_ = in_place.sigmoid_
    tril_ = in_place.tril_
    triu_ = in_place.triu_
    fill_diagonal_ = in_place.fill_diagonal_
    masked_fill_ = in_place.masked_fill_
    scatter_ = in_place.scatter_
    scatter_add_ = in_place.scatter_add_
    index_add_ = in_place.index_add_
    uniform_ = in_place.uniform_
    normal_ = in_place.normal_
    t_ = in_place.t_
    squeeze_ = in_place.squeeze_
    unsqueeze_ = in_place.unsqueeze_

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

    # PyTorch's other names

    clip = synonyms.clip
    swapaxes = synonyms.swapaxes
    moveaxis = synonyms.moveaxis
    ravel = synonyms.ravel
    argwhere = synonyms.argwhere
    take = synonyms.take
    index_put = synonyms.index_put
    sum_to_size = synonyms.sum_to_size
    lerp = synonyms.lerp
    addcmul = synonyms.addcmul
    nansum = synonyms.nansum
    nanmean = synonyms.nanmean
    ndimension = synonyms.ndimension
    nelement = synonyms.nelement
    type = synonyms.type
    type_as = synonyms.type_as
    is_floating_point = synonyms.is_floating_point


name_methods(Tensor)
adapt_methods(Tensor)
