from functools import cache
from math import prod
from random import Random
from typing import Any

import tensorkata as tk
from tensorkata.layout import contiguous_strides, is_contiguous, view_strides
from tensorkata_course import explore
from tensorkata_course.explorers.drawing import Box, Drawing, row, tint, titled
from tensorkata_course.explorers.grids import grid
from tensorkata_course.skills import ERROR, Problem, Skill, run
from tensorkata_course.toolbox.layouts import Shape, arguments, factorisations, small_shapes
from tensorkata_course.toolbox.view_steps import Layout, chained, layout_after, random_move, random_steps

SHAPES = {
    2: [shape for shape in small_shapes([2], range(2, 11)) if 8 <= prod(shape) <= 48],
    3: [shape for shape in small_shapes([3], range(2, 7)) if 12 <= prod(shape) <= 48],
}


@cache
def shapes_of(count: int, rank: int) -> list[Shape]:
    """No axis has size 1, where a stride would mean nothing."""
    return [shape for shape in factorisations(count, rank) if 1 not in shape]


def with_unknown(shape: Shape, axis: int) -> Shape:
    return (*shape[:axis], -1, *shape[axis + 1 :])


def sizes_text(random: Random, shape: Shape) -> str:
    return arguments(with_unknown(shape, random.randrange(len(shape))) if random.random() < 0.4 else shape)


# ---- elements_after_reshape

COUNTS = {1: (6, 8, 10, 12, 12, 15, 16, 18, 20, 24), 2: (6, 8, 10, 12, 12, 12, 15, 16), 3: (8, 12, 12, 12, 16, 18)}


def elements_after_reshape(random: Random, level: int) -> Problem | None:
    count, first = random.choice(COUNTS[level]), random.choice((0, 1, 10, 20, 30))
    shape, new = random.choice(shapes_of(count, 3 if level == 3 else 2)), random.choice(shapes_of(count, 2))
    move = str(random_move(random, len(shape))) if level > 1 else ""
    start = f"x = tk.arange({f'{first}, ' if first else ''}{first + count}).view({arguments(shape)})"
    done = run(f"{start}\nmoved = x{move}")
    x, moved = done["x"], done["moved"]
    axis = random.choice([axis for axis in (0, 1) if new[1 - axis] <= 5])
    index = random.randrange(new[axis])
    if new == moved.shape:
        return None

    def picked(matrix: tk.Tensor) -> tk.Tensor:
        return matrix[:, index] if axis else matrix[index]

    by_columns = picked(moved.reshape(new[::-1]).t())
    if new[::-1] == moved.shape:  # here the other false rules both come to a transpose
        mistakes = {"undoes_transpose" if move else "transposed": by_columns}
    else:
        mistakes = {"fills_columns": by_columns} | ({"storage_order": picked(x.view(new))} if move else {})
    method = "reshape" if move else random.choice(("view", "reshape"))
    return Problem(
        f"{start}\ny = x{move}.{method}({sizes_text(random, new)})\nanswer = y[{':, ' * axis}{index}]",
        mistakes=mistakes,
        working=[f"x{move}.flatten()", "y"],
        picture=lambda: explore.view(moved, new),
    )


# ---- shape_after_view


def filled(shape: Shape, sizes: Shape, mistake: str = "") -> Shape:
    """The division rounds down, as it does for someone who overlooks a remainder."""
    axis = sizes.index(-1)
    size = shape[axis] if mistake == "minus_one_keeps_size" else prod(shape) // -prod(sizes)
    return (*sizes[:axis], size, *sizes[axis + 1 :])


def joined(a: Shape, b: Shape, axis: int, stacks: bool) -> Shape | str:
    if stacks:
        return (*a[:axis], 2, *a[axis:]) if a == b else ERROR
    return with_sum(a, b, axis) if with_unknown(a, axis) == with_unknown(b, axis) else ERROR


def with_sum(a: Shape, b: Shape, axis: int) -> Shape:
    return (*a[:axis], a[axis] + b[axis], *a[axis + 1 :])


def tensors_drawing(tensors: dict[str, tk.Tensor]) -> Drawing:
    def drawn(tensor: tk.Tensor) -> Drawing:
        return grid(tensor.shape, lambda index: Box(str(int(tensor[index])), tint(int(tensor[index]))))

    return row(titled(f"{name} {tensor.shape}", drawn(tensor)) for name, tensor in tensors.items())


