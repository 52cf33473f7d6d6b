"""The part of a task's contract that an answer breaks, and the errors that it raises."""

from collections.abc import Iterator

from tensorkata_grader.compare import same
from tensorkata_grader.findings.evidence import Finding, Observation
from tensorkata_grader.judging import broken_clause
from tensorkata_grader.outcome import Outcome
from tensorkata_grader.plain import Facts
from tensorkata_grader.source import show

RULES = ("forbidden", "loops", "recursion", "too_slow", "changed", "not_refused", "printed", "none")


def find_clauses(seen: list[Observation], shown: Observation) -> Iterator[Finding]:
    failing = [shown, *(item for item in seen if item.problem and item.origin == "public")]
    if shown.problem != "changed" and broken_clause(shown.key, shown.case, shown.expected, shown.actual):
        yield Finding("clause", "judge")
    if fact := _broken_fact(shown):
        yield fact
    for rule in (*RULES, "wrong_error") if shown.problem == "wrong_error" else RULES:
        if item := next((item for item in failing if item.problem == rule), None):
            yield Finding("clause", rule, _place(item, shown) | {"culprit": item.actual.message})


def find_memory(seen: list[Observation]) -> Finding | None:
    """A call that was made twice, with different results."""
    first: dict[str, Observation] = {}
    for item in seen:
        earlier = first.setdefault(item.call, item)
        is_comparable = earlier.origin == "public" and item.problem and earlier.has_values and item.has_values
        if is_comparable and show(earlier.actual.value) != show(item.actual.value):
            return Finding("clause", "remembers", {"call": item.call})
    return None


def _broken_fact(shown: Observation) -> Finding | None:
    """A probe's first fact is the result. If that is right, a later one is what the task asks for besides."""
    right, got = shown.expected.value, shown.actual.value
    if shown.case.observed or not (isinstance(right, Facts) and isinstance(got, Facts)):
        return None
    first, *others = right
    broken = [name for name in others if name in got and not same(right[name], got[name])]
    if not broken or not same(right[first], got.get(first)):
        return None
    values = {"first": first, "fact": broken[0], "right": show(right[broken[0]]), "got": show(got[broken[0]])}
    return Finding("clause", "fact", values)


def find_error(seen: list[Observation], shown: Observation) -> Finding | None:
    for item in [shown, *(item for item in seen if item.origin == "public")]:
        if item.problem in ("raised", "wrong_error", "endless", "memory"):
            return error_finding(item.actual, _place(item, shown)["call"])
    return None


def error_finding(actual: Outcome, call: object = "") -> Finding:
    values = {"error": actual.error or "", "message": actual.message, "operands": actual.operands}
    return Finding(
        "error", actual.stopped or "raised", values | {"call": call, "line": actual.line, "number": actual.line_number}
    )


def _place(item: Observation, shown: Observation) -> dict[str, object]:
    """`call` is left empty if the card shows that case anyway."""
    call = "" if item.call == shown.call else item.call
    return {"call": call, "line": item.actual.line, "number": item.actual.line_number}
