"""What a learner has passed, and what comes next."""

from dataclasses import dataclass

from tensorkata_course.language import _, ngettext
from tensorkata_course.practising.history import History
from tensorkata_course.sources.catalogue import built_in_lessons
from tensorkata_course.sources.lesson import Lesson
from tensorkata_course.workspace.state import Workspace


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


def ever_passed(workspace: Workspace) -> set[str]:
    """A later wrong try takes nothing away."""
    return {str(entry.get("exercise")) for entry in workspace.checks() if entry.get("status") == "passed"}


def read_progress(workspace: Workspace) -> list[LessonProgress]:
    passed = ever_passed(workspace)
    return [
        LessonProgress(
            lesson,
            [exercise for exercise in lesson.exercise_ids if exercise in passed],
            [exercise for exercise in lesson.exercise_ids if exercise not in passed],
        )
        for lesson in built_in_lessons().values()
    ]


def studied_lessons(workspace: Workspace, history: History) -> set[str]:
    """Those of which an exercise has passed, or a skill has been practised."""
    passed = ever_passed(workspace)
    return {
        name
        for name, lesson in built_in_lessons().items()
        if passed.intersection(lesson.exercise_ids)
        or any(history.mastery[skill].answered or history.reviews[skill] for skill in lesson.skills)
    }


def summary(progress: list[LessonProgress]) -> str:
    passed = sum(len(item.passed) for item in progress)
    total = passed + sum(len(item.remaining) for item in progress)
    message = ngettext("{passed} of {total} exercise passed.", "{passed} of {total} exercises passed.", total)
    return message.format(passed=passed, total=total)


def next_step(progress: list[LessonProgress], history: History, language: str, *, linked: bool = False) -> str:
    """A lesson that the placement test lets the learner skip comes last."""
    unfinished = [item for item in progress if item.remaining]
    item = min(unfinished, key=lambda item: item.lesson.name in (history.lessons_to_skip or []), default=None)
    if item is None:
        return _("You have finished the course.")
    title, notebook = item.lesson.title(language), f"{item.lesson.name}.ipynb"
    lesson = f"[{title}]({notebook})" if linked else f"{title} ({notebook})"
    return _("Next: {lesson}, exercise `{exercise}`.").format(lesson=lesson, exercise=item.remaining[0])
