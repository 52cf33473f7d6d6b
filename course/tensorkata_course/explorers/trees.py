"""Two nested structures side by side as trees, with the places where they differ marked."""

from itertools import islice
from typing import Any

from tensorkata.structures import StructureError, assert_same_structure
from tensorkata_course.explorers.drawing import CELL_HEIGHT, Box, Drawing, boxed, row, titled
from tensorkata_course.explorers.values import brief, shortened

MOST_CHILDREN = 5
DEEPEST = 3
_UNCOMPARED = object()


def structures_drawing(first_title: str, first: Any, second_title: str, second: Any) -> Drawing:
    return row([titled(first_title, _tree(first, second)), titled(second_title, _tree(second, first))], gap=56)


def _children(structure: Any) -> dict[Any, Any] | None:
    if isinstance(structure, dict):
        return {key: structure[key] for key in sorted(structure, key=brief)}
    return dict(enumerate(structure)) if isinstance(structure, tuple | list) else None


def _differ_at_top(one: Any, other: Any) -> bool:
    def top(structure: Any) -> Any:
        if isinstance(structure, dict):
            return dict.fromkeys(map(brief, structure))
        if not isinstance(structure, tuple | list):
            return None
        blanks = [None] * len(structure)
        kind: Any = type(structure)
        return kind(*blanks) if hasattr(structure, "_fields") else kind(blanks)

    try:
        assert_same_structure(top(one), top(other))
    except StructureError:
        return True
    return getattr(one, "shape", ()) != getattr(other, "shape", ())


def _tree(structure: Any, other: Any, key: str = "", depth: int = DEEPEST) -> Drawing:
    children = _children(structure)
    differs = other is not _UNCOMPARED and _differ_at_top(structure, other)
    if children is not None:
        name = f"{type(structure).__name__} ×{len(children)}"
    else:
        name = f"tensor {tuple(structure.shape)}" if hasattr(structure, "shape") else brief(structure, 14)
    text = key + shortened(name, 26)
    top = boxed(Box(f"✗ {text}", "bad") if differs else Box(text, "tint0" if children is None else ""))
    if not children or not depth:
        return top
    theirs = {} if differs else _children(other) or {}
    below = [
        _tree(
            child, theirs.get(at, _UNCOMPARED), f"{brief(at, 10)}: " if isinstance(structure, dict) else "", depth - 1
        )
        for at, child in islice(children.items(), MOST_CHILDREN)
    ]
    if len(children) > MOST_CHILDREN:
        below.append(boxed(Box("…", "ghost")))
    span = sum(part.width + 8 for part in below) - 8
    drawing, width = Drawing(), max(span, top.width)
    drawing.place((width - top.width) // 2, 0, top)
    x = (width - span) // 2
    for part in below:
        drawing.line(width // 2, CELL_HEIGHT, x + part.width // 2, CELL_HEIGHT + 20, "dim")
        drawing.place(x, CELL_HEIGHT + 20, part)
        x += part.width + 8
    return drawing
