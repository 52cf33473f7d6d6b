from collections.abc import Callable
from random import Random
from typing import Any

import tensorkata as tk
from tensorkata_course import explore
from tensorkata_course.skills import Problem, Skill, run


def options(initializer: Any, reverse: bool) -> str:
    return ("" if initializer is None else f", initializer={initializer}") + (", reverse=True" if reverse else "")


# ---- scan_outputs

# The order of the arguments matters to each of these.
STEPS = ["carry - x", "x - carry", "2 * carry + x", "2 * carry - x", "carry + 2 * x", "carry + x * x"]
HARDER_STEPS = [
    "max(carry - 1, 2 * x)",
    "min(carry + 2, 2 * x)",
    "abs(carry - 2 * x)",
    "carry + x * x",
    "2 * x - carry",
]


def scan_outputs(random: Random, level: int) -> Problem:
    step = random.choice(HARDER_STEPS if level == 3 else STEPS)
    xs, start = random.sample(range(1, 7), 4 if level == 3 else 3), random.randint(1, 9)
    choices: dict[int, list[tuple[int | None, bool]]] = {
        1: [(start, False)],
        2: [(None, False), (start, True)],
        3: [(None, True), (0, True)],
    }
    initializer, reverse = random.choice(choices[level])
    scan, elems = ("tk.scan", f"tk.tensor({xs})") if level == 2 else ("tk.scan_list", xs)
    fn = eval(f"lambda carry, x: {step}")
    outputs = tk.scan_list(fn, xs, initializer, reverse)
    visits = xs[::-1] if reverse else xs
    carries = [initializer, *(outputs[::-1] if reverse else outputs)]
    with_initializer = [*outputs, initializer] if reverse else [initializer, *outputs]
    call = f"{scan}(step, xs{options(initializer, reverse)})"
    return Problem(
        f"def step(carry, x):\n    return {step}\n\nxs = {elems}\nanswer = {call}",
        mistakes={
            "initializer_kept": None if initializer is None else with_initializer,
            "arguments_swapped": tk.scan_list(lambda carry, x: fn(x, carry), xs, initializer, reverse),
            "defaults_to_zero": tk.scan_list(fn, xs, 0, reverse) if initializer is None else None,
            "zero_taken_for_none": tk.scan_list(fn, xs, None, reverse) if initializer == 0 else None,
            "visiting_order": outputs[::-1] if reverse else None,
        },
        working=[f"step({carry}, {x})" for carry, x in zip(carries, visits, strict=False) if carry is not None],
        picture=lambda: explore.scan(fn, xs, initializer, reverse),
    )


# ---- scan_recurrence

AVERAGES = [f"{1 - weight} * carry + {weight} * x" for weight in (0.25, 0.5, 0.5, 0.75)]
RETURN = "x + 0.5 * carry"


def from_neighbours(fn: Callable[[float, float], float], xs: list[float], start: float | None, reverse: bool) -> Any:
    """Each step gets the element before its own, instead of the carry."""
    visits = xs[::-1] if reverse else xs
    outputs = [x if before is None else fn(before, x) for before, x in zip([start, *visits], visits, strict=False)]
    return outputs[::-1] if reverse else outputs


def scan_recurrence(random: Random, level: int) -> Problem | None:
    reverse = level == 2 or (level == 3 and random.random() < 0.5)
    step = RETURN if reverse else random.choice(AVERAGES)
    numbers = range(-4, 10, 2) if level == 2 else range(0, 28, 2)
    xs, others = ([float(number) for number in random.choices(numbers, k=4 if level == 2 else 3)] for _ in range(2))
    initializer = (
        random.choice((None, None, "tk.zeros(2)", "0.0")) if level == 3 else random.choice((None, None, "8.0"))
    )
    start = None if initializer is None else 8.0 if level < 3 else 0.0
    fn = eval(f"lambda carry, x: {step}")
    outputs = tk.scan_list(fn, xs, start, reverse)
    if any(output % 0.5 for output in outputs):
        return None  # too hard without a calculator

    call, at = f"tk.scan(step, xs{options(initializer, reverse)})", random.randrange(2)
    rows = [[other, x] if at else [x, other] for x, other in zip(xs, others, strict=True)]
    ending = f"{rows})\nys = {call}\nanswer = ys[:, {at}]" if level == 3 else f"{xs})\nanswer = {call}"
    code = f"def step(carry, x):\n    return {step}\n\nxs = tk.tensor({ending}"

    def picture() -> Any:
        names = run(code).names
        return explore.scan(fn, names["xs"], eval(str(initializer), names), reverse)

    if level == 3 and initializer == "0.0":
        working = ["tk.tensor(0.0).shape", f"step(0.0, xs[{-1 if reverse else 0}]).shape"]
        return Problem(code, {"scalar_initializer": outputs}, working, picture)
    visits, carries = (xs[::-1], outputs[::-1]) if reverse else (xs, outputs)
    return Problem(
        code,
        mistakes={
            "neighbours_only": from_neighbours(fn, xs, start, reverse),
            "starts_from_zero": tk.scan_list(fn, xs, 0.0) if start is None and not reverse else None,
            "looks_at_the_past": tk.scan_list(fn, xs, start) if reverse else None,
            "visiting_order": outputs[::-1] if reverse else None,
        },
        working=[
            f"step({carry}, {x})" for carry, x in zip([start, *carries], visits, strict=False) if carry is not None
        ],
        picture=picture,
    )


SKILLS = [
    Skill(
        "scan_outputs",
        scan_outputs,
        section="the-pattern",
        mistakes=["initializer_kept", "arguments_swapped", "defaults_to_zero", "zero_taken_for_none", "visiting_order"],
        exercises=[
            "running_sums",
            "predict_scan_outputs",
            "scan_from",
            "predict_scan_options",
            "scan_list",
            "map_by_scan",
        ],
        words=(),
    ),
    Skill(
        "scan_recurrence",
        scan_recurrence,
        section="fading",
        mistakes=["neighbours_only", "starts_from_zero", "looks_at_the_past", "visiting_order", "scalar_initializer"],
        exercises=["moving_average", "discounted_returns"],
    ),
]
