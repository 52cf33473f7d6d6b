from math import prod
from random import Random

import tensorkata as tk
from tensorkata_course import explore
from tensorkata_course.skills import ERROR, Problem, Skill, run
from tensorkata_course.toolbox.layouts import Shape, factorisations

# ---- view_copy_or_error

CHANGES = {
    1: ["", ".t()", ".t()", "[1:]", "[:, 1:]"],
    2: [".t()", "[:, 1:]", "[:, ::2]", "[::2]", "[:, :2]", "[:, 0]", ".t()[1:]"],
    3: [".transpose(0, 1)", ".transpose(1, 2)", ".permute(2, 0, 1)", "[:, :, ::2]", "[:, 1:]", "[:, :, 0]", "[:, 0]"],
}


def regrouped(random: Random, shape: Shape) -> Shape | None:
    """Another shape for as many elements, with no axis of size 1."""
    shapes = [new for new in factorisations(prod(shape), random.randint(1, 3)) if 1 not in new and new != shape]
    return random.choice(shapes) if shapes else None


def arguments(shape: Shape) -> str:
    return ", ".join(map(str, shape))


def outcome(code: str) -> str:
    done = run(code)
    if done.error:
        return ERROR
    return "view" if done["z"].untyped_storage().data_ptr() == done["x"].untyped_storage().data_ptr() else "copy"


def view_copy_or_error(random: Random, level: int) -> Problem | None:
    shape = tuple(random.choices((2, 3, 4, 6) if level == 3 else (2, 3, 4, 5, 6, 8), k=3 if level == 3 else 2))
    start = f"x = tk.arange({prod(shape)}).view({arguments(shape)})\ny = x{random.choice(CHANGES[level])}"
    y = run(start)["y"]
    if (new := regrouped(random, tuple(y.shape))) is None:
        return None
    method = random.choice(("view", "reshape"))
    code = f"{start}\nz = y.{method}({arguments(new)})"
    if outcome(code) == "view" and y.is_contiguous() and random.random() < 0.6:
        return None  # or "view" would be the answer too often
    without_view = ERROR if method == "view" else "copy"
    return Problem(
        code,
        solve=lambda: outcome(code),
        mistakes={
            "needs_contiguous": "view" if y.is_contiguous() else without_view,
            "count_is_enough": "view",
            "view_copies": "copy" if method == "view" and outcome(code) == ERROR else None,
            "reshape_refuses": ERROR if method == "reshape" and outcome(code) == "copy" else None,
            "always_copies": "copy" if method == "reshape" else None,
        },
        working=["y.shape", "y.stride()", "y.is_contiguous()", "z.stride()"],
        picture=lambda: explore.view(y, new),
    )


# ---- elements_after_reshape


def elements_after_reshape(random: Random, level: int) -> Problem | None:
    shape = tuple(random.choices((2, 3, 4) if level == 3 else (2, 3, 4, 5, 6), k=3 if level == 3 else 2))
    first = random.choice((0, 0, 1, 10, 20))
    change = {1: "", 2: ".t()", 3: random.choice(CHANGES[3][:3])}[level]
    numbers = f"{first}, {first + prod(shape)}" if first else prod(shape)
    start = f"x = tk.arange({numbers}).view({arguments(shape)})"
    x = run(start)["x"]
    y = run(f"{start}\ny = x{change}")["y"]
    rows, columns = random.choice([new for new in factorisations(prod(shape), 2) if 1 not in new])
    key = random.choice((f"{random.randrange(rows)}", f":, {random.randrange(columns)}"))
    if (rows if ":" in key else columns) > 5 or (rows, columns) == y.shape:
        return None

    def picked(matrix: tk.Tensor) -> tk.Tensor:
        return matrix[:, int(key[-1])] if ":" in key and len(key) == 4 else matrix[int(key)]

    if ":" in key and len(key) > 4:
        return None
    size = random.choice((f"{rows}, {columns}", f"{rows}, -1", f"-1, {columns}"))
    return Problem(
        f"{start}\ny = x{change}.reshape({size})\nanswer = y[{key}]",
        mistakes={
            "fills_columns": picked(y.reshape(columns, rows).t()),
            "storage_order": picked(x.view(rows, columns)) if change else None,
        },
        working=[f"x{change}.flatten()", "y"],
        picture=lambda: explore.view(y, (rows, columns)),
    )


SKILLS = [
    Skill(
        "elements_after_reshape",
        elements_after_reshape,
        section="same-storage",
        mistakes=["fills_columns", "storage_order"],
        exercises=["predict_view_order", "channels_first", "infer_shape"],
        words=(),
    ),
    Skill(
        "view_copy_or_error",
        view_copy_or_error,
        section="tutorial-rule",
        mistakes=["needs_contiguous", "count_is_enough", "view_copies", "reshape_refuses", "always_copies"],
        exercises=["is_contiguous", "predict_views", "memory_runs", "view_strides", "predict_reshape_writes"],
        form="question",
        words=("view", "copy", ERROR),
        few_answers=True,
    ),
]
