"""Generic changes to statements: one that is missing, needless, of the wrong kind or in the wrong place."""

import ast
from collections.abc import Iterator

from tensorkata_grader.repair.cell import Edit, EditableCell, bound_in
from tensorkata_grader.repair.expression_edits import SIGNS, other_signs, sizes_at, swapped
from tensorkata_grader.repair.profile import Profile

LOOPS = (ast.For, ast.While)
COPIES = {"list": "list({})", "tuple": "list({})", "dict": "dict({})", "array": "{}.copy()", "tensor": "{}.clone()"}


def statement_edits(cell: EditableCell, profile: Profile, statement: ast.stmt) -> Iterator[Edit]:
    yield from _rewritten(cell, profile, statement)
    if (indent := cell.indent(statement)) is None:
        return
    block, (start, end) = cell.block_of(statement), cell.rows(statement)
    is_short = (statement.end_lineno or 0) - statement.lineno < 3
    if is_short and len(block) > 1:
        yield Edit(1, ((start - 1, end, ""),))
    elif is_short and not isinstance(statement, ast.Pass):
        yield cell.replace(2, statement, "pass")
    if is_short:
        yield from _moved(cell, statement, block, indent)
    if statement is block[-1] and not isinstance(statement, ast.Return | ast.Raise | ast.Break | ast.Continue):
        if any(isinstance(outer, LOOPS) for outer in cell.ancestors(statement)):
            yield from (cell.insert(2, statement, word, after=True) for word in ("break", "continue"))
        is_outermost = isinstance(cell.parents[statement], ast.FunctionDef)
        for value in _results(cell, profile, statement):
            yield cell.insert(1 if is_outermost else 2, statement, f"return {value}", after=True)
    if isinstance(statement, ast.While):
        for name in profile.names_of(statement, "number"):
            yield from (cell.insert(2, statement.body[-1], f"{name} {sign}= 1", after=True) for sign in "+-")
    if isinstance(statement, ast.For):
        yield from _skipped_rounds(cell, profile, statement)


def _results(cell: EditableCell, profile: Profile, node: ast.AST) -> list[str]:
    following = [f"{name} + 1" for name in profile.names_of(node, "number")]
    return [*cell.names_at(node), *sizes_at(profile, node), *following, "0", "True", "False", "[]"]


def _skipped_rounds(cell: EditableCell, profile: Profile, loop: ast.For) -> Iterator[Edit]:
    parts = (node for statement in loop.body for node in ast.walk(statement))
    numbers = (node for node in parts if isinstance(node, ast.Name | ast.Subscript) and profile.is_a(node, "number"))
    for term in list(dict.fromkeys(map(cell.source, numbers)))[:6]:
        yield from (cell.insert(3, loop.body[0], f"if {term} == {number}:\n    continue") for number in (0, 1))


def _rewritten(cell: EditableCell, profile: Profile, statement: ast.stmt) -> Iterator[Edit]:
    start, source = cell.span(statement)[0], cell.source
    match statement:
        case ast.AugAssign(target, operator, value):
            yield from other_signs(cell, target, operator, value)
            name, sign = source(target), SIGNS.get(type(operator), "+")
            yield cell.replace(1, statement, f"{name} = {source(value)}")
            if isinstance(value, ast.Name):
                yield swapped(cell, 2, target, value)
            yield cell.replace(1, statement, f"{name} = {name} {sign} {cell.atom(value)}")
            yield cell.replace(2, statement, f"{name} = {cell.atom(value)} {sign} {name}")
        case ast.Assign([target], value):
            if not isinstance(target, ast.Tuple):
                yield from (cell.replace(1, statement, f"{source(target)} {sign}= {source(value)}") for sign in "+*")
            if isinstance(value, ast.Call):
                yield cell.replace(1, statement, source(value))
            yield cell.replace(3, statement, f"return {source(value)}")
            if isinstance(value, ast.Name | ast.Attribute | ast.Subscript):
                yield swapped(cell, 2, target, value)
        case ast.Expr(ast.Call(ast.Name("print"), [*_, value])):
            yield cell.replace(1, statement, f"return {source(value)}")
        case ast.Expr(value) if not isinstance(value, ast.Constant):
            yield from _unused_value(cell, statement, value)
        case ast.Return(value):
            yield from (cell.replace(2, statement, word) for word in ("continue", "break", "raise ValueError"))
            if value is None:
                yield from (cell.replace(2, statement, f"return {it}") for it in _results(cell, profile, statement))
        case ast.Break() | ast.Continue() | ast.Pass() | ast.Raise():
            yield from (cell.replace(1, statement, word) for word in ("break", "continue", "raise ValueError"))
            yield from (cell.replace(2, statement, f"return {it}") for it in _results(cell, profile, statement))
        case ast.Assert(test):
            yield cell.replace(1, statement, f"if not {cell.atom(test)}:\n{cell.indent(statement)}    raise ValueError")
        case ast.While():
            yield Edit(2, ((start, start + len("while"), "if"),))
        case ast.If(test) if cell.text.startswith("elif", start):
            yield Edit(1, ((start, cell.span(test)[1], "else"),))
            yield Edit(1, ((start, start + 2, ""),))
        case ast.If():
            yield from (Edit(weight, ((start, start + 2, word),)) for weight, word in ((1, "elif"), (2, "while")))
        case ast.For(_, items):
            forms = ["range({})", "range(len({}))", "enumerate({})"]
            yield from (cell.replace(1, items, form.format(source(items))) for form in forms)
            yield from (cell.replace(2, items, name) for name in profile.names_of(statement, "list", "tuple"))
            yield from (cell.replace(2, items, f"range({size})") for size in sizes_at(profile, statement))
    match statement:
        case ast.AugAssign(ast.Subscript(table, key), _, value) | ast.Assign([ast.Subscript(table, key)], value):
            if profile.is_a(table, "dict"):
                entry, old = f"{source(table)}[{source(key)}]", f"{source(table)}.get({source(key)}, 0)"
                yield cell.replace(2, statement, f"{entry} = {old} + {cell.atom(value)}")
    if isinstance(statement, ast.If | ast.For) and statement.orelse:
        yield from _without_else(cell, statement)


