"""The stages of a softmax, one under another. The cells of a group have one colour."""

from itertools import accumulate, product
from math import prod

import numpy as np

from tensorkata.layout import contiguous_strides, storage_index, unravel_index
from tensorkata_course.explorers.drawing import (
    CELL_HEIGHT,
    PAGE_WIDTH,
    Box,
    Drawing,
    cell_width,
    column,
    label,
    legend,
    page_width,
    row,
    tint,
    titled,
)
from tensorkata_course.explorers.grids import GAP, Index, full_index, with_gaps
from tensorkata_course.explorers.softmax_model import STAGES, Stages, Worked, underflowed
from tensorkata_course.explorers.values import cell_text, plain, subscript
from tensorkata_course.language import _

PANEL_WIDTH = 374
MOST_BLOCKS, MOST_ROWS, MOST_COLUMNS = 2, 4, 8
GAP_SIGN = 14
# Without the amber, which marks an underflow.
GROUP_TINTS = (0, 2, 3, 4, 5)


def stage_name(stage: str) -> str:
    return {
        "scores": _("scores"),
        "largest": _("largest score"),
        "shifted": _("score − largest"),
        "exps": "exp",
        "sums": _("sum of the exps"),
        "result": _("exp / sum"),
    }[stage]


def both_drawing(worked: Worked, step: int) -> Drawing:
    """Side by side, a stage is level with its counterpart. On a phone, one method goes under the other."""
    left, right = (Panel(worked, stages).stages(step) for stages in (worked.plain, worked.stable))
    if page_width() == PAGE_WIDTH:
        left = {stage: left.get(stage, label("↓", "dim")) for stage in STAGES}
        for stage in STAGES:
            left[stage].height = right[stage].height = max(left[stage].height, right[stage].height)
    panels = [
        titled(_("The plain formula"), column(left.values(), gap=8)),
        titled(_("With the shift"), column(right.values(), gap=8)),
    ]
    key = legend([("bad", _("inf, nan or a wrong result")), ("waits", _("underflow to 0"))])
    return column([row(panels, gap=PAGE_WIDTH - 2 * PANEL_WIDTH), key])


def shifted_drawing(worked: Worked) -> Drawing:
    return row(Panel(worked, worked.stable).stages(len(STAGES) - 1).values())


def _around(focus: int, size: int, most: int) -> list[int | None]:
    """The first few indices and the last, which gives way to `focus` if that would be left out."""
    return with_gaps([*range(most - 1), focus if focus >= most - 1 else size - 1], size)


class Panel:
    """One method's stages. Of a large tensor it shows a corner, and the first lost result or else the largest score."""

    def __init__(self, worked: Worked, values: Stages) -> None:
        self.axis, self.values = worked.axis, values
        lost = worked.lost
        self.focus = unravel_index(int(np.argmax(lost if lost.any() else values["scores"])), worked.shape)
        self.is_wrong = lost if values is worked.plain else np.zeros_like(lost)
        self.is_underflow = underflowed(values)
        self.most_rows = MOST_ROWS // min(MOST_BLOCKS, prod(worked.shape[:-2]))
        # Both methods show the same columns, so the widest number of either decides how many fit.
        everything = [*worked.plain.values(), *worked.stable.values()]
        for self.most_columns in range(MOST_COLUMNS, 1, -1):
            self.width = cell_width(cell_text(plain(it[index])) for it in everything for index in self._shown(it.shape))
            if self._lefts(self._visible(worked.shape)[2])[-1] <= PANEL_WIDTH:
                break

    def stages(self, step: int) -> dict[str, Drawing]:
        """Those after `step` are empty outlines."""
        drawings = {}
        for stage, values in self.values.items():
            ink = "bold" if stage == STAGES[step] else "dim"
            heading = row([label(stage_name(stage), ink), label(str(values.shape), "small mono dim")], gap=8)
            drawings[stage] = column([heading, self._tables(stage, STAGES.index(stage) <= step)], gap=2)
        return drawings

    def _visible(self, shape: Index) -> tuple[list[Index | None], list[int | None], list[int | None]]:
        leading, (rows, columns) = shape[:-2], (1, 1, *shape)[-2:]
        focus = (0, 0, *(min(at, size - 1) for at, size in zip(self.focus, shape, strict=True)))
        block = storage_index(focus[2:-2], contiguous_strides(leading), 0)
        blocks = _around(block, prod(leading), MOST_BLOCKS)
        return (
            [None if at is None else unravel_index(at, leading) for at in blocks],
            _around(focus[-2], rows, self.most_rows),
            _around(focus[-1], columns, self.most_columns),
        )

    def _shown(self, shape: Index) -> list[Index]:
        return [
            full_index(block, i, j, len(shape))
            for block, i, j in product(*self._visible(shape))
            if block is not None and i is not None and j is not None
        ]

    def _lefts(self, columns: list[int | None]) -> list[int]:
        return [0, *accumulate(GAP_SIGN if j is None else self.width + GAP for j in columns)]

    def _tables(self, stage: str, is_reached: bool) -> Drawing:
        shape = self.values[stage].shape
        blocks, rows, columns = self._visible(shape)
        tables = []
        for block in blocks:
            if block is None:
                tables.append(label("…", "dim"))
                continue
            table, y = Drawing(), 0
            for i in rows:
                for x, j in zip(self._lefts(columns), columns, strict=False):
                    if i is not None and j is not None:
                        index = full_index(block, i, j, len(shape))
                        table.cell(x, y, self.width, self._box(stage, index) if is_reached else Box("", "ghost"))
                    elif i is not None:
                        table.text(x + GAP_SIGN // 2 - 1, y + 20, "…", "mid dim")
                    elif j is not None:
                        table.text(x + self.width // 2, y + 10, "⋮", "mid dim")
                y += GAP_SIGN if i is None else CELL_HEIGHT + GAP
            tables.append(column([label(subscript(block), "small mono dim") if block else Drawing(), table], gap=0))
        return row(tables, gap=12, width=PANEL_WIDTH)

    def _box(self, stage: str, index: Index) -> Box:
        value, groups = self.values[stage][index], self.values["sums"].shape
        group = storage_index((*index[: self.axis], 0, *index[self.axis + 1 :]), contiguous_strides(groups), 0)
        style = tint(GROUP_TINTS[group % len(GROUP_TINTS)])
        if np.isnan(value) or value == np.inf or (stage == "result" and self.is_wrong[index]):
            style = "bad"
        elif stage == "exps" and self.is_underflow[index]:
            style = "waits"
        text = cell_text(plain(value))
        return Box(text, style, f"g{group}", f"{stage_name(stage)} {subscript(index)}: {text}")
