"""A lesson as its author keeps it: one folder."""

import sys
import traceback
from functools import cached_property
from pathlib import Path
from types import ModuleType

from tensorkata_course.errors import require_format
from tensorkata_course.language import ENGLISH, _
from tensorkata_course.skills import Skill
from tensorkata_course.sources.cells import LessonCell, read_cells
from tensorkata_course.sources.faults import Fault, SourceError, read_source
from tensorkata_course.sources.lesson import Lesson
from tensorkata_course.sources.prose import ProseFolder
from tensorkata_grader import Exercise, Fresh, Key, Prediction, fresh_cases, make_key

BUILT_IN_FOLDER = Path(__file__).resolve().parent.parent / "lessons"
LESSON_FORMAT = 1


class FolderLesson(ProseFolder, Lesson):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._keys: dict[tuple[str, str | None], Key] = {}
        self._fresh: dict[str, Fresh | None] = {}

    @property
    def is_built_in(self) -> bool:
        return self.folder.parent == BUILT_IN_FOLDER

    @cached_property
    def cells(self) -> list[LessonCell]:
        return read_cells(self.folder / "lesson.py")

    @cached_property
    def languages(self) -> list[str]:
        found = super().languages
        if not found:
            raise SourceError(
                Fault(self.prose_path(ENGLISH), 1, _("a lesson needs its words in at least one language"))
            )

        def is_translation(language: str) -> bool:
            return any(block.origin or not block.text for block in self.blocks(language).values())

        if self.is_built_in or len(found) == 1:
            return found
        return sorted(found, key=lambda language: (is_translation(language), language != ENGLISH))

    @cached_property
    def support(self) -> str:
        path = self.folder / "probes.py"
        return read_source(path) if path.exists() else ""

    def checking_files(self) -> list[Path]:
        """All that a grade may depend on: the code, and the data files beside it. Not the words or the skills."""
        others = {*self.folder.glob("*.md"), self.folder / "translated_from.json", self.skills_path}
        return [
            path
            for path in sorted(set(self.folder.rglob("*")) - others)
            if path.is_file()
            and not any(part.startswith((".", "__pycache__")) for part in path.relative_to(self.folder).parts)
        ]

    @cached_property
    def exercises(self) -> dict[str, Exercise | Prediction]:
        path = self.folder / "exercises.py"
        module = _load(path, f"lesson_{self.name}")
        if not hasattr(module, "EXERCISES"):
            raise SourceError(Fault(path, 1, _("define EXERCISES, a list of Exercise and Prediction")))
        return {exercise.id: exercise for exercise in module.EXERCISES}

    @property
    def skills_path(self) -> Path:
        return self.folder / "skills.py"

    @cached_property
    def skills(self) -> dict[str, Skill]:
        if not self.skills_path.exists():
            return {}
        found = getattr(_load(self.skills_path, f"skills_{self.name}"), "SKILLS", None)
        if not isinstance(found, list | tuple) or not all(isinstance(skill, Skill) for skill in found):
            raise SourceError(Fault(self.skills_path, 1, _("define SKILLS, a list of Skill")))
        if len(by_id := {skill.id: skill for skill in found}) < len(found):
            raise SourceError(Fault(self.skills_path, 1, _("two skills have the same id")))
        return by_id

    def key(self, exercise: str, seed: str | None = None) -> Key:
        if (exercise, seed) not in self._keys:
            self._keys[exercise, seed] = make_key(
                self.exercises[exercise], support=self.support, stub=self.stub(exercise), seed=seed
            )
        return self._keys[exercise, seed]

    def fresh(self, exercise: str) -> Fresh | None:
        specification = self.exercises[exercise]
        if exercise not in self._fresh and isinstance(specification, Exercise):
            self._fresh[exercise] = fresh_cases(specification, self.key(exercise))
        return self._fresh.get(exercise)

    def points(self, exercise: str) -> int:
        return self.exercises[exercise].points

    def forbidden(self, exercise: str) -> tuple[str, ...]:
        specification = self.exercises[exercise]
        return tuple(specification.forbidden) if isinstance(specification, Exercise) else ()

    def picture(self, exercise: str) -> str | None:
        specification = self.exercises[exercise]
        return specification.picture if isinstance(specification, Exercise) else None


def _load(path: Path, name: str) -> ModuleType:
    # Not a submodule of ours: the known mistakes in it must be watched as a learner's code is.
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    source = read_source(path)
    try:
        exec(compile(source, str(path), "exec"), vars(module))
    except Exception as error:
        raise SourceError(fault_at(path, error)) from error
    require_format(getattr(module, "FORMAT", LESSON_FORMAT), LESSON_FORMAT, path)
    return module


def fault_at(path: Path, error: Exception, otherwise: int = 1) -> Fault:
    """`error`, at the last line of `path` that it passed through."""
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
    if isinstance(error, SyntaxError) and error.filename == str(path):
        lines.append(error.lineno)
    return Fault(path, (lines[-1] if lines else None) or otherwise, f"{type(error).__name__}: {error}")
