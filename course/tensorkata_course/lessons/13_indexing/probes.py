from collections.abc import Callable
from math import prod
from typing import Any

import numpy as np

import tensorkata as tk
from tensorkata_course.explorers.drawing import Drawing
from tensorkata_course.explorers.index_drawing import as_expected, gradient_drawing, picks_drawing
from tensorkata_course.explorers.index_model import Picks
from tensorkata_grader import Facts


def _with_gradient(result: tk.Tensor, source: tk.Tensor, name: str) -> Facts:
    facts = Facts({"result": result})
    if source.requires_grad:
        facts["result.requires_grad"] = result.requires_grad
        if result.requires_grad:
            (gradient,) = tk.autograd.grad(result.sum(), source, allow_unused=True)
            facts[f"tk.autograd.grad(result.sum(), {name})[0]"] = gradient
    return facts


def gathered(answer: Callable[..., Any], x: tk.Tensor, dim: int, index: tk.Tensor) -> Facts:
    return _with_gradient(answer(x, dim, index), x, "x")


def looked_up(answer: Callable[..., Any], table: tk.Tensor, ids: tk.Tensor) -> Facts:
    return _with_gradient(answer(table, ids), table, "table")


def x_afterwards(answer: Callable[..., Any], x: tk.Tensor, limit: int) -> Facts:
    answer(x, limit)
    return Facts({"x.tolist()": x.tolist()})


def _numbered(shape: tuple[int, ...]) -> Any:
    return np.arange(prod(shape)).reshape(shape)


def _gather_picks(shape: tuple[int, ...], dim: int, index: tk.Tensor) -> Picks:
    places = list(np.indices(index.shape))
    places[dim] = index.numpy()
    return Picks(shape, np.asarray(np.ravel_multi_index(places, shape)))


def draw_block(expected: Any, actual: Any, table: tk.Tensor, rows: tk.Tensor, columns: tk.Tensor) -> Drawing:
    shape = tuple(table.shape)
    picks = Picks(shape, _numbered(shape)[np.ix_(rows.numpy(), columns.numpy())])
    return as_expected(picks_drawing(picks, table, "table"))


def draw_gather(expected: Any, actual: Any, x: tk.Tensor, dim: int, index: tk.Tensor) -> Drawing:
    return as_expected(picks_drawing(_gather_picks(tuple(x.shape), dim, index), x))


def draw_table_gradient(expected: Any, actual: Any, grad: tk.Tensor, ids: tk.Tensor, rows: int) -> Drawing:
    shape = (rows, grad.shape[-1])
    return as_expected(gradient_drawing(Picks(shape, _numbered(shape)[ids.numpy()]), grad.numpy(), "table"))


def draw_gather_gradient(
    expected: Any, actual: Any, grad: tk.Tensor, dim: int, index: tk.Tensor, shape: tuple[int, ...]
) -> Drawing:
    return as_expected(gradient_drawing(_gather_picks(shape, dim, index), grad.numpy()))
