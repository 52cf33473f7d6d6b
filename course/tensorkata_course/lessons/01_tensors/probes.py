from typing import Any

from tensorkata_course.explorers.counterexamples import flat_positions_drawing
from tensorkata_course.explorers.drawing import Drawing


def draw_positions(expected: Any, actual: Any, where: Any, shape: tuple[int, ...]) -> Drawing:
    return flat_positions_drawing(shape)
