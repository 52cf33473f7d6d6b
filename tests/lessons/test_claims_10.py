"""What the lesson on backward through graphs says, and answers that its checks must tell apart."""

import graphlib
import sys
import threading
import weakref
from collections import deque

import numpy as np
import pytest

import tensorkata as tk
from support.peers import needs
from tensorkata_course.build.proofs import answer_from, verdict_on
from tensorkata_course.sources.catalogue import find_lesson
from tensorkata_course.toolbox.graphs import compute, diamonds, grads, line

DIAMOND = "a = -x; b = -a; c = -a; y = b + c"
LESSON = find_lesson("10_backward_graphs")
SHORTCUT = "a = -x; b = -a; c = -b; y = a + c"


def defined(name):
    return answer_from(LESSON, "gradients_of", f"gradients_of = {name}")


@pytest.fixture(params=["tensorkata", "torch"])
def library(request):
    return needs(request.param)


@pytest.mark.parametrize(
    ("walk", "options", "program", "found", "true"),
    [
        ("backward_tree", (), "y = x + x", 1, 2),
        ("backward_adding", (), DIAMOND, 3, 2),
        ("backward_visited", (-1,), DIAMOND, 1, 2),
        ("backward_visited", (0,), DIAMOND, 2, 2),
        ("backward_visited", (-1,), SHORTCUT, -2, -2),
        ("backward_visited", (0,), SHORTCUT, -1, -2),
    ],
)
def test_each_repair_fails_as_told(library, walk, options, program, found, true):
    y = compute(program, x=1.0)
    defined(walk)(y, *options)
    names = {"x": library.tensor(1.0, requires_grad=True)}
    exec(program, names)
    names["y"].backward()
    assert (grads(y)["x"], names["x"].grad.item()) == (found, true)


def test_only_leaves_keep_gradients_and_they_add_up(library):
    x = library.tensor(1.0, requires_grad=True)
    a = -x
    y = -a + -a
    assert library.autograd.grad(y, x, retain_graph=True)[0].item() == 2
    assert x.grad is None
    for total in (2, 4):
        y.backward(retain_graph=True)
        assert x.grad.item() == total
    if library is not tk:
        with pytest.warns(UserWarning, match="not a leaf"):
            assert a.grad is None
        library.optim.SGD([x], lr=0.1).zero_grad()
        assert x.grad is None


def test_plus_equals_writes_into_an_array_but_not_a_number():
    array, number = np.ones(2), 1.0
    same_array, same_number = array, number
    same_array += 10
    same_number += 10
    assert (array.tolist(), number) == ([11, 11], 1)


def test_forty_diamonds():
    routes = {}
    for node in reversed(tk.backward_order(diamonds(40))):
        routes[node] = sum(routes[source] for source in node.inputs) or 1
    assert len(routes) == 121
    assert max(routes.values()) > 10**12


def test_a_very_deep_graph_can_be_printed_and_freed():
    root = line(100_000)
    leaf = weakref.ref(tk.backward_order(root)[-1])
    assert repr(root) == "x100000"
    del root
    assert leaf() is None


def with_graphlib(root):
    wiring, pending = {}, [root]
    while pending:
        if (node := pending.pop()) not in wiring:
            wiring[node] = node.inputs
            pending += node.inputs
    return list(graphlib.TopologicalSorter(wiring).static_order())[::-1]


def two_visits_each(root):
    order, seen, stack = [], set(), [(root, False)]
    while stack:
        node, finished = stack.pop()
        if finished:
            order.append(node)
        elif node not in seen:
            seen.add(node)
            stack.append((node, True))
            for source in node.inputs:
                stack.append((source, False))
    return order[::-1]


def seen_on_pop(root):
    order, pending = {}, [root]
    while pending:
        if (node := pending.pop()) not in order:
            order[node] = None
            pending += node.inputs
    return list(order)


def moved_to_the_end(root):
    order, pending = {}, deque([root])
    while pending:
        node = pending.popleft()
        order.pop(node, None)
        order[node] = None
        pending += node.inputs
    return list(order)


def post_order_recursion(root):
    sys.setrecursionlimit(100_000)
    finished = {}

    def visit(node):
        if node not in finished:
            for source in node.inputs:
                visit(source)
            finished[node] = None

    visit(root)
    return list(finished)[::-1]


def recursion_in_a_thread(root):
    order = []

    def work():
        try:
            order.extend(post_order_recursion(root))
        except RecursionError:
            return

    thread = threading.Thread(target=work)
    thread.start()
    thread.join()
    return order


@pytest.mark.parametrize(
    ("answer", "status", "mistake"),
    [
        (with_graphlib, "passed", None),
        (two_visits_each, "passed", None),
        (seen_on_pop, "failed", "visited_for_ready"),
        (moved_to_the_end, "failed", "exponential"),
        (post_order_recursion, "failed", "recursive"),
        (recursion_in_a_thread, "failed", None),
    ],
)
def test_other_ways_to_order_a_graph(answer, status, mistake):
    verdict = verdict_on(LESSON, "backward_order", answer)
    assert (verdict.status, verdict.mistake) == (status, mistake)


def test_a_leaf_is_a_value_that_no_function_computed(library):
    x = library.tensor(1.0, requires_grad=True)
    assert (x.is_leaf, (-x).is_leaf) == (True, False)


def test_a_second_pass_may_fail_once_the_saved_values_are_freed(library):
    x = library.tensor(3.0, requires_grad=True)
    y = x * x
    y.backward(retain_graph=True)
    y.backward()
    with pytest.raises(RuntimeError, match="backward through the graph a second time"):
        y.backward()
