"""Find the tensors that running code can reach, and name each as that code would."""

import dis
from collections import deque
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from sys import modules
from types import CodeType
from typing import Any

import tensorkata as tk
from tensorkata_course.explorers.libraries import is_torch

MOST_MEMBERS = 200
MOST_VISITS = 2000


def is_tensor(value: Any) -> bool:
    return isinstance(value, tk.Tensor) or is_torch(value)


@lru_cache(maxsize=64)
def globals_used(code: CodeType) -> tuple[str, ...]:
    own = (step.argval for step in dis.get_instructions(code) if step.opname in ("LOAD_GLOBAL", "STORE_GLOBAL"))
    inner = (name for constant in code.co_consts if isinstance(constant, CodeType) for name in globals_used(constant))
    return (*own, *inner)


def named_tensors(variables: Iterable[tuple[str, Any]], module: str) -> list[tuple[str, Any]]:
    """Those in variables, in containers, in PyTorch's layers, and in objects whose class is defined in `module`."""
    pending = deque((name, value, True) for name, value in variables)
    found: dict[tuple[str, int], Any] = {}
    seen = set()
    for _visit in range(MOST_VISITS):
        if not pending:
            break
        name, value, is_variable = pending.popleft()
        if is_tensor(value):
            if is_variable or id(value) not in seen:
                found[name, id(value)] = value
        elif id(value) not in seen:
            members = islice(_members(value, module), MOST_MEMBERS)
            pending += [(name + suffix, member, False) for suffix, member in members if not _is_plain(member)]
        seen.add(id(value))
    return [(name, tensor) for (name, _identity), tensor in found.items()]


def _is_plain(value: Any) -> bool:
    return value is None or type(value) in (bool, int, float, str)


def _members(value: Any, module: str) -> Iterator[tuple[str, Any]]:
    is_layer = "torch" in modules and isinstance(value, modules["torch"].nn.Module)
    if isinstance(value, list | tuple | deque):
        yield from ((f"[{at}]", member) for at, member in enumerate(value))
    elif isinstance(value, dict):
        yield from ((f"[{key!r}]", member) for key, member in value.items() if _is_plain(key))
    elif is_layer or type(value).__module__ == module:
        attributes = dict(getattr(value, "__dict__", {}))
        if is_layer:
            for kind in ("_parameters", "_buffers", "_modules"):
                attributes |= attributes.get(kind, {})
        for name, member in attributes.items():
            if not (is_layer and name.startswith("_")):
                yield f"[{name}]" if name.isdigit() else f".{name}", member
