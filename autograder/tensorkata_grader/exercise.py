"""What an author writes to specify an exercise."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from inspect import cleandoc
from random import Random
from typing import Any


@dataclass(frozen=True)
class Case:
    """The arguments of a call; or else `statements` to run, and the expressions that are `observed` after them."""

    args: tuple[Any, ...]
    kwargs: dict[str, Any] = field(default_factory=dict)
    statements: str = ""
    observed: tuple[str, ...] = ()

    @cached_property
    def is_constant(self) -> bool:
        """Whether no call can spoil it, so that it need not be built afresh for each."""
        return _is_constant((*self.args, *self.kwargs.values()))


def _is_constant(value: Any) -> bool:
    return all(map(_is_constant, value)) if type(value) is tuple else type(value) in (int, bool, float, str)


def call(*args: Any, **kwargs: Any) -> Case:
    """One case: the arguments of one call, as plain data or `Code`."""
    return Case(args, kwargs)


def script(statements: str, *observed: str) -> Case:
    """One case for a class: Python statements that use it, then the expressions whose values are compared."""
    if not observed:
        raise TypeError("script(statements, *observed) needs at least one expression to observe")
    return Case((), {}, cleandoc(statements), observed)


class Broken(Exception):
    """Raised by a judge, with a sentence for the learner on the part of the contract that a result breaks."""


@dataclass(frozen=True)
class Mistake:
    """A wrong solution whose results vary between those who make the mistake.

    `telltale` names a function of `probes.py`, `(outcome, *args, **kwargs) -> bool`. The mistake is recognised when it
    holds on every case that an answer fails. A mistake with fixed results needs no wrapper: list the function itself.
    """

    solution: Callable[..., Any]
    telltale: str | None = None


@dataclass(frozen=True)
class Exercise:
    """A function or a class to write or to mend. Its name is `id`.

    cases      yields `call(...)`s: every small case, smallest first, then larger ones drawn from the given generator.
               Hidden cases come from running it again with a secret seed. For a class, it yields `script(...)`s.
    reference  a right answer, called as the learner's is. Where it raises ValueError or RuntimeError, they must too.
    mistakes   wrong solutions. A function's name is the mistake's id.
    forbidden  "package", "package.function", "package.*.attribute", "loops" or "recursion".
    probe      names `(answer, *args, **kwargs) -> plain data` in `probes.py`, to observe more than the returned value.
    judge      names `(expected, actual, *args, **kwargs) -> bool` in `probes.py`, where several answers are right.
               It may raise `Broken` to say why it rejects one.
    picture    names `(expected, actual, *args, **kwargs) -> picture` in `probes.py`, to draw the case that fails.
    max_steps  lines of the learner's code that one call may run, where the contract names a cost.
    mutates    whether the contract allows an answer to change its arguments.
    part_of    names a working class in `probes.py`, of which the answer is one step: the methods that `reference` has.
               It is tried with that class's other methods, so that a wrong step costs that step alone.
    """

    id: str
    _: KW_ONLY
    cases: Callable[[Random], Iterable[Case]]
    reference: Callable[..., Any]
    mistakes: Sequence[Callable[..., Any] | Mistake] = ()
    forbidden: Sequence[str] = ()
    probe: str | None = None
    judge: str | None = None
    max_steps: int | None = None
    mutates: bool = False
    points: int = 2
    picture: str | None = None
    part_of: str | None = None

    @property
    def known_mistakes(self) -> dict[str, Mistake]:
        wrapped = (item if isinstance(item, Mistake) else Mistake(item) for item in self.mistakes)
        return {mistake.solution.__name__: mistake for mistake in wrapped}


@dataclass(frozen=True)
class Prediction:
    """A value to work out by thinking, stored in the variable `id`. A failed check never shows the right one.

    reference  computes the right value.
    mistakes   wrong values, by mistake id.
    """

    id: str
    _: KW_ONLY
    reference: Callable[[], Any]
    mistakes: Mapping[str, Any] = field(default_factory=dict)
    points: int = 1
