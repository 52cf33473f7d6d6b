import operator
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise
from random import Random
from typing import Any

import numpy as np

import tensorkata as tk
from tensorkata.backward import count_consumers
from tensorkata_course.toolbox.graphs import Function, Node, Variable, compute, grads, graph
from tensorkata_grader import Case, Code, Exercise, Mistake, Prediction, call

ORDERS = ["y b c a x", "y c b a x", "y c a x b", "y c a b x", "x a b c y"]
LIBRARIES = ("tensorkata", "torch")
OPERATIONS: dict[str, Callable[..., Any]] = {"Add": operator.add, "Mul": operator.mul, "Negate": operator.neg}
Gradients = dict[Any, Any]


def _tensor(data: Any) -> tk.Tensor:
    return tk.tensor(data, dtype=tk.float64, requires_grad=True)


def _plain(tensor: tk.Tensor) -> Any:
    return tensor.numpy().copy() if tensor.ndim else tensor.item()


def _apply(f: Function, tensors: dict[Variable, tk.Tensor]) -> Any:
    return OPERATIONS[type(f).__name__](*(tensors[x] for x in f.inputs))


# ---- Cases, written for `graph` and `compute`

DEEP_LINE = 3000
DIAMOND = "a = -x; b = -a; c = -a; y = b + c"
PROGRAMS = [
    "",
    "y = -x",
    "y = x * w",
    "y = x + x",
    "y = x * x",
    "a = x * x; y = a + x",
    "a = x + w; y = a + x",
    DIAMOND,
]
WIRINGS = [
    'y=""',
    'y="x"',
    'a="x", y="a"',
    'y="a b"',
    'a="x", y="a x"',
    'a="x", y="x a"',
    'b="a", c="a", y="b c"',
    'a="x", b="a", c="a", y="b c"',
    'a="x", b="a", c="b", y="a c"',
    'a="x", b="a", c="b", y="c a"',
    'a="x", b="a", y="x b a"',
    'a="x w", b="w x", c="a b", y="b c a"',
    'y="x x"',
    'a="x x", y="a a"',
    'a="x", y="a x x"',
    'a="x x", y="x a"',
    'a="x", b="a a a", y="a b a"',
]


def small_graphs(random: Random) -> Iterator[Case]:
    yield from (call(Code(f"graph({wiring})")) for wiring in WIRINGS)
    for size in [*range(4, 9)] * 3:
        names = ["w", "x", *"abcdefgh"[:size], "y"]
        uses = {
            name: random.choices(names[:at][-4:], k=random.randint(1, 3)) for at, name in enumerate(names) if at > 1
        }
        yield call(Code("graph(" + ", ".join(f'{name}="{" ".join(used)}"' for name, used in uses.items()) + ")"))


def random_program(random: Random, size: int) -> str:
    """Sums and products that lead from the leaves `x` and `w` to `y`, through `size` other variables."""
    names = ["x", *"abcdefgh"[:size], "y"]
    steps = [f"{new} = {old} {random.choice('++*')} " for old, new in pairwise(names)]
    return "; ".join(step + random.choice(["w", *names[: at + 1]]) for at, step in enumerate(steps))


def step_cases(random: Random) -> Iterator[Case]:
    for program in ["y = a * b", "y = a + b", "y = -a", "y = a + a", "y = a * a", "c = a * b; y = c * a"]:
        made = f'compute("{program}", a=3.0{", b=5.0" if "b" in program else ""})'
        yield call(Code(f"{made}.creator"))
        for given in ["a=10.0", "y=-2.0", "y=0.0, a=7.0", "a=0.0"]:
            yield call(Code(f"with_grads({made}, {given}).creator"))
    for _ in range(10):
        a, b, gy, old = (random.randint(-9, 9) / 2 for _ in range(4))
        made = f'compute("y = {random.choice("ab")} {random.choice("+*")} b", a={a}, b={b})'
        yield call(Code(f"with_grads({made}, y={gy}, b={old}).creator"))


def count_cases(random: Random) -> Iterator[Case]:
    yield from small_graphs(random)
    yield call(Code("diamonds(40)"))


def order_cases(random: Random) -> Iterator[Case]:
    yield from small_graphs(random)
    # In this order, so that where an answer first runs out of steps tells quadratic work from exponential.
    yield from (call(Code(large)) for large in (f"line({DEEP_LINE})", "diamonds(40)", "ladder(1001)"))


