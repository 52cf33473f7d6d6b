"""A tensor library built on the learner's parts. Every `parts.ask` and `parts.call` runs a function from the lessons.

NumPy does the arithmetic, on contiguous blocks of equal shape. Which elements those are, in what order the steps of
a scan run, and how gradients travel back is up to the parts. `derived.py` builds the other operations from these.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from math import prod
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

from tensorkata.compat.keywords import also_spelt, names_sizes, takes_axis
from tensorkata_course.capstone import derived
from tensorkata_course.capstone.parts import Array, Parts, Shape, integers

# From the gradient of a result to the gradients of its inputs.
Rule = Callable[[Array], Iterable[Array]]
NO_WRITES = "This lesson's tensors are never written to. Make a new one, as in x = x + y."


class MiniTensor:
    """A flat storage and a layout. It is never written to, and is its own node in the graph."""

    __array_ufunc__ = None  # NumPy would compute behind the graph's back

    def __init__(self, parts: Parts, storage: Array, shape: Iterable[int], strides: Iterable[int], offset: int) -> None:
        self.parts, self.storage, self.shape, self.offset = parts, storage, integers(shape), int(offset)
        # A part may give any stride to an axis of size 1.
        self.strides = integers(1 if size == 1 else stride for size, stride in zip(self.shape, strides, strict=True))
        self.inputs: list[MiniTensor] = []
        self.rule: Rule = lambda grad: []
        self.grad: Array | None = None

    def __repr__(self) -> str:
        return f"tensor({self.numpy().round(4).tolist()})"

    if not TYPE_CHECKING:  # or a type checker would accept any name

        def __getattr__(self, name: str) -> NoReturn:
            message = f"'MiniTensor' object has no attribute '{name}'"
            raise AttributeError(message if name.startswith("_") else f"{message}. {_instead_of(name)}")

    def __setitem__(self, key: Any, value: Any) -> NoReturn:
        raise TypeError(NO_WRITES)

    def __tensorkata_function__(self, name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        """`tk.tanh(x)` comes here, and becomes `x.tanh()`."""
        if name in FUNCTIONS:
            return FUNCTIONS[name](*args, **kwargs)
        if not hasattr(self, name):
            raise TypeError(f"tk.{name} does not take a MiniTensor. {_instead_of(name)}")
        first, *rest = args or [kwargs.pop("input", self)]
        return getattr(self._operand(first), name)(*rest, **kwargs)

    def _made_from(self, inputs: Sequence[MiniTensor], rule: Rule) -> MiniTensor:
        self.inputs, self.rule = list(inputs), rule
        return self

    def _fresh(self, values: Any) -> MiniTensor:
        return from_values(self.parts, values)

    def _operand(self, value: MiniTensor | float) -> MiniTensor:
        if isinstance(value, MiniTensor):
            return value
        if np.size(value) != 1:
            raise TypeError(
                f"expected a MiniTensor or a number, not {type(value).__name__}. Make one with tensor(...)."
            )
        return self._fresh(float(value))

    def _mapped(self, values: Array, slopes: Array) -> MiniTensor:
        return self._fresh(values)._made_from([self], lambda grad: [grad * slopes])

    def _view(self, shape: Iterable[int], strides: Iterable[int], offset: int, rule: Rule) -> MiniTensor:
        return MiniTensor(self.parts, self.storage, shape, strides, offset)._made_from([self], rule)

    # ---- Reading

    @property
    def ndim(self) -> int:
        return len(self.shape)

    def numel(self) -> int:
        return prod(self.shape)

    def __len__(self) -> int:
        return self.shape[0]

    def is_contiguous(self) -> bool:
        return bool(self.parts.ask("is_contiguous", self.shape, self.strides))

    def contiguous(self) -> MiniTensor:
        if self.is_contiguous():
            return self
        positions = self.parts.positions(self.shape, self.strides, self.offset)
        return self._fresh(self.storage[positions].reshape(self.shape))._made_from([self], lambda grad: [grad])

    @cached_property
    def _block(self) -> Array:
        if not self.is_contiguous():
            raise RuntimeError(f"expected a contiguous tensor, but got shape {self.shape} and strides {self.strides}")
        return self.storage[self.offset : self.offset + self.numel()].reshape(self.shape)

    def numpy(self) -> Array:
        return self.contiguous()._block

    def tolist(self) -> Any:
        return self.numpy().tolist()

    def item(self) -> float:
        return self.numpy().item()

    def __format__(self, spec: str) -> str:
        return format(self.item(), spec) if spec else repr(self)

    # ---- Views

    @names_sizes
    def permute(self, *dims: Any) -> MiniTensor:
        order = tuple(range(self.ndim)[axis] for axis in _sizes(dims))
        if sorted(order) != list(range(self.ndim)):
            raise RuntimeError(f"permute needs each of the {self.ndim} axes once, but got {order}")
        shape, strides = ([values[axis] for axis in order] for values in (self.shape, self.strides))
        return self._view(shape, strides, self.offset, lambda grad: [self.parts.call("permute_backward", grad, order)])

    @also_spelt(dim0="first", dim1="second")
    def transpose(self, first: int, second: int) -> MiniTensor:
        order = list(range(self.ndim))
        order[first], order[second] = order[second], order[first]
        return self.permute(order)

    def _viewed(self, sizes: Sequence[Any]) -> MiniTensor | None:
        shape = integers(self.parts.ask("infer_shape", self.numel(), _sizes(sizes)))
        strides = self.parts.ask("view_strides", self.shape, self.strides, shape)
        if strides is None:
            return None
        return self._view(shape, strides, self.offset, lambda grad: [grad.reshape(self.shape)])

    def view(self, *sizes: Any) -> MiniTensor:
        if (viewed := self._viewed(sizes)) is None:
            raise RuntimeError("view size is not compatible with input tensor's size and stride")
        return viewed

    @names_sizes
    def reshape(self, *shape: Any) -> MiniTensor:
        viewed = self._viewed(shape)
        return self.contiguous().view(*shape) if viewed is None else viewed

    def flatten(self, start_dim: int = 0, end_dim: int = -1) -> MiniTensor:
        axes = range(max(self.ndim, 1))
        first, last = axes[start_dim], axes[end_dim]
        if first > last:
            raise RuntimeError("flatten() has invalid args: start_dim cannot come after end_dim")
        return self.reshape(*self.shape[:first], -1, *self.shape[last + 1 :])

    @also_spelt(dim="axis")
    def unsqueeze(self, axis: int) -> MiniTensor:
        axis = range(self.ndim + 1)[axis]
        return self.view(*self.shape[:axis], 1, *self.shape[axis:])

    @also_spelt(dim="axis")
    def squeeze(self, axis: int | None = None) -> MiniTensor:
        chosen = range(self.ndim) if axis is None else [range(self.ndim)[axis]]
        return self.view([size for at, size in enumerate(self.shape) if size != 1 or at not in chosen])

    def _sliced(self, axis: int, kept: range) -> MiniTensor:
        if not kept or kept.step < 0:
            raise ValueError("a slice must keep at least one element, and its step must be positive")

        def rule(grad: Array) -> list[Array]:
            whole = np.zeros(self.shape)
            whole.swapaxes(0, axis)[kept] = grad.swapaxes(0, axis)
            return [whole]

        layout = (self.shape, self.strides, self.offset)
        shape, strides, offset = self.parts.ask("slice_axis", *layout, axis, kept.start, kept.stop, kept.step)
        return self._view(shape, strides, offset, rule)

    def __getitem__(self, key: Any) -> MiniTensor:
        result, axis = self, 0
        for item in derived.index_items(key, self.ndim):
            if item is None:
                result, axis = result.unsqueeze(axis), axis + 1
            elif isinstance(kept := range(result.shape[axis])[item], range):
                result, axis = result._sliced(axis, kept), axis + 1
            else:
                result = result._sliced(axis, range(kept, kept + 1)).squeeze(axis)
        return result

    def __iter__(self) -> Iterator[MiniTensor]:
        return (self[index] for index in range(len(self)))

    def _expanded(self, shape: Shape) -> MiniTensor:
        if shape == self.shape:
            return self
        strides = self.parts.ask("expand_strides", self.shape, self.strides, shape)
        return self._view(shape, strides, self.offset, lambda grad: [self.parts.call("sum_to_shape", grad, self.shape)])

    # ---- Arithmetic

    def _broadcast(self, other: MiniTensor | float) -> tuple[MiniTensor, MiniTensor]:
        other = self._operand(other)
        shape = integers(self.parts.ask("broadcast_shapes", self.shape, other.shape))
        return self._expanded(shape).contiguous(), other._expanded(shape).contiguous()

    def __add__(self, other: MiniTensor | float) -> MiniTensor:
        a, b = self._broadcast(other)
        return self._fresh(a.numpy() + b.numpy())._made_from([a, b], lambda grad: [grad, grad])

    def __mul__(self, other: MiniTensor | float) -> MiniTensor:
        a, b = self._broadcast(other)
        x, y = a.numpy(), b.numpy()
        return self._fresh(x * y)._made_from([a, b], lambda grad: [grad * y, grad * x])

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> MiniTensor:
        return self._fresh(-self.numpy())._made_from([self], lambda grad: [-grad])

    def __sub__(self, other: MiniTensor | float) -> MiniTensor:
        return self + -other

    def __rsub__(self, other: float) -> MiniTensor:
        return -self + other

    def __truediv__(self, other: MiniTensor | float) -> MiniTensor:
        return self * other**-1.0

    def __rtruediv__(self, other: float) -> MiniTensor:
        return self**-1.0 * other

    def __pow__(self, power: float) -> MiniTensor:
        if isinstance(power, MiniTensor):
            raise TypeError("the exponent of a MiniTensor must be a number")
        x = self.numpy()
        return self._fresh(x**power)._made_from([self], lambda grad: [grad * power * x ** (power - 1)])

    def _matrix_product(self, other: MiniTensor) -> MiniTensor:
        a, b = self.numpy(), other.numpy()
        return self._fresh(a @ b)._made_from([self, other], lambda grad: self.parts.call("matmul_backward", grad, a, b))

    def tanh(self) -> MiniTensor:
        y = np.tanh(self.numpy())
        return self._mapped(y, 1 - y * y)

    def sigmoid(self) -> MiniTensor:
        y = (1 + np.tanh(self.numpy() / 2)) / 2  # 1 / (1 + exp(-x)), but it cannot overflow
        return self._fresh(y)._made_from([self], lambda grad: [grad * y * (1 - y)])

    @takes_axis
    def sum(self, dim: int | Sequence[int] | None = None, keepdim: bool = False) -> MiniTensor:
        axes = None if dim is None else _sizes([dim]) or None
        kept = self.numpy().sum(axes, keepdims=True)
        total = self._fresh(kept if keepdim else kept.squeeze(axes))
        return total._made_from([self], lambda grad: [np.full(self.shape, grad.reshape(kept.shape))])

    # ---- Built from the above

    size, dim, stride, storage_offset = derived.size, derived.dim, derived.stride, derived.storage_offset
    clone, detach = derived.same, derived.detach
    t, T, mT = derived.t, property(derived.reversed_axes), property(derived.last_two_swapped)
    swapaxes, movedim, moveaxis = derived.swapaxes, derived.movedim, derived.movedim
    view_as, reshape_as, ravel = derived.view_as, derived.reshape_as, derived.ravel
    expand, broadcast_to, expand_as = derived.expand, derived.expand, derived.expand_as
    select, narrow, unbind = derived.select, derived.narrow, derived.unbind
    split, chunk = derived.split, derived.chunk
    add, sub, mul, div, neg, pow = derived.add, derived.sub, __mul__, __truediv__, __neg__, derived.power
    square, sqrt, abs, __abs__, relu = derived.square, derived.sqrt, derived.absolute, derived.absolute, derived.relu
    exp, log, sin, cos, __rpow__ = derived.exp, derived.log, derived.sin, derived.cos, derived.as_exponent
    __matmul__, matmul = derived.matmul, derived.matmul
    mm, mv, bmm, dot = derived.mm, derived.mv, derived.bmm, derived.dot
    mean, norm = derived.mean, derived.norm

    # ---- Backward

    def backward(self) -> None:
        """Set `grad`, as a NumPy array, on every tensor that this one number was made from and that has no inputs."""
        if self.numel() != 1:
            raise RuntimeError("grad can be implicitly created only for scalar outputs")
        grads: dict[MiniTensor, Array] = {self: np.ones(self.shape)}
        for node in self.parts.call("backward_order", self):
            if node not in grads:
                raise RuntimeError("backward reached a node that has no gradient waiting for it")
            grad = np.asarray(grads.pop(node))
            if grad.shape != node.shape:
                raise RuntimeError(f"a tensor of shape {node.shape} got a gradient of shape {grad.shape}")
            if not node.inputs:
                node.grad = grad
            for source, share in zip(node.inputs, node.rule(grad), strict=True):
                grads[source] = grads[source] + share if source in grads else share

    # Last, because below this line `float` would no longer mean the type.
    float = double = derived.same


def _sizes(given: Sequence[Any]) -> Shape:
    """`f(2, 3)` and `f((2, 3))` mean the same."""
    return integers(given[0] if len(given) == 1 and isinstance(given[0], tuple | list) else given)


def _instead_of(name: str) -> str:
    if name.endswith("_"):
        return NO_WRITES
    names = [name for name in vars(MiniTensor) if not name.startswith("_")]
    return f"It has {', '.join(sorted(names, key=str.lower))}."


def from_values(parts: Parts, values: Any) -> MiniTensor:
    array = np.array(values, dtype=np.float64)
    return MiniTensor(parts, array.ravel(), array.shape, parts.ask("contiguous_strides", array.shape), 0)


def tensor(values: Any) -> MiniTensor:
    """A tensor whose parts are all borrowed, so that an exercise can be tried without the earlier notebooks."""
    return from_values(Parts({}), values)


def scan(fn: Callable[[MiniTensor, MiniTensor], MiniTensor], elems: MiniTensor, initializer: MiniTensor) -> MiniTensor:
    """Every carry of `carry = fn(carry, x)` along the first axis of `elems`, stacked."""
    carries = elems.parts.call("scan_list", fn, list(elems), initializer)
    return from_values(elems.parts, [carry.numpy() for carry in carries])._made_from(carries, list)


def _tk_scan(fn: Any, elems: MiniTensor, initializer: Any = None, reverse: bool = False) -> MiniTensor:
    if not isinstance(elems, MiniTensor):
        raise TypeError("tk.scan takes one MiniTensor as elems, and no structure of them")
    start = None if initializer is None else elems._operand(initializer)
    return derived.stack(elems.parts.call("scan_list", fn, list(elems), start, reverse))


# The functions of `tk` that are not methods.
FUNCTIONS: dict[str, Callable[..., MiniTensor]] = {
    "cat": derived.cat,
    "concat": derived.cat,
    "concatenate": derived.cat,
    "stack": derived.stack,
    "hstack": derived.hstack,
    "vstack": derived.vstack,
    "einsum": derived.einsum,
    "scan": _tk_scan,
    "zeros_like": lambda x: x._fresh(np.zeros(x.shape)),
    "ones_like": lambda x: x._fresh(np.ones(x.shape)),
}
