from collections.abc import Callable, Iterator
from itertools import product
from random import Random
from typing import Any

import tensorkata as tk
from tensorkata_course.toolbox import chains
from tensorkata_course.toolbox.chains import Exp, Negate, Square, Variable, chain, variables
from tensorkata_grader import Case, Code, Exercise, Mistake, Prediction, call

LIBRARIES = ("tensorkata", "torch")
OPERATIONS = {"Square": tk.square, "Exp": tk.exp, "Negate": tk.neg}
DEEP_CHAIN = 3000
Curve = Callable[[float], float]


def _number(random: Random) -> float:
    return round(random.uniform(-1.5, 1.5), 2)


# ---- nudge_slope


def nudge_cases(random: Random) -> Iterator[Case]:
    curves = [Code("lambda x: x * x"), Code("lambda x: 5 * x + 1"), Code("lambda x: 7.0"), Code("math.exp")]
    for curve, x, h in product(curves, (3.0, 0.0, -2.0), (0.5, 0.001, -0.25)):
        yield call(curve, x, h)
    yield call(Code("lambda x: x / 3_000_000"), 3.0, 0.5)
    for _ in range(8):
        curve = Code(f"lambda x: x**3 - {random.randint(2, 9)} * x")
        yield call(curve, _number(random), random.choice((0.1, 0.01, 2.0)))


def rise_over_run(f: Curve, x: float, h: float) -> float:
    before, after = tk.tensor([f(x), f(x + h)], dtype=tk.float64)
    return float(((after - before) / h).item())


def not_divided(f: Curve, x: float, h: float) -> float:
    return f(x + h) - f(x)


def brackets_missing(f: Curve, x: float, h: float) -> float:
    return f(x + h) - f(x) / h


def old_minus_new(f: Curve, x: float, h: float) -> float:
    return (f(x) - f(x + h)) / h


def value_for_change(f: Curve, x: float, h: float) -> float:
    return f(x + h) / h


def own_nudge(f: Curve, x: float, h: float) -> float:
    return (f(x + 0.000001) - f(x)) / 0.000001


# ---- record_call


def call_cases(random: Random) -> Iterator[Case]:
    for x, kind in product((3.0, 0.0, -0.5), OPERATIONS):
        yield call(Code(f"{kind}()"), Code(f"Variable({x})"))
    for kind in [*OPERATIONS] * 2:
        yield call(Code(f"{kind}()"), Code(f"chain({_number(random)}, [{random.choice([*OPERATIONS])}])"))


def linked(f: Any, x: Variable) -> Variable:
    f.input, f.output = x, Variable(OPERATIONS[repr(f)](tk.tensor(x.data, dtype=tk.float64)).item())
    f.output.creator = f
    y: Variable = f.output
    return y


def creator_on_input(f: Any, x: Variable) -> Variable:
    y = Variable(f.forward(x.data))
    f.input, f.output, x.creator = x, y, f
    return y


def keeps_numbers(f: Any, x: Variable) -> Variable:
    y = Variable(f.forward(x.data))
    f.input, f.output, y.creator = x.data, y.data, f
    return y


def no_creator(f: Any, x: Variable) -> Variable:
    y = Variable(f.forward(x.data))
    f.input, f.output = x, y
    return y


def forward_on_box(f: Any, x: Variable) -> Variable:
    return Variable(f.forward(x))


def calls_the_object(f: Any, x: Variable) -> Variable:
    return Variable(f(x.data))


def result_not_boxed(f: Any, x: Variable) -> Any:
    y = f.forward(x.data)
    f.input, f.output, y.creator = x, y, f
    return y


# ---- the three walks


def _chain_case(start: float, kinds: list[str], grad: float = 1.0) -> Case:
    return call(Code(f"chain({start}, [{', '.join(kinds)}]{'' if grad == 1 else f', grad={grad}'})"))


def _stays_small(start: float, kinds: list[str]) -> bool:
    value = start
    for kind in kinds:
        value = getattr(chains, kind)().forward(value)
        if abs(value) > 20:
            return False
    return True


