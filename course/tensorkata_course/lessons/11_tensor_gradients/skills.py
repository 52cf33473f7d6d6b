from math import prod
from random import Random

import tensorkata as tk
from tensorkata_course.explorers.drawing import Box, Drawing, column, label, tint
from tensorkata_course.skills import Problem, Skill, run
from tensorkata_course.toolbox.gradient_problems import (
    floats,
    labelled_rows,
    literal,
    sent_back,
    sent_back_drawing,
    tables,
)
from tensorkata_course.toolbox.layouts import Shape, arguments

# ---- broadcast_gradient

# Formulas that use `x` twice, with their slopes, and what is left of those if one use is missed.
TWO_USES = {"x * m + x": ("m + 1", "m"), "x * m - x": ("m - 1", "m"), "(x + m) * x": ("2 * x + m", "x + m")}


def broadcast_gradient(random: Random, level: int) -> Problem | None:
    shape = random.choice(((2, 3), (3, 2)))
    # The mean is over the other axis, so that averaging over the uses is never right by luck.
    along = random.randrange(2) if level == 1 else shape.index(3)
    x = floats(random, (shape[0], 1) if along else (shape[1],), range(1, 6))
    m = floats(random, shape)
    formula = random.choice(list(TWO_USES) if level == 3 else ["x * m", "m * x"])
    slope, one_slope = TWO_USES.get(formula, ("m", None))
    loss, divided = ("y.sum()", "") if level == 1 else (f"y.mean(dim={shape.index(2)}).sum()", " / 2")
    forward = f"x = {literal(x, True)}\nm = {literal(m)}\ny = {formula}"
    scale = 0.5 if divided else 1.0

    def shares(expression: str) -> tk.Tensor:
        table: tk.Tensor = run(f"{forward}\nanswer = {expression}").answer
        return table.detach() * scale

    grad = shares(slope)
    uses = f"({slope}){divided}" if level == 3 else slope + divided
    positions = tk.arange(x.numel()).view(x.shape).expand(shape)
    return Problem(
        f"{forward}\n{loss}.backward()\nanswer = x.grad",
        mistakes={
            "not_summed": grad,
            "averaged": grad.mean(dim=along),
            "counts_uses": [shape[along] * scale] * x.numel() if level < 3 else None,
            "mean_ignored": grad.sum(dim=along) / scale if divided else None,
            "one_route": shares(one_slope).sum(dim=along) if one_slope else None,
        },
        working=[
            f"x.expand({arguments(shape)})",
            uses,
            f"({uses}).sum(dim={along})" if divided else f"m.sum(dim={along})",
        ],
        picture=lambda: column([label(f"grad = {uses}", "mono"), sent_back_drawing(grad, positions, tuple(x.shape))]),
    )


# ---- gradient_shape

SIZES = range(2, 10)
CIRCLES = ((1, 2, 0), (2, 0, 1))


def ones(shape: Shape, requires_grad: bool = False) -> str:
    return f"tk.ones({arguments(shape)}{', requires_grad=True' if requires_grad else ''})"


def shapes_drawing(code: str, tensors: list[str]) -> Drawing:
    """Equal sizes have one colour, so that an axis can be followed from row to row."""
    rows, colours = [], {1: "ghost"}
    for tensor in tensors:
        shape = run(f"{code}\nanswer = {tensor}.shape").answer
        rows.append(
            (f"{tensor}.shape", [Box(str(size), colours.setdefault(size, tint(len(colours)))) for size in shape])
        )
    return labelled_rows(rows)


def shape_problem(code: str, tensors: list[str], mistakes: dict[str, Shape | None]) -> Problem:
    """It asks for the shape of the last of `tensors`."""
    return Problem(
        f"{code}\nanswer = {tensors[-1]}.shape",
        mistakes={"shape_of_result": tuple(run(code)["y"].shape), **mistakes},
        working=[f"{tensor}.shape" for tensor in tensors],
        picture=lambda: shapes_drawing(code, tensors),
    )


