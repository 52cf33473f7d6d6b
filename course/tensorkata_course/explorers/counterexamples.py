"""Drawings for a failed check's card. A lesson's `probes.py` says which suits which exercise."""

from typing import Any

from tensorkata.layout import contiguous_strides
from tensorkata_course.explorers.backward_model import agree
from tensorkata_course.explorers.drawing import Box, Drawing, column, label, row, titled
from tensorkata_course.explorers.graph_drawing import GraphLayout, Look, turns_text
from tensorkata_course.explorers.graph_model import Graph, taken_too_early
from tensorkata_course.explorers.grids import Index, grid
from tensorkata_course.explorers.scan import scan_drawing
from tensorkata_course.explorers.scan_model import run_scan
from tensorkata_course.explorers.subjects import Strided, sizes
from tensorkata_course.explorers.values import brief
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


def flat_positions_drawing(shape: Any) -> Drawing:
    layout = layout_from(shape, contiguous_strides(shape))
    cells = grid(layout.shape, lambda index: Box(str(layout.position(index)), "tint0"))
    return column([cells, label(_("Each cell shows its position in the storage."), "small dim")], gap=6)


def expected_scan_drawing(fn: Any, elems: Any, initializer: Any = None, reverse: bool = False) -> Drawing:
    run = run_scan(fn, elems, initializer, reverse)
    return titled(_("Expected"), scan_drawing(run, len(run.calls))) if run.inputs else Drawing()


def order_drawing(names: Any, root: Any) -> Drawing:
    graph = Graph(root, {})
    by_name = {vertex.name: vertex for vertex in graph.vertices}
    order = [by_name[name] for name in names]
    early, looks = taken_too_early(order, graph), {}
    for vertex in graph.vertices:
        is_bad = vertex in early or order.count(vertex) != 1
        looks[vertex] = Look("bad" if is_bad else "good", turn=turns_text(vertex, order, is_bad))
    return titled(_("Your order"), GraphLayout(graph, {}).draw(looks, None))


def gradients_drawing(expected: Any, actual: Any, y: Any) -> Drawing:
    """The two lists have a gradient for each variable of the chain that ends in `y`."""
    graph = Graph(y, {})
    looks = {
        vertex: Look("good", gradient=brief(got)) if agree(got, right) else Look("bad", "", "✗", brief(got))
        for vertex, right, got in zip(graph.variables()[::-1], expected, actual, strict=True)
    }
    layout = GraphLayout(graph, {vertex: look.gradient for vertex, look in looks.items()})
    return titled(_("Your gradients"), layout.draw(looks, None))
