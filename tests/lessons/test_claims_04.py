"""What the lesson on stride tricks says about NumPy, PyTorch and our own library."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import as_strided, sliding_window_view

import tensorkata as tk
from support.peers import needs
from tensorkata_course.sources.catalogue import find_lesson


@pytest.fixture(params=["tensorkata", "torch"])
def lib(request):
    return needs(request.param)


def test_as_strided_lays_any_layout_over_the_storage(lib):
    signal = lib.tensor([10, 20, 30, 40, 50, 60])
    assert signal.as_strided((4, 3), (1, 1), 0).tolist() == [[10, 20, 30], [20, 30, 40], [30, 40, 50], [40, 50, 60]]
    assert signal[2:4].as_strided((4,), (1,)).tolist() == [30, 40, 50, 60]
    assert signal[2:4].as_strided((2,), (1,), 0).tolist() == [10, 20]
    with pytest.raises(RuntimeError, match="requiring a storage size of 56 are out of bounds for storage of size 48"):
        signal.as_strided((5, 3), (1, 1), 0)


def test_squeeze_loses_a_batch_of_one_unless_the_axis_is_named(lib):
    assert lib.zeros(1, 1).squeeze().shape == ()
    assert lib.zeros(1, 1).squeeze(1).shape == (1,)
    assert lib.zeros(1, 3, 1).squeeze(1).shape == (1, 3, 1)
    assert lib.zeros(3).unsqueeze(1).shape == lib.zeros(3)[:, None].shape == (3, 1)


def test_a_diagonal_is_a_view_with_the_sum_of_the_strides(lib):
    grid = lib.arange(12).view(3, 4)
    assert (grid.diagonal(1).tolist(), grid.diagonal(1).stride()) == ([1, 6, 11], (5,))
    assert grid.t().diagonal(1).tolist() == grid[1:].diagonal(0).tolist() == [4, 9]
    grid.diagonal().fill_(-1)
    assert grid[2, 2] == -1


def test_windows_are_views_until_they_are_reshaped(lib):
    signal = lib.zeros(1_000_000)
    windows = signal.unfold(0, 1000, 1)
    assert (windows.stride(), windows.numel(), windows.data_ptr()) == ((1, 1), 999_001_000, signal.data_ptr())
    photo = lib.zeros(100, 100)
    patches = photo.unfold(0, 5, 1).unfold(1, 5, 1)
    assert patches.stride() == (100, 1, 100, 1)
    assert patches.data_ptr() == photo.data_ptr() != patches.reshape(-1, 25).data_ptr()


def test_libraries_disagree_on_an_overlapping_write(lib):
    signal = lib.zeros(5)
    windows = signal.unfold(0, 3, 1)
    windows += 1
    assert signal.tolist() == ([1, 1, 1, 1, 1] if lib is tk else [1, 2, 3, 2, 1])


def test_pytorch_calls_that_write_undefined():
    assert "inplace operations on this view is undefined" in " ".join(needs("torch").as_strided.__doc__.split())


def test_our_quick_test_takes_weaving_rows_for_a_possible_overlap():
    assert tk.layout.may_overlap((2, 3), (3, 2))


def test_deep_learning_does_not_reverse_the_kernel():
    torch = needs("torch")
    pulse, kernel = torch.tensor([0.0, 0, 0, 5, 5, 5, 0, 0]), torch.tensor([-1.0, 1])
    ours = (pulse.unfold(0, 2, 1) @ kernel).tolist()
    assert ours == torch.nn.functional.conv1d(pulse[None, None], kernel[None, None])[0, 0].tolist()
    assert ours == np.convolve(pulse.numpy(), kernel.numpy()[::-1], "valid").tolist() == [0, 0, 5, 0, 0, -5, 0]


def test_numpy_spellings():
    a = np.arange(6, dtype=np.int64)
    assert np.expand_dims(a, 1).shape == (6, 1)
    assert sliding_window_view(a, 3)[::2].tolist() == [[0, 1, 2], [2, 3, 4]]
    assert a.reshape(2, 3).diagonal(1).tolist() == [1, 5]
    assert not sliding_window_view(a, 3).flags.writeable and not a.reshape(2, 3).diagonal().flags.writeable
    with pytest.raises(ValueError, match="squeeze"):
        a.squeeze(0)


def test_numpy_as_strided_counts_bytes_and_checks_no_reach():
    assert as_strided(np.arange(6, dtype=np.int64), (3,), (16,)).tolist() == [0, 2, 4]
    assert as_strided(np.arange(2, dtype=np.int64), (1000,), (8,)).shape == (1000,)  # made, but never read


def test_the_expression_on_a_card_can_be_run():
    grid = tk.arange(12).view(3, 4)
    assert np.shares_memory(grid.diagonal(), grid) and not np.shares_memory(grid.clone(), grid)


def test_a_layout_fits_when_its_last_position_does_and_no_stride_is_negative(lib):
    last = 3 + (2 - 1) * 4 + (3 - 1) * 2
    assert lib.arange(last + 1).as_strided((2, 3), (4, 2), 3)[-1, -1] == last
    with pytest.raises(RuntimeError, match="out of bounds"):
        lib.arange(last).as_strided((2, 3), (4, 2), 3)
    with pytest.raises(RuntimeError, match="Negative strides"):
        lib.arange(6).as_strided((2,), (-1,), 3)


def test_the_convolution_cell_is_a_cross_correlation(lib):
    names = {"tk": lib}
    exec(find_lesson("04_stride_tricks").cell("convolved-signal").source, names)
    assert names["convolved"].tolist() == np.correlate(names["pulse"].tolist(), names["kernel"]).tolist()


def test_one_matrix_product_convolves_the_reshaped_patches(lib):
    torch = needs("torch")
    image, kernel = lib.arange(12.0).view(3, 4) ** 2, lib.tensor([[1.0, 2.0], [3.0, 5.0]])
    rows = image.unfold(0, 2, 1).unfold(1, 2, 1).reshape(-1, 4)
    expected = torch.nn.functional.conv2d(torch.tensor([[image.tolist()]]), torch.tensor([[kernel.tolist()]]))
    assert (rows @ kernel.flatten()).tolist() == expected.flatten().tolist()


def test_a_negative_offset_is_refused(lib):
    with pytest.raises(RuntimeError, match="invalid storage offset"):
        lib.arange(6).as_strided((2,), (1,), -1)
