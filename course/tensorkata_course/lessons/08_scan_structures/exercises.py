from collections.abc import Callable, Iterator
from itertools import count
from random import Random
from typing import Any

import tensorkata as tk
from tensorkata.structures import StructureError, flatten, unflatten
from tensorkata_course.toolbox.scan_cases import some_numbers
from tensorkata_grader import Case, Code, Exercise, Prediction, call

Step = Callable[[Any, Any], Any]

NO_LOOPS = ("loops", "recursion")
SMALL_STRUCTURES: list[Any] = [
    (1, 2),
    [2, 1],
    7,
    (1, [2, 3]),
    {"a": 1, "b": 2},
    {"b": 1, "a": 2},
    [(1, 2), 3],
    (1,),
    (),
    [1, {}, [[0]], 1],
    {"w": (1, [2]), "b": {"z": 3, "y": 4}},
]


def random_structure(random: Random, depth: int) -> Any:
    if depth == 0 or (depth < 3 and random.random() < 0.3):
        return random.randint(0, 99)
    children = [random_structure(random, depth - 1) for _ in range(random.choice((0, 1, 2, 2, 3, 3)))]
    kind = random.choice((tuple, list, dict))
    return dict(zip(random.sample("abcxyz", 3), children, strict=False)) if kind is dict else kind(children)


def tensor(values: Any) -> Code:
    return Code(f"tk.tensor({values})")


# ---- predict_carry_errors

INITIALIZERS = ["(tk.zeros(1), tk.zeros(1))", "tk.zeros(1)", "tk.zeros(())", "tk.zeros(7)"]


def ending(initializer: str) -> str:
    x = tk.arange(5.0).view(5, 1)
    try:
        tk.scan(_add_product, (x, x), eval(initializer, {"tk": tk}))
    except ValueError as error:
        return "structure" if isinstance(error, StructureError) else "shape"
    return "works"


def endings(*words: str) -> dict[str, str]:
    return dict(zip(INITIALIZERS, words, strict=True))


# ---- running_dot


def dot_cases(random: Random) -> Iterator[Case]:
    yield call(tensor([2.0, 3.0]), tensor([5.0, 10.0]))
    yield call(tensor([2.0]), tensor([5.0]))
    yield call(tensor([[2.0], [3.0], [1.0]]), tensor([[5.0], [10.0], [-4.0]]))
    yield call(tensor([[1.0, 2.0], [3.0, 4.0], [0.0, 1.0]]), tensor([[5.0, 6.0], [7.0, 8.0], [9.0, -1.0]]))
    for length in range(1, 9):
        shape = (length, *random.choice([(), (2,), (3,), (2, 2)]))
        size = tk.zeros(shape).numel()
        yield call(*(Code(f"tk.tensor({some_numbers(random, size)}).float().view{shape}") for _ in "ab"))


def _add_product(total: Any, pair: Any) -> Any:
    return total + pair[0] * pair[1]


def initializer_like_inputs(a: tk.Tensor, b: tk.Tensor) -> Any:
    return tk.scan(_add_product, (a, b), (tk.zeros_like(a[0]), tk.zeros_like(b[0])))


def scalar_initializer(a: tk.Tensor, b: tk.Tensor) -> Any:
    return tk.scan(_add_product, (a, b), 0.0)


def one_element_initializer(a: tk.Tensor, b: tk.Tensor) -> Any:
    return tk.scan(_add_product, (a, b), tk.zeros(1))


def whole_input_initializer(a: tk.Tensor, b: tk.Tensor) -> Any:
    return tk.scan(_add_product, (a, b), tk.zeros_like(a))


def first_not_multiplied(a: tk.Tensor, b: tk.Tensor) -> Any:
    return tk.scan(lambda carry, pair: (_add_product(carry[0], pair), carry[1]), (a, b))[0]


def first_counted_twice(a: tk.Tensor, b: tk.Tensor) -> Any:
    return tk.scan(_add_product, (a, b), a[0] * b[0])


# ---- largest_drops


def height_cases(random: Random) -> Iterator[Case]:
    for heights in [[5], [5, 3], [3, 5], [5, 3, 4], [5, 3, 2], [5, 3, 9, 8, 4], [-2, -5], [1, 1, 0], [4, 0, 9, 1]]:
        yield call(tensor(heights))
    for length in range(3, 11):
        yield call(tensor(some_numbers(random, length, -20, 20)))


