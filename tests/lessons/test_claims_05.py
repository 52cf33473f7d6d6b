"""What the lesson on broadcasting says about NumPy, PyTorch and our own library."""

import re
import sys

import numpy as np
import pytest

import tensorkata as tk
from support.peers import needs


@pytest.fixture(params=["tensorkata", "torch"])
def lib(request):
    return needs(request.param)


def refusal(message):
    return pytest.raises(RuntimeError, match=re.escape(message))


@pytest.mark.filterwarnings("error")
def test_the_silent_bug_prefers_a_lazy_model(lib):
    targets = lib.tensor([1.0, 2.0, 3.0])
    perfect, lazy = targets[:, None], lib.full((3, 1), 2.0)
    assert (perfect - targets).shape == (3, 3)
    assert ((perfect - targets) ** 2).mean().item() == pytest.approx(4 / 3)
    assert ((lazy - targets) ** 2).mean().item() == pytest.approx(2 / 3)


def test_the_rule(lib):
    assert (lib.tensor([1, 2, 3, 4]) + lib.tensor([[10], [20]])).tolist() == [[11, 12, 13, 14], [21, 22, 23, 24]]
    assert lib.broadcast_shapes((3,), (2, 1), (1, 1, 1)) == (1, 2, 3)
    assert (lib.zeros(0, 3) + lib.zeros(1, 3)).shape == (0, 3)


def test_a_mismatch_is_numbered_as_in_the_result(lib):
    with refusal("The size of tensor a (3) must match the size of tensor b (2) at non-singleton dimension 0"):
        lib.zeros(3) + lib.zeros(2)
    with refusal("The size of tensor a (2) must match the size of tensor b (3) at non-singleton dimension 1"):
        lib.zeros(2) + lib.zeros(2, 3)
    with refusal("must match"):
        lib.zeros(4) + lib.zeros(2)


def test_operands_are_views_and_results_are_not(lib):
    column = lib.tensor([[1], [2]])
    wide = column.expand(2, 3)
    total = wide + 0
    wide[0, 2] = 7
    total[1, 0] = 8
    assert (wide.stride(), wide.tolist(), total.tolist()) == ((1, 0), [[7, 7, 7], [2, 2, 2]], [[1, 1, 1], [8, 2, 2]])
    with refusal("more than one element of the written-to tensor refers to a single memory location"):
        wide += total
    with refusal("output with shape [2, 1] doesn't match the broadcast shape [2, 3]"):
        column += total


def test_the_relatives(lib):
    row, column = lib.arange(3), lib.arange(3)[:, None]
    views = lib.broadcast_tensors(row, column)
    assert type(views) is tuple and [view.stride() for view in views] == [(0, 1), (1, 0)]
    assert lib.broadcast_to(row, (2, 3)).stride() == (0, 1)
    assert [lib.atleast_1d(x).shape for x in (lib.tensor(5), row, column)] == [(1,), (3,), (3, 1)]


@pytest.mark.filterwarnings("ignore:torch.meshgrid")
def test_meshgrid_keeps_the_order_of_its_vectors(lib):
    grids = lib.meshgrid(lib.arange(2), lib.arange(3))
    assert [(grid.shape, grid.stride()) for grid in grids] == [((2, 3), (1, 0)), ((2, 3), (0, 1))]


def test_repeat_copies(lib):
    row = lib.arange(3)
    assert row.repeat(2, 1).data_ptr() != row.data_ptr()


def test_numpy():
    row = np.arange(3)
    assert (row[:, None] - row).shape == (3, 3)
    assert np.broadcast_shapes((3,), (2, 1), (1, 1, 1)) == (1, 2, 3)
    assert [view.shape for view in np.broadcast_arrays(row, row[:, None])] == [(3, 3), (3, 3)]
    stretched = np.broadcast_to(row, (2, 3))
    assert stretched.strides[0] == 0 and not stretched.flags.writeable
    assert not np.shares_memory(np.tile(row, (2, 1)), row)
    assert np.meshgrid(row[:2], row)[0].shape == (3, 2)
    assert np.meshgrid(row[:2], row, indexing="ij")[0].shape == (2, 3)


def test_the_silent_bug_averages_over_every_pair(lib):
    predictions, targets = [1.0, 2.0, 6.0], [0.0, 2.0, 3.0]
    every_pair = sum((p - t) ** 2 for p in predictions for t in targets) / 3**2
    assert ((lib.tensor(predictions)[:, None] - lib.tensor(targets)) ** 2).mean().item() == pytest.approx(every_pair)


def test_a_stretched_tensor_refuses_assignment_but_takes_fill(lib):
    column = lib.tensor([[1], [2]])
    wide = column.expand(2, 3)
    with refusal("more than one element of the written-to tensor"):
        wide[:] = wide + 0
    wide.fill_(5)
    assert column.tolist() == [[5], [5]]


def functions_run_by(function, *arguments):
    names, before = set(), sys.getprofile()
    sys.setprofile(lambda frame, _event, _value: names.add(frame.f_code.co_name))
    try:
        function(*arguments)
    finally:
        sys.setprofile(before)
    return names


def test_broadcast_tensors_runs_the_two_functions_and_a_sum_runs_neither():
    # Unusual sizes, since the strides of an expansion are cached.
    row, column, the_two = tk.zeros(137), tk.zeros(139, 1), {"broadcast_shapes", "expand_strides"}
    assert not the_two & functions_run_by(tk.add, row, column)
    assert the_two <= functions_run_by(tk.broadcast_tensors, row, column)
