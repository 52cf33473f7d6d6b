from collections.abc import Iterator
from itertools import product
from math import prod
from random import Random
from typing import Any

import tensorkata as tk
from tensorkata_course.toolbox.layouts import Shape, random_layout, random_shape, small_shapes
from tensorkata_grader import Case, Code, Exercise, Prediction, call

LAYOUT_LIBRARIES = ("tensorkata", "torch")
WINDOW_MAKERS = ("tensorkata.unfold", "torch", "numpy.sliding_window_view")


def _positions(shape: Shape, strides: Shape, offset: int = 0) -> tk.Tensor:
    """The layout on a storage that is large enough, and whose elements are their own positions."""
    room = offset + sum(size * stride for size, stride in zip(shape, strides, strict=True)) + 1
    return tk.arange(room).as_strided(shape, strides, offset)


def _matrix(rows: int, columns: int, ending: str = "") -> Code:
    return Code(f"tk.arange({rows * columns}).view({rows}, {columns}){ending}")


def _random_matrix(random: Random) -> tuple[Code, int, int]:
    """A matrix as slicing and transposing leave it, with its numbers of rows and columns."""
    rows, columns = random.randint(2, 5), random.randint(2, 5)
    (top, left), (down, across) = random.choices((0, 1, 2), k=2), random.choices((1, 1, 2, 3), k=2)
    cut = f"[{top}::{down}, {left}::{across}]"
    height, width = top + rows * down, left + columns * across
    matrix = _matrix(height, width, cut) if random.random() < 0.5 else _matrix(width, height, f".t(){cut}")
    return matrix, rows, columns


# ---- storage_needed


