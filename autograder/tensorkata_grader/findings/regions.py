"""The simplest property of the inputs that tells the failing cases from the passing ones.

Sets of cases are the bits of an integer. A condition is accepted only if it fits the failures better than one of its
complexity would by chance: both are measured in bits.
"""

import math
import operator
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import combinations
from typing import Any

import numpy as np

from tensorkata_grader.findings.evidence import Finding, Observation
from tensorkata_grader.findings.terms import Terms

# Each property's complexity, and how Python asks it where one short expression can.
PROPERTIES = {
    "empty": (1.0, "len({0}) == 0"),
    "none": (1.0, "{0} is None"),
    "true": (1.0, "{0}"),
    "contiguous": (2.0, ""),
    "nan": (2.0, ""),
    "member": (2.5, "{0} in {1}"),
    "repeats": (2.0, ""),
    "shared": (2.0, ""),
    "listed_twice": (2.0, ""),
    "nested": (3.0, ""),
    "type": (3.0, "type({0}) is {1}"),
    "equal": (3.0, "{0} == {1}"),
    "holds": (3.25, "{1} in {0}"),
    "negative": (2.75, ""),
    "above_all": (3.0, ""),
    "below_all": (3.0, ""),
    "unsorted_keys": (3.75, ""),
    "ragged": (3.0, ""),
    "holds_empty": (3.5, ""),
    "member_twice": (3.5, "{1}.count({0}) > 1"),
    "deeply_nested": (4.0, ""),
    "involves": (4.0, ""),
    "ascending": (4.0, ""),
    "descending": (4.0, ""),
    "repeats_thrice": (4.0, ""),
}
COMPARISONS = {"==": operator.eq, "!=": operator.ne, ">": operator.gt, "<=": operator.le}
COMPARISONS |= {"<": operator.lt, ">=": operator.ge}
LARGEST_THRESHOLD = 8
MOST_TERMS = 24
MOST_PAIRED = 40
MANY_CASES = 20
EDGE_CASE_BITS = 3.55
# An argument against the length or an end of another.
PLAIN_BOUND = re.compile(r"[a-z]\w* [<>=]+ (len\(\w+\)|\w+\[(0|-1)\])")
SIZE = r"(len\(\w+\)( - \w+\.count\(1\))?|\w+\.ndim)"
PLAIN_COMPARISON = re.compile(rf"{SIZE} \S+ ([0-2]|{SIZE})|[\w.]+(\(\))? \S+ [01]")
LEAST_FURTHER = 10
PAIR_BITS = 2.0
# A statement that holds one way only is easier to find by chance, and says less.
ONE_WAY_BITS = 2.0
LEAST_SHARE = {"whenever": 0.4, "only": 0.1}


@dataclass(frozen=True)
class Condition:
    """A property, or with the form "code" the comparison `term`. `cases` are those of which it is true."""

    form: str
    term: str
    other: str
    holds: bool
    bits: float
    cases: int

    @property
    def is_plain(self) -> bool:
        """Whether it is what a programmer would test for. Others are too often true of a fault by coincidence."""
        if self.form == "code":
            return bool(PLAIN_COMPARISON.fullmatch(self.term) or PLAIN_BOUND.fullmatch(self.term))
        if self.form in ("holds", "repeats"):
            return self.holds and self.term.endswith("shape")
        return self.bits <= EDGE_CASE_BITS and self.form not in ("above_all", "below_all")

    @property
    def code(self) -> str:
        """As Python, or empty."""
        if self.form == "code":
            return self.term
        code = PROPERTIES[self.form][1].format(self.term, self.other)
        return code if self.holds or not code else f"not ({code})"


def bits_of(flags: Any) -> int:
    return int.from_bytes(np.packbits(np.asarray(flags, bool), bitorder="little").tobytes(), "little")


def conditions_on(cases: Sequence[Terms]) -> list[Condition]:
    """For each set of cases that some condition picks out, the simplest such condition. The simplest come first."""
    simplest: dict[int, Condition] = {}
    for condition in sorted([*_properties(cases), *_comparisons(cases)], key=lambda condition: condition.bits):
        if 0 < condition.cases.bit_count() < len(cases):
            simplest.setdefault(condition.cases, condition)
    return list(simplest.values())


def _term_bits(term: str) -> float:
    return 3.0 * ("count" in term) + term.count("[") + 0.5 * term.count(".") + 1.5 * term.startswith("max(")


def _properties(cases: Sequence[Terms]) -> Iterator[Condition]:
    true, known = dict[tuple[str, str, str], int](), dict[tuple[str, str, str], int]()
    for at, terms in enumerate(cases):
        for name, holds in terms.properties.items():
            known[name] = known.get(name, 0) | 1 << at
            true[name] = true.get(name, 0) | holds << at
    names = {name for terms in cases for name in terms.unexamined}
    unseen = {name: bits_of([name in terms.unexamined for terms in cases]) for name in names}
    for (form, term, other), where in true.items():
        if any(name in f"{term} {other}" and cases_of & ~known[form, term, other] for name, cases_of in unseen.items()):
            continue
        bits = PROPERTIES[form][0] + (_term_bits(term) + _term_bits(other)) / 2
        bits += 3 * (term.endswith(".shape") and form not in ("holds", "equal"))
        yield Condition(form, term, other, True, bits, where)
        # A reader would take "`x` is not empty" to be true of a number too.
        if known[form, term, other].bit_count() == len(cases):
            yield Condition(form, term, other, False, bits + 0.25, known[form, term, other] & ~where)


