"""The broadcasting explorer: two shapes lined up from the right, what is stretched, and what a gradient sums."""

from dataclasses import dataclass
from typing import Any

from tensorkata.broadcasting import broadcast_shapes, stretched_axes
from tensorkata.layout import Shape
from tensorkata_course.explorers.broadcast_drawing import gradients_drawing, stored_drawing, stretched_drawing
from tensorkata_course.explorers.drawing import Box, Drawing, cell_width, column, row, text_width, tint
from tensorkata_course.explorers.explorer import Caption, Control, Explorer, Scene
from tensorkata_course.explorers.operands import Operand, sum_at
from tensorkata_course.language import _, ngettext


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
        if common is None or (0 in common and not self.backward):
            parts.append(row((stored_drawing(a, 0), stored_drawing(b, 1)), gap=40))
        elif self.backward:
            parts.append(gradients_drawing(a, b, common))
            notes = [notes[0], *(_gradient_note(operand, common) for operand in (a, b))]
        else:
            parts.append(stretched_drawing(a, b, common))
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
    if 0 not in common and (refusal := sum_at(a, b, (0,) * len(common), common).refusal):
        notes.append(Caption(_("The shapes fit, but `a + b` raises `{error}`").format(error=refusal), "bad"))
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
