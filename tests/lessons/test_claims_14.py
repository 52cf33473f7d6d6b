"""What the lesson on softmax says about floats, our library, NumPy and PyTorch."""

import re
from math import inf, isnan, nan

import numpy as np
import pytest

import tensorkata as tk
from support.answers import verdict_on
from support.peers import needs


@pytest.fixture(params=["tensorkata", "torch"])
def library(request):
    return needs(request.param)


def rounded(tensor):
    return np.round(tensor.tolist(), 3).tolist()


def gradient(library, function, values):
    x = library.tensor(values, requires_grad=True)
    function(x).sum().backward()
    return x.grad


def plain_softmax(scores):
    return scores.exp() / scores.exp().sum(-1, keepdim=True)


def test_the_limits_of_exp(library):
    assert library.tensor([-200.0, -110.0, 89.0, 100.0]).exp().tolist() == [0, 0, inf, inf]
    assert all(0 < value < inf for value in library.tensor([-80.0, 50.0, 88.0]).exp().tolist())
    below, above = library.tensor([709.0, 710.0], dtype=library.float64).exp().tolist()
    assert below < above == inf
    assert f"{np.finfo(np.float32).max:.1e}" == "3.4e+38"


def test_the_rules_for_inf_and_nan(library):
    big, zero, lost = library.tensor([inf, 0.0, nan])
    assert [(big + 1).item(), (1 / big).item(), zero.log().item()] == [inf, 0, -inf]
    assert all(isnan(it.item()) for it in (big / big, zero / zero, big - big, zero * big, lost + 1, lost * 0))
    x = library.tensor([inf, -inf, 0.0, nan])
    assert x.isnan().tolist() == (x != x).tolist() == [False, False, False, True]
    assert not (x == nan).any()


def test_one_number_suits_rows_100_apart_but_not_1000_apart(library):
    added = library.arange(-1200.0, 200.0)[:, None, None]
    for apart, is_possible in [(100, True), (1000, False)]:
        rows = library.tensor([1.0, 2.0, 3.0]) + library.tensor([[0.0], [apart]])
        is_right = (plain_softmax(rows + added) - rows.softmax(-1)).abs() < 1e-3
        assert is_right.flatten(1).all(1).any().item() is is_possible


def test_the_range_of_dim_tells_the_rank(library):
    message = "Dimension out of range (expected to be in range of [-2, 1], but got 2)"
    with pytest.raises(IndexError, match=re.escape(message)):
        library.zeros(4, 5).sum(2)
    assert library.zeros(4, 5).sum(-2).shape == (5,)


def test_the_worked_log_sum_exp(library):
    exps = library.tensor([-2.0, -1.0, 0.0]).exp()
    assert [rounded(exps), rounded(exps.sum()), rounded(exps.sum().log())] == [[0.135, 0.368, 1], 1.503, 0.408]
    assert rounded(library.tensor([1001.0, 1002.0, 1003.0]).logsumexp(-1)) == 1003.408
    far_apart = library.tensor([0.0, 200.0])
    assert (far_apart.softmax(-1).log().tolist(), far_apart.log_softmax(-1).tolist()) == ([-inf, 0], [-200, 0])


def test_the_worked_losses_and_gradients(library):
    scores = library.tensor([[0.0, 200.0], [0.0, 0.0], [0.0, 200.0]])
    assert rounded(scores.logsumexp(-1) - scores[[0, 1, 2], [1, 1, 0]]) == [0, 0.693, 200]
    assert rounded(gradient(library, lambda s: s.logsumexp(-1), [1.0, 2.0, 3.0])) == [0.09, 0.245, 0.665]
    assert rounded(gradient(library, lambda s: s.logsumexp(-1) - s[2], [1.0, 2.0, 3.0])) == [0.09, 0.245, -0.335]
    arriving, scores = library.tensor([4.0, 8.0, -4.0]), np.log([0.5, 0.25, 0.25]).tolist()
    assert rounded(gradient(library, lambda s: s.softmax(-1) * arriving, scores)) == [0.5, 1.25, -1.75]


@pytest.mark.parametrize(
    ("targets", "message", "cure"),
    [
        ([1, 3], "Target 3 is out of bounds", lambda targets: targets - 1),
        ([0.0, 2.0], "expected target dtype to be Long or Byte", lambda targets: targets.long()),
        (np.array([0, 2], np.int32), "expected target dtype to be Long or Byte", lambda targets: targets.long()),
        ([[0], [2]], "0D or 1D target tensor expected", lambda targets: targets.squeeze(1)),
        ([0, 2, 1], "Expected input batch_size (2) to match target batch_size (3)", lambda targets: targets[:2]),
    ],
)
def test_pytorchs_complaints_about_targets(targets, message, cure):
    torch = needs("torch")
    scores, targets = torch.tensor([[1.0, 2.0, 3.0], [0.0, 0.0, 1.0]]), torch.tensor(targets)
    with pytest.raises((IndexError, RuntimeError, ValueError), match=re.escape(message)):
        torch.nn.functional.cross_entropy(scores, targets)
    ours = (scores.logsumexp(-1) - scores[[0, 1], [0, 2]]).mean()
    assert torch.allclose(torch.nn.functional.cross_entropy(scores, cure(targets)), ours)


