"""The heads explorer draws what the two splits really give."""

from itertools import product

import numpy as np
import pytest

import tensorkata as tk
from support.peers import needs
from support.pictures import cells, live, texts
from tensorkata_course import explore
from tensorkata_course.errors import UserError
from tensorkata_course.explorers.drawing import PHONE_WIDTH, using_page_width
from tensorkata_course.language import using_language


def numbers(explorer, style="cell"):
    return [int(cell.text) for cell in cells(live(explorer), style)]


@pytest.mark.parametrize(("time", "count", "size"), list(product((1, 3, 4), (1, 2, 3), (1, 2))))
def test_the_cells_are_those_of_the_real_splits(time, count, size):
    x = tk.arange(2 * time * count * size).view(2, time, -1)
    explorer = explore.heads(x, count)
    explorer.act("sample", 1)
    right, wrong = x.view(2, time, count, size).transpose(1, 2), x.view(2, count, time, size)
    assert numbers(explorer) == [number for each in (x, right, wrong) for number in each[1].flatten().tolist()]
    assert ("the two ways agree" in repr(explorer)) == tk.equal(right, wrong)


def test_the_mask_marks_the_later_tokens_that_get_through():
    explorer = explore.heads(10 * tk.arange(6)[:, None] + tk.arange(4), 2)
    assert not numbers(explorer, "bad") and not numbers(explorer, "faint")
    explorer.act("row", 2)
    assert numbers(explorer, "bad") == [30, 31, 32, 33, 40, 41]
    assert len(numbers(explorer, "faint")) == 24 and "reach token 4" in repr(explorer)
    explorer.act("row", 99)
    assert not numbers(explorer, "bad") and "none of those rows" in repr(explorer)
    explorer.act("mask", False)
    assert "mask" not in repr(explorer)


def test_arrays_and_pytorch_tensors_look_like_ours():
    torch = needs("torch")
    array = np.arange(12.0).reshape(3, 4)
    for other in (array, torch.tensor(array, requires_grad=True)):
        assert live(explore.heads(other, 2)) == live(explore.heads(tk.tensor(array), 2))
    assert repr(explore.heads(torch.Size([3, 4]), 2)) == repr(explore.heads(array, 2))


def test_it_says_when_view_alone_would_raise():
    x = tk.zeros(4, 6).t()
    with pytest.raises(RuntimeError):
        x.view(2, 6, 2)
    assert "raises an error" in repr(explore.heads(x, 2))
    assert "raises an error" not in repr(explore.heads(x.contiguous(), 2))


def test_a_refused_count_leaves_the_picture():
    explorer = explore.heads((4, 6), 2)
    for text in ("4", "0", "two", ""):
        explorer.act("count", text)
        assert explorer.complaint and explorer.count == 2
    explorer.act("count", "３")
    assert "By view alone: head 0 holds tokens 0 0 0 1; head 1 holds tokens 1 1 2 2" in repr(explorer)


@pytest.mark.parametrize(
    ("tensor", "count"), [((4,), 2), ((1, 2, 3, 4), 2), ((4, -4), 2), ("x", 2), (None, 2), ((4, 4), 2.0), ((4, 4), 3)]
)
def test_bad_input_gets_one_line(tensor, count):
    with pytest.raises(UserError):
        explore.heads(tensor, count)


@pytest.mark.parametrize("shape", [(0, 4), (4, 0), (0, 4, 4)])
def test_an_empty_tensor_is_drawn_as_such(shape):
    explorer = explore.heads(tk.zeros(shape), 2)
    explorer.act("row", 1)
    assert texts(live(explorer)) == ["no elements"]


@pytest.mark.parametrize("language", ["en", "ja", "ru"])
@pytest.mark.parametrize("tensor", [(64, 10**6, 768), np.full((9, 24), -0.0001234)], ids=["huge", "wide numbers"])
def test_any_tensor_fits_a_phone(tensor, language):
    with using_language(language), using_page_width(PHONE_WIDTH):
        assert explore.heads(tensor, 12).scene().drawing.width <= PHONE_WIDTH


def test_a_float_count_is_shown_as_a_float():
    with pytest.raises(UserError, match=r"not 2\.0\."):
        explore.heads((3, 4), 4 / 2)
