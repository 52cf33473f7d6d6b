"""What the lesson on the backward loop says, and answers that its checks must tell apart."""

import gc
import math
import sys
import threading
import weakref

import numpy as np
import pytest

from support.peers import needs
from tensorkata_course.build.proofs import answer_from, verdict_on
from tensorkata_course.sources.catalogue import find_lesson
from tensorkata_course.toolbox.chains import Exp, Negate, Square, chain, cost, variables

LESSON = find_lesson("09_backward_loop")
GRADIENT = 3.297442541400256


def defined(name, cell=None):
    """What the solved notebook calls `name`, at an exercise's cell."""
    source = LESSON.cell(cell or name).solved
    return answer_from(LESSON, cell or name, f"{source}\n{cell or name} = {name}")


RECURSIVE, USUAL, LOOP = (
    defined("backward_recursive"),
    defined("backward_usual", "backward_chain"),
    defined("backward_chain"),
)


@pytest.mark.parametrize("walk", [RECURSIVE, USUAL, LOOP])
def test_worked_example_with_the_notebooks_classes_and_the_toolboxs(walk):
    for square, exp in [(Square, Exp), (defined("Square", "record_call"), defined("Exp", "record_call"))]:
        y = chain(0.5, [square, exp, square])
        walk(y)
        assert variables(y)[0].grad == GRADIENT


def test_pytorch_agrees_and_keeps_the_same_trail():
    torch = needs("torch")
    x = torch.tensor(0.5, dtype=torch.float64, requires_grad=True)
    y = x.square().exp().square()
    assert y.grad_fn.next_functions[0][0].name() == "ExpBackward0"
    y.backward()
    assert math.isclose(x.grad.item(), GRADIENT, rel_tol=1e-15)


def test_numpy_gradient_takes_differences_of_neighbours():
    assert np.gradient([9, 12.25], 0.5).tolist() == [6.5, 6.5]


def test_a_list_is_true_by_its_length():
    assert hasattr(list, "__len__") and not hasattr(list, "__bool__")
    assert not type("Both", (), {"__bool__": lambda self: False, "__len__": lambda self: 1})()


def test_usual_loop_crashes_without_a_creator_with_the_quoted_message():
    with pytest.raises(AttributeError) as caught:
        USUAL(chain(0.5, []))
    assert f"`{caught.value}`" in LESSON.text("backward_stack.task", "en")


@pytest.mark.parametrize("length", [10, 300])
def test_recursion_costs_a_frame_a_link_and_loops_one_in_all(length):
    assert cost(RECURSIVE, length) == (length, length * cost(RECURSIVE, 1).memory)
    for walk in (USUAL, LOOP):
        assert cost(walk, length) == (1, cost(walk, 1).memory)


def test_cost_weighs_a_list_that_grows():
    def collects(y):
        for v in (backwards := variables(y)[:0:-1]):
            v.creator.input.grad = v.creator.backward(v.grad)
        return backwards

    assert cost(collects, 1000).memory > 10 * cost(collects, 1).memory


def test_only_recursion_meets_the_depth_limit():
    length = 2 * sys.getrecursionlimit()
    with pytest.raises(RecursionError):
        cost(RECURSIVE, length)
    assert cost(LOOP, length).frames == 1


def test_a_very_deep_chain_can_be_printed_and_freed():
    y = chain(1.0, [Negate] * 100_000)
    first = weakref.ref(variables(y)[0])
    assert len(repr(vars(y))) < 100
    del y
    gc.collect()
    assert first() is None


def raises_the_limit(y):
    sys.setrecursionlimit(100_000)
    RECURSIVE(y)


def recurses_in_a_thread(y):
    def work():
        try:
            raises_the_limit(y)
        except RecursionError:
            return

    thread = threading.Thread(target=work)
    thread.start()
    thread.join()


def test_raising_the_recursion_limit_does_not_pass_for_a_loop():
    limit = sys.getrecursionlimit()
    assert verdict_on(LESSON, "backward_chain", raises_the_limit).mistake == "recursive"
    assert verdict_on(LESSON, "backward_chain", recurses_in_a_thread).status == "failed"
    assert sys.getrecursionlimit() == limit


def test_the_mended_loop_with_its_list_passes_too():
    assert verdict_on(LESSON, "backward_chain", defined("backward_stack")).status == "passed"


@pytest.mark.parametrize("name", ["tensorkata", "torch"])
def test_the_chain_rule_for_two_squares(name):
    library = needs(name)
    x = library.tensor(3.0, requires_grad=True)
    a = x * x
    y = a * a
    slopes = [library.autograd.grad(*pair, retain_graph=True)[0].item() for pair in [(y, a), (a, x), (y, x)]]
    assert slopes == [18, 6, 108]
