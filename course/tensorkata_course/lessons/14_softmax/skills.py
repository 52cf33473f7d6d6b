from math import inf, nan
from random import Random

import tensorkata as tk
from tensorkata.broadcasting import broadcast_shapes
from tensorkata_course import explore
from tensorkata_course.explorers.drawing import Drawing, column
from tensorkata_course.skills import ERROR, Problem, Skill, run
from tensorkata_course.toolbox.layouts import Shape, arguments
from tensorkata_course.toolbox.score_tables import Table, floats, lined_up, shares, table, tables, transposed

# ---- negative_axes

# A negative axis, and `keepdim`.
Reduction = tuple[int, bool]


def call(random: Random, reduction: Reduction) -> str:
    dim, keep = reduction
    method = random.choice((".sum({})", ".mean({})", ".amax({})", ".max({}).values"))
    return method.format(f"{dim}, keepdim=True" if keep else dim)


def reduced(shape: Shape, reduction: Reduction, belief: str = "") -> Shape:
    dim, keep = reduction
    keep = keep or belief == "keeps_the_axis"
    if -dim > len(shape) or (belief == "minus_three_is_too_far" and -dim == len(shape)):
        raise IndexError(dim)
    if keep and belief == "keeps_the_size":
        return shape
    is_gone = [(axis == dim) != (belief == "names_the_survivor") for axis in range(-len(shape), 0)]
    return tuple(1 if gone else size for size, gone in zip(shape, is_gone, strict=True) if keep or not gone)


def believed_shape(shape: Shape, steps: list[Reduction], level: int, belief: str = "") -> Shape | str:
    """At level 3 the two reductions meet in a subtraction. Before it, one follows the other."""
    try:
        if belief == "sum_finds_its_place":
            return tuple(broadcast_shapes(*(reduced(shape, (dim, True)) for dim, _keep in steps)))
        if belief == "axes_keep_their_numbers":
            (first, _keep), (second, keep) = steps
            sizes = reduced(shape, (second, True))
            gone = (first,) if keep else (first, second)
            return tuple(sizes[axis] for axis in range(-len(shape), 0) if axis not in gone)
        if level == 3:
            return tuple(broadcast_shapes(*(reduced(shape, step, belief) for step in steps)))
        for step in steps:
            shape = reduced(shape, step, belief)
    except (IndexError, RuntimeError):
        return ERROR
    return shape


def negative_axes(random: Random, level: int) -> Problem | None:
    rank = random.choice((3, 4))
    shape = tuple(random.sample(range(2, 8), rank))
    steps = [(-random.randint(1, rank), random.random() < 0.45) for _step in range(min(level, 2))]
    right = believed_shape(shape, steps, level)
    if level == 2 and steps[0][1] and (steps[0][0] == steps[1][0] or random.random() < 0.5):
        return None
    if level == 2 and right == ERROR and random.random() < 0.25:
        return None
    if level == 3 and (steps[0] == steps[1] or random.random() < (0.86 if right == ERROR else 0.5 * steps[0][1])):
        return None
    calls = [call(random, step) for step in steps]
    lines = [f"x = tk.zeros({arguments(shape)})", f"y = x{calls[0]}"]
    lines += {
        1: ["answer = y.shape"],
        2: [f"z = y{calls[-1]}", "answer = z.shape"],
        3: [f"z = x{calls[-1]}", "answer = (y - z).shape"],
    }[level]
    shapes = {"x": shape, "y": reduced(shape, steps[0])}
    if level == 3 or (level == 2 and right != ERROR):
        shapes["z"] = reduced(shapes["y" if level == 2 else "x"], steps[1])
    sources = list(zip("xy" if level == 2 else "xx", (dim for dim, _keep in steps), strict=False))
    applies = {
        "minus_three_is_too_far": any(-dim == len(shapes[name]) for name, dim in sources),
        "keeps_the_size": any(keep for _dim, keep in steps),
        "keeps_the_axis": level == 1 and not steps[0][1],
        "names_the_survivor": True,
        "axes_keep_their_numbers": level == 2 and not steps[0][1],
        "sum_finds_its_place": level == 3 and not all(keep for _dim, keep in steps),
    }
    return Problem(
        "\n".join(lines),
        mistakes={name: believed_shape(shape, steps, level, name) for name in applies if applies[name]},
        working=["x.ndim", "y.shape", "z.shape"][: 2 if level == 1 else 3],
        picture=lambda: lined_up(shapes, lambda name, axis: "now" if (name, axis) in sources else ""),
    )


