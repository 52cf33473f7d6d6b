"""One step of a training, and how many may be asked for."""

import io
import math
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tensorkata_course.errors import UserError
from tensorkata_course.language import _

MAX_STEPS = 10_000

Arrays = dict[str, NDArray[np.float64]]


@dataclass(frozen=True)
class TrainingStep:
    """The loss and the gradients that one step found, and the weights that it left."""

    loss: float
    grads: Arrays
    weights: Arrays


def require_steps_and_seed(steps: object, seed: object) -> None:
    if type(steps) is not int or not 1 <= steps <= MAX_STEPS:
        raise UserError(_("`steps` must be a whole number from 1 to {limit}.").format(limit=MAX_STEPS))
    if type(seed) is not int:
        raise UserError(_("`seed` must be a whole number."))


def require_finite(loss: float, number: int) -> None:
    if not math.isfinite(loss):
        raise UserError(_("At step {number} the loss is no longer a number.").format(number=number))


@contextmanager
def silenced() -> Iterator[None]:
    """A `print` left in a part would run thousands of times."""
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        yield
