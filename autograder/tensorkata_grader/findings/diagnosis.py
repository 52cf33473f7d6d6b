"""Gather an answer's findings, the most useful first, and choose the case to show."""

import hashlib
from statistics import median

from tensorkata_grader.findings.clauses import find_clauses, find_error, find_memory
from tensorkata_grader.findings.evidence import Finding, Observation
from tensorkata_grader.findings.mistakes import partial_mistakes
from tensorkata_grader.findings.patterns import VAGUE, find_patterns
from tensorkata_grader.findings.regions import find_region
from tensorkata_grader.fresh import size_of
from tensorkata_grader.key import Key
from tensorkata_grader.source import show, show_call

# Any more serve only to find a small failure, since analysing them all would slow a check down.
MOST_FRESH = 100


def is_among_the_smaller(item: Observation) -> bool:
    return size_of(item.case) <= median(map(size_of, item.key.trial.cases[: item.key.public]))


def case_to_show(seen: list[Observation], chosen: frozenset[str] | None) -> Observation:
    """The first that fails, if the author chose it. One that was drawn gives way to the smallest that fails alike.

    Without `chosen`, the smaller half of the cases count as the author's.
    """
    first = next(item for item in seen if item.problem)
    if first.origin == "hidden" or first.key.trial.is_prediction:
        return first
    visible = [item for item in seen if item.origin != "hidden"]
    is_chosen = is_among_the_smaller(first) if chosen is None else show_call("", first.case) in chosen
    alike = (item for item in visible if (item.problem, item.actual.error) == (first.problem, first.actual.error))
    return first if is_chosen else min(alike, key=lambda item: size_of(item.case))


def findings_on(key: Key, seen: list[Observation], shown: Observation, mistake: str | None) -> tuple[Finding, ...]:
    found = [Finding("mistake", "whole", {"mistake": mistake})] if mistake else []
    if shown.origin == "hidden" or key.trial.is_prediction:
        return tuple(found)
    memory, fresh = find_memory(seen), [item for item in seen if item.origin == "fresh"]
    left_out = set(fresh) - {shown, *fresh[:: -(len(fresh) // MOST_FRESH + 1)]}
    seen = [item for item in seen if item not in left_out]
    found += [*find_clauses(seen, shown), *filter(None, [find_error(seen, shown)])]
    if not mistake and memory:  # then its results are no function of its inputs
        found.append(memory)
    elif not mistake:
        found += partial_mistakes(key, [item for item in seen if item.origin != "fresh"])
        found += [*find_patterns(seen), *filter(None, [find_region(seen, shown)])]
    if any((it.kind, it.form) == ("pattern", "none") for it in found):  # which says the same of more cases
        found = [it for it in found if (it.kind, it.form) != ("clause", "none")]
    return tuple(sorted(found, key=_rank))


def _rank(finding: Finding) -> int:
    if finding.kind == "mistake":
        return 0
    if finding.kind in ("clause", "error"):
        return 4 if finding.values.get("call") and finding.form != "remembers" else 1
    if finding.kind == "pattern":
        return 6 if finding.form in VAGUE or finding.values["scope"] == "most" else 3
    return 2 if finding.form == "exactly" else 5


def behaviour(seen: list[Observation]) -> str:
    """A digest that two answers share if they fail the same cases in the same way."""
    ways = [item.problem and (item.problem, item.actual.error, show(item.actual.value)) for item in seen]
    return hashlib.sha256(ascii(ways).encode()).hexdigest()[:16]
