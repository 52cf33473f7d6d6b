from math import prod
from random import Random
from typing import Any

from tensorkata.layout import contiguous_strides, storage_index, unravel_index
from tensorkata_course.explorers.drawing import Box, Drawing, column, tint, titled
from tensorkata_course.explorers.grids import MOST_BLOCKS, grid, strip
from tensorkata_course.skills import Problem, Skill, run
from tensorkata_course.toolbox.layouts import Shape, small_shapes

# ---- shape_of_lists

LIST_SHAPES = {
    1: [shape for shape in small_shapes([2], range(1, 6)) if 2 <= prod(shape) <= 15],
    2: [shape for shape in small_shapes([3], range(1, 5)) if 4 <= prod(shape) <= 18],
    3: [shape for shape in small_shapes([4], range(1, 4)) if 2 <= prod(shape) <= 12 and 1 in shape],
}
LENGTHS = ["len(data)", "len(data[i])", "len(data[i][j])", "len(data[i][j][k])"]


def digits(random: Random, shape: Shape) -> Any:
    return [digits(random, shape[1:]) for _item in range(shape[0])] if shape else random.randrange(10)


def lists_at(data: list[Any], depth: int) -> list[list[Any]]:
    return [item for outer in lists_at(data, depth - 1) for item in outer] if depth else [data]


def spoil(random: Random, data: list[Any], shape: Shape) -> None:
    """Change the length of one list. Sometimes another makes up for it, so that the count of numbers still fits."""
    depth = random.choice([depth for depth in range(len(shape)) if prod(shape[:depth]) > 1])
    lists = lists_at(data, depth)[1:]
    random.shuffle(lists)
    if shape[depth] == 1 or random.random() < 0.3:
        lists[0].append(digits(random, shape[depth + 1 :]))
        return
    item = lists[0].pop()
    if len(lists) > 1 and random.random() < 0.5:
        lists[1].append(item)


def lengths_drawing(data: list[Any], rank: int) -> Drawing:
    parts = []
    for depth in range(rank):
        lengths = [len(each) for each in lists_at(data, depth)]
        cells = [Box(str(length), tint(0) if length == lengths[0] else "bad") for length in lengths]
        parts.append(titled(LENGTHS[depth], strip(cells)[0]))
    return column(parts)


def shape_of_lists(random: Random, level: int) -> Problem | None:
    shape = random.choice(LIST_SHAPES[level])
    if is_ragged := random.random() < 0.22:
        shape = random.choice([shape for shape in LIST_SHAPES[level] if prod(shape[:-1]) > 1])
    elif level == 3 and random.random() < 0.12:
        shape = (*shape[random.randint(0, 1) : -1], 0)
    data = digits(random, shape)
    if is_ragged:
        spoil(random, data, shape)
    text = str(data) if len(str(data)) <= 60 else "[" + ",\n        ".join(map(str, data)) + "]"
    if max(map(len, text.splitlines())) > 68:
        return None
    mistakes = {
        "innermost_first": shape[::-1],
        "ones_dropped": tuple(size for size in shape if size != 1) if 1 in shape else None,
        "loses_empty_axis": shape[:-1] if 0 in shape else None,
    }
    loops = ["for a in data", "for b in a", "for c in b"]
    deeper = [f"[len({'abc'[depth]}) {' '.join(loops[: depth + 1])}]" for depth in range(len(shape) - 1)]
    return Problem(
        f"data = {text}\nanswer = tk.tensor(data).shape",
        mistakes={"ragged_accepted": shape} if is_ragged else mistakes,
        diagnose=(lambda _tokens: "ragged_accepted") if is_ragged else None,
        working=["len(data)", *deeper],
        picture=lambda: lengths_drawing(data, len(shape)),
    )


# ---- dtype_of_lists

DTYPES = {bool: "bool", int: "int64", float: "float32"}
NUMBERS: dict[str, list[float]] = {
    "bool": [True, False],
    "bit": [0, 1],
    "int": [2, 3, 4, 5, 7, 9],
    "whole": [0.0, 1.0, 2.0, 4.0, 6.0],
    "float": [0.5, 1.5, 2.5, 0.25],
}
# The kinds of number in one list. The last decides the dtype, and stands there only once.
MIXTURES = {
    1: ["bool bool", "int int", "float float", "int float", "bool int"],
    2: ["bool bool", "bit bit", "whole whole", "int float", "bool int", "int whole", "bool float"],
    3: ["bool bool", "bool bit", "bool int", "bit whole", "bool whole", "bool int whole", "bool int float"],
}


def mixture(random: Random, level: int) -> list[float]:
    *others, deciding = random.choice(MIXTURES[level]).split()
    kinds = [deciding, *random.choices(others, k=3 if level == 3 else 2)]
    random.shuffle(kinds)
    return [random.choice(NUMBERS[kind]) for kind in kinds]


def widest(numbers: list[float]) -> str:
    return DTYPES[max(map(type, numbers), key=list(DTYPES).index)]


