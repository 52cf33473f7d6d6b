from collections.abc import Sequence
from random import Random
from typing import Any, NamedTuple

import numpy as np

from tensorkata_course.explorers.broadcast import alignment_drawing
from tensorkata_course.explorers.drawing import Box, Drawing, column, label, row
from tensorkata_course.explorers.grids import grid, strip
from tensorkata_course.skills import ERROR, Problem, Skill, run
from tensorkata_course.toolbox.layouts import Shape


def table_drawing(title: str, values: Any, style: str = "tint0") -> Drawing:
    table = np.array(values.tolist())
    return column([label(title, "mono"), grid(table.shape, lambda index: Box(str(table[index]), style))], gap=5)


def tables_drawing(code: str, expressions: Sequence[str]) -> Drawing:
    names = run(code).names
    return row((table_drawing(expression, eval(expression, names)) for expression in expressions), gap=36)


def kept(keepdim: bool) -> str:
    return ", keepdim=True" if keepdim else ""


# ---- broadcast_values


def shown(code: str, mistaken: dict[str, str | None], working: list[str], drawn: list[str]) -> Problem:
    """`mistaken` has the code that each misconception takes this code for."""
    mistakes = {name: run(other).answer for name, other in mistaken.items() if other}
    return Problem(code, mistakes, working, lambda: tables_drawing(code, drawn))


def two_vectors(random: Random) -> str:
    numbers = random.sample(range(1, 10), 6)
    return f"u = tk.tensor({numbers[:3]})\nv = tk.tensor({numbers[3:]})"


def square_table(random: Random, largest: int) -> str:
    return f"x = tk.tensor({[random.sample(range(largest + 1), 3) for _row in range(3)]})"


def crossed(random: Random) -> tuple[list[str], list[str]]:
    """A column and a row, and the same two the other way round."""
    one, other = ["u[:, None]", random.choice(("v", "v[None, :]"))], [random.choice(("u", "u[None, :]")), "v[:, None]"]
    return (one, other) if random.random() < 0.5 else (other, one)


def line_of_a_table(random: Random) -> Problem:
    start, sign, at = two_vectors(random), random.choice("+-*"), random.randrange(3)
    operands, turned = crossed(random)
    key = random.choice((f"{at}", f":, {at}"))

    def code(pair: list[str]) -> str:
        return f"{start}\ny = {pair[0]} {sign} {pair[1]}\nanswer = y[{key}]"

    mistaken: dict[str, str | None] = {
        "column_as_row": code(turned),
        "no_new_axis": f"{start}\nanswer = u {sign} v",
    }
    return shown(code(operands), mistaken, [*operands, "y"], [*operands, "y"])


def counted_pairs(random: Random) -> Problem:
    start, sign, axis = two_vectors(random), random.choice("<>"), random.randrange(2)
    (left, right), _turned = crossed(random)
    code = f"{start}\nmask = {left} {sign} {right}\nanswer = mask.sum"
    mistaken: dict[str, str | None] = {
        "column_totals": f"{code}({1 - axis})",
        "no_new_axis": f"{start}\nanswer = (u {sign} v).sum()",
    }
    return shown(f"{code}({axis})", mistaken, [left, right, "mask.long()"], [left, right, "mask", "answer"])


def less_the_totals(random: Random) -> Problem:
    start, at = square_table(random, 5), random.randrange(3)
    axis, keepdim = random.choice(((1, False), (1, False), (1, True), (0, False), (0, True)))

    def code(axis: int, keepdim: bool) -> str:
        return f"{start}\ntotals = x.sum({axis}{kept(keepdim)})\ny = x - totals\nanswer = y[{at}]"

    mistaken = {
        "column_totals": code(1 - axis, keepdim),
        "totals_as_a_row": code(axis, True) if axis == 1 and not keepdim else None,
        "column_as_row": code(axis, False) if axis == 1 and keepdim else None,
    }
    return shown(code(axis, keepdim), mistaken, ["totals", "totals.shape", "y"], ["x", "totals", "y"])


