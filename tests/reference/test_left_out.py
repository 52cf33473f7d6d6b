"""What stays out says so, however it is asked for. What differs from PyTorch does what the manual says."""

import numpy as np
import pytest

import tensorkata as tk
from tensorkata_grader.rules import Rules
from tensorkata_grader.watch import Watch


@pytest.mark.parametrize(
    ("source", "error", "words"),
    [
        ("tk.nn.Linear(1, 1)", AttributeError, "leaves out PyTorch's nn"),
        ("import tensorkata.nn", ImportError, "leaves out PyTorch's nn"),
        ("import tensorkata.nn.functional as F", ImportError, "leaves out PyTorch's nn"),
        ("from tensorkata import nn", ImportError, "leaves out PyTorch's nn"),
        ("tk.optim", AttributeError, "leaves out PyTorch's optim"),
        ("from tensorkata import optim", ImportError, "leaves out PyTorch's optim"),
        ("from tensorkata.optim import SGD", ImportError, "leaves out PyTorch's optim"),
        ("tk.cuda.is_available()", AttributeError, "leaves out devices"),
        ("import tensorkata.cuda", ImportError, "leaves out devices"),
        ("tk.device('cpu')", AttributeError, "leaves out devices"),
        ("x.cuda()", AttributeError, "leaves out devices"),
        ("x.cpu()", AttributeError, "leaves out devices"),
        ("x.device", AttributeError, "leaves out devices"),
        ("x.to('cpu')", TypeError, "leaves out devices"),
        ("x.to('cpu', tk.float)", TypeError, "leaves out devices"),
        ("x.to(device='cuda')", TypeError, "leaves out devices"),
        ("tk.zeros(2, device='cpu')", TypeError, "leaves out devices"),
        ("tk.tensor([1], device='cpu')", TypeError, "leaves out devices"),
        ("tk.randn_like(x, device='cpu')", TypeError, "leaves out devices"),
        ("x.new_ones(2, device='cpu')", TypeError, "leaves out devices"),
        ("tk.float16", AttributeError, "The types are"),
        ("x.half()", AttributeError, "The types are"),
        ("tk.linalg.inv", AttributeError, "PyTorch has torch.linalg.inv, but tensorkata leaves it out"),
        ("tk.linalg.norm(tk.eye(2), 2)", RuntimeError, "leaves out the matrix norm"),
        ("x.svd()", AttributeError, "PyTorch has Tensor.svd, but tensorkata leaves it out"),
        ("from tensorkata.autograd import Variable", ImportError, "PyTorch has torch.autograd.Variable"),
        ("x.summ()", AttributeError, "^'Tensor' object has no attribute 'summ'$"),
        ("tk.summ", AttributeError, "^module 'tensorkata' has no attribute 'summ'$"),
        ("import tensorkata.summ", ImportError, "^No module named 'tensorkata.summ'$"),
        ("import tensorkata.sum", ImportError, "^No module named 'tensorkata.sum'$"),
    ],
)
def test_asking_for_what_is_left_out_says_so(source, error, words):
    with pytest.raises(error, match=words):
        exec(source, {"tk": tk, "x": tk.ones(2)})


def test_what_is_left_out_is_not_there():
    assert not any([hasattr(tk, "nn"), hasattr(tk.ones(1), "device"), "cuda" in dir(tk.Tensor)])


def test_int_is_int64():
    whole = tk.tensor([-1.7, 2.9]).int()
    assert (whole.tolist(), whole.dtype, tk.int) == ([-1, 2], tk.int64, tk.int64)


def test_an_update_from_overlapping_columns_reads_the_old_values_as_numpy_does():
    x, array = tk.ones(2, 4), np.ones((2, 4))
    x[:, 1:] += x[:, :-1]
    array[:, 1:] += array[:, :-1]
    assert x.tolist() == array.tolist() == [[1, 2, 2, 2]] * 2


@pytest.mark.parametrize("replacement", [False, True])
def test_multinomial_draws_in_proportion(replacement):
    tk.manual_seed(0)
    draws = tk.tensor([1.0, 0.0, 3.0]).expand(1000, 3).multinomial(1, replacement)
    assert (draws.flatten().bincount() / 1000).tolist() == pytest.approx([0.25, 0, 0.75], abs=0.04)


def test_every_function_and_method_can_be_forbidden_by_its_own_name():
    x = tk.ones(2)
    functions = {name: getattr(tk, name) for name in tk.__all__} | {
        name: method for name, method in vars(tk.Tensor).items() if not name.startswith("_")
    }
    codes = {name: function.__code__.co_name for name, function in functions.items() if hasattr(function, "__code__")}
    assert {name for name in codes if codes[name] != name} <= {"gradcheck", "storage", "untyped_storage"}
    for call in (lambda: x.softmax(axis=0), lambda: tk.softmax(x, 0)):
        watch = Watch(Rules(["tensorkata.softmax"]), None)
        watch.run(call)
        assert watch.stopped == "forbidden"
