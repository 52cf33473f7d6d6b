"""The layout, view and broadcasting explorers, against NumPy and the library."""

import re
from itertools import product
from math import prod
from random import Random

import numpy as np
import pytest

import tensorkata as tk
from support.peers import needs
from support.pictures import cells, live, texts
from tensorkata_course import explore
from tensorkata_course.errors import UserError
from tensorkata_course.explorers.subjects import Strided
from tensorkata_course.explorers.tensor_display import tensor_html
from tensorkata_course.explorers.view_model import attempt_view
from tensorkata_course.toolbox.layouts import factorisations, random_layout, small_shapes


def grid():
    return tk.arange(12).view(3, 4)


@pytest.mark.parametrize(
    ("button", "layout"),
    [
        ("transpose", "shape (4, 3)   strides (1, 4)   offset 0"),
        ("slice", "shape (2, 4)   strides (4, 1)   offset 4"),
        ("step", "shape (3, 2)   strides (4, 2)   offset 0"),
        ("expand", "shape (2, 3, 4)   strides (0, 4, 1)   offset 0"),
        ("unfold", "shape (3, 3, 2)   strides (4, 1, 1)   offset 0"),
    ],
)
def test_each_button_makes_a_view_that_can_be_undone(button, layout):
    explorer = explore.layout(grid())
    before = repr(explorer)
    explorer.act(button)
    assert layout in repr(explorer)
    assert "A view" in repr(explorer)
    explorer.act("undo")
    assert repr(explorer) == before


def test_contiguous_is_called_a_copy():
    explorer = explore.layout(grid().t())
    explorer.act("contiguous")
    assert "strides (3, 1)" in repr(explorer)
    assert "A copy" in repr(explorer)


def test_cells_are_linked_to_their_positions_and_shared_and_skipped_ones_stand_out():
    picture = live(explore.layout(tk.arange(7)[1:5].unfold(0, 3, 1)))
    linked = [cell for cell in cells(picture) if cell.links]
    assert len(linked) == 6 + 7
    assert all(cell.links == [f"p{cell.text}"] for cell in linked)
    assert {cell.text for cell in linked if "shared" in cell.styles} == {"2", "3"}
    assert {cell.text for cell in linked if "ghost" in cell.styles} == {"0", "5", "6"}


@pytest.mark.parametrize(
    ("typed", "complaint"),
    [
        ("x.t().view(12)", "view size is not compatible"),
        ("x[5]", "out of bounds"),
        ("x.t(", "Write `x`"),
        ("", "Write `x`"),
        ("x.zero_()", "Write `x`"),
        ("x.view(len(x))", "Write `x`"),
        ("x" + ".T" * 1000, "Write `x`"),
        ("x[[0, 5]]", "out of bounds"),
        ("x.expand(1000000, 1000000, 3, 4).contiguous()", "would copy more than"),
    ],
)
def test_a_bad_expression_gets_a_message_and_changes_nothing(typed, complaint):
    explorer = explore.layout(grid())
    picture = live(explorer)
    explorer.act("expression", typed)
    assert complaint in explorer.complaint
    assert explorer.page()["complaint"]
    assert live(explorer) == picture


def test_arrays_and_pytorch_tensors_keep_their_layout():
    torch = needs("torch")
    ours = repr(explore.layout(grid()[1:, 1::2].t()))
    assert repr(explore.layout(np.arange(12).reshape(3, 4)[1:, 1::2].T)) == ours
    assert repr(explore.layout(torch.arange(12.0, requires_grad=True).view(3, 4)[1:, 1::2].t())) == ours


ODD_TENSORS = {
    "scalar": tk.tensor(1.5),
    "empty": tk.zeros(0, 3),
    "empty-and-long": tk.zeros(10**9, 0),
    "not-finite": tk.tensor([float("nan"), float("inf"), -0.0, 1e-30]),
    "mask": tk.tensor([[True], [False]]),
    "deep": tk.zeros(*[1, 2] * 5),
    "large": tk.zeros(64, 3, 50, 50).permute(0, 2, 3, 1),
    "vast": tk.zeros(1).expand(10**6, 10**6),
}


@pytest.mark.parametrize("tensor", ODD_TENSORS.values(), ids=ODD_TENSORS)
def test_odd_and_large_tensors_give_small_pictures(tensor):
    for explorer in (explore.layout(tensor), explore.view(tensor, -1), explore.broadcast(tensor, tensor, True)):
        for control in explorer.controls():
            assert len(cells(live(explorer))) < 400
            explorer.act(control.name, control.value)
        assert texts(explorer.picture())
    assert len(tensor_html(tensor) or "") < 4000


