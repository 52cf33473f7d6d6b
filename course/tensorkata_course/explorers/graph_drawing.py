"""A graph in layers, with the inputs on the left and the root on the right."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise

from tensorkata_course.explorers.drawing import CELL_HEIGHT, Box, Drawing, cell_width, page_width, text_width
from tensorkata_course.explorers.graph_model import Graph, Vertex

GAP = 24
ROW = 84
WIRE_ROW = 22

# Where an edge passes through a layer that it does not end in: its source, its consumer, and the layer.
Waypoint = tuple[Vertex, Vertex, int]


@dataclass(frozen=True)
class Look:
    """How one vertex looks at one moment."""

    style: str = ""
    pointers: str = ""
    turn: str = ""
    gradient: str = ""


def turns_text(vertex: Vertex, order: list[Vertex], is_bad: bool) -> str:
    turns = [str(number) for number, taken in enumerate(order, 1) if taken is vertex]
    text = "#" + ",".join(turns[:3]) + ("…" if len(turns) > 3 else "") if turns else ""
    return f"✗{text}" if is_bad else text


class GraphLayout:
    """Worked out once, so that nothing moves from step to step. `widest` is each vertex's longest gradient text."""

    def __init__(self, graph: Graph, widest: dict[Vertex, str]) -> None:
        self.graph = graph
        self.depth = {graph.root: 0}
        for vertex in graph.vertices:
            for source in vertex.inputs:
                self.depth[source] = max(self.depth.get(source, 0), self.depth[vertex] + 1)
        self.widths = {vertex: cell_width([vertex.name], 40) for vertex in graph.vertices}
        self.routes: dict[tuple[Vertex, Vertex], list[Vertex | Waypoint]] = {
            (source, vertex): [
                source,
                *((source, vertex, depth) for depth in range(self.depth[source] - 1, self.depth[vertex], -1)),
                vertex,
            ]
            for vertex in graph.vertices
            for source in vertex.inputs
        }
        self.y = self._heights()
        self.columns = [0] * (max(self.depth.values()) + 1)
        for vertex, depth in self.depth.items():
            below = max(text_width(text, "small mono") for text in (vertex.detail, f"∇ {widest.get(vertex, '')}"))
            self.columns[depth] = max(self.columns[depth], self.widths[vertex], below - GAP + 8)
        lines_below = [any(vertex.detail for vertex in graph.vertices), bool(widest)].count(True)
        self.below = 22 + 14 * lines_below
        if not graph.is_chain and sum(self.columns) + (GAP + 14) * len(self.columns) <= page_width():
            self.columns = [width + 14 for width in self.columns]  # room for edges that climb

    def _heights(self) -> dict[Vertex | Waypoint, int]:
        """Layer by layer from the root, each item as near as there is room to the mean height of its consumers."""
        consumers: dict[Vertex | Waypoint, list[Vertex | Waypoint]] = defaultdict(list)
        for route in self.routes.values():
            for item, consumer in pairwise(route):
                consumers[item].append(consumer)
        y: dict[Vertex | Waypoint, int] = {self.graph.root: 0}
        for depth in range(1, max(self.depth.values()) + 1):
            layer = [item for item in consumers if self._depth_of(item) == depth]
            wanted = {item: sum(y[other] for other in consumers[item]) // len(consumers[item]) for item in layer}
            layer.sort(key=lambda item: (wanted[item], isinstance(item, Vertex)))
            y[layer[0]] = wanted[layer[0]]
            for above, item in pairwise(layer):
                room = sum(ROW if isinstance(each, Vertex) else WIRE_ROW for each in (above, item)) // 2
                y[item] = max(wanted[item], y[above] + room)
            shift = sum(y[item] - wanted[item] for item in layer) // len(layer)
            y.update({item: y[item] - shift for item in layer})
        top = min(height - (34 if isinstance(item, Vertex) else 4) for item, height in y.items())
        return {item: height - top for item, height in y.items()}

    def _depth_of(self, item: Vertex | Waypoint) -> int:
        return self.depth[item] if isinstance(item, Vertex) else item[2]

    def _window(self, focus: Vertex | None) -> range:
        """The layers around `focus` that fit on the page, or all of them."""
        if focus is None:
            return range(len(self.columns))
        start, stop = self.depth[focus], self.depth[focus] + 1
        for _attempt in self.columns:
            for low, high in ((start, min(stop + 1, len(self.columns))), (max(start - 1, 0), stop)):
                low, high = min(low, start), max(high, stop)
                if sum(self.columns[low:high]) + GAP * (high - low) <= page_width():
                    start, stop = low, high
        return range(start, stop)

    def draw(self, looks: dict[Vertex, Look], focus: Vertex | None) -> Drawing:
        drawing, shown = Drawing(), self._window(focus)
        middles, x = {}, GAP if shown.stop < len(self.columns) else GAP // 2
        for depth in reversed(shown):
            middles[depth], x = x + self.columns[depth] // 2, x + self.columns[depth] + GAP
        middles |= {shown.stop: 0, shown.start - 1: x}
        for vertex in self.graph.vertices:
            for source, times in Counter(vertex.inputs).items():
                for repeat in range(min(times, 3)):
                    self._edge(
                        drawing, self.routes[source, vertex], middles, shown, 10 * repeat - 5 * min(times - 1, 2)
                    )
        for vertex in self.graph.vertices:
            if self.depth[vertex] in shown:
                self._vertex(drawing, vertex, middles[self.depth[vertex]], looks.get(vertex, Look()))
        drawing.reach(
            x - GAP // 2, max(y + (self.below if isinstance(item, Vertex) else 8) for item, y in self.y.items())
        )
        return drawing

    def _edge(
        self, drawing: Drawing, route: list[Vertex | Waypoint], middles: dict[int, int], shown: range, shift: int
    ) -> None:
        def half(item: Vertex | Waypoint) -> int:
            depth = self._depth_of(item)
            if depth not in shown:
                return 0
            return self.widths[item] // 2 + 2 if isinstance(item, Vertex) else self.columns[depth] // 2

        for item, consumer in pairwise(route):
            here, there = self._depth_of(item), self._depth_of(consumer)
            if here in shown or there in shown:
                x1, y1 = middles[here] + half(item), self.y[item] + shift
                x2, y2 = middles[there] - half(consumer), self.y[consumer] + shift
                if isinstance(consumer, Vertex):
                    drawing.arrow(x1, y1, x2, y2 + max(-8, min(8, (y1 - y2) // 5)), "dim")
                else:
                    drawing.line(x1, y1, x2, y2, "dim")
                    drawing.line(x2, y2, x2 + 2 * half(consumer), y2, "dim")

    def _vertex(self, drawing: Drawing, vertex: Vertex, middle: int, look: Look) -> None:
        width, top = self.widths[vertex], self.y[vertex] - CELL_HEIGHT // 2
        style = f"{look.style} round" if vertex.is_function else look.style
        tip = "   ".join(
            filter(None, (f"{vertex.name} {vertex.detail}".strip(), look.gradient and f"grad = {look.gradient}"))
        )
        drawing.cell(middle - width // 2, top, width, Box(vertex.name, style, tip=tip))
        bold = "bold bad" if "bad" in look.style else "bold"
        if above := "  ".join(filter(None, (look.turn, look.pointers and f"▾{look.pointers}"))):
            drawing.text(middle, top - 6, above, f"small mid mono {bold}")
        lines = [(vertex.detail, "dim"), (look.gradient and f"∇ {look.gradient}", bold)]
        for number, (text, ink) in enumerate(line for line in lines if line[0]):
            drawing.text(middle, top + CELL_HEIGHT + 14 * (number + 1), text, f"small mid mono {ink}")
