"""Small tables of numbers, written as a problem's code and drawn as its picture."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import tensorkata as tk
from tensorkata_course.explorers.drawing import Box, Drawing, column, label, row
from tensorkata_course.explorers.grids import Index, grid
from tensorkata_course.explorers.values import cell_text
from tensorkata_course.skills import run

Table = list[list[float]]


def floats(values: Any, leaf: bool = False) -> str:
    """The code that makes a tensor of these numbers, which may be nested."""

    def converted(item: Any) -> Any:
        return list(map(converted, item)) if isinstance(item, list) else float(item)

    return f"tk.tensor({converted(values)}{', requires_grad=True' if leaf else ''})"


def transposed(table: Table) -> Table:
    return [list(line) for line in zip(*table, strict=True)]


def shares(scores: Sequence[float]) -> list[float]:
    """The softmax of scores that are either equal or so far apart that the smaller one's exp underflows."""
    return [(score == max(scores)) / scores.count(max(scores)) for score in scores]


def table(name: str, values: Any, style: Callable[[Index], str] = lambda _index: "") -> Drawing:
    tensor = values.detach() if isinstance(values, tk.Tensor) else tk.tensor(values)

    def cell(index: Index) -> Box:
        value = tensor[index].item()
        return Box(cell_text(value + 0), "bad" if value != value else style(index))  # adding 0 turns -0.0 into 0.0

    return column([label(name, "mono"), grid(tuple(tensor.shape), cell)], gap=5)


def tables(code: str, *expressions: str) -> Drawing:
    """The value of each expression once the code has run."""
    names = run(code).names
    return row(table(expression, eval(expression, names)) for expression in expressions)


def lined_up(shapes: Mapping[str, Sequence[int]], style: Callable[[str, int], str]) -> Drawing:
    """Shapes one above another, lined up from the right. `style` is given a shape's name and a negative axis."""
    drawing, rank = Drawing(), max(map(len, shapes.values()))
    left = max(label(name, "mono").width for name in shapes) + 16
    for axis in range(-rank, 0):
        drawing.text(left + (rank + axis) * 40 + 18, 12, str(axis), "small mid dim")
    for line, (name, shape) in enumerate(shapes.items()):
        drawing.text(0, 40 + 36 * line, name, "mono")
        for axis in range(-len(shape), 0):
            drawing.cell(left + (rank + axis) * 40, 20 + 36 * line, 36, Box(str(shape[axis]), style(name, axis)))
    return drawing
