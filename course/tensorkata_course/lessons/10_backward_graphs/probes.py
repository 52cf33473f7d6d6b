from collections import Counter
from collections.abc import Callable, Iterable
from copy import copy
from dataclasses import FrozenInstanceError
from functools import wraps
from typing import Any

import tensorkata as tk
from tensorkata_course.explorers.drawing import Drawing, titled
from tensorkata_course.explorers.graph_drawing import GraphLayout, Look, turns_text
from tensorkata_course.explorers.graph_model import Graph, taken_too_early
from tensorkata_course.language import _
from tensorkata_course.toolbox.chains import live_frames
from tensorkata_course.toolbox.graphs import (  # noqa: F401  (the cases name them)
    Function,
    Node,
    Variable,
    compute,
    diamonds,
    grads,
    graph,
    ladder,
    line,
    with_grads,
)
from tensorkata_grader import Broken, Facts, Outcome, same

SMALL, DEEP = 30, 1000
ONCE = "gradients_of(order, seed)"
TWICE = f"{ONCE}; {ONCE}"
STORED = "[v.grad for v in order]"
Telltale = Callable[[Outcome, Node], bool]

# Only lines outside the libraries count as steps. Run as such lines, comparisons make `node in some_list` cost what
# it really does; sets and dictionaries find a node by identity, and never get here.
_unlisted: dict[str, Any] = {"__name__": "comparison"}
exec("def equal(node, other):\n    for _ in range(3):\n        pass\n    return node is other", _unlisted)


class Metered(Node):
    __eq__ = _unlisted["equal"]
    __hash__ = object.__hash__

    def __setattr__(self, name: str, value: Any) -> None:
        raise FrozenInstanceError(f"cannot assign to field {name!r}")


class Bottom(Metered):
    """The leaf of a deep graph. Recursion is watched for in one thread only, and is often moved to another."""

    @property
    def inputs(self) -> tuple[Node, ...]:
        if len(live_frames()) > DEEP:
            raise RecursionError
        return ()


Metered.__name__ = Bottom.__name__ = "Node"  # as the learner knows them, should an error name them


def _metered(root: Node) -> Node:
    nodes = tk.backward_order(root)
    for node in nodes:
        object.__setattr__(node, "__class__", Bottom if len(nodes) > DEEP and not node.inputs else Metered)
    return root


def _name(item: Any) -> str:
    """Anything else is quoted again, so that a node's name does not pass for the node."""
    return item.name if isinstance(item, Metered | Variable) else f"{type(item).__name__}: {item!r}"


def grads_after(answer: Callable[..., Any], f: Function) -> Facts:
    answer(f)
    return Facts({"grads(f.output)": grads(f.output)})


def counts_by_name(answer: Callable[..., Any], root: Node) -> Any:
    counts = answer(_metered(root))
    return {_name(node): count for node, count in counts.items()}


def names_in_order(answer: Callable[..., Any], root: Node) -> Any:
    order = answer(_metered(root))
    return [_name(node) for node in order] if isinstance(order, list | tuple) else order


def two_calls(answer: Callable[..., Any], order: list[Variable], seed: Any) -> Facts:
    def by_name(found: dict[Any, Any]) -> dict[str, Any]:
        # Leftovers from other cases would vary from run to run. The second call shows that fault anyway.
        return {_name(v): copy(grad) for v, grad in found.items() if v in order or not isinstance(v, Variable)}

    spare, given = copy(seed), list(order)
    first = by_name(answer(given, seed))
    stored = [copy(v.grad) for v in order]
    second = by_name(answer(list(order), spare))
    return Facts({ONCE: first, STORED: stored, "order": [_name(v) for v in given], TWICE: second})


def _fault(names: list[str], root: Node) -> str | None:
    nodes, place = tk.backward_order(root), {name: at for at, name in enumerate(names)}
    known = _names(nodes)
    for at, name in enumerate(names):
        if name not in known:
            return _("The order holds `{item}`, which is not a node of this graph.").format(item=name)
        if place[name] != at:
            return _("`{name}` is in the order more than once.").format(name=name)
    if missing := [node.name for node in nodes if node.name not in place]:
        return _("`{name}` is missing from the order.").format(name=missing[0])
    early = ((source, node) for node in nodes for source in node.inputs if place[source.name] < place[node.name])
    text = _("`{name}` comes before `{consumer}`, which uses it.")
    return next((text.format(name=source.name, consumer=node.name) for source, node in early), None)


def valid_order(expected: Any, actual: Any, root: Node) -> bool:
    if type(actual) is list and (fault := _fault(actual, root)):
        raise Broken(fault)
    return type(actual) is list


