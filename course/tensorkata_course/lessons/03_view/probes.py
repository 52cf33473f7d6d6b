from typing import Any

import tensorkata as tk  # noqa: F401  (the cases name it)
from tensorkata_course.explorers.drawing import Drawing
from tensorkata_course.explorers.positions import layout_from, positions_drawing
from tensorkata_course.explorers.view import reading_order_drawing, view_drawing
from tensorkata_course.explorers.view_model import attempt_view
from tensorkata_course.toolbox.layouts import Shape, strides_agree


def same_view(expected: Any, actual: Any, shape: Shape, strides: Shape, new_shape: Shape) -> bool:
    return expected is not None and strides_agree(expected, actual, new_shape)


def draw_reading_order(expected: Any, actual: Any, shape: Shape, strides: Shape) -> Drawing:
    return reading_order_drawing(attempt_view(layout_from(shape, strides), shape))


def draw_view(expected: Any, actual: Any, shape: Shape, strides: Shape, new_shape: Shape) -> Drawing:
    if expected is None or actual is None:
        return view_drawing(attempt_view(layout_from(shape, strides), new_shape))
    return positions_drawing(layout_from(new_shape, expected), layout_from(new_shape, actual))
