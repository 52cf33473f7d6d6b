from collections.abc import Sequence
from math import prod
from random import Random
from typing import Any

import tensorkata as tk
from tensorkata.layout import contiguous_strides
from tensorkata_course import explore
from tensorkata_course.explorers.drawing import Box, Drawing, column, label, tint
from tensorkata_course.explorers.grids import strip
from tensorkata_course.skills import ERROR, Problem, Skill, run
from tensorkata_course.toolbox.layouts import Shape, arguments, small_shapes
from tensorkata_course.toolbox.view_steps import Cut, Layout, Move, Step, chained, layout_after, random_steps


def positions(layout: Layout) -> list[list[int]]:
    (rows, columns), (down, right), offset = layout
    return [[offset + i * down + j * right for j in range(columns)] for i in range(rows)]


def numbered(shape: Shape, first: int = 0) -> str:
    numbers = arguments([first, first + prod(shape)] if first else [prod(shape)])
    return f"tk.arange({numbers})" + (f".view({arguments(shape)})" if len(shape) > 1 else "")


# ---- strided_elements


def read(numbers: Sequence[int], layout: Layout) -> list[list[int]] | str:
    places = positions(layout)
    return [[numbers[place] for place in line] for line in places] if places[-1][-1] < len(numbers) else ERROR


def overrun_drawing(storage: Sequence[int], layout: Layout) -> Drawing:
    places = [place for line in positions(layout) for place in line]
    cells = [Box(str(number), tint(0) if at in places else "ghost", under=str(at)) for at, number in enumerate(storage)]
    cells += [
        Box("?", "bad", under=str(at)) if at in places else Box("", "faint")
        for at in range(len(storage), places[-1] + 1)
    ]
    return column([label(f"as_strided({arguments(layout)})", "mono"), strip(cells)[0]])


def strided_elements(random: Random, level: int) -> Problem | None:
    """At level 2 `x` starts inside the storage, and at level 3 it has gaps as well."""
    shape = random.choice([(2, 2), (2, 3), (3, 2)])
    strides = tuple(random.sample(range(1, 5), 2))
    start, step = random.randint(1, 4) if level > 1 else 0, random.choice((2, 2, 3)) if level == 3 else 1
    given = random.randint(0 if level > 1 else 1, 4) if level == 1 or random.random() < 0.5 else None
    layout = Layout(shape, strides, start if given is None else given)
    last = positions(layout)[-1][-1]
    refused = random.random() < (0.09 if level == 2 else 0.17)  # level 2 must not reward a guess in a placement test
    length = last - random.choice((0, 0, 1)) if refused else last + random.choice((1, 1, 2, 3, 4, 5, 6))
    first = random.choice((10, 20, 30, 40, 50))
    storage = range(first, first + length)
    if length < 6 or len(storage[start::step]) < 2:
        return None
    key = str(Cut((slice(start, None, step if step > 1 else None),))) if level > 1 else ""
    call = arguments([shape, strides] if given is None else layout)
    code = f"x = tk.arange({first}, {first + length}){key}\nanswer = x.as_strided({call})"
    mistakes: dict[str, Any] = {"reach_unchecked": read(range(first, first + last + 1), layout)}
    if not refused:
        inside = read(storage[start::step], layout._replace(offset=given or 0))
        mistakes = {
            "strides_swapped": read(storage, layout._replace(strides=strides[::-1])),
            "starts_at_zero": read(storage, layout._replace(offset=0)) if given is None else None,
            "reads_the_tensor": inside if step > 1 or (start and given is not None) else None,
        }
    offset = "x.storage_offset()" if given is None else given
    return Problem(
        code,
        mistakes=mistakes,
        diagnose=(lambda _tokens: "reach_unchecked") if refused else None,
        working=[
            "x.storage().tolist()",
            "x.storage_offset()",
            f"{offset} + {shape[0] - 1} * {strides[0]} + {shape[1] - 1} * {strides[1]}",
        ],
        picture=lambda: overrun_drawing(storage, layout) if refused else explore.layout(run(code).answer),
    )


# ---- shape_after_squeeze

WITH_ONES = [shape for shape in small_shapes([3, 4], range(1, 10)) if 1 in shape and 2 <= prod(shape) <= 24]
METHODS = {1: ["squeeze"], 2: ["unsqueeze", "squeeze"], 3: ["squeeze", "unsqueeze", "squeeze"]}
Call = tuple[str, int | None]


