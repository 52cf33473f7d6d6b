from typing import Any

from tensorkata.layout import contiguous_strides
from tensorkata_course.explorers.drawing import Box, Drawing, column, label
from tensorkata_course.explorers.grids import grid
from tensorkata_course.explorers.positions import layout_from
from tensorkata_course.language import _


def draw_positions(expected: Any, actual: Any, where: Any, shape: tuple[int, ...]) -> Drawing:
    layout = layout_from(shape, contiguous_strides(shape))
    cells = grid(layout.shape, lambda index: Box(str(layout.position(index)), "tint0"))
    return column([cells, label(_("Each cell shows its position in the storage."), "small dim")], gap=6)
