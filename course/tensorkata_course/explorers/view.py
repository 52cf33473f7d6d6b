"""The view explorer: the runs of memory, and whether they can be cut into the shape that you ask for."""

from collections import defaultdict
from math import prod
from typing import Any

from tensorkata.layout import contiguous_strides, is_contiguous, storage_index, unravel_index
from tensorkata_course.explorers.drawing import (
    CELL_HEIGHT,
    Box,
    Drawing,
    column,
    label,
    page_width,
    paragraph,
    row,
    tint,
    titled,
)
from tensorkata_course.explorers.explorer import Caption, Control, Explorer, Scene
from tensorkata_course.explorers.grids import MOST_CELLS, Index, grid, strip, with_gaps
from tensorkata_course.explorers.layout_drawing import layout_line, position_text
from tensorkata_course.explorers.subjects import element, sizes, strided
from tensorkata_course.explorers.values import cell_text, subscript
from tensorkata_course.explorers.view_model import ViewAttempt, attempt_view
from tensorkata_course.language import _

MOST_IN_ORDER = 36


class ViewExplorer(Explorer):
    def __init__(self, tensor: Any, shape: Any) -> None:
        super().__init__()
        self.attempt = attempt_view(strided(tensor), sizes(shape))

    def controls(self) -> list[Control]:
        return [Control("field", "shape", _("New shape"), self._ask_for, str(self.attempt.requested), 22)]

    def _ask_for(self, text: str) -> None:
        self.attempt = attempt_view(self.attempt.layout, sizes(text))

    def scene(self) -> Scene:
        attempt = self.attempt
        facts = [layout_line(attempt.layout), _("runs (length, stride): {runs}").format(runs=attempt.runs)]
        title = _("Is there a view of shape {shape}?").format(shape=attempt.requested)
        return Scene(title, view_drawing(attempt), facts, view_notes(attempt))


def view_notes(attempt: ViewAttempt) -> list[Caption]:
    layout = attempt.layout
    if attempt.refusal:
        return [Caption(_why_sizes_do_not_fit(attempt), "bad"), Caption(f"`{attempt.refusal}`")]
    if broken := attempt.broken:
        usual, odd = (
            _("from {start} to {end} is {jump} (position {here} to {there})").format(
                start=subscript(unravel_index(step[0], attempt.shape)),
                end=subscript(unravel_index(step[1], attempt.shape)),
                jump=f"{attempt.jump(step):+}",
                here=layout.nth_position(step[0]),
                there=layout.nth_position(step[1]),
            )
            for step in (broken.usual, broken.odd)
        )
        return [
            Caption(_("No view: axis {axis} of the new shape would need two strides.").format(axis=broken.axis), "bad"),
            Caption(_("The step {usual}, but the step {odd}.").format(usual=usual, odd=odd)),
        ]
    verdict = _("A view exists: shape {shape}, strides {strides}.").format(shape=attempt.shape, strides=attempt.strides)
    if is_contiguous(layout.shape, layout.strides):
        return [
            Caption(verdict, "good"),
            Caption(_("A contiguous tensor is a single run, which can be cut in any way.")),
        ]
    return [Caption(verdict, "good"), Caption(_("The tensor is not contiguous, but each new axis is evenly spaced."))]


def _why_sizes_do_not_fit(attempt: ViewAttempt) -> str:
    requested, count = attempt.requested, attempt.layout.numel
    known = prod(size for size in requested if size != -1)
    if min(requested, default=0) < -1:
        return _("The only negative size allowed is -1, which stands for whatever is left.")
    if requested.count(-1) > 1:
        return _("Only one size can be -1: with two, there may be several answers.")
    if -1 not in requested:
        message = _("A view keeps every element. The tensor has {count}, but the new shape has room for {known}.")
    elif known == count == 0:
        message = _("Beside a size of 0, any size gives 0 elements, so -1 has no single answer.")
    else:
        message = _("No whole number can stand for -1: the element count, {count}, is not a multiple of {known}.")
    return message.format(count=count, known=known)


