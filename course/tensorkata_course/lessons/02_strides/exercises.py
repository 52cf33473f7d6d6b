from collections.abc import Iterator
from itertools import combinations, permutations, product
from math import prod
from random import Random
from typing import Any

import tensorkata as tk
from tensorkata import layout
from tensorkata_course.toolbox.layouts import Shape, random_layout, random_shape, small_shapes
from tensorkata_grader import Case, Exercise, Prediction, call

LIBRARIES = ("tensorkata", "torch")
NO_STRIDES = (*LIBRARIES, "numpy.as_strided", "numpy.*.strides")
Layout = tuple[Shape, Shape, int]


def _tensor(shape: Shape, strides: Shape, offset: int = 0) -> tk.Tensor:
    last = layout.storage_index([size - 1 for size in shape], strides, offset)
    return tk.zeros(last + 1).as_strided(shape, strides, offset)


def _layout(tensor: tk.Tensor) -> Layout:
    return tensor.shape, tensor.stride(), tensor.storage_offset()


def _row_major(shape: Shape) -> Shape:
    return tuple(prod(shape[axis + 1 :]) for axis in range(len(shape)))


def _with(values: Shape, axis: int, *new: int) -> Shape:
    return (*values[:axis], *new, *values[axis + 1 :])


# ---- contiguous_strides


def shape_cases(random: Random) -> Iterator[Case]:
    yield from map(call, [(2,), (2, 3), (3, 2), (), *small_shapes((1, 2, 3), (1, 2, 3, 4))])
    for rank in (3, 4, 5) * 12:
        yield call(random_shape(random, rank, (1, 2, 3, 4, 5, 7, 12)))


def column_major(shape: Shape) -> Shape:
    return tuple(prod(shape[:axis]) for axis in range(len(shape)))


def own_size_included(shape: Shape) -> Shape:
    return tuple(prod(shape[axis:]) for axis in range(len(shape)))


def not_reversed(shape: Shape) -> Shape:
    return _row_major(shape)[::-1]


def next_size_only(shape: Shape) -> Shape:
    return (*shape[1:], 1) if shape else ()


def counts_bytes(shape: Shape) -> Shape:
    return tuple(8 * stride for stride in _row_major(shape))


def counts_float32_bytes(shape: Shape) -> Shape:
    return tuple(4 * stride for stride in _row_major(shape))


def stride_for_no_axis(shape: Shape) -> Shape:
    return _row_major(shape) or (1,)


# ---- storage_index


def index_cases(random: Random) -> Iterator[Case]:
    strides: Shape
    for strides in [(1,), (2,), (3, 1), (1, 3), (), (0, 2)]:
        for index, offset in product(product((1, 2, 0), repeat=len(strides)), (0, 5)):
            yield call(index, strides, offset)
    for rank in (2, 3, 4, 5) * 10:
        shape, strides = random_layout(random, rank)
        yield call(tuple(random.randrange(size) for size in shape), strides, random.randint(0, 20))


def offset_dropped(index: Shape, strides: Shape, offset: int) -> int:
    return sum(steps * stride for steps, stride in zip(index, strides, strict=True))


def offset_per_axis(index: Shape, strides: Shape, offset: int) -> int:
    return offset_dropped(index, strides, 0) + offset * len(index)


def last_stride_assumed(index: Shape, strides: Shape, offset: int) -> int:
    return offset + offset_dropped(index[:-1], strides[:-1], 0) + sum(index[-1:])


def strides_as_sizes(index: Shape, strides: Shape, offset: int) -> int:
    return offset + offset_dropped(index, _row_major(strides), 0)


# ---- permute_layout


def order_cases(random: Random) -> Iterator[Case]:
    shape: Shape
    strides: Shape
    for shape, strides in [((2, 3), (3, 1)), ((2, 2), (1, 4)), ((3,), (2,)), ((), ()), ((2, 3, 4), (12, 4, 1))]:
        yield from (call(shape, strides, order) for order in permutations(range(len(shape))))
    for rank in (3, 4, 5) * 8:
        yield call(*random_layout(random, rank), tuple(random.sample(range(rank), rank)))


def _gather(values: Shape, order: Shape) -> Shape:
    return tuple(values[axis] for axis in order)


def _scatter(values: Shape, order: Shape) -> Shape:
    return tuple(values[order.index(axis)] for axis in range(len(order)))


def strides_left_behind(shape: Shape, strides: Shape, order: Shape) -> tuple[Shape, Shape]:
    return _gather(shape, order), strides


def inverse_order(shape: Shape, strides: Shape, order: Shape) -> tuple[Shape, Shape]:
    return _scatter(shape, order), _scatter(strides, order)


def strides_recomputed(shape: Shape, strides: Shape, order: Shape) -> tuple[Shape, Shape]:
    return _gather(shape, order), _row_major(_gather(shape, order))


# ---- slice_axis


