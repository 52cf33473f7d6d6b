"""A quiz as JSON, for a program to read."""

import json

from tensorkata_course.practising.problems import Posed
from tensorkata_course.quiz.drawing import Quiz
from tensorkata_course.skills import ERROR

FIELDS = {"skill", "code", "answer"}


def can_hold(posed: Posed) -> bool:
    """JSON has no nan or inf, and a reader expects no word but one."""
    return posed.right.value == ERROR or (posed.right.is_finite and not posed.right.has_words)


def quiz_json(quiz: Quiz) -> str:
    items = ({"skill": posed.topic.name, "code": posed.code, "answer": posed.right.value} for posed in quiz.problems)
    return "[\n" + ",\n".join(json.dumps(item, allow_nan=False) for item in items) + "\n]\n"


def is_quiz_json(content: bytes) -> bool:
    try:
        items = json.loads(content)
        return isinstance(items, list) and bool(items) and all(item.keys() == FIELDS for item in items)
    except (ValueError, AttributeError, RecursionError):
        return False
