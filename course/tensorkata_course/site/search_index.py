"""What the search reads: the text of every section of one language's pages.

It is small enough to search whole, which Japanese needs. An index of words fails there, because the indexer and the
browser cut the same term into different words.
"""

import json
import re
from collections.abc import Iterator
from html import unescape
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.search import IndexBuilder

from tensorkata_course.files import write_atomically

ERROR_TEXT = re.compile(r'(?:<samp>|<pre class="tk-error">)([^<]*)')


def write_search_index(app: Sphinx, failure: Exception | None) -> None:
    if failure:
        return
    pages = [_page(app, name) for name in sorted(app.env.found_docs)]
    write_atomically(Path(app.outdir, "search.json"), json.dumps(pages, ensure_ascii=False, separators=(",", ":")))
    # Snowball's stemmer for the language, which Sphinx carries.
    stemmer = IndexBuilder(app.env, app.config.language, {}, "").get_js_stemmer_code()
    write_atomically(Path(app.outdir, "_static", "stemmer.js"), stemmer)


def _page(app: Sphinx, name: str) -> dict[str, object]:
    sections = [
        {"id": section["ids"][0], "title": section[0].astext(), "text": " ".join(" ".join(_own_text(section)).split())}
        for section in app.env.get_doctree(name).findall(nodes.section)
    ]
    return {"url": f"{name}.html", "sections": sections}


def _own_text(section: nodes.section) -> Iterator[str]:
    for node in section.children[1:]:
        if isinstance(node, nodes.raw):
            yield from map(unescape, ERROR_TEXT.findall(node.astext()))
        elif isinstance(node, nodes.Element) and not isinstance(node, nodes.section) and _is_worth_finding(node):
            yield node.astext()


def _is_worth_finding(node: nodes.Element) -> bool:
    return {"tk-stub", "tk-notes", "tk-imports"}.isdisjoint(node["classes"])