def masked_totals(random: Random) -> Problem:
    start = f"{square_table(random, 9)}\nn = tk.tensor({random.sample(range(4), 3)})"
    sign, axis = random.choice(("<", "<", ">=")), random.randrange(2)
    operands, turned = random.sample([("tk.arange(3)", "n[:, None]"), ("tk.arange(3)[:, None]", "n")], 2)

    def code(pair: tuple[str, str] = operands, sign: str = sign, axis: int = axis) -> str:
        return f"{start}\nmask = {pair[0]} {sign} {pair[1]}\ny = tk.where(mask, x, 0)\nanswer = y.sum({axis})"

    mistaken = {
        "column_as_row": code(pair=turned),
        "column_totals": code(axis=1 - axis),
        "one_too_many": code(sign="<=") if sign == "<" else None,
    }
    return shown(code(), mistaken, ["mask.long()", "y"], [*operands, "mask", "y"])


def broadcast_values(random: Random, level: int) -> Problem:
    kinds = {1: [line_of_a_table], 2: [counted_pairs, less_the_totals], 3: [masked_totals]}
    return random.choice(kinds[level])(random)


# ---- reduced_shape


class Reduction(NamedTuple):
    axes: tuple[int, ...]
    keepdim: bool

    def __str__(self) -> str:
        return f"sum({self.axes[0] if len(self.axes) == 1 else self.axes}{kept(self.keepdim)})"

    def believed(self, shape: Shape, mistake: str) -> Shape:
        named = {axis % len(shape) for axis in self.axes}
        gone = set(range(len(shape))) - named if mistake == "reduces_channels" else named
        keepdim = {"axis_stays": True, "keepdim_ignored": False}.get(mistake, self.keepdim)
        return tuple(1 if axis in gone else size for axis, size in enumerate(shape) if keepdim or axis not in gone)


def any_reduction(random: Random, rank: int, count: int = 1) -> Reduction:
    axes = sorted(random.sample(range(rank), count))
    return Reduction((-1,) if axes == [rank - 1] and random.random() < 0.5 else tuple(axes), random.random() < 0.4)


def believed_broadcast(a: Shape, b: Shape, mistake: str) -> Shape | None:
    rank = max(len(a), len(b))
    a, b = ((*s, *[1] * (rank - len(s))) if mistake == "aligned_left" else (*[1] * (rank - len(s)), *s) for s in (a, b))
    fits = all(p == q or 1 in (p, q) for p, q in zip(a, b, strict=True))
    return tuple(map(max, a, b)) if fits or mistake == "any_size_stretches" else None


def reduction_mistakes(*reductions: Reduction) -> list[str]:
    """Those that have something to say about these reductions."""
    return sorted({"keepdim_ignored" if each.keepdim else "axis_stays" for each in reductions} | {"reduces_channels"})


def axes_drawing(shape: Shape, reduction: Reduction, result: Shape) -> Drawing:
    named = {axis % len(shape) for axis in reduction.axes}
    before = [Box(str(size), "waits" if axis in named else "tint0", under=str(axis)) for axis, size in enumerate(shape)]
    after = [Box(str(size), "waits" if size == 1 else "tint0") for size in result]
    return column([label("x.shape", "mono"), strip(before)[0], label(f"x.{reduction}.shape", "mono"), strip(after)[0]])


def one_reduction(random: Random) -> Problem:
    shape = tuple(random.sample(range(2, 9), random.choice((3, 4))))
    reduction = any_reduction(random, len(shape), random.randint(1, len(shape) - 2))
    code = f"x = tk.zeros{shape}\ny = x.{reduction}\nanswer = y.shape"
    return Problem(
        code,
        mistakes={name: reduction.believed(shape, name) for name in reduction_mistakes(reduction)},
        working=[*(f"x.shape[{axis}]" for axis in reduction.axes), "y.ndim"],
        picture=lambda: axes_drawing(shape, reduction, tuple(run(code).answer)),
    )


def with_new_axis(random: Random, shape: Shape) -> tuple[str, Shape]:
    at = random.randint(1, len(shape))
    key = ", ".join([":"] * at + ["None"] + [":"] * (len(shape) - at))
    return f"[{key}]", (*shape[:at], 1, *shape[at:])


def broadcast_then_reduce(random: Random) -> Problem | None:
    sizes = random.sample(range(2, 9), 3)
    x, b = tuple(sizes[:2]), tuple(random.sample(sizes, 2))
    key, a = with_new_axis(random, x)
    reduction, fits = any_reduction(random, 3), believed_broadcast(a, b, "") is not None
    if not fits and random.random() < 0.85:
        return None  # or `error` would be the answer too often

    def believed(mistake: str) -> Shape | str:
        common = believed_broadcast(a, b, mistake)
        return ERROR if common is None else reduction.believed(common, mistake)

    names = reduction_mistakes(reduction) if fits else ["any_size_stretches"]
    if fits or believed_broadcast(a, b, "aligned_left"):  # otherwise the sizes clash however they are aligned
        names.append("aligned_left")
    return Problem(
        f"x = tk.zeros{x}\na = x{key}\nb = tk.zeros{b}\ny = a {random.choice('-*')} b\nanswer = y.{reduction}.shape",
        mistakes={name: believed(name) for name in names},
        working=["a.shape", "b.shape", "y.shape"],
        picture=lambda: alignment_drawing({"a": a, "b": b}),
    )


