"""The broadcasting explorer: two shapes lined up from the right, what is stretched, and what a gradient sums."""

from dataclasses import dataclass
from math import prod
from typing import Any

from tensorkata.broadcasting import broadcast_shapes, expand_strides, stretched_axes
from tensorkata.layout import Shape, contiguous_strides, storage_index, unravel_index
from tensorkata_course.explorers.drawing import Box, Drawing, cell_width, column, legend, row, text_width, tint, titled
from tensorkata_course.explorers.explorer import Caption, Control, Explorer, Scene
from tensorkata_course.explorers.grids import Index, grid
from tensorkata_course.explorers.subjects import element, sizes
from tensorkata_course.explorers.values import brief, subscript
from tensorkata_course.language import _, ngettext


@dataclass(frozen=True)
class Operand:
    name: str
    shape: Shape
    source: Any = None

    @classmethod
    def of(cls, name: str, given: Any) -> "Operand":
        if hasattr(given, "shape"):
            return cls(name, sizes(tuple(given.shape)), given)
        return cls(name, () if isinstance(given, float) else sizes(given, least=0))

    def stored_index(self, index: Index, common: Shape) -> Index:
        """The stored element that `index` of the stretched tensor reads."""
        strides = expand_strides(self.shape, contiguous_strides(self.shape), common)
        return unravel_index(storage_index(index, strides, 0), self.shape)

    def link(self, index: Index) -> str:
        return f"{self.name}{storage_index(index, contiguous_strides(self.shape), 0)}"


@dataclass(frozen=True)
class Axis:
    """One column of the alignment. `number` counts from the right, and a size is None where a shape has run out."""

    number: int
    sizes: tuple[int | None, ...]
    common: int | None


def align(*shapes: Shape) -> list[Axis]:
    axes = []
    for number in range(-max(map(len, shapes)), 0):
        column_sizes = tuple(shape[number] if -number <= len(shape) else None for shape in shapes)
        try:
            (common,) = broadcast_shapes(*(size for size in column_sizes if size is not None))
            axes.append(Axis(number, column_sizes, common))
        except RuntimeError:
            axes.append(Axis(number, column_sizes, None))
    return axes


def common_shape(*shapes: Shape) -> Shape | None:
    return None if any(axis.common is None for axis in align(*shapes)) else broadcast_shapes(*shapes)


class BroadcastExplorer(Explorer):
    def __init__(self, a: Any, b: Any, backward: bool = False) -> None:
        super().__init__()
        self.operands = {"a": Operand.of("a", a), "b": Operand.of("b", b)}
        self.backward = bool(backward)

    def controls(self) -> list[Control]:
        def field(name: str) -> Control:
            def change(text: str) -> None:
                self.operands[name] = Operand.of(name, text)

            title = _("Shape of {name}").format(name=name)
            return Control("field", name, title, change, str(self.operands[name].shape), 14)

        toggle = Control("toggle", "backward", _("Gradients"), lambda on: setattr(self, "backward", on), self.backward)
        return [field("a"), field("b"), toggle]

    def scene(self) -> Scene:
        a, b = self.operands.values()
        common = common_shape(a.shape, b.shape)
        parts, notes = [alignment_drawing({"a": a.shape, "b": b.shape}, self.backward)], broadcast_notes(a, b)
        if common is None:
            parts.append(row((_as_stored(a, 0), _as_stored(b, 1)), gap=40))
        elif self.backward:
            parts.append(_gradients_drawing(a, b, common))
            notes = [notes[0], *(_gradient_note(operand, common) for operand in (a, b))]
        else:
            parts.append(_stretched_drawing(a, b, common))
        facts = []
        for axis in align(a.shape, b.shape):
            name, verdict = _("axis {axis}").format(axis=axis.number), _verdict(axis, ["a", "b"], self.backward)
            facts.append(f"{name}: {', '.join('-' if size is None else str(size) for size in axis.sizes)} → {verdict}")
        title = _("Broadcasting {a} with {b}").format(a=a.shape, b=b.shape)
        return Scene(title, column(parts, gap=16), facts, notes)


def broadcast_notes(a: Operand, b: Operand) -> list[Caption]:
    common = common_shape(a.shape, b.shape)
    if common is None:
        clash = _("No broadcast: on axis {axis}, the sizes {a} and {b} differ, and neither is 1.")
        return [
            Caption(clash.format(axis=axis.number, a=axis.sizes[0], b=axis.sizes[1]), "bad")
            for axis in reversed(align(a.shape, b.shape))
            if axis.common is None
        ]
    notes = [Caption(_("The result has shape {shape}.").format(shape=common), "good")]
    for operand in (a, b):
        if axes := stretched_axes(operand.shape, common):
            message = ngettext(
                "`{name}` gets a stride of 0 on axis {axes}, so it is read again and never copied.",
                "`{name}` gets a stride of 0 on axes {axes}, so it is read again and never copied.",
                len(axes),
            )
            notes.append(Caption(message.format(name=operand.name, axes=_listed(axes, common))))
    return notes


def _gradient_note(operand: Operand, common: Shape) -> Caption:
    if axes := stretched_axes(operand.shape, common):
        message = ngettext(
            "`{name}` was stretched, so its gradient is summed over axis {axes}, back to shape {shape}.",
            "`{name}` was stretched, so its gradient is summed over axes {axes}, back to shape {shape}.",
            len(axes),
        )
        return Caption(message.format(name=operand.name, axes=_listed(axes, common), shape=operand.shape))
    return Caption(_("`{name}` was not stretched, so its gradient needs no sum.").format(name=operand.name))


