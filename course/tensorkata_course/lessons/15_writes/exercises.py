from collections.abc import Callable, Iterator
from contextlib import nullcontext
from random import Random
from typing import Any

import tensorkata as tk
from tensorkata_grader import Case, Code, Exercise, Mistake, Prediction, call

LIBRARIES = ("tensorkata", "torch")
Steps = list[tuple[str, ...]]
WithRule = tuple[tk.Tensor, Callable[[tk.Tensor], tk.Tensor]]


def _halves(random: Random, count: int, largest: int = 2) -> list[float]:
    """Multiples of a half, none of them 0. A few sums and products of those are exact in float32."""
    return [random.choice((-1, 1)) * random.randint(1, 2 * largest) / 2 for _ in range(count)]


def _tensor(values: Any) -> Code:
    return Code(f"tk.tensor({values})")


def _leaf(values: Any) -> Code:
    return Code(f"tk.tensor({values}, requires_grad=True)")


# ---- tanh_with_rule


def tanh_cases(random: Random) -> Iterator[Case]:
    for values in ([1.0], [0.0, -0.5], [[0.25, 1.0], [-1.0, 0.5]], 0.75):
        yield call(_tensor(values))
    for _ in range(6):
        yield call(_tensor([random.randint(-120, 120) / 100 for _ in range(random.randint(2, 5))]))


def tanh_reference(x: tk.Tensor) -> WithRule:
    y = x.tanh()
    return y, lambda grad: grad * (1 - y) * (1 + y)


def saves_the_input(x: tk.Tensor) -> WithRule:
    return x.tanh(), lambda grad: grad * (1 - x.tanh() ** 2)


def saves_another_tensor(x: tk.Tensor) -> WithRule:
    slope = 1 - x.tanh() ** 2
    return x.tanh(), lambda grad: grad * slope


def no_rule_returned(x: tk.Tensor) -> tuple[tk.Tensor, tk.Tensor]:
    return x.tanh(), 1 - x.tanh() ** 2


def slope_alone(x: tk.Tensor) -> WithRule:
    y = x.tanh()
    return y, lambda grad: 1 - y * y


def input_for_result(x: tk.Tensor) -> WithRule:
    return x.tanh(), lambda grad: grad * (1 - x * x)


def tanh_twice(x: tk.Tensor) -> WithRule:
    y = x.tanh()
    return y, lambda grad: grad * (1 - y.tanh() ** 2)


def rule_returns_a_tuple(x: tk.Tensor) -> tuple[tk.Tensor, Callable[[tk.Tensor], tuple[tk.Tensor]]]:
    y = x.tanh()
    return y, lambda grad: (grad * (1 - y * y),)


def writes_to_grad(x: tk.Tensor) -> WithRule:
    y = x.tanh()
    return y, lambda grad: grad.mul_(1 - y * y)


# ---- count_versions and spoiled_saves

NEW, WRITE, SAVE = ("new", "x"), ("write", "x"), ("save", "x")
VIEW, CLONE = ("view", "v", "x"), ("clone", "c", "x")


def _random_steps(random: Random, length: int, kinds: list[str]) -> Steps:
    steps: Steps = [NEW]
    for _ in range(length):
        kind, old, new = random.choice(kinds), random.choice(steps)[1], random.choice("xyuv")
        kind = kind[0] + kind[1:]  # an equal string that is another object, so that `is` does not pass for `==`
        steps.append((kind, new, old) if kind in ("view", "clone") else (kind, new if kind == "new" else old))
    return steps


