"""The workloads of `library.py`, written once for all four libraries.

A workload takes a `Library` and returns its leaves, as NumPy arrays, and a function from those leaves to a scalar.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

Loss = Callable[..., Any]
Workload = tuple[list[Any], Loss]


@dataclass(frozen=True)
class Library:
    """What differs between the libraries. Operators, `reshape` and `T` are spelled alike."""

    name: str
    constant: Callable[[Any], Any]
    tanh: Callable[[Any], Any]
    matmul: Callable[[Any, Any], Any]
    total: Callable[[Any], Any]
    sum_of_scan: Callable[[Callable[[Any, Any], Any], Any, Any], Any]
    gradients: Callable[[Loss, Sequence[Any]], Sequence[Any]]


def normal(*shape: int, scale: float = 1) -> Any:
    return (np.random.RandomState(sum(shape)).standard_normal(shape) * scale).astype(np.float32)


def chain(library: Library) -> Workload:
    c, d = library.constant(1 + normal(4, scale=1e-4)), library.constant(normal(4, scale=1e-3))

    def loss(x: Any) -> Any:
        for _ in range(5000):
            x = x * c + d
        return library.total(x)

    return [normal(4)], loss


def wide(library: Library) -> Workload:
    factors = [library.constant(row) for row in normal(4000, 4)]

    def loss(x: Any) -> Any:
        terms = [x * factor for factor in factors]
        while len(terms) > 1:
            odd_one_out = terms[len(terms) // 2 * 2 :]
            terms = [a + b for a, b in zip(terms[::2], terms[1::2], strict=False)] + odd_one_out
        return library.total(terms[0])

    return [normal(4)], loss


def views(library: Library) -> Workload:
    weights = library.constant(normal(24))

    def loss(x: Any) -> Any:
        for _ in range(2500):
            x = x.reshape(4, 6).T.reshape(24)
        return library.total(x * weights)

    return [normal(24)], loss


def mlp(library: Library) -> Workload:
    batch = library.constant(normal(128, 784))

    def loss(w1: Any, b1: Any, w2: Any, b2: Any) -> Any:
        hidden = library.tanh(library.matmul(batch, w1) + b1)
        output = library.matmul(hidden, w2) + b2
        return library.total(output * output)

    return [normal(784, 256, scale=0.03), normal(256, scale=0.1), normal(256, 10, scale=0.06), normal(10)], loss


def rnn(library: Library) -> Workload:
    start = library.constant(np.zeros((8, 32), np.float32))

    def loss(inputs: Any, w: Any, u: Any) -> Any:
        def step(hidden: Any, x: Any) -> Any:
            return library.tanh(library.matmul(hidden, w) + library.matmul(x, u))

        return library.sum_of_scan(step, inputs, start)

    return [normal(2000, 8, 32), normal(32, 32, scale=0.1), normal(32, 32, scale=0.15).T.copy()], loss


WORKLOADS = [chain, wide, views, mlp, rnn]
