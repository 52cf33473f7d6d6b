"""Random calls of the everyday operations, as source text. About one argument in twenty is wrong on purpose."""

from math import inf, nan, prod
from random import Random

import numpy as np


class Case:
    """`source` is one line of Python. It names the library `m`, and the tensors in `arrays`, of which `x` is one."""

    slip_rate = 0.04

    def __init__(self, family, seed):
        self.random, self.arrays, self.seed = Random(seed), {}, seed
        self.special = self.random.random() < 0.15
        self.dtype = self.pick(*["float64"] * 6, "float32", "float32", "int64", "bool")
        self.shape = self.any_shape()
        self.mixes_types = False
        self.source = FAMILIES[family](self)
        self.mixes_types |= "dtype=" in self.source
        if "x" not in self.arrays:
            self.tensor(self.shape, name="x")

    def __repr__(self):
        return (
            f"{self.source}  with { ({name: (array.shape, array.dtype.name) for name, array in self.arrays.items()}) }"
        )

    def pick(self, *choices):
        return self.random.choice(choices)

    def slip(self):
        return self.random.random() < self.slip_rate

    def size(self):
        return 0 if self.slip() else self.pick(1, 2, 2, 3, 3, 4)

    def any_shape(self, rank=None):
        rank = self.pick(0, 1, 1, 2, 2, 2, 3, 3, 3, 4) if rank is None or self.slip() else rank
        return tuple(self.size() for _ in range(rank))

    def broadcastable(self, shape):
        kept = shape[self.random.randint(0, len(shape)) :] if self.pick(0, 1) else shape
        return self.any_shape() if self.slip() else tuple(self.pick(size, size, size, 1) for size in kept)

    def named(self, values, shape, dtype, name=None):
        name = name or f"t{len(self.arrays)}"
        self.arrays[name] = np.array(values, dtype).reshape(shape)
        return name

    def tensor(self, shape, dtype=None, name=None):
        """Few distinct values, so that ties and zeros are common."""
        dtype = dtype or self.dtype
        if self.slip() and not name:
            dtype, self.mixes_types = self.pick("float32", "int64", "bool"), True
        values = [0, 1] if dtype == "bool" else [-3, -2, -1, 0, 1, 2, 3, 5]
        if "float" in dtype:
            values += [-1.5, 0.25, 0.5, 2.5, *[inf, -inf, -inf, nan] * self.special]
        return self.named(self.random.choices(values, k=prod(shape)), shape, dtype, name)

    def positions(self, shape, size, negative=False):
        low, high = (-size - 1, size) if self.slip() else (-size * negative, max(size - 1, 0))
        values = [self.random.randint(low, high) for _ in range(prod(shape))]
        return self.named(values, shape, "float32" if self.slip() else "int64")

    def number(self):
        return self.pick("0", "1", "2", "-1", "0.5", "-1.5", "2.0", "True", *["-m.inf", "m.nan"] * self.special)

    def operand(self):
        return self.number() if self.pick(0, 0, 1) else self.tensor(self.broadcastable(self.shape))

    def dim(self):
        rank = len(self.shape) or 1
        return self.pick(rank, -rank - 1) if self.slip() else self.random.randrange(-rank, rank)

    def dims(self, count=None):
        rank = len(self.shape) or 1
        count = self.random.randint(0, rank) if count is None else count
        axes = [axis - self.pick(0, rank) for axis in self.random.sample(range(rank), count)]
        return tuple(axes + [self.dim()] * self.slip())

    def along(self):
        """A dim, its axis, and the shape of `x` with at least one axis."""
        dim, shape = self.dim(), self.shape or (1,)
        return dim, dim % len(shape), shape

    def call(self, name, *arguments):
        listed = [str(argument) for argument in arguments if argument != ""]
        if name.endswith("_") or name in METHODS_ONLY or self.pick(0, 1):
            return f"x.{name}({', '.join(listed)})"
        return f"m.{name}({', '.join(['x', *listed])})"

    def maybe(self, text):
        return self.pick("", text)

    def keyword(self, dim):
        return self.pick(f"{dim}", f"dim={dim}", f"axis={dim}")