# ---- telltales


def _size(root: Node) -> int:
    return len(tk.backward_order(root))


def _names(nodes: Iterable[Node]) -> set[str]:
    return {node.name for node in nodes}


def _even_if_slow(telltale: Telltale) -> Telltale:
    """A wrong order is often slow too. An answer that is only slow is recognised earlier."""

    @wraps(telltale)
    def holds(outcome: Outcome, root: Node) -> bool:
        return _size(root) > SMALL if outcome.stopped == "too_slow" else telltale(outcome, root)

    return holds


def added_a_tuple(outcome: Outcome, f: Function) -> bool:
    return outcome.error == "TypeError" and "'tuple'" in outcome.message and "operand" in outcome.message


@_even_if_slow
def counted_again(outcome: Outcome, root: Node) -> bool:
    """Counts are too high, and only behind a node that has several uses."""
    nodes = tk.backward_order(root)
    uses = Counter(source for node in nodes for source in node.inputs)
    behind = {below for node in nodes if uses[node] > 1 for below in tk.backward_order(node)[1:]}
    extra = {node: outcome.value[node.name] - uses[node] for node in nodes}
    return all(count == 0 or (count > 0 and node in behind) for node, count in extra.items())


def recursed(outcome: Outcome, root: Node) -> bool:
    return outcome.stopped == "recursion"


def wrote_on_node(outcome: Outcome, root: Node) -> bool:
    return outcome.error == "FrozenInstanceError"


def slow_on_line(outcome: Outcome, root: Node) -> bool:
    return outcome.stopped == "too_slow" and _size(root) > DEEP


def slow_on_diamonds(outcome: Outcome, root: Node) -> bool:
    return outcome.stopped == "too_slow" and SMALL < _size(root) < DEEP


@_even_if_slow
def inputs_first(outcome: Outcome, root: Node) -> bool:
    return _fault(outcome.value[::-1], root) is None


def only_with_repeats(outcome: Outcome, root: Node) -> bool:
    repeats = any(len(set(node.inputs)) < len(node.inputs) for node in tk.backward_order(root))
    return repeats and not outcome.stopped


@_even_if_slow
def listed_again(outcome: Outcome, root: Node) -> bool:
    return len(outcome.value) > _size(root) and set(outcome.value) == _names(tk.backward_order(root))


@_even_if_slow
def after_first_consumer(outcome: Outcome, root: Node) -> bool:
    nodes, reached = {node.name: node for node in tk.backward_order(root)}, {root.name}
    for name in outcome.value:
        if name not in reached:
            return False
        reached |= _names(nodes[name].inputs)
    return sorted(outcome.value) == sorted(nodes)


@_even_if_slow
def no_leaves(outcome: Outcome, root: Node) -> bool:
    inner = _names(node for node in tk.backward_order(root) if node.inputs)
    return set(outcome.value) - {root.name} == inner - {root.name} and len(outcome.value) < _size(root)


@_even_if_slow
def gave_names(outcome: Outcome, root: Node) -> bool:
    return bool(outcome.value) and all(name.startswith("str: ") for name in outcome.value)


def asked_an_array(outcome: Outcome, order: list[Variable], seed: Any) -> bool:
    return "truth value of an array" in outcome.message


def used_no_creator(outcome: Outcome, order: list[Variable], seed: Any) -> bool:
    return any(f"'NoneType' object has no attribute '{name}'" in outcome.message for name in ("inputs", "backward"))


def computed_with_none(outcome: Outcome, order: list[Variable], seed: Any) -> bool:
    return outcome.error == "TypeError" and "operand" in outcome.message and "'NoneType'" in outcome.message


def stored_grads(outcome: Outcome, order: list[Variable], seed: Any) -> bool:
    return not same([v.grad for v in order], outcome.value[STORED])


def second_call_differs(outcome: Outcome, order: list[Variable], seed: Any) -> bool:
    return not same(outcome.value[ONCE], outcome.value[TWICE])


def draw_order(expected: Any, actual: Any, root: Node) -> Drawing:
    drawn = Graph(root, {})
    by_name = {vertex.name: vertex for vertex in drawn.vertices}
    order = [by_name[name] for name in actual]
    early, looks = taken_too_early(order, drawn), {}
    for vertex in drawn.vertices:
        is_bad = vertex in early or order.count(vertex) != 1
        looks[vertex] = Look("bad" if is_bad else "good", turn=turns_text(vertex, order, is_bad))
    return titled(_("Your order"), GraphLayout(drawn, {}).draw(looks, None))