# ---- softmax_values


def far_apart(random: Random, count: int, least: int = 1) -> list[float]:
    """Scores that are equal, or at least 200 apart. One, two or four of them are the largest."""
    *lower, largest = sorted(random.sample(range(200 * least, 200 * least + 1800, 200), 3))
    winners = random.choice([number for number in (1, 2, 2, 4) if number < count or number == 2])
    scores: list[float] = [*[largest] * winners, *random.choices(lower, k=count - winners)]
    return random.sample(scores, count)


def along(rows: Table, dim: int, belief: str = "") -> Table:
    if belief == "one_sum":
        flat = iter(shares([score for line in rows for score in line]))
        return [[next(flat) for _score in line] for line in rows]
    if dim in (0, -2) and belief != "last_axis_only":
        return transposed(along(transposed(rows), -1, belief))
    return [[score / sum(line) for score in line] if belief == "in_proportion" else shares(line) for line in rows]


def softmax_values(random: Random, level: int) -> Problem | None:
    if level == 3:
        return masked_values(random)
    if level == 1:
        scores = far_apart(random, random.randint(3, 5))
        return Problem(
            f"scores = {floats(scores)}\nanswer = scores.softmax(-1)",
            mistakes={"in_proportion": along([scores], -1, "in_proportion")[0]},
            working=["scores - scores.max()", "(scores - scores.max()).exp()"],
            picture=lambda: explore.softmax(tk.tensor(scores).float()),
        )
    choices = random.sample(range(200, 2000, 200), 3)
    rows: Table = [list(random.choices(choices, k=3)) for _row in range(2)]
    dim = random.choice((0, -2, -1, 1))
    if any(len(set(line)) == 1 for line in rows):
        return None
    beliefs = ["in_proportion", "one_sum", *(["last_axis_only"] if dim in (0, -2) else [])]
    largest = f"scores.amax({dim}, keepdim=True)"
    return Problem(
        f"scores = {floats(rows)}\nanswer = scores.softmax({dim})",
        mistakes={belief: along(rows, dim, belief) for belief in beliefs},
        working=[largest, f"(scores - {largest}).exp()"],
        picture=lambda: explore.softmax(tk.tensor(rows).float(), dim),
    )


def masked_values(random: Random) -> Problem | None:
    way = random.choice(("fill", "fill", "before", "after"))
    rows = [far_apart(random, 3, least=-4), far_apart(random, 3, least=random.choice((-4, -8)))]
    allowed = random.sample([True, True, False], 3)

    def filled(value: float) -> Table:
        return [[score if keep else value for score, keep in zip(line, allowed, strict=True)] for line in rows]

    hidden = along(filled(-inf), -1)
    after = [[share * keep for share, keep in zip(line, allowed, strict=True)] for line in along(rows, -1)]
    if way == "before" and any(len(set(line)) == 1 for line in filled(0)):
        return None  # thirds
    given = {"fill": 'scores.masked_fill(~allowed, float("-inf"))', "before": "scores * allowed", "after": "scores"}
    if way == "after":
        ending = "probs = scores.softmax(-1)\nanswer = probs * allowed"
    else:
        ending = f"masked = {given[way]}\nanswer = masked.softmax(-1)"
    code = f"scores = {floats(rows)}\nallowed = tk.tensor({allowed})\n{ending}"
    name = "scores" if way == "after" else "masked"
    return Problem(
        code,
        mistakes={
            "zeroes_scores": hidden if way == "before" else None,
            "zeroes_probabilities": {"fill": after, "after": hidden}.get(way),
        },
        working=["probs" if way == "after" else "masked", f"{name}.amax(-1)"],
        picture=lambda: tables(code, "scores", "probs" if way == "after" else "masked", "answer"),
    )


