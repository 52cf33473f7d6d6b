"""What one top-level statement does to a notebook's names, as far as reading it can tell."""

import ast
from dataclasses import dataclass, field

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
MAX_ARGUMENTS = 100
# These can change what any other statement does without naming anything that it uses.
FAR_REACHING_NAMES = {"exec", "globals", "setrecursionlimit"}
FAR_REACHING_ATTRIBUTES = {"setrecursionlimit", "seterr", "run_cell_magic"}


@dataclass
class Names:
    """The global names in a piece of code.

    binds   given a value
    reads   used, at once or when a function that it defines is called
    calls   those of `reads` that are called
    alters  changed in place, as by `name.attribute = ...`, or declared `global` in a function
    """

    binds: set[str] = field(default_factory=set)
    reads: set[str] = field(default_factory=set)
    calls: set[str] = field(default_factory=set)
    alters: set[str] = field(default_factory=set)
    declared_global: set[str] = field(default_factory=set)
    far_reaching: bool = False


@dataclass(frozen=True)
class Statement:
    """`shape` is the same for statements that differ only in comments, spacing and a docstring."""

    names: Names
    shape: str
    is_definition: bool
    is_import: bool
    is_blank: bool
    is_unfinished: bool
    argument_counts: range


def describe(node: ast.stmt) -> Statement:
    names = Names()
    _visit(node, names)
    names.far_reaching |= bool(names.reads & FAR_REACHING_NAMES)
    if isinstance(node, DEFINITIONS) and ast.get_docstring(node) is not None:
        node.body = node.body[1:] or [ast.Pass()]
    value = node.value if isinstance(node, ast.Assign | ast.AnnAssign) else None
    return Statement(
        names,
        ast.dump(node),
        is_definition=isinstance(node, DEFINITIONS) or isinstance(value, ast.Lambda),
        is_import=isinstance(node, ast.Import | ast.ImportFrom),
        is_blank=all(map(_does_nothing, node.body)) if isinstance(node, DEFINITIONS) else _is_nothing(value),
        argument_counts=_argument_counts(value or node),
        is_unfinished=isinstance(node, DEFINITIONS) and not isinstance(node.body[-1], ast.Return | ast.Raise),
    )


def _argument_counts(node: ast.AST) -> range:
    """How many arguments the function takes. Any number, unless it is plainly a function."""
    if not isinstance(node, FUNCTIONS) or getattr(node, "decorator_list", None) or node.args.vararg:
        return range(MAX_ARGUMENTS)
    count = len(node.args.posonlyargs + node.args.args)
    return range(count - len(node.args.defaults), count + 1)


def _does_nothing(node: ast.stmt) -> bool:
    if isinstance(node, ast.Raise):
        raised = node.exc.func if isinstance(node.exc, ast.Call) else node.exc
        return isinstance(raised, ast.Name) and raised.id == "NotImplementedError"
    return isinstance(node, ast.Pass) or (isinstance(node, ast.Expr) and _is_nothing(node.value))


def _is_nothing(node: ast.expr | None) -> bool:
    return isinstance(node, ast.Constant) and (node.value is ... or node.value is None)


def _visit(node: ast.AST, names: Names) -> None:
    match node:
        case ast.Name(name, ast.Store()):
            names.binds.add(name)
        case ast.Name(name, ast.Load()):
            names.reads.add(name)
        case ast.Import() | ast.ImportFrom():
            names.binds.update(alias.asname or alias.name.partition(".")[0] for alias in node.names)
            names.far_reaching |= "*" in names.binds or getattr(node, "module", None) == "__future__"
        case ast.Global(declared):
            names.declared_global.update(declared)
        case ast.AnnAssign(value=None):
            _visit(node.annotation, names)
        case _ if isinstance(node, (*FUNCTIONS, ast.ClassDef, *COMPREHENSIONS)):
            _visit_scope(node, names)
        case _:
            _note_effects(node, names)
            for child in ast.iter_child_nodes(node):
                _visit(child, names)


def _note_effects(node: ast.AST, names: Names) -> None:
    match node:
        case ast.Attribute(ctx=ast.Store() | ast.Del()) | ast.Subscript(ctx=ast.Store() | ast.Del()):
            names.alters |= _root(node)
        case ast.Attribute(attr=attribute):
            names.far_reaching |= attribute in FAR_REACHING_ATTRIBUTES
        case ast.Call(ast.Name("setattr"), [target, *_]):
            names.alters |= _root(target)
        case ast.Call(ast.Name(name)):
            names.calls.add(name)
        case ast.AugAssign(ast.Name(name)):
            names.reads.add(name)
        case ast.MatchAs(name=str(name)) | ast.MatchStar(name=str(name)) | ast.ExceptHandler(name=str(name)):
            names.binds.add(name)


def _visit_scope(node: ast.AST, names: Names) -> None:
    inner = Names()
    outside: list[ast.AST] = []
    if isinstance(node, DEFINITIONS):
        names.binds.add(node.name)
        outside += node.decorator_list
        for decorator in node.decorator_list:  # as in `@helper.register`
            names.alters |= _root(decorator)
    if isinstance(node, FUNCTIONS):
        outside += [node.args, *filter(None, [getattr(node, "returns", None)])]
        inner.binds.update(child.arg for child in ast.iter_child_nodes(node.args) if isinstance(child, ast.arg))
    if isinstance(node, COMPREHENSIONS):
        outside.append(node.generators[0].iter)
    for child in outside:
        _visit(child, names)
    for child in ast.iter_child_nodes(node):
        if child not in outside:
            _visit(child, inner)
    # A class's names hide nothing from its methods.
    local = set() if isinstance(node, ast.ClassDef) else inner.binds - inner.declared_global
    names.reads |= inner.reads - local
    names.calls |= inner.calls - local
    names.alters |= (inner.alters - local) | inner.declared_global
    names.far_reaching |= inner.far_reaching


def _root(node: ast.AST) -> set[str]:
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return {node.id} if isinstance(node, ast.Name) else set()
