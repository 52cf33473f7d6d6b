"""`explain`: why a view, a broadcast or an error of your own comes out as it does, how to fix it, and what to read."""

from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np

from tensorkata.structures import StructureError, outline
from tensorkata_course.card import Card, CardPart, Prose, Rows, Sentence, Tone, running_shell, show
from tensorkata_course.errors import UserError
from tensorkata_course.explaining.cards import earlier_fault, error_card, fix_parts, lesson_card, unknown_card
from tensorkata_course.explaining.diagnosis import diagnose
from tensorkata_course.explaining.fixes import Fix, broadcasts, kept
from tensorkata_course.explaining.fixes.candidate import axis_order, is_reordering
from tensorkata_course.explaining.from_message import LIBRARIES, build_operation
from tensorkata_course.explaining.known_errors.entry import PYTHON
from tensorkata_course.explaining.trying.stand_ins import library_of
from tensorkata_course.explorers.broadcast import BroadcastExplorer, broadcast_notes, common_shape
from tensorkata_course.explorers.drawing import Drawing
from tensorkata_course.explorers.explorer import Control, Explorer, Scene
from tensorkata_course.explorers.layout_drawing import layout_line
from tensorkata_course.explorers.operands import Operand
from tensorkata_course.explorers.subjects import sizes
from tensorkata_course.explorers.trees import structures_drawing
from tensorkata_course.explorers.view import ViewExplorer, view_notes
from tensorkata_course.language import _


@dataclass(frozen=True)
class Explanation:
    card: Card
    picture: Explorer | None = None


class Still(Explorer):
    """A picture with nothing to change."""

    def __init__(self, title: str, drawing: Drawing, facts: list[str]) -> None:
        super().__init__()
        self._scene = Scene(title, drawing, facts)

    def scene(self) -> Scene:
        return self._scene

    def controls(self) -> list[Control]:
        return []


def explain(subject: Any, other: Any, view: Any) -> None:
    explanation = explanation_of(subject, other, view)
    show(explanation.card)
    if explanation.picture and hasattr(running_shell(), "kernel"):
        from IPython.display import display

        explanation.picture.with_notes = False  # the card has just said them
        display(explanation.picture)


def explain_if_about_tensors(error: BaseException) -> None:
    """The card that goes under a traceback, which has just shown the message."""
    if (diagnosis := diagnose(error)) and diagnosis.facts.message.libraries != PYTHON:
        show(error_card(diagnosis, with_message=False))


def explanation_of(subject: Any, other: Any = None, view: Any = None) -> Explanation:
    if view is not None and other is None:
        return _of_view(ViewExplorer(subject, view))
    if other is not None and view is None:
        return _of_broadcast(subject, other)
    if other is None and isinstance(subject, BaseException | str):
        return _of_error(subject)
    raise UserError(_("Call it in one of three ways: explain(x, view=shape), explain(a, b) or explain(error)."))


def _of_view(explorer: ViewExplorer) -> Explanation:
    attempt = explorer.attempt
    layout, shape = attempt.layout, attempt.shape
    is_array = isinstance(layout.source, np.ndarray)
    verdict, *reasons = (note.text for note in view_notes(attempt))
    parts: list[CardPart] = [Rows([("x", layout_line(layout))])]
    fixes = []
    if attempt.broken:
        listed = ", ".join(map(str, shape))
        parts.append(Prose(_("An axis has one stride, so the positions along it must be evenly spaced.")))
        copying = _("`{call}` gives this shape by making a copy (elements: {count}). A write to it will not reach `x`.")
        fixes.append(copying.format(call=f"x.reshape({listed})", count=layout.numel))
        call = f"np.ascontiguousarray(x).reshape({listed})" if is_array else f"x.contiguous().view({listed})"
        fixes.append(_("`{call}` does the same, and shows the reader where the copy is made.").format(call=call))
    elif attempt.refusal and layout.numel and layout.shape:
        message = _("Choose sizes that multiply to {count}, or leave just one to `-1`, as in `{call}`.")
        fixes.append(message.format(count=layout.numel, call=f"x.reshape({layout.shape[0]}, -1)"))
    if not attempt.refusal and is_reordering(layout.shape, shape) and (order := axis_order(layout.shape, shape)):
        message = _("If you meant to reorder the axes, use `{call}`. A view or a reshape keeps the reading order.")
        fixes.append(message.format(call=f"x.{'transpose' if is_array else 'permute'}{order}"))
    parts += map(Prose, reasons)
    tone: Tone = "failed" if attempt.strides is None else "passed"
    if fixes:
        parts.append(Prose(fixes[0] if len(fixes) == 1 else "\n".join(f"- {fix}" for fix in fixes), _("What to do")))
    return Explanation(lesson_card(tone, verdict, parts, "03_view", "cutting-runs"), explorer)