def _comparisons(cases: Sequence[Terms]) -> Iterator[Condition]:
    known = dict.fromkeys(name for terms in cases for name in terms.numbers)
    varying = (name for name in known if len({terms.numbers.get(name) for terms in cases} - {None}) > 1)
    unseen = {name for terms in cases for name in terms.unexamined}
    varying = (
        name for name in varying if re.fullmatch(r"len\(\w+\)", name) or unseen.isdisjoint(re.findall(r"\w+", name))
    )
    names = sorted(varying, key=_term_bits)[:MOST_TERMS]
    columns = {name: np.array([terms.numbers.get(name, np.nan) for terms in cases], float) for name in names}
    defined = {name: bits_of(~np.isnan(column)) for name, column in columns.items()}

    def condition(code: str, bits: float, flags: Any, *used: str) -> Condition:
        known = defined[used[0]] & defined[used[-1]]
        where = 0 if " != " in code and known.bit_count() < len(cases) else bits_of(flags) & known
        return Condition("code", code, "", True, bits + sum(map(_term_bits, used)), where)

    for name, column in columns.items():
        for number in range(-1, LARGEST_THRESHOLD + 1):
            for sign in ("==", "!=", ">", "<=") if number else COMPARISONS:
                bits = 2.5 + math.log2(1 + abs(number)) + 2 * (number > 1 and sign in ("==", "!="))
                yield condition(f"{name} {sign} {number}", bits, COMPARISONS[sign](column, number), name)
    for (first, left), (second, right) in combinations(columns.items(), 2):
        for sign, compare in COMPARISONS.items():
            yield condition(f"{first} {sign} {second}", 4.5, compare(left, right), first, second)


def find_region(seen: list[Observation], shown: Observation) -> Finding | None:
    distinct = list({item.call: item for item in reversed(seen) if not item.actual.stopped}.values())[::-1]
    failing, total = bits_of([item.problem is not None for item in distinct]), len(distinct)
    if not 0 < failing.bit_count() < total or shown.actual.stopped:
        return None
    conditions = [it for it in conditions_on([item.terms for item in distinct]) if _is_credible(it, total)]
    found = _exact(conditions, failing, total) or _one_way(conditions, failing, total)
    if found is None:
        return None
    form, joint, parts = found
    values = {
        "conditions": [(part.form, part.term, part.other, part.holds) for part in parts],
        "joint": joint,
        "fresh": further if (further := sum(item.origin != "public" for item in distinct)) >= LEAST_FURTHER else 0,
        "passes": _nearest_pass(distinct, shown),
    }
    return Finding("region", form, values)


def _is_credible(condition: Condition, total: int) -> bool:
    """Cases differ in many ways at once, and a few large ones fail more often than a few small ones.

    So only the usual edge cases may rest on little evidence. Others need many cases, and several on each side.
    """
    fewest = min(condition.cases.bit_count(), total - condition.cases.bit_count())
    return (
        condition.bits <= EDGE_CASE_BITS
        or bool(PLAIN_BOUND.fullmatch(condition.term))
        or (total > MANY_CASES and fewest >= 4)
    )


Region = tuple[str, str, tuple[Condition, ...]]


def _exact(conditions: list[Condition], failing: int, total: int) -> Region | None:
    necessary = [item for item in conditions if item.is_plain and not failing & ~item.cases][:MOST_PAIRED]
    sufficient = [item for item in conditions if item.is_plain and not item.cases & ~failing][:MOST_PAIRED]
    options: list[Region] = [("exactly", "", (item,)) for item in conditions if item.cases == failing]
    options += [("exactly", "and", (a, b)) for a, b in combinations(necessary, 2) if a.cases & b.cases == failing]
    options += [("exactly", "or", (a, b)) for a, b in combinations(sufficient, 2) if a.cases | b.cases == failing]

    # Among many cases, a condition that only one of them needs is a coincidence.
    least = 2 if total > MANY_CASES else 1
    options = [it for it in options if not it[1] or all((part.cases ^ failing).bit_count() >= least for part in it[2])]

    def complexity(region: Region) -> float:
        return sum(part.bits for part in region[2]) + PAIR_BITS * (len(region[2]) - 1)

    best = min(options, key=complexity, default=None)
    return best if best and complexity(best) <= math.log2(math.comb(total, failing.bit_count())) else None


def _one_way(conditions: list[Condition], failing: int, total: int) -> Region | None:
    passing = ~failing & ((1 << total) - 1)
    best, most = None, ONE_WAY_BITS
    for item in (item for item in conditions if item.is_plain):
        outside = ~item.cases & ((1 << total) - 1)
        # All of `inner` lies in `outer`: the cases that meet the condition all fail, or those that do not all pass.
        for form, inner, outer in (("whenever", item.cases, failing), ("only", outside, passing)):
            size, room = inner.bit_count(), outer.bit_count()
            if not inner & ~outer and size >= LEAST_SHARE[form] * room and not _is_incidental(form, item):
                surplus = math.log2(math.comb(total, size)) - math.log2(math.comb(room, size)) - item.bits
                if surplus - item.bits / 2 > most:
                    best, most = (form, "", (item,)), surplus - item.bits / 2
    return best


def _is_incidental(form: str, condition: Condition) -> bool:
    """Nearly any two arguments differ, and as a rule a negative number only marks the cases that were drawn."""
    if condition.form == "equal":
        return not condition.holds
    return condition.form == "negative" and form == "whenever"


def _nearest_pass(seen: list[Observation], shown: Observation) -> str:
    passing = [item.call for item in seen if item.problem is None and item.origin != "hidden"]
    matcher = SequenceMatcher(None, [], shown.call.split(), autojunk=False)

    def likeness(call: str) -> tuple[float, int]:
        matcher.set_seq1(call.split())
        return matcher.ratio(), -abs(len(call) - len(shown.call))

    return max(sorted(passing, key=lambda call: abs(len(call) - len(shown.call)))[:40], key=likeness, default="")