def drops_by_definition(heights: tk.Tensor) -> Any:
    falls = (heights[:, None] - heights) * (tk.arange(len(heights))[:, None] <= tk.arange(len(heights)))
    return tk.stack([falls[:, : end + 1].max() for end in range(len(heights))])


def current_drop(heights: tk.Tensor) -> Any:
    return tk.scan(tk.maximum, heights) - heights


def highest_minus_lowest(heights: tk.Tensor) -> Any:
    return tk.scan(tk.maximum, heights) - tk.scan(tk.minimum, heights)


def peak_starts_at_zero(heights: tk.Tensor) -> Any:
    return tk.scan(tk.maximum, tk.scan(tk.maximum, heights, 0) - heights)


def whole_carry_returned(heights: tk.Tensor) -> Any:
    return tk.scan(tk.maximum, heights), tk.scan(tk.maximum, current_drop(heights))


# ---- flatten_structure and pack_like


def flatten_cases(random: Random) -> Iterator[Case]:
    yield from map(call, [*SMALL_STRUCTURES, ("ab", None), [Code("np.array([1, 2])"), 3]])
    for _ in range(25):
        yield call(random_structure(random, 3))


def _leaves(structure: Any, flaw: str) -> list[Any]:
    if isinstance(structure, dict) and flaw != "dicts":
        keys = list(structure) if flaw == "unsorted" else sorted(structure)
        structure = keys if flaw == "keys" else [structure[key] for key in keys]
    if not isinstance(structure, list if flaw == "tuples" else tuple | list):
        return [structure]
    return [leaf for child in structure for leaf in _leaves(child, flaw)]


def written_order(structure: Any) -> list[Any]:
    return _leaves(structure, "unsorted")


def keys_for_values(structure: Any) -> list[Any]:
    return _leaves(structure, "keys")


def tuples_stay_shut(structure: Any) -> list[Any]:
    return _leaves(structure, "tuples")


def dicts_stay_shut(structure: Any) -> list[Any]:
    return _leaves(structure, "dicts")


def pack_cases(random: Random) -> Iterator[Case]:
    for structure in [*SMALL_STRUCTURES, *(random_structure(random, 3) for _ in range(25))]:
        yield call(structure, list(range(10, 10 + 10 * len(flatten(structure)), 10)))
    yield call(("ab", [None]), ["c", "de"])


def _packed(structure: Any, leaves: list[Any], flaw: str, places: Iterator[int]) -> Any:
    if not isinstance(structure, tuple | list | dict):
        return leaves[next(places)]
    if isinstance(structure, dict):
        keys = list(structure) if flaw == "unsorted" else sorted(structure)
        return {key: _packed(structure[key], leaves, flaw, places) for key in keys}
    children = [_packed(child, leaves, flaw, places) for child in structure]
    return {"lists": list, "tuples": tuple}.get(flaw, type(structure))(children)


def filled_as_written(structure: Any, leaves: list[Any]) -> Any:
    return _packed(structure, leaves, "unsorted", count())


def tuples_become_lists(structure: Any, leaves: list[Any]) -> Any:
    return _packed(structure, leaves, "lists", count())


def lists_become_tuples(structure: Any, leaves: list[Any]) -> Any:
    return _packed(structure, leaves, "tuples", count())


# ---- scan_nested


def nested_cases(random: Random) -> Iterator[Case]:
    zero, a, b = tensor(0), tensor([1, 2, 3]), tensor([4, 5, 7])
    one_of_two = Code("lambda c, x: c + x[0] * x[1]")
    two_of_one = Code("lambda c, x: (c[0] + x, c[1] - 2 * x)")
    two_of_two = Code("lambda c, x: (c[0] + x[0], c[1] - x[1])")
    yield call(Code("lambda c, x: c - x"), a)
    yield call(two_of_two, (a, b))
    yield call(one_of_two, (a, b), zero)
    yield call(two_of_one, a, (zero, tensor(1)))
    yield call(two_of_two, (tensor([1]), tensor([4])))
    yield call(Code("lambda c, x: c[0] + x"), a, (zero, zero))
    yield call(two_of_one, a, [zero, zero])
    yield call(Code("lambda c, x: (c[0] + x,)"), tensor([1]), [zero])
    yield call(one_of_two, (a, b))
    yield call(two_of_two, [a, b])
    yield call(Code("lambda c, x: [c[0] + x] if x == 2 else (c[0] + x,)"), a, (zero,))
    named = Code("lambda c, x: {'s': c['s'] + x['w'] * x['v'][0], 'n': [c['n'][0] + x['v'][1]]}")
    for length in range(1, 7):
        rows = tensor([some_numbers(random, 2) for _ in range(length)])
        u, v = (tensor(some_numbers(random, length)) for _ in "uv")
        if length % 2:
            yield call(named, {"w": rows, "v": (u, v)}, {"s": tensor([0, 1]), "n": [zero]})
        else:
            yield call(two_of_two, (rows, u))


