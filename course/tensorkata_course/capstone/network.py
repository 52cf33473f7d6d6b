"""The task, binary addition, and the training loop that joins the network's five parts."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from math import prod
from random import Random

import numpy as np

from tensorkata_course.capstone.parts import Array, Parts
from tensorkata_course.capstone.tensors import MiniTensor, from_values
from tensorkata_course.errors import UserError
from tensorkata_course.language import _
from tensorkata_course.training.steps import Arrays, TrainingStep

BATCH, DIGITS, HIDDEN = 32, 6, 8
MAX_DIGITS = 2000


@dataclass(frozen=True)
class Settings:
    steps: int = 150
    rate: float = 4.0
    momentum: float = 0.9
    limit: float = 0.1
    seed: int = 0


def to_digits(number: int, count: int) -> list[int]:
    """The lowest `count` binary digits, lowest first."""
    return [number >> place & 1 for place in range(count)]


def guess(parts: Parts, weights: dict[str, MiniTensor], sums: list[tuple[int, int]], digits: int) -> MiniTensor:
    pairs = from_values(parts, [[to_digits(a, digits), to_digits(b, digits)] for a, b in sums])
    start = from_values(parts, np.zeros((len(sums), HIDDEN)))
    step = partial(parts.call, "rnn_step", weights)
    guesses: MiniTensor = parts.call("run_network", step, start, weights["readout"], pairs)
    return guesses


def loss_on(parts: Parts, weights: dict[str, MiniTensor], sums: list[tuple[int, int]]) -> MiniTensor:
    targets = from_values(parts, [digit for a, b in sums for digit in to_digits(a + b, DIGITS)])
    loss: MiniTensor = parts.call("mean_square_error", guess(parts, weights, sums, DIGITS), targets)
    return loss


def as_tensors(parts: Parts, arrays: Arrays) -> dict[str, MiniTensor]:
    return {name: from_values(parts, array) for name, array in arrays.items()}


# Only `Random.random` is promised to give the same numbers in every version of Python, and NumPy promises less.
def first_weights(random: Random) -> Arrays:
    def drawn(spread: float, *shape: int) -> Array:
        return np.reshape([spread * (2 * random.random() - 1) for _element in range(prod(shape))], shape)

    return {
        "input": drawn(1, 2, HIDDEN),
        "state": drawn(0.5, HIDDEN, HIDDEN),
        "bias": drawn(1, HIDDEN),
        "readout": drawn(1, HIDDEN, 1),
    }


def draw_sums(random: Random) -> list[tuple[int, int]]:
    top = 2 ** (DIGITS - 1)  # the last digit is left for the carry
    return [(int(top * random.random()), int(top * random.random())) for _sum in range(BATCH)]


def training_steps(parts: Parts, settings: Settings) -> Iterator[TrainingStep]:
    random = Random(settings.seed)
    weights = first_weights(random)
    velocity = {name: np.zeros(array.shape) for name, array in weights.items()}
    for _step in range(settings.steps):
        leaves = as_tensors(parts, weights)
        loss = loss_on(parts, leaves, draw_sums(random))
        loss.backward()
        grads = {name: _gradient(name, leaf) for name, leaf in leaves.items()}
        clipped = parts.call("clip_gradients", grads, settings.limit)
        weights, velocity = parts.call("descend", weights, velocity, clipped, settings.rate, settings.momentum)
        yield TrainingStep(loss.item(), grads, weights)


def _gradient(name: str, leaf: MiniTensor) -> Array:
    if leaf.grad is None:
        raise RuntimeError(f"no gradient reached weights[{name!r}]")
    return leaf.grad


@dataclass(frozen=True, repr=False)
class Network:
    """A trained network. `losses` has one entry for each step of its training."""

    parts: Parts
    weights: Arrays
    losses: list[float]

    def __repr__(self) -> str:
        return f"Network(weights={sum(array.size for array in self.weights.values())}, steps={len(self.losses)})"

    def add(self, a: int, b: int) -> int:
        """What the network takes `a + b` to be."""
        if not all(isinstance(n, int | np.integer) and 0 <= int(n) < 2**MAX_DIGITS for n in (a, b)):
            message = _("The network adds whole numbers from 0, of up to {limit} binary digits.")
            raise UserError(message.format(limit=MAX_DIGITS))
        a, b = int(a), int(b)
        guesses = guess(self.parts, as_tensors(self.parts, self.weights), [(a, b)], max(a, b).bit_length() + 1)
        return sum(1 << place for place, value in enumerate(guesses.numpy().flat) if value > 0.5)
