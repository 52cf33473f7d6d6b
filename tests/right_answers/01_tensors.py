"""Right answers built differently from the model's. Each must pass."""

import itertools
import math


def shape_of(nested):
    if type(nested) is not list:
        return []
    return [len(nested), *(shape_of(nested[-1]) if nested else [])]


def flatten_nested(nested):
    level = [nested]
    while level and isinstance(level[0], list):
        level = list(itertools.chain.from_iterable(level))
    return level


def is_rectangular(nested):
    def outline(item):
        return tuple(map(outline, item)) if isinstance(item, list) else None

    if not isinstance(nested, list):
        return True
    return len(set(outline(nested))) == 1 and is_rectangular(nested[0])


def flat_position(index, shape):
    return list(itertools.product(*map(range, shape))).index(index)


def unravel(position, shape):
    return [position // math.prod(shape[axis + 1 :]) % size for axis, size in enumerate(shape)]


def nest(flat, shape):
    for size in reversed(shape):
        flat = [flat[start : start + size] for start in range(0, len(flat), size)]
    return flat[0]
