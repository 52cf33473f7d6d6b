"""Read a cell's text as IPython would: `%magics`, `!commands`, pasted prompts and all."""

import ast
import re
import warnings
from dataclasses import dataclass
from functools import lru_cache

from tensorkata_grader.intake.statements import Statement, describe
from tensorkata_grader.outcome import Outcome
from tensorkata_grader.trial import MAX_TEXT

MAX_CELL_CHARACTERS = 100_000
# Magics that only measure or silence the Python code after them.
WRAPPING_MAGIC = re.compile(r"\A\s*%%(?:time|timeit|capture|prun)\b.*|^( *)%time +", re.MULTILINE)
# IPython reads the whole cell again for each magic in it.
MAGIC, MAX_MAGIC_WORK = re.compile(r"(?:^|=) *[%!?/,;]|\?$", re.MULTILINE), 500_000
# As IPython writes `!ls`, `files = !ls` and `%%bash`.
COMMAND = re.compile(r"get_ipython\(\)\.(system|getoutput|run_cell_magic\('(bash|sh|script)')")
DEFINITION = re.compile(r"^ *(?:(?:def|class) +(\w+)|(\w+) *=(?!=))", re.MULTILINE)
# Beside SyntaxError, what the compiler raises on NUL bytes, half a surrogate pair, or absurd nesting.
UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


@dataclass(frozen=True)
class Parsed:
    """`python` is the cell without IPython's additions. If it does not compile, `error` says why."""

    python: str
    statements: tuple[Statement, ...] = ()
    error: Outcome | None = None

    @property
    def has_commands(self) -> bool:
        return bool(COMMAND.search(self.python))

    @property
    def calls(self) -> set[str]:
        return {name for statement in self.statements for name in statement.calls}

    def binds(self, name: str) -> bool:
        if self.error:
            return name in names_defined_in(self.python)
        return any(name in statement.binds for statement in self.statements)


def names_defined_in(source: str) -> set[str]:
    """By the look of its lines alone: for code that does not compile, or is too long to be parsed."""
    return {defined or assigned for defined, assigned in DEFINITION.findall(source)}


@lru_cache(maxsize=512)
def parse_cell(source: str) -> Parsed:
    plain = parse_python(source)
    if plain.error is None or len(source) > MAX_CELL_CHARACTERS or not re.search(r"[%!?]|>>>|In \[|\A\s*[ \t]", source):
        return plain
    if len(MAGIC.findall(source)) * len(source) > MAX_MAGIC_WORK:
        return plain
    # Imported here because it takes longer than grading a notebook does.
    from IPython.core.inputtransformer2 import TransformerManager

    unwrapped = WRAPPING_MAGIC.sub(lambda match: match[1] if match[1] is not None else "#", source)
    try:
        with warnings.catch_warnings(action="ignore"):
            python = TransformerManager().transform_cell(unwrapped)
    except (*UNPARSABLE, RuntimeError, LookupError):
        return plain
    return parse_python(python)


def parse_python(source: str) -> Parsed:
    try:
        if len(source) > MAX_CELL_CHARACTERS:
            raise SyntaxError(f"a cell holds at most {MAX_CELL_CHARACTERS} characters")
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
            compile(source, "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
        return Parsed(source, tuple(map(describe, tree.body)))
    except UNPARSABLE as error:
        lines, number = source.split("\n"), getattr(error, "lineno", None) or 0
        return Parsed(
            source,
            error=Outcome(
                error=type(error).__name__,
                stopped="cell_failed",
                message=str(getattr(error, "msg", error))[:MAX_TEXT],
                line=lines[number - 1].strip()[:MAX_TEXT] if 0 < number <= len(lines) else "",
                line_number=number,
            ),
        )
