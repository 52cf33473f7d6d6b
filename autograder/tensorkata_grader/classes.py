"""An answer that is a class, or one step's part of a class."""

import inspect
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from types import FunctionType
from typing import Any

_ABSENT = object()
_METHOD_KINDS: tuple[type, ...] = (FunctionType, staticmethod, classmethod, type(cache(len)))


def methods_of(cls: type) -> dict[str, FunctionType]:
    """What is written in Python, inherited or not. A property counts as its getter."""
    members = {name: member for base in reversed(cls.__mro__) for name, member in vars(base).items()}
    found = {name: _function_in(member) for name, member in members.items()}
    return {name: function for name, function in found.items() if function}


def _function_in(member: Any) -> FunctionType | None:
    if isinstance(member, property):
        member = member.fget
    elif isinstance(member, cached_property):
        member = member.func
    function = inspect.unwrap(member) if issubclass(type(member), _METHOD_KINDS) else None
    return function if isinstance(function, FunctionType) else None


def functions_of(answer: Any) -> list[FunctionType]:
    """The answer itself, or its methods with those of its own body first."""
    if isinstance(answer, type):
        return [method for name, method in sorted(methods_of(answer).items(), key=lambda it: it[0] not in vars(answer))]
    function = inspect.unwrap(answer) if callable(answer) else None
    return [function] if isinstance(function, FunctionType) else []


def public_methods(cls: type) -> tuple[str, ...]:
    return tuple(name for name in methods_of(cls) if not name.startswith("_") or name.endswith("__"))


def completed(part: type, whole: type, own: tuple[str, ...]) -> type:
    """A class with the methods `own` of `part`, and all others of `whole`.

    A method that `part` leaves out is missing, and one of another step that it inherits or repeats is passed over.
    """
    members = {name: inspect.getattr_static(whole, name) for name in dir(whole) if name not in own}
    others = {name: members[name] for name in public_methods(whole) if name not in own}
    helpers = {name: member for name, member in members.items() if not name.endswith("__")}
    return type(whole.__name__, (part, type("OtherSteps", (), helpers | others)), others | {"__module__": "__main__"})


@contextmanager
def known_as(name: str, whole: type, part: type) -> Iterator[None]:
    """While `part` is tried, its methods make instances of `whole`, and not of what a notebook has put together."""
    namespaces = {id(function.__globals__): function.__globals__ for function in functions_of(part)}.values()
    before = [(names, names.get(name, _ABSENT)) for names in namespaces]
    try:
        for names in namespaces:
            names[name] = whole
        yield
    finally:
        for names, old in before:
            if old is _ABSENT:
                names.pop(name, None)
            else:
                names[name] = old
