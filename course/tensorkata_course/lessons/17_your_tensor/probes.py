"""A working `Tensor`, built on the reference's layouts. Each step of the learner's is tried with its other methods.

What it computes are floats, for which an answer's whole numbers pass too.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from math import prod
from operator import add, mul, sub
from typing import Any

import numpy as np

from tensorkata import backward_order, broadcasting, layout
from tensorkata_grader import Outcome


def lacks_an_attribute(outcome: Outcome) -> bool:
    return any("'Tensor' object has no attribute" in str(value) for value in outcome.value.values())


def is_not_a_tuple(outcome: Outcome) -> bool:
    return any(value is False for source, value in outcome.value.items() if source.startswith("isinstance"))


def has_a_number_for_a_share(outcome: Outcome) -> bool:
    return outcome.message in (f"'{kind}' object has no attribute 'sum_to'" for kind in ("int", "float"))


def has_a_rule_out_of_place(outcome: Outcome) -> bool:
    signs = ("'function' object has no attribute 'inputs'", "cannot unpack non-iterable function object")
    return outcome.message in signs


def _indices(shape: Sequence[int]) -> Iterator[tuple[int, ...]]:
    return product(*map(range, shape))


def _position(x: Any, index: Any) -> int:
    return layout.storage_index((index,) if isinstance(index, int) else index, x.strides, x.offset)


def _arithmetic(x: Any, other: Any, fn: Callable[[Any, Any], Any], *rules: Callable[[Any, Any], Any]) -> Any:
    """Each rule takes the gradient and the other operand."""
    y = type(x)([other], ()) if isinstance(other, int | float) else other
    result = x.combine(y, fn)
    result.rules = [(x, lambda grad: rules[0](grad, y)), (y, lambda grad: rules[1](grad, x))]
    return result


def _passed_on(grad: Any, other: Any) -> Any:
    return grad


def _negated(grad: Any, other: Any) -> Any:
    return grad * -1


class Tensor:
    def __init__(self, storage: list[Any], shape: Sequence[int], strides: Any = None, offset: int = 0) -> None:
        self.storage, self.shape, self.offset = storage, tuple(shape), offset
        self.strides = layout.contiguous_strides(self.shape) if strides is None else tuple(strides)
        self.grad: Any = None
        self.rules: list[Any] = []

    def __repr__(self) -> str:
        fields = (getattr(self, name, "?") for name in ("storage", "shape", "strides", "offset"))
        return f"Tensor({', '.join(map(str, fields))})"

    def __getitem__(self, index: Any) -> Any:
        return self.storage[_position(self, index)]

    def __setitem__(self, index: Any, value: Any) -> None:
        self.storage[_position(self, index)] = value

    def values(self) -> list[Any]:
        return [self.storage[_position(self, index)] for index in _indices(self.shape)]

    def stretch(self, shape: Sequence[int]) -> Any:
        broadcasting.stretched_axes(self.shape, shape)  # it refuses what does not fit
        strides = broadcasting.expand_strides(self.shape, self.strides, shape)
        return type(self)(self.storage, shape, strides, self.offset)

    def combine(self, other: Any, fn: Callable[[Any, Any], Any]) -> Any:
        shape = broadcasting.broadcast_shapes(self.shape, other.shape)
        left, right = (x.values() if x.shape == shape else x.stretch(shape).values() for x in (self, other))
        return type(self)(list(map(float, map(fn, left, right))), shape)

    def sum_to(self, shape: Sequence[int]) -> Any:
        if tuple(shape) == self.shape:
            return type(self)(list(map(float, self.values())), shape)
        summed = broadcasting.sum_to_shape(np.reshape(self.values(), self.shape), shape)
        return type(self)(summed.ravel().astype(float).tolist(), shape)

    def __add__(self, other: Any) -> Any:
        return _arithmetic(self, other, add, _passed_on, _passed_on)

    def __mul__(self, other: Any) -> Any:
        return _arithmetic(self, other, mul, mul, mul)

    def __sub__(self, other: Any) -> Any:
        return _arithmetic(self, other, sub, _passed_on, _negated)

    def __rsub__(self, other: Any) -> Any:
        return _arithmetic(self, other, lambda a, b: b - a, _negated, _passed_on)

    def __neg__(self) -> Any:
        return self * -1

    def __radd__(self, other: Any) -> Any:
        return self + other

    def __rmul__(self, other: Any) -> Any:
        return self * other

    def sum(self) -> Any:
        result = type(self)([float(sum(self.values()))], ())
        result.rules = [(self, lambda grad: grad.stretch(self.shape))]
        return result

    def transpose(self, first: int, second: int) -> Any:
        axes = [{first: second, second: first}.get(axis, axis) for axis in range(len(self.shape))]
        result = type(self)(self.storage, [self.shape[a] for a in axes], [self.strides[a] for a in axes], self.offset)
        result.rules = [(self, lambda grad: grad.transpose(first, second))]
        return result

    @property
    def inputs(self) -> list[Any]:
        return [source for source, _rule in self.rules]

    def backward(self) -> None:
        shares: dict[Any, list[Any]] = {self: [type(self)([1.0] * prod(self.shape), self.shape)]}
        for x in backward_order(self):
            arrived = shares.pop(x) + ([] if x.rules or x.grad is None else [x.grad])
            grad = type(self)(list(map(sum, zip(*(share.values() for share in arrived), strict=True))), x.shape)
            x.grad = None if x.rules else grad
            for source, rule in x.rules:
                shares.setdefault(source, []).append(rule(grad).sum_to(source.shape))
