"""Right answers built differently from the model's. Each must pass."""

import itertools

import numpy as np

import tensorkata as tk


def _positions(shape, strides):
    return [sum(map(int.__mul__, index, strides)) for index in itertools.product(*map(range, shape))]


def storage_needed(shape, strides, offset):
    return np.max(_positions(shape, strides)) + offset + 1


def squeeze_layout(shape, strides, axis):
    shape, strides = list(shape), list(strides)
    for at in reversed(range(len(shape))) if axis is None else [axis]:
        if shape[at] == 1:
            del shape[at], strides[at]
    return [shape, [0 if size == 1 else stride for size, stride in zip(shape, strides, strict=True)]]


def diagonal_view(matrix, k):
    rest = matrix[:, k:]
    return tk.as_strided(rest, [min(rest.shape)], [sum(rest.stride())])


def sliding_windows(signal, size, step):
    return signal.as_strided((signal.numel() - size + 1, size), signal.stride() * 2)[::step]


def has_overlap(shape, strides):
    return np.bincount(_positions(shape, strides)).max() > 1


def image_patches(image, height, width):
    corners = image[height - 1 :, width - 1 :].shape
    return image.as_strided((height, width, *corners), image.stride() * 2).permute(2, 3, 0, 1)
