from collections.abc import Callable, Iterator
from itertools import product
from operator import add, sub
from random import Random
from typing import Any

import tensorkata as tk
from tensorkata_course.toolbox.scan_cases import some_numbers
from tensorkata_grader import Case, Code, Exercise, Prediction, call

Step = Callable[[Any, Any], Any]
Values = list[Any]

LIBRARY_SCANS = ("tensorkata.scan", "tensorkata.scan_list", "tensorkata.associative_scan")
ACCUMULATE = "itertools.*.accumulate"
NO_LOOPS = ("loops", "recursion")

DIGITS = Code("lambda carry, x: 10 * carry + x")
MINUS = Code("lambda carry, x: carry - x")
PLUS = Code("lambda carry, x: carry + x")
SQUARES = Code("lambda carry, x: carry + x * x")
APPEND = Code("lambda carry, x: carry + [x]")


def _scan(fn: Step, elems: Values, initializer: Any = None, reverse: bool = False) -> Values:
    """The scan that the mistakes are made from: like a learner, they may not call the library's."""
    if reverse:
        return _scan(fn, elems[::-1], initializer)[::-1]
    carries = [] if initializer is None else [initializer]
    for x in elems:
        carries.append(fn(carries[-1], x) if carries else x)
    return carries if initializer is None else carries[1:]


# ---- running_sums


def sum_cases(random: Random) -> Iterator[Case]:
    for numbers in [[5], [3, 1], [3, 1, 4], [], [0, 2], [2, -2, 7], [1, 1, 1, 1], [0.5, 0.25, 2.0]]:
        yield call(numbers)
    for length in range(2, 22):
        yield call(some_numbers(random, length))


def starts_with_zero(numbers: Values) -> Values:
    return [0, *_scan(add, numbers, 0)]


def one_step_late(numbers: Values) -> Values:
    return starts_with_zero(numbers)[:-1]


def neighbours_only(numbers: Values) -> Values:
    return list(map(add, [0, *numbers], numbers))


def last_total_only(numbers: Values) -> Any:
    return sum(numbers)


# ---- scan_from


def started_cases(random: Random) -> Iterator[Case]:
    for elems, initializer in product([[1], [1, 2], [1, 2, 3], []], (9, 0)):
        yield call(DIGITS, elems, initializer)
    yield call(MINUS, [4, 3, 3, 1], 4)
    yield call(PLUS, ["a", "b", "c"], "")
    yield call(APPEND, [1, 2, 3], [])
    for length in range(1, 21):
        yield call(random.choice((MINUS, SQUARES, DIGITS)), some_numbers(random, length), random.randint(-3, 3))


def _started(fn: Step, elems: Values, initializer: Any, flaw: str = "") -> Values:
    """A forward scan. A flaw of `kept` or `late` shows only when there is an initializer."""
    if initializer is None:
        return _scan(fn, elems)
    carries = [initializer, *_scan(fn, elems, initializer)]
    return {"kept": carries, "late": carries[:-1]}.get(flaw, carries[1:])


def initializer_kept(fn: Step, elems: Values, initializer: Any = None, reverse: bool = False) -> Values:
    order = -1 if reverse else 1
    return _started(fn, elems[::order], initializer, "kept")[::order]


def recorded_too_early(fn: Step, elems: Values, initializer: Any = None, reverse: bool = False) -> Values:
    order = -1 if reverse else 1
    return _started(fn, elems[::order], initializer, "late")[::order]


def arguments_swapped(fn: Step, elems: Values, initializer: Any = None, reverse: bool = False) -> Values:
    return _scan(lambda carry, x: fn(x, carry), elems, initializer, reverse)


def carry_not_updated(fn: Step, elems: Values, initializer: Any) -> Values:
    return [fn(initializer, x) for x in elems]


# ---- scan_list


