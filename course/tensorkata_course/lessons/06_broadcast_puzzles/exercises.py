"""The references are the loops that the answers must do without, so that each checks the other."""

import math
from collections.abc import Iterator
from itertools import product
from random import Random
from statistics import fmean, pstdev
from typing import Any

import numpy as np

import tensorkata as tk
from tensorkata_course.toolbox.layouts import Shape, random_shape
from tensorkata_grader import Case, Code, Exercise, Prediction, call

NO_LOOPS = ("loops", "recursion", "builtins.sum", "tensorkata.map_fn", "tensorkata.scan", "tensorkata.scan_list")


def _tensor(data: Any) -> Code:
    return Code(f"tk.tensor({data})".replace("nan", "np.nan"))


def _floats(data: Any) -> Code:
    return _tensor(np.array(data, float).tolist())


def _numbers(random: Random, shape: Shape, low: int = -5) -> Any:
    return np.reshape(random.choices(range(low, 10), k=math.prod(shape)), shape).tolist()


# ---- one_hot


def label_cases(random: Random) -> Iterator[Case]:
    examples = [([0, 2], 3), ([1, 0], 2), ([1, 2, 0], 3), ([1], 2), ([0, 1], 3), ([2, 0, 2, 1], 3), ([0, 0], 1)]
    for labels, classes in [*examples, ([0], 1), ([3, 3], 5)]:
        yield call(_tensor(labels), classes)
    for _ in range(12):
        classes = random.randint(2, 6)
        yield call(_tensor(random.choices(range(classes), k=random.randint(2, 7))), classes)


def looped_one_hot(labels: tk.Tensor, classes: int) -> tk.Tensor:
    return tk.tensor([[int(label == c) for c in range(classes)] for label in labels.tolist()])


def no_new_axis(labels: tk.Tensor, classes: int) -> tk.Tensor:
    return tk.where(labels == tk.arange(classes), 1, 0)


def classes_as_rows(labels: tk.Tensor, classes: int) -> tk.Tensor:
    return tk.where(labels == tk.arange(classes)[:, None], 1, 0)


def left_as_mask(labels: tk.Tensor, classes: int) -> Any:
    return labels[:, None] == tk.arange(classes)


def classes_from_labels(labels: tk.Tensor, classes: int) -> tk.Tensor:
    return tk.where(labels[:, None] == tk.arange(int(labels.max()) + 1), 1, 0)


def compared_with_count(labels: tk.Tensor, classes: int) -> tk.Tensor:
    return tk.where(labels[:, None] == classes, 1, 0)


# ---- band_mask


def band_cases(random: Random) -> Iterator[Case]:
    yield from (call(n, width) for n, width in product((2, 3, 4, 1), (2, 1, 3, 5)))
    for _ in range(10):
        yield call(random.randint(5, 12), random.randint(1, 8))


def looped_band(n: int, width: int) -> tk.Tensor:
    return tk.tensor([[j in range(i, i - width, -1) for j in range(n)] for i in range(n)])


def _behind(n: int) -> tk.Tensor:
    return tk.arange(n)[:, None] - tk.arange(n)


def looks_ahead(n: int, width: int) -> tk.Tensor:
    return (_behind(n) <= 0) & (_behind(n) > -width)


def one_too_wide(n: int, width: int) -> tk.Tensor:
    return (_behind(n) >= 0) & (_behind(n) <= width)


def future_visible(n: int, width: int) -> tk.Tensor:
    return _behind(n) < width


def both_directions(n: int, width: int) -> tk.Tensor:
    return _behind(n).abs() < width


def python_and(n: int, width: int) -> tk.Tensor:
    return (_behind(n) >= 0) and (_behind(n) < width)


def itself_hidden(n: int, width: int) -> tk.Tensor:
    return (_behind(n) > 0) & (_behind(n) < width)


def band_starts_before(n: int, width: int) -> tk.Tensor:
    return (_behind(n) > 0) & (_behind(n) <= width)


def band_as_numbers(n: int, width: int) -> tk.Tensor:
    return tk.where((_behind(n) >= 0) & (_behind(n) < width), 1, 0)


# ---- row_shares


def table_cases(random: Random) -> Iterator[Case]:
    tables = [[[1, 3], [4, 4]], [[1, 1, 2], [2, 3, 5]], [[1, 1], [1, 3], [4, 1]], [[1, 3]], [[2], [5]], [[4]]]
    for table in [*tables, [[0, 2], [1, 3]], [[0.25, 0.25], [0.5, 1.5]]]:
        yield call(_floats(table))
    for _ in range(12):
        yield call(_floats(_numbers(random, random_shape(random, 2, (2, 3, 4, 5)), low=1)))


