from collections.abc import Sequence
from math import prod
from random import Random
from typing import Any

from tensorkata.layout import contiguous_strides
from tensorkata_course import explore
from tensorkata_course.explorers.broadcast import alignment_drawing
from tensorkata_course.skills import ERROR, Problem, Skill, run
from tensorkata_course.toolbox.layouts import Shape, arguments
from tensorkata_course.toolbox.view_steps import chained, layout_after, random_steps

MOST_DRAWN = 48


def columns(shapes: Sequence[Shape], from_left: bool = False) -> list[Shape]:
    """For each axis of the result, the sizes that meet there."""
    rank = max(map(len, shapes))
    gaps = [(1,) * (rank - len(shape)) for shape in shapes]
    return list(zip(*(s + gap if from_left else gap + s for s, gap in zip(shapes, gaps, strict=True)), strict=True))


def clashes(shapes: Sequence[Shape], from_left: bool = False) -> list[int]:
    return [axis for axis, sizes in enumerate(columns(shapes, from_left)) if len({*sizes, 1}) > 2]


def common(shapes: Sequence[Shape], from_left: bool = False) -> Shape:
    """Where sizes clash, the larger is taken."""
    return tuple(max({*sizes} - {1}, default=1) for sizes in columns(shapes, from_left))


def operands(random: Random, ranks: Sequence[int], clash: bool) -> list[Shape]:
    """Shapes with just one clashing axis, or none. The 1s are placed before that is settled, so they betray nothing."""
    while True:
        whole = random.choices(range(2, 7), k=max(ranks))
        shapes = [[size if random.random() < 0.65 else 1 for size in whole[-rank:]] for rank in ranks]
        one, other = random.sample(shapes, 2)
        meeting = [axis for axis in range(-min(len(one), len(other)), 0) if one[axis] == other[axis] != 1]
        if any(prod(shape) == 1 for shape in shapes) or not (meeting or (not clash and random.random() < 0.5)):
            continue
        if clash:
            axis = random.choice(meeting)
            one[axis] = random.choice([size for size in range(2, 7) if size != other[axis]])
        random.shuffle(shapes)
        return [tuple(shape) for shape in shapes]


def lined_up(shapes: Sequence[Shape]) -> Any:
    if len(shapes) == 2 and prod(common(shapes)) <= MOST_DRAWN:
        return explore.broadcast(shapes[0], shapes[1])
    return alignment_drawing(dict(zip("abc", shapes, strict=False)), False)


def padded(shapes: Sequence[Shape]) -> list[str]:
    """Expressions for the shapes, with their gaps filled."""
    gaps = {name: max(map(len, shapes)) - len(shape) for name, shape in zip("abc", shapes, strict=False)}
    return [f"{(1,) * gap} + {name}.shape" if gap else f"{name}.shape" for name, gap in gaps.items()]


# ---- broadcast_shape

RANKS: dict[int, list[Shape]] = {
    1: [(2, 1), (2, 2), (3, 1), (3, 2), (3, 3)],
    2: [(3, 2), (4, 2), (4, 3)],
    3: [(3, 2, 1), (3, 2, 2), (4, 3, 2)],
}


def why_accepted(shapes: Sequence[Shape]) -> dict[str, Any]:
    """These beliefs mostly give the same shape, so the narrowest one that fits is named."""
    if not clashes(shapes, from_left=True):
        return {"aligned_left": common(shapes, from_left=True)}
    sizes = columns(shapes)[clashes(shapes)[0]]
    return {"never_refuses" if any(max(sizes) % size for size in sizes) else "divisors_stretch": common(shapes)}


def broadcast_shape(random: Random, level: int) -> Problem:
    clash = random.random() < 0.2
    shapes = operands(random, random.choice(RANKS[level]), clash)
    if level == 3 and not clash and random.random() < 0.25:
        empty = max(map(max, shapes))
        shapes = [tuple(0 if size == empty else size for size in shape) for shape in shapes]
    if clash:
        mistakes = why_accepted(shapes)
    else:
        mistakes = {"takes_max": tuple(map(max, columns(shapes))) if 0 in common(shapes) else None}
        if len({*map(len, shapes)}) > 1:
            mistakes["aligned_left"] = ERROR if clashes(shapes, from_left=True) else common(shapes, from_left=True)
        # Aligning on the left mostly ends in `error` too, and is the commoner slip.
        if common(shapes) not in shapes and ERROR not in mistakes.values():
            mistakes["one_side_stretches"] = ERROR
    lines = [f"{name} = tk.zeros({arguments(shape)})" for name, shape in zip("abc", shapes, strict=False)]
    formula = " + ".join("abc"[: len(shapes)])
    return Problem(
        "\n".join([*lines, f"answer = ({formula}).shape"]),
        mistakes=mistakes,
        working=padded(shapes),
        picture=lambda: lined_up(shapes),
    )


# ---- shape_or_clashing_axis


def shape_or_axis(code: str) -> Any:
    """The axis is the one that the library's message ends with."""
    done = run(code)
    return ("axis", int(str(done.error).split()[-1])) if done.error else tuple(done["c"].shape)


def made(random: Random, shape: Shape, by_indexing: bool) -> str:
    """With `by_indexing`, an axis of size 1 is added by `None`, or the last two axes are swapped."""
    if by_indexing and 1 in shape:
        axis = random.choice([axis for axis, size in enumerate(shape) if size == 1])
        return f"tk.zeros({arguments(shape[:axis] + shape[axis + 1 :])})[{':, ' * axis}None]"
    if by_indexing and shape[-1] != shape[-2]:
        return f"tk.zeros({arguments((*shape[:-2], shape[-1], shape[-2]))}).transpose(-2, -1)"
    return f"tk.zeros({arguments(shape)})"


