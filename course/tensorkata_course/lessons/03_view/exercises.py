from collections.abc import Iterator
from itertools import pairwise, product
from math import prod
from random import Random
from typing import Any

import tensorkata as tk
from tensorkata import layout
from tensorkata_course.toolbox.layouts import Shape, factorisations, random_layout, random_shape, small_shapes
from tensorkata_grader import Case, Code, Exercise, Prediction, call

LIBRARIES = ("tensorkata", "torch")
Runs = list[tuple[int, int]]


# ---- channels_first


def image_cases(random: Random) -> Iterator[Case]:
    shapes = [(1, 2, 3), (2, 2, 2), (2, 3, 2), (2, 3, 4), (3, 1, 1)]
    for shape in shapes + [random_shape(random, 3) for _ in range(8)]:
        yield call(Code(f"tk.arange({prod(shape)}).view{shape}"))


def regroups_only(image: tk.Tensor) -> tk.Tensor:
    return image.reshape(image.shape[2], *image.shape[:2])


def swaps_two_axes(image: tk.Tensor) -> tk.Tensor:
    return image.transpose(0, 2)


def inverse_order(image: tk.Tensor) -> tk.Tensor:
    return image.permute(1, 2, 0)


# ---- infer_shape


def infer_cases(random: Random) -> Iterator[Case]:
    for shape in [(), (-1,), (1,), (2,), (0,), *product((2, 3, -1, 1, 0), repeat=2)]:
        for numel in (6, 4, 1, 2, 0):
            yield call(numel, shape)
    for _ in range(80):
        sizes = list(random_shape(random, random.randint(2, 5), (0, *[1, 2, 2, 3, 4, 5, 7] * 3)))
        numel = prod(sizes) + random.choice((0, 0, 0, 0, 1, 2, prod(sizes)))
        for _unknown in range(random.choice((0, 1, 1, 1, 1, 2, 3))):
            sizes[random.randrange(len(sizes))] = -1
        yield call(numel, tuple(sizes))
    yield call(3 * (2**53 + 1), (3, -1))  # too large for a float to divide exactly


