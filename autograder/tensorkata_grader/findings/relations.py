"""The ways in which one wrong value relates to the right one, the most telling first."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import permutations
from typing import Any

import numpy as np

from tensorkata_grader.compare import difference, same
from tensorkata_grader.findings.terms import Terms
from tensorkata_grader.plain import Opaque, is_error, snapshot
from tensorkata_grader.source import show

MOST_LEAVES = 2000
SEQUENCES = (list, tuple)

# A form, and the one thing that its sentence names.
Relation = tuple[str, str]


def as_lists(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.tolist()
    if isinstance(value, dict):
        return {key: as_lists(item) for key, item in value.items()}
    return [as_lists(item) for item in value] if type(value) in SEQUENCES else value


def leaves(value: Any) -> list[Any]:
    if isinstance(value, np.ndarray):
        return list(value.ravel().tolist())
    if isinstance(value, dict):
        value = [value[key] for key in sorted(value, key=repr)]
    return [leaf for item in value for leaf in leaves(item)] if type(value) in SEQUENCES else [value]


def outline(value: Any) -> Any:
    """The nesting, without the values."""
    if isinstance(value, np.ndarray):
        return outline(value.tolist())
    if isinstance(value, dict):
        return {key: outline(item) for key, item in value.items()}
    return [outline(item) for item in value] if type(value) in SEQUENCES else None


def _depth(value: Any) -> int:
    if isinstance(value, np.ndarray):
        return value.ndim
    return 1 + max(map(_depth, value), default=0) if type(value) in SEQUENCES else 0


def _kind(value: Any) -> str:
    return value.kind if isinstance(value, Opaque) else "tensor" if type(value) is np.ndarray else type(value).__name__


def relations(right: Any, got: Any, terms: Terms) -> Iterator[Relation]:
    if got is None:
        yield "none", ""
        return
    if is_error(got):
        return
    foreign = [leaf.kind for leaf in leaves(got) if isinstance(leaf, Opaque)]
    if foreign:
        is_lazy = foreign[0] in ("generator", "map", "zip", "filter", "reversed") or "iterator" in foreign[0]
        yield "lazy" if is_lazy else "kind" if isinstance(got, Opaque) else "holds_kind", foreign[0]
        return
    if type(right) is bool and type(got) is bool:
        yield "says", str(got)
        return
    if difference(right, got) == "float":
        yield "floats", ""
    flat_right, flat_got = leaves(right), leaves(got)
    if max(len(flat_right), len(flat_got)) > MOST_LEAVES:
        return
    wanted, given = as_lists(right), as_lists(got)
    if same(wanted, given):
        yield "kind", _kind(got)
        return
    yield from _arrangements(right, got, flat_right, flat_got)
    for name, argument in terms.arguments.items():
        if same(copy := snapshot(argument), got) and same(got, copy):
            yield "argument", name
    if type(wanted) is list:
        yield from _of_sequences(wanted, given)
    if type(wanted) is dict and type(given) is dict:
        yield from _of_dictionaries(wanted, given)
    if type(got) in (dict, str) and type(got) is not type(wanted):
        yield "kind", _kind(got)
    elif outline(wanted) == outline(given):
        has_order = "{" not in repr(outline(wanted))  # a dictionary has no first or last value
        found = _of_numbers(flat_right, flat_got, terms)
        yield from (relation for relation in found if has_order or relation[0] not in ("first_right", "last_right"))
    elif "{" not in repr((outline(wanted), outline(given))) and (flat_got or type(got) is not list or not got):
        yield from _of_sizes(right, got)
    if type(got) in (bool, int, float) or (type(got) in (list, tuple, dict) and not got):
        yield "constant", show(got)


def _arrangements(right: Any, got: Any, flat_right: list[Any], flat_got: list[Any]) -> Iterator[Relation]:
    if outline(right) != outline(got) and same(flat_right, flat_got) and flat_right:
        surplus = 0 if "{" in repr((outline(right), outline(got))) else _depth(got) - _depth(right)
        yield "too_deep" if surplus > 0 else "too_shallow" if surplus < 0 else "regrouped", ""
        yield "regrouped", ""
    if 2 <= _depth(right) == _depth(got) <= 4 and len(flat_right) == len(flat_got):
        try:
            first, second = np.array(right, float), np.array(got, float)
        except (ValueError, TypeError, OverflowError):  # ragged, or not numbers
            return
        if same(first.T, second) and first.ndim == 2:
            yield "transposed", ""
        if any(same(first.transpose(order), second) for order in permutations(range(first.ndim))):
            yield "axes_permuted", ""


def _is_subsequence(short: list[str], long: list[str]) -> bool:
    remaining = iter(long)
    return all(item in remaining for item in short)


def _of_sequences(right: list[Any], got: Any) -> Iterator[Relation]:
    if right and same(right[-1], got):
        yield "only_last", ""
    if right and same(right[0], got):
        yield "only_first", ""
    if type(got) is not list:
        return
    changes = {
        "reversed": same(right[::-1], got),
        "rows_reversed": all(type(row) is list for row in right) and same([row[::-1] for row in right], got),
        "extra_first": len(got) == len(right) + 1 and same(right, got[1:]),
        "extra_last": len(got) == len(right) + 1 and same(right, got[:-1]),
        "lacks_first": bool(right) and same(right[1:], got),
        "lacks_last": bool(right) and same(right[:-1], got),
        "ends_early": len(got) < len(right) and same(right[: len(got)], got),
        "goes_on": len(got) > len(right) and same(right, got[: len(right)]),
    }
    # Of a single row these would hold whatever is in it.
    if len(right) == len(got) and not (len(right) == 1 and type(right[0]) is list):
        changes |= {"late": same(right[:-1], got[1:]), "early": same(right[1:], got[:-1])}
        changes |= {"first_wrong": same(right[1:], got[1:]), "last_wrong": same(right[:-1], got[:-1])}
    wanted, given = [show(item) for item in right], [show(item) for item in got]
    changes |= {
        "reordered": Counter(wanted) == Counter(given),
        "repeated": set(wanted) == set(given) and len(given) > len(wanted),
        "lacks_repeats": set(wanted) == set(given) and len(given) < len(wanted),
        "lacks_some": len(given) < len(wanted) and _is_subsequence(given, wanted),
        "has_extras": len(given) > len(wanted) and _is_subsequence(wanted, given),
        "lacks_some_unordered": Counter(given) < Counter(wanted),
        "has_extras_unordered": Counter(given) > Counter(wanted),
    }
    yield from ((form, "") for form, holds in changes.items() if holds)


def _of_dictionaries(right: dict[Any, Any], got: dict[Any, Any]) -> Iterator[Relation]:
    if got.keys() < right.keys():
        yield "lacks_keys", ""
    elif got.keys() > right.keys():
        yield "extra_keys", ""
    elif got.keys() != right.keys():
        yield "other_keys", ""


def _of_sizes(right: Any, got: Any) -> Iterator[Relation]:
    surplus = _depth(got) - _depth(right)
    if surplus and _depth(got) == 0:
        yield "single", ""
    if surplus:
        yield "more_axes" if surplus > 0 else "fewer_axes", str(abs(surplus))
        yield "deeper" if surplus > 0 else "shallower", ""
    elif _depth(right) and len(got) != len(right):
        yield "longer_by" if len(got) > len(right) else "shorter_by", str(abs(len(got) - len(right)))
        yield "longer" if len(got) > len(right) else "shorter", ""
    if not surplus and type(right) is type(got) is np.ndarray:
        axes = [axis for axis in range(right.ndim) if right.shape[axis] != got.shape[axis]]
        yield from (("axis_size", str(axis)) for axis in axes if len(axes) == 1)


def _is_number(value: Any) -> bool:
    return type(value) in (bool, float) or (type(value) is int and value.bit_length() < 1000)


def _of_numbers(flat_right: list[Any], flat_got: list[Any], terms: Terms) -> Iterator[Relation]:
    unset = [right for right, got in zip(flat_right, flat_got, strict=True) if got is None and right is not None]
    if unset:
        yield "holds_none", ""
    pairs = [pair for pair in zip(flat_right, flat_got, strict=True) if pair != (None, None)]
    if not pairs or not all(_is_number(item) for pair in pairs for item in pair):
        return
    right, got = np.array(pairs, float).T
    is_truth = [type(item) is bool for item in pairs[0]]
    with np.errstate(all="ignore"):
        wrong = ~np.isclose(got, right, 1e-4, 1e-7, equal_nan=True)
        if not wrong.any():
            if is_truth[0] != is_truth[1]:
                yield "truth_values" if is_truth[1] else "numbers", ""
            elif difference(flat_right, flat_got) == "value":
                yield "inexact", ""
        elif not np.isfinite(got[wrong]).any():
            yield "not_finite", ""
        elif all(is_truth):
            yield from [("inverted", "")] if wrong.all() else []
            yield from [("marks", str(bool(got[wrong][0])))] if len(set(got[wrong])) == 1 else []
        else:
            yield from _of_arithmetic(right, got, wrong, terms)


def _of_arithmetic(right: Any, got: Any, wrong: Any, terms: Terms) -> Iterator[Relation]:
    def fits(values: Any) -> bool:
        return bool(np.allclose(got, values, 1e-4, 1e-6))

    formulas = {"negated": -right, "squared": right**2, "rooted": np.sqrt(right), "truncated": np.trunc(right)}
    yield from ((form, "") for form, values in formulas.items() if fits(values))
    gap, ratio = (got - right)[wrong][0], (got / right)[wrong][0]
    is_shifted, is_scaled = fits(right + gap), bool(ratio) and fits(right * ratio)
    if is_shifted:
        yield "too_large_by" if gap > 0 else "too_small_by", f"{abs(gap):.4g}"
    if is_scaled:
        yield "times", f"{ratio:.4g}"
    for name, number in terms.numbers.items() if is_shifted or is_scaled else ():
        fitting = {"too_large_by": is_shifted and gap, "too_small_by": is_shifted and -gap}
        fitting |= {"times": is_scaled and ratio, "divided_by": is_scaled and 1 / ratio}
        yield from ((form, name) for form, size in fitting.items() if size and math.isclose(size, number, rel_tol=1e-4))
    if len(right) > 1 and np.allclose(np.sort(got), np.sort(right)):
        yield "misplaced", ""
    if not got[wrong].any():
        yield "zeros", ""
    if (got > right)[wrong].all():
        yield "too_large", ""
    if (got < right)[wrong].all():
        yield "too_small", ""
    if is_scaled:
        yield "proportional", ""
    if len(right) > 1 and not wrong[0]:
        yield "first_right", ""
    if len(right) > 1 and not wrong[-1]:
        yield "last_right", ""
