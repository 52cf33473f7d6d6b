from collections.abc import Iterator
from copy import deepcopy
from itertools import product
from math import prod
from random import Random
from typing import Any

import tensorkata as tk
from tensorkata import layout
from tensorkata_course.toolbox.layouts import Shape, random_shape
from tensorkata_grader import Case, Code, Exercise, Prediction, call

LIBRARIES = ("tensorkata", "torch")
ANY_LIBRARY = (*LIBRARIES, "numpy")
SMALL_SHAPES = [(2,), (3,), (1,), (2, 2), (2, 3), (3, 2), (1, 2), (2, 1), (), (2, 2, 2), (2, 1, 3), (1, 1, 1)]


def _nest(flat: list[Any], shape: Shape) -> Any:
    if not shape:
        return flat[0]
    block = prod(shape[1:])
    return [_nest(flat[row * block : (row + 1) * block], shape[1:]) for row in range(shape[0])]


def _flat(nested: Any) -> list[Any]:
    return [number for item in nested for number in _flat(item)] if isinstance(nested, list) else [nested]


def _shape(nested: Any) -> Shape:
    return (len(nested), *_shape(nested[0] if nested else 0)) if isinstance(nested, list) else ()


def _counting(shape: Shape) -> list[int]:
    return list(range(1, prod(shape) + 1))


def _filled(random: Random) -> Iterator[tuple[list[Any], Shape]]:
    for shape in SMALL_SHAPES:
        yield _counting(shape), shape
    yield [0, 0], (2,)
    yield [0], ()
    yield [0.5, -1.5], (2, 1)
    for rank in (2, 3, 3, 3, 4, 4, 5, 6):
        shape = random_shape(random, rank, (1, 2, 3, 4) if rank < 4 else (1, 2, 2))
        yield [random.randint(-9, 9) for _ in range(prod(shape))], shape


# ---- shape_of and flatten_nested


def nested_cases(random: Random) -> Iterator[Case]:
    cases = [call(_nest(flat, shape)) for flat, shape in _filled(random)]
    return iter([*cases[: len(SMALL_SHAPES)], call([]), call([[], []]), *cases[len(SMALL_SHAPES) :]])


def two_levels_only(nested: Any) -> Shape:
    return _shape(nested)[:2]


def innermost_first(nested: Any) -> Shape:
    return _shape(nested)[::-1]


def number_as_list(nested: Any) -> Shape:
    return _shape(nested) or (1,)


def enters_empty_list(nested: Any) -> Shape:
    return (len(nested), *enters_empty_list(nested[0])) if isinstance(nested, list) else ()


def loses_empty_axis(nested: Any) -> Shape:
    return tuple(size for size in _shape(nested) if size)


def tuples_nested(nested: Any) -> Any:
    if not isinstance(nested, list):
        return ()
    return (len(nested), tuples_nested(nested[0])) if nested else (0,)


def zero_as_empty_axis(nested: Any) -> Shape:
    if not nested:
        return (0,)
    return (len(nested), *zero_as_empty_axis(nested[0])) if isinstance(nested, list) else ()


def float_as_list(nested: Any) -> Shape:
    if isinstance(nested, int):
        return ()
    return (len(nested), *float_as_list(nested[0] if nested else 0))


def one_level_only(nested: Any) -> Any:
    if not isinstance(nested, list):
        return [nested]
    return [inner for item in nested for inner in (item if isinstance(item, list) else [item])]


def appends_lists(nested: Any) -> Any:
    return [appends_lists(item) for item in nested] if isinstance(nested, list) else [nested]


def expects_a_list(nested: Any) -> Any:
    return [number for item in nested for number in _flat(item)]


def number_left_bare(nested: Any) -> Any:
    return [number for item in nested for number in number_left_bare(item)] if isinstance(nested, list) else nested


def zeros_dropped(nested: Any) -> Any:
    return [number for number in _flat(nested) if number]


def loops_over_float(nested: Any) -> Any:
    return [nested] if isinstance(nested, int) else [number for item in nested for number in loops_over_float(item)]


# ---- is_rectangular