def delivery_cases(random: Random) -> Iterator[Case]:
    yield call([])
    for names in ["a", "ab", "aa", "aba", "aaa"]:
        yield call([(name, np.array([1.0, 2.0]) * 10**at) for at, name in enumerate(names)])
    for names in ["ab", "aba", "aaa", "abab"]:
        yield call(Code(f'list(zip("{names}", [np.array([1.0, 2.0])] * {len(names)}))'))
    for length in range(3, 9):
        yield call([(random.choice("abc"), np.array(random.sample(range(-9, 9), 3)) / 2) for _ in range(length)])


def _pass_case(program: str, x: str, w: str, seed: Any) -> Case:
    values = f"w={w}, x={x}" if "w" in program else f"x={x}"
    return call(Code(f'tk.backward_order(compute("{program}", grad=None, {values}))'), seed)


def pass_cases(random: Random) -> Iterator[Case]:
    for x, w, seed in [("3.0", "5.0", 1.0), ("0.0", "-2.0", 2.0), ("np.arange(2.0)", "np.ones(2)", np.array([1.0, 3]))]:
        yield from (_pass_case(program, x, w, seed) for program in PROGRAMS)
    for size in [*range(2, 6)] * 2:
        program = random_program(random, size)
        yield _pass_case(program, str(random.randint(-3, 3) / 2), "0.5", random.choice((1.0, -2.0, 0.5)))


# ---- pass_back


def library_step(f: Function) -> None:
    tensors = {x: _tensor(x.data) for x in f.inputs}
    for x, tensor in tensors.items():
        tensor.grad = None if x.grad is None else _tensor(x.grad).detach()
    _apply(f, tensors).backward(_tensor(f.output.grad).detach())
    for x, tensor in tensors.items():
        x.grad = tensor.grad.item() if tensor.grad is not None else None


def _shares(f: Function, gy: Any) -> Iterator[tuple[Variable, Any]]:
    return zip(f.inputs, f.backward(gy), strict=True)


def overwrites(f: Function) -> None:
    for x, share in _shares(f, f.output.grad):
        x.grad = share


def adds_to_none(f: Function) -> None:
    for x, share in _shares(f, f.output.grad):
        x.grad = x.grad + share


def repeat_counted_once(f: Function) -> None:
    for x, share in dict(_shares(f, f.output.grad)).items():
        x.grad = (x.grad or 0) + share


def whole_tuple(f: Any) -> None:
    for x in f.inputs:
        x.grad = (x.grad or 0) + f.backward(f.output.grad)


def assumes_two(f: Function) -> None:
    a, b = f.inputs
    for x, share in zip((a, b), f.backward(f.output.grad), strict=True):
        x.grad = (x.grad or 0) + share


def first_share_only(f: Function) -> None:
    for x, share in _shares(f, f.output.grad):
        x.grad = share if x.grad is None else x.grad


# ---- count_consumers and backward_order


def once_per_path(root: Node) -> list[Node]:
    visits, pending = [], [root]
    while pending:
        visits.append(pending.pop())
        pending.extend(visits[-1].inputs)
    return visits


def _reached(root: Node) -> list[Node]:
    order, seen = [root], {root}
    for node in order:
        fresh = [source for source in dict.fromkeys(node.inputs) if source not in seen]
        seen.update(fresh)
        order += fresh
    return order


def _released(root: Node, waiting: dict[Node, int], once: bool = False) -> list[Node]:
    order = [root]
    for node in order:
        for source in dict.fromkeys(node.inputs) if once else node.inputs:
            waiting[source] -= 1
            if waiting[source] == 0:
                order.append(source)
    return order


def _counts(root: Node) -> dict[Node, int]:
    return {root: 0, **Counter(source for node in _reached(root) for source in node.inputs)}


def counts_paths(root: Node) -> dict[Node, int]:
    return {**Counter(once_per_path(root)), root: 0}


def distinct_consumers(root: Node) -> dict[Node, int]:
    return {root: 0, **Counter(source for node in _reached(root) for source in set(node.inputs))}


def seen_not_counted(root: Node) -> dict[Node, int]:
    return {**dict.fromkeys(_reached(root), 1), root: 0}


def root_missing(root: Node) -> dict[Node, int]:
    return {node: count for node, count in _counts(root).items() if count}


def counts_inputs(root: Node) -> dict[Node, int]:
    return {node: len(node.inputs) for node in _reached(root)}


