"""Random calls that broadcast."""

from __future__ import annotations

import json
from random import Random
from typing import Any

import replay
from cases import literal, outcome, random_shape, wording
from replay import Json


def related_shapes(r: Random, count: int, clash: bool) -> list[list[int]]:
    full = random_shape(r, r.choice([1, 2, 2, 3, 3, 4]), (1, 2, 2, 3, 3, 4), empty=0.08)
    starts = [r.choice([0, r.randint(0, len(full))]) for _ in range(count)]
    shapes = [[1 if r.random() < 0.35 else n for n in full[start:]] for start in starts]
    for victim in r.choices(shapes, k=2 * clash):
        if victim:
            victim[r.randrange(len(victim))] = r.choice([0, 2, 3, 4, 5, 5])
    return shapes


def strided_input(r: Random, shape: list[int]) -> Json:
    roll = r.random()
    if roll < 0.2 and len(shape) > 1:
        return {"base": shape[::-1], "ops": [["permute", list(range(len(shape)))[::-1]]]}
    if roll < 0.4 and shape:
        return {"base": [*shape[:-1], 2 * shape[-1]], "ops": [["index", "...", [1, None, 2]]]}
    return {"base": shape}


def broadcast_case(r: Random, torch: Any, so_far: list[Json]) -> Json | None:
    i = len(so_far)
    fn = (["broadcast_shapes"] * 3 + ["broadcast_tensors"] * 5 + ["meshgrid", "atleast_1d"] + ["math"] * 10)[i % 20]
    fn = "meshgrid" if i % 40 == 0 else r.choice(list(replay.ARITHMETIC)) if fn == "math" else fn
    count = 2 if fn in replay.ARITHMETIC else r.choice([1, 2, 2, 3, 3, 4])
    shapes = related_shapes(r, count, clash=r.random() < 0.5)
    case: Json = {"fn": fn}
    if fn == "broadcast_shapes":
        case["args"] = shapes
    elif fn in replay.ARITHMETIC:
        case["args"] = [literal(r, [] if r.random() < 0.15 else s, r.choice(replay.DTYPES)) for s in shapes]
        if r.random() < 0.3:
            case["args"][r.randrange(2)] = {"scalar": r.choice([True, False, 0, 2, -3, 0.5, 2.0, -0.1])}
    else:
        if fn != "broadcast_tensors":
            ranks = [0, 1, 1, 1, 1] if fn == "meshgrid" else [0, 0, 1, 2]
            shapes = [random_shape(r, r.choice(ranks), empty=0.05) for _ in shapes]
        if fn == "meshgrid":
            case["kwargs"] = {"indexing": r.choice(["ij", "xy"] * 5 + ["yx"])}
        case["args"] = [strided_input(r, shape) for shape in shapes]
    done = outcome(replay.run_broadcast, torch, case)
    if not done or ("with a bool tensor" in wording(done) and r.random() < 0.6):
        return None
    return done if len(json.dumps(done)) < 1500 else None