def squeezed(shape: Shape, calls: Sequence[Call], mistake: str = "") -> Shape:
    for method, axis in calls:
        if axis is None or (method, mistake) == ("squeeze", "axis_ignored"):
            shape = tuple(size for size in shape if size != 1)
        elif method == "unsqueeze":
            at = axis + (mistake == "added_after")
            shape = (*shape[:at], 1, *shape[at:])
        elif shape[axis : axis + 1] == (1,) or mistake == "size_unchecked":
            shape = shape[:axis] + shape[axis + 1 :]
    return shape


def shape_after_squeeze(random: Random, level: int) -> Problem | None:
    shape = random.choice(WITH_ONES)
    calls: list[Call] = []
    for method in METHODS[level]:
        now = squeezed(shape, calls)
        ones = [axis for axis, size in enumerate(now) if size == 1]
        if method == "squeeze" and ones and random.random() < 0.7:
            calls.append((method, None if level == 3 and not calls and random.random() < 0.3 else random.choice(ones)))
        else:
            calls.append((method, random.randrange(len(now))))
    right = squeezed(shape, calls)
    if level > 1 and right == squeezed(shape, calls[:-2]):
        return None  # the last call would only undo the one before
    texts = [f".{method}({'' if axis is None else axis})" for method, axis in calls]
    believed = {name: squeezed(shape, calls, name) for name in ("axis_ignored", "size_unchecked", "added_after")}
    if not all(believed.values()):
        return None
    return Problem(
        f"x = tk.zeros({arguments(shape)})\ny = x{''.join(texts)}\nanswer = y.shape",
        mistakes={name: wrong for name, wrong in believed.items() if wrong != right},
        working=[f"x{''.join(texts[:count])}.shape" for count in range(len(texts) + 1)],
        picture=lambda: explore.layout(tk.arange(prod(shape)).view(right)),
    )


# ---- diagonal_layout

RECIPES: dict[int, list[list[str]]] = {
    1: [[]],
    2: [["move"], ["slice"], ["slice"]],
    3: [["slice", "move"], ["move", "slice slice"], ["slice slice"]],
}


def diagonal_layout(random: Random, level: int) -> Problem | None:
    shape = (random.randint(3, 8), random.randint(4, 10))
    if (steps := random_steps(random, shape, random.choice(RECIPES[level]))) is None:
        return None
    (rows, columns), (down, right), offset = layout_after(shape, steps)
    if columns < 3:
        return None
    k = random.randint(1, columns - 2)
    length, stride, start = min(rows, columns - k), down + right, offset + k * right
    # An element is then not simply its own position.
    first = random.choice((0, 1, 10, 20, 30, 40, 50, 100))
    made, name = (f"\ny = x{chained(steps)}", "y") if steps else ("", "x")
    code = f"x = {numbered(shape, first)}{made}\nd = {name}.diagonal({k})"
    return Problem(
        f"{code}\nanswer = len(d), d.stride(0), d.storage_offset()",
        mistakes={
            "starts_down_the_rows": (min(rows - k, columns), stride, offset + k * down) if k < rows else None,
            "length_of_main": (min(rows, columns), stride, start) if length < min(rows, columns) else None,
            "stride_from_shape": (length, columns + 1, start) if (down, right) != (columns, 1) else None,
            "k_not_scaled": (length, stride, offset + k) if right != 1 else None,
            "own_offset_dropped": (length, stride, k * right) if offset else None,
        },
        working=[f"{name}.shape", f"{name}.stride()", f"{name}.storage_offset()", "d"],
        picture=lambda: explore.layout(run(code)["d"]),
    )


# ---- window_layout


def window_layout(random: Random, level: int) -> Problem | None:
    """At level 2 the signal has a stride of its own, and at level 3 the windows are then sliced or transposed."""
    size, step, length = random.randint(2, 5), random.randint(1, 4), random.randint(6, 30 if level == 1 else 12)
    stride = 1 if level == 1 else random.randint(2, 4)
    if level == 1:
        signal = numbered((length,), random.choice((0, 0, 1, 10, 20)))
    elif random.random() < 0.5:
        signal = f"{numbered((length, stride))}[:, {random.randrange(stride)}]"
    else:
        signal = f"{numbered((length * stride,))}[{random.randrange(stride) or ''}::{stride}]"
    count = (length - size) // step + 1
    every_other = slice(None, None, 2)
    choices: list[Step] = [Move(), Cut((every_other, slice(None))), Cut((slice(None), every_other))]
    after = [random.choice(choices)] if level == 3 else []

    def seen(windows: int, strides: Shape) -> tuple[Shape, Shape]:
        layout = Layout((windows, size), strides)
        return (after[0].applied(layout) if after else layout)[:2]

    strides = (step * stride, stride)
    if not 2 <= count <= 12 or 1 in seen(count, strides)[0]:
        return None
    code = f"x = {signal}\nw = x.unfold(0, {size}, {step}){chained(after)}\nanswer = w.shape, w.stride()"
    return Problem(
        code,
        mistakes={
            "first_window_uncounted": seen(count - 1, strides),
            "short_window_kept": seen(count + 1, strides) if (length - size) % step else None,
            "step_not_in_stride": seen(count, (stride, stride)) if step > 1 else None,
            "unit_stride_assumed": seen(count, (step, 1)) if stride > 1 else None,
            "windows_are_copies": seen(count, contiguous_strides((count, size))) if step != size else None,
        },
        working=["len(x)", "x.stride()", f"({length} - {size}) // {step} + 1", f"x.unfold(0, {size}, {step}).stride()"],
        picture=lambda: explore.layout(run(code)["w"]),
    )


