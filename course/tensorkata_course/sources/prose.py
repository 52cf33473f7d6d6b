"""Read `<language>.md`: a lesson's words, in blocks."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

from tensorkata_course.sources.faults import Fault, SourceError, read_source

HEADER = re.compile(r"^<!-- block: (\S+)(?: \| from: (\w+))? -->[ \t]*$", re.MULTILINE)


@dataclass(frozen=True)
class Block:
    """`origin` is the fingerprint of the original block that a translated one renders."""

    id: str
    text: str
    origin: str | None = None
    line: int = 1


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
            raise SourceError(Fault(path, line, f"a second block `{header[1]}`"))
        blocks[header[1]] = Block(header[1], text[header.end() : end].strip(), header[2], line)
    return blocks


def format_blocks(blocks: list[Block]) -> str:
    def header(block: Block) -> str:
        return f"<!-- block: {block.id}{f' | from: {block.origin}' if block.origin else ''} -->"

    return "\n".join(f"{header(block)}\n{block.text}\n" if block.text else f"{header(block)}\n" for block in blocks)
