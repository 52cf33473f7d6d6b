"""Draw a problem on which every misconception gives an answer of its own, so that a wrong answer names its cause."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import combinations
from random import Random

from tensorkata_course.language import _, current_language
from tensorkata_course.practising.answers import Answer
from tensorkata_course.skills import Problem, Skill, run
from tensorkata_course.sources.faults import Fault, SourceError
from tensorkata_course.sources.folder import FolderLesson, fault_at
from tensorkata_course.sources.structure import line_of, skill_block

MOST_TRIES = 300


@dataclass(frozen=True, eq=False)
class Topic:
    """A skill in its lesson, with its words in the current language."""

    lesson: FolderLesson
    skill: Skill

    @property
    def name(self) -> str:
        """Unique among all lessons, and so fit to be stored."""
        return self.skill.id if self.lesson.is_built_in else f"{self.lesson.name}/{self.skill.id}"

    def text(self, *part: str) -> str:
        return self.lesson.text(skill_block(self.skill.id, *part), current_language())

    @property
    def title(self) -> str:
        return self.lesson.heading(skill_block(self.skill.id), current_language())

    @property
    def rule(self) -> str:
        return self.text().partition("\n")[2].strip()

    @property
    def section_title(self) -> str:
        lines = self.lesson.text(self.skill.section, current_language()).splitlines()
        return next((line.lstrip("# ") for line in lines if line.startswith("## ")), "")

    @property
    def place(self) -> str:
        return " › ".join(filter(None, [self.lesson.title(current_language()), self.section_title]))

    def fault(self, message: str) -> Fault:
        return Fault(self.lesson.skills_path, line_of(self.lesson, self.skill.id, "skills.py"), message)

    def fault_from(self, error: Exception) -> Fault:
        return fault_at(self.lesson.skills_path, error, line_of(self.lesson, self.skill.id, "skills.py"))


@dataclass(frozen=True)
class Posed:
    """A problem with its answers worked out. `wrong` has the answer that each misconception gives."""

    topic: Topic
    level: int
    problem: Problem
    right: Answer
    also_right: list[Answer]
    wrong: dict[str, Answer]

    @property
    def code(self) -> str:
        return self.problem.code.strip("\n")

    @property
    def testable(self) -> Collection[str]:
        """The mistakes that an answer to it can show."""
        return self.topic.skill.mistakes if self.problem.diagnose else self.wrong.keys()

    @property
    def listing(self) -> str:
        if self.topic.skill.form != "line":
            return self.code
        return "\n".join(f"{number:>2}  {line}" for number, line in enumerate(self.code.split("\n"), 1))


def topics_of(*lessons: FolderLesson) -> list[Topic]:
    return [Topic(lesson, skill) for lesson in lessons for skill in lesson.skills.values()]


def pose(topic: Topic, level: int, random: Random) -> Posed:
    for _try in range(MOST_TRIES):
        if posed := _try_to_pose(topic, level, random):
            return posed
    message = _("`{skill}` drew no problem of level {level} whose mistakes all give answers of their own")
    raise SourceError(topic.fault(message.format(skill=topic.skill.id, level=level)))


def _try_to_pose(topic: Topic, level: int, random: Random) -> Posed | None:
    try:
        if (problem := topic.skill.draw(random, level)) is None:
            return None
        _require_sound(problem, topic)
        right, also_right = right_answer(problem), list(map(Answer.of, problem.also_right))
        given = {name: Answer.of(value) for name, value in problem.mistakes.items() if value is not None}
    except SourceError:
        raise
    except Exception as error:
        raise SourceError(topic.fault_from(error)) from error
    for token in (token for answer in [right, *also_right] for token in answer.tokens):
        if isinstance(token, str) and token not in topic.skill.words:
            message = _("`{skill}`: the answer `{answer}` cannot be typed: add it to `words`")
            raise SourceError(topic.fault(message.format(skill=topic.skill.id, answer=token)))
    wrong = {name: answer for name, answer in given.items() if not any(map(answer.is_like, [right, *also_right]))}
    if len(wrong) < len(given) and not topic.skill.few_answers:
        return None
    if not wrong or any(one.is_like(other) for one, other in combinations(wrong.values(), 2)):
        return None
    return Posed(topic, level, problem, right, also_right, wrong)


def _require_sound(problem: Problem, topic: Topic) -> None:
    skill = topic.skill
    if unknown := [name for name in problem.mistakes if name not in skill.mistakes]:
        flaw = _("`{name}` is not among the skill's mistakes").format(name=unknown[0])
    elif (skill.form == "value") != (problem.solve is None):
        flaw = _('a problem has `solve` if, and only if, the form of its skill is not "value"')
    elif not all(callable(function) for function in (problem.solve, problem.picture) if function is not None):
        flaw = _("`solve` and `picture` are functions without arguments")
    elif isinstance(problem.working, str):
        flaw = _("`working` is a list of expressions")
    else:
        return
    raise SourceError(topic.fault(f"`{skill.id}`: {flaw}"))


def right_answer(problem: Problem) -> Answer:
    return Answer.of(problem.solve() if problem.solve else run(problem.code).answer)
