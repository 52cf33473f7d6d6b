"""Write plain data as Python source, the same on every platform."""

from typing import Any

import numpy as np

from tensorkata_grader.exercise import Case
from tensorkata_grader.plain import Code, Opaque


def show_call(name: str, case: Case) -> str:
    """The call as the learner can paste it into a cell."""
    if case.observed:
        return "\n".join(filter(None, (case.statements, ", ".join(case.observed))))
    arguments = [show(item, exact=True) for item in case.args]
    arguments += [f"{keyword}={show(item, exact=True)}" for keyword, item in case.kwargs.items()]
    return f"{name}({', '.join(arguments)})"


def show(value: Any, *, exact: bool = False) -> str:
    """With `exact`, source that rebuilds `value`. Without, a reading copy: floats rounded, arrays as lists."""
    if type(value) is int:
        return str(value)
    if isinstance(value, Code):
        return value.source
    if isinstance(value, Opaque):
        return f"<{value.kind}>"
    if isinstance(value, np.ndarray):
        return _array_source(value) if exact else show(value.tolist())
    if isinstance(value, dict):
        pairs = (f"{show(key, exact=exact)}: {show(item, exact=exact)}" for key, item in value.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, tuple | list):
        items = ", ".join([show(item, exact=exact) for item in value])
        if isinstance(value, list):
            return f"[{items}]"
        return f"({items},)" if len(value) == 1 else f"({items})"
    if isinstance(value, float):
        if exact and not np.isfinite(value):
            return f'float("{value}")'
        return repr(float(value) if exact else float(f"{value:.7g}"))
    return "..." if value is ... else repr(value)


def _array_source(array: np.ndarray[Any, Any]) -> str:
    usual = array.size > 0 and array.dtype.name in ("bool", "int64", "float64")
    dtype = "" if usual else f", dtype=np.{array.dtype.name}"
    if array.size == 0:
        return f"np.zeros({array.shape}{dtype})"
    return f"np.array({show(array.tolist(), exact=True)}{dtype})"