def one_view(random: Random, refused: bool) -> Problem | None:
    shape = random.choice(shapes_of(random.choice((12, 16, 18, 20, 24, 30, 36, 40, 48)), random.randint(2, 3)))
    known = tuple(random.choices(range(2, 10), k=1) if random.random() < 0.5 else random.choices(range(1, 6), k=2))
    axis = random.randint(0, min(len(known), len(shape) - 1))
    sizes = (*known[:axis], -1, *known[axis:])
    if prod(known) > prod(shape) or refused != bool(prod(shape) % prod(known)):
        return None
    kept = filled(shape, sizes, "minus_one_keeps_size")
    return Problem(
        f"x = tk.zeros({arguments(shape)})\nanswer = x.view({arguments(sizes)}).shape",
        mistakes={"remainder_ignored": filled(shape, sizes)} if refused else {"minus_one_keeps_size": kept},
        working=["x.numel()", f"divmod({prod(shape)}, {prod(known)})"],
        picture=lambda: explore.view(tk.arange(prod(shape)).view(shape), sizes),
    )


def joined_views(random: Random, level: int, refused: bool) -> Problem | None:
    """At level 2 `a` is a view, and at level 3 both tensors are."""
    stacks = random.random() < 0.35
    axis = 0 if stacks else random.randint(0, 1)
    a = random.choice([shape for shape in SHAPES[2] if max(shape) <= 8 and prod(shape) <= 30])
    b = list(a)
    if not stacks:
        b[axis] = random.randint(2, 6)
    if refused:
        wrong = random.randint(0, 1) if stacks else 1 - axis
        b[wrong] = random.choice([size for size in range(2, 7) if size != a[wrong]])
    lines, shapes, kept = [], [a, tuple(b)], []
    for name, maker, shape in zip("ab", ("zeros", "ones"), shapes, strict=True):
        if name == "b" and level == 2:
            lines.append(f"b = tk.ones({arguments(shape)})")
            kept.append(shape)
            continue
        old = random.choice([old for rank in (2, 3) for old in shapes_of(prod(shape), rank) if old != shape] or [()])
        if not old:
            return None
        sizes = with_unknown(shape, random.randint(0, 1))
        lines.append(f"{name} = tk.{maker}({arguments(old)}).view({arguments(sizes)})")
        kept.append(filled(old, sizes, "minus_one_keeps_size"))
    call = "tk.stack([a, b])" if stacks else f"tk.cat([a, b], {axis})"
    code = "\n".join([*lines, f"c = {call}", "answer = c.shape"])
    mistakes: dict[str, Any] = {"join_unchecked": (2, *a) if stacks else with_sum(a, shapes[1], axis)}
    if not refused:
        mistakes = {"joins_confused": joined(a, shapes[1], axis, not stacks)}
        # Both beliefs often end in `error`, and a redraw would leave no `cat` of two different shapes.
        if (believed := joined(kept[0], kept[1], axis, stacks)) not in mistakes.values():
            mistakes["minus_one_keeps_size"] = believed
    return Problem(
        code,
        mistakes=mistakes,
        diagnose=(lambda _tokens: "join_unchecked") if refused else None,
        working=["a.shape", "b.shape", "c.shape"],
        picture=lambda: tensors_drawing({name: t for name, t in run(code).names.items() if name in ("a", "b", "c")}),
    )


def shape_after_view(random: Random, level: int) -> Problem:
    refused, problem = random.random() < 0.2, None
    while problem is None:
        problem = one_view(random, refused) if level == 1 else joined_views(random, level, refused)
    return problem


# ---- view_copy_or_error and view_strides_or_error

# The rank of `x`, and how `y` is made from it.
RECIPES = {
    1: [(2, ["move"]), (2, ["slice"]), (2, ["slice"])],
    2: [(2, ["move", "slice"]), (2, ["slice slice"]), (3, ["index"])],
    3: [(3, ["move"]), (3, ["slice"]), (3, ["move", "index"]), (3, ["move", "slice"])],
}