def version_cases(random: Random) -> Iterator[Case]:
    small: list[Steps] = [
        [NEW],
        [NEW, WRITE],
        [NEW, WRITE, WRITE],
        [NEW, ("new", "y"), WRITE],
        [NEW, WRITE, NEW],
        [NEW, VIEW, WRITE],
        [NEW, VIEW, ("write", "v")],
        [NEW, WRITE, VIEW],
        [NEW, CLONE, WRITE],
        [NEW, WRITE, CLONE],
        [NEW, VIEW, ("view", "u", "v"), ("write", "u")],
        [NEW, VIEW, NEW, WRITE],
        [NEW, VIEW, WRITE, NEW],
        [NEW, WRITE, ("view", "x", "x")],
        [NEW, VIEW, ("clone", "x", "x"), WRITE],
        [],
    ]
    yield from map(call, small)
    for number in range(40):
        yield call(_random_steps(random, 4 + number // 4, ["new", "clone", "view", "view", "write", "write", "write"]))


def versions_on_tensors(steps: Steps) -> dict[str, int]:
    """Each storage has one element, which starts at 0 and goes up by 1 with each write."""
    tensors: dict[str, tk.Tensor] = {}
    for kind, name, *source in steps:
        if kind == "write":
            tensors[name] += 1
        else:
            tensors[name] = tensors[source[0]][:] if kind == "view" else tk.zeros(1)
    return {name: int(tensor.item()) for name, tensor in tensors.items()}


def _simulate(steps: Steps, flaw: str) -> tuple[dict[str, int], list[bool]]:
    """Both answers, with one flaw."""
    counters: dict[str, list[int]] = {}
    saves = []
    for kind, name, *source in steps:
        if kind == "write":
            counters[name][0] += 1
        elif kind == "save":
            saves.append((name, counters[name], 0 if flaw == "zero" else counters[name][0]))
        elif kind == "view":
            own = {"view copies": list(counters[source[0]]), "view starts": [0]}
            counters[name] = own.get(flaw, counters[source[0]])
        elif kind == "clone" and flaw in ("clone shares", "clone inherits"):
            counters[name] = counters[source[0]] if flaw == "clone shares" else list(counters[source[0]])
        elif flaw == "reset" and name in counters:
            counters[name][0] = 0
        else:
            counters[name] = [0]
    spoiled = [(counters[name] if flaw == "name" else counter)[0] != version for name, counter, version in saves]
    return {name: counter[0] for name, counter in counters.items()}, spoiled


def view_copies_the_count(steps: Steps) -> dict[str, int]:
    return _simulate(steps, "view copies")[0]


def view_starts_afresh(steps: Steps) -> dict[str, int]:
    return _simulate(steps, "view starts")[0]


def clone_shares_the_counter(steps: Steps) -> dict[str, int]:
    return _simulate(steps, "clone shares")[0]


def clone_inherits_the_count(steps: Steps) -> dict[str, int]:
    return _simulate(steps, "clone inherits")[0]


def old_counter_reset(steps: Steps) -> dict[str, int]:
    return _simulate(steps, "reset")[0]


def save_cases(random: Random) -> Iterator[Case]:
    small: list[Steps] = [
        [NEW, SAVE],
        [NEW, SAVE, WRITE],
        [NEW, WRITE, SAVE],
        [NEW, WRITE],
        [NEW, SAVE, WRITE, SAVE],
        [NEW, SAVE, SAVE, WRITE, WRITE],
        [NEW, SAVE, ("new", "y"), ("write", "y")],
        [NEW, SAVE, VIEW, ("write", "v")],
        [NEW, VIEW, ("save", "v"), WRITE],
        [NEW, SAVE, CLONE, ("write", "c")],
        [NEW, SAVE, NEW, WRITE],
        [NEW, SAVE, WRITE, NEW],
        [NEW, SAVE, VIEW, NEW, ("write", "v")],
        [NEW, WRITE, SAVE, WRITE],
        [],
    ]
    yield from map(call, small)
    kinds = ["new", "clone", "view", "view", "write", "write", "save", "save"]
    for number in range(40):
        yield call(_random_steps(random, 4 + number // 4, kinds))


def refusals_on_tensors(steps: Steps) -> list[bool]:
    """A product saves the tensor, and the library's own backward decides."""
    tensors: dict[str, tk.Tensor] = {}
    products = []
    for kind, name, *source in steps:
        if kind == "write":
            tensors[name] += 1
        elif kind == "save":
            products.append(tk.ones(1, requires_grad=True) * tensors[name])
        else:
            tensors[name] = tensors[source[0]][:] if kind == "view" else tk.zeros(1)
    return [not _backward_succeeds(product) for product in products]


def _backward_succeeds(result: tk.Tensor) -> bool:
    try:
        result.sum().backward()
    except RuntimeError:
        return False
    return True


def any_write_counts(steps: Steps) -> list[bool]:
    return _simulate(steps, "zero")[1]


def saves_the_name(steps: Steps) -> list[bool]:
    return _simulate(steps, "name")[1]


def views_overlooked(steps: Steps) -> list[bool]:
    return _simulate(steps, "view copies")[1]


def version_not_noted(steps: Steps) -> list[bool]:
    return [False for step in steps if step[0] == "save"]


def clone_spoils(steps: Steps) -> list[bool]:
    return _simulate(steps, "clone shares")[1]


def counter_reused(steps: Steps) -> list[bool]:
    return _simulate(steps, "reset")[1]


def answers_inverted(steps: Steps) -> list[bool]:
    return [not is_spoiled for is_spoiled in _simulate(steps, "")[1]]


# ---- fading_states


def fading_cases(random: Random) -> Iterator[Case]:
    for w, xs in [(0.5, [4.0, 1.0]), (0.5, [4.0, 2.0, 6.0]), (0.0, [1.0, 2.0, 3.0]), (-2.0, [1.0, 0.0, 3.0, 1.0])]:
        yield call(_leaf(w), _leaf(xs))
    for _ in range(8):
        yield call(_leaf(_halves(random, 1)[0]), _leaf(_halves(random, random.randint(3, 6), 3)))


def _fading(w: tk.Tensor, xs: tk.Tensor, read: Callable[[tk.Tensor], tk.Tensor]) -> tk.Tensor:
    states = tk.zeros(len(xs))
    states[0] = xs[0]
    for t in range(1, len(xs)):
        states[t] = w * read(states[t - 1]) + xs[t]
    return states


def still_a_view(w: tk.Tensor, xs: tk.Tensor) -> tk.Tensor:
    return _fading(w, xs, lambda state: state).clone()


def history_cut(w: tk.Tensor, xs: tk.Tensor) -> tk.Tensor:
    return _fading(w, xs, lambda state: state.detach().clone())


def graph_lost(w: tk.Tensor, xs: tk.Tensor) -> tk.Tensor:
    with tk.no_grad():
        return _fading(w, xs, lambda state: state)


def new_leaf_returned(w: tk.Tensor, xs: tk.Tensor) -> tk.Tensor:
    return graph_lost(w, xs).requires_grad_()


def list_returned(w: tk.Tensor, xs: tk.Tensor) -> list[tk.Tensor]:
    return list(_fading(w, xs, lambda state: state.clone()))


# ---- sgd_step


def step_cases(random: Random) -> Iterator[Case]:
    def weight(values: Any, grad: Any) -> Code:
        return Code(f"leaf({values})" if grad is None else f"leaf({values}, grad={grad})")

    yield call([weight([3.0], [4.0])], 0.25)
    yield call([weight([1.0, 2.0], [2.0, -6.0]), weight(5.0, 3.0)], 0.5)
    yield call([weight([1.0], None)], 0.5)
    yield call([weight([1.0], None), weight([2.0], [3.0])], 2.0)
    yield call([weight([[1.0, 2.0], [3.0, 4.0]], [[0.0, 1.0], [-1.0, 0.0]])], 0.125)
    yield call([], 0.5)
    for _ in range(10):
        sizes = [random.randint(1, 3) for _ in range(random.randint(2, 4))]
        grads = [_halves(random, size, 4) if random.random() < 0.75 else None for size in sizes]
        weights = [weight(_halves(random, size, 4), grad) for size, grad in zip(sizes, grads, strict=True)]
        yield call(weights, random.choice((0.125, 0.25, 0.75)))


def _step(weights: list[tk.Tensor], rate: float, flaw: str = "") -> None:
    for w in weights:
        grad: Any = w.grad
        if grad is None and flaw != "unguarded":
            continue
        with nullcontext() if flaw == "recorded" else tk.no_grad():
            w.sub_(rate * grad)
        if flaw != "kept":
            w.grad = None


def name_rebound(weights: list[tk.Tensor], rate: float) -> None:
    for w in weights:
        if w.grad is not None:
            w = w - rate * w.grad


def write_recorded(weights: list[tk.Tensor], rate: float) -> None:
    _step(weights, rate, "recorded")


def gradient_kept(weights: list[tk.Tensor], rate: float) -> None:
    _step(weights, rate, "kept")


def gradient_set_to_a_number(weights: list[Any], rate: float) -> None:
    used = [w for w in weights if w.grad is not None]
    _step(used, rate)
    for w in used:
        w.grad = 0


def missing_gradient(weights: list[tk.Tensor], rate: float) -> None:
    _step(weights, rate, "unguarded")


def uphill(weights: list[tk.Tensor], rate: float) -> None:
    _step(weights, -rate)


# ---- chunk_slopes

Chunks = list[list[float]]


def chunk_cases(random: Random) -> Iterator[Case]:
    small = [[[1.0, 3.0]], [[1.0], [3.0]], [[1.0, 1.0], [1.0, 1.0]], [[1.0], [3.0], [-2.0, 1.0, 5.0]], []]
    yield from (call(_leaf(2.0), chunks) for chunks in small)
    for _ in range(10):
        chunks = [_halves(random, random.randint(1, 3)) for _ in range(random.randint(2, 3))]
        yield call(_leaf(random.choice((0.5, -0.5, 1.5, -1.0))), chunks)


def _slopes(w: tk.Tensor, chunks: Chunks, flaw: str = "") -> list[float]:
    state, slopes = tk.tensor(0.0), []
    for chunk in chunks:
        for x in chunk:
            state = w * (state.detach() if flaw == "every step" else state) + x
        result = state.detach() if flaw == "early" else state
        result.backward(retain_graph=flaw == "retained")
        grad: Any = w.grad
        slopes.append(grad.item())
        if flaw != "kept":
            w.grad = None
        if flaw not in ("retained", "dropped"):
            state = tk.tensor(0.0 if flaw == "reset" else state.item())
    return slopes


def graph_retained(w: tk.Tensor, chunks: Chunks) -> list[float]:
    return _slopes(w, chunks, "retained")


def state_reset(w: tk.Tensor, chunks: Chunks) -> list[float]:
    return _slopes(w, chunks, "reset")


def cut_at_every_step(w: tk.Tensor, chunks: Chunks) -> list[float]:
    return _slopes(w, chunks, "every step")


def still_attached(w: tk.Tensor, chunks: Chunks) -> list[float]:
    return _slopes(w, chunks, "dropped")


def cut_before_backward(w: tk.Tensor, chunks: Chunks) -> list[float]:
    return _slopes(w, chunks, "early")


def slopes_pile_up(w: tk.Tensor, chunks: Chunks) -> list[float]:
    return _slopes(w, chunks, "kept")


# ---- train_weights

History = list[tk.Tensor]


def training_cases(random: Random) -> Iterator[Case]:
    for steps in (2, 1, 3, 0, 6):
        yield call(_leaf([0.0]), _tensor([[1.0]]), _tensor([4.0]), 0.25, steps)
    for _ in range(8):
        rows, columns = random.choice((2, 4)), random.randint(1, 3)
        xs = [[float(random.randint(-1, 2)) for _ in range(columns)] for _ in range(rows)]
        start, ys = _halves(random, columns), _halves(random, rows, 3)
        yield call(_leaf(start), _tensor(xs), _tensor(ys), random.choice((0.125, 0.25)), random.randint(2, 3))


def _train(w: Any, xs: tk.Tensor, ys: tk.Tensor, rate: float, steps: int, *flaws: str) -> History:
    history = []
    for _ in range(steps):
        ((xs @ w - ys) ** 2).mean().backward()
        with nullcontext() if "recorded" in flaws else tk.no_grad():
            w = w - rate * w.grad if "new" in flaws else w.sub_(rate * w.grad)
        if "new leaf" in flaws:
            w.requires_grad_()
        if "kept" not in flaws:
            w.grad = None
        entry = w if "attached" in flaws else w.detach()
        history.append(entry if "shared" in flaws else entry.clone())
    return history


def no_longer_a_leaf(w: tk.Tensor, xs: tk.Tensor, ys: tk.Tensor, rate: float, steps: int) -> History:
    return _train(w, xs, ys, rate, steps, "new", "recorded")


def no_longer_recorded(w: tk.Tensor, xs: tk.Tensor, ys: tk.Tensor, rate: float, steps: int) -> History:
    return _train(w, xs, ys, rate, steps, "new")


def another_tensor_trained(w: tk.Tensor, xs: tk.Tensor, ys: tk.Tensor, rate: float, steps: int) -> History:
    return _train(w, xs, ys, rate, steps, "new", "new leaf")


def update_recorded(w: tk.Tensor, xs: tk.Tensor, ys: tk.Tensor, rate: float, steps: int) -> History:
    return _train(w, xs, ys, rate, steps, "recorded")


def only_the_update_mended(w: tk.Tensor, xs: tk.Tensor, ys: tk.Tensor, rate: float, steps: int) -> History:
    return _train(w, xs, ys, rate, steps, "kept", "attached", "shared")


def gradients_pile_up(w: tk.Tensor, xs: tk.Tensor, ys: tk.Tensor, rate: float, steps: int) -> History:
    return _train(w, xs, ys, rate, steps, "kept")


def history_is_w(w: tk.Tensor, xs: tk.Tensor, ys: tk.Tensor, rate: float, steps: int) -> History:
    return _train(w, xs, ys, rate, steps, "attached", "shared")


def history_shares_storage(w: tk.Tensor, xs: tk.Tensor, ys: tk.Tensor, rate: float, steps: int) -> History:
    return _train(w, xs, ys, rate, steps, "shared")


def history_in_the_graph(w: tk.Tensor, xs: tk.Tensor, ys: tk.Tensor, rate: float, steps: int) -> History:
    return _train(w, xs, ys, rate, steps, "attached")


def history_one_step_behind(w: tk.Tensor, xs: tk.Tensor, ys: tk.Tensor, rate: float, steps: int) -> History:
    return [w.detach().clone(), *_train(w, xs, ys, rate, steps)][:-1]


def history_of_lists(w: tk.Tensor, xs: tk.Tensor, ys: tk.Tensor, rate: float, steps: int) -> list[Any]:
    return [entry.tolist() for entry in _train(w, xs, ys, rate, steps)]


# ---- predictions

PROGRAMS = [
    "y = h.exp(); h += 1",
    "y = h.log(); h += 1",
    "y = h.tanh(); y *= 2",
    "y = h.tanh(); y = y * 2",
    "y = h * c; h += 1",
    "y = h * c; c += 1",
]


def stale_rule() -> Any:
    a, b = tk.tensor([2.0, 3.0]), tk.tensor([4.0, 5.0])
    saved = (b, a)
    a = a + 10
    b += 10
    return [tensor.tolist() for tensor in saved]


def is_harmless(program: str) -> bool:
    names: dict[str, Any] = {"h": tk.tensor([1.0, 2.0], requires_grad=True) + 1, "c": tk.tensor([3.0, 4.0])}
    exec(program, names)
    return _backward_succeeds(names["y"])


def _verdicts(*verdicts: bool) -> dict[str, bool]:
    return dict(zip(PROGRAMS, verdicts, strict=True))


EXERCISES = [
    Prediction(
        "predict_stale_rule",
        reference=stale_rule,
        mistakes={
            "copies_saved": [[4.0, 5.0], [2.0, 3.0]],
            "names_saved": [[14.0, 15.0], [12.0, 13.0]],
            "write_and_new_confused": [[4.0, 5.0], [12.0, 13.0]],
            "own_values": [[2.0, 3.0], [14.0, 15.0]],
        },
    ),
    Exercise(
        "tanh_with_rule",
        cases=tanh_cases,
        reference=tanh_reference,
        probe="try_rule",
        mistakes=[
            saves_the_input,
            saves_another_tensor,
            no_rule_returned,
            slope_alone,
            input_for_result,
            tanh_twice,
            rule_returns_a_tuple,
            writes_to_grad,
        ],
    ),
    Prediction(
        "predict_harmless_writes",
        reference=lambda: {program: is_harmless(program) for program in PROGRAMS},
        mistakes={
            "every_write_fails": _verdicts(False, False, False, True, False, False),
            "inputs_always_saved": _verdicts(False, False, True, True, False, False),
            "both_factors_saved": _verdicts(True, False, False, True, False, False),
            "constants_are_safe": _verdicts(True, False, False, True, True, True),
            "own_factor_saved": _verdicts(True, False, False, True, False, True),
            "log_saves_its_result": _verdicts(True, True, False, True, True, False),
            "assignment_writes": _verdicts(True, False, False, False, True, False),
        },
        points=2,
    ),
    Exercise(
        "count_versions",
        cases=version_cases,
        reference=versions_on_tensors,
        mistakes=[
            view_copies_the_count,
            view_starts_afresh,
            clone_shares_the_counter,
            clone_inherits_the_count,
            Mistake(old_counter_reset, telltale="name_used_again"),
        ],
        forbidden=LIBRARIES,
        picture="draw_steps",
    ),
    Exercise(
        "spoiled_saves",
        cases=save_cases,
        reference=refusals_on_tensors,
        mistakes=[
            any_write_counts,
            saves_the_name,
            views_overlooked,
            version_not_noted,
            clone_spoils,
            answers_inverted,
            Mistake(counter_reused, telltale="name_used_again"),
        ],
        forbidden=LIBRARIES,
        picture="draw_steps",
        points=3,
    ),
    Exercise(
        "fading_states",
        cases=fading_cases,
        reference=lambda w, xs: _fading(w, xs, lambda state: state.clone()),
        probe="try_backward",
        mistakes=[still_a_view, history_cut, graph_lost, new_leaf_returned, list_returned],
    ),
    Exercise(
        "sgd_step",
        cases=step_cases,
        reference=_step,
        probe="try_step",
        mistakes=[
            Mistake(name_rebound, telltale="weights_unmoved"),
            write_recorded,
            gradient_kept,
            gradient_set_to_a_number,
            missing_gradient,
            uphill,
        ],
        mutates=True,
    ),
    Exercise(
        "chunk_slopes",
        cases=chunk_cases,
        reference=_slopes,
        mistakes=[graph_retained, state_reset, cut_at_every_step, still_attached, cut_before_backward, slopes_pile_up],
    ),
    Exercise(
        "train_weights",
        cases=training_cases,
        reference=_train,
        probe="try_training",
        mistakes=[
            Mistake(no_longer_a_leaf, telltale="leaf_replaced"),
            no_longer_recorded,
            another_tensor_trained,
            update_recorded,
            only_the_update_mended,
            gradients_pile_up,
            history_is_w,
            history_shares_storage,
            history_in_the_graph,
            history_one_step_behind,
            history_of_lists,
        ],
        mutates=True,
        points=3,
    ),
]
