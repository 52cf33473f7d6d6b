"""A tensor as a grid of cells, and a storage as a strip. Long axes show only their ends."""

from collections.abc import Callable, Iterable, Sequence
from math import prod

from tensorkata.layout import Shape, unravel_index
from tensorkata_course.explorers.drawing import (
    CELL_HEIGHT,
    PAGE_WIDTH,
    Box,
    Drawing,
    cell_width,
    column,
    label,
    page_width,
    row,
    text_width,
)
from tensorkata_course.language import _

Index = tuple[int, ...]

MOST_BLOCKS, MOST_ROWS, MOST_COLUMNS = 6, 12, 12
MOST_CELLS = 120
GAP = 3


def ends(size: int, most: int) -> list[int | None]:
    """The indices to show, with None for those left out."""
    if size <= most:
        return list(range(size))
    return [*range((most + 1) // 2), None, *range(size - (most - 1) // 2, size)]


def with_gaps(numbers: Iterable[int], size: int) -> list[int | None]:
    """These indices in order, with None wherever some below `size` are left out."""
    shown: list[int | None] = []
    previous = -1
    for number in sorted(set(numbers)):
        if 0 <= number < size:
            shown += [number] if number == previous + 1 else [None, number]
            previous = number
    return shown if previous == size - 1 else [*shown, None]


def visible(shape: Shape) -> tuple[list[Index | None], list[int | None], list[int | None]]:
    """The blocks (indices of the leading axes), rows and columns to show."""
    leading, (rows, columns) = shape[:-2], (1, 1, *shape)[-2:]
    most = (MOST_BLOCKS, MOST_ROWS, MOST_COLUMNS) if prod(shape) <= MOST_CELLS else (2, 4, 6)
    blocks = [None if at is None else unravel_index(at, leading) for at in ends(prod(leading), most[0])]
    return blocks, ends(rows, most[1]), ends(columns, most[2])


def full_index(block: Index, row_number: int, column_number: int, rank: int) -> Index:
    return (*block, *(row_number, column_number)[max(0, 2 - rank) :])


def grid(shape: Shape, cell_at: Callable[[Index], Box], width: int = PAGE_WIDTH) -> Drawing:
    """The last two axes as a table, and one such table for each index of the others."""
    if 0 in shape:
        return label(_("no elements"), "dim")
    blocks, rows, columns = visible(shape)
    cells = {
        (block, i, j): cell_at(full_index(block, i, j, len(shape)))
        for block in blocks
        for i in rows
        for j in columns
        if block is not None and i is not None and j is not None
    }
    size = _width_of(cells.values())
    pitch = CELL_HEIGHT + GAP + (16 if any(cell.under for cell in cells.values()) else 0)
    tables = []
    for block in blocks:
        if block is None:
            tables.append(label("…", "dim"))
            continue
        table = Drawing()
        for down, i in enumerate(rows):
            for across, j in enumerate(columns):
                x, y = across * (size + GAP), down * pitch
                if i is None or j is None:
                    table.text(x + size // 2, y + 20, "⋮" if i is None else "…", "mid dim")
                else:
                    table.cell(x, y, size, cells[block, i, j])
        name = label(f"[{', '.join(map(str, block))}]", "small mono dim") if block else Drawing()
        tables.append(column([name, table], gap=0))
    return row(tables, gap=16, width=width)


def strip(
    cells: Sequence[Box | None], gap: int = 0, above: int = 0, start: int = 0
) -> tuple[Drawing, list[tuple[int, int]]]:
    """Cells in a line that wraps, and the middle of each one's top edge.

    `above` leaves room for arrows: over the line of cell number `start`, or with a `gap` over every line.
    """
    size = _width_of(cell for cell in cells if cell)
    per_line = max(1, (page_width() + gap) // (size + gap))
    under = max((len(cell.under.splitlines()) for cell in cells if cell), default=0)
    drawing, tops = Drawing(), []
    for number, cell in enumerate(cells):
        line, across = divmod(number, per_line)
        x, y = across * (size + gap), line * (CELL_HEIGHT + 8 + 12 * under + (above if gap else 0))
        if line >= start // per_line:
            y += above
        if cell:
            drawing.cell(x + 1, y, size - 2, cell)
        else:
            drawing.text(x + size // 2, y + 20, "…", "mid dim")
        tops.append((x + size // 2, y))
    return drawing, tops


def _width_of(cells: Iterable[Box]) -> int:
    widths = (
        [cell_width([cell.text]), *(text_width(line, "small") + 2 for line in cell.under.split())] for cell in cells
    )
    return max(map(max, widths), default=32)
