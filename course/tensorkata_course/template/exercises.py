from collections.abc import Iterator
from random import Random

import tensorkata as tk
from tensorkata_grader import Case, Exercise, Prediction, call

FORMAT = 1
Shape = tuple[int, ...]


def cases(random: Random) -> Iterator[Case]:
    # Smallest first: a learner is shown the first case that they fail.
    yield from (call((2,), 0), call((2, 3), 0), call((2, 3), 1), call((2, 3, 2), 2))
    # A class's hidden cases come from running this again with a secret seed.
    for _ in range(20):
        shape = tuple(random.choices(range(1, 6), k=random.randint(2, 5)))
        yield call(shape, random.randrange(len(shape)))


def reference(shape: Shape, axis: int) -> Shape:
    return tuple(tk.zeros(shape).sum(dim=axis).shape)


def removes_by_size(shape: Shape, axis: int) -> Shape:
    return tuple(size for size in shape if size != shape[axis])


EXERCISES = [
    Prediction("predict_sum_shape", reference=lambda: reference((2, 3, 4), 1), mistakes={"keeps_the_axis": (2, 1, 4)}),
    Exercise("shape_after_sum", cases=cases, reference=reference, mistakes=[removes_by_size], forbidden=["tensorkata"]),
]
