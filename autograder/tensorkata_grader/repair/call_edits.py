"""Generic changes to a call or an attribute: another function, or other arguments."""

import ast
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import pairwise
from types import ModuleType

from tensorkata_grader.repair.cell import Edit, EditableCell
from tensorkata_grader.repair.expression_edits import swapped
from tensorkata_grader.repair.profile import ARRAYS, SEQUENCES, Profile

# Each of a line is easily taken for another.
CONFUSED = """
    min max
    minimum maximum min max
    any all
    list tuple sorted reversed
    set list
    sum len max
    sum mean
    range len
    int round float
    floor ceil
    append extend add
    pop remove popleft
    index count
    sort reverse
    items keys values
    zeros ones
    zeros_like ones_like
    view reshape expand permute
    transpose permute reshape
    stack cat tensor
    concatenate concat cat
    squeeze unsqueeze
    copy clone
    shape size ndim numel
    strides stride storage_offset
    tanh sigmoid
    scan scan_list
"""
OTHER_NAMES: dict[str, list[str]] = {}
for group in map(str.split, CONFUSED.splitlines()):
    for member in group:
        OTHER_NAMES.setdefault(member, []).extend(other for other in group if other != member)
OTHER_KEYWORDS = {"dim": "axis", "axis": "dim", "keepdim": "keepdims", "keepdims": "keepdim", "reversed": "reverse"}
REDUCTIONS = ("sum", "mean", "max", "min", "any", "all")
SORTS = ("sort", "sorted")


def attribute_edits(cell: EditableCell, profile: Profile, node: ast.Attribute) -> Iterator[Edit]:
    owner, end = profile.samples.get(node.value), cell.span(node)[1]
    offered = [name for name in dir(owner) if not name.startswith("_")]
    others = [name for name in OTHER_NAMES.get(node.attr, ()) if name in offered]
    if node.attr not in offered:
        others += get_close_matches(node.attr, offered, 3)
    if len(offered) <= 10 and not isinstance(owner, ModuleType):
        others += offered
        for name in offered if isinstance(node.ctx, ast.Load) else ():
            yield cell.replace(3, node.value, f"{cell.source(node.value)}.{name}")
    yield from (Edit(1, ((end - len(node.attr), end, name),)) for name in others if name != node.attr)
    yield cell.replace(2, node, cell.atom(node.value))
    if isinstance(owner, ModuleType):
        yield from (cell.replace(2, node.value, name) for name in ("tk", "np") if name != cell.source(node.value))


def call_edits(cell: EditableCell, profile: Profile, node: ast.Call) -> Iterator[Edit]:
    function = node.func
    name = function.attr if isinstance(function, ast.Attribute) else getattr(function, "id", "")
    written = [cell.source(item) for item in (*node.args, *node.keywords)]

    def called_with(weight: int, arguments: list[str]) -> Edit:
        return Edit(weight, ((cell.span(function)[1], cell.span(node)[1], f"({', '.join(arguments)})"),))

    if isinstance(function, ast.Name):
        yield from (cell.replace(1, function, other) for other in OTHER_NAMES.get(name, ()))
    if profile.kinds[function] and not profile.is_a(function, "function"):
        yield cell.replace(1, node, cell.source(function) + (f"[{', '.join(written)}]" if written else ""))
    yield from (swapped(cell, 1, first, second) for first, second in pairwise(node.args))
    yield from (called_with(2, written[:at] + written[at + 1 :]) for at in range(len(written)))
    yield from (cell.replace(2, node, cell.atom(argument)) for argument in node.args[:2])
    for keyword in node.keywords:
        if other := OTHER_KEYWORDS.get(keyword.arg or ""):
            yield cell.replace(1, keyword, f"{other}={cell.source(keyword.value)}")
    for argument in node.args:
        if isinstance(argument, ast.Starred):
            yield cell.replace(2, argument, cell.source(argument.value))
        elif profile.is_a(argument, "list", "tuple") and name not in ("len", "range"):
            yield cell.replace(3, argument, f"*{cell.atom(argument)}")
    if len(node.args) > 1 and not profile.kinds[node]:
        yield called_with(2, [f"({', '.join(written)})"])
    extras = _extra_arguments(cell, profile, node, name)
    yield from (called_with(weight, [*written, extra]) for weight, extra in extras)
    if name == "range" and len(written) == 1:
        yield from (called_with(2, [start, *written]) for start in ("1", *profile.names_of(node, "number")))
    if isinstance(function, ast.Attribute):
        yield from _of_method(cell, profile, node, function, written)
    elif name in ("max", "min", "sum", "abs") and written:
        yield cell.replace(3, node, f"{cell.atom(node.args[0])}.{name}()") if node.args else called_with(3, [])


def _extra_arguments(cell: EditableCell, profile: Profile, node: ast.Call, name: str) -> Iterator[tuple[int, str]]:
    is_on_array = any(profile.is_a(part, *ARRAYS) for part in (getattr(node.func, "value", node), *node.args[:1]))
    if name in REDUCTIONS and is_on_array:
        yield from ((1, extra) for extra in ("keepdim=True", "keepdims=True", "0", "1", "-1"))
    elif name in (*SORTS, "max", "min"):
        yield from [(1, "reverse=True")] if name in SORTS else [(2, "default=0")]
        yield from ((2, f"key=lambda item: item[{at}]") for at in (0, 1))
    elif "scan" in name:
        yield 1, "reverse=True"
    elif name in ("pop", "enumerate"):
        yield 1, "0" if name == "pop" else "1"
    elif name == "range":
        yield 2, "-1"
    if "scan" in name or not profile.kinds[node]:
        yield from ((2, extra) for extra in ("0", *cell.names_at(node)))


def _of_method(
    cell: EditableCell, profile: Profile, node: ast.Call, method: ast.Attribute, written: list[str]
) -> Iterator[Edit]:
    owner = cell.atom(method.value)
    if isinstance(profile.samples.get(method.value), ModuleType):
        if node.args:
            yield cell.replace(2, node, f"{cell.atom(node.args[0])}.{method.attr}({', '.join(written[1:])})")
        return
    yield cell.replace(2, node, owner)
    if isinstance(cell.parents[node], ast.Expr) or not profile.could_be(method.value, *SEQUENCES):
        return
    # These methods work in place, and their value is None.
    if method.attr == "sort":
        yield cell.replace(1, node, f"sorted({', '.join([owner, *written])})")
    elif method.attr == "reverse":
        yield cell.replace(1, node, f"{owner}[::-1]")
    elif method.attr in ("append", "extend") and written:
        yield cell.replace_loosely(
            1, node, f"{owner} + " + (written[0] if method.attr == "extend" else f"[{written[0]}]")
        )
