"""What the transformer learns with a right split and with a wrong one, as lesson 16 tells it."""

import math
import re
from random import Random
from xml.etree import ElementTree

import pytest

from tensorkata_course.errors import UserError
from tensorkata_course.training import curve
from tensorkata_course.transformer import compare, network, picture, task, train
from tensorkata_course.transformer.task import DIGITS, TIME


def test_the_right_model_reverses_unseen_digits(model):
    assert model.losses[0] == pytest.approx(math.log(10), abs=0.2) and model.losses[-1] < 0.001
    assert model.score == 1
    assert model.reverse("123456") == "654321"
    assert repr(model).startswith("✓") and "After `271803=` it writes `308172`" in repr(model)


def test_its_heads_look_back_along_the_question_and_never_ahead(model):
    attention = model.attention()
    assert not attention.triu(1).any()
    assert attention[:, DIGITS:].argmax(-1).tolist() == [[5, 4, 3, 2, 1, 0]] * 2
    assert "#e0533d" not in model.card().parts[-1].html


def test_a_wrong_split_has_a_low_loss_and_cannot_write(spoiled):
    assert spoiled.losses[-1] < 0.002
    assert "as in training: 200 of 200" in repr(spoiled)
    assert spoiled.score < 0.03 and repr(spoiled).startswith("✗")


def test_it_copies_the_digit_that_it_should_guess(spoiled):
    holders = picture.sources(spoiled._parts)
    assert holders == [[row // 2 for row in range(TIME)], [DIGITS + row // 2 for row in range(TIME)]]
    looks_at = [holders[1][column] for column in spoiled.attention()[1].argmax(-1).tolist()]
    assert sum(looks_at[row] == row + 1 for row in range(DIGITS, TIME)) >= 3
    assert "#e0533d" in spoiled.card().parts[-1].html


def test_a_wrong_merge_stops_the_leak_and_hides_the_question(answers, by_view):
    def merge_by_reshape(heads):
        return heads.reshape(heads.shape[0], heads.shape[2], -1)

    blind = train(by_view, merge_by_reshape, answers["causal_weights"], unchecked=["split_heads", "merge_heads"])
    assert blind.losses[-1] == pytest.approx(math.log(10), abs=0.1) and blind.score == 0
    assert picture.destinations(blind._parts) == picture.sources(blind._parts)


def shown(trained):
    return curve._text(trained.losses, 150, 1), curve._svg(trained.losses, 150, "", 1), trained._repr_html_()


def test_other_right_answers_and_other_rounding_show_the_same(model, spoiled, other_answers, by_view, monkeypatch):
    first_weights = network.first_weights

    def nudged(random):
        return {name: array * (1 + 1e-13) for name, array in first_weights(random).items()}

    monkeypatch.setattr(network, "first_weights", nudged)
    assert shown(train(**other_answers)) == shown(model)
    assert shown(train(**other_answers | {"split_heads": by_view}, unchecked="split_heads")) == shown(spoiled)


def test_training_never_draws_a_test_question():
    assert len(set(task.unseen())) == 200
    assert not set(task.draw_batch(Random("unseen"), 300)) & set(task.unseen())


def test_compare_shows_every_head_of_both(model, spoiled):
    both = compare(model, spoiled)
    assert repr(both) == f"{model!r}\n{spoiled!r}" and "split_by_view" in repr(both)
    pictures = [ElementTree.fromstring(svg) for svg in re.findall("<svg.*?</svg>", both._repr_html_())]
    assert [svg.get("aria-label") for svg in pictures] == ["Head 0", "Head 1"] * 2
    with pytest.raises(UserError, match="Run the cells that train them"):
        compare(None, spoiled)


@pytest.mark.parametrize("digits", [123456, "12345", "1234567", "12345=", "１２３４５６", None])
def test_reverse_takes_six_digits(model, digits):
    with pytest.raises(UserError, match="six digits"):
        model.reverse(digits)
