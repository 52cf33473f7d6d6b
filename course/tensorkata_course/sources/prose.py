"""Read `<language>.md`: the words of a lesson, or of the glossary, in blocks."""

import hashlib
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tensorkata_course.language import ENGLISH, _
from tensorkata_course.sources.faults import Fault, SourceError, read_source

HEADER = re.compile(r"^<!-- block: (\S+)(?: \| from: (\w+))? -->[ \t]*$", re.MULTILINE)


@dataclass(frozen=True)
class Block:
    """`origin` is the fingerprint of the original block that a translated one renders."""

    id: str
    text: str
    origin: str | None = None
    line: int = 1


class ProseFolder:
    """An original and its translations, a file for each language."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.name = self.folder.name
        self._blocks: dict[str, dict[str, Block]] = {}
        self._texts: dict[str, dict[str, str]] = {}

    @cached_property
    def languages(self) -> list[str]:
        """The original's language comes first."""
        found = (path.stem for path in self.folder.glob("*.md") if path.stem.upper() != "README")
        return sorted(found, key=lambda language: (language != ENGLISH, language))

    def prose_path(self, language: str) -> Path:
        return self.folder / f"{language}.md"

    def blocks(self, language: str) -> dict[str, Block]:
        if language not in self._blocks:
            self._blocks[language] = read_blocks(self.prose_path(language))
        return self._blocks[language]

    def texts(self, language: str) -> dict[str, str]:
        if language not in self._texts:
            original = self.blocks(self.languages[0])
            self._texts[language] = {
                block.id: block.text
                for block in self.blocks(language).values()
                if language == self.languages[0]
                or (block.text and block.id in original and block.origin == fingerprint(original[block.id].text))
            }
        return self._texts[language]


def fingerprint(text: str) -> str:
    """Blind to how the lines are wrapped."""
    return hashlib.sha256(" ".join(text.split()).encode("utf-8", "replace")).hexdigest()[:10]


def read_blocks(path: Path) -> dict[str, Block]:
    text = read_source(path)
    headers = list(HEADER.finditer(text))
    blocks: dict[str, Block] = {}
    line, counted = 1, 0
    for header, end in zip(headers, [*(match.start() for match in headers[1:]), len(text)], strict=False):
        line, counted = line + text.count("\n", counted, header.start()), header.start()
        if header[1] in blocks:
            raise SourceError(Fault(path, line, _("a second block `{block}`").format(block=header[1])))
        blocks[header[1]] = Block(header[1], text[header.end() : end].strip(), header[2], line)
    return blocks


def format_blocks(blocks: list[Block]) -> str:
    def header(block: Block) -> str:
        return f"<!-- block: {block.id}{f' | from: {block.origin}' if block.origin else ''} -->"

    return "\n".join(f"{header(block)}\n{block.text}\n" if block.text else f"{header(block)}\n" for block in blocks)
