"""A write either gives the right gradient or raises. It never gives a wrong one."""

import operator

import pytest
from hypothesis import given, reject

import tensorkata as tk
from reference.programs import examples, numbers, program_with_writes, seeds

OVERWRITTEN = "one of the variables needed for gradient computation has been modified by an inplace operation"
ROUTES = {
    "itself": lambda x: x.add_(1),
    "assignment": lambda x: operator.setitem(x, 0, 5),
    "view": lambda x: x.t()[0].zero_(),
    "detached": lambda x: x.detach().mul_(2),
    "storage": lambda x: operator.setitem(x.storage(), 0, 5),
    "iteration": lambda x: next(iter(x)).fill_(3),
}


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("victim", ["leaf", "constant", "result"])
def test_overwriting_a_needed_value_raises_and_fills_in_no_grad(route, victim):
    leaf, constant = tk.ones(2, 2, requires_grad=True), tk.ones(2, 2)
    result = (leaf.sin() * constant).exp()
    loss = result.sum() + leaf.sum()
    with tk.no_grad():
        ROUTES[route]({"leaf": leaf, "constant": constant, "result": result}[victim])
    with pytest.raises(RuntimeError, match=OVERWRITTEN):
        loss.backward()
    assert leaf.grad is None


def test_a_write_to_the_base_of_a_needed_view_raises():
    leaf, base = tk.ones(2, requires_grad=True), tk.ones(2, 2)
    loss = (leaf * base[0]).sum()
    base += 1
    with pytest.raises(RuntimeError, match=OVERWRITTEN):
        loss.backward()


def test_overwriting_a_value_that_no_gradient_needs_is_fine():
    leaf = tk.ones(2, requires_grad=True)
    hidden = leaf + 1
    loss = (hidden * tk.tensor([2.0, 3.0])).sum()
    hidden.zero_()
    loss.backward()
    assert leaf.grad.tolist() == [2, 3]


def test_an_older_view_follows_a_write_to_its_base():
    leaf, buffer = tk.tensor(2.0, requires_grad=True), tk.zeros(3)
    tail = buffer[1:]
    buffer[2] = leaf * leaf
    tail.sum().backward()
    assert (tail.tolist(), leaf.grad.item()) == ([0, 4], 4)


def test_a_refused_write_changes_nothing():
    leaf = tk.arange(4.0).view(2, 2).requires_grad_()
    with pytest.raises(RuntimeError, match="a view of a leaf Variable that requires grad"):
        leaf[0] = 9
    windows = (leaf * 1).view(4).unfold(0, 2, 1)
    with pytest.raises(RuntimeError, match="more than one element of the written-to tensor"):
        windows += 1
    assert (leaf.tolist(), windows.tolist()) == ([[0, 1], [2, 3]], [[0, 1], [1, 2], [2, 3]])


def test_a_list_keeps_its_precision_on_the_way_into_float64():
    x = tk.zeros(2, dtype=tk.float64)
    x[:] = [0.1, 0.2]
    assert (x * [0.1, 0.1]).tolist() == [0.1 * 0.1, 0.2 * 0.1]


@examples(100)
@given(seeds)
def test_random_programs_with_writes(seed):
    start, direction = tk.tensor(numbers(seed, 3, 3)), tk.tensor(numbers(seed + 1, 3, 3))
    distance = tk.zeros((), dtype=tk.float64, requires_grad=True)
    try:
        assert tk.gradcheck(lambda distance: program_with_writes(seed)(tk, start + distance * direction), distance)
    except RuntimeError as error:
        assert str(error).startswith(OVERWRITTEN)
        reject()
