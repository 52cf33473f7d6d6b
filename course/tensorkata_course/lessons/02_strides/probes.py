from typing import Any

from tensorkata_course.explorers.drawing import Drawing
from tensorkata_course.explorers.layout_drawing import layout_drawing
from tensorkata_course.explorers.positions import layout_from, positions_drawing
from tensorkata_course.explorers.values import brief
from tensorkata_course.toolbox.layouts import Shape, strides_agree
from tensorkata_grader import same


def same_strides(expected: Any, actual: Any, shape: Shape) -> bool:
    return strides_agree(expected, actual, shape)


def same_layout(expected: Any, actual: Any, *arguments: Any) -> bool:
    """Compares `(shape, strides)`, with or without an offset after them."""
    (shape, strides, *offset), (their_shape, their_strides, *their_offset) = expected, actual
    return same((shape, offset), (their_shape, their_offset)) and strides_agree(strides, their_strides, shape)


def draw_strides(expected: Any, actual: Any, shape: Shape) -> Drawing:
    return positions_drawing(layout_from(shape, expected), layout_from(shape, actual))


def draw_layouts(expected: Any, actual: Any, *arguments: Any) -> Drawing:
    return positions_drawing(layout_from(*expected), layout_from(*actual))


def draw_elements(expected: Any, actual: Any, storage: Any, *layout: Any) -> Drawing:
    return layout_drawing(layout_from(*layout), len(storage), lambda position: brief(storage[position]))
