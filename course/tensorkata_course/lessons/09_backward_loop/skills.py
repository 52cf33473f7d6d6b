import math
from random import Random
from typing import NamedTuple

from tensorkata_course.explorers.drawing import CELL_HEIGHT, Box, Drawing, boxed, column, label, row
from tensorkata_course.skills import Problem, Skill

# ---- chain_gradient


class Link(NamedTuple):
    """A square, an `exp`, or the line `factor * input + term`."""

    kind: str
    factor: int = 1
    term: int = 0

    def value(self, x: float) -> float:
        return x * x if self.kind == "square" else math.exp(x) if self.kind == "exp" else self.factor * x + self.term

    def slope(self, x: float) -> float:
        return 2 * x if self.kind == "square" else math.exp(x) if self.kind == "exp" else self.factor

    def code(self, x: str, square: str) -> str:
        if self.kind != "line":
            return (square if self.kind == "square" else "{0}.exp()").format(f"({x})" if " " in x else x)
        product = {1: x, -1: f"-{x}"}.get(self.factor, f"{self.factor} * {x}")
        return f"{product} {'+' if self.term > 0 else '-'} {abs(self.term)}" if self.term else product


SQUARE, EXP = Link("square"), Link("exp")


def line_to(random: Random, start: int, end: int) -> Link:
    factor = random.choice((-5, -4, -3, -2, -1, 2, 3, 4, 5))
    return Link("line", factor, end - factor * start)


