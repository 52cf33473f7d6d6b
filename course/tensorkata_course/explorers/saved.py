"""The saved-tensor explorer: a function's lines, what each saves for backward, and which write spoils it."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from tensorkata_course.errors import UserError
from tensorkata_course.explorers.code_drawing import code_drawing
from tensorkata_course.explorers.drawing import column
from tensorkata_course.explorers.explorer import Caption, Control, Scene, Stepper
from tensorkata_course.explorers.saved_drawing import (
    MOST_ROWS,
    is_damaged,
    new_operations,
    nothing_text,
    rows_shown,
    save_text,
    state_drawing,
    written_stores,
)
from tensorkata_course.explorers.saved_model import Moment, Operation, Save
from tensorkata_course.explorers.saved_tracing import SavedTracer
from tensorkata_course.explorers.tracing import Snapshot, python_function
from tensorkata_course.explorers.values import clipped, with_ellipsis
from tensorkata_course.language import _

MOST_NOTES = 3
Found = list[tuple[Operation, Save]]


class SavedExplorer(Stepper):
    """Step 0 is before the first line, and the last step says how backward ended."""

    def __init__(self, function: Callable[[], Any]) -> None:
        super().__init__()
        if python_function(function) is None:
            raise UserError(_("Pass a function of no arguments, without parentheses: `explore.saved(forward)`."))
        tracer = SavedTracer(function)
        tracer.run_through_backward()
        if not tracer.moments:
            raise UserError(
                _("The function could not start: `{reason}`. To give it arguments, pass `lambda: f(x)`.").format(
                    reason=tracer.trace.error
                )
            )
        self.name, self.trace, self.passes = tracer.name, tracer.trace, tracer.passes
        has_last_step = self.passes and self.passes[-1].caller is None and not self.passes[-1].error
        self.moments = tracer.moments if has_last_step else [*tracer.moments, tracer.moments[-1]]
        self.last = len(self.moments) - 1
        self.savers_only = any(len(moment.operations) > MOST_ROWS for moment in self.moments)
        self.damaging_steps = [
            step
            for step in range(1, self.last)
            if any(map(is_damaged, self.moments[step].operations)) and self._newly(step, "spoiled", "altered")
        ]

    def controls(self) -> list[Control]:
        steps = self.damaging_steps
        target = next((step for step in steps if step > self.step), steps[0] if steps else 0)
        jump = Control("button", "spoil", _("Find the write"), lambda _value: self.go_to(target), enabled=bool(steps))
        hide = Control("toggle", "savers", _("Only operations that save"), self._show_savers_only, self.savers_only)
        return [*super().controls(), jump, hide]

    def _show_savers_only(self, is_on: Any) -> None:
        self.savers_only = bool(is_on)

    def scene_at(self, step: int) -> Scene:
        moment = self.moments[step]
        before = self.moments[max(step - 1, 0)]
        place, failed, notes = moment.place, bool(moment.error), self._notes_at(step)
        if step == self.last:
            notes, culprit = self._outcome()
            place, failed = (culprit, True) if culprit else (replace(place, line=None), False)
        drawing = column([code_drawing(place, failed), state_drawing(moment, before, self.savers_only)])
        title = _("What {name} saves for backward").format(name=self.name)
        return Scene(title, drawing, self._facts(step, moment, before), notes)

    def poster(self) -> Scene:
        """A still picture cannot set the library's English error apart as code, so the cause stands in for it."""
        return replace(super().poster(), notes=self._outcome(is_still=True)[0])

    def _newly(self, step: int, *states: str) -> Found:
        """The saved tensors that came into one of these states at this step."""
        earlier = {operation.number: operation.saves for operation in self.moments[step - 1].operations}
        return [
            (operation, save)
            for operation in self.moments[step].operations
            for at, save in enumerate(operation.saves or ())
            if save.state in states and (not (old := earlier.get(operation.number)) or old[at].state != save.state)
        ]

    def _notes_at(self, step: int) -> list[Caption]:
        if step == 0:
            return [Caption(_("Nothing has run yet. Each step shows the state after the marked line."))]
        moment, before, notes = self.moments[step], self.moments[step - 1], []
        for operation in [each for each in new_operations(moment, before) if each.saves][:MOST_NOTES]:
            names = _listed(save.label for save in operation.saves or ())
            notes.append(Caption(_("`{operation}` saves {names}.").format(operation=operation.name, names=names)))
        for store in written_stores(moment, before)[:MOST_NOTES]:
            text = _("A write takes the storage of {names} to version {version}.")
            names = _listed([name for name, _kind in store.names] or [store.label])
            notes.append(Caption(text.format(names=names, version=store.version)))
        notes += _causes(self._newly(step, "spoiled", "altered"))
        if freed := [save.label for _operation, save in self._newly(step, "freed") if save.cause]:
            notes.append(Caption(_("Backward frees what it has used: {names}.").format(names=_listed(freed))))
        if moment.error:
            notes.append(Caption(_("This line raised `{error}`").format(error=moment.error), "bad"))
        return notes

    def _outcome(self, is_still: bool = False) -> tuple[list[Caption], Snapshot | None]:
        """How it all ended, and the line to blame."""
        end, final = self.moments[-1], self.passes[-1] if self.passes else None
        if self.trace.stopped:
            return [
                Caption(_("Stopped here: the function ran too long. Try fewer turns of its loop."), "bad")
            ], end.place
        if self.trace.error and not (final and final.error == self.trace.error):
            return [Caption(_("This line raised `{error}`").format(error=self.trace.error), "bad")], end.place
        if final is None:
            return [
                Caption(_("Backward did not run. Return the loss from the function, or call backward in it."))
            ], None
        if final.error:
            state = "spoiled" if "inplace" in final.error else "freed" if "second time" in final.error else ""
            found = _in_state(final.operations, state)[::-1]
            culprits = [save.cause for _operation, save in found] + [end.place if self.trace.error else None]
            quoted = _("Backward fails: `{error}`").format(error=final.error.partition(". ")[0])
            return [Caption(_("Backward fails.") if is_still and found else quoted, "bad"), *_causes(found)], culprits[
                0
            ]
        if altered := [pair for each in self.passes for pair in _in_state(each.operations, "altered")]:
            warning = Caption(_("Backward raises no error, but its gradients may be wrong."), "bad")
            return [warning, *_causes(altered)], altered[0][1].cause
        notes = [Caption(_("Backward succeeds."), "good")]
        if _in_state(end.operations, "spoiled"):
            notes.append(Caption(_("A saved tensor is spoiled, but backward did not need it after the write.")))
        return notes, None

    def _facts(self, step: int, moment: Moment, before: Moment) -> list[str]:
        operations, stores = rows_shown(moment, before, self.savers_only)
        marks = {"freed": " (" + _("freed") + ")"}
        saved = [
            f"{each.name}: "
            + (", ".join(save_text(s, moment) + marks.get(s.state, "") for s in each.saves or ()) or nothing_text(each))
            for each in operations
        ]
        storages = [f"{', '.join(name for name, _kind in s.names) or s.label}: v{s.version}" for s in stores]
        lists = {
            _("step {step} of {last}").format(step=step, last=self.last): [_text(moment.place)][: step < self.last],
            _("Saved for backward"): saved,
            _("Storages"): storages,
            _("Gradients"): with_ellipsis(moment.gradients[:MOST_ROWS], len(moment.gradients)),
        }
        return [f"{name}: {'; '.join(items) or '-'}" for name, items in lists.items()]


