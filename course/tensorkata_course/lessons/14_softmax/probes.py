from collections.abc import Callable
from typing import Any

import numpy as np

import tensorkata as tk
from tensorkata_course.explorers.drawing import Drawing
from tensorkata_course.explorers.index_drawing import as_expected
from tensorkata_course.explorers.softmax_drawing import shifted_drawing
from tensorkata_course.explorers.softmax_model import work_out
from tensorkata_grader import Facts, Outcome

Answer = Callable[..., Any]

LOSSES: dict[str, Callable[[Any], Any]] = {
    "result": lambda result: result,
    "result.sum()": lambda result: result.sum(),
    "(result**2).sum()": lambda result: (result**2).sum(),
}


def _with_gradients(answer: Answer, loss: str, inputs: dict[str, Any], *others: Any) -> Facts:
    """The call as the card shows it, and then the same call on inputs that require gradients."""
    leaves = {name: tensor.clone().requires_grad_() for name, tensor in inputs.items()}
    facts = Facts(result=answer(*inputs.values(), *others))
    # Copies, so that a write to an argument is reported as that, and not as an error about leaves.
    result = answer(*(leaf.clone() for leaf in leaves.values()), *others)
    failure = None
    try:
        if getattr(result, "requires_grad", False):
            LOSSES[loss](result).backward()
    except RuntimeError as error:
        failure = f"RuntimeError: {str(error).partition(':')[0]}"
    facts[f"{loss}.backward()"] = failure
    return Facts(facts | {f"{loss}.backward(); {name}.grad": leaf.grad for name, leaf in leaves.items()})


def probabilities(answer: Answer, scores: tk.Tensor, other: Any) -> Facts:
    """Their plain sum is constant, so its gradient would show nothing."""
    return _with_gradients(answer, "(result**2).sum()", {"scores": scores}, other)


def reduction(answer: Answer, scores: tk.Tensor, dim: int) -> Facts:
    return _with_gradients(answer, "result.sum()", {"scores": scores}, dim)


def loss(answer: Answer, scores: tk.Tensor, targets: tk.Tensor) -> Facts:
    return _with_gradients(answer, "result", {"scores": scores}, targets)


def quotient(answer: Answer, a: tk.Tensor, b: tk.Tensor) -> Facts:
    return _with_gradients(answer, "result.sum()", {"a": a, "b": b})


def nearly_same(expected: Any, actual: Any, *arguments: Any) -> bool:
    """Near 1000, float32 steps by 6e-5, so right answers that go through a log-sum-exp differ by about that much."""
    if isinstance(expected, Facts):
        return all(nearly_same(value, actual[name]) for name, value in expected.items())
    if type(expected) is not np.ndarray or type(actual) is not np.ndarray:
        return type(expected) is type(actual) and expected == actual
    is_alike = actual.dtype.kind == "f" and actual.shape == expected.shape
    return is_alike and np.allclose(actual, expected, rtol=1e-5, atol=3e-4, equal_nan=True)


def backward_meets_a_write(outcome: Outcome, *arguments: Any) -> bool:
    return any(isinstance(fact, str) and "inplace operation" in fact for fact in outcome.value.values())


def _returns(outcome: Outcome, wrong_result: Callable[[], Any]) -> bool:
    """Where a shift does not cancel, its gradient differs between `max`, `amax` and `detach`. So compare values."""
    try:
        result = wrong_result()
    except RuntimeError:
        return outcome.error == "RuntimeError" and "must match the size" in outcome.message
    return nearly_same(result.numpy(), outcome.value["result"])


def _exps(scores: tk.Tensor, dim: int, *, keepdim: bool) -> tk.Tensor:
    return (scores - scores.amax(dim, keepdim=keepdim)).exp()


def maxima_are_misplaced(outcome: Outcome, scores: tk.Tensor, dim: int) -> bool:
    return _returns(outcome, lambda: (exps := _exps(scores, dim, keepdim=False)) / exps.sum(dim, keepdim=True))


def maxima_and_sums_are_misplaced(outcome: Outcome, scores: tk.Tensor, dim: int) -> bool:
    return _returns(outcome, lambda: (exps := _exps(scores, dim, keepdim=False)) / exps.sum(dim))


def whole_tensor_adds_up_to_one(outcome: Outcome, scores: tk.Tensor, dim: int) -> bool:
    exps = _exps(scores, dim, keepdim=True)
    return scores.numel() > scores.shape[dim] and _returns(outcome, lambda: exps / exps.sum())


def is_short_by_the_maximum(outcome: Outcome, scores: tk.Tensor, dim: int) -> bool:
    return _returns(outcome, lambda: _exps(scores, dim, keepdim=True).sum(dim).log())


def shift_is_misplaced(outcome: Outcome, scores: tk.Tensor, dim: int) -> bool:
    return _returns(outcome, lambda: _exps(scores, dim, keepdim=False).sum(dim).log() + scores.amax(dim))


def loss_is_capped(outcome: Outcome, scores: tk.Tensor, targets: tk.Tensor) -> bool:
    """Some target's probability underflows, and the loss is finite, but far too small."""
    losses = scores.logsumexp(-1) - scores[tk.arange(len(targets)), targets]
    return bool(losses.max() > 100 and 5 / len(targets) < outcome.value["result"] < losses.mean().item() - 1)


def tiny_divisor_is_changed(outcome: Outcome, a: tk.Tensor, b: tk.Tensor) -> bool:
    """Every number is finite and the zeros are in place, but a divisor near 0 gives too small a quotient."""
    tops, bottoms, result = a.numpy(), b.numpy(), outcome.value["result"]
    tiny = (bottoms > 0) & (bottoms < 1e-6)
    is_finite = all(np.isfinite(value).all() for name, value in outcome.value.items() if not name.endswith("()"))
    is_shrunk = tiny.any() and (abs(result * bottoms) < abs(tops) * 0.999)[tiny].all()
    return bool(is_finite and is_shrunk and not result[bottoms == 0].any())


def divides_by_epsilon(outcome: Outcome, a: tk.Tensor, b: tk.Tensor) -> bool:
    """Where `b` is 0, the gradient of `a` is huge, but finite."""
    at_zeros = outcome.value["result.sum().backward(); a.grad"][b.numpy() == 0]
    if not at_zeros.size:
        return tiny_divisor_is_changed(outcome, a, b)
    return bool(np.all((at_zeros > 1e3) & (at_zeros < np.inf)))


def draw_steps(expected: Any, actual: Any, scores: tk.Tensor, dim: int) -> Drawing:
    return as_expected(shifted_drawing(work_out(scores, dim)))
