from collections.abc import Callable
from typing import Any

import numpy as np

import tensorkata as tk
from tensorkata_course.explorers.broadcast import alignment_drawing
from tensorkata_course.explorers.drawing import Drawing
from tensorkata_course.explorers.positions import layout_from, positions_drawing
from tensorkata_course.explorers.subjects import sizes
from tensorkata_course.toolbox.layouts import Shape, strides_agree
from tensorkata_grader import Facts


def same_strides(expected: Any, actual: Any, shape: Shape, strides: Shape, new_shape: Shape) -> bool:
    return strides_agree(expected, actual, new_shape)


def _view_facts(result: Any, tensors: tuple[tk.Tensor, ...], name: str) -> Facts:
    if not isinstance(result, tuple | list):
        raise TypeError("a tuple or list of tensors is wanted")
    facts = Facts({"[t.shape for t in result]": [view.shape for view in result]})
    facts["[t.tolist() for t in result]"] = [view.tolist() for view in result]
    for at, (view, source) in enumerate(zip(result, tensors, strict=False)):
        facts[f"np.shares_memory(result[{at}], {name}[{at}])"] = np.shares_memory(view.numpy(), source.numpy())
    return facts


def views_of_tensors(answer: Callable[..., Any], *tensors: tk.Tensor) -> Facts:
    return _view_facts(answer(*tensors), tensors, "tensors")


def views_of_vectors(answer: Callable[..., Any], *vectors: tk.Tensor) -> Facts:
    return _view_facts(answer(*vectors), vectors, "vectors")


def draw_shapes(expected: Any, actual: Any, *shapes: Shape) -> Drawing:
    return alignment_drawing(dict(zip("abcdefgh", map(sizes, shapes), strict=False)))


def draw_strides(expected: Any, actual: Any, shape: Shape, strides: Shape, new_shape: Shape) -> Drawing:
    return positions_drawing(layout_from(new_shape, expected), layout_from(new_shape, actual))
