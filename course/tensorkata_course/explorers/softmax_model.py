"""Softmax worked out twice by the scores' own library: by the plain formula, and with the largest score taken off."""

from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np

import tensorkata as tk
from tensorkata.dtypes import Array
from tensorkata.layout import Shape
from tensorkata_course.errors import UserError
from tensorkata_course.explorers.libraries import is_torch, no_warnings
from tensorkata_course.explorers.subjects import strided
from tensorkata_course.explorers.values import error_line
from tensorkata_course.language import _

MOST_SCORES = 1_000_000
STAGES = ("scores", "largest", "shifted", "exps", "sums", "result")
# Wide enough for the rounding of half precision.
TOLERANCE = 0.01

Stages = dict[str, Array]


@dataclass(frozen=True)
class Worked:
    """The value of each stage, by its name. The plain formula has no "largest" and no "shifted"."""

    axis: int
    plain: Stages
    stable: Stages

    @property
    def shape(self) -> Shape:
        return self.plain["scores"].shape

    @property
    def lost(self) -> Array:
        """Where the plain formula misses a result that the shift finds."""
        right = self.stable["result"]
        return np.asarray(~np.isnan(right) & ~np.isclose(self.plain["result"], right, rtol=0, atol=TOLERANCE))


def scores_from(given: Any) -> Any:
    """Floats with at least one axis, in the library that they came in. A list becomes one of our tensors."""
    try:
        scores = strided(tk.tensor(given) if isinstance(given, list | tuple) else given).source
    except (TypeError, ValueError, RuntimeError, OverflowError) as error:
        raise _unusable(error) from None
    is_numpy = isinstance(scores, np.ndarray)
    if scores.dtype.kind not in "biuf" if is_numpy else is_torch(scores) and scores.is_complex():
        raise UserError(_("Scores must be real numbers, but their dtype is {dtype}.").format(dtype=scores.dtype))
    if not scores.ndim:
        raise UserError(_("Softmax compares scores along an axis, and a single number has none."))
    return np.asarray(scores) if is_numpy else scores


def _unusable(error: Exception) -> UserError:
    return UserError(_("These scores cannot be used: `{error}`").format(error=error_line(error)))


def leading_part(shape: Shape, axis: int) -> Shape:
    """As much of the shape as can be worked out quickly. No group is cut short, as that would change its result."""
    if shape[axis] > MOST_SCORES:
        message = _("This axis is too long to explore: its size is {size}, and the limit is {limit}.")
        raise UserError(message.format(size=shape[axis], limit=MOST_SCORES))
    sizes = list(shape)
    while prod(sizes) > MOST_SCORES:
        longest = max((at for at in range(len(sizes)) if at != axis), key=sizes.__getitem__)
        sizes[longest] //= 2
    return tuple(sizes)


def work_out(scores: Any, dim: int, added: float = 0.0) -> Worked:
    axis = dim % scores.ndim
    part = scores[tuple(map(slice, leading_part(tuple(scores.shape), axis)))]
    try:
        with no_warnings():
            part = part + added  # which also turns integers into the library's usual floats
            largest = _largest(part, axis)
            plain = {"scores": part, **_from_exp_on(part, axis)}
            stable = {"scores": part, "largest": largest, "shifted": part - largest}
            stable |= _from_exp_on(stable["shifted"], axis)
            return Worked(axis, _as_arrays(plain), _as_arrays(stable))
    except (TypeError, RuntimeError) as error:  # PyTorch has tensors without values, and dtypes without arithmetic
        raise _unusable(error) from None


def _largest(scores: Any, axis: int) -> Any:
    if 0 in scores.shape:
        return scores
    return scores.max(axis, keepdims=True) if isinstance(scores, np.ndarray) else scores.max(axis, keepdim=True).values


def _from_exp_on(scores: Any, axis: int) -> dict[str, Any]:
    exps = np.exp(scores) if isinstance(scores, np.ndarray) else scores.exp()
    sums = exps.sum(axis=axis, keepdims=True)
    return {"exps": exps, "sums": sums, "result": exps / sums}


def _as_arrays(stages: dict[str, Any]) -> Stages:
    # NumPy has no bfloat16, and float64 holds every smaller float exactly.
    return {name: np.asarray(it.cpu().double() if is_torch(it) else it) for name, it in stages.items()}


def overflowed(stages: Stages) -> Array:
    return np.asarray(np.isinf(stages["exps"]) & np.isfinite(stages["scores"]))


def underflowed(stages: Stages) -> Array:
    """A score of -inf is left out: its exp is exactly 0."""
    return np.asarray((stages["exps"] == 0) & np.isfinite(stages.get("shifted", stages["scores"])))
