"""The examples that the lessons are built on, with the values of PyTorch 2.13 and TensorFlow 2.22."""

import re

import numpy as np
import pytest

import tensorkata as tk

x = tk.tensor([[1, 2, 3], [4, 5, 6]])
column = np.arange(5, dtype=np.float32).reshape(5, 1)


@pytest.mark.parametrize(
    ("source", "requested", "shape"),
    [
        (x, (6,), (6,)),
        (x, (2, 3), (2, 3)),
        (x, (3, -1), (3, 2)),
        (x, (6, 1), (6, 1)),
        (x, (2, 1, 3), (2, 1, 3)),
        (x, (-1, 2, 1), (3, 2, 1)),
        (tk.arange(8).view(2, 2, 2), (4, 2), (4, 2)),
        (tk.arange(8).view(2, 2, 2), (-1,), (8,)),
        (tk.arange(8).view(2, 2, 2), (2, -1, 2), (2, 2, 2)),
    ],
)
def test_views(source, requested, shape):
    view = source.view(*requested)
    assert view.tolist() == np.reshape(source.storage().tolist(), shape).tolist()
    assert view.untyped_storage().data_ptr() == source.untyped_storage().data_ptr()


@pytest.mark.parametrize(
    ("source", "requested", "message"),
    [
        (x, (4,), "shape '[4]' is invalid for input of size 6"),
        (x, (2, 3, 2), "shape '[2, 3, 2]' is invalid for input of size 6"),
        (x, (-1, -1), "only one dimension can be inferred"),
        (x.t(), (6,), "view size is not compatible with input tensor's size and stride"),
    ],
)
def test_refused_views(source, requested, message):
    with pytest.raises(RuntimeError, match=re.escape(message)):
        source.view(*requested)


def test_a_copy_flattens_the_transpose():
    assert x.t().reshape(6).tolist() == x.t().contiguous().view(6).tolist() == [1, 4, 2, 5, 3, 6]


def test_a_view_does_not_need_a_contiguous_tensor():
    assert tk.arange(12).view(2, 6).t().view(2, 3, 2).stride() == (3, 1, 6)


@pytest.mark.parametrize(("shapes", "common"), [([(3,), (3, 1)], (3, 3)), ([(3,), (2, 1), (1, 1, 1)], (1, 2, 3))])
def test_broadcast_tensors_gives_a_tuple_of_views(shapes, common):
    inputs = [tk.ones(shape) for shape in shapes]
    views = tk.broadcast_tensors(*inputs)
    assert type(views) is tuple
    assert [view.shape for view in views] == [common] * len(shapes)
    assert [view.data_ptr() for view in views] == [source.data_ptr() for source in inputs]


def test_broadcasting_refuses_a_mismatch():
    message = "The size of tensor a (3) must match the size of tensor b (2) at non-singleton dimension 0"
    with pytest.raises(RuntimeError, match=re.escape(message)):
        tk.broadcast_tensors(tk.ones(3), tk.ones(2))


def test_a_row_plus_a_column():
    assert (tk.tensor([1, 2, 3, 4]) + tk.tensor([[10], [20]])).tolist() == [[11, 12, 13, 14], [21, 22, 23, 24]]


def test_running_sum():
    sums = tk.scan(lambda agg, a: agg + a, column)
    assert (sums.tolist(), sums.dtype) == ([[0], [1], [3], [6], [10]], tk.float32)


def test_two_inputs_need_an_initializer():
    with pytest.raises(ValueError, match=re.escape("The two structures don't have the same nested structure.")):
        tk.scan(lambda agg, pair: agg + pair[0] * pair[1], (column, column))


@pytest.mark.parametrize("initializer", [tk.zeros((1,)), np.zeros((1,))])
def test_two_inputs_with_an_initializer(initializer):
    sums = tk.scan(lambda agg, pair: agg + pair[0] * pair[1], (column, column), initializer=initializer)
    products = tk.scan(lambda agg, pair: pair[0] * pair[1], (column, column), initializer=initializer)
    mapped = tk.map_fn(lambda pair: pair[0] * pair[1], (column, column), fn_output_signature=tk.float32)
    assert sums.tolist() == [[0], [1], [5], [14], [30]]
    assert products.tolist() == mapped.tolist() == [[0], [1], [4], [9], [16]]


def test_a_tuple_plus_a_tensor_stacks_the_tuple():
    assert ((tk.tensor([1]), tk.tensor([2])) + tk.tensor([10])).tolist() == [[11], [12]]  # noqa: RUF005


def test_square_exp_square():
    start = tk.tensor(0.5, dtype=tk.float64, requires_grad=True)
    tk.square(tk.exp(tk.square(start))).backward()
    assert start.grad.item() == pytest.approx(3.297442541400256, rel=1e-15)


def test_backward_from_a_tensor_with_no_creator():
    alone = tk.tensor(2.0, requires_grad=True)
    alone.backward()
    assert (alone.creator, alone.grad.item()) == (None, 1)