# ---- softmax_gradient


def softmax_gradient(random: Random, level: int) -> Problem | None:
    if level == 3:
        return through_softmax(random)
    size = random.randint(3, 5) if level == 1 else random.choice((2, 3))
    rows = [far_apart(random, size, least=-4) for _row in range(level)]
    targets = [random.randrange(size) for _row in rows]
    probs = along(rows, -1)
    summed = [[p - (at == target) for at, p in enumerate(line)] for line, target in zip(probs, targets, strict=True)]
    right = [[slope / level for slope in line] for line in summed]
    lone = [[s * (at == target) for at, s in enumerate(line)] for line, target in zip(right, targets, strict=True)]
    if level == 1:
        start = f"scores = {floats(rows[0])}\nscores.requires_grad_()\nloss = -scores.log_softmax(-1)[{targets[0]}]"
    else:
        start = (
            f"scores = {floats(rows)}\nscores.requires_grad_()\ntargets = tk.tensor({targets})\n"
            "loss = -scores.log_softmax(-1)[tk.arange(2), targets].mean()"
        )
    code = f"{start}\nloss.backward()\nanswer = scores.grad"
    mistakes = {"points_downhill": [[-slope for slope in line] for line in right], "targets_only": lone}
    return Problem(
        code,
        mistakes={name: lines[0] for name, lines in mistakes.items()}
        if level == 1
        else mistakes | {"mean_forgotten": summed},
        working=["scores.softmax(-1)", "scores.grad" if level == 1 else "2 * scores.grad"],
        picture=lambda: tables(code, "scores", "scores.softmax(-1)", "scores.grad"),
    )


def through_softmax(random: Random) -> Problem | None:
    scores = far_apart(random, random.choice((4, 5)), least=-4)
    arriving, probs = random.choices(range(-8, 17, 4), k=len(scores)), shares(scores)
    pairs = list(zip(probs, arriving, strict=True))
    if len({g for p, g in pairs if p}) == 1 and random.random() < 0.8:
        return None  # or all zeros would be a good guess
    code = (
        f"scores = {floats(scores)}\nscores.requires_grad_()\ng = {floats(arriving)}\n"
        "p = scores.softmax(-1)\n(p * g).sum().backward()\nanswer = scores.grad"
    )
    return Problem(
        code,
        mistakes={
            "constant_sum": [p * g for p, g in pairs],
            "own_probability_only": [p * (1 - p) * g for p, g in pairs],
        },
        working=["p", "(p * g).sum()", "g - (p * g).sum()"],
        picture=lambda: tables(code, "p", "g", "g - (p * g).sum()", "scores.grad"),
    )


# ---- nan_or_number


def plain_formula(random: Random) -> Problem:
    large, tiny = range(200, 2000, 200), range(-1800, 0, 200)
    fitting = random.choice((0, 1, 2, 5, 10, 20, 50))
    pools = [*tiny], [fitting] * 9 + [*tiny], [fitting] * 9 + [*large], [*large, *tiny]
    (pool,) = random.choices(pools, (1, 3, 3, 3))
    scores = random.choices(pool, k=3)
    if scores.count(fitting) == 3:
        scores[random.randrange(3)] = random.choice(tiny)
    code = f"scores = {floats(scores)}\nexps = scores.exp()\nanswer = exps / exps.sum()"
    return Problem(
        code,
        solve=lambda: run(code).answer,
        mistakes={"exact_arithmetic": shares(scores), "whole_row_is_nan": [nan] * 3},
        working=["exps.isinf()", "exps == 0"],
        picture=lambda: explore.softmax(tk.tensor(scores).float()),
    )


