"""The indexing explorer shows what each library really picks, copies and sends back."""

import numpy as np
import pytest

import tensorkata as tk
from support.peers import needs
from support.pictures import cells, live, texts
from tensorkata_course import explore
from tensorkata_course.errors import UserError
from tensorkata_course.explorers.drawing import PHONE_WIDTH
from tensorkata_course.language import using_language

KEYS = [
    *("1", "::2", "1:, None, ...", "()", "1, 2, 3", "[1, 0, 1]", "[]", ":, [2, 0]", "[0, -1], [1, 1]", "True"),
    *("[[0], [1]], [2, 2, 0]", "[0, 1], :, [3, 3]", "0, :, [0, 1, 1]", "..., [0, 0]", "x > 25", "x > 99"),
    *("(x % 5 == 0) | ~(x < 30)", "x[:, 0, 0] > 10", ":, [True, False, True]", "arange(2)[:, None], arange(3)"),
    *("tensor([[0, 1], [1, 1]])", "tensor(1)", "-1, tensor([2, 2]), 1:3"),
]


@pytest.fixture(params=["tensorkata", "torch", "numpy"])
def lib(request):
    return needs(request.param)


def cube(lib):
    """Not contiguous, so that reading order and storage differ."""
    stored = (lib.arange(24) + 10).reshape(2, 4, 3)
    return stored.swapaxes(1, 2) if lib is np else stored.transpose(1, 2)


def really(lib, x, key):
    return eval(f"x[{key}]", {"x": x, "arange": lib.arange, "tensor": np.array if lib is np else lib.tensor})


def drawn(explorer, start):
    return [cell for cell in cells(live(explorer)) if cell.tip.startswith(start)]


def numbers(explorer, start):
    return [float(cell.text) for cell in drawn(explorer, start)]


@pytest.mark.parametrize("key", KEYS)
def test_each_element_and_its_origin_are_the_librarys(lib, key):
    x = cube(lib)
    explorer, result = explore.index(x, key), really(lib, x, key)
    assert explorer.picks.positions.shape == tuple(result.shape)
    assert numbers(explorer, "result") == result.flatten().tolist()
    originals = {cell.links[0]: cell.text for cell in drawn(explorer, "x[")}
    assert all(originals[cell.links[1]] == cell.text for cell in drawn(explorer, "result"))
    if result.flatten().tolist():
        assert ("A view" in repr(explorer)) == np.shares_memory(np.asarray(result), np.asarray(x))


@pytest.mark.parametrize("library", ["tensorkata", "torch"])
def test_the_gradients_are_those_of_backward(library):
    lib = needs(library)
    for key in KEYS:
        x = cube(lib).float().requires_grad_()
        explorer, result = explore.index(x, key, backward=True), really(lib, x, key)
        assert x.grad is None
        result.backward(lib.tensor(numbers(explorer, "grad")).view(result.shape))
        assert numbers(explorer, "x.grad") == x.grad.flatten().tolist(), key


def test_a_key_from_any_library_is_written_out_so_that_it_can_be_typed_again(lib):
    x, torch = cube(lib), needs("torch")
    keys = [np.s_[1:, ::2], (0,), [1, 1], tk.tensor([[0], [1]]), (..., torch.tensor([3, 0])), np.int64(1), x > 12]
    for key in [*keys, (None, np.zeros(20, int)), range(2), tk.tensor([], dtype=tk.int64)]:
        explorer = explore.index(x, key)
        before = repr(explorer)
        explorer.act("mask")
        assert repr(explorer) != before
        explorer.act("reset")
        assert repr(explorer) == before


def test_repeats_are_marked_and_their_sum_is_spelled():
    explorer = explore.index(tk.tensor([5, 6, 7]), [2, 0, 2])
    assert [cell.text for cell in cells(live(explorer), "shared") if cell.tip] == ["7"]
    assert "`x[2]` is picked more than once" in repr(explorer) and "not evenly spaced" in repr(explorer)
    explorer.act("backward", True)
    assert "1 + 3 = 4" in repr(explorer) and "1+3" in texts(live(explorer))
    assert [cell.tip for cell in drawn(explorer, "x.grad")][1:] == [
        "x.grad[1]  =  0",
        "x.grad[2]  =  grad[0] + grad[2]",
    ]


def test_spacing_is_judged_in_the_storage():
    x = tk.arange(6).view(2, 3)
    assert "happen to be evenly spaced" in repr(explore.index(x, "x >= 0"))
    assert "not evenly spaced" in repr(explore.index(x.t(), "x >= 0"))
    assert "evenly spaced" not in repr(explore.index(x, [1, 0]))


@pytest.mark.parametrize(
    ("typed", "complaint"),
    [
        ("[0, 5]", "out of bounds"),
        ("[0, 1], [0, 1, 2]", "could not be broadcast"),
        ("[True, False, True]", "does not match"),
        ("1 % 0", "ZeroDivisionError"),
        ("arange(2000)[:, None] % 2, arange(2000) % 3", "too large"),
        *((text, "between the brackets") for text in ["", "y", "'a'", "print(1)", "0][1", "x[0][1]", "0," * 200]),
    ],
)
def test_a_bad_key_is_refused_and_changes_nothing(typed, complaint):
    explorer = explore.index(tk.arange(6).view(2, 3), [1, 1])
    before = live(explorer)
    explorer.act("key", typed)
    assert complaint in explorer.complaint and live(explorer) == before
    with pytest.raises(UserError, match=complaint):
        explore.index(tk.arange(6).view(2, 3), typed)


@pytest.mark.parametrize("typed", ["x[:, [0,2]]", "：、［０，２］"])
def test_other_ways_to_type_a_key(typed):
    assert explore.index(tk.zeros(2, 3), typed).text == ":, [0, 2]"


@pytest.mark.parametrize(("tensor", "key"), [([1, 2], 0), (tk.zeros(3), {}), (tk.zeros(1).expand(10**9), 0)])
def test_bad_arguments_are_refused(tensor, key):
    with pytest.raises(UserError):
        explore.index(tensor, key)


def test_a_large_table_is_drawn_with_gaps():
    explorer = explore.index(tk.zeros(1).expand(50_000, 768), tk.zeros(4, 8, dtype=tk.int64), backward=True)
    assert len(cells(live(explorer))) < 120
    assert numbers(explorer, "x.grad")[0] == sum(1 + 768 * use for use in range(32))


@pytest.mark.parametrize("language", ["en", "ja", "ru"])
@pytest.mark.parametrize("x", [tk.tensor(2.5), tk.zeros(0, 3), tk.arange(12).view(3, 4) / 3, np.array([True, False])])
def test_every_button_works_and_fits_a_phone(x, language):
    with using_language(language):
        explorer = explore.index(x, ...)
    explorer.is_narrow = True
    for name in ["slice", "list", "pairs", "mask", "reset"]:
        for backward in (False, True):
            explorer.act("backward", backward)
            explorer.act(name)
            assert not explorer.complaint
            assert int(live(explorer).split(' width="')[1].split('"')[0]) <= PHONE_WIDTH + 6