# ---- overlapping_writes

# Shapes and strides that overlap. Only writes to single elements are drawn: PyTorch leaves the others undefined.
WINDOWS = [((2, 3), (1, 1)), ((3, 2), (1, 1)), ((2, 3), (2, 1)), ((2, 4), (2, 1)), ((2, 4), (1, 1)), ((4, 2), (1, 1))]
WEAVES = [((2, 3), (4, 2)), ((3, 2), (1, 2)), ((3, 2), (2, 4)), ((2, 3), (2, 2)), ((2, 4), (3, 1)), ((4, 2), (1, 2))]


def overlapping_writes(random: Random, level: int) -> Problem:
    """From level 2, two of the writes go to one position."""
    shape, strides = random.choice(WEAVES if level == 3 else WINDOWS)
    places = positions(Layout(shape, strides))
    place_of = {(i, j): place for i, line in enumerate(places) for j, place in enumerate(line)}
    one, twin = random.choice([(a, b) for a in place_of for b in place_of if a != b and place_of[a] == place_of[b]])
    other = random.choice([index for index in place_of if place_of[index] != place_of[one]])
    indices = [one, other] if level == 1 else [one, twin, other]
    random.shuffle(indices)
    writes = dict(zip(indices, random.sample(range(1, 10), 3), strict=False))
    view = f"as_strided({shape}, {strides})" if level == 3 else f"unfold(0, {shape[1]}, {strides[0]})"
    lines = [f"w[{arguments(index)}] = {value}" for index, value in writes.items()]
    code = "\n".join([f"x = tk.zeros({places[-1][-1] + 1})", f"w = x.{view}", *lines, "answer = w"])
    earliest = {place_of[index]: value for index, value in reversed(writes.items())}
    return Problem(
        code,
        mistakes={
            "windows_are_copies": [[writes.get((i, j), 0) for j in range(shape[1])] for i in range(shape[0])],
            "first_write_stays": [[earliest.get(place, 0) for place in line] for line in places] if level > 1 else None,
            "the_signal": run(code)["x"],
        },
        working=["w.stride()", *(f"{i} * {strides[0]} + {j} * {strides[1]}" for i, j in indices), "x"],
        picture=lambda: explore.layout(run(code)["w"]),
    )


SKILLS = [
    Skill(
        "strided_elements",
        strided_elements,
        section="too-far",
        mistakes=["strides_swapped", "starts_at_zero", "reads_the_tensor", "reach_unchecked"],
        exercises=["predict_as_strided", "storage_needed"],
    ),
    Skill(
        "shape_after_squeeze",
        shape_after_squeeze,
        section="three-rules",
        mistakes=["axis_ignored", "size_unchecked", "added_after"],
        exercises=["squeeze_layout"],
        words=(),
    ),
    Skill(
        "diagonal_layout",
        diagonal_layout,
        section="diagonals",
        mistakes=["starts_down_the_rows", "length_of_main", "stride_from_shape", "k_not_scaled", "own_offset_dropped"],
        exercises=["diagonal_view"],
        words=(),
    ),
    Skill(
        "window_layout",
        window_layout,
        section="windows",
        mistakes=[
            "first_window_uncounted",
            "short_window_kept",
            "step_not_in_stride",
            "unit_stride_assumed",
            "windows_are_copies",
        ],
        exercises=["sliding_windows", "image_patches"],
        words=(),
    ),
    Skill(
        "overlapping_writes",
        overlapping_writes,
        section="overlap",
        mistakes=["windows_are_copies", "first_write_stays", "the_signal"],
        exercises=["predict_window_writes", "has_overlap"],
        words=(),
    ),
]
