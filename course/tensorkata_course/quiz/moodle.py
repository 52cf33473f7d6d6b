"""A question bank in Moodle XML.

It has no short-answer questions: Moodle cannot ignore their spacing, and its wildcards would accept wrong answers.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from random import Random

from tensorkata_course.language import _
from tensorkata_course.practising.answers import Answer
from tensorkata_course.practising.cards import question, working
from tensorkata_course.practising.problems import Posed, Topic
from tensorkata_course.quiz.choices import options_of
from tensorkata_course.quiz.drawing import Quiz, generator
from tensorkata_course.quiz.habits import Habits, asks_one_number, habits_of, is_one_number
from tensorkata_course.quiz.markup import prose, render
from tensorkata_course.quiz.near_misses import poured
from tensorkata_course.sources.faults import SourceError

# What rounding to two decimal places takes, and a little. It is under half of the smallest gap between two answers.
ROUNDING = 0.0051
# What starts mathematics, a placeholder or a file's address, for one of Moodle's filters or another.
FILTERED = re.compile(r"[$\\{]|\[(?=\[|/?tex)|@(?=@)")


@dataclass(frozen=True)
class Response:
    """`feedback` is HTML, and so is `text`, unless it is a number with a `tolerance`."""

    text: str
    is_right: bool
    feedback: str
    tolerance: float | None = None


@dataclass(frozen=True)
class Question:
    kind: str
    name: str
    level: int
    text: str
    feedback: str
    responses: list[Response]


def bank_xml(quiz: Quiz) -> str:
    categories = []
    for topic in quiz.topics:
        habits = habits_of(topic)
        questions = [
            _question(posed, f"{version}.{number}", habits, generator(quiz.seed, "options", version, number))
            for version, problems in enumerate(quiz.versions, 1)
            for number, posed in enumerate(problems, 1)
            if posed.topic is topic
        ]
        categories.append((_category(topic), questions))
    return render("bank.xml", categories=categories)


def _category(topic: Topic) -> str:
    """A single slash would start a subcategory."""
    names = ["tensorkata", topic.lesson.name, f"{topic.skill.id}: {_title(topic)}"]
    return "$course$/top/" + "/".join(name.replace("/", "//") for name in names)


def _title(topic: Topic) -> str:
    """Moodle drops from a name whatever looks like a tag."""
    return topic.title.replace("`", "").replace("<", "＜").replace(">", "＞")


def _question(posed: Posed, number: str, habits: Habits, random: Random) -> Question:
    text = _html(question(posed)) + f"\n<pre>{_literal(posed.listing)}</pre>"
    if habits.is_one_number and asks_one_number(posed):
        kind, responses = "numerical", _numbers(posed)
        text += "\n" + _html(_how_to_type(posed, habits))
    else:
        kind, responses = "multichoice", _options(posed, habits, random)
    name = _("{skill}, level {level} ({number})").format(skill=_title(posed.topic), level=posed.level, number=number)
    return Question(kind, name, posed.level, text, _general_feedback(posed), responses)


def _how_to_type(posed: Posed, habits: Habits) -> str:
    """Moodle would read 1/2 as 1. The words are the same for all of a skill's problems, so that they are no hint."""
    if isinstance(posed.right.value, int) and not habits.has_fractions:
        return _("Type one number.")
    return _("Type one number, not a fraction. If it has more than two decimal places, you may round it to two.")


def _numbers(posed: Posed) -> list[Response]:
    """Moodle takes the first that fits, so the right ones come first."""
    wrong = [poured(answer.tokens, posed.right) for answer in posed.wrong.values() if len(answer.tokens) == 1]
    return [
        Response(answer.text(), is_right, "" if is_right else _cause(posed, answer), _tolerance(answer.value))
        for is_right, answers in ((True, [posed.right, *posed.also_right]), (False, wrong))
        for answer in filter(is_one_number, answers)
    ]


def _tolerance(number: float) -> float:
    return 0 if abs(round(number, 2) - number) < 1e-6 else ROUNDING


def _options(posed: Posed, habits: Habits, random: Random) -> list[Response]:
    return [
        Response(_code(option.text(habits.brackets)), is_right, "" if is_right else _cause(posed, option))
        for option in options_of(posed, habits, random)
        for is_right in [option is posed.right]
    ]


def _cause(posed: Posed, answer: Answer) -> str:
    mistake = next((name for name, wrong in posed.wrong.items() if wrong.is_like(answer)), None)
    if mistake is None and posed.problem.diagnose:
        mistake = posed.problem.diagnose(answer.tokens)
    return _html(posed.topic.text("mistake", mistake)) if mistake else ""


def _general_feedback(posed: Posed) -> str:
    try:
        steps: Sequence[tuple[str, str]] = working(posed)
    except Exception as error:
        raise SourceError(posed.topic.fault_from(error)) from error
    items = "".join(f"<li>{_code(label)} → {_code(value)}</li>" for label, value in steps)
    return _html(posed.topic.rule) + (f"\n<ul>{items}</ul>" if items else "")


def _html(markdown: str) -> str:
    html = _unfiltered(str(prose(markdown)))
    return re.sub(r"(<code[^>]*>)", r'\1<span class="nolink">', html).replace("</code>", "</span></code>")


def _code(text: str) -> str:
    return f"<code>{_literal(text)}</code>"


def _literal(text: str) -> str:
    """Moodle makes no links in a `nolink`, and no emoticon of the `(y)` in `f(y)`."""
    return f'<span class="nolink">{_unfiltered(escape(text, quote=False))}</span>'


def _unfiltered(html: str) -> str:
    return FILTERED.sub(lambda found: f"&#{ord(found[0])};", html)
