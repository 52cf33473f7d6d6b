from itertools import product
from random import Random

from tensorkata_course import explore
from tensorkata_course.explorers.drawing import Box, Drawing, boxed, column, label, row, tint
from tensorkata_course.skills import Problem, Skill, run
from tensorkata_course.toolbox.score_tables import floats, tables

# ---- stretched_reads


def stretched_reads(random: Random, level: int) -> Problem | None:
    rows, columns = random.choice(((2, 3), (3, 2), (2, 2)))
    is_column = random.random() < 0.6
    step, offset = (1, 0) if level == 2 else (random.randint(1, 3 if level == 1 else 2), random.randint(1, 3))
    if level == 2:
        shape, strides = ((rows, 1), (1, 1)) if is_column else ((columns,), (1,))
    else:
        shape, strides = ((rows, 1), (step, 1)) if is_column else ((1, columns), (1, step))
    walk = (step, 0) if is_column else (0, step)
    layouts = {"": (walk, offset)}
    if offset:
        layouts["offset_lost"] = (walk, 0)
        layouts["stride_kept"] = ((strides[0], strides[-1]), offset)
    indices = list(product(range(rows), range(columns)))
    places = {
        name: [start + i * down + j * across for i, j in indices] for name, ((down, across), start) in layouts.items()
    }
    length = max(map(max, places.values())) + 1
    view = f"small = storage.as_strided({shape}, {strides}, {offset})\nwide = small.expand({rows}, {columns})"
    if level == 1:
        first = random.choice((1, 2, 5, *range(10, 110, 10), *range(11, 101, 10)))
        code = f"storage = tk.arange({first}, {first + length + random.randrange(3)})\n{view}\nanswer = wide.flatten()"
        return Problem(
            code,
            mistakes={name: [first + at for at in places[name]] for name in places if name},
            working=["small", "wide.stride()", "wide.storage_offset()"],
            picture=lambda: explore.layout(run(code)["wide"]),
        )
    if length > 6:
        return None
    values = random.sample(range(1, 10), rows * columns)
    x = [values[at : at + columns] for at in range(0, len(values), columns)]

    def after(name: str, adds: bool = True) -> list[int]:
        storage = [0] * length
        for at, value in zip(places[name], values, strict=True):
            storage[at] = storage[at] * adds + value
        return storage

    if level == 2:
        sizes = ", ".join(map(str, shape))
        start, result = f"total = tk.zeros({sizes})\nwide = total.expand({rows}, {columns})", "total"
    else:
        start, result = f"storage = tk.zeros({length})\n{view}", "storage"
    loop = f"for i in range({rows}):\n    for j in range({columns}):\n        wide[i, j] += x[i, j]"
    code = f"x = {floats(x)}\n{start}\n{loop}\nanswer = {result}"
    return Problem(
        code,
        mistakes={name: after(name) for name in places if name}
        | {"last_write_wins": after("", adds=False), "writes_are_lost": [0] * length},
        working=["wide.stride()", "wide.storage_offset()", "wide"],
        picture=lambda: explore.layout(run(code)["wide"]),
    )


# ---- operator_dispatch

# What `__rsub__` may return: its code, and the factors of `self.value` and of `other` in it.
BODIES = {
    "2 * self.value - other": (2, -1),
    "3 * self.value - other": (3, -1),
    "self.value - 2 * other": (1, -2),
    "other - 2 * self.value": (-2, 1),
    "2 * other - self.value": (-1, 2),
    "self.value + 2 * other": (1, 2),
    "10 * self.value + other": (10, 1),
}
# An expression is the name of an instance, a number, or the two sides of a subtraction.
Expression = str | int | tuple["Expression", "Expression"]


def written(expression: Expression) -> str:
    if not isinstance(expression, tuple):
        return str(expression)
    left, right = expression
    return f"{written(left)} - " + (f"({written(right)})" if isinstance(right, tuple) else written(right))


