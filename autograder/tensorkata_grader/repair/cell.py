"""An answer's cell as text that can be edited, so that all but the change stays as it was typed."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import accumulate
from typing import Any

MAGIC = re.compile(r"^([ \t]*)[%!](?=[%\w])", re.MULTILINE)
ATOMS = (ast.Name, ast.Constant, ast.Attribute, ast.Subscript, ast.Call, ast.List, ast.Dict, ast.ListComp, ast.DictComp)
EMPTY_COLLECTIONS = re.compile(r"(list|dict|set|deque|Counter|defaultdict)\((list|int|float|set)?\)")
SCOPES = (ast.FunctionDef, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)

# The text between two offsets, and what takes its place.
Change = tuple[int, int, str]


@dataclass(frozen=True)
class Edit:
    """`weight` is 1 for the commonest slips, and more for what is rarer or larger."""

    weight: int
    changes: tuple[Change, ...]

    @property
    def growth(self) -> int:
        """In letters."""
        return sum(len(new) - (end - start) for start, end, new in self.changes)

    def applied_to(self, text: str, start: int = 0) -> str:
        """`text` begins at the offset `start` of the cell."""
        for begin, end, new in sorted(self.changes, reverse=True):
            text = text[: begin - start] + new + text[end - start :]
        return text


class EditableCell:
    """`units` are the cell's definitions that the answer `name` uses, in order. Raises SyntaxError as Python would."""

    def __init__(self, text: str, name: str) -> None:
        self.text, self.name = text, name
        try:
            self.python, self.tree = text, ast.parse(text)
        except SyntaxError:
            self.python = MAGIC.sub(r"\1#", text)
            self.tree = ast.parse(self.python)
        self._lines = text.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self._lines)]
        self.parents = {child: node for node in ast.walk(self.tree) for child in ast.iter_child_nodes(node)}
        self.units = _used_definitions(self.tree, name)

    @property
    def function(self) -> ast.FunctionDef | None:
        """The answer's own `def`, unless it is a lambda."""
        return next((unit for unit in self.units if isinstance(unit, ast.FunctionDef) and unit.name == self.name), None)

    def span(self, node: Any) -> tuple[int, int]:
        return self._offset(node.lineno, node.col_offset), self._offset(node.end_lineno, node.end_col_offset)

    def _offset(self, line: int, column: int) -> int:
        text = self._lines[line - 1]  # `ast` counts bytes
        return self._starts[line - 1] + (column if text.isascii() else len(text.encode()[:column].decode()))

    def rows(self, first: ast.stmt, last: ast.stmt | None = None) -> tuple[int, int]:
        """The span of whole lines, without the last line's end."""
        top = min(node.lineno for node in (first, *getattr(first, "decorator_list", ())))
        return self._starts[top - 1], self._starts[(last or first).end_lineno or top] - 1

    def source(self, node: ast.AST) -> str:
        return self.text[slice(*self.span(node))]

    def atom(self, node: ast.AST) -> str:
        """The source, in parentheses if an operator beside it could tear it apart."""
        text = self.source(node)
        is_closed = isinstance(node, ast.Tuple | ast.GeneratorExp) and text[0] + text[-1] == "()"
        return text if isinstance(node, ATOMS) or is_closed else f"({text})"

    def indent(self, statement: ast.stmt) -> str | None:
        """None if the statement does not start its line."""
        before = self.text[self._starts[statement.lineno - 1] : self.span(statement)[0]]
        return None if before.strip() else before

    def block_of(self, statement: ast.stmt) -> list[ast.stmt]:
        blocks = (getattr(self.parents[statement], field, []) for field in ("body", "orelse", "finalbody"))
        return next(block for block in blocks if statement in block)

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            yield (node := self.parents[node])

    def names_at(self, node: ast.AST) -> list[str]:
        """The local variables that `node` can see, the innermost first."""
        scopes = (scope for scope in self.ancestors(node) if isinstance(scope, SCOPES))
        return list(dict.fromkeys(name for scope in scopes for name in bound_in(scope)))

    def replace(self, weight: int, node: ast.AST, text: str) -> Edit:
        return Edit(weight, ((*self.span(node), text),))

    def replace_loosely(self, weight: int, node: ast.AST, text: str) -> Edit:
        """For a `text` with an operator in it, which may need parentheses where `node` needed none."""
        parent, (start, end) = self.parents[node], self.span(node)
        is_operand = isinstance(parent, ast.BinOp | ast.UnaryOp | ast.Attribute | ast.Starred)
        is_tight = is_operand or (isinstance(parent, ast.Subscript) and parent.value is node)
        is_term = isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Add) and " if " not in text
        has_brackets = self.text[start - 1 : start] + self.text[end : end + 1] == "()"
        return self.replace(weight, node, f"({text})" if is_tight and not (is_term or has_brackets) else text)

    def insert(self, weight: int, beside: ast.stmt, text: str, *, after: bool = False) -> Edit:
        """New lines, indented as `beside` is."""
        lines, (start, end) = indented(text, self.indent(beside) or ""), self.rows(beside)
        return Edit(weight, ((end, end, f"\n{lines}") if after else (start, start, f"{lines}\n"),))


