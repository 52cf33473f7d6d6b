"""HTML pages that need nothing else, and students' Markdown as HTML that can do nothing."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache, lru_cache
from html import escape
from pathlib import Path
from typing import Any

from jinja2 import Environment
from markdown_it import MarkdownIt
from markupsafe import Markup

from tensorkata_course.card import Card, Picture, Prose, with_code_spans
from tensorkata_course.teach.formulas import add_formulas
from tensorkata_course.teach.summary import points_text
from tensorkata_course.templating import templates_in

EMBEDDED_PICTURE = re.compile(r"data:image/(png|jpeg|gif|webp);base64,[A-Za-z0-9+/=]+")
SHOWN_PICTURE = re.compile(rf"!\[[^\[\]]*\]\(({EMBEDDED_PICTURE.pattern})\)")
# Without its pictures. A longer text is shown as it was typed, since parsing it could take seconds.
MAX_MARKDOWN_LETTERS = 20_000
# MathJax 2 and 3 each leave one of these classes alone.
STUDENTS_TEXT = (
    '<div class="tex2jax_ignore mathjax_ignore" style="overflow:auto hidden;overflow-wrap:anywhere">{}</div>'
)


@cache
def _templates() -> Environment:
    return templates_in(Path(__file__).parent / "templates", points=points_text, code_spans=_code_spans)


def _code_spans(message: str) -> Markup:
    return Markup(with_code_spans(escape(message)))


def render_page(template: str, **values: Any) -> bytes:
    return _templates().get_template(template).render(values).encode("utf-8", "replace")


@cache
def lesson_html(markdown: str, *, inline: bool = False) -> Markup:
    """A lesson's own prose."""
    return Markup(_restricted_markdown().renderInline(markdown) if inline else _lesson_markdown().render(markdown))


def card_html(card: Card) -> Markup:
    """With its formulas drawn, which in a notebook MathJax sees to."""
    parts = [
        Picture(lesson_html(part.markdown))
        if isinstance(part, Prose) and "$" in part.markdown and not part.label
        else part
        for part in card.parts
    ]
    return Markup(replace(card, parts=parts).html())


@cache
def _lesson_markdown() -> MarkdownIt:
    return add_formulas(MarkdownIt("commonmark", {"html": False}).enable("table"))


@cache
def _restricted_markdown() -> MarkdownIt:
    def picture(_renderer: Any, tokens: Any, at: int, _options: Any, _env: Any) -> str:
        source, words = str(tokens[at].attrGet("src")), escape(tokens[at].content)
        if EMBEDDED_PICTURE.fullmatch(source):
            return f'<img src="{source}" alt="{words}" style="max-width:100%">'
        return f"[{words}]"

    markdown = MarkdownIt("commonmark", {"html": False, "breaks": True})
    markdown.enable(["table", "strikethrough"]).disable(["link", "autolink", "reference"])
    markdown.add_render_rule("image", picture)
    return add_formulas(markdown)


def embed_pictures(markdown: str, attachments: Mapping[str, Mapping[str, str]]) -> str:
    """With each picture that was pasted into the cell written out where it is first shown."""
    for name, bundle in attachments.items():
        for kind, content in bundle.items():
            markdown = markdown.replace(f"(attachment:{name})", f"(data:{kind};base64,{''.join(content.split())})", 1)
    return markdown


def student_html(markdown: str) -> Markup:
    """An answer or a comment, with its formulas and line breaks. It needs no stylesheet.

    No tags of theirs, no links, and no picture that has to be fetched.
    """
    pictures: dict[str, str] = {}

    def set_aside(found: re.Match[str]) -> str:  # the parser would go through it letter by letter
        pictures[short := f"data:image/png;base64,{len(pictures)}="] = found[0]
        return short

    text = EMBEDDED_PICTURE.sub(set_aside, markdown)
    html = _parsed(text) if len(text) <= MAX_MARKDOWN_LETTERS else _as_typed(text)
    html = re.sub(r"data:image/png;base64,\d+=", lambda found: pictures.pop(found[0], found[0]), html)
    return Markup(STUDENTS_TEXT.format(html))


@lru_cache(maxsize=1024)
def _parsed(markdown: str) -> str:
    parser = _restricted_markdown()
    tokens = parser.parse(markdown)
    if any(token.level >= parser.options["maxNesting"] - 1 for token in tokens):  # the parser drops what is deeper
        return _as_typed(markdown)
    html: str = parser.renderer.render(tokens, parser.options, {})
    return html.strip()


def _as_typed(markdown: str) -> str:
    text = SHOWN_PICTURE.sub(r'<img src="\1" alt="" style="max-width:100%">', escape(markdown))
    return f'<p style="white-space:pre-wrap">{text}</p>'
