"""Run a scored notebook once more, to learn more of the answers that failed. No score changes."""

from collections.abc import Callable, Generator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from tensorkata_grader import wire
from tensorkata_grader.fresh import Fresh
from tensorkata_grader.inquiry import Inquiry, Reply
from tensorkata_grader.intake.scoring import Choice, Scores, Scoring
from tensorkata_grader.key import Key
from tensorkata_grader.outcome import Report
from tensorkata_grader.program import Results, Work
from tensorkata_grader.repair.repairing import Repair, Search
from tensorkata_grader.verdict import decide, is_worth_fresh_cases


@dataclass(frozen=True)
class Plan:
    """What to do about one failed answer. `key` is the one that it was judged by."""

    key: Key
    fresh: Fresh | None = None
    search: Search | None = None


def with_inquiries(scoring: Scoring, plan_for: Callable[[str, str], Plan]) -> Scoring:
    """`plan_for` is given an exercise and its answer's cell."""
    scores: Scores = yield from scoring
    failed = {name: it for name, it in scores.choices.items() if it.verdict.invites_a_closer_look and it.origin}
    plans = {name: _if_worthwhile(plan_for(name, choice.cell.code), choice) for name, choice in failed.items()}
    replies = yield from _ask({name: failed[name] for name, plan in plans.items() if plan.fresh or plan.search}, plans)
    return replace(scores, choices=scores.choices | {n: _told(failed[n], plans[n], it) for n, it in replies.items()})


def _if_worthwhile(plan: Plan, choice: Choice) -> Plan:
    return (
        plan if is_worth_fresh_cases(plan.key, wire.loads(choice.result.report, Report)) else replace(plan, fresh=None)
    )


def _ask(choices: Mapping[str, Choice], plans: Mapping[str, Plan]) -> Generator[Work, Results, dict[str, Reply]]:
    origins = {name: choice.origin for name, choice in choices.items() if choice.origin}
    replies = {}
    for work in {id(work): work for work, _check in origins.values()}.values():
        checks = [check for other, check in origins.values() if other is work]
        inquiries = {
            check: Inquiry(plan.fresh.key.trial if plan.fresh else None, plan.search)
            for check in checks
            for plan in [plans[check.name]]
        }
        results = yield replace(work, inquiries=inquiries)
        for check in checks:
            with suppress(KeyError, wire.WireError):  # the answer ended its process
                replies[check.name] = wire.loads(results.checks[check].report, Reply)
    return replies


def _told(choice: Choice, plan: Plan, reply: Reply) -> Choice:
    verdict = decide(plan.key, wire.loads(choice.result.report, Report), plan.fresh, reply.on_fresh)
    is_mended = reply.on_mended is not None and decide(plan.key, reply.on_mended).status == "passed"
    return replace(
        choice, verdict=verdict, repair=Repair.between(choice.cell.code, reply.mended) if is_mended else None
    )
