from collections.abc import Callable, Iterator
from itertools import permutations, product
from math import prod
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

import tensorkata as tk
from tensorkata import broadcasting, layout
from tensorkata_course.toolbox.layouts import Shape, random_layout, random_shape, small_shapes
from tensorkata_grader import Case, Code, Exercise, Prediction, call

LIBRARIES = ("tensorkata", "torch")
Array = NDArray[np.float64]
Loss = Callable[[Array], float]
Pair = tuple[Array, Array]
ScanGradients = tuple[list[float], float]


def counting(shape: Shape) -> Array:
    return np.arange(1.0, prod(shape) + 1).reshape(shape)


def drawn(random: Random, shape: Shape) -> Array:
    """Quarters, so that sums are exact in any order."""
    return np.array([random.randint(-20, 20) / 4 for _ in range(prod(shape))]).reshape(shape)


def leaf(values: Any) -> tk.Tensor:
    return tk.tensor(values, dtype=tk.float64, requires_grad=True)


def gradients(y: tk.Tensor, grad: Any, *inputs: tk.Tensor) -> tuple[Any, ...]:
    return tuple(found.numpy() for found in tk.autograd.grad(y, inputs, tk.tensor(grad, dtype=tk.float64)))


# ---- numerical_gradient

LOSSES = ["(x**2).sum()", "(x**3).sum()", "x.sum() ** 2", "x.prod()"]


