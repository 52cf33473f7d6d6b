"""A transformer of one block, and its training loop. The attention is the learner's: see `attend`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count
from random import Random

import numpy as np

import tensorkata as tk
from tensorkata_course.training.steps import Arrays, TrainingStep
from tensorkata_course.transformer.task import DIGITS, LETTERS, TIME, draw_batch, solved, tokens_of

BATCH, FEATURES, HEADS = 32, 24, 2
RATE = 0.005
# Adam keeps a moving average of each gradient, and one of its square.
MEAN_DECAY, SQUARE_DECAY = 0.9, 0.99
# Far above rounding errors, so that every machine takes the same steps.
EPSILON = 1e-4

Weights = dict[str, tk.Tensor]


@dataclass(frozen=True)
class Parts:
    split_heads: Callable[[tk.Tensor, int], tk.Tensor]
    merge_heads: Callable[[tk.Tensor], tk.Tensor]
    causal_weights: Callable[[tk.Tensor, tk.Tensor], tk.Tensor]


def embed(weights: Weights, tokens: tk.Tensor) -> tk.Tensor:
    return weights["token"][tokens] + weights["place"]


def attend(parts: Parts, weights: Weights, x: tk.Tensor) -> tuple[tk.Tensor, tk.Tensor]:
    """What each token takes from the others, and the attention weights that chose it."""
    q, k, v = (parts.split_heads(x @ weights[name], HEADS) for name in ("query", "key", "value"))
    attention = parts.causal_weights(q, k)
    return parts.merge_heads(attention @ v) @ weights["output"], attention


def logits_of(parts: Parts, weights: Weights, tokens: tk.Tensor) -> tk.Tensor:
    """From `(batch, TIME)` tokens, the logits of each digit of the answer. The first is guessed at the `=`."""
    x = embed(weights, tokens)
    taken, _attention = attend(parts, weights, x)
    x = (x + taken)[:, DIGITS:]
    x = x + (x @ weights["hidden"]).relu() @ weights["back"]
    return x @ weights["readout"]


def loss_on(parts: Parts, weights: Weights, questions: list[str]) -> tk.Tensor:
    """The cross-entropy of each digit of the answers, with the right digits before it given."""
    tokens = tokens_of(map(solved, questions))
    log_probabilities = logits_of(parts, weights, tokens[:, :-1]).log_softmax(-1)
    return -log_probabilities.gather(-1, tokens[:, -DIGITS:, None]).mean()


def first_weights(random: Random) -> Arrays:
    def drawn(spread: float, rows: int, columns: int = FEATURES) -> np.typing.NDArray[np.float64]:
        return np.array([[spread * (2 * random.random() - 1) for _column in range(columns)] for _row in range(rows)])

    small = FEATURES**-0.5
    return {
        "token": drawn(0.5, len(LETTERS)),
        "place": drawn(1, TIME),
        **{name: drawn(small, FEATURES) for name in ("query", "key", "value", "output", "hidden", "back")},
        "readout": drawn(small, FEATURES, LETTERS.index("=")),
    }


def training_steps(parts: Parts, seed: int) -> Iterator[TrainingStep]:
    """Steps of Adam, for as long as they are asked for."""
    random = Random(seed)
    weights = first_weights(random)
    means, squares = ({name: np.zeros(array.shape) for name, array in weights.items()} for _average in range(2))
    for number in count(1):
        leaves = {name: tk.tensor(array, requires_grad=True) for name, array in weights.items()}
        loss = loss_on(parts, leaves, draw_batch(random, BATCH))
        loss.backward()
        grads = {
            name: np.zeros(leaf.shape) if leaf.grad is None else leaf.grad.numpy() for name, leaf in leaves.items()
        }
        for name, grad in grads.items():
            means[name] = MEAN_DECAY * means[name] + (1 - MEAN_DECAY) * grad
            squares[name] = SQUARE_DECAY * squares[name] + (1 - SQUARE_DECAY) * grad**2
            # Both averages start from 0, and these divisions make up for that.
            mean, square = means[name] / (1 - MEAN_DECAY**number), squares[name] / (1 - SQUARE_DECAY**number)
            weights[name] = weights[name] - RATE * mean / (np.sqrt(square) + EPSILON)
        yield TrainingStep(loss.item(), grads, dict(weights))
