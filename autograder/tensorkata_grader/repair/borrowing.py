"""Pieces of a right answer, renamed to the learner's variables and put in the place of theirs."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from copy import deepcopy
from itertools import islice, product

from tensorkata_grader.repair.cell import (
    ATOMS,
    SCOPES,
    Edit,
    EditableCell,
    bound_in,
    first_statement,
    indented,
    renamed,
)
from tensorkata_grader.repair.profile import SEQUENCES, Profile

MOST_EDITS = 900
MOST_RENAMINGS = 4
LONGEST_PIECE = 100
TOKEN = re.compile(r"\w+|[^\w\s(),]+")


class Lender:
    """A right answer that has been profiled on the same cases as the learner's."""

    def __init__(self, cell: EditableCell, profile: Profile) -> None:
        self._cell, self._profile = cell, profile
        self._function = cell.function or cell.units[-1]
        nodes = list(ast.walk(self._function))[1:]
        self._locals = {
            name for node in (self._function, *nodes) if isinstance(node, SCOPES) for name in bound_in(node)
        }
        stores = Counter(node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
        stores.update(node.arg for node in nodes if isinstance(node, ast.arg))
        self._values = dict(pair for node in nodes for pair in _definitions(node) if stores[pair[0]] == 1)
        self._expressions = [node for node in nodes if isinstance(node, ast.expr) and profile.kinds[node]]
        self._statements = [
            node for node in nodes if isinstance(node, ast.stmt) and (node.end_lineno or 0) - node.lineno < 3
        ]
        self._conditions = [node.test for node in nodes if isinstance(node, ast.If | ast.IfExp)]

    def edits(self, cell: EditableCell, profile: Profile, reached: list[ast.AST]) -> list[Edit]:
        """The most alike first, since those keep most of what the learner wrote."""
        function = cell.function or cell.units[-1]
        self._theirs = dict(zip(_parameters(self._function), _parameters(function), strict=False))
        self._renamed: dict[tuple[ast.AST, tuple[str, ...]], list[str]] = {}
        scored = [pair for node in reached for pair in self._at(cell, profile, node)]
        edits = [edit for _likeness, edit in sorted(scored, key=lambda pair: -pair[0])[:MOST_EDITS]]
        return [*edits, *self._whole_body(cell, function)]

    def _whole_body(self, cell: EditableCell, function: ast.stmt) -> Iterator[Edit]:
        """For an answer that is no longer than a change may be."""
        if isinstance(function, ast.FunctionDef) and isinstance(self._function, ast.FunctionDef):
            first, last = first_statement(function), function.body[-1]
            text = "\n".join(map(_written, self._function.body))
            yield Edit(2, ((*cell.rows(first, last), indented(renamed(text, self._theirs), cell.indent(first) or "")),))

    def _at(self, cell: EditableCell, profile: Profile, node: ast.AST) -> Iterator[tuple[float, Edit]]:
        names, written = tuple(cell.names_at(node)), cell.source(node)
        if isinstance(node, ast.expr) and isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
            parent = cell.parents[node]
            is_whole = isinstance(parent, ast.stmt) and not isinstance(parent, ast.Expr)
            kinds = _widened(profile.kinds[node])
            for piece in self._expressions if not isinstance(node, ast.Slice | ast.Starred) else ():
                is_result = isinstance(parent, ast.Return) and isinstance(self._cell.parents[piece], ast.Return)
                if is_result or kinds & self._profile.kinds[piece] or (is_whole and not kinds):
                    for text in self._versions(piece, names, profile):
                        replace = cell.replace if isinstance(piece, ATOMS[1:]) else cell.replace_loosely
                        yield _likeness(written, text) + 0.3 * is_whole + 0.3 * is_result, replace(2, node, text)
            for piece in self._conditions if getattr(parent, "test", None) is node else ():
                for text, joint in product(self._versions(piece, names, profile), ("and", "or")):
                    yield 0.5, cell.replace(2, node, f"{text} {joint} {written}")
        elif isinstance(node, ast.stmt) and (indent := cell.indent(node)) is not None:
            is_short = (node.end_lineno or 0) - node.lineno < 3
            for statement in self._statements:
                for text in self._versions(statement, names, profile):
                    if is_short and isinstance(node, ast.Return) >= isinstance(statement, ast.Return):
                        edit = Edit(2, ((*cell.rows(node), indented(text, indent)),))
                        yield _likeness(written, text) + 0.2 * (type(node) is type(statement)), edit
                    if not isinstance(statement, ast.Return):
                        yield 0.6 if isinstance(statement, ast.If) else 0.4, cell.insert(2, node, text)
                    if node is cell.block_of(node)[-1] and not isinstance(node, ast.Return):
                        yield 0.4, cell.insert(2, node, text, after=True)

    def _versions(self, piece: ast.AST, names: tuple[str, ...], profile: Profile) -> list[str]:
        """As it stands and with its variables' definitions written out, under each likely renaming."""
        if (piece, names) not in self._renamed:
            forms = {_written(form): form for form in (piece, _Inliner(self._values).visit(deepcopy(piece)))}
            texts = (text for form in forms.items() for text in self._renamings(*form, names, profile))
            self._renamed[piece, names] = [text for text in dict.fromkeys(texts) if _is_short(text)]
        return self._renamed[piece, names]

    def _renamings(self, text: str, piece: ast.AST, names: tuple[str, ...], profile: Profile) -> Iterator[str]:
        inner = {name for node in ast.walk(piece) if isinstance(node, SCOPES) for name in bound_in(node)}
        inner |= {n.id for loop in ast.walk(piece) if isinstance(loop, ast.For) for n in _names(loop.target)}
        free = list(dict.fromkeys(node.id for node in _names(piece) if node.id in self._locals - inner))
        options = [self._counterparts(name, names, profile) for name in free]
        distinct = (choice for choice in islice(product(*options), 60) if len(set(choice)) == len(choice))
        for choice in islice(distinct, MOST_RENAMINGS):
            yield renamed(text, dict(zip(free, choice, strict=True)))

    def _counterparts(self, name: str, names: tuple[str, ...], profile: Profile) -> list[str]:
        if name in self._theirs:
            return [self._theirs[name]]
        kinds, values = _widened(self._profile.variables[name]), self._profile.values[name]
        alike = [it for it in names if it not in self._theirs.values() and kinds & (profile.variables[it] or kinds)]

        def agreement(other: str) -> float:
            return (
                len(values & profile.values[other]) / (len(values | profile.values[other]) or 1) + (other == name) / 2
            )

        return sorted(alike, key=agreement, reverse=True)[:3]


class _Inliner(ast.NodeTransformer):
    def __init__(self, values: dict[str, ast.expr]) -> None:
        self._values = values

    def visit_Name(self, node: ast.Name) -> ast.AST:
        is_known = isinstance(node.ctx, ast.Load) and node.id in self._values
        return self.visit(deepcopy(self._values[node.id])) if is_known else node


def _definitions(node: ast.AST) -> Iterator[tuple[str, ast.expr]]:
    """Of variables that only name a value. A list that is filled later is more than that."""
    match node:
        case ast.Assign([ast.Name(name)], value) if not isinstance(value, ast.List | ast.Dict | ast.Constant):
            yield name, value
        case ast.Assign([ast.Tuple(targets)], ast.Attribute() | ast.Call() | ast.Name() as value):
            named = ((at, item.id) for at, item in enumerate(targets) if isinstance(item, ast.Name))
            yield from ((name, ast.Subscript(value, ast.Constant(at), ast.Load())) for at, name in named)


def _written(piece: ast.AST) -> str:
    """Without the second pair of parentheses that `ast` puts around a call's only argument."""
    text = ast.unparse(piece)
    for inner in [ast.unparse(node) for node in ast.walk(piece) if isinstance(node, ast.GeneratorExp)]:
        text = text.replace(f"({inner})", inner)
    return text


def _names(node: ast.AST) -> list[ast.Name]:
    return [part for part in ast.walk(node) if isinstance(part, ast.Name)]


def _parameters(function: ast.AST) -> list[str]:
    signature = getattr(function, "args", None)
    return [node.arg for node in ast.walk(signature) if isinstance(node, ast.arg)] if signature else []


def _widened(kinds: set[str]) -> set[str]:
    return kinds | SEQUENCES | {"iterable"} if kinds & {*SEQUENCES, "iterable"} else kinds


def _is_short(text: str) -> bool:
    return all(len(line) <= LONGEST_PIECE for line in text.split("\n"))


def _likeness(first: str, second: str) -> float:
    ours, theirs = set(TOKEN.findall(first)), set(TOKEN.findall(second))
    is_trifle = max(len(ours), len(theirs)) < 3
    return len(ours & theirs) / (len(ours | theirs) or 1) - 0.3 * is_trifle


def discards_work(before: EditableCell, after: EditableCell) -> bool:
    """Whether a change leaves more than one of the learner's lines with no bearing on the result."""
    return _idle_lines(after) > _idle_lines(before) + 1 or _loops_cut_short(after) > _loops_cut_short(before)


def _loops_cut_short(cell: EditableCell) -> int:
    return sum(
        isinstance(node, ast.Return) and isinstance(up, ast.For | ast.While) for node, up in cell.parents.items()
    )


def _idle_lines(cell: EditableCell) -> int:
    idle = 0
    for function in (unit for unit in cell.units if isinstance(unit, ast.FunctionDef)):
        needed: set[str] = set()
        ends = [at for at, statement in enumerate(function.body) if isinstance(statement, ast.Return)]
        for at, statement in reversed(list(enumerate(function.body))):
            nodes = list(ast.walk(statement))
            written = {_root(node) for node in nodes if _is_written(node, cell)} | {getattr(statement, "name", "")}
            leaves = any(isinstance(node, ast.Return | ast.Raise) for node in nodes)
            if not ends or (at <= ends[0] and ((leaves and not hasattr(statement, "name")) or written & needed)):
                needed |= {node.id for node in _names(statement)}
            else:
                idle += (statement.end_lineno or 0) - statement.lineno + 1
    return idle


def _is_written(node: ast.AST, cell: EditableCell) -> bool:
    is_method_statement = isinstance(node, ast.Call) and isinstance(cell.parents[node], ast.Expr)
    return is_method_statement or isinstance(getattr(node, "ctx", None), ast.Store)


def _root(node: ast.AST) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return getattr(node, "id", "?")
