"""The picture of the case that an answer gets wrong, where the exercise has one."""

from base64 import b64encode
from html import escape
from xml.etree import ElementTree

from tensorkata_course.explorers.drawing import Drawing
from tensorkata_course.explorers.explorer import Explorer
from tensorkata_course.language import _
from tensorkata_course.sources.lesson import Lesson
from tensorkata_grader import Verdict

SVG_NAMESPACE = "http://www.w3.org/2000/svg"


def counterexample_html(verdict: Verdict, lesson: Lesson) -> str | None:
    try:
        return draw_counterexample(verdict, lesson)
    except Exception:
        return None  # the answer is too odd to draw, and the card's words say how


def draw_counterexample(verdict: Verdict, lesson: Lesson) -> str | None:
    """Raises if the lesson's function does, or returns no valid picture."""
    name, expected, actual = lesson.picture(verdict.exercise), verdict.expected, verdict.actual
    if not (name and verdict.case and expected and actual) or actual.stopped or verdict.problem == "changed":
        return None
    trial = lesson.key(verdict.exercise).trial
    given = trial.arguments(verdict.case)
    picture = trial.helper(name)(expected.value, actual.value, *given.args, **given.kwargs)
    return picture_html(picture, _("The case that goes wrong"))


def picture_html(picture: object, title: str) -> str | None:
    """What an author's function has drawn. Raises if that is no valid picture."""
    if isinstance(picture, Drawing):
        return picture.svg(title) if picture.marks else None
    if picture is None:
        return None
    svg = picture.picture() if isinstance(picture, Explorer) else picture
    if not isinstance(svg, str) or ElementTree.fromstring(svg).tag != f"{{{SVG_NAMESPACE}}}svg":
        raise TypeError(f'a picture is an explorer, or text that starts with <svg xmlns="{SVG_NAMESPACE}">')
    # As an image, in which nothing that the learner's answer returned can run.
    return f'<img alt="{escape(title)}" src="data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}">'