def _infer(numel: int, shape: Shape, skipped: str) -> Shape:
    """The right answer with one of its tests left out."""
    known = prod(size for size in shape if size != -1)
    if -1 not in shape:
        if known != numel and skipped != "count":
            raise ValueError
        return shape
    if shape.count(-1) > 1 and skipped != "several":
        raise ValueError
    if known == 0 and skipped != "zero":
        if numel == 0 and skipped == "ambiguous":
            return tuple(max(size, 0) for size in shape)
        raise ValueError
    if (numel % known and skipped != "remainder") or (numel == 0 and skipped == "empty"):
        raise ValueError
    return tuple(numel // known if size == -1 else size for size in shape)


def remainder_ignored(numel: int, shape: Shape) -> Shape:
    return _infer(numel, shape, "remainder")


def two_unknowns(numel: int, shape: Shape) -> Shape:
    return _infer(numel, shape, "several")


def divides_by_zero(numel: int, shape: Shape) -> Shape:
    return _infer(numel, shape, "zero")


def guesses_zero(numel: int, shape: Shape) -> Shape:
    return _infer(numel, shape, "ambiguous")


def count_unchecked(numel: int, shape: Shape) -> Shape:
    return _infer(numel, shape, "count")


def refuses_empty(numel: int, shape: Shape) -> Shape:
    return _infer(numel, shape, "empty")


# ---- is_contiguous


def _row_major(shape: Shape) -> Shape:
    return tuple(prod(shape[axis + 1 :]) for axis in range(len(shape)))


def small_layouts() -> Iterator[tuple[Shape, Shape]]:
    yield (), ()
    # Axes of size 1 come late, so that they are the example only for a mistake about them.
    for shape in [(2,), (3,), (2, 2), (2, 3), (3, 2), (1,), (1, 2), (2, 1), (1, 1)]:
        for strides in product((1, 2, 3, 6, 0) if len(set(shape) - {1}) > 1 else (1, 2, 4, 0), repeat=len(shape)):
            yield shape, strides
    for middle, outer in product((2, 1, 5, 0), (2, 1, 4, 5)):
        yield (2, 1, 2), (outer, middle, 1)


def larger_layouts(random: Random, count: int) -> Iterator[tuple[Shape, Shape]]:
    for number in range(count):
        shape, strides = random_layout(random, 2 + number * 4 // count)
        if number % 3 == 0:  # row-major but for one stride, or none
            nearly = list(_row_major(shape))
            nearly[random.randrange(len(shape))] += random.choice((0, 0, 1, -1))
            strides = tuple(nearly)
        yield shape, tuple(random.randint(0, 9) if n == 1 else s for n, s in zip(shape, strides, strict=True))


def layout_cases(random: Random) -> Iterator[Case]:
    for shape, strides in [*small_layouts(), *larger_layouts(random, 75)]:
        yield call(shape, strides)
    yield call((2, 3, 300), (900, 300, 1))


def size_one_compared(shape: Shape, strides: Shape) -> bool:
    return strides == _row_major(shape)


def descending_strides(shape: Shape, strides: Shape) -> bool:
    return all(outer >= inner for outer, inner in pairwise(strides))


def last_stride_only(shape: Shape, strides: Shape) -> bool:
    return not strides or strides[-1] == 1


def any_axis_order(shape: Shape, strides: Shape) -> bool:
    axes = sorted(((stride, size) for size, stride in zip(shape, strides, strict=True) if size != 1), reverse=True)
    return tuple(stride for stride, _size in axes) == _row_major(tuple(size for _stride, size in axes))


def evenly_spaced(shape: Shape, strides: Shape) -> bool:
    return len(_runs(shape, strides)) <= 1


# ---- memory_runs


def _runs(shape: Shape, strides: Shape, flaw: str = "") -> Runs:
    runs: Runs = []
    for size, stride in zip(shape, strides, strict=True):
        if size == 1 and flaw != "ones":
            continue
        length, outer_stride = runs[-1] if runs else (0, -1)
        joins = outer_stride == (length if flaw == "outer size" else size) * stride
        if runs and flaw != "never" and (joins or flaw == "always"):
            runs[-1] = (length * size, outer_stride if flaw == "outer stride" else stride)
        else:
            runs.append((size, stride))
    return runs


def size_one_kept(shape: Shape, strides: Shape) -> Runs:
    return _runs(shape, strides, "ones")


def outer_size_used(shape: Shape, strides: Shape) -> Runs:
    return _runs(shape, strides, "outer size")


def outer_stride_kept(shape: Shape, strides: Shape) -> Runs:
    return _runs(shape, strides, "outer stride")


def innermost_first(shape: Shape, strides: Shape) -> Runs:
    return _runs(shape, strides)[::-1]


# ---- view_strides


def _regrouped(random: Random, shape: Shape) -> Shape:
    """A shape with as many elements, near enough to `shape` that a view often exists."""
    sizes = list(shape)
    for _ in range(random.randint(1, 4)):
        axis, roll = random.randrange(len(sizes)), random.random()
        if roll < 0.45:
            sizes[axis : axis + 2] = [prod(sizes[axis : axis + 2])]
        elif roll < 0.9:
            part = random.choice([part for part in range(2, sizes[axis]) if sizes[axis] % part == 0] or [1])
            sizes[axis : axis + 1] = [part, sizes[axis] // part]
        else:
            sizes[axis : axis + 2] = reversed(sizes[axis : axis + 2])
    return tuple(sizes)


def view_cases(random: Random) -> Iterator[Case]:
    shape: Shape
    strides: Shape
    yield call((4,), (1,), (2, 2))
    for shape in [(2,), (4,)]:
        for stride, rank in product((1, 2, 0), (1, 2)):
            yield from (call(shape, (stride,), new) for new in factorisations(shape[0], rank))
    for rows, columns in [(2, 2), (2, 3), (4, 2)]:
        options = [(columns, 1), (1, rows), (columns + 1, 1), (2 * columns, 2), (0, 1), (1, 0), (0, 0), (1, 1)]
        new_shapes: list[Shape] = [(rows * columns,), (rows, columns), (rows, 1, columns), (columns, rows)]
        if rows == 4:
            new_shapes.append((2, 2, 2))
        for strides, new in product(options, dict.fromkeys(new_shapes)):
            yield call((rows, columns), strides, new)
    for shape, new in product(small_shapes((0, 1, 2), (1,)), repeat=2):
        yield call(shape, (3,) * len(shape), new)
    for shape, strides in [((2, 1, 2), (2, 5, 1)), ((2, 1, 2), (5, 5, 1)), ((4, 1), (2, 7)), ((1, 4), (1, 3))]:
        yield from (call(shape, strides, new) for new in [(4,), (2, 2), (1, 4, 1)])
    # The last size fits into its run, but does not divide it.
    yield call((4, 3), (1, 4), (2, 3, 2))
    for shape, strides in larger_layouts(random, 120):
        if prod(shape) <= 240:  # small enough to solve by listing every position
            yield call(shape, strides, _regrouped(random, shape))
    yield call((2, 3), (900, 300), (6,))


def _cut(runs: Runs, new_shape: Shape, grows: bool = True) -> Shape | None:
    new_strides = []
    left, stride = 1, 1
    for size in reversed(new_shape):
        while left <= 1 and size != 1 and runs:
            left, stride = runs.pop()
        if left % size:
            return None
        new_strides.append(stride)
        left, stride = left // size, stride * size if grows else stride
    return tuple(reversed(new_strides))


def needs_contiguous(shape: Shape, strides: Shape, new_shape: Shape) -> Shape | None:
    contiguous = all(n == 1 or s == t for n, s, t in zip(shape, strides, _row_major(shape), strict=True))
    return _row_major(new_shape) if contiguous else None


def needs_row_major(shape: Shape, strides: Shape, new_shape: Shape) -> Shape | None:
    return _row_major(new_shape) if strides == _row_major(shape) else None


def ignores_strides(shape: Shape, strides: Shape, new_shape: Shape) -> Shape | None:
    return _row_major(new_shape)


def run_stride_lost(shape: Shape, strides: Shape, new_shape: Shape) -> Shape | None:
    return None if _cut(_runs(shape, strides), new_shape) is None else _row_major(new_shape)


def never_merges(shape: Shape, strides: Shape, new_shape: Shape) -> Shape | None:
    return _cut(_runs(shape, strides, "never"), new_shape)


def always_merges(shape: Shape, strides: Shape, new_shape: Shape) -> Shape | None:
    return _cut(_runs(shape, strides, "always"), new_shape)


def size_one_breaks_run(shape: Shape, strides: Shape, new_shape: Shape) -> Shape | None:
    return _cut(_runs(shape, strides, "ones"), new_shape)


def stride_never_grows(shape: Shape, strides: Shape, new_shape: Shape) -> Shape | None:
    return _cut(_runs(shape, strides), new_shape, grows=False)


def not_reversed(shape: Shape, strides: Shape, new_shape: Shape) -> Shape | None:
    found = _cut(_runs(shape, strides), new_shape)
    return None if found is None else found[::-1]


def raises_for_none(shape: Shape, strides: Shape, new_shape: Shape) -> Shape:
    found = _cut(_runs(shape, strides), new_shape)
    if found is None:
        raise ValueError
    return found


def size_one_takes_run(shape: Shape, strides: Shape, new_shape: Shape) -> Shape | None:
    found = _cut(_runs(shape, strides), new_shape)
    if found is not None and new_shape[:1] == (1,):
        raise IndexError("pop from empty list")
    return found


# ---- predictions

VIEWS = ["grid[:, :2].view(6)", "grid[:, ::2].view(6)", "grid.t().view(2, 2, 3)", "grid.t().view(3, 4)"]


def succeeds(expression: str) -> bool:
    try:
        eval(expression, {"grid": tk.arange(12).view(3, 4)})
    except RuntimeError:
        return False
    return True


def after_reshape_writes() -> Any:
    z = tk.tensor([[0, 0, 0], [0, 0, 0]])
    z.reshape(6)[0] = 7
    z.t().reshape(6)[2] = 8
    z[:, 0].reshape(2, 1)[1, 0] = 9
    return z.tolist()


EXERCISES = [
    Prediction(
        "predict_view_order",
        reference=lambda: tk.tensor([[1, 2, 3], [4, 5, 6]]).view(3, 2).tolist(),
        mistakes={"transposed": [[1, 4], [2, 5], [3, 6]], "rows_for_columns": [[1, 2, 3], [4, 5, 6]]},
    ),
    Exercise(
        "channels_first",
        cases=image_cases,
        reference=lambda image: tk.stack(image.unbind(2)),
        mistakes=[regroups_only, swaps_two_axes, inverse_order],
        points=1,
    ),
    Exercise(
        "infer_shape",
        cases=infer_cases,
        reference=layout.infer_shape,
        mistakes=[remainder_ignored, two_unknowns, divides_by_zero, guesses_zero, count_unchecked, refuses_empty],
        forbidden=(*LIBRARIES, "numpy.reshape"),
    ),
    Exercise(
        "is_contiguous",
        cases=layout_cases,
        reference=layout.is_contiguous,
        mistakes=[size_one_compared, descending_strides, last_stride_only, any_axis_order, evenly_spaced],
        forbidden=(*LIBRARIES, "numpy.as_strided", "numpy.*.flags"),
        picture="draw_reading_order",
    ),
    Prediction(
        "predict_views",
        reference=lambda: {expression: succeeds(expression) for expression in VIEWS},
        mistakes={
            "needs_contiguous": dict.fromkeys(VIEWS, False),
            "count_is_enough": dict.fromkeys(VIEWS, True),
            "gaps_forbid": dict(zip(VIEWS, [False, False, True, False], strict=True)),
            "undoes_transpose": dict(zip(VIEWS, [False, True, True, True], strict=True)),
        },
        points=2,
    ),
    Exercise(
        "memory_runs",
        cases=layout_cases,
        reference=layout.memory_runs,
        mistakes=[size_one_kept, outer_size_used, outer_stride_kept, innermost_first],
        forbidden=LIBRARIES,
        picture="draw_reading_order",
    ),
    Exercise(
        "view_strides",
        cases=view_cases,
        reference=layout.view_strides,
        judge="same_view",
        mistakes=[
            needs_contiguous,
            needs_row_major,
            ignores_strides,
            run_stride_lost,
            never_merges,
            always_merges,
            size_one_breaks_run,
            stride_never_grows,
            not_reversed,
            raises_for_none,
            size_one_takes_run,
        ],
        forbidden=(*LIBRARIES, "numpy.as_strided", "numpy.*.strides"),
        points=4,
        picture="draw_view",
    ),
    Prediction(
        "predict_reshape_writes",
        reference=after_reshape_writes,
        mistakes={
            "always_views": [[7, 8, 0], [9, 0, 0]],
            "always_copies": [[0, 0, 0], [0, 0, 0]],
            "needs_contiguous": [[7, 0, 0], [0, 0, 0]],
        },
    ),
]
