"""What 02_strides says about NumPy, PyTorch and the reference."""

import numpy as np
import pytest

import tensorkata as tk
from support.peers import needs
from tensorkata_course.build.proofs import answer_from
from tensorkata_course.sources.catalogue import find_lesson

torch = needs("torch")
LESSON = find_lesson("02_strides")
both = pytest.mark.parametrize("library", [tk, torch], ids=["tk", "torch"])


def solved(exercise):
    return answer_from(LESSON, exercise, LESSON.cell(exercise).solved)


def layout_of(x):
    return tuple(x.shape), x.stride(), x.storage_offset()


@both
def test_a_transpose_swaps_the_strides_and_shares_the_storage(library):
    x = library.tensor([[1, 2, 3], [4, 5, 6]])
    y = x.t()
    y[2, 0] = 30
    assert x.tolist() == [[1, 2, 30], [4, 5, 6]]
    assert (x.stride(), y.stride()) == ((3, 1), (1, 3))


@both
@pytest.mark.parametrize("dtype", ["bool", "float32", "float64"])
@pytest.mark.parametrize("shape", [(), (5,), (2, 3), (2, 3, 4), (7, 3, 4)])
def test_strides_are_row_major_and_count_elements_whatever_the_dtype(library, dtype, shape):
    assert library.zeros(shape, dtype=getattr(library, dtype)).stride() == solved("contiguous_strides")(shape)


@both
def test_rows_columns_and_slices_have_the_layouts_shown(library):
    grid = library.arange(12).view(3, 4)
    assert layout_of(grid[2]) == ((4,), (1,), 8)
    assert layout_of(grid[:, 1]) == ((3,), (4,), 1)
    assert layout_of(grid[2:3]) == ((1, 4), (4, 1), 8)
    assert layout_of(grid[1:, 1::2]) == tuple(solved("predict_slice_layout").values())
    assert layout_of(grid.t()[1:4:2]) == solved("slice_axis")(*layout_of(grid.t()), 0, 1, 4, 2)
    assert layout_of(grid[:, 1][2]) == solved("select_axis")(*layout_of(grid[:, 1]), 0, 2)


@both
def test_a_stride_travels_with_its_axis(library):
    book = library.zeros(2, 3, 4)
    assert layout_of(book.transpose(0, 1)) == ((3, 2, 4), (4, 12, 1), 0)
    assert layout_of(book.permute(2, 0, 1)) == ((4, 2, 3), (1, 12, 4), 0)


def test_the_predicted_writes_hold_in_pytorch():
    names = {"tk": torch}
    exec(LESSON.cell("shared-write").source, names)
    assert names["a"].tolist() == solved("predict_shared_write")


def test_numpy_counts_strides_in_bytes():
    assert np.zeros((2, 3), np.float64).strides == (24, 8)
    assert np.zeros((2, 3), np.float32).strides == (12, 4)


def test_numpy_reorders_axes_with_transpose_and_copies_with_copy():
    a = np.arange(24).reshape(2, 3, 4)
    assert a.transpose(2, 0, 1).tolist() == torch.tensor(a).permute(2, 0, 1).tolist()
    assert np.shares_memory(a, a.transpose(2, 0, 1))
    assert not np.shares_memory(a, a.copy())


def test_a_negative_step_is_a_view_in_numpy_and_refused_by_pytorch():
    a = np.arange(3.0)
    assert a[::-1].strides == (-8,)
    assert np.shares_memory(a, a[::-1])
    with pytest.raises(ValueError, match="step must be greater than zero"):
        torch.arange(3)[::-1]


@pytest.mark.parametrize("library", [np, torch, tk], ids=["numpy", "torch", "tk"])
def test_indexing_with_a_list_copies(library):
    x = library.arange(3)
    picked = x[[0, 1]]
    picked[0] = 9
    assert x.tolist() == [0, 1, 2]


@pytest.mark.parametrize("name", ["contiguous_strides", "storage_index", "slice_axis"])
def test_the_pointer_leads_to_the_same_functions(name):
    assert getattr(tk.layout, name).__module__ == "tensorkata.layout"


@both
def test_negative_axes_count_from_the_end(library):
    assert layout_of(library.zeros(2, 3, 4).transpose(-2, -1)) == ((2, 4, 3), (12, 1, 4), 0)
    assert library.zeros(2, 3, 4, 5).transpose(-2, -1).shape == (2, 3, 5, 4)


@both
def test_a_write_shows_only_in_the_views_that_include_the_element(library):
    x = library.zeros(2, 2)
    top, bottom, left = x[0], x[1], x.t()[0]
    top[0] = 7
    assert (left.tolist(), bottom.tolist()) == ([7, 0], [0, 0])


def test_permuting_and_selecting_are_where_the_pointer_says():
    assert tk.views.permute.__module__ == "tensorkata.views"
    assert tk.indexing.select_axis.__module__ == "tensorkata.indexing"