def looped_shares(table: tk.Tensor) -> tk.Tensor:
    return tk.tensor([[count / sum(row) for count in row] for row in table.tolist()])


def totals_as_a_row(table: tk.Tensor) -> tk.Tensor:
    return table / table.sum(1)[None, :]


def column_totals(table: tk.Tensor) -> tk.Tensor:
    return table / table.sum(0, keepdim=True)


def grand_total(table: tk.Tensor) -> tk.Tensor:
    return table / table.sum()


def left_transposed(table: tk.Tensor) -> tk.Tensor:
    return table.t() / table.sum(1)


def column_totals_as_a_column(table: tk.Tensor) -> tk.Tensor:
    return table / table.sum(0)[:, None]


# ---- standardise_channels


def image_cases(random: Random) -> Iterator[Case]:
    yield call(_floats([[[[1, 3]], [[10, 30]]]]))
    yield call(_floats([[[[1, 3]]], [[[5, 11]]]]))
    yield call(_floats([[[[0], [4]], [[7], [1]]], [[[2], [10]], [[1], [3]]]]))
    shapes: list[Shape] = [(2, 3, 1, 1), (2, 2, 2, 2), (1, 3, 2, 3), (3, 1, 2, 2)]
    for shape in shapes + [(2, *random_shape(random, 3, (1, 2, 2, 3))) for _ in range(8)]:
        # No number comes twice, so no channel is constant.
        numbers = random.sample(range(-20, 40), math.prod(shape))
        yield call(_floats(np.reshape(numbers, shape)))


def looped_standardise(images: tk.Tensor) -> tk.Tensor:
    channels = []
    for channel in images.unbind(1):
        pixels = channel.flatten().tolist()
        channels.append((channel - fmean(pixels)) / pstdev(pixels))
    return tk.stack(channels, 1)


def _standardise(images: tk.Tensor, axes: Shape, keepdim: bool = True, power: float = 0.5) -> tk.Tensor:
    centred = images - images.mean(axes, keepdim)
    return centred / centred.square().mean(axes, keepdim) ** power


def axes_not_kept(images: tk.Tensor) -> tk.Tensor:
    return _standardise(images, (0, 2, 3), keepdim=False)


def reduces_channels(images: tk.Tensor) -> tk.Tensor:
    return _standardise(images, (1,))


def each_image_alone(images: tk.Tensor) -> tk.Tensor:
    return _standardise(images, (2, 3))


def divides_by_variance(images: tk.Tensor) -> tk.Tensor:
    return _standardise(images, (0, 2, 3), power=1)


def spread_not_centred(images: tk.Tensor) -> tk.Tensor:
    return (images - images.mean((0, 2, 3), True)) / images.square().mean((0, 2, 3), True).sqrt()


def channels_pooled(images: tk.Tensor) -> tk.Tensor:
    return _standardise(images, (0, 1, 2, 3))


def squares_summed(images: tk.Tensor) -> tk.Tensor:
    return _standardise(images, (0, 2, 3)) / math.sqrt(images[:, 0].numel())


# ---- masked_mean


def padded_cases(random: Random) -> Iterator[Case]:
    nan = math.nan
    examples = [([[1, 3, 0], [4, 0, 0]], [2, 1]), ([[1, 3], [4, 8]], [2, 2]), ([[1, 3, 9], [4, 9, 9]], [2, 1])]
    examples += [([[0, 4, 0], [3, 0, 6]], [2, 3]), ([[5, 9], [2, 4], [1, 9]], [1, 2, 1]), ([[2, 4, 9]], [2])]
    for rows, lengths in [*examples, ([[7]], [1]), ([[1, 3, nan], [4, nan, nan]], [2, 1])]:
        yield call(_floats(rows), _tensor(lengths))
    for _ in range(12):
        count, width = random_shape(random, 2, (2, 3, 4, 5))
        lengths, filler = random.choices(range(1, width + 1), k=count), random.choice((0, -1, 99, nan))
        yield call(_floats([_numbers(random, (n,)) + [filler] * (width - n) for n in lengths]), _tensor(lengths))


def looped_means(values: tk.Tensor, lengths: tk.Tensor) -> tk.Tensor:
    return tk.tensor([fmean(row[:n]) for row, n in zip(values.tolist(), lengths.tolist(), strict=True)])


def _real(values: tk.Tensor, lengths: tk.Tensor) -> tk.Tensor:
    return tk.arange(values.shape[1]) < lengths[:, None]


def divides_by_width(values: tk.Tensor, lengths: tk.Tensor) -> tk.Tensor:
    return tk.where(_real(values, lengths), values, 0).mean(1)


def padding_summed(values: tk.Tensor, lengths: tk.Tensor) -> tk.Tensor:
    return values.sum(1) / lengths


