from collections.abc import Callable, Iterator
from typing import Any

import tensorkata as tk
from tensorkata_grader import Facts


def _containers(value: Any, path: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, tuple | list | dict):
        yield f"type({path}).__name__", type(value).__name__
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from _containers(value[key], f"{path}[{key!r}]")


def with_containers(answer: Callable[..., Any], *args: Any, **kwargs: Any) -> Facts:
    """Elsewhere a list passes for a tuple. In a structure the difference counts."""
    result = answer(*args, **kwargs)
    return Facts([("result", result), *_containers(result, "result")])


def counting_calls(answer: Callable[..., Any], fn: Callable[[Any, Any], Any], elems: tk.Tensor) -> Facts:
    calls, limit = 0, 2 * len(elems).bit_length()

    def counted(left: Any, right: Any) -> Any:
        nonlocal calls
        calls += 1
        return fn(left, right)

    result = answer(counted, elems)
    return Facts({"result": result, f"calls <= {limit}": calls <= limit})