@pytest.mark.parametrize("subject", [[1, 2], None, np.zeros(2, [])], ids=repr)
def test_what_cannot_be_laid_out_is_refused_in_one_line(subject):
    with pytest.raises(UserError, match=r"Expected a dense tensor|cannot be drawn"):
        explore.layout(subject)


def test_a_view_is_refused_when_numpy_must_copy_and_the_break_is_real():
    random, breaks = Random(0), 0
    for _attempt in range(150):
        shape, strides = random_layout(random, random.randint(1, 4))
        array = np.lib.stride_tricks.as_strided(np.arange(100_000), shape, [8 * stride for stride in strides])
        for new_shape in random.choices(list(factorisations(prod(shape), random.randint(1, 3))), k=3):
            attempt, positions = attempt_view(Strided(shape, strides), new_shape), array.reshape(new_shape)
            assert (attempt.broken is None) == np.shares_memory(positions, array)
            if broken := attempt.broken:
                breaks += 1
                jumps = set()
                for start, end in (broken.usual, broken.odd):
                    step = np.subtract(np.unravel_index(end, new_shape), np.unravel_index(start, new_shape))
                    assert step.tolist() == [axis == broken.axis for axis in range(len(new_shape))]
                    assert attempt.jump((start, end)) == positions.flat[end] - positions.flat[start]
                    jumps.add(attempt.jump((start, end)))
                assert len(jumps) == 2
    assert breaks > 100


def test_the_break_is_marked_even_in_a_large_tensor():
    picture = live(explore.view(tk.arange(40_000).view(200, 200).t(), -1))
    assert [cell.text for cell in cells(picture, "bad")] == ["39800", "1"]
    assert "✗ -39799" in texts(picture)


@pytest.mark.parametrize(
    "typed", ["(2, 3, 2)", "2 3 2", "[2,3,-1]", "2x3x2", "（２、３、２）", "torch.Size([2, 3, 2])"]
)
def test_a_shape_can_be_typed_in_any_usual_way(typed):
    explorer = explore.view(tk.arange(12).view(2, 6).t(), 12)
    explorer.act("shape", typed)
    assert "✓ A view exists: shape (2, 3, 2), strides (3, 1, 6)." in repr(explorer)


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("5", "room for 5"),
        ("5, -1", "not a multiple of 5"),
        ("-1, -1", "Only one size"),
        ("-2", "only negative size"),
        ("2.5", "is not a shape"),
        ("9" * 40, "is not a shape"),
        ("1," * 40, "is not a shape"),
    ],
)
def test_an_impossible_shape_is_explained(typed, said):
    explorer = explore.view(grid(), 12)
    explorer.act("shape", typed)
    assert said in repr(explorer)


def test_typed_text_stays_text():
    explorer = explore.view(grid(), 12)
    explorer.act("shape", "<b>2</b>")
    assert "&lt;b&gt;2" in explorer.page()["complaint"]


def test_broadcast_verdicts_are_numpys():
    for a, b in product(small_shapes((0, 1, 2), (0, 1, 3)), repeat=2):
        try:
            verdict = f"✓ The result has shape {np.broadcast_shapes(a, b)}."
        except ValueError:
            verdict = "✗ No broadcast"
        assert verdict in repr(explore.broadcast(a, b))


def test_stretched_cells_are_ghosts_and_the_sum_is_shown():
    picture = live(explore.broadcast(tk.tensor([1, 2, 3]), np.array([[10], [20]])))
    assert [cell.text for cell in cells(picture, "ghost") if cell.links] == ["1", "2", "3", "10", "10", "20", "20"]
    assert [cell.text for cell in cells(picture, "good") if cell.links] == ["11", "12", "13", "21", "22", "23"]


def test_only_the_clashing_axis_is_marked():
    assert [cell.text for cell in cells(live(explore.broadcast((5, 2, 3), (1, 4))), "bad")] == ["3", "4", "✗"]


def test_the_gradients_drawn_are_the_librarys():
    a, b = tk.zeros(2, 1, 4, requires_grad=True), tk.zeros(3, 1, requires_grad=True)
    (a + b).sum().backward()
    explorer = explore.broadcast(a.shape, b.shape, backward=True)
    for name, tensor in {"a": a, "b": b}.items():
        drawn = [float(cell.text) for cell in cells(live(explorer)) if cell.tip.startswith(f"{name}.grad")]
        assert drawn == tensor.grad.flatten().tolist()
    assert "summed over axes -3, -1, back to shape (3, 1)" in repr(explorer)


def test_a_tensor_is_shown_as_a_table_with_its_layout():
    html = tensor_html(tk.tensor([[0.0, 1.5], [2.0, 0.12345]], requires_grad=True).t())
    assert re.findall("<td>(.*?)</td>", html) == ["0.", "2.", "1.5", "0.1235"]
    assert "shape (2, 2) · strides (1, 2) · offset 0 · tk.float32 · creator=&lt;" in html
