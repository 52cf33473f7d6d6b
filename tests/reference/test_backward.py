"""The backward loop: its order, its depth, its cost, and what it leaves behind."""

import gc
import math
import threading
import tracemalloc
import weakref
from dataclasses import dataclass

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tensorkata as tk
from reference.programs import examples
from tensorkata.graph import Node


@dataclass(eq=False)
class Vertex:
    inputs: list


@pytest.fixture
def visits(monkeypatch):
    """The nodes that backward handles, in order."""
    seen, real = [], Node.backward
    monkeypatch.setattr(Node, "backward", lambda node, *rest: seen.append(node) or real(node, *rest))
    return seen


@pytest.fixture
def no_collector():
    gc.collect()
    gc.disable()
    yield
    gc.enable()


@examples(100)
@given(st.lists(st.lists(st.integers(0, 20), max_size=3), min_size=1, max_size=12))
def test_backward_order_puts_every_node_before_its_inputs(wiring):
    vertices = [Vertex([])]
    for sources in wiring:
        vertices.append(Vertex([vertices[source % len(vertices)] for source in sources]))
    order = tk.backward_order(vertices[-1])
    assert order[0] is vertices[-1]
    assert len(set(order)) == len(order)
    assert set(order[1:]) == {source for vertex in order for source in vertex.inputs}
    assert all(order.index(vertex) < order.index(source) for vertex in order for source in vertex.inputs)


def test_the_engine_walks_stacked_diamonds_once_in_backward_order(visits):
    y = x = tk.tensor(1.0, requires_grad=True)
    for _ in range(60):
        y = y * 1 + y
    y.backward()
    assert visits == tk.backward_order(y.creator)
    assert (len(visits), x.grad.item()) == (121, 2.0**60)


def test_a_creator_can_be_read():
    x = tk.ones(2, requires_grad=True)
    creator = (x * x + 1).creator
    (product,) = creator.inputs
    assert (creator.name, product.name, [node.name for node in product.inputs]) == ("add", "mul", ["leaf", "leaf"])
    assert product.inputs[0].owner() is x


def test_a_deep_chain_runs_and_is_freed_without_the_collector(no_collector):
    y = x = tk.tensor(0.0, requires_grad=True)
    one = tk.tensor(1.0)
    first = weakref.ref((y := y * one).creator)
    for _ in range(50_000):
        y = y * one
    y.backward()
    del y
    assert (x.grad.item(), first()) == (1, None)


class Exp(tk.Function):
    @staticmethod
    def forward(ctx, x):
        y = x.exp()
        ctx.save_for_backward(y)
        return y

    @staticmethod
    def backward(ctx, grad):
        return grad * ctx.saved_tensors[0]


@pytest.mark.parametrize("run_backward", [False, True])
def test_no_operation_makes_a_reference_cycle(no_collector, run_backward):
    x = tk.ones(3, 2, requires_grad=True)
    y = tk.scan(lambda h, row: Exp.apply(h * row).tanh() ** row, x) + x.max() + x.max(0).values
    y[0] *= x.t()[:, 0].sigmoid()
    y.retain_grad()
    if run_backward:
        tk.autograd.grad(y.sum(), x, create_graph=True)[0].sum().backward()
    nodes = [weakref.ref(node) for node in tk.backward_order(y.creator)]
    del x, y
    assert [node() for node in nodes if node()] == []


def test_backward_releases_the_values_it_saved():
    hidden = tk.ones(2, requires_grad=True) + 1
    loss, saved = hidden.sin().sum(), weakref.ref(hidden)
    del hidden
    loss.backward(retain_graph=True)
    assert saved() is not None
    loss.backward()
    assert saved() is None
    with pytest.raises(RuntimeError, match="backward through the graph a second time"):
        loss.backward()


@pytest.mark.parametrize("order", [1, 2])
def test_backward_through_scan_allocates_in_proportion_to_the_steps(monkeypatch, order):
    def bytes_allocated(steps):
        xs = tk.ones(steps, 256, requires_grad=True)
        loss = tk.scan(lambda h, x: (h + x).tanh(), xs).square().sum()
        if order == 2:
            loss = tk.autograd.grad(loss, xs, create_graph=True)[0].square().sum()
        peaks, real = [], Node.backward

        def measured(*arguments):
            tracemalloc.reset_peak()
            before = tracemalloc.get_traced_memory()[0]
            shares = real(*arguments)
            peaks.append(tracemalloc.get_traced_memory()[1] - before)
            return shares

        with monkeypatch.context() as patch:
            patch.setattr(Node, "backward", measured)
            tracemalloc.start()
            loss.backward()
            tracemalloc.stop()
        return sum(peaks)

    assert bytes_allocated(200) < 5 * bytes_allocated(50)


def test_every_grad_has_memory_of_its_own():
    a, b, c = (tk.zeros(2, requires_grad=True) for _ in range(3))
    seed = tk.ones(2)
    for _ in range(2):
        (a + b + c.view(2)).backward(seed)
    assert [t.tolist() for t in (a.grad, b.grad, c.grad, seed)] == [[2, 2], [2, 2], [2, 2], [1, 1]]


def test_grad_visits_only_what_leads_to_its_inputs_and_touches_no_grad():
    x = tk.tensor(2.0, requires_grad=True)
    hidden = x * x
    hidden.backward()  # frees the part of the graph below `hidden`
    assert tk.autograd.grad(hidden * 3, hidden)[0].item() == 3
    assert x.grad.item() == 4


def test_asking_for_one_gradient_leaves_the_other_differentiable():
    base, exponent = tk.tensor(2.0, requires_grad=True), tk.tensor(3.0, requires_grad=True)
    y = base**exponent
    tk.autograd.grad(y, base)
    (slope,) = tk.autograd.grad(y, exponent, create_graph=True)
    assert tk.autograd.grad(slope, exponent)[0].item() == pytest.approx(8 * math.log(2) ** 2)


def test_no_grad_nests_decorates_and_stays_in_its_thread():
    x, elsewhere = tk.ones(1, requires_grad=True), []
    with pytest.raises(KeyError), tk.no_grad():
        with tk.enable_grad():
            assert (x * 2).requires_grad
        assert not (x * 2).requires_grad
        thread = threading.Thread(target=lambda: elsewhere.append((x * 2).requires_grad))
        thread.start()
        thread.join()
        raise KeyError
    assert elsewhere == [True]
    assert not tk.no_grad()(tk.exp)(x).requires_grad
    assert tk.is_grad_enabled()


def test_gradient_descent_fits_a_line():
    xs = tk.linspace(-1, 1, 9)
    w, b = tk.zeros((), requires_grad=True), tk.zeros((), requires_grad=True)
    for _ in range(60):
        ((w * xs + b - (3 * xs - 2)) ** 2).mean().backward()
        with tk.no_grad():
            for parameter in (w, b):
                parameter -= 0.5 * parameter.grad
                parameter.grad.zero_()
    assert (w.item(), b.item()) == pytest.approx((3, -2), abs=1e-4)
    assert w.is_leaf and w.requires_grad