METHODS_ONLY = {"view_as", "reshape_as", "expand_as", "repeat", "type_as", "new_zeros", "new_full"}


def key(case):
    items, axis, common = [], 0, case.any_shape(case.pick(1, 1, 2))
    while axis < len(case.shape) + case.slip() and (not items or case.pick(0, 1, 1, 1)):
        size, kind = (*case.shape, 2, 2, 2, 2, 2)[axis], case.pick(*"iisssttttmn.b")
        if kind == "t":
            name = case.positions(case.broadcastable(common), size, negative=True)
            items.append(case.pick(name, name, f"{name}.tolist()", f"{name}.numpy().copy()", f"range({min(size, 2)})"))
        elif kind == "m":
            shape = case.any_shape(1) if case.slip() else case.shape[axis : axis + case.pick(1, 1, 2)]
            name = case.tensor(shape, "bool")
            items.append(case.pick(name, name, f"{name}.tolist()", f"{name}.numpy().copy()"))
            axis += len(shape) - 1
        elif kind == "." and "..." not in items:
            items.append("...")
            axis = case.random.randint(axis, max(axis, len(case.shape)))
        elif kind != ".":
            choices = {"i": ["0", "-1", "1"], "s": [":", ":", "1:", "::2"], "n": ["None"], "b": ["True", "False"]}
            items.append(case.pick(*choices[kind]))
        axis += kind in "istm"
    return ", ".join(items or [case.pick("True", "False", "m.tensor(True)", "[]")]) + case.maybe(",")


def assignment(case):
    where = key(case).replace("False", "False,").replace(",,", ",")  # PyTorch skips `x[False] = ...` unchecked
    target = case.tensor(case.shape, name="x")
    try:  # NumPy mostly knows the shape of what is written to
        names = {name: array.view(Untensor) for name, array in case.arrays.items()}
        shape = eval(f"{target}[{where}]", names).shape
    except (IndexError, NameError):
        shape = ()
    value = case.number() if case.pick(0, 0, 1) else case.tensor((1,) * case.slip() + case.broadcastable(shape))
    return f"x[{where}] {case.pick('=', '=', '=', '+=', '*=')} {value}; x"


class Untensor(np.ndarray):
    def numpy(self):
        return self


def gathering(case):
    dim, axis, shape = case.along()
    sizes = [case.size() if at == axis else case.pick(size, size, min(size, 1)) for at, size in enumerate(shape)]
    sizes = case.any_shape() if case.slip() else tuple(sizes) if case.shape or case.pick(0, 1) else ()
    name = case.pick("gather", "gather", "take_along_dim", "scatter_add", "scatter_add_", "scatter", "scatter_")
    index = case.positions(sizes, shape[axis])
    if name == "take_along_dim":
        return case.call(name, index, case.pick("", dim, f"dim={dim}"))
    if name == "gather":
        return case.call(name, dim, index) if case.pick(0, 1) else case.call(name, f"dim={dim}", f"index={index}")
    if "add" not in name and case.pick(0, 1):
        return case.call(name, dim, index, case.maybe("value=") + case.number())
    return case.call(
        name, dim, index, case.tensor(tuple(size + case.slip() - case.slip() * bool(size) for size in sizes))
    )


def slices(case):
    dim, axis, shape = case.along()
    count = case.size()
    index = case.positions(case.any_shape() if case.slip() else (count,), shape[axis])
    if case.pick(0, 1):
        return case.call("index_select", dim, index)
    sizes = tuple(count if at == axis else size for at, size in enumerate(case.shape))
    source = case.tensor(case.any_shape() if case.slip() else sizes)
    return case.call(case.pick("index_add", "index_add_"), dim, index, source, case.maybe("alpha=2"))


