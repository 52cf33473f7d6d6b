"""What 01_tensors says about NumPy, PyTorch and the reference."""

import inspect
import re
from ast import literal_eval

import numpy as np
import pytest

import tensorkata as tk
from support.peers import needs
from tensorkata_course.build.proofs import answer_from
from tensorkata_course.sources.catalogue import find_lesson

torch = needs("torch")
LESSON = find_lesson("01_tensors")
both = pytest.mark.parametrize("library", [tk, torch], ids=["tk", "torch"])


def solved(exercise):
    return answer_from(LESSON, exercise, LESSON.cell(exercise).solved)


@both
@pytest.mark.parametrize(
    ("data", "shape", "numel"),
    [(5, (), 1), ([1, 2, 3], (3,), 3), ([[1, 2, 3], [4, 5, 6]], (2, 3), 6), ([], (0,), 0), ([[], []], (2, 0), 0)],
)
def test_each_level_of_brackets_is_an_axis(library, data, shape, numel):
    x = library.tensor(data)
    assert (x.shape, x.ndim, x.numel(), x.tolist()) == (shape, len(shape), numel, data)
    assert (np.array(data).shape, np.array(data).ndim) == (shape, len(shape))


def test_pytorch_stores_one_flat_row_in_reading_order():
    stored = bytes(torch.tensor([[1, 2, 3], [4, 5, 6]]).untyped_storage().tolist())
    assert np.frombuffer(stored, np.int64).tolist() == [1, 2, 3, 4, 5, 6]


def test_the_predictions_hold_in_pytorch():
    for source, shape in solved("predict_shapes").items():
        assert torch.tensor(literal_eval(source)).shape == shape
    for source, dtype in solved("predict_dtypes").items():
        assert torch.tensor(literal_eval(source)).dtype == getattr(torch, dtype)


@both
@pytest.mark.parametrize(
    ("data", "dtype", "size"), [([True, False], "bool", 1), ([1, 2], "int64", 8), ([0.5, 2.0], "float32", 4)]
)
def test_the_three_dtypes_and_their_sizes(library, data, dtype, size):
    x = library.tensor(data)
    assert (x.dtype, x.element_size()) == (getattr(library, dtype), size)


@both
def test_a_conversion_copies(library):
    x = library.tensor([0.0, 2.0], dtype=library.float64)
    converted = [x.bool(), x.long(), x.float()]
    x[0] = 1
    assert [y.dtype for y in converted] == [library.bool, library.int64, library.float32]
    assert [y.tolist() for y in converted] == [[False, True], [0, 2], [0.0, 2.0]]


def test_numpy_chooses_float64_at_twice_the_memory():
    assert np.array([1, 2.5, 3]).dtype == np.float64
    assert np.array([0.5]).itemsize == 2 * torch.tensor([0.5]).element_size()


def test_float32_keeps_about_seven_digits():
    assert 1e-8 < abs(torch.tensor(1 / 3).item() * 3 - 1) < 1e-7


@both
def test_the_ragged_message_is_quoted_exactly(library):
    message = "expected sequence of length 3 at dim 1 (got 2)"
    assert f"`{message}`" in LESSON.text("ragged-message", "en")
    with pytest.raises(ValueError, match=f"^{re.escape(message)}$"):
        library.tensor([[1, 2, 3], [4, 5]])


def test_numpy_calls_ragged_lists_inhomogeneous():
    with pytest.raises(ValueError, match="inhomogeneous shape"):
        np.array([[1, 2, 3], [4, 5]])


def test_argmax_returns_a_position():
    data = [[1, 2, 3], [9, 5, 6]]
    assert torch.tensor(data).argmax().item() == np.array(data).argmax() == solved("flat_position")((1, 0), (2, 3))


def test_numpy_has_the_two_position_functions():
    flat_position, unravel, shape = solved("flat_position"), solved("unravel"), (2, 3, 4)
    for position in range(24):
        index = unravel(position, shape)
        assert np.unravel_index(position, shape) == index
        assert np.ravel_multi_index(index, shape) == flat_position(index, shape) == position


def test_the_pointer_leads_to_where_lists_are_taken_apart():
    assert inspect.getmodule(tk.tensor) is tk.creation


@both
def test_the_dtype_goes_by_python_types_and_not_by_values(library):
    for data, dtype in [([1, 0], "int64"), ([True, 0], "int64"), ([1.0, 0], "float32"), ([True, 1.0], "float32")]:
        assert library.tensor(data).dtype == getattr(library, dtype)


@both
def test_an_index_may_be_negative_but_not_out_of_bounds(library):
    x = library.tensor([[1, 2, 3], [4, 5, 6]])
    assert x[-1, -1].item() == 6
    with pytest.raises(IndexError, match="out of bounds"):
        x[2, 0]


def test_the_recursive_calls_return_in_the_order_told():
    names, returned = {}, []
    exec(LESSON.cell("recursive-total").source, names)
    total = names["total"]

    def recording(nested):
        returned.append(total(nested))
        return returned[-1]

    names["total"] = recording
    recording([[1, 2], [3, 4]])
    assert returned == [1, 2, 3, 3, 4, 7, 10]


def test_the_formula_gives_the_position():
    for i0, i1, i2 in np.ndindex(2, 3, 4):
        assert (i0 * 3 + i1) * 4 + i2 == torch.arange(24).view(2, 3, 4)[i0, i1, i2]