def _damaged(random: Random, shape: Shape) -> Any:
    """A rectangular list with one part, at any depth, given another shape."""
    nested = part = _nest(_counting(shape), shape)
    depth = random.randrange(len(shape))
    for _ in range(depth):
        part = random.choice(part)
    below = shape[depth + 1 :]
    others = [(*below, 1), (2, *below), below[1:], below[::-1], (*below[:-1], 3), below]
    other = random.choice(others)
    part[random.randrange(len(part))] = _nest(_counting(other), other)
    return nested


def ragged_cases(random: Random) -> Iterator[Case]:
    parts: list[Any] = [1, [2], [3, 4], [[5]], [[6], [7]], [[8, 9]]]
    yield from map(call, parts)
    for first, second in product(parts, repeat=2):
        yield call(deepcopy([first, second]))
    yield call([0.5, 0])
    yield call([1, [2], 3])
    yield call([[1, 2], [3], [4, 5, 6]])
    yield call([[1, 2], [3], [4, 5]])
    for rank in (2, 3, 3, 4) * 10:
        yield call(_damaged(random, random_shape(random, rank, (1, 2, 2, 3) if rank < 4 else (1, 2, 2))))
    yield call(Code("[[0] * 300, [1] * 300]"))  # equal lengths above 256 are different objects, which fools `is`


def accepted_by_tensor(nested: Any) -> bool:
    try:
        tk.tensor(nested)
    except (ValueError, TypeError):
        return False
    return True


def _levels_agree(nested: Any, *, whole_level: bool, last_level: bool) -> bool:
    level = [nested]
    while isinstance(level[0], list):
        if not all(isinstance(item, list) and len(item) == len(level[0]) for item in level):
            return False
        level = [inner for item in level for inner in item] if whole_level else level[-1]
    return not last_level or not any(isinstance(item, list) for item in level)


def follows_last_item(nested: Any) -> bool:
    return _levels_agree(nested, whole_level=False, last_level=True)


def list_among_numbers(nested: Any) -> bool:
    return _levels_agree(nested, whole_level=True, last_level=False)


def counts_numbers(nested: Any) -> bool:
    return prod(_shape(nested)) == len(_flat(nested))


# ---- flat_position and unravel


def _places(random: Random) -> Iterator[tuple[int, Shape]]:
    for shape in [(3,), (2, 3), (3, 2), (2, 2), (1, 2), (2, 1), (), (2, 2, 2), (2, 3, 4)]:
        yield from ((position, shape) for position in range(prod(shape)))
    for rank in (2, 3, 3, 4, 5) * 6:
        shape = random_shape(random, rank)
        yield random.randrange(prod(shape)), shape


def index_cases(random: Random) -> Iterator[Case]:
    return (call(layout.unravel_index(position, shape), shape) for position, shape in _places(random))


def position_cases(random: Random) -> Iterator[Case]:
    return (call(position, shape) for position, shape in _places(random))


def column_major(index: Shape, shape: Shape) -> int:
    return sum(steps * prod(shape[:axis]) for axis, steps in enumerate(index))


def own_size(index: Shape, shape: Shape) -> int:
    return sum(steps * size for steps, size in zip(index[:-1], shape, strict=False)) + sum(index[-1:])


def next_size_only(index: Shape, shape: Shape) -> int:
    return sum(steps * size for steps, size in zip(index, (*shape[1:], 1), strict=False))


def adds_too_early(index: Shape, shape: Shape) -> int:
    return sum(steps * prod(shape[axis:]) for axis, steps in enumerate(index))


