"""Which of an exercise's listed mistakes an answer makes. A wrong diagnosis is worse than none."""

import re
from itertools import combinations
from typing import Any

from tensorkata_grader.compare import identical, same
from tensorkata_grader.findings.evidence import Finding, Observation, has_parts, parts_of
from tensorkata_grader.judging import helper_says, problem_with
from tensorkata_grader.key import Key
from tensorkata_grader.outcome import Outcome
from tensorkata_grader.source import show

# Where an answer is only partly like a mistake, this many different wrong results must coincide.
LEAST_MATCHES = 3
OWN_RAISE = re.compile(r"(^|:)\s*raise\b")


def whole_mistake(key: Key, seen: list[Observation]) -> str | None:
    """The mistake that the answer behaves like on every case."""
    failing = [item for item in seen if item.problem]
    for name in key.mistakes:
        if name in key.telltales:
            if all(helper_says(key, key.telltales[name], item.at, item.actual) for item in failing):
                return name
            continue
        theirs = key.mistakes[name]
        if len(theirs) == len(seen) and all(_alike(theirs[item.at], item) for item in [*failing, *seen]):
            return name
    return None


def _alike(theirs: Outcome, item: Observation) -> bool:
    key, ours = item.key, item.actual
    if item.problem is None:
        return problem_with(key, item.at, theirs) is None
    if theirs.stopped or ours.stopped:
        return theirs.stopped == ours.stopped
    if theirs.refused and ours.refused:
        return _cause(theirs) == _cause(ours)
    if theirs.error or ours.error:
        return theirs.error == ours.error
    if (theirs.changed is None) != (ours.changed is None):
        return False
    if _same_value(theirs.value, ours.value):
        return True
    # In code, 3 for 3.0 may be what tells two mistakes apart. In a prediction it is only spelling.
    if key.trial.is_prediction:
        return same(theirs.value, ours.value)
    return key.judge is not None and helper_says(key, key.judge, item.at, theirs.value, ours.value)


def _same_value(first: Any, second: Any) -> bool:
    return identical(first, second) or (same(first, second) and same(second, first))


def _cause(refusal: Outcome) -> str:
    """A `raise` of one's own may be worded in any way. A library's words tell which of its rules was broken."""
    return "" if OWN_RAISE.search(refusal.line) else re.sub(r"[^A-Za-z]+", " ", refusal.message)[:40]


def partial_mistakes(key: Key, seen: list[Observation]) -> list[Finding]:
    """Two mistakes at once; or one beside an unlisted fault; or those that account for single fields of the result."""
    if len(seen) < len(key.expected):
        return []
    names = [name for name in key.mistakes if name not in key.telltales and len(key.mistakes[name]) == len(seen)]
    wrong = {name: {it for it in seen if problem_with(key, it.at, key.mistakes[name][it.at])} for name in names}
    failing = {item for item in seen if item.problem}
    matched = {
        name: {item for item in wrong[name] & failing if _alike(key.mistakes[name][item.at], item)} for name in names
    }
    for first, second in combinations(names, 2):
        alone = wrong[first] - wrong[second], wrong[second] - wrong[first]
        is_each_seen = alone[0] <= matched[first] and alone[1] <= matched[second]
        if is_each_seen and failing <= wrong[first] | wrong[second] and all(map(_is_telling, alone)):
            return [Finding("mistake", "one_of_two", {"mistake": name}) for name in (first, second)]
    if by_part := _mistakes_in_parts(key, names, seen):
        return by_part
    for name in sorted(names, key=lambda name: -len(matched[name])):
        # The other fault may keep it from returning, but where it returns, it must be as wrong as the mistake is.
        unmatched = wrong[name] - matched[name]
        is_consistent = all(item.problem and (item.actual.error or item.problem == "none") for item in unmatched)
        results = {show(item.actual.value) for item in matched[name] if item.has_values}
        results = {text for text in results if "nan" not in text}  # many faults end in that
        if is_consistent and len(results) >= LEAST_MATCHES and len(matched[name]) > len(unmatched):
            counts = [sum(item.origin == "public" for item in items) for items in (matched[name], failing)]
            if counts[0]:
                return [Finding("mistake", "in_some_cases", {"mistake": name, "count": counts[0], "total": counts[1]})]
    return []


def _is_telling(items: set[Observation]) -> bool:
    return len(items) >= 2 or any(item.has_values and isinstance(item.actual.value, tuple | list) for item in items)


def _mistakes_in_parts(key: Key, names: list[str], seen: list[Observation]) -> list[Finding]:
    """A mistake counts only if it spoils that one field, so that all that is said of it is true of the answer."""
    usable = [item for item in seen if item.has_values and has_parts(item.expected.value, item.actual.value)]
    parts, found = parts_of(key), dict[str, Finding]()
    usable = [item for item in usable if all(_has(item.actual.value, part) for part in parts.values())]
    for name in names if parts and 2 * len(usable) > len(seen) else ():
        theirs = {item: key.mistakes[name][item.at].value for item in usable}
        if not all(has_parts(item.expected.value, value) for item, value in theirs.items()):
            continue
        spoilt = {
            label: [item for item, value in theirs.items() if not (_has(value, part) and item.is_right_in(part, value))]
            for label, part in parts.items()
        }
        labels = [label for label, items in spoilt.items() if items]
        if len(labels) == 1 and len(spoilt[labels[0]]) >= LEAST_MATCHES:
            part = parts[labels[0]]
            if all(
                _has(value, part) and _same_value(value[part], it.actual.value[part]) for it, value in theirs.items()
            ):
                found.setdefault(labels[0], Finding("mistake", "in_part", {"mistake": name, "part": labels[0]}))
    return list(found.values())[:2]


def _has(value: Any, part: int | str) -> bool:
    return isinstance(part, int) or part in value
