"""What `watch` says of each kind of bug: the line, a picture, the fix and the lesson."""

import ast
import copy

from tensorkata.layout import contiguous_strides, storage_index
from tensorkata_course.card import Card, CardPart, Label, Listing, Picture, Sentence
from tensorkata_course.explaining.cards import lesson_card
from tensorkata_course.explaining.fixes.candidate import Shape, axis_order
from tensorkata_course.explaining.operation import filled, operand_nodes
from tensorkata_course.explaining.user_code import labelled_line
from tensorkata_course.explorers.broadcast import alignment_drawing
from tensorkata_course.explorers.drawing import Box, Drawing, row, tint, titled
from tensorkata_course.explorers.grids import Index, grid
from tensorkata_course.language import _
from tensorkata_course.watching.lost_writes import LostWrite
from tensorkata_course.watching.sites import Site, subject_of
from tensorkata_course.watching.tables import LOSSES, Table


def _card(
    title: str, site: Site, labels: list[tuple[ast.expr, str]], parts: list[CardPart], lesson: str, section: str
) -> Card:
    place = site.place
    listing = labelled_line(place, place.node, labels) if place and labels else site.source
    heading = _("Line {number}: {finding}").format(number=site.line, finding=title)
    return lesson_card("failed", heading, [*([Listing(listing)] if listing else []), *parts], lesson, section)


def table_card(table: Table) -> Card:
    size, node = table.size, table.site.place and table.site.place.node
    vector, column = (size,), (size, 1)
    operands = _operands_of(table, node) if node else []
    if operands:
        columns = [part for part, shape in zip(operands, table.shapes, strict=True) if shape == column]
        squeezed = {id(part): filled("X.squeeze(1)", X=part) for part in columns}
        fix = ast.unparse(copy.deepcopy(node, squeezed))  # type: ignore[arg-type]
        advice = _("To pair them one to one, write `{code}`.").format(code=fix)
    else:
        advice = _("To pair them one to one, call `squeeze(1)` on the one of shape {column}.").format(column=column)
    if table.operation not in LOSSES:
        advice += " " + _("If other operations use that column too, squeeze it where it is made.")
        advice += " " + _("If you do want the table, make the column on this line, with `[:, None]`.")
    cause = _("Broadcasting paired every element of one with every element of the other, and raised no error.")
    title = _("{vector} met {column} and became {table}").format(vector=vector, column=column, table=(size, size))
    names = [ast.unparse(operands[table.shapes.index(shape)])[:24] for shape in (vector, column)] if operands else []
    names = names if len(set(names)) == 2 else ["a", "b"]
    picture = Picture(alignment_drawing(dict(zip(names, (vector, column), strict=True))).svg(title))
    labels = [(part, str(shape)) for part, shape in zip(operands, table.shapes, strict=False)]
    parts: list[CardPart] = [Sentence(cause), picture, Label(_("What to do")), Sentence(advice)]
    return _card(title, table.site, labels, parts, "05_broadcasting", "the-bug-again")


def _operands_of(table: Table, node: ast.expr | ast.stmt) -> list[ast.expr]:
    """The code of each tensor, where that is beyond doubt."""
    if isinstance(node, ast.BinOp | ast.Compare):
        parts = operand_nodes(node)
        is_reflected = table.operation.startswith("__r")
        return parts[:: -1 if is_reflected else 1] if len(parts) == len(table.shapes) == 2 else []
    if isinstance(node, ast.Call):
        name = getattr(node.func, "attr", getattr(node.func, "id", ""))
        if name == table.operation or (table.operation in LOSSES and len(node.args) == 2):
            for parts in (node.args, operand_nodes(node)):
                if len(parts) == len(table.shapes) and not any(
                    isinstance(p, ast.Constant | ast.Starred) for p in parts
                ):
                    return list(parts)
    return []


