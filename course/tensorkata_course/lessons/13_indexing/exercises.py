from collections.abc import Iterator
from math import prod
from random import Random
from typing import Any

import numpy as np

import tensorkata as tk
from tensorkata_course.toolbox.layouts import Shape, random_shape
from tensorkata_grader import Case, Code, Exercise, Prediction, call


def in_both(*names: str) -> tuple[str, ...]:
    return tuple(f"{library}.{name}" for library in ("tensorkata", "torch") for name in names)


GIVE_THE_GRADIENT = in_both("scatter_add", "scatter_add_", "backward", "grad")


def tensor(values: Any, requires_grad: bool = False) -> Code:
    return Code(f"tk.tensor({np.asarray(values).tolist()}{', requires_grad=True' if requires_grad else ''})")


def labelled(rows: int, columns: int) -> Any:
    """A matrix whose tens tell the row and whose units tell the column, as in the lesson."""
    return 10 * np.arange(1, rows + 1)[:, None] + np.arange(columns)


def drawn(random: Random, shape: Shape, low: int, high: int) -> Any:
    return np.reshape([random.randrange(low, high) for _ in range(prod(shape))], shape)


def quarters(random: Random, shape: Shape) -> Any:
    """Floats whose sums are exact, in any order."""
    return drawn(random, shape, -20, 21) / 4


def counting(shape: Shape) -> Any:
    return np.arange(1.0, prod(shape) + 1).reshape(shape)


def drawn_index(random: Random, shape: Shape, dim: int) -> Any:
    """A valid index for `gather`, which is sometimes smaller than the tensor on the other axes."""
    sizes = [random.choice((size, size, random.randint(1, size))) for size in shape]
    sizes[dim] = random.randint(1, 4)
    return drawn(random, tuple(sizes), 0, shape[dim])


# ---- crossing_block


def block_cases(random: Random) -> Iterator[Case]:
    for rows, columns in [([0, 1], [0, 2]), ([0, 1], [0, 1, 2]), ([1], [2]), ([1, 0], [1]), ([1, 1, 0], [2, 0, 2])]:
        yield call(tensor(labelled(2, 3)), tensor(rows), tensor(columns))
    for _ in range(14):
        shape = random_shape(random, 2, (1, 2, 3, 4, 5))
        picks = (tensor(drawn(random, (random.randint(1, 4),), 0, size)) for size in shape)
        yield call(tensor(labelled(*shape)), *picks)


def still_pairs(table: tk.Tensor, rows: tk.Tensor, columns: tk.Tensor) -> tk.Tensor:
    return table[rows.flatten(), columns.flatten()]


def block_transposed(table: tk.Tensor, rows: tk.Tensor, columns: tk.Tensor) -> tk.Tensor:
    return table[rows, columns[:, None]]


def rows_twice(table: tk.Tensor, rows: tk.Tensor, columns: tk.Tensor) -> tk.Tensor:
    return table[rows][columns]


def slices_between(table: tk.Tensor, rows: tk.Tensor, columns: tk.Tensor) -> tk.Tensor:
    return table[int(rows[0]) : int(rows[-1]) + 1, int(columns[0]) : int(columns[-1]) + 1]


# ---- zero_first_above


def limit_cases(random: Random) -> Iterator[Case]:
    for values in [[1, 5], [5], [1, 5, 2, 7], [7, 5], [5, 1, 5], [1, 2], [3, 4], [3]]:
        yield call(tensor(values), 3)
    yield call(tensor([-5, -1, 0, 2]), -2)
    yield call(tensor([-5, 0, 2]), -2)
    yield call(tensor([0.25, 0.75, 1.5]), 0.5)
    for _ in range(20):
        yield call(tensor(drawn(random, (random.randint(3, 8),), -4, 10)), random.randint(-3, 9))


def zero_first_by_loop(x: tk.Tensor, limit: float) -> None:
    for at, value in enumerate(x.tolist()):
        if value > limit:
            x[at] = 0
            return


def writes_to_copy(x: tk.Tensor, limit: float) -> None:
    x[x > limit][:1] = 0