def names_as_keys(root: Node) -> dict[str, int]:
    return {node.name: count for node, count in _counts(root).items()}


def marked_late(root: Node) -> dict[Node, int]:
    counts, pending, seen = Counter({root: 0}), [root], set()
    while pending:
        seen.add(node := pending.pop())
        counts.update(node.inputs)
        pending += [source for source in node.inputs if source not in seen]
    return counts


def not_linear(root: Node) -> dict[Node, int]:
    return {node: sum(user.inputs.count(node) for user in _reached(root)) for node in _reached(root)}


def recursive(root: Node) -> list[Node]:
    below = [node for source in root.inputs for node in recursive(source)]
    return [root, *reversed(dict.fromkeys(reversed(below)))]


def marks_nodes(root: Any) -> list[Node]:
    root.visited = True
    return _reached(root)


def quadratic(root: Node) -> list[Node]:
    seen = [root]
    for node in seen:
        seen += [source for source in dict.fromkeys(node.inputs) if source not in seen]
    return _released(root, _counts(root))


def exponential(root: Node) -> list[Node]:
    return list(dict.fromkeys(reversed(once_per_path(root))))[::-1]


def names_for_nodes(root: Node) -> list[str]:
    return [node.name for node in _released(root, _counts(root))]


def post_order(root: Node) -> list[Node]:
    return _released(root, _counts(root))[::-1]


def leaves_left_out(root: Node) -> list[Node]:
    return [node for node in _released(root, _counts(root)) if node.inputs]


def repeated_input(root: Node) -> list[Node]:
    return _released(root, _counts(root), once=True)


def visited_for_ready(root: Node) -> list[Node]:
    return _reached(root)


# ---- total_shares


def stacked_totals(deliveries: list[tuple[str, Any]]) -> Gradients:
    names = dict(deliveries)
    return {name: tk.stack([tk.tensor(s) for to, s in deliveries if to == name]).sum(0) for name in names}


def still_in_place(deliveries: list[tuple[str, Any]]) -> Gradients:
    totals: Gradients = {}
    for name, share in list(deliveries):
        totals[name] = np.add(totals[name], share, out=totals[name]) if name in totals else share[:]
    return totals


def last_share_wins(deliveries: list[tuple[str, Any]]) -> Gradients:
    return {name: share.copy() for name, share in deliveries}


# ---- gradients_of


def library_gradients(order: list[Variable], seed: Any) -> Gradients:
    tensors: dict[Variable, tk.Tensor] = {}
    for v in reversed(order):
        tensors[v] = _tensor(v.data) if v.creator is None else _apply(v.creator, tensors)
    found = tk.autograd.grad(tensors[order[0]], [*tensors.values()], _tensor(seed).detach())
    return dict(reversed([*zip(tensors, map(_plain, found), strict=True)]))


def _carry(order: list[Variable], found: Gradients, add: Callable[..., Any], once: bool = False) -> Gradients:
    for v in order:
        shares = list(_shares(v.creator, found[v])) if v.creator else []
        for x, share in dict(shares).items() if once else shares:
            found[x] = add(found[x], share) if x in found else share
    return found


def uses_grad(order: list[Variable], seed: Any) -> Gradients:
    found = _carry(order, {order[0]: seed}, operator.add)
    for v in order:
        v.grad = found[v]
    return found


def kept_between_calls(order: list[Variable], seed: Any, found: Gradients = {}) -> Gradients:  # noqa: B006
    found[order[0]] = seed
    return _carry(order, found, operator.add)


def adds_in_place(order: list[Variable], seed: Any) -> Gradients:
    return _carry(order, {order[0]: seed}, operator.iadd)


def replaces(order: list[Variable], seed: Any) -> Gradients:
    return _carry(order, {order[0]: seed}, lambda old, new: new)


def one_share_each(order: list[Variable], seed: Any) -> Gradients:
    return _carry(order, {order[0]: seed}, operator.add, once=True)


def array_as_condition(order: list[Variable], seed: Any) -> Gradients:
    return _carry(order, {order[0]: seed}, lambda old, new: (old or 0.0) + new)


def leaf_has_no_creator(order: list[Any], seed: Any) -> Gradients:
    return dict(share for v in order for share in _shares(v.creator, seed))


def reads_grad(order: list[Variable], seed: Any) -> Gradients:
    return {order[0]: seed} | {x: 0 + share for v in order if v.creator for x, share in _shares(v.creator, v.grad)}


