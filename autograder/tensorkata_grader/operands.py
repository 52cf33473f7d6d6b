"""What the operands were, on the line where a learner's code raised."""

import ast
import re
from collections.abc import Iterator
from itertools import islice
from types import ModuleType, TracebackType
from typing import Any

import numpy as np

from tensorkata_grader.places import Place, place_of
from tensorkata_grader.plain import Opaque, snapshot
from tensorkata_grader.rules import owner_of
from tensorkata_grader.source import show

MOST_OPERANDS = 5
MOST_ITEMS = 8
LONGEST_TEXT = 70
SPELLING_DEPTH = 3
PURE_BUILTINS = (abs, float, int, len, range)
# What a tensor, NumPy or the tensor library can be asked twice.
PURE_CALLS = re.compile(
    "abs|arange|array|cat|concatenate|contiguous|copy|dim|exp|expand|expand_dims|eye|flatten|float|max|mean|min|numel"
    "|ones|ones_like|permute|reshape|size|sqrt|squeeze|stack|stride|sum|t|tanh|tensor|transpose|unsqueeze|view|where"
    "|zeros|zeros_like"
)
IMPURE = (ast.Await, ast.comprehension, ast.Lambda, ast.NamedExpr, ast.Starred, ast.Yield, ast.YieldFrom)


def operands_at(place: TracebackType) -> tuple[tuple[str, str], ...]:
    """Each operand of the failing operation, then the variables in it, as (source, description).

    Python keeps no intermediate values, so an operand is evaluated again, and only if that can change nothing.
    """
    frame = place.tb_frame
    names, found = {**frame.f_globals, **frame.f_locals}, dict[str, str]()
    failed = place_of(frame.f_code, place.tb_lasti)
    nodes = _operands(failed) if failed else [ast.Name(name, ast.Load()) for name in frame.f_locals]
    for node in nodes:
        try:
            if _is_pure(node, names) and not isinstance(value := _evaluate(node, names), ModuleType | type):
                is_function = callable(value) and not hasattr(value, "shape")
                found |= {} if is_function else {ast.unparse(node): describe(value)}
        except Exception:  # this is the part that failed
            continue
    return tuple(item for item in found.items() if item[0] != item[1])[:MOST_OPERANDS]


def _operands(place: Place) -> list[ast.expr]:
    direct = list(_parts(place.node))
    if isinstance(getattr(place.node, "ctx", None), ast.Store):  # an assignment, whose value matters too
        direct += [part for part in _parts(place.statement) if part is not place.node]
    inner = [node for part in direct for node in ast.walk(part) if isinstance(node, ast.Name)]
    return [node for node in (*direct, *inner) if not isinstance(node, ast.Constant | ast.Slice)]


def _parts(node: ast.AST) -> Iterator[ast.expr]:
    if isinstance(node, ast.For):
        yield node.iter
        return
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.keyword) or (isinstance(child, ast.Attribute) and child is getattr(node, "func", 0)):
            yield child.value
        elif isinstance(child, ast.expr):
            is_target = isinstance(getattr(child, "ctx", None), ast.Store)
            if not is_target or isinstance(node, ast.AugAssign):
                yield child


def _evaluate(node: ast.expr, names: dict[str, Any]) -> Any:
    return eval(ast.unparse(node), names)


def _is_pure(node: ast.AST, names: dict[str, Any]) -> bool:
    if isinstance(node, IMPURE) or not all(_is_pure(child, names) for child in ast.iter_child_nodes(node)):
        return False
    if not isinstance(node, ast.Call):
        return True
    if not isinstance(node.func, ast.Attribute):
        return _evaluate(node.func, names) in PURE_BUILTINS
    owner = _evaluate(node.func.value, names)
    module = owner.__name__ if isinstance(owner, ModuleType) else type(owner).__module__
    return _is_library(module) and bool(PURE_CALLS.fullmatch(node.func.attr))


def _is_library(module: str) -> bool:
    return owner_of(module.partition(".")[0]) == "library"


def describe(value: Any) -> str:
    """A value in one short line, with its shape or length where the line does not show it."""
    text, size = _spell(value, SPELLING_DEPTH), ""
    if _is_array(value):
        size = f"   shape={tuple(value.shape)}"
    elif type(value) in (list, tuple, dict) and (len(value) > MOST_ITEMS or len(text) > LONGEST_TEXT):
        size = f"   len={len(value)}"
    return (text if len(text) <= LONGEST_TEXT else text[:LONGEST_TEXT] + " …") + size


def _is_array(value: Any) -> bool:
    return not isinstance(value, np.generic) and _is_library(type(value).__module__) and hasattr(value, "tolist")


def _own_attributes(value: Any) -> list[tuple[str, Any]]:
    """Of an instance of a notebook's own class. Its `__repr__` is not run, since that may be what is wrong."""
    if type(value).__module__ != "__main__" or not type(value).__dictoffset__:
        return []
    return list(islice(object.__getattribute__(value, "__dict__").items(), MOST_ITEMS))


def _spell(value: Any, depth: int) -> str:
    kind: Any = type(value)
    if depth == 0:
        return "…"
    if _is_array(value):
        shown = show(value.tolist()) if np.prod(value.shape) <= 4 * MOST_ITEMS else "…"
        return f"{'array' if isinstance(value, np.ndarray) else 'tensor'}({shown})"
    if isinstance(value, list | tuple | set | dict):
        items = [_spell(item, depth - 1) for item in islice(value, MOST_ITEMS)]
        if isinstance(value, dict):
            items = [f"{key}: {_spell(item, depth - 1)}" for key, item in zip(items, value.values(), strict=False)]
        inside = ", ".join([*(sorted(items) if kind is set else items), *(["…"] if len(value) > MOST_ITEMS else [])])
        if isinstance(value, tuple):
            return f"({inside},)" if len(value) == 1 else f"({inside})"
        return f"[{inside}]" if isinstance(value, list) else "set()" if kind is set and not value else f"{{{inside}}}"
    if not isinstance(copy := snapshot(value), Opaque):
        return show(copy)
    if kind is range or (_is_library(kind.__module__) and kind.__repr__ is not object.__repr__):
        return repr(value)
    if depth == SPELLING_DEPTH and (attributes := _own_attributes(value)):
        return f"{kind.__name__}({', '.join(f'{name}={_spell(item, 2)}' for name, item in attributes)})"
    fields = vars(value) if _is_library(kind.__module__) and hasattr(value, "__dict__") else {}
    numbers = [f"{name}={item:.4g}" for name, item in fields.items() if isinstance(item, int | float)]
    return f"{kind.__name__}({', '.join(numbers)})" if numbers else f"<{kind.__name__}>"