def attempt(random: Random, level: int, rank: int, exists: bool, may_be_contiguous: bool) -> tuple[str, Layout, Shape]:
    """Code that makes `y`, its layout, and a new shape. The outcome is given, so the rank cannot betray it."""
    while True:
        old_rank, recipe = random.choice(RECIPES[level])
        shape = random.choice(SHAPES[old_rank])
        if (steps := random_steps(random, shape, recipe)) is None:
            continue
        y = layout_after(shape, steps)
        if prod(y.shape) > 36 or (is_contiguous(y.shape, y.strides) and not may_be_contiguous):
            continue
        shapes = [new for new in shapes_of(prod(y.shape), rank) if new != y.shape]
        if shapes := [new for new in shapes if (view_strides(y.shape, y.strides, new) is not None) == exists]:
            start = f"x = tk.arange({prod(shape)}).view({arguments(shape)})\ny = x{chained(steps)}"
            return start, y, random.choice(shapes)


def outcome(code: str) -> str:
    done = run(code)
    if done.error:
        return ERROR
    return "view" if done["z"].untyped_storage().data_ptr() == done["x"].untyped_storage().data_ptr() else "copy"


def view_copy_or_error(random: Random, level: int) -> Problem:
    method, exists = random.choice(("view", "reshape")), random.random() < 0.4
    start, y, new = attempt(random, level, random.choice((1, 2, 2, 3, 3)), exists, method == "reshape")
    code = f"{start}\nz = y.{method}({sizes_text(random, new)})"
    if not exists:
        mistakes = {"count_is_enough": "view"} | (
            {"view_copies": "copy"} if method == "view" else {"reshape_refuses": ERROR}
        )
    elif is_contiguous(y.shape, y.strides):
        mistakes = {"always_copies": "copy"}
    else:  # `always_copies` would say "copy" too, so the words for this mistake answer both
        mistakes = {"needs_contiguous": ERROR if method == "view" else "copy"}
    return Problem(
        code,
        solve=lambda: outcome(code),
        mistakes=mistakes,
        working=["y.shape", "y.stride()", "y.is_contiguous()", "z.stride()"],
        picture=lambda: explore.view(run(start)["y"], new),
    )


def strides_of_runs(shape: Shape, strides: Shape) -> Shape:
    """For each axis, the stride of the run that it was cut from."""
    found = list(strides)
    for axis in reversed(range(len(shape) - 1)):
        if strides[axis] == shape[axis + 1] * strides[axis + 1]:
            found[axis] = found[axis + 1]
    return tuple(found)


def view_strides_or_error(random: Random, level: int) -> Problem:
    exists = random.random() > (0.1 if level == 2 else 0.22)  # level 2 must not reward a guess in a placement test
    start, y, new = attempt(random, level, random.choice((2, 3, 3)), exists, may_be_contiguous=False)
    mistakes: dict[str, Any] = {"count_is_enough": contiguous_strides(new)}
    if strides := view_strides(y.shape, y.strides, new):
        unscaled = strides_of_runs(new, strides)
        mistakes = {
            "needs_contiguous": ERROR,
            "ignores_strides": contiguous_strides(new),
            "stride_never_grows": unscaled if unscaled != strides else None,
        }
    return Problem(
        f"{start}\nanswer = y.view({sizes_text(random, new)}).stride()",
        mistakes=mistakes,
        diagnose=None if exists else lambda _tokens: "count_is_enough",
        working=["y.shape", "y.stride()", "y.flatten()"],
        picture=lambda: explore.view(run(start)["y"], new),
    )


SKILLS = [
    Skill(
        "elements_after_reshape",
        elements_after_reshape,
        section="same-storage",
        mistakes=["transposed", "undoes_transpose", "fills_columns", "storage_order"],
        exercises=["predict_view_order", "channels_first"],
        words=(),
    ),
    Skill(
        "shape_after_view",
        shape_after_view,
        section="minus-one",
        mistakes=["remainder_ignored", "minus_one_keeps_size", "joins_confused", "join_unchecked"],
        exercises=["infer_shape"],
    ),
    Skill(
        "view_copy_or_error",
        view_copy_or_error,
        section="tutorial-rule",
        mistakes=["needs_contiguous", "count_is_enough", "view_copies", "reshape_refuses", "always_copies"],
        exercises=["is_contiguous", "predict_views", "predict_reshape_writes"],
        form="question",
        words=("view", "copy", ERROR),
        few_answers=True,
    ),
    Skill(
        "view_strides_or_error",
        view_strides_or_error,
        section="cutting-runs",
        mistakes=["needs_contiguous", "ignores_strides", "stride_never_grows", "count_is_enough"],
        exercises=["memory_runs", "view_strides"],
    ),
]
