"""Right answers built differently from the model's. Each must pass."""

import numpy as np

import tensorkata as tk


def numerical_gradient(f, x, eps):
    slopes = []
    for position in range(x.size):
        original = x.flat[position]
        x.flat[position] = original + eps
        above = f(x)
        x.flat[position] = original - eps
        slopes.append((above - f(x)) / eps / 2)
        x.flat[position] = original
    return np.reshape(slopes, x.shape)


def sum_to_shape(grad, shape):
    total = np.zeros(shape)
    owners = np.broadcast_to(np.arange(total.size).reshape(shape), grad.shape)
    np.add.at(total.reshape(-1), owners.ravel(), grad.ravel())
    return total


def permute_backward(grad, order):
    return np.moveaxis(grad, range(grad.ndim), order)


def view_backward(grad, strides, offset, length):
    positions = offset + np.tensordot(np.array(strides, dtype=int), np.indices(grad.shape), 1)
    return np.array([grad[positions == position].sum() for position in range(length)])


def matmul_backward(grad, a, b):
    return [np.einsum("ij,pj->ip", grad, b), (a[:, :, None] * grad[:, None]).sum(axis=0)]


def scan_backward(w, start, hs, grads):
    totals = tk.scan_list(lambda later, grad: grad + w * later, grads, reverse=True)
    return np.array(totals), np.dot(totals, [start, *hs[:-1]])
