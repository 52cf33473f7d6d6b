"""What the search reads: the text of every section of one language's pages, and that language's vocabulary.

The browser cuts the text into words itself. An index of words made here would fail for Japanese, because the indexer
and the browser would cut the same term differently.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import asdict
from html import unescape
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.search import IndexBuilder

from tensorkata_course.files import write_atomically
from tensorkata_course.language import ENGLISH
from tensorkata_course.site import glossary

ERROR_TEXT = re.compile(r'(?:<samp>|<pre class="tk-error">)([^<]*)')
NAME = re.compile(r"\b[A-Za-z]\w{2,}", re.ASCII)
QUOTED_MESSAGE = re.compile(r"\w \w+ \w")
GUIDE_PAGES = ("index", "glossary", "errors")


def write_search_index(app: Sphinx, failure: Exception | None) -> None:
    if failure:
        return
    # Sphinx carries Snowball's stemmers and stop words. English words turn up in every language.
    snowball = [IndexBuilder(app.env, code, {}, "") for code in dict.fromkeys([app.config.language, ENGLISH])]
    stop_words = {word for builder in snowball for word in builder.lang.stopwords}
    lessons = app.env.found_docs.difference(GUIDE_PAGES)
    code = _names_in_code(_texts(app, app.env.found_docs))
    vocabulary = {
        "terms": [asdict(term) for term in glossary.terms(app.config.language)],
        "code": sorted(code),
        "jargon": sorted(code - _words_in_prose(_texts(app, lessons))),
        "ignored": sorted(stop_words.union(glossary.ignored_words(app.config.language))),
    }
    _write_json(Path(app.outdir, "search.json"), [_page(app, name) for name in sorted(app.env.found_docs)])
    _write_json(Path(app.outdir, "vocabulary.json"), vocabulary)
    # Each script calls its class `Stemmer`, so each is run in a function of its own.
    stemmers = [f"(() => {{\n{builder.get_js_stemmer_code()}\nreturn new Stemmer();\n}})()" for builder in snowball]
    write_atomically(Path(app.outdir, "_static", "stemmer.js"), f"window.stemmers = [{', '.join(stemmers)}];\n")


def _write_json(path: Path, data: object) -> None:
    write_atomically(path, json.dumps(data, ensure_ascii=False, separators=(",", ":")))


def _texts(app: Sphinx, pages: set[str]) -> list[nodes.Text]:
    return [text for name in pages for text in app.env.get_doctree(name).findall(nodes.Text)]


def _names_in_code(texts: list[nodes.Text]) -> set[str]:
    """The identifiers that the prose speaks of."""
    spans = [text for text in texts if isinstance(text.parent, nodes.literal) and not QUOTED_MESSAGE.search(text)]
    return set(NAME.findall(" ".join(spans)))


def _words_in_prose(texts: list[nodes.Text]) -> set[str]:
    prose = [text for text in texts if isinstance(text.parent, nodes.paragraph)]
    return set(NAME.findall(" ".join(prose)))


def _page(app: Sphinx, name: str) -> dict[str, object]:
    is_lesson = name not in GUIDE_PAGES
    sections = [
        {
            "id": section["ids"][0],
            "title": section[0].astext(),
            "text": " ".join(" ".join(_own_text(section)).split()),
            "defines": _bold_phrases(section) if is_lesson else [],
        }
        for section in app.env.get_doctree(name).findall(nodes.section)
        if "tk-initial" not in section["classes"]
    ]
    return {"url": f"{name}.html", "isLesson": is_lesson, "sections": sections}


def _bold_phrases(section: nodes.section) -> list[str]:
    """A lesson sets a term in bold where it introduces it."""
    parts = [node for node in section.children if not isinstance(node, nodes.section)]
    return [bold.astext() for part in parts for bold in part.findall(nodes.strong)]


def _own_text(section: nodes.section) -> Iterator[str]:
    for node in section.children[1:]:
        if isinstance(node, nodes.raw):
            yield from map(unescape, ERROR_TEXT.findall(node.astext()))
        elif isinstance(node, nodes.Element) and not isinstance(node, nodes.section) and _is_worth_finding(node):
            yield node.astext()


def _is_worth_finding(node: nodes.Element) -> bool:
    return {"tk-stub", "tk-notes", "tk-imports", "tk-initials"}.isdisjoint(node["classes"])
