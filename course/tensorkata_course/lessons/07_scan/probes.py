from typing import Any

import tensorkata as tk  # noqa: F401  (the cases name it)
from tensorkata_course.explorers.drawing import Drawing, titled
from tensorkata_course.explorers.scan import scan_drawing
from tensorkata_course.explorers.scan_model import run_scan
from tensorkata_course.language import _


def draw_scan(
    expected: Any, actual: Any, fn: Any, elems: Any, initializer: Any = None, reverse: bool = False
) -> Drawing:
    run = run_scan(fn, elems, initializer, reverse)
    return titled(_("Expected"), scan_drawing(run, len(run.calls))) if run.inputs else Drawing()
