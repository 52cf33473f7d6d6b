"""Where to edit an answer, and all the generic edits there."""

import ast
from collections.abc import Iterator
from itertools import combinations

from tensorkata_grader.repair.call_edits import attribute_edits, call_edits
from tensorkata_grader.repair.cell import Edit, EditableCell, first_statement
from tensorkata_grader.repair.expression_edits import expression_edits
from tensorkata_grader.repair.profile import Profile
from tensorkata_grader.repair.statement_edits import opening_edits, statement_edits


def generic_edits(cell: EditableCell, profile: Profile, known: set[str]) -> Iterator[Edit]:
    """`known` are the global names."""
    for node in reached_nodes(cell, profile):
        if isinstance(node, ast.stmt):
            yield from statement_edits(cell, profile, node)
        elif isinstance(node, ast.expr):
            yield from expression_edits(cell, profile, node, known)
        if isinstance(node, ast.Call):
            yield from call_edits(cell, profile, node)
        elif isinstance(node, ast.Attribute):
            yield from attribute_edits(cell, profile, node)
    for function in cell.units:
        if isinstance(function, ast.FunctionDef):
            yield from opening_edits(cell, profile, function, first_statement(function))


def reached_nodes(cell: EditableCell, profile: Profile) -> list[ast.AST]:
    """The cell's constants, then the statements that ran on the target, from the last, which may have raised."""
    statements = sorted(profile.reached, key=lambda node: (node is not profile.last_reached, cell.span(node)))
    statements[:0] = [unit.value for unit in cell.units if isinstance(unit, ast.Assign)]
    found: list[ast.AST] = []
    for statement in statements:
        nodes = [statement]
        for node in nodes if not isinstance(statement, ast.FunctionDef | ast.Raise) else ():
            inner = ast.iter_child_nodes(node)
            nodes += [part for part in inner if not isinstance(part, ast.stmt | ast.JoinedStr | ast.pattern)]
        is_remark = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
        is_print = isinstance(statement, ast.Expr) and cell.source(statement).startswith("print(")
        found += [
            node for node in nodes[: 1 if is_remark or is_print else None] if isinstance(node, ast.expr | ast.stmt)
        ]
    return found


def pairs_of(edits: list[Edit]) -> Iterator[Edit]:
    """For two slips of which neither, mended alone, brings the results nearer. Changes of one word come first."""
    small = sorted((edit for edit in edits if len(edit.changes) == 1), key=lambda edit: " " in edit.changes[0][2])
    for second, first in sorted(combinations(range(min(len(small), 150)), 2), key=lambda pair: pair[::-1]):
        earlier, later = sorted((small[first].changes[0], small[second].changes[0]))
        if earlier[1] < later[0]:
            yield Edit(2, (earlier, later))
