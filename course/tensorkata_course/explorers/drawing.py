"""The drawing vocabulary that all explorers share: text, cells, arrows, rows and columns, written as SVG.

Ink is `currentColor` and fills are translucent, so one drawing suits light and dark themes. Each meaning has an
outline or a sign of its own as well as a colour. All coordinates are integers, so the bytes are the same everywhere.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from html import escape
from math import sqrt

PAGE_WIDTH = 780
PHONE_WIDTH = 380
CELL_HEIGHT = 30
LINE_HEIGHT = 19
SWATCH_HEIGHT = 14

_TINTS = ("#3b82d6", "#e69f00", "#1fa67a", "#b565c9", "#33b5cf", "#8f9a3a")
_RED, _GREEN, _BLUE = "#e0533d", "#2e9e5b", "#3b82d6"
_MONO = "var(--jp-code-font-family,ui-monospace,Menlo,Consolas,monospace)"
_BASE = (
    ".tkx text{fill:currentColor;font-size:13px;font-family:var(--jp-ui-font-family,system-ui,sans-serif);"
    "white-space:pre}.tkx path{fill:none;stroke:currentColor;stroke-width:1.3;stroke-linejoin:round}"
)
STYLES = {
    "mono": f".tkx .mono{{font-family:{_MONO}}}",
    "mid": ".tkx .mid{text-anchor:middle}",
    "end": ".tkx .end{text-anchor:end}",
    "bold": ".tkx .bold{font-weight:600}",
    "dim": ".tkx .dim{opacity:.68}",
    "cell": ".tkx .cell rect{fill:#8881;stroke:#8889;rx:4px}"
    f".tkx .cell text{{font-family:{_MONO};text-anchor:middle}}",
    "small": ".tkx text.small{font-size:10.5px}",
    **{f"tint{n}": f".tkx .tint{n} rect{{fill:{tint}38;stroke:{tint}}}" for n, tint in enumerate(_TINTS)},
    "round": ".tkx .round rect{rx:15px}",
    "ghost": ".tkx .ghost rect{fill-opacity:.25;stroke-dasharray:4 3}.tkx .ghost text{opacity:.6;font-style:italic}",
    "shared": ".tkx .shared rect{stroke:currentColor;stroke-width:2}",
    "waits": ".tkx .waits rect{fill:#e69f0038;stroke:#e69f00;stroke-width:2;stroke-dasharray:5 2}",
    "now": f".tkx .now rect{{fill:{_BLUE}38;stroke:{_BLUE};stroke-width:3}}"
    f".tkx path.now{{stroke:{_BLUE};stroke-width:2.4}}",
    "good": f".tkx .good rect{{fill:{_GREEN}28;stroke:{_GREEN}}}"
    f".tkx text.good{{fill:{_GREEN}}}.tkx path.good{{stroke:{_GREEN}}}",
    "bad": f".tkx .bad rect{{fill:{_RED}30;stroke:{_RED};stroke-width:2.5}}.tkx text.bad{{fill:{_RED}}}"
    f".tkx path.bad{{stroke:{_RED};stroke-width:2.2}}",
    "faint": ".tkx .faint{opacity:.3}",
    "band": f".tkx .band rect{{fill:{_BLUE}30;stroke:none}}",
    "panel": ".tkx .panel rect{fill:#8881;stroke:#8884}",
}


_page_width = ContextVar("page_width", default=PAGE_WIDTH)


def page_width() -> int:
    return _page_width.get()


@contextmanager
def using_page_width(width: int) -> Iterator[None]:
    """Rows, strips and listings drawn in this block wrap at `width`."""
    token = _page_width.set(width)
    try:
        yield
    finally:
        _page_width.reset(token)


def tint(number: int) -> str:
    return f"tint{number % len(_TINTS)}"


def stylesheet(svg: str) -> tuple[str, str]:
    """A class and its rules: only those that this drawing uses, since saved notebooks hold a copy with every picture.

    An inline SVG's rules apply to the whole page. The class names this set of rules, so that it restyles no other.
    """
    used = {name for names in re.findall(r'class="([^"]*)"', svg) for name in names.split()}
    scope = f"k{sum(1 << bit for bit, name in enumerate(STYLES) if name in used):x}"
    rules = "".join(rule for name, rule in STYLES.items() if name in used)
    return scope, _BASE + rules.replace(".tkx", f".{scope}")


def text_width(text: str, style: str = "") -> int:
    """An estimate that errs on the wide side, since the reader's fonts are unknown."""
    latin, other = (80, 80) if "mono" in style else (80, 96) if "bold" in style else (73, 86)
    tenths = sum(
        130 if letter == "@" or unicodedata.east_asian_width(letter) in "WF" else latin if letter.isascii() else other
        for letter in text
    )
    return tenths * (82 if "small" in style else 100) // 1000


def cell_width(texts: Iterable[str], least: int = 32) -> int:
    return max([least, *(text_width(text, "mono") + 12 for text in texts)])


