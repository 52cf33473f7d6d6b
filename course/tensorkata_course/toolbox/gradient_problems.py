"""What the practice problems on gradients and indexing share: small tensors as code, and pictures of them."""

from collections.abc import Mapping, Sequence
from math import prod
from random import Random

import tensorkata as tk
from tensorkata_course.explorers.drawing import Box, Drawing, row, tint, titled
from tensorkata_course.explorers.grids import grid
from tensorkata_course.explorers.index_drawing import gradient_drawing
from tensorkata_course.explorers.index_model import Picks
from tensorkata_course.explorers.values import number
from tensorkata_course.toolbox.layouts import Shape


def floats(random: Random, shape: Shape, pool: Sequence[int] = range(1, 10)) -> tk.Tensor:
    """Different numbers, if the pool has enough, so that each can be followed to where it goes."""
    count = prod(shape)
    numbers = random.sample(pool, count) if count <= len(pool) else random.choices(pool, k=count)
    return tk.tensor([float(each) for each in numbers]).view(shape)


def literal(tensor: tk.Tensor, requires_grad: bool = False) -> str:
    return f"tk.tensor({tensor.tolist()}{', requires_grad=True' if requires_grad else ''})"


def sum_text(terms: Sequence[float]) -> str:
    return " + ".join(f"{term + 0.0:g}" for term in terms).replace("+ -", "- ")


def sent_back(grad: tk.Tensor, positions: tk.Tensor, shape: Shape, adds: bool = True) -> tk.Tensor:
    """Zeros of this shape, with each element of `grad` added at its position, or else written there."""
    totals = [0.0] * prod(shape)
    for position, share in zip(positions.flatten().tolist(), grad.flatten().tolist(), strict=True):
        totals[position] = totals[position] + share if adds else share
    return tk.tensor(totals).view(shape)


def sent_back_drawing(grad: tk.Tensor, positions: tk.Tensor, shape: Shape) -> Drawing:
    return gradient_drawing(Picks(shape, positions.numpy()), grad.numpy())


def tables(tensors: Mapping[str, tk.Tensor]) -> Drawing:
    """Side by side, each under its name."""

    def table(tensor: tk.Tensor, style: str) -> Drawing:
        return grid(tuple(tensor.shape), lambda index: Box(number(tensor[index].item() + 0), style))

    return row((titled(name, table(tensor, tint(at))) for at, (name, tensor) in enumerate(tensors.items())), gap=32)


def labelled_rows(rows: Sequence[tuple[str, Sequence[Box]]]) -> Drawing:
    """Rows of cells, flush left, each with its code to the right."""
    drawing = Drawing()
    left = 40 * max(len(cells) for _code, cells in rows) + 10
    for down, (code, cells) in enumerate(rows):
        for across, cell in enumerate(cells):
            drawing.cell(40 * across, 38 * down, 37, cell)
        drawing.text(left, 38 * down + 20, code, "mono")
    return drawing
