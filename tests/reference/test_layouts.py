"""Layout arithmetic against NumPy, and against listing every position."""

import itertools
from math import prod

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

import tensorkata as tk
from reference.programs import examples
from tensorkata import layout
from tensorkata.broadcasting import broadcast_shapes, expand_strides, sum_to_shape

shapes = arrays.array_shapes(min_dims=0, max_dims=4, max_side=4)
layouts = shapes.flatmap(
    lambda shape: st.tuples(st.just(shape), st.tuples(*[st.sampled_from([0, 1, 2, 3, 4, 6, 8, 12])] * len(shape)))
)


def positions(shape, strides, offset=0):
    return [layout.storage_index(index, strides, offset) for index in np.ndindex(shape)]


def factorisations(count, rank):
    divisors = [size for size in range(1, count + 1) if count % size == 0]
    return [shape for shape in itertools.product(divisors, repeat=rank) if prod(shape) == count]


@examples(50)
@given(shapes)
def test_contiguous_strides_and_unravel_index(shape):
    assert positions(shape, layout.contiguous_strides(shape)) == list(range(prod(shape)))
    assert [layout.unravel_index(position, shape) for position in range(prod(shape))] == list(np.ndindex(shape))
    with pytest.raises(ValueError, match="out of bounds"):
        layout.unravel_index(prod(shape), shape)


@examples(200)
@given(layouts)
def test_what_a_layout_shows(case):
    shown = positions(*case)
    assert layout.is_contiguous(*case) == (shown == list(range(len(shown))))
    assert layout.may_overlap(*case) or len(set(shown)) == len(shown)
    runs = layout.memory_runs(*case)
    assert positions(tuple(length for length, _ in runs), [stride for _, stride in runs]) == shown
    assert all(outer[1] != inner[0] * inner[1] for outer, inner in itertools.pairwise(runs))


@examples(100)
@given(layouts)
def test_view_strides_finds_a_view_exactly_when_there_is_one(case):
    shown = positions(*case)
    for new_shape in factorisations(len(shown), 3):
        # The only candidate: each stride is the position after one step along its axis.
        steps = layout.contiguous_strides(new_shape)
        candidate = [shown[step] if size > 1 else 0 for size, step in zip(new_shape, steps, strict=True)]
        strides = layout.view_strides(*case, new_shape)
        assert (strides is not None) == (positions(new_shape, candidate) == shown)
        assert strides is None or positions(new_shape, strides) == shown


@examples(200)
@given(st.data())
def test_views_show_what_numpy_shows_and_write_where_it_writes(data):
    shape = data.draw(shapes)
    numpy_base = np.arange(prod(shape), dtype=np.int64).reshape(shape)
    base = tk.tensor(numpy_base)
    array, x = numpy_base, base
    for _ in range(2):
        order = data.draw(st.permutations(range(x.ndim)))
        key = data.draw(arrays.basic_indices(tuple(x.shape[axis] for axis in order), allow_newaxis=True))
        key = key if isinstance(key, tuple) else (key,)
        key = tuple(slice(k.start, k.stop, abs(k.step or 1)) if isinstance(k, slice) else k for k in key)
        array, x = array.transpose(order)[key if ... in key else (*key, ...)], x.permute(order)[key]
    assert (x.shape, x.tolist()) == (array.shape, array.tolist())
    assert x.is_contiguous() == array.flags.c_contiguous
    assert positions(x.shape, x.stride(), x.storage_offset()) == array.ravel().tolist()
    array[...] = -1
    x[...] = -1
    assert base.tolist() == numpy_base.tolist()


@examples(150)
@given(st.lists(arrays.array_shapes(min_dims=0, min_side=0, max_side=2), min_size=1, max_size=4))
def test_broadcast_shapes_is_numpys_rule(given_shapes):
    try:
        expected = np.broadcast_shapes(*given_shapes)
    except ValueError:
        with pytest.raises(RuntimeError, match="Attempting to broadcast"):
            broadcast_shapes(*given_shapes)
    else:
        assert broadcast_shapes(*given_shapes) == expected


@examples(100)
@given(arrays.mutually_broadcastable_shapes(num_shapes=2, max_dims=4, max_side=3))
def test_summing_undoes_expanding(case):
    shape, common = case.input_shapes[0], case.result_shape
    sources = np.broadcast_to(np.arange(prod(shape)).reshape(shape), common).ravel()
    assert positions(common, expand_strides(shape, layout.contiguous_strides(shape), common)) == sources.tolist()
    grad = np.arange(float(prod(common))).reshape(common)
    expected = np.bincount(sources, grad.ravel()).reshape(shape)
    summed = sum_to_shape(grad, shape)
    assert isinstance(summed, np.ndarray)
    assert summed.tolist() == sum_to_shape(tk.tensor(grad), shape).tolist() == expected.tolist()


def test_sum_to_shape_refuses_a_shape_that_was_not_broadcast():
    with pytest.raises(ValueError, match="does not broadcast"):
        sum_to_shape(np.ones((2, 3)), (2,))


@pytest.mark.parametrize(("numel", "shape"), [(6, (4, -1)), (0, (0, -1)), (6, (0, -1)), (1, (-1, -1)), (6, (-2, -3))])
def test_infer_shape_refuses_with_a_plain_runtime_error(numel, shape):
    with pytest.raises(RuntimeError) as refusal:
        layout.infer_shape(numel, shape)
    assert refusal.type is RuntimeError
