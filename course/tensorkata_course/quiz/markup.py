"""The templates, and the mark by which we know a file that came from one."""

import re
from collections.abc import Callable
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

from jinja2 import Environment
from markupsafe import Markup

from tensorkata_course.card import markdown_to_html, with_code_spans
from tensorkata_course.language import current_language
from tensorkata_course.templating import templates_in

NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@cache
def _templates() -> Environment:
    return templates_in(
        Path(__file__).parent / "templates",
        prose=prose,
        title_html=lambda title: Markup(with_code_spans(escape(title))),
    )


def render(template: str, **values: Any) -> str:
    text = _templates().get_template(template).render(values, language=current_language(), mark=_mark)
    return NOT_IN_XML.sub("\ufffd", text)


@cache
def prose(markdown: str) -> Markup:
    """Tags in it stay text."""
    return Markup(markdown_to_html(markdown).strip())


def _mark(kind: str) -> Markup:
    return Markup(f"<!-- tensorkata quiz: {kind} -->")


def has_mark(kind: str) -> Callable[[bytes], bool]:
    """It is on the second line, after the doctype or the XML declaration."""
    return lambda content: content[:200].splitlines()[1:2] == [_mark(kind).encode()]
