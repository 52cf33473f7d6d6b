"""What an answer's expressions and variables held when it ran, so that only edits that can make sense are tried."""

import ast
from collections import defaultdict
from typing import Any

import numpy as np

from tensorkata_grader.repair.cell import EditableCell

SEQUENCES = {"list", "tuple", "str"}
ARRAYS = {"array", "tensor"}
NOTE_VALUE, NOTE_STATEMENT = "_tensorkata_value", "_tensorkata_statement"


def kind_of(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return "bool"
    if isinstance(value, int | float | np.number):
        return "number"
    if type(value).__name__.endswith("Tensor"):
        return "tensor"
    kinds = {"array": np.ndarray, "list": list, "tuple": tuple, "dict": dict, "set": set, "str": str}
    if found := next((name for name, kind in kinds.items() if isinstance(value, kind)), None):
        return found
    if value is None or callable(value):
        return "none" if value is None else "function"
    return "iterable" if hasattr(type(value), "__iter__") else type(value).__name__


class Profile:
    """`reached` are the statements that ran while `is_on_target` was set."""

    def __init__(self, cell: EditableCell) -> None:
        self.cell, self.is_on_target = cell, False
        self.reached: set[ast.AST] = set()
        self.last_reached: ast.AST | None = None
        self.kinds: dict[ast.AST, set[str]] = defaultdict(set)
        self.samples: dict[ast.AST, Any] = {}
        self.variables: dict[str, set[str]] = defaultdict(set)
        self.values: dict[str, set[str]] = defaultdict(set)
        self._nodes = list(ast.walk(cell.tree))

    def instrumented(self) -> list[ast.stmt]:
        """The cell's units, telling `hooks` of each value and statement."""
        copy = ast.parse(self.cell.python)
        numbers = {node: number for number, node in enumerate(ast.walk(copy))}
        units = [copy.body[self.cell.tree.body.index(unit)] for unit in self.cell.units]
        return [ast.fix_missing_locations(_Instrumenter(numbers).generic_visit(unit)) for unit in units]  # type: ignore[misc]

    @property
    def hooks(self) -> dict[str, Any]:
        return {NOTE_VALUE: self._note_value, NOTE_STATEMENT: self._note_statement}

    def _note_value(self, number: int, value: Any) -> Any:
        node, kind = self._nodes[number], kind_of(value)
        self.kinds[node].add(kind)
        if self.is_on_target or node not in self.samples:
            self.samples[node] = value
        if isinstance(node, ast.Name):
            self._note_variable(node.id, value)
        return value

    def _note_statement(self, number: int, variables: dict[str, Any]) -> None:
        if self.is_on_target:
            self.last_reached = self._nodes[number]
            self.reached.add(self.last_reached)
        for name, value in variables.items():
            self._note_variable(name, value)

    def _note_variable(self, name: str, value: Any) -> None:
        self.variables[name].add(kind_of(value))
        items = value[:6] if type(value) in (list, tuple) else [value]
        if all(type(item) is float or (type(item) is int and item.bit_length() < 64) for item in items):
            self.values[name].add(repr(items))

    def could_be(self, node: ast.AST, *kinds: str) -> bool:
        """True also of an expression that never got a value."""
        return not self.kinds[node] or not self.kinds[node].isdisjoint(kinds)

    def is_a(self, node: ast.AST, *kinds: str) -> bool:
        return not self.kinds[node].isdisjoint(kinds)

    def names_of(self, node: ast.AST, *kinds: str) -> list[str]:
        """The variables at `node` that have held one of `kinds`."""
        return [name for name in self.cell.names_at(node) if not self.variables[name].isdisjoint(kinds)]


class _Instrumenter(ast.NodeTransformer):
    def __init__(self, numbers: dict[ast.AST, int]) -> None:
        self._numbers = numbers

    def _call(self, hook: str, node: ast.AST, argument: ast.expr) -> ast.Call:
        return ast.Call(ast.Name(hook, ast.Load()), [ast.Constant(self._numbers[node]), argument], [])

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.JoinedStr | ast.pattern):
            return node
        self.generic_visit(node)
        if isinstance(node, ast.stmt):
            variables = ast.Call(ast.Name("locals", ast.Load()), [], [])
            return [ast.Expr(self._call(NOTE_STATEMENT, node, variables)), node]
        is_value = isinstance(node, ast.expr) and isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        has_slice = any(isinstance(part, ast.Slice | ast.Starred) for part in (node, *getattr(node, "elts", ())))
        return self._call(NOTE_VALUE, node, node) if is_value and not has_slice else node  # type: ignore[arg-type]
