from typing import Any

import tensorkata as tk  # noqa: F401  (the cases name it)
from tensorkata_course.explorers.counterexamples import expected_scan_drawing
from tensorkata_course.explorers.drawing import Drawing


def draw_scan(expected: Any, actual: Any, *arguments: Any, **keywords: Any) -> Drawing:
    return expected_scan_drawing(*arguments, **keywords)
