from collections.abc import Callable, Iterator
from itertools import product
from math import prod
from random import Random
from typing import Any

import numpy as np

import tensorkata as tk
from tensorkata_course.capstone import scan, tensor, to_digits
from tensorkata_course.capstone.network import as_tensors, first_weights, loss_on
from tensorkata_course.capstone.parts import Array, Parts
from tensorkata_course.capstone.tensors import MiniTensor
from tensorkata_course.training.steps import Arrays
from tensorkata_grader import Case, Code, Exercise, Prediction, call

Digits = list[int]
Weights = dict[str, MiniTensor]
Step = Callable[[MiniTensor, MiniTensor], MiniTensor]
Update = tuple[Arrays, Arrays]


def drawn(random: Random, *shape: int) -> Array:
    return np.array([random.choice((-1, 1)) * random.randint(1, 9) / 10 for _ in range(prod(shape))]).reshape(shape)


def written(values: Any) -> Code:
    return Code(f"tensor({np.asarray(values).tolist()})")


# ---- add_digits


def digit_cases(random: Random) -> Iterator[Case]:
    for count in (1, 2):
        for a, b in product(range(2**count), repeat=2):
            yield call(to_digits(a, count), to_digits(b, count))
    for a, b in [(3, 1), (3, 3), (1, 7), (11, 3)]:
        yield call(to_digits(a, 5), to_digits(b, 5))
    for count in (3, 4, 5, 6, 7, 8, 9, 12, 16, 24):
        yield call(*(to_digits(random.getrandbits(count), count) for _ in range(2)))


def _number(digits: Digits) -> int:
    return sum(digit << place for place, digit in enumerate(digits))


def sum_of(a: Digits, b: Digits) -> Digits:
    return to_digits(_number(a) + _number(b), len(a))


def no_carry(a: Digits, b: Digits) -> Digits:
    return to_digits(_number(a) ^ _number(b), len(a))


def carry_does_not_travel(a: Digits, b: Digits) -> Digits:
    return to_digits(_number(a) ^ _number(b) ^ (_number(a) & _number(b)) << 1, len(a))


def returns_carries(a: Digits, b: Digits) -> Digits:
    return to_digits((_number(a) ^ _number(b) ^ (_number(a) + _number(b))) >> 1, len(a))


def carry_too_early(a: Digits, b: Digits) -> Digits:
    return to_digits(_number(a) ^ _number(b) ^ _number(returns_carries(a, b)), len(a))


def highest_first(a: Digits, b: Digits) -> Digits:
    return sum_of(a[::-1], b[::-1])[::-1]


def last_carry_kept(a: Digits, b: Digits) -> Digits:
    total = _number(a) + _number(b)
    return to_digits(total, max(len(a), total.bit_length()))


# ---- rnn_step


def step_cases(random: Random) -> Iterator[Case]:
    def case(to_input: Any, to_state: Any, bias: Any, state: Any, column: Any) -> Case:
        weights = {"input": written(to_input), "state": written(to_state), "bias": written(bias)}
        return call(weights, written(state), written(column))

    yield case([[0.5], [0.25]], [[2]], [-1], [[0.5]], [[1, 0]])
    for batch, hidden in [(1, 1), (1, 2), (2, 2), (1, 3), (2, 3), (3, 2), (4, 3)]:
        shapes = [(2, hidden), (hidden, hidden), (hidden,), (batch, hidden), (batch, 2)]
        yield case(*(drawn(random, *shape) for shape in shapes))


def _mixed(weights: Weights, state: MiniTensor, column: MiniTensor) -> MiniTensor:
    return state @ weights["state"] + column @ weights["input"]


def next_state(weights: Weights, state: MiniTensor, column: MiniTensor) -> MiniTensor:
    return (weights["bias"] + _mixed(weights, state, column)).tanh()


def no_tanh(weights: Weights, state: MiniTensor, column: MiniTensor) -> MiniTensor:
    return _mixed(weights, state, column) + weights["bias"]


def bias_outside(weights: Weights, state: MiniTensor, column: MiniTensor) -> MiniTensor:
    return _mixed(weights, state, column).tanh() + weights["bias"]


def tanh_of_bias(weights: Weights, state: MiniTensor, column: MiniTensor) -> MiniTensor:
    return _mixed(weights, state, column) + weights["bias"].tanh()


def leaves_the_graph(weights: Weights, state: MiniTensor, column: MiniTensor) -> MiniTensor:
    return tensor(next_state(weights, state, column).numpy())


# ---- run_network


def network_cases(random: Random) -> Iterator[Case]:
    step = Code("lambda state, column: 0.5 * state + column")
    yield call(step, written([[0, 0]]), written([[1], [-1]]), written([[[1], [0]]]))
    for batch, digits in [(1, 2), (2, 1), (2, 2), (2, 3), (3, 2)]:
        pairs = drawn(random, batch, 2, digits)
        yield call(step, written(drawn(random, batch, 2)), written([[1], [-2]]), written(pairs))
    for batch, digits, hidden in [(1, 3, 1), (2, 4, 3), (4, 3, 5)]:
        step = Code(f"lambda state, column: (column @ {written(drawn(random, 2, hidden)).source} - state).tanh()")
        shapes = [(batch, hidden), (hidden, 1), (batch, 2, digits)]
        yield call(step, *(written(drawn(random, *shape)) for shape in shapes))


