from typing import Any

import tensorkata as tk  # noqa: F401  (the cases name it)
from tensorkata_course.toolbox.layouts import Shape, strides_agree


def same_view(expected: Any, actual: Any, shape: Shape, strides: Shape, new_shape: Shape) -> bool:
    return expected is not None and strides_agree(expected, actual, new_shape)
