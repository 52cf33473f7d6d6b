import sys
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest

import tensorkata as tk
from support.pictures import at_end, cells, live, texts
from tensorkata_course import explore
from tensorkata_course.errors import UserError
from tensorkata_course.explorers import tracing
from tensorkata_course.toolbox.chains import Exp, Negate, Square, chain, variables
from tensorkata_course.toolbox.graphs import compute, diamonds, graph, ladder, line


def example():
    return chain(0.5, [Square, Exp, Square])


def diamond():
    return graph(a="x", b="a", c="a", y="b c")


def marked(explorer, style):
    return [cell.text for cell in cells(live(explorer), style) if cell.tip]


def recursive(y):
    if (f := y.creator) is not None:
        f.input.grad = f.backward(y.grad)
        recursive(f.input)


def every_path(y):
    funcs = [y.creator]
    while funcs:
        f = funcs.pop()
        for x, share in zip(f.inputs, f.backward(f.output.grad), strict=True):
            x.grad = (x.grad or 0.0) + share
            funcs += [x.creator] * (x.creator is not None)


def post_order(root):
    """Nested functions, comprehensions and long statements are where Python's versions differ."""
    order = []

    def visit(node):
        fresh = [
            source  # a comment inside a statement
            for source in node.inputs
            if source not in order
        ]
        for source in fresh:
            visit(source)
        order.append(node)

    visit(root)
    return order[::-1]


def visited_set(root):
    order, pending = [], [root]
    while pending:
        order.append(pending.pop())
        pending += [source for source in order[-1].inputs if source not in order + pending]
    return order


def test_the_librarys_own_loop_gives_the_real_gradients_and_leaves_the_graph_usable():
    w = tk.tensor(2.0, requires_grad=True)
    a = w * w
    loss = a.sin() + a.exp()
    explorer = at_end(explore.backward(loss))
    assert w.grad is None
    loss.backward()
    assert f"gradients, by the end: w {w.grad.item():.4g};" in repr(explorer)
    assert "turns, by the end: loss; exp; sin; a; w" in repr(explorer)
    assert "        node = pending.pop()" in texts(live(explorer))
    assert marked(explorer, "bad") == ["a", "w"]  # in the wrong order beside it
    explorer.act("compare", False)
    assert marked(explorer, "bad") == []


def test_a_freed_graph_is_reported_inside_the_explorer():
    y = tk.tensor(1.0, requires_grad=True).exp()
    y.backward()
    assert "through the graph a second time" in repr(at_end(explore.backward(y)))


def test_a_graph_through_a_scan_keeps_the_current_node_in_view():
    xs = tk.arange(6.0).requires_grad_()
    explorer = explore.backward(tk.scan(lambda h, x: (h + x).tanh(), xs).sum())
    for step in range(0, explorer.last, 7):
        explorer.act("step", step)
        assert explorer.scene().drawing.width <= 800
        assert step == 0 or marked(explorer, "now") + marked(explorer, "waits")
    assert "✓ Every gradient is complete." in repr(at_end(explorer))


def test_on_a_chain_the_list_holds_one_function_while_recursion_piles_up():
    y = example()
    explorer = explore.backward(y)
    explorer.act("step", 2)
    assert "step 2 of 16: f = funcs.pop()" in repr(explorer)
    assert marked(explorer, "waits") == ["Square₂"]
    assert "Most items in `funcs` at once: 1." in repr(at_end(explorer))
    assert "v0 3.297" in repr(explorer)
    assert [text for text in texts(live(explorer)) if text.startswith("backward(")] == [
        f"backward(v{n})" for n in (3, 2, 1, 0)
    ]
    assert [v.grad for v in variables(y)] == [None, None, None, 1.0]


@pytest.mark.parametrize("walk", [recursive, partial(recursive)])
def test_a_recursive_walk_shows_its_call_stack(walk):
    explorer = explore.backward(example(), walk)
    explorer.act("step", 9)
    assert "Call stack: recursive(v3); recursive(v2); recursive(v1); recursive(v0)" in repr(explorer)
    assert "Most calls open at once: 4." in repr(at_end(explorer))