def _listed(axes: Shape, common: Shape) -> str:
    """Counted from the right, as broadcasting counts, so that a number means the same axis in every shape."""
    return ", ".join(str(axis - len(common)) for axis in axes)


def _verdict(axis: Axis, names: list[str], backward: bool) -> str:
    if axis.common is None:
        return "✗ " + _("clash")
    stretched = [name for name, size in zip(names, axis.sizes, strict=True) if size != axis.common]
    return (
        (_("sum for {name}") if backward else _("stretch {name}")).format(name=", ".join(stretched))
        if stretched
        else _("equal")
    )


def alignment_drawing(shapes: dict[str, Shape], backward: bool = False) -> Drawing:
    """The shapes one above another, flush right, with the result and the verdict under each axis."""
    axes, names = align(*shapes.values()), list(shapes)
    verdicts = [_verdict(axis, names, backward) for axis in axes]
    width = cell_width((str(size) for shape in shapes.values() for size in shape), least=56)
    pitch = max([width, *(text_width(verdict, "small") + 8 for verdict in verdicts)]) + 8
    drawing, left, bottom = (
        Drawing(),
        max(text_width(name, "bold") for name in [_("result"), *names]) + 14,
        30 + 33 * len(names),
    )
    if not axes:
        return drawing
    for line, name in enumerate(names):
        drawing.text(left - 10, 40 + 33 * line, name, "end mono bold")
    drawing.text(left - 10, bottom + 20, _("result"), "end")
    drawing.line(left, bottom - 6, left + pitch * len(axes), bottom - 6, "dim")
    for at, (axis, verdict) in enumerate(zip(axes, verdicts, strict=True)):
        middle = left + at * pitch + pitch // 2
        x, clashes = middle - width // 2, axis.common is None
        drawing.text(middle, 12, str(axis.number), "small mid dim")
        for line, size in enumerate(axis.sizes):
            style = "ghost" if size is None else "bad" if clashes and size != 1 else tint(line)
            drawing.cell(x, 20 + 33 * line, width, Box("1" if size is None else str(size), style))
        drawing.cell(x, bottom, width, Box("✗", "bad") if clashes else Box(str(axis.common), "good"))
        drawing.text(middle, bottom + 45, verdict, "small mid bad bold" if clashes else "small mid")
    drawing.text(left - 10, 12, _("axis"), "small end dim")
    return drawing


def _text(operand: Operand, index: Index) -> str:
    value = element(operand.source, index)
    return operand.link(index) if value is None else brief(value, 8)


def _as_stored(operand: Operand, colour: int) -> Drawing:
    cells = grid(operand.shape, lambda index: Box(_text(operand, index), tint(colour)), 370)
    return titled(f"{operand.name} {operand.shape}", cells)


def _stretched_drawing(a: Operand, b: Operand, common: Shape) -> Drawing:
    def stretched(operand: Operand, colour: int) -> Drawing:
        axes = stretched_axes(operand.shape, common)

        def cell(index: Index) -> Box:
            stored = operand.stored_index(index, common)
            style = tint(colour) + (" ghost" if any(index[axis] for axis in axes) else "")
            tip = f"{subscript(index)}  ←  {operand.name}{subscript(stored)}"
            return Box(_text(operand, stored), style, operand.link(stored), tip)

        return titled(f"{operand.name} {operand.shape}", grid(common, cell, 370))

    def total(index: Index) -> Box:
        in_a, in_b = a.stored_index(index, common), b.stored_index(index, common)
        x, y = element(a.source, in_a), element(b.source, in_b)
        are_numbers = isinstance(x, int | float) and isinstance(y, int | float)
        text = brief(x + y, 8) if are_numbers else f"{_text(a, in_a)}+{_text(b, in_b)}"
        tip = f"{subscript(index)}  =  a{subscript(in_a)} + b{subscript(in_b)}"
        return Box(text, "good", f"{Operand('r', common).link(index)} {a.link(in_a)} {b.link(in_b)}", tip)

    grids = row([stretched(a, 0), stretched(b, 1), titled(f"a + b {common}", grid(common, total))], gap=32)
    key = [(tint(0), _("stored")), (tint(0) + " ghost", _("the same element, read again"))]
    return column([grids, legend(key if a.shape != b.shape and 0 not in common else [])], gap=8)


def _gradients_drawing(a: Operand, b: Operand, common: Shape) -> Drawing:
    """The gradient of `(a + b).sum()`: all ones, so that each sum also counts the uses of its element."""

    def incoming(index: Index) -> Box:
        in_a, in_b = a.stored_index(index, common), b.stored_index(index, common)
        tip = f"grad{subscript(index)}  →  a.grad{subscript(in_a)}, b.grad{subscript(in_b)}"
        return Box("1", "good", f"{Operand('r', common).link(index)} {a.link(in_a)} {b.link(in_b)}", tip)

    def summed(operand: Operand, colour: int) -> Drawing:
        axes = stretched_axes(operand.shape, common)
        uses = prod(common[axis] for axis in axes)

        def cell(index: Index) -> Box:
            padded = (0,) * (len(common) - len(index)) + index
            key = ", ".join(":" if axis in axes else str(steps) for axis, steps in enumerate(padded)) or "()"
            tip = f"{operand.name}.grad{subscript(index)}  =  grad[{key}]" + (".sum()" if axes else "")
            return Box(str(uses), tint(colour) + (" shared" if axes else ""), operand.link(index), tip)

        return titled(f"{operand.name}.grad {operand.shape}", grid(operand.shape, cell, 370))

    return row([titled(f"grad {common}", grid(common, incoming, 370)), summed(a, 0), summed(b, 1)], gap=40)
