from typing import Any

from tensorkata_course.explorers.broadcast import alignment_drawing
from tensorkata_course.explorers.drawing import Drawing


def draw_summed_axes(expected: Any, actual: Any, grad: Any, shape: tuple[int, ...]) -> Drawing:
    return alignment_drawing({"grad": grad.shape, "shape": shape}, backward=True)