def multiplies_by_mask(values: tk.Tensor, lengths: tk.Tensor) -> tk.Tensor:
    return (values * _real(values, lengths)).sum(1) / lengths


def one_too_many(values: tk.Tensor, lengths: tk.Tensor) -> tk.Tensor:
    return tk.where(_real(values, lengths + 1), values, 0).sum(1) / lengths


def sums_against_all_lengths(values: tk.Tensor, lengths: tk.Tensor) -> tk.Tensor:
    return tk.where(_real(values, lengths), values, 0).sum(1, keepdim=True) / lengths


def lengths_as_a_row(values: tk.Tensor, lengths: tk.Tensor) -> tk.Tensor:
    return tk.where(tk.arange(values.shape[1]) < lengths, values, 0).sum(1) / lengths


def means_as_a_column(values: tk.Tensor, lengths: tk.Tensor) -> tk.Tensor:
    return tk.where(_real(values, lengths), values, 0).sum(1, keepdim=True) / lengths[:, None]


# ---- pairwise_distances


def point_cases(random: Random) -> Iterator[Case]:
    pairs = [([[0, 0], [3, 0]], [[3, 4], [0, 4]]), ([[0, 0], [3, 0]], [[3, 4], [0, 0], [3, 0]]), ([[1, 1]], [[4, 5]])]
    pairs += [([[1], [5]], [[2], [9], [0]]), ([[0, 0, 0]], [[1, 2, 2], [2, -3, 6]]), ([[1, 2], [4, 6]], [[1, 2]])]
    for a, b in pairs:
        yield call(_floats(a), _floats(b))
    for _ in range(12):
        n, m, d = random_shape(random, 3)
        yield call(_floats(_numbers(random, (n, d))), _floats(_numbers(random, (m, d))))


def looped_distances(a: tk.Tensor, b: tk.Tensor) -> tk.Tensor:
    return tk.tensor([[math.dist(p, q) for q in b.tolist()] for p in a.tolist()])


def row_by_row(a: tk.Tensor, b: tk.Tensor) -> tk.Tensor:
    return (a - b).square().sum(1).sqrt()


def b_as_rows(a: tk.Tensor, b: tk.Tensor) -> tk.Tensor:
    return (a - b[:, None]).square().sum(2).sqrt()


def sums_over_points(a: tk.Tensor, b: tk.Tensor) -> tk.Tensor:
    return (a[:, None] - b).square().sum(1).sqrt()


def root_missing(a: tk.Tensor, b: tk.Tensor) -> tk.Tensor:
    return (a[:, None] - b).square().sum(2)


def root_before_sum(a: tk.Tensor, b: tk.Tensor) -> tk.Tensor:
    return (a[:, None] - b).square().sqrt().sum(2)


def sum_before_square(a: tk.Tensor, b: tk.Tensor) -> tk.Tensor:
    return (a[:, None] - b).sum(2).square().sqrt()


def sums_everything(a: tk.Tensor, b: tk.Tensor) -> tk.Tensor:
    return (a[:, None] - b).square().sum().sqrt()


# ---- class_means


def class_cases(random: Random) -> Iterator[Case]:
    three = [[0, 0], [2, 4], [9, 7]]
    examples = [(three, [0, 0, 1], 2), (three, [1, 0, 1], 2), ([[1], [3], [8]], [1, 1, 0], 2), (three, [2, 0, 1], 3)]
    examples += [([[1, 2], [3, 6]], [0, 0], 1), ([[1, 2, 3]], [0], 1), (three, [0, 2, 0], 3), (three, [0, 0, 0], 2)]
    for points, labels, classes in examples:
        yield call(_floats(points), _tensor(labels), classes)
    for _ in range(12):
        count, width, classes = random.randint(3, 8), random.randint(1, 4), random.randint(2, 4)
        labels = random.choices(range(classes), k=count)
        yield call(_floats(_numbers(random, (count, width))), _tensor(labels), classes)


def looped_class_means(points: tk.Tensor, labels: tk.Tensor, classes: int) -> tk.Tensor:
    means = []
    for c in range(classes):
        members = [point for point, label in zip(points.tolist(), labels.tolist(), strict=True) if label == c]
        means.append(list(map(fmean, zip(*members, strict=True))) or [0.0] * points.shape[1])
    return tk.tensor(means)


def _sums_and_counts(points: tk.Tensor, labels: tk.Tensor, classes: int) -> tuple[tk.Tensor, tk.Tensor]:
    member = (tk.arange(classes)[:, None] == labels).float()
    return member @ points, member.sum(1, keepdim=True)


def divides_by_all_points(points: tk.Tensor, labels: tk.Tensor, classes: int) -> tk.Tensor:
    return _sums_and_counts(points, labels, classes)[0] / len(points)


