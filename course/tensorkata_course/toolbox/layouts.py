"""Cases and judges for exercises on shapes and strides."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from math import prod
from random import Random
from typing import Any

from tensorkata.layout import contiguous_strides

Shape = tuple[int, ...]


def small_shapes(ranks: Sequence[int], sizes: Sequence[int]) -> list[Shape]:
    """Every shape of these ranks and sizes, smallest first."""
    shapes = (shape for rank in ranks for shape in product(sizes, repeat=rank))
    return sorted(shapes, key=lambda shape: (len(shape), sum(shape), shape))


def random_shape(random: Random, rank: int, sizes: Sequence[int] = (1, 2, 2, 3, 3, 4, 5)) -> Shape:
    return tuple(random.choices(sizes, k=rank))


def random_layout(random: Random, rank: int) -> tuple[Shape, Shape]:
    """A shape and strides such as slicing, permuting and expanding a fresh tensor leave behind."""
    shape = random_shape(random, rank)
    steps = random.choices((1, 1, 1, 1, 2, 3), k=rank)
    whole = tuple(size * step + random.choice((0, 0, 0, 0, 1)) for size, step in zip(shape, steps, strict=True))
    strides = [stride * step for stride, step in zip(contiguous_strides(whole), steps, strict=True)]
    strides = [0 if random.random() < 0.08 else stride for stride in strides]
    order = random.sample(range(rank), rank) if random.random() < 0.4 else range(rank)
    return tuple(shape[axis] for axis in order), tuple(strides[axis] for axis in order)


def factorisations(count: int, rank: int) -> Iterator[Shape]:
    """Every shape of `rank` axes that has `count` elements."""
    divisors = [size for size in range(1, count + 1) if count % size == 0]
    return (shape for shape in product(divisors, repeat=rank) if prod(shape) == count)


def strides_agree(expected: Any, actual: Any, shape: Shape) -> bool:
    """The stride of an axis of size 1 addresses nothing, so any number passes there."""
    strides = actual.tolist() if hasattr(actual, "tolist") else actual
    return type(strides) in (tuple, list) and all(
        type(got) in (int, float) if size == 1 else type(got) is int and got == wanted
        for size, wanted, got in zip(shape, expected, strides, strict=True)
    )


def arguments(values: Iterable[object]) -> str:
    """As they stand between the brackets of a call."""
    return ", ".join(map(str, values))