def operator_dispatch(random: Random, level: int) -> Problem | None:
    body, (factor, other_factor) = random.choice(list(BODIES.items()))
    n, m, a, b = random.sample(range(1, 10), 4)
    choices: dict[int, list[list[Expression]]] = {
        1: [[("n", a), (b, "n")], [(a, "n"), ("n", b)]],
        2: [[((a, "n"), b)], [(a, ("n", b))], [(a, (b, "n"))]],
        3: [[("n", "m"), ((a, "m"), "n")], [("m", "n"), (a, ("n", "m"))], [(("n", "m"), "n"), (a, "m")]],
    }
    expressions, wraps = random.choice(choices[level]), level == 2

    def value(expression: Expression, belief: str, calls: list[list[str]]) -> tuple[int, bool]:
        """The number, and whether it is inside an instance."""
        if not isinstance(expression, tuple):
            return ({"n": n, "m": m}[expression], True) if isinstance(expression, str) else (expression, False)
        (left, is_left), (right, is_right) = (value(side, belief, calls) for side in expression)
        made = [f"Number({left}).__sub__({f'Number({right})' if is_right else right})"] if is_left else []
        if not is_right or belief == "python_swaps_back":
            result = left - right
        elif belief == "one_method_for_both":
            result = right - left
        else:
            own, other = (left, right) if belief == "self_is_on_the_left" else (right, left)
            result = factor * own + other_factor * other
            made.append(f"Number({right}).__rsub__({left})")
        calls.append([written(expression), *made, f"Number({result})" if wraps else str(result)])
        return result, wraps

    def results(belief: str) -> int | tuple[int, ...]:
        found = tuple(value(expression, belief, [])[0] for expression in expressions)
        return found[0] if wraps else found

    def picture() -> Drawing:
        calls: list[list[str]] = []
        for expression in expressions:
            value(expression, "", calls)
        lines = []
        for first, *steps in calls:
            parts = [boxed(Box(first))]
            for step in steps:
                arrow = Drawing()
                arrow.arrow(0, 15, 20, 15)
                parts += [arrow, boxed(Box(step, tint("rsub" in step) if "sub" in step else "good"))]
            lines.append(row(parts, gap=6))
        return column([label(f"__rsub__: {body}", "mono"), *lines], gap=8)

    returned = "Number({})" if wraps else "{}"
    texts = [f"({written(each)}).value" if wraps else written(each) for each in expressions]
    inner = [side for each in expressions if isinstance(each, tuple) for side in each if isinstance(side, tuple)]
    lines = [
        "class Number:\n    def __init__(self, value):\n        self.value = value",
        f"    def __sub__(self, other):\n        return {returned.format('self.value - other')}",
        f"    def __rsub__(self, other):\n        return {returned.format(body)}",
        f"n, m = Number({n}), Number({m})" if level == 3 else f"n = Number({n})",
        f"answer = {texts[0] if wraps else '(' + ', '.join(texts) + ')'}",
    ]
    return Problem(
        "\n".join(lines),
        mistakes={name: results(name) for name in ("python_swaps_back", "self_is_on_the_left", "one_method_for_both")},
        working=[*(f"({written(each)}).value" if wraps else written(each) for each in inner), *texts],
        picture=picture,
    )


# ---- shares_of_a_leaf


def shares_of_a_leaf(random: Random, level: int) -> Problem | None:
    x, b, k = [random.sample(range(1, 6), 2) for _row in range(2)], random.sample(range(2, 7), 2), random.randint(2, 9)
    is_column, passes = random.random() < 0.5, random.choice((1, 2)) if level == 3 else 1
    formula = {1: random.choice(("x * b", "b * x")), 2: f"{k} - x * b", 3: f"({k} - b) * x + b"}[level]

    def gradient(belief: str = "") -> list[int] | list[list[int]]:
        def share(i: int, j: int) -> int:
            own = b[i if is_column else j]
            slope = (k - own if level == 3 else own) if belief == "own_value" else x[i][j]
            return (slope if level == 1 or belief == "sign_forgotten" else -slope) + (level == 3)

        times = 1 if belief == "grad_replaced" else passes
        wide = [[times * share(i, j) for j in range(2)] for i in range(2)]
        if belief == "shares_not_summed":
            return wide
        return [sum(line) for line in (wide if is_column else zip(*wide, strict=True))]

    beliefs = ["own_value", "shares_not_summed", *["sign_forgotten"] * (level > 1), *["grad_replaced"] * (passes > 1)]
    start = f"x = {floats(x)}\nb = {floats([[each] for each in b] if is_column else b, leaf=True)}"
    step = f"({formula}).sum().backward()"
    ending = step if passes == 1 else f"for _ in range(2):\n    {step}"
    code, slopes = f"{start}\n{ending}\nanswer = b.grad", ("x", "-x", "1 - x")[level - 1]
    return Problem(
        code,
        mistakes={belief: gradient(belief) for belief in beliefs},
        working=["b.shape", slopes, f"({slopes}).sum({int(is_column)})" if level > 1 else f"x.sum({int(is_column)})"],
        picture=lambda: tables(code, "b", "b.expand(2, 2)", slopes, "b.grad"),
    )


SKILLS = [
    Skill(
        "stretched_reads",
        stretched_reads,
        section="stretching",
        mistakes=["offset_lost", "stride_kept", "last_write_wins", "writes_are_lost"],
        exercises=["Stored", "Indexed", "Stretched", "Combined", "predict_stretched_writes", "Summed"],
        words=(),
    ),
    Skill(
        "operator_dispatch",
        operator_dispatch,
        section="reflected",
        mistakes=["python_swaps_back", "self_is_on_the_left", "one_method_for_both"],
        exercises=["predict_reflected", "Reflected"],
        words=(),
    ),
    Skill(
        "shares_of_a_leaf",
        shares_of_a_leaf,
        section="operators",
        mistakes=["own_value", "shares_not_summed", "sign_forgotten", "grad_replaced"],
        exercises=["Arithmetic", "SumAndTranspose", "Differentiable"],
        words=(),
    ),
]
