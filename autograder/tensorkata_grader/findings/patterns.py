"""How an answer's results relate to the right ones, in every case that it fails."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from tensorkata_grader.compare import same
from tensorkata_grader.findings.evidence import Finding, Observation, has_parts, parts_of
from tensorkata_grader.findings.relations import Relation, leaves, relations
from tensorkata_grader.judging import problem_with
from tensorkata_grader.plain import Facts
from tensorkata_grader.source import show

# One failing case fits these by chance. They need so many different cases.
LEAST_CASES = dict.fromkeys(("constant", "times", "divided_by", "too_large_by", "too_small_by", "argument"), 2)
LEAST_CASES |= dict.fromkeys(("too_large", "too_small", "longer", "shorter", "longer_by", "shorter_by", "says"), 2)
LEAST_CASES |= dict.fromkeys(("first_right", "last_right", "proportional"), 4)
# These hold of any two values with one element.
NEED_SEVERAL = ("late", "early", "first_wrong", "last_wrong", "proportional")
# These give a direction to look in, and no more.
VAGUE = {"too_large", "too_small", "longer", "shorter", "deeper", "shallower", "first_right", "last_right", "says"}

Pair = tuple[Observation, Any, Any]


def find_patterns(seen: list[Observation]) -> Iterator[Finding]:
    """Of the whole result, or else of its fields."""
    failing = [item for item in seen if item.problem and item.has_values]
    returned = [item for item in failing if problem_with(item.key, item.at, replace(item.actual, changed=None))]
    if not any(item.origin == "public" for item in returned):
        return
    scope = "all" if len(returned) == sum(bool(item.problem) for item in seen) else "returned"
    parts = parts_of(returned[0].key)
    if not parts or not all(has_parts(item.expected.value, item.actual.value) for item in returned):
        pairs = [(item, _result(item.expected.value), _result(item.actual.value)) for item in returned]
        if common := _common([pair for pair in pairs if not same(pair[1], pair[2])], len(pairs)):
            yield Finding("pattern", common[0], {"value": common[1], "scope": scope})
        else:
            yield from _in_most(pairs, sum(item.origin == "public" for item in seen if item.problem))
        return
    wrong = {
        label: [it for it in returned if _lacks(it.actual.value, part) or not it.is_right_in(part, it.actual.value)]
        for label, part in parts.items()
    }
    for label, part in parts.items():
        if not any(_lacks(item.actual.value, part) for item in wrong[label]):
            pairs = [(item, item.expected.value[part], item.actual.value[part]) for item in wrong[label]]
            is_check = any(type(right) is bool for _item, right, _got in pairs)
            if not is_check and (common := _common(pairs, len(pairs))):
                yield Finding("pattern", common[0], {"value": common[1], "scope": "part", "part": label})
                break
    labels = [label for label, items in wrong.items() if items]
    if labels and len(labels) < len(parts) and not isinstance(returned[0].expected.value, Facts):
        yield Finding("pattern", "only_parts", {"value": ", ".join(labels), "scope": scope})
    elif len(parts) == 2 and all(_is_swapped(item) for item in returned):
        yield Finding("pattern", "reversed", {"value": "", "scope": scope})


def _in_most(pairs: list[Pair], total: int) -> Iterator[Finding]:
    """A second fault can spoil some of the results further. Numbers are left out: they agree too easily."""
    public = [pair for pair in pairs if pair[0].origin == "public" and not same(pair[1], pair[2])]
    counts = Counter(
        relation for item, right, got in public for relation in dict.fromkeys(relations(right, got, item.terms))
    )
    for (form, value), count in counts.most_common():
        if count >= max(3, 0.6 * total) and form not in (*VAGUE, *LEAST_CASES, *NEED_SEVERAL):
            yield Finding("pattern", form, {"value": value, "scope": "most", "count": count, "total": total})
            return


def _is_swapped(item: Observation) -> bool:
    return type(item.expected.value) is tuple and same(item.expected.value[::-1], item.actual.value)


def _lacks(value: Any, part: int | str) -> bool:
    return isinstance(part, str) and part not in value


def _result(value: Any) -> Any:
    """A probe's first fact is the result itself."""
    return next(iter(value.values()), None) if isinstance(value, Facts) else value


def _common(pairs: list[Pair], wanted: int) -> Relation | None:
    if len(pairs) < wanted or not any(item.origin == "public" for item, _right, _got in pairs):
        return None
    shared: list[Relation] | None = None
    # The largest case has the fewest coincidences, and so sets the order.
    for item, right, got in sorted(pairs, key=lambda pair: -len(leaves(pair[1]))):
        found = list(relations(right, got, item.terms))
        shared = found if shared is None else [relation for relation in shared if relation in found]
        if not shared:
            return None
    distinct = len({item.call for item, _right, _got in pairs})
    has_several = any(len(leaves(right)) > 2 for _item, right, _got in pairs)
    is_varied = len({show(right) for _item, right, _got in pairs}) > 1
    for form, value in sorted(shared or (), key=lambda relation: relation[0] != "constant" or not is_varied):
        is_trivial = form in NEED_SEVERAL and not has_several
        if distinct >= LEAST_CASES.get(form, 1) and not is_trivial:
            return form, value
    return None
