"""What `check` catches, including all that `==` would miss."""

import functools
import math
import sys

import numpy as np
import pytest

import tensorkata as tk
from tensorkata import layout
from tensorkata_course import CheckFailed, NotAttempted, check
from tensorkata_grader import watch


def failure(exercise, answer):
    with pytest.raises(CheckFailed) as caught:
        check(exercise, answer)
    assert not isinstance(caught.value, NotAttempted)
    return caught.value


def right_strides(shape):
    return tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))


def test_a_failure_is_an_assertion_error_that_names_the_mistake():
    error = failure("contiguous_strides", lambda shape: right_strides(shape[::-1])[::-1])
    assert isinstance(error, AssertionError)
    assert error.mistake == "column_major"


def test_an_unknown_wrong_answer_gets_no_diagnosis():
    error = failure("contiguous_strides", lambda shape: tuple(7 for _ in shape))
    assert error.mistake is None
    assert 'hint("contiguous_strides")' in str(error)


def test_an_answer_that_is_only_partly_like_a_mistake_gets_no_diagnosis():
    def strides(shape):
        return right_strides(shape[::-1])[::-1] if len(shape) < 4 else right_strides(shape)

    assert failure("contiguous_strides", strides).mistake is None


def test_the_counterexample_is_the_smallest_and_can_be_pasted():
    def view_strides(shape, strides, new_shape):
        return right_strides(new_shape)

    lines = dict(line.split(None, 1) for line in str(failure("view_strides", view_strides)).splitlines()[2:5])
    shape, strides, new_shape = eval(lines["call"], {"view_strides": lambda *arguments: arguments})
    assert math.prod(shape) == 2
    assert lines["got"] == repr(eval(lines["call"], {"view_strides": view_strides}))
    assert lines["expected"] == repr(layout.view_strides(shape, strides, new_shape))


def test_the_learners_exception_comes_with_their_line():
    def strides(shape):
        last = shape[len(shape)]
        return (last,)

    text = str(failure("contiguous_strides", strides))
    assert "IndexError: tuple index out of range" in text
    assert "last = shape[len(shape)]" in text


def test_what_the_library_lacks_is_not_taken_for_an_unfinished_answer():
    text = str(failure("channels_first", lambda image: (image > 0) @ (image > 0).mT))
    assert "NotImplementedError" in text
    assert "Replace that line" not in text


def test_printing_is_not_returning():
    assert "prints its result" in str(failure("contiguous_strides", lambda shape: print(right_strides(shape))))


def test_a_missing_return_is_pointed_out():
    assert "`return` missing" in str(failure("contiguous_strides", lambda shape: None))


def test_floats_are_not_integers():
    def storage_index(index, strides, offset):
        return (offset + sum(at * stride for at, stride in zip(index, strides, strict=True))) / 1

    assert "`//`" in str(failure("storage_index", storage_index))


def test_a_shape_that_broadcasts_to_the_right_one_is_wrong():
    text = str(failure("channels_first", lambda image: image.permute(2, 0, 1).unsqueeze(0)))
    assert "wrong shape" in text
    assert "shape=(1, 3, 1, 2)" in text


def test_a_changed_argument_is_caught():
    def channels_first(image):
        result = image.permute(2, 0, 1) + 0
        image[0, 0, 0] = 99
        return result

    assert "changed its argument" in str(failure("channels_first", channels_first))


@pytest.mark.parametrize("base", [object, tuple, list, int, float, str, dict])
@pytest.mark.parametrize("exercise", ["contiguous_strides", "storage_index", "is_contiguous", "channels_first"])
def test_an_object_equal_to_everything_is_wrong(exercise, base):
    agreeable = type("Agreeable", (base,), {"__eq__": lambda *_: True, "__ne__": lambda *_: False, "__hash__": None})
    failure(exercise, lambda *arguments: agreeable())
    failure("predict_view_order", agreeable())


def test_a_prediction_in_whole_numbers_is_diagnosed_like_one_in_floats():
    assert failure("predict_broadcast_grads", {"a.grad": [[3], [3]], "b.grad": [2, 2, 2]}).mistake == "counts_uses"


