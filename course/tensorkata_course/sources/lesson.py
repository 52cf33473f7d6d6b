"""What every lesson offers, whether it is ours, an instructor's, or unpacked from a handout."""

from abc import ABC, abstractmethod
from itertools import count, takewhile

from tensorkata_course.language import ENGLISH, _, using_language
from tensorkata_course.sources.cells import LessonCell
from tensorkata_grader import Fresh, Key, repeated_cases

QUESTION_POINTS = 3


class Lesson(ABC):
    name: str

    @property
    @abstractmethod
    def cells(self) -> list[LessonCell]: ...

    @property
    @abstractmethod
    def languages(self) -> list[str]:
        """The language that it was written in, then its translations."""

    @abstractmethod
    def texts(self, language: str) -> dict[str, str]:
        """The blocks that are current in one of `languages`, by id."""

    @abstractmethod
    def key(self, exercise: str, seed: str | None = None) -> Key:
        """The answer key; with a class's secret `seed`, including hidden cases."""

    def fresh(self, exercise: str) -> Fresh | None:
        """More cases, which count for nothing. New ones take the lesson's references."""
        key = self.key(exercise)
        return None if key.trial.is_prediction else repeated_cases(key)

    @abstractmethod
    def points(self, exercise: str) -> int: ...

    @abstractmethod
    def forbidden(self, exercise: str) -> tuple[str, ...]: ...

    @abstractmethod
    def picture(self, exercise: str) -> str | None:
        """The function of `probes.py` that draws a failing case."""

    @property
    def is_built_in(self) -> bool:
        return False

    @property
    def exercise_ids(self) -> list[str]:
        return [cell.id for cell in self.cells if cell.kind == "exercise"]

    @property
    def question_ids(self) -> list[str]:
        return [cell.id for cell in self.cells if cell.kind == "question"]

    @property
    def grade_ids(self) -> dict[str, str]:
        """The cell that holds the points of each exercise and question, in the lesson's order."""
        known = {name: f"{name}-check" for name in self.exercise_ids} | {name: name for name in self.question_ids}
        return {cell.id: known[cell.id] for cell in self.cells if cell.id in known}

    def cell(self, cell_id: str) -> LessonCell:
        return next(cell for cell in self.cells if cell.id == cell_id)

    def stub(self, exercise: str, language: str = ENGLISH) -> str:
        with using_language(language):
            return self.cell(exercise).blanked(_("Your answer here"))

    def text(self, block: str, language: str) -> str:
        """A block in `language`. A gap in a translation is filled from the original, and marked."""
        original = self.texts(self.languages[0])[block]
        if language in self.languages and (translated := self.texts(language).get(block)):
            return translated
        if language not in self.languages and not self.is_built_in:
            return original
        with using_language(language):
            return f"{original}\n\n*" + _("(not translated yet)") + "*"

    def heading(self, block: str, language: str) -> str:
        return self.text(block, language).partition("\n")[0].lstrip("# ")

    def title(self, language: str) -> str:
        return self.heading(self.cells[0].id, language)

    def hints(self, exercise: str, language: str) -> list[str]:
        blocks = (f"{exercise}.hint{number}" for number in count(1))
        return [self.text(block, language) for block in takewhile(self.texts(self.languages[0]).__contains__, blocks)]
