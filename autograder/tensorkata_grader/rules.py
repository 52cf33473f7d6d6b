"""Whose code a frame runs, and whether the task forbids what it does."""

import dis
import sys
from collections.abc import Iterable
from functools import cache, lru_cache
from types import CodeType, FrameType, ModuleType
from typing import Any, Literal

Owner = Literal["learner", "library", "standard"]

SUPPORT_MODULE = "tensorkata_probes"
LIBRARIES = {"numpy", "torch", "tensorkata", "tensorkata_grader", "tensorkata_course", SUPPORT_MODULE}
# NumPy functions and built-ins that are a Python loop by another name.
DISGUISED_LOOPS = {"map", "starmap", "filter", "reduce", "vectorize", "frompyfunc", "fromiter", "apply_along_axis"}
# A scan's step has honest uses for this loop, so a task that bans it names it as well as "loops".
BUILT_IN_SUM = "builtins.sum"
# Release 0.1.0 ran these functions under other names, which an author's `forbidden` may still use.
RENAMED = {
    "tensorkata.absolute": "tensorkata.abs",
    "tensorkata.all_true": "tensorkata.all",
    "tensorkata.any_true": "tensorkata.any",
    "tensorkata.largest": "tensorkata.max",
    "tensorkata.power": "tensorkata.pow",
    "tensorkata.smallest": "tensorkata.min",
    "tensorkata.total": "tensorkata.sum",
}


def package_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]


@cache
def owner_of(package: str) -> Owner:
    if package in LIBRARIES:
        return "library"
    return "standard" if package in sys.stdlib_module_names else "learner"


def _origin(thing: Any) -> str:
    """The top-level package that a module, function, class or instance comes from."""
    if isinstance(thing, ModuleType):
        return thing.__name__.partition(".")[0]
    module = getattr(thing, "__module__", None) or type(getattr(thing, "__self__", thing)).__module__
    return str(module).partition(".")[0]


@lru_cache(maxsize=256)
def _read(code: CodeType) -> tuple[frozenset[str], frozenset[str], bool]:
    """The attributes and the globals that `code` names, and whether it contains a loop."""
    attributes, names, loops = set(), set(), False
    for instruction in dis.get_instructions(code):
        if instruction.opname in ("LOAD_ATTR", "LOAD_METHOD", "STORE_ATTR", "IMPORT_FROM"):
            attributes.add(instruction.argval)
        elif instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME", "IMPORT_NAME"):
            names.add(instruction.argval.partition(".")[0])
        loops = loops or ("BACKWARD" in instruction.opname and "NO_INTERRUPT" not in instruction.opname)
    return frozenset(attributes), frozenset(names), loops


class Rules:
    """An exercise's `forbidden` list, ready to be asked.

    Functions are recognised when they run, so an alias hides nothing. Attributes, classes and ufuncs run no Python and
    announce no call, so "package.*.name" looks for the name in learner's code that uses the package.
    """

    def __init__(self, forbidden: Iterable[str]) -> None:
        entries = {RENAMED.get(entry, entry) for entry in forbidden}
        self.no_loops = "loops" in entries
        self.no_recursion = "recursion" in entries
        parts = [entry.split(".") for entry in entries - {"loops", "recursion"}]
        self.packages = {part[0] for part in parts if len(part) == 1}
        self.functions = {(part[0], part[1]) for part in parts if len(part) == 2}
        self.attributes = sorted((part[0], part[2]) for part in parts if len(part) == 3)
        self.watches_builtins = bool(self.functions or self.packages - {"tensorkata"})

    def forbidden_call(self, package: str, function: str) -> str | None:
        if package in self.packages or (package, function) in self.functions:
            return f"{package}.{function}"
        return None

    def forbidden_builtin(self, function: Any) -> str | None:
        return self.forbidden_call(_origin(function), function.__name__)

    def has_loop(self, frame: FrameType) -> bool:
        attributes, names, loops = _read(frame.f_code)
        return loops or bool(DISGUISED_LOOPS & (names | (attributes - {"reduce"})))

    def forbidden_mention(self, frame: FrameType, packages_seen: set[str]) -> str | None:
        """Look at a learner's function as it starts, adding the packages that it uses to `packages_seen`."""
        attributes, names, _ = _read(frame.f_code)
        things = [frame.f_globals[name] for name in names if name in frame.f_globals]
        things += frame.f_locals.values()
        packages_seen.update(names, map(_origin, things))
        for package, name in self.attributes:
            aliased = any(_origin(thing) == package and getattr(thing, "__name__", "") == name for thing in things)
            if aliased or (name in attributes and package in packages_seen):
                return f"{package}.{name}"
        return None
