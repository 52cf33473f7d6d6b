"""Prove an exercise sound: the solution passes, the stub is not attempted, each mistake gets its own diagnosis."""

import io
from contextlib import redirect_stdout
from typing import Any

from tensorkata_course.checking.picture import draw_counterexample
from tensorkata_course.checking.verdict_card import verdict_card
from tensorkata_course.language import _
from tensorkata_course.notebook.setup_cell import setup_names
from tensorkata_course.sources.faults import Fault
from tensorkata_course.sources.folder import FolderLesson, fault_at
from tensorkata_course.sources.structure import line_of
from tensorkata_grader import Exercise, Verdict, judge_answer

# Cells that only show something are left out: they would cost time, and prove nothing about an answer.
DEFINING = ("def ", "class ", "import ", "from ")


def answer_from(lesson: FolderLesson, exercise: str, source: str) -> Any:
    """What `source` defines as the answer, given only the earlier cells that define or import something.

    Other exercises' cells are not run, so a solution that leans on another answer fails here.
    """
    names = setup_names() | {"__name__": "__main__"}
    earlier = lesson.cells[: lesson.cells.index(lesson.cell(exercise))]
    given = [cell.source for cell in earlier if cell.kind == "code" and cell.source.startswith(DEFINING)]
    with redirect_stdout(io.StringIO()):
        for code in (*given, source):
            exec(compile(code, f"<{exercise}>", "exec"), names)
    return names[exercise]


def verdict_on(lesson: FolderLesson, exercise: str, answer: Any, seed: str | None = None) -> Verdict:
    return judge_answer(lesson.key(exercise, seed), answer)


def exercise_faults(lesson: FolderLesson, name: str) -> list[Fault]:
    cell, specification = lesson.cell(name), lesson.exercises[name]
    cells_path, exercises_path = lesson.folder / "lesson.py", lesson.folder / "exercises.py"
    try:
        key = lesson.key(name, "proof")
        for helper in filter(None, (key.trial.probe, key.judge, lesson.picture(name), *key.telltales.values())):
            key.trial.helper(helper)
    except Exception as error:
        return [fault_at(exercises_path, error, line_of(lesson, name))]
    try:
        model, stub = (answer_from(lesson, name, source) for source in (cell.solved, lesson.stub(name)))
    except Exception as error:
        message = _("`{name}` does not run: {cause}").format(name=name, cause=f"{type(error).__name__}: {error}")
        return [Fault(cells_path, cell.line, message)]

    faults = []
    for seed in (None, "proof"):
        if (verdict := verdict_on(lesson, name, model, seed)).status != "passed":
            card = verdict_card(verdict, lesson, offer_hint=False).text()
            message = _("the solution of `{name}` does not pass:").format(name=name)
            faults.append(Fault(cells_path, cell.line, f"{message}\n{card}"))
            break
    if (status := verdict_on(lesson, name, stub).status) != "not_attempted":
        if status == "passed":
            message = _("the stub of `{name}` must be not attempted, and is passed")
        else:
            message = _("the stub of `{name}` must be not attempted, and is failed")
        faults.append(Fault(cells_path, cell.line, message.format(name=name)))

    wrong_answers = dict(specification.mistakes) if not isinstance(specification, Exercise) else {}
    if isinstance(specification, Exercise):
        wrong_answers = {mistake: known.solution for mistake, known in specification.known_mistakes.items()}
        if len(key.trial.cases) == key.public:
            message = _(
                "`{name}` has no hidden cases: draw some of its cases from the generator that it is given"
            ).format(name=name)
            faults.append(Fault(exercises_path, line_of(lesson, name), message))
    verdicts = {mistake: verdict_on(lesson, name, answer) for mistake, answer in wrong_answers.items()}
    for mistake, verdict in verdicts.items():
        if (verdict.status, verdict.mistake) != ("failed", mistake):
            faults.append(Fault(exercises_path, line_of(lesson, mistake), _misjudged(mistake, verdict)))
        elif verdict.problem in ("forbidden", "loops"):
            message = _(
                "the mistake `{mistake}` does what the task forbids, so it is like every answer that does"
            ).format(mistake=mistake)
            faults.append(Fault(exercises_path, line_of(lesson, mistake), message))
    return faults + _picture_faults(lesson, name, list(verdicts.values()))


def _misjudged(mistake: str, verdict: Verdict) -> str:
    if verdict.status == "passed":
        message = _("the mistake `{mistake}` is passed")
    elif verdict.status != "failed":
        message = _("the mistake `{mistake}` is taken for no attempt")
    elif verdict.mistake is None:
        message = _("the mistake `{mistake}` fails, but gets no diagnosis")
    else:
        message = _("the mistake `{mistake}` is diagnosed as `{other}`")
    return message.format(mistake=mistake, other=verdict.mistake)


def _picture_faults(lesson: FolderLesson, name: str, verdicts: list[Verdict]) -> list[Fault]:
    """A check leaves out a picture that cannot be drawn, so one that never can would go unnoticed."""
    if not (verdicts and lesson.picture(name)):
        return []
    cause = _("it returns None")
    for verdict in verdicts:
        try:
            if draw_counterexample(verdict, lesson):
                return []
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
    line = lesson.key(name).trial.helper(str(lesson.picture(name))).__code__.co_firstlineno
    return [
        Fault(
            lesson.folder / "probes.py",
            line,
            _("the picture of `{name}` draws none of its mistakes: {cause}").format(name=name, cause=cause),
        )
    ]
