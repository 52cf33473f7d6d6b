"""A small tensor library to be read, with PyTorch's spelling and TensorFlow's scan: `import tensorkata as tk`."""

import sys as _sys
from math import e, inf, nan, pi
from typing import TYPE_CHECKING as _TYPE_CHECKING

# First, because it imports the operations, which refer back to it only when they run.
from .core import Tensor

# isort: split
from . import autograd, broadcasting, creation, layout, structures
from .autograd.finite_differences import gradcheck
from .autograd.function import Function
from .autograd.grad_mode import enable_grad, is_grad_enabled, no_grad, set_grad_enabled
from .backward import backward_order
from .broadcasting import broadcast_shapes, sum_to_shape
from .compat import left_out as _left_out
from .compat.methods import as_function as _as_function
from .compat.synonyms import concat, concatenate, finfo, hstack, is_tensor, vstack
from .creation import arange, eye, from_numpy, full, linspace, ones, tensor, zeros
from .dtypes import bool_ as bool
from .dtypes import dtype, float32, float64, int64
from .ops import making as _making
from .ops import sampling as _sampling
from .ops.arithmetic import add, div, mul, pow, sub
from .ops.comparisons import allclose, equal, maximum, minimum, where
from .ops.einsum import einsum
from .ops.expanding import atleast_1d, broadcast_tensors, meshgrid
from .ops.joining import cat, stack
from .ops.making import as_tensor, empty
from .ops.matrices import matmul
from .ops.sampling import manual_seed, rand, randint, randn, randperm
from .scans import associative_scan, map_fn, scan, scan_list
from .structures import StructureError

# isort: split
from .compat import old_names as _old_names  # noqa: F401

reshape = _as_function(Tensor.reshape)
flatten = _as_function(Tensor.flatten)
squeeze = _as_function(Tensor.squeeze)
unsqueeze = _as_function(Tensor.unsqueeze)
permute = _as_function(Tensor.permute)
transpose = _as_function(Tensor.transpose)
t = _as_function(Tensor.t)
narrow = _as_function(Tensor.narrow)
unbind = _as_function(Tensor.unbind)
diagonal = _as_function(Tensor.diagonal)
as_strided = _as_function(Tensor.as_strided)
broadcast_to = _as_function(Tensor.broadcast_to)
clone = _as_function(Tensor.clone)
neg = _as_function(Tensor.neg)
square = _as_function(Tensor.square)
exp = _as_function(Tensor.exp)
log = _as_function(Tensor.log)
sqrt = _as_function(Tensor.sqrt)
sin = _as_function(Tensor.sin)
cos = _as_function(Tensor.cos)
tanh = _as_function(Tensor.tanh)
sigmoid = _as_function(Tensor.sigmoid)
relu = _as_function(Tensor.relu)
mean = _as_function(Tensor.mean)
argmax = _as_function(Tensor.argmax)
argmin = _as_function(Tensor.argmin)
abs = _as_function(Tensor.abs)
sum = _as_function(Tensor.sum)
max = _as_function(Tensor.max)
min = _as_function(Tensor.min)
any = _as_function(Tensor.any)
all = _as_function(Tensor.all)
unflatten = _as_function(Tensor.unflatten)
movedim = _as_function(Tensor.movedim)
select = _as_function(Tensor.select)
split = _as_function(Tensor.split)
chunk = _as_function(Tensor.chunk)
flip = _as_function(Tensor.flip)
roll = _as_function(Tensor.roll)
tile = _as_function(Tensor.tile)
repeat_interleave = _as_function(Tensor.repeat_interleave)
gather = _as_function(Tensor.gather)
scatter = _as_function(Tensor.scatter)
scatter_add = _as_function(Tensor.scatter_add)
index_select = _as_function(Tensor.index_select)
index_add = _as_function(Tensor.index_add)
take_along_dim = _as_function(Tensor.take_along_dim)
nonzero = _as_function(Tensor.nonzero)
masked_select = _as_function(Tensor.masked_select)
masked_fill = _as_function(Tensor.masked_fill)
mm = _as_function(Tensor.mm)
bmm = _as_function(Tensor.bmm)
mv = _as_function(Tensor.mv)
dot = _as_function(Tensor.dot)
outer = _as_function(Tensor.outer)
tril = _as_function(Tensor.tril)
triu = _as_function(Tensor.triu)
diag = _as_function(Tensor.diag)
trace = _as_function(Tensor.trace)
log2 = _as_function(Tensor.log2)
log1p = _as_function(Tensor.log1p)
expm1 = _as_function(Tensor.expm1)
reciprocal = _as_function(Tensor.reciprocal)
rsqrt = _as_function(Tensor.rsqrt)
floor = _as_function(Tensor.floor)
ceil = _as_function(Tensor.ceil)
round = _as_function(Tensor.round)
sign = _as_function(Tensor.sign)
clamp = _as_function(Tensor.clamp)
clamp_min = _as_function(Tensor.clamp_min)
clamp_max = _as_function(Tensor.clamp_max)
var = _as_function(Tensor.var)
std = _as_function(Tensor.std)
norm = _as_function(Tensor.norm)
amax = _as_function(Tensor.amax)
amin = _as_function(Tensor.amin)
count_nonzero = _as_function(Tensor.count_nonzero)
cumsum = _as_function(Tensor.cumsum)
cumprod = _as_function(Tensor.cumprod)
prod = _as_function(Tensor.prod)
cummax = _as_function(Tensor.cummax)
cummin = _as_function(Tensor.cummin)
diff = _as_function(Tensor.diff)
sort = _as_function(Tensor.sort)
argsort = _as_function(Tensor.argsort)
topk = _as_function(Tensor.topk)
log_softmax = _as_function(Tensor.log_softmax)
logsumexp = _as_function(Tensor.logsumexp)
logaddexp = _as_function(Tensor.logaddexp)
softmax = _as_function(Tensor.softmax)
isnan = _as_function(Tensor.isnan)
isinf = _as_function(Tensor.isinf)
isfinite = _as_function(Tensor.isfinite)
isclose = _as_function(Tensor.isclose)
nan_to_num = _as_function(Tensor.nan_to_num)
logical_not = _as_function(Tensor.logical_not)
logical_and = _as_function(Tensor.logical_and)
logical_or = _as_function(Tensor.logical_or)
logical_xor = _as_function(Tensor.logical_xor)
clip = _as_function(Tensor.clip)
swapaxes = _as_function(Tensor.swapaxes)
moveaxis = _as_function(Tensor.moveaxis)
is_floating_point = _as_function(Tensor.is_floating_point)
multinomial = _as_function(Tensor.multinomial)
remainder = _as_function(Tensor.remainder)
floor_divide = _as_function(Tensor.floor_divide)
eq = _as_function(Tensor.eq)
ne = _as_function(Tensor.ne)
lt = _as_function(Tensor.lt)
le = _as_function(Tensor.le)
gt = _as_function(Tensor.gt)
ge = _as_function(Tensor.ge)
numel = _as_function(Tensor.numel)
detach = _as_function(Tensor.detach)
zeros_like = _as_function(creation.zeros_like)
ones_like = _as_function(creation.ones_like)
empty_like = _as_function(_making.empty_like)
full_like = _as_function(_making.full_like)
rand_like = _as_function(_sampling.rand_like)
randn_like = _as_function(_sampling.randn_like)

