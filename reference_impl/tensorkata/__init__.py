"""A small tensor library to be read, with PyTorch's spelling and TensorFlow's scan: `import tensorkata as tk`."""

# First, because it imports the operations, which refer back to it only when they run.
from .core import Tensor

# isort: split
from . import autograd, broadcasting, creation, layout, structures
from .autograd.finite_differences import gradcheck
from .autograd.function import Function
from .autograd.grad_mode import enable_grad, is_grad_enabled, no_grad
from .backward import backward_order
from .broadcasting import broadcast_shapes, sum_to_shape
from .compat.methods import as_function as _as_function
from .creation import arange, eye, from_numpy, full, linspace, ones, tensor, zeros
from .dtypes import bool_ as bool
from .dtypes import dtype, float32, float64, int64
from .ops.arithmetic import add, div, mul, pow, sub
from .ops.comparisons import allclose, equal, maximum, minimum, where
from .ops.expanding import atleast_1d, broadcast_tensors, meshgrid
from .ops.joining import cat, stack
from .ops.matrices import matmul
from .ops.sampling import manual_seed, rand, randint, randn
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
zeros_like = _as_function(creation.zeros_like)
ones_like = _as_function(creation.ones_like)

__all__ = [
    "Function",
    "StructureError",
    "Tensor",
    "abs",
    "add",
    "all",
    "allclose",
    "any",
    "arange",
    "argmax",
    "argmin",
    "as_strided",
    "associative_scan",
    "atleast_1d",
    "autograd",
    "backward_order",
    "bool",
    "broadcast_shapes",
    "broadcast_tensors",
    "broadcast_to",
    "broadcasting",
    "cat",
    "clone",
    "cos",
    "diagonal",
    "div",
    "dtype",
    "enable_grad",
    "equal",
    "exp",
    "eye",
    "flatten",
    "float32",
    "float64",
    "from_numpy",
    "full",
    "gradcheck",
    "int64",
    "is_grad_enabled",
    "layout",
    "linspace",
    "log",
    "manual_seed",
    "map_fn",
    "matmul",
    "max",
    "maximum",
    "mean",
    "meshgrid",
    "min",
    "minimum",
    "mul",
    "narrow",
    "neg",
    "no_grad",
    "ones",
    "ones_like",
    "permute",
    "pow",
    "rand",
    "randint",
    "randn",
    "relu",
    "reshape",
    "scan",
    "scan_list",
    "sigmoid",
    "sin",
    "sqrt",
    "square",
    "squeeze",
    "stack",
    "structures",
    "sub",
    "sum",
    "sum_to_shape",
    "t",
    "tanh",
    "tensor",
    "transpose",
    "unbind",
    "unsqueeze",
    "where",
    "zeros",
    "zeros_like",
]
