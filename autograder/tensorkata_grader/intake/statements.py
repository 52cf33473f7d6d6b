"""Which of a notebook's names one top-level statement mentions. Repairs go by this; Run All needs none of it."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
MAX_ARGUMENTS = 100


@dataclass(frozen=True)
class Statement:
    """One top-level statement.

    binds   the names that it gives a value
    reads   those that it uses, at once or when a function that it defines is called
    calls   those of `reads` that it calls
    alters  those that it assigns into, as by `name[0] = ...`
    inner   those of `reads` that may rather be its own: a comprehension's variable, or a function inside a function
    shape   the same for statements that differ only in comments, spacing and a docstring
    """

    binds: set[str]
    reads: set[str]
    calls: set[str]
    alters: set[str]
    inner: set[str]
    shape: str
    is_definition: bool
    is_import: bool
    is_blank: bool
    is_unfinished: bool
    argument_counts: range


def describe(node: ast.stmt) -> Statement:
    reads, calls, alters, local = (set[str]() for _ in range(4))
    for inner in ast.walk(node):
        match inner:
            case ast.Name(name, ast.Load()) | ast.AugAssign(ast.Name(name)):
                reads.add(name)
            case ast.Name(name) | ast.arg(name):
                local.add(name)
            case ast.Call(ast.Name(name)):
                calls.add(name)
            case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
                alters |= _root(inner)
    if isinstance(node, DEFINITIONS):
        outside = [*node.decorator_list, *(node.args.defaults if isinstance(node, FUNCTIONS) else node.body)]
        local -= {inner.id for part in outside for inner in ast.walk(part) if isinstance(inner, ast.Name)}
        if ast.get_docstring(node) is not None:
            node.body = node.body[1:] or [ast.Pass()]
    else:
        local.clear()
    value = node.value if isinstance(node, ast.Assign | ast.AnnAssign) else None
    return Statement(
        set(_bound_by(node)),
        reads - local,
        calls - local,
        alters - local,
        _inner_names(node),
        ast.dump(node),
        is_definition=isinstance(node, DEFINITIONS) or isinstance(value, ast.Lambda),
        is_import=isinstance(node, IMPORTS),
        is_blank=all(map(_does_nothing, node.body)) if isinstance(node, DEFINITIONS) else _is_nothing(value),
        is_unfinished=isinstance(node, DEFINITIONS) and not isinstance(node.body[-1], ast.Return | ast.Raise),
        argument_counts=_argument_counts(value or node),
    )


def _bound_by(node: ast.AST) -> Iterator[str]:
    if isinstance(node, DEFINITIONS):
        yield node.name
    elif isinstance(node, IMPORTS):
        yield from (alias.asname or alias.name.partition(".")[0] for alias in node.names)
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    elif not isinstance(node, ast.Lambda | ast.comprehension) and getattr(node, "value", True) is not None:
        for child in ast.iter_child_nodes(node):
            yield from _bound_by(child)


def _inner_names(node: ast.stmt) -> set[str]:
    names: set[str] = set()
    for inner in ast.walk(node):
        if isinstance(inner, ast.comprehension):
            names.update(_bound_by(inner.target))
        elif isinstance(inner, ast.Lambda):
            names.update(argument.arg for argument in inner.args.args)
        elif isinstance(inner, ast.FunctionDef):
            names.update(
                name for part in inner.body if isinstance(part, DEFINITIONS + IMPORTS) for name in _bound_by(part)
            )
    return names


def _root(node: ast.AST) -> set[str]:
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return {node.id} if isinstance(node, ast.Name) else set()


def _argument_counts(node: ast.AST) -> range:
    """How many arguments the function takes. Any number, unless it is plainly a function."""
    if not isinstance(node, FUNCTIONS) or getattr(node, "decorator_list", None) or node.args.vararg:
        return range(MAX_ARGUMENTS)
    count = len(node.args.posonlyargs + node.args.args)
    return range(count - len(node.args.defaults), count + 1)


def _does_nothing(node: ast.stmt) -> bool:
    if isinstance(node, ast.FunctionDef):  # a method
        return all(map(_does_nothing, node.body[ast.get_docstring(node) is not None :]))
    if isinstance(node, ast.Raise):
        raised = node.exc.func if isinstance(node.exc, ast.Call) else node.exc
        return isinstance(raised, ast.Name) and raised.id == "NotImplementedError"
    return isinstance(node, ast.Pass) or (isinstance(node, ast.Expr) and _is_nothing(node.value))


def _is_nothing(node: ast.expr | None) -> bool:
    return isinstance(node, ast.Constant) and (node.value is ... or node.value is None)
