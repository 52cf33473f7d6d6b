from dataclasses import dataclass
from math import prod
from random import Random
from typing import Any

import tensorkata as tk
from tensorkata_course import explore
from tensorkata_course.explorers.drawing import Box, Drawing, tint
from tensorkata_course.skills import ERROR, Problem, Skill, run
from tensorkata_course.toolbox.gradient_problems import floats, labelled_rows, literal, sent_back, sent_back_drawing
from tensorkata_course.toolbox.layouts import Shape, arguments


def indices(random: Random, shape: Shape, size: int) -> tk.Tensor:
    return tk.tensor(random.choices(range(size), k=prod(shape))).view(shape)


# ---- indexed_shape

FITTING = [((2,), (2,)), ((3,), (3,)), ((2, 1), (3,)), ((3, 1), (2,)), ((2, 3), (3,)), ((2, 2), (2, 1)), ((3, 2), (2,))]
CLASHING = [((2,), (3,)), ((2, 3), (2,)), ((3, 2), (3,)), ((2, 1), (3, 1))]


def key_of(names: dict[int, str]) -> str:
    return ", ".join(names.get(axis, ":") for axis in range(max(names) + 1))


def replaced(shape: Shape, by: dict[int, Shape]) -> Shape:
    return tuple(size for axis, old in enumerate(shape) for size in by.get(axis, (old,)))


def axes_drawing(code: str, names: dict[int, str], brought: Shape) -> Drawing:
    """The indexed axes and what replaces them have one colour. The axes that stay have none."""
    done = run(code)
    first = min(names) if max(names) - min(names) < len(names) else 0

    def cells(shape: Shape, marked: Any) -> list[Box]:
        return [Box(str(size), tint(1) if axis in marked else "") for axis, size in enumerate(shape)]

    rows = [("x.shape", cells(done["x"].shape, names))]
    for name in names.values():
        array = f"{name}.nonzero().flatten()" if done[name].dtype == tk.bool else name
        rows.append((f"{array}.shape", [Box(str(size), tint(0)) for size in eval(array, done.names).shape]))
    return labelled_rows([*rows, ("answer", cells(done["answer"], range(first, first + len(brought))))])


def shape_by_one_key(random: Random) -> Problem | None:
    shape = tuple(random.sample(range(3, 7), random.randint(2, 3)))
    axis, kind = random.randrange(len(shape)), random.choice(("array", "array", "mask", "flags"))
    flags = [random.random() < 0.5 for _flag in range(shape[axis])]
    if not 0 < sum(flags) < len(flags):
        return None
    mistakes: dict[str, Shape]
    if kind == "array":
        a = indices(random, random.choice(((2, 2), (2, 3), (3, 2), (2, 1), (1, 3))), shape[axis])
        mistakes = {"index_flattened": replaced(shape, {axis: (a.numel(),)})}
    elif kind == "mask":
        a, mistakes = tk.tensor(flags), {"mask_keeps_shape": shape}
    else:
        a, mistakes = tk.tensor(flags).long(), {"integers_as_mask": replaced(shape, {axis: (sum(flags),)})}
    code = f"x = tk.zeros({arguments(shape)})\na = {literal(a)}\nanswer = x[{key_of({axis: 'a'})}].shape"
    return Problem(
        code,
        mistakes=mistakes,
        working=["a.dtype", "a.sum()" if kind == "mask" else "a.shape"],
        picture=lambda: axes_drawing(code, {axis: "a"}, (sum(flags),) if kind == "mask" else tuple(a.shape)),
    )


