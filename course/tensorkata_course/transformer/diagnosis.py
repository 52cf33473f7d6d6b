"""Refuse to train on a part that is missing or not right, and say which one it is."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import fields
from itertools import islice
from typing import Any, NoReturn, cast

import numpy as np

import tensorkata as tk
from tensorkata_course.card import Card, Prose
from tensorkata_course.checking.api import NotAttempted
from tensorkata_course.language import _, current_language
from tensorkata_course.sources.catalogue import lesson_with
from tensorkata_course.training.refusal import describe, first_symptom, refuse_part, stop
from tensorkata_course.training.steps import TrainingStep, silenced
from tensorkata_course.transformer.network import FEATURES, HEADS, Parts, training_steps
from tensorkata_course.transformer.task import TIME
from tensorkata_grader import Exercise, Verdict, judge_answer

Function = Callable[..., Any]

NAMES = tuple(field.name for field in fields(Parts))
SHAPES_AFTER_BATCH = {
    "split_heads": (HEADS, TIME, FEATURES // HEADS),
    "merge_heads": (TIME, FEATURES),
    "causal_weights": (HEADS, TIME, TIME),
}
# Two, so that a part that keeps something from one call to the next is found out.
REHEARSED_STEPS = 2


def reference_for(name: str) -> Function:
    return cast(Exercise, lesson_with(name).exercises[name]).reference


def rehearse(functions: Mapping[str, Function]) -> list[TrainingStep]:
    """The first steps of training with `functions`, and the reference's for all other parts."""
    parts = Parts(**{name: reference_for(name) for name in NAMES} | dict(functions))
    with silenced(), np.errstate(all="ignore"):
        return list(islice(training_steps(parts, seed=0), REHEARSED_STEPS))


def accepted(functions: Mapping[str, Function], unchecked: Collection[str]) -> Parts:
    """The parts, once each has passed its check and a rehearsal. The `unchecked` ones need only run."""
    checked = [name for name in NAMES if name not in unchecked]
    verdicts = {name: judge_answer(lesson_with(name).key(name), functions[name]) for name in checked}
    if missing := [name for name in checked if verdicts[name].status == "not_attempted"]:
        _report_missing(missing)
    expected = rehearse({})

    def symptom(name: str) -> str | None:
        return first_symptom(expected, lambda: rehearse({name: functions[name]})) if callable(functions[name]) else None

    for name in checked:
        if (found := symptom(name)) or verdicts[name].status == "failed":
            _report_broken(name, verdicts[name], found)
    return Parts(**{name: _guarded(name, functions[name], verdicts.get(name)) for name in NAMES})


def _guarded(name: str, function: Function, verdict: Verdict | None) -> Function:
    """`function`, with a card in place of its error, or of the error that its result would cause further on."""

    def guarded(first: tk.Tensor, *others: Any) -> tk.Tensor:
        try:
            with silenced():
                result = function(first, *others)
        except Exception as error:
            _report_broken(name, verdict, describe(error))
        shape = (len(first), *SHAPES_AFTER_BATCH[name])
        if not isinstance(result, tk.Tensor) or (result.shape, result.dtype) != (shape, first.dtype):
            message = _("the result must be a float64 tensor of shape {shape}")
            _report_broken(name, verdict, message.format(shape=shape))
        return result

    return guarded


def _report_missing(names: list[str]) -> NoReturn:
    text = _("The transformer runs on your own functions. Not attempted yet: {names}.")
    advice = _("Solve those exercises and run their cells, then run this cell again.")
    contents = [Prose(text.format(names=", ".join(f"`{name}`" for name in names))), Prose(advice)]
    card = Card("not_attempted", _("Nothing to train yet"), [*contents], current_language())
    stop(card, NotAttempted(card.text()))


def _report_broken(name: str, verdict: Verdict | None, symptom: str | None) -> NoReturn:
    unseen = _(
        "Training also needs gradients, and works in float64. `detach`, `item`, `tolist` and NumPy cut the graph, "
        "and `tk.zeros` makes float32 unless you give it a `dtype`."
    )
    has_passed = verdict is not None and verdict.status == "passed"
    refuse_part(
        name, verdict, symptom, [unseen if has_passed else "", _("Mend it and run its cell, then run this cell again.")]
    )