def safe(text: str) -> str:
    """Any text as XML, which has no way to write control characters."""
    return escape(re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", " ", text))


@dataclass(frozen=True)
class Box:
    """Pointing at a cell shows its `tip`, and lights up every cell that has one of the same `links`."""

    text: str
    style: str = ""
    links: str = ""
    tip: str = ""
    under: str = ""


@dataclass
class Drawing:
    width: int = 0
    height: int = 0
    marks: list[str] = field(default_factory=list)

    def reach(self, x: int, y: int) -> None:
        self.width, self.height = max(self.width, x), max(self.height, y)

    def text(self, x: int, y: int, text: str, style: str = "") -> None:
        """`y` is the baseline."""
        self.marks.append(f'<text x="{x}" y="{y}"{_class(style)}>{safe(text)}</text>')
        width = text_width(text, style)
        self.reach(x if "end" in style.split() else x + (width // 2 if "mid" in style else width), y + 5)

    def cell(self, x: int, y: int, width: int, cell: Box, height: int = CELL_HEIGHT) -> None:
        middle = x + width // 2
        live = "".join(
            f' data-{name}="{safe(text)}"' for name, text in (("links", cell.links), ("tip", cell.tip)) if text
        )
        inside = f'<text x="{middle}" y="{y + height // 2 + 5}">{safe(cell.text)}</text>' if cell.text else ""
        self.marks.append(
            f'<g{_class("cell " + cell.style)}{live}><rect x="{x}" y="{y}" width="{width}" height="{height}"/>'
            f"{inside}</g>"
        )
        self.reach(x + width, y + height)
        for number, line in enumerate(cell.under.splitlines(), 1):
            self.text(middle, y + height + 12 * number, line, "small mid dim")

    def line(self, x1: int, y1: int, x2: int, y2: int, style: str = "") -> None:
        self.marks.append(f'<path d="M{x1} {y1}L{x2} {y2}"{_class(style)}/>')
        self.reach(max(x1, x2), max(y1, y2))

    def arrow(self, x1: int, y1: int, x2: int, y2: int, style: str = "", rise: int = 0) -> None:
        """With a `rise`, an arc whose top is that far above the straight line."""
        via_x, via_y = (x1 + x2) // 2, (y1 + y2) // 2 - 2 * rise
        length = sqrt((x2 - via_x) ** 2 + (y2 - via_y) ** 2) or 1
        along_x, along_y = (x2 - via_x) / length, (y2 - via_y) / length
        left, right = (
            f"{round(x2 - 6 * along_x + side * along_y)} {round(y2 - 6 * along_y - side * along_x)}" for side in (3, -3)
        )
        shaft = f"Q{via_x} {via_y} {x2} {y2}" if rise else f"L{x2} {y2}"
        self.marks.append(f'<path d="M{x1} {y1}{shaft}M{left}L{x2} {y2}L{right}"{_class(style)}/>')
        self.reach(max(x1, x2), max(y1, y2, (y1 + y2) // 2 - rise))

    def place(self, x: int, y: int, other: "Drawing") -> None:
        inside = "".join(other.marks)
        self.marks.append(f'<g transform="translate({x} {y})">{inside}</g>' if x or y else inside)
        self.reach(x + other.width, y + other.height)

    def svg(self, description: str, *, live: bool = False, paper: bool = False) -> str:
        """`live` keeps what pointing needs. `paper` is for an image, which cannot see the theme around it."""
        margin = 12 if paper else 3
        width, height = self.width + 2 * margin, self.height + 2 * margin
        body = "".join(self.marks)
        if not live:
            body = re.sub(r' data-\w+="[^"]*"', "", body)
        if paper:
            body = f'<rect x="-{margin}" y="-{margin}" width="{width}" height="{height}" rx="6" fill="#fff"/>{body}'
        ink = ' color="#1f2328"' if paper else ""
        scope, rules = stylesheet(body)
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" class="tkx {scope}" role="img" aria-label="{safe(description)}"'
            f'{ink} width="{width}" height="{height}" viewBox="-{margin} -{margin} {width} {height}">'
            f"<style>{rules}</style>{body}</svg>"
        )


def _class(style: str) -> str:
    return f' class="{" ".join(style.split())}"' if style.strip() else ""


def label(text: str, style: str = "") -> Drawing:
    drawing = Drawing()
    drawing.text(0, 13, text, style)
    return drawing


def paragraph(text: str, width: int = PAGE_WIDTH, style: str = "") -> Drawing:
    """SVG does not wrap. Japanese may break after any letter, but not before punctuation."""
    lines = [""]
    for word in re.findall(r"[^\s\u3000-\u9fff]+[、。]? *|\S[、。）」ー]* *", text):
        if lines[-1] and text_width(lines[-1] + word.rstrip(), style) > width:
            lines.append("")
        lines[-1] += word
    drawing = Drawing()
    for number, line in enumerate(lines):
        drawing.text(0, 13 + number * LINE_HEIGHT, line.rstrip(), style)
    return drawing


def column(parts: Iterable[Drawing], gap: int = 12) -> Drawing:
    drawing = Drawing()
    for part in parts:
        if part.marks:
            drawing.place(0, drawing.height + gap if drawing.marks else 0, part)
    return drawing


def row(parts: Iterable[Drawing], gap: int = 24, width: int = PAGE_WIDTH) -> Drawing:
    """Side by side, going on below when the page is full."""
    drawing, x, y = Drawing(), 0, 0
    room = width if page_width() == PAGE_WIDTH else min(width, page_width())
    for part in parts:
        if x and x + part.width > room:
            x, y = 0, drawing.height + min(gap, 14)
        if part.marks:
            drawing.place(x, y, part)
            x += part.width + gap
    return drawing


def titled(title: str, drawing: Drawing) -> Drawing:
    return column([label(title, "bold"), drawing], gap=5)


def boxed(cell: Box, height: int = CELL_HEIGHT) -> Drawing:
    drawing = Drawing()
    drawing.cell(0, 0, cell_width([cell.text]), cell, height)
    return drawing


def legend(entries: Iterable[tuple[str, str]]) -> Drawing:
    """What each style of cell means."""
    parts = []
    for style, meaning in entries:
        part = Drawing()
        part.cell(0, 1, 20, Box("", style), SWATCH_HEIGHT)
        part.text(26, 12, meaning, "small dim")
        parts.append(part)
    return row(parts, gap=16)
