"""Plain data: the only form in which an answer's results are ever looked at.

A copy made of built-in types cannot claim to equal everything, change later, or run code when it is compared.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

MAX_DEPTH = 60
MAX_ITEMS = 200_000
MAX_INT_BITS = 4096
TENSOR_LIBRARIES = ("tensorkata", "torch")


@dataclass(frozen=True)
class Code:
    """An argument given as a Python expression, for inputs that are not data: a function, a tensor, a graph.

    It is evaluated afresh for every call, among the names of the lesson's `probes.py`, and shown as written.
    """

    source: str


class Facts(dict[str, Any]):
    """Several things that a probe observed. Keys are Python expressions, so that they read alike in any language."""


@dataclass(frozen=True)
class Opaque:
    """Stands for a value that is not plain data. It is the same as nothing, not even another of its kind."""

    kind: str


class _TooLarge(Exception):
    pass


def snapshot(value: Any) -> Any:
    """Copy `value` into exact built-in types and NumPy arrays, without running any method that it overrides."""
    try:
        return _copy(value, MAX_DEPTH, [MAX_ITEMS])
    except _TooLarge:
        return Opaque(f"{type(value).__name__} ...")


def is_too_large(copy: Any) -> bool:
    return type(copy) is Opaque and copy.kind.endswith(" ...")


def is_error(copy: Any) -> bool:
    """Whether it stands for an expression of a script that raised, and so for no value at all."""
    return type(copy) is Opaque and ": " in copy.kind


def _copy(value: Any, depth: int, room: list[int]) -> Any:
    kind = type(value)
    room[0] -= 1
    if depth < 0 or room[0] < 0:
        raise _TooLarge
    if value is None or value is ... or kind is bool:
        return value
    if kind is Opaque:  # a script takes a snapshot of each value as it is observed
        return Opaque(str(value.kind))
    if issubclass(kind, int):
        return int.__int__(value) if int.bit_length(value) <= MAX_INT_BITS else Opaque("int ...")
    if issubclass(kind, tuple):
        return tuple([_copy(item, depth - 1, room) for item in tuple.__iter__(value)])
    if issubclass(kind, list):
        return [_copy(item, depth - 1, room) for item in list.__iter__(value)]
    if issubclass(kind, float):
        return float.__float__(value)
    if issubclass(kind, str):
        room[0] -= str.__len__(value) // 10
        return str.__str__(value) if room[0] >= 0 else Opaque("str ...")
    if issubclass(kind, dict):
        pairs = {_key(key, depth - 1, room): _copy(item, depth - 1, room) for key, item in dict.items(value)}
        return Facts(pairs) if kind is Facts else pairs
    if issubclass(kind, np.generic | np.ndarray):
        return _copy_array(value, room)
    if str(kind.__module__).partition(".")[0] in TENSOR_LIBRARIES and kind.__name__ == "Tensor":
        return _copy_array(value.detach().numpy(), room)
    return Opaque(kind.__name__)


def _key(key: Any, depth: int, room: list[int]) -> Any:
    copy = _copy(key, depth, room)
    try:
        hash(copy)
    except TypeError:
        return Opaque(type(key).__name__)
    return copy


def _copy_array(value: Any, room: list[int]) -> Any:
    array = np.asarray(value)
    room[0] -= array.size
    if room[0] < 0:
        raise _TooLarge
    if array.dtype.kind not in "biuf" or array.itemsize > 8:
        return Opaque(f"ndarray of {array.dtype}")
    return array.item() if isinstance(value, np.generic) else array.copy()
