from typing import Any

from tensorkata_course.toolbox.layouts import Shape, strides_agree
from tensorkata_grader import same


def same_strides(expected: Any, actual: Any, shape: Shape) -> bool:
    return strides_agree(expected, actual, shape)


def same_layout(expected: Any, actual: Any, *arguments: Any) -> bool:
    """Compares `(shape, strides)`, with or without an offset after them."""
    (shape, strides, *offset), (their_shape, their_strides, *their_offset) = expected, actual
    return same((shape, offset), (their_shape, their_offset)) and strides_agree(strides, their_strides, shape)