def copy_may_be_empty(x: tk.Tensor, limit: float) -> None:
    picked = x[x > limit]
    picked[0] = 0


def index_zero_is_false(x: tk.Tensor, limit: float) -> None:
    places = (x > limit).nonzero()
    if places.any():
        x[places[0]] = 0


def count_stays_at_one(x: tk.Tensor, limit: float) -> None:
    x[(x > limit).cumsum(0) == 1] = 0


def zeroes_all(x: tk.Tensor, limit: float) -> None:
    x[x > limit] = 0


def found_by_value(x: tk.Tensor, limit: float) -> None:
    if (x > limit).any():
        x[x == x[x > limit][0]] = 0


def assumes_a_match(x: tk.Tensor, limit: float) -> None:
    x[(x > limit).nonzero()[0]] = 0


def argmax_of_nothing(x: tk.Tensor, limit: float) -> None:
    x[(x > limit).long().argmax()] = 0


def limit_included(x: tk.Tensor, limit: float) -> None:
    x[(x >= limit).nonzero()[:1]] = 0


# ---- gather_matrix


def gather_cases(random: Random) -> Iterator[Case]:
    small = [
        (1, [[2], [0]]),
        (1, [[2, 2], [0, 1]]),
        (0, [[1, 0, 1]]),
        (0, [[1, 0, 1], [0, 0, 1], [1, 1, 0]]),
        (1, [[2, 0, 1, 2], [1, 1, 0, 2]]),
        (1, [[2, 0]]),
        (0, [[1, 0]]),
    ]
    for dim, index in small:
        yield call(tensor(labelled(2, 3)), dim, tensor(index))
    yield call(tensor([[1.0, 2.0]], True), 1, tensor([[1, 1]]))
    yield call(tensor([[1.0], [2.0]], True), 0, tensor([[1], [1]]))
    for number in range(20):
        shape, dim = random_shape(random, 2, (1, 2, 3, 4, 5)), number % 2
        yield call(tensor(labelled(*shape) / 1, True), dim, tensor(drawn_index(random, shape, dim)))


def slice_for_other_axis(x: tk.Tensor, dim: int, index: tk.Tensor) -> tk.Tensor:
    return x[:, index] if dim else x[index]


def row_numbers_in_a_row(x: tk.Tensor, dim: int, index: tk.Tensor) -> tk.Tensor:
    return x[tk.arange(index.shape[0]), index] if dim else x[index, tk.arange(index.shape[1])]


def column_numbers_in_a_column(x: tk.Tensor, dim: int, index: tk.Tensor) -> tk.Tensor:
    return dim_ignored(x, dim, index) if dim else x[index, tk.arange(index.shape[1])[:, None]]


def sizes_from_x(x: tk.Tensor, dim: int, index: tk.Tensor) -> tk.Tensor:
    return x[tk.arange(x.shape[0])[:, None], index] if dim else x[index, tk.arange(x.shape[1])]


def dim_ignored(x: tk.Tensor, dim: int, index: tk.Tensor) -> tk.Tensor:
    return x[tk.arange(index.shape[0])[:, None], index]


def dims_swapped(x: tk.Tensor, dim: int, index: tk.Tensor) -> tk.Tensor:
    return x[index, tk.arange(index.shape[1])] if dim else dim_ignored(x, dim, index)


def graph_cut(x: tk.Tensor, dim: int, index: tk.Tensor) -> tk.Tensor:
    return dims_swapped(x.detach(), 1 - dim, index)


# ---- embedding_lookup


def lookup_cases(random: Random) -> Iterator[Case]:
    table = labelled(3, 2) / 1
    for ids in [[1], [2, 0], [0, 3], [0, -1], [[2, 0, 2], [1, 1, 0]], [4], [-4], [[0, 1], [3, 1]], [[0, 1], [1, -3]]]:
        yield call(tensor(table), tensor(ids))
    yield call(tensor([[1.0], [2.0]], True), tensor([1, 1]))
    for number in range(24):
        rows, width = random_shape(random, 2, (1, 2, 3, 4, 6))
        words = drawn(random, random_shape(random, 1 + number % 3, (1, 2, 3)), 0, rows)
        if number % 4 == 0:
            words.flat[random.randrange(words.size)] = random.choice((-1, -rows, rows, rows + 2))
        yield call(tensor(quarters(random, (rows, width)), True), tensor(words))


