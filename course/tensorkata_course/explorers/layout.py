"""The layout explorer: a tensor's grid above its flat storage."""

from collections import defaultdict
from collections.abc import Callable
from itertools import product
from typing import Any

from tensorkata.layout import may_overlap
from tensorkata_course.explorers.drawing import Box, Drawing, column, label, legend, row, text_width, tint, titled
from tensorkata_course.explorers.explorer import Caption, Control, Explorer, Scene
from tensorkata_course.explorers.expressions import evaluate
from tensorkata_course.explorers.grids import Index, grid, strip, with_gaps
from tensorkata_course.explorers.subjects import Strided, as_our_tensor, strided
from tensorkata_course.explorers.values import brief, subscript, with_ellipsis
from tensorkata_course.language import _

MOST_STORED = 72
MOST_COUNTED = 2048
MOST_ARCS = 4


class LayoutExplorer(Explorer):
    def __init__(self, tensor: Any) -> None:
        super().__init__()
        self.original = as_our_tensor(tensor)
        self.history = [("x", self.original)]

    def controls(self) -> list[Control]:
        expression, tensor = self.history[-1]
        rank, has_history = tensor.ndim, len(self.history) > 1
        length = tensor.shape[-1] if rank else 0

        def operation(name: str, title: str, code: str, enabled: bool = True) -> Control:
            return Control("button", name, title, lambda _value: self._show(expression + code), enabled=enabled)

        return [
            operation("transpose", _("Transpose"), ".t()" if rank == 2 else ".transpose(-2, -1)", rank >= 2),
            operation("slice", _("Slice"), "[1:]", rank > 0 and tensor.shape[0] > 1),
            operation("step", _("Every other"), {1: "[::2]", 2: "[:, ::2]"}.get(rank, "[..., ::2]"), length > 1),
            operation("expand", _("Expand"), f".expand({', '.join(map(str, (2, *tensor.shape)))})"),
            operation("unfold", _("Unfold"), f".unfold({rank - 1}, 2, 1)", length > 1),
            operation("contiguous", _("Make contiguous"), ".contiguous()", not tensor.is_contiguous()),
            Control("button", "undo", _("Undo"), lambda _value: self._keep(-1), enabled=has_history),
            Control("button", "reset", _("Reset"), lambda _value: self._keep(1), enabled=has_history),
            Control("field", "expression", _("Expression"), self._show, expression, 60),
        ]

    def _show(self, expression: str) -> None:
        self.history.append((expression.strip(), evaluate(expression, self.original)))

    def _keep(self, count: int) -> None:
        del self.history[count:]

    def scene(self) -> Scene:
        expression, tensor = self.history[-1]
        layout, storage = strided(tensor), tensor.storage()
        before = strided(self.history[-2][1]) if len(self.history) > 1 else layout
        drawing = layout_drawing(layout, len(storage), lambda position: brief(storage[position], 10), before)
        facts = [layout_line(layout), f"{expression} = {brief(tensor, 120)}"]
        notes = []
        if len(self.history) > 1:
            if tensor.storage() is self.original.storage():
                notes.append(Caption(_("A view: the storage is that of `x`, and no element has moved.")))
            else:
                notes.append(Caption(_("A copy: this storage is new, so a write here no longer reaches `x`.")))
        if tensor.is_contiguous():
            notes.append(Caption(_("Contiguous: reading order walks through the storage one position at a time.")))
        else:
            notes.append(Caption(_("Not contiguous: reading order does not go one position at a time.")))
        return Scene(_("A tensor and its storage"), drawing, facts, notes)


def position_text(position: int | str) -> str:
    return _("position {position}").format(position=position)


def layout_line(layout: Strided, separator: str = "   ") -> str:
    return separator.join(f"{name} {value}" for name, value in _layout_facts(layout))


def _layout_facts(layout: Strided) -> list[tuple[str, object]]:
    return [(_("shape"), layout.shape), (_("strides"), layout.strides), (_("offset"), layout.offset)]


