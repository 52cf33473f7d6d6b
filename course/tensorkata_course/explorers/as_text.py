"""A drawing's cells and labels on a grid of characters, for a terminal. Lines, arrows and colours are left out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree import ElementTree

from tensorkata_course.card import columns
from tensorkata_course.explorers.drawing import SWATCH_HEIGHT, Drawing

PIXELS_A_COLUMN, SAME_LINE, NEW_PARAGRAPH = 8, 8, 40
FRAMES = {"now": "<>", "bad": "<>", "ghost": "()"}


@dataclass(frozen=True)
class Piece:
    baseline: int
    column: int
    text: str


def drawing_text(drawing: Drawing) -> str:
    pieces = sorted(_pieces(ElementTree.fromstring(f"<g>{''.join(drawing.marks)}</g>"), 0, 0), key=lambda p: p.baseline)
    rows: list[list[Piece]] = []
    for piece in pieces:
        if not rows or piece.baseline - rows[-1][0].baseline > SAME_LINE:
            is_far = rows and piece.baseline - rows[-1][0].baseline > NEW_PARAGRAPH
            rows += [[], []] if is_far else [[]]
        rows[-1].append(piece)
    return "\n".join(map(_line, rows))


def _pieces(group: ElementTree.Element, x: int, y: int) -> Iterator[Piece]:
    right, down = map(int, re.findall(r"-?\d+", group.get("transform", "0 0")))
    x, y, styles = x + right, y + down, group.get("class", "").split()
    for earlier, mark in zip([None, *group], group, strict=False):
        if mark.tag == "g":
            yield from _pieces(mark, x, y)
        elif mark.tag == "text" and not _is_swatch(earlier):
            text, anchor = mark.text or "", mark.get("class", "").split()
            if "cell" in styles:
                opening, closing = tuple(next((FRAMES[style] for style in styles if style in FRAMES), "[]"))
                text, anchor = f"{opening}{text:>2}{closing}", ["mid"]
            before = columns(text) if "end" in anchor else columns(text) // 2 if "mid" in anchor else 0
            column = round((x + int(mark.attrib["x"])) / PIXELS_A_COLUMN) - before
            yield Piece(y + int(mark.attrib["y"]), column, text)


def _is_swatch(mark: ElementTree.Element | None) -> bool:
    """The text beside one explains a colour."""
    return mark is not None and [part.get("height") for part in mark] == [str(SWATCH_HEIGHT)]


def _line(pieces: list[Piece]) -> str:
    line = ""
    for piece in sorted(pieces, key=lambda piece: piece.column):
        would_merge = line[-1:] not in ("", "]", ")", ">")
        line += " " * max(piece.column - columns(line), would_merge) + piece.text
    return line
