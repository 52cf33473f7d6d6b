import runpy
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from math import prod
from pathlib import Path
from random import Random
from typing import Any

import tensorkata as tk
from tensorkata_course.toolbox.layouts import Shape, random_shape
from tensorkata_course.toolbox.programs import random_program, stretchable_to, tensor_source
from tensorkata_grader import Case, Exercise, Mistake, Prediction, script

LIBRARIES = ("tensorkata", "torch", "numpy")
# While a step is tried, `Tensor` is the class that it is a part of.
Tensor: Any = None
Working: Any = runpy.run_path(str(Path(__file__).with_name("probes.py")), run_name="tensorkata_probes")["Tensor"]


def step(name: str, methods: Sequence[str], cases: Any, mistakes: Sequence[Any], **options: Any) -> Exercise:
    reference = type(name, (), {method: getattr(Working, method) for method in methods})
    options = {"forbidden": LIBRARIES} | options
    return Exercise(name, part_of="Tensor", reference=reference, cases=cases, mistakes=mistakes, **options)


def counting(shape: Shape, start: int = 1) -> str:
    return f"Tensor({list(range(start, start + prod(shape)))}, {shape})"


def strided(random: Random, shape: Shape) -> str:
    """A view with an offset, gaps, and its axes in another order."""
    strides, block = [0] * len(shape), random.choice((1, 2))
    for axis in random.sample(range(len(shape)), len(shape)):
        strides[axis], block = block, block * shape[axis]
    offset = random.randint(1, 3)
    return f"Tensor(list(range({offset + block})), {shape}, {tuple(strides)}, {offset})"


