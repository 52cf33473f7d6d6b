"""Right answers built differently from the model's. Each must pass."""

import itertools
import math

import numpy as np

import tensorkata as tk


def channels_first(image):
    return tk.tensor(np.moveaxis(image.numpy(), -1, 0).tolist())


def infer_shape(numel, shape):
    known = abs(math.prod(shape))
    guesses = {0, 1, numel // known if known else 2}
    fits = {tuple(guess if size == -1 else size for size in shape) for guess in guesses}
    fits = [list(candidate) for candidate in fits if math.prod(candidate) == numel]
    if len(fits) != 1 or shape.count(-1) > 1:
        raise RuntimeError("no single shape fits")
    return fits[0]


def _positions(shape, strides):
    return [sum(map(int.__mul__, index, strides)) for index in itertools.product(*map(range, shape))]


def is_contiguous(shape, strides):
    return np.all([n == 1 or s == np.prod(shape[i + 1 :]) for i, (n, s) in enumerate(zip(shape, strides, strict=True))])


def memory_runs(shape, strides):
    runs = []
    for size, stride in reversed([axis for axis in zip(shape, strides, strict=True) if axis[0] > 1]):
        if runs and stride == runs[0][0] * runs[0][1]:
            runs[0][0] *= size
        else:
            runs.insert(0, [size, stride])
    return runs


def view_strides(shape, strides, new_shape):
    wanted = _positions(shape, strides)
    guess = [wanted[math.prod(new_shape[axis + 1 :])] if size > 1 else 99 for axis, size in enumerate(new_shape)]
    return guess if _positions(new_shape, guess) == wanted else None
