"""Show a verdict to the learner, and raise unless it is a pass. Released pickles of the exceptions name this module."""

from dataclasses import replace

from tensorkata_course.card import Card, Picture, running_shell, show
from tensorkata_course.checking.verdict_card import verdict_card
from tensorkata_course.sources.lesson import Lesson
from tensorkata_grader import Verdict


class CheckFailed(AssertionError):
    """An answer did not pass. `mistake` is the id of the known mistake that it behaves like, or None."""

    def __init__(self, message: str, mistake: str | None = None) -> None:
        super().__init__(message)
        self.mistake = mistake

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of the traceback. The card above it has said the rest."""
        return [str(self).partition("\n")[0]]


class NotAttempted(CheckFailed):
    """The answer is still as it was handed out."""


def announce(verdict: Verdict, lesson: Lesson) -> None:
    card = verdict_card(verdict, lesson)
    if verdict.status == "passed":
        show(card)
        return
    if shell := running_shell():
        show(_illustrated(card, verdict, lesson) if hasattr(shell, "kernel") else card, then_raises=True)
    raise (NotAttempted if verdict.status == "not_attempted" else CheckFailed)(card.text(), verdict.mistake)


def _illustrated(card: Card, verdict: Verdict, lesson: Lesson) -> Card:
    """The card with a picture of its counterexample, between the evidence and the advice."""
    if verdict.status != "failed" or lesson.picture(verdict.exercise) is None:
        return card
    from tensorkata_course.checking.picture import counterexample_html

    html = counterexample_html(verdict, lesson)
    return replace(card, parts=[*card.parts[:2], Picture(html), *card.parts[2:]]) if html else card
