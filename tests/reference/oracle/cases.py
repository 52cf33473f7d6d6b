"""What the generators of all four families share."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from random import Random
from typing import Any

import replay
from replay import Json

INTERNAL = re.compile(r"INTERNAL ASSERT|C\+\+|overflow|sparse_coo|function_node|torch\.\w+Tensor|CPU|c10|at::")


def outcome(run: Callable[[Any, Json], Json], m: Any, case: Json) -> Json | None:
    """The case with its result or its error; None if the message speaks of the library's internals."""
    try:
        return case | {"result": run(m, case)}
    except Exception as error:
        record = {"class": type(error).__name__, "message": replay.first_line(error)}
        builtin = next(c for c in type(error).__mro__ if c.__module__ == "builtins")
        if builtin is not type(error):
            record["builtin"] = builtin.__name__
        return None if INTERNAL.search(record["message"]) else case | {"error": record}


def wording(case: Json) -> str:
    """An error message without its numbers."""
    return re.sub(r"[-\d, ]+", " ", case.get("error", {}).get("message", ""))


def random_shape(r: Random, rank: int, sizes: tuple[int, ...] = (1, 2, 2, 3, 3, 4), empty: float = 0) -> list[int]:
    shape = r.choices(sizes, k=rank)
    if shape and r.random() < empty:
        shape[r.randrange(rank)] = 0
    return shape


def literal(r: Random, shape: list[int], dtype: str, low: float = -2) -> Json:
    draw = {"bool": lambda: r.random() < 0.5, "int64": lambda: r.randint(-4, 6)}.get(
        dtype, lambda: round(r.uniform(low, 2), 2) + 0.0
    )
    return {"shape": shape, "dtype": dtype, "values": [draw() for _ in range(math.prod(shape))]}
