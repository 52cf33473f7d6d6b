"""`check` accepts every right answer, and tells an untouched one from a wrong one."""

import functools
import math
import warnings
from collections import namedtuple

import numpy as np
import pytest

from tensorkata_course import CheckFailed, NotAttempted, check


def strides(shape):
    return tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))


def noisy(shape):
    print("working on", shape)
    warnings.warn("careful", stacklevel=1)
    return strides(shape)


def slow(shape):
    return [sum(1 for _ in range(math.prod(shape[axis + 1 :]))) for axis in range(len(shape))]


def recursive(shape):
    return () if not shape else (math.prod(shape[1:]), *recursive(shape[1:]))


class Callable:
    def __call__(self, shape):
        return strides(shape)


@pytest.mark.parametrize(
    "answer",
    [
        strides,
        noisy,
        slow,
        recursive,
        Callable(),
        functools.cache(strides),
        lambda shape: list(strides(shape)),
        lambda shape: tuple(np.prod(shape[axis + 1 :], dtype=np.int32) for axis in range(len(shape))),
        lambda shape: np.array(strides(shape), dtype=int),
        lambda shape: namedtuple("Strides", "a b c d e f".split()[: len(shape)])(*strides(shape)),  # noqa: SIM905
        lambda shape: [99 if size == 1 else stride for size, stride in zip(shape, strides(shape), strict=True)],
    ],
)
def test_every_valid_form_passes(answer, capsys):
    assert check("contiguous_strides", answer) is None
    shown = capsys.readouterr()
    assert shown.out.startswith("✓ contiguous_strides: passed all")
    assert "working on" not in shown.out
    assert shown.err == ""


def test_a_prediction_may_use_tuples_and_a_failed_one_keeps_the_secret():
    assert check("predict_view_order", ((1, 2), (3, 4), (5, 6))) is None
    with pytest.raises(CheckFailed) as caught:
        check("predict_view_order", [[6, 5], [4, 3], [2, 1]])
    assert "[1, 2]" not in str(caught.value)


def blank(shape):
    """A docstring of the learner's own."""
    raise NotImplementedError


def channels_first(image):
    # a note to self

    height, width, channels = image.shape
    return image.view(channels, height, width)


@pytest.mark.parametrize(
    ("exercise", "answer"),
    [("contiguous_strides", blank), ("channels_first", channels_first), ("predict_view_order", ...)],
)
def test_code_as_handed_out_is_not_attempted(exercise, answer):
    with pytest.raises(NotAttempted) as caught:
        check(exercise, answer)
    assert caught.value.mistake is None


def test_half_an_answer_is_an_attempt():
    def half(shape):
        if not shape:
            return ()
        raise NotImplementedError

    with pytest.raises(CheckFailed, match="Replace that line") as caught:
        check("contiguous_strides", half)
    assert not isinstance(caught.value, NotAttempted)
