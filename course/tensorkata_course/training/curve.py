"""The progress bar and the loss curve, as SVG and as plain text."""

import math
from collections.abc import Sequence
from html import escape
from time import perf_counter
from typing import Self
from uuid import uuid4

from tensorkata_course.card import COLOURS, Card, CardPart, Listing, Picture, running_shell, show
from tensorkata_course.language import _, current_language

WIDTH, HEIGHT = 560, 250
LEFT, RIGHT, TOP, BOTTOM = 62, 540, 34, 206
LOWEST_POWER = -5
TEXT_ROWS, TEXT_WIDTH = 10, 30
SECONDS_PER_FRAME = 0.1
INK = COLOURS["hint"]


class LiveCurve:
    """Redraws itself while the training runs.

    The moving picture is erased at the end, and the last frame shown as an output of its own. So what a notebook
    saves equals what the kernel sent, redrawings aside, and that is what nbval compares.

    The top of the scale is a loss of `10**top`.
    """

    def __init__(self, steps: int, top: int = 0) -> None:
        self.losses: list[float] = []
        self._top = top
        self._steps, self._shell, self._next_frame = steps, running_shell(), 0.0
        self._place = {"display_id": uuid4().hex}

    def __enter__(self) -> Self:
        self._draw({}, update=False)
        return self

    def add(self, loss: float) -> None:
        self.losses.append(loss)
        if self._shell and perf_counter() >= self._next_frame:
            self._draw(self._frame())
            self._next_frame = perf_counter() + SECONDS_PER_FRAME

    def __exit__(self, *error: object) -> None:
        self._draw({})
        if self.losses and self._shell:
            self._shell.display_pub.publish(self._frame(), {})
        elif self.losses:
            show(self._card(Listing(_text(self.losses, self._steps, self._top))))

    def _draw(self, frame: dict[str, str], *, update: bool = True) -> None:
        if self._shell:
            self._shell.display_pub.publish(frame, {}, transient=self._place, update=update)

    def _card(self, content: CardPart) -> Card:
        title = _("Training: step {number} of {total}, loss {loss:.5f}")
        title = title.format(number=len(self.losses), total=self._steps, loss=self.losses[-1])
        return Card("hint", title, [content], current_language())

    def _frame(self) -> dict[str, str]:
        text = self._card(Listing(_text(self.losses, self._steps, self._top)))
        picture = self._card(Picture(_svg(self.losses, self._steps, text.title, self._top)))
        return {"text/plain": text.text(), "text/html": picture.html()}


def _height(loss: float, top: int) -> float:
    """From 0 to 1, on a logarithmic scale."""
    return min(1.0, 1 + (math.log10(max(loss, 10.0**LOWEST_POWER)) - top) / (top - LOWEST_POWER))


def _text(losses: Sequence[float], steps: int, top: int = 0) -> str:
    done = TEXT_WIDTH * len(losses) // steps
    shown = sorted({1, *(math.ceil(len(losses) * row / TEXT_ROWS) for row in range(1, TEXT_ROWS + 1))})
    bars = {at: "▇" * round(TEXT_WIDTH * _height(losses[at - 1], top)) for at in shown}
    rows = (f"{at:5}  {losses[at - 1]:.5f}  {bar}" for at, bar in bars.items())
    return "\n".join([f"[{'#' * done:.<{TEXT_WIDTH}}] {100 * len(losses) // steps}%", *rows])


def _svg(losses: Sequence[float], steps: int, title: str, top: int = 0) -> str:
    def x(step: int) -> int:
        return LEFT + (RIGHT - LEFT) * step // steps

    def y(loss: float) -> int:
        return round(BOTTOM - (BOTTOM - TOP) * _height(loss, top))

    def label(across: int, down: int, words: object, anchor: str = "middle") -> str:
        return f'<text x="{across}" y="{down}" text-anchor="{anchor}">{escape(str(words))}</text>'

    shapes = [
        f'<rect x="{LEFT}" y="6" width="{RIGHT - LEFT}" height="8" rx="4" opacity=".15"/>',
        f'<rect x="{LEFT}" y="6" width="{x(len(losses)) - LEFT}" height="8" rx="4" fill="{INK}"/>',
        label(LEFT - 8, 14, f"{100 * len(losses) // steps}%", "end"),
    ]
    for power in range(top, LOWEST_POWER - 1, -1):
        level = TOP + round((BOTTOM - TOP) * (top - power) / (top - LOWEST_POWER))
        shapes.append(f'<path d="M{LEFT} {level}H{RIGHT}" stroke="currentColor" opacity=".15"/>')
        shapes.append(label(LEFT - 8, level + 4, f"{10.0**power:.{max(0, -power)}f}", "end"))
    shapes += [label(x(step), BOTTOM + 18, step) for step in sorted({steps * fifth // 5 for fifth in range(6)})]
    shapes.append(label((LEFT + RIGHT) // 2, HEIGHT - 6, _("The loss at each step, on a logarithmic scale")))
    points = " ".join(f"{x(step)},{y(loss)}" for step, loss in enumerate(losses, 1))
    shapes.append(f'<polyline points="{points}" fill="none" stroke="{INK}" stroke-width="2" stroke-linejoin="round"/>')
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" width="{WIDTH}" role="img" '
        f'aria-label="{escape(title)}" fill="currentColor" font-size="12" style="max-width:100%;height:auto">'
        f"{''.join(shapes)}</svg>"
    )