def chain_cases(random: Random) -> Iterator[Case]:
    yield _chain_case(3.0, ["Square"])
    yield _chain_case(3.0, ["Square", "Square"])
    yield _chain_case(3.0, ["Square", "Negate"])
    yield _chain_case(0.5, ["Square", "Exp", "Square"])
    for grad in (1.0, 2.0, 0.0):
        yield _chain_case(3.0, [], grad)
    for (start, grad), kinds in product(
        [(3.0, -2.0), (0.0, 1.0), (0.5, 0.0)], (["Square"], ["Exp", "Square", "Square"])
    ):
        yield _chain_case(start, kinds, grad)
    for length in [*range(2, 10)] * 2:
        start, kinds = _number(random), random.choices([*OPERATIONS], k=length)
        while not _stays_small(start, kinds):
            kinds[random.randrange(length)] = "Negate"
        yield _chain_case(start, kinds, random.choice((1.0, 0.5, -3.0)))


def deep_cases(random: Random) -> Iterator[Case]:
    yield from chain_cases(random)
    yield call(Code(f"chain(3.0, [Square] + [Negate] * {DEEP_CHAIN})"))


def library_backward(y: Variable) -> None:
    """Run the same chain in the library, and copy its gradients over."""
    first, *rest = variables(y)
    tensors = [tk.tensor(first.data, dtype=tk.float64, requires_grad=True)]
    for variable in rest:
        tensors.append(OPERATIONS[repr(variable.creator)](tensors[-1]))
    found = tk.autograd.grad(tensors[-1], tensors, tk.tensor(y.grad, dtype=tk.float64))
    for variable, grad in zip([first, *rest], found, strict=True):
        variable.grad = grad.item()


def no_base_case(y: Any) -> None:
    f = y.creator
    f.input.grad = f.backward(y.grad)
    no_base_case(f.input)


def stops_too_late(y: Any) -> None:
    f = y.creator
    f.input.grad = f.backward(y.grad)
    if f.input.creator is not None:
        stops_too_late(f.input)


def calls_first(y: Any) -> None:
    if y.creator is not None:
        calls_first(y.creator.input)
        y.creator.input.grad = y.creator.backward(y.grad)


def slopes_only(y: Any) -> None:
    if y.creator is not None:
        y.creator.input.grad = y.creator.backward(1.0)
        slopes_only(y.creator.input)


def one_step(y: Any) -> None:
    if y.creator is not None:
        y.creator.input.grad = y.creator.backward(y.grad)


def same_variable(y: Any) -> None:
    if y.creator is not None:
        same_variable(y)


def mixes_up(y: Any) -> None:
    y.input.grad = y.backward(y.grad)


def restarts_at_one(y: Any) -> None:
    y.grad = 1.0
    if y.creator is not None:
        y.creator.input.grad = y.creator.backward(y.grad)
        restarts_at_one(y.creator.input)


def _drain(funcs: list[Any], appends_none: bool = False) -> None:
    while funcs:
        f = funcs.pop()
        f.input.grad = f.backward(f.output.grad)
        if appends_none or f.input.creator is not None:
            funcs.append(f.input.creator)


def none_in_list(y: Any) -> None:
    _drain([y.creator])


def never_starts(y: Any) -> None:
    _drain([])


def always_appends(y: Any) -> None:
    _drain([] if y.creator is None else [y.creator], appends_none=True)


def recursive(y: Any) -> None:
    if y.creator is not None:
        y.creator.input.grad = y.creator.backward(y.grad)
        recursive(y.creator.input)


def never_moves(y: Any) -> None:
    while y.creator is not None:
        y.creator.input.grad = y.creator.backward(y.grad)


def assumes_creator(y: Any) -> None:
    _drain([y.creator])


def runs_off_the_end(y: Any) -> None:
    while y:
        y.creator.input.grad = y.creator.backward(y.grad)
        y = y.creator.input


def stops_early(y: Any) -> None:
    f = y.creator
    while f is not None and f.input.creator is not None:
        f.input.grad = f.backward(f.output.grad)
        f = f.input.creator


def same_gradient(y: Any) -> None:
    f = y.creator
    while f is not None:
        f.input.grad = f.backward(y.grad)
        f = f.input.creator


def resets_start(y: Any) -> None:
    y.grad = 1.0
    _drain([] if y.creator is None else [y.creator])


