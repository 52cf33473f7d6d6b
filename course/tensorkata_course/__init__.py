"""The tensorkata course, as a notebook sees it. Only the names below are public."""

from tensorkata_course import explore
from tensorkata_course.checking.api import CheckFailed, NotAttempted
from tensorkata_course.explaining.extension import load_ipython_extension as load_ipython_extension
from tensorkata_course.explaining.extension import unload_ipython_extension as unload_ipython_extension
from tensorkata_course.explore import explain, watch
from tensorkata_course.learner import (
    check,
    check_in_pytorch,
    compare_tensor,
    hint,
    mark,
    placement,
    practice,
    setup,
    solution,
    why,
)

__all__ = [
    "CheckFailed",
    "NotAttempted",
    "check",
    "check_in_pytorch",
    "compare_tensor",
    "explain",
    "explore",
    "hint",
    "mark",
    "placement",
    "practice",
    "setup",
    "solution",
    "watch",
    "why",
]