def _nested(fn: Step, elems: Any, initializer: Any, flaw: str) -> Any:
    def step(carry: Any, x: Any) -> Any:
        result = fn(carry, x)
        if flaw == "count" and len(flatten(carry)) != len(flatten(result)):
            raise ValueError
        if flaw not in ("count", "unchecked"):
            tk.structures.assert_same_structure(carry, result)
        return result

    slices = [unflatten(elems, leaves) for leaves in zip(*flatten(elems), strict=True)]
    carries = tk.scan_list(step, slices, initializer)
    stacks = [tk.stack(leaves) for leaves in zip(*map(flatten, carries), strict=True)]
    return unflatten(elems if flaw == "elems" else carries[0], stacks)


def carry_unchecked(fn: Step, elems: Any, initializer: Any = None) -> Any:
    return _nested(fn, elems, initializer, "unchecked")


def leaves_counted(fn: Step, elems: Any, initializer: Any = None) -> Any:
    return _nested(fn, elems, initializer, "count")


def packed_like_elems(fn: Step, elems: Any, initializer: Any = None) -> Any:
    return _nested(fn, elems, initializer, "elems")


# ---- doubling_scan


def doubling_cases(random: Random) -> Iterator[Case]:
    plus, product = Code("lambda left, right: left + right"), Code("lambda left, right: left @ right")
    latest = Code("lambda left, right: tk.where(right == 0, left, right)")
    for length in (*range(2, 10), 1):  # 1 comes last: a fixed list of distances fails it only by its count of calls
        yield call(plus, tensor([10**power for power in range(length)]))
    yield call(latest, tensor([3, 0, 5]))
    yield call(latest, tensor([0, 3, 0, 0, 5, 0, 2]))
    yield call(plus, Code("tk.arange(1, 17)"))
    matrices = [[[1, 1], [0, 1]], [[1, 0], [1, 1]], [[0, 1], [1, 0]], [[-1, 2], [0, 1]]]
    for length in (2, 3, 5, 8, 11, random.randint(12, 16), random.randint(17, 33)):
        yield call(product, tensor(matrices[:length] + random.choices(matrices, k=max(length - 4, 0))))
    yield call(plus, Code(f"tk.arange(1, {random.randint(131, 160)})"))


def one_call_each(fn: Step, elems: tk.Tensor) -> Any:
    totals = [elems[:1]]
    for at in range(1, len(elems)):
        totals.append(fn(totals[-1], elems[at : at + 1]))
    return tk.cat(totals)


def _rounds(fn: Step, elems: tk.Tensor, flaw: str) -> Any:
    totals, distance = elems, 1
    while 2 * distance <= len(elems) if flaw == "floor" else distance < len(elems):
        left = (elems if flaw == "stale" else totals)[:-distance]
        totals = tk.cat([totals[:distance], fn(left, totals[distance:])])
        distance += 1 if flaw == "counting" else distance
    return totals


def sides_swapped(fn: Step, elems: tk.Tensor) -> Any:
    return _rounds(lambda left, right: fn(right, left), elems, "")


def one_round_short(fn: Step, elems: tk.Tensor) -> Any:
    return _rounds(fn, elems, "floor")


def distance_counts_up(fn: Step, elems: tk.Tensor) -> Any:
    return _rounds(fn, elems, "counting")


def reads_the_elements(fn: Step, elems: tk.Tensor) -> Any:
    return _rounds(fn, elems, "stale")


def distances_fixed(fn: Step, elems: tk.Tensor) -> Any:
    for distance in (1, 2, 4):
        elems = tk.cat([elems[:distance], fn(elems[:-distance], elems[distance:])])
    return elems


def always_adds(fn: Step, elems: tk.Tensor) -> Any:
    return _rounds(tk.add, elems, "")


# ---- linear_recurrence