def shape_of_intermediate(random: Random) -> Problem:
    batch, rows, columns = random.sample(SIZES, 3)
    dim, keeps = random.randrange(2), random.random() < 0.7
    method = random.choice(("sum", "mean"))
    h = f"x.{method}(dim={dim}, keepdim=True)" if keeps else random.choice(("x.t()", f"x.{method}(dim=0)"))
    other = (batch, columns, 1) if h == "x.t()" else random.choice(((batch, rows, columns), (batch, 1, 1)))
    code = f"x = {ones((rows, columns), True)}\nh = {h}\ny = h * {ones(other)}\n(grad,) = tk.autograd.grad(y.sum(), h)"
    squeezed = ((columns, rows)[dim],) if keeps else None
    return shape_problem(code, ["x", "h", "y", "grad"], {"same_as_input": (rows, columns), "no_keepdims": squeezed})


def shape_after_sums(random: Random) -> Problem:
    full = tuple(random.sample(SIZES, 4))
    stretched = random.sample(range(3), random.randint(1, 2))
    shape = tuple(1 if axis in stretched else size for axis, size in enumerate(full[1:]))
    dim, keeps = random.randint(1, 2), random.random() < 0.6
    code = f"x = {ones(shape)}\ny = x + {ones(full)}\ngrad = tk.ones_like(y)"
    first = "grad.sum(dim=0)"
    second = f"{first}.sum(dim={dim}{', keepdim=True' if keeps else ''})"

    def summed(axis: int, keeps: bool) -> Shape:
        return (*full[1:axis], *[1] * keeps, *full[axis + 1 :])

    is_finished = keeps and stretched == [dim]
    mistakes = {
        "same_as_input": None if is_finished else shape,
        "stale_axes": summed(dim, keeps),
        "no_keepdims": summed(dim + 1, False) if keeps else None,
    }
    return shape_problem(code, ["x", "grad", first, second], mistakes)


def shape_after_rule(random: Random) -> Problem:
    """A sum over an added axis, then a rule for `permute` or `@` that may be faulty."""
    batch, n, k, m = random.sample(SIZES, 4)
    shape: Shape
    if random.random() < 0.5:
        shape, order = (n, k, m), random.choice(CIRCLES)
        inverse = tuple(map(order.index, range(3)))
        back = random.choice((order, order[::-1], inverse))
        start, forward = "", f"x.permute({arguments(order)}) + {ones((batch, 1, 1, 1))}"
        step, is_right = f"g.permute({arguments(back)})", back == inverse
    else:
        on_left = random.random() < 0.5
        shape, other = ((n, k), (k, m)) if on_left else ((k, m), (n, k))
        start, forward = f"w = {ones(other)}\n", f"{'x @ w' if on_left else 'w @ x'} + {ones((batch, 1, 1))}"
        is_right = random.random() < 0.35
        step = (("(g.t() @ w)", "(w.t() @ g)"), ("(w @ g.t())", "(g @ w.t())"))[on_left][is_right]
    code = f"x = {ones(shape)}\n{start}y = {forward}\ng = tk.ones_like(y).sum(dim=0)"
    return shape_problem(code, ["x", "y", "g", step], {"same_as_input": None if is_right else shape})


def gradient_shape(random: Random, level: int) -> Problem | None:
    return (shape_of_intermediate, shape_after_sums, shape_after_rule)[level - 1](random)


# ---- view_gradient

# The shape of `x`, a view of it, and what is then done with the view.
ROUTES: dict[int, list[tuple[Shape, str, str]]] = {
    1: [
        *(((2, 3), view, "") for view in (".t()", "[:, 1:]", "[1]", "[:, 2]")),
        *(((3, 2), view, "") for view in (".t()", "[1:]", "[:, 1]")),
        *(((6,), view, "") for view in ("[1::2]", "[2:5]", "[1::3]")),
    ],
    2: [
        *(((size,), f".unfold(0, {window})", "") for size, window in ((4, "2, 1"), (4, "3, 1"), (5, "3, 2"))),
        *(((2, 2, 2), f".permute({arguments(order)})", "") for order in CIRCLES),
        ((4,), "", "cumsum"),
        ((2, 3), "", "cumsum"),
        ((2, 2), "", "@"),
        ((2, 2), "", "@"),
    ],
    3: [
        ((6,), "[1::2]", "cumsum"),
        ((2, 3), "[:, 1:]", "cumsum"),
        ((2, 3), ".t()", "cumsum"),
        ((4,), ".unfold(0, 2, 1)", "cumsum"),
        ((6,), "[1:].unfold(0, 3, 2)", ""),
        ((2, 2), ".t()", "@"),
        ((2, 3), "[:, 1:]", "@"),
        ((3,), ".unfold(0, 2, 1)", "@"),
    ],
}


