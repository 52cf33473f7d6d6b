"""Right answers built differently from the model's. Each must pass."""

import itertools

import numpy as np

import tensorkata as tk


def broadcast_shapes(*shapes):
    common = []
    for sizes in itertools.zip_longest(*map(reversed, shapes), fillvalue=1):
        others = set(sizes) - {1}
        if len(others) > 1:
            raise RuntimeError("no common shape")
        common.insert(0, others.pop() if others else 1)
    return common


def expand_strides(shape, strides, new_shape):
    result = np.zeros(len(new_shape), dtype=int)
    for axis in range(-len(shape), 0):
        if shape[axis] == new_shape[axis]:
            result[axis] = strides[axis]
    return result


def broadcast_together(*tensors):
    return [tk.broadcast_to(x, sum(tensors).shape) for x in tensors]


def coordinate_grids(*vectors):
    shape = tuple(map(len, vectors))
    return [v.as_strided(shape, [v.stride(0) * (at == k) for at in range(len(shape))]) for k, v in enumerate(vectors)]


def mean_squared_error(predictions, targets):
    squares = [(p.item() - t.item()) ** 2 for p, t in zip(predictions, targets, strict=True)]
    return sum(squares) / len(squares)
