from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from tensorkata.backward import backward_order
from tensorkata_course.explorers.drawing import Drawing
from tensorkata_course.explorers.graph_drawing import GraphLayout, Look, turns_text
from tensorkata_course.explorers.graph_model import Graph
from tensorkata_course.skills import Problem, Skill, run
from tensorkata_course.toolbox.gradient_problems import sum_text
from tensorkata_course.toolbox.graphs import Node

# ---- graph_gradient

# The two operands of each variable. `k` stands for a constant.
WIRINGS = {
    1: ["a=xk y=ax", "a=xk b=xk y=ab", "a=xx b=xk y=ab", "a=xk b=ak y=bx", "a=xx b=ak y=bx"],
    2: ["a=xk b=ak c=ak y=bc", "a=xk b=aa c=ak y=bc", "a=xk b=ak c=bk y=ca", "a=xk b=ak y=ab"],
    3: ["a=xx b=ak c=ax y=bc", "a=xk b=ax c=ab y=cb", "a=xk b=aa c=ax y=bc", "a=xx b=ak c=ba y=cx"],
}
LARGEST_VALUE = 40

Operand = str | int
Slopes = dict[str, list[tuple[str, int]]]


def slopes_of(steps: dict[str, tuple[Operand, str, Operand]], x: int) -> tuple[dict[Operand, int], Slopes]:
    """Every value, and each variable's inputs with their slopes."""
    values: dict[Operand, int] = {"x": x}
    slopes: Slopes = {"x": []}
    for name, (left, sign, right) in steps.items():
        a, b = (values[each] if isinstance(each, str) else each for each in (left, right))
        values[name], *both = {"+": (a + b, 1, 1), "-": (a - b, 1, -1), "*": (a * b, b, a)}[sign]
        slopes[name] = [(each, slope) for each, slope in zip((left, right), both, strict=True) if isinstance(each, str)]
    return values, slopes


def shares_of(slopes: Slopes) -> dict[str, list[int]]:
    shares: dict[str, list[int]] = {name: [] for name in reversed(slopes)} | {"y": [1]}
    for name, received in shares.items():
        for source, slope in slopes[name]:
            shares[source].append(sum(received) * slope)
    return shares


def hasty_loop(slopes: Slopes, adds: bool = True, visits_once: bool = False) -> int:
    """The gradient of `x` by the lesson's `backward_tree`, `backward_adding` or `backward_visited`."""
    grads, pending, seen = Counter(y=1), ["y"], {"y"}
    while pending:
        name = pending.pop()
        for source, slope in slopes[name]:
            grads[source] = grads[name] * slope + (grads[source] if adds else 0)
            if not (visits_once and source in seen):
                seen.add(source)
                pending.append(source)
    return grads["x"]


def gradients_drawing(forward: str) -> Drawing:
    names = run(forward).names
    graph = Graph(names["y"], names)
    found = graph.gradients_along(graph.vertices)[-1]
    texts = {vertex: sum_text([grad.item()]) for vertex, grad in found.items()}
    for vertex in graph.vertices:
        vertex.detail = f"= {sum_text([names[vertex.name].item()])}"
    return GraphLayout(graph, texts).draw({vertex: Look(gradient=text) for vertex, text in texts.items()}, None)


def graph_gradient(random: Random, level: int) -> Problem | None:
    x = random.choice((-5, -4, -3, -2, -1, 1, 2, 3, 4, 5, 6) if level == 1 else (-3, -2, -1, 1, 2, 3, 4))
    steps: dict[str, tuple[Operand, str, Operand]] = {}
    for name, _equals, left, right in map(tuple, random.choice(WIRINGS[level]).split()):
        sign, constant = "*" if left == right else random.choice("**+-"), random.randint(2, 9 if level == 1 else 5)
        if right == "k":
            steps[name] = (constant, sign, left) if sign == "*" else (left, sign, constant)
        else:
            steps[name] = (left, sign, right) if random.random() < 0.5 else (right, sign, left)
    values, slopes = slopes_of(steps, x)
    shares = shares_of(slopes)
    if not all(0 < abs(number) <= LARGEST_VALUE for number in [*values.values(), *map(sum, shares.values())]):
        return None
    lines = [f"{name} = {left} {sign} {right}" for name, (left, sign, right) in steps.items()]
    forward = "\n".join([f"x = tk.tensor({x}.0, requires_grad=True)", *lines])
    awaited = [name for name in reversed(steps) if len(shares[name]) > 1]
    once_each = {name: list(dict(pairs).items()) for name, pairs in slopes.items()}
    overwritten, visited = hasty_loop(slopes, adds=False), hasty_loop(slopes, visits_once=True)
    return Problem(
        f"{forward}\ny.backward()\nanswer = x.grad",
        mistakes={
            "overwrites": overwritten,
            "square_once": sum(shares_of(once_each)["x"]) if once_each != slopes else None,
            # With one share for `x`, this loop too follows a single route. The text of `overwrites` names both causes.
            "visited_for_ready": visited if awaited and len(shares["x"]) > 1 else None,
            "runs_twice": hasty_loop(slopes) if awaited else None,
            "the_value": values["y"],
        },
        working=[", ".join(steps), *(f"{sum_text(shares[name])}  # ∂y/∂{name}" for name in [*awaited, "x"])],
        picture=lambda: gradients_drawing(forward),
    )


