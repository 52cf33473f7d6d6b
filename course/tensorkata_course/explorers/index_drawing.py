"""The grids of the indexing explorer: a tensor beside what was picked from it, and the gradients on their way back."""

from collections.abc import Callable
from typing import Any

from tensorkata.dtypes import Array
from tensorkata.layout import Shape, unravel_index
from tensorkata_course.explorers.drawing import Box, Drawing, column, legend, row, tint, titled
from tensorkata_course.explorers.grids import Index, grid
from tensorkata_course.explorers.index_model import Picks
from tensorkata_course.explorers.subjects import element
from tensorkata_course.explorers.values import cell_text, number, subscript, with_ellipsis
from tensorkata_course.language import _

MOST_TERMS = 3
LONGEST_SUM = 6  # letters that fit under a cell


def picks_drawing(picks: Picks, source: Any, name: str = "x") -> Drawing:
    def original(index: Index) -> Box:
        uses = picks.uses_of(index)
        tip = f"{name}{subscript(index)}  →  " + (_listed(picks, uses, "result", ", ") or _("not picked"))
        under = _times(len(uses))
        return Box(cell_text(element(source, index)), _style(index, len(uses)), _link("x", index), tip, under)

    def picked(index: Index) -> Box:
        origin = picks.source_of(index)
        tip = f"result{subscript(index)}  =  {name}{subscript(origin)}"
        return _result_box(cell_text(element(source, origin)), index, origin, tip)

    grids = [_grid(name, picks.source_shape, original), _grid("result", picks.positions.shape, picked)]
    return _with_legend(grids, picks)


def gradient_drawing(picks: Picks, grad: Array, name: str = "x") -> Drawing:
    def arriving(index: Index) -> Box:
        origin = picks.source_of(index)
        tip = f"grad{subscript(index)}  →  {name}.grad{subscript(origin)}"
        return _result_box(number(grad[index].item()), index, origin, tip)

    def summed(index: Index) -> Box:
        uses = picks.uses_of(index)
        shares = grad.ravel()[uses]
        tip = f"{name}.grad{subscript(index)}  =  {_listed(picks, uses, 'grad', ' + ') or 0}"
        terms = written_sum(shares).replace(" ", "")
        under = terms if len(uses) == 2 and len(terms) <= LONGEST_SUM else _times(len(uses))
        return Box(number(shares.sum().item()), _style(index, len(uses)), _link("x", index), tip, under)

    return _with_legend([_grid("grad", grad.shape, arriving), _grid(f"{name}.grad", picks.source_shape, summed)], picks)


def as_expected(drawing: Drawing) -> Drawing:
    """For a check's card, where it could be taken for the learner's own result."""
    return titled(_("Expected"), drawing)


def written_sum(shares: Array) -> str:
    terms = [number(share) for share in shares[:MOST_TERMS].tolist()]
    return " + ".join(with_ellipsis(terms, len(shares))).replace("+ -", "- ")


def _result_box(text: str, index: Index, origin: Index, tip: str) -> Box:
    links = f"{_link('r', index)} {_link('x', origin)}"
    return Box(text, _style(origin, 1), links, tip, subscript(origin).replace(" ", ""))


def _style(source_index: Index, uses: int) -> str:
    """One colour for each step along the first axis."""
    colour = tint(source_index[0] if source_index else 0)
    return "ghost" if uses == 0 else colour if uses == 1 else f"{colour} shared"


def _times(uses: int) -> str:
    return f"×{uses}" if uses > 1 else ""


def _link(prefix: str, index: Index) -> str:
    return prefix + "_".join(map(str, index))


def _listed(picks: Picks, uses: Array, name: str, separator: str) -> str:
    places = [name + subscript(unravel_index(use, picks.positions.shape)) for use in uses[:MOST_TERMS].tolist()]
    return separator.join(with_ellipsis(places, len(uses)))


def _grid(name: str, shape: Shape, cell_at: Callable[[Index], Box]) -> Drawing:
    return titled(f"{name} {shape}", grid(shape, cell_at, 370))


def _with_legend(grids: list[Drawing], picks: Picks) -> Drawing:
    entries = [(f"{tint(0)} shared", _("picked more than once"))] if picks.first_repeated is not None else []
    if picks.unused_count:
        entries.append(("ghost", _("not picked")))
    return column([row(grids, gap=40), legend(entries)], gap=10)
