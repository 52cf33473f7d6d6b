"""The orders that `valid_order` takes for right, against the library's sort and PyTorch's backward pass."""

from itertools import permutations

import pytest

from support.peers import needs
from tensorkata.backward import backward_order
from tensorkata_course.build.skill_proofs import sample
from tensorkata_course.practising.problems import topics_of
from tensorkata_course.practising.typed import judge
from tensorkata_course.skills import LEVELS, run
from tensorkata_course.sources.catalogue import built_in_lessons
from tensorkata_course.toolbox.graphs import graph

TOPIC = next(topic for topic in topics_of(*built_in_lessons().values()) if topic.name == "valid_order")
each_level = pytest.mark.parametrize("level", LEVELS)


def right_orders(posed):
    return {answer.tokens for answer in [posed.right, *posed.also_right]}


@each_level
def test_the_right_orders_are_those_with_every_node_before_its_inputs(level):
    for posed in sample(TOPIC, level, 5):
        edges = [(name, source) for name, sources in run(posed.code)["inputs"].items() for source in sources]
        orders = list(permutations({node for edge in edges for node in edge}))
        valid = {order for order in orders if all(order.index(a) < order.index(b) for a, b in edges)}
        assert right_orders(posed) == valid
        for order in orders:
            assert posed.problem.diagnose(order) in ([None] if order in valid else TOPIC.skill.mistakes)


@each_level
def test_the_librarys_sort_gives_a_right_order(level):
    for posed in sample(TOPIC, level, 20):
        inputs = run(posed.code)["inputs"]
        root = graph(**{name: " ".join(inputs[name][::-1]) for name in posed.right.tokens[::-1] if name in inputs})
        assert judge(posed, " ".join(node.name for node in backward_order(root))).is_right


@each_level
def test_pytorch_runs_its_hooks_in_a_right_order(level):
    torch = needs("torch")
    for posed in sample(TOPIC, level, 10):
        inputs = run(posed.code)["inputs"]
        for order in sorted(right_orders(posed))[:10]:  # PyTorch's choice depends on the order of the forward pass
            made, heard = {}, []
            for name in reversed(order):
                sources = [made[source] for source in inputs.get(name, [])]
                made[name] = sum(sources) if sources else torch.ones((), requires_grad=True)
                made[name].register_hook(lambda _grad, name=name, heard=heard: heard.append(name))
            made[order[0]].backward()
            assert tuple(heard) in right_orders(posed)


@each_level
def test_each_kind_of_wrong_order_is_named(level):
    for posed in sample(TOPIC, level, 10):
        order, inputs = list(posed.right.tokens), run(posed.code)["inputs"]
        typed = {
            "leaves_left_out": [name for name in order if name in inputs],
            "node_missing": order[1:],
            "once_per_path": [*order, order[-1]],
            "before_consumers": [order[1], order[0], *order[2:]],
            "post_order": order[::-1],
            "not_a_node": [*order, "1"],
        }
        assert {name: judge(posed, " ".join(letters)).mistake for name, letters in typed.items()} == {
            name: name for name in typed
        }
        assert judge(posed, "".join(order).upper()).is_right
