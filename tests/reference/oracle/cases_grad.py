"""Random graphs, with their gradients."""

from __future__ import annotations

import math
from random import Random
from typing import Any

import replay
from cases import literal, outcome, random_shape
from cases_broadcast import related_shapes
from cases_views import VIEW_OPS, view_op
from replay import Json

UNARY = ["neg", "exp", "log", "tanh", "sin", "cos", "sigmoid", "relu"]


def grad_node(r: Random, values: list) -> list:
    def pick() -> int:
        return r.randrange(len(values))

    a = len(values) - 1 if r.random() < 0.7 else pick()
    t = values[a]
    kind = r.choice(["binary"] * 6 + ["unary"] * 4 + ["view"] * 4 + ["matmul"] * 5 + ["join", "reduce"] * 2 + ["pow"])
    if kind == "binary":
        other = {"scalar": r.choice([2, -3, 0.5, 1.5])} if r.random() < 0.15 else pick()
        return [r.choice(list(replay.ARITHMETIC)), r.sample([a, other], 2)]
    if kind == "unary":
        return [r.choice(UNARY), [a]]
    if kind == "pow":
        return ["pow", [a, {"scalar": r.choice([2, 2, 3, -1, -2, 0.5, 1.5, 1, 0])}]]
    if kind == "matmul":
        return ["matmul", r.sample([a, pick()], 2)]
    if kind == "join":
        refs = [a, *(pick() for _ in range(r.randint(1, 2)))]
        return [r.choice(["stack", "cat"]), r.sample(refs, len(refs)), r.randint(-t.dim() - 1, t.dim())]
    if kind == "reduce":
        dims = [r.randint(-t.dim(), max(t.dim() - 1, 0)) for _ in range(2)]
        return [r.choice(["sum", "mean"]), [a], r.choice([dims[0], dims[0], dims]), r.random() < 0.5]
    name, *args = view_op(r, r.choice(VIEW_OPS), t)
    return [name, [a], *args]


def portable(node: list, nodes: list, values: list) -> bool:
    """False if the node would depend on the memory layout that PyTorch chose for a computed tensor."""
    if node[0] not in ("view", "as_strided"):
        return True
    t = values[node[1][0]]
    whole = t.is_contiguous() and t.untyped_storage().nbytes() == 8 * t.numel()
    computed = [v for n, v in zip(nodes[::-1], values[::-1], strict=False) if n[0] not in VIEW_OPS]
    return all(v.is_contiguous() for v in computed) and (node[0] == "view" or whole)


def prune(leaves: list[Json], nodes: list[list]) -> Json:
    """Keep only what the last node depends on."""
    live = {len(leaves) + len(nodes) - 1}
    for at, node in reversed(list(enumerate(nodes, len(leaves)))):
        if at in live:
            live.update(ref for ref in node[1] if isinstance(ref, int))
    number = {old: new for new, old in enumerate(sorted(live))}
    return {
        "leaves": [leaf for at, leaf in enumerate(leaves) if at in live],
        "nodes": [
            [name, [number[ref] if isinstance(ref, int) else ref for ref in refs], *args]
            for at, (name, refs, *args) in enumerate(nodes, len(leaves))
            if at in live
        ],
    }


def grad_case(r: Random, torch: Any, so_far: list[Json]) -> Json | None:
    i = len(so_far)
    shapes = related_shapes(r, r.randint(1, 3), clash=False)
    if i % 4 == 0:  # operands made for matmul: vectors, matrices, batches that broadcast
        n, k, p = random_shape(r, 3, (1, 2, 2, 3, 3))
        batches = [[], [], [1], [2], [2], [2, 1], [3, 1]]
        shapes = [[k] if r.random() < 0.25 else r.choice(batches) + core for core in ([n, k], [k, p])]
    if not all(0 < math.prod(shape) <= 18 for shape in shapes):
        return None
    leaves = [literal(r, s, "float64", r.choice([-2, -2, 0.3])) | {"requires_grad": r.random() < 0.9} for s in shapes]
    values, nodes = [replay.build(torch, leaf) for leaf in leaves], []
    size = 2 + i % 11
    for _ in range(200):
        if len(nodes) > 30 or (nodes and len(prune(leaves, nodes)["nodes"]) >= size - 1):
            break
        node = ["matmul", [0, 1]] if i % 4 == 0 and not nodes else grad_node(r, values)
        try:
            t = replay.evaluate(torch, values, node)
        except (RuntimeError, IndexError, ValueError):
            continue
        if 0 < t.numel() <= 48 and t.dim() <= 5 and t.abs().max() < 50 and portable(node, nodes, values):
            nodes.append(node)
            values.append(t)
    case = prune(leaves, [*nodes, [r.choice(["sum", "sum", "mean"]), [len(values) - 1]]])
    refs = [ref for node in case["nodes"] for ref in node[1] if isinstance(ref, int)]
    if len(case["nodes"]) != size or (size > 3 and len(refs) == len(set(refs))):
        return None
    if i % 4 == 0 and not any(node[0] == "matmul" for node in case["nodes"]):
        return None
    if i % 5 == 0:
        case["second_order"] = True
    done = outcome(replay.run_grad, torch, case)
    return done if done and "result" in done and well_conditioned(r, torch, case, done["result"]) else None


def well_conditioned(r: Random, torch: Any, case: Json, result: Json) -> bool:
    """Gradients are finite, modest and informative, and rounding-sized noise in the leaves does not move them."""
    grads = [g["values"] for g in result["grads"] + result.get("second", [])]
    if not all(all(abs(v) < 1e3 for v in g) and any(abs(v) > 1e-4 for v in g) for g in grads):
        return False
    if len(case["nodes"]) > 3 and len({round(v, 9) for g in grads for v in g}) == 1:
        return False
    for _ in range(4):
        noisy = [x | {"values": [v * (1 + r.uniform(-1e-12, 1e-12)) for v in x["values"]]} for x in case["leaves"]]
        if replay.difference(result, replay.run_grad(torch, case | {"leaves": noisy})):
            return False
    return True
