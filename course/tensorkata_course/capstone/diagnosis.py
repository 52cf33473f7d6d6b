"""Find the part that spoils the training, by rehearsing its first steps with and without that part."""

from collections.abc import Mapping, Sequence
from typing import NoReturn

import numpy as np

from tensorkata_course.capstone.network import Arrays, Settings, TrainingStep, training_steps
from tensorkata_course.capstone.origins import Part, reference_for
from tensorkata_course.capstone.parts import NETWORK_PARTS, Function, Parts
from tensorkata_course.capstone.saved import silenced
from tensorkata_course.card import Card, CardPart, Prose, Rows, running_shell, show
from tensorkata_course.checking.api import CheckFailed
from tensorkata_course.checking.verdict_card import verdict_card
from tensorkata_course.language import _, current_language
from tensorkata_course.sources.catalogue import lesson_with
from tensorkata_grader import Stopped, run_watched, same, snapshot

MAX_ERROR_LENGTH = 600
# Two steps, so that a part that keeps something from one call to the next is found out.
REHEARSAL = Settings(steps=2)


class BrokenPart(CheckFailed):
    """The library cannot be used because of the learner's function named `part`."""

    def __init__(self, message: str, part: str, mistake: str | None = None) -> None:
        super().__init__(message, mistake)
        self.part = part


def rehearse(functions: Mapping[str, Function]) -> list[TrainingStep]:
    """The first steps of training with `functions`, and the reference's for all other parts."""
    parts = Parts({name: reference_for(name) for name in NETWORK_PARTS} | dict(functions))
    with silenced(), np.errstate(all="ignore"):
        return list(training_steps(parts, REHEARSAL))


def symptom(functions: Mapping[str, Function]) -> str | None:
    """What first goes wrong in a training with `functions`, if anything does."""
    expected = rehearse({})
    try:
        steps = run_watched(lambda: rehearse(functions))
    except Stopped:
        return _("the first step never ends")
    except Exception as error:
        return describe(error)
    for number, (right, step) in enumerate(zip(expected, steps, strict=True), 1):
        if not same(right.loss, step.loss):
            message = _("step {number}: the loss is {got:.6f}, and should be {expected:.6f}")
            return message.format(number=number, got=step.loss, expected=right.loss)
        if names := _differing(right.grads, step.grads):
            message = _("step {number}: the loss is right, but these gradients are wrong: {names}")
            return message.format(number=number, names=names)
        if names := _differing(right.weights, step.weights):
            message = _("step {number}: the gradients are right, but these weights are updated wrongly: {names}")
            return message.format(number=number, names=names)
    return None


def describe(error: Exception) -> str:
    return f"{type(error).__name__}: {error}"[:MAX_ERROR_LENGTH]


def _differing(expected: Arrays, actual: Arrays) -> str:
    found = actual if isinstance(actual, dict) else {}
    return ", ".join(name for name, array in expected.items() if not same(array, snapshot(found.get(name))))


def refuse_failing(parts: Sequence[Part]) -> None:
    if part := next((part for part in parts if part.is_failing), None):
        report_broken(part, symptom({part.name: part.function}) if callable(part.function) else None)


def refuse_broken(parts: Sequence[Part]) -> None:
    """A part can pass its check and still go wrong on the network's larger tensors."""
    refuse_failing(parts)
    own = [part for part in parts if part.verdict]
    if not own or symptom({part.name: part.function for part in own}) is None:
        return
    # Added one by one, so that two parts that fail only together are caught too.
    for count, part in enumerate(own, 1):
        if found := symptom({part.name: part.function for part in own[:count]}):
            report_broken(part, found)


def report_broken(part: Part, found: str | None) -> NoReturn:
    contents: list[CardPart] = [Rows([(_("in training"), found)])] if found else []
    if part.verdict and part.is_failing:
        lesson = lesson_with(part.name)
        contents.append(Prose(_("It fails its check, from `{lesson}`.").format(lesson=lesson.name)))
        contents += verdict_card(part.verdict, lesson, offer_hint=False).parts
    else:
        contents.append(Prose(_("It passes its check, so look at what is new here: larger inputs, and many calls.")))
    advice = _("Mend it in `{file}`, save that notebook, and run `assemble` again.") if part.file else ""
    way_round = _("To go on without it, pass `{option}` to `assemble`.").format(option=f'borrow=["{part.name}"]')
    if_replaced = "" if part.file else _("If it came in through `replace`, leave it out there.")
    contents += [Prose(text) for text in (advice.format(file=part.file), way_round, if_replaced) if text]
    card = Card("failed", _("Stopped: your {name} is not right").format(name=part.name), contents, current_language())
    if running_shell():
        show(card, then_raises=True)
    raise BrokenPart(card.text(), part.name, part.verdict.mistake if part.verdict else None)
