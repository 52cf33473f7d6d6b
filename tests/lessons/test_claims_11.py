"""What the lesson on tensor gradients says about NumPy and PyTorch."""

import inspect

import numpy as np
import pytest

import tensorkata as tk
from support.peers import needs


@pytest.fixture(params=["tensorkata", "torch"])
def library(request):
    return needs(request.param)


def test_a_broadcast_bias_gets_the_sum_of_its_uses(library):
    bias = library.zeros(3, requires_grad=True)
    with pytest.raises(RuntimeError, match=r"^grad can be implicitly created only for scalar outputs$"):
        (library.ones(4, 3) + bias).backward()
    (library.ones(4, 3) + bias).backward(library.ones(4, 3))
    assert bias.grad.tolist() == [4, 4, 4]


def test_overlapping_windows_add_their_gradients(library):
    signal = library.zeros(5, requires_grad=True)
    signal.unfold(0, 3, 1).sum().backward()
    assert signal.grad.tolist() == [1, 2, 3, 2, 1]


def test_second_order_needs_create_graph(library):
    x = library.tensor(3.0, requires_grad=True)
    with pytest.raises(RuntimeError, match=r"^element 0 of tensors does not require grad and does not have a grad_fn"):
        library.autograd.grad(library.autograd.grad(x**3, x)[0], x)
    (slope,) = library.autograd.grad(x**3, x, create_graph=True)
    assert (slope.item(), library.autograd.grad(slope, x)[0].item(), x.grad) == (27, 18, None)


def test_gradcheck_passes_in_float64(library):
    assert library.autograd.gradcheck(
        lambda x: x**3, library.tensor([2.0], dtype=library.float64, requires_grad=True), eps=1e-6
    )


@pytest.mark.parametrize("shape", [(), (4,), (3, 1), (2, 1, 4)])
def test_sum_to_size_is_sum_to_shape(shape):
    grad = np.arange(24.0).reshape(2, 3, 4)
    assert needs("torch").tensor(grad).sum_to_size(shape).tolist() == tk.sum_to_shape(grad, shape).tolist()


def test_argsort_inverts_a_permutation():
    x = np.arange(24).reshape(2, 3, 4)
    assert np.array_equal(x.transpose((2, 0, 1)).transpose(np.argsort((2, 0, 1))), x)


def test_only_add_at_adds_to_a_repeated_position():
    plain, added = np.zeros(1), np.zeros(1)
    plain[[0, 0]] += [1.0, 2.0]
    np.add.at(added, [0, 0], [1.0, 2.0])
    assert (plain[0], added[0]) == (2, 3)


def test_zeros_like_a_transpose_flattens_to_a_copy():
    zeros = np.zeros_like(np.ones((2, 3)).T)
    assert not np.shares_memory(zeros, zeros.reshape(-1))


def test_float32_cannot_feel_a_tiny_nudge():
    assert np.float32(2) + np.float32(1e-9) == 2


def test_gradcheck_does_not_convert_and_rejects_a_right_gradient_in_float32(library):
    gradcheck = library.autograd.gradcheck
    assert inspect.signature(gradcheck).parameters["eps"].default == 1e-6
    with pytest.warns(UserWarning, match="Input #0"):
        assert not gradcheck(lambda x: x**3, library.tensor([2.0], requires_grad=True), raise_exception=False)


def test_an_arriving_gradient_acts_as_a_weighted_sum(library):
    x = library.arange(6.0).view(2, 3).requires_grad_()
    arriving = library.arange(1.0, 7.0).view(3, 2)
    (x * x).t().backward(arriving)
    assert x.grad.tolist() == library.autograd.grad(((x * x).t() * arriving).sum(), x)[0].tolist()


def test_the_formulas_for_a_matrix_product(library):
    a, b = library.arange(6.0).view(2, 3).requires_grad_(), library.arange(12.0).view(3, 4).requires_grad_()
    g = library.arange(8.0).view(2, 4)
    (a @ b).backward(g)
    assert (a.grad.tolist(), b.grad.tolist()) == ((g @ b.t()).tolist(), (a.t() @ g).tolist())


def test_a_scan_sends_back_the_discounted_returns_of_its_gradients(library):
    w, xs = library.tensor(0.5, requires_grad=True), library.tensor([4.0, 2.0, 6.0], requires_grad=True)
    own, hs = [1.0, -2.0, 8.0], [library.tensor(3.0)]
    for x in xs:
        hs.append(w * hs[-1] + x)
    library.stack(hs[1:]).backward(library.tensor(own))
    totals = tk.scan_list(lambda later, g: g + 0.5 * later, own, reverse=True)
    assert xs.grad.tolist() == totals
    assert w.grad.item() == sum(total * h.item() for total, h in zip(totals, hs[:-1], strict=True))


def test_a_one_sided_slope_errs_in_proportion_to_the_nudge_and_a_central_one_far_less():
    for eps in (1e-2, 1e-3):
        assert ((2 + eps) ** 3 - 8) / eps - 12 == pytest.approx(6 * eps, rel=0.01)
        assert ((2 + eps) ** 3 - (2 - eps) ** 3) / (2 * eps) - 12 == pytest.approx(eps**2, rel=0.01)


def test_the_pointer_shows_both_gradients_of_the_matrix_product():
    source = inspect.getsource(tk.ops.matrices)
    assert "grad @ b.mT" in source
    assert "a.mT @ grad" in source