def _states(step: Step, start: MiniTensor, pairs: MiniTensor) -> MiniTensor:
    return scan(step, pairs.permute(2, 0, 1), start)


def _read(states: MiniTensor, readout: MiniTensor) -> MiniTensor:
    return states.reshape(-1, len(readout)) @ readout


def guesses_for(step: Step, start: MiniTensor, readout: MiniTensor, pairs: MiniTensor) -> MiniTensor:
    return _read(_states(step, start, pairs).transpose(0, 1), readout).sigmoid()


def rows_by_digit(step: Step, start: MiniTensor, readout: MiniTensor, pairs: MiniTensor) -> MiniTensor:
    return _read(_states(step, start, pairs), readout).sigmoid()


def columns_by_reshape(step: Step, start: MiniTensor, readout: MiniTensor, pairs: MiniTensor) -> MiniTensor:
    return _read(scan(step, pairs.reshape(-1, len(pairs), 2), start).transpose(0, 1), readout).sigmoid()


def no_sigmoid(step: Step, start: MiniTensor, readout: MiniTensor, pairs: MiniTensor) -> MiniTensor:
    return _read(_states(step, start, pairs).transpose(0, 1), readout)


def view_of_permuted(step: Step, start: MiniTensor, readout: MiniTensor, pairs: MiniTensor) -> MiniTensor:
    return (_states(step, start, pairs).transpose(0, 1).view(-1, len(readout)) @ readout).sigmoid()


# ---- mean_square_error


def loss_cases(random: Random) -> Iterator[Case]:
    for guesses in [[1.0], [0.5], [0.0, 1.0], [0.5, 1.0], [1.0, 0.0]]:
        yield call(written([[guess] for guess in guesses]), written(range(len(guesses))))
    for count in (2, 3, 4, 5, 7):
        yield call(written(abs(drawn(random, count, 1))), written(random.choices((0, 1), k=count)))


def mean_of_squares(guesses: MiniTensor, targets: MiniTensor) -> MiniTensor:
    errors = guesses.flatten() - targets
    return (errors * errors).mean()


def every_pair(guesses: MiniTensor, targets: MiniTensor) -> MiniTensor:
    return ((guesses - targets[None]) ** 2).mean()


def table_rescaled(guesses: MiniTensor, targets: MiniTensor) -> MiniTensor:
    return ((guesses - targets) ** 2).sum() / len(targets)


def sum_for_mean(guesses: MiniTensor, targets: MiniTensor) -> MiniTensor:
    return ((guesses.flatten() - targets) ** 2).sum()


# ---- descend


def _drawn_arrays(random: Random, count: int) -> Arrays:
    shapes = {"bias": (3,), "input": (2, 3), "state": (3, 3)}
    return {name: drawn(random, *shape) for name, shape in list(shapes.items())[:count]}


def descend_cases(random: Random) -> Iterator[Case]:
    for velocity, momentum in [(0.0, 0.0), (0.0, 0.75), (4.0, 0.0), (4.0, 0.75)]:
        yield call(*({"w": np.array([value])} for value in (10.0, velocity, 1.0)), 0.5, momentum)
    for count in (1, 2, 2, 3, 3):
        weights, velocities, grads = (_drawn_arrays(random, count) for _ in range(3))
        rate, momentum = random.choice((0.1, 0.3, 4.0)), random.choice((0.5, 0.9))
        yield call(weights, velocities, dict(reversed(grads.items())), rate, momentum)


def _plus(first: Arrays, second: Arrays, factor: float) -> Arrays:
    return {name: array + factor * second[name] for name, array in first.items()}


def with_momentum(weights: Arrays, velocity: Arrays, grads: Arrays, rate: float, momentum: float) -> Update:
    velocity = _plus(grads, velocity, momentum)
    return _plus(weights, velocity, -rate), velocity


def uphill(weights: Arrays, velocity: Arrays, grads: Arrays, rate: float, momentum: float) -> Update:
    return with_momentum(weights, velocity, grads, -rate, momentum)


def old_velocity(weights: Arrays, velocity: Arrays, grads: Arrays, rate: float, momentum: float) -> Update:
    return _plus(weights, velocity, -rate), _plus(grads, velocity, momentum)


def velocity_unused(weights: Arrays, velocity: Arrays, grads: Arrays, rate: float, momentum: float) -> Update:
    return _plus(weights, grads, -rate), _plus(grads, velocity, momentum)


def pair_swapped(weights: Arrays, velocity: Arrays, grads: Arrays, rate: float, momentum: float) -> Update:
    return with_momentum(weights, velocity, grads, rate, momentum)[::-1]