def slice_cases(random: Random) -> Iterator[Case]:
    for size, stride, offset in [(4, 1, 0), (5, 2, 3)]:
        for step, (start, stop) in product((1, 2, 3), combinations(range(size + 1), 2)):
            yield call((size,), (stride,), offset, 0, start, stop, step)
    for strides, axis, step, start in product([(4, 1), (1, 3)], (0, 1), (1, 2), (0, 1)):
        yield call((3, 4), strides, 0, axis, start, 3, step)
    for rank in (2, 3, 4, 5) * 12:
        shape, strides_drawn = random_layout(random, rank)
        axis = random.randrange(rank)
        shape = _with(shape, axis, random.randint(1, 12))
        start, stop = sorted(random.sample(range(shape[axis] + 1), 2))
        yield call(shape, strides_drawn, random.randint(0, 9), axis, start, stop, random.randint(1, 5))


def _sliced(flaw: str, shape: Shape, strides: Shape, offset: int, axis: int, *bounds: int) -> Layout:
    start, stop, step = bounds
    sizes = {"rounded": (stop - start) // step, "unstepped": stop - start, "one more": (stop - start) // step + 1}
    offsets = {
        "unmoved": offset,
        "replaced": start * strides[axis],
        "unscaled": offset + start,
        "stepped": offset + start * strides[axis] * step,
    }
    return (
        _with(shape, axis, sizes.get(flaw, len(range(start, stop, step)))),
        _with(strides, axis, {"stride": strides[axis], "step": step}.get(flaw, strides[axis] * step)),
        offsets.get(flaw, offset + start * strides[axis]),
    )


def step_not_applied(*arguments: Any) -> Layout:
    return _sliced("stride", *arguments)


def length_rounded_down(*arguments: Any) -> Layout:
    return _sliced("rounded", *arguments)


def length_ignores_step(*arguments: Any) -> Layout:
    return _sliced("unstepped", *arguments)


def length_plus_one(*arguments: Any) -> Layout:
    return _sliced("one more", *arguments)


def step_as_stride(*arguments: Any) -> Layout:
    return _sliced("step", *arguments)


def offset_unmoved(*arguments: Any) -> Layout:
    return _sliced("unmoved", *arguments)


def old_offset_dropped(*arguments: Any) -> Layout:
    return _sliced("replaced", *arguments)


def start_not_scaled(*arguments: Any) -> Layout:
    return _sliced("unscaled", *arguments)


def start_uses_new_stride(*arguments: Any) -> Layout:
    return _sliced("stepped", *arguments)


# ---- select_axis


def select_cases(random: Random) -> Iterator[Case]:
    shape: Shape
    strides: Shape
    for shape, strides, offset in [
        ((2, 3), (3, 1), 0),
        ((3,), (2,), 1),
        ((2, 2), (1, 4), 2),
        ((2, 1, 2), (2, 2, 1), 0),
        ((2, 3, 1), (1, 2, 1), 0),
    ]:
        for axis, size in enumerate(shape):
            yield from (call(shape, strides, offset, axis, index) for index in range(size))
    for rank in (2, 3, 4, 5) * 5:
        (shape, strides), axis = random_layout(random, rank), random.randrange(rank)
        yield call(shape, strides, random.randint(0, 9), axis, random.randrange(shape[axis]))


def axis_kept(shape: Shape, strides: Shape, offset: int, axis: int, index: int) -> Layout:
    return _with(shape, axis, 1), strides, offset + index * strides[axis]


def index_not_scaled(shape: Shape, strides: Shape, offset: int, axis: int, index: int) -> Layout:
    return _with(shape, axis), _with(strides, axis), offset + index


def offset_replaced(shape: Shape, strides: Shape, offset: int, axis: int, index: int) -> Layout:
    return _with(shape, axis), _with(strides, axis), index * strides[axis]


def removed_by_value(shape: Shape, strides: Shape, offset: int, axis: int, index: int) -> Layout:
    new_shape, new_strides = _with(shape, shape.index(shape[axis])), _with(strides, strides.index(strides[axis]))
    return new_shape, new_strides, offset + index * strides[axis]


# ---- read_elements


def read_cases(random: Random) -> Iterator[Case]:
    small: list[Layout] = [((2,), (1,), 0), ((2,), (2,), 0), ((2,), (1,), 3), ((), (), 2), ((3,), (0,), 1)]
    small += [((2, 3), (3, 1), 0), ((3, 2), (1, 3), 0), ((2, 2), (3, 1), 1), ((1, 2), (4, 2), 1)]
    yield from (call([10, 20, 30, 40, 50, 60], *case) for case in small)
    for rank in (2, 2, 3, 3, 3, 4, 5):
        shape = random_shape(random, rank, (1, 2, 2, 3) if rank < 4 else (1, 2))
        strides, offset = tuple(random.randint(0, 5) for _ in shape), random.randint(1, 4)
        length = layout.storage_index([size - 1 for size in shape], strides, offset) + 2
        yield call(random.sample(range(100), length), shape, strides, offset)


def _read(storage: list[int], shape: Shape, strides: Shape, offset: int, keep_offset: bool = True) -> Any:
    if not shape:
        return storage[offset]
    starts = (offset * keep_offset + row * strides[0] for row in range(shape[0]))
    return [_read(storage, shape[1:], strides[1:], start, keep_offset) for start in starts]


def reads_neighbours(storage: list[int], shape: Shape, strides: Shape, offset: int) -> Any:
    return _read(storage, shape, (*strides[:-1], 1), offset)


def offset_not_passed_on(storage: list[int], shape: Shape, strides: Shape, offset: int) -> Any:
    return _read(storage, shape, strides, offset, keep_offset=False)


def returns_positions(storage: list[int], shape: Shape, strides: Shape, offset: int) -> Any:
    return _read(list(range(len(storage))), shape, strides, offset)


def slices_last_axis(storage: list[int], shape: Shape, strides: Shape, offset: int) -> Any:
    if strides[-1:] == (0,):
        raise ValueError("slice step cannot be zero")
    return _read(storage, shape, strides, offset)


# ---- predictions


def _named(*parts: Any) -> dict[str, Any]:
    return dict(zip(("shape", "strides", "offset"), parts, strict=True))


def after_shared_writes() -> Any:
    a = tk.tensor([[0, 0, 0], [0, 0, 0]])
    b = a.t()
    c = b[1]
    d = c.clone()
    b[2, 0] = 7
    c[1] = 8
    d[0] = 9
    return a.tolist()


EXERCISES = [
    Exercise(
        "contiguous_strides",
        cases=shape_cases,
        reference=layout.contiguous_strides,
        judge="same_strides",
        mistakes=[
            column_major,
            own_size_included,
            not_reversed,
            next_size_only,
            counts_bytes,
            counts_float32_bytes,
            stride_for_no_axis,
        ],
        forbidden=(*NO_STRIDES, "numpy.ravel_multi_index"),
        picture="draw_strides",
    ),
    Exercise(
        "storage_index",
        cases=index_cases,
        reference=layout.storage_index,
        mistakes=[offset_dropped, offset_per_axis, last_stride_assumed, strides_as_sizes],
        forbidden=LIBRARIES,
    ),
    Exercise(
        "permute_layout",
        cases=order_cases,
        reference=lambda shape, strides, order: _layout(_tensor(shape, strides).permute(order))[:2],
        judge="same_layout",
        mistakes=[strides_left_behind, inverse_order, strides_recomputed],
        forbidden=NO_STRIDES,
        picture="draw_layouts",
    ),
    Prediction(
        "predict_slice_layout",
        reference=lambda: _named(*_layout(tk.zeros(3, 4)[1:, 1::2])),
        mistakes={
            "as_if_copied": _named((2, 2), (2, 1), 0),
            "strides_from_shape": _named((2, 2), (2, 1), 5),
            "step_not_applied": _named((2, 2), (4, 1), 5),
            "starts_added": _named((2, 2), (4, 2), 2),
            "offset_as_index": _named((2, 2), (4, 2), (1, 1)),
        },
    ),
    Exercise(
        "slice_axis",
        cases=slice_cases,
        reference=layout.slice_axis,
        judge="same_layout",
        mistakes=[
            step_not_applied,
            length_rounded_down,
            length_ignores_step,
            length_plus_one,
            step_as_stride,
            offset_unmoved,
            old_offset_dropped,
            start_not_scaled,
            start_uses_new_stride,
        ],
        forbidden=NO_STRIDES,
        points=3,
        picture="draw_layouts",
    ),
    Exercise(
        "select_axis",
        cases=select_cases,
        reference=lambda shape, strides, offset, axis, index: _layout(
            _tensor(shape, strides, offset)[(slice(None),) * axis + (index,)]
        ),
        judge="same_layout",
        mistakes=[axis_kept, index_not_scaled, offset_replaced, removed_by_value],
        forbidden=NO_STRIDES,
        picture="draw_layouts",
    ),
    Exercise(
        "read_elements",
        cases=read_cases,
        reference=lambda storage, *where: tk.tensor(storage).as_strided(*where).tolist(),
        mistakes=[reads_neighbours, offset_not_passed_on, returns_positions, slices_last_axis],
        forbidden=(*LIBRARIES, "numpy"),
        points=3,
        picture="draw_elements",
    ),
    Prediction(
        "predict_shared_write",
        reference=after_shared_writes,
        mistakes={
            "all_copies": [[0, 0, 0], [0, 0, 0]],
            "clone_shares": [[0, 9, 7], [0, 8, 0]],
            "index_copies": [[0, 0, 7], [0, 0, 0]],
        },
    ),
]