@pytest.mark.parametrize("error", [IndexError, NotImplementedError, AssertionError, ZeroDivisionError])
def test_an_accident_is_not_a_refusal(error):
    def infer_shape(numel, shape):
        if shape.count(-1) > 1:
            raise error
        return refusing(ValueError)(numel, shape)

    assert error.__name__ in str(failure("infer_shape", infer_shape))


def refusing(error):
    def infer_shape(numel, shape):
        known = math.prod(size for size in shape if size != -1)
        if -1 not in shape and known == numel:
            return shape
        if shape.count(-1) != 1 or known == 0 or numel % known:
            raise error
        return [numel // known if size == -1 else size for size in shape]

    return infer_shape


@pytest.mark.parametrize("error", [ValueError, RuntimeError])
def test_both_deliberate_refusals_pass(error):
    assert check("infer_shape", refusing(error)) is None


def endless(shape):
    while True:
        pass


def endless_on_one_line(shape):
    while True: pass  # fmt: skip  # noqa: E701


def endless_printing(shape):
    while True:
        print("again " * 100)


def endless_and_swallowing(shape):
    while True:
        try:
            while True:
                shape = shape[::-1]
        except:  # noqa: E722
            pass


def endless_generator(shape):
    return sum(1 for _ in iter(int, 1))


def endless_slow_steps(shape):
    while True:
        sorted(range(100_000), reverse=True)


@pytest.mark.parametrize(
    "answer",
    [endless, endless_on_one_line, endless_printing, endless_and_swallowing, endless_generator, endless_slow_steps],
)
def test_an_endless_loop_is_stopped(answer, monkeypatch, capsys):
    monkeypatch.setattr(watch, "ENDLESS_STEPS", 100_000)
    monkeypatch.setattr(watch, "ENDLESS_CPU_SECONDS", 0.3)
    before = sys.gettrace()
    assert "did not finish" in str(failure("contiguous_strides", answer))
    assert sys.gettrace() is before
    assert capsys.readouterr().out == ""


def test_endless_recursion_is_explained():
    def strides(shape):
        return strides(shape)

    assert "called itself" in str(failure("contiguous_strides", strides))


@pytest.mark.parametrize("answer", [lambda shape: sys.exit(), lambda shape: input(), lambda shape: [shape] * 10**6])
def test_exiting_asking_and_huge_results_are_ordinary_failures(answer):
    assert len(str(failure("contiguous_strides", answer))) < 1000


def test_a_huge_result_ends_the_check():
    calls = []
    failure("contiguous_strides", lambda shape: calls.append(shape) or [0] * 10**6)
    assert len(calls) == 1


def test_a_result_that_contains_itself_is_an_ordinary_failure():
    def strides(shape):
        result = []
        result.append(result)
        return result

    failure("contiguous_strides", strides)


def test_a_called_function_instead_of_the_function_is_explained():
    assert "without parentheses" in str(failure("contiguous_strides", (3, 1)))


renamed = layout.contiguous_strides


def imports_inside(shape):
    from tensorkata.layout import contiguous_strides as mine

    return mine(shape)


@pytest.mark.parametrize(
    "answer",
    [
        layout.contiguous_strides,
        functools.partial(layout.contiguous_strides),
        imports_inside,
        lambda shape: renamed(shape),
        lambda shape: next(map(renamed, [shape])),
        lambda shape: tk.zeros(shape).stride(),
        lambda shape: np.empty(shape, np.int8).strides,
    ],
)
def test_handing_the_task_away_is_caught_however_it_was_imported(answer):
    assert "build yourself" in str(failure("contiguous_strides", answer))


def test_numpys_version_is_caught_under_another_name():
    position_of = np.ravel_multi_index
    assert "build yourself" in str(failure("flat_position", lambda index, shape: position_of(index, shape)))
    assert "build yourself" in str(failure("flat_position", position_of))


def test_the_verdict_is_the_same_every_time():
    assert len({str(failure("view_strides", lambda *arguments: None)) for _ in range(3)}) == 1
