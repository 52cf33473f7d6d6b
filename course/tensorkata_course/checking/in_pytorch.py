"""Run answers that have passed once more, under real PyTorch, and compare with what tensorkata expects."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module
from types import ModuleType
from typing import Any

import tensorkata
from tensorkata_course.card import Card, CardPart, Prose, Sentence
from tensorkata_course.checking.verdict_card import evidence
from tensorkata_course.errors import UserError
from tensorkata_course.language import _, current_language, ngettext
from tensorkata_course.notebook.render import TRIES_PYTORCH
from tensorkata_course.sources.folder import FolderLesson
from tensorkata_course.sources.lesson import Lesson
from tensorkata_grader import Prediction, Verdict, functions_of, judge_answer, judge_trusted, make_key

OUR_IMPORT, THEIR_IMPORT = "import tensorkata as tk", "import torch as tk"


def installed_pytorch() -> ModuleType | None:
    try:
        return import_module("torch")
    except ImportError:
        return None


def no_pytorch_card() -> Card:
    advice = _(
        "Nothing in this course needs it. To try your answers in it, run this lesson on a computer where "
        "[PyTorch is installed](https://pytorch.org/get-started/locally/) beside tensorkata."
    )
    return Card("not_attempted", _("PyTorch is not installed here"), [Prose(advice)], current_language())


def cards_in_pytorch(lesson: Lesson, passed: Mapping[str, Any]) -> Iterator[Card]:
    """A card for each answer that behaves differently there, and then one for all."""
    if not any(cell.id.startswith(TRIES_PYTORCH) for cell in lesson.cells):
        raise UserError(_("This lesson's exercises are not written to run in PyTorch. Those of lessons 13 to 16 are."))
    language, waiting = current_language(), [name for name in lesson.exercise_ids if name not in passed]
    if waiting == lesson.exercise_ids:
        advice = _("An answer is tried in PyTorch once it has passed its check. After a restart, run the checks again.")
        yield Card("not_attempted", _("Nothing to try in PyTorch yet"), [Prose(advice)], language)
        return
    if (torch := installed_pytorch()) is None:
        yield no_pytorch_card()
        return
    tried = (verdict_in(torch, lesson, name, passed[name]) for name in lesson.exercise_ids if name in passed)
    verdicts = list(filter(None, tried))
    agreeing = [verdict.exercise for verdict in verdicts if verdict.status == "passed"]
    yield from (_differs_card(verdict) for verdict in verdicts if verdict.status != "passed")

    title = ngettext(
        "PyTorch {version} gives the same results for {count} of {total} answer",
        "PyTorch {version} gives the same results for {count} of {total} answers",
        len(verdicts),
    ).format(version=torch.__version__, count=len(agreeing), total=len(verdicts))
    parts: list[CardPart] = [Sentence(_listed(agreeing))] if agreeing else []
    if waiting:
        parts.append(Sentence(_("Not tried, since they have not passed yet: {names}").format(names=_listed(waiting))))
    yield Card("passed" if len(agreeing) == len(verdicts) else "failed", title, parts, language)


def verdict_in(torch: ModuleType, lesson: Lesson, name: str, answer: Any) -> Verdict | None:
    """None for a prediction of a handout, which does not carry the code that computes it."""
    key = lesson.key(name)
    if not key.trial.is_prediction:
        trial = replace(key.trial, support=key.trial.support.replace(OUR_IMPORT, THEIR_IMPORT))
        with _standing_in(torch, answer):
            return judge_trusted(replace(key, trial=trial, mistakes={}, telltales={}), answer)
    prediction = lesson.exercises[name] if isinstance(lesson, FolderLesson) else None
    if not isinstance(prediction, Prediction):
        return None
    with _standing_in(torch, prediction.reference):
        return judge_answer(make_key(replace(prediction, mistakes={})), answer)


@contextmanager
def _standing_in(torch: ModuleType, answer: Any) -> Iterator[None]:
    """Where the answer was defined, each name of our library means PyTorch for a while."""
    namespaces = [function.__globals__ for function in functions_of(answer)]
    places = [(names, name) for names in namespaces for name, value in names.items() if value is tensorkata]
    try:
        for names, name in places:
            names[name] = torch
        yield
    finally:
        for names, name in places:
            names[name] = tensorkata


def _differs_card(verdict: Verdict) -> Card:
    title = _("{name}: passes in tensorkata, but not in PyTorch").format(name=verdict.exercise)
    advice = _(
        "Look for something that only `tk` has or allows, or for a tensor that was made outside the function. "
        "Your points are not affected."
    )
    parts = evidence(verdict) if verdict.is_prediction else [*evidence(verdict), Prose(advice)]
    return Card("failed", title, parts, current_language())


def _listed(names: list[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)