def _in_state(operations: Iterable[Operation], state: str) -> Found:
    return [(operation, save) for operation in operations for save in operation.saves or () if save.state == state]


def _causes(found: Found) -> list[Caption]:
    sentences = {
        "spoiled": _("`{operation}` saved `{name}` at version {version}, and `{line}` then wrote to its storage."),
        "altered": _(
            "`{operation}` saved `{name}`, and `{line}` then changed its values without changing its version."
        ),
        "freed": _("`{operation}` saved `{name}`, and `{line}` has freed it."),
    }
    earlier = _("What `{operation}` saved had been freed or spoiled before this function was called.")
    texts = [
        (sentences[save.state] if save.cause else earlier).format(
            operation=operation.name, name=save.label, version=save.version, line=save.cause and _text(save.cause)
        )
        for operation, save in found
    ]
    return [Caption(text, "bad") for text in list(dict.fromkeys(texts))[:MOST_NOTES]]


def _text(place: Snapshot) -> str:
    line = place.listing.lines.get(place.line or 0) or _("line {number}").format(number=place.line)
    return clipped(line.strip(), 70)


def _listed(names: Iterable[str]) -> str:
    distinct = [f"`{name}`" for name in dict.fromkeys(names)]
    return ", ".join(with_ellipsis(distinct[:6], len(distinct)))