def view_drawing(attempt: ViewAttempt) -> Drawing:
    layout = attempt.layout

    def laid_out(name: str, shape: Index, marked: bool) -> Drawing:
        strides = contiguous_strides(shape)
        cells = grid(shape, lambda index: _cell(attempt, storage_index(index, strides, 0), marked), width=460)
        return titled(f"{name} {shape}", cells)

    grids = []
    if layout.numel <= MOST_CELLS:  # a large tensor's grid shows only its corners, so the strip alone is drawn
        grids.append(laid_out(_("Tensor"), layout.shape, False))
        if not attempt.refusal:
            grids.append(laid_out(_("Wanted") if attempt.broken else _("View"), attempt.shape, True))
    return column([label(layout_line(layout), "mono dim"), row(grids, gap=56), reading_order_drawing(attempt)])


def _run_length(attempt: ViewAttempt) -> int:
    return attempt.runs[-1][0] if attempt.runs else 1


def _cell(attempt: ViewAttempt, count: int, marked: bool = True) -> Box:
    """The element that comes `count`-th in reading order."""
    layout, broken = attempt.layout, attempt.broken
    index, position = unravel_index(count, layout.shape), layout.nth_position(count)
    value = element(layout.source, index)
    tip = f"{subscript(index)}  →  {position_text(position)}"
    if not attempt.refusal:
        tip += f"  →  {subscript(unravel_index(count, attempt.shape))}"
    style = tint(count // _run_length(attempt)) + (" bad" if marked and broken and count in broken.odd else "")
    return Box(cell_text(value), style, f"n{count}", tip, f"@{position}")


def _counts_to_show(attempt: ViewAttempt) -> list[int | None]:
    total = attempt.layout.numel
    if total <= MOST_IN_ORDER:
        return list(range(total))
    run_length = attempt.runs[-1][0]
    telling = (*attempt.broken.usual, *attempt.broken.odd) if attempt.broken else (run_length - 1, run_length)
    return with_gaps([0, 1, 2, total - 1, *telling, telling[-2] - 1, telling[-1] + 1], total)


def reading_order_drawing(attempt: ViewAttempt) -> Drawing:
    """The elements in a strip, with the distance in storage over each pair of neighbours and a line under each run."""
    if not attempt.layout.numel:
        return Drawing()
    broken, counts, run_length = attempt.broken, _counts_to_show(attempt), _run_length(attempt)
    is_long = broken is not None and broken.usual != (0, 1)
    cells = [None if count is None else _cell(attempt, count) for count in counts]
    drawing, tops = strip(cells, gap=12, above=36 if is_long else 26)
    top_of = dict(zip(counts, tops, strict=True))

    def arc(step: tuple[int, int], style: str, rise: int) -> None:
        (x1, y1), (x2, y2) = top_of[step[0]], top_of[step[1]]
        text = ("✗ " if style == "bad" else "") + f"{attempt.jump(step):+}"
        if y1 != y2:  # the strip wraps here
            x2, y2 = x1 + 34, y1
        drawing.arrow(x1 + 4, y1 - 2, x2 - 4, y2 - 2, style, rise)
        drawing.text((x1 + x2) // 2, y1 - rise - 6, text, f"small mid {style}" + ("" if style == "dim" else " bold"))

    special = {broken.usual: "good", broken.odd: "bad"} if broken else {}
    for count in counts:
        is_under_special = count is None or any(start <= count < end for start, end in special)
        if count is not None and count + 1 in top_of and not is_under_special:
            arc((count, count + 1), "dim" if (count + 1) % run_length else "", 7)
    for step, style in special.items():
        arc(step, style, 18 if is_long else 7)
    runs: dict[tuple[int, int], list[int]] = defaultdict(list)
    for count, (x, y) in top_of.items():
        if count is not None:
            runs[count // run_length, y + CELL_HEIGHT + 18].append(x)
    for (_run, y), xs in runs.items():
        drawing.line(xs[0] - 14, y, xs[-1] + 14, y)
    key = paragraph(
        _("@ is the position in the storage. A line joins each evenly spaced run."), page_width(), "small dim"
    )
    return column([titled(_("In reading order"), drawing), key], gap=8)
