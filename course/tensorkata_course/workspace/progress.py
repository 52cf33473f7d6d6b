"""What a learner has passed, and the start page that shows it."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tensorkata_course.errors import UserError
from tensorkata_course.files import read_versioned, write_atomically
from tensorkata_course.language import ENGLISH, _, available_languages, language_name, ngettext, using_language
from tensorkata_course.sources.catalogue import built_in_lessons
from tensorkata_course.sources.lesson import Lesson
from tensorkata_course.sources.parts import in_parts, time_needed
from tensorkata_course.workspace.glossary_page import write_glossary
from tensorkata_course.workspace.state import Workspace
from tensorkata_grader import Verdict

PROGRESS_FORMAT = 1
START_PAGE = "00_start.md"
START_PAGE_MARK = "<!-- tensorkata rewrites this page -->"


@dataclass(frozen=True)
class LessonProgress:
    lesson: Lesson
    passed: list[str]
    remaining: list[str]

    @property
    def bar(self) -> str:
        return "●" * len(self.passed) + "○" * len(self.remaining)

    @property
    def fraction(self) -> str:
        return f"{len(self.passed)}/{len(self.passed) + len(self.remaining)}"


def _log(workspace: Workspace) -> Path:
    return workspace.state / "progress.jsonl"


def _ever_passed(workspace: Workspace) -> set[str]:
    """A later wrong try takes nothing away. A line torn by a crash costs only itself."""
    lines = _log(workspace).read_bytes().splitlines() if _log(workspace).exists() else []
    entries = (read_versioned(line, PROGRESS_FORMAT, _log(workspace)) for line in lines)
    return {str(entry.get("exercise")) for entry in entries if entry.get("status") == "passed"}


def record_if_in_workspace(folder: Path | None, lesson: Lesson, *verdicts: Verdict) -> None:
    if folder is None or not lesson.is_built_in or not (workspace := Workspace(folder)).exists():
        return
    # A folder that cannot be written to must not cost the learner their verdict.
    with suppress(OSError, UserError):
        language, known = workspace.language() or ENGLISH, _ever_passed(workspace)
        news = [verdict for verdict in verdicts if verdict.status == "passed" and verdict.exercise not in known]
        if not news:
            return
        # Appending lets several kernels record at once; the leading newline closes a torn line.
        with _log(workspace).open("a", encoding="utf-8") as log:
            for verdict in news:
                entry = {"format": PROGRESS_FORMAT, "exercise": verdict.exercise, "status": verdict.status}
                log.write("\n" + json.dumps(entry))
        write_start_page(workspace, language)


def read_progress(workspace: Workspace) -> list[LessonProgress]:
    passed = _ever_passed(workspace)
    return [
        LessonProgress(
            lesson,
            [exercise for exercise in lesson.exercise_ids if exercise in passed],
            [exercise for exercise in lesson.exercise_ids if exercise not in passed],
        )
        for lesson in built_in_lessons().values()
    ]


def summary(progress: list[LessonProgress]) -> str:
    passed = sum(len(item.passed) for item in progress)
    total = passed + sum(len(item.remaining) for item in progress)
    message = ngettext("{passed} of {total} exercise passed.", "{passed} of {total} exercises passed.", total)
    return message.format(passed=passed, total=total)


def next_step(progress: list[LessonProgress], language: str, *, linked: bool = False) -> str:
    item = next((item for item in progress if item.remaining), None)
    if item is None:
        return _("You have finished the course.")
    title, notebook = item.lesson.title(language), f"{item.lesson.name}.ipynb"
    lesson = f"[{title}]({notebook})" if linked else f"{title} ({notebook})"
    return _("Next: {lesson}, exercise `{exercise}`.").format(lesson=lesson, exercise=item.remaining[0])


def _tables(progress: list[LessonProgress], language: str) -> Iterator[str]:
    rows = {
        item.lesson: f"| [{item.lesson.title(language)}]({item.lesson.name}.ipynb) | {item.bar} | {item.fraction} |"
        for item in progress
    }
    head = ["| " + _("Lesson") + " | " + _("Progress") + " | |", "|:--|:--|--:|"]
    for title, lessons in in_parts(rows).items():
        yield f"## {title}"
        yield "\n".join(head + [rows[lesson] for lesson in lessons])


def write_start_page(workspace: Workspace, language: str) -> None:
    """And the glossary, so that the link to it always works."""
    glossary = write_glossary(workspace, language)
    path = workspace.folder / START_PAGE
    if path.exists() and START_PAGE_MARK.encode() not in path.read_bytes():
        return  # the learner's own file of that name
    progress = read_progress(workspace)
    command = os.environ.get("TENSORKATA_COMMAND", "tensorkata")  # start.py's users have no `tensorkata` on their PATH
    others = (f"`{command} lab --lang {other}` ({language_name(other)})" for other in available_languages())
    with using_language(language):
        paragraphs = [
            START_PAGE_MARK,
            "# tensorkata",
            _("Learn what happens inside a tensor library by building one, a small function at a time."),
            f"{summary(progress)} {next_step(progress, language, linked=True)}",
            _("The [glossary]({address}) explains the course's terms.").format(address=glossary.name),
            *_tables(progress, language),
            "## " + _("How it works"),
            "\n".join(
                f"- {line}"
                for line in (
                    _("Open a lesson and run its cells from the top, one at a time, with Shift+Enter."),
                    _("After each exercise, a `check` cell tries your answer and explains what went wrong."),
                    _('`hint("name")` gives a hint, and `solution("name")` a model answer.'),
                    time_needed(),
                    _("Your work is saved in this folder. This page follows your progress, and a pass stays a pass."),
                    _("To change language and keep your answers, start again with: {commands}").format(
                        commands=", ".join(others)
                    ),
                )
            ),
        ]
    write_atomically(path, "\n\n".join(paragraphs) + "\n")