def masks(case):
    name = case.pick("masked_fill", "masked_fill", "masked_fill_", "masked_select", "nonzero", "where")
    if name in ("nonzero", "where"):
        return case.pick("x.nonzero()", "m.nonzero(x, as_tuple=True)", "m.where(x)")
    mask = case.tensor(case.broadcastable(case.shape), "bool")
    value = case.pick(case.number(), case.number(), case.tensor(case.any_shape(0)))
    return case.call(name, mask, "" if name == "masked_select" else value)


def reductions(case):
    keep = case.pick("", "keepdim=True", "keepdims=True", "keepdim=False")
    name = case.pick("var", "std", "norm", "logsumexp", "prod", "amax", "amin", "any", "all", "sum", "count_nonzero")
    # With `dim=()`, PyTorch's logsumexp fails, and its var and std have wrong gradients.
    dims = case.keyword(case.pick(case.dim(), case.dims() or (0,) * (name in ("var", "std", "logsumexp"))))
    if name in ("var", "std"):
        options = case.pick("", "", "unbiased=False", "correction=0", "correction=2", "unbiased=True")
        return case.call(name, *case.pick([options], [dims, keep, options], [dims, keep, options], ["False"]))
    if name == "norm":
        power = case.pick("", "1", "2", "p=3", "p=0", "p=0.5", "p=1.5", "m.inf", "-m.inf", "p=-1")
        return case.call(
            name, power, *case.pick([], [f"dim={case.dim()}", case.maybe("keepdim=True")], [f"dim={case.dims()}"])
        )
    if name in ("prod", "sum"):
        return case.call(name, *case.pick([], [case.keyword(case.dim()), keep]), case.pick("", "", "dtype=m.double"))
    return case.call(name, dims, keep * (name != "count_nonzero"))


def along_an_axis(case):
    typed = ["softmax", "log_softmax", "cumsum", "cumprod"]
    name = case.pick(*typed, *typed, "cummax", "cummin", "median", "sort", "argsort", "diff")
    if "sort" in name:
        return case.call(name, f"dim={case.dim()}", case.maybe("descending=True"), "stable=True")
    if name == "median":  # PyTorch's misreads an expanded tensor
        return f"x.clone().median({case.keyword(case.dim())}{case.maybe(', keepdim=True')})"
    if name == "diff":
        return case.call(name, case.maybe("n=2"), case.maybe(f"dim={case.dim()}"))
    return case.call(name, case.keyword(case.dim()), case.pick("", "", "dtype=m.double") * (name in typed))


def each_element(case):
    unary = "tan sign floor ceil round rsqrt reciprocal log1p log2 expm1 isnan isinf isfinite logical_not nan_to_num"
    kind = case.pick("unary", "in place", "clamp", "clamp", "division", "division", "binary")
    if kind == "clamp":
        bound = case.pick(case.number, case.number, lambda: case.tensor(case.broadcastable(case.shape)))
        bounds = case.pick([bound(), bound()], [f"min={bound()}"], [f"max={bound()}"], ["None", bound()])
        name = case.pick("clamp", "clip", "clamp_" if bound == case.number else "clamp")
        return case.call(name, *([] if case.slip() else bounds))
    if kind == "division":
        other, sign, mode = case.operand(), case.pick("%", "//"), case.pick("floor", "trunc")
        rounded = case.call("div", other, f"rounding_mode='{mode}'")
        return case.pick(f"x {sign} {other}", f"({other}) {sign} x", f"x {sign}= {other}; x", rounded)
    if kind == "binary":
        name = case.pick("eq", "lt", "ge", "isclose", "logical_and", "logical_or", "logical_xor", "logaddexp")
        return case.call(name, case.tensor(case.broadcastable(case.shape)))
    return case.call(
        case.pick(*(unary if kind == "unary" else "relu_ exp_ sqrt_ tanh_ sigmoid_ neg_ abs_ log_").split())
    )


