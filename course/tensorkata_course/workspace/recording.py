"""Record what a learner does, and keep the start page up with it."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path

from tensorkata_course.errors import UserError
from tensorkata_course.files import append_entries
from tensorkata_course.language import ENGLISH
from tensorkata_course.practising.memory import Memory, failed_check
from tensorkata_course.practising.record import FailedCheck, write_events
from tensorkata_course.sources.catalogue import built_in_lessons
from tensorkata_course.sources.lesson import Lesson
from tensorkata_course.workspace.progress import ever_passed
from tensorkata_course.workspace.start_page import write_start_page
from tensorkata_course.workspace.state import IS_IN_BROWSER, PROGRESS_FORMAT, BrowserWorkspace, Workspace
from tensorkata_grader import Verdict

# These break a rule of the task, or Python's, and say nothing about the idea that it teaches.
SLIPS = ("forbidden", "loops", "printed", "none")


def memory_of(workspace: Workspace) -> Memory:
    path = workspace.state / "practice.jsonl"
    if not path.exists():
        with suppress(OSError):
            _migrate_failed_checks(workspace, path)
    memory = Memory(path)
    memory.on_change = lambda: _follow(workspace, memory)
    return memory


def _migrate_failed_checks(workspace: Workspace, path: Path) -> None:
    """Release 0.1.0 kept failed checks among the passes, with no mistake or date. They become the first reviews."""
    failed = {str(entry.get("exercise")) for entry in workspace.checks() if entry.get("status") == "failed"}
    lessons = built_in_lessons().values() if failed else ()
    found = [failed_check(lesson, name, None) for lesson in lessons for name in lesson.exercise_ids if name in failed]
    if events := dict.fromkeys(filter(None, found)):
        write_events(path, datetime.fromtimestamp(workspace.progress_path.stat().st_mtime).astimezone(), *events)


def _follow(workspace: Workspace, memory: Memory) -> None:
    """One who has only practised in a terminal has a record, but no lessons for a start page to link to."""
    if workspace.exists():
        write_start_page(workspace, memory.history, workspace.language() or ENGLISH)


def record_if_in_workspace(folder: Path | None, lesson: Lesson, *verdicts: Verdict) -> None:
    if folder is None or not lesson.is_built_in:
        return
    workspace = BrowserWorkspace() if IS_IN_BROWSER else Workspace(folder)
    if not (IS_IN_BROWSER or workspace.exists()):
        return
    # A folder that cannot be written to must not cost the learner their verdict.
    with suppress(OSError, UserError):
        workspace.language()  # refuses a later release's
        known = ever_passed(workspace)
        news = [
            verdict.exercise for verdict in verdicts if verdict.status == "passed" and verdict.exercise not in known
        ]
        if news:
            entries = [{"exercise": name, "status": "passed"} for name in news]
            append_entries(workspace.progress_path, PROGRESS_FORMAT, entries)
            _follow(workspace, memory_of(workspace))
        if failures := _failures(lesson, verdicts):
            memory_of(workspace).add_failed_checks(failures)


def _failures(lesson: Lesson, verdicts: tuple[Verdict, ...]) -> list[FailedCheck]:
    failed = [each for each in verdicts if each.status == "failed" and each.problem not in SLIPS]
    return list(filter(None, (failed_check(built_in_lessons()[lesson.name], v.exercise, v.mistake) for v in failed)))
