"""What the capstone says about its network and about PyTorch."""

from random import Random

import numpy as np
import pytest

from support.peers import needs
from tensorkata_course.capstone import assemble, network, tensor, to_digits, train
from tensorkata_course.capstone.diagnosis import rehearse
from tensorkata_course.capstone.network import DIGITS, HIDDEN, Settings, draw_sums, first_weights


@pytest.fixture
def library(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return assemble()


def test_pytorch_rnn_sgd_and_clipping_take_the_same_steps():
    torch = needs("torch")
    random = Random(Settings.seed)
    weights = {name: torch.tensor(array, requires_grad=True) for name, array in first_weights(random).items()}
    rnn, cell = torch.nn.RNN(2, HIDDEN, batch_first=True), torch.nn.RNNCell(2, HIDDEN)
    # What `torch.optim.SGD.step` calls. Making the optimizer itself would import a compiler, for seconds.
    sgd, velocity = needs("torch.optim.sgd").sgd, [None] * len(weights)
    plain = {"weight_decay": 0, "dampening": 0, "nesterov": False, "maximize": False}
    for step in rehearse({}):
        sums = draw_sums(random)
        columns = torch.tensor([[to_digits(number, DIGITS) for number in pair] for pair in sums]).double().mT
        targets = torch.tensor([to_digits(a + b, DIGITS) for a, b in sums])
        stored = {"weight_ih": weights["input"].T, "weight_hh": weights["state"].T}
        stored |= {"bias_ih": weights["bias"] / 4, "bias_hh": weights["bias"] * 3 / 4}
        states, _last = torch.func.functional_call(rnn, {f"{name}_l0": item for name, item in stored.items()}, columns)
        assert torch.allclose(torch.func.functional_call(cell, stored, (columns[:, 1], states[:, 0])), states[:, 1])

        loss = (((states @ weights["readout"]).sigmoid().squeeze(2) - targets) ** 2).mean()
        for weight, grad in zip(weights.values(), torch.autograd.grad(loss, list(weights.values())), strict=True):
            weight.grad = grad
        torch.nn.utils.clip_grad_norm_(weights.values(), Settings.limit)
        with torch.no_grad():
            grads = [weight.grad for weight in weights.values()]
            sgd(list(weights.values()), grads, velocity, lr=Settings.rate, momentum=Settings.momentum, **plain)
        assert loss.item() == pytest.approx(step.loss, rel=1e-4)
        for name, weight in weights.items():
            np.testing.assert_allclose(weight.detach().numpy(), step.weights[name], atol=1e-4)


def test_the_broadcast_loss_is_least_when_every_guess_is_the_mean_target():
    targets = np.array([0.0, 1.0, 1.0, 0.0])
    losses = [((guesses[:, None] - targets) ** 2).mean() for guesses in (np.full(4, 0.5), targets)]
    assert losses == [0.25, 0.5]


def test_the_network_has_96_weights_and_sees_numbers_below_32(library):
    assert repr(train(library, steps=1)) == "Network(weights=96, steps=1)"
    random = Random(0)
    assert {number for _ in range(20) for pair in draw_sums(random) for number in pair} == set(range(32))
    assert (network.BATCH, DIGITS, HIDDEN) == (32, 6, 8)


def test_without_momentum_it_learns_more_slowly(library):
    assert train(library, steps=60, momentum=0).losses[-1] > 10 * train(library, steps=60).losses[-1]


def test_the_first_digit_is_xor_which_no_weighted_sum_can_fit():
    columns = [(0, 0), (0, 1), (1, 0), (1, 1)]
    digits = [to_digits(a + b, 2)[0] for a, b in columns]
    assert digits == [a ^ b for a, b in columns] == [0, 1, 1, 0]
    terms = np.array([(a, b, 1) for a, b in columns])
    best, *_ = np.linalg.lstsq(terms, digits, rcond=None)
    np.testing.assert_allclose(terms @ best, 0.5)


def test_the_broadcast_loss_of_two_perfect_guesses_is_a_half():
    assert ((tensor([[0], [1]]) - tensor([0, 1])) ** 2).mean().item() == 0.5


def test_the_network_is_shown_sums_above_31_though_it_never_adds_such_a_number():
    assert max(a + b for a, b in draw_sums(Random(0))) > 31


def test_the_table_of_operations_is_not_all_that_the_tensors_have():
    assert tensor([[1, 2], [3, 4]]).transpose(0, 1).contiguous().is_contiguous()
