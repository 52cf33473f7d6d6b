"""`practice`, `placement` and `mark`, once their arguments are known: in a widget if there is a kernel, else typed."""

from os.path import relpath
from pathlib import Path, PurePath
from random import Random

from tensorkata_course.card import running_shell
from tensorkata_course.errors import UserError
from tensorkata_course.explorers.explorer import has_widgets_or_says_so
from tensorkata_course.language import _, current_language
from tensorkata_course.practising import terminal
from tensorkata_course.practising.marking import Marking
from tensorkata_course.practising.panels import MarkingPanel, Panel, SittingPanel
from tensorkata_course.practising.placement import Placement
from tensorkata_course.practising.practice import Practice
from tensorkata_course.practising.selection import find_topics
from tensorkata_course.practising.sitting import Sitting
from tensorkata_course.skills import LEVELS
from tensorkata_course.sources.lesson import Lesson
from tensorkata_course.workspace.progress import studied_lessons
from tensorkata_course.workspace.recording import memory_of
from tensorkata_course.workspace.state import IS_IN_BROWSER, Workspace


def new_practice(workspace: Workspace, names: list[str], level: int | None, seed: str | None = None) -> Practice:
    if level not in (None, *LEVELS):
        raise UserError(_("The level is 1, 2 or 3."))
    chosen, memory = find_topics(names) if names else [], memory_of(workspace)
    studied = studied_lessons(workspace, memory.history)
    return Practice(memory, Random(seed), chosen, studied=studied, level=level and int(level))


def new_placement(workspace: Workspace, seed: str | None = None) -> Placement:
    return Placement(memory_of(workspace), Random(seed))


def show_sitting(sitting: Sitting, workspace: Workspace, here: Path) -> None:
    if not hasattr(running_shell(), "kernel"):
        terminal.sit(sitting)
        return
    lessons = workspace.folder / current_language() if IS_IN_BROWSER else workspace.folder
    # From outside the workspace, a link may lead out of what the server shows.
    is_inside = here.is_relative_to(workspace.folder)
    _display(SittingPanel(sitting, lessons, PurePath(relpath(lessons, here)) if is_inside else None))


def show_marking(workspace: Workspace, lesson: Lesson, question: str) -> None:
    marking = Marking(memory_of(workspace), lesson, question)
    if not hasattr(running_shell(), "kernel"):
        terminal.mark(marking)
        return
    _display(MarkingPanel(marking))


def _display(panel: Panel) -> None:
    if has_widgets_or_says_so(_("This needs a widget")):
        from tensorkata_course.practising.widget import display

        display(panel)
