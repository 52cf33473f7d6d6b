"""Find the part that spoils the training, by rehearsing its first steps with and without that part."""

from collections.abc import Mapping, Sequence
from typing import NoReturn

import numpy as np

from tensorkata_course.capstone.network import Settings, training_steps
from tensorkata_course.capstone.origins import Part, reference_for
from tensorkata_course.capstone.parts import NETWORK_PARTS, Function, Parts
from tensorkata_course.language import _
from tensorkata_course.training.refusal import BrokenPart as BrokenPart  # released pickles name this module
from tensorkata_course.training.refusal import first_symptom, refuse_part
from tensorkata_course.training.steps import TrainingStep, silenced

# Two steps, so that a part that keeps something from one call to the next is found out.
REHEARSAL = Settings(steps=2)


def rehearse(functions: Mapping[str, Function]) -> list[TrainingStep]:
    """The first steps of training with `functions`, and the reference's for all other parts."""
    parts = Parts({name: reference_for(name) for name in NETWORK_PARTS} | dict(functions))
    with silenced(), np.errstate(all="ignore"):
        return list(training_steps(parts, REHEARSAL))


def symptom(functions: Mapping[str, Function]) -> str | None:
    """What first goes wrong in a training with `functions`, if anything does."""
    return first_symptom(rehearse({}), lambda: rehearse(functions))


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
    advice = _("Mend it in `{file}`, save that notebook, and run `assemble` again.") if part.file else ""
    way_round = _("To go on without it, pass `{option}` to `assemble`.").format(option=f'borrow=["{part.name}"]')
    if_replaced = "" if part.file else _("If it came in through `replace`, leave it out there.")
    refuse_part(part.name, part.verdict, found, [advice.format(file=part.file), way_round, if_replaced])