def indexed_shape(random: Random, level: int) -> Problem | None:
    if level == 1:
        return shape_by_one_key(random)
    shape = tuple(random.sample(range(4, 9), level + 1))
    first, second = random.choice(((0, 1), (1, 2)) if level == 2 else ((1, 3), (1, 3), (1, 3), (0, 2), (1, 2), (2, 3)))
    clashes = random.random() < 0.25
    shape_a, shape_b = random.sample(random.choice(CLASHING if clashes else FITTING), 2)
    a, b = indices(random, shape_a, shape[first]), indices(random, shape_b, shape[second])
    names = {first: "a", second: "b"}
    code = f"x = tk.zeros({arguments(shape)})\na = {literal(a)}\nb = {literal(b)}\nanswer = x[{key_of(names)}].shape"
    mistakes: dict[str, Any] = {"every_combination": replaced(shape, {first: shape_a, second: shape_b})}
    working = ["a.shape", "b.shape"]
    if clashes:
        return Problem(code, mistakes, working, lambda: explore.broadcast(shape_a, shape_b))
    common = tuple((a + b).shape)
    if second > first + 1 and first:
        mistakes["stays_in_place"] = replaced(shape, {first: common, second: ()})
    if shape_a != shape_b:
        mistakes["shapes_must_match"] = ERROR
    return Problem(code, mistakes, [*working, "(a + b).shape"], lambda: axes_drawing(code, names, common))


# ---- indexed_writes

LENGTH = 5
STORAGE = "untyped_storage().data_ptr()"


@dataclass(frozen=True)
class Write:
    """`z[first][last] = value`, or `+=`. `first` is the start of a slice, an index array, or a mask's code."""

    first: int | list[int] | str | None
    last: int | list[int]
    sign: str
    value: int
    named: bool = False

    @property
    def target(self) -> str:
        return "z" if self.first is None else f"z[{self.first}{':' if isinstance(self.first, int) else ''}]"

    @property
    def lines(self) -> list[str]:
        write = f"[{self.last}] {self.sign} {self.value}"
        return [f"y = {self.target}", f"y{write}"] if self.named else [self.target + write]

    @property
    def misconceptions(self) -> list[str]:
        """Those that have something to say about this write."""
        is_view, is_list = isinstance(self.first, int), isinstance(self.last, list)
        if self.first is not None and not is_view:
            return ["copy_written_through"]
        applies = {
            "lists_never_write": is_list,
            "adds_twice": isinstance(self.last, list) and len(set(self.last)) < len(self.last),
            "two_keys_always_lose": is_view and not self.named,
            "view_counted_from_z": is_view,
        }
        return [name for name, does in applies.items() if does]

    def applied(self, z: list[int], belief: str = "") -> list[int]:
        belief = belief if belief in self.misconceptions else ""
        if belief in ("lists_never_write", "two_keys_always_lose"):
            return z
        if "copy_written_through" in self.misconceptions and not belief:
            return z
        places = list(range(LENGTH))
        if isinstance(self.first, str):
            places = [place for place in places if eval(self.first, {"z": z[place]})]
        elif belief != "view_counted_from_z":
            places = self.first if isinstance(self.first, list) else places[self.first :]
        new = list(z)
        for at in self.last if isinstance(self.last, list) else [self.last]:
            old = (new if belief == "adds_twice" else z)[places[at]]
            new[places[at]] = self.value + (old if self.sign == "+=" else 0)
        return new


def random_write(random: Random, kind: str, z: list[int]) -> Write:
    """Only `+=` gets a repeated index, so no two different values are written to one place."""
    start, value, sign = random.randint(1, 2), random.randint(2, 9), random.choice(("=", "+="))
    named = kind.startswith("named")
    if kind.endswith("copy"):
        mask = f"z > {random.randrange(min(z), max(z))}" if min(z) < max(z) and random.random() < 0.5 else None
        return Write(mask or random.sample(range(LENGTH), 2), 0 if mask else random.randrange(2), sign, value, named)
    if kind == "view":
        return Write(start, random.randrange(LENGTH - start), sign, value)
    if kind == "named view":
        return Write(start, random.sample(range(LENGTH - start), 2), sign, value, named)
    if kind == "list":
        return Write(None, random.sample(range(LENGTH), 2), sign, value)
    twice, once = random.sample(range(LENGTH - start if kind == "repeat in view" else LENGTH), 2)
    return Write(start if kind == "repeat in view" else None, random.sample([twice, twice, once], 3), "+=", value)


