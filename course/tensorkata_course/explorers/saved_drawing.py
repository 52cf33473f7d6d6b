"""Two lists side by side: the operations with what each saved, and the storages with their versions."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from tensorkata_course.explorers.drawing import (
    PAGE_WIDTH,
    Box,
    Drawing,
    boxed,
    cell_width,
    column,
    label,
    legend,
    page_width,
    row,
    text_width,
    tint,
    titled,
)
from tensorkata_course.explorers.saved_model import Moment, Operation, Save, Store
from tensorkata_course.explorers.values import clipped, shortened, with_ellipsis
from tensorkata_course.language import _

MOST_ROWS = 10
MOST_IN_A_ROW = 4
HEIGHT = 24
STYLES = {"spoiled": "bad", "altered": "waits", "freed": "ghost"}

Row = TypeVar("Row", Operation, Store)


def new_operations(moment: Moment, before: Moment) -> list[Operation]:
    known = {operation.number for operation in before.operations}
    return [operation for operation in moment.operations if operation.number not in known]


def written_stores(moment: Moment, before: Moment) -> list[Store]:
    return [store for store in moment.stores.values() if store.version > before.stores.get(store.number, store).version]


def is_damaged(operation: Operation) -> bool:
    return any(save.state in ("spoiled", "altered") for save in operation.saves or ())


def rows_shown(moment: Moment, before: Moment, savers_only: bool) -> tuple[list[Operation], list[Store]]:
    """If there are too many: the damaged operations and the newest, and the storages that those saved."""
    operations = _chosen([each for each in moment.operations if each.saves != () or not savers_only], is_damaged)
    saves = [save for operation in operations for save in operation.saves or () if save.state != "freed"]
    used = {save.store for save in saves}
    urgent = {save.store for save in saves if save.state != "intact"}
    urgent |= {store.number for store in written_stores(moment, before)}
    stores = [store for store in moment.stores.values() if store.names or store.number in urgent]
    return operations, _chosen(stores, lambda store: 2 * (store.number in urgent) + (store.number in used))


def _chosen(rows: list[Row], weight: Callable[[Row], int]) -> list[Row]:
    return sorted(sorted(rows, key=weight)[-MOST_ROWS:], key=lambda each: each.number)


def state_drawing(moment: Moment, before: Moment, savers_only: bool) -> Drawing:
    operations, stores = rows_shown(moment, before, savers_only)
    new = {operation.number for operation in new_operations(moment, before)}
    written = {store.number for store in written_stores(moment, before)}
    named = [store for store in moment.stores.values() if store.names or store in stores]
    saved = [_operations_drawing(operations, moment, new), _count(len(operations), len(moment.operations))]
    storages = [_stores_drawing(stores, written), _count(len(stores), len(named))]
    lists = [titled(_("Saved for backward"), column(saved, gap=4)), titled(_("Storages"), column(storages, gap=4))]
    lists[0].reach(min(300, page_width()), 0)  # so that the second list stays in its place as the first fills
    gradients = with_ellipsis(moment.gradients[:MOST_IN_A_ROW], len(moment.gradients))
    key = [
        ("now", _("changed by this line")),
        ("bad", _("spoiled")),
        ("waits", _("overwritten unnoticed")),
        ("ghost", _("freed")),
    ]
    gradients_row = row(label(shortened(text, page_width() // 8), "mono") for text in gradients)
    return column([row(lists, gap=28), gradients_row, legend(key)])


def _count(shown: int, total: int) -> Drawing:
    text = _("{shown} of {total} shown").format(shown=shown, total=total)
    return label(text, "small dim") if shown < total else Drawing()


def save_text(save: Save, moment: Moment) -> str:
    name = shortened(save.label, 22)
    if save.state == "freed" or save.store is None:
        return name
    if save.state == "spoiled":
        return f"{name} v{save.version} ≠ v{moment.stores[save.store].version}"
    return f"{name} v{save.version}" + (" !" if save.state == "altered" else "")


def nothing_text(operation: Operation) -> str:
    return _("not shown by PyTorch") if operation.saves is None else _("nothing")


def _operations_drawing(operations: Sequence[Operation], moment: Moment, new: set[int]) -> Drawing:
    width = cell_width((clipped(operation.name, 14) for operation in operations), 64)
    rows = []
    for operation in operations:
        drawing = Drawing()
        style = "round now" if operation.number in new else "round"
        drawing.cell(0, 0, width, Box(clipped(operation.name, 14), style, tip=operation.name), HEIGHT)
        if saves := operation.saves:
            urgent_first = sorted(saves, key=lambda save: save.state in ("intact", "freed"))
            boxes = [boxed(_save_box(save, moment), HEIGHT) for save in urgent_first[:MOST_IN_A_ROW]]
            more = [label("…", "dim")] if len(saves) > MOST_IN_A_ROW else []
            drawing.arrow(width + 3, HEIGHT // 2, width + 21, HEIGHT // 2)
            drawing.place(width + 24, 0, row([*boxes, *more], gap=4, width=350 - width))
        else:
            drawing.text(width + 24, 16, nothing_text(operation), "dim")
        rows.append(drawing)
    return column(rows, gap=5)


def _save_box(save: Save, moment: Moment) -> Box:
    tip = _("saved at version {version}: {values}").format(version=save.version, values=save.values)
    style = STYLES.get(save.state) or tint(save.store or 0)
    return Box(save_text(save, moment), style, *(() if save.store is None else (f"s{save.store}", tip)))


def _stores_drawing(stores: Sequence[Store], written: set[int]) -> Drawing:
    values = {store.number: shortened(store.values, 24 if page_width() == PAGE_WIDTH else 18) for store in stores}
    version_width = cell_width(f"v{store.version}" for store in stores)
    width = cell_width(values.values(), 64)
    rows = []
    for store in stores:
        drawing, link = Drawing(), f"s{store.number}"
        version = Box(f"v{store.version}", "now" if store.number in written else "", link)
        drawing.cell(0, 0, version_width, version, HEIGHT)
        box = Box(values[store.number], tint(store.number), link, f"{store.label} = {store.values}")
        drawing.cell(version_width + 4, 0, width, box, HEIGHT)
        x, names = version_width + width + 12, store.names or ((store.label, ""),)
        for at, (name, kind) in enumerate([*names[:3], ("…", "")] if len(names) > 4 else names):
            letters = max(6, (min(page_width(), 440) - x - 6 - text_width(kind, "small")) // 8)
            text = name if len(name) <= letters else "…" + name[1 - letters :]
            drawing.text(x, 16 + 17 * at, text, "mono" if store.names else "mono dim")
            if kind:
                drawing.text(x + text_width(text, "mono") + 6, 16 + 17 * at, kind, "small dim")
        rows.append(drawing)
    return column(rows, gap=5)