def matrices(case):
    batch, rows, inner, columns = (case.size() for _ in range(4))
    shapes = {
        "mm": [(rows, inner), (inner, columns)],
        "bmm": [(batch, rows, inner), (batch, inner, columns)],
        "mv": [(rows, inner), (inner,)],
        "dot": [(inner,), (inner,)],
        "outer": [(rows,), (columns,)],
    }
    name = case.pick(*shapes, "tril", "triu", "tril_", "diag", "trace")
    if name not in shapes:
        return case.call(name, "" if name == "trace" else case.pick("", 1, -1, "diagonal=2"))
    case.shape, other = (case.any_shape(len(shape)) if case.slip() else shape for shape in shapes[name])
    return case.call(name, case.tensor(other))


def einsum(case):
    sizes, hidden = {letter: case.size() for letter in "Bijkl"}, case.any_shape(case.pick(0, 1, 2))
    terms, names, dots = [], [], case.pick(0, 0, 1)
    for number in range(case.pick(1, 2, 2, 2, 3, 4)):
        draw = case.random.choices if case.pick(0, 0, 0, 1) else case.random.sample
        term = draw("Bijkl", k=case.pick(0, 1, 2, 2, 3))
        shape = [case.pick(1, 1, 5) if case.slip() else sizes[letter] for letter in term]
        if dots and case.pick(0, 1, 1):
            at = case.random.randint(0, len(term))
            term[at:at], shape[at:at] = ["..."], case.broadcastable(hidden)
        terms.append("".join(term))
        names.append(case.tensor(tuple(shape), name=None if number else "x"))
    letters = sorted(set("".join(terms)) - {"."}) + ["..."] * dots
    output = "".join(case.random.sample(letters, case.random.randint(0, len(letters))))
    equation = case.pick(",", ", ").join(terms) + case.pick("", f"->{output}", f" -> {output}")
    if case.slip():
        at = case.random.randint(0, len(equation))
        equation = equation[:at] + case.pick(*",.1iz", "...") + equation[at:]
    return f"m.einsum('{equation}', {case.pick('{}', '{}', '[{}]').format(', '.join(names))})"


def rearranging(case):
    dim, axis, shape = case.along()
    count, size = case.random.randint(0, len(shape)), shape[axis]
    times = [case.pick(1, 2, 2, 3, 0) - 2 * case.slip() for _ in range(len(shape) + case.pick(0, 0, 1) - case.slip())]
    calls = [
        lambda: ["flip", case.maybe("dims=") + str(case.dims())],
        lambda: ["roll", *case.pick([2], [-1, dim], [tuple(times[:count]), f"dims={case.dims(count)}"])],
        lambda: [case.pick("movedim", "moveaxis"), *case.pick([dim, case.dim()], [case.dims(count), case.dims(count)])],
        lambda: case.pick(["ravel"], ["t_"], ["squeeze_", dim], ["unsqueeze_", dim]),
        lambda: ["swapaxes", dim, case.dim()],
        lambda: ["repeat", case.pick(times, str(times)[1:-1] or "()")],
        lambda: ["tile", tuple(times[count:])],
        lambda: ["repeat_interleave", case.pick(2, case.positions((size,), 3)), case.maybe(f"dim={dim}")],
        lambda: ["split", case.pick(0, 1, 2, 3, -1, [size // 2, size - size // 2], [1, 1]), case.maybe(f"dim={dim}")],
        lambda: ["chunk", case.pick(0, 1, 2, 2, 3, 3, 5), case.maybe(case.keyword(dim))],
        lambda: ["select", dim, case.pick(0, -1, 2)],
        lambda: ["unflatten", dim, case.pick((2, -1), (1, size), (2, 2), (-1, 1))],
        lambda: [case.pick("view_as", "reshape_as"), case.tensor(case.pick(shape[::-1], (prod(shape),), (2, 2)))],
        lambda: ["expand_as", case.tensor((2, *(case.pick(size, max(size, 2)) for size in case.shape)))],
    ]
    return case.call(*case.pick(*calls)())


FAMILIES = {"indexing": lambda case: f"x[{key(case)}]"} | {
    family.__name__: family
    for family in (
        assignment,
        gathering,
        slices,
        masks,
        reductions,
        along_an_axis,
        each_element,
        matrices,
        einsum,
        rearranging,
    )
}
