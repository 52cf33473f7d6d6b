"""The indexing explorer: where each element of `x[key]` comes from, and where its gradient is added."""

from typing import Any

import numpy as np

from tensorkata.dtypes import Array
from tensorkata.layout import unravel_index
from tensorkata_course.errors import UserError
from tensorkata_course.explorers.drawing import column, page_width, paragraph
from tensorkata_course.explorers.explorer import Caption, Control, Explorer, Scene
from tensorkata_course.explorers.expressions import MOST_COPIED
from tensorkata_course.explorers.index_drawing import gradient_drawing, picks_drawing, written_sum
from tensorkata_course.explorers.index_keys import Keys
from tensorkata_course.explorers.index_model import MOST_PICKED, indexed, picks_of, refuse_many
from tensorkata_course.explorers.libraries import no_warnings
from tensorkata_course.explorers.memory import owner_of
from tensorkata_course.explorers.subjects import element, strided
from tensorkata_course.explorers.values import brief, error_line, subscript, with_ellipsis
from tensorkata_course.language import _

MOST_LISTED = 12


class IndexExplorer(Explorer):
    def __init__(self, tensor: Any, key: Any, backward: bool = False) -> None:
        super().__init__()
        self.layout = strided(tensor)
        refuse_many(self.layout.shape, MOST_COPIED)
        self.keys = Keys(self.layout.source)
        self.backward = bool(backward)
        self._show(key)
        self.first_text = self.text

    def _show(self, given: Any) -> None:
        """`given` is a key, or the text of one."""
        x = self.layout.source
        try:
            with no_warnings():
                key, text = self.keys.read(given) if isinstance(given, str) else (self.keys.adopted(given), "")
                result = indexed(x, key)
                shape = tuple(getattr(result, "shape", ()))
                refuse_many(shape, MOST_PICKED)
                picks = picks_of(x, key, shape)
                # NumPy hands out a single element as a scalar, which is not an array.
                is_view = isinstance(result, type(x)) and owner_of(result) is owner_of(x)
                text = text or self.keys.spelled(key)
        except UserError:
            raise
        except (RuntimeError, ValueError, TypeError, LookupError, ArithmeticError, MemoryError) as error:
            raise UserError(error_line(error)) from None
        self.text, self.picks, self.is_view = text, picks, is_view
        self.steps = [] if is_view else picks.steps(self.layout.strides)

    def controls(self) -> list[Control]:
        shape = self.layout.shape
        has_rows = bool(shape) and 0 not in shape
        last = shape[0] - 1 if has_rows else 0
        middle = element(self.layout.source, tuple(size // 2 for size in shape))
        can_compare = isinstance(middle, int | float) and abs(middle) < float("inf")

        def example(name: str, title: str, text: str, enabled: bool = has_rows) -> Control:
            return Control("button", name, title, lambda _value: self._show(text), enabled=enabled)

        return [
            example("slice", _("Slice"), "::2"),
            example("list", _("List"), f"[{last}, 0, {last}]"),
            example("pairs", _("Pairs"), f"[0, {last}], [-1, 0]", has_rows and len(shape) > 1),
            example("mask", _("Mask"), f"x >= {brief(middle)}", can_compare),
            example("reset", _("Reset"), self.first_text, self.text != self.first_text),
            Control("field", "key", _("Key"), self._show, self.text, 44),
            Control("toggle", "backward", _("Gradients"), lambda on: setattr(self, "backward", on), self.backward),
        ]

    def scene(self) -> Scene:
        picks, expression = self.picks, f"result = x[{self.text}]"
        shown = picks.positions.ravel()[:MOST_LISTED].tolist()
        origins = ["x" + subscript(unravel_index(at, picks.source_shape)) for at in shown]
        listed = ", ".join(with_ellipsis(origins, picks.positions.size)) or _("no elements")
        facts = [expression, f"{picks.source_shape} → {picks.positions.shape}: {listed}"]
        if self.backward:
            grad = np.arange(1, picks.positions.size + 1, dtype=np.int64).reshape(picks.positions.shape)
            title, drawing, notes = _("The gradient of indexing"), gradient_drawing(picks, grad), self._sum_notes(grad)
        else:
            title, drawing = _("Where each element comes from"), picks_drawing(picks, self.layout.source)
            notes = self._copy_notes()
        return Scene(title, column([paragraph(expression, page_width(), "mono"), drawing]), facts, notes)

    def _copy_notes(self) -> list[Caption]:
        if self.is_view:
            return [Caption(_("A view: the storage is that of `x`, and no element has moved."))]
        notes = [_("A copy: a write into `result` does not reach `x`.")]
        if self.steps is None:
            notes.append(_("These elements are not evenly spaced in the storage, so no strides could show them."))
        elif self.steps and min(self.steps) >= 0:  # PyTorch has no negative strides
            notes.append(_("These elements happen to be evenly spaced, but the kind of key decides, not its numbers."))
        if (repeated := self.picks.first_repeated) is not None:
            message = _("`{element}` is picked more than once, yet `x[key] += 1` would add only 1 to it.")
            notes.append(message.format(element="x" + subscript(repeated)))
        return [*map(Caption, notes)]

    def _sum_notes(self, grad: Array) -> list[Caption]:
        notes = [_("`grad` is an example of the gradient of `result`. Each number goes back to its element of `x`.")]
        if (repeated := self.picks.first_repeated) is None:
            notes.append(_("No element is picked twice, so no two gradients meet."))
        else:
            shares = grad.ravel()[self.picks.uses_of(repeated)]
            message = _("`{element}` is picked more than once, so its gradients are added: {sum}.")
            notes.append(
                message.format(element="x" + subscript(repeated), sum=f"{written_sum(shares)} = {shares.sum()}")
            )
        if self.picks.unused_count:
            notes.append(_("An element that is not picked has a gradient of 0."))
        return [*map(Caption, notes)]
