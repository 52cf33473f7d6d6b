"""`why`: the line at fault, then the code step by step, then the change. One for each call."""

import linecache
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from tensorkata_course.card import Card, CardPart, Listing, LiveCard, Prose, Sentence, running_shell, show
from tensorkata_course.checking.finding_words import most_useful
from tensorkata_course.checking.repairs import search_for, the_change, where_to_change
from tensorkata_course.language import _, current_language
from tensorkata_course.sources.lesson import Lesson
from tensorkata_grader import Verdict, functions_of, show_call
from tensorkata_grader.repair import Repair, find_repair, mended_answer

PROGRESS_MARKS = 10


def cell_of(answer: Any) -> str:
    """The cell that defines `answer`, as it was typed; or its file; or nothing."""
    if not (functions := functions_of(answer)):
        return ""
    code = functions[0].__code__
    defined = re.escape(code.co_qualname.partition(".")[0] if isinstance(answer, type) else code.co_name)
    compiled, history = "".join(linecache.getlines(code.co_filename)), getattr(running_shell(), "history_manager", None)
    cells = list(zip(history.input_hist_raw, history.input_hist_parsed, strict=False)) if history else []
    for typed, parsed in reversed(cells):
        # Python keeps no source of a cell that a magic such as %%time ran.
        if parsed.strip() == compiled.strip() if compiled else re.search(rf"^(def|class) {defined}\b", typed, re.M):
            return str(typed)
    return compiled


@dataclass
class Attempt:
    """The last answer that was checked, and how far `why` has gone with it."""

    lesson: Lesson
    answer: Any
    cell: str
    verdict: Verdict
    is_self_study: bool
    steps_shown: int = 0
    _live: LiveCard = field(default_factory=LiveCard)

    def show_next_step(self) -> None:
        if not self.verdict.invites_a_closer_look:
            show(self._card(_("{name}: nothing to look into"), [Prose(self._why_not())]))
            return
        steps: list[Callable[[], None]] = [self._show_line, self._show_run]
        steps += [self._show_change] if self.repair and self.is_self_study else []
        steps[self.steps_shown % len(steps)]()
        self.steps_shown += 1

    def _why_not(self) -> str:
        if self.verdict.status == "passed":
            return _("The last answer that you checked has passed.")
        if self.verdict.is_prediction:
            return _("A prediction has no code to step through. `{call}` gives a nudge.").format(
                call=self._call("hint")
            )
        return _("Write the function and run its check first. `why` looks at the last answer that was checked.")

    def _call(self, function: str) -> str:
        return f'{function}("{self.verdict.exercise}")'

    def _card(self, title: str, parts: list[CardPart]) -> Card:
        return Card("hint", title.format(name=self.verdict.exercise), parts, current_language())

    @cached_property
    def repair(self) -> Repair | None:
        name, shown = self.verdict.exercise, -1

        def progress(share: float) -> None:
            nonlocal shown
            if (marks := int(share * PROGRESS_MARKS)) > shown:
                shown, bar = marks, "■" * marks + "□" * (PROGRESS_MARKS - marks)
                self._live.update(self._card(_("{name}: trying small changes to your code"), [Sentence(bar)]))

        progress(0)
        search = search_for(self.lesson, name, self.cell, self.lesson.fresh(name), borrow=self.is_self_study)
        return find_repair(self.answer, search, progress)

    def _show_line(self) -> None:
        parts: list[CardPart]
        if self.repair:
            parts = where_to_change(self.repair.lines, self.repair.is_addition, self.cell, self.verdict.tried)
        elif self.cell:
            none = _(
                "None of the small changes tried makes every case pass. There may be several faults, or a large one."
            )
            parts = [Sentence(none), *most_useful(self.verdict, self.lesson, beside_case=False)]
        else:
            parts = [Sentence(_("Python has not kept the source of this answer, so no change to it can be tried."))]
        parts.append(Prose(_("Run `{call}` again to step through your code.").format(call=self._call("why"))))
        self._live.finish(self._card(_("{name}: where to look"), parts))

    def _show_run(self) -> None:
        from tensorkata_course.explorers.answer import AnswerExplorer

        verdict, key = self.verdict, self.lesson.key(self.verdict.exercise)
        assert verdict.case is not None
        mended = mended_answer(self.answer, key, self.repair.mended) if self.repair else None
        explorer = AnswerExplorer.of(key, verdict, self.answer, self.cell, mended)
        call = show_call(verdict.exercise, verdict.case)
        parts: list[CardPart] = [Listing(call) if verdict.case.observed else Sentence(f"`{call[:300]}`")]
        if explorer is None:
            parts.append(Sentence(_("No line of yours runs on this case, so there is nothing to step through.")))
        elif explorer.remark:
            parts.append(Sentence(explorer.remark))
        if self.repair and self.is_self_study:
            parts.append(Prose(_("Run `{call}` again to see the change.").format(call=self._call("why"))))
        else:
            parts.append(Prose(_("Stuck? Run `{call}` in a new cell.").format(call=self._call("hint"))))
        show(self._card(_("{name}: your code on a case that fails"), parts))
        if explorer and (shell := running_shell()):
            shell.display_pub.publish(*explorer.output())
        elif explorer:
            print(repr(explorer))

    def _show_change(self) -> None:
        assert self.repair is not None
        caution = _("With it every case passes. It was found by trying, so make sure that you see why it works.")
        show(self._card(_("{name}: the change"), [the_change(self.cell, self.repair), Sentence(caution)]))
