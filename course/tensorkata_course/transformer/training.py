"""Train the transformer on the learner's functions, and show the progress."""

from collections.abc import Iterable
from itertools import islice

import numpy as np

from tensorkata_course.errors import UserError
from tensorkata_course.language import _
from tensorkata_course.training.curve import LiveCurve
from tensorkata_course.training.steps import require_finite, require_steps_and_seed
from tensorkata_course.transformer.diagnosis import NAMES, Function, accepted
from tensorkata_course.transformer.network import training_steps
from tensorkata_course.transformer.trained import Transformer

STEPS = 150


def train(
    split_heads: Function,
    merge_heads: Function,
    causal_weights: Function,
    *,
    unchecked: Iterable[str] | str = (),
    steps: int = STEPS,
    seed: int = 0,
) -> Transformer:
    """Teach a transformer to reverse six digits.

    Raises `NotAttempted` or `BrokenPart` if a part is missing or not right, unless `unchecked` names that part.
    """
    require_steps_and_seed(steps, seed)
    functions = dict(zip(NAMES, (split_heads, merge_heads, causal_weights), strict=True))
    parts = accepted(functions, _known(unchecked))
    with LiveCurve(steps, top=1) as curve, np.errstate(all="ignore"):
        for number, step in enumerate(islice(training_steps(parts, seed), steps), 1):
            require_finite(step.loss, number)
            curve.add(step.loss)
    names = [str(getattr(function, "__name__", name)) for name, function in functions.items()]
    return Transformer(parts, step.weights, curve.losses, names)


def _known(unchecked: Iterable[str] | str) -> list[str]:
    names = list(unchecked) if isinstance(unchecked, Iterable) and not isinstance(unchecked, str) else [unchecked]
    if any(not isinstance(name, str) or name not in NAMES for name in names):
        message = _("`unchecked` takes one or more of these names, in quotes: {names}.")
        raise UserError(message.format(names=", ".join(NAMES)))
    return names
