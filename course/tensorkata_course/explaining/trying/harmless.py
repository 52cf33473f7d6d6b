"""The library functions that may be called on stand-ins: they touch no file, setting or random state."""

import copy
from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np

import tensorkata as tk

LIBRARIES = ("numpy", "torch", "tensorkata", "jax", "jaxlib", "tensorflow")
BUILTINS = (abs, bool, float, int, len, list, max, min, range, slice, sum, tuple)
ATTRIBUTES = {"T", "at", "data", "device", "dtype", "grad", "imag", "mT", "ndim", "real", "shape", "size"}
_FUNCTIONS = """
    arange array as_tensor asarray ascontiguousarray constant convert_to_tensor empty empty_like eye fill from_numpy
    frombuffer full full_like identity linspace new_ones new_zeros ones ones_like tensor zeros zeros_like
    astype bool cast clone contiguous copy cpu detach double float half int item long numpy to tolist type type_as
    dim numel size stride
    as_strided atleast_1d atleast_2d broadcast_to diag diagonal expand expand_as expand_dims flatten flip
    matrix_transpose moveaxis movedim narrow pad permute ravel repeat repeat_interleave reshape reshape_as roll
    sliding_window_view squeeze swapaxes t tile transpose tril triu unflatten unfold unsqueeze view view_as
    append cat chunk column_stack concat concatenate dstack hstack split stack unbind vstack
    boolean_mask gather index_select masked_fill masked_select nonzero one_hot scatter set take take_along_axis where
    index_add index_put scatter_add take_along_dim cdist cummax cummin cumprod lerp nan_to_num rsqrt trace
    abs add allclose clamp clip cos div divide eq equal exp ge gt isclose le log log_softmax logical_and logical_or lt
    maximum minimum mul multiply ne neg pow relu round sigmoid sin softmax sqrt square sub subtract tanh
    all amax amin any argmax argmin argsort cumsum logsumexp max mean median min norm prod sort std sum topk var
    reduce_all reduce_any reduce_max reduce_mean reduce_min reduce_sum
    addmm bmm dot einsum inner linear matmul mm mv outer tensordot
    avg_pool2d conv1d conv2d conv3d gelu interpolate layer_norm leaky_relu max_pool2d normalize
    binary_cross_entropy binary_cross_entropy_with_logits cross_entropy huber_loss kl_div l1_loss mse_loss nll_loss
    sigmoid_cross_entropy_with_logits smooth_l1_loss
    backward grad no_grad scan
"""
FUNCTIONS = set(_FUNCTIONS.split())
# None of these changes a shape, which the line would already have done to the user's tensor.
IN_PLACE = {
    "add_",
    "clamp_",
    "copy_",
    "div_",
    "fill_",
    "index_add_",
    "masked_fill_",
    "mul_",
    "pow_",
    "requires_grad_",
    "scatter_",
    "scatter_add_",
    "sub_",
    "zero_",
}
NEVER_COPY = {"dim", "expand", "numel", "permute", "size", "squeeze", "swapaxes", "t", "transpose", "unsqueeze", "view"}
SHAPED_BY_VALUES = {"boolean_mask", "masked_select", "nonzero"}
RANDOM = {"choice", "dropout", "integers", "normal", "permutation", "rand", "rand_like", "randint", "randn"}
RANDOM |= {"randn_like", "random", "randperm", "standard_normal", "uniform"}
TK_RANDOM: dict[str, Callable[..., Any]] = {"rand": tk.ones, "randn": tk.ones}
TK_RANDOM |= {"rand_like": tk.ones_like, "randn_like": tk.ones_like}


def package_of(thing: Any) -> str:
    name = thing.__name__ if type(thing) is ModuleType else getattr(thing, "__module__", None)
    return str(name).partition(".")[0]


def is_harmless_method(name: str) -> bool:
    return name in FUNCTIONS or name in IN_PLACE


def harmless(function: Any) -> Callable[..., Any] | None:
    """`function` if it may be called, or one that gives the same shapes. The caller restores PyTorch's random state."""
    kind = type(function)
    if any(function is builtin for builtin in BUILTINS):
        return function  # type: ignore[no-any-return]
    if kind.__module__.partition(".")[0] not in ("builtins", "abc", *LIBRARIES):  # even reading its name might run code
        return None
    name = str(getattr(function, "__name__", "")).removesuffix("_v2")
    owner = getattr(function, "__self__", None)
    if type(owner) in (np.random.RandomState, np.random.Generator):
        return getattr(copy.deepcopy(owner), name) if name in RANDOM else None
    if kind is np.ufunc:
        return function if getattr(np, name, None) is function else None
    package = package_of(function)
    if package not in LIBRARIES or not (owner is None or isinstance(owner, ModuleType | type)):
        return None  # a bound method would act on the user's own object
    if name in RANDOM:
        return function if package == "torch" else TK_RANDOM.get(name) if package == "tensorkata" else None
    is_layer_class = isinstance(function, type) and function.__module__.startswith("torch.nn.modules.")
    return function if name in FUNCTIONS or is_layer_class else None
