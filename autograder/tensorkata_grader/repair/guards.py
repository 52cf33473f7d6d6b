"""A missing guard: a simple condition on the arguments under which the right result is simple too."""

import ast
from collections.abc import Iterator, Sequence

from tensorkata_grader.compare import same
from tensorkata_grader.findings.regions import bits_of, conditions_on
from tensorkata_grader.findings.terms import Terms
from tensorkata_grader.outcome import Outcome
from tensorkata_grader.plain import snapshot
from tensorkata_grader.repair.cell import Edit, EditableCell, first_statement, renamed

# More intricate conditions would only learn the cases by heart.
MOST_BITS = 5.6
MOST_GUARDS = 4
LITERALS = ("None", "True", "False", "0", "1", "[]", "()", "{}", "(0,)")


class Guards:
    def __init__(self, cases: Sequence[Terms], expected: Sequence[Outcome]) -> None:
        self._parameters = list(cases[0].arguments)
        endings: dict[str, list[bool]] = {"raise ValueError": [bool(outcome.error) for outcome in expected]}
        for at, (terms, outcome) in enumerate(zip(cases, expected, strict=True)):
            for code, value in _simple_values(terms):
                is_right = not outcome.error and same(outcome.value, value)
                is_right &= (type(value) is tuple) == (type(outcome.value) is tuple) or code not in LITERALS
                endings.setdefault(f"return {code}", [False] * len(cases))[at] = is_right
        right_on = {ending: bits_of(flags) for ending, flags in endings.items()}
        self._guards = [
            (condition.cases, condition.code, ending)
            for condition in conditions_on(cases)
            if condition.code and condition.bits <= MOST_BITS
            for ending in [ending for ending, where in right_on.items() if not condition.cases & ~where][:1]
        ]

    def edits(self, cell: EditableCell, target: int) -> Iterator[Edit]:
        """Those that put the case at `target` right, in the learner's names for the parameters."""
        if (function := cell.function) is None:
            return
        theirs = dict(zip(self._parameters, (item.arg for item in function.args.args), strict=False))
        fitting = [(test, ending) for cases, test, ending in self._guards if cases >> target & 1]
        for test, ending in fitting[:MOST_GUARDS]:
            yield cell.insert(2, first_statement(function), renamed(f"if {test}:\n    {ending}", theirs))


def _simple_values(terms: Terms) -> Iterator[tuple[str, object]]:
    yield from ((code, ast.literal_eval(code)) for code in LITERALS)
    for name, argument in terms.arguments.items():
        yield name, (value := snapshot(argument))
        yield f"[{name}]", [value]
        if isinstance(value, list | tuple):
            yield f"len({name})", len(value)
            yield from [(f"{name}[0]", value[0])] if value else []
