"""Random calls of scan and map_fn."""

from __future__ import annotations

import json
from random import Random
from typing import Any

import replay
from cases import literal, outcome, random_shape
from replay import Json


def run_tensorflow(tf: Any, case: Json) -> Json:
    def describe(t: Any) -> Json:
        return {"shape": list(t.shape), "dtype": t.dtype.name, "values": t.numpy().ravel().tolist()}

    inputs = replay.scan_inputs(case, lambda spec: tf.constant(spec["values"], spec["dtype"], spec["shape"]))
    with tf.GradientTape() as tape:
        tape.watch([t for t in replay.leaves_of(inputs) if t.dtype.is_floating])
        out = replay.call_scan(tf, case, inputs, tf.tanh, tf.reduce_sum, tf.stack)
        loss = replay.sum_of_squares(replay.leaves_of(out), tf.reduce_sum)
    result = {"output": replay.encode(out, describe)}
    if case.get("gradients"):
        grads = tape.gradient(loss, inputs, unconnected_gradients="zero")
        result["grads"] = {key: replay.encode(tree, describe) for key, tree in grads.items()}
    return result


def scan_case(r: Random, tf: Any, so_far: list[Json]) -> Json | None:
    i = len(so_far)
    scans = [
        "sum",
        "product",
        "horner",
        "dot",
        "dot",
        "forget",
        "pairwise",
        "fibonacci",
        "affine",
        "moments",
        "nested",
        "rnn",
        "rnn",
    ]
    maps = [
        "square",
        "square",
        "total",
        "total",
        "swap",
        "swap",
        "rescale",
        "rescale",
        "dense",
        "dense",
        "times",
        "twice",
    ]
    fn = "map_fn" if i % 4 == 3 else "scan"
    fault = ["structure", "length", "shape"][i % 3] if i % 5 == 0 else None
    step = r.choice(maps if fn == "map_fn" else scans + ["collapse"] * 2 * (fault == "shape"))
    dtype = "float64" if step in ("rnn", "dense") or r.random() < 0.65 else "int64"
    n = r.choice([0, 1, 1, 2, 2, 3, 3, 3, 4, 4, 5, 6])
    item = carry = random_shape(r, r.choice([0, 0, 1, 1, 2]), (1, 2, 2, 3))
    case: Json = {"fn": fn, "step": step}
    if step in ("rnn", "dense"):
        batch, width, hidden = r.randint(1, 2), r.randint(1, 3), r.randint(1, 3)
        item, carry = [batch, width], [batch, hidden]
        sizes = {"u": [width, hidden]} | ({"w": [hidden, hidden]} if step == "rnn" else {})
        case["params"] = {"dict": {key: literal(r, size, dtype) for key, size in sizes.items()}}
    elif fault == "shape" or r.random() < 0.1:
        carry = r.choice([[], [1] * len(item), [2, *item], [1, *item]])

    def elem(length: int = n) -> Json:
        return literal(r, [length, *item], dtype)

    def state() -> Json:
        return literal(r, carry, dtype)

    other = r.choice([n + 1, abs(n - 1)]) if fault == "length" else n
    if step in ("dot", "forget", "pairwise", "swap", "times"):
        case["elems"] = {r.choice(["tuple"] * 4 + ["list"]): [elem(), elem(other)]}
    elif step in ("affine", "rescale"):
        case["elems"] = {"dict": dict(r.sample([("gain", elem()), ("bias", elem(other))], 2))}
    else:
        case["elems"] = literal(r, [], dtype) if fn == "map_fn" and fault == "shape" else elem()
    if fn == "scan":
        case["reverse"] = r.random() < 0.35
        pair, broken = [state(), state()], fault == "structure"
        if step in ("fibonacci", "pairwise"):
            initializer = r.choice([{"list": pair}, {"tuple": [*pair, state()]}]) if broken else {"tuple": pair}
        elif step == "moments":
            initializer = {"dict": {"s2": pair[0], "s1": pair[1]} | ({"s3": state()} if broken else {})}
        elif step == "nested":
            initializer = {"list" if broken else "tuple": [pair[0], {"dict": {"lag": pair[1]}}]}
        else:
            initializer = pair[0]
        optional = {"sum": 0.5, "product": 0.5, "horner": 0.5, "pairwise": 0.5, "collapse": 0.3}
        if r.random() >= optional.get(step, (0.9 if broken else 0.2) * (step in ("dot", "forget"))):
            case["initializer"] = initializer
    if dtype == "float64" and n and not fault:
        case["gradients"] = True
    done = outcome(run_tensorflow, tf, case)
    if done and "error" in done:
        done.pop("gradients", None)
    if not done or (fault and "error" not in done) or len(json.dumps(done)) > 2600:
        return None
    return done