def test_pytorch_reads_the_classes_from_axis_1():
    torch = needs("torch")
    loss, scores, targets = torch.nn.functional.cross_entropy, torch.arange(24.0).view(2, 3, 4), torch.ones(2, 3).long()
    with pytest.raises(RuntimeError, match="target size"):
        loss(scores, targets)
    assert torch.allclose(loss(scores.reshape(6, 4), targets.flatten()), loss(scores.transpose(1, 2), targets))


def test_softmax_twice_leaves_a_perfect_model_a_loss(library):
    assert round(-library.eye(10)[0].log_softmax(-1)[0].item(), 2) == 1.46


def test_an_epsilon_caps_the_loss_and_stops_the_gradient(library):
    def patched(scores):
        return -(scores.softmax(-1)[0] + 1e-9).log()

    assert round(patched(library.tensor([0.0, 200.0])).item(), 1) == 20.7
    assert gradient(library, patched, [0.0, 200.0]).tolist() == [0, 0]
    assert gradient(library, lambda s: s.logsumexp(-1) - s[0], [0.0, 200.0]).tolist() == [-1, 1]


def test_the_log_of_another_classs_zero_spoils_the_gradient(library):
    assert np.isnan(gradient(library, lambda s: s.softmax(-1).log()[1], [0.0, 200.0]).tolist()).all()


def test_where_protects_a_gradient_only_before_the_operation(library):
    padded, real = library.tensor([1.0, 3.0, nan]), library.tensor([True, True, False])
    assert isnan(gradient(library, lambda w: library.where(real, padded * w, 0), 2.0).item())
    assert gradient(library, lambda w: library.where(real, padded, 0) * w, 2.0).item() == 4
    at_zero, below = gradient(library, library.sqrt, [0.0, -1.0]).tolist()
    assert at_zero == inf
    assert isnan(below)


def test_a_score_of_minus_infinity_gets_no_probability_and_no_gradient(library):
    assert library.tensor([1.0, 1.0, -inf]).softmax(-1).tolist() == [0.5, 0.5, 0]
    assert gradient(library, lambda s: s.softmax(-1)[0], [1.0, 1.0, -inf]).tolist() == [0.25, -0.25, 0]


def test_a_fully_masked_row(library):
    hidden = library.tensor([True, True])
    assert np.isnan(library.tensor([-inf, -inf]).softmax(-1).tolist()).all()
    assert library.tensor([-1e9, -1e9]).softmax(-1).tolist() == [0.5, 0.5]

    def through(hide):
        return gradient(library, lambda s: hide(s).softmax(-1).masked_fill(hidden, 0), [1.0, 2.0]).tolist()

    assert through(lambda s: s.masked_fill(hidden, -inf)) == [0, 0]
    assert through(lambda s: library.where(hidden, -inf, s)) == [0, 0]
    assert np.isnan(through(lambda s: s + -inf)).all()


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_anomaly_detection_names_the_rule():
    torch = needs("torch")
    with torch.autograd.detect_anomaly(), pytest.raises(RuntimeError, match="'SqrtBackward0' returned nan"):
        gradient(torch, lambda x: torch.where(x > 0, x.sqrt(), 0), [0.0])


def test_numpy_has_a_stable_log_sum_exp():
    assert rounded(np.logaddexp.reduce(np.array([[1001.0, 1002.0, 1003.0]]), -1)) == [1003.408]


def test_the_pointer_to_the_reference():
    assert {"softmax", "log_softmax", "logsumexp"} <= set(vars(tk.ops.softmax))


def test_max_and_min_return_pairs_and_amax_does_not(library):
    x = library.tensor([[1.0, 5.0]])
    assert [it.tolist() for it in (*x.max(-1), *x.min(-1), x.amax(-1))] == [[5], [1], [1], [0], [5]]


@pytest.mark.parametrize("largest", ["scores.amax(dim, {})", "scores.max(dim, {}).values.detach()"])
@pytest.mark.parametrize(
    ("name", "keepdim", "result", "mistake"),
    [
        ("stable_softmax", True, "exps / exps.sum()", "one_sum"),
        ("stable_softmax", False, "exps / exps.sum(dim)", "both_lose_axis"),
        ("stable_softmax", False, "exps / exps.sum(dim, keepdim=True)", "maximum_loses_axis"),
        ("log_sum_exp", True, "exps.sum(dim).log()", "not_added_back"),
        ("log_sum_exp", False, "exps.sum(dim).log() + m", "shift_loses_axis"),
    ],
)
def test_a_mistake_is_known_however_the_maximum_is_taken(largest, name, keepdim, result, mistake):
    body = f"m = {largest.format(keepdim)}; exps = (scores - m).exp(); return {result}"
    assert verdict_on(name, f"def {name}(scores, dim): {body}").mistake == mistake


@pytest.mark.parametrize(
    ("name", "body", "mistake"),
    [
        (
            "stable_softmax",
            "s = s + 0; s -= s.amax(a, True); return s.exp() / s.exp().sum(a, True)",
            "divides_in_place",
        ),
        ("masked_softmax", "p = s.masked_fill(~a, -1e9).softmax(-1); p *= a; return p", "zeroes_in_place"),
    ],
)
def test_any_write_that_spoils_backward_is_known(name, body, mistake):
    assert verdict_on(name, f"def {name}(s, a): {body}").mistake == mistake
