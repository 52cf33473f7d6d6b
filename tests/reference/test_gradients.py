"""Every gradient, and the gradient of every gradient, against finite differences."""

import numpy as np
import pytest
from hypothesis import given

import tensorkata as tk
from reference.programs import examples, numbers, seeds


def assigned(a, b):
    result = a * 1
    result[1:, ::2] = b
    return result


def multiplied_in_place(a, b):
    result = a * 1
    result.t()[1] *= b
    return result


def rnn(xs, h, w):
    return tk.scan(lambda h, x: tk.tanh(h @ w + x), xs, h, reverse=True)


def affine(first, second):
    return first[0] * second[0], first[1] * second[0] + second[1]


MATRIX, ROW = (2, 3), (3,)
CASES = {
    **{name: (getattr(tk, name), MATRIX) for name in ["neg", "exp", "sin", "cos", "tanh", "sigmoid", "relu", "abs"]},
    **{name: (getattr(tk, name), MATRIX) for name in ["square", "sum", "mean", "max", "min", "clone", "t", "flatten"]},
    **{name: (getattr(tk, name), (2, 1), ROW) for name in ["add", "sub", "mul", "div", "maximum", "minimum"]},
    "log": (lambda a: a.abs().log(), MATRIX),
    "sqrt": (lambda a: a.abs().sqrt(), MATRIX),
    "pow": (lambda a, b: a.abs() ** b, MATRIX, ROW),
    "numbers": (lambda a: (2 - a) * 3 + 1 / a + 2**a + a**-1, ROW),
    "where": (lambda a, b: tk.where(a > 0, a, b), MATRIX, ROW),
    "sum over axes": (lambda a: a.sum((0, -1)), (2, 3, 2)),
    "mean keepdim": (lambda a: a.mean(1, keepdim=True), MATRIX),
    "max along": (lambda a: a.max(0).values, MATRIX),
    "min along": (lambda a: a.min(-1, keepdim=True).values, MATRIX),
    "dot": (tk.matmul, ROW, ROW),
    "matrix by vector": (tk.matmul, MATRIX, ROW),
    "vector by batch": (tk.matmul, (2,), (2, 2, 3)),
    "batch by batch": (tk.matmul, (2, 1, 1, 2), (3, 2, 1)),
    "view": (lambda a: a.view(3, -1), MATRIX),
    "reshape by copy": (lambda a: a.T.reshape(6), MATRIX),
    "contiguous": (lambda a: a.mT.contiguous(), MATRIX),
    "permute": (lambda a: a.permute(1, 2, 0), (2, 3, 2)),
    "squeeze": (lambda a: a.unsqueeze(1).squeeze(), (1, 3)),
    "expand": (lambda a: a.expand(2, -1, 3), (2, 1)),
    "meshgrid": (lambda a, b: tk.stack(tk.meshgrid(a, b, indexing="xy")), (2,), ROW),
    "index": (lambda a: a.t()[1:, None, -1], MATRIX),
    "narrow": (lambda a: a.narrow(1, 1, 2), MATRIX),
    "diagonal": (lambda a: a.diagonal(1), MATRIX),
    "overlapping windows": (lambda a: a.unfold(0, 3, 1), (5,)),
    "as_strided": (lambda a: a.t().as_strided((2, 2), (1, 1), 1), MATRIX),
    "as_strided of repeats": (lambda a: a.expand(2, 3).as_strided((2, 2), (1, 1)), ROW),
    "unbind": (lambda a: a.unbind(1)[2] * a.unbind(1)[0], MATRIX),
    "stack": (lambda a, b: tk.stack([a, tk.ones(3), b, a], -1), ROW, ROW),
    "cat": (lambda a, b: tk.cat([a, b, a], 1), MATRIX, (2, 1)),
    "assignment": (assigned, MATRIX, (2,)),
    "write through a view": (multiplied_in_place, MATRIX, (2,)),
    "scan": (rnn, (3, 2), (2,), (2, 2)),
    "map_fn": (lambda a: tk.map_fn(lambda row: row * row.sum(), a), MATRIX),
    "associative_scan": (lambda a, b: tk.associative_scan(affine, (a, b))[1], (5,), (5,)),
}


@pytest.mark.parametrize("name", CASES)
@examples(3)
@given(seeds)
def test_first_and_second_derivatives(name, seed):
    function, *shapes = CASES[name]
    inputs = [tk.tensor(numbers(seed + at, *shape), requires_grad=True) for at, shape in enumerate(shapes)]

    def gradients(*inputs):
        return tk.autograd.grad(function(*inputs).sin().sum(), inputs, create_graph=True)

    assert tk.gradcheck(function, inputs, atol=1e-6, rtol=1e-6)
    assert tk.gradcheck(gradients, inputs, atol=1e-5, rtol=1e-5)


def test_a_gradient_has_the_type_of_its_leaf():
    narrow, wide = tk.ones(2, requires_grad=True), tk.tensor([2, 3], dtype=tk.float64, requires_grad=True)
    (narrow * wide).sum().backward()
    assert (narrow.grad.dtype, narrow.grad.tolist(), wide.grad.dtype) == (tk.float32, [2, 3], tk.float64)


class WrongSquare(tk.Function):
    @staticmethod
    def forward(ctx, x):
        return x * x

    @staticmethod
    def backward(ctx, grad):
        return 2 * grad


def test_gradcheck_catches_a_wrong_gradient_and_leaves_its_input_alone():
    x = tk.tensor(np.array([1.0, 3.0]), requires_grad=True)
    with pytest.raises(tk.autograd.GradcheckError, match="Jacobian mismatch for output 0 with respect to input 0"):
        tk.gradcheck(WrongSquare.apply, x)
    assert tk.gradcheck(lambda x: x.detach() * 2, x, raise_exception=False) is False
    assert (x.tolist(), x.grad) == ([1, 3], None)


def test_gradcheck_says_when_it_cannot_tell():
    with pytest.raises(ValueError, match="at least one input"):
        tk.gradcheck(tk.exp, tk.ones(2))
    with pytest.warns(UserWarning, match="not float64"):
        tk.gradcheck(tk.exp, tk.ones(2, requires_grad=True), raise_exception=False)