def test_a_statement_is_one_step_in_every_python():
    explorer = explore.backward(line(1), post_order)
    lines = [snapshot.listing.lines.get(snapshot.line, "end").strip() for snapshot in explorer.snapshots]
    loop = "for source in fresh:"
    assert lines == [
        *("order = []", "def visit(node):", "visit(root)", "fresh = [", loop, "visit(source)"),
        *("fresh = [", loop, "order.append(node)", loop, "order.append(node)", "return order[::-1]", "end"),
    ]
    assert "✓ Every node comes before its inputs." in repr(at_end(explorer))


def test_a_wrong_order_is_shown_beside_a_right_one():
    explorer = at_end(explore.backward(diamond(), visited_set))
    assert "✗ `a` had its turn before `b`" in repr(explorer)
    assert marked(explorer, "bad") == ["a"]
    assert "A right order, for comparison" in texts(live(explorer))


def test_a_wrong_gradient_is_named():
    explorer = at_end(explore.backward(compute("a = -x; b = -a; c = -a; y = b + c", x=1.0), every_path))
    assert "The gradient of `x` is `3`, but should be `2`." in repr(explorer)


@pytest.mark.parametrize(
    ("walk", "said"),
    [
        (lambda root: [root], "Missing from the order: `c, b, a, x`"),
        (lambda root: [*tk.backward_order(root), root.inputs[0]], "more than once: `b`"),
        (lambda root: [*tk.backward_order(root), 3], "not a node of this graph"),
        (lambda root: None, "must return a list of nodes, but returned `None`"),
        (lambda root: root.missing, "AttributeError"),
    ],
)
def test_each_way_to_get_an_order_wrong_is_named(walk, said):
    assert said in repr(at_end(explore.backward(diamond(), walk)))


def puts_it_back(y):
    funcs = [y.creator]
    while funcs:
        funcs.append(funcs.pop())


def never_descends(y):
    never_descends(y)


def spins(y):
    while y.creator: y.grad = 1.0  # fmt: skip  # noqa: E701


def catches_everything(y):
    while True:
        try:
            puts_it_back(y)
        except:  # noqa: E722
            y.grad = 1.0


@pytest.mark.parametrize("walk", [puts_it_back, never_descends, spins, catches_everything])
def test_an_endless_walk_is_stopped_and_can_still_be_watched(walk, monkeypatch):
    monkeypatch.setattr(tracing, "MOST_LINES", 20_000)
    outer = sys.gettrace()
    explorer = at_end(explore.backward(example(), walk))
    assert "the walk had not ended" in repr(explorer)
    assert cells(live(explorer), "bad")
    assert sys.gettrace() is outer


def test_the_line_that_raises_is_the_last_step():
    explorer = at_end(explore.backward(chain(0.5, []), every_path))
    assert f"step {explorer.last} of {explorer.last}: for x, share in" in repr(explorer)
    assert "'NoneType' object has no attribute 'inputs'" in repr(explorer)


def test_a_walk_with_no_source_still_steps():
    namespace = {}
    exec("def walk(y):\n    f = y.creator\n    f.input.grad = f.backward(y.grad)", namespace)
    assert "✓ Every gradient is complete." in repr(at_end(explore.backward(chain(1.0, [Negate]), namespace["walk"])))


@pytest.mark.parametrize(
    "y",
    [
        chain(0.5, []),
        chain(0.5, [Negate] * 50),
        compute("a = x * x; y = a + x", np.ones(2), x=np.array([1.0, 2.0])),
        compute("y = x", x=1.0),
        diamonds(8),
        ladder(20),
        tk.tensor(1.0, requires_grad=True),
        tk.ones(2, 3, requires_grad=True).t() @ tk.ones(2, 2),
    ],
    ids=range(8),
)
def test_the_default_walk_is_right_on_every_kind_of_graph(y):
    explorer = explore.backward(y)
    assert live(explorer) != live(at_end(explorer))
    assert "✓ Every" in repr(explorer)


def circle():
    node = SimpleNamespace(inputs=[])
    node.inputs.append(node)
    return node


@pytest.mark.parametrize(
    ("y", "walk", "said"),
    [
        (tk.tensor(1.0), None, "has no graph"),
        (3, None, "but got int"),
        (line(5000), None, "At most 120 nodes"),
        (circle(), None, "has a cycle"),
        (diamond(), [], "must be a function"),
        (diamond(), lambda: None, "could not start"),
    ],
    ids=range(6),
)
def test_what_cannot_be_stepped_is_refused_in_one_line(y, walk, said):
    with pytest.raises(UserError, match=said):
        explore.backward(y, walk)
