"""A layout as a picture: the grid above the storage, with an arc for each stride."""

from collections import defaultdict
from collections.abc import Callable
from itertools import product

from tensorkata.layout import may_overlap
from tensorkata_course.explorers.drawing import Box, Drawing, column, label, legend, row, text_width, tint, titled
from tensorkata_course.explorers.grids import Index, grid, strip, with_gaps
from tensorkata_course.explorers.subjects import Strided, element
from tensorkata_course.explorers.values import cell_text, subscript, with_ellipsis
from tensorkata_course.language import _

MOST_STORED = 72
MOST_COUNTED = 2048
MOST_ARCS = 4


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
    factors = [f"({stride})" if stride < 0 else stride for stride in layout.strides]

    def style_of(position: int, index: Index) -> str:
        return tint(index[-2] if len(index) > 1 else 0) + (" shared" if len(readers[position]) > 1 else "")

    def cell_at(index: Index) -> Box:
        position = layout.position(index)
        drawn.setdefault(position, index)
        terms = [
            str(layout.offset),
            *(f"{steps}×{factor}" for steps, factor in zip(index, factors, strict=True)),
        ]
        tip = f"{subscript(index)}  →  {position_text(' + '.join(terms))} = {position}"
        text = value_at(position) if layout.source is None else cell_text(element(layout.source, index))
        return Box(text, style_of(position, index), f"p{position}", tip)

    def slot(position: int) -> Box:
        indices = readers[position] or ([drawn[position]] if position in drawn else [])
        names = ", ".join(with_ellipsis([*map(subscript, indices[:6])], len(indices)))
        tip = position_text(position) + ("  ←  " + (names or _("skipped")) if indices or counted else "")
        style = style_of(position, indices[0]) if indices else "ghost" if counted else ""
        under = f"{position}\n×{len(indices)}" if len(indices) > 1 else str(position)
        return Box(value_at(position), style, f"p{position}", tip, under)

    elements = grid(layout.shape, cell_at, width=560)
    near = [0, *sorted(drawn, key=lambda position: abs(position - layout.offset))[: MOST_STORED // 2], stored - 1]
    positions = with_gaps(range(stored) if stored <= MOST_STORED else near, stored)
    slots = [None if position is None else slot(position) for position in positions]
    meanings = {"shared": _("shared by several elements"), "ghost": _("skipped")}
    key = legend(entry for entry in meanings.items() if any(cell and entry[0] in cell.style for cell in slots))
    if not counted and may_overlap(layout.shape, [*map(abs, layout.strides)]):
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
    if not layout.numel or layout.offset not in positions:
        return strip(slots)[0]
    tops = dict(zip(positions, strip(slots)[1], strict=True))
    start, y = tops[layout.offset]
    steps = sorted(
        (abs(stride), axis, top[0])
        for axis, (size, stride) in enumerate(zip(layout.shape, layout.strides, strict=True))
        if size > 1 and stride and (top := tops.get(layout.offset + stride)) and top[1] == y
    )[:MOST_ARCS]
    above = 16 * len(steps) + 6 if steps else 0
    drawing = strip(slots, above=above, start=positions.index(layout.offset))[0]
    names_x, foot = max([start, *(end for _length, _axis, end in steps)]) + 14, y + above - 2
    for level, (_length, axis, end) in enumerate(steps):
        rise = 10 + 16 * level
        drawing.arrow(start, foot, end, foot, rise=rise)
        drawing.line((start + end) // 2, foot - rise, names_x - 4, foot - rise, "faint")
        name = _("axis {axis}").format(axis=axis)
        drawing.text(names_x, foot + 4 - rise, f"{name}: {layout.strides[axis]:+}", "small")
    return drawing