def recurrence_cases(random: Random) -> Iterator[Case]:
    for a, b in [([2], [5]), ([2, 3], [5, 1]), ([2, 3, 10], [5, 1, 4]), ([2, 0, 3, -1], [1, 7, 0, 2])]:
        yield call(tensor(a), tensor(b))
    for length in (4, 5, 6, 7, 8, 9, 13, 17):
        yield call(tensor(random.choices((-2, -1, 1, 2, 3), k=length)), tensor(some_numbers(random, length)))


def _joined_by(join: Callable[..., Any], a: tk.Tensor, b: tk.Tensor) -> Any:
    return tk.associative_scan(lambda first, second: join(*first, *second), (a, b))


def later_step_first(a: tk.Tensor, b: tk.Tensor) -> Any:
    return _joined_by(lambda a1, b1, a2, b2: (a1 * a2, a1 * b2 + b1), a, b)[1]


def factors_not_multiplied(a: tk.Tensor, b: tk.Tensor) -> Any:
    return _joined_by(lambda a1, b1, a2, b2: (a2, a2 * b1 + b2), a, b)[1]


def terms_only_added(a: tk.Tensor, b: tk.Tensor) -> Any:
    return _joined_by(lambda a1, b1, a2, b2: (a1 * a2, b1 + b2), a, b)[1]


def pair_returned(a: tk.Tensor, b: tk.Tensor) -> Any:
    return _joined_by(lambda a1, b1, a2, b2: (a1 * a2, a2 * b1 + b2), a, b)


EXERCISES = [
    Prediction(
        "predict_carry_errors",
        reference=lambda: {initializer: ending(initializer) for initializer in INITIALIZERS},
        mistakes={
            "must_match_inputs": endings("works", "structure", "structure", "structure"),
            "must_match_rows": endings("structure", "works", "shape", "shape"),
            "shape_is_structure": endings("structure", "works", "structure", "structure"),
            "broadcasting_forgives": endings("structure", "works", "works", "works"),
        },
        points=2,
    ),
    Exercise(
        "running_dot",
        cases=dot_cases,
        reference=lambda a, b: tk.scan(tk.add, a * b),
        mistakes=[
            initializer_like_inputs,
            scalar_initializer,
            one_element_initializer,
            whole_input_initializer,
            first_not_multiplied,
            first_counted_twice,
        ],
        forbidden=(*NO_LOOPS, "tensorkata.cumsum"),
        points=1,
    ),
    Exercise(
        "largest_drops",
        cases=height_cases,
        reference=drops_by_definition,
        mistakes=[current_drop, highest_minus_lowest, peak_starts_at_zero, whole_carry_returned],
        forbidden=(*NO_LOOPS, "tensorkata.cummax", "tensorkata.cummin"),
    ),
    Exercise(
        "flatten_structure",
        cases=flatten_cases,
        reference=flatten,
        mistakes=[written_order, keys_for_values, tuples_stay_shut, dicts_stay_shut],
        forbidden=("tensorkata",),
        points=1,
    ),
    Exercise(
        "pack_like",
        cases=pack_cases,
        reference=unflatten,
        probe="with_containers",
        mistakes=[filled_as_written, tuples_become_lists, lists_become_tuples],
        forbidden=("tensorkata",),
    ),
    Exercise(
        "scan_nested",
        cases=nested_cases,
        reference=tk.scan,
        probe="with_containers",
        mistakes=[carry_unchecked, leaves_counted, packed_like_elems],
        forbidden=("tensorkata.scan", "tensorkata.associative_scan"),
        points=3,
    ),
    Exercise(
        "doubling_scan",
        cases=doubling_cases,
        reference=tk.associative_scan,
        probe="counting_calls",
        mistakes=[
            sides_swapped,
            one_round_short,
            distance_counts_up,
            reads_the_elements,
            one_call_each,
            distances_fixed,
            always_adds,
        ],
        forbidden=("tensorkata.associative_scan",),
        points=3,
    ),
    Exercise(
        "linear_recurrence",
        cases=recurrence_cases,
        reference=lambda a, b: tk.scan(lambda h, step: step[0] * h + step[1], (a, b), 0),
        mistakes=[later_step_first, factors_not_multiplied, terms_only_added, pair_returned],
        forbidden=(*NO_LOOPS, "tensorkata.scan", "tensorkata.scan_list", "tensorkata.map_fn", "itertools.*.accumulate"),
        points=3,
    ),
]
