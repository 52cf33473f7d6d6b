"""The softmax explorer shows what the scores' own library computes."""

import re
from random import Random

import numpy as np
import pytest

import tensorkata as tk
from support.peers import needs
from support.pictures import cells, live
from tensorkata_course import explore
from tensorkata_course.errors import UserError
from tensorkata_course.explorers.drawing import PAGE_WIDTH, PHONE_WIDTH

TABLE = [[1.0, 2.0, 3.0], [101.0, 102.0, 103.0]]
INF = float("inf")


@pytest.fixture(params=["tensorkata", "torch", "numpy"])
def make(request):
    if request.param == "numpy":
        return lambda values: np.array(values, np.float32)
    return needs(request.param).tensor


def said(explorer, step=5):
    explorer.act("step", step)
    return repr(explorer)


def texts_of(explorer, style):
    return [cell.text for cell in cells(live(explorer), style)]


def test_the_shifted_result_is_pytorchs_softmax(make):
    torch, random = needs("torch"), Random(14)
    for _ in range(12):
        shape = [random.randint(1, 4) for _axis in range(random.randint(1, 4))]
        values = np.reshape([random.uniform(-3, 3) + random.choice((0, 0, 500)) for _at in np.ndindex(*shape)], shape)
        dim = random.randrange(-len(shape), len(shape))
        result = explore.softmax(make(values.tolist()), dim).worked.stable["result"]
        assert np.allclose(result, torch.tensor(values.tolist()).softmax(dim), atol=1e-6)


def test_overflow_is_followed_from_exp_to_nan(make):
    explorer = explore.softmax(make(TABLE))
    assert texts_of(explorer, "bad") == ["inf"] * 4 + ["nan"] * 3 + [""]  # the last is the legend's
    assert "inf / inf gives nan in 3 of 6 places" in said(explorer)
    assert "the sum is inf in 1 of 2 groups" in said(explorer, 4)
    assert "overflows to inf in 3 of 6 places" in said(explorer, 3)
    assert "the shape (2, 1)" in said(explorer, 1)
    assert "`dim=-1` is axis 1" in said(explorer, 0)


def test_later_stages_are_empty_until_they_are_reached():
    explorer = explore.softmax(tk.tensor(TABLE))
    explorer.act("step", 1)
    assert [text for text in texts_of(explorer, "cell") if text] == [
        *["1", "2", "3", "101", "102", "103"] * 2,
        "3",
        "103",
    ]


def test_adding_a_number_moves_only_the_plain_formula():
    explorer = explore.softmax(tk.tensor(TABLE))
    before = explorer.worked.stable["result"]
    explorer.act("added", "－５０")
    assert "the plain formula gives the same result" in said(explorer)
    explorer.act("less")
    assert "Added to every score: -150" in said(explorer)
    assert "0 / 0 gives nan in 3 of 6 places" in said(explorer)
    assert texts_of(explorer, "waits") == ["0", "0", "0", ""]
    assert np.array_equal(explorer.worked.stable["result"], before)
    explorer.act("added", "1e10")
    assert "The addition itself changed" in said(explorer)


def test_dim_chooses_the_groups():
    explorer = explore.softmax(tk.tensor(TABLE))
    assert [cell.links for cell in cells(live(explorer))[:6]] == [["g0"]] * 3 + [["g1"]] * 3
    explorer.act("dim", "0")
    assert [cell.links for cell in cells(live(explorer))[:6]] == [["g0"], ["g1"], ["g2"]] * 2


@pytest.mark.parametrize(
    ("scores", "words"),
    [
        ([88.0, 88.0, 88.0], "a wrong number in 3 of 3 places"),
        ([-99.0, -98.0, -97.0], "nearly right"),
        ([-INF, -INF], "nothing but -inf"),
        ([INF, 0.0], "No shift can mend that"),
        ([float("nan"), 0.0], "No shift can mend that"),
        ([-INF, 0.0], "add up to 1"),
        ([1, 2], "[0.2689, 0.7311]"),
        ([True, False], "[0.7311, 0.2689]"),
        (tk.zeros(2, 0), "no elements"),
        (np.array([100.0, 100.0]), "gives the same result"),
        (np.array([12, 12], np.float16), "inf / inf"),
        (np.zeros(70_000, np.float16), "overflows even with the shift"),
        (tk.zeros(1, 1).expand(10**9, 1000), "only its first part"),
    ],
)
def test_odd_scores(scores, words):
    assert words in said(explore.softmax(scores))


@pytest.mark.parametrize(
    ("scores", "dim", "words"),
    [
        (TABLE, 2, "from -2 to 1, but got 2"),
        (TABLE, 0.5, "but got 0.5"),
        (tk.tensor(1.0), -1, "a single number has none"),
        ([[1.0], [2.0, 3.0]], -1, "cannot be used"),
        (np.array([1j]), -1, "complex128"),
        ("scores", -1, "but got str"),
        (tk.zeros(1).expand(10**9), -1, "too long"),
    ],
)
def test_bad_input_is_refused(scores, dim, words):
    with pytest.raises(UserError, match=words):
        explore.softmax(scores, dim)


@pytest.mark.parametrize(("control", "text"), [("dim", "-3"), ("dim", "last"), ("added", "inf"), ("added", "1,000")])
def test_a_refused_control_changes_nothing(control, text):
    explorer = explore.softmax(tk.tensor(TABLE))
    before = live(explorer)
    explorer.act(control, text)
    assert explorer.complaint
    assert live(explorer) == before


def test_pytorchs_other_tensors():
    torch = needs("torch")
    assert "inf / inf" in said(explore.softmax(torch.tensor(TABLE, dtype=torch.bfloat16, requires_grad=True)))
    for scores in (torch.zeros(2, device="meta"), torch.eye(2).to_sparse(), torch.tensor([1j])):
        with pytest.raises(UserError):
            explore.softmax(scores)


@pytest.mark.parametrize(("is_narrow", "room"), [(False, PAGE_WIDTH), (True, PHONE_WIDTH)])
def test_a_large_tensor_fits_the_page_and_shows_where_it_fails(is_narrow, room):
    scores = np.linspace(60, 80, 5 * 9 * 40, dtype=np.float32).reshape(5, 9, 40)
    scores[3, 6, 17] = 500
    explorer = explore.softmax(scores)
    explorer.is_narrow = is_narrow
    assert "exp / sum [3, 6, 17]: nan" in [cell.tip for cell in cells(live(explorer), "bad")]
    assert int(re.search(r'width="(\d+)"', live(explorer))[1]) <= room + 6
