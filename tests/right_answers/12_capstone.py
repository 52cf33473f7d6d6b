"""Right answers built differently from the model's. Each must pass."""

import math

import numpy as np

import tensorkata as tk
from tensorkata_course.capstone import scan


def add_digits(a, b):
    totals = tk.scan_list(lambda total, ones: total // 2 + ones, np.add(a, b).tolist(), 0)
    return np.array(totals) % 2


def rnn_step(weights, state, column):
    from_column = column[:, :1] * weights["input"][0] + column[:, 1:] * weights["input"][1]
    return 2 * (2 * (weights["bias"] + state @ weights["state"] + from_column)).sigmoid() - 1


def run_network(step, start, readout, pairs):
    batch, _, digits = pairs.shape
    states = scan(step, pairs.transpose(0, 2).transpose(1, 2), start)
    guesses = (states.view(digits * batch, len(readout)) @ readout).sigmoid()
    return guesses.view(digits, batch).transpose(0, 1).flatten().unsqueeze(1)


def mean_square_error(guesses, targets):
    errors = targets[:, None] - guesses
    return (errors * errors).sum() / len(targets)


def descend(weights, velocity, grads, rate, momentum):
    weights, velocity = ({name: array.copy() for name, array in arrays.items()} for arrays in (weights, velocity))
    for name, grad in grads.items():
        velocity[name] *= momentum
        velocity[name] += grad
        weights[name] -= rate * velocity[name]
    return [weights, velocity]


def clip_gradients(grads, limit):
    length = math.hypot(*(value for grad in grads.values() for value in grad.flat))
    return grads if length <= limit else {name: grads[name] / (length / limit) for name in sorted(grads)}
