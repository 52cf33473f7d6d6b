"""The grids of the broadcasting explorer: the operands, their sum, and their gradients."""

from math import prod

from tensorkata.broadcasting import stretched_axes
from tensorkata.layout import Shape
from tensorkata_course.explorers.drawing import Box, Drawing, column, legend, row, tint, titled
from tensorkata_course.explorers.grids import Index, grid
from tensorkata_course.explorers.operands import Operand, sum_at
from tensorkata_course.explorers.values import cell_text, subscript
from tensorkata_course.language import _


def _text(operand: Operand, index: Index) -> str:
    value = operand.value(index)
    return operand.link(index) if value is None else cell_text(value)


def stored_drawing(operand: Operand, colour: int) -> Drawing:
    cells = grid(operand.shape, lambda index: Box(_text(operand, index), tint(colour)), 370)
    return titled(f"{operand.name} {operand.shape}", cells)


def stretched_drawing(a: Operand, b: Operand, common: Shape) -> Drawing:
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
        result, style = sum_at(a, b, index, common), "good"
        if result.refusal:
            text, style = "✗", "bad"
        elif result.value is None:
            second = _text(b, in_b)
            text = _text(a, in_a) + (f"+({second})" if second.startswith("-") else f"+{second}")
        else:
            text = cell_text(result.value)
        tip = f"{subscript(index)}  =  a{subscript(in_a)} + b{subscript(in_b)}"
        return Box(text, style, f"{Operand('r', common).link(index)} {a.link(in_a)} {b.link(in_b)}", tip)

    grids = row([stretched(a, 0), stretched(b, 1), titled(f"a + b {common}", grid(common, total))], gap=32)
    key = [(tint(0), _("stored")), (tint(0) + " ghost", _("the same element, read again"))]
    return column([grids, legend(key if a.shape != b.shape else [])], gap=8)


def gradients_drawing(a: Operand, b: Operand, common: Shape) -> Drawing:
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
