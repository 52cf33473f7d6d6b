"""Right answers built differently from the model's. Each must pass."""

import tensorkata as tk
from tensorkata.structures import flatten, map_structure, outline


def running_dot(a, b):
    return tk.associative_scan(tk.add, a * b)


def largest_drops(heights):
    return tk.scan(tk.maximum, tk.scan(tk.maximum, heights) - heights)


def flatten_structure(structure):
    leaves, pending = [], [structure]
    while pending:
        part = pending.pop()
        if type(part) is dict:
            pending += [part[key] for key in sorted(part, reverse=True)]
        elif type(part) in (list, tuple):
            pending += reversed(part)
        else:
            leaves.append(part)
    return leaves


def pack_like(structure, leaves):
    if type(structure) not in (dict, list, tuple):
        return leaves[0]
    filled = dict(structure) if type(structure) is dict else dict(enumerate(structure))
    for key in sorted(filled):
        used = len(flatten_structure(filled[key]))
        filled[key], leaves = pack_like(filled[key], leaves[:used]), leaves[used:]
    return filled if type(structure) is dict else type(structure)(filled.values())


def scan_nested(fn, elems, initializer=None):
    carry, carries = initializer, []
    for at in range(len(flatten(elems)[0])):
        x = map_structure(lambda leaf, at=at: leaf[at], elems)
        carries.append(x if carry is None else fn(carry, x))
        if carry is not None and outline(carry) != outline(carries[-1]):
            raise ValueError("the carry changed")
        carry = carries[-1]
    return map_structure(lambda *leaves: tk.stack(leaves), *carries)


def doubling_scan(fn, elems):
    """Pairs first, then the gaps between them: twice the rounds, for linear work."""
    if len(elems) < 2:
        return elems
    totals = elems.clone()
    totals[1::2] = doubling_scan(fn, fn(elems[:-1:2], elems[1::2]))
    totals[2::2] = fn(totals[1:-1:2], elems[2::2])
    return totals


def linear_recurrence(a, b):
    steps = tk.zeros(len(a), 2, 2, dtype=tk.int64)
    steps[:, 0, 0], steps[:, 1, 0], steps[:, 1, 1] = a, b, 1
    return tk.associative_scan(tk.matmul, steps)[:, 1, 0]
