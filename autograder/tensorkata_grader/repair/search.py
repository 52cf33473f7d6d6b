"""A best-first search over edits. Its budget is counted work, not time, so it ends alike on every computer.

Each edit is tried on one case that fails. Few mend it, and only those are run on more. An edit that comes nearer to
the right results, without getting there, is edited again.
"""

import ast
import heapq
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from tensorkata_grader.classes import functions_of
from tensorkata_grader.findings.terms import terms_of
from tensorkata_grader.judging import problem_with
from tensorkata_grader.key import Key
from tensorkata_grader.outcome import Outcome
from tensorkata_grader.repair.bench import Bench
from tensorkata_grader.repair.borrowing import Lender, discards_work
from tensorkata_grader.repair.bounded import with_bounded_iterators
from tensorkata_grader.repair.cell import Edit, EditableCell, changed_lines
from tensorkata_grader.repair.edits import generic_edits, pairs_of, reached_nodes
from tensorkata_grader.repair.guards import Guards
from tensorkata_grader.repair.profile import Profile
from tensorkata_grader.source import show
from tensorkata_grader.stubs import has_same_code

BUDGET = 3_600_000
# Promising edits are followed up until the first share of it is spent, and blind pairs tried until the second.
LEADS_SHARE, PAIRS_SHARE = 0.6, 0.85
MOST_LINES, MOST_EDITS = 3, 3
FAILING_SAMPLE, PASSING_SAMPLE = 6, 4
MOST_STEPS = 200_000
NODE_COST = 150
MOST_SETBACK = 0.2
# A weight of its own, for pieces of a right answer.
BORROWED = 4
# How much nearer an answer must be for its heavier edits to go before another's lighter ones.
RELUCTANCE = {1: 0.0, 2: 0.05, BORROWED: 0.08, 3: 0.3}


@dataclass
class _Version:
    """The answer after `depth` edits. `target` is the case that the next edit must do better on."""

    text: str
    depth: int
    nearness: dict[int, float]
    target: int = 0
    has_guard: bool = False
    has_borrowed: bool = False
    cell: EditableCell | None = None
    edits: dict[int, list[Edit]] = field(default_factory=dict)
    guards: list[Edit] = field(default_factory=list)
    profile: Profile | None = None

    @property
    def score(self) -> float:
        return sum(self.nearness.values()) / len(self.nearness) - 0.02 * self.depth


