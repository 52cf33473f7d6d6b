from collections.abc import Callable
from typing import Any

import numpy as np

import tensorkata as tk
from tensorkata_course.explorers.drawing import Drawing
from tensorkata_course.explorers.layout_drawing import layout_drawing
from tensorkata_course.explorers.positions import layout_from
from tensorkata_course.toolbox.layouts import Shape, strides_agree
from tensorkata_grader import Facts, same


def _view_facts(result: Any, source: tk.Tensor, name: str) -> Facts:
    # A list of slices prints just like the right answer, so the card must say what it lacks.
    return Facts(
        {
            "result.tolist()": list(result) if isinstance(result, list | tuple) else result.tolist(),
            "isinstance(result, tk.Tensor)": isinstance(result, tk.Tensor),
            f"np.shares_memory(result, {name})": np.shares_memory(result, source),
        }
    )


def view_of_matrix(answer: Callable[..., Any], matrix: tk.Tensor, k: int) -> Facts:
    return _view_facts(answer(matrix, k), matrix, "matrix")


def view_of_signal(answer: Callable[..., Any], signal: tk.Tensor, size: int, step: int) -> Facts:
    return _view_facts(answer(signal, size, step), signal, "signal")


def view_of_image(answer: Callable[..., Any], image: tk.Tensor, height: int, width: int) -> Facts:
    return _view_facts(answer(image, height, width), image, "image")


def same_layout(expected: Any, actual: Any, shape: Shape, strides: Shape, axis: int | None) -> bool:
    (new_shape, new_strides), (their_shape, their_strides) = expected, actual
    return same(new_shape, their_shape) and strides_agree(new_strides, their_strides, new_shape)


def draw_storage(expected: Any, actual: Any, shape: Shape, strides: Shape, offset: int = 0) -> Drawing:
    layout = layout_from(shape, strides, offset)
    return layout_drawing(layout, layout.position([size - 1 for size in shape]) + 1 if layout.numel else 0, str)
