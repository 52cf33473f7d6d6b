"""The heads explorer: features split into attention heads rightly, beside the same split by `view` alone."""

import operator
from collections.abc import Callable
from typing import Any

from tensorkata.layout import Shape, contiguous_strides, storage_index, view_strides
from tensorkata_course.errors import UserError
from tensorkata_course.explorers.drawing import (
    CELL_HEIGHT,
    Box,
    Drawing,
    cell_width,
    column,
    label,
    page_width,
    paragraph,
    row,
    text_width,
    tint,
    titled,
)
from tensorkata_course.explorers.explorer import Caption, Control, Explorer, Scene
from tensorkata_course.explorers.grids import GAP, ends
from tensorkata_course.explorers.subjects import element, sizes, strided
from tensorkata_course.explorers.values import brief, cell_text, subscript
from tensorkata_course.language import _

MOST_HEADS, MOST_TOKENS, MOST_COLUMNS = 4, 8, 8
HALF_PAGE = 370

# An element of one sequence: its token and its feature.
Place = tuple[int, int]


def _shown(size: int, most: int) -> list[int | None]:
    """Every index if there are at most `most`. Otherwise about half as many, with the first and the last."""
    if size <= most:
        return list(range(size))
    return ends(size, most // 2 + 1) if most > 3 else [0, None, size - 1]


class HeadsExplorer(Explorer):
    def __init__(self, tensor: Any, count: Any) -> None:
        super().__init__()
        self.layout = strided(tensor) if hasattr(tensor, "shape") else None
        self.shape = self.layout.shape if self.layout else sizes(tensor, least=0)
        if len(self.shape) not in (2, 3):
            message = _("Expected the shape (batch, time, features) or (time, features), but got {shape}.")
            raise UserError(message.format(shape=self.shape))
        self.batch, (self.time, self.features) = self.shape[:-2], self.shape[-2:]
        self.sample, self.is_masked, self.asking = 0, False, min(1, max(self.time - 1, 0))
        self._split_into(count)

    def _split_into(self, given: Any) -> None:
        try:
            count = int(given) if isinstance(given, str) else operator.index(given)
        except (TypeError, ValueError):
            count = 0
        if not 0 < count < 2**63:
            shown = str(given) if isinstance(given, float) else brief(given)  # `brief` would show 2.0 as 2
            raise UserError(_("The number of heads must be a whole number from 1, not {given}.").format(given=shown))
        if self.features % count:
            message = _("The number of heads, {count}, must divide the number of features, {features}.")
            raise UserError(message.format(count=count, features=self.features))
        self.count, self.size = count, self.features // count

    def controls(self) -> list[Control]:
        samples = (size for size in self.batch if size > 1)
        return [
            Control("field", "count", _("Heads"), self._split_into, str(self.count), 4),
            *(Control("slider", "sample", _("Sequence"), self._show, self.sample, size - 1) for size in samples),
            Control("toggle", "mask", _("Causal mask"), self._mask, self.is_masked),
            Control("slider", "row", _("Row that looks"), self._look_from, self.asking, max(self.time - 1, 0)),
        ]

    def _show(self, sample: Any) -> None:
        self.sample = max(0, min(int(sample), self.batch[0] - 1))

    def _look_from(self, line: Any) -> None:
        self.asking, self.is_masked = max(0, min(int(line), self.time - 1)), True

    def _mask(self, is_on: Any) -> None:
        self.is_masked = bool(is_on)

    @property
    def split_shape(self) -> Shape:
        return (*self.batch, self.count, self.time, self.size)

    def rightly(self, head: int, line: int, at: int) -> Place:
        """Where `[head, line, at]` comes from after a view that cuts the features, and a transpose."""
        strides = contiguous_strides((self.time, self.count, self.size))
        return divmod(storage_index((line, head, at), strides, 0), self.features)

    def by_view(self, head: int, line: int, at: int) -> Place:
        strides = contiguous_strides((self.count, self.time, self.size))
        return divmod(storage_index((head, line, at), strides, 0), self.features)

    def scene(self) -> Scene:
        title = _("From {shape} to {heads}: one shape, two ways").format(shape=self.shape, heads=self.split_shape)
        if 0 in self.shape:
            return Scene(title, label(_("no elements"), "dim"), [_("no elements")])
        steps = {
            _("Rightly"): (self.rightly, [(*self.batch, self.time, self.count, self.size), self.split_shape]),
            _("By view alone"): (self.by_view, [self.split_shape]),
        }
        facts, halves = [], []
        for name, (source, shapes) in steps.items():
            how = " ".join(f"{step} → {shape}" for step, shape in zip(("view", "transpose"), shapes, strict=False))
            halves.append(titled(name, column([paragraph(how, HALF_PAGE, "small mono dim"), self._heads(source)], 6)))
            facts.append(f"{name}: {self._tokens_text(source)}")
        name = _("Sequence {number}").format(number=self.sample) if self.batch else _("Tensor")
        whole = titled(name, self._table(self.features, lambda line, at: (line, at), page_width(), is_head=False))
        return Scene(title, column([whole, row(halves, gap=40)], gap=16), facts, self._captions())

    def _tokens_text(self, source: Callable[[int, int, int], Place]) -> str:
        def tokens(head: int) -> str:
            lines = _shown(self.time, MOST_TOKENS)
            listed = " ".join("…" if line is None else str(source(head, line, 0)[0]) for line in lines)
            return _("head {number} holds tokens {tokens}").format(number=head, tokens=listed)

        return "; ".join("…" if head is None else tokens(head) for head in _shown(self.count, MOST_HEADS))

    def _heads(self, source: Callable[[int, int, int], Place]) -> Drawing:
        def drawn(head: int) -> Drawing:
            table = self._table(self.size, lambda line, at: source(head, line, at), HALF_PAGE, is_head=True)
            return column([label(_("Head {number}").format(number=head), "small"), table], gap=2)

        heads = _shown(self.count, MOST_HEADS)
        return row((label("…", "dim") if head is None else drawn(head) for head in heads), gap=16, width=HALF_PAGE)

    def _table(self, columns: int, source: Callable[[int, int], Place], room: int, *, is_head: bool) -> Drawing:
        """One line for each row, beside the number of the token that it holds."""
        lines = _shown(self.time, MOST_TOKENS)
        names = {at: _("token {number}").format(number=source(at, 0)[0]) for at in lines if at is not None}
        left = max(text_width(name, "small") for name in names.values()) + 8
        for most in range(MOST_COLUMNS, 1, -1):
            shown = _shown(columns, most)
            cells = {(i, j): self._cell(source(i, j), i, is_head) for i in names for j in shown if j is not None}
            width = cell_width(cell.text for cell in cells.values())
            if left + len(shown) * (width + GAP) <= min(room, page_width()):
                break
        table = Drawing()
        for down, i in enumerate(lines):
            y = down * (CELL_HEIGHT + GAP)
            if i is not None:
                table.text(0, y + 19, names[i], "small dim")
            for across, j in enumerate(shown):
                x = left + across * (width + GAP)
                if i is None or j is None:
                    table.text(x + width // 2, y + 20, "⋮" if i is None else "…", "mid dim")
                else:
                    table.cell(x, y, width, cells[i, j])
        return table

    def _cell(self, place: Place, line: int, is_head: bool) -> Box:
        token, feature = place
        index = (self.sample, *place) if self.batch else place
        style = tint(token)
        if is_head and self.is_masked:
            style += " faint" if line > self.asking else " bad" if token > self.asking else ""
        text = cell_text(element(self.layout.source, index)) if self.layout else f"f{feature}"
        tip = _("{index}: token {token}, feature {feature}").format(
            index=subscript(index), token=token, feature=feature
        )
        return Box(text, style, f"t{token}f{feature}", tip)

    def _captions(self) -> list[Caption]:
        if 1 in (self.count, self.time):
            return [Caption(_("With one head, or one token, the two ways agree. A test of that size proves nothing."))]
        notes = [
            Caption(_("Rightly: every head has a piece of every token, and row t is token t."), "good"),
            Caption(
                _("By `view` alone: each head has only a stretch of the sequence, and rows are not tokens."), "bad"
            ),
        ]
        if self.is_masked:
            notes += self._mask_captions()
        if self.layout and view_strides(self.shape, self.layout.strides, self.split_shape) is None:
            notes.append(
                Caption(_("With this tensor's strides, `view` alone raises an error. `reshape` gives what is drawn."))
            )
        return notes

    def _mask_captions(self) -> list[Caption]:
        rule = Caption(_("The mask lets row {row} see rows 0 to {row} of each head.").format(row=self.asking))
        latest, _feature = self.by_view(self.count - 1, self.asking, 0)
        if latest <= self.asking:
            return [rule, Caption(_("Here none of those rows holds a later token."))]
        leak = _(
            "By `view` alone, those rows reach token {token}. Later tokens, with a thick red outline, get through."
        )
        return [rule, Caption(leak.format(token=latest), "bad")]
