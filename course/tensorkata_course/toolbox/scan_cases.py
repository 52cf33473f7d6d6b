"""Inputs for exercises on scans."""

from random import Random


def some_numbers(random: Random, length: int, low: int = -9, high: int = 9) -> list[int]:
    return [random.randint(low, high) for _ in range(length)]
