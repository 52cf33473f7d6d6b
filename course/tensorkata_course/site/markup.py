"""Pieces of the MyST Markdown that Sphinx reads."""

import re
from html import escape

from tensorkata_course.notebook.practice_notebook import PRACTICE_NOTEBOOK


def fenced(info: str, content: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall(r"`+", content))])
    return f"{fence}{info}\n{content}\n{fence}"


def raw(html: str) -> str:
    # The blank line keeps content that starts with a colon or dashes from being read as options.
    return fenced("{raw} html", "\n" + html)


def link(address: str, text: str, style: str) -> str:
    return f'<a class="{style}" href="{escape(address)}">{escape(text)}</a>'


def cell_anchor(cell: str) -> str:
    return f"cell-{cell}"


def lab_address(language: str, lesson: str, cell: str = "") -> str:
    """From a page. A workspace for each lesson reopens it after a reload, and does not start the others."""
    address = f"../lite/lab-{language}/index.html?workspace={language}-{lesson}&path={language}/{lesson}.ipynb"
    return f"{address}&cell={cell}" if cell else address


def practice_address(language: str) -> str:
    """It opens at the first cell of code, and so starts by itself."""
    place = f"workspace={language}-practice&path={language}/{PRACTICE_NOTEBOOK}&cell=practice"
    return f"../lite/lab-{language}/index.html?{place}"
