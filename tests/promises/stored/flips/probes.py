import tensorkata as tk  # noqa: F401  (the cases name it)
from tensorkata_course.toolbox.layouts import strides_agree
from tensorkata_grader import Facts, same


def same_strides(expected, actual, shape):
    return strides_agree(expected, actual, shape[::-1])


def values_and_sharing(answer, x):
    y = answer(x)
    return Facts({"y.tolist()": y.tolist(), "y.data_ptr() == x.data_ptr()": y.data_ptr() == x.data_ptr()})


def is_a_copy(outcome, x):
    return outcome.error is None and same(False, outcome.value["y.data_ptr() == x.data_ptr()"])
