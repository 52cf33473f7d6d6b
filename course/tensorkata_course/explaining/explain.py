"""`explain`: why a view, a broadcast or an error of your own comes out as it does, how to fix it, and what to read."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np

from tensorkata.layout import Shape
from tensorkata.structures import StructureError, outline
from tensorkata_course.card import Card, CardPart, Prose, Rows, Tone, running_shell, show
from tensorkata_course.errors import UserError
from tensorkata_course.explaining.known_errors import recognise
from tensorkata_course.explorers.broadcast import BroadcastExplorer, alignment_drawing, broadcast_notes, common_shape
from tensorkata_course.explorers.drawing import Drawing
from tensorkata_course.explorers.explorer import Control, Explorer, Scene
from tensorkata_course.explorers.layout import layout_line
from tensorkata_course.explorers.subjects import sizes
from tensorkata_course.explorers.trees import structures_drawing
from tensorkata_course.explorers.values import clipped
from tensorkata_course.explorers.view import ViewExplorer, view_notes
from tensorkata_course.language import _, current_language
from tensorkata_course.sources.catalogue import built_in_lessons

MOST_FIXES = 3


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
    if explanation.picture and hasattr(shell := running_shell(), "kernel"):
        explanation.picture.with_notes = False  # the card has just said them
        shell.display_pub.publish(explanation.picture._repr_mimebundle_(), {})


def explanation_of(subject: Any, other: Any = None, view: Any = None) -> Explanation:
    if view is not None and other is None:
        return _of_view(ViewExplorer(subject, view))
    if other is not None and view is None:
        return _of_broadcast(BroadcastExplorer(subject, other))
    if other is None and isinstance(subject, BaseException | str):
        return _of_error(subject)
    raise UserError(_("Call it in one of three ways: explain(x, view=shape), explain(a, b) or explain(error)."))


def _card(tone: Tone, title: str, parts: list[CardPart], fixes: list[str], lesson: str) -> Card:
    language = current_language()
    if fixes:
        advice = fixes[0] if len(fixes) == 1 else "\n".join(f"- {fix}" for fix in fixes)
        parts = [*parts, Prose(advice, _("What to do"))]
    pointer = _("The lesson on this is `{lesson}`: “{title}”").format(
        lesson=lesson, title=built_in_lessons()[lesson].title(language)
    )
    return Card(tone, title, [*parts, Prose(pointer)], language)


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
    if not attempt.refusal and (order := _reordering(layout.shape, shape)):
        message = _("If you meant to reorder the axes, use `{call}`. A view or a reshape keeps the reading order.")
        fixes.append(message.format(call=f"x.{'transpose' if is_array else 'permute'}{order}"))
    parts += map(Prose, reasons)
    tone: Tone = "failed" if attempt.strides is None else "passed"
    return Explanation(_card(tone, verdict, parts, fixes, "03_view"), explorer)


def _reordering(shape: Shape, wanted: Shape) -> Shape | None:
    if sorted(shape) != sorted(wanted) or [n for n in shape if n != 1] == [n for n in wanted if n != 1]:
        return None
    axes = sorted(range(len(shape)), key=shape.__getitem__)
    places = sorted(range(len(wanted)), key=wanted.__getitem__)
    return tuple(axis for _place, axis in sorted(zip(places, axes, strict=True)))


def _of_broadcast(explorer: BroadcastExplorer) -> Explanation:
    a, b = explorer.operands.values()
    common = common_shape(a.shape, b.shape)
    verdict, *reasons = (note.text for note in broadcast_notes(a, b))
    parts: list[CardPart] = [Rows([("a", str(a.shape)), ("b", str(b.shape))]), *map(Prose, reasons)]
    fixes = []
    if common is None:
        parts.append(Prose(_("Shapes are lined up from the right, and only a size of 1 can be stretched.")))
        fixes = broadcast_fixes(a.shape, b.shape)
    elif 1 < prod(a.shape) == prod(b.shape) and prod(common) == prod(a.shape) ** 2:
        message = _("Every element of `a` meets every element of `b`. To pair them one to one, use `{call}`.")
        fixes.append(message.format(call="b.reshape(a.shape)"))
    return Explanation(
        _card("failed" if common is None else "passed", verdict, parts, fixes, "05_broadcasting"), explorer
    )


def broadcast_fixes(a: Shape, b: Shape) -> list[str]:
    """Only changes that really do broadcast, the likeliest first."""
    message = _("`{call}` has shape {shape}, and the result then has shape {common}.")
    fixes = [
        message.format(call=call, shape=shape, common=common)
        for call, shape, partner in _candidates(a, b)
        if (common := common_shape(shape, partner)) is not None
    ]
    doubt = _("If these sizes were meant to be equal, the fault is earlier: find where each tensor got its shape.")
    return [*fixes[:MOST_FIXES], doubt]


def _candidates(a: Shape, b: Shape) -> Iterator[tuple[str, Shape, Shape]]:
    def padded(name: str, shape: Shape, count: int, partner: Shape) -> tuple[str, Shape, Shape]:
        key = [":" if len(shape) == 1 else "...", *["None"] * count]
        return f"{name}[{', '.join(key)}]", (*shape, *[1] * count), partner

    pairs = sorted([("b", b, a), ("a", a, b)], key=lambda pair: len(pair[1]))
    name, shape, partner = pairs[0]
    for count in range(1, len(partner) - len(shape) + 1):
        yield padded(name, shape, count, partner)
    for axis in range(1, len(shape)) if len(shape) < len(partner) else ():
        yield f"{name}[{':, ' * axis}None]", (*shape[:axis], 1, *shape[axis:]), partner
    if len(shape) == 2:
        yield f"{name}.T", shape[::-1], partner
    if len(a) == len(b) == 1:
        yield padded("a", a, 1, b)


def _of_error(error: BaseException | str) -> Explanation:
    text = str(error)
    found = recognise(text)
    last_line = text.strip().rpartition("\n")[2] if isinstance(error, str) else text.strip().partition("\n")[0]
    if found is None:
        about = _("`explain` knows errors about views, broadcasting, scans and gradients. Pass the whole message.")
        parts: list[CardPart] = [Rows([(_("message"), clipped(last_line, 300))]), Prose(about)]
        return Explanation(
            Card("not_attempted", _("This error is not one that the course covers"), parts, current_language())
        )
    known, match = found
    fixes, picture = [known.fix], None
    if isinstance(error, StructureError):
        titles = _("The carry"), _("What fn returned")
        if "The carry:" not in text:
            titles = _("Expected"), _("Found")
        drawing = structures_drawing(titles[0], error.first, titles[1], error.second)
        facts = [f"{titles[0]}: {outline(error.first)}", f"{titles[1]}: {outline(error.second)}"]
        picture = Still(_("The two structures"), drawing, facts)
    elif shapes := _shapes_in(match.groupdict()):
        a, b = shapes
        picture = Still(
            _("The shapes, lined up from the right"), alignment_drawing({"a": a, "b": b}), [f"a {a}", f"b {b}"]
        )
        if known.id == "shapes-clash":
            fixes = broadcast_fixes(a, b)
    quoted = clipped(last_line if recognise(last_line) else match[0], 200)
    parts = [Rows([(_("message"), quoted)]), Prose(known.cause)]
    return Explanation(_card("hint", _("What this error means"), parts, fixes, known.lesson), picture)


def _shapes_in(groups: dict[str, str | None]) -> tuple[Shape, Shape] | None:
    try:
        a, b = sizes(groups.get("a")), sizes(groups.get("b"))
    except UserError:
        return None
    # With three operands, the first two need not be the ones that clash.
    return (a, b) if common_shape(a, b) is None else None