def _unused_value(cell: EditableCell, statement: ast.stmt, value: ast.expr) -> Iterator[Edit]:
    text = cell.source(value)
    yield cell.replace(1, statement, f"return {text}")
    named = dict.fromkeys(node.id for node in ast.walk(value) if isinstance(node, ast.Name))
    yield from (cell.replace(1, statement, f"{name} = {text}") for name in named if name in cell.names_at(value))
    match value:
        case ast.Compare(left, [ast.Eq()], [right]):
            yield cell.replace(1, statement, f"{cell.source(left)} = {cell.source(right)}")
        case ast.Call(ast.Attribute(owner, "append"), [item]):
            yield cell.replace(2, statement, f"{cell.source(owner)}.insert(0, {cell.source(item)})")
            yield cell.replace(2, statement, f"{cell.source(owner)} += ({cell.source(item)},)")
        case ast.Call(ast.Attribute(ast.Name(name), "sort"), [], keywords):
            yield cell.replace(2, statement, f"{name} = sorted({', '.join([name, *map(cell.source, keywords)])})")
        case ast.Call(ast.Attribute(ast.Name(name), "reverse")):
            yield cell.replace(2, statement, f"{name} = {name}[::-1]")


def _reindented(cell: EditableCell, first: ast.stmt, last: ast.stmt, indent: str) -> str:
    old = cell.indent(first) or ""
    return "\n".join(indent + line.removeprefix(old) for line in cell.text[slice(*cell.rows(first, last))].split("\n"))


def _without_else(cell: EditableCell, statement: ast.If | ast.For) -> Iterator[Edit]:
    """The `else` goes, or what it holds follows the loop around it."""
    first, last = statement.orelse[0], statement.orelse[-1]
    start, end = cell.rows(statement.body[-1])[1], cell.rows(last)[1]
    yield Edit(2, ((start, end, ""),))
    if cell.indent(first) is not None and not cell.text.startswith("elif", cell.span(first)[0]):
        outers = [statement, *(outer for outer in cell.ancestors(statement) if isinstance(outer, LOOPS))]
        for outer in outers:
            if cell.rows(outer)[1] == end:
                yield Edit(2, ((start, end, "\n" + _reindented(cell, first, last, cell.indent(outer) or "")),))


def _moved(cell: EditableCell, statement: ast.stmt, block: list[ast.stmt], indent: str) -> Iterator[Edit]:
    at, (start, end) = block.index(statement), cell.rows(statement)

    def to(weight: int, beside: ast.stmt, *, after: bool) -> Edit:
        text, (top, bottom) = _reindented(cell, statement, statement, cell.indent(beside) or ""), cell.rows(beside)
        if after and (bottom == end or not cell.text[bottom:start].strip()) and bottom <= end:
            return Edit(weight, ((start, end, text),))
        arrival = (bottom, bottom, f"\n{text}") if after else (top, top, f"{text}\n")
        return Edit(weight, ((start - 1, end, ""), arrival))

    for outer in cell.ancestors(statement) if len(block) > 1 else ():
        if isinstance(outer, ast.FunctionDef):
            break
        if isinstance(outer, (*LOOPS, ast.If)) and not cell.text.startswith("elif", cell.span(outer)[0]):
            yield from (to(1, outer, after=True), to(2, outer, after=False))
    inner = block[at - 1] if at else None
    while isinstance(inner, (*LOOPS, ast.If)):
        inner = (inner.orelse or inner.body)[-1]
        yield to(2, inner, after=True)
    for other in block[at + 1 : at + 4]:
        yield to(1 if other is block[at + 1] else 2, other, after=True)
        if isinstance(other, LOOPS):
            yield to(2, other.body[0], after=False)
    yield from (to(2, other, after=False) for other in block[max(at - 3, 0) : max(at - 1, 0)])


def opening_edits(cell: EditableCell, profile: Profile, function: ast.FunctionDef, first: ast.stmt) -> Iterator[Edit]:
    """A line that the function should start with. `first` is its first statement after the docstring."""
    parameters = [item.arg for item in function.args.args]
    for name in parameters:
        for kind in sorted(profile.variables[name] & COPIES.keys()):
            yield cell.insert(2, first, f"{name} = {COPIES[kind].format(name)}")
    for name in bound_in(function):
        if name not in parameters:
            yield from (cell.insert(2, first, f"{name} = {value}") for value in ("0", "[]", *sizes_at(profile, first)))
    # What the cell sets up once may have been meant for each call.
    yield from (cell.insert(2, first, cell.source(unit)) for unit in cell.units if isinstance(unit, ast.Assign))
    for name, default in zip(reversed(parameters), reversed(function.args.defaults), strict=False):
        if isinstance(default, ast.List | ast.Dict | ast.Call):
            fresh = cell.insert(1, first, f"if {name} is None:\n    {name} = {cell.source(default)}")
            yield Edit(1, (*fresh.changes, (*cell.span(default), "None")))