def in_place(weights: Arrays, velocity: Arrays, grads: Arrays, rate: float, momentum: float) -> Update:
    for old, new in zip((weights, velocity), with_momentum(weights, velocity, grads, rate, momentum), strict=True):
        old.update(new)
    return weights, velocity


# ---- clip_gradients


def clip_cases(random: Random) -> Iterator[Case]:
    for limit in (1.0, 2.5, 5.0, 10.0):
        yield call({"a": np.array([3.0, -4.0])}, limit)
        yield call({"a": np.array([3.0]), "b": np.array([4.0])}, limit)
    yield call({"a": np.array([0.0, 0.0])}, 1.0)
    for count in (1, 2, 2, 3, 3, 3):
        yield call(_drawn_arrays(random, count), random.choice((0.1, 0.5, 1.5, 4.0)))


def _length(*arrays: Array) -> float:
    return float(np.linalg.norm(np.concatenate([array.ravel() for array in arrays])))


def _shortened(grads: Arrays, length: float, limit: float) -> Arrays:
    return {name: grad * limit / length if length > limit else grad for name, grad in grads.items()}


def clipped(grads: Arrays, limit: float) -> Arrays:
    return _shortened(grads, _length(*grads.values()), limit)


def each_element(grads: Arrays, limit: float) -> Arrays:
    return {name: grad.clip(-limit, limit) for name, grad in grads.items()}


def each_array(grads: Arrays, limit: float) -> Arrays:
    return {name: clipped({name: grad}, limit)[name] for name, grad in grads.items()}


def always_scales(grads: Arrays, limit: float) -> Arrays:
    return {name: grad * limit / _length(*grads.values()) for name, grad in grads.items()}


def lengths_added(grads: Arrays, limit: float) -> Arrays:
    return _shortened(grads, sum(map(_length, grads.values())), limit)


def to_length_one(grads: Arrays, limit: float) -> Arrays:
    length = _length(*grads.values())
    return {name: grad / length for name, grad in grads.items()} if length > limit else grads


def no_square_root(grads: Arrays, limit: float) -> Arrays:
    return _shortened(grads, _length(*grads.values()) ** 2, limit)


# ---- predictions

ASKED = ["expand_strides", "scan_list", "backward_order", "sum_to_shape", "clip_gradients"]


def column_layout() -> dict[str, Any]:
    column = tk.zeros(4, 2, 3).permute(2, 0, 1)[1]
    return {"shape": column.shape, "strides": column.stride(), "offset": column.storage_offset()}


def forward_parts() -> dict[str, bool]:
    parts = Parts({"rnn_step": next_state, "run_network": guesses_for, "mean_square_error": mean_of_squares})
    loss_on(parts, as_tensors(parts, first_weights(Random(0))), [(11, 3), (1, 1)])
    return {name: name in parts.calls for name in ASKED}


EXERCISES = [
    Exercise(
        "add_digits",
        cases=digit_cases,
        reference=sum_of,
        mistakes=[no_carry, carry_does_not_travel, returns_carries, carry_too_early, highest_first, last_carry_kept],
        points=1,
    ),
    Exercise(
        "rnn_step",
        cases=step_cases,
        reference=next_state,
        probe="try_step",
        mistakes=[no_tanh, bias_outside, tanh_of_bias, leaves_the_graph],
    ),
    Prediction(
        "predict_column_layout",
        reference=column_layout,
        mistakes={
            "fresh_copy": {"shape": (4, 2), "strides": (2, 1), "offset": 0},
            "permute_copies": {"shape": (4, 2), "strides": (2, 1), "offset": 8},
            "offset_dropped": {"shape": (4, 2), "strides": (6, 3), "offset": 0},
            "old_first_stride": {"shape": (4, 2), "strides": (6, 3), "offset": 6},
        },
    ),
    Exercise(
        "run_network",
        cases=network_cases,
        reference=guesses_for,
        probe="try_network",
        mistakes=[rows_by_digit, columns_by_reshape, no_sigmoid, view_of_permuted],
        points=4,
    ),
    Exercise(
        "mean_square_error",
        cases=loss_cases,
        reference=mean_of_squares,
        probe="try_loss",
        mistakes=[every_pair, table_rescaled, sum_for_mean],
    ),
    Exercise(
        "descend",
        cases=descend_cases,
        reference=with_momentum,
        mistakes=[uphill, old_velocity, velocity_unused, pair_swapped, in_place],
    ),
    Exercise(
        "clip_gradients",
        cases=clip_cases,
        reference=clipped,
        mistakes=[each_element, each_array, always_scales, lengths_added, to_length_one, no_square_root],
    ),
    Prediction(
        "predict_forward_parts",
        reference=forward_parts,
        mistakes={
            "everything_shows": dict.fromkeys(ASKED, True),
            "sum_is_forward": dict(zip(ASKED, [True, True, False, True, False], strict=True)),
            "no_broadcast": dict(zip(ASKED, [False, True, False, False, False], strict=True)),
        },
    ),
]
