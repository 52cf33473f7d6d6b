"""Read back what an explorer drew."""

from typing import NamedTuple
from xml.etree import ElementTree


class Drawn(NamedTuple):
    text: str
    styles: set[str]
    links: list[str]
    tip: str


def cells(svg, style="cell"):
    groups = ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}g")
    drawn = (
        Drawn(
            "".join(g.itertext()),
            set(g.get("class", "").split()),
            g.get("data-links", "").split(),
            g.get("data-tip", ""),
        )
        for g in groups
    )
    return [cell for cell in drawn if style in cell.styles]


def texts(svg):
    return [text.text for text in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


def live(explorer):
    return explorer.page()["picture"]


def at_end(explorer):
    explorer.act("step", explorer.last)
    return explorer