def _rows_within(table: tk.Tensor, ids: tk.Tensor, lowest: float, highest: float) -> tk.Tensor:
    if ids.min() < lowest or ids.max() > highest:
        raise ValueError
    return table[ids]


def checked_lookup(table: tk.Tensor, ids: tk.Tensor) -> tk.Tensor:
    return _rows_within(table, ids, 0, len(table) - 1)


def range_unchecked(table: tk.Tensor, ids: tk.Tensor) -> tk.Tensor:
    return table[ids]


def negative_wraps(table: tk.Tensor, ids: tk.Tensor) -> tk.Tensor:
    return _rows_within(table, ids, -np.inf, len(table) - 1)


def error_renamed(table: tk.Tensor, ids: tk.Tensor) -> tk.Tensor:
    return _rows_within(table, ids, -len(table), len(table) - 1)


def zero_refused(table: tk.Tensor, ids: tk.Tensor) -> tk.Tensor:
    return _rows_within(table, ids, 1, len(table) - 1)


def one_past_the_end(table: tk.Tensor, ids: tk.Tensor) -> tk.Tensor:
    return _rows_within(table, ids, 0, len(table))


def compared_with_width(table: tk.Tensor, ids: tk.Tensor) -> tk.Tensor:
    return _rows_within(table, ids, 0, table.shape[1] - 1)


def whole_mask_in_if(table: tk.Tensor, ids: tk.Tensor) -> tk.Tensor:
    if ids < 0 or ids >= len(table):
        raise ValueError
    return table[ids]


def ids_flattened(table: tk.Tensor, ids: tk.Tensor) -> tk.Tensor:
    return checked_lookup(table, ids.flatten())


def table_cut_off(table: tk.Tensor, ids: tk.Tensor) -> tk.Tensor:
    return checked_lookup(table.detach(), ids)


# ---- embedding_backward


