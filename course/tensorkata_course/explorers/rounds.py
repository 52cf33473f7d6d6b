"""The first round of a loop in which a learner's answer goes wrong, where that can be shown."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from tensorkata_course.explorers.code_drawing import local_text
from tensorkata_course.explorers.listing import SourceLines
from tensorkata_course.explorers.tracing import Snapshot, Trace
from tensorkata_course.language import _
from tensorkata_grader import same, snapshot


@dataclass(frozen=True)
class Round:
    """Round `number` of the loop in line `head`."""

    head: int
    number: int


@dataclass(frozen=True)
class Turning:
    """`step` shows it. `text` has fields for the round's number and the loop's line."""

    step: int
    round: Round
    text: str
    values: dict[str, str]


def _loops_around(listing: SourceLines, line: int) -> list[int]:
    """The heads of the loops that `line` is in or starts, the outermost first."""
    heads, depth = [], None
    for number in sorted((number for number in listing.lines if number <= line), reverse=True):
        text = listing.lines[number]
        indent = len(text) - len(text.lstrip())
        if listing.starts.get(number, number) == number and (depth is None or indent < depth):
            depth = indent
            heads += [number] if text.split()[0].partition("(")[0] in ("for", "while") else []
    return heads[::-1]


def rounds_of(trace: Trace) -> list[Round | None]:
    """For each step, the round of the innermost loop. At a loop's head, the one that is about to start."""
    found: list[Round | None] = []
    counts: list[dict[int, int]] = []
    for state in trace.snapshots:
        counts = [*counts, *({} for _call in state.stack)][: len(state.stack)]
        heads = _loops_around(state.listing, state.line) if state.line else []
        counts[-1] = {head: counts[-1].get(head, 0) + (head == state.line) for head in heads}
        found.append(Round(heads[-1], counts[-1][heads[-1]]) if heads else None)
    return found


def _heads(trace: Trace) -> list[tuple[int, Round, Snapshot]]:
    steps = enumerate(zip(rounds_of(trace), trace.snapshots, strict=True))
    return [(step, it, state) for step, (it, state) in steps if it and it.head == state.line]


def first_wrong_round(trace: Trace, mended: Trace | None, right: Any) -> Turning | None:
    """`mended` is the run of a repaired answer. `right` is the only right result, or None."""
    return (mended and _against_mended(trace, mended)) or _against_result(trace, right) or _at_the_end(trace)


def _against_mended(trace: Trace, mended: Trace) -> Turning | None:
    ours, theirs = _heads(trace), _heads(mended)
    for (step, current, state), (_step, other, repaired) in zip(ours, theirs, strict=False):
        if (current.number, len(state.stack)) != (other.number, len(repaired.stack)):
            return None
        for name in (name for name in state.locals if name in repaired.locals):
            values = {"name": name, "got": local_text(state.locals[name]), "right": local_text(repaired.locals[name])}
            if values["got"] == values["right"]:
                continue
            if current.number == 1:
                text = _("Before the loop in line {line} starts, `{name}` is already `{got}`. Mended, it is `{right}`.")
            else:
                text = _(
                    "Compared with the mended code, round {round} of the loop in line {line} is the first that goes "
                    "wrong. After it `{name}` is `{got}`. Mended, it is `{right}`."
                )
            return Turning(step, Round(current.head, current.number - 1), text, values)
    return None


def _against_result(trace: Trace, right: Any) -> Turning | None:
    """If the result is a list that only grows, the round that adds its first wrong item."""
    result, rounds = trace.result, rounds_of(trace)
    if type(result) not in (list, tuple) or type(right) not in (list, tuple):
        return None
    got = snapshot(result)
    at = next((at for at, item in enumerate(got) if at >= len(right) or not same(right[at], item)), None)
    for name, final in trace.snapshots[-1].locals.items() if at is not None else ():
        if isinstance(final.sequence, list) and same(got, snapshot(final.sequence)):
            states = [(step, it.locals[name]) for step, it in enumerate(trace.snapshots) if name in it.locals]
            states = [(step, local) for step, local in states if local.sequence is final.sequence]
            if all(local.items == (final.items or ())[: local.length] for _step, local in states):
                step = next(step for step, local in states if local.length > (at or 0))
                if current := rounds[step - 1]:
                    text = _("Round {round} of the loop in line {line} is the first to put a wrong item into `{name}`.")
                    return Turning(step, current, text, {"name": name})
    return None


def _at_the_end(trace: Trace) -> Turning | None:
    rounds, last = rounds_of(trace), len(trace.snapshots) - 1
    if trace.stopped:
        heads = _heads(trace)
        for (step, idle, before), (_step, following, after) in pairwise(heads):
            is_while = before.listing.lines[idle.head].lstrip().startswith("while")
            if is_while and following.head == idle.head and before.locals == after.locals:
                return Turning(step, idle, _("Round {round} of the loop in line {line} changes no variable."), {})
    elif trace.error and (current := rounds[last]) and current.head != trace.snapshots[last].line:
        return Turning(last, current, _("Round {round} of the loop in line {line} raises the exception."), {})
    elif not trace.error and last and (current := rounds[last - 1]):
        state = trace.snapshots[last - 1]
        if state.listing.lines.get(state.line or 0, "").lstrip().startswith("return"):
            return Turning(last - 1, current, _("Round {round} of the loop in line {line} returns the result."), {})
    return None