class Searcher:
    def __init__(
        self, key: Key, lender: str, cell: EditableCell, names: dict[str, Any], progress: Callable[[float], None]
    ) -> None:
        self._key, self._cell, self._progress, self._lender_text = key, cell, progress, lender
        self._bench, self._names = Bench(key, with_bounded_iterators(names), cell.name), names
        self._most_steps = key.trial.max_steps or MOST_STEPS
        self._limits: dict[int, int] = {}
        self._tried = {cell.text}
        self._behaviours = Counter[Any]()
        self._queue: list[tuple[float, int, _Version, int]] = []
        self._tickets = count()
        self._lender: Lender | None = None

    def run(self, answer: Any) -> str | None:
        if (start := self._start(answer)) is None:
            return None
        trial = self._key.trial
        self._guards = Guards([terms_of(trial, case) for case in trial.cases], self._key.expected)
        # Every light edit goes before any pair of edits.
        for weight in (1, 2, BORROWED):
            if mended := self._expand(start, weight):
                return mended
        self._enqueue(start, (3,))
        return (
            self._follow_leads(LEADS_SHARE)
            or self._try_edits(start, pairs_of(start.edits.get(1, [])), PAIRS_SHARE)
            or self._follow_leads(1)
        )

    def _follow_leads(self, share: float) -> str | None:
        while self._queue and self._bench.spent < share * BUDGET:
            _priority, _ticket, version, weight = heapq.heappop(self._queue)
            if mended := self._expand(version, weight):
                return mended
        return None

    def _start(self, answer: Any) -> _Version | None:
        """Choose the sample of cases. None if the cell is not the code that `answer` runs, or does not fail."""
        bench, rebuilt = self._bench, self._bench.build(self._cell)
        if rebuilt is None or not has_same_code(rebuilt, answer):
            return None
        theirs = functions_of(rebuilt)[0].__globals__
        helpers = (unit.name for unit in self._cell.units if isinstance(unit, ast.FunctionDef))
        if not all(name == self._cell.name or has_same_code(theirs[name], self._names.get(name)) for name in helpers):
            return None
        nearness, self._with_rules = dict[int, float](), False
        for at, size in enumerate(bench.sizes):
            outcome = bench.run(rebuilt, at, self._most_steps, with_rules=True)
            self._with_rules |= outcome.stopped in ("forbidden", "loops", "recursion")
            is_runaway = outcome.stopped or outcome.error == "RecursionError"
            usual = 0 if is_runaway else 3 * bench.steps
            self._limits[at] = min(int(400 + 20 * size + usual), self._most_steps)
            nearness[at] = bench.nearness(at, outcome)
            if outcome.stopped == "too_slow" and self._key.trial.max_steps and at > FAILING_SAMPLE:
                self._limits[at] = self._most_steps  # the small cases ended, so this one may really be large
            if is_runaway or bench.spent > BUDGET / 4:
                break
        failing, passing = ([at for at in nearness if (nearness[at] < 1) == fails] for fails in (True, False))
        if not failing:
            return None
        sample = _spread(failing, FAILING_SAMPLE) + _spread(passing, PASSING_SAMPLE)
        return _Version(self._cell.text, 0, {at: nearness[at] for at in sample}, failing[0], cell=self._cell)

    def _enqueue(self, version: _Version, weights: tuple[int, ...]) -> None:
        for weight in weights:
            heapq.heappush(self._queue, (RELUCTANCE[weight] - version.score, next(self._tickets), version, weight))

    def _expand(self, version: _Version, weight: int) -> str | None:
        return self._try_edits(version, self._edits(version, weight), 1, is_borrowed=weight == BORROWED)

    def _try_edits(
        self, version: _Version, edits: Iterable[Edit], share: float, is_borrowed: bool = False
    ) -> str | None:
        for edit in edits:
            if self._bench.spent >= share * BUDGET:
                return None
            self._progress(self._bench.spent / BUDGET)
            text = edit.applied_to(version.text)
            if text in self._tried or (version.depth and not self._is_small(text)):
                continue
            self._tried.add(text)
            assert version.cell is not None
            if (answer := self._bench.build(version.cell, edit)) is None:
                continue
            has_guard, has_borrowed = (
                version.has_guard or edit in version.guards,
                version.has_borrowed or is_borrowed,
            )
            child = _Version(text, version.depth + 1, dict(version.nearness), version.target, has_guard, has_borrowed)
            if self._is_mended(child, answer):
                return text
        return None

    def _is_small(self, text: str) -> bool:
        self._bench.spent += 100
        return changed_lines(self._cell.text, text)[0] <= MOST_LINES

    def _try(self, answer: Any, at: int) -> tuple[float, Outcome]:
        outcome = self._bench.run(answer, at, self._limits.get(at, self._most_steps), with_rules=self._with_rules)
        return self._bench.nearness(at, outcome), outcome

    def _is_mended(self, version: _Version, answer: Any) -> bool:
        """If it is not, it may join the queue. `version.nearness` starts as its parent's."""
        before, target = dict(version.nearness), version.target
        version.nearness[target], outcome = self._try(answer, target)
        behaviour: Any = (target, outcome.error, outcome.message, show(outcome.value), bool(outcome.changed))
        if version.nearness[target] < 1:
            gain = version.nearness[target] - before[target]
            if gain < -MOST_SETBACK or outcome.stopped or (outcome.error and gain == 0):
                return False
            # Suppose that the other failures have come as much nearer.
            version.nearness |= {at: min(old + gain, 0.9) for at, old in before.items() if old < 1 and at != target}
        else:
            broken = 0
            for at in sorted(before.keys() - {target}, key=lambda at: (before[at] < 1, at)):
                version.nearness[at], _outcome = self._try(answer, at)
                broken += before[at] == 1 and version.nearness[at] < 1
                if broken > 2:
                    return False
            if not self._is_small(version.text) or (version.has_borrowed and self._discards_work(version)):
                return False
            failing = [at for at, nearness in version.nearness.items() if nearness < 1]
            if not failing:
                if (at_fault := self._first_failure(answer)) is None:
                    return True
                failing = [at_fault]
                version.nearness[at_fault] = self._try(answer, at_fault)[0] * 0.9
            version.target, behaviour = min(failing), tuple(version.nearness.items())
        self._behaviours[behaviour] += 1
        if version.depth < MOST_EDITS and self._behaviours[behaviour] <= 2:
            self._enqueue(version, (1, 2, BORROWED, 3))
        return False

    def _discards_work(self, version: _Version) -> bool:
        """A right answer that merely bypasses the learner's is no repair of it."""
        cell = EditableCell(version.text, self._cell.name)
        self._bench.spent += 3 * len(version.text)
        return (
            discards_work(self._cell, cell) or self._unreached(cell, version) > self._unreached(self._cell, version) + 1
        )

    def _unreached(self, cell: EditableCell, version: _Version) -> int:
        profile = Profile(cell)
        profile.is_on_target, answer = True, self._bench.build_from(profile.instrumented(), profile.hooks)
        for at in version.nearness:
            self._bench.run(answer, at, min(2 * self._limits.get(at, self._most_steps), 3000))
        self._bench.spent += NODE_COST * len(cell.parents) / 2
        statements = (node for unit in cell.units for node in ast.walk(unit) if isinstance(node, ast.stmt))
        return sum(node not in profile.reached for node in statements)

    def _first_failure(self, answer: Any) -> int | None:
        for at in range(len(self._key.expected)):
            if problem_with(self._key, at, self._bench.run(answer, at, self._most_steps, with_rules=True)):
                return at
        return None

    def _profile(self, cell: EditableCell, version: _Version, bench: Bench) -> Profile:
        profile, spent = Profile(cell), bench.spent
        answer = bench.build_from(profile.instrumented(), profile.hooks)
        for at in dict.fromkeys([version.target, *list(version.nearness)[1::3]]) if answer else ():
            profile.is_on_target = at == version.target
            bench.run(answer, at, min(2 * self._limits.get(at, self._most_steps), 3000), with_rules=True)
        self._bench.spent += NODE_COST * len(cell.parents) + (bench.spent - spent) * (bench is not self._bench)
        return profile

    def _edits(self, version: _Version, weight: int) -> list[Edit]:
        if version.profile is None:
            version.cell = version.cell or EditableCell(version.text, self._cell.name)
            version.profile = self._profile(version.cell, version, self._bench)
            version.guards = [] if version.has_guard else list(self._guards.edits(version.cell, version.target))
            known = {name for name in self._names if not name.startswith("_")}
            edits = [*generic_edits(version.cell, version.profile, known), *version.guards]
            # What corrects a word is likelier to be the cause than what adds words to make up for it.
            for edit in sorted(edits, key=lambda edit: edit.growth > 3):
                version.edits.setdefault(edit.weight, []).append(edit)
        if weight != BORROWED:
            return version.edits.get(weight, [])
        assert version.cell is not None
        if not self._lender_text:
            return []
        if self._lender is None:
            cell = EditableCell(self._lender_text, self._key.trial.id)
            self._lender = Lender(cell, self._profile(cell, version, Bench(self._key, self._names, cell.name)))
        nodes = reached_nodes(version.cell, version.profile)
        self._bench.spent += 8 * NODE_COST * len(nodes)
        return self._lender.edits(version.cell, version.profile, nodes)


def _spread(cases: list[int], most: int) -> list[int]:
    """The first two, and others at even distances."""
    rest = cases[2:]
    return cases[:2] + rest[len(rest) // (2 * most) :: max(len(rest) // (most - 2), 1)][: most - 2]
