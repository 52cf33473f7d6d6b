"""What the pages need from inside Sphinx: formulas as MathML, a search, and the theme's words translated."""

import re
from typing import Any

from docutils import nodes
from latex2mathml.converter import convert
from sphinx.application import Sphinx

from tensorkata_course.site.search_index import write_search_index


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_html_math_renderer("mathml", (_inline_formula, None), (_displayed_formula, None))
    app.connect("builder-inited", _drop_word_index)
    app.connect("html-page-context", _translate_theme)
    app.connect("html-page-context", _unhead_empty_corners)
    app.connect("html-collect-pages", _search_page)
    app.connect("build-finished", write_search_index)
    return {}


def _inline_formula(writer: Any, node: nodes.math) -> None:
    writer.body.append(convert(node.astext()))
    raise nodes.SkipNode


def _displayed_formula(writer: Any, node: nodes.math_block) -> None:
    writer.body.append(f'<div class="tk-formula">{convert(node.astext(), display="block")}</div>')
    raise nodes.SkipNode


def _unhead_empty_corners(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: object) -> None:
    """A screen reader announces an empty heading before every cell under it."""
    context["body"] = re.sub(r"<th\b[^>]*>(<p></p>)?</th>", "<td></td>", context.get("body", ""))


def _drop_word_index(app: Sphinx) -> None:
    builder: Any = app.builder
    builder.search = False


def _translate_theme(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: object) -> None:
    context["gettext"] = context["_"] = lambda text: context["words"].get(text, text)


def _search_page(app: Sphinx) -> list[tuple[str, dict[str, str], str]]:
    return [("search", {"title": app.config.html_context["words"]["Search"]}, "results.html")]
