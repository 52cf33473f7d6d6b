"""What the course's functions do in a notebook that is run to be graded, where nobody is looking."""

import builtins
import math
from collections.abc import Callable
from contextlib import ExitStack, nullcontext
from functools import cached_property, partial, wraps
from importlib import import_module
from types import SimpleNamespace
from typing import Any, NoReturn

from tensorkata_course.checking.api import CheckFailed


def stand_in() -> ExitStack:
    """Replaces them in their modules, so that a cell cannot import the real ones. Closing the result undoes that."""
    names = ("", ".learner", ".explore", ".capstone", ".transformer")
    course, learner, explore, capstone, transformer = (import_module(f"tensorkata_course{name}") for name in names)
    silent = {"check": _check, "setup": _setup}
    silent |= dict.fromkeys(("check_in_pytorch", "compare_tensor", "hint", "solution", "why"), _nothing)
    silent |= dict.fromkeys(("mark", "placement", "practice"), _nothing)
    explorers = {name: _explorer(getattr(explore, name)) for name in explore.__all__}
    explain = {"explain": _nothing, "watch": _unwatched}
    undo = ExitStack()
    for module, functions in (
        (course, silent | explain | dict.fromkeys(("load_ipython_extension", "unload_ipython_extension"), _nothing)),
        (learner, silent),
        (explore, explorers | explain),
        (capstone, {"assemble": _Library, "train": _refuse}),
        (transformer, {"train": _Untrained, "compare": _nothing}),
    ):
        undo.callback(vars(module).update, {name: getattr(module, name) for name in functions})
        vars(module).update(functions)
    return undo


def _run_all_shell() -> Any:
    """The grader's IPython, or None in a repaired run."""
    shell = getattr(builtins, "get_ipython", _nothing)()
    return shell if hasattr(type(shell), "check_fails") else None


def _nothing(*args: Any, **kwargs: Any) -> None:
    pass


def _unwatched() -> Any:
    return nullcontext(SimpleNamespace(warnings=[]))


def _setup(*args: Any, **kwargs: Any) -> None:
    if shell := _run_all_shell():
        for name in ("mark", "practice", "why"):
            shell.user_ns.setdefault(name, _nothing)


def _refuse(*args: Any, **kwargs: Any) -> NoReturn:
    raise PermissionError("the capstone's network is not assembled or trained while a notebook is graded")


class _Library:
    """Makes tensors of borrowed parts, as in an empty folder. The network's parts would give answers away."""

    def __init__(self, **parts: Any) -> None:
        self.yours: list[str] = []
        self.calls: dict[str, int] = {}
        self.tensor = import_module("tensorkata_course.capstone").tensor

    def replace(self, **parts: Any) -> "_Library":
        return self

    functions = parts = card = property(_refuse)


class _Untrained:
    """A transformer that has learned nothing. A cell that trains one runs to its end, at no cost."""

    def __init__(self, *parts: Any, **settings: Any) -> None:
        self.losses = [math.nan]
        self.score = 0.0

    def reverse(self, digits: Any) -> str:
        return ""


def _check(exercise: str, answer: Any) -> None:
    if (shell := _run_all_shell()) and shell.check_fails(str(exercise), answer):
        raise CheckFailed(exercise)


def _explorer(real: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(real)
    def explorer(*args: Any, **kwargs: Any) -> Any:
        shell = _run_all_shell()
        is_students_call = shell and not shell.is_in_given_cell
        return real(*args, **kwargs) if is_students_call else _Undrawn(partial(real, *args, **kwargs))

    return explorer


class _Undrawn:
    """An explorer that is made only if it is used: making one costs more than grading a notebook does."""

    def __init__(self, make: Callable[[], Any]) -> None:
        self._make = make

    @cached_property
    def _real(self) -> Any:
        return self._make()

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._real, name)