def clash_mistakes(a: Shape, b: Shape) -> dict[str, Any]:
    shapes, gap = [a, b], abs(len(a) - len(b))
    on_left = clashes(shapes, from_left=True)
    mistakes: dict[str, Any] = {}
    if gap:
        mistakes["aligned_left"] = ("axis", on_left[0]) if on_left else common(shapes, from_left=True)
    if found := clashes(shapes):
        mistakes["counts_from_one"] = ("axis", found[0] + 1)
        mistakes["axis_of_shorter"] = ("axis", found[0] - gap) if gap else None
        mistakes["never_refuses"] = common(shapes) if on_left else None  # or it is `aligned_left` that accepts them
    elif stretched := [axis for axis, (m, n) in enumerate(columns(shapes)) if m != n and axis >= gap]:
        mistakes["one_does_not_stretch"] = ("axis", stretched[-1])
    return mistakes


def shape_or_clashing_axis(random: Random, level: int) -> Problem:
    ranks = random.choice(RANKS[min(level, 2)])
    a, b = operands(random, ranks, clash=random.random() < (0.5 if level == 1 else 0.65))
    code = f"a = {made(random, a, level == 3)}\nb = {made(random, b, level == 3)}\nc = a + b"
    rank, mistakes = max(ranks), clash_mistakes(a, b)
    named = {answer[1]: name for name, answer in mistakes.items() if answer and answer[0] == "axis"}

    def diagnose(tokens: tuple[Any, ...]) -> str | None:
        numbers = [token for token in tokens if token != "axis"]
        if len(numbers) != 1:
            return None
        # The other mistakes are slips in counting from the left, which a negative number does not show.
        from_right = named.get(numbers[0] + rank) == "one_does_not_stretch"
        return "one_does_not_stretch" if from_right else named.get(numbers[0])

    return Problem(
        code,
        solve=lambda: shape_or_axis(code),
        # The result has two axes or more, so one number alone can only mean an axis.
        also_right=[way for axis in clashes([a, b]) for way in (("axis", axis - rank), axis, axis - rank)],
        mistakes=mistakes,
        diagnose=diagnose,
        working=padded([a, b]),
        picture=lambda: lined_up([a, b]),
    )


# ---- expanded_strides


def source(random: Random, level: int) -> tuple[Shape, str] | None:
    """A shape, and the steps that make a tensor with an axis of size 1 from it."""
    if level == 1:
        sizes = random.choices(range(2, 9), k=random.choice((1, 2, 2, 2, 2, 2)))
        sizes.insert(random.randint(0, len(sizes)), 1)
        return tuple(sizes), ""
    shape = (random.randint(2, 6), random.randint(3, 7))
    recipes = [["move"], ["slice"], ["index"]] if level == 2 else [["move", "slice"], ["slice index"]]
    if (steps := random_steps(random, shape, random.choice(recipes))) is None:
        return None
    return shape, f"{chained(steps)}.unsqueeze({random.randint(1, len(layout_after(shape, steps).shape))})"


def expanded_strides(random: Random, level: int) -> Problem | None:
    if (drawn := source(random, level)) is None:
        return None
    shape, steps = drawn
    start = f"x = tk.zeros({arguments(shape)}){steps}"
    x = run(start)["x"]
    added = random.randint(0, 1) if x.ndim == 2 or level != 2 else 0
    new = (*random.choices((2, 3), k=added), *(random.randint(2, 6) if size == 1 else size for size in x.shape))
    if prod(new) > 120:
        return None
    last = f"y = x.expand({arguments(new)})"
    if level == 3:
        other = [
            size if old == 1 or random.random() < 0.4 else 1
            for size, old in zip(new, (1,) * added + x.shape, strict=True)
        ]
        last = f"y, z = tk.broadcast_tensors(x, tk.zeros({arguments(other)}))"
    front = (0,) * added

    def zeroed(strides: Shape) -> Shape:
        return tuple(0 if size == 1 else stride for size, stride in zip(x.shape, strides, strict=True))

    numbered = f"x = tk.arange({prod(shape)}).view({shape}){steps}"
    return Problem(
        f"{start}\n{last}\nanswer = y.stride()",
        mistakes={
            "strides_of_a_copy": contiguous_strides(new),
            "stride_kept": front + x.stride(),
            "new_axes_last": zeroed(x.stride()) + front if added else None,
            "old_strides_ignored": front + zeroed(contiguous_strides(x.shape)) if steps else None,
        },
        working=["x.shape", "x.stride()", "y.shape"],
        picture=lambda: explore.layout(run(f"{numbered}\n{last}")["y"]),
    )


SKILLS = [
    Skill(
        "broadcast_shape",
        broadcast_shape,
        section="the-rule",
        mistakes=["aligned_left", "one_side_stretches", "takes_max", "divisors_stretch", "never_refuses"],
        exercises=["predict_row_sum", "predict_broadcasts", "mean_squared_error"],
    ),
    Skill(
        "shape_or_clashing_axis",
        shape_or_clashing_axis,
        section="the-rule",
        mistakes=["aligned_left", "counts_from_one", "axis_of_shorter", "never_refuses", "one_does_not_stretch"],
        exercises=["broadcast_shapes"],
        form="question",
        words=("axis",),
    ),
    Skill(
        "expanded_strides",
        expanded_strides,
        section="stretching",
        mistakes=["strides_of_a_copy", "stride_kept", "new_axes_last", "old_strides_ignored"],
        exercises=["expand_strides", "predict_expanded_writes", "broadcast_together", "coordinate_grids"],
        words=(),
    ),
]
