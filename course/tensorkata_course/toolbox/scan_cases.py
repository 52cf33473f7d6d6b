"""Inputs for exercises on scans and nested structures."""

from random import Random
from typing import Any

from tensorkata_grader import Code

SMALL_STRUCTURES: list[Any] = [
    (1, 2),
    [2, 1],
    7,
    (1, [2, 3]),
    {"a": 1, "b": 2},
    {"b": 1, "a": 2},
    [(1, 2), 3],
    (1,),
    (),
    [1, {}, [[0]], 1],
    {"w": (1, [2]), "b": {"z": 3, "y": 4}},
]


def random_structure(random: Random, depth: int) -> Any:
    if depth == 0 or (depth < 3 and random.random() < 0.3):
        return random.randint(0, 99)
    children = [random_structure(random, depth - 1) for _ in range(random.choice((0, 1, 2, 2, 3, 3)))]
    kind = random.choice((tuple, list, dict))
    return dict(zip(random.sample("abcxyz", 3), children, strict=False)) if kind is dict else kind(children)


def tensor(values: Any) -> Code:
    return Code(f"tk.tensor({values})")


def some_numbers(random: Random, length: int, low: int = -9, high: int = 9) -> list[int]:
    return [random.randint(low, high) for _ in range(length)]
