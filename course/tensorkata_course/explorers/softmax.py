"""The softmax explorer: each stage along an axis, with the largest score taken off first and without."""

import math
import operator
from typing import Any

import numpy as np

from tensorkata_course.errors import UserError
from tensorkata_course.explorers.drawing import label
from tensorkata_course.explorers.explorer import Caption, Control, Scene, Stepper
from tensorkata_course.explorers.softmax_drawing import both_drawing, stage_name
from tensorkata_course.explorers.softmax_model import (
    STAGES,
    TOLERANCE,
    Worked,
    overflowed,
    scores_from,
    underflowed,
    work_out,
)
from tensorkata_course.explorers.values import brief, number
from tensorkata_course.language import _, half_width

BUTTON_STEP = 100


class SoftmaxExplorer(Stepper):
    step = last = len(STAGES) - 1

    def __init__(self, scores: Any, dim: int = -1) -> None:
        super().__init__()
        self.scores, self.added = scores_from(scores), 0.0
        self._set_dim(dim)

    def _set_dim(self, given: Any) -> None:
        rank = self.scores.ndim
        try:
            dim = int(half_width(given)) if isinstance(given, str) else operator.index(given)
        except (TypeError, ValueError):
            dim = rank
        if not -rank <= dim < rank:
            message = _("For the shape {shape}, `dim` must be a whole number from {low} to {high}, but got {given}.")
            shape = tuple(self.scores.shape)
            raise UserError(message.format(shape=shape, low=-rank, high=rank - 1, given=brief(given)))
        self._work(dim, self.added)

    def _set_added(self, given: Any) -> None:
        try:
            added = float(half_width(str(given)).strip() or 0)
        except ValueError:
            added = math.nan
        if not math.isfinite(added):
            raise UserError(_("Write a finite number to add, such as 1000 or -200."))
        self._work(self.dim, added)

    def _work(self, dim: int, added: float) -> None:
        worked = work_out(self.scores, dim, added)
        self.as_given = work_out(self.scores, dim) if added else worked
        self.worked, self.dim, self.added = worked, dim, added

    def controls(self) -> list[Control]:
        def button(name: str, change: int) -> Control:
            text = _("Add {number}") if change > 0 else _("Subtract {number}")
            text = text.format(number=abs(change))
            return Control("button", name, text, lambda _value: self._set_added(self.added + change))

        return [
            *super().controls(),
            Control("field", "dim", _("Axis (dim)"), self._set_dim, str(self.dim), 3),
            Control("field", "added", _("Added to every score"), self._set_added, f"{self.added:.12g}", 7),
            button("less", -BUTTON_STEP),
            button("more", BUTTON_STEP),
        ]

    def scene_at(self, step: int) -> Scene:
        worked, shape = self.worked, tuple(self.scores.shape)
        title = _("Softmax of shape {shape} along dim={dim}").format(shape=shape, dim=self.dim)
        if 0 in shape:
            return Scene(title, label(_("no elements"), "dim"), [_("no elements")])
        facts = [_("step {step} of {last}").format(step=step, last=self.last)]
        for method, stages in ((_("The plain formula"), worked.plain), (_("With the shift"), worked.stable)):
            if (stage := STAGES[step]) in stages:
                facts.append(f"{method}, {stage_name(stage)}: {brief(stages[stage], 160)}")
        if self.added:
            facts.append(_("Added to every score") + f": {number(self.added)}")
        notes = _stage_notes(worked, STAGES[step], self.dim)
        before, after = self.as_given.stable["result"], worked.stable["result"]
        if not np.allclose(before, after, rtol=0, atol=TOLERANCE, equal_nan=True):
            text = _(
                "The addition itself changed the scores' differences, by rounding or overflow. No shift undoes that."
            )
            notes.append(Caption(text, "bad"))
        if worked.shape != shape:
            part = _("The tensor is large, so only its first part, of shape {shape}, is worked out.")
            notes.append(Caption(part.format(shape=worked.shape)))
        return Scene(title, both_drawing(worked, step), facts, notes)


def _stage_notes(worked: Worked, stage: str, dim: int) -> list[Caption]:
    if stage == "scores":
        text = _("`dim={dim}` is axis {axis}. Scores whose indices differ only on that axis form a group.")
        return [Caption(text.format(dim=dim, axis=worked.axis))]
    if stage == "largest":
        text = _("Each group has its own largest score. `keepdim=True` gives them the shape {shape}, which broadcasts.")
        return [Caption(text.format(shape=worked.stable["largest"].shape))]
    return [*_plain_notes(worked, stage), *_stable_notes(worked, stage)]


def _plain_notes(worked: Worked, stage: str) -> list[Caption]:
    plain = worked.plain
    if stage == "exps":
        places = {
            _("Plain formula: exp overflows to inf in {count} of {total} places."): overflowed(plain),
            _("Plain formula: exp underflows to 0 in {count} of {total} places."): underflowed(plain),
        }
    elif stage == "sums":
        places = {
            _("Plain formula: the sum is inf in {count} of {total} groups."): np.isinf(plain["sums"]),
            _("Plain formula: the sum is 0 in {count} of {total} groups."): plain["sums"] == 0,
        }
    elif stage == "result":
        is_nan = np.isnan(plain["result"])
        if not is_nan.any() and not worked.lost.any():
            if np.allclose(plain["result"], worked.stable["result"], rtol=0, atol=1e-6):
                return [Caption(_("With these scores, the plain formula gives the same result."))]
            return [Caption(_("With these scores, the plain formula is nearly right: rounding has cost some digits."))]
        places = {
            _("Plain formula: inf / inf gives nan in {count} of {total} places."): np.isinf(plain["exps"]),
            _("Plain formula: 0 / 0 gives nan in {count} of {total} places."): is_nan & (plain["sums"] == 0),
            _("Plain formula: the result is a wrong number in {count} of {total} places."): worked.lost & ~is_nan,
        }
    else:
        return []
    return [Caption(text.format(count=at.sum(), total=at.size), "bad") for text, at in places.items() if at.any()]


def _stable_notes(worked: Worked, stage: str) -> list[Caption]:
    largest, sums = worked.stable["largest"], worked.stable["sums"]
    faults = {
        _("A group holds nothing but -inf. The shift gives -inf − (-inf), which is nan."): largest == -np.inf,
        _("A group holds inf or nan among its scores. No shift can mend that."): ~(largest < np.inf),
        _("A group is so long that its sum overflows even with the shift."): np.isinf(sums),
    }
    if notes := [Caption(text, "bad") for text, groups in faults.items() if groups.any()]:
        return notes
    text = {
        "shifted": _("With the shift, the largest score of each group is 0, and the differences are as they were."),
        "exps": _("With the shift, no exp is above 1, so none can overflow."),
        "sums": _("With the shift, each sum is at least 1, so it is safe to divide by."),
        "result": _("With the shift, the probabilities of each group add up to 1."),
    }[stage]
    return [Caption(text, "good")]
