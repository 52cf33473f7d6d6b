"""Generic changes to one expression: the slips that people make in any exercise."""

import ast
import builtins
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import pairwise

from tensorkata_grader.repair.cell import Edit, EditableCell
from tensorkata_grader.repair.profile import ARRAYS, SEQUENCES, Profile

SIGNS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%", ast.MatMult: "@"},
    **{ast.Pow: "**", ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^", ast.And: "and", ast.Or: "or"},
    **{ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="},
    **{ast.In: "in", ast.NotIn: "not in", ast.Is: "is", ast.IsNot: "is not"},
}
OTHER_SIGNS = {
    **{"+": "- *", "-": "+", "*": "+ / @", "/": "// *", "//": "% / *", "%": "//", "@": "*", "**": "*", "^": "** +"},
    **{"&": "|", "|": "&", "and": "or", "or": "and", "is": "==", "is not": "!="},
    **{"<": "<= > >= != ==", "<=": "< >= > ==", ">": ">= < <= != ==", ">=": "> <= < =="},
    **{"==": "!= <= >= < > in", "!=": "== < >"},
}
OPPOSITES = {"in": "not in", "not in": "in", "is": "is not", "is not": "is"}
# What else may have been meant, by the kind of the value. `{0}` is the value as an atom, and `{1}` as it was written.
WRAPPERS = {
    "number": {
        1: ["{1} + 1", "{1} - 1"],
        2: ["-{0}", "int({1})", "abs({1})"],
        3: ["{0} * 2", "{0} / 2", "max({1}, 0)"],
    },
    "bool": {1: ["not {1}"]},
    "list": {2: ["{0}[::-1]", "{0}[1:]", "{0}[:-1]", "{0}[:]", "tuple({1})"], 3: ["sorted({1})", "{0}[0]", "{0}[-1]"]},
    "tuple": {2: ["{0}[::-1]", "{0}[1:]", "{0}[:-1]", "list({1})"], 3: ["sorted({1})", "{0}[0]", "{0}[-1]"]},
    "dict": {2: ["sorted({1})", "{0}.values()", "{0}.items()", "dict({1})"]},
    "str": {2: ["{0}.lower()", "{0}.strip()", "{0}[::-1]", "{0}.split()"], 3: ["int({1})", "{0}[1:]", "{0}[:-1]"]},
    "set": {2: ["list({1})", "sorted({1})"]},
    "iterable": {1: ["list({1})", "reversed({1})"], 2: ["tuple({1})"]},
    "array": {2: ["{0}.T", "{0}.copy()", "-{0}"], 3: ["{0}[:, None]", "{0}.sum()", "{0}.flatten()"]},
    "tensor": {
        2: ["{0}[:, None]", "{0}.T", "{0}.flatten()", "{0} + 1", "{0} - 1"],
        3: ["{0}[None]", "{0}[..., None]", "{0}.sqrt()", "{0} ** 2", "{0}.long()", "{0}.float()", "-{0}", "{0}[0]"],
    },
}
IMPORTABLE = {"math": "prod sqrt ceil floor", "functools": "reduce", "collections": "deque Counter defaultdict"}
IMPORTABLE |= {"itertools": "product accumulate", "copy": "deepcopy", "operator": ""}


def expression_edits(cell: EditableCell, profile: Profile, node: ast.expr, known: set[str]) -> Iterator[Edit]:
    """`known` are the global names."""
    parent = cell.parents[node]
    is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
    if isinstance(node, ast.Name):
        yield from _of_name(cell, profile, node, known)
    elif isinstance(node, ast.Constant):
        yield from _of_constant(cell, profile, node)
    elif isinstance(node, ast.Compare | ast.BinOp | ast.BoolOp):
        yield from _of_operation(cell, profile, node)
    elif isinstance(node, ast.Subscript):
        yield from _of_subscript(cell, profile, node)
    elif isinstance(node, ast.UnaryOp):
        yield cell.replace(1, node, cell.source(node.operand))
    elif isinstance(node, ast.IfExp):
        yield swapped(cell, 2, node.body, node.orelse)
        yield from (cell.replace(2, node, cell.atom(branch)) for branch in (node.body, node.orelse))
    elif isinstance(node, ast.List | ast.Tuple):
        yield from _of_display(cell, node)
    if is_read and getattr(parent, "func", None) is not node and not isinstance(node, ast.Slice | ast.Starred):
        yield from _wrapped(cell, profile, node)
    if is_read and getattr(parent, "test", None) is node:
        yield from _of_test(cell, profile, node)


def swapped(cell: EditableCell, weight: int, first: ast.AST, second: ast.AST) -> Edit:
    return Edit(weight, ((*cell.span(first), cell.source(second)), (*cell.span(second), cell.source(first))))


def other_signs(cell: EditableCell, left: ast.AST, operator: ast.AST, right: ast.AST) -> Iterator[Edit]:
    sign, start, end = SIGNS.get(type(operator), "?"), cell.span(left)[1], cell.span(right)[0]
    others = [*OTHER_SIGNS.get(sign, "").split(), *filter(None, [OPPOSITES.get(sign)])]
    for other in others if (at := cell.text.find(sign, start, end)) >= 0 else ():
        yield Edit(1, ((at, at + len(sign), f" {other} " if other == "in" and at == start else other),))


def sizes_at(profile: Profile, node: ast.AST) -> list[str]:
    return [f"len({name})" for name in profile.names_of(node, *SEQUENCES, *ARRAYS)]


def _of_name(cell: EditableCell, profile: Profile, node: ast.Name, known: set[str]) -> Iterator[Edit]:
    local = cell.names_at(node)
    if node.id not in (*local, *known) and not hasattr(builtins, node.id):
        close = get_close_matches(node.id, sorted({*local, *known, *dir(builtins)}), 3, 0.6)
        close += ["tk"] * (node.id == "torch") + [node.id.title()] * (node.id in ("true", "false", "none"))
        uses = [other for other in cell.parents if isinstance(other, ast.Name) and other.id == node.id]
        yield from (Edit(1, tuple((*cell.span(use), name) for use in uses)) for name in (*close, *local))
        statement = next(step for step in cell.ancestors(node) if cell.parents.get(cell.parents[step]) is cell.tree)
        for module, names in IMPORTABLE.items() if isinstance(statement, ast.stmt) else ():
            if node.id in (module, *names.split()):
                line = f"import {module}" if node.id == module else f"from {module} import {node.id}"
                yield cell.insert(1, statement, line)  # type: ignore[arg-type]
    elif node.id not in local:
        return
    kinds = profile.kinds[node] or profile.variables[node.id]
    kinds = kinds | SEQUENCES if kinds & SEQUENCES else kinds
    counters = {
        it.target.id for it in cell.ancestors(node) if isinstance(it, ast.For) and isinstance(it.target, ast.Name)
    }
    for name in local if isinstance(node.ctx, ast.Load) else [name for name in local if name not in counters]:
        is_alike = not kinds or not profile.variables[name] or kinds & profile.variables[name]
        if name != node.id and (is_alike or isinstance(node.ctx, ast.Load)):
            yield cell.replace(1 if is_alike else 3, node, name)
    if isinstance(node.ctx, ast.Load) and profile.could_be(node, "number"):
        yield from (cell.replace(2, node, text) for text in ("0", "1", "-1", *sizes_at(profile, node)))
        yield from (cell.replace(3, node, f"{name}[{node.id}]") for name in profile.names_of(node, "list", "tuple"))


def _of_constant(cell: EditableCell, profile: Profile, node: ast.Constant) -> Iterator[Edit]:
    value, is_returned = node.value, isinstance(cell.parents[node], ast.Return)
    if isinstance(value, bool):
        yield cell.replace(1, node, str(not value))
    elif isinstance(value, int | float):
        others = dict.fromkeys((value + 1, value - 1, type(value)(0), type(value)(1), -value))
        yield from (cell.replace(1, node, repr(other)) for other in others if other != value)
        names = (*profile.names_of(node, "number", "tensor"), *sizes_at(profile, node), "-1", "None")
        yield from (cell.replace(2, node, name) for name in names)
        if isinstance(cell.parents[node], ast.Assign):
            firsts = (f"{name}[0]" for name in profile.names_of(node, "list", "tuple"))
            yield from (cell.replace(2, node, text) for text in (*firsts, 'float("inf")', 'float("-inf")'))
    elif value is None or is_returned:
        yield from (cell.replace(2, node, text) for text in ("0", "1", "[]", "()", "False", "True"))
    elif isinstance(value, str):
        strings = (other for other in cell.parents if isinstance(other, ast.Constant) and isinstance(other.value, str))
        yield from (cell.replace(2, node, text) for text in dict.fromkeys(map(cell.source, strings)) if len(text) < 20)


def _of_operation(cell: EditableCell, profile: Profile, node: ast.Compare | ast.BinOp | ast.BoolOp) -> Iterator[Edit]:
    operators: list[ast.AST]
    if isinstance(node, ast.Compare):
        operands, operators = [node.left, *node.comparators], list(node.ops)
    else:
        operands = node.values if isinstance(node, ast.BoolOp) else [node.left, node.right]
        operators = [node.op] * (len(operands) - 1)
    for (left, right), operator in zip(pairwise(operands), operators, strict=True):
        yield from other_signs(cell, left, operator, right)
        is_arithmetic = isinstance(operator, ast.Add | ast.Mult) and profile.is_a(node, "number")
        if not (is_arithmetic or isinstance(operator, ast.Eq | ast.NotEq | ast.Lt | ast.LtE | ast.Gt | ast.GtE)):
            yield swapped(cell, 1, left, right)
    if not isinstance(node, ast.Compare):
        yield from (cell.replace(1, node, cell.source(operand)) for operand in operands)
    if isinstance(node, ast.BoolOp) and len(operands) == 2:
        sign = "&" if isinstance(node.op, ast.And) else "|"
        yield cell.replace(2, node, f"{cell.atom(operands[0])} {sign} {cell.atom(operands[1])}")
    match node:
        case ast.Compare(left, [ast.Eq() | ast.Is() | ast.NotEq() as sign_node], [right]):
            if ast.unparse(right) in ("[]", "()", "None", "False", "{}", "0", "''"):
                test = "!= 0" if isinstance(sign_node, ast.NotEq) else "== 0"
                yield cell.replace(1, node, f"len({cell.source(left)}) {test}")
        case ast.Compare(left, [first, second], [middle, right]):
            halves = zip((left, middle), (first, second), (middle, right), strict=True)
            parts = [f"({cell.source(a)} {SIGNS[type(sign)]} {cell.source(b)})" for a, sign, b in halves]
            yield cell.replace(2, node, " & ".join(parts))
        case ast.BinOp(ast.BinOp(a, inner, b), outer, c) if type(inner) in SIGNS and type(outer) in SIGNS:
            grouped = f"({cell.atom(b)} {SIGNS[type(outer)]} {cell.atom(c)})"
            yield cell.replace(2, node, f"{cell.atom(a)} {SIGNS[type(inner)]} {grouped}")
        case ast.BinOp(a, outer, ast.BinOp(b, inner, c)) if type(inner) in SIGNS and type(outer) in SIGNS:
            grouped = f"({cell.source(a)} {SIGNS[type(outer)]} {cell.atom(b)})"
            yield cell.replace(2, node, f"{grouped} {SIGNS[type(inner)]} {cell.atom(c)}")


def _of_subscript(cell: EditableCell, profile: Profile, node: ast.Subscript) -> Iterator[Edit]:
    owner, key = cell.atom(node.value), node.slice
    yield cell.replace(2, node, owner)
    if isinstance(key, ast.Slice):
        written = [cell.source(part) if part else "" for part in (key.lower, key.upper, key.step)]
        yield cell.replace(2, key, f"{written[1]}:{written[0]}")
        for at, old in enumerate(written):
            for new in [""] if old else ["-1"] if at == 2 else ["1", "-1", *profile.names_of(node, "number")]:
                yield cell.replace(2, key, ":".join([*written[:at], new, *written[at + 1 :]]).removesuffix(":"))
    elif profile.is_a(node.value, "function"):
        yield cell.replace(1, node, f"{owner}({cell.source(key)})")
    elif profile.is_a(node.value, "dict"):
        yield cell.replace(2, node, f"{owner}.get({cell.source(key)}, 0)")
    elif not isinstance(key, ast.Tuple):
        index = cell.source(key)
        yield from (cell.replace(2, key, text) for text in (f"{index}:", f":{index}"))
        yield cell.replace_loosely(2, node, index)


def _of_display(cell: EditableCell, node: ast.List | ast.Tuple) -> Iterator[Edit]:
    yield from (swapped(cell, 1, first, second) for first, second in pairwise(node.elts))
    if not isinstance(node.ctx, ast.Load) or any(isinstance(item, ast.Slice) for item in node.elts):
        return
    items = [cell.source(item) for item in node.elts]
    as_tuple = f"({', '.join(items)}{',' * (len(items) == 1)})"
    yield cell.replace(2, node, as_tuple if isinstance(node, ast.List) else f"[{', '.join(items)}]")
    if len(items) == 1:
        yield from (cell.replace(2, node, text) for text in (cell.atom(node.elts[0]), "[]"))
    elif not items:
        yield from (cell.replace(2, node, text) for text in ("0", "[0]", "[1]", "{}"))
        yield from (cell.replace(3, node, f"[{name}]") for name in cell.names_at(node))


def _wrapped(cell: EditableCell, profile: Profile, node: ast.expr) -> Iterator[Edit]:
    parent, forms = cell.parents[node], (cell.atom(node), cell.source(node))
    if isinstance(node, ast.Constant) or isinstance(parent, ast.Expr):
        return
    is_returned = isinstance(parent, ast.Return)
    for kind in sorted(profile.kinds[node] & WRAPPERS.keys()):
        for weight, patterns in WRAPPERS[kind].items():
            for pattern in patterns:
                edit = cell.replace_loosely if " " in pattern.partition("(")[0].partition("[")[0] else cell.replace
                yield edit(max(weight - is_returned, 1), node, pattern.format(*forms))
    if isinstance(parent, ast.AugAssign | ast.BinOp | ast.Return):
        yield from (cell.replace(2, node, text) for text in (f"[{forms[1]}]", f"({forms[1]},)"))
    if profile.is_a(node, *SEQUENCES):
        yield cell.replace(2, node, f"len({forms[1]})")
        if is_returned:
            counts = profile.names_of(node, "number")
            yield from (cell.replace(2, node, f"{forms[0]}[:{name}]") for name in counts)
    if profile.is_a(node, "function") and not isinstance(node, ast.Lambda):
        yield cell.replace(1, node, f"{forms[0]}()")
    is_whole = isinstance(parent, ast.Return | ast.Assign | ast.AugAssign)
    if profile.is_a(node, "number", *ARRAYS):
        for name in profile.names_of(node, "number", *ARRAYS) if is_whole else ():
            yield cell.replace_loosely(2, node, f"{forms[1]} + {name}")
            yield from (cell.replace_loosely(3, node, f"{forms[0]} {sign} {name}") for sign in "*-/")
    if isinstance(node, ast.Subscript | ast.Call | ast.Attribute) and profile.kinds[node]:
        yield from (cell.replace(2, node, name) for name in profile.names_of(node, *profile.kinds[node]))
    if is_returned and not isinstance(node, ast.Name):
        yield from (cell.replace(2, node, text) for text in (*cell.names_at(node), *sizes_at(profile, node), "0"))


def _of_test(cell: EditableCell, profile: Profile, test: ast.expr) -> Iterator[Edit]:
    text = f"({cell.source(test)})" if isinstance(test, ast.BoolOp | ast.IfExp) else cell.source(test)
    if not profile.is_a(test, "bool"):
        yield from (cell.replace(1, test, new) for new in (f"not {text}", f"{text} is not None"))
    match test:
        case ast.UnaryOp(ast.Not(), operand):
            yield cell.replace(1, test, f"{cell.source(operand)} is None")
    for name in profile.names_of(test, *SEQUENCES):
        yield cell.replace(2, test, f"not {name} or {cell.source(test)}")
        yield cell.replace(2, test, f"{name} and {text}")
    numbers = (part for part in ast.walk(test) if isinstance(part, ast.Name | ast.Subscript))
    for name in dict.fromkeys(
        [*profile.names_of(test, "number"), *(cell.source(it) for it in numbers if profile.is_a(it, "number"))]
    ):
        for number in (0, 1):
            yield cell.replace(3, test, f"{name} == {number} or {cell.source(test)}")
            yield cell.replace(3, test, f"{name} != {number} and {text}")
