"""What can be said of a call's arguments, each as a Python expression in the names of the task's parameters."""

import ast
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np

from tensorkata_grader.exercise import Case
from tensorkata_grader.plain import snapshot
from tensorkata_grader.trial import Trial

MOST_OBJECTS = 150
MOST_ITEMS = 300
NUMBERS = (int, float)
COLLECTIONS = (list, tuple, dict, str, set)
NOTABLE = (0, 1, -1)

# A property of one term or two: its form, and the terms.
Property = tuple[str, str, str]


@dataclass
class Terms:
    """What holds of one case. A term that the case does not define, such as `max([])`, is absent."""

    arguments: dict[str, Any] = field(default_factory=dict)
    numbers: dict[str, float] = field(default_factory=dict)
    properties: dict[Property, bool] = field(default_factory=dict)
    sequences: dict[str, list[Any]] = field(default_factory=dict)
    unexamined: set[str] = field(default_factory=set)  # too large, or not numbers: of these, absent is unknown

    def note(self, form: str, term: str, holds: Any, other: str = "") -> None:
        self.properties[form, term, other] = bool(holds)


@cache
def _signature(stub: str, name: str) -> ast.arguments | None:
    functions = (node for node in ast.parse(stub).body if isinstance(node, ast.FunctionDef) and node.name == name)
    return next((function.args for function in functions), None)


def named_arguments(trial: Trial, case: Case) -> dict[str, Any]:
    given, signature = trial.arguments(case), _signature(trial.stub, trial.id)
    names = [item.arg for item in (*signature.posonlyargs, *signature.args)] if signature else []
    if signature is None or (len(given.args) > len(names) and not signature.vararg):
        return {f"args[{at}]": value for at, value in enumerate(given.args)} | given.kwargs
    defaults = zip(reversed(names), reversed(signature.defaults), strict=False)
    named = {name: default.value for name, default in defaults if isinstance(default, ast.Constant)}
    named = named | dict(zip(names, given.args, strict=False)) | given.kwargs
    return named | ({signature.vararg.arg: given.args[len(names) :]} if signature.vararg else {})


def terms_of(trial: Trial, case: Case) -> Terms:
    terms = Terms(named_arguments(trial, case))
    for name, value in terms.arguments.items():
        _look_at(terms, name, value, 2)
    scalars = {name: value for name, value in terms.arguments.items() if type(value) in (int, float, str)}
    for name, items in list(terms.sequences.items()):
        for other, value in scalars.items():
            _relate(terms, other, value, name, items)
        for other, others in terms.sequences.items():
            if name < other and _last_word(name) == _last_word(other):
                with suppress(ValueError, RuntimeError):  # tensors have no plain equality
                    terms.note("equal", name, items == others, other)
    return terms


def _last_word(term: str) -> str:
    return term.partition(".")[2]


def _relate(terms: Terms, name: str, value: Any, collection: str, items: list[Any]) -> None:
    if all(type(item) in NUMBERS for item in items) and type(value) in NUMBERS:
        terms.note("above_all", name, all(value > item for item in items), collection)
        terms.note("below_all", name, all(value < item for item in items), collection)
        if type(value) is int and collection in terms.arguments and -len(items) <= value < len(items):
            terms.numbers[f"{collection}[{name}]"] = items[value]
    if all(type(item) in (int, float, str) for item in items):
        terms.note("member", name, value in items, collection)
        terms.note("member_twice", name, items.count(value) > 1, collection)


def _look_at(terms: Terms, name: str, value: Any, depth: int) -> None:
    terms.note("none", name, value is None)
    if isinstance(value, bool):
        terms.note("true", name, value)
    elif isinstance(value, int | float | np.integer | np.floating):
        with suppress(OverflowError):
            terms.numbers[name] = float(value)
    elif hasattr(value, "shape") and hasattr(value, "tolist"):
        _look_at_tensor(terms, name, value)
    elif isinstance(value, COLLECTIONS):
        _look_at_collection(terms, name, value)
    elif hasattr(value, "__dict__") and not callable(value) and depth:
        for attribute, item in vars(value).items():
            if not attribute.startswith("_") and not isinstance(item, str):
                _look_at(terms, f"{name}.{attribute}", item, depth - 1)
        if name in terms.arguments:
            _look_at_graph(terms, name, value)
    if name in terms.arguments and value is not None:
        terms.note("type", name, True, type(value).__name__)


