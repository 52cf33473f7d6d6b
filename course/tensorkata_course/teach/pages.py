"""HTML pages that need nothing else, and students' Markdown as HTML that can do nothing."""

import re
from collections.abc import Mapping
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

from jinja2 import Environment
from markdown_it import MarkdownIt
from markupsafe import Markup

from tensorkata_course.card import markdown_to_html
from tensorkata_course.teach.summary import points_text
from tensorkata_course.templating import templates_in

EMBEDDED_PICTURE = re.compile(r"data:image/(png|jpeg|gif|webp);base64,[A-Za-z0-9+/=]+")


@cache
def _templates() -> Environment:
    return templates_in(Path(__file__).parent / "templates", points=points_text)


def render_page(template: str, **values: Any) -> bytes:
    return _templates().get_template(template).render(values).encode("utf-8", "replace")


@cache
def lesson_html(markdown: str, *, inline: bool = False) -> Markup:
    """A lesson's own prose."""
    return Markup(_restricted_markdown().renderInline(markdown) if inline else markdown_to_html(markdown))


@cache
def _restricted_markdown() -> MarkdownIt:
    def picture(_renderer: Any, tokens: Any, at: int, _options: Any, _env: Any) -> str:
        source, words = str(tokens[at].attrGet("src")), escape(tokens[at].content)
        return f'<img src="{source}" alt="{words}">' if EMBEDDED_PICTURE.fullmatch(source) else f"[{words}]"

    markdown = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["link", "autolink", "reference"])
    markdown.add_render_rule("image", picture)
    return markdown


def embed_pictures(markdown: str, attachments: Mapping[str, Mapping[str, str]]) -> str:
    """With each picture that was pasted into the cell written out where it is first shown."""
    for name, bundle in attachments.items():
        for kind, content in bundle.items():
            markdown = markdown.replace(f"(attachment:{name})", f"(data:{kind};base64,{''.join(content.split())})", 1)
    return markdown


def student_html(markdown: str) -> Markup:
    """No tags of theirs, no links, and no picture that has to be fetched."""
    return Markup(_restricted_markdown().render(markdown))
