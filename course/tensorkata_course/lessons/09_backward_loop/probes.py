import math
import re
from collections.abc import Callable
from typing import Any

from tensorkata_course.explorers.backward_model import agree
from tensorkata_course.explorers.drawing import Drawing, titled
from tensorkata_course.explorers.graph_drawing import GraphLayout, Look
from tensorkata_course.explorers.graph_model import Graph
from tensorkata_course.explorers.values import brief
from tensorkata_course.language import _
from tensorkata_course.toolbox.chains import Exp, Negate, Square, Variable, chain, live_frames, variables  # noqa: F401
from tensorkata_grader import Facts, Outcome

GRADS = "[v.grad for v in variables(y)]"
DATA = "[v.data for v in variables(y)]"
DEEP = 1000


def links(answer: Callable[..., Any], f: Any, x: Variable) -> Facts:
    y = answer(f, x)
    return Facts(
        {
            "y.data": y.data,
            "x.data": x.data,
            "y.creator is f": y.creator is f,
            "f.input is x": f.input is x,
            "f.output is y": f.output is y,
            "x.creator": x.creator and repr(x.creator),
            "x.grad, y.grad": (x.grad, y.grad),
        }
    )


def _refuse_deep_calls(f: Any) -> None:
    """Recursion is watched for in one thread only, and deep recursion is often moved to another."""
    backward = f.backward

    def guarded(gy: float) -> Any:
        if len(live_frames()) > DEEP:
            raise RecursionError
        return backward(gy)

    f.backward = guarded


def gradients(answer: Callable[..., Any], y: Variable) -> Facts:
    before = variables(y)
    if len(before) > DEEP:
        _refuse_deep_calls(before[1].creator)
    answer(y)
    after = [y]
    while after[-1].creator is not None and len(after) <= len(before):  # the answer may have tied it into a ring
        after.append(after[-1].creator.input)
    return Facts({GRADS: [v.grad for v in before], DATA: [v.data for v in reversed(after)]})


# ---- telltales. Any slip of the pen raises the same classes of error, so these read the message.


def ignored_h(outcome: Outcome, f: Callable[[float], float], x: float, h: float) -> bool:
    return math.isclose(outcome.value, (f(x + 1e-6) - f(x)) / 1e-6, rel_tol=1e-3, abs_tol=1e-3) and outcome.value != 0


def computed_with_box(outcome: Outcome, f: Any, x: Variable) -> bool:
    return outcome.error == "TypeError" and bool(re.search("(operand|real number).*Variable", outcome.message))


def called_the_object(outcome: Outcome, f: Any, x: Variable) -> bool:
    return f"'{f!r}' object is not callable" in outcome.message


def linked_a_number(outcome: Outcome, f: Any, x: Variable) -> bool:
    return "'float' object has no attribute 'creator'" in outcome.message


def used_none(outcome: Outcome, y: Variable) -> bool:
    return bool(re.match("'NoneType' object has no attribute '(input|output|backward)'", outcome.message))


def used_none_at_once(outcome: Outcome, y: Variable) -> bool:
    return y.creator is None and used_none(outcome, y)


def mixed_up(outcome: Outcome, y: Variable) -> bool:
    as_function = "'Variable' object has no attribute '(input|output|backward)'"
    creators = "NoneType" if y.creator is None else "Square|Exp|Negate"
    as_variable = f"'({creators})' object has no attribute '(creator|grad)'"
    return bool(re.match(f"{as_function}|{as_variable}", outcome.message))


def never_shorter(outcome: Outcome, y: Variable) -> bool:
    return outcome.error == "RecursionError"


def recursed(outcome: Outcome, y: Variable) -> bool:
    return outcome.stopped == "recursion"


def stood_still(outcome: Outcome, y: Variable) -> bool:
    return outcome.stopped in ("too_slow", "endless") and len(variables(y)) < DEEP


def draw_gradients(expected: Any, actual: Any, y: Variable) -> Drawing:
    graph = Graph(y, {})
    looks = {
        vertex: Look("good", gradient=brief(got)) if agree(got, right) else Look("bad", "", "✗", brief(got))
        for vertex, right, got in zip(graph.variables()[::-1], expected[GRADS], actual[GRADS], strict=True)
    }
    layout = GraphLayout(graph, {vertex: look.gradient for vertex, look in looks.items()})
    return titled(_("Your gradients"), layout.draw(looks, None))
