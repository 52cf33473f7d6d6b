"""Run changed versions of an answer, among a copy of its globals, and count what that costs."""

import ast
import gc
from collections import Counter
from collections.abc import Iterable
from copy import copy
from dataclasses import replace
from types import CodeType, FrameType
from typing import Any

from tensorkata_grader.compare import same
from tensorkata_grader.findings.relations import leaves, outline
from tensorkata_grader.fresh import size_of
from tensorkata_grader.judging import problem_with
from tensorkata_grader.key import Key
from tensorkata_grader.outcome import Outcome
from tensorkata_grader.plain import Facts
from tensorkata_grader.repair.cell import Edit, EditableCell
from tensorkata_grader.rules import Rules
from tensorkata_grader.source import show
from tensorkata_grader.trial import try_case
from tensorkata_grader.watch import Watch

# Costs are in units of about one traced line.
STEP_COST, CALL_COST, CASE_COST, ITEM_COST, LETTER_COST = 1.5, 3.5, 100, 3, 0.9
# A changed loop can double a list or square a number in each round, which steps alone would let fill the memory.
# Its variables are watched for that. The clock is for growth that they do not show.
ITEMS_PER_STEP, MOST_BITS = 5, 4096
CPU_SECONDS, CLOCK_COST = 0.2, 300_000
MOST_UNCOLLECTED = 3000
FILENAME = "<changed answer>"


class Bench:
    """`key` has every case that a repair must pass. `spent` counts the work so far."""

    def __init__(self, key: Key, names: dict[str, Any], name: str) -> None:
        self.key, self.spent = key, 0.0
        self._names, self._name = names, name
        self.sizes = [size_of(case) for case in key.trial.cases]
        self._compiled: dict[str, CodeType] = {}
        self._strict, self._lenient = Watch(Rules(key.trial.forbidden), 1), Watch(Rules(()), 1)
        self._strict.must_stop = self._lenient.must_stop = self._is_overgrown

    def build(self, cell: EditableCell, edit: Edit | None = None) -> Any:
        """The answer that `cell` defines after `edit`, or None if it does not compile."""
        codes = []
        for unit in cell.units:
            start, end = cell.rows(unit)
            text = cell.python[start:end]
            inside = tuple(change for change in edit.changes if start <= change[0] <= end) if edit else ()
            changed = Edit(0, inside).applied_to(text, start)
            if (code := self._compiled.get(changed)) is None:
                self.spent += LETTER_COST * len(changed)
                try:
                    code = compile(changed, FILENAME, "exec", dont_inherit=True)
                except (SyntaxError, ValueError, RecursionError):
                    return None
                if not inside:
                    self._compiled[changed] = code
            codes.append(code)
        return self._define(codes, {})

    def build_from(self, units: list[ast.stmt], hooks: dict[str, Any]) -> Any:
        return self._define([compile(ast.Module(units, []), FILENAME, "exec", dont_inherit=True)], hooks)

    def _define(self, codes: list[CodeType], hooks: dict[str, Any]) -> Any:
        names = self._names | hooks
        # A changed answer must not fill or empty the learner's own lists.
        for name in _names_in(codes):
            if isinstance(names.get(name), list | dict | set):
                names[name] = copy(names[name])
        try:
            for code in codes:
                exec(code, names)
        except Exception:
            return None
        return names[self._name]

    def run(self, answer: Any, at: int, steps: int, *, with_rules: bool = False) -> Outcome:
        if gc.get_count()[0] > MOST_UNCOLLECTED:
            gc.collect(0)
        watch = self._strict if with_rules else self._lenient
        watch.stopped, watch.max_steps = None, steps
        watch.cpu_seconds = CPU_SECONDS * max(steps / 20_000, 1)
        self._most_items, self._has_overgrown = ITEMS_PER_STEP * steps, False
        outcome = try_case(self.key.trial, self.key.trial.cases[at], answer, watch)
        self.steps = watch.steps
        self.spent += CASE_COST + ITEM_COST * self.sizes[at] + STEP_COST * watch.steps + CALL_COST * watch.calls
        if watch.stopped == "too_slow" and watch.steps <= steps:
            self.spent += 5 * steps if self._has_overgrown else CLOCK_COST
        return outcome

    def _is_overgrown(self, frame: FrameType) -> bool:
        for value in frame.f_locals.values():
            if type(value) is int:
                self._has_overgrown |= value.bit_length() > MOST_BITS
            elif type(value) in (list, tuple, str):
                self._has_overgrown |= len(value) > self._most_items
        return self._has_overgrown

    def nearness(self, at: int, outcome: Outcome) -> float:
        """1 for a pass. Less for a failure, by how far it is from the right result."""
        if problem_with(self.key, at, outcome) is None:
            return 1
        if outcome.stopped or outcome.error:
            return 0 if outcome.stopped else 0.1 * self.steps / (self.steps + 10)
        if outcome.changed:
            return 0.9 * self.nearness(at, replace(outcome, changed=None))
        return 0.15 + 0.7 * _likeness(self.key.expected[at].value, outcome.value)


def _names_in(codes: Iterable[Any]) -> list[str]:
    found = [code for code in codes if isinstance(code, CodeType)]
    return [name for code in found for name in (*code.co_names, *_names_in(code.co_consts))]


def _likeness(right: Any, got: Any) -> float:
    if isinstance(right, Facts) and isinstance(got, Facts):
        return sum(_likeness(value, got.get(name)) for name, value in right.items()) / len(right)
    if right is None or got is None:
        return float(right is got)
    wanted, given = leaves(right)[:60], leaves(got)[:60]
    most = max(len(wanted), len(given), 1)
    in_place = sum(map(same, wanted, given))
    anywhere = (Counter(map(show, wanted)) & Counter(map(show, given))).total()
    is_shaped = len(wanted) == len(given) and (len(wanted) == 60 or outline(right) == outline(got))
    return 0.1 + 0.3 * is_shaped + 0.3 * (in_place + max(anywhere, in_place)) / most