def operation_on(random: Random, operand: str, shape: Shape, operation: str) -> tuple[str, str, dict[str, str]]:
    """The expression for `y`, that for the gradient of the operand, and the false ones."""
    if operation == "cumsum":
        dim = random.choice([axis for axis, size in enumerate(shape) if size > 1])
        reverse = f"arriving.flip({dim}).cumsum({dim}).flip({dim})"
        return f"{operand}.cumsum({dim})", reverse, {"runs_forwards": f"arriving.cumsum({dim})"}
    if operation == "@" and random.random() < 0.5:
        return f"{operand} @ w", "arriving @ w.t()", {"no_transposes": "arriving @ w"}
    if operation == "@":
        return f"w @ {operand}", "w.t() @ arriving", {"no_transposes": "w @ arriving"}
    return operand, "arriving", {}


def view_gradient(random: Random, level: int) -> Problem | None:
    shape, view, operation = random.choice(ROUTES[level])
    positions = run(f"answer = tk.arange({prod(shape)}).view({shape}){view}").answer
    forward, rule, false_rules = operation_on(random, f"x{view}", positions.shape, operation)
    given = {"w": floats(random, (2, 2), range(4))} if operation == "@" else {}
    given["arriving"] = floats(random, positions.shape, range(1, 6 if given else 10))
    start = "\n".join(f"{name} = {literal(tensor)}" for name, tensor in given.items())
    if len(shape) == 3:  # eight numbers in brackets do not fit on a line
        first = random.randint(1, 20)
        start = f"arriving = tk.arange({first}.0, {first + 8}.0).view(2, 2, 2)"
    part = random.choice(("[0]", "[1]", "[:, 0]", "[:, 1]")) if len(shape) == 3 else ""
    names = run(start).names
    grad = eval(rule, names)

    def answer(grad: tk.Tensor, positions: tk.Tensor, adds: bool = True) -> tk.Tensor:
        found: tk.Tensor = eval(f"whole{part}", {"whole": sent_back(grad, positions, shape, adds)})
        return found

    mistakes = {name: answer(eval(false, names), positions) for name, false in false_rules.items()}
    if view == ".t()" or "permute" in view:
        mistakes["reshapes_back"] = answer(grad, tk.arange(prod(shape)))
    if "permute" in view:
        mistakes["permutes_again"] = eval(f"arriving{view}{part}", names)
    if "unfold" in view:
        mistakes["overwrites"] = answer(grad, positions, adds=False)
    if offset := positions.storage_offset():
        mistakes["offset_dropped"] = answer(grad, positions - offset)

    def picture() -> Drawing:
        parts = [tables({**given, f"grad = {rule}": grad})] if operation else [label("grad = arriving", "mono")]
        return column([*parts, sent_back_drawing(grad, positions, shape)], gap=16)

    numbered = f"tk.arange({prod(shape)})" + (f".view({arguments(shape)})" if len(shape) > 1 else "")
    return Problem(
        f"x = tk.zeros({arguments(shape)}, requires_grad=True)\n{start}\n"
        f"y = {forward}\ny.backward(arriving)\nanswer = x.grad{part}",
        mistakes=mistakes,
        working=[rule, *([numbered + view] if view else []), "x.grad"],
        picture=picture,
    )


SKILLS = [
    Skill(
        "broadcast_gradient",
        broadcast_gradient,
        section="unbroadcasting",
        mistakes=["not_summed", "averaged", "counts_uses", "mean_ignored", "one_route"],
        exercises=["predict_broadcast_grads", "numerical_gradient", "predict_second_order"],
        words=(),
    ),
    Skill(
        "gradient_shape",
        gradient_shape,
        section="unbroadcasting",
        mistakes=["shape_of_result", "same_as_input", "no_keepdims", "stale_axes"],
        exercises=["sum_to_shape"],
        words=(),
    ),
    Skill(
        "view_gradient",
        view_gradient,
        section="views",
        mistakes=["reshapes_back", "permutes_again", "offset_dropped", "overwrites", "runs_forwards", "no_transposes"],
        exercises=["permute_backward", "view_backward", "matmul_backward", "scan_backward"],
        words=(),
    ),
]
