import operator

import numpy as np
import pytest

import tensorkata as tk
from support.peers import needs
from support.pictures import at_end, cells, live, texts
from tensorkata_course import explore
from tensorkata_course.errors import UserError


def spell(carry, x):
    return 10 * carry + x


def outputs(explorer):
    return [cell.text for cell in cells(live(explorer)) if cell.tip.startswith("outputs")]


@pytest.mark.parametrize("make", [list, tk.tensor, np.array])
@pytest.mark.parametrize("initializer", [None, 0, 9])
@pytest.mark.parametrize("reverse", [False, True])
def test_the_outputs_are_those_of_the_scan(make, initializer, reverse):
    explorer = at_end(explore.scan(spell, make([1, 2, 3]), initializer, reverse))
    assert outputs(explorer) == list(map(str, tk.scan_list(spell, [1, 2, 3], initializer, reverse)))


def test_each_step_adds_one_output_and_the_direction_can_be_switched():
    explorer = explore.scan(spell, [1, 2, 3], 9)
    assert outputs(explorer) == []
    explorer.act("next")
    assert outputs(explorer) == ["91"]
    assert "step 1 of 3" in repr(explorer)
    explorer.act("reverse", True)
    explorer.act("next")
    assert outputs(explorer) == ["93"]


def test_a_changed_structure_is_drawn_beside_the_carry():
    x = np.arange(5, dtype=np.float32).reshape(5, 1)
    explorer = explore.scan(lambda total, pair: total + pair[0] * pair[1], (x, x))
    assert [cell.text for cell in cells(live(explorer), "bad")] == ["✗", "✗ tuple ×2", "✗ tensor (2, 1)"]
    assert "don't have the same nested structure" in repr(explorer)


def test_only_the_leaf_that_changes_shape_is_marked():
    start = {"count": 0, "sum": 0.0}
    explorer = explore.scan(lambda c, x: {"count": c["count"] + 1, "sum": c["sum"] + x}, tk.ones(3, 2), start)
    assert [cell.text for cell in cells(live(explorer), "bad")][1:] == ["✗ 'sum': tensor ()", "✗ 'sum': tensor (2,)"]


def test_a_step_that_raises_is_shown_where_it_does():
    explorer = explore.scan(operator.truediv, [8, 2, 0, 1])
    assert outputs(explorer) == ["8", "4"]
    assert "ZeroDivisionError" in repr(explorer)


def test_a_carry_that_is_changed_later_is_shown_as_it_was():
    explorer = explore.scan(lambda seen, x: seen.append(x) or seen, "ab", [])
    explorer.act("reverse", True)
    assert outputs(at_end(explorer)) == ["['b', 'a']", "['b']"]


@pytest.mark.parametrize("elems", [[], 3, None, {}, tk.tensor(1), (tk.ones(2), tk.ones(3)), (tk.ones(2), 1)], ids=repr)
def test_inputs_that_cannot_be_scanned_get_a_message_in_the_picture(elems):
    explorer = explore.scan(spell, elems)
    assert "tkx-bad" in explorer.page()["notes"]
    assert texts(explorer.picture())


def test_a_long_scan_keeps_the_current_step_in_view_and_a_longer_one_is_refused():
    explorer = explore.scan(operator.add, range(1000))
    explorer.act("step", 500)
    assert outputs(explorer)[-1] == str(sum(range(501)))
    assert len(cells(live(explorer))) < 50
    with pytest.raises(UserError, match="At most 1000"):
        explore.scan(operator.add, range(10**12))


@pytest.mark.parametrize(("length", "rounds", "work"), [(1, 0, 0), (2, 1, 1), (5, 3, 8), (8, 3, 17), (100, 7, 573)])
def test_depth_is_linear_beside_logarithmic(length, rounds, work):
    explorer = explore.scan_depth(length)
    assert f"  scan: rounds: {length - 1}, combinations: {length - 1}" in repr(explorer)
    assert f"associative_scan: rounds: {rounds}, combinations: {work}" in repr(explorer)


def test_both_networks_finish_every_prefix():
    assert [cell.text for cell in cells(live(explore.scan_depth(4)), "good")] == ["0–1", "0–2", "0–3"] * 2


@pytest.mark.parametrize("typed", ["0", "-1", "many", "99999"])
def test_a_bad_length_gets_a_message(typed):
    explorer = explore.scan_depth(4)
    explorer.act("length", typed)
    assert "from 1 to 1024" in explorer.complaint
    assert explorer.length == 4


def test_our_operations_refuse_a_pytorch_tensor_by_name():
    foreign = needs("torch").arange(3)
    for mix in (tk.tanh, lambda x: tk.stack([x]), lambda x: tk.scan(operator.add, x)):
        with pytest.raises(TypeError, match=r"torch\.Tensor"):
            mix(foreign)
