"""Changes for indices, masks and conditions."""

import ast
from collections.abc import Iterator
from functools import reduce
from itertools import pairwise

from tensorkata_course.explaining.facts import Facts
from tensorkata_course.explaining.fixes.candidate import Candidate, Edits, applied
from tensorkata_course.explaining.operation import Operation, filled
from tensorkata_course.language import _


def _index_items(operation: Operation) -> list[ast.expr]:
    node = operation.node
    if not isinstance(node, ast.Subscript):
        return []
    return node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]


def for_an_index(operation: Operation, facts: Facts) -> Iterator[Candidate]:
    note = _("This takes the last entry. It is right only if you counted from 1.")
    sizes = operation.operands[0].shape if operation.operands else ()
    for item in _index_items(operation):
        if type(index := operation.rehearsal.peek(item)) is int and index in sizes and not isinstance(item, ast.BinOp):
            last = str(index - 1) if isinstance(item, ast.Constant) else "X - 1"
            yield Candidate(operation.replaced(item, last), note, changes_meaning=True)


def for_an_index_type(operation: Operation, facts: Facts) -> Iterator[Candidate]:
    for item in _index_items(operation):
        if isinstance(item, ast.BinOp) and isinstance(item.op, ast.Div):
            code = ast.unparse(ast.BinOp(item.left, ast.FloorDiv(), item.right))
            yield Candidate(operation.replaced(item, code, hole=""), _("`//` divides and rounds down to an integer."))
    for operand in operation.operands[1:]:
        cast = "X.long()" if operand.library in ("torch", "tensorkata") else "X.astype(int)"
        note = _("The values are cut to integers and used as indices. For a mask, compare instead.")
        yield Candidate(operation.replaced(operand.node, cast), note)


def for_a_mask(operation: Operation, facts: Facts) -> Iterator[Candidate]:
    items = _index_items(operation)
    for mask in operation.operands[1:] if items else ():
        yield from applied(operation, mask, Edits(operation, mask).dropping_ones())
        is_alone = all(item is mask.node or ast.unparse(item) in (":", "...") for item in items)
        for axis in range(len(operation.operands[0].shape)) if is_alone else ():
            code = ast.unparse(filled(f"X[{':, ' * axis}M]", X=operation.operands[0].node, M=mask.node))
            yield Candidate(code, _("The mask then selects along axis {axis}, whose size it has.").format(axis=axis))


def for_index_shapes(operation: Operation, facts: Facts) -> Iterator[Candidate]:
    if len(operation.operands) == 3 and _index_items(operation):
        rows = operation.operands[1]
        note = _("This picks every combination of the two, not pairs.")
        yield from applied(operation, rows, [Edits(operation, rows).with_ones(1).doubted(note)] if rows.shape else [])
    elif len(operation.operands) == 2 and operation.function_name in ("gather", "take_along_axis"):
        index = operation.operands[1]
        yield from applied(operation, index, [Edits(operation, index).with_ones(len(index.shape))])


def for_a_condition(operation: Operation, facts: Facts) -> Iterator[Candidate]:
    node = operation.node
    is_asked = operation.is_condition
    if isinstance(node, ast.Call) and operation.function_name == "bool" and node.args:
        node, is_asked = node.args[0], True
    if not isinstance(node, ast.expr):
        return
    match node:
        case ast.Compare(left, [ast.Eq() | ast.NotEq() as op], [ast.Constant(None) as none]):
            identity = ast.Compare(left, [ast.Is() if isinstance(op, ast.Eq) else ast.IsNot()], [none])
            yield Candidate(ast.unparse(identity), _("`==` compares each element. `is` asks about the tensor itself."))
            return
    mask = _as_mask(node)
    if not is_asked:
        yield Candidate(ast.unparse(mask), _("The result is a mask, with one answer for each element."))
        return
    is_tensorflow = any(operand.library == "tensorflow" for operand in operation.operands)
    notes = {"any": _("This is true if any one element is."), "all": _("This is true only if every element is.")}
    for name, note in notes.items():
        template = f"{operation.modules['tensorflow']}.reduce_{name}(X)" if is_tensorflow else f"X.{name}()"
        yield Candidate(ast.unparse(filled(template, X=mask)), note)


def _as_mask(node: ast.expr) -> ast.expr:
    match node:
        case ast.BoolOp(op, values):
            joiner = ast.BitAnd() if isinstance(op, ast.And) else ast.BitOr()
            return reduce(lambda left, right: ast.BinOp(left, joiner, right), map(_as_mask, values))
        case ast.Compare(left, ops, rest) if len(ops) > 1:
            links = zip(ops, pairwise([left, *rest]), strict=True)
            return _as_mask(ast.BoolOp(ast.And(), [ast.Compare(a, [op], [b]) for op, (a, b) in links]))
        case ast.UnaryOp(ast.Not(), ast.Compare() | ast.BoolOp() as operand):
            return ast.UnaryOp(ast.Invert(), _as_mask(operand))
    return node
