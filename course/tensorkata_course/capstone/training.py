"""Train the network on a library, and show the progress."""

from collections.abc import Iterator
from numbers import Real

from tensorkata_course.capstone.assembly import Library
from tensorkata_course.capstone.diagnosis import refuse_broken, report_broken
from tensorkata_course.capstone.network import Network, Settings, training_steps
from tensorkata_course.capstone.parts import Parts
from tensorkata_course.errors import UserError
from tensorkata_course.language import _
from tensorkata_course.training.curve import LiveCurve
from tensorkata_course.training.refusal import describe
from tensorkata_course.training.steps import TrainingStep, require_finite, require_steps_and_seed, silenced

MAX_RATE = 1000


def train(
    library: Library,
    *,
    steps: int = Settings.steps,
    rate: float = Settings.rate,
    momentum: float = Settings.momentum,
    limit: float = Settings.limit,
    seed: int = Settings.seed,
) -> Network:
    """Teach a recurrent network to add. Raises `BrokenPart` if one of the learner's parts is not right."""
    if not isinstance(library, Library):
        raise UserError(_("`train` needs the library that `assemble()` returns."))
    settings = _valid(Settings(steps, rate, momentum, limit, seed))
    refuse_broken(library.parts)
    parts = Parts(library.functions)
    with LiveCurve(steps) as curve:
        for step in _steps(library, parts, settings):
            curve.add(step.loss)
    return Network(parts, step.weights, curve.losses)


def _valid(settings: Settings) -> Settings:
    require_steps_and_seed(settings.steps, settings.seed)
    numbers = (settings.rate, settings.momentum, settings.limit)
    if not all(isinstance(number, Real) for number in numbers) or not (
        0 <= settings.rate <= MAX_RATE and 0 <= settings.momentum < 1 and settings.limit > 0
    ):
        message = _("`rate` must be from 0 to {limit}, `momentum` from 0 to below 1, and `limit` above 0.")
        raise UserError(message.format(limit=MAX_RATE))
    return settings


def _steps(library: Library, parts: Parts, settings: Settings) -> Iterator[TrainingStep]:
    run = training_steps(parts, settings)
    for number in range(1, settings.steps + 1):
        try:
            with silenced():
                step = next(run)
        except Exception as error:
            for part in library.parts:
                if part.name == parts.raised_in and part.verdict:
                    report_broken(part, describe(error))
            raise
        require_finite(step.loss, number)
        yield step
