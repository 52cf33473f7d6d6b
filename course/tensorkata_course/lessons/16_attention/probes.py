from typing import Any

import numpy as np

import tensorkata as tk
from tensorkata_grader import Facts


def try_weights(answer: Any, q: tk.Tensor, k: tk.Tensor) -> Any:
    """Where an argument needs a gradient, the result must be in the graph."""
    with tk.enable_grad():
        result = answer(q, k)
    if q.requires_grad or k.requires_grad:
        return Facts({"result": result.detach(), "result.requires_grad": result.requires_grad})
    return result


def same_weights(expected: Any, actual: Any, q: Any, k: Any) -> bool:
    """In float32, scaling before the product or after it rounds differently."""
    is_numbers = type(actual) is np.ndarray and actual.dtype.kind == "f"
    return is_numbers and actual.shape == expected.shape and np.allclose(actual, expected, 1e-4, 1e-5)


def _permutation(letters: str, order: str) -> list[int]:
    return [letters.index(letter) for letter in order if letter in letters]


def reading_order_kept(outcome: Any, x: tk.Tensor, letters: str, order: str) -> bool:
    is_unmoved = outcome.value.ndim == len(order) and outcome.value.flatten().tolist() == x.flatten().tolist()
    return is_unmoved and _permutation(letters, order) != list(range(len(letters)))


def differs_from_its_inverse(outcome: Any, x: tk.Tensor, letters: str, order: str) -> bool:
    axes = _permutation(letters, order)
    return not outcome.error and [axes[axis] for axis in axes] != sorted(axes)


def _left_unsummed(outcome: Any, formula: str) -> int:
    """How many axes too many a result has, if exactly one was summed over."""
    kept = formula.split("->")[1]
    return outcome.value.ndim - len(kept) if outcome.value.ndim == len(set(formula) - set(",->")) - 1 else 0


def one_sum_of_several(outcome: Any, formula: str, a: tk.Tensor, b: tk.Tensor) -> bool:
    return _left_unsummed(outcome, formula) > 0


def one_sum_regardless(outcome: Any, formula: str, a: tk.Tensor, b: tk.Tensor) -> bool:
    return _left_unsummed(outcome, formula) != 0


def sums_a_shared_letter(outcome: Any, formula: str, a: tk.Tensor, b: tk.Tensor) -> bool:
    first, second, kept = map(set, formula.replace("->", ",").split(","))
    return bool(outcome.error and (first & second) - kept)


def sums_a_lone_letter(outcome: Any, formula: str, a: tk.Tensor, b: tk.Tensor) -> bool:
    first, second, kept = map(set, formula.replace("->", ",").split(","))
    return bool((first ^ second) - kept)


def leaks_at_low_scores(outcome: Any, q: tk.Tensor, k: tk.Tensor) -> bool:
    return bool((q @ k.mT).min().item() < -100 and np.triu(outcome.value, 1).max() > 0)


def draw_split(expected: Any, actual: Any, x: tk.Tensor, count: int) -> Any:
    from tensorkata_course.explorers.heads import HeadsExplorer

    return HeadsExplorer(x, count).scene().drawing
