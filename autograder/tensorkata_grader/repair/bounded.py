"""Iterators that end. A changed answer may extend a list by its own `enumerate`, which no trace function sees."""

import builtins
import itertools
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

MOST_ITEMS = 200_000


def _ending(make: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *args, **kwargs: itertools.islice(make(*args, **kwargs), MOST_ITEMS)


def _short_range(*args: Any) -> range:
    if (numbers := range(*args))[MOST_ITEMS:]:
        raise OverflowError
    return numbers


BUILT_INS = {name: _ending(getattr(builtins, name)) for name in ("enumerate", "filter", "iter", "map", "zip")}
ENDLESS = {name: _ending(getattr(itertools, name)) for name in ("count", "cycle", "repeat")}


def with_bounded_iterators(names: dict[str, Any]) -> dict[str, Any]:
    bounded = {id(getattr(itertools, name)): ending for name, ending in ENDLESS.items()}
    bounded[id(itertools)] = SimpleNamespace(**vars(itertools) | ENDLESS)  # type: ignore[assignment]
    return BUILT_INS | {"range": _short_range} | {name: bounded.get(id(value), value) for name, value in names.items()}
