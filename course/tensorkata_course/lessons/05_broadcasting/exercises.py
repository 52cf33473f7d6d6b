from collections.abc import Callable, Iterator
from functools import reduce
from itertools import product
from math import prod
from random import Random
from typing import Any

import tensorkata as tk
from tensorkata import broadcasting
from tensorkata_course.toolbox.layouts import Shape, random_layout, random_shape, small_shapes
from tensorkata_grader import Case, Code, Exercise, Prediction, call

LIBRARIES = ("tensorkata", "torch")
Tensors = tuple[tk.Tensor, ...]


def _shrunk(random: Random, shape: Shape) -> Shape:
    """A shape that broadcasts to `shape`."""
    dropped = random.choice((0, 0, random.randint(0, len(shape))))
    return tuple(1 if random.random() < 0.4 else size for size in shape[dropped:])


def _padded(shape: Shape, rank: int) -> Shape:
    return (1,) * (rank - len(shape)) + tuple(shape)


# ---- broadcast_shapes


def shape_cases(random: Random) -> Iterator[Case]:
    shapes = [(3,), (1,), (2,), (), (2, 3), (2, 1), (1, 3)]
    for a, b in sorted(product(shapes, repeat=2), key=lambda pair: len(pair[0]) + len(pair[1])):
        yield call(a, b)
    yield from (call((2,), (4,)), call((4,), (2,)), call((2, 3)), call(()), call((1,)))
    for a, b in [((0,), (1,)), ((1,), (0,)), ((0,), (0,)), ((0,), (2,)), ((2,), (0,)), ((0,), ()), ((2, 0), (2, 1))]:
        yield call(a, b)
    yield from (call((1,), (1,), (2,)), call((2,), (1,), (3,)), call((3,), (2, 1), (1, 1, 1)), call((), (), (), (2,)))
    for number in range(40):
        common = random_shape(random, 2 + number // 10, (0, *[1, 2, 3, 4, 5, 7] * 3))
        group = [list(_shrunk(random, common)) for _ in range(random.randint(2, 4))]
        if (spoiled := random.choice(group)) and random.random() < 0.35:
            spoiled[random.randrange(len(spoiled))] = random.randint(2, 6)
        yield call(*map(tuple, group))
    yield call((int("300"), 1), (int("300"), 2))  # equal sizes that are not the same object


def _stretched(a: int, b: int) -> int:
    if a != b and 1 not in (a, b):
        raise ValueError
    return b if a == 1 else a


def _common(shapes: tuple[Shape, ...], combine: Callable[[int, int], int] = _stretched) -> Shape:
    rank = max(map(len, shapes))
    return tuple(reduce(combine, sizes) for sizes in zip(*(_padded(shape, rank) for shape in shapes), strict=True))


def aligned_left(*shapes: Shape) -> Shape:
    return _common(tuple(shape[::-1] for shape in shapes))[::-1]


def takes_max(*shapes: Shape) -> Shape:
    _common(shapes)
    return _common(shapes, max)


def compares_with_max(*shapes: Shape) -> Shape:
    largest = _common(shapes, max)
    if _common((*shapes, largest)) != largest:
        raise ValueError
    return largest


def never_refuses(*shapes: Shape) -> Shape:
    return _common(shapes, max)


def only_two_shapes(*shapes: Shape) -> Shape:
    return _common(shapes[:2])


def needs_two_shapes(*shapes: Shape) -> Shape:
    return _common((shapes[0], shapes[1]))


def leading_axes_dropped(*shapes: Shape) -> Shape:
    rank = min(map(len, shapes))
    return _common(tuple(shape[len(shape) - rank :] for shape in shapes))


def left_reversed(*shapes: Shape) -> Shape:
    return _common(shapes)[::-1]


# ---- expand_strides


def expansion_cases(random: Random) -> Iterator[Case]:
    for shape in small_shapes((0, 1, 2), (1, 2, 3)):
        stretched = tuple(4 if size == 1 else size for size in shape)
        for strides in dict.fromkeys([(3, 1)[2 - len(shape) :], (2, 7)[2 - len(shape) :]]):
            for new_shape in dict.fromkeys([stretched, (2, *stretched), (3, 1, *shape)]):
                yield call(shape, strides, new_shape)
    for number in range(24):
        shape, strides = random_layout(random, 2 + number // 8)
        shape = tuple(1 if random.random() < 0.3 else size for size in shape)
        stretched = tuple(random.randint(1, 4) if size == 1 else size for size in shape)
        yield call(shape, strides, random_shape(random, random.randint(0, 2)) + stretched)
    yield call((int("300"), 1), (1, 1), (int("300"), 2))  # equal sizes that are not the same object


def _zeroed(shape: Shape, strides: Shape) -> Shape:
    return tuple(0 if size == 1 else stride for size, stride in zip(shape, strides, strict=True))


def _row_major(shape: Shape) -> Shape:
    return tuple(prod(shape[axis + 1 :]) for axis in range(len(shape)))


def stride_kept(shape: Shape, strides: Shape, new_shape: Shape) -> Shape:
    return (0,) * (len(new_shape) - len(shape)) + strides


def new_axes_missing(shape: Shape, strides: Shape, new_shape: Shape) -> Shape:
    return _zeroed(shape, strides)


def new_axes_last(shape: Shape, strides: Shape, new_shape: Shape) -> Shape:
    return _zeroed(shape, strides) + (0,) * (len(new_shape) - len(shape))


def compared_from_left(shape: Shape, strides: Shape, new_shape: Shape) -> Shape:
    kept = (stride if old == new else 0 for old, new, stride in zip(shape, new_shape, strides, strict=False))
    return (0,) * (len(new_shape) - len(shape)) + tuple(kept)


def strides_of_a_copy(shape: Shape, strides: Shape, new_shape: Shape) -> Shape:
    return _row_major(new_shape)


def old_strides_ignored(shape: Shape, strides: Shape, new_shape: Shape) -> Shape:
    return (0,) * (len(new_shape) - len(shape)) + _zeroed(shape, _row_major(shape))


# ---- broadcast_together


def _counting(shape: Shape) -> Code:
    return Code(f"tk.arange({prod(shape)})" + ("" if len(shape) == 1 else f".view({', '.join(map(str, shape)) or ()})"))


def together_cases(random: Random) -> Iterator[Case]:
    groups: list[list[Shape]] = [[(2,), (2,)], [(2,), (1,)], [(1,), (2,)], [(), (2,)]]
    groups += [[(2, 3), (3,)], [(3,), (2, 3)], [(3,), (3, 1)]]
    groups += [[(2, 1), (3,)], [(3,), (2,)], [(2, 3), (2,)], [(2, 3)], [()], [(3,), (2, 1), (1, 1, 1)]]
    groups += [[(2,), (1,), (3,)], [(1,), (1,), (1,), (2,)]]
    for group in groups:
        yield call(*map(_counting, group))
    yield call(Code("tk.arange(6).view(2, 3).t()"), Code("tk.arange(9)[1:5:2]"))
    for _ in range(10):
        common = random_shape(random, random.randint(2, 3), (2, 3, 4))
        yield call(*(_counting(_shrunk(random, common)) for _ in range(random.randint(2, 4))))


def expands_to_first(*tensors: tk.Tensor) -> Tensors:
    return tuple(x.expand(tensors[0].shape) for x in tensors)


def expands_to_largest(*tensors: tk.Tensor) -> Tensors:
    return tuple(x.expand(max(tensors, key=tk.Tensor.numel).shape) for x in tensors)


def adds_zeros(*tensors: tk.Tensor) -> Tensors:
    zeros = tk.zeros(tk.broadcast_shapes(*(x.shape for x in tensors)), dtype=tk.int64)
    return tuple(x + zeros for x in tensors)


def views_instead(*tensors: tk.Tensor) -> Tensors:
    shape = tk.broadcast_shapes(*(x.shape for x in tensors))
    return tuple(x.view(shape) for x in tensors)


# ---- coordinate_grids


def grid_cases(random: Random) -> Iterator[Case]:
    def vectors(*lengths: int) -> Iterator[Code]:
        return (Code(f"tk.tensor({[10**axis * (i + 1) for i in range(n)]})") for axis, n in enumerate(lengths))

    for lengths in [(2, 2), (2, 3), (3, 2), (1, 2), (2, 1), (3,), (2, 2, 2), (2, 3, 4), (2, 1, 3, 2)]:
        yield call(*vectors(*lengths))
    yield call(Code("tk.arange(6)[1::2]"), Code("tk.arange(6).view(2, 3)[:, 2]"))
    for _ in range(10):
        sizes = random_shape(random, random.randint(2, 4), (1, 2, 2, 3))
        yield call(*(Code(f"tk.tensor({random.sample(range(20), size)})") for size in sizes))


def _on_axes(vectors: Tensors, axes: list[int]) -> Tensors:
    lines = [
        vector.view([-1 if at == axis else 1 for at in range(len(vectors))])
        for vector, axis in zip(vectors, axes, strict=True)
    ]
    return tk.broadcast_tensors(*lines)


def all_on_last_axis(*vectors: tk.Tensor) -> Tensors:
    return tuple(vector.expand([len(other) for other in vectors]) for vector in vectors)


def axes_reversed(*vectors: tk.Tensor) -> Tensors:
    return _on_axes(vectors, list(reversed(range(len(vectors)))))


def not_expanded(*vectors: tk.Tensor) -> Tensors:
    rank = len(vectors)
    return tuple(vector.view([-1 if at == axis else 1 for at in range(rank)]) for axis, vector in enumerate(vectors))


def stride_assumed(*vectors: tk.Tensor) -> Tensors:
    return _on_axes(tuple(vector.as_strided(vector.shape, (1,)) for vector in vectors), list(range(len(vectors))))


def copies_grids(*vectors: tk.Tensor) -> Tensors:
    return tuple(grid.clone() for grid in _on_axes(vectors, list(range(len(vectors)))))


# ---- mean_squared_error


def loss_cases(random: Random) -> Iterator[Case]:
    def forms(numbers: list[int]) -> list[Code]:
        return [Code(f"tk.tensor({[float(n) for n in numbers]})"), Code(f"tk.tensor({[[float(n)] for n in numbers]})")]

    pairs = [([1, 2], [1, 2]), ([1, 2], [1, 6]), ([3], [1]), ([4, 0, 1], [1, 2, 5])]
    pairs += [([1, 2], [1]), ([1], [1, 2]), ([1, 2], [1, 2, 3])]
    for length in random.choices(range(2, 8), k=3):
        pairs.append((random.choices(range(-5, 6), k=length), random.choices(range(-5, 6), k=length)))
    for predictions, targets in pairs:
        yield from (call(*pair) for pair in product(forms(predictions), forms(targets)))
    yield call(Code("tk.ones(300, 1)"), Code("tk.zeros(300)"))


def paired_error(predictions: tk.Tensor, targets: tk.Tensor) -> tk.Tensor:
    both = tk.stack([predictions.flatten(), targets.flatten()])
    return (both[0] - both[1]).square().mean()


def _error(predictions: tk.Tensor, targets: tk.Tensor, lengths_checked: bool = True) -> tk.Tensor:
    if lengths_checked and len(predictions) != len(targets):
        raise ValueError
    return ((predictions - targets) ** 2).mean()


def still_every_pair(predictions: tk.Tensor, targets: tk.Tensor) -> tk.Tensor:
    return _error(predictions, targets)


def predictions_only(predictions: tk.Tensor, targets: tk.Tensor) -> tk.Tensor:
    return _error(predictions.flatten(), targets)


def targets_only(predictions: tk.Tensor, targets: tk.Tensor) -> tk.Tensor:
    return _error(predictions, targets.view(-1, 1))


def predictions_only_unchecked(predictions: tk.Tensor, targets: tk.Tensor) -> tk.Tensor:
    return _error(predictions.flatten(), targets, lengths_checked=False)


def lengths_unchecked(predictions: tk.Tensor, targets: tk.Tensor) -> tk.Tensor:
    return _error(predictions.flatten(), targets.flatten(), lengths_checked=False)


def refuses_columns(predictions: tk.Tensor, targets: tk.Tensor) -> tk.Tensor:
    if predictions.shape != targets.shape:
        raise ValueError
    return _error(predictions, targets)


# ---- predictions

SUMS = ["(3,) + (3, 1)", "(2, 3) + (2,)", "(4,) + (2,)", "(3,) + (2, 1) + (1, 1, 1)"]


def shape_of_sum(written: str) -> Shape | None:
    try:
        return tuple(reduce(tk.add, (tk.zeros(eval(shape)) for shape in written.split(" + "))).shape)
    except RuntimeError:
        return None


def _shapes(*shapes: Shape | None) -> dict[str, Shape | None]:
    return dict(zip(SUMS, shapes, strict=True))


def after_expanded_writes() -> Any:
    column = tk.tensor([[1], [2]])
    wide = column.expand(2, 3)
    total = wide + 0
    wide[0, 2] = 7
    total[1, 0] = 8
    return wide.tolist()


EXERCISES = [
    Prediction(
        "predict_row_sum",
        reference=lambda: (tk.tensor([[1, 2], [3, 4]]) + tk.tensor([10, 20])).tolist(),
        mistakes={"one_per_row": [[11, 12], [23, 24]], "first_row_only": [[11, 22], [3, 4]]},
    ),
    Prediction(
        "predict_broadcasts",
        reference=lambda: {written: shape_of_sum(written) for written in SUMS},
        mistakes={
            "aligned_left": _shapes((3, 1), (2, 3), None, None),
            "any_matching_axis": _shapes((3, 3), (2, 3), None, (1, 2, 3)),
            "divisors_stretch": _shapes((3, 3), None, (4,), (1, 2, 3)),
            "new_axis_last": _shapes((3, 3), None, None, (2, 3, 1)),
            "paired_one_to_one": _shapes((3, 1), None, None, (1, 2, 3)),
            "ones_vanish": _shapes((3, 3), None, None, (2, 3)),
        },
        points=2,
    ),
    Exercise(
        "broadcast_shapes",
        cases=shape_cases,
        reference=broadcasting.broadcast_shapes,
        mistakes=[
            aligned_left,
            takes_max,
            compares_with_max,
            never_refuses,
            only_two_shapes,
            needs_two_shapes,
            leading_axes_dropped,
            left_reversed,
        ],
        forbidden=(*LIBRARIES, "numpy"),
        points=3,
        picture="draw_shapes",
    ),
    Exercise(
        "expand_strides",
        cases=expansion_cases,
        reference=broadcasting.expand_strides,
        judge="same_strides",
        mistakes=[
            stride_kept,
            new_axes_missing,
            new_axes_last,
            compared_from_left,
            strides_of_a_copy,
            old_strides_ignored,
        ],
        forbidden=(*LIBRARIES, "numpy.broadcast_to", "numpy.broadcast_arrays"),
        points=3,
        picture="draw_strides",
    ),
    Prediction(
        "predict_expanded_writes",
        reference=after_expanded_writes,
        mistakes={
            "expand_copies": [[1, 1, 7], [2, 2, 2]],
            "sum_is_a_view": [[7, 7, 7], [8, 8, 8]],
            "wrong_axis": [[1, 1, 7], [2, 2, 7]],
        },
    ),
    Exercise(
        "broadcast_together",
        cases=together_cases,
        reference=tk.broadcast_tensors,
        probe="views_of_tensors",
        mistakes=[expands_to_first, expands_to_largest, adds_zeros, views_instead],
        forbidden=("tensorkata.broadcast_tensors", "torch", "numpy.broadcast_arrays"),
    ),
    Exercise(
        "coordinate_grids",
        cases=grid_cases,
        reference=tk.meshgrid,
        probe="views_of_vectors",
        mistakes=[all_on_last_axis, axes_reversed, not_expanded, stride_assumed, copies_grids],
        forbidden=("tensorkata.meshgrid", "torch", "numpy.meshgrid"),
    ),
    Exercise(
        "mean_squared_error",
        cases=loss_cases,
        reference=paired_error,
        mistakes=[
            still_every_pair,
            predictions_only,
            targets_only,
            predictions_only_unchecked,
            lengths_unchecked,
            refuses_columns,
        ],
    ),
]