def chain_drawing(links: list[Link], values: list[float], square: str) -> Drawing:
    """The values above, from left to right. Below, the gradients from right to left."""
    drawing, names, pitch, width, low, gradient = Drawing(), [*"xabcd"[: len(links)], "y"], 138, 54, 78, 1.0
    for at in reversed(range(len(values))):
        x = at * pitch
        if at < len(links):
            slope, middle = links[at].slope(values[at]), x + (width + pitch) // 2
            gradient *= slope
            drawing.arrow(x + width + 2, 33, x + pitch - 2, 33)
            drawing.text(middle, 25, links[at].code(names[at], square), "small mid mono")
            drawing.arrow(x + pitch - 2, low + 15, x + width + 2, low + 15)
            drawing.text(middle, low + 7, f"× {slope:g}", "small mid mono")
        drawing.text(x + width // 2, 12, names[at], "mid mono")
        drawing.cell(x, 18, width, Box(f"{values[at]:g}", "tint0"))
        drawing.cell(x, low, width, Box(f"{gradient:g}", "tint1" if at else "good"))
        drawing.text(x + width // 2, low + CELL_HEIGHT + 15, f"∂y/∂{names[at]}", "mid mono")
    return drawing


def chain_gradient(random: Random, level: int) -> Problem | None:
    x = random.choice((-4, -3, -2, -1, 1, 2, 3, 4, 5) if level == 1 else (-3, -2, -1, 1, 2, 3))
    end = random.choice((-6, -5, -4, -3, -2, -1, 1, 2, 3, 4, 5, 6))
    if level == 1:
        links = random.choice(([line_to(random, x, end), SQUARE], [SQUARE, line_to(random, x * x, end)]))
    elif level == 2:
        small = line_to(random, x, random.choice((-3, -2, -1, 1, 2, 3)))
        links = [small, SQUARE, SQUARE] if random.random() < 0.3 else [SQUARE, line_to(random, x * x, end), SQUARE]
    else:
        # The input of `exp` is 0, so its value and its slope are both 1.
        to_zero = random.choice(([SQUARE, Link("line", 1, -x * x)], [line_to(random, x, 0)]))
        links = [*to_zero, EXP, line_to(random, 1, end), SQUARE]
    if any(abs(link.term) > 30 for link in links):
        return None
    values: list[float] = [x]
    for link in links:
        values.append(link.value(values[-1]))
    slopes = [link.slope(value) for link, value in zip(links, values, strict=False)]

    square = random.choice(("{0}.square()", "{0} ** 2", *(["{0} * {0}"] if level < 3 else [])))
    if level < 3:
        names = [*"xab"[: len(links)], "y"]
        lines = [f"{names[at + 1]} = {link.code(names[at], square)}" for at, link in enumerate(links)]
        working = names[1:-1]
    else:
        parts = ["x"]
        for link in links:
            parts.append(link.code(parts[-1], square))
        lines, working = [f"y = {parts[-1]}"], parts[-4:-1]
    # A line has one slope everywhere, and `exp` anywhere but at 0 would need a calculator.
    place_matters = SQUARE in links[1:] and EXP not in links
    return Problem(
        "\n".join([f"x = tk.tensor({x}.0, requires_grad=True)", *lines, "y.backward()", "answer = x.grad"]),
        mistakes={
            "added": sum(slopes),
            "same_place": math.prod(link.slope(x) for link in links) if place_matters else None,
            "last_only": slopes[-1],
            "the_value": values[-1],
        },
        working=[*working, " * ".join(f"{slope:g}" for slope in reversed(slopes))],
        picture=lambda: chain_drawing(links, values, square),
    )


# ---- loop_trace

LOOP = """\
before = {before}
funcs = {funcs}
answer = []
while funcs:
    f = funcs.pop()
    if before[f] is not None:
        funcs.append(before[f])
    answer.append({noted})"""


def walk(before: dict[int, int | None], start: list[int], mistake: str = "") -> list[tuple[int, list[int]]]:
    """For each round, the function that is taken out, and the list that is left."""
    funcs, rounds = list(start), []
    while funcs:
        f = funcs.pop(0 if mistake == "pops_first" else -1)
        earlier = before[f]
        if earlier is not None and not (mistake == "stops_early" and before[earlier] is None):
            funcs.append(earlier)
        rounds.append((f, list(funcs)))
    return rounds


def walk_drawing(chains: list[list[int]], rounds: list[tuple[int, list[int]]]) -> Drawing:
    """Each chain, with its arrows pointing back to the start, and under them the rounds."""
    parts = [label("before", "mono dim")]
    for number, chain in enumerate(chains):
        links = Drawing()
        links.text(0, 20, "None", "mono dim")
        for at, f in enumerate(chain):
            links.arrow(66 + 64 * at, 15, 38 + 64 * at, 15)
            links.cell(68 + 64 * at, 0, 32, Box(str(f), f"tint{number}"))
        parts.append(links)
    tints = {f: f"tint{number}" for number, chain in enumerate(chains) for f in chain}
    turns = [column([boxed(Box(f"f = {f}", tints[f])), label(str(left), "mono")], gap=6) for f, left in rounds]
    names = Drawing()
    names.text(0, CELL_HEIGHT + 19, "funcs", "mono dim")
    return column([column(parts, gap=6), row([names, *turns], gap=16)], gap=22)


def loop_trace(random: Random, level: int) -> Problem:
    """There is one chain at level 1, and one more at each level. A chain lists its functions from first to last."""
    numbers = random.sample(range(1, 10), 5 if level == 1 else random.choice((5, 6)))
    cuts = [0, *sorted(random.sample(range(1, len(numbers)), level - 1)), len(numbers)]
    chains = [numbers[cuts[n] : cuts[n + 1]] for n in range(level)]
    before = dict(sorted((f, chain[at - 1] if at else None) for chain in chains for at, f in enumerate(chain)))
    start = [chain[-1] for chain in chains]

    def noted(mistake: str) -> list[int]:
        return [len(left) if level == 3 else f for f, left in walk(before, start, mistake)]

    rounds = walk(before, start)
    return Problem(
        LOOP.format(before=before, funcs=start, noted="len(funcs)" if level == 3 else "f"),
        mistakes={
            "walks_along": list(before) if level < 3 else None,
            "full_list": list(reversed(range(len(numbers)))) if level == 3 else None,
            "pops_first": noted("pops_first") if level > 1 else None,
            "stops_early": noted("stops_early"),
            "additions_unseen": start[::-1] if level < 3 else None,
        },
        working=[f"before[{f}]" for f, _left in rounds[:4]],
        picture=lambda: walk_drawing(chains, rounds),
    )


SKILLS = [
    Skill(
        "chain_gradient",
        chain_gradient,
        section="slope-rules",
        mistakes=["added", "same_place", "last_only", "the_value"],
        exercises=["nudge_slope", "predict_two_squares", "record_call", "backward_recursive"],
        words=(),
    ),
    Skill(
        "loop_trace",
        loop_trace,
        section="second-walk",
        mistakes=["walks_along", "full_list", "pops_first", "stops_early", "additions_unseen"],
        exercises=["predict_pending", "predict_truth", "backward_stack", "backward_chain"],
        words=(),
    ),
]
