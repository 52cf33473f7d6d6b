"""The task: read six digits and `=`, then write the digits in reverse order."""

from collections.abc import Iterable
from functools import cache
from random import Random

import tensorkata as tk

DIGITS = 6
LETTERS = "0123456789="  # a token is its place in this string
TIME = 2 * DIGITS  # the last digit of the answer is only ever guessed, never read
EXAMPLE = "271803"
TEST_SIZE = 200


def solved(digits: str) -> str:
    return f"{digits}={digits[::-1]}"


def tokens_of(texts: Iterable[str]) -> tk.Tensor:
    return tk.tensor([[LETTERS.index(letter) for letter in text] for text in texts])


def _draw(random: Random) -> str:
    # Only `Random.random` is promised to give the same numbers in every version of Python.
    return str(int(10**DIGITS * random.random())).zfill(DIGITS)


@cache
def unseen() -> tuple[str, ...]:
    """The questions that are kept out of every training, whatever its seed."""
    random, questions = Random("unseen"), [EXAMPLE]
    while len(questions) < TEST_SIZE:
        if (digits := _draw(random)) not in questions:
            questions.append(digits)
    return tuple(questions)


def draw_batch(random: Random, size: int) -> list[str]:
    questions: list[str] = []
    while len(questions) < size:
        if (digits := _draw(random)) not in unseen():
            questions.append(digits)
    return questions
