"""What a search for a repair is given, and what it finds."""

import gc
import linecache
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from tensorkata_grader import wire
from tensorkata_grader.classes import functions_of
from tensorkata_grader.judging import problem_with
from tensorkata_grader.key import Key
from tensorkata_grader.repair.bench import FILENAME, Bench
from tensorkata_grader.repair.cell import EditableCell, changed_lines
from tensorkata_grader.repair.search import MOST_LINES, Searcher
from tensorkata_grader.trial import examine, quiet

MOST_LETTERS = 6000


@wire.record
@dataclass(frozen=True)
class Search:
    """`cell` is the answer's cell as typed. `lender` is a right answer's, where pieces of one may be used."""

    key: Key
    cell: str
    lender: str = ""


@dataclass(frozen=True)
class Repair:
    """`mended` is the cell with the change made. `lines` are those that it changes, or that new lines follow."""

    mended: str
    lines: tuple[int, ...]
    is_addition: bool

    @classmethod
    def between(cls, cell: str, mended: str) -> "Repair | None":
        size, lines = changed_lines(cell, mended)
        is_addition = size == mended.count("\n") - cell.count("\n")
        return cls(mended, lines, is_addition) if 0 < size <= MOST_LINES else None


def _readable(answer: Any, text: str) -> tuple[EditableCell, dict[str, Any]] | None:
    if not (functions := functions_of(answer)):
        return None
    function = functions[0]
    name = answer.__name__ if isinstance(answer, type) else function.__name__
    if function.__globals__.get(name) is not answer:  # a lambda, or what a decorator returned
        name = next((key for key, value in function.__globals__.items() if value is answer and key[0] != "_"), name)
    try:
        with quiet():  # the learner has seen Python's warnings about this code
            cell = EditableCell(text, name)
    except (SyntaxError, ValueError, RecursionError):
        return None
    size = sum(len(cell.source(unit)) for unit in cell.units)
    return (cell, function.__globals__) if 0 < size <= MOST_LETTERS else None


def mended_answer(answer: Any, key: Key, mended: str) -> Any:
    """The function or class that a repair of `answer` defines. The learner's own names stay as they are."""
    if (found := _readable(answer, mended.replace("\r\n", "\n"))) is None:
        return None
    cell, names = found
    linecache.cache[FILENAME] = (len(cell.python), None, [f"{line}\n" for line in cell.python.split("\n")], FILENAME)
    with quiet():
        return Bench(key, names, cell.name).build_from(cell.units, {})


def find_repair(answer: Any, search: Search, progress: Callable[[float], None] = lambda share: None) -> Repair | None:
    """`progress` is told what share of the budget is spent, while the learner's printing is held back."""
    found = _readable(answer, search.cell.replace("\r\n", "\n"))
    if found is None:
        return None
    was_collecting = gc.isenabled()
    gc.disable()  # what a collection runs would count as the answer's work. The bench collects between runs.
    try:
        with quiet():
            mended = Searcher(search.key, search.lender, *found, progress).run(answer)
    except RecursionError:  # code that is nested too deeply to walk
        return None
    finally:
        if was_collecting:
            gc.enable()
    if mended is None:
        return None
    # Once more from the start, exactly as a check would.
    outcomes = examine(search.key.trial, mended_answer(answer, search.key, mended)).outcomes
    if len(outcomes) < len(search.key.expected) or any(problem_with(search.key, *it) for it in enumerate(outcomes)):
        return None
    return Repair.between(search.cell, mended.replace("\n", "\r\n") if "\r\n" in search.cell else mended)
