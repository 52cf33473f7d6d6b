"""Right answers built differently from the model's. Each must pass."""

from collections import Counter, defaultdict

import numpy as np


def pass_back(f):
    shares = f.backward(f.output.grad)
    for x in set(f.inputs):
        x.grad = sum((shares[at] for at, other in enumerate(f.inputs) if other is x), x.grad or 0)


def count_consumers(root):
    nodes, level = set(), {root}
    while level:
        nodes |= level
        level = {source for node in level for source in node.inputs} - nodes
    counts = Counter(dict.fromkeys(nodes, 0))
    counts.update(source for node in nodes for source in node.inputs)
    return counts


def backward_order(root):
    finished, seen = [], {id(root)}
    path = [(root, iter(root.inputs))]
    while path:
        node, rest = path[-1]
        source = next((source for source in rest if id(source) not in seen), None)
        if source is None:
            finished.append(node)
            path.pop()
        else:
            seen.add(id(source))
            path.append((source, iter(source.inputs)))
    return tuple(reversed(finished))


def total_shares(deliveries):
    totals = {name: np.zeros_like(share) for name, share in deliveries}
    for name, share in deliveries:
        totals[name] += share
    return totals


def gradients_of(order, seed):
    arrived, totals = defaultdict(list, {order[0]: [seed]}), {}
    for v in order:
        totals[v] = np.sum(arrived[v], axis=0)
        for at, x in enumerate(v.inputs):
            arrived[x].append(v.creator.backward(totals[v])[at])
    return totals