def scan_cases(random: Random) -> Iterator[Case]:
    options: list[dict[str, Any]] = [{}, {"initializer": 9}, {"initializer": 0}]
    options += [option | {"reverse": True} for option in options]
    for elems, option in product([[5], [5, 2], [5, 2, 1], [0, 3], [3, 3, 1, 1]], options):
        yield call(MINUS, elems, **option)
    for initializer, reverse in product((9, 0), (False, True)):
        yield call(MINUS, [], initializer, reverse)
    for reverse in (False, True):
        yield call(PLUS, ["a", "b", "c"], None, reverse)
        yield call(Code("lambda carry, x: carry + str(x)"), [1, 2, 3], "", reverse)
        yield call(APPEND, [1, 2, 3], [], reverse)
    yield call(PLUS, [1, 2], Code("np.array([10, 20])"))
    for length in range(2, 26):
        fn, elems = random.choice((MINUS, SQUARES, DIGITS)), some_numbers(random, 2 + length // 2)
        yield call(fn, elems, random.choice((None, None, 0, random.randint(-9, 9))), reverse=random.random() < 0.5)


def zero_taken_for_none(fn: Step, elems: Values, initializer: Any = None, reverse: bool = False) -> Values:
    return _scan(fn, elems, initializer or None, reverse)


def zero_crashes_when_empty(fn: Step, elems: Values, initializer: Any = None, reverse: bool = False) -> Values:
    if not initializer and not elems:
        raise IndexError("list index out of range")
    return zero_taken_for_none(fn, elems, initializer, reverse)


def zero_replaced(fn: Step, elems: Values, initializer: Any = None, reverse: bool = False) -> Values:
    if initializer is not None:
        initializer = initializer or elems[-1 if reverse else 0]
    return _scan(fn, elems, initializer, reverse)


def or_first_element(fn: Step, elems: Values, initializer: Any = None, reverse: bool = False) -> Values:
    return _scan(fn, elems, initializer or elems[-1 if reverse else 0], reverse)


def zero_carry_restarts(fn: Step, elems: Values, initializer: Any = None, reverse: bool = False) -> Values:
    return _scan(lambda carry, x: fn(carry, x) if carry else x, elems, initializer, reverse)


def none_compared(fn: Step, elems: Values, initializer: Any = None, reverse: bool = False) -> Values:
    return _scan(fn, elems, None if initializer == None else initializer, reverse)  # noqa: E711


def defaults_to_zero(fn: Step, elems: Values, initializer: Any = None, reverse: bool = False) -> Values:
    return _scan(fn, elems, 0 if initializer is None else initializer, reverse)


def first_used_twice(fn: Step, elems: Values, initializer: Any = None, reverse: bool = False) -> Values:
    return _scan(fn, elems, elems[-1 if reverse else 0] if initializer is None else initializer, reverse)


def first_output_missing(fn: Step, elems: Values, initializer: Any = None, reverse: bool = False) -> Values:
    outputs = _scan(fn, elems, initializer, reverse)
    if initializer is None:
        del outputs[-1 if reverse else 0]
    return outputs


def starts_at_wrong_end(fn: Step, elems: Values, initializer: Any = None, reverse: bool = False) -> Values:
    if reverse and initializer is None:
        elems = [*elems[:-1], elems[0]]
    return _scan(fn, elems, initializer, reverse)


def visiting_order(fn: Step, elems: Values, initializer: Any = None, reverse: bool = False) -> Values:
    return _scan(fn, elems[::-1] if reverse else elems, initializer)


def outputs_flipped_only(fn: Step, elems: Values, initializer: Any = None, reverse: bool = False) -> Values:
    return _scan(fn, elems, initializer)[:: -1 if reverse else 1]


def reverse_ignored(fn: Step, elems: Values, initializer: Any = None, reverse: bool = False) -> Values:
    return _scan(fn, elems, initializer)


# ---- map_by_scan


def map_cases(random: Random) -> Iterator[Case]:
    square = Code("lambda x: x * x")
    for elems in [[3], [3, 4], [0, 1, 2], []]:
        yield call(square, elems)
    yield call(Code("len"), ["a", "bcd", ""])
    yield call(Code("str"), [1, 20])
    for length in range(1, 16):
        yield call(random.choice((square, Code(f"lambda x: {length} - x"))), some_numbers(random, length))


def first_not_mapped(fn: Callable[[Any], Any], elems: Values) -> Values:
    return tk.scan_list(lambda carry, x: fn(x), elems, initializer=None)


def starts_from_an_element(fn: Callable[[Any], Any], elems: Values) -> Values:
    return tk.scan_list(lambda carry, x: fn(x), elems, elems[0])


def carry_added(fn: Callable[[Any], Any], elems: Values) -> Values:
    return tk.scan_list(lambda carry, x: carry + fn(x), elems, 0)


# ---- moving_average and discounted_returns


def series_cases(random: Random) -> Iterator[Case]:
    """Negative values come only with factors that float32 holds exactly, so no formula loses digits to cancelling."""
    small = [[8.0], [8.0, 4.0], [8.0, 4.0, 16.0], [0.0, 0.0, 8.0], [[8.0, 0.0], [4.0, -8.0], [0.0, 4.0]]]
    for values, factor in product(small, (0.25, 0.5)):
        yield call(Code(f"tk.tensor({values})"), factor)
    for factor in (0.0, 1.0):
        yield call(Code("tk.tensor([8.0, -4.0, 2.0])"), factor)
    for length in range(2, 10):
        rows = [[float(random.randint(1, 9)) for _ in range(3)] for _ in range(length)]
        series = rows if length % 3 == 0 else [row[0] for row in rows]
        yield call(Code(f"tk.tensor({series})"), random.choice((0.1, 0.3, 0.75, 0.9)))


def _blend(values: tk.Tensor, old: float, new: float, initializer: Any = None, reverse: bool = False) -> Any:
    return tk.scan(lambda carry, x: old * carry + new * x, values, initializer, reverse)


def starts_from_zero(values: tk.Tensor, weight: float) -> Any:
    return _blend(values, 1 - weight, weight, tk.zeros_like(values[0]))


def starts_from_scalar_zero(values: tk.Tensor, weight: float) -> Any:
    return _blend(values, 1 - weight, weight, 0.0)


def weights_swapped(values: tk.Tensor, weight: float) -> Any:
    return _blend(values, weight, 1 - weight)


def past_never_fades(values: tk.Tensor, weight: float) -> Any:
    return _blend(values, 1, weight)


def looks_at_the_past(rewards: tk.Tensor, discount: float) -> Any:
    return _blend(rewards, discount, 1)


def reward_discounted(rewards: tk.Tensor, discount: float) -> Any:
    return _blend(rewards, 1, discount, reverse=True)


def both_discounted(rewards: tk.Tensor, discount: float) -> Any:
    return _blend(rewards, discount, discount, reverse=True)


def scalar_initializer(rewards: tk.Tensor, discount: float) -> Any:
    return _blend(rewards, discount, 1, 0.0, reverse=True)


# ---- predictions

OPTIONS: dict[str, dict[str, Any]] = {
    "initializer=None": {},
    "initializer=0": {"initializer": 0},
    "reverse=True": {"reverse": True},
    "initializer=10, reverse=True": {"initializer": 10, "reverse": True},
}


def with_each_option(scan: Callable[..., Values]) -> dict[str, Values]:
    return {label: scan(sub, [5, 2, 1], **option) for label, option in OPTIONS.items()}


def digits_by(scan: Callable[..., Values]) -> Values:
    return scan(lambda carry, x: 10 * carry + x, [1, 2, 3], 9)


EXERCISES = [
    Exercise(
        "running_sums",
        cases=sum_cases,
        reference=lambda numbers: tk.scan_list(add, numbers, 0),
        mistakes=[starts_with_zero, one_step_late, neighbours_only, last_total_only],
        forbidden=(*LIBRARY_SCANS, "tensorkata.cumsum", "numpy.cumsum", ACCUMULATE),
        points=1,
    ),
    Prediction(
        "predict_scan_outputs",
        reference=lambda: digits_by(tk.scan_list),
        mistakes={
            scan.__name__: digits_by(scan)
            for scan in (initializer_kept, recorded_too_early, arguments_swapped, carry_not_updated)
        },
    ),
    Exercise(
        "scan_from",
        cases=started_cases,
        reference=tk.scan_list,
        mistakes=[initializer_kept, recorded_too_early, arguments_swapped, carry_not_updated],
        forbidden=(*LIBRARY_SCANS, ACCUMULATE),
        picture="draw_scan",
    ),
    Prediction(
        "predict_scan_options",
        reference=lambda: with_each_option(tk.scan_list),
        mistakes={
            scan.__name__: with_each_option(scan)
            for scan in (defaults_to_zero, zero_taken_for_none, visiting_order, outputs_flipped_only)
        },
        points=2,
    ),
    Exercise(
        "scan_list",
        cases=scan_cases,
        reference=tk.scan_list,
        mistakes=[
            initializer_kept,
            recorded_too_early,
            arguments_swapped,
            zero_taken_for_none,
            zero_crashes_when_empty,
            zero_replaced,
            or_first_element,
            zero_carry_restarts,
            none_compared,
            defaults_to_zero,
            first_used_twice,
            first_output_missing,
            starts_at_wrong_end,
            visiting_order,
            outputs_flipped_only,
            reverse_ignored,
        ],
        forbidden=LIBRARY_SCANS,
        points=4,
        picture="draw_scan",
    ),
    Exercise(
        "map_by_scan",
        cases=map_cases,
        reference=lambda fn, elems: [fn(x) for x in elems],
        mistakes=[first_not_mapped, starts_from_an_element, carry_added],
        forbidden=NO_LOOPS,
        points=1,
    ),
    Exercise(
        "moving_average",
        cases=series_cases,
        reference=lambda values, weight: tk.scan(lambda average, x: average + weight * (x - average), values),
        mistakes=[starts_from_zero, starts_from_scalar_zero, weights_swapped, past_never_fades],
        forbidden=NO_LOOPS,
    ),
    Exercise(
        "discounted_returns",
        cases=series_cases,
        reference=lambda rewards, discount: _blend(rewards, discount, 1, tk.zeros_like(rewards[0]), reverse=True),
        mistakes=[looks_at_the_past, reward_discounted, both_discounted, scalar_initializer],
        forbidden=NO_LOOPS,
        points=3,
    ),
]
