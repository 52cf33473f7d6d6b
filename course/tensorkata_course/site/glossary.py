"""What the search takes from the term lists: the names of each term, and the words that only make a question."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from tensorkata_course.language import ENGLISH, LOCALE_FOLDER

REMARK = re.compile(r"\(.*?\)|（.*?）")
TABLE = re.compile(r"(?:^\|.*\n?)+", re.MULTILINE)
QUOTED_LINE = re.compile(r"^>(.*)", re.MULTILINE)
OTHER_NAMES = ("not", "also called")


@dataclass
class Term:
    """A query with any of these names looks for those that are `written`, which the lessons use."""

    written: list[str] = field(default_factory=list)
    others: list[str] = field(default_factory=list)


def terms(language: str) -> list[Term]:
    """English names count in every language: code has them, and readers know them."""
    by_english: dict[str, Term] = {}
    for text in _glossaries(language):
        for row in _rows(text):
            for english, translations, others in _entries(row):
                term = by_english.setdefault(english, Term([english]))
                term.written += [*translations, *(name.strip("`") for name in others if name.startswith("`"))]
                term.others += [name for name in others if not name.startswith("`")]
    return list(by_english.values())


def ignored_words(language: str) -> list[str]:
    """A glossary lists them in a block quote."""
    return [word for text in _glossaries(language) for word in _names(" ".join(QUOTED_LINE.findall(text)))]


def _glossaries(language: str) -> list[str]:
    paths = [LOCALE_FOLDER / code / "glossary.md" for code in dict.fromkeys([ENGLISH, language])]
    return [path.read_text("utf-8") for path in paths if path.exists()]


def _rows(text: str) -> Iterator[dict[str, str]]:
    """Each row's cells, by the heading of their column."""
    for table in TABLE.findall(text):
        lines = [[cell.strip() for cell in line.split("|")[1:]] for line in table.splitlines()]
        yield from (dict(zip(lines[0], cells, strict=False)) for cells in lines[2:])


def _entries(row: dict[str, str]) -> Iterator[tuple[str, list[str], list[str]]]:
    """Each English term of a row, with its translations and its other names."""
    first, second, *_rest = *row.values(), ""
    english = _names(first)
    translations = _names(second) if "English" in row else []
    others = [name for heading in OTHER_NAMES for name in _names(row.get(heading, ""))]
    # A row may list several terms, and their translations in the same order. The other names are the first term's.
    is_paired = len(english) == len(translations)
    for at, term in enumerate(english):
        yield term, [translations[at]] if is_paired else translations, others if at == 0 else []


def _names(cell: str) -> list[str]:
    return [name.strip() for name in re.split("[,、]", REMARK.sub("", cell)) if name.strip()]
