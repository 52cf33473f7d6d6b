"""What 03_view says about NumPy, PyTorch and the reference."""

import re

import numpy as np
import pytest

import tensorkata as tk
from support.peers import needs
from tensorkata_course.build.proofs import answer_from
from tensorkata_course.sources.catalogue import find_lesson

torch = needs("torch")
LESSON = find_lesson("03_view")
ROWS = [[1, 2, 3], [4, 5, 6]]
both = pytest.mark.parametrize("library", [tk, torch], ids=["tk", "torch"])


def solved(exercise):
    return answer_from(LESSON, exercise, LESSON.cell(exercise).solved)


@both
@pytest.mark.parametrize(
    ("block", "quoted"),
    [
        ("opening", "view size is not compatible with input tensor's size and stride"),
        ("cutting-runs", "at least one dimension spans across two contiguous subspaces"),
        ("reshape-defined", "reshape"),
    ],
)
def test_the_error_is_quoted_exactly(library, block, quoted):
    assert quoted in LESSON.text(block, "en")
    with pytest.raises(RuntimeError, match=re.escape(quoted)):
        library.tensor(ROWS).t().view(6)


@both
@pytest.mark.parametrize("shape", [(6,), (2, 3), (3, -1), (6, 1), (2, 1, 3), (-1, 2, 1)])
def test_view_keeps_the_reading_order_and_never_copies(library, shape):
    x = library.tensor(ROWS)
    view = x.view(shape)
    x[0, 0] = 10
    assert view.flatten().tolist() == [10, 2, 3, 4, 5, 6]
    assert view.shape == solved("infer_shape")(6, shape)


@pytest.mark.parametrize(
    ("numel", "shape"), [(6, (4,)), (6, (2, 3, 2)), (6, (4, -1)), (6, (-1, -1)), (0, (0, -1))], ids=str
)
def test_impossible_shapes_get_pytorchs_own_messages(numel, shape):
    with pytest.raises(RuntimeError) as theirs:
        torch.zeros(numel).view(shape)
    with pytest.raises(RuntimeError, match=f"^{re.escape(str(theirs.value))}$"):
        tk.zeros(numel).view(shape)


@both
def test_an_empty_tensor_is_not_always_ambiguous(library):
    assert library.zeros(0).view(3, -1).shape == (3, 0)


def test_pytorchs_image_layers_want_channels_first():
    layer, image = torch.nn.Conv2d(3, 1, kernel_size=1), torch.zeros(4, 5, 3)
    assert layer(solved("channels_first")(image)).shape == (1, 4, 5)
    with pytest.raises(RuntimeError, match="channels"):
        layer(image)


@both
def test_which_tensors_are_contiguous(library):
    grid, column = library.arange(12).view(3, 4), library.arange(3).view(1, 3).t()
    assert [x.is_contiguous() for x in (grid, grid[1:], grid[:, :2], grid.t())] == [True, True, False, False]
    assert (column.shape, column.stride(), column.is_contiguous()) == ((3, 1), (1, 3), True)


@both
def test_view_does_not_need_a_contiguous_tensor(library):
    y, every_second = library.arange(12).view(2, 6).t(), library.arange(8)[::2]
    assert (y.shape, y.stride(), y.is_contiguous()) == ((6, 2), (1, 6), False)
    assert y.view(2, 3, 2).stride() == (3, 1, 6)
    assert y.view(3, 2, 2).stride() == (2, 1, 6)
    assert (every_second.is_contiguous(), every_second.view(2, 2).stride()) == (False, (4, 2))
    for shape in [(12,), (3, 4)]:
        with pytest.raises(RuntimeError, match="not compatible"):
            y.view(shape)


def test_the_predictions_hold_in_pytorch():
    assert torch.tensor(ROWS).view(3, 2).tolist() == solved("predict_view_order")
    names = {"tk": torch, "grid": torch.arange(12).view(3, 4)}
    for expression, succeeds in solved("predict_views").items():
        if succeeds:
            assert not eval(expression, names).is_contiguous()
        else:
            with pytest.raises(RuntimeError, match="not compatible"):
                eval(expression, names)
    exec(LESSON.cell("reshape-writes").source, names)
    assert names["z"].tolist() == solved("predict_reshape_writes")


@both
def test_contiguous_copies_only_when_it_must(library):
    x = library.tensor(ROWS)
    assert x.contiguous() is x
    assert x.t().contiguous().view(6).tolist() == x.t().reshape(6).tolist() == [1, 4, 2, 5, 3, 6]


def test_numpy_has_the_same_three_operations():
    a = np.array(ROWS)
    assert np.shares_memory(a, np.reshape(a, (6,), copy=False))
    with pytest.raises(ValueError, match="copy"):
        np.reshape(a.T, (6,), copy=False)
    assert np.shares_memory(a, a.reshape(6))
    assert not np.shares_memory(a, a.T.reshape(6))
    assert np.ascontiguousarray(a.T).flags.c_contiguous


def test_numpys_view_reads_the_same_bytes_as_another_type():
    assert np.array([1.0], np.float32).view(np.uint32).tolist() == [0x3F800000]
    with pytest.raises(TypeError):
        np.array(ROWS).view((3, 2))


@pytest.mark.parametrize("name", ["infer_shape", "is_contiguous", "memory_runs", "view_strides"])
def test_the_pointer_leads_to_the_same_functions(name):
    assert getattr(tk.layout, name).__module__ == "tensorkata.layout"


@both
@pytest.mark.parametrize(
    ("source", "runs", "new_shape", "strides"),
    [
        ("y", [(6, 1), (2, 6)], (2, 3, 2), (3, 1, 6)),
        ("grid[:, ::2]", [(6, 2)], (1, 2, 1, 3), (0, 6, 0, 2)),
        ("tk.arange(12).view(6, 2).t()", [(2, 1), (6, 2)], (4, 3), None),
        ("tk.arange(12).view(6, 2).t()", [(2, 1), (6, 2)], (3, 4), None),
    ],
)
def test_the_worked_tables(library, source, runs, new_shape, strides):
    text = LESSON.text("cutting-runs", "en")
    assert all(f"`{quoted}`" in text for quoted in (source, runs, new_shape, strides) if quoted)
    x = eval(source, {"tk": library, "y": library.arange(12).view(2, 6).t(), "grid": library.arange(12).view(3, 4)})
    assert solved("memory_runs")(x.shape, x.stride()) == runs
    if strides:
        assert x.as_strided(new_shape, strides).tolist() == x.view(new_shape).tolist()
    else:
        with pytest.raises(RuntimeError, match="not compatible"):
            x.view(new_shape)


@both
def test_the_rows_of_the_failing_table_start_unevenly(library):
    assert library.arange(12).view(6, 2).t().reshape(4, 3)[:, 0].tolist() == [0, 6, 1, 7]


@both
def test_a_clone_keeps_the_transposed_strides(library):
    clone = library.tensor(ROWS).t().clone()
    assert clone.stride() == (1, 3)
    with pytest.raises(RuntimeError, match="not compatible"):
        clone.view(6)


@both
def test_the_three_ways_to_the_shape_that_a_layer_expects(library):
    assert library.zeros(3, 32, 32)[None].shape == (1, 3, 32, 32)
    assert library.zeros(64, 1, 28, 28).flatten(1).shape == (64, 784)
    assert library.zeros(64, 32, 32, 3).permute(0, 3, 1, 2).shape == (64, 3, 32, 32)