def _look_at_tensor(terms: Terms, name: str, tensor: Any) -> None:
    shape = list(tensor.shape)
    terms.numbers[f"{name}.ndim"] = len(shape)
    terms.numbers |= {f"{name}.shape[{axis}]": size for axis, size in enumerate(shape[:4])}
    _look_at_numbers(terms, f"{name}.shape", shape)
    terms.sequences[f"{name}.shape"] = shape
    if hasattr(tensor, "storage_offset"):
        terms.note("contiguous", name, tensor.is_contiguous())
        terms.numbers[f"{name}.storage_offset()"] = tensor.storage_offset()
    if isinstance(values := snapshot(tensor), np.ndarray) and values.size:
        terms.note("nan", name, np.isnan(values).any())
        terms.note("negative", name, (values < 0).any())
        terms.note("holds", name, (values == 0).any(), "0")
        terms.note("repeats", name, len(set(values.ravel().tolist())) < values.size)


def _look_at_collection(terms: Terms, name: str, value: Any) -> None:
    terms.note("empty", name, not value)
    terms.numbers[f"len({name})"] = len(value)
    if isinstance(value, str | set) or len(value) > MOST_ITEMS:
        terms.unexamined.add(name)
        return
    items, inside = list(value), list(_inside(value))
    terms.note("nested", name, inside)
    terms.note("deeply_nested", name, any(item is not child for child in _children(value) for item in _inside(child)))
    terms.note("holds_empty", name, any(not item for item in inside))
    for kind in (list, tuple, dict):
        terms.note("involves", name, any(type(item) is kind for item in (value, *inside)), kind.__name__)
    dictionaries = [item for item in (value, *inside) if type(item) is dict]
    with suppress(TypeError):
        terms.note("unsorted_keys", name, any(list(item) != sorted(item) for item in dictionaries))
    if isinstance(value, dict):
        return
    terms.sequences[name] = items
    if name.endswith(("shape", "sizes")):  # the axes that matter
        terms.numbers[f"len({name}) - {name}.count(1)"] = sum(type(item) not in NUMBERS or item != 1 for item in items)
    _look_at_numbers(terms, name, items)
    if all(type(item) in (tuple, list) for item in items):
        terms.note("ragged", name, len(set(map(len, items))) > 1)
        for column in range(min(map(len, items), default=0))[:3]:
            cells = [item[column] for item in items]
            _look_at_numbers(terms, f"[item[{column}] for item in {name}]", cells)
            if all(type(cell) in (int, float, str) for cell in cells):
                terms.sequences[f"[item[{column}] for item in {name}]"] = cells


def _look_at_numbers(terms: Terms, name: str, items: list[Any]) -> None:
    with suppress(TypeError):
        most = max(Counter(items).values(), default=0)
        terms.note("repeats", name, most > 1)
        terms.note("repeats_thrice", name, most > 2)
    if not all(type(item) in NUMBERS for item in items):
        terms.unexamined.add(name)
        return
    for number in NOTABLE:
        terms.note("holds", name, number in items, str(number))
    terms.note("negative", name, any(item < 0 for item in items))
    terms.note("ascending", name, items == sorted(items))
    terms.note("descending", name, items == sorted(items, reverse=True))
    if name in terms.arguments and items and max(map(abs, items)) < 1e300:
        terms.numbers |= {f"{name}[0]": items[0], f"{name}[-1]": items[-1], f"max({name})": max(items)}


def _children(value: Any) -> list[Any]:
    items = value.values() if isinstance(value, dict) else value
    return [item for item in items if type(item) in (list, tuple, dict)]


def _inside(value: Any) -> list[Any]:
    """The collections in a collection, at any depth."""
    found = _children(value)
    for item in found:
        found += _children(item) if len(found) < MOST_ITEMS else []
    return found


def _look_at_graph(terms: Terms, name: str, root: Any) -> None:
    """Objects that list other objects, as a node does its inputs."""
    found, uses, twice = [root], Counter[int](), False
    known = {id(root)}
    for thing in found:
        if len(found) > MOST_OBJECTS:
            terms.unexamined.add(name)
            return
        for value in vars(thing).values():
            is_list = type(value) in (tuple, list)
            linked = [item for item in (value if is_list else [value]) if hasattr(item, "__dict__")]
            uses.update(map(id, linked if is_list else []))
            twice = twice or len(set(map(id, linked))) < len(linked)
            for item in linked:
                if id(item) not in known and not callable(item):
                    known.add(id(item))
                    found.append(item)
    terms.note("shared", name, any(count > 1 for count in uses.values()))
    terms.note("listed_twice", name, twice)
