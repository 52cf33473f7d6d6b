"""Scans, with TensorFlow's meaning: a loop that carries a value along, and keeps every value that it carried.

They are made of ordinary operations, so they need no gradient of their own.
"""

from collections.abc import Callable, Sequence
from typing import Any

from .compat.overriding import overridable
from .compat.promotion import as_tensor
from .core import Tensor
from .creation import zeros
from .ops.joining import cat, stack, unbind
from .structures import assert_same_structure, flatten, map_structure, unflatten

Step = Callable[[Any, Any], Any]


def scan_list(fn: Step, elems: Sequence[Any], initializer: Any = None, reverse: bool = False) -> list[Any]:
    """One output for each element: `carry = fn(carry, x)`. Output `i` stands at `i` in either direction.

    With no initializer, the first element visited is the first carry, and also the first output.
    """
    visits = list(reversed(elems) if reverse else elems)
    outputs = []
    carry = initializer
    if initializer is None:
        if not visits:
            raise ValueError("A scan of no elements needs an initializer.")
        carry = visits.pop(0)
        outputs.append(carry)
    for x in visits:
        carry = fn(carry, x)
        outputs.append(carry)
    return outputs[::-1] if reverse else outputs


@overridable
def scan(fn: Step, elems: Any, initializer: Any = None, reverse: bool = False) -> Any:
    """`scan_list` along the first axis of `elems`, which may be a nested structure of tensors or NumPy arrays.

    `fn(carry, x)` must return the structure and the shapes of the carry. The result has that structure, with each
    leaf stacked over the steps.
    """
    elems = _sequences(elems)
    if initializer is None:
        advice = (
            "With no initializer, the carry starts as the first slice of elems, so it has the structure of elems. "
            "Pass an initializer with the structure that fn returns, or make fn return the structure of elems."
        )
    else:
        advice = "Give the initializer the structure that fn returns, or make fn return the initializer's structure."
        dtype = flatten(elems)[0].dtype
        initializer = map_structure(lambda leaf: as_tensor(leaf, dtype), initializer)

    def step(carry: Any, x: Any) -> Any:
        return _matching(carry, fn(carry, x), "The carry", advice)

    carries = scan_list(step, _slices(elems), initializer, reverse)
    if not carries:
        return map_structure(lambda leaf: zeros(0, *leaf.shape, dtype=leaf.dtype), initializer)
    return _stacked(carries)


def map_fn(fn: Callable[[Any], Any], elems: Any, fn_output_signature: Any = None) -> Any:
    """`fn` applied to each slice of `elems`: a scan that carries nothing.

    `fn` must return the structure of `elems`, unless `fn_output_signature` gives another, with dtypes for leaves.
    """
    elems = _sequences(elems)
    signature = map_structure(lambda leaf: leaf.dtype, elems) if fn_output_signature is None else fn_output_signature
    names = ("elems" if fn_output_signature is None else "fn_output_signature", "What fn returned")
    advice = "Pass an fn_output_signature with the structure that fn returns: tk.float32, say, for one tensor."
    results = []
    for x in _slices(elems):
        result = fn(x)
        assert_same_structure(signature, result, names=names, advice=advice)
        results.append(map_structure(as_tensor, result))
        _check_shapes(flatten(results[0]), flatten(results[-1]), "fn must return the same shape for every element.")
    if not results:
        return map_structure(lambda dtype: zeros(0, dtype=dtype), signature)
    if fn_output_signature is None:
        return _stacked(results)
    return map_structure(lambda leaf, dtype: leaf.to(dtype), _stacked(results), signature)


def associative_scan(fn: Step, elems: Any, reverse: bool = False) -> Any:
    """What `scan(fn, elems)` gives, in about log2(n) calls of `fn`, each on many slices at once.

    `fn` must be associative, and work along a leading axis. After the round with distance `d`, every position holds
    the combination of the `2 * d` elements that end there.
    """
    totals = map_structure(lambda leaf: leaf.clone(), _sequences(elems))
    distance = 1
    while distance < len(flatten(totals)[0]):
        totals = _combine_at(distance, fn, totals, reverse)
        distance *= 2
    return totals


def _combine_at(distance: int, fn: Step, totals: Any, reverse: bool) -> Any:
    left = map_structure(lambda leaf: leaf[:-distance], totals)
    right = map_structure(lambda leaf: leaf[distance:], totals)
    advice = "Make fn return the structure of elems."
    if reverse:
        combined = _matching(left, fn(right, left), "elems", advice)
        return map_structure(lambda old, new: cat([new, old[-distance:]]), totals, combined)
    combined = _matching(left, fn(left, right), "elems", advice)
    return map_structure(lambda old, new: cat([old[:distance], new]), totals, combined)


def _sequences(elems: Any) -> Any:
    """`elems` with tensors for leaves, all equally long."""
    elems = map_structure(as_tensor, elems)
    leaves = flatten(elems)
    if not leaves:
        raise ValueError("elems must hold at least one tensor.")
    if any(leaf.ndim == 0 for leaf in leaves):
        raise ValueError(
            "Elements in elems must be 1+ dimensional Tensors, not scalars. A list counts as a structure of several "
            "inputs: to step through a list of numbers, pass tensor(numbers)."
        )
    if len({len(leaf) for leaf in leaves}) > 1:
        lengths = [len(leaf) for leaf in leaves]
        raise ValueError(f"All tensors in elems must have the same first dimension, but they have {lengths}.")
    return elems


def _slices(elems: Any) -> list[Any]:
    """A structure of sequences, as a sequence of structures."""
    if isinstance(elems, Tensor):
        return list(unbind(elems))
    return [unflatten(elems, leaves) for leaves in zip(*map(unbind, flatten(elems)), strict=True)]


def _stacked(steps: list[Any]) -> Any:
    """A sequence of structures, as a structure of sequences."""
    return unflatten(steps[0], [stack(leaves) for leaves in zip(*map(flatten, steps), strict=True)])


def _matching(expected: Any, result: Any, name: str, advice: str) -> Any:
    """What `fn` returned, with tensors for leaves, once it is known to have the expected structure and shapes."""
    if isinstance(expected, Tensor) and isinstance(result, Tensor) and result.shape == expected.shape:
        return result
    assert_same_structure(expected, result, names=(name, "What fn returned"), advice=advice)
    leaves = [as_tensor(leaf) for leaf in flatten(result)]
    _check_shapes(flatten(expected), leaves, "fn must return the shape of its first argument, at every step.")
    return unflatten(result, leaves)


def _check_shapes(expected: list[Tensor], found: list[Tensor], advice: str) -> None:
    for before, after in zip(expected, found, strict=True):
        if after.shape != before.shape:
            raise ValueError(f"Incompatible shape for value ({after.shape}), expected ({before.shape}). {advice}")
