"""Today against a release: adding is allowed, and taking away or changing is not. Each function lists the breaks."""

import ast
from typing import NamedTuple


def losses(then, now, place=""):
    """Dictionaries may gain keys, at any depth. Everything else must be equal."""
    if not (isinstance(then, dict) and isinstance(now, dict)):
        return [] if then == now else [f"{place}: was {then!r}, is {now!r}"]
    found = []
    for key, value in then.items():
        inner = f"{place} > {key}" if place else key
        found += losses(value, now[key], inner) if key in now else [f"{inner}: is gone"]
    return found


def assert_none(breaks):
    assert not breaks, "\n".join(["A promise is broken:", *breaks])


class Parameter(NamedTuple):
    name: str
    position: int | None
    by_keyword: bool
    default: str | None


class Signature:
    """Read from its text, such as `(x, /, dim=None, *, keepdim=False)`."""

    def __init__(self, text):
        parsed = ast.parse(f"def function{text}: pass").body[0].args
        positional = parsed.posonlyargs + parsed.args
        defaults = [None] * (len(positional) - len(parsed.defaults)) + parsed.defaults + parsed.kw_defaults
        self.parameters = [
            Parameter(
                item.arg,
                position=number if item in positional else None,
                by_keyword=item not in parsed.posonlyargs,
                default=ast.unparse(default) if default else None,
            )
            for number, (item, default) in enumerate(zip(positional + parsed.kwonlyargs, defaults, strict=True))
        ]
        self.rest_starts_at = len(positional) if parsed.vararg else None
        self.takes_any_keyword = parsed.kwarg is not None

    def counterpart(self, old):
        """The parameter that takes every argument that `old` took, if there is one."""
        for new in self.parameters:
            same_position = old.position in (None, new.position)
            same_keyword = not old.by_keyword or (new.by_keyword and new.name == old.name)
            if same_position and same_keyword:
                return new
        return None


def signature_breaks(then, now):
    old, new = Signature(then), Signature(now)
    found, added = [], set(new.parameters)
    for parameter in old.parameters:
        counterpart = new.counterpart(parameter)
        added.discard(counterpart)
        if counterpart is None:
            found.append(f"`{parameter.name}` is gone, renamed or moved")
        elif parameter.default not in (None, counterpart.default):
            found.append(f"`{parameter.name}` has lost its default")
    found += [f"`{parameter.name}` is new and required" for parameter in added if parameter.default is None]
    if old.rest_starts_at not in (None, new.rest_starts_at):
        found.append("`*args` is gone or moved")
    if old.takes_any_keyword and not new.takes_any_keyword:
        found.append("`**kwargs` is gone")
    return found


def name_breaks(then, now):
    """A description that starts with a bracket is a signature."""
    found = []
    for name, old in then.items():
        new = now.get(name)
        if new is None:
            found.append(f"{name}: is gone")
        elif old.startswith("(") and new.startswith("("):
            found += [f"{name}: {problem}: was {old}, is {new}" for problem in signature_breaks(old, new)]
        elif old != new and (old, new) != ("attribute", "settable attribute"):
            found.append(f"{name}: was {old}, is {new}")
    return found


def command_breaks(then, now):
    found = losses(then, now)
    for command in then.keys() & now.keys():
        added = now[command].keys() - then[command].keys()
        found += [f"{command} > {name}: is new and required" for name in added if not now[command][name]["optional"]]
    # What had to be given may become optional, with any default.
    return [line for line in found if not line.endswith("> optional: was False, is True")]
