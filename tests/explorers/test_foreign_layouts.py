"""The layout explorer on the layouts and sizes that NumPy and PyTorch allow."""

import tracemalloc
from random import Random

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from support.peers import needs
from support.pictures import cells, live, texts
from tensorkata_course import explore

torch = needs("torch")
pytestmark = pytest.mark.filterwarnings("error")
BUTTONS = ("transpose", "slice", "step", "expand", "unfold", "contiguous")


def grid():
    return np.arange(12).reshape(3, 4)


def drawn(explorer):
    """Each index that is drawn, with its text and its position."""
    return {
        tuple(eval(cell.tip.partition("  →")[0].replace("[()]", "[]"))): (cell.text, cell.links[0])
        for cell in cells(live(explorer))
        if "  →  position" in cell.tip
    }


def assert_shows(explorer, expected):
    stored = {cell.links[0]: cell.text for cell in cells(live(explorer)) if cell.tip.startswith("position")}
    assert not explorer.complaint
    assert f"shape {tuple(expected.shape)} " in repr(explorer)
    for index, (text, position) in drawn(explorer).items():
        assert text == stored.get(position, text) == str(int(expected[index].item()))


SUBJECTS = {
    "reversed": lambda: np.arange(6)[::-1],
    "flipped": lambda: grid()[::-1, 1:][:, ::-1],
    "fortran": lambda: np.asfortranarray(grid()),
    "broadcast": lambda: np.broadcast_to(np.arange(4)[::-1], (3, 4)),
    "windows": lambda: sliding_window_view(np.arange(7), 3)[::-1],
    "buffer": lambda: np.frombuffer(bytes(range(13)), np.uint8, offset=1).reshape(3, 4),
    "unaligned": lambda: np.arange(13, dtype=np.uint8)[1:].view(np.int16),
    "from-torch": lambda: torch.arange(24).view(4, 6)[1:, ::2].numpy(),
    "requires-grad": lambda: torch.arange(12.0, requires_grad=True).view(3, 4)[1:],
    "corner": lambda: torch.arange(2_000_000).view(2000, 1000)[7:9, 5:7],
}


@pytest.mark.parametrize("make", SUBJECTS.values(), ids=SUBJECTS)
def test_the_buttons_give_the_values_that_pytorch_gives(make):
    subject, random = make(), Random(0)
    values = torch.tensor(subject.tolist())
    for _attempt in range(6):
        explorer, has_copied = explore.layout(subject), False
        for _press in range(4):
            name = random.choice([each.name for each in explorer.controls() if each.enabled and each.name in BUTTONS])
            explorer.act(name)
            has_copied |= name == "contiguous"
            assert_shows(explorer, eval(explorer.controls()[-1].value, {"x": values}))
            assert ("A copy" if has_copied else "A view") in repr(explorer)
    assert subject.tolist() == values.tolist()


@pytest.mark.parametrize(
    "typed",
    [
        *("x[::-1]", "x.T.reshape(-1)", "x.reshape(2, 6)", "x.flatten()", "x.ravel()", "x.copy('F')", "x[1, 2]"),
        *("x[[0, 2]]", "x.transpose(0, 1)", "x.transpose()", "x.diagonal()", "x[None].squeeze()", "x.view('uint8')"),
    ],
)
def test_numpy_decides_what_is_a_view_of_an_array(typed):
    explorer = explore.layout(x := grid()[::-1])
    explorer.act("expression", typed)
    expected = eval(typed, {"x": x})
    assert_shows(explorer, expected)
    assert ("A view" if np.shares_memory(expected, x) else "A copy") in repr(explorer)


@pytest.mark.parametrize(
    "typed",
    [
        *("x.view(2, -1)", "x.permute(1, 0)", "x.permute((1, 0))", "x.narrow(-1, -3, 2)", "x.unfold(-2, 2, 1)"),
        *("x.unsqueeze(-1).transpose(0, 2)", "x[:1].expand(2, 5, -1)", "x.as_strided((2, 2), (5, 1), 1)"),
        *("x.clone()", "x[None].flatten(1)", "x.diagonal(dim1=1, dim2=0)", "x.T.contiguous()", "x.contiguous()"),
    ],
)
def test_pytorchs_methods_mean_the_same_on_an_array(typed):
    explorers = explore.layout(grid()), explore.layout(x := torch.tensor(grid()))
    for explorer in explorers:
        explorer.act("expression", typed)
        assert_shows(explorer, eval(typed, {"x": x}))
    assert drawn(explorers[0]) == drawn(explorers[1])
    assert explorers[0].page()["notes"] == explorers[1].page()["notes"]


@pytest.mark.parametrize(
    "typed",
    [
        *("x.as_strided((13,), (1,))", "x.as_strided((2,), (-1,))", "x.T.view(12)", "x.narrow(0, 2, 2)", "x[3]"),
        *("x.expand(10000, 10000, 3, 4)[[0, 1]].expand(10000, -1, -1, -1, -1)[:, [0]]", "x['a']", "x[0, 0].mT.mT[0]"),
    ],
)
@pytest.mark.parametrize("make", [np.array, torch.tensor])
def test_what_the_library_refuses_changes_nothing(make, typed):
    explorer = explore.layout(make(grid()))
    explorer.act("expression", typed)
    assert explorer.complaint
    assert len(explorer.history) == 1


@pytest.mark.parametrize("length", [6, 30, 1000])
def test_a_negative_stride_has_an_arc_and_one_sign(length):
    picture = live(explore.layout(np.arange(length)[::-1]))
    assert "axis 0: -1" in texts(picture)
    assert f"position {length - 1} + 1×(-1) = {length - 2}" in picture


def test_a_reversed_array_has_views_and_does_not_overlap():
    assert "strides (-3, -1)" in repr(explore.view(np.arange(6)[::-1], (2, 3)))
    assert "Elements may share positions." not in texts(live(explore.layout(np.arange(5000)[::-1])))


def test_a_field_of_a_record_is_counted_in_bytes():
    explorer = explore.layout(np.array([(1, 10), (2, 20)], "i1, i4")["f1"])
    assert drawn(explorer) == {(0,): ("10", "p1"), (1,): ("20", "p6")}
    assert "counted in bytes" in repr(explorer)


def test_only_the_cells_that_are_drawn_are_read(tmp_path):
    np.memmap(tmp_path / "data", np.int8, "w+", shape=(4000, 4000))[-1, -1] = 7
    x = np.memmap(tmp_path / "data", np.int8, "r", shape=(4000, 4000))[::-1]
    tracemalloc.start()
    explorers = explore.layout(x), explore.view(x, -1), explore.broadcast(x, x)
    assert all(explorer.picture() for explorer in explorers)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < x.nbytes / 2
    assert drawn(explorers[0])[0, 3999] == ("7", "p15999999")


@pytest.mark.parametrize("device", ["cpu", "meta"])
def test_a_batch_of_images_takes_every_button(device):
    explorer = explore.layout(torch.zeros(64, 3, 224, 224, device=device))
    for name in ("transpose", "contiguous", "slice", "step", "expand", "unfold", "undo", "reset"):
        explorer.act(name)
        assert not explorer.complaint
        assert {text for text, _position in drawn(explorer).values()} == {"0" if device == "cpu" else "·"}
