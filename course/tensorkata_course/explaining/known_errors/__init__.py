"""The error messages that the course explains, as a table. `explain(error)` and the site's index both read it."""

import re
from typing import NamedTuple

from tensorkata_course.explaining.known_errors.entry import KnownError, Message
from tensorkata_course.explaining.known_errors.loops import loop_errors
from tensorkata_course.explaining.known_errors.memory import memory_errors

__all__ = ["KnownError", "Message", "known_errors", "recognise"]

# The error itself stands at the end of a traceback.
LONGEST_READ = 20_000


class Recognised(NamedTuple):
    error: KnownError
    match: re.Match[str]


def known_errors() -> list[KnownError]:
    """The whole table, in the current language and in the order of the lessons."""
    return sorted([*memory_errors(), *loop_errors()], key=lambda error: error.lesson)


def recognise(text: str) -> Recognised | None:
    """The last known message in `text`, which may be a whole traceback, coloured and wrapped."""
    plain = " ".join(re.sub(r"\x1b\[[0-9;]*m", "", text[-LONGEST_READ:]).replace("’", "'").split())
    found = (
        Recognised(error, match)
        for error in known_errors()
        for message in error.messages
        for match in message.regex.finditer(plain)
    )
    return max(found, key=lambda each: each.match.start(), default=None)