def reduce_then_broadcast(random: Random) -> Problem | None:
    """Two sizes are equal, so a reduced tensor may fit on an axis that it did not come from."""
    one, other = random.sample(range(2, 9), 2)
    shape = tuple(random.sample((one, one, other), 3))
    first, second = any_reduction(random, 3, random.choice((1, 2))), any_reduction(random, 3)
    a, b = first.believed(shape, ""), second.believed(shape, "")
    fits = believed_broadcast(a, b, "") is not None
    if first.keepdim == second.keepdim or (not fits and random.random() < 0.7):
        return None

    def believed(mistake: str) -> Shape | str:
        return believed_broadcast(first.believed(shape, mistake), second.believed(shape, mistake), mistake) or ERROR

    names = ["axis_stays", "reduces_channels" if fits else "any_size_stretches"]
    return Problem(
        f"x = tk.zeros{shape}\na = x.{first}\nb = x.{second}\nanswer = (a {random.choice('+-*')} b).shape",
        mistakes={name: believed(name) for name in names},
        working=["a.shape", "b.shape"],
        picture=lambda: alignment_drawing({"a": a, "b": b}),
    )


def reduced_shape(random: Random, level: int) -> Problem | None:
    return {1: one_reduction, 2: broadcast_then_reduce, 3: reduce_then_broadcast}[level](random)


# ---- silent_shape_bug

# Lines as (code, formula for one element), with @ for an operator. They are listed under the misconception that makes
# the sound ones look faulty.
SOUND = {
    "aligned_left": [("x @ u", "x[i, j] @ u[j]"), ("v @ x", "v[j] @ x[i, j]")],
    "column_as_row": [("x @ u[:, None]", "x[i, j] @ u[i]"), ("v[:, None] @ x", "v[i] @ x[i, j]")],
    "left_gives_rows": [("u @ v[:, None]", "u[j] @ v[i]"), ("v @ u[:, None]", "v[j] @ u[i]")],
    "column_totals": [
        ("x @ x.sum(1, keepdim=True)", "x[i, j] @ sum(x[i, :])"),
        ("x @ x.sum(0, keepdim=True)", "x[i, j] @ sum(x[:, j])"),
        ("x @ x.sum(0)", "x[i, j] @ sum(x[:, j])"),
        ("x.sum(1) @ u", "sum(x[i, :]) @ u[i]"),
        ("x.sum(0) @ v", "sum(x[:, i]) @ v[i]"),
    ],
    "sums_over_points": [
        ("(x[:, None, :] * x).sum(2)", "sum(x[i, :] * x[j, :])"),
        ("(x[:, :, None] * x).sum(1)", "sum(x[i, :] * x[:, j])"),
        ("(x[:, :, None] * u).sum(0)", "sum(x[:, i] * u[j])"),
        ("(x[:, :, None] * u).sum(1)", "sum(x[i, :] * u[j])"),
    ],
}
FAULTY = {
    "aligned_left": [("x @ u", "x[i, j] @ u[i]"), ("v @ x", "v[i] @ x[i, j]")],
    "column_as_row": [("x @ u[:, None]", "x[i, j] @ u[j]"), ("v[:, None] @ x", "v[j] @ x[i, j]")],
    "left_gives_rows": [("u @ v[:, None]", "u[i] @ v[j]"), ("v @ u[:, None]", "v[i] @ u[j]")],
    "column_totals": [
        ("x @ x.sum(1)", "x[i, j] @ sum(x[i, :])"),
        ("x @ x.sum(0)", "x[i, j] @ sum(x[i, :])"),
        ("x @ x.sum(1, keepdim=True)", "x[i, j] @ sum(x[:, j])"),
        ("x.sum(1, keepdim=True) @ u", "sum(x[i, :]) @ u[i]"),
        ("x.sum(0) @ v[:, None]", "sum(x[:, i]) @ v[i]"),
    ],
    "sums_over_points": [
        ("(x[:, None, :] * x).sum(1)", "sum(x[i, :] * x[j, :])"),
        ("(x[:, :, None] * x).sum(1)", "sum(x[i, :] * x[j, :])"),
        ("(x[:, None, :] * x).sum(2)", "sum(x[i, :] * x[:, j])"),
        ("(x[:, None, :] * u).sum(2)", "sum(x[i, :] * u[j])"),
        ("(x[:, :, None] * u).sum(0)", "sum(x[i, :] * u[j])"),
    ],
}
FIRST_FORMULA_LINE = 3


