"""An answer as the numbers and words in it, in order. Brackets say nothing, so they are not compared."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from tensorkata_course.language import _

Token = int | float | str
Tokens = tuple[Token, ...]

# A number may be typed to two decimal places, so answers that are closer than this cannot be told apart.
SMALLEST_GAP = 0.011
DECIMALS = 4


@dataclass(frozen=True)
class Answer:
    """`value` is plain data: a number, a word, or nested lists and tuples."""

    value: Any

    @classmethod
    def of(cls, value: Any) -> "Answer":
        return cls(plain(value))

    @cached_property
    def tokens(self) -> Tokens:
        return tuple(_flat(self.value))

    @property
    def has_words(self) -> bool:
        return any(isinstance(token, str) for token in self.tokens)

    @property
    def is_finite(self) -> bool:
        return all(isinstance(token, str) or math.isfinite(token) for token in self.tokens)

    def is_like(self, other: "Answer") -> bool:
        return len(self.tokens) == len(other.tokens) and all(map(_are_close, self.tokens, other.tokens))

    def text(self, brackets: str | None = None) -> str:
        """As one would type it. With `brackets`, such as "[]", lists and tuples look the same."""
        return " ".join(map(token_text, self.tokens)) if self.has_words else _text(self.value, brackets)


def plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(plain, value))
    if isinstance(value, list):
        return list(map(plain, value))
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, int | float | str):
        return value
    raise TypeError(f"an answer is made of numbers, words, tensors, lists and tuples, not {type(value).__name__}")


def own_words() -> dict[str, str]:
    """The words of the built-in skills' answers, as the current language says them."""
    return {
        # Translators: this and the next five are typed by learners as answers. Keep each to one word.
        "error": _("error"),
        "view": _("view"),
        "copy": _("copy"),
        "axis": _("axis"),
        "yes": _("yes"),
        "no": _("no"),
    }


def token_text(token: Token) -> str:
    if isinstance(token, str):
        return own_words().get(token, token)
    if isinstance(token, float) and math.isfinite(token):
        return f"{round(token, DECIMALS) + 0.0:.{DECIMALS}f}".rstrip("0").rstrip(".")  # adding 0.0 turns -0.0 into 0.0
    return str(token)


def _flat(value: Any) -> Iterator[Token]:
    if isinstance(value, list | tuple):
        for item in value:
            yield from _flat(item)
    else:
        yield value


def _are_close(one: Token, other: Token) -> bool:
    if isinstance(one, str) or isinstance(other, str):
        return one == other
    return one == other or abs(one - other) < SMALLEST_GAP or (math.isnan(one) and math.isnan(other))


def _text(value: Any, brackets: str | None) -> str:
    if not isinstance(value, list | tuple):
        return token_text(value)
    opening, closing = tuple(brackets or ("()" if isinstance(value, tuple) else "[]"))
    comma = "," if len(value) == 1 and opening == "(" else ""
    return opening + ", ".join(_text(item, brackets) for item in value) + comma + closing
