from math import prod
from random import Random
from typing import Any

from tensorkata.layout import contiguous_strides
from tensorkata_course import explore
from tensorkata_course.skills import Problem, Skill, run
from tensorkata_course.toolbox.layouts import Shape, arguments, small_shapes
from tensorkata_course.toolbox.view_steps import Cut, Move, chained, layout_after, random_cut, random_steps

# ---- strides_and_offset

SHAPES = {
    2: [shape for shape in small_shapes([2], range(3, 11)) if prod(shape) <= 72],
    3: [shape for shape in small_shapes([3], range(2, 7)) if 24 <= prod(shape) <= 72],
}
# The rank of `x`, and what is done to it.
RECIPES = {
    1: [(2, ["slice"]), (2, ["slice slice"]), (3, ["index"]), (3, ["move"])],
    2: [(2, ["move", "slice"]), (2, ["slice", "move"]), (3, ["slice index"])],
    3: [(3, ["move", "slice index"]), (3, ["slice", "move", "index"]), (2, ["slice slice", "move", "slice"])],
}


def strides_and_offset(random: Random, level: int) -> Problem | None:
    rank, recipe = random.choice(RECIPES[level])
    shape = random.choice(SHAPES[rank])
    if (steps := random_steps(random, shape, recipe)) is None:
        return None
    right = layout_after(shape, steps)
    if level > 1 and not right.offset:
        return None
    view = f"y = x{chained(steps)}"
    code = f"x = tk.zeros({arguments(shape)})\n{view}\nanswer = y.stride(), y.storage_offset()"
    mistakes: dict[str, Any] = {"strides_from_shape": (contiguous_strides(right.shape), right.offset)}
    # Each of these is about one kind of step, and has nothing to say where the code has no such step.
    for name in ("step_not_applied", "start_not_scaled", "strides_left_behind", "inverse_order"):
        believed = layout_after(shape, steps, name)
        mistakes[name] = believed[1:] if believed != right else None
    mistakes["offset_unmoved"] = (right.strides, 0) if right.offset else None
    return Problem(
        code,
        mistakes=mistakes,
        working=[
            *(f"x{chained(steps[:count])}.stride()" for count in range(len(steps))),
            "y.stride()",
            "y.storage_offset()",
        ],
        picture=lambda: explore.layout(run(f"x = tk.arange({prod(shape)}).view({shape})\n{view}")["y"]),
    )


# ---- writes_that_arrive


def write(random: Random, name: str, shape: Shape, value: int) -> str:
    return f"{name}[{arguments(random.randrange(size) for size in shape)}] = {value}"


def some_of(random: Random, shape: Shape) -> Cut:
    """A row, a column or a slice of a matrix."""
    cut = random_cut(random, shape, 1) if random.random() < 0.4 else None
    line = (random.randrange(shape[0]), slice(None)), (slice(None), random.randrange(shape[1]))
    return cut or Cut(random.choice(line))


def two_tensors(random: Random, values: list[int]) -> list[str]:
    shape = random.choice([(2, 3), (3, 2)])
    cut, other = some_of(random, shape), some_of(random, shape)
    transpose, part = ("a.t()", shape[::-1]), (f"a{cut}", layout_after(shape, [cut]).shape)
    clone = random.choice([("a.clone()", shape), (f"a{other}.clone()", layout_after(shape, [other]).shape)])
    (b, b_shape), (c, c_shape) = random.sample([transpose, part, clone], 2)
    writes = [write(random, "b", b_shape, values[0]), write(random, "c", c_shape, values[1])]
    return [f"a = tk.zeros({arguments(shape)})", f"b = {b}", f"c = {c}", *writes, "answer = a"]


def view_of_a_view(random: Random, values: list[int]) -> list[str]:
    shape = random.choice([(2, 3), (3, 2)])
    cut = some_of(random, shape[::-1])
    shapes = {"b": shape[::-1], "c": layout_after(shape, [Move(), cut]).shape}
    shapes["d"] = shapes[cloned := random.choice("bc")]
    writes = [
        write(random, name, shapes[name], value) for name, value in zip(random.sample("bcd", 3), values, strict=True)
    ]
    return [
        f"a = tk.zeros({arguments(shape)})",
        "b = a.t()",
        f"c = b{cut}",
        f"d = {cloned}.clone()",
        *writes,
        "answer = a",
    ]


def writes_between_views(random: Random, values: list[int]) -> list[str]:
    """A clone keeps the writes from before it was made, and misses those after."""
    columns = random.randint(2, 4)
    column, (first, second, third) = random.randrange(columns), random.sample(range(3), 3)
    return [
        f"a = tk.zeros(3, {columns})",
        "b = a.t()",
        f"a[{first}, {column}] = {values[0]}",
        f"c = b[{column}]",
        "d = c.clone()",
        f"b[{column}, {random.choice((first, second))}] = {values[1]}",
        f"d[{random.choice((second, third))}] = {values[2]}",
        "answer = c.tolist(), d.tolist()",
    ]


def writes_that_arrive(random: Random, level: int) -> Problem:
    lines = (two_tensors, view_of_a_view, writes_between_views)[level - 1](random, random.sample(range(1, 10), 3))
    code = "\n".join(lines)
    views = [line for line in lines if line.startswith(("b = ", "c = ")) and not line.endswith(".clone()")]
    parts = [line for line in views if line.endswith("]")]

    def if_copied(copied: list[str]) -> Any:
        return run("\n".join(f"{line}.clone()" if line in copied else line for line in lines)).answer

    return Problem(
        code,
        mistakes={
            "all_copies": if_copied(views) if views != parts else None,
            "index_copies": if_copied(parts) if parts else None,
            "clone_shares": run(code.replace(".clone()", "")).answer if ".clone()" in code else None,
        },
        working=["a", "b", "c", "d"][: 3 if level == 1 else 4],
        picture=lambda: explore.layout(run(code)[views[-1][0]]),
    )


SKILLS = [
    Skill(
        "strides_and_offset",
        strides_and_offset,
        section="slicing",
        mistakes=[
            "strides_from_shape",
            "step_not_applied",
            "start_not_scaled",
            "offset_unmoved",
            "strides_left_behind",
            "inverse_order",
        ],
        exercises=[
            "contiguous_strides",
            "storage_index",
            "permute_layout",
            "predict_slice_layout",
            "slice_axis",
            "select_axis",
        ],
        words=(),
    ),
    Skill(
        "writes_that_arrive",
        writes_that_arrive,
        section="sharing",
        mistakes=["all_copies", "index_copies", "clone_shares"],
        exercises=["read_elements", "predict_shared_write"],
        words=(),
    ),
]