def nudge_cases(random: Random) -> Iterator[Case]:
    for shape, body in product([(1,), (2,), (2, 3)], LOSSES):
        yield call(Code(f"lambda x: {body}"), counting(shape), 0.25)
    yield call(Code("lambda x: x[0, 1] * x[1, 0] ** 2"), counting((2, 2)), 0.5)
    yield call(Code("lambda x: (x**3).sum()"), counting(()), 0.125)
    yield call(Code("lambda x: (x**2).sum()"), Code("np.arange(6.0).reshape(2, 3).T"), 0.5)
    for number in range(10):
        x = drawn(random, random_shape(random, 1 + number // 4, (1, 2, 2, 3)))
        yield call(Code(f"lambda x: {random.choice(LOSSES[:3])}"), x, random.choice((2.0, 0.5, 2**-10)))


def _nudges(x: Array, eps: float) -> Array:
    return (eps * np.eye(x.size)).reshape(x.size, *x.shape)


def central_differences(f: Loss, x: Array, eps: float) -> Any:
    return np.reshape([f(x + nudge) - f(x - nudge) for nudge in _nudges(x, eps)], x.shape) / (2 * eps)


def one_sided(f: Loss, x: Array, eps: float) -> Any:
    return np.reshape([f(x + nudge) - f(x) for nudge in _nudges(x, eps)], x.shape) / eps


def half_the_distance(f: Loss, x: Array, eps: float) -> Any:
    return 2 * central_differences(f, x, eps)


def all_at_once(f: Loss, x: Array, eps: float) -> Array:
    return np.full(x.shape, (f(x + eps) - f(x - eps)) / (2 * eps))


def one_array_twice(f: Loss, x: Array, eps: float) -> Array:
    return np.zeros(x.shape)


def writes_to_copy(f: Loss, x: Array, eps: float) -> Array:
    grad = np.zeros_like(x)
    grad.reshape(-1)[:] = central_differences(f, x, eps).reshape(-1)
    return grad


def times_eps(f: Loss, x: Array, eps: float) -> Any:
    return central_differences(f, x, eps) * eps**2


def nudges_pile_up(f: Loss, x: Array, eps: float) -> Any:
    piles = _nudges(x, eps).cumsum(axis=0)
    return np.reshape([f(x + pile) - f(x - pile) for pile in piles], x.shape) / (2 * eps)


def nudge_only_undone(f: Loss, x: Array, eps: float) -> Any:
    return one_sided(f, x, eps) / 2


def element_alone(f: Callable[[Any], float], x: Array, eps: float) -> Any:
    return np.reshape([f(value + eps) - f(value - eps) for value in x.flat], x.shape) / (2 * eps)


# ---- sum_to_shape


def _sources(shape: Shape) -> list[Shape]:
    """Every shape that broadcasts to `shape`."""
    tails = (shape[start:] for start in range(len(shape) + 1))
    return list(dict.fromkeys(source for tail in tails for source in product(*((size, 1) for size in tail))))


def sum_cases(random: Random) -> Iterator[Case]:
    for shape in [(2,), (2, 3), (2, 2), (1, 2), (2, 1), (1,), (), (2, 3, 4), (2, 2, 2)]:
        yield from (call(counting(shape), source) for source in _sources(shape))
    for number in range(20):
        shape = random_shape(random, 3 + number // 8, (1, 2, 2, 3, 3))
        yield call(drawn(random, shape), random.choice(_sources(shape)))
    yield call(drawn(random, (2, 3, 1, 2, 2)), (2,))


def _without_leading(grad: Array, shape: Shape) -> Any:
    return grad.sum(axis=tuple(range(grad.ndim - len(shape))))


def _ones(shape: Shape) -> Shape:
    return tuple(axis for axis, size in enumerate(shape) if size == 1)


def _summed(grad: Array, shape: Shape) -> Any:
    return _without_leading(grad, shape).sum(axis=_ones(shape), keepdims=True)


def leading_axes_only(grad: Array, shape: Shape) -> Any:
    return _without_leading(grad, shape)


def no_keepdims(grad: Array, shape: Shape) -> Any:
    return _without_leading(grad, shape).sum(axis=_ones(shape))


def stale_axes(grad: Array, shape: Shape) -> Any:
    grad = _without_leading(grad, shape)
    for axis in _ones(shape):
        grad = grad.sum(axis=axis)
    return grad


def stale_axes_reshaped(grad: Array, shape: Shape) -> Any:
    return stale_axes(grad, shape).reshape(shape)


def stale_leading_axes(grad: Array, shape: Shape) -> Any:
    for axis in range(grad.ndim - len(shape)):
        grad = grad.sum(axis=axis)
    return grad.sum(axis=_ones(shape), keepdims=True)


def mean_for_sum(grad: Array, shape: Shape) -> Any:
    return _summed(grad, shape) * prod(shape) / grad.size


def leading_axes_kept(grad: Array, shape: Shape) -> Any:
    return _summed(grad, shape).reshape((1,) * (grad.ndim - len(shape)) + shape)


def aligned_from_left(grad: Array, shape: Shape) -> Any:
    return grad.sum(axis=tuple(range(len(shape), grad.ndim))).sum(axis=_ones(shape), keepdims=True)


def stretched_axes_only(grad: Array, shape: Shape) -> Any:
    return grad.sum(axis=_ones(shape), keepdims=True)


def one_leading_axis(grad: Array, shape: Shape) -> Any:
    return stretched_axes_only(grad.sum(axis=0) if grad.ndim > len(shape) else grad, shape)


# ---- permute_backward


def permute_cases(random: Random) -> Iterator[Case]:
    for shape in [(2,), (2, 3), (1, 2, 3), (2, 2, 2)]:
        yield from (call(counting(shape), order) for order in permutations(range(len(shape))))
    for rank in (3, 4, 4, 4, 4, 5, 5, 5):
        yield call(drawn(random, random_shape(random, rank, (1, 2, 2, 3))), tuple(random.sample(range(rank), rank)))
    yield call(counting((2, 1, 3, 2)), (1, 2, 3, 0))


def _shape_before(grad: Array, order: Shape) -> Shape:
    return tuple(size for _axis, size in sorted(zip(order, grad.shape, strict=True)))


def permute_gradient(grad: Array, order: Shape) -> Any:
    x = leaf(np.zeros(_shape_before(grad, order)))
    return gradients(x.permute(order), grad, x)[0]


def permutes_again(grad: Array, order: Shape) -> Array:
    return np.transpose(grad, order)


def reshapes_back(grad: Array, order: Shape) -> Array:
    return grad.reshape(_shape_before(grad, order))


def order_reversed(grad: Array, order: Shape) -> Array:
    return grad.transpose(order[::-1])


def order_ignored(grad: Array, order: Shape) -> Array:
    return grad.T


# ---- view_backward


def _reach(shape: Shape, strides: Shape, offset: int) -> int:
    return layout.storage_index([size - 1 for size in shape], strides, offset) + 1


def view_cases(random: Random) -> Iterator[Case]:
    layouts: list[tuple[Shape, Shape]] = [((2,), (stride,)) for stride in (1, 2, 0)]
    layouts += [((2, 3), strides) for strides in [(3, 1), (1, 2), (1, 1), (0, 1), (1, 0), (7, 2)]] + [((), ())]
    for (shape, strides), (offset, spare) in product(layouts, [(0, 0), (1, 2)]):
        yield call(counting(shape), strides, offset, _reach(shape, strides, offset) + spare)
    for number in range(12):
        shape, strides = random_layout(random, 1 + number // 4)
        if number % 2:
            strides = tuple(random.randint(0, 3) for _ in shape)
        offset = random.randint(0, 6)
        yield call(drawn(random, shape), strides, offset, _reach(shape, strides, offset) + random.randint(0, 3))


def view_gradient(grad: Array, strides: Shape, offset: int, length: int) -> Any:
    storage = leaf(np.zeros(length))
    return gradients(storage.as_strided(grad.shape, strides, offset), grad, storage)[0]


def _positions(shape: Shape, strides: Shape, offset: int) -> list[int]:
    return [offset + sum(map(int.__mul__, index, strides)) for index in np.ndindex(shape)]


def overwrites(grad: Array, strides: Shape, offset: int, length: int) -> Array:
    last = dict(zip(_positions(grad.shape, strides, offset), grad.flat, strict=True))
    return np.array([last.get(position, 0.0) for position in range(length)])


def offset_dropped(grad: Array, strides: Shape, offset: int, length: int) -> Any:
    return np.bincount(_positions(grad.shape, strides, 0), grad.ravel(), length)


def counts_visits(grad: Array, strides: Shape, offset: int, length: int) -> Any:
    return np.bincount(_positions(grad.shape, strides, offset), np.ones(grad.size), length)


# ---- matmul_backward


def matmul_cases(random: Random) -> Iterator[Case]:
    sizes = [(2, 2, 2), *small_shapes((3,), (1, 2)), *permutations((2, 3, 4))]
    for n, k, m in dict.fromkeys(sizes):
        yield call(counting((n, m)), counting((n, k)) + 1, counting((k, m)) * 10)
    for n, k, m in (random_shape(random, 3) for _ in range(12)):
        yield call(drawn(random, (n, m)), drawn(random, (n, k)), drawn(random, (k, m)))


def matmul_gradients(grad: Array, a: Array, b: Array) -> Any:
    left, right = leaf(a), leaf(b)
    return gradients(left @ right, grad, left, right)


def no_transposes(grad: Array, a: Array, b: Array) -> Pair:
    return grad @ b, a @ grad


def grad_always_first(grad: Array, a: Array, b: Array) -> Pair:
    return grad @ b.T, grad @ a.T


def reshape_for_transpose(grad: Array, a: Array, b: Array) -> Pair:
    return grad @ b.reshape(b.shape[::-1]), a.reshape(a.shape[::-1]) @ grad


def second_transposed(grad: Array, a: Array, b: Array) -> Pair:
    return grad @ b.T, grad.T @ a


def element_by_element(grad: Array, a: Array, b: Array) -> Pair:
    return grad * b.T, a.T * grad


def pair_swapped(grad: Array, a: Array, b: Array) -> Pair:
    return a.T @ grad, grad @ b.T


# ---- scan_backward


def scan_cases(random: Random) -> Iterator[Case]:
    yield call(0.5, 2.0, [3.0], [1.0])
    for w, start, grads in product((0.5, 3.0, 0.0), (0.0, 2.0), ([0.0, 1.0], [1.0, 10.0])):
        yield call(w, start, [4.0, 7.0], grads)
    yield call(0.5, 0.0, [4.0, 4.0, 8.0], [1.0, 1.0, 1.0])
    for length in (3, 3, 4, 4, 5, 6, 7, 9):
        hs, grads = drawn(random, (2, length)).tolist()
        yield call(random.choice((-1.5, -0.5, 0.25, 0.75, 2.0)), random.randint(-9, 9) / 2, hs, grads)


def scan_gradients(w: float, start: float, hs: list[float], grads: list[float]) -> ScanGradients:
    weight, xs = leaf(w), leaf([h - w * before for h, before in zip(hs, [start, *hs], strict=False)])
    grad_xs, grad_w = gradients(tk.scan(lambda h, x: weight * h + x, xs, leaf(start)), grads, xs, weight)
    return grad_xs.tolist(), float(grad_w)


def _totals(w: float, grads: list[float]) -> list[float]:
    return [sum(grad * w**steps for steps, grad in enumerate(grads[t:])) for t in range(len(grads))]


def _dot(first: list[float], second: list[float]) -> float:
    return sum(a * b for a, b in zip(first, second, strict=False))


def weight_not_summed(w: float, start: float, hs: list[float], grads: list[float]) -> ScanGradients:
    return _totals(w, grads), _totals(w, grads)[0] * start


def nothing_carried(w: float, start: float, hs: list[float], grads: list[float]) -> ScanGradients:
    return list(grads), _dot(grads, [start, *hs])


def runs_forwards(w: float, start: float, hs: list[float], grads: list[float]) -> ScanGradients:
    totals = _totals(w, grads[::-1])[::-1]
    return totals, _dot(totals, [start, *hs])


def output_for_input(w: float, start: float, hs: list[float], grads: list[float]) -> ScanGradients:
    return _totals(w, grads), _dot(_totals(w, grads), hs)


def wraps_around(w: float, start: float, hs: list[float], grads: list[float]) -> ScanGradients:
    return _totals(w, grads), _dot(_totals(w, grads), [hs[-1], *hs])


def visiting_order(w: float, start: float, hs: list[float], grads: list[float]) -> ScanGradients:
    return _totals(w, grads)[::-1], _dot(_totals(w, grads), [start, *hs])


def start_dropped(w: float, start: float, hs: list[float], grads: list[float]) -> ScanGradients:
    return _totals(w, grads), _dot(_totals(w, grads), [0.0, *hs])


def own_gradient_for_weight(w: float, start: float, hs: list[float], grads: list[float]) -> ScanGradients:
    return _totals(w, grads), _dot(grads, [start, *hs])


def carried_unscaled(w: float, start: float, hs: list[float], grads: list[float]) -> ScanGradients:
    return _totals(1.0, grads), _dot(_totals(1.0, grads), [start, *hs])


# ---- predictions


def broadcast_grads() -> dict[str, Any]:
    a, b = leaf([[1.0], [2.0]]), leaf([10.0, 20.0, 30.0])
    grad_a, grad_b = tk.autograd.grad((a * b).sum(), (a, b))
    return {"a.grad": grad_a.tolist(), "b.grad": grad_b.tolist()}


def second_order() -> dict[str, Any]:
    x = leaf([3.0, 2.0])
    (first,) = tk.autograd.grad(x[0] ** 2 * x[1], x, create_graph=True)
    (second,) = tk.autograd.grad(first.sum(), x)
    return {"first": first.tolist(), "second": second.tolist()}


EXERCISES = [
    Prediction(
        "predict_broadcast_grads",
        reference=broadcast_grads,
        mistakes={
            "not_summed": {"a.grad": [[10.0, 20.0, 30.0]] * 2, "b.grad": [[1.0] * 3, [2.0] * 3]},
            "counts_uses": {"a.grad": [[3.0], [3.0]], "b.grad": [2.0, 2.0, 2.0]},
            "averaged": {"a.grad": [[20.0], [20.0]], "b.grad": [1.5, 1.5, 1.5]},
            "axis_lost": {"a.grad": [60.0, 60.0], "b.grad": [3.0, 3.0, 3.0]},
            "products_summed": {"a.grad": [[60.0], [120.0]], "b.grad": [30.0, 60.0, 90.0]},
        },
    ),
    Exercise(
        "numerical_gradient",
        cases=nudge_cases,
        reference=central_differences,
        mistakes=[
            one_sided,
            half_the_distance,
            all_at_once,
            one_array_twice,
            writes_to_copy,
            times_eps,
            nudges_pile_up,
            nudge_only_undone,
            element_alone,
        ],
        forbidden=LIBRARIES,
    ),
    Exercise(
        "sum_to_shape",
        cases=sum_cases,
        reference=broadcasting.sum_to_shape,
        mistakes=[
            leading_axes_only,
            no_keepdims,
            stale_axes,
            stale_axes_reshaped,
            stale_leading_axes,
            mean_for_sum,
            leading_axes_kept,
            aligned_from_left,
            stretched_axes_only,
            one_leading_axis,
        ],
        forbidden=LIBRARIES,
        points=3,
        picture="draw_summed_axes",
    ),
    Exercise(
        "permute_backward",
        cases=permute_cases,
        reference=permute_gradient,
        mistakes=[permutes_again, reshapes_back, order_reversed, order_ignored],
        forbidden=LIBRARIES,
    ),
    Exercise(
        "view_backward",
        cases=view_cases,
        reference=view_gradient,
        mistakes=[overwrites, offset_dropped, counts_visits],
        forbidden=LIBRARIES,
    ),
    Exercise(
        "matmul_backward",
        cases=matmul_cases,
        reference=matmul_gradients,
        mistakes=[
            no_transposes,
            grad_always_first,
            reshape_for_transpose,
            second_transposed,
            element_by_element,
            pair_swapped,
        ],
        forbidden=LIBRARIES,
    ),
    Exercise(
        "scan_backward",
        cases=scan_cases,
        reference=scan_gradients,
        mistakes=[
            weight_not_summed,
            nothing_carried,
            runs_forwards,
            output_for_input,
            wraps_around,
            visiting_order,
            start_dropped,
            own_gradient_for_weight,
            carried_unscaled,
        ],
        forbidden=("tensorkata.backward", "tensorkata.grad", "torch"),
        points=4,
    ),
    Prediction(
        "predict_second_order",
        reference=second_order,
        mistakes={
            "own_element_only": {"first": [12.0, 9.0], "second": [4.0, 0.0]},
            "added_to_first": {"first": [12.0, 9.0], "second": [22.0, 15.0]},
            "first_element_only": {"first": [12.0, 9.0], "second": [4.0, 6.0]},
            "stops_at_first": {"first": [12.0, 9.0], "second": [1.0, 1.0]},
        },
        points=2,
    ),
]
