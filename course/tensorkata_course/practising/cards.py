"""A problem and its verdict, in words."""

from collections.abc import Iterator
from typing import Any

from tensorkata_course.card import Card, CardPart, Label, Picture, Prose, Rows, Tone
from tensorkata_course.checking.picture import picture_html
from tensorkata_course.explorers.as_text import drawing_text
from tensorkata_course.explorers.drawing import Drawing
from tensorkata_course.explorers.explorer import Explorer
from tensorkata_course.language import _, current_language
from tensorkata_course.practising.answers import Answer, token_text
from tensorkata_course.practising.problems import Posed
from tensorkata_course.practising.typed import Judgement
from tensorkata_course.skills import ERROR, run


def question(posed: Posed) -> str:
    """In Markdown. It is the same for every problem of a skill, so that it gives nothing away."""
    skill = posed.topic.skill
    if skill.form != "value":
        return posed.topic.text("ask")
    if ERROR not in skill.words:
        return _("What is `answer`?")
    return _("What is `answer`? If the code raises an exception, answer `{error}`.").format(error=token_text(ERROR))


def verdict_card(posed: Posed, judgement: Judgement | None) -> Card:
    """Without a judgement, the learner has asked to be shown the answer."""
    tone: Tone = "not_attempted" if judgement is None else "passed" if judgement.is_right else "failed"
    titles = {"not_attempted": _("Here is how it goes"), "passed": _("Right"), "failed": _("Not quite")}
    rows = [(_("your answer"), judgement.typed.text())] if judgement else []
    if tone != "passed":
        rows.append((_("one right answer") if has_several_answers(posed) else _("right answer"), posed.right.text()))
    parts: list[CardPart] = [Rows(rows)]
    if judgement and judgement.mistake:
        parts.append(Prose(posed.topic.text("mistake", judgement.mistake), _("The likely cause")))
    if tone != "passed":
        parts.append(Prose(posed.topic.rule, _("The rule")))
    if steps := working(posed):
        parts += [Label(_("Step by step")), Rows(steps)]
    return Card(tone, titles[tone], [*parts, *_picture(posed)], current_language())


def has_several_answers(posed: Posed) -> bool:
    """A shorter way to say the same, such as an axis without the word, is not another answer."""
    return any(sorted(map(str, also.tokens)) == sorted(map(str, posed.right.tokens)) for also in posed.also_right)


def working(posed: Posed) -> list[tuple[str, str]]:
    """The values on the way to the answer, as far as the code gets, and then its error."""
    done, steps = run(posed.code), []
    for expression in posed.problem.working:
        try:
            value = _value_text(eval(expression, done.names))
            code, _hash, remark = expression.partition("  # ")
            steps.append((remark if remark and code == value else expression, value))
        except NameError:
            if not done.error:
                raise
    if done.error:
        steps.append((_("line {number}").format(number=done.line), f"{type(done.error).__name__}: {done.error}"))
    return steps


def _value_text(value: Any) -> str:
    try:
        answer = Answer.of(value)
    except TypeError:
        return repr(value)
    return str(answer.value) if answer.has_words else answer.text()


def _picture(posed: Posed) -> Iterator[CardPart]:
    if posed.problem.picture and (drawn := posed.problem.picture()) is not None:
        drawing = drawn.poster().drawing if isinstance(drawn, Explorer) else drawn
        if html := picture_html(drawn, posed.topic.title):
            yield Picture(html, f"\n{drawing_text(drawing)}\n" if isinstance(drawing, Drawing) else "")
