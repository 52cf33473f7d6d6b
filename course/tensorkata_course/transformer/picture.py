"""Each head's attention weights as a square of shaded cells, labelled with the tokens that its rows really hold."""

from html import escape

import tensorkata as tk
from tensorkata_course.card import COLOURS
from tensorkata_course.explorers.drawing import Drawing, titled
from tensorkata_course.language import _
from tensorkata_course.transformer.network import FEATURES, HEADS, Parts
from tensorkata_course.transformer.task import DIGITS, EXAMPLE, TIME, solved

SIDE, LEFT, TOP = 13, 28, 16
SHADES = 10
TEXT = solved(EXAMPLE)


def sources(parts: Parts) -> list[list[int]]:
    """For each head, the token that `split_heads` puts in each row."""
    numbered = tk.arange(TIME).double().view(1, TIME, 1) + tk.zeros(FEATURES)
    found = parts.split_heads(numbered, HEADS)[0, :, :, 0].tolist()
    return [[int(token) if token in range(TIME) else row for row, token in enumerate(head)] for head in found]


def destinations(parts: Parts) -> list[list[int]]:
    """For each head, the token that `merge_heads` gives each row's result to."""
    numbered = tk.arange(HEADS * TIME).double().view(1, HEADS, TIME, 1) + tk.zeros(FEATURES // HEADS)
    merged = parts.merge_heads(numbered)[0].tolist()
    token_of = {number: token for token, numbers in enumerate(merged) for number in numbers}
    return [[token_of.get(head * TIME + row, row) for row in range(TIME)] for head in range(HEADS)]


def attention_html(parts: Parts, attention: tk.Tensor) -> str:
    heads = zip(attention.tolist(), destinations(parts), sources(parts), strict=True)
    pictures = []
    for number, (weights, askers, holders) in enumerate(heads):
        title = _("Head {number}").format(number=number)
        pictures.append(titled(title, head_drawing(weights, askers, holders)).svg(title))
    key = _(
        "Rows are queries and columns are keys. A stronger colour is a larger weight. A red cell with an outline looks "
        "at a later token. =→3 is the token =, which must guess 3."
    )
    return (
        f'<div style="display:flex;flex-wrap:wrap;gap:8px">{"".join(pictures)}</div>'
        f'<div style="font-size:.85em;opacity:.75">{escape(key)}</div>'
    )


def head_drawing(weights: list[list[float]], askers: list[int], holders: list[int]) -> Drawing:
    """Row `i` serves the token `askers[i]`, and column `j` holds the token `holders[j]`."""
    drawing, length = Drawing(), TIME * SIDE
    drawing.marks.append(f'<rect x="{LEFT}" y="{TOP}" width="{length}" height="{length}" fill="#8882"/>')
    for at, (asker, holder) in enumerate(zip(askers, holders, strict=True)):
        drawing.text(LEFT + at * SIDE + SIDE // 2, TOP - 4, TEXT[holder], "small mono mid")
        guess = f"→{TEXT[asker + 1]}" if asker >= DIGITS else "  "
        drawing.text(2, TOP + (at + 1) * SIDE - 3, TEXT[asker] + guess, "small mono")
    for row, asker in enumerate(askers):
        for column, holder in enumerate(holders):
            # Few shades, so that rounding errors do not change a saved picture.
            if (shade := round(min(weights[row][column], 1) * SHADES) / SHADES) > 0:
                drawing.marks.append(_cell(row, column, shade, is_later=holder > asker))
    drawing.reach(LEFT + length, TOP + length)
    return drawing


def _cell(row: int, column: int, shade: float, *, is_later: bool) -> str:
    colour = COLOURS["failed" if is_later else "hint"]
    outline = f' stroke="{colour}"' if is_later else ""
    return (
        f'<rect x="{LEFT + column * SIDE}" y="{TOP + row * SIDE}" width="{SIDE - 1}" height="{SIDE - 1}" '
        f'fill="{colour}" fill-opacity="{shade}"{outline}/>'
    )
