"""Scans and nested structures, beyond the cases recorded from TensorFlow."""

import pickle
from collections import namedtuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tensorkata as tk
from reference.programs import examples
from tensorkata import structures

Pair = namedtuple("Pair", "left right")
nests = st.recursive(
    st.integers(),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.tuples(inner, inner)
        | st.builds(Pair, inner, inner)
        | st.dictionaries(st.sampled_from("abc"), inner)
    ),
    max_leaves=8,
)


@pytest.mark.parametrize(
    ("initializer", "reverse", "expected"),
    [
        (None, False, ["a", "ab", "abc"]),
        (None, True, ["cba", "cb", "c"]),
        (">", False, [">a", ">ab", ">abc"]),
        (">", True, [">cba", ">cb", ">c"]),
    ],
)
def test_scan_list(initializer, reverse, expected):
    elems = ["a", "b", "c"]
    assert tk.scan_list(lambda carry, x: carry + x, elems, initializer, reverse) == expected
    assert elems == ["a", "b", "c"]


def test_scan_list_with_a_falsy_initializer_or_no_elements():
    assert tk.scan_list(lambda carry, x: carry * x, [2, 3], 0) == [0, 0]
    assert tk.scan_list(max, [], 0) == []
    with pytest.raises(ValueError, match="needs an initializer"):
        tk.scan_list(max, [])


def test_a_structure_error_shows_and_carries_both_structures():
    x = tk.arange(3)
    with pytest.raises(tk.StructureError) as refusal:
        tk.scan(lambda carry, pair: pair[0] * pair[1], (x, x))
    error = pickle.loads(pickle.dumps(refusal.value))
    assert "The carry: (*, *)\nWhat fn returned: *" in str(error)
    assert "Pass an initializer" in str(error)
    assert ([leaf.item() for leaf in error.first], error.second.item()) == ([0, 0], 1)


def test_a_structure_error_names_the_place():
    with pytest.raises(TypeError, match=r"At \[1\]\['k'\], the first has a list of 1 and the second has a tuple of 1"):
        structures.assert_same_structure((0, {"k": [0]}), (0, {"k": (0,)}))


def test_a_list_of_numbers_is_refused_with_the_remedy():
    with pytest.raises(ValueError, match=r"pass tensor\(numbers\)"):
        tk.scan(tk.add, [1, 2, 3])


def test_narrow_numpy_integers_and_plain_initializers():
    sums = tk.scan(tk.add, np.array([1, 2, 3], np.int32), 10)
    assert (sums.tolist(), sums.dtype) == ([11, 13, 16], tk.int64)
    assert tk.scan(tk.add, np.zeros(1), 0.1).tolist() == [0.1]


def test_map_fn_refuses_a_signature_that_holds_no_dtypes():
    with pytest.raises(TypeError, match="dtype must be"):
        tk.map_fn(tk.exp, tk.ones(2), "float32")


@pytest.mark.parametrize("reverse", [False, True])
@pytest.mark.parametrize("length", [1, 2, 3, 8, 9, 37])
def test_associative_scan_equals_scan_in_logarithmically_many_calls(length, reverse):
    calls = []

    def combine(first, second):
        calls.append(1)
        return {"product": first["product"] @ second["product"], "last": second["last"]}

    tk.manual_seed(length)
    elems = {"product": tk.randint(-1, 3, (length, 2, 2)), "last": np.arange(length)}
    result = tk.associative_scan(combine, elems, reverse=reverse)
    assert len(calls) == (length - 1).bit_length()
    assert all(structures.flatten(structures.map_structure(tk.equal, result, tk.scan(combine, elems, None, reverse))))


@examples(100)
@given(nests)
def test_unflatten_undoes_flatten(nest):
    leaves = structures.flatten(nest)
    assert repr(structures.unflatten(nest, leaves)) == repr(nest)
    assert structures.flatten(structures.map_structure(lambda a, b: a - 2 * b, nest, nest)) == [-n for n in leaves]
    with pytest.raises(ValueError, match="leaves"):
        structures.unflatten(nest, [*leaves, 0])


def test_a_dicts_leaves_come_in_sorted_order():
    assert structures.flatten({"b": (1, 2), "a": [None]}) == [None, 1, 2]