def as_loops(formula: str) -> str:
    inner = f"[{formula} for j in range(3)]" if "j" in formula else formula
    return f"[{inner} for i in range(3)]"


def intended(code: str) -> dict[int, tuple[str, Any, Any]]:
    """For each line with a formula: the formula, what the line made, and what loops over the formula make."""
    done, lines = run(code), {}
    given = {name: np.array(done[name].tolist()) for name in "xuv"}
    for number, line in enumerate(code.split("\n")[FIRST_FORMULA_LINE - 1 :], FIRST_FORMULA_LINE):
        comment = line.partition("# ")[2]
        lines[number] = comment, done[line[0]], np.array(eval(as_loops(comment.partition(" = ")[2]), given))
    return lines


def faulty_line(code: str) -> int:
    (number,) = (
        number for number, (_formula, made, meant) in intended(code).items() if made.tolist() != meant.tolist()
    )
    return number


def bug_drawing(code: str, number: int) -> Drawing:
    formula, made, meant = intended(code)[number]
    statement = code.split("\n")[number - 1].partition("#")[0].strip()
    return row([table_drawing(f"✗ {statement}", made, "bad"), table_drawing(f"✓ {formula}", meant, "good")], gap=40)


def silent_shape_bug(random: Random, level: int) -> Problem:
    kinds = [*SOUND][: level + 2]
    if level == 3:
        kinds.remove(random.choice(("aligned_left", "column_as_row")))
    random.shuffle(kinds)
    # The bug is mostly in what the level adds, but not so often that the other lines can be skipped.
    faulty = random.choice([*kinds, *[*SOUND][3 : level + 2]])
    statements, comments = [], []
    for name, kind in zip("abcd", kinds, strict=False):
        sign = random.choice("+-*")
        expression, formula = (
            text.replace("@", sign) for text in random.choice((FAULTY if kind == faulty else SOUND)[kind])
        )
        statements.append(f"{name} = {expression}")
        comments.append(f"{name}[{'i, j' if 'j' in formula else 'i'}] = {formula}")
    # `u` rises and `v` does not, so that no faulty line gives the right numbers by luck.
    first, u, (low, middle, high) = random.randint(1, 3), *(sorted(random.sample(range(1, 10), 3)) for _ in "uv")
    width = max(map(len, statements))
    lines = [
        f"x = tk.arange({first}, {first + 9}).view(3, 3)",
        f"u, v = tk.tensor({u}), tk.tensor({[middle, high, low]})",
        *(f"{statement:{width}}  # {comment}" for statement, comment in zip(statements, comments, strict=True)),
    ]
    code, at = "\n".join(lines), kinds.index(faulty)
    return Problem(
        code,
        solve=lambda: faulty_line(code),
        mistakes={kind: number for number, kind in enumerate(kinds, FIRST_FORMULA_LINE) if kind != faulty},
        working=["x", statements[at].partition(" = ")[2], as_loops(comments[at].partition(" = ")[2])],
        picture=lambda: bug_drawing(code, FIRST_FORMULA_LINE + at),
    )


SKILLS = [
    Skill(
        "broadcast_values",
        broadcast_values,
        section="recipe",
        mistakes=["column_as_row", "no_new_axis", "column_totals", "totals_as_a_row", "one_too_many"],
        exercises=["one_hot", "band_mask", "row_shares", "masked_mean"],
        words=(),
    ),
    Skill(
        "reduced_shape",
        reduced_shape,
        section="reducing",
        mistakes=["reduces_channels", "axis_stays", "keepdim_ignored", "aligned_left", "any_size_stretches"],
        exercises=["predict_new_axes", "standardise_channels"],
    ),
    Skill(
        "silent_shape_bug",
        silent_shape_bug,
        section="recipe",
        mistakes=list(SOUND),
        exercises=["pairwise_distances", "class_means"],
        form="line",
        words=(),
        few_answers=True,
    ),
]