def _of_broadcast(first: Any, second: Any) -> Explanation:
    (first, other_first), (second, other_second) = _readings(first, second), _readings(second, first)
    explorer = BroadcastExplorer(first, second)
    a, b = explorer.operands.values()
    common = common_shape(a.shape, b.shape)
    verdict, *reasons = (note.text for note in broadcast_notes(a, b))
    parts: list[CardPart] = [Rows([("a", str(a.shape)), ("b", str(b.shape))])]
    for operand, other, partner in ((a, other_first, b), (b, other_second, a)):
        if other is not None:
            parts.append(_other_reading(operand, Operand.of(operand.name, other), partner))
    parts += map(Prose, reasons)
    if common is None:
        fixes = broadcast_fixes(a, b)
        parts.append(Prose(_("Shapes are lined up from the right, and only a size of 1 can be stretched.")))
        parts += fix_parts(fixes or [])
        if fixes is not None and all(fix.changes_meaning for fix in fixes):
            parts.append(earlier_fault(fixes))
    elif 1 < prod(a.shape) == prod(b.shape) and prod(common) == prod(a.shape) ** 2:
        message = _("Every element of `a` meets every element of `b`. To pair them one to one, use `{call}`.")
        parts.append(Prose(message.format(call="b.reshape(a.shape)"), _("What to do")))
    tone: Tone = "failed" if common is None else "passed"
    return Explanation(lesson_card(tone, verdict, parts, "05_broadcasting", "the-rule"), explorer)


def _readings(given: Any, partner: Any) -> tuple[Any, Any]:
    """`[1, 2]` or `5` may be values or a shape. The likelier reading, and the other if it deserves a word."""
    if not isinstance(given, list | tuple | int) or type(given).__name__ == "Size":
        return given, None
    try:
        values: Any = np.array(given)
    except (ValueError, TypeError, RuntimeError):
        return given, None
    if values.dtype.kind not in "biuf":
        return given, None
    if isinstance(given, int):  # as an array it would widen the type of the sum, which a Python number does not
        values = Operand("", (), given)
    try:
        shape = sizes(given, least=0)
    except UserError:
        return values, None
    if isinstance(given, tuple):
        return shape, values if hasattr(partner, "shape") else None
    return (values, shape) if hasattr(partner, "shape") else (shape, values)


def _other_reading(taken: Operand, other: Operand, partner: Operand) -> Sentence:
    if taken.source is None:
        text = _("`{name}` was read as a shape. As values, it would have shape {other}.")
    else:
        text = _("`{name}` was read as values, of shape {taken}. As a shape, it would be {other}.")
    common = common_shape(other.shape, partner.shape)
    outcome = _("That would not broadcast.") if common is None else _("The result would then have shape {common}.")
    return Sentence(f"{text} {outcome}".format(name=taken.name, taken=taken.shape, other=other.shape, common=common))


def broadcast_fixes(a: Operand, b: Operand) -> list[Fix] | None:
    library = library_of(a.source) or library_of(b.source) or "numpy"
    operation = build_operation("a + b", {"a": a.shape, "b": b.shape}, library, LIBRARIES, {})
    return kept(operation, broadcasts.for_clashing_operands(operation)) if operation else None


def _of_error(error: BaseException | str) -> Explanation:
    if not (diagnosis := diagnose(error)):
        return Explanation(unknown_card(str(error)))
    picture = None
    if isinstance(error, StructureError):
        titles = (_("The carry"), _("What fn returned")) if "The carry:" in str(error) else (_("Expected"), _("Found"))
        drawing = structures_drawing(titles[0], error.first, titles[1], error.second)
        facts = [f"{titles[0]}: {outline(error.first)}", f"{titles[1]}: {outline(error.second)}"]
        picture = Still(_("The two structures"), drawing, facts)
    return Explanation(error_card(diagnosis), picture)