# ---- valid_order

LETTERS = "abcdfgh"  # without e, which can be part of a number

Inputs = dict[str, list[str]]


def random_graph(random: Random, level: int) -> tuple[list[str], Inputs]:
    """Its nodes in a valid order, and the inputs of all but the leaves."""
    nodes = random.sample(LETTERS, 4 + level)
    inner = len(nodes) - (1 if level == 1 else random.randint(1, 2))
    inputs: Inputs = {name: [] for name in nodes[:inner]}
    for at, name in enumerate(nodes[1:], 1):
        inputs[random.choice([each for each in nodes[: min(at, inner)] if len(inputs[each]) < 2])].append(name)
    for at, name in enumerate(nodes[:inner]):
        if not inputs[name] or (len(inputs[name]) == 1 and random.random() < 0.3 * level):
            later = [each for each in nodes[at + 1 :] if level == 3 or each not in inputs[name]]
            inputs[name] += [random.choice(later)] if later else []
        random.shuffle(inputs[name])
    return nodes, {name: inputs[name] for name in random.sample(nodes[:inner], inner)}


def consumers(inputs: Inputs, node: str) -> set[str]:
    return {name for name, sources in inputs.items() if node in sources}


def valid_orders(inputs: Inputs, left: list[str]) -> Iterator[list[str]]:
    if not left:
        yield []
    for node in left:
        if consumers(inputs, node).isdisjoint(left):
            yield from ([node, *rest] for rest in valid_orders(inputs, [each for each in left if each != node]))


def search_order(inputs: Inputs, root: str, take: int) -> list[str]:
    """A stack or a queue, with a visited set."""
    order, pending = [], [root]
    while pending:
        order.append(pending.pop(take))
        pending += [each for each in dict.fromkeys(inputs.get(order[-1], [])) if each not in order + pending]
    return order


def fault_of(inputs: Inputs, nodes: list[str], typed: Sequence[Any]) -> str | None:
    if any(each not in nodes for each in typed):
        return "not_a_node"
    if len(set(typed)) < len(typed):
        return "once_per_path"
    if missing := set(nodes) - set(typed):
        return "leaves_left_out" if missing.isdisjoint(inputs) else "node_missing"
    done = {node: consumers(inputs, node).intersection(typed[:at]) for at, node in enumerate(typed)}
    if not any(done.values()):
        return "post_order"
    early = [node for node in typed if done[node] != consumers(inputs, node)]
    if not early:
        return None
    return "visited_for_ready" if done[early[0]] else "before_consumers"


def root_of(code: str) -> Node:
    inputs, made = run(code)["inputs"], dict[str, Node]()

    def node(name: str) -> Node:
        if name not in made:
            made[name] = Node(name, tuple(map(node, inputs.get(name, []))))
        return made[name]

    return node(next(name for name in inputs if not consumers(inputs, name)))


def order_drawing(code: str) -> Drawing:
    graph = Graph(root_of(code), {})
    looks = {vertex: Look("good", turn=turns_text(vertex, graph.vertices, False)) for vertex in graph.vertices}
    return GraphLayout(graph, {}).draw(looks, None)


def valid_order(random: Random, level: int) -> Problem | None:
    nodes, inputs = random_graph(random, level)
    searches = [search_order(inputs, nodes[0], take) for take in (-1, 0)]
    failed = [order for order in searches if fault_of(inputs, nodes, order)]
    if len(failed) < (2 if level == 3 else 1):
        return None
    leaves = [node for node in nodes if node not in inputs]
    blind = [[*inputs, *leaves], [*reversed(inputs), *leaves], sorted(nodes), sorted(nodes, reverse=True)]
    if not all(fault_of(inputs, nodes, order) for order in blind):
        return None
    lines = "".join(f"    {name!r}: {sources},\n" for name, sources in inputs.items()).replace("'", '"')
    code = f"inputs = {{\n{lines}}}"
    orders = list(valid_orders(inputs, nodes))
    awaited = [node for node in nodes if len(consumers(inputs, node)) > 1]
    return Problem(
        code,
        solve=lambda: [node.name for node in backward_order(root_of(code))],
        also_right=orders if len(orders) > 1 else (),
        mistakes={"visited_for_ready": failed[0], "post_order": nodes[::-1]},
        diagnose=lambda typed: fault_of(inputs, nodes, typed),
        working=[f'[node for node in inputs if "{name}" in inputs[node]]' for name in [nodes[0], *awaited[:3]]],
        picture=lambda: order_drawing(code),
    )


SKILLS = [
    Skill(
        "graph_gradient",
        graph_gradient,
        section="fan-out",
        mistakes=["overwrites", "square_once", "visited_for_ready", "runs_twice", "the_value"],
        exercises=["predict_fan_out", "pass_back", "predict_visited", "total_shares", "gradients_of"],
        words=(),
    ),
    Skill(
        "valid_order",
        valid_order,
        section="right-order",
        mistakes=[
            *("visited_for_ready", "before_consumers", "post_order", "once_per_path"),
            *("leaves_left_out", "node_missing", "not_a_node"),
        ],
        exercises=["predict_orders", "count_consumers", "backward_order"],
        form="question",
        words=tuple(LETTERS),
    ),
]
