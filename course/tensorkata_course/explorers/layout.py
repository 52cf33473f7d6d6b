"""The layout explorer: a tensor's grid above its flat storage."""

from dataclasses import replace
from typing import Any

import numpy as np

from tensorkata.layout import is_contiguous
from tensorkata_course.errors import UserError
from tensorkata_course.explorers.explorer import Caption, Control, Explorer, Scene
from tensorkata_course.explorers.expressions import evaluate
from tensorkata_course.explorers.layout_drawing import layout_drawing, layout_line
from tensorkata_course.explorers.memory import as_stored, counts_bytes, flat_values, is_lazy, owner_of, storage_length
from tensorkata_course.explorers.subjects import Strided, element, strided
from tensorkata_course.explorers.values import brief, cell_text
from tensorkata_course.language import _


class LayoutExplorer(Explorer):
    def __init__(self, tensor: Any) -> None:
        super().__init__()
        try:
            self.original = strided(tensor).source
            storage_length(self.original)
        except RuntimeError as error:  # a tensor that only wraps others has no storage to show
            raise UserError(_("This tensor cannot be drawn: {reason}").format(reason=error)) from None
        # Only the tensor on show is kept, since each of the others may be a large copy.
        self.history: list[tuple[str, Strided]] = []
        self._show("x")

    def controls(self) -> list[Control]:
        expression, tensor = self.history[-1][0], self.layout.source
        rank, has_history = tensor.ndim, len(self.history) > 1
        length = tensor.shape[-1] if rank else 0
        swap = ".swapaxes(-2, -1)" if isinstance(tensor, np.ndarray) else ".transpose(-2, -1)"

        def operation(name: str, title: str, code: str, enabled: bool = True) -> Control:
            return Control("button", name, title, lambda _value: self._show(expression + code), enabled=enabled)

        return [
            operation("transpose", _("Transpose"), ".t()" if rank == 2 else swap, rank >= 2),
            operation("slice", _("Slice"), "[1:]", rank > 0 and tensor.shape[0] > 1),
            operation("step", _("Every other"), {1: "[::2]", 2: "[:, ::2]"}.get(rank, "[..., ::2]"), length > 1),
            operation("expand", _("Expand"), f".expand({', '.join(map(str, (2, *tensor.shape)))})"),
            operation("unfold", _("Unfold"), f".unfold({rank - 1}, 2, 1)", length > 1),
            operation("contiguous", _("Make contiguous"), ".contiguous()", not self.is_contiguous),
            Control("button", "undo", _("Undo"), lambda _value: self._keep(-1), enabled=has_history),
            Control("button", "reset", _("Reset"), lambda _value: self._keep(1), enabled=has_history),
            Control("field", "expression", _("Expression"), self._show, expression, 60),
        ]

    @property
    def is_contiguous(self) -> bool:
        return is_contiguous(self.layout.shape, self.layout.strides)

    def _show(self, expression: str) -> None:
        self.layout = strided(evaluate(expression, self.original))
        self.history.append((expression.strip(), replace(self.layout, source=None)))

    def _keep(self, count: int) -> None:
        del self.history[count:]
        self._show(self.history.pop()[0])

    def scene(self) -> Scene:
        layout, tensor = self.layout, self.layout.source
        flat, before = flat_values(tensor), self.history[-2:][0][1]

        def stored_text(position: int) -> str:
            return cell_text(as_stored(element(flat, (position,)), tensor))

        drawing = layout_drawing(layout, storage_length(tensor), stored_text, before)
        facts = [layout_line(layout), f"{self.history[-1][0]} = {brief(tensor, 120)}"]
        notes = []
        if len(self.history) > 1:
            if owner_of(tensor) is owner_of(self.original):
                notes.append(Caption(_("A view: the storage is that of `x`, and no element has moved.")))
            else:
                notes.append(Caption(_("A copy: this storage is new, so a write here no longer reaches `x`.")))
        if self.is_contiguous:
            notes.append(Caption(_("Contiguous: reading order walks through the storage one position at a time.")))
        else:
            notes.append(Caption(_("Not contiguous: reading order does not go one position at a time.")))
        if counts_bytes(tensor):
            notes.append(Caption(_("These strides are not whole elements, so everything is counted in bytes.")))
        if is_lazy(tensor):
            notes.append(Caption(_("PyTorch conjugates or negates these elements as it reads them from the storage.")))
        return Scene(_("A tensor and its storage"), drawing, facts, notes)
