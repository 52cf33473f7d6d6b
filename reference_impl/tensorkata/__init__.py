"""A small tensor library to be read, with PyTorch's spelling and TensorFlow's scan: `import tensorkata as tk`."""

# ruff: noqa: F405
import sys as _sys
from math import e, inf, nan, pi
from typing import TYPE_CHECKING as _TYPE_CHECKING

# First, because it imports the operations, which refer back to it only when they run.
from .core import Tensor

# isort: split
from . import autograd, broadcasting, layout, structures
from .autograd.finite_differences import gradcheck
from .autograd.function import Function
from .autograd.grad_mode import enable_grad, inference_mode, is_grad_enabled, no_grad, set_grad_enabled
from .backward import backward_order
from .broadcasting import broadcast_shapes, sum_to_shape
from .compat import left_out as _left_out
from .compat import linalg
from .compat.functions import *  # noqa: F403
from .compat.synonyms import finfo, is_tensor
from .creation import arange, eye, from_numpy, full, linspace, ones, tensor, zeros
from .dtypes import bool_ as bool
from .dtypes import dtype, float32, float64, int64
from .ops.expanding import atleast_1d, broadcast_tensors, meshgrid
from .ops.making import as_tensor, empty
from .ops.sampling import manual_seed, normal, rand, randint, randn, randperm
from .scans import associative_scan, map_fn, scan, scan_list
from .structures import StructureError

# isort: split
from .compat import old_names as _old_names  # noqa: F401

Size: type = tuple  # a shape is a plain tuple
float, double, long, int = float32, float64, int64, int64

if not _TYPE_CHECKING:  # or a type checker would accept any name
    __getattr__ = _left_out.attributes_of(__name__)
_sys.modules[f"{__name__}.linalg"] = linalg
_sys.meta_path.append(_left_out.Imports)

# Without the types above and `round`: `from tensorkata import *` must not take `int(x)` from a program that works.
__all__ = [
    "Function", "Size", "StructureError", "Tensor", "abs", "add", "addcmul", "all", "allclose", "amax", "amin", "any",
    "arange", "argmax", "argmin", "argsort", "argwhere", "as_strided", "as_tensor", "associative_scan", "atleast_1d",
    "autograd", "backward_order", "bernoulli", "bincount", "bmm", "bool", "broadcast_shapes", "broadcast_tensors",
    "broadcast_to", "broadcasting", "cat", "cdist", "ceil", "chunk", "clamp", "clamp_max", "clamp_min", "clip", "clone",
    "concat", "concatenate", "cos", "count_nonzero", "cummax", "cummin", "cumprod", "cumsum", "detach", "diag",
    "diagonal", "diff", "div", "dot", "dtype", "e", "einsum", "empty", "empty_like", "enable_grad", "eq", "equal",
    "exp", "expm1", "eye", "finfo", "flatten", "flip", "float32", "float64", "floor", "floor_divide", "from_numpy",
    "full", "full_like", "gather", "ge", "gradcheck", "gt", "hstack", "index_add", "index_put", "index_select", "inf",
    "inference_mode", "int64", "is_floating_point", "is_grad_enabled", "is_tensor", "isclose", "isfinite", "isinf",
    "isnan", "layout", "le", "lerp", "linalg", "linspace", "log", "log1p", "log2", "log_softmax", "logaddexp",
    "logical_and", "logical_not", "logical_or", "logical_xor", "logsumexp", "lt", "manual_seed", "map_fn",
    "masked_fill", "masked_select", "matmul", "max", "maximum", "mean", "median", "meshgrid", "min", "minimum", "mm",
    "moveaxis", "movedim", "mul", "multinomial", "mv", "nan", "nan_to_num", "nanmean", "nansum", "narrow", "ne", "neg",
    "no_grad", "nonzero", "norm", "normal", "numel", "ones", "ones_like", "outer", "permute", "pi", "pow", "prod",
    "rand", "rand_like", "randint", "randn", "randn_like", "randperm", "ravel", "reciprocal", "relu", "remainder",
    "repeat_interleave", "reshape", "roll", "rsqrt", "scan", "scan_list", "scatter", "scatter_add", "select",
    "set_grad_enabled", "sigmoid", "sign", "sin", "softmax", "sort", "split", "sqrt", "square", "squeeze", "stack",
    "std", "std_mean", "structures", "sub", "sum", "sum_to_shape", "swapaxes", "t", "take", "take_along_dim", "tan",
    "tanh", "tensor", "tile", "topk", "trace", "transpose", "tril", "triu", "unbind", "unflatten", "unique",
    "unsqueeze", "var", "var_mean", "vstack", "where", "zeros", "zeros_like",
]  # fmt: skip
