"""Sheets to print, and their key."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase

from tensorkata_course.language import _
from tensorkata_course.practising.answers import Answer
from tensorkata_course.practising.cards import has_several_answers, question
from tensorkata_course.practising.problems import Posed, Topic
from tensorkata_course.quiz.drawing import Quiz
from tensorkata_course.quiz.markup import render

# A marker checks an order against the rule sooner than find it in a longer list.
MOST_LISTED = 6


@dataclass(frozen=True)
class KeyRow:
    """`wrong` pairs each known wrong answer with the letter of its cause. `note` is Markdown."""

    title: str
    level: int
    right: str
    also_right: list[str]
    note: str
    wrong: list[tuple[str, str]]


def sheets_html(quiz: Quiz) -> str:
    """The template is given the questions and the code, and so has nothing to give away."""
    return render(
        "sheets.html",
        title=_("Quiz on tensors"),
        name=_("Your name"),
        answer=_("Answer"),
        instruction=_("Work each problem out without running it. `tk` is the course's library, `tensorkata`."),
        versions=[
            (heading, [(question(posed), posed.listing) for posed in problems]) for heading, problems in _headed(quiz)
        ],
    )


def key_html(quiz: Quiz) -> str:
    return render(
        "key.html",
        title=_("Answer key"),
        seed=_("Seed: {seed}").format(seed=quiz.seed),
        instruction=_(
            "Keep this key and the seed from students. Brackets and spaces make no difference to an answer, and a "
            "number may be a fraction or rounded to two decimal places. The letter before a wrong answer stands for "
            "its likely cause, given under that skill at the end."
        ),
        columns=[_("Skill"), _("Level"), _("Right answer"), _("Known wrong answers")],
        also=_("Also right:"),
        causes_title=_("What the wrong answers mean"),
        versions=[(heading, list(map(_key_row, problems))) for heading, problems in _headed(quiz)],
        skills=[(topic, _causes(topic)) for topic in quiz.topics],
    )


def _headed(quiz: Quiz) -> list[tuple[str, list[Posed]]]:
    return [
        (_("Version {number}").format(number=number) + f" · {_stamp(problems)}", problems)
        for number, problems in enumerate(quiz.versions, 1)
    ]


def _stamp(problems: Sequence[Posed]) -> str:
    """Tells a sheet from the same version of another quiz. It comes from the code on the sheet, not from the seed."""
    return hashlib.sha256(ascii([posed.code for posed in problems]).encode()).hexdigest()[:4].upper()


def _key_row(posed: Posed) -> KeyRow:
    others = [text for text in dict.fromkeys(map(Answer.text, posed.also_right)) if text != posed.right.text()]
    note = _("Any valid order is right.") if has_several_answers(posed) else ""
    if note and len(others) > MOST_LISTED:
        others, note = [], f"{note} {posed.topic.rule}"
    wrong = sorted((_letter(posed.topic, mistake), answer.text()) for mistake, answer in posed.wrong.items())
    return KeyRow(posed.topic.title, posed.level, posed.right.text(), others, note, wrong)


def _causes(topic: Topic) -> list[tuple[str, str]]:
    return [(_letter(topic, mistake), topic.text("mistake", mistake)) for mistake in topic.skill.mistakes]


def _letter(topic: Topic, mistake: str) -> str:
    rounds, at = divmod(topic.skill.mistakes.index(mistake), len(ascii_uppercase))
    return ascii_uppercase[at] * (rounds + 1)