def writes_drawing(start: list[int], writes: list[Write]) -> Drawing:
    rows, z = [("z", [Box(str(value)) for value in start])], start
    for write in writes:
        old, z = z, write.applied(z)
        cells = [Box(str(now), "now" if now != was else "") for was, now in zip(old, z, strict=True)]
        rows.append(("; ".join(write.lines), cells))
    return labelled_rows(rows)


def indexed_writes(random: Random, level: int) -> Problem | None:
    kinds = {
        1: [random.choice(("repeat", "copy", "view"))],
        2: ["repeat", random.choice(("copy", "view"))],
        3: ["repeat in view", *random.choice((("named copy", "list"), ("copy", "named view")))],
    }[level]
    start = z = random.choices(range(6), k=LENGTH)
    writes = []
    for kind in random.sample(kinds, level):
        writes.append(random_write(random, kind, z))
        z = writes[-1].applied(z)
    mistakes = {}
    for belief in dict.fromkeys(name for write in writes for name in write.misconceptions):
        believed = start
        for write in writes:
            try:
                believed = write.applied(believed, belief)
            except IndexError:  # under this belief a mask picks nothing
                return None
        mistakes[belief] = believed
    lines = [f"z = tk.tensor({start})", *(line for write in writes for line in write.lines)]
    reads = dict.fromkeys(write.target for write in writes if write.first is not None)
    working = [f"{read}.{STORAGE} == z.{STORAGE}" for read in reads]
    working += [f"tk.arange({LENGTH}){w.target[1:]}[{w.last}]" for w in writes if isinstance(w.first, int | None)]
    return Problem(
        "\n".join([*lines, "answer = z"]),
        mistakes=mistakes,
        working=[*working, "z"][:4],
        picture=lambda: writes_drawing(start, writes),
    )


# ---- gathered_values


