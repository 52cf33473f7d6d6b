"""A function's source as the stepper shows it: its statements, without annotations, docstring or comment lines."""

import ast
import inspect
import textwrap
from dataclasses import dataclass
from types import CodeType


@dataclass(frozen=True)
class SourceLines:
    """Lines by their number in the file, and for each the line on which its statement starts."""

    filename: str
    lines: dict[int, str]
    starts: dict[int, int]

    def holds(self, code: CodeType) -> bool:
        return code.co_filename == self.filename and code.co_firstlineno in self.lines


def listing_of(code: CodeType) -> SourceLines:
    try:
        source, first = inspect.getsourcelines(code)
        text = textwrap.dedent("".join(source)).expandtabs(4)
        tree = ast.increment_lineno(ast.parse(text), first - 1)
    except (OSError, SyntaxError):  # typed at a bare prompt, or a lambda in the middle of an expression
        return SourceLines(code.co_filename, {code.co_firstlineno: f"def {code.co_name}(…):"}, {})
    lines = {number: line for number, line in enumerate(text.splitlines(), first) if line.strip()[:1] not in ("", "#")}
    starts = {}
    # Outer statements come first, so the innermost one has the last word.
    for node in ast.walk(tree):
        if isinstance(node, ast.stmt):
            span = range(node.lineno, (node.end_lineno or node.lineno) + 1)
            starts.update(dict.fromkeys(span, node.lineno))
            if isinstance(node, ast.FunctionDef) and node.body[0].lineno > node.lineno:
                header = range(node.lineno + 1, node.body[0].lineno)
                lines = {number: line for number, line in lines.items() if number not in header}
                lines[node.lineno] = " " * node.col_offset + f"def {node.name}({_bare_parameters(node)}):"
            if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
                lines = {number: line for number, line in lines.items() if number not in span or number == first}
    return SourceLines(code.co_filename, lines, starts)


def _bare_parameters(function: ast.FunctionDef) -> str:
    for node in ast.walk(function.args):
        if isinstance(node, ast.arg):
            node.annotation = None
    return ast.unparse(function.args)
