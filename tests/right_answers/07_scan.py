"""Right answers built differently from the model's. Each must pass."""

from functools import reduce
from itertools import accumulate

import numpy as np

import tensorkata as tk


def running_sums(numbers):
    return [sum(numbers[: end + 1]) for end in range(len(numbers))]


def scan_from(fn, elems, initializer):
    return [reduce(fn, elems[: end + 1], initializer) for end in range(len(elems))]


def scan_list(fn, elems, initializer=None, reverse=False):
    if reverse:
        return scan_list(fn, elems[::-1], initializer)[::-1]
    return list(accumulate(elems, fn, initial=initializer))[initializer is not None :]


def map_by_scan(fn, elems):
    return tk.scan_list(lambda carry, x: fn(x), [0, *elems])[1:]


def moving_average(values, weight):
    return tk.scan(lambda average, x: x - (1 - weight) * (x - average), values.double(), values[0].double())


def discounted_returns(rewards, discount):
    waits = np.arange(len(rewards)) - np.arange(len(rewards))[:, None]
    return tk.tensor(np.triu(discount ** np.abs(waits)) @ rewards.numpy())
