"""The scan explorer: the carry, stepping along the inputs."""

from collections.abc import Callable
from copy import copy
from typing import Any

from tensorkata_course.explorers.drawing import Box, Drawing, cell_width, column, page_width, text_width
from tensorkata_course.explorers.explorer import Caption, Control, Scene, Stepper
from tensorkata_course.explorers.scan_model import ScanRun, run_scan
from tensorkata_course.explorers.trees import structures_drawing
from tensorkata_course.explorers.values import shortened, with_ellipsis
from tensorkata_course.language import _

CELL_LETTERS = 14
MOST_LISTED = 12
INPUT_Y, STEP_Y, OUTPUT_Y = 18, 78, 138


class ScanExplorer(Stepper):
    def __init__(self, fn: Callable[[Any, Any], Any], elems: Any, initializer: Any = None, reverse: bool = False):
        super().__init__()
        self.given = fn, elems, initializer
        self._run(bool(reverse))

    def _run(self, reverse: bool) -> None:
        fn, elems, initializer = self.given
        # A step function that appends to its carry must find it fresh when the direction is switched.
        self.run = run_scan(fn, elems, copy(initializer) if type(initializer) in (list, dict) else initializer, reverse)
        self.last = len(self.run.calls)
        self.step = self.last if self.run.error else 0

    def controls(self) -> list[Control]:
        return [*super().controls(), Control("toggle", "reverse", _("Reverse"), self._run, self.run.reverse)]

    def scene_at(self, step: int) -> Scene:
        run = self.run
        parts = [scan_drawing(run, step)]
        if run.mismatch and step == self.last:
            parts.append(structures_drawing(_("The carry"), run.mismatch[0], _("What fn returned"), run.mismatch[1]))
        facts = [_("step {step} of {last}").format(step=step, last=self.last)]
        calls = [
            f"{at}: fn({call.carry}, {call.x}) → {call.result or '✗'}"
            for at, call in zip(run.called_at[:MOST_LISTED], run.calls, strict=False)
        ]
        facts += with_ellipsis(calls, self.last)
        title = _("A scan, from right to left") if run.reverse else _("A scan, from left to right")
        return Scene(title, column(parts, gap=18), facts, self._notes_at(step))

    def _notes_at(self, step: int) -> list[Caption]:
        run, notes = self.run, []
        if step and (call := run.calls[step - 1]).result is not None:
            notes.append(Caption(f"`fn({call.carry}, {call.x})` → `{call.result}`"))
        elif not step and run.initializer is not None:
            notes.append(Caption(_("The carry starts as the initializer, which is not one of the outputs.")))
        elif not step and run.inputs:
            notes.append(Caption(_("With no initializer, the first element visited is the first carry and an output.")))
        if step < self.last:
            return notes
        if not run.error:
            return [*notes, Caption(_("Done: each output stands at the position of its input."), "good")]
        if run.mismatch:
            notes.append(Caption(_("The result becomes the next carry, so it needs the same structure and shapes.")))
        return [*notes, Caption(f"`{run.error}`", "bad")]


def scan_drawing(run: ScanRun, step: int) -> Drawing:
    """Inputs above, outputs below, and between them the carry, handed from call to call."""
    drawing = Drawing()
    outputs, calls = run.outputs(step), dict(zip(run.called_at, run.calls[:step], strict=False))
    texts = [*run.inputs, *run.outputs(len(run.calls)).values(), run.initializer or ""]
    width = cell_width((shortened(text, CELL_LETTERS) for text in texts), least=40)
    pitch = max(width + 14, round(width * 0.82) + 44)
    names = {INPUT_Y: _("inputs"), STEP_Y: _("carry"), OUTPUT_Y: _("outputs")}
    left = max(map(text_width, names.values())) + 28
    for y, name in names.items():
        drawing.text(0, y + 20, name, "dim")

    # The initializer takes a column of its own, just outside the inputs.
    has_start, forward = run.initializer is not None, -1 if run.reverse else 1
    start = len(run.inputs) if run.reverse else -1
    columns = sorted([*run.visits, start] if has_start else run.visits)
    current = run.called_at[step - 1] if step else start if has_start else next(iter(run.visits), 0)
    room = max(2, (page_width() - left + pitch - width - 20) // pitch)
    first = max(0, min(current - min(columns, default=0) - room // 2, len(columns) - room))
    shown = columns[first : first + room]

    def cell(x: int, y: int, text: str, style: str, tip: str) -> None:
        drawing.cell(x - width // 2, y, width, Box(shortened(text, CELL_LETTERS), style, tip=tip))

    for place, at in enumerate(shown):
        x = left + width // 2 + place * pitch
        if at == start:
            cell(
                x, STEP_Y, str(run.initializer), "now" if at == current else "tint1", f"initializer = {run.initializer}"
            )
            drawing.text(x, STEP_Y + 44, "initializer", "small mid dim")
            continue
        call, done = calls.get(at), at in outputs
        ink = "now" if at == current else "" if call or done else "faint"
        drawing.text(x, 11, str(at), "small mid dim")
        cell(x, INPUT_Y, run.inputs[at], "tint0", f"elems[{at}] = {run.inputs[at]}")
        tip = f"outputs[{at}] = {outputs[at]}" if done else ""
        cell(x, OUTPUT_Y, outputs.get(at, ""), "good" if done else "ghost", tip)
        if not has_start and at == run.visits[0]:
            drawing.arrow(x, INPUT_Y + 32, x, OUTPUT_Y - 2, ink)
            continue
        tip = f"fn({call.carry}, {call.x}) → {call.result or '✗'}" if call else ""
        drawing.cell(
            x - 18,
            STEP_Y,
            36,
            Box("✗", "round bad", tip=tip) if call and not done else Box("fn", f"round {ink}", tip=tip),
        )
        drawing.arrow(x, INPUT_Y + 32, x, STEP_Y - 2, ink)
        drawing.arrow(x, STEP_Y + 32, x, OUTPUT_Y - 2, ink if done else "faint")
        if at - forward in shown:
            edge = width // 2 + 2 if at - forward == start else 20 if at - forward in run.called_at else 0
            tail, head = x - forward * (pitch - edge), x - forward * 20
            drawing.arrow(tail, STEP_Y + 15, head, STEP_Y + 15, ink)
            if at - forward in outputs:
                drawing.text(
                    (tail + head) // 2, STEP_Y + 8, shortened(outputs[at - forward], CELL_LETTERS), "small mid mono"
                )
    if first:
        drawing.text(left - 18, INPUT_Y + 20, "…", "dim")
    if first + room < len(columns):
        drawing.text(drawing.width + 6, INPUT_Y + 20, "…", "dim")
    return drawing