def layout_drawing(
    layout: Strided, stored: int, value_at: Callable[[int], str], before: Strided | None = None
) -> Drawing:
    """The grid above a storage of `stored` elements. What differs from the layout `before` is marked."""
    # Without a full count, a position can be called neither skipped nor shared.
    counted = layout.numel <= MOST_COUNTED
    readers: dict[int, list[Index]] = defaultdict(list)
    for index in product(*map(range, layout.shape)) if counted and layout.numel else ():
        readers[layout.position(index)].append(index)
    drawn: dict[int, Index] = {}

    def style_of(position: int, index: Index) -> str:
        return tint(index[-2] if len(index) > 1 else 0) + (" shared" if len(readers[position]) > 1 else "")

    def element(index: Index) -> Box:
        position = layout.position(index)
        drawn.setdefault(position, index)
        terms = [
            str(layout.offset),
            *(f"{steps}×{stride}" for steps, stride in zip(index, layout.strides, strict=True)),
        ]
        tip = f"{subscript(index)}  →  {position_text(' + '.join(terms))} = {position}"
        return Box(value_at(position), style_of(position, index), f"p{position}", tip)

    def slot(position: int) -> Box:
        indices = readers[position] or ([drawn[position]] if position in drawn else [])
        names = ", ".join(with_ellipsis([*map(subscript, indices[:6])], len(indices)))
        tip = position_text(position) + ("  ←  " + (names or _("skipped")) if indices or counted else "")
        style = style_of(position, indices[0]) if indices else "ghost" if counted else ""
        under = f"{position}\n×{len(indices)}" if len(indices) > 1 else str(position)
        return Box(value_at(position), style, f"p{position}", tip, under)

    elements = grid(layout.shape, element, width=560)
    near = [0, *sorted(drawn)[: MOST_STORED // 2], stored - 1]
    positions = with_gaps(range(stored) if stored <= MOST_STORED else near, stored)
    slots = [None if position is None else slot(position) for position in positions]
    meanings = {"shared": _("shared by several elements"), "ghost": _("skipped")}
    key = legend(entry for entry in meanings.items() if any(cell and entry[0] in cell.style for cell in slots))
    if not counted and may_overlap(layout.shape, layout.strides):
        key = label(_("Elements may share positions."), "small dim")
    top = row([titled(_("Tensor"), elements), _facts_drawing(layout, before or layout)], gap=44)
    return column([top, titled(_("Storage"), _storage_drawing(layout, positions, slots)), key])


def _facts_drawing(layout: Strided, before: Strided) -> Drawing:
    drawing, left = Drawing(), 14 + max(text_width(name) for name, _value in _layout_facts(layout))
    for line, ((name, value), (_name, old)) in enumerate(
        zip(_layout_facts(layout), _layout_facts(before), strict=True)
    ):
        y = 42 + 22 * line
        drawing.text(0, y, name, "dim")
        drawing.text(left, y, str(value), "mono bold")
        if old != value:
            drawing.text(left + 12 + 8 * len(str(value)), y, _("was {value}").format(value=old), "small dim")
    return drawing


def _storage_drawing(layout: Strided, positions: list[int | None], slots: list[Box | None]) -> Drawing:
    """The strip, with an arc for one step along each axis."""
    tops = dict(zip(positions, strip(slots)[1], strict=True))
    start = tops.get(layout.offset) if layout.numel else None
    steps = sorted(
        (stride, axis, top[0])
        for axis, (size, stride) in enumerate(zip(layout.shape, layout.strides, strict=True))
        if start and size > 1 and stride and (top := tops.get(layout.offset + stride)) and top[1] == start[1] == 0
    )[:MOST_ARCS]
    above = 16 * len(steps) + 6 if steps else 0
    drawing = strip(slots, above=above)[0]
    if start:
        names_x = max((end for _stride, _axis, end in steps), default=0) + 14
        for level, (stride, axis, end) in enumerate(steps):
            rise = 10 + 16 * level
            drawing.arrow(start[0], above - 2, end, above - 2, rise=rise)
            drawing.line((start[0] + end) // 2, above - 2 - rise, names_x - 4, above - 2 - rise, "faint")
            drawing.text(names_x, above + 2 - rise, _("axis {axis}").format(axis=axis) + f": +{stride}", "small")
    return drawing