def shapes(random: Random, count: int) -> Iterator[Shape]:
    for number in range(count):
        yield random_shape(random, 1 + number * 3 // count, (1, 2, 2, 3, 3, 4))


def indices(shape: Sequence[int]) -> list[Shape]:
    return list(product(*map(range, shape)))


# ---- Stored


def stored_cases(random: Random) -> Iterator[Case]:
    layout_of_x = ("x.shape", "x.strides", "x.offset")
    for shape in [(3,), (2, 3), (), (2, 3, 2)]:
        yield script(f"x = {counting(shape)}", *layout_of_x, "x.storage", "x.grad", "x.rules")
    yield script("numbers = [1, 2]\nx = Tensor(numbers, (2,))", "x.storage is numbers")
    yield script("x = Tensor([1, 2, 3, 4], (2,), (2,), 1)", *layout_of_x, "x.storage")
    yield script("x, y = Tensor([1], ()), Tensor([2], ())", "x.rules is y.rules")
    are_tuples = ("isinstance(x.shape, tuple)", "isinstance(x.strides, tuple)")
    yield script("x = Tensor([1, 2, 3], [2, 3], [0, 1])", "x.shape", "x.strides", *are_tuples)
    yield script("x = Tensor([1, 2], [2])", "x.shape", "x.strides", *are_tuples)
    yield script("x = Tensor([1, 2, 3], shape=(), offset=2)", *layout_of_x)
    for rank in (1, 2, 2, 3, 3, 4, 4, 5):
        shape = random_shape(random, rank, (2, 3, 4))
        yield script(f"x = Tensor([0] * {prod(shape)}, {shape})", *layout_of_x)
        yield script(f"x = {strided(random, shape[:3])}", *layout_of_x)


def stored_with(name: str, flaw: Callable[[Any], object]) -> type:
    def init(self: Any, storage: list[Any], shape: Shape, strides: Any = None, offset: int = 0) -> None:
        Working.__init__(self, storage, shape, strides, offset)
        self.given = shape, strides
        flaw(self)

    return type(name, (), {"__init__": init})


def _column_major(x: Any) -> None:
    if x.given[1] is None:
        x.strides = Working([], x.shape[::-1]).strides[::-1]


def _lists_kept(x: Any) -> None:
    x.shape, x.strides = x.given[0], x.strides if x.given[1] is None else x.given[1]


SHARED_RULES: list[Any] = []


class forgets_self:
    def __init__(self, storage: list[Any], shape: Shape, strides: Any = None, offset: int = 0) -> None:
        pass


STORED_MISTAKES = [
    Mistake(forgets_self, telltale="lacks_an_attribute"),
    stored_with("copies_storage", lambda x: setattr(x, "storage", list(x.storage))),
    stored_with("strides_ignored", lambda x: setattr(x, "strides", Working([], x.shape).strides)),
    stored_with("column_major", _column_major),
    Mistake(stored_with("lists_kept", _lists_kept), telltale="is_not_a_tuple"),
    stored_with("one_list_of_rules", lambda x: setattr(x, "rules", SHARED_RULES)),
]


# ---- Indexed


def indexed_cases(random: Random) -> Iterator[Case]:
    yield script(f"x = {counting((2, 2))}", "x[0, 1]", "x[1, 0]", "x.values()")
    yield script(f"x = {counting((2, 2))}\nx[1, 0] = 9", "x.storage")
    yield script("x = Tensor([1, 2, 3, 4], (2, 2), (1, 2))", "x[0, 1]", "x.values()")
    yield script("x = Tensor([1, 2, 3, 4], (1, 2), (2, 1), 2)", "x[0, 0]", "x.values()")
    yield script(f"x = {counting((3,))}", "x[2]", "x[(1,)]")
    yield script(f"x = {counting((3,))}\nx[1] = 9", "x.storage")
    yield script("x = Tensor([1, 2, 3], (), (), 1)\nx[()] += 10", "x[()]", "x.values()", "x.storage")
    yield script("numbers = [1, 2]\nx = Tensor(numbers, (1, 2))\nx[0, 1] = 9", "numbers")
    yield script("x = Tensor([1, 2], (2, 2), (0, 1))", "x[1, 1]", "x.values()")
    yield script(f"x = {counting((1, 2))}\nx.values()[0] = 9", "x.storage")
    for shape in shapes(random, 15):
        read, written = (", ".join(str(random.randrange(size)) for size in shape) for _ in range(2))
        yield script(f"x = {strided(random, shape)}\nx[{written}] = -1", f"x[{read}]", "x.values()", "x.storage")


class RightIndexing:
    """The known mistakes each change one method of this."""

    storage: list[Any]
    shape: Shape
    strides: Shape
    offset: int

    def _position(self, index: Any) -> int:
        index = (index,) if isinstance(index, int) else index
        return self.offset + sum(steps * stride for steps, stride in zip(index, self.strides, strict=True))

    def __getitem__(self, index: Any) -> Any:
        return self.storage[self._position(index)]

    def __setitem__(self, index: Any, value: Any) -> None:
        self.storage[self._position(index)] = value

    def values(self) -> list[Any]:
        return [self[index] for index in indices(self.shape)]


class tuples_only(RightIndexing):
    def _position(self, index: Any) -> int:
        return super()._position(tuple(index))


class offset_dropped(RightIndexing):
    def _position(self, index: Any) -> int:
        return super()._position(index) - self.offset


class values_are_storage(RightIndexing):
    def values(self) -> list[Any]:
        return self.storage


class values_copy_storage(RightIndexing):
    def values(self) -> list[Any]:
        return list(self.storage)


class writes_to_a_copy(RightIndexing):
    def __setitem__(self, index: Any, value: Any) -> None:
        self.storage = list(self.storage)
        super().__setitem__(index, value)


# ---- Stretched


def stretch_cases(random: Random) -> Iterator[Case]:
    def case(x: str, shape: Shape) -> Case:
        return script(f"x = {x}\ny = x.stretch({shape})", "y.shape", "y.values()", "y.storage is x.storage", "x.shape")

    fitting: list[tuple[Shape, Shape]] = [((1,), (3,)), ((2,), (2, 2)), ((2, 1), (2, 3)), ((3,), (2, 3)), ((), (2,))]
    unfitting: list[tuple[Shape, Shape]] = [((2,), (3,)), ((3,), (2,)), ((2,), (1,)), ((2,), (2, 3)), ((1, 2), (2,))]
    for old, new in [*fitting, ((2,), (2,)), ((), ()), *unfitting, ((1,), ())]:
        yield case(counting(old), new)
    yield case("Tensor([1, 2, 3, 4], (2,), (2,), 1)", (2, 2))
    yield script("x = Tensor(list(range(300)), (300,))\ny = x.stretch((2, len(x.storage)))", "y.shape", "y[1, 299]")
    yield script(f"x = {counting((2,))}\ny = x.stretch((2,))", "y is x")
    for shape in shapes(random, 18):
        yield case(strided(random, stretchable_to(random, shape)), shape)
    for shape in shapes(random, 6):
        yield case(counting(shape), random_shape(random, len(shape), (1, 2, 3)))


def stretched(x: Any, shape: Shape, flaw: str) -> Any:
    if flaw == "shortcut" and shape == x.shape:
        return x
    added = len(shape) - len(x.shape)
    new_sizes = shape if flaw == "left" else shape[max(added, 0) :]
    sizes = list(zip(x.shape, x.strides, new_sizes, strict=False))
    if flaw != "refusal" and (added < 0 or any(size not in (1, new) for size, _stride, new in sizes)):
        raise ValueError
    kept = [stride if size == new or flaw == "stride" else 0 for size, stride, new in sizes]
    strides = kept + [0] * added if flaw == "left" else [0] * added + kept
    if flaw == "self":
        x.shape, x.strides = tuple(shape), tuple(strides)
        return x
    view = Tensor(x.storage, shape, strides, 0 if flaw == "offset" else x.offset)
    return Tensor(view.values(), shape) if flaw == "copy" else view


def with_method(method: str, function: Callable[..., Any], **flaws: str) -> list[type]:
    """For each name, a class whose `method` is `function` with that flaw."""

    def flawed(flaw: str) -> Callable[..., Any]:
        return lambda *arguments: function(*arguments, flaw)

    return [type(name, (), {method: flawed(flaw)}) for name, flaw in flaws.items()]


STRETCH_MISTAKES = with_method(
    "stretch",
    stretched,
    aligned_left="left",
    stride_kept="stride",
    offset_lost="offset",
    copies="copy",
    changes_self="self",
    never_refuses="refusal",
    returns_self="shortcut",
)


# ---- Combined


def combine_cases(random: Random) -> Iterator[Case]:
    def case(a: str, b: str, fn: str = "a - b") -> Case:
        source = f"x = {a}\ny = {b}\nz = x.combine(y, lambda a, b: {fn})"
        return script(source, "z.shape", "z.values()", "x.values()", "y.values()")

    pairs: list[tuple[Shape, Shape]] = [((2,), (2,)), ((2,), (1,)), ((1,), (2,)), ((2, 1), (1, 2)), ((2, 2), (2,))]
    pairs += [((3,), (2, 3)), ((2, 1), (3,)), ((), (2,)), ((), ()), ((2,), (3,)), ((2, 3), (2,))]
    for first, second in pairs:
        yield case(counting(first, 10), f"Tensor({[n * n for n in range(1, prod(second) + 1)]}, {second})")
    yield case("Tensor([1, 2, 3, 4], (2, 2), (1, 2))", "Tensor([0, 0, 0, 0], (2, 2))")
    yield script(f"x = {counting((2,))}\nz = x.combine(x, lambda a, b: a * b)", "isinstance(z.storage, list)")
    for shape in shapes(random, 18):
        a, b = (strided(random, stretchable_to(random, shape)) for _ in range(2))
        yield case(a, b, random.choice(("a - b", "10 * a + b", "a * b + a")))


def combined(x: Any, y: Any, fn: Callable[[Any, Any], Any], flaw: str) -> Any:
    rank = max(len(x.shape), len(y.shape))
    ones = [(1,) * (rank - len(each.shape)) for each in (x, y)]
    padded = [x.shape + ones[0], y.shape + ones[1]] if flaw == "left" else [ones[0] + x.shape, ones[1] + y.shape]
    shape = x.shape if flaw in ("one side", "none") else tuple(map(max, *padded))
    if flaw == "whole shape":
        shape = max(padded)
    left, right = (x, y) if flaw == "none" else (x.stretch(shape), y.stretch(shape))
    pairs = zip(
        *((left.storage, right.storage) if flaw == "storage" else (left.values(), right.values())), strict=False
    )
    return Tensor([fn(b, a) if flaw == "swapped" else fn(a, b) for a, b in pairs], shape)


COMBINE_MISTAKES = with_method(
    "combine",
    combined,
    never_stretches="none",
    stretches_one_side="one side",
    pads_on_the_right="left",
    takes_a_whole_shape="whole shape",
    pairs_storages="storage",
    swaps_operands="swapped",
)


# ---- Summed


def sum_cases(random: Random) -> Iterator[Case]:
    def case(x: str, shape: Shape) -> Case:
        return script(f"x = {x}\ny = x.sum_to({shape})", "y.shape", "y.values()", "x.values()", "y is x")

    pairs: list[tuple[Shape, Shape]] = [((2,), ()), ((2,), (1,)), ((2, 3), (3,)), ((2, 3), (2, 1)), ((2,), (2,))]
    for old, new in [*pairs, ((), ()), ((2, 2, 2), (2, 1))]:
        yield case(counting(old), new)
    yield case("Tensor([1, 2, 3, 4], (2, 2), (1, 2))", (2,))
    yield case("Tensor([5], (3,), (0,))", ())
    for shape in shapes(random, 18):
        yield case(strided(random, shape), stretchable_to(random, shape))


def summed(x: Any, shape: Shape, flaw: str) -> Any:
    if flaw == "shortcut" and shape == x.shape:
        return x
    total = Tensor([0] * prod(shape), shape)
    wide = total.stretch(x.shape)
    for at, (index, value) in enumerate(
        zip(indices(x.shape), x.storage if flaw == "storage" else x.values(), strict=False)
    ):
        if flaw == "leading":
            total.storage[at % prod(shape)] += value
        else:
            wide[index] = value if flaw == "overwrites" else wide[index] + value
    return wide if flaw == "view" else total


SUM_MISTAKES = with_method(
    "sum_to",
    summed,
    overwrites="overwrites",
    returns_the_view="view",
    leading_axes_only="leading",
    reads_storage="storage",
    returns_self="shortcut",
)


# ---- Arithmetic, Reflected, SumAndTranspose


def gradient_case(expression: str, *more: str, **leaves: str) -> Case:
    made = "\n".join(f"{name} = {source}" for name, source in leaves.items())
    gradients = [f"{name}.grad.values()" for name in leaves]
    return script(f"{made}\ny = {expression}\ny.backward()", "y.values()", "y.shape", *gradients, *more)


A, B = "Tensor([2, 3], (2,))", "Tensor([10, 50], (2,))"


def arithmetic_cases(random: Random) -> Iterator[Case]:
    for expression in ("a + b", "a * b", "(a + b) * b", "a * b * b", "b * (a * b)"):
        yield gradient_case(expression, "a.values()", a=A, b=B)
    for expression in ("a + a", "a * a", "a + 1", "a * 3", "(a + 0.5) * 2.5"):
        yield gradient_case(expression, a=A)
    yield gradient_case("a * b", a=A, b="Tensor([10, 50], (2, 1))")
    for shape in shapes(random, 12):
        leaves = {name: tensor_source(random, stretchable_to(random, shape)) for name in "abc"}
        yield gradient_case(random.choice(("(a + b) * c", "c * (a * b + a)", "(a * 2 + b) * (b + c)")), **leaves)


def arithmetic(name: str, flaw: str) -> type:
    def operator(is_product: bool) -> Callable[[Any, Any], Any]:
        def method(x: Any, y: Any) -> Any:
            if isinstance(y, int | float) and flaw != "numbers":
                y = Tensor([y], ())
            result = x.combine(y, lambda a, b: a * b if is_product else a + b)
            factors = (x, y) if flaw == "own value" else (y, x)
            for source, factor in zip((x, y), factors, strict=True):
                if not is_product:
                    rule: Callable[[Any], Any] = lambda grad: 1 if flaw == "number" else grad  # noqa: E731
                elif flaw == "no grad":
                    rule = lambda grad, factor=factor: factor  # type: ignore[misc]  # noqa: E731
                else:
                    rule = factor.__mul__
                result.rules.append((rule, source) if flaw == "pair" else (source, rule))
            result.rules = result.rules[: {"no rules": 0, "one rule": 1}.get(flaw, 2)]
            return None if flaw == "no return" else result

        return method

    return type(name, (), {"__add__": operator(False), "__mul__": operator(True)})


ARITHMETIC_FLAWS = {
    "no_rules": "no rules",
    "one_rule": "one rule",
    "own_value": "own value",
    "gradient_unused": "no grad",
    "tensors_only": "numbers",
    "returns_nothing": "no return",
}
ARITHMETIC_MISTAKES = [
    Mistake(arithmetic("share_is_a_number", "number"), telltale="has_a_number_for_a_share"),
    Mistake(arithmetic("rule_out_of_place", "pair"), telltale="has_a_rule_out_of_place"),
    *(arithmetic(name, flaw) for name, flaw in ARITHMETIC_FLAWS.items()),
]


def reflected_cases(random: Random) -> Iterator[Case]:
    for expression in ("10 - a", "a - 1", "-a", "1 + a", "2 * a", "(10 - a) * a"):
        yield gradient_case(expression, a=A)
    for expression in ("a - b", "(a - b) * b"):
        yield gradient_case(expression, a=A, b=B)
    for shape in shapes(random, 12):
        leaves = {name: tensor_source(random, stretchable_to(random, shape)) for name in "ab"}
        yield gradient_case(random.choice(("(3 - a) * (a - b)", "2.5 * (b - a) - 1", "-(1 + a) * (0.5 - b)")), **leaves)


class RightReflecting:
    def __neg__(self: Any) -> Any:
        return self * -1

    def __sub__(self: Any, other: Any) -> Any:
        return self + -other

    def __radd__(self: Any, other: Any) -> Any:
        return self + other

    def __rmul__(self: Any, other: Any) -> Any:
        return self * other

    def __rsub__(self: Any, other: Any) -> Any:
        return -self + other


class still_swapped(RightReflecting):
    def __rsub__(self: Any, other: Any) -> Any:
        return self - other


class still_unrecorded(RightReflecting):
    def __sub__(self: Any, other: Any) -> Any:
        return self.combine(Tensor([other], ()) if isinstance(other, int | float) else other, lambda a, b: a - b)


class both_unrecorded(still_unrecorded):
    def __rsub__(self: Any, other: Any) -> Any:
        return Tensor([other], ()) - self


class reflection_unrecorded(RightReflecting):
    def __rsub__(self: Any, other: Any) -> Any:
        return self.combine(Tensor([other], ()), lambda a, b: b - a)


class sign_forgotten(RightReflecting):
    def __sub__(self: Any, other: Any) -> Any:
        other = Tensor([other], ()) if isinstance(other, int | float) else other
        result = self.combine(other, lambda a, b: a - b)
        result.rules = [(self, lambda grad: grad), (other, lambda grad: grad)]
        return result


class calls_itself(RightReflecting):
    def __rsub__(self: Any, other: Any) -> Any:
        return other - self


def sum_and_transpose_cases(random: Random) -> Iterator[Case]:
    square = counting((2, 2))
    yield script(f"a = {A}\ny = a.sum()", "y.shape", "y.values()")
    yield gradient_case("a.sum() * 3", a=A)
    yield script(f"a = {square}\ny = a.transpose(0, 1)", "y.values()", "y.storage is a.storage", "a.values()")
    yield gradient_case("a.transpose(0, 1) * b", a=square, b=counting((2, 2), 5))
    yield gradient_case("a.transpose(1, 0) * b", a=counting((2, 3)), b=B)
    yield gradient_case("a.transpose(1, 1) * b", a=square, b=B)
    yield gradient_case("a.sum() * 2", a="Tensor([1, 2, 3, 4], (2,), (2,), 1)")
    yield gradient_case("a.sum() * 2", a="Tensor([7], ())")
    yield script(f"a = {square}\ny = a.transpose(1, 1)", "y is a")
    for _ in range(12):
        shape = random_shape(random, random.choice((2, 3, 3)), (2, 2, 3))
        turned = "a.transpose({}, {})".format(*random.sample(range(len(shape)), 2))
        expression = random.choice((f"{turned} * {turned}", f"({turned} * {turned}).sum() * 2", f"{turned} * a.sum()"))
        yield gradient_case(expression, a=strided(random, shape))


def sum_and_transpose(name: str, flaw: str) -> type:
    def total(x: Any) -> Any:
        result = Tensor([sum(x.storage if flaw == "storage" else x.values())], ())
        shares = {"ones": lambda grad: Tensor([1], ()).stretch(x.shape), "unstretched": lambda grad: grad}
        result.rules = [(x, shares.get(flaw, lambda grad: grad.stretch(x.shape)))]
        return result

    def transpose(x: Any, first: int, second: int) -> Any:
        if flaw == "shortcut" and first == second:
            return x
        right = Working.transpose(x, first, second)
        strides, offset = x.strides if flaw == "shape only" else right.strides, 0 if flaw == "offset" else x.offset
        result = Tensor(x.storage, right.shape, strides, offset)
        if flaw != "no rule":
            result.rules = [(x, lambda grad: grad if flaw == "unturned" else grad.transpose(first, second))]
        return result

    return type(name, (), {"sum": total, "transpose": transpose})


SUM_AND_TRANSPOSE_FLAWS = {
    "share_not_stretched": "unstretched",
    "share_of_ones": "ones",
    "strides_unmoved": "shape only",
    "view_at_zero": "offset",
    "view_without_rule": "no rule",
    "share_not_turned": "unturned",
    "sums_storage": "storage",
    "returns_self": "shortcut",
}


# ---- Differentiable


def backward_cases(random: Random) -> Iterator[Case]:
    x = "x = Tensor([3], ())"
    for lines in ("y = x * 2", "y = x * x", "y = x", "h = x * 2\ny = h + h * 5", "h = x * 2\ny = h * 5 + h"):
        yield script(f"{x}\n{lines}\ny.backward()", "x.grad.values()")
    yield script(f"{x}\nh = x * 2\ny = h * 5 * 1 + h * 7\ny.backward()", "x.grad.values()")
    yield script(f"{x}\ny = x * {B}\ny.backward()", "x.grad.shape", "x.grad.values()")
    yield script(f"{x}\nh = x * 2\ny = h * 5\ny.backward()", "x.grad.values()", "h.grad is None", "y.grad is None")
    yield script(f"{x}\ny = x * 2 * 5\ny.backward()\ny.backward()", "x.grad.values()")
    yield script(f"a = {A}\nb = {B}\ny = a * 3 + (a + b) + a\ny.backward()", "a.grad.values()", "b.grad.values()")
    yield script(f"a = {A}\nb = {B}\n(a + b).backward()\n(a * 3).backward()", "a.grad.values()", "b.grad.values()")
    for number in range(16):
        program = random_program(random, 2 + number // 3)
        yield script(
            program.source, *(f"{name}.grad.{part}" for name in program.leaves for part in ("shape", "values()"))
        )
    yield script(f"y = {x}\nfor _ in range(40):\n    y = y * 0.5 + y * 0.5\ny.backward()", "x.grad.values()")


def backward(root: Any, flaw: str) -> None:
    waiting, found = {root: 0}, [root]
    while found:
        for source, _rule in found.pop().rules:
            if source not in waiting or flaw == "recounted":
                found.append(source)
            waiting[source] = waiting.get(source, 0) + 1
    shape = () if flaw == "one number" else root.shape
    grads, ready, seen = {root: Tensor([1] * prod(shape), shape)}, [root], set()
    while ready:
        x = ready.pop()
        if not x.rules or flaw == "inner":
            x.grad = grads[x] if x.grad is None or flaw == "replaced" or x.rules else x.grad + grads[x]
        for source, rule in x.rules:
            share = rule(grads[x]) if flaw == "unsummed" else rule(grads[x]).sum_to(source.shape)
            grads[source] = grads[source] + share if source in grads and flaw != "overwrites" else share
            waiting[source] -= 1
            if source not in seen if flaw == "visited" else waiting[source] == 0:
                seen.add(source)
                ready.append(source)


class every_route:
    def backward(self: Any) -> None:
        pending = [(self, Tensor([1] * prod(self.shape), self.shape))]
        while pending:
            x, grad = pending.pop()
            if not x.rules:
                x.grad = grad if x.grad is None else x.grad + grad
            for source, rule in x.rules:
                share = rule(grad)
                share = share.sum_to(source.shape)
                pending.append((source, share))


BACKWARD_MISTAKES = with_method(
    "backward",
    backward,
    shares_overwritten="overwrites",
    visited_set="visited",
    shares_not_summed="unsummed",
    grad_replaced="replaced",
    grad_on_every_tensor="inner",
    starts_from_one_number="one number",
    counts_routes="recounted",
)


# ---- predictions


def after_stretched_writes() -> Any:
    x, total = tk.tensor([[1, 2, 3], [4, 5, 6]]), tk.tensor([0, 0, 0])
    wide = total.expand(2, 3)
    for index in indices(x.shape):
        wide[index] += x[index]
    return total.tolist()


class Number:
    def __init__(self, value: int) -> None:
        self.value = value

    def __sub__(self, other: int) -> int:
        return self.value - other

    def __rsub__(self, other: int) -> int:
        return self.value - other


EXERCISES = [
    step("Stored", ["__init__"], stored_cases, STORED_MISTAKES),
    step(
        "Indexed",
        ["__getitem__", "__setitem__", "values"],
        indexed_cases,
        [tuples_only, offset_dropped, values_are_storage, values_copy_storage, writes_to_a_copy],
    ),
    step("Stretched", ["stretch"], stretch_cases, STRETCH_MISTAKES),
    step("Combined", ["combine"], combine_cases, COMBINE_MISTAKES),
    Prediction(
        "predict_stretched_writes",
        reference=after_stretched_writes,
        mistakes={"writes_are_lost": [0, 0, 0], "last_write_wins": [4, 5, 6], "six_places": [1, 2, 3, 4, 5, 6]},
    ),
    step("Summed", ["sum_to"], sum_cases, SUM_MISTAKES),
    step("Arithmetic", ["__add__", "__mul__"], arithmetic_cases, ARITHMETIC_MISTAKES, points=3),
    Prediction(
        "predict_reflected",
        reference=lambda: {"n - 10": Number(3) - 10, "10 - n": 10 - Number(3)},
        mistakes={"python_swaps_back": {"n - 10": -7, "10 - n": 7}},
    ),
    step(
        "Reflected",
        ["__neg__", "__sub__", "__radd__", "__rmul__", "__rsub__"],
        reflected_cases,
        [still_swapped, still_unrecorded, both_unrecorded, reflection_unrecorded, sign_forgotten, calls_itself],
    ),
    step(
        "SumAndTranspose",
        ["sum", "transpose"],
        sum_and_transpose_cases,
        [sum_and_transpose(name, flaw) for name, flaw in SUM_AND_TRANSPOSE_FLAWS.items()],
    ),
    step(
        "Differentiable",
        ["backward"],
        backward_cases,
        [*BACKWARD_MISTAKES, every_route],
        forbidden=(*LIBRARIES, "recursion"),
        max_steps=15_000,
        points=4,
    ),
]