def table_gradient_cases(random: Random) -> Iterator[Case]:
    small: list[tuple[Any, int]] = [
        ([1, 0], 2),
        ([1, 1], 2),
        ([0], 2),
        ([2, 0, 2], 4),
        ([[0, 1], [1, 0]], 2),
        ([[1, 1], [0, 1]], 2),
    ]
    for ids, rows in small:
        yield call(tensor(counting((*np.shape(ids), 2))), tensor(ids), rows)
    for number in range(18):
        rows, width = random.randint(1, 6), random.randint(1, 3)
        shape = random_shape(random, 1 + number // 6, (1, 2, 3))
        yield call(tensor(quarters(random, (*shape, width))), tensor(drawn(random, shape, 0, rows)), rows)


def table_gradient(grad: tk.Tensor, ids: tk.Tensor, rows: int) -> Any:
    table = tk.zeros(rows, grad.shape[-1], requires_grad=True)
    return tk.autograd.grad(table[ids], table, grad)[0]


def _summed(grad: tk.Tensor, ids: tk.Tensor, rows: int) -> tk.Tensor:
    """The right answer by one-hot rows, which the task allows, for the mistakes to build on."""
    one_hot: tk.Tensor = tk.arange(rows)[:, None] == ids.flatten()
    return one_hot.float() @ grad.reshape(ids.numel(), -1)


def repeats_lost(grad: tk.Tensor, ids: tk.Tensor, rows: int) -> tk.Tensor:
    result = tk.zeros(rows, grad.shape[-1])
    result[ids] += grad
    return result


def repeats_averaged(grad: tk.Tensor, ids: tk.Tensor, rows: int) -> tk.Tensor:
    return _summed(grad, ids, rows) / ones_added(grad, ids, rows).clamp(min=1)


def rows_from_ids(grad: tk.Tensor, ids: tk.Tensor, rows: int) -> tk.Tensor:
    return _summed(grad, ids, int(ids.max()) + 1)


def one_axis_only(grad: tk.Tensor, ids: tk.Tensor, rows: int) -> tk.Tensor:
    result = tk.zeros(rows, grad.shape[-1])
    for at in range(len(ids)):
        result[ids[at]] += grad[at]
    return result


def grad_flattened(grad: tk.Tensor, ids: tk.Tensor, rows: int) -> tk.Tensor:
    return _summed(grad.flatten()[: ids.numel(), None].expand(-1, grad.shape[-1]), ids, rows)


def ones_added(grad: tk.Tensor, ids: tk.Tensor, rows: int) -> tk.Tensor:
    return _summed(tk.ones_like(grad), ids, rows)


# ---- gather_backward


def gather_gradient_cases(random: Random) -> Iterator[Case]:
    small: list[tuple[int, Any, Shape]] = [
        (0, [2, 0], (3,)),
        (0, [1, 1], (3,)),
        (1, [[2], [0]], (2, 3)),
        (1, [[2, 2], [0, 1]], (2, 3)),
        (0, [[1, 0, 1], [1, 1, 0]], (2, 3)),
        (1, [[2, 0]], (2, 3)),
        (0, [[1, 0]], (2, 3)),
    ]
    for dim, index, shape in small:
        yield call(tensor(counting(np.shape(index))), dim, tensor(index), shape)
    for number in range(18):
        shape = random_shape(random, 2 + number // 6 % 2, (1, 2, 3, 3, 4))
        dim = number % len(shape)
        index = drawn_index(random, shape, dim)
        yield call(tensor(quarters(random, index.shape)), dim, tensor(index), shape)


def gather_gradient(grad: tk.Tensor, dim: int, index: tk.Tensor, shape: Shape) -> Any:
    x = tk.zeros(shape, requires_grad=True)
    return tk.autograd.grad(x.gather(dim, index), x, grad)[0]


def _positions(dim: int, index: tk.Tensor, shape: Shape) -> tk.Tensor:
    return tk.arange(prod(shape)).view(shape).gather(dim, index).flatten()


def scatter_overwrites(grad: tk.Tensor, dim: int, index: tk.Tensor, shape: Shape) -> tk.Tensor:
    flat = tk.zeros(prod(shape))
    flat[_positions(dim, index, shape)] += grad.flatten()
    return flat.view(shape)


def index_as_position(grad: tk.Tensor, dim: int, index: tk.Tensor, shape: Shape) -> tk.Tensor:
    return tk.zeros(prod(shape)).index_add(0, index.flatten(), grad.flatten()).view(shape)


def dim_passed_on(grad: tk.Tensor, dim: int, index: tk.Tensor, shape: Shape) -> tk.Tensor:
    return tk.zeros(prod(shape)).index_add(dim, _positions(dim, index, shape), grad.flatten()).view(shape)


def sum_thrown_away(grad: tk.Tensor, dim: int, index: tk.Tensor, shape: Shape) -> tk.Tensor:
    return tk.zeros(shape)


def left_flat(grad: tk.Tensor, dim: int, index: tk.Tensor, shape: Shape) -> tk.Tensor:
    return tk.zeros(prod(shape)).index_add(0, _positions(dim, index, shape), grad.flatten())


# ---- predictions

KEYS = ["m[:, ids]", "m[ids, ids]", "m[m > 16]", "m[flags]", "m[flags.long()]"]
SHAPES = dict(zip(KEYS, [(4, 2, 3), (2, 3), (3,), (2, 5), (4, 5)], strict=True))


def after_indexed_writes() -> Any:
    z = tk.tensor([0, 0, 0, 0, 0])
    z[[0, 1]] = 1
    z[[2, 3]][0] = 2
    z[2:][[1]] = 3
    z[[4, 4]] += 4
    return z.tolist()


def index_shapes() -> dict[str, Shape]:
    names = {
        "m": tk.arange(20).view(4, 5),
        "ids": tk.tensor([[0, 1, 1], [3, 0, 2]]),
        "flags": tk.tensor([True, False, True, False]),
    }
    return {expression: tuple(eval(expression, names).shape) for expression in KEYS}


def pick_gradient() -> Any:
    w = tk.tensor([5.0, 6.0, 7.0, 8.0], requires_grad=True)
    return tk.autograd.grad(w[[3, 0, 3]], w, tk.tensor([1.0, 10.0, 100.0]))[0].tolist()


EXERCISES = [
    Prediction(
        "predict_indexed_writes",
        reference=after_indexed_writes,
        mistakes={
            "lists_never_write": [0, 0, 0, 0, 0],
            "copy_written_through": [1, 1, 2, 3, 4],
            "two_keys_always_lose": [1, 1, 0, 0, 4],
            "adds_twice": [1, 1, 0, 3, 8],
            "view_counted_from_z": [1, 3, 0, 0, 4],
        },
    ),
    Exercise(
        "crossing_block",
        cases=block_cases,
        reference=lambda table, rows, columns: table.index_select(0, rows).index_select(1, columns),
        mistakes=[still_pairs, block_transposed, rows_twice, slices_between],
        forbidden=("loops",),
        points=1,
        picture="draw_block",
    ),
    Prediction(
        "predict_index_shapes",
        reference=index_shapes,
        mistakes={
            "integers_as_mask": SHAPES | {"m[flags.long()]": (2, 5)},
            "mask_keeps_shape": SHAPES | {"m[m > 16]": (4, 5), "m[flags]": (4, 5)},
            "every_combination": SHAPES | {"m[ids, ids]": (2, 3, 2, 3)},
            "index_flattened": SHAPES | {"m[:, ids]": (4, 6), "m[ids, ids]": (6,)},
            "mask_keeps_rank": SHAPES | {"m[m > 16]": (1, 3)},
        },
        points=2,
    ),
    Exercise(
        "zero_first_above",
        cases=limit_cases,
        reference=zero_first_by_loop,
        probe="x_afterwards",
        mistakes=[
            zeroes_all,
            found_by_value,
            assumes_a_match,
            argmax_of_nothing,
            limit_included,
            index_zero_is_false,
            count_stays_at_one,
            writes_to_copy,
            copy_may_be_empty,
        ],
        mutates=True,
    ),
    Exercise(
        "gather_matrix",
        cases=gather_cases,
        reference=lambda x, dim, index: x.gather(dim, index),
        probe="gathered",
        mistakes=[
            slice_for_other_axis,
            row_numbers_in_a_row,
            column_numbers_in_a_column,
            sizes_from_x,
            dim_ignored,
            dims_swapped,
            graph_cut,
        ],
        forbidden=("loops", *in_both("gather", "take_along_dim"), "numpy.take_along_axis"),
        points=3,
        picture="draw_gather",
    ),
    Exercise(
        "embedding_lookup",
        cases=lookup_cases,
        reference=checked_lookup,
        probe="looked_up",
        mistakes=[
            range_unchecked,
            negative_wraps,
            error_renamed,
            zero_refused,
            one_past_the_end,
            compared_with_width,
            whole_mask_in_if,
            ids_flattened,
            table_cut_off,
        ],
        forbidden=("torch.embedding",),
    ),
    Prediction(
        "predict_pick_gradient",
        reference=pick_gradient,
        mistakes={
            "last_one_stays": [10.0, 0.0, 0.0, 100.0],
            "uses_counted": [1.0, 0.0, 0.0, 2.0],
            "shape_of_result": [1.0, 10.0, 100.0],
            "times_the_values": [50.0, 0.0, 0.0, 808.0],
        },
    ),
    Exercise(
        "embedding_backward",
        cases=table_gradient_cases,
        reference=table_gradient,
        mistakes=[repeats_lost, repeats_averaged, rows_from_ids, one_axis_only, grad_flattened, ones_added],
        forbidden=(*in_both("index_add", "index_add_", "index_put", "index_put_"), *GIVE_THE_GRADIENT, "numpy.*.at"),
        points=3,
        picture="draw_table_gradient",
    ),
    Exercise(
        "gather_backward",
        cases=gather_gradient_cases,
        reference=gather_gradient,
        mistakes=[scatter_overwrites, index_as_position, dim_passed_on, sum_thrown_away, left_flat],
        forbidden=("loops", *GIVE_THE_GRADIENT),
        points=3,
        picture="draw_gather_gradient",
    ),
]
