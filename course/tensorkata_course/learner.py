"""The functions that a learner calls in a notebook."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tensorkata_course.card import Card, CardPart, Listing, Prose, running_shell, show
from tensorkata_course.checking.api import announce
from tensorkata_course.checking.finding_words import numbered_as_in
from tensorkata_course.checking.why import Attempt, cell_of
from tensorkata_course.errors import UserError
from tensorkata_course.language import (
    ENGLISH,
    _,
    current_language,
    match_language,
    set_notebook_language,
    using_language,
)
from tensorkata_course.notebook.installer import show_errors_again
from tensorkata_course.sources.catalogue import built_in_lessons, find_language, lesson_with
from tensorkata_course.sources.handout import Handout
from tensorkata_course.sources.lesson import Lesson
from tensorkata_course.workspace.recording import record_if_in_workspace
from tensorkata_course.workspace.state import workspace_around
from tensorkata_grader import judge_answer


@dataclass
class _Notebook:
    lesson: Lesson | None = None
    classroom: bool = False
    folder: Path | None = None
    passed: dict[str, Any] = field(default_factory=dict)
    attempts: dict[str, Attempt] = field(default_factory=dict)
    hints_shown: Counter[str] = field(default_factory=Counter)


_notebook = _Notebook()


def setup(lesson: str, language: str = ENGLISH, *, classroom: bool = False, handout: str | None = None) -> None:
    """Say which lesson and language this notebook has. Its generated first cell does this."""
    global _notebook
    set_notebook_language(match_language(language) or ENGLISH)
    known = Handout(handout) if handout else built_in_lessons().get(lesson)
    _notebook = _Notebook(known, classroom, Path.cwd())
    if shell := running_shell():
        show_errors_again(shell)
        shell.display_formatter.formatters["text/html"].for_type_by_name("tensorkata.core", "Tensor", _tensor_html)
        for function in (mark, practice, why):  # the first cell of an older notebook does not import these
            shell.user_ns.setdefault(function.__name__, function)
        shell.events.register("post_run_cell", _explain_missing_answer)
        shell.extension_manager.load_extension("tensorkata_course")


def _explain_missing_answer(result: Any) -> None:
    """A check whose answer was never run fails before it starts, with a NameError of Python's."""
    error, lesson = result and result.error_in_exec, _notebook.lesson
    if isinstance(error, NameError) and lesson and error.name in lesson.exercise_ids:
        title = _("{name} is not defined yet").format(name=error.name)
        advice = _("Run the cell with your answer first. If you did, see that it still has this name and ran cleanly.")
        show(Card("hint", title, [Prose(advice)], current_language()))


def _tensor_html(tensor: Any) -> str | None:
    from tensorkata_course.explorers.tensor_display import tensor_html

    return tensor_html(tensor)


def check(exercise: str, answer: Any) -> None:
    """Try `answer` and show the verdict. Raises `CheckFailed`, an AssertionError, unless it passes."""
    lesson = _lesson_with(exercise)
    if exercise in lesson.question_ids:
        raise UserError(_("{name} is answered in words, so a person checks it.").format(name=exercise))
    verdict = judge_answer(lesson.key(exercise), answer, lambda: lesson.fresh(exercise))
    cell = cell_of(answer) if verdict.invites_a_closer_look else ""
    verdict = numbered_as_in(cell, verdict)
    _notebook.attempts[exercise] = Attempt(lesson, answer, cell, verdict, _is_self_study(lesson))
    record_if_in_workspace(_notebook.folder, lesson, verdict)
    announce(verdict, lesson)
    _notebook.passed[exercise] = answer


def check_in_pytorch() -> None:
    """Try the answers that have passed in this notebook once more, with `tk` standing for real PyTorch."""
    from tensorkata_course.checking.in_pytorch import cards_in_pytorch

    if _notebook.lesson is None:
        raise UserError(_("Run this notebook's first code cell, and then its checks."))
    for card in cards_in_pytorch(_notebook.lesson, _notebook.passed):
        show(card)


def compare_tensor(tensor_class: type, *, in_pytorch: bool = False) -> None:
    """Run random programs on the class of lesson 17 and on tensorkata, or on PyTorch, and show the first to differ."""
    from tensorkata_course.checking.own_tensor import comparison_card

    show(comparison_card(tensor_class, in_pytorch))