def masked_rows(random: Random) -> Problem:
    rows = [far_apart(random, 2, least=-4) for _row in range(3)]
    allowed = random.sample([[False, False], *random.sample([[True, True], [True, False], [False, True]], 2)], 3)
    is_infinite = random.random() < 0.6
    fill = 'float("-inf")' if is_infinite else "-1e9"
    code = (
        f"scores = {floats(rows)}\nallowed = tk.tensor({allowed})\n"
        f"masked = scores.masked_fill(~allowed, {fill})\nanswer = masked.softmax(-1)"
    )
    hoped = [
        shares([score if keep else -inf for score, keep in zip(line, keeps, strict=True)]) if any(keeps) else [0, 0]
        for line, keeps in zip(rows, allowed, strict=True)
    ]
    spoiled = [line if all(keeps) else [nan, nan] for line, keeps in zip(hoped, allowed, strict=True)]
    return Problem(
        code,
        solve=lambda: run(code).answer,
        mistakes={"masked_row_is_nan": hoped, "whole_row_is_nan": spoiled}
        if is_infinite
        else {"masked_row_is_even": hoped},
        working=["masked", "masked.amax(-1)"],
        picture=lambda: tables(code, "masked", "masked - masked.amax(-1, keepdim=True)", "answer"),
    )


def behind_where(random: Random) -> Problem:
    is_root = random.random() < 0.6
    good = random.sample((1, 4, 16) if is_root else (1, 2, 4, 8), 2)
    values = random.sample([*good, 0, -random.choice((1, 2, 4))], 4)
    factor, guard = random.choice((2, 4, 8)), random.choice(("", "", "x != 0", "x >= 0", "x > 0"))
    source = "safe" if guard else "x"
    operation = f"{factor} * {source}.{'sqrt' if is_root else 'log'}()"
    start = f"x = {floats(values, leaf=True)}\n" + (f"safe = tk.where({guard}, x, 1)\n" if guard else "")
    code = f"{start}y = tk.where(x > 0, {operation}, 0)\ny.sum().backward()\nanswer = x.grad"
    slope = f"{factor // 2} / {source}.sqrt()" if is_root else f"{factor} / {source}"
    hoped = [0 if value <= 0 else factor / (2 * value**0.5 if is_root else value) for value in values]

    def picture() -> Drawing:
        names = run(code).names
        steps = ["x", *(["safe"] if guard else []), slope, "(x > 0).float()", "x.grad"]
        return column(table(step, eval(step, names)) for step in steps)

    return Problem(
        code,
        solve=lambda: run(code).answer,
        mistakes={"hides_afterwards": hoped, "whole_row_is_nan": [nan] * 4},
        working=[source, slope, f"(x > 0) * ({slope})"],
        picture=picture,
    )


def nan_or_number(random: Random, level: int) -> Problem:
    return (plain_formula, masked_rows, behind_where)[level - 1](random)


SKILLS = [
    Skill(
        "negative_axes",
        negative_axes,
        section="negative-axes",
        mistakes=[
            "minus_three_is_too_far",
            "keeps_the_size",
            "keeps_the_axis",
            "names_the_survivor",
            "axes_keep_their_numbers",
            "sum_finds_its_place",
        ],
        exercises=["predict_negative_axes", "log_sum_exp"],
        few_answers=True,  # where the code raises, so do most of the false rules
    ),
    Skill(
        "softmax_values",
        softmax_values,
        section="the-shift",
        mistakes=["in_proportion", "one_sum", "last_axis_only", "zeroes_scores", "zeroes_probabilities"],
        exercises=["stable_softmax", "masked_softmax"],
        words=(),
    ),
    Skill(
        "softmax_gradient",
        softmax_gradient,
        section="gradients",
        mistakes=["points_downhill", "targets_only", "mean_forgotten", "constant_sum", "own_probability_only"],
        exercises=["mean_cross_entropy", "cross_entropy_backward", "softmax_backward"],
        words=(),
    ),
    Skill(
        "nan_or_number",
        nan_or_number,
        section="finding-nan",
        mistakes=[
            "exact_arithmetic",
            "whole_row_is_nan",
            "masked_row_is_nan",
            "masked_row_is_even",
            "hides_afterwards",
        ],
        exercises=["predict_plain_softmax", "divide_or_zero", "masked_softmax"],
        form="question",
        words=(),
        few_answers=True,  # or no problem could be all `nan`, and none free of it
    ),
]
