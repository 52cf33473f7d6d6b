"""Keys, reports and other records as JSON. Never pickle: a report comes from a process that ran a student's code."""

import base64
import json
import types
import typing
from collections.abc import Mapping
from dataclasses import fields
from functools import cache
from typing import Any, Literal, TypeVar

import numpy as np

from tensorkata_grader.exercise import Case
from tensorkata_grader.findings.evidence import Finding
from tensorkata_grader.key import Key
from tensorkata_grader.outcome import Outcome, Report
from tensorkata_grader.plain import MAX_DEPTH, Code, Facts, Opaque
from tensorkata_grader.trial import Trial
from tensorkata_grader.verdict import Verdict

T = TypeVar("T")

RECORDS: dict[str, Any] = {
    kind.__name__: kind for kind in (Case, Code, Finding, Key, Opaque, Outcome, Report, Trial, Verdict)
}
DTYPES = {np.dtype(code).name for code in "?bhiqBHIQefd"}
RECORD_DEPTH = 8


class WireError(ValueError):
    """The text is not what `dumps` writes for the expected type."""


def record(kind: type[T]) -> type[T]:
    """Let one more dataclass be written and read."""
    RECORDS[kind.__name__] = kind
    return kind


def dumps(value: Any) -> str:
    return json.dumps(_encode(value), separators=(",", ":"), check_circular=False)


def loads(text: str | bytes, kind: type[T]) -> T:
    """Read `text` as a `kind`, checking the type of every field on the way."""
    try:
        value = _decode(json.loads(text), MAX_DEPTH + RECORD_DEPTH)
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError, OverflowError) as error:
        raise WireError(f"not a {kind.__name__}: {error}") from error
    if not isinstance(value, kind):
        raise WireError(f"not a {kind.__name__}")
    return value


def _encode(value: Any) -> Any:
    """Scalars stand for themselves; all else is a list that starts with its tag."""
    if value is None or isinstance(value, (int, float, str)):
        return value
    if (tag := type(value).__name__) in RECORDS:
        given = vars(value)
        return [tag, {name: _encode(given[name]) for name, default in _defaults(tag) if given[name] is not default}]
    if value is ...:
        return ["..."]
    if isinstance(value, (tuple, list)):
        items = [item if type(item) is int else _encode(item) for item in value]
        return ["t" if isinstance(value, tuple) else "l", *items]
    if isinstance(value, Mapping):
        return ["facts" if isinstance(value, Facts) else "d", *([_encode(k), _encode(v)] for k, v in value.items())]
    if isinstance(value, np.ndarray):
        data = value.astype(value.dtype.newbyteorder("<")).tobytes()
        return ["array", value.dtype.name, value.shape, base64.b64encode(data).decode("ascii")]
    if isinstance(value, np.generic):
        return value.item()
    raise TypeError(f"a {tag} is not plain data")


@cache
def _defaults(tag: str) -> list[tuple[str, Any]]:
    return [(field.name, field.default) for field in fields(RECORDS[tag])]


def _decode(data: Any, depth: int) -> Any:
    if type(data) is not list:
        if type(data) is dict:
            raise TypeError("untagged object")
        return data
    if depth == 0:
        raise ValueError("nested too deeply")
    tag, *rest = data
    if tag in ("t", "l"):
        items = [item if type(item) is int else _decode(item, depth - 1) for item in rest]
        return tuple(items) if tag == "t" else items
    if tag in ("d", "facts"):
        pairs = {_decode(key, depth - 1): _decode(item, depth - 1) for key, item in rest}
        return Facts(pairs) if tag == "facts" else pairs
    if tag == "array":
        dtype, shape, content = rest
        if dtype not in DTYPES:
            raise TypeError("unknown dtype")
        return np.frombuffer(base64.b64decode(content), np.dtype(dtype).newbyteorder("<")).astype(dtype).reshape(shape)
    if tag == "...":
        return ...
    values = {name: _decode(item, depth - 1) for name, item in rest[0].items()}
    hints = _hints(tag)
    for name, item in values.items():
        if not _fits(item, hints[name]):
            raise TypeError(f"{tag}.{name} has the wrong type")
    return RECORDS[tag](**values)


@cache
def _hints(tag: str) -> dict[str, Any]:
    return typing.get_type_hints(RECORDS[tag])


def _fits(value: Any, hint: Any) -> bool:
    if hint is Any:
        return True
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin is None:
        return isinstance(value, int | float if hint is float else hint)
    if origin is Literal:
        return isinstance(value, str) and value in arguments
    if origin in (typing.Union, types.UnionType):
        return any(_fits(value, option) for option in arguments)
    if origin is tuple and isinstance(value, tuple):
        if arguments[-1] is ...:
            return all(_fits(item, arguments[0]) for item in value)
        return len(value) == len(arguments) and all(map(_fits, value, arguments))
    return isinstance(value, origin)