Size = tuple  # a shape is a plain tuple
float, double, long, int = float32, float64, int64, int64

if not _TYPE_CHECKING:  # or a type checker would accept any name
    __getattr__ = _left_out.module_attribute
_sys.meta_path.append(_left_out.Imports)

__all__ = [
    "Function", "Size", "StructureError", "Tensor", "abs", "add", "all", "allclose", "amax", "amin", "any", "arange",
    "argmax", "argmin", "argsort", "as_strided", "as_tensor", "associative_scan", "atleast_1d", "autograd",
    "backward_order", "bmm", "bool", "broadcast_shapes", "broadcast_tensors", "broadcast_to", "broadcasting", "cat",
    "ceil", "chunk", "clamp", "clamp_max", "clamp_min", "clip", "clone", "concat", "concatenate", "cos",
    "count_nonzero", "cummax", "cummin", "cumprod", "cumsum", "detach", "diag", "diagonal", "diff", "div", "dot",
    "double", "dtype", "e", "einsum", "empty", "empty_like", "enable_grad", "eq", "equal", "exp", "expm1", "eye",
    "finfo", "flatten", "flip", "float", "float32", "float64", "floor", "floor_divide", "from_numpy", "full",
    "full_like", "gather", "ge", "gradcheck", "gt", "hstack", "index_add", "index_select", "inf", "int", "int64",
    "is_floating_point", "is_grad_enabled", "is_tensor", "isclose", "isfinite", "isinf", "isnan", "layout", "le",
    "linspace", "log", "log1p", "log2", "log_softmax", "logaddexp", "logical_and", "logical_not", "logical_or",
    "logical_xor", "logsumexp", "long", "lt", "manual_seed", "map_fn", "masked_fill", "masked_select", "matmul", "max",
    "maximum", "mean", "meshgrid", "min", "minimum", "mm", "moveaxis", "movedim", "mul", "multinomial", "mv", "nan",
    "nan_to_num", "narrow", "ne", "neg", "no_grad", "nonzero", "norm", "numel", "ones", "ones_like", "outer", "permute",
    "pi", "pow", "prod", "rand", "rand_like", "randint", "randn", "randn_like", "randperm", "reciprocal", "relu",
    "remainder", "repeat_interleave", "reshape", "roll", "round", "rsqrt", "scan", "scan_list", "scatter",
    "scatter_add", "select", "set_grad_enabled", "sigmoid", "sign", "sin", "softmax", "sort", "split", "sqrt", "square",
    "squeeze", "stack", "std", "structures", "sub", "sum", "sum_to_shape", "swapaxes", "t", "take_along_dim", "tanh",
    "tensor", "tile", "topk", "trace", "transpose", "tril", "triu", "unbind", "unflatten", "unsqueeze", "var", "vstack",
    "where", "zeros", "zeros_like",
]  # fmt: skip