def types_drawing(lists: dict[str, list[float]]) -> Drawing:
    parts = []
    for name, numbers in lists.items():
        styles = [tint(0) if widest([number]) == widest(numbers) else "" for number in numbers]
        cells = [Box(str(n), style, under=type(n).__name__) for n, style in zip(numbers, styles, strict=True)]
        parts.append(titled(f"{name}: {widest(numbers)}", strip(cells)[0]))
    return column(parts)


def dtype_of_lists(random: Random, level: int) -> Problem:
    lists = {name: mixture(random, level) for name in "abc"}
    code = "\n".join(f"{name} = tk.tensor({[n[:2], n[2:]] if level == 3 else n})" for name, n in lists.items())
    by_type = [widest(numbers) for numbers in lists.values()]
    by_value = [
        widest([int(n) if n in NUMBERS["whole"] and type(n) is float else n for n in each]) for each in lists.values()
    ]

    def solve() -> list[str]:
        done = run(code)
        return [str(done[name].dtype).rpartition(".")[2] for name in lists]

    return Problem(
        code,
        solve=solve,
        mistakes={
            "first_decides": [widest(numbers[:1]) for numbers in lists.values()],
            "whole_floats": by_value if by_value != by_type else None,
            "double_precision": [name.replace("32", "64") for name in by_type] if "float32" in by_type else None,
        },
        working=[f"{name}.dtype" for name in lists],
        picture=lambda: types_drawing(lists),
    )


# ---- element_in_storage

INDEXED_SHAPES = {
    1: [shape for shape in small_shapes([2], range(3, 10)) if shape[0] != shape[1]],
    2: [shape for shape in small_shapes([3], range(2, 7)) if 24 <= prod(shape) <= 72],
    # With more blocks than this, the picture might leave out the element.
    3: [
        shape for shape in small_shapes([4], range(1, 6)) if 24 <= prod(shape) <= 60 and prod(shape[:2]) <= MOST_BLOCKS
    ],
}


def element_in_storage(random: Random, level: int) -> Problem:
    shape = random.choice(INDEXED_SHAPES[level])
    position = random.randrange(shape[-1], prod(shape))
    index = unravel_index(position, shape)
    numbered = f"x = tk.arange({prod(shape)}).view({shape})"
    products = [" * ".join(map(str, shape[axis + 1 :])) for axis in range(len(shape) - 1)]

    def cell_at(here: Shape) -> Box:
        return Box(str(storage_index(here, contiguous_strides(shape), 0)), "now" if here == index else "")

    def picture() -> Drawing:
        return titled(f"{index} → {position}", grid(shape, cell_at))

    if random.random() < 0.5:
        rests = [position // prod(shape[axis + 1 :]) for axis in range(len(shape))]
        return Problem(
            f"shape = {shape}\nposition = {position}\nindex = ...",
            solve=lambda: tuple(run(f"{numbered}\nanswer = (x == {position}).nonzero()[0]").answer.tolist()),
            mistakes={"first_axis_fastest": unravel_index(position, shape[::-1])[::-1], "not_reversed": index[::-1]},
            working=[f"divmod({rest}, {size})" for rest, size in zip(rests[::-1], shape[::-1], strict=True)],
            picture=picture,
        )
    # At level 3, the last step along an axis is written as -1.
    written = tuple(
        -1 if level == 3 and steps == size - 1 > 0 else steps for steps, size in zip(index, shape, strict=True)
    )
    terms = [f"{steps} * {block}" for steps, block in zip(index, products, strict=False)]
    return Problem(
        f"shape = {shape}\nindex = {written}\nposition = ...",
        solve=lambda: run(f"{numbered}\nanswer = x[{written}]").answer,
        mistakes={
            "column_major": storage_index(index, contiguous_strides(shape[::-1])[::-1], 0),
            "own_size": storage_index(index, (*shape[:-1], 1), 0),
            "next_size_only": storage_index(index, (*shape[1:], 1), 0) if level > 1 else None,
        },
        working=[*terms, " + ".join([*terms, str(index[-1])])],
        picture=picture,
    )


SKILLS = [
    Skill(
        "shape_of_lists",
        shape_of_lists,
        section="no-rows",
        mistakes=["innermost_first", "ones_dropped", "loses_empty_axis", "ragged_accepted"],
        exercises=["predict_shapes", "shape_of", "is_rectangular"],
    ),
    Skill(
        "dtype_of_lists",
        dtype_of_lists,
        section="dtype",
        mistakes=["first_decides", "whole_floats", "double_precision"],
        exercises=["predict_dtypes"],
        form="question",
        words=(*DTYPES.values(), "float64"),
    ),
    Skill(
        "element_in_storage",
        element_in_storage,
        section="finding",
        mistakes=["column_major", "own_size", "next_size_only", "first_axis_fastest", "not_reversed"],
        exercises=["flatten_nested", "flat_position", "unravel", "nest"],
        form="question",
        words=(),
    ),
]
