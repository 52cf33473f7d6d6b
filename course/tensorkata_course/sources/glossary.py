"""The learners' glossary: a block for each term, in `glossary/<language>.md`, translated as a lesson's blocks are."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from pathlib import Path

from tensorkata_course.language import COMPLETE_LANGUAGES, ENGLISH, _, current_language
from tensorkata_course.sources.catalogue import built_in_lessons
from tensorkata_course.sources.faults import Fault
from tensorkata_course.sources.lesson import Lesson
from tensorkata_course.sources.prose import ProseFolder
from tensorkata_course.sources.translations import findings, has_broken_emphasis

GLOSSARY_FOLDER = Path(__file__).resolve().parent.parent / "glossary"
BLOCK_ID = re.compile(r"(?P<lesson>\w+)\.(?P<name>[a-z][a-z-]*)")
ENTRY = re.compile(
    r"### (?P<term>[^|\n]+?)(?: \| (?P<reading>[^\n]+))?\n+(?P<definition>[^>\s].*?)(?:\n+> (?P<names>[^\n]+))?",
    re.DOTALL,
)
REMARK = re.compile(r" ?[(（].*")
KANJI = re.compile(r"[\u4e00-\u9fff]")
# The rows of a Japanese dictionary. In each, a kana's place gives its vowel.
KANA = "あいうえおかきくけこさしすせそたちつてとなにぬねのはひふへほまみむめもや ゆ よらりるれろわ ん を"
KANA_ROWS = [KANA[start : start + 5] for start in range(0, len(KANA), 5)]
VOWELS = {kana: vowel for row in KANA_ROWS for kana, vowel in zip(row, KANA_ROWS[0], strict=True) if kana != " "}
AS_HIRAGANA = {code: code - ord("ア") + ord("あ") for code in range(ord("ァ"), ord("ヶ") + 1)}
AS_FULL_SIZE = str.maketrans("ぁぃぅぇぉっゃゅょ", "あいうえおつやゆよ")


@dataclass(frozen=True)
class Entry:
    """`name` is the same in every language, and so is `cell`, the place in the lesson's notebook.

    `english` is empty where the entry itself is in English.
    """

    name: str
    term: str
    reading: str
    definition: str
    other_names: str
    english: str
    lesson: str
    cell: str | None

    def names_line(self) -> str:
        parts = [
            self.other_names and _("Also called: {names}").format(names=self.other_names),
            self.english and _("In English: {names}").format(names=self.english),
        ]
        return " · ".join(filter(None, parts))

    def lesson_line(self, link: Callable[[Lesson], str]) -> str:
        lesson = built_in_lessons().get(self.lesson)
        return _("Lesson {link}").format(link=link(lesson)) if lesson else ""


@cache
def glossary_source() -> ProseFolder:
    return ProseFolder(GLOSSARY_FOLDER)


def glossary_opening() -> list[str]:
    return [
        "# " + _("Glossary"),
        _("The course's terms, each with the names that it has elsewhere and the lesson that teaches it."),
    ]


def entries_by_initial(source: ProseFolder) -> dict[str, list[Entry]]:
    """In the current language and in its dictionary's order. An entry that it lacks is in English, and marked."""
    entries = [_entry(source, block) for block in source.blocks(ENGLISH)]
    latin = sorted((entry for entry in entries if _initial(entry).isascii()), key=_order)
    others = sorted((entry for entry in entries if not _initial(entry).isascii()), key=_order)
    # A few names in Latin letters, such as einsum, follow a language's own alphabet as one group.
    if len(others) > len(latin):
        return _grouped(others) | ({"A–Z": latin} if latin else {})
    return _grouped(latin + others)


def initial_anchor(initial: str) -> str:
    """In ASCII, because JupyterLab cannot follow a link to an anchor such as `#さ`."""
    return f"initial-{ord(initial[0])}"


def glossary_faults(source: ProseFolder, language: str) -> list[Fault]:
    """As with lessons, a community's translation may have gaps, and may fall behind."""
    faults = [
        item.fault
        for item in (findings(source, language) if language != ENGLISH else [])
        if language in COMPLETE_LANGUAGES or item.state == "differs"
    ]
    for block in source.blocks(language).values() if language in source.languages else []:
        if block.text and (problem := _problem(block.id, block.text)):
            faults.append(Fault(source.prose_path(language), block.line, problem.format(block=block.id)))
    return faults


def _problem(block: str, text: str) -> str | None:
    parts = ENTRY.fullmatch(text)
    if not BLOCK_ID.fullmatch(block):
        return _("`{block}` must be named LESSON.name, as `02_strides.stride` is")
    if not parts:
        return _("`{block}` must be `### term`, then a definition, then perhaps `> other names`")
    if KANJI.search(parts["reading"] or REMARK.sub("", parts["term"])):
        return _("`{block}` needs a reading to be sorted by: `### term | reading`")
    return _("`{block}` shows a literal **") if has_broken_emphasis(text) else None


def _entry(source: ProseFolder, block: str) -> Entry:
    language = current_language()
    lesson, _dot, name = block.partition(".")
    english = ENTRY.fullmatch(source.texts(ENGLISH)[block])
    assert english, block
    own = ENTRY.fullmatch(source.texts(language).get(block, "")) if language in source.languages else None
    shown = own or english
    return Entry(
        name=name,
        term=shown["term"],
        reading=shown["reading"] or REMARK.sub("", shown["term"]),
        definition=shown["definition"] + ("" if own else " *" + _("(not translated yet)") + "*"),
        other_names=shown["names"] or "",
        english=", ".join(filter(None, english.group("term", "names"))) if own and language != ENGLISH else "",
        lesson=lesson,
        cell=_teaching_cell(lesson, [REMARK.sub("", english["term"]), *(english["names"] or "").split(",")]),
    )


def _teaching_cell(lesson_name: str, names: list[str]) -> str | None:
    """The first cell of prose with one of these names in bold, else in a heading, else anywhere. None is the top."""
    if not (lesson := built_in_lessons().get(lesson_name)):
        return None
    blocks = lesson.texts(ENGLISH)
    texts = {
        (cell.id if block == cell.id else f"{cell.id}-task"): blocks[block].lower()
        for cell in lesson.cells
        for block in (cell.id, f"{cell.id}.task")
        if block in blocks
    }
    name = "(?:{})(?:e?s)?".format("|".join(re.escape(name.strip().lower()) for name in names if name.strip()))
    # A mention does not count in the opening cell, which names all that is to come.
    patterns = (rf"\*\*{name}\*\*", rf"(?m)^##+ .*\b{name}\b", rf"(?s)\A(?!# ).*\b{name}\b")
    found = next((cell for pattern in patterns for cell, text in texts.items() if re.search(pattern, text)), None)
    return None if found == lesson.cells[0].id else found


def _grouped(entries: list[Entry]) -> dict[str, list[Entry]]:
    return {initial: list(group) for initial, group in groupby(entries, _initial)}


def _initial(entry: Entry) -> str:
    first = _order(entry)[0][:1]
    return next((row[0] for row in KANA_ROWS if first in row), first.upper())


def _order(entry: Entry) -> tuple[str, str]:
    """Dictionaries ignore accents and voicing marks, and read ー as the vowel before it. Й is a letter of its own."""
    bare = (letter if letter == "й" else unicodedata.normalize("NFD", letter)[0] for letter in entry.reading.lower())
    plain = "".join(bare).translate(AS_HIRAGANA).translate(AS_FULL_SIZE).replace("`", "")
    return re.sub("(.)ー", lambda found: found[1] + VOWELS.get(found[1], ""), plain), entry.term
