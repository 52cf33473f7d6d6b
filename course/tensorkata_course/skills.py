"""What a lesson's `skills.py` uses: a skill draws problems, and running their code gives the answers."""

import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from random import Random
from typing import Any, Literal

import tensorkata

__all__ = ["ERROR", "Problem", "Run", "Skill", "run"]

ERROR = "error"
LEVELS = (1, 2, 3)
FILE_NAME = "<problem>"

_library: ContextVar[Any] = ContextVar("library", default=tensorkata)


@dataclass(frozen=True)
class Problem:
    """An answer is a number, a word, a tensor, or nested lists and tuples of those.

    code        what the learner reads. It uses `tk` and imports nothing.
    mistakes    the answer that each misconception gives, or None where it has nothing to say about this code
    working     expressions whose values lead to the answer. They are shown with the verdict.
    picture     returns an explorer, or an SVG as text
    solve       works the answer out with `run`, where that is not the value of `answer`
    also_right  other right answers
    diagnose    names the mistake behind a wrong answer that is not in `mistakes`, given its numbers and words
    """

    code: str
    mistakes: Mapping[str, Any] = field(default_factory=dict)
    working: Sequence[str] = ()
    picture: Callable[[], Any] | None = None
    solve: Callable[[], Any] | None = None
    also_right: Sequence[Any] = ()
    diagnose: Callable[[tuple[Any, ...]], str | None] | None = None


@dataclass(frozen=True)
class Skill:
    """`draw(random, level)` makes a problem of level 1, 2 or 3, or returns None to be called again.

    section      the id of the lesson's text cell that teaches it
    mistakes     the names of its misconceptions
    exercises    a failed check of one of these brings the skill up for review
    form         "value" asks for the value of `answer`. "question" asks the skill's own question, and so does "line",
                 with the lines numbered.
    words        the words that an answer may have
    few_answers  there are too few answers for every misconception to be wrong on every problem
    """

    id: str
    draw: Callable[[Random, int], Problem | None]
    section: str
    mistakes: Sequence[str]
    exercises: Sequence[str] = ()
    form: Literal["value", "question", "line"] = "value"
    words: Sequence[str] = (ERROR,)
    few_answers: bool = False


@dataclass(frozen=True)
class Run:
    """The names that some code defined, and the error that stopped it on `line`, counted from 1."""

    names: dict[str, Any]
    error: Exception | None = None
    line: int | None = None

    def __getitem__(self, name: str) -> Any:
        return self.names[name]

    @property
    def answer(self) -> Any:
        return ERROR if self.error else self.names["answer"]


def run(code: str) -> Run:
    """Only a library's refusal is caught. A NameError or the like is a slip of the author's, and no answer."""
    names = {"tk": _library.get(), "__name__": "problem"}
    try:
        exec(compile(code, FILE_NAME, "exec"), names)
    except (NotImplementedError, RecursionError):
        raise
    except (RuntimeError, ValueError, IndexError) as error:
        lines = (line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_globals is names)
        return Run(names, error, next(lines))
    return Run(names)


@contextmanager
def using_library(library: Any) -> Iterator[None]:
    """`tk` stands for `library` in each `run`, so that an answer can be put to PyTorch."""
    token = _library.set(library)
    try:
        yield
    finally:
        _library.reset(token)