def gathered(x: tk.Tensor, start: str, dim: int, index: tk.Tensor, rows: list[int] | None) -> Problem:
    """With `rows`, those are picked first."""
    source, name = (x[rows], f"x[{rows}]") if rows else (x, "x")
    numbered = tk.arange(9).view(3, 3)
    positions = (numbered[rows] if rows else numbered).gather(dim, index)
    return Problem(
        f"{start}\nindex = {literal(index)}\nanswer = {name}.gather({dim}, index)",
        mistakes={
            "dims_swapped": source.gather(1 - dim, index),
            "index_as_position": source.flatten()[index],
            "slice_for_other_axis": source[:, index] if dim else source[index],
        },
        working=[name, f"tk.arange(9).view(3, 3){name[1:]}.gather({dim}, index)"],
        picture=lambda: explore.index(x, (positions // 3, positions % 3)),
    )


def paired(x: tk.Tensor, start: str, rows: tk.Tensor, columns: tk.Tensor) -> Problem:
    common = arguments((rows + columns).shape)
    is_a_row = rows.ndim < columns.ndim
    return Problem(
        f"{start}\nrows = {literal(rows)}\ncolumns = {literal(columns)}\nanswer = x[rows, columns]",
        mistakes={
            "every_combination": x[rows.flatten()[:, None], columns.flatten()],
            "dims_swapped": x[columns, rows],
            "row_numbers_in_a_row": x[rows[:, None], columns] if is_a_row else None,
        },
        working=[f"rows.expand({common})", f"columns.expand({common})"],
        picture=lambda: explore.index(x, (rows, columns)),
    )


def gathered_values(random: Random, level: int) -> Problem | None:
    x = tk.tensor(random.sample(range(10, 100), 9)).view(3, 3)
    start, dim, by_gather = f"x = {literal(x)}", random.randrange(2), random.random() < 0.5
    if level == 1 and by_gather:
        return gathered(x, start, dim, indices(random, (3, 1) if dim else (1, 3), 3), None)
    if level == 1:
        return paired(x, start, indices(random, (3,), 3), indices(random, (3,), 3))
    if by_gather:
        rows = random.choice(([1, 2, 0], [2, 0, 1], [2, 1, 0], [1, 0, 2], [2, 0, 2])) if level == 3 else None
        return gathered(x, start, dim, indices(random, (2, 2), 3), rows)
    shapes = random.choice((((2, 1), (2, 2)), ((2, 2), (2, 1))) if level == 2 else (((2,), (2, 2)), ((2, 2), (2,))))
    return paired(x, start, indices(random, shapes[0], 3), indices(random, shapes[1], 3))


# ---- pick_gradient


def random_pick(random: Random, level: int) -> tuple[Shape, str, str]:
    """The shape of `x`, the lines that make the index arrays, and what follows `x` to pick from it."""
    if level == 1:
        size = random.randint(4, 5)
        return (size,), "", f"[{random.choices(range(size), k=random.randint(3, 4))}]"
    dim, kind = random.randrange(2), random.randrange(2)
    shape = (2, 3) if dim else (3, 2)
    index = f"index = {literal(indices(random, (2, 2), 3))}\n"
    if level == 2:
        return (shape, index, f".gather({dim}, index)") if kind else ((3, 2), "", f"[{random.choices(range(3), k=3)}]")
    rows = random.choices(range(3), k=2)
    if kind:
        index = f"index = {literal(indices(random, (2, 2), 2))}\n"
        return (3, 2), index, f"[{rows}].gather({dim}, index)"
    return (2, 3), f"rows = {literal(indices(random, (2, 1), 2))}\n", f"[rows, {[rows[0], rows[1] - 3]}]"


def pick_gradient(random: Random, level: int) -> Problem | None:
    shape, arrays, pick = random_pick(random, level)
    numbered = f"tk.arange({prod(shape)})" + (f".view({arguments(shape)})" if len(shape) > 1 else "")
    positions = run(f"{arrays}answer = {numbered}{pick}").answer
    if not 1 < len(set(positions.flatten().tolist())) < positions.numel():
        return None
    x, grad = floats(random, shape, range(2, 10)), floats(random, positions.shape)
    right, uses = sent_back(grad, positions, shape), sent_back(tk.ones_like(grad), positions, shape)
    return Problem(
        f"x = {literal(x, True)}\n{arrays}grad = {literal(grad)}\nx{pick}.backward(grad)\nanswer = x.grad",
        mistakes={
            "last_one_stays": sent_back(grad, positions, shape, adds=False),
            "repeats_averaged": right / uses.clamp(min=1),
            "uses_counted": uses,
            "shape_of_result": grad,
            "times_the_values": right * x,
        },
        working=[numbered + pick, "grad"],
        picture=lambda: sent_back_drawing(grad, positions, shape),
    )


SKILLS = [
    Skill(
        "indexed_writes",
        indexed_writes,
        section="reads-and-writes",
        mistakes=[
            *("lists_never_write", "copy_written_through", "two_keys_always_lose"),
            *("adds_twice", "view_counted_from_z"),
        ],
        exercises=["predict_indexed_writes", "zero_first_above"],
        words=(),
    ),
    Skill(
        "indexed_shape",
        indexed_shape,
        section="two-index-arrays",
        mistakes=[
            *("index_flattened", "mask_keeps_shape", "integers_as_mask"),
            *("every_combination", "shapes_must_match", "stays_in_place"),
        ],
        exercises=["predict_index_shapes", "embedding_lookup"],
    ),
    Skill(
        "gathered_values",
        gathered_values,
        section="one-from-each-row",
        mistakes=[
            *("every_combination", "row_numbers_in_a_row", "dims_swapped"),
            *("index_as_position", "slice_for_other_axis"),
        ],
        exercises=["crossing_block", "gather_matrix"],
        words=(),
    ),
    Skill(
        "pick_gradient",
        pick_gradient,
        section="backwards",
        mistakes=["last_one_stays", "repeats_averaged", "uses_counted", "shape_of_result", "times_the_values"],
        exercises=["predict_pick_gradient", "embedding_backward", "gather_backward"],
        words=(),
    ),
]
