"""Nested tuples, lists and dicts: taking the leaves out, putting them back, and comparing the nesting.

Anything that is not a tuple, a list or a dict is a leaf. As in `tf.nest`, a dict's leaves come in the order of its
sorted keys, so two dicts with the same keys line up however they were written.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

__all__ = ["StructureError", "assert_same_structure", "flatten", "map_structure", "outline", "unflatten"]

CONTAINERS = (tuple, list, dict)


class StructureError(ValueError):
    """Two structures are nested differently. `first` and `second` are the two, leaves included."""

    def __init__(self, message: str, first: Any = None, second: Any = None) -> None:
        super().__init__(message)
        self.first = first
        self.second = second


class ContainerTypeError(StructureError, TypeError):
    """One has a list, say, where the other has a tuple. TensorFlow raises a TypeError for that."""


def _keys(container: Any) -> Sequence[Any]:
    return sorted(container) if isinstance(container, dict) else range(len(container))


def flatten(structure: Any) -> list[Any]:
    """The leaves, from left to right."""
    if not isinstance(structure, CONTAINERS):
        return [structure]
    return [leaf for key in _keys(structure) for leaf in flatten(structure[key])]


def unflatten(structure: Any, leaves: Sequence[Any]) -> Any:
    """New `leaves`, nested like `structure`. TensorFlow calls it `pack_sequence_as`."""
    places = len(flatten(structure))
    if places != len(leaves):
        raise ValueError(f"The structure has {places} leaves, but {len(leaves)} were given.")
    return _fill(structure, iter(leaves))


def _fill(structure: Any, leaves: Iterator[Any]) -> Any:
    if not isinstance(structure, CONTAINERS):
        return next(leaves)
    children = {key: _fill(structure[key], leaves) for key in _keys(structure)}
    if isinstance(structure, dict):
        return {key: children[key] for key in structure}
    is_named_tuple = hasattr(structure, "_fields")
    return type(structure)(*children.values()) if is_named_tuple else type(structure)(children.values())


def map_structure(fn: Callable[..., Any], structure: Any, *others: Any) -> Any:
    """`fn` applied to each leaf, or to the matching leaves of several structures."""
    for other in others:
        assert_same_structure(structure, other)
    columns = map(flatten, (structure, *others))
    return _fill(structure, iter([fn(*leaves) for leaves in zip(*columns, strict=True)]))


class _Star:
    def __repr__(self) -> str:
        return "*"


def outline(structure: Any) -> str:
    """The nesting alone, with a star for each leaf: `(*, {'a': *})`."""
    return repr(map_structure(lambda leaf: _Star(), structure))


def assert_same_structure(
    first: Any, second: Any, *, names: tuple[str, str] = ("First structure", "Second structure"), advice: str = ""
) -> None:
    """Raise a `StructureError` unless the two are nested alike. The leaves themselves are not compared."""
    if difference := _difference(first, second, ""):
        error, detail = difference
        both = f"{names[0]}: {outline(first)}\n{names[1]}: {outline(second)}"
        message = f"The two structures don't have the same nested structure.\n\n{both}\n\n{detail}\n{advice}"
        raise error(message.rstrip(), first, second)


def _difference(first: Any, second: Any, path: str) -> tuple[type[StructureError], str] | None:
    """The leftmost place where the two differ."""
    if not isinstance(first, CONTAINERS) and not isinstance(second, CONTAINERS):
        return None
    error = StructureError
    if isinstance(first, CONTAINERS) and isinstance(second, CONTAINERS):
        if _kind(first) != _kind(second):
            error = ContainerTypeError
        elif _keys(first) == _keys(second):
            differences = (_difference(first[key], second[key], f"{path}[{key!r}]") for key in _keys(first))
            return next(filter(None, differences), None)
    return error, f"At {path or 'the top'}, the first has {_in_words(first)} and the second has {_in_words(second)}."


def _kind(container: Any) -> type:
    return dict if isinstance(container, dict) else type(container)


def _in_words(structure: Any) -> str:
    if isinstance(structure, dict):
        return f"a dict with keys {sorted(structure)}"
    if isinstance(structure, CONTAINERS):
        return f"a {type(structure).__name__} of {len(structure)}"
    return "a single value"
