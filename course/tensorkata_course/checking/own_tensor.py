"""Run the same random programs on a learner's whole `Tensor` class and on a real library."""

from random import Random
from typing import Any

import tensorkata
from tensorkata_course.card import Card, CardPart, Prose, Rows, Sentence
from tensorkata_course.checking.in_pytorch import installed_pytorch, no_pytorch_card
from tensorkata_course.checking.problem_words import problem_text
from tensorkata_course.errors import UserError
from tensorkata_course.language import _, current_language
from tensorkata_course.toolbox.programs import Program, random_program, results_in
from tensorkata_grader import Stopped, quiet, run_watched, same, show, snapshot

PROGRAMS, LONGEST = 200, 8


def comparison_card(tensor_class: Any, in_pytorch: bool) -> Card:
    if not isinstance(tensor_class, type):
        raise UserError(_("Give the class itself, without parentheses: `compare_tensor(Tensor)`."))
    library = installed_pytorch() if in_pytorch else tensorkata
    if library is None:
        return no_pytorch_card()
    name, random = "PyTorch" if in_pytorch else "tensorkata", Random(0)
    # The shortest come first, so that the first to fail is easy to read.
    for number in range(PROGRAMS):
        program = random_program(random, 1 + number * LONGEST // PROGRAMS)
        try:
            rows = _disagreement(tensor_class, program, results_in(library, program))
        except NotImplementedError:
            advice = Prose(_("Finish each step, and run the cell that puts the class together again."))
            return Card("not_attempted", _("Your class has an unfinished step"), [advice], current_language())
        if rows:
            title = _("Your class and {library} disagree on this program").format(library=name)
            parts: list[CardPart] = [Rows([(_("call"), program.source), *rows]), Sentence(_where_to_look())]
            return Card("failed", title, parts, current_language())
    title = _("Your class agrees with {library} on {count} random programs").format(library=name, count=PROGRAMS)
    compared = Sentence(_("The shape and values of every result were compared, and the gradient of every leaf."))
    return Card("passed", title, [compared], current_language())


def _where_to_look() -> str:
    return _(
        "Mend any step whose check fails. Then run the cell that puts the class together again: "
        "until you do, `Tensor` keeps the old steps."
    )


def _disagreement(tensor_class: type, program: Program, expected: dict[str, Any]) -> list[tuple[str, str]]:
    def first_difference() -> list[tuple[str, str]]:
        names = {"Tensor": tensor_class}
        exec(program.source, names)
        for source, right in expected.items():
            if not same(right, got := snapshot(eval(source, names))):
                return [(_("expected"), f"{source}  →  {show(right)}"), (_("got"), f"{source}  →  {show(got)}")]
        return []

    try:
        with quiet():
            rows: list[tuple[str, str]] = run_watched(first_difference)
    except Stopped:
        return [(_("got"), problem_text("endless"))]
    except NotImplementedError:
        raise
    except Exception as error:
        return [(_("raised"), f"{type(error).__name__}: {error}"[:400])]
    return rows