def first_only(y: Any) -> None:
    if y.creator is not None:
        grad = y.grad
        while y.creator is not None:
            grad, y = y.creator.backward(grad), y.creator.input
        y.grad = grad


# ---- predictions

CONDITIONS = ["bool([])", "bool([Square()])", "bool([None])", "bool(None)", "bool(Square())"]


def two_squares() -> float:
    x = tk.tensor(3.0, requires_grad=True)
    (slope,) = tk.autograd.grad(x.square().square(), x)
    return float(slope.item())


def pending_lengths() -> list[int]:
    funcs = [chain(0.5, [Square, Exp, Negate]).creator]
    lengths = [len(funcs)]
    while funcs:
        x = funcs.pop().input
        if x.creator is not None:
            funcs.append(x.creator)
        lengths.append(len(funcs))
    return lengths


EXERCISES = [
    Exercise(
        "nudge_slope",
        cases=nudge_cases,
        reference=rise_over_run,
        mistakes=[not_divided, brackets_missing, old_minus_new, value_for_change, Mistake(own_nudge, "ignored_h")],
        points=1,
    ),
    Prediction(
        "predict_two_squares",
        reference=two_squares,
        mistakes={"added": 24, "same_place": 36, "first_square_only": 6, "last_only": 18, "the_value": 81},
    ),
    Exercise(
        "record_call",
        cases=call_cases,
        reference=linked,
        probe="links",
        mistakes=[
            creator_on_input,
            keeps_numbers,
            no_creator,
            Mistake(forward_on_box, "computed_with_box"),
            Mistake(calls_the_object, "called_the_object"),
            Mistake(result_not_boxed, "linked_a_number"),
        ],
        mutates=True,
    ),
    Exercise(
        "backward_recursive",
        cases=chain_cases,
        reference=library_backward,
        probe="gradients",
        mistakes=[
            Mistake(stops_too_late, "used_none_at_once"),
            Mistake(no_base_case, "used_none"),
            Mistake(mixes_up, "mixed_up"),
            Mistake(same_variable, "never_shorter"),
            calls_first,
            slopes_only,
            one_step,
            restarts_at_one,
        ],
        forbidden=("loops", *LIBRARIES),
        mutates=True,
        picture="draw_gradients",
    ),
    Prediction(
        "predict_pending",
        reference=pending_lengths,
        mistakes={
            "full_list": [3, 2, 1, 0],
            "walks_along": [3, 3, 3],
            "grows": [1, 2, 3, 3],
            "never_empty": [1, 1, 1, 1],
            "last_test_missed": [1, 1, 1],
        },
    ),
    Prediction(
        "predict_truth",
        reference=lambda: {condition: eval(condition, {"Square": Square}) for condition in CONDITIONS},
        mistakes={
            "looks_inside": dict(zip(CONDITIONS, [False, True, False, False, True], strict=True)),
            "list_always_true": dict(zip(CONDITIONS, [True, True, True, False, True], strict=True)),
            "plain_object_false": dict(zip(CONDITIONS, [False, True, True, False, False], strict=True)),
        },
    ),
    Exercise(
        "backward_stack",
        cases=chain_cases,
        reference=library_backward,
        probe="gradients",
        mistakes=[Mistake(none_in_list, "used_none_at_once"), never_starts, Mistake(always_appends, "used_none")],
        forbidden=("recursion", *LIBRARIES),
        mutates=True,
        points=1,
        picture="draw_gradients",
    ),
    Exercise(
        "backward_chain",
        cases=deep_cases,
        reference=library_backward,
        probe="gradients",
        mistakes=[
            Mistake(recursive, "recursed"),
            Mistake(never_moves, "stood_still"),
            Mistake(assumes_creator, "used_none_at_once"),
            Mistake(runs_off_the_end, "used_none"),
            Mistake(mixes_up, "mixed_up"),
            one_step,
            stops_early,
            same_gradient,
            resets_start,
            first_only,
        ],
        forbidden=("recursion", *LIBRARIES),
        max_steps=40 * DEEP_CHAIN,
        mutates=True,
        points=4,
        picture="draw_gradients",
    ),
]