def _digits(position: int, sizes: Shape) -> Shape:
    return tuple(position // prod(sizes[:place]) % size for place, size in enumerate(sizes))


def first_axis_fastest(position: int, shape: Shape) -> Shape:
    return _digits(position, shape)


def not_reversed(position: int, shape: Shape) -> Shape:
    return _digits(position, shape[::-1])


def remainder_forgotten(position: int, shape: Shape) -> Shape:
    return tuple(position // prod(shape[axis + 1 :]) for axis in range(len(shape)))


def quotient_for_remainder(position: int, shape: Shape) -> Shape:
    if not shape:
        return ()
    return (*quotient_for_remainder(position % shape[-1], shape[:-1]), position // shape[-1])


# ---- nest


def flat_cases(random: Random) -> Iterator[Case]:
    return (call(flat, shape) for flat, shape in _filled(random))


def deals_like_cards(flat: list[Any], shape: Shape) -> Any:
    return [deals_like_cards(flat[row :: shape[0]], shape[1:]) for row in range(shape[0])] if shape else flat[0]


def sizes_reversed(flat: list[Any], shape: Shape) -> Any:
    return _nest(flat, shape[::-1])


def numbers_left_in_lists(flat: list[Any], shape: Shape) -> Any:
    return _nest(flat, (*shape, 1))


def blocks_overlap(flat: list[Any], shape: Shape) -> Any:
    block = prod(shape[1:])
    return [blocks_overlap(flat[row : row + block], shape[1:]) for row in range(shape[0])] if shape else flat[0]


NESTED = ["7", "[7]", "[[7], [8]]", "[[[1, 2, 3]], [[4, 5, 6]]]"]
MIXED = ["[1, 2.5, 3]", "[True, 2]", "[1.0, 2.0]"]


def _each(keys: list[str], *values: Any) -> dict[str, Any]:
    return dict(zip(keys, values, strict=True))


EXERCISES = [
    Prediction(
        "predict_shapes",
        reference=lambda: {source: tk.tensor(eval(source)).shape for source in NESTED},
        mistakes={
            "number_as_list": _each(NESTED, (1,), (1,), (2, 1), (2, 1, 3)),
            "innermost_first": _each(NESTED, (), (1,), (1, 2), (3, 1, 2)),
            "ones_dropped": _each(NESTED, (), (1,), (2,), (2, 3)),
            "comma_missing": _each(NESTED, (), 1, (2, 1), (2, 1, 3)),
        },
    ),
    Exercise(
        "shape_of",
        cases=nested_cases,
        reference=lambda nested: tk.tensor(nested).shape,
        mistakes=[
            two_levels_only,
            innermost_first,
            number_as_list,
            enters_empty_list,
            loses_empty_axis,
            tuples_nested,
            zero_as_empty_axis,
            float_as_list,
        ],
        forbidden=ANY_LIBRARY,
    ),
    Exercise(
        "flatten_nested",
        cases=nested_cases,
        reference=lambda nested: tk.tensor(nested).storage().tolist(),
        mistakes=[one_level_only, appends_lists, expects_a_list, number_left_bare, zeros_dropped, loops_over_float],
        forbidden=ANY_LIBRARY,
    ),
    Prediction(
        "predict_dtypes",
        reference=lambda: {source: str(tk.tensor(eval(source)).dtype).rpartition(".")[2] for source in MIXED},
        mistakes={
            "first_decides": _each(MIXED, "int64", "bool", "float32"),
            "whole_floats": _each(MIXED, "float32", "int64", "int64"),
            "double_precision": _each(MIXED, "float64", "int64", "float64"),
            "prefix_copied": _each(MIXED, "tk.float32", "tk.int64", "tk.float32"),
        },
    ),
    Exercise(
        "is_rectangular",
        cases=ragged_cases,
        reference=accepted_by_tensor,
        mistakes=[follows_last_item, list_among_numbers, counts_numbers],
        forbidden=ANY_LIBRARY,
    ),
    Exercise(
        "flat_position",
        cases=index_cases,
        reference=lambda index, shape: layout.storage_index(index, layout.contiguous_strides(shape), 0),
        mistakes=[column_major, own_size, next_size_only, adds_too_early],
        forbidden=(*LIBRARIES, "numpy.ravel_multi_index"),
        picture="draw_positions",
    ),
    Exercise(
        "unravel",
        cases=position_cases,
        reference=layout.unravel_index,
        mistakes=[first_axis_fastest, not_reversed, remainder_forgotten, quotient_for_remainder],
        forbidden=(*LIBRARIES, "numpy.unravel_index"),
        picture="draw_positions",
    ),
    Exercise(
        "nest",
        cases=flat_cases,
        reference=lambda flat, shape: tk.tensor(flat).view(shape).tolist(),
        mistakes=[deals_like_cards, sizes_reversed, numbers_left_in_lists, blocks_overlap],
        forbidden=ANY_LIBRARY,
        points=3,
    ),
]