def reshape_card(site: Site, name: str, argument_count: int, shape: Shape, wanted: Shape) -> Card:
    subject = subject_of(site, argument_count)
    tensor = subject or filled("x")
    if order := axis_order(shape, wanted):
        fix = filled(f"X.permute({', '.join(map(str, order))})", X=tensor)
    else:  # the two differ in their axes of size 1 as well
        order = axis_order(*(tuple(size for size in each if size != 1) for each in (shape, wanted))) or ()
        squeezed = "X.squeeze()" if 1 in shape else "X"
        fix = filled(f"{squeezed}.permute({', '.join(map(str, order))}).reshape{wanted}", X=tensor)
    title = _("{name} took {shape} to {wanted} without moving the axes")
    cause = _(
        "A view or a reshape keeps the reading order and only cuts it anew. Elements that shared an axis are now "
        "scattered, and no error was raised."
    )
    advice = _("If you meant to reorder the axes, write `{code}`.").format(code=ast.unparse(fix))
    if any(size > 1 and shape.count(size) > 1 for size in shape):
        advice += " " + _("Axes of equal size are kept in their order, which may not be the one that you want.")
    title = title.format(name=name, shape=shape, wanted=wanted)
    parts: list[CardPart] = [
        Sentence(cause),
        Picture(_reshape_drawing().svg(title)),
        Label(_("What to do")),
        Sentence(advice),
    ]
    return _card(title, site, [(subject, str(shape))] if subject else [], parts, "03_view", "same-storage")


def _reshape_drawing() -> Drawing:
    """The smallest case, with each original row in a colour of its own."""
    rows, columns = 2, 3

    def cell(count: int) -> Box:
        return Box(str(count), tint(count // columns))

    def in_order(shape: Shape) -> Drawing:
        return grid(shape, lambda index: cell(storage_index(index, contiguous_strides(shape), 0)))

    permuted = grid((columns, rows), lambda index: cell(index[1] * columns + index[0]))
    pictures = {
        _("a small example"): in_order((rows, columns)),
        f"reshape({columns}, {rows})": in_order((columns, rows)),
        "permute(1, 0)": permuted,
    }
    return row((titled(title, picture) for title, picture in pictures.items()), gap=40)


def lost_write_card(lost: LostWrite) -> Card:
    made = lost.copied_at.place and lost.copied_at.place.node
    original, is_indexed = subject_of(lost.copied_at, lost.argument_count), lost.copied_by == "__getitem__"
    copied = ast.unparse(made) if made and original else "x[index]" if is_indexed else "x.reshape(-1)"
    source = original or filled("x")
    part = "kept" if "part" in copied else "part"
    if is_indexed:
        why = _("`{code}` is a copy: no strides can express an index that is a list, a tensor or a mask.")
        back = f"{copied} = {part}"
    else:
        why = _("`{code}` is a copy: no view of this tensor has that shape.")
        back = ast.unparse(filled(f"X.copy_({part}.reshape({lost.source_shape}))", X=source))
    cause = _("The write went into that copy, and nothing read it, so `{name}` did not change.")
    # An index that is computed, by `randperm` for one, may differ the second time.
    is_computed = isinstance(made, ast.Subscript) and any(isinstance(node, ast.Call) for node in ast.walk(made.slice))
    if lost.can_go_back and not is_computed:
        advice = _("Keep the copy with `{keep}`, write to `{part}`, and put it back with `{back}`.")
    else:
        advice = _("Assign to the original itself, with a single index. Or keep the copy, and go on with that.")
    title = _("a write went into a copy that was thrown away")
    parts: list[CardPart] = [
        Sentence(f"{why.format(code=copied)} {cause.format(name=ast.unparse(source))}"),
        Picture(_copy_drawing().svg(title)),
        Label(_("What to do")),
        Sentence(advice.format(keep=f"{part} = {copied}", part=part, back=back)),
    ]
    taught_in = ("13_indexing", "reads-and-writes") if is_indexed else ("03_view", "copying")
    return _card(title, lost.site, [], parts, *taught_in)


def _copy_drawing() -> Drawing:
    def written(index: Index) -> Box:
        return Box("9", "bad") if index == (0,) else Box(str(index[0]), tint(1))

    original = grid((4,), lambda index: Box(str(index[0]), tint(0)))
    return row(
        [titled(_("the original, unchanged"), original), titled(_("the copy, written to"), grid((4,), written))], gap=40
    )