def empty_class_is_nan(points: tk.Tensor, labels: tk.Tensor, classes: int) -> tk.Tensor:
    sums, counts = _sums_and_counts(points, labels, classes)
    return sums / counts


def counts_as_a_row(points: tk.Tensor, labels: tk.Tensor, classes: int) -> tk.Tensor:
    sums, counts = _sums_and_counts(points, labels, classes)
    return sums / tk.where(counts == 0, 1, counts).flatten()


def counts_as_a_row_unguarded(points: tk.Tensor, labels: tk.Tensor, classes: int) -> tk.Tensor:
    sums, counts = _sums_and_counts(points, labels, classes)
    return sums / counts.flatten()


def every_count_raised(points: tk.Tensor, labels: tk.Tensor, classes: int) -> tk.Tensor:
    sums, counts = _sums_and_counts(points, labels, classes)
    return sums / (counts + 1)


def sums_not_divided(points: tk.Tensor, labels: tk.Tensor, classes: int) -> tk.Tensor:
    return _sums_and_counts(points, labels, classes)[0]


# ---- predictions

EXPRESSIONS = ["u[:, None] * v", "u * v[:, None]", "u[:, None] * u[:, None]", "m[:, None, :] - m"]


def shape_of(expression: str) -> Shape:
    return tuple(eval(expression, {"u": tk.zeros(2), "v": tk.zeros(3), "m": tk.zeros(4, 5)}).shape)


def _shapes(*shapes: Shape) -> dict[str, Shape]:
    return dict(zip(EXPRESSIONS, shapes, strict=True))


EXERCISES = [
    Prediction(
        "predict_new_axes",
        reference=lambda: {expression: shape_of(expression) for expression in EXPRESSIONS},
        mistakes={
            "left_gives_rows": _shapes((2, 3), (2, 3), (2, 1), (4, 4, 5)),
            "same_axis_pairs_all": _shapes((2, 3), (3, 2), (2, 2), (4, 4, 5)),
            "nothing_stretches": _shapes((2, 3), (3, 2), (2, 1), (4, 1, 5)),
            "aligned_left": _shapes((2, 3), (3, 2), (2, 1), (4, 5, 5)),
            "rows_paired": _shapes((2, 3), (3, 2), (2, 1), (4, 5)),
        },
        points=2,
    ),
    Exercise(
        "one_hot",
        cases=label_cases,
        reference=looped_one_hot,
        mistakes=[no_new_axis, classes_as_rows, left_as_mask, classes_from_labels, compared_with_count],
        forbidden=NO_LOOPS,
        points=1,
    ),
    Exercise(
        "band_mask",
        cases=band_cases,
        reference=looped_band,
        mistakes=[
            looks_ahead,
            one_too_wide,
            future_visible,
            both_directions,
            python_and,
            itself_hidden,
            band_starts_before,
            band_as_numbers,
        ],
        forbidden=(*NO_LOOPS, "tensorkata.tril", "tensorkata.tril_", "tensorkata.triu", "tensorkata.triu_"),
    ),
    Exercise(
        "row_shares",
        cases=table_cases,
        reference=looped_shares,
        mistakes=[totals_as_a_row, column_totals, grand_total, left_transposed, column_totals_as_a_column],
        forbidden=NO_LOOPS,
        points=1,
    ),
    Exercise(
        "standardise_channels",
        cases=image_cases,
        reference=looped_standardise,
        judge="nearly_same",
        mistakes=[
            axes_not_kept,
            reduces_channels,
            each_image_alone,
            divides_by_variance,
            spread_not_centred,
            channels_pooled,
            squares_summed,
        ],
        forbidden=NO_LOOPS,
    ),
    Exercise(
        "masked_mean",
        cases=padded_cases,
        reference=looped_means,
        judge="nearly_same",
        mistakes=[
            divides_by_width,
            padding_summed,
            multiplies_by_mask,
            one_too_many,
            sums_against_all_lengths,
            lengths_as_a_row,
            means_as_a_column,
        ],
        forbidden=NO_LOOPS,
    ),
    Exercise(
        "pairwise_distances",
        cases=point_cases,
        reference=looped_distances,
        judge="nearly_same",
        mistakes=[
            row_by_row,
            b_as_rows,
            sums_over_points,
            root_missing,
            root_before_sum,
            sum_before_square,
            sums_everything,
        ],
        forbidden=(*NO_LOOPS, "tensorkata.cdist"),
        points=3,
    ),
    Exercise(
        "class_means",
        cases=class_cases,
        reference=looped_class_means,
        judge="nearly_same",
        mistakes=[
            divides_by_all_points,
            empty_class_is_nan,
            counts_as_a_row,
            counts_as_a_row_unguarded,
            every_count_raised,
            sums_not_divided,
        ],
        forbidden=NO_LOOPS,
        points=4,
    ),
]
