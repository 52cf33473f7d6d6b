"""Random chains of view operations."""

from __future__ import annotations

import math
from random import Random
from typing import Any

import replay
from cases import outcome, random_shape, wording
from replay import Json

VIEW_OPS = [
    "view",
    "reshape",
    "transpose",
    "t",
    "permute",
    "expand",
    "broadcast_to",
    "contiguous",
    "squeeze",
    "unsqueeze",
    "flatten",
    "narrow",
    "index",
    "index",
    "unfold",
    "diagonal",
    "as_strided",
]
SCRAMBLERS = ["transpose", "permute", "t", "index", "narrow", "expand", "unfold", "diagonal"]


def regroup(r: Random, shape: list[int]) -> list[int]:
    """Another shape with as many elements, by merging, splitting and padding dimensions."""
    new = [math.prod(shape)] if r.random() < 0.2 else list(shape)
    for _ in range(r.randint(1, 3)):
        i, roll = r.randrange(len(new) or 1), r.random()
        if roll < 0.4 and i + 1 < len(new):
            new[i : i + 2] = [new[i] * new[i + 1]]
        elif roll < 0.85 and new:
            part = r.choice([d for d in range(2, new[i]) if new[i] % d == 0] or [1])
            new[i : i + 1] = r.sample([part, new[i] // part], 2)
        elif 1 in new:
            new.remove(1)
    if new and r.random() < 0.35:
        new[r.randrange(len(new))] = -1
    return new


def index_items(r: Random, shape: list[int], wild: bool) -> list:
    def item(n: int) -> Any:
        if r.random() < 0.3 and (n or wild):
            return r.randint(-n - wild, n - 1 + wild)
        start = r.choice([None, None, None, 0, 1, -2, r.randint(-n - 2, n)])
        stop = r.choice([None, None, None, None, -1, n + 2, r.randint(-n, n + 1)])
        return [start, stop, r.choice([None, None, 1, 2, 2, 3] + [0, -1] * wild)]

    sizes = shape + [2] * (wild and r.random() < 0.3)
    head = r.randint(min(1, len(sizes)), len(sizes))
    items = [item(n) for n in sizes[:head]]
    if r.random() < 0.35:
        head = r.randint(0, len(sizes))
        items = [*map(item, sizes[:head]), "...", *map(item, sizes[r.randint(head, len(sizes)) :])]
    while r.random() < 0.25:
        items.insert(r.randint(0, len(items)), None)
    return items


def view_op(r: Random, name: str, t: Any, wild: bool = False) -> list:
    """An operation on `t`: likely to be valid, or likely not to be if `wild`."""
    shape, rank = list(t.shape), t.dim()

    def dim(extra: int = 0) -> int:
        n = max(rank + extra, 1) + (wild and r.random() < 0.4)
        return r.randrange(-n, n)

    def sizes(values: list[int], bad: list[int]) -> list:
        if wild:
            i = r.randint(0, len(values))
            values[i : i + r.randint(0, 1)] = r.choices(bad, k=r.choice([0, 1, 1, 1, 2]))
        return values if values and name != "broadcast_to" and r.random() < 0.6 else [values]

    d = dim()
    n = shape[d] if -rank <= d < rank else 1
    match name:
        case "view" | "reshape":
            args = sizes(regroup(r, shape), [-1, -1, -2, 0, 2, 3, 5])
        case "expand" | "broadcast_to":
            grown = [r.choice([1, 2, 2, 3, 3, -1] * 3 + [0]) if s == 1 else r.choice([s, s, -1]) for s in shape]
            args = sizes(random_shape(r, r.choice([0, 0, 1, 1, 2]), (1, 2, 3)) + grown, [-1, 1, 2, 5])
        case "permute":
            args = sizes([i - rank * (r.random() < 0.3) for i in r.sample(range(rank), rank)], [0, -1, rank])
        case "transpose":
            args = [d, dim()]
        case "squeeze":
            args = r.choice([[], [d], [d], [[d, dim()]]])
        case "unsqueeze":
            args = [dim(1)]
        case "flatten":
            args = [d, dim()][: r.randint(0, 2)]
        case "narrow":
            start = r.randint(0, max(n - 1, 0) + 2 * wild)
            length = r.randint(-1, n + 1) if wild else r.randint(r.random() < 0.9, max(n - start, 1))
            args = [d, start - (n + 2 * wild) * (r.random() < 0.3), length]
        case "index":
            args = index_items(r, shape, wild)
        case "unfold":
            args = [d, r.randint(r.random() < 0.9, max(n, 1) + 2 * wild), r.randint(1 - wild, 3)]
        case "diagonal":
            args = r.choice([[], [r.randint(-2, 2)], [r.randint(-1, 1), d, dim()], [0, d, dim()]])
        case "as_strided":
            size = random_shape(r, r.randint(0, 3), empty=0.05)
            stride = [r.randint(-wild, 5) for _ in range(len(size) + (wild and r.random() < 0.2))]
            args = [size, stride] + [r.randint(-wild, 4)] * (t.numel() == 0 or r.random() < 0.6)
        case _:
            args = []
    return [name, *args]


def views_case(r: Random, torch: Any, so_far: list[Json]) -> Json | None:
    goal = (["free"] * 9 + ["view works"] * 3 + ["view fails"] + ["error"] * 2)[len(so_far) % 15]
    on_view = goal.startswith("view")
    base = random_shape(r, r.choice([0, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5]), (1, 1, 2, 2, 3, 3, 4, 5, 6), empty=0.07)
    case: Json = {"base": base, "ops": []}
    t, length = replay.chain(torch, case)[0], r.randint(1 + on_view, 5)
    for last in [False] * (length - 1) + [True]:
        if t.numel() > 120 or t.dim() > 6 or (last and on_view and t.is_contiguous()):
            return None
        name = "view" if last and on_view else r.choice(SCRAMBLERS if on_view and r.random() < 0.7 else VIEW_OPS)
        must_fail = last and goal in ("error", "view fails")
        for _ in range(6):
            op = view_op(r, name, t, wild=last and goal == "error")
            try:
                after = replay.apply(t, op)
            except (RuntimeError, IndexError, ValueError):
                after = None
            if (after is None) == must_fail:
                break
        else:
            return None
        case["ops"].append(op)
        t = after
    if t is not None and (t.numel() > 96 or t.dim() > 6 or (t.numel() <= 1 and r.random() < 0.6)):
        return None
    done = outcome(replay.run_views, torch, case)
    if done and goal == "error":  # ration each message, so that the rare ones appear too
        message = wording(done)
        quota = 20 if "invalid for input" in message else 7
        if sum("error" in c and wording(c) == message for c in so_far) >= quota:
            return None
    return done
