"""What a command did, for the terminal."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import reduce

from tensorkata_course.card import columns
from tensorkata_course.language import _


@dataclass
class Summary:
    """`blocks` are paragraphs whose lines are shown as they are."""

    headline: str = ""
    sections: dict[str, list[str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    blocks: list[list[str]] = field(default_factory=list)
    has_failed: bool = False

    def add(self, title: str, *lines: str) -> None:
        if lines:
            self.sections.setdefault(title, []).extend(lines)

    def __str__(self) -> str:
        lines = [self.headline, *(line for block in self.blocks for line in ("", *block))]
        for title, items in self.sections.items():
            lines += [
                "",
                _("{title} ({count}):").format(title=title, count=len(items)),
                *(f"  {item}" for item in items),
            ]
        lines += [line for note in self.notes for line in ("", note)]
        # Students choose file names and messages, which must not drive the terminal.
        return "\n".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", line) for line in lines)


def either(choices: Iterable[str]) -> str:
    return reduce(lambda one, other: _("{one} or {other}").format(one=one, other=other), choices)


def padded(text: str, width: int) -> str:
    """To that many columns of a terminal, where a Japanese letter takes two."""
    return text + " " * (width - columns(text))


def plural_count(points: float) -> int:
    """For `ngettext`. In English and in Russian, a fraction takes the same form as 2."""
    text = points_text(points)
    return int(text) if text.isdigit() else 2


def points_text(points: float) -> str:
    return f"{points:.2f}".rstrip("0").rstrip(".")
