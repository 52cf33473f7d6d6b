"""Operations defined by users."""

import numpy as np
import pytest

import tensorkata as tk


class ScaledSinCos(tk.autograd.Function):
    """Two results, a plain argument, and a backward that reads its own results."""

    @staticmethod
    def forward(ctx, x, scale):
        sin, cos = x.sin() * scale, x.cos() * scale
        ctx.save_for_backward(sin, cos)
        return sin, cos, x > 0

    @staticmethod
    def backward(ctx, for_sin, for_cos, for_mask):
        sin, cos = ctx.saved_tensors
        return for_sin * cos - for_cos * sin, None


def identity_with(gradient):
    class Custom(tk.Function):
        forward = staticmethod(lambda ctx, x: x)
        backward = staticmethod(lambda ctx, grad: gradient(grad))

    return Custom.apply


@pytest.fixture
def x():
    return tk.tensor(np.array([0.5, -1.0]), requires_grad=True)


def test_first_and_second_derivatives(x):
    def gradient(x):
        return tk.autograd.grad(ScaledSinCos.apply(x, 3)[1].square().sum(), x, create_graph=True)

    assert tk.gradcheck(lambda x: ScaledSinCos.apply(x, 3), x)
    assert tk.gradcheck(gradient, x)
    assert not ScaledSinCos.apply(x, 3)[2].requires_grad


def test_saved_tensors_are_guarded_and_released(x):
    sin, cos, _ = ScaledSinCos.apply(x, 1)
    sin.sum().backward()
    with pytest.raises(RuntimeError, match="a second time"):
        cos.sum().backward()
    sin, cos, _ = ScaledSinCos.apply(x, 1)
    cos += 1
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        sin.sum().backward()


def test_returning_the_input_leaves_it_a_leaf(x):
    y = identity_with(lambda grad: -grad)(x)
    y.sum().backward()
    assert (x.is_leaf, y.creator.name, x.grad.tolist()) == (True, "Custom", [-1, -1])


def test_a_backward_that_writes_to_its_argument_harms_no_other_branch(x):
    (x * 1 + identity_with(lambda grad: grad.mul_(10))(x)).backward(tk.ones(2))
    assert x.grad.tolist() == [11, 11]


def test_a_returned_constant_does_not_become_the_grad(x):
    constant = tk.ones(2, dtype=tk.float64)
    for _ in range(2):
        identity_with(lambda grad: constant)(x).sum().backward()
    assert (x.grad.tolist(), constant.tolist()) == ([2, 2], [1, 1])


def test_a_forward_that_overwrites_its_input_is_refused(x):
    class Doubling(tk.Function):
        forward = staticmethod(lambda ctx, x: x.mul_(2))

    with pytest.raises(RuntimeError, match="wrote to an input"):
        Doubling.apply(x * 1)


@pytest.mark.parametrize(
    ("gradient", "error", "message"),
    [
        (lambda grad: (grad, grad), RuntimeError, r"incorrect number of gradients \(expected 1, got 2\)"),
        (lambda grad: tk.ones(3), RuntimeError, r"got \[3\] but expected shape compatible with \[2\]"),
        (lambda grad: np.ones(2), TypeError, r"expected Variable or None \(got ndarray\)"),
    ],
)
def test_a_faulty_backward_is_named(x, gradient, error, message):
    with pytest.raises(error, match=message):
        identity_with(gradient)(x).sum().backward()
