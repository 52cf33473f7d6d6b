"""Cases for exercises on graphs, written for `graph` and `compute` of `graphs.py`."""

from collections.abc import Iterator
from itertools import pairwise
from random import Random
from typing import Any

import numpy as np

from tensorkata_grader import Case, Code, call

DEEP_LINE = 3000
DIAMOND = "a = -x; b = -a; c = -a; y = b + c"
PROGRAMS = [
    "",
    "y = -x",
    "y = x * w",
    "y = x + x",
    "y = x * x",
    "a = x * x; y = a + x",
    "a = x + w; y = a + x",
    DIAMOND,
]
WIRINGS = [
    'y=""',
    'y="x"',
    'a="x", y="a"',
    'y="a b"',
    'a="x", y="a x"',
    'a="x", y="x a"',
    'b="a", c="a", y="b c"',
    'a="x", b="a", c="a", y="b c"',
    'a="x", b="a", c="b", y="a c"',
    'a="x", b="a", c="b", y="c a"',
    'a="x", b="a", y="x b a"',
    'a="x w", b="w x", c="a b", y="b c a"',
    'y="x x"',
    'a="x x", y="a a"',
    'a="x", y="a x x"',
    'a="x x", y="x a"',
    'a="x", b="a a a", y="a b a"',
]


def small_graphs(random: Random) -> Iterator[Case]:
    yield from (call(Code(f"graph({wiring})")) for wiring in WIRINGS)
    for size in [*range(4, 9)] * 3:
        names = ["w", "x", *"abcdefgh"[:size], "y"]
        uses = {
            name: random.choices(names[:at][-4:], k=random.randint(1, 3)) for at, name in enumerate(names) if at > 1
        }
        yield call(Code("graph(" + ", ".join(f'{name}="{" ".join(used)}"' for name, used in uses.items()) + ")"))


def random_program(random: Random, size: int) -> str:
    """Sums and products that lead from the leaves `x` and `w` to `y`, through `size` other variables."""
    names = ["x", *"abcdefgh"[:size], "y"]
    steps = [f"{new} = {old} {random.choice('++*')} " for old, new in pairwise(names)]
    return "; ".join(step + random.choice(["w", *names[: at + 1]]) for at, step in enumerate(steps))


def step_cases(random: Random) -> Iterator[Case]:
    for program in ["y = a * b", "y = a + b", "y = -a", "y = a + a", "y = a * a", "c = a * b; y = c * a"]:
        made = f'compute("{program}", a=3.0{", b=5.0" if "b" in program else ""})'
        yield call(Code(f"{made}.creator"))
        for given in ["a=10.0", "y=-2.0", "y=0.0, a=7.0", "a=0.0"]:
            yield call(Code(f"with_grads({made}, {given}).creator"))
    for _ in range(10):
        a, b, gy, old = (random.randint(-9, 9) / 2 for _ in range(4))
        made = f'compute("y = {random.choice("ab")} {random.choice("+*")} b", a={a}, b={b})'
        yield call(Code(f"with_grads({made}, y={gy}, b={old}).creator"))


def count_cases(random: Random) -> Iterator[Case]:
    yield from small_graphs(random)
    yield call(Code("diamonds(40)"))


def order_cases(random: Random) -> Iterator[Case]:
    yield from small_graphs(random)
    # In this order, so that where an answer first runs out of steps tells quadratic work from exponential.
    yield from (call(Code(large)) for large in (f"line({DEEP_LINE})", "diamonds(40)", "ladder(1001)"))


def delivery_cases(random: Random) -> Iterator[Case]:
    yield call([])
    for names in ["a", "ab", "aa", "aba", "aaa"]:
        yield call([(name, np.array([1.0, 2.0]) * 10**at) for at, name in enumerate(names)])
    for names in ["ab", "aba", "aaa", "abab"]:
        yield call(Code(f'list(zip("{names}", [np.array([1.0, 2.0])] * {len(names)}))'))
    for length in range(3, 9):
        yield call([(random.choice("abc"), np.array(random.sample(range(-9, 9), 3)) / 2) for _ in range(length)])


def _pass_case(program: str, x: str, w: str, seed: Any) -> Case:
    values = f"w={w}, x={x}" if "w" in program else f"x={x}"
    return call(Code(f'tk.backward_order(compute("{program}", grad=None, {values}))'), seed)


def pass_cases(random: Random) -> Iterator[Case]:
    for x, w, seed in [("3.0", "5.0", 1.0), ("0.0", "-2.0", 2.0), ("np.arange(2.0)", "np.ones(2)", np.array([1.0, 3]))]:
        yield from (_pass_case(program, x, w, seed) for program in PROGRAMS)
    for size in [*range(2, 6)] * 2:
        program = random_program(random, size)
        yield _pass_case(program, str(random.randint(-3, 3) / 2), "0.5", random.choice((1.0, -2.0, 0.5)))
