"""What lesson 8 says about NumPy, PyTorch and the library, and how its checks treat answers that learners write."""

import math

import numpy as np
import pytest

import tensorkata as tk
from support.peers import needs
from tensorkata_course.build.proofs import answer_from, verdict_on
from tensorkata_course.sources.catalogue import find_lesson

LESSON = find_lesson("08")
X = np.arange(5, dtype=np.float32).reshape(5, 1)


def add_product(agg, pair):
    return agg + pair[0] * pair[1]


def doubling_scan_with(cat):
    return answer_from(LESSON, "doubling_scan", LESSON.cell("doubling_scan").solved.replace("tk.cat", cat))


@pytest.mark.parametrize("initializer", [None, (tk.zeros(1), tk.zeros(1))])
def test_the_structure_error_is_quoted_as_printed_and_comes_with_well_shaped_leaves(initializer):
    with pytest.raises(ValueError) as caught:
        tk.scan(add_product, (X, X), initializer)
    assert f"ValueError: {str(caught.value).splitlines()[0]}" in LESSON.text("opening", "en")
    assert [tk.structures.outline(side) for side in (caught.value.first, caught.value.second)] == ["(*, *)", "*"]


def test_one_tensor_cures_it_even_in_another_shape_than_the_rows():
    assert tk.scan(add_product, (X, X), tk.zeros(1)).flatten().tolist() == [0, 1, 5, 14, 30]
    assert tk.scan(add_product, (X, X), tk.zeros(7)).shape == (5, 7)


def test_numpy_stacks_a_tuple_in_arithmetic_and_has_no_scan():
    assert ((X[1], X[2]) + X[3]).tolist() == [[4], [5]]
    assert not hasattr(np, "scan")
    assert doubling_scan_with("np.concatenate")(np.add, X).tolist() == np.cumsum(X, axis=0).tolist()


def test_pytorch_refuses_a_tuple_in_arithmetic_and_has_no_scan():
    torch = needs("torch")
    x = torch.from_numpy(X)
    with pytest.raises(TypeError):
        (x[1], x[2]) + x[3]
    assert not hasattr(torch, "scan")
    assert doubling_scan_with("__import__('torch').cat")(torch.add, x).tolist() == x.cumsum(0).tolist()


def test_doubling_takes_ten_rounds_and_over_9000_combinations_for_1024_elements():
    widths = []
    tk.associative_scan(lambda left, right: widths.append(len(left)) or left + right, tk.ones(1024))
    assert (len(widths), sum(widths)) == (10, 9217)


def test_a_sequential_scan_is_rejected_by_counting_its_calls():
    verdict = verdict_on(LESSON, "doubling_scan", lambda fn, elems: tk.scan(fn, elems))
    assert (verdict.status, verdict.mistake) == ("failed", "one_call_each")
    assert verdict.actual.value["result"].tolist() == verdict.expected.value["result"].tolist()


@pytest.mark.parametrize("n", [1, 2, 5, 8, 1000])
def test_doubling_takes_the_logarithm_of_the_length_rounded_up(n):
    rounds = []

    def add(left, right):
        rounds.append(len(left))
        return left + right

    doubling_scan_with("tk.cat")(add, tk.arange(n))
    assert len(rounds) == math.ceil(math.log2(n))


@pytest.mark.parametrize("name", ["tensorkata", "torch"])
def test_maximum_goes_element_by_element(name):
    library = needs(name)
    assert library.maximum(library.tensor([1, 5]), library.tensor([4, 2])).tolist() == [4, 5]