def reach_cases(random: Random) -> Iterator[Case]:
    for offset in (0, 3):
        for size, stride in product((2, 3, 1), (1, 2)):
            yield call((size,), (stride,), offset)
        for shape, strides in product([(2, 2), (2, 3), (4, 3), (1, 3)], [(1, 1), (3, 1), (1, 4), (5, 2)]):
            yield call(shape, strides, offset)
        yield call((), (), offset)
    for number in range(24):
        sizes, steps = random_layout(random, 2 + number // 8)
        yield call(sizes, tuple(max(step, 1) for step in steps), random.randint(0, 9))


def _last(shape: Shape, strides: Shape) -> int:
    return sum((size - 1) * stride for size, stride in zip(shape, strides, strict=True))


def last_position(shape: Shape, strides: Shape, offset: int) -> int:
    return offset + _last(shape, strides)


def counts_elements(shape: Shape, strides: Shape, offset: int) -> int:
    return offset + prod(shape)


def size_for_last_index(shape: Shape, strides: Shape, offset: int) -> int:
    return offset + _last(shape, strides) + sum(strides)


def size_for_last_index_plus_one(shape: Shape, strides: Shape, offset: int) -> int:
    return offset + _last(shape, strides) + sum(strides) + 1


def offset_dropped(shape: Shape, strides: Shape, offset: int) -> int:
    return _last(shape, strides) + 1


def one_added_per_axis(shape: Shape, strides: Shape, offset: int) -> int:
    return offset + _last(shape, strides) + len(shape)


# ---- squeeze_layout


def squeeze_cases(random: Random) -> Iterator[Case]:
    for shape in small_shapes((0, 1, 2, 3), (1, 2)):
        for axis in (None, *range(len(shape))):
            yield call(shape, (12, 4, 2)[3 - len(shape) :], axis)
    yield call((3, 2), (1, 3), None)
    for number in range(24):
        shape = random_shape(random, 3 + number // 8, (1, 1, 1, 2, 3, 4))
        strides = tuple(random.sample(range(1, 13), len(shape)))
        yield call(shape, strides, random.choice((None, random.randrange(len(shape)))))
    yield call((1, 300, 1), (300, 1, 7), 2)


def squeezed(shape: Shape, strides: Shape, axis: int | None) -> tuple[Shape, Shape]:
    result = _positions(shape, strides).squeeze(axis)
    return result.shape, result.stride()


def _without(shape: Shape, strides: Shape, dropped: list[int]) -> tuple[Shape, Shape]:
    kept = [axis for axis in range(len(shape)) if axis not in dropped]
    return tuple(shape[axis] for axis in kept), tuple(strides[axis] for axis in kept)


def _ones(shape: Shape, axis: int | None) -> list[int]:
    return [at for at, size in enumerate(shape) if size == 1 and axis in (None, at)]


def axis_ignored(shape: Shape, strides: Shape, axis: int | None) -> tuple[Shape, Shape]:
    return _without(shape, strides, _ones(shape, None))


def zero_taken_for_none(shape: Shape, strides: Shape, axis: int | None) -> tuple[Shape, Shape]:
    return _without(shape, strides, _ones(shape, axis or None))


def size_unchecked(shape: Shape, strides: Shape, axis: int | None) -> tuple[Shape, Shape]:
    return _without(shape, strides, _ones(shape, None) if axis is None else [axis])


def strides_recomputed(shape: Shape, strides: Shape, axis: int | None) -> tuple[Shape, Shape]:
    new_shape, _ = _without(shape, strides, _ones(shape, axis))
    return new_shape, tuple(prod(new_shape[at + 1 :]) for at in range(len(new_shape)))


def strides_kept(shape: Shape, strides: Shape, axis: int | None) -> tuple[Shape, Shape]:
    return _without(shape, strides, _ones(shape, axis))[0], strides


def none_removes_nothing(shape: Shape, strides: Shape, axis: int | None) -> tuple[Shape, Shape]:
    return _without(shape, strides, [] if axis is None else _ones(shape, axis))


def deletes_while_counting(shape: Shape, strides: Shape, axis: int | None) -> tuple[Shape, Shape]:
    sizes, steps = list(shape), list(strides)
    for at in range(len(shape)):
        if sizes[at] == 1 and axis in (None, at):
            del sizes[at], steps[at]
    return tuple(sizes), tuple(steps)


# ---- diagonal_view


def diagonal_cases(random: Random) -> Iterator[Case]:
    matrices = [(2, 2, "", 2), (2, 3, "", 3), (3, 2, "", 2), (2, 3, ".t()", 2), (3, 3, "[1:]", 3)]
    matrices += [(3, 3, "[:, :2]", 2), (3, 4, ".t()", 3), (3, 6, "[:, ::2]", 3), (4, 5, "[1:, 1:]", 4), (1, 1, "", 1)]
    for rows, columns, ending, diagonals in matrices:
        for k in range(diagonals):
            yield call(_matrix(rows, columns, ending), k)
    for _ in range(12):
        matrix, _rows, columns = _random_matrix(random)
        yield call(matrix, random.randrange(columns))


def _diagonal(matrix: tk.Tensor, k: int, offset: int, stride: int | None = None) -> tk.Tensor:
    rows, columns = matrix.shape
    return matrix.as_strided((min(rows, columns - k),), (stride or sum(matrix.stride()),), offset)


def stride_from_shape(matrix: tk.Tensor, k: int) -> tk.Tensor:
    return _diagonal(matrix, k, matrix.storage_offset() + k * matrix.stride(1), matrix.shape[1] + 1)


def column_stride_assumed(matrix: tk.Tensor, k: int) -> tk.Tensor:
    return _diagonal(matrix, k, matrix.storage_offset() + k * matrix.stride(1), matrix.stride(0) + 1)


def starts_at_k(matrix: tk.Tensor, k: int) -> tk.Tensor:
    return _diagonal(matrix, k, k)


def own_offset_dropped(matrix: tk.Tensor, k: int) -> tk.Tensor:
    return _diagonal(matrix, k, k * matrix.stride(1))


def k_not_scaled(matrix: tk.Tensor, k: int) -> tk.Tensor:
    return _diagonal(matrix, k, matrix.storage_offset() + k)


def copies_diagonal(matrix: tk.Tensor, k: int) -> tk.Tensor:
    return _diagonal(matrix, k, matrix.storage_offset() + k * matrix.stride(1)).clone()


def copies_matrix(matrix: tk.Tensor, k: int) -> tk.Tensor:
    packed = matrix.contiguous()
    return _diagonal(packed, k, packed.storage_offset() + k)


def starts_down_the_rows(matrix: tk.Tensor, k: int) -> tk.Tensor:
    return _diagonal(matrix, k, matrix.storage_offset() + k * matrix.stride(0))


def start_not_moved(matrix: tk.Tensor, k: int) -> tk.Tensor:
    return _diagonal(matrix, k, matrix.storage_offset())


# ---- sliding_windows


def window_cases(random: Random) -> Iterator[Case]:
    for length, size, step in product((3, 4, 6), (2, 3, 1), (1, 2, 3)):
        yield call(Code(f"tk.arange({length})"), size, step)
    for cut, (size, step) in product(("[3:]", "[:5]", "[::2]", "[1::2]"), [(2, 1), (3, 2)]):
        yield call(Code(f"tk.arange(10){cut}"), size, step)
    for _ in range(12):
        length, start, spacing = random.randint(5, 12), random.randint(0, 4), random.randint(1, 3)
        signal = Code(f"tk.arange({start + length * spacing})[{start}::{spacing}]")
        yield call(signal, random.randint(2, 5), random.randint(1, 4))


def _windows(signal: tk.Tensor, count: int, size: int, step: int, offset: int | None = None) -> tk.Tensor:
    return signal.as_strided((count, size), (step * signal.stride(0), signal.stride(0)), offset)


def _count(signal: tk.Tensor, size: int, step: int) -> int:
    return (len(signal) - size) // step + 1


def first_window_uncounted(signal: tk.Tensor, size: int, step: int) -> tk.Tensor:
    return _windows(signal, _count(signal, size, step) - 1, size, step)


def starts_rounded_down(signal: tk.Tensor, size: int, step: int) -> tk.Tensor:
    return _windows(signal, (len(signal) - size + 1) // step, size, step)


def step_not_in_stride(signal: tk.Tensor, size: int, step: int) -> tk.Tensor:
    return _windows(signal, _count(signal, size, step), size, 1)


def unit_stride_assumed(signal: tk.Tensor, size: int, step: int) -> tk.Tensor:
    return signal.as_strided((_count(signal, size, step), size), (step, 1))


def step_not_scaled(signal: tk.Tensor, size: int, step: int) -> tk.Tensor:
    return signal.as_strided((_count(signal, size, step), size), (step, signal.stride(0)))


def starts_at_zero(signal: tk.Tensor, size: int, step: int) -> tk.Tensor:
    return _windows(signal, _count(signal, size, step), size, step, 0)


def stacks_slices(signal: tk.Tensor, size: int, step: int) -> tk.Tensor:
    return _windows(signal, _count(signal, size, step), size, step).clone()


def step_not_in_count(signal: tk.Tensor, size: int, step: int) -> tk.Tensor:
    return _windows(signal, len(signal) - size + 1, size, step)


def size_not_in_count(signal: tk.Tensor, size: int, step: int) -> tk.Tensor:
    return _windows(signal, len(signal) // step, size, step)


# ---- has_overlap


def overlap_cases(random: Random) -> Iterator[Case]:
    shape: Shape
    yield from (call((), ()), call((2,), (1,)), call((3,), (2,)))
    for shape in [(2, 2), (2, 3), (3, 2), (1, 2)]:
        for strides in [(1, 1), (2, 1), (3, 1), (1, 2), (2, 2), (4, 2), (2, 3), (3, 2)]:
            yield call(shape, strides)
    yield from (call((2, 2, 2), strides) for strides in [(4, 2, 1), (3, 2, 1), (9, 5, 4), (4, 3, 2), (2, 9, 2)])
    for number in range(30):
        shape = random_shape(random, 2 + number // 12, (1, 2, 2, 3, 3, 4))
        yield call(shape, tuple(random.choices(range(1, 4 * len(shape)), k=len(shape))))
    yield call((17, 17), (17, 1))


def overlaps(shape: Shape, strides: Shape) -> bool:
    return len(set(_positions(shape, strides).flatten().tolist())) < prod(shape)


def more_elements_than_room(shape: Shape, strides: Shape) -> bool:
    return prod(shape) > _last(shape, strides) + 1


def equal_strides_only(shape: Shape, strides: Shape) -> bool:
    used = [stride for size, stride in zip(shape, strides, strict=True) if size > 1]
    return len(set(used)) < len(used)


def any_equal_strides(shape: Shape, strides: Shape) -> bool:
    return len(set(strides)) < len(strides)


def interleaving_counted(shape: Shape, strides: Shape) -> bool:
    reach = 0
    for stride, size in sorted(zip(strides, shape, strict=True)):
        if size > 1 and stride <= reach:
            return True
        reach += (size - 1) * stride
    return False


def two_axes_assumed(shape: Shape, strides: Shape) -> bool:
    return not answer_inverted((shape[0], shape[1]), strides[:2])


def answer_inverted(shape: Shape, strides: Shape) -> bool:
    steps = (range(0, size * stride, stride) for size, stride in zip(shape, strides, strict=True))
    return len(set(map(sum, product(*steps)))) == prod(shape)


# ---- image_patches


def patch_cases(random: Random) -> Iterator[Case]:
    images = [(2, 3, ""), (3, 3, ""), (3, 4, "[1:]"), (3, 4, "[:, :3]"), (3, 4, ".t()"), (3, 6, "[:, 1::2]")]
    for (rows, columns, ending), (height, width) in product(images, [(2, 2), (1, 2), (2, 1), (2, 3)]):
        yield call(_matrix(rows, columns, ending), height, width)
    for _ in range(10):
        image, rows, columns = _random_matrix(random)
        yield call(image, random.randint(1, rows), random.randint(1, columns))


def _patch_shape(image: tk.Tensor, height: int, width: int) -> Shape:
    return image.shape[0] - height + 1, image.shape[1] - width + 1, height, width


def last_patches_missing(image: tk.Tensor, height: int, width: int) -> tk.Tensor:
    return image.as_strided((image.shape[0] - height, image.shape[1] - width, height, width), image.stride() * 2)


def patch_rows_packed(image: tk.Tensor, height: int, width: int) -> tk.Tensor:
    return image.as_strided(_patch_shape(image, height, width), (*image.stride(), width, 1))


def strides_paired_wrongly(image: tk.Tensor, height: int, width: int) -> tk.Tensor:
    down, right = image.stride()
    return image.as_strided(_patch_shape(image, height, width), (down, down, right, right))


def row_major_assumed(image: tk.Tensor, height: int, width: int) -> tk.Tensor:
    return image.as_strided(_patch_shape(image, height, width), (image.shape[1], 1) * 2)


def copies_patches(image: tk.Tensor, height: int, width: int) -> tk.Tensor:
    return image.as_strided(_patch_shape(image, height, width), image.stride() * 2).clone()


def patches_start_at_zero(image: tk.Tensor, height: int, width: int) -> tk.Tensor:
    return image.as_strided(_patch_shape(image, height, width), image.stride() * 2, 0)


def patches_as_tiles(image: tk.Tensor, height: int, width: int) -> tk.Tensor:
    (rows, columns), (down, right) = image.shape, image.stride()
    shape = rows // height, columns // width, height, width
    return image.as_strided(shape, (height * down, width * right, down, right))


# ---- predictions


def after_window_writes() -> Any:
    windows = tk.tensor([0, 0, 0, 0, 0]).unfold(0, 3, 1)
    windows[0, 2] = 7
    windows[2, 1] = 8
    windows[1, 1] = 9
    return windows.tolist()


EXERCISES = [
    Prediction(
        "predict_as_strided",
        reference=lambda: tk.tensor([10, 20, 30, 40, 50, 60]).as_strided((2, 3), (1, 2), 0).tolist(),
        mistakes={
            "reading_order_kept": [[10, 20, 30], [40, 50, 60]],
            "strides_swapped": [[10, 20, 30], [30, 40, 50]],
            "positions": [[0, 2, 4], [1, 3, 5]],
            "shape_swapped": [[10, 30], [20, 40], [30, 50]],
        },
    ),
    Exercise(
        "storage_needed",
        cases=reach_cases,
        reference=lambda shape, strides, offset: int(_positions(shape, strides, offset).max()) + 1,
        mistakes=[
            last_position,
            counts_elements,
            size_for_last_index,
            size_for_last_index_plus_one,
            offset_dropped,
            one_added_per_axis,
        ],
        forbidden=LAYOUT_LIBRARIES,
        points=1,
        picture="draw_storage",
    ),
    Exercise(
        "squeeze_layout",
        cases=squeeze_cases,
        reference=squeezed,
        judge="same_layout",
        mistakes=[
            axis_ignored,
            zero_taken_for_none,
            size_unchecked,
            strides_recomputed,
            strides_kept,
            none_removes_nothing,
            deletes_while_counting,
        ],
        forbidden=(*LAYOUT_LIBRARIES, "numpy.squeeze"),
    ),
    Exercise(
        "diagonal_view",
        cases=diagonal_cases,
        reference=tk.diagonal,
        probe="view_of_matrix",
        mistakes=[
            stride_from_shape,
            column_stride_assumed,
            starts_at_k,
            own_offset_dropped,
            k_not_scaled,
            copies_diagonal,
            copies_matrix,
            starts_down_the_rows,
            start_not_moved,
        ],
        forbidden=(
            "tensorkata.diagonal",
            "tensorkata.diag",
            "tensorkata.einsum",
            "torch",
            "numpy.diagonal",
            "numpy.diag",
        ),
    ),
    Exercise(
        "sliding_windows",
        cases=window_cases,
        reference=lambda signal, size, step: signal.unfold(0, size, step),
        probe="view_of_signal",
        mistakes=[
            first_window_uncounted,
            starts_rounded_down,
            step_not_in_stride,
            unit_stride_assumed,
            step_not_scaled,
            starts_at_zero,
            stacks_slices,
            step_not_in_count,
            size_not_in_count,
        ],
        forbidden=WINDOW_MAKERS,
    ),
    Prediction(
        "predict_window_writes",
        reference=after_window_writes,
        mistakes={
            "windows_are_copies": [[0, 0, 7], [0, 9, 0], [0, 8, 0]],
            "first_write_stays": [[0, 0, 7], [0, 7, 8], [7, 8, 0]],
            "overwritten_in_one_place": [[0, 0, 7], [0, 9, 8], [7, 8, 0]],
            "the_signal": [0, 0, 9, 8, 0],
        },
    ),
    Exercise(
        "has_overlap",
        cases=overlap_cases,
        reference=overlaps,
        mistakes=[
            more_elements_than_room,
            equal_strides_only,
            any_equal_strides,
            interleaving_counted,
            two_axes_assumed,
            answer_inverted,
        ],
        forbidden=LAYOUT_LIBRARIES,
        points=3,
        picture="draw_storage",
    ),
    Exercise(
        "image_patches",
        cases=patch_cases,
        reference=lambda image, height, width: image.unfold(0, height, 1).unfold(1, width, 1),
        probe="view_of_image",
        mistakes=[
            last_patches_missing,
            patch_rows_packed,
            strides_paired_wrongly,
            row_major_assumed,
            copies_patches,
            patches_start_at_zero,
            patches_as_tiles,
        ],
        forbidden=WINDOW_MAKERS,
        points=3,
    ),
]
