"""The page that a workspace opens on."""

import os
from collections.abc import Iterator

from tensorkata_course.files import write_atomically
from tensorkata_course.language import _, available_languages, current_language, language_name, using_language
from tensorkata_course.notebook.practice_notebook import PRACTICE_NOTEBOOK
from tensorkata_course.practising.history import History
from tensorkata_course.practising.overview import due_sentence, due_titles, mastery_table
from tensorkata_course.practising.selection import built_in_topics
from tensorkata_course.sources.parts import in_parts, time_needed
from tensorkata_course.workspace.glossary_page import write_glossary
from tensorkata_course.workspace.progress import LessonProgress, next_step, read_progress, summary
from tensorkata_course.workspace.state import Workspace

START_PAGE = "00_start.md"
START_PAGE_MARK = "<!-- tensorkata rewrites this page -->"


def write_start_page(workspace: Workspace, history: History, language: str) -> None:
    """And the glossary, so that the link to it always works."""
    glossary = write_glossary(workspace, language)
    path = workspace.folder / START_PAGE
    if path.exists() and START_PAGE_MARK.encode() not in path.read_bytes():
        return  # the learner's own file of that name
    progress = read_progress(workspace)
    with using_language(language):
        paragraphs = [
            START_PAGE_MARK,
            "# tensorkata",
            _("Learn what happens inside a tensor library by building one, a small function at a time."),
            f"{summary(progress)} {next_step(progress, history, language, linked=True)}",
            *_practice(history),
            _("The [glossary]({address}) explains the course's terms.").format(address=glossary.name),
            *_tables(progress, history),
            "## " + _("How it works"),
            "\n".join(f"- {line}" for line in _instructions()),
            "## " + _("Your skills"),
            mastery_table(history, built_in_topics()),
        ]
    write_atomically(path, "\n\n".join(paragraphs) + "\n")


def _practice(history: History) -> Iterator[str]:
    invitation = _("[Practise]({address}) on new problems.").format(address=PRACTICE_NOTEBOOK)
    yield f"{invitation} {due_sentence(history, built_in_topics())}"
    if due := due_titles(history, built_in_topics()):
        yield "\n".join(f"- {title}" for title in due)
    if history.lessons_to_skip is None:
        message = _("Do you know PyTorch? A [placement test]({address}) of about ten minutes says what to skip.")
        yield message.format(address=f"{PRACTICE_NOTEBOOK}#cell-id=placement")


def _tables(progress: list[LessonProgress], history: History) -> Iterator[str]:
    rows = {
        item.lesson: f"| [{item.lesson.title(current_language())}]({item.lesson.name}.ipynb) | {item.bar} "
        f"| {item.fraction} |" + (f" {_remarks(item, history)} |" if _has_remarks(history) else "")
        for item in progress
    }
    head = ["| " + _("Lesson") + " | " + _("Progress") + " | |", "|:--|:--|--:|"]
    if _has_remarks(history):
        head = [f"{head[0]} |", f"{head[1]}:--|"]
    for title, lessons in in_parts(rows).items():
        yield f"## {title}"
        yield "\n".join(head + [rows[lesson] for lesson in lessons])


def _has_remarks(history: History) -> bool:
    return bool(history.lessons_to_skip or history.marks)


def _remarks(item: LessonProgress, history: History) -> str:
    remarks = [_("you can skip it")] if item.remaining and item.lesson.name in (history.lessons_to_skip or []) else []
    for points in filter(None, map(history.marks.get, item.lesson.question_ids)):
        remarks.append(_("in words: {score}/{total}").format(score=sum(points), total=len(points)))
    return " · ".join(remarks)


def _instructions() -> list[str]:
    command = os.environ.get("TENSORKATA_COMMAND", "tensorkata")  # start.py's users have no `tensorkata` on their PATH
    others = (f"`{command} lab --lang {other}` ({language_name(other)})" for other in available_languages())
    return [
        _("Open a lesson and run its cells from the top, one at a time, with Shift+Enter."),
        _("After each exercise, a `check` cell tries your answer and explains what went wrong."),
        _('`hint("name")` gives a hint, and `solution("name")` a model answer.'),
        _("`practice()` in a lesson gives new problems on that lesson."),
        time_needed(),
        _("Your work is saved in this folder. This page follows your progress, and a pass stays a pass."),
        _("To change language and keep your answers, start again with: {commands}").format(commands=", ".join(others)),
    ]
