"""Seeded random programs that run on any library with PyTorch's spelling."""

import operator
from random import Random

import numpy as np
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

seeds = st.integers(0, 2**32)


def examples(count):
    return settings(
        max_examples=count, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
    )


def numbers(seed, *shape):
    """Distinct values, away from zero and from one another, so that no kink is near."""
    random = np.random.RandomState(seed % 2**32)
    size = int(np.prod(shape))
    magnitudes = 0.3 + (random.permutation(size) + random.uniform(0.1, 0.9, size)) / max(size, 1)
    return (magnitudes * random.choice([-1, 1], size)).reshape(shape)


VIEWS = [
    lambda x: x.t(),
    lambda x: x[1:],
    lambda x: x[..., ::2],
    lambda x: x[:1],
    lambda x: x.diagonal()[None],
    lambda x: x[-1].unsqueeze(1),
    lambda x: x.unsqueeze(0).permute(2, 0, 1).squeeze(1),
]
FUNCTIONS = [
    lambda x, y: x.tanh(),
    lambda x, y: x.sin(),
    lambda x, y: x * 0.5,
    lambda x, y: x + y.sum(),
    lambda x, y: x * y.mean(),
    lambda x, y: x.clone(),
    lambda x, y: x @ x.t(),
    lambda x, y: x[[0, -1, 0]],
    lambda x, y: x.softmax(-1),
    lambda x, y: x.flip(0).cumsum(1),
]
WRITES = [
    lambda x, y: operator.iadd(x, y.sum()),
    lambda x, y: operator.imul(x, y.mean()),
    lambda x, y: operator.isub(x, 0.25),
    lambda x, y: operator.setitem(x, (..., slice(0, 1)), y.mean()),
    lambda x, y: x.copy_(x * 2 + y.mean()),
    lambda x, y: x.zero_(),
    lambda x, y: operator.setitem(x, (slice(None), [-1]), y.mean()),
    lambda x, y: x.masked_fill_(x.new_ones(x.shape).tril() > 0, y.mean()),
    lambda x, y: x.index_add_(0, x.new_zeros(2).long(), x[[0, -1]] * y.mean()),
    lambda x, y: x.tanh_(),
]


def program_with_writes(seed):
    """A function of a library and a 3x3 leaf that mixes views, arithmetic and writes, and gives a scalar."""

    def run(library, leaf):
        random = Random(seed)
        pool = [leaf + 1, library.ones(3, 3, dtype=library.float64)]
        for _ in range(random.randint(2, 8)):
            x, y, roll = random.choice(pool), random.choice(pool), random.random()
            if roll < 0.4:
                view = random.choice(VIEWS)(x)
                pool += [view] if view.numel() else []
            elif roll < 0.6:
                pool.append(random.choice(FUNCTIONS)(x, y))
            else:
                random.choice(WRITES)(x, y)
        return sum((x * library.tensor(numbers(at, *x.shape))).sin().sum() for at, x in enumerate([leaf, *pool]))

    return run


def scrambled(random, library, shape):
    """A float tensor of this shape, with its axes in a random memory order, and perhaps gaps or repeats."""
    order = random.sample(range(len(shape)), len(shape))
    kinds = [random.choice(["dense", "dense", "dense", "gaps", "repeats"]) for _ in shape]
    stored = [{"dense": n, "gaps": 2 * n, "repeats": 1}[kind] for n, kind in zip(shape, kinds, strict=True)]
    x = library.arange(float(np.prod(stored))).view([stored[axis] for axis in order])
    x = x.permute([order.index(axis) for axis in range(len(shape))])
    return x[tuple(slice(None, None, 2 if kind == "gaps" else 1) for kind in kinds)].expand(shape)
