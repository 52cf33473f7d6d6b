"""Say how a rehearsal with the learner's part differs from one without it, and stop the training with a card."""

from collections.abc import Callable, Iterable
from typing import NoReturn

from tensorkata_course.card import Card, CardPart, Prose, Rows, running_shell, show
from tensorkata_course.checking.api import CheckFailed
from tensorkata_course.checking.verdict_card import verdict_card
from tensorkata_course.language import _, current_language
from tensorkata_course.sources.catalogue import lesson_with
from tensorkata_course.training.steps import Arrays, TrainingStep
from tensorkata_grader import Stopped, Verdict, run_watched, same, snapshot

MAX_ERROR_LENGTH = 600


class BrokenPart(CheckFailed):
    """A network cannot be trained because of the learner's function named `part`."""

    def __init__(self, message: str, part: str, mistake: str | None = None) -> None:
        super().__init__(message, mistake)
        self.part = part


def first_symptom(expected: list[TrainingStep], rehearse: Callable[[], list[TrainingStep]]) -> str | None:
    """What first goes wrong in `rehearse`, if anything does."""
    try:
        steps = run_watched(rehearse)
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


def refuse_part(name: str, verdict: Verdict | None, symptom: str | None, advice: Iterable[str]) -> NoReturn:
    """`verdict` is that of the part's check, if it was checked."""
    contents: list[CardPart] = [Rows([(_("in training"), symptom)])] if symptom else []
    if verdict and verdict.status == "failed":
        lesson = lesson_with(name)
        contents.append(Prose(_("It fails its check, from `{lesson}`.").format(lesson=lesson.name)))
        contents += verdict_card(verdict, lesson, offer_hint=False).parts
    elif verdict:
        contents.append(Prose(_("It passes its check, so look at what is new here: larger inputs, and many calls.")))
    contents += [Prose(text) for text in advice if text]
    card = Card("failed", _("Stopped: your {name} is not right").format(name=name), contents, current_language())
    stop(card, BrokenPart(card.text(), name, verdict.mistake if verdict else None))


def stop(card: Card, error: CheckFailed) -> NoReturn:
    if running_shell():
        show(card, then_raises=True)
    raise error from None
