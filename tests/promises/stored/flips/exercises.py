"""A lesson that uses everything that an author is offered."""

import math

import numpy as np

import tensorkata as tk
from tensorkata_course.toolbox.layouts import random_shape, small_shapes
from tensorkata_grader import Code, Exercise, Mistake, Prediction, call

FORMAT = 1


def shapes(random):
    yield from map(call, small_shapes([1, 2], [1, 2, 3]))
    for _ in range(10):
        yield call(random_shape(random, 4, range(2, 9)))


def matrices(random):
    for rows, columns in [(2, 2), (2, 3), (random.randint(2, 5), random.randint(2, 5))]:
        yield call(Code(f"tk.arange({rows * columns}).view({rows}, {columns})"))


def arrays(random):
    yield call(np.zeros(0))
    yield call(values=np.array([1.0, 3.0]))
    yield call(np.array([[random.randint(1, 9) for _ in range(3)]]))


def forgets_to_reverse(shape):
    return tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))


def copies(x):
    return x.t().clone()


def halved(values):
    if values.size == 0:
        raise ValueError("empty")
    return values * 0.5


def rounds_down(values):
    return halved(values) // 1


EXERCISES = [
    Prediction("predict_strides", reference=lambda: tk.zeros(3, 4).t().stride(), mistakes={"unchanged": (4, 1)}),
    Exercise(
        "flipped_strides",
        cases=shapes,
        reference=lambda shape: tk.zeros(shape).stride()[::-1],
        mistakes=[forgets_to_reverse],
        forbidden=["tensorkata"],
        judge="same_strides",
        max_steps=500,
        points=4,
    ),
    Exercise(
        "flip",
        cases=matrices,
        reference=lambda x: x.transpose(0, 1),
        mistakes=[Mistake(copies, telltale="is_a_copy")],
        probe="values_and_sharing",
    ),
    Exercise("halve", cases=arrays, reference=halved, mistakes=[rounds_down], forbidden=["loops"], mutates=True),
]
