"""A closer look at a failed answer, taken in the sandbox once its grade is settled."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from tensorkata_grader import wire
from tensorkata_grader.outcome import Report
from tensorkata_grader.repair.repairing import Search, find_repair, mended_answer
from tensorkata_grader.trial import Trial, examine


@wire.record
@dataclass(frozen=True)
class Inquiry:
    """Cases to try besides the trial's, and a repair to look for. `search` holds public results only."""

    fresh: Trial | None = None
    search: Search | None = None


@wire.record
@dataclass(frozen=True)
class Reply:
    """`on_mended` is the report on the repaired answer, by which the grader judges the repair for itself."""

    on_fresh: Report | None = None
    mended: str = ""
    on_mended: Report | None = None


def reply_to(inquiry: Inquiry, trial: Trial, answer: Any, progress: Callable[[], None]) -> Reply:
    def report(on: Trial, function: Any) -> Report:
        return examine(on, function, wall_seconds=math.inf, on_case=progress)

    on_fresh = report(inquiry.fresh, answer) if inquiry.fresh else None
    if inquiry.search and (repair := find_repair(answer, inquiry.search, lambda share: progress())):
        return Reply(on_fresh, repair.mended, report(trial, mended_answer(answer, inquiry.search.key, repair.mended)))
    return Reply(on_fresh)
