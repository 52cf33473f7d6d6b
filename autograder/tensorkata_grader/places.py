"""From an instruction that ran to the piece of source that it was compiled from."""

import ast
import linecache
from functools import lru_cache
from itertools import islice
from types import CodeType
from typing import NamedTuple


class Place(NamedTuple):
    """`node` is an expression, or the statement itself. Both are shared, and must not be changed."""

    node: ast.expr | ast.stmt
    statement: ast.stmt
    source: str


def place_of(code: CodeType, offset: int) -> Place | None:
    """None if the source is gone or was never kept, as with `exec`."""
    source = "".join(linecache.getlines(code.co_filename))
    return _place_in(source, *next(islice(code.co_positions(), max(offset, 0) // 2, None)))


@lru_cache(maxsize=256)  # a wrong answer fails at the same place in case after case
def _place_in(
    source: str, line: int | None, end_line: int | None, column: int | None, end_column: int | None
) -> Place | None:
    nodes = _nodes(source)
    statements = [n for n in nodes if isinstance(n, ast.stmt) and n.lineno <= (line or 0) <= (n.end_lineno or 0)]
    if not statements:
        return None
    # In a chain of methods over several lines, a call is said to start at its own name.
    around = [
        node
        for node in nodes
        if (node.end_lineno, node.end_col_offset) == (end_line, end_column)
        and (node.lineno, node.col_offset) <= (line, column)
    ]
    node = (around or statements)[-1]
    return Place(node, [statement for statement in statements if node in ast.walk(statement)][-1], source)


@lru_cache(maxsize=16)
def _nodes(source: str) -> list[ast.expr | ast.stmt]:
    """Outer ones first."""
    try:
        return [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.expr | ast.stmt)]
    except (SyntaxError, ValueError, RecursionError):
        return []
