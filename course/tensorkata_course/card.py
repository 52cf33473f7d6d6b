"""A card is a short message for a learner. It is built as data, then written as HTML or as plain text."""

import re
import sys
import unicodedata
from dataclasses import dataclass, field
from functools import cache
from html import escape
from typing import Any, Literal
from uuid import uuid4

Tone = Literal["passed", "failed", "not_attempted", "hint"]

# Each tone has its own sign, so that nothing depends on colour alone.
SIGNS: dict[Tone, str] = {"passed": "✓", "failed": "✗", "not_attempted": "○", "hint": "›"}
COLOURS: dict[Tone, str] = {"passed": "#2e9e5b", "failed": "#e0533d", "not_attempted": "#8a8f98", "hint": "#3b82d6"}
MONOSPACE = "font-family:var(--jp-code-font-family,monospace);white-space:pre-wrap;overflow-wrap:anywhere"
# A failed check must raise, for nbgrader's sake. JupyterLab would then repeat the card's title in a red strip.
HIDE_NEXT_ERROR = (
    '<style class="tensorkata-raises">.jp-OutputArea-child:has(.tensorkata-raises) + '
    '.jp-OutputArea-child:has([data-mime-type="application/vnd.jupyter.stderr"]) {display:none}</style>'
)


@dataclass(frozen=True)
class Prose:
    """Markdown that we or a lesson's author wrote. Never a learner's text."""

    markdown: str
    label: str = ""


@dataclass(frozen=True)
class Sentence:
    """Backticks mark code, and nothing else is markup, so it may quote a learner."""

    text: str


@dataclass(frozen=True)
class Label:
    text: str


@dataclass(frozen=True)
class Rows:
    """Labelled values, shown letter for letter."""

    rows: list[tuple[str, str]]


@dataclass(frozen=True)
class Listing:
    code: str


@dataclass(frozen=True)
class Picture:
    """Trusted HTML or SVG. The plain text has `sketch` in its place: none, where it repeats what the words say."""

    html: str
    sketch: str = ""


CardPart = Prose | Sentence | Label | Rows | Listing | Picture


@dataclass(frozen=True)
class Card:
    tone: Tone
    title: str
    parts: list[CardPart] = field(default_factory=list)
    language: str = "en"

    def text(self) -> str:
        lines = parts_text(self.parts).splitlines()
        return "\n".join([f"{SIGNS[self.tone]} {self.title}", *(f"  {line}".rstrip() for line in lines)])

    def html(self) -> str:
        colour = COLOURS[self.tone]
        style = f"border-left:4px solid {colour};background:{colour}14;padding:8px 14px;max-width:56em;line-height:1.55"
        return (
            f'<div class="tensorkata-card tensorkata-{self.tone}" lang="{escape(self.language)}" style="{style}">'
            f'<div style="font-weight:600"><span style="color:{colour}">{SIGNS[self.tone]}</span> '
            f"{escape(self.title)}</div>{''.join(map(_part_html, self.parts))}</div>"
        )


def running_shell() -> Any:
    """The IPython shell, if there is one. Importing IPython just to ask would double our import time."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def show(card: Card, *, then_raises: bool = False) -> None:
    if shell := running_shell():
        html = card.html() + (HIDE_NEXT_ERROR if then_raises else "")
        shell.display_pub.publish({"text/plain": card.text(), "text/html": html}, {})
    else:
        encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
        print(card.text().encode(encoding, "replace").decode(encoding))


class LiveCard:
    """A card that changes in place while work goes on. Only a notebook can do that; elsewhere the last one shows."""

    def __init__(self) -> None:
        self._id, self._is_shown = uuid4().hex, False

    def update(self, card: Card) -> None:
        if hasattr(shell := running_shell(), "kernel"):
            data = {"text/plain": card.text(), "text/html": card.html()}
            shell.display_pub.publish(data, {}, transient={"display_id": self._id}, update=self._is_shown)
            self._is_shown = True

    def finish(self, card: Card) -> None:
        (self.update if self._is_shown else show)(card)
        self._id, self._is_shown = uuid4().hex, False


@cache
def _markdown() -> Any:
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"html": False}).enable("table")


def markdown_to_html(markdown: str) -> str:
    html: str = _markdown().render(markdown)
    return html


def _part_html(part: CardPart) -> str:
    match part:
        case Prose(markdown, label):
            html = markdown_to_html(markdown).replace("<p>", '<p style="margin:6px 0">')
            return _part_html(Label(label)) + html if label else html
        case Label(text):
            return f'<div style="margin-top:8px;font-weight:600">{escape(text)}</div>'
        case Sentence(text):
            return f'<p style="margin:6px 0">{with_code_spans(escape(_encodable(text)))}</p>'
        case Rows(rows):
            cells = "".join(
                f'<div style="display:table-row"><span style="display:table-cell;padding-right:1.2em;opacity:.75;'
                f'white-space:nowrap">{escape(label)}</span><span style="display:table-cell;{MONOSPACE}">'
                f"{escape(_encodable(value))}</span></div>"
                for label, value in rows
            )
            return f'<div style="display:table;margin:6px 0">{cells}</div>'
        case Listing(code):
            return f'<div style="margin:6px 0;{MONOSPACE}">{escape(code)}</div>'
        case Picture(html):
            return f'<div style="margin:6px 0;overflow-x:auto">{html}</div>'


def with_code_spans(escaped: str) -> str:
    pieces = escaped.split("`")
    pieces[1::2] = [f"<code>{piece}</code>" for piece in pieces[1::2]]
    return "".join(pieces)


def _encodable(text: str) -> str:
    return text.encode("utf-8", "replace").decode("utf-8")


def parts_text(parts: list[CardPart]) -> str:
    return "\n".join(filter(None, map(_part_text, parts)))


def _part_text(part: CardPart) -> str:
    match part:
        case Prose(markdown, label):
            return (f"{label}\n" if label else "") + _unwrapped(markdown)
        case Rows(rows):
            width = max(columns(label) for label, _value in rows) + 2
            return "\n".join(
                label + " " * (width - columns(label)) + _printable(value).replace("\n", "\n" + " " * width)
                for label, value in rows
            )
        case Listing(text) | Sentence(text) | Label(text):
            return _printable(text)
        case Picture(sketch=sketch):
            return sketch


def _unwrapped(markdown: str) -> str:
    """Each paragraph on one line, since it was wrapped for the author's editor, and listings without their fences."""
    lines = markdown.split("\n")
    for token in reversed(_markdown().parse(markdown)):
        if token.type == "fence":
            lines[slice(*token.map)] = token.content.splitlines()
        elif token.type == "paragraph_open":
            first, *rest = lines[slice(*token.map)]
            lines[slice(*token.map)] = [" ".join([first, *map(str.strip, rest)])]
    return "\n".join(lines)


def columns(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


def _printable(text: str) -> str:
    """A learner's text must not drive the terminal that shows it."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "\ufffd", text)