def seed_ignored(order: list[Variable], seed: Any) -> Gradients:
    return _carry(order, {order[0]: 1.0}, operator.add)


# ---- predictions


def fan_out() -> Any:
    x = _tensor(3.0)
    return tk.autograd.grad(x * x + x, x)[0].item()


def after_visited_walk() -> Gradients:
    y = compute(DIAMOND, x=1.0)
    pending, seen = [y], {y}
    while pending:
        if f := pending.pop().creator:
            library_step(f)
            pending += [x for x in f.inputs if x not in seen]
            seen.update(f.inputs)
    return {f"{name}.grad": grads(y)[name] for name in "ax"}


def is_safe(order: str) -> bool:
    nodes = tk.backward_order(graph(a="x", b="a", c="a", y="b c"))
    return all(order.index(node.name) < order.index(source.name) for node in nodes for source in node.inputs)


def _verdicts(*safe: int) -> dict[str, bool]:
    return {order: at in safe for at, order in enumerate(ORDERS)}


EXERCISES = [
    Prediction("predict_fan_out", reference=fan_out, mistakes={"square_once": 4, "one_route": 6, "the_value": 12}),
    Exercise(
        "pass_back",
        cases=step_cases,
        reference=library_step,
        probe="grads_after",
        mistakes=[
            overwrites,
            adds_to_none,
            repeat_counted_once,
            first_share_only,
            Mistake(whole_tuple, "added_a_tuple"),
            assumes_two,
        ],
        forbidden=LIBRARIES,
        mutates=True,
    ),
    Prediction(
        "predict_visited",
        reference=after_visited_walk,
        mistakes={
            "seems_mended": {"a.grad": -2, "x.grad": 2},
            "share_dropped": {"a.grad": -1, "x.grad": 1},
            "runs_twice": {"a.grad": -2, "x.grad": 3},
        },
    ),
    Prediction(
        "predict_orders",
        reference=lambda: {order: is_safe(order) for order in ORDERS},
        mistakes={
            "one_consumer": _verdicts(0, 1, 2, 3),
            "leaf_last": _verdicts(0, 1, 3),
            "only_one_order": _verdicts(0),
            "forward": _verdicts(4),
        },
    ),
    Exercise(
        "count_consumers",
        cases=count_cases,
        reference=count_consumers,
        probe="counts_by_name",
        mistakes=[
            distinct_consumers,
            seen_not_counted,
            root_missing,
            counts_inputs,
            counts_paths,
            Mistake(not_linear, "slow_on_diamonds"),
            Mistake(names_as_keys, "gave_names"),
            Mistake(marked_late, "counted_again"),
        ],
        forbidden=("recursion", *LIBRARIES),
        max_steps=30_000,
    ),
    Exercise(
        "backward_order",
        cases=order_cases,
        reference=tk.backward_order,
        probe="names_in_order",
        judge="valid_order",
        mistakes=[
            Mistake(recursive, "recursed"),
            Mistake(marks_nodes, "wrote_on_node"),
            Mistake(quadratic, "slow_on_line"),
            Mistake(exponential, "slow_on_diamonds"),
            Mistake(names_for_nodes, "gave_names"),
            Mistake(post_order, "inputs_first"),
            Mistake(leaves_left_out, "no_leaves"),
            Mistake(repeated_input, "only_with_repeats"),
            Mistake(once_per_path, "listed_again"),
            Mistake(visited_for_ready, "after_first_consumer"),
        ],
        forbidden=("recursion", *LIBRARIES),
        max_steps=45 * DEEP_LINE,
        points=4,
        picture="draw_order",
    ),
    Exercise(
        "total_shares",
        cases=delivery_cases,
        reference=stacked_totals,
        mistakes=[still_in_place, last_share_wins],
        points=1,
    ),
    Exercise(
        "gradients_of",
        cases=pass_cases,
        reference=library_gradients,
        probe="two_calls",
        mistakes=[
            Mistake(uses_grad, "stored_grads"),
            Mistake(kept_between_calls, "second_call_differs"),
            Mistake(array_as_condition, "asked_an_array"),
            Mistake(leaf_has_no_creator, "used_no_creator"),
            Mistake(reads_grad, "computed_with_none"),
            adds_in_place,
            replaces,
            one_share_each,
            seed_ignored,
        ],
        forbidden=LIBRARIES,
        points=3,
    ),
]