def why(exercise: str) -> None:
    """Look into the last answer checked, a step further on each call: the line, the run, and then the change."""
    if exercise in _lesson_with(exercise).question_ids:
        raise UserError(_("{name} is answered in words, so a person checks it.").format(name=exercise))
    if exercise in _notebook.attempts:
        _notebook.attempts[exercise].show_next_step()
    else:
        advice = _("Write the function and run its check first. `why` looks at the last answer that was checked.")
        show(Card("hint", _("{name}: nothing to look into").format(name=exercise), [Prose(advice)], current_language()))


def _is_self_study(lesson: Lesson) -> bool:
    return not (_notebook.classroom or isinstance(lesson, Handout))


def passed_answer(exercise: str) -> Any:
    """What last passed `check`. A notebook that was rebuilt for nbgrader calls this."""
    return _notebook.passed[exercise]


def hint(exercise: str) -> None:
    """Show the next hint, from a nudge to nearly the answer. After the last, they start again."""
    language = current_language()
    hints = _lesson_with(exercise).hints(exercise, language)
    if not hints:
        raise UserError(_("{name} has no hints.").format(name=exercise))
    number = _notebook.hints_shown[exercise] % len(hints) + 1
    _notebook.hints_shown[exercise] += 1
    parts: list[CardPart] = [Prose(hints[number - 1])]
    if number < len(hints):
        parts.append(Prose(_("Run this cell again for the next hint.")))
    elif not _notebook.classroom:
        parts.append(Prose(_("`{call}` shows a model answer.").format(call=f'solution("{exercise}")')))
    title = _("{name}: hint {number} of {total}").format(name=exercise, number=number, total=len(hints))
    show(Card("hint", title, parts, language))


def solution(exercise: str) -> None:
    """Show the model answer, unless the notebook is a class assignment."""
    lesson, language = _lesson_with(exercise), current_language()
    parts: list[CardPart]
    if not _is_self_study(lesson):
        title = _("{name}: model answers are not shown in a class assignment").format(name=exercise)
        show(Card("not_attempted", title, [], language))
        return
    if exercise in lesson.question_ids:
        rubric = Prose(lesson.text(f"{exercise}.rubric", language), _("What a full answer covers"))
        parts = [Prose(lesson.text(f"{exercise}.answer", language)), rubric]
    else:
        parts = [Listing(lesson.cell(exercise).solved)]
    show(Card("hint", _("{name}: a model answer").format(name=exercise), parts, language))


def practice(*subjects: str | int, level: int | None = None, language: str | None = None) -> None:
    """New problems, one at a time, on the lessons or skills named. By default on this lesson, or on what is due."""
    from tensorkata_course.workspace.practice_calls import new_practice, show_sitting

    lesson, here = _notebook.lesson, _notebook.folder or Path.cwd()
    names = [str(name) for each in subjects for name in (each if isinstance(each, list | tuple | range) else [each])]
    if not names and lesson and lesson.is_built_in:
        names = [lesson.name]
    with using_language(find_language(language) if language else current_language()):
        workspace = workspace_around(here)
        show_sitting(new_practice(workspace, names, level), workspace, here)


def placement(*, language: str | None = None) -> None:
    """A test of about ten minutes, for one who knows PyTorch. It says which lessons to skip."""
    from tensorkata_course.workspace.practice_calls import new_placement, show_sitting

    here = _notebook.folder or Path.cwd()
    with using_language(find_language(language) if language else current_language()):
        workspace = workspace_around(here)
        show_sitting(new_placement(workspace), workspace, here)


def mark(question: str) -> None:
    """Mark your own answer to a question in words against its rubric, and then see a model answer."""
    from tensorkata_course.workspace.practice_calls import show_marking

    lesson = _lesson_with(question)
    if question not in lesson.question_ids:
        raise UserError(_("{name} is not answered in words. Its `check` cell marks it.").format(name=question))
    if _is_self_study(lesson):
        show_marking(workspace_around(_notebook.folder or Path.cwd()), lesson, question)
    else:
        title = _("{name}: in a class assignment, your instructor marks this").format(name=question)
        show(Card("not_attempted", title, [], current_language()))


def _lesson_with(exercise: str) -> Lesson:
    if not isinstance(exercise, str):
        raise UserError(_("The first argument is the name of the exercise, in quotes."))
    lesson = _notebook.lesson
    if lesson is not None and exercise in lesson.exercise_ids + lesson.question_ids:
        return lesson
    return lesson_with(exercise)
