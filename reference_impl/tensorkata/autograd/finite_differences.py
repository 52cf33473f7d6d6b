"""Checking backward against the definition of a derivative: nudge an input, and watch the output."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..compat.overlap import overlaps_itself
from ..core import Tensor
from ..creation import tensor
from ..dtypes import Array, float64
from .grad_mode import enable_grad
from .gradients import grad


class GradcheckError(RuntimeError):
    """Backward and finite differences disagree."""


@enable_grad()
def gradcheck(
    func: Callable[..., Any],
    inputs: Tensor | Sequence[Any],
    *,
    eps: float = 1e-6,
    atol: float = 1e-5,
    rtol: float = 1e-3,
    raise_exception: bool = True,
) -> bool:
    """Whether the derivative of every output element, for every input element, matches a central difference."""
    arguments = (inputs,) if isinstance(inputs, Tensor) else tuple(inputs)
    checked = {position: x for position, x in enumerate(arguments) if isinstance(x, Tensor) and x.requires_grad}
    if not checked:
        raise ValueError(
            "gradcheck expects at least one input tensor to require gradient, "
            "but none of the them have requires_grad=True."
        )

    def run() -> list[Tensor]:
        returned = func(*arguments)
        return list(returned) if isinstance(returned, (tuple, list)) else [returned]

    for position, x in checked.items():
        if x.dtype is not float64:
            warnings.warn(f"Input #{position} is not float64, so rounding will likely fail this check.", stacklevel=3)
        if overlaps_itself(x):
            raise RuntimeError(f"Input #{position} shows some elements twice, so they cannot be nudged one at a time.")
        for number, output in enumerate(run()):
            if not output.dtype.is_floating_point:
                continue
            analytical = _jacobian_by_backward(output, x)
            numerical = _jacobian_by_nudging(run, number, x, eps).reshape(analytical.shape)
            if np.allclose(analytical, numerical, rtol=rtol, atol=atol):
                continue
            if raise_exception:
                raise GradcheckError(
                    f"Jacobian mismatch for output {number} with respect to input {position},\n"
                    f"numerical:{tensor(numerical)}\nanalytical:{tensor(analytical)}\n"
                )
            return False
    return True


def _jacobian_by_backward(output: Tensor, x: Tensor) -> Array:
    """One backward pass gives one column: how a single output element depends on all of `x`."""
    jacobian = np.zeros((x.numel(), output.numel()))
    if not output.requires_grad:
        return jacobian
    for column in range(output.numel()):
        seed = np.zeros(output.shape)
        seed.flat[column] = 1
        (gradient,) = grad(output, x, tensor(seed), retain_graph=True, allow_unused=True)
        if gradient is not None:
            jacobian[:, column] = gradient._array.ravel()
    return jacobian


def _jacobian_by_nudging(run: Callable[[], list[Tensor]], number: int, x: Tensor, eps: float) -> Array:
    """One nudge gives one row: how all of the output depends on a single element of `x`."""
    rows = []
    for index in np.ndindex(x.shape):
        original = x._array[index]
        try:
            x._array[index] = original + eps
            above = run()[number]._array.astype(np.float64)
            x._array[index] = original - eps
            below = run()[number]._array.astype(np.float64)
        finally:
            x._array[index] = original
        rows.append((above - below) / (2 * eps))
    return np.array(rows)
