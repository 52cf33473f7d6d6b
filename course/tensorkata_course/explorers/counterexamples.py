"""The picture on a failed check's card: the case that went wrong, and where it helps, the answer beside the truth."""

from collections.abc import Callable
from typing import Any

from tensorkata.layout import contiguous_strides
from tensorkata_course.explorers.backward_model import agree
from tensorkata_course.explorers.broadcast import alignment_drawing
from tensorkata_course.explorers.drawing import Cell, Drawing, column, label, row, titled
from tensorkata_course.explorers.graph_drawing import GraphLayout, Look, turns_text
from tensorkata_course.explorers.graph_model import Graph, taken_too_early
from tensorkata_course.explorers.grids import Index, grid
from tensorkata_course.explorers.layout import layout_drawing
from tensorkata_course.explorers.scan import scan_drawing
from tensorkata_course.explorers.scan_model import run_scan
from tensorkata_course.explorers.subjects import Strided, sizes
from tensorkata_course.explorers.values import brief
from tensorkata_course.explorers.view import reading_order_drawing, view_drawing
from tensorkata_course.explorers.view_model import attempt_view
from tensorkata_course.language import _
from tensorkata_course.sources.catalogue import built_in_lessons
from tensorkata_course.sources.lesson import Lesson
from tensorkata_grader.verdict import Verdict


def counterexample_svg(verdict: Verdict, lesson: Lesson) -> str | None:
    draw = DRAWINGS.get(verdict.exercise) if lesson.name in built_in_lessons() else None
    is_about_result = verdict.actual is not None and verdict.actual.stopped is None and verdict.problem != "changed"
    if draw is None or not is_about_result or verdict.case is None or not (verdict.expected and verdict.actual):
        return None
    given = lesson.key(verdict.exercise).trial.arguments(verdict.case)
    try:
        drawing = draw(verdict.expected.value, verdict.actual.value, *given.args, **given.kwargs)
    except (ArithmeticError, AttributeError, LookupError, RuntimeError, TypeError, ValueError):
        return None  # the answer is too odd to draw, and the card's words say how
    return drawing.svg(_("The case that goes wrong")) if drawing.marks else None


def _layout(shape: Any, strides: Any, offset: Any = 0) -> Strided:
    (start,) = sizes([offset])
    layout = Strided(sizes(shape, least=0), sizes(strides), start)
    layout.position([0] * len(layout.shape))  # refuses strides of the wrong length
    return layout


def _positions(expected: Strided, actual: Strided) -> Drawing:
    """Where each index lands in the storage, by each layout."""

    def theirs(index: Index) -> Cell:
        exists = len(index) == len(expected.shape) and all(map(int.__lt__, index, expected.shape))
        is_right = exists and actual.position(index) == expected.position(index)
        return Cell(f"{'✗' * (not is_right)}{actual.position(index)}", "tint0" if is_right else "bad")

    right = grid(expected.shape, lambda index: Cell(str(expected.position(index)), "tint0"), 360)
    grids = [titled(_("Expected"), right), titled(_("Yours"), grid(actual.shape, theirs, 360))]
    return column([row(grids, gap=48), label(_("Each cell shows its position in the storage."), "small dim")], gap=6)


def _layouts(expected: Any, actual: Any, *_case: Any) -> Drawing:
    return _positions(_layout(*expected), _layout(*actual))


def _strides(expected: Any, actual: Any, *case: Any) -> Drawing:
    return _positions(_layout(case[-1], expected), _layout(case[-1], actual))


def _view(expected: Any, actual: Any, shape: Any, strides: Any, new_shape: Any) -> Drawing:
    if expected is None or actual is None:
        return view_drawing(attempt_view(_layout(shape, strides), new_shape))
    return _strides(expected, actual, new_shape)


def _reading_order(_expected: Any, _actual: Any, shape: Any, strides: Any) -> Drawing:
    return reading_order_drawing(attempt_view(_layout(shape, strides), shape))


def _storage(_expected: Any, _actual: Any, shape: Any, strides: Any, offset: int = 0) -> Drawing:
    layout = _layout(shape, strides, offset)
    return layout_drawing(layout, layout.position([size - 1 for size in shape]) + 1 if layout.numel else 0, str)


def _elements(_expected: Any, _actual: Any, storage: Any, *layout: Any) -> Drawing:
    return layout_drawing(_layout(*layout), len(storage), lambda position: brief(storage[position]))


def _flat_positions(_expected: Any, _actual: Any, _where: Any, shape: Any) -> Drawing:
    layout = _layout(shape, contiguous_strides(shape))
    cells = grid(layout.shape, lambda index: Cell(str(layout.position(index)), "tint0"))
    return column([cells, label(_("Each cell shows its position in the storage."), "small dim")], gap=6)


def _shapes(_expected: Any, _actual: Any, *shapes: Any) -> Drawing:
    return alignment_drawing(dict(zip("abcdefgh", map(sizes, shapes), strict=False)))


def _summed(_expected: Any, _actual: Any, grad: Any, shape: Any) -> Drawing:
    return alignment_drawing({"grad": grad.shape, "shape": shape}, backward=True)


def _scan(_expected: Any, _actual: Any, fn: Any, elems: Any, initializer: Any = None, reverse: bool = False) -> Drawing:
    run = run_scan(fn, elems, initializer, reverse)
    return titled(_("Expected"), scan_drawing(run, len(run.calls))) if run.inputs else Drawing()


def _order(_expected: Any, names: Any, root: Any) -> Drawing:
    graph = Graph(root, {})
    by_name = {vertex.name: vertex for vertex in graph.vertices}
    order = [by_name[name] for name in names]
    early, looks = taken_too_early(order, graph), {}
    for vertex in graph.vertices:
        is_bad = vertex in early or order.count(vertex) != 1
        looks[vertex] = Look("bad" if is_bad else "good", turn="✗" * is_bad + turns_text(vertex, order))
    return titled(_("Your order"), GraphLayout(graph, {}).draw(looks, None))


def _chain(expected: Any, actual: Any, y: Any) -> Drawing:
    graph = Graph(y, {})
    grads = (facts["[v.grad for v in variables(y)]"] for facts in (expected, actual))
    looks = {
        vertex: Look("good", gradient=brief(got)) if agree(got, right) else Look("bad", "", "✗", brief(got))
        for vertex, right, got in zip(graph.variables()[::-1], *grads, strict=True)
    }
    layout = GraphLayout(graph, {vertex: look.gradient for vertex, look in looks.items()})
    return titled(_("Your gradients"), layout.draw(looks, None))


# Each takes the expected value, the answer's value, and the arguments of the case.
DRAWINGS: dict[str, Callable[..., Drawing]] = {
    **dict.fromkeys(("flat_position", "unravel"), _flat_positions),
    **dict.fromkeys(("contiguous_strides", "expand_strides"), _strides),
    **dict.fromkeys(("permute_layout", "slice_axis", "select_axis"), _layouts),
    **dict.fromkeys(("is_contiguous", "memory_runs"), _reading_order),
    **dict.fromkeys(("storage_needed", "has_overlap"), _storage),
    **dict.fromkeys(("scan_from", "scan_list"), _scan),
    **dict.fromkeys(("backward_recursive", "backward_stack", "backward_chain"), _chain),
    "read_elements": _elements,
    "view_strides": _view,
    "broadcast_shapes": _shapes,
    "sum_to_shape": _summed,
    "backward_order": _order,
}
