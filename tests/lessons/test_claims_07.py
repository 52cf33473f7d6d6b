"""What lesson 7 says about Python, NumPy, PyTorch and the library's own messages."""

from itertools import accumulate

import numpy as np
import pytest

import tensorkata as tk
from support.peers import needs
from tensorkata_course.build.proofs import answer_from
from tensorkata_course.sources.catalogue import find_lesson

COLUMN = np.arange(5, dtype=np.float32).reshape(5, 1)
SUMS = [[0], [1], [3], [6], [10]]


def test_the_first_element_skips_the_step():
    def add_square(total, x):
        return total + x * x

    assert tk.scan(add_square, tk.arange(5)).tolist() == [0, 1, 5, 14, 30]
    assert tk.scan(add_square, tk.tensor([3, 4])).tolist() == [3, 19]
    assert tk.scan(add_square, tk.tensor([3, 4]), 0).tolist() == [9, 25]


def test_the_shape_error_is_quoted_as_printed():
    with pytest.raises(ValueError) as caught:
        tk.scan(tk.add, COLUMN, 0.0)
    first_sentence = str(caught.value).partition(". ")[0]
    assert f"ValueError: {first_sentence}." in find_lesson("07").text("shape-explained", "en")


def test_accumulate_is_a_scan_that_outputs_its_initial_value():
    assert list(accumulate([3, 1, 4])) == [3, 4, 8]
    assert list(accumulate([3, 1, 4], max)) == tk.scan_list(max, [3, 1, 4])
    assert list(accumulate([3, 1, 4], max, initial=0)) == [0, *tk.scan_list(max, [3, 1, 4], 0)]


def test_numpy_scans_with_its_own_operations():
    assert np.cumsum(COLUMN, axis=0).tolist() == tk.scan(tk.add, COLUMN).tolist() == SUMS
    assert np.maximum.accumulate(np.array([3, 1, 4])).tolist() == [3, 3, 4]


def test_an_array_compared_with_none_is_no_condition():
    with pytest.raises(ValueError, match="ambiguous"):
        bool(np.array([10, 20]) == None)  # noqa: E711


def test_pytorch_has_cumsum_and_a_loop_for_the_rest():
    torch = needs("torch")
    x = torch.from_numpy(COLUMN)
    assert torch.cumsum(x, dim=0).tolist() == SUMS
    assert torch.stack(tk.scan_list(torch.add, list(x))).tolist() == SUMS


def test_the_formulas_for_the_moving_average_and_the_discounted_return():
    lesson, x, w, gamma = find_lesson("07"), [8.0, 4.0, 15.0, -2.0], 0.25, 0.5
    m = answer_from(lesson, "moving_average", lesson.cell("moving_average").solved)(tk.tensor(x), w).tolist()
    assert m[1:] == [(1 - w) * m[t - 1] + w * x[t] for t in range(1, 4)]
    returns = answer_from(lesson, "discounted_returns", lesson.cell("discounted_returns").solved)(tk.tensor(x), gamma)
    assert returns.tolist() == [sum(gamma**k * r for k, r in enumerate(x[t:])) for t in range(4)]


def test_our_cumsum_is_the_scan_that_adds():
    x = tk.tensor(COLUMN)
    assert tk.cumsum(x, dim=0).tolist() == tk.scan(tk.add, x, None, reverse=False).tolist() == SUMS