def indented(text: str, indent: str) -> str:
    return "\n".join(indent + (line.replace("    ", "\t") if "\t" in indent else line) for line in text.split("\n"))


def renamed(code: str, names: dict[str, str]) -> str:
    """Variables only: no attribute, keyword or string."""
    return re.sub(r"""(?<![.\w'"])\w+(?![\w='"])""", lambda word: names.get(word[0], word[0]), code)


def first_statement(function: ast.FunctionDef) -> ast.stmt:
    """After the docstring, if anything follows that."""
    return function.body[ast.get_docstring(function) is not None and len(function.body) > 1]


def bound_in(scope: ast.AST) -> list[str]:
    names, pending = [], list(ast.iter_child_nodes(scope))
    for node in pending:
        if isinstance(node, ast.arg | ast.FunctionDef):
            names.append(node.arg if isinstance(node, ast.arg) else node.name)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.append(node.id)
        if not isinstance(node, SCOPES):
            pending += ast.iter_child_nodes(node)
    return list(dict.fromkeys(names))


def _defined_name(statement: ast.stmt) -> str | None:
    """Of a statement that is safe and quick to run again."""
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return statement.name
    match statement:
        case ast.Assign(targets=[ast.Name(name)], value=value):
            is_literal = not any(isinstance(node, ast.Call | ast.Name) for node in ast.walk(value))
            if is_literal or isinstance(value, ast.Lambda) or EMPTY_COLLECTIONS.fullmatch(ast.unparse(value)):
                return name
    return None


def _used_definitions(tree: ast.Module, name: str) -> list[ast.stmt]:
    latest = {defined: statement for statement in tree.body if (defined := _defined_name(statement))}
    used = [name] if name in latest else []
    for each in used:
        named = (node.id for node in ast.walk(latest[each]) if isinstance(node, ast.Name))
        used += [other for other in dict.fromkeys(named) if other in latest and other not in used]
    return sorted((latest[each] for each in used), key=lambda statement: statement.lineno)


def changed_lines(before: str, after: str) -> tuple[int, tuple[int, ...]]:
    """How many lines a diff touches, and their numbers in `before`. New lines count at the line above them."""
    size, numbers = 0, list[int]()
    matcher = SequenceMatcher(None, before.split("\n"), after.split("\n"), autojunk=False)
    for tag, start, end, new_start, new_end in matcher.get_opcodes():
        if tag != "equal":
            size += max(end - start, new_end - new_start)
            numbers += range(start + 1, end + 1) or [max(start, 1)]
    return size, tuple(dict.fromkeys(numbers))
