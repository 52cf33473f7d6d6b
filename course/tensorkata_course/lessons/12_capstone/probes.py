from collections.abc import Callable
from typing import Any

from tensorkata_course.capstone import tensor  # noqa: F401  (the cases name it)
from tensorkata_course.capstone.tensors import MiniTensor
from tensorkata_grader import Facts

Answer = Callable[..., Any]


def _with_gradients(result: Any, inputs: dict[str, MiniTensor]) -> Facts:
    """A right value is not enough: a result that has left the graph cannot be trained."""
    facts = Facts(result=result.numpy())
    result.sum().backward()
    return Facts(facts | {f"{name}.grad": given.grad for name, given in inputs.items()})


def try_step(answer: Answer, weights: dict[str, MiniTensor], state: MiniTensor, column: MiniTensor) -> Facts:
    inputs = {f'weights["{name}"]': weight for name, weight in weights.items()} | {"state": state}
    return _with_gradients(answer(weights, state, column), inputs)


def try_network(answer: Answer, step: Answer, start: MiniTensor, readout: MiniTensor, pairs: MiniTensor) -> Facts:
    return _with_gradients(answer(step, start, readout, pairs), {"start": start, "readout": readout})


def try_loss(answer: Answer, guesses: MiniTensor, targets: MiniTensor) -> Facts:
    return _with_gradients(answer(guesses, targets), {"guesses": guesses})
