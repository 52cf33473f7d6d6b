"""An answer's layout beside the right one, for the pictures in several lessons' `probes.py`."""

from typing import Any

from tensorkata_course.explorers.drawing import Box, Drawing, column, label, row, titled
from tensorkata_course.explorers.grids import Index, grid
from tensorkata_course.explorers.subjects import Strided, sizes
from tensorkata_course.language import _


def layout_from(shape: Any, strides: Any, offset: Any = 0) -> Strided:
    (start,) = sizes([offset])
    layout = Strided(sizes(shape, least=0), sizes(strides), start)
    layout.position([0] * len(layout.shape))  # refuses strides of the wrong length
    return layout


def positions_drawing(expected: Strided, actual: Strided) -> Drawing:
    """Where each index lands in the storage, by each layout."""

    def theirs(index: Index) -> Box:
        exists = len(index) == len(expected.shape) and all(map(int.__lt__, index, expected.shape))
        is_right = exists and actual.position(index) == expected.position(index)
        return Box(str(actual.position(index)), "tint0") if is_right else Box(f"✗{actual.position(index)}", "bad")

    right = grid(expected.shape, lambda index: Box(str(expected.position(index)), "tint0"), 360)
    grids = [titled(_("Expected"), right), titled(_("Yours"), grid(actual.shape, theirs, 360))]
    return column([row(grids, gap=48), label(_("Each cell shows its position in the storage."), "small dim")], gap=6)
