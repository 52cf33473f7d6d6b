"""What a debugger shows: the code with its current line, the local variables, and the call stack."""

from collections.abc import Container
from textwrap import wrap

from tensorkata_course.explorers.drawing import LINE_HEIGHT, Box, Drawing, cell_width, page_width, text_width
from tensorkata_course.explorers.tracing import Local, Snapshot
from tensorkata_course.explorers.values import clipped, shortened, with_ellipsis
from tensorkata_course.language import _

MOST_LINES = 20
LONGEST_LINE = 94
MOST_CALLS = 6
ROW = 25
NARROWEST_BESIDE_CODE = 230
NARROWEST_VARIABLE = 190


def code_drawing(snapshot: Snapshot, failed: bool) -> Drawing:
    lines = snapshot.listing.lines
    if snapshot.line is not None and snapshot.line not in lines:
        lines = lines | {snapshot.line: "    # " + _("line {number}").format(number=snapshot.line)}
    numbers = sorted(lines)
    current = numbers.index(snapshot.line) if snapshot.line is not None else len(numbers)
    first = max(0, min(current - MOST_LINES // 2, len(numbers) - MOST_LINES))
    shown = numbers[first : first + MOST_LINES]
    pieces = {number: _wrapped(clipped(line, LONGEST_LINE)) for number, line in lines.items()}
    width = 30 + max(text_width(piece, "mono") for line in pieces.values() for piece in line)
    drawing, y = Drawing(), 5
    drawing.cell(0, 0, width, Box("", "panel"), sum(len(pieces[number]) for number in shown) * LINE_HEIGHT + 10)
    for number in shown:
        if number == snapshot.line:
            drawing.cell(1, y, width - 2, Box("", "bad" if failed else "band"), len(pieces[number]) * LINE_HEIGHT)
            drawing.text(6, y + 14, "✗" if failed else "▸", "bold")
        for piece in pieces[number]:
            drawing.text(22, y + 14, piece, "mono")
            y += LINE_HEIGHT
    return drawing


def _wrapped(line: str) -> list[str]:
    letters = (page_width() - 28) // 8
    if len(line) <= letters:
        return [line]
    indent = line.removesuffix(line.lstrip())[: letters // 2]
    return wrap(line.lstrip(), letters, initial_indent=indent, subsequent_indent=indent + "  ↳ ") or [""]


def local_text(local: Local) -> str:
    if local.items is None:
        return local.text
    comma = "," if (local.text, local.length) == ("()", 1) else ""
    return local.text[0] + ", ".join(with_ellipsis(local.items[:8], local.length)) + comma + local.text[1]


def locals_drawing(
    values: dict[str, Local], pending_names: Container[str], ever: dict[str, Local], code_width: int
) -> Drawing:
    """`ever` has the variables of every step. Each keeps its place, so that nothing moves between steps."""
    room = page_width() - code_width - 20
    collections = [name for name, local in ever.items() if local.items is not None]
    singles = [name for name in ever if name not in collections]
    width, across = (room, 1) if room >= NARROWEST_BESIDE_CODE else (page_width(), page_width() // NARROWEST_VARIABLE)
    places = {name: (0, at, width) for at, name in enumerate(collections)}
    for at, name in enumerate(singles):
        places[name] = (at % across * width // across, len(collections) + at // across, width // across)
    drawing = Drawing(width, ROW * max((line + 1 for _x, line, _width in places.values()), default=0))
    widest = max((text_width(clipped(name, 12), "mono") for name in ever), default=0) + 10
    named = [local.vertices[0] for local in values.values() if local.items is None and local.vertices]
    for name, local in values.items():
        x, line, room = places[name]
        indent = widest if across == 1 or name in collections else text_width(clipped(name, 12), "mono") + 10
        drawing.text(x, line * ROW + 15, clipped(name, 12), "mono dim")
        if local.items and name in collections:
            # Keep in view the part that changes: the end of a list, or the current node's entry in a dictionary.
            in_hand = [at for at, vertex in enumerate(local.vertices) if vertex in named[-1:] and local.text == "{}"]
            items = _items_drawing(local, [len(local.items) - 1, *in_hand][-1], name in pending_names, room - indent)
            drawing.place(x + indent, line * ROW, items)
        else:
            drawing.text(x + indent, line * ROW + 15, shortened(local_text(local), (room - indent) // 8), "mono")
    return drawing


def _items_drawing(local: Local, wanted: int, is_pending: bool, room: int) -> Drawing:
    items = [shortened(item, (room - 48) // 8) for item in local.items or ()]
    widths = [cell_width([item], 24) + 3 for item in items]
    first = next(at for at in range(wanted + 1) if at == wanted or sum(widths[at : wanted + 1]) <= room - 32)
    drawing, x = Drawing(), 16 if first else 0
    if first:
        drawing.text(0, 15, "…", "dim")
    for at in range(first, local.length):
        if at == len(items) or (at > wanted and x + widths[at] > room - 16):
            drawing.text(x, 15, "…", "dim")
            break
        drawing.cell(x, 0, widths[at] - 3, Box(items[at], "waits" if is_pending else ""), ROW - 4)
        x += widths[at]
    return drawing


def stack_drawing(calls: tuple[str, ...]) -> Drawing:
    """The outermost call on top, and each call under the one that waits for it."""
    left_out = len(calls) - MOST_CALLS + 1
    shown = [*calls[:1], f"… +{left_out} …", *calls[2 - MOST_CALLS :]] if len(calls) > MOST_CALLS else list(calls)
    drawing, width = Drawing(), cell_width(shown, 150)
    for at, call in enumerate(shown):
        drawing.cell(8 * at, at * ROW, width, Box(call, "tint0" if at == len(shown) - 1 else ""), ROW - 3)
    return drawing
