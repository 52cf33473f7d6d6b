from random import Random
from typing import Any

import tensorkata as tk
from tensorkata_course.explorers.drawing import Drawing, column
from tensorkata_course.skills import Problem, Skill, run
from tensorkata_course.toolbox.gradient_problems import floats, literal, sum_text, tables

# ---- recurrent_steps


def totals(own: list[float], slope: float) -> tk.Tensor:
    """The reverse scan: each state's own gradient, plus `slope` times the total of the next."""
    return tk.tensor(tk.scan_list(lambda later, grad: grad + slope * later, own, 0.0, reverse=True))


def recurrent_steps(random: Random, level: int) -> Problem | None:
    w, b = random.choice((-2.0, 2.0, 3.0, 0.5)), float(random.choice((-2, -1, 1, 2))) if level > 1 else 0.0
    start, steps = (
        float(random.choice((-4, -2, 2, 4, 6) if w == 0.5 else (-3, -2, -1, 1, 2, 3))),
        3 if level == 2 else 2,
    )
    xs = floats(random, (2 if level == 3 else 1, steps), (-4, -3, -2, -1, 1, 2, 3, 4, 5, 6))
    lines = [f"w = tk.tensor({w}, requires_grad=True)"]
    lines += [f"b = tk.tensor({b}, requires_grad=True)"] if b else []
    if level == 3:
        lines += [f"xs = {literal(xs)}", f"h, loss = {start}, 0.0", "for x in xs.t():", "    h = w * h + x + b"]
        lines += ["    loss = loss + h.sum()", "loss.backward()"]
    else:
        lines += [f"h = {start}", f"for x in {xs[0].tolist()}:", f"    h = w * h + x{' + b' if b else ''}"]
        lines += ["h.backward()"]
    states = [tk.full((len(xs),), start)]
    for x in xs.t():
        states.append(w * states[-1] + x + b)
    before, after = tk.stack(states[:-1], 1), tk.stack(states[1:], 1)
    if before.abs().max() > 12:
        return None
    own = [1.0] * steps if level == 3 else [0.0] * (steps - 1) + [1.0]
    total = totals(own, w)

    def answer(total: tk.Tensor, states: tk.Tensor = before, scale: float = 1.0) -> Any:
        grad_w = (total * states).sum() * scale
        return (grad_w, total.sum() * len(xs) * scale) if b else grad_w

    shares = {"w": total * before, "b": total.expand(xs.shape)} if b else {"w": total * before}
    return Problem(
        "\n".join([*lines, "answer = w.grad.item(), b.grad.item()" if b else "answer = w.grad"]),
        mistakes={
            "weight_not_summed": answer(total * (tk.arange(steps) == 0)),
            "nothing_carried": answer(totals(own, 0.0)),
            "carried_unscaled": answer(totals(own, 1.0)),
            "output_for_input": answer(total, after),
            "mean_for_sum": answer(total, scale=0.5) if level == 3 else None,
        },
        working=[f"{sum_text(each.flatten().tolist())}  # {name}.grad" for name, each in shares.items()],
        picture=lambda: tables(
            {"x[t]": xs, "h[t-1]": before, "h[t]": after, "G[t]": total.expand(xs.shape), "G[t] * h[t-1]": shares["w"]}
        ),
    )


# ---- descent_step

WHOLE_LENGTHS = {(1, 2, 2): 3, (0, 3, 4): 5, (2, 3, 6): 7}


def in_two_parts(tensor: tk.Tensor) -> str:
    return f'{{"a": {literal(tensor[:1])}, "b": {literal(tensor[1:])}}}'


def one_step(code: str) -> dict[str, tk.Tensor]:
    """What the step starts from and works out, with the parts of each dict joined. The new weights come last."""
    names = run(code).names
    found: dict[str, tk.Tensor] = {
        name: names["tk"].cat([*names[name].values()]) for name in ("weights", "grads", "velocity") if name in names
    }
    step = found["grads"]
    if "limit" in names:
        step = found["grads * min(1, limit / ‖grads‖)"] = step * min(1, names["limit"] / (step**2).sum().item() ** 0.5)
    if "momentum" in names:
        step = found["new_velocity"] = names["momentum"] * found["velocity"] + step
    return found | {"new_weights": found["weights"] - names["rate"] * step}


def step_drawing(code: str) -> Drawing:
    found = list(one_step(code).items())
    given = [pair for pair in found if pair[0] in ("weights", "grads", "velocity")]
    return column([tables(dict(given)), tables(dict(found[len(given) :]))])


def descent_step(random: Random, level: int) -> Problem | None:
    base, length = random.choice(list(WHOLE_LENGTHS.items()))
    short = tk.tensor([float(size * random.choice((-1, 1))) for size in random.sample(base, 3)])
    is_clipped = level > 1 and random.random() < 0.8
    factor = random.choice((2, 3)) if is_clipped else 1
    grads = short * factor if level > 1 else floats(random, (3,), (-6, -4, -2, 2, 4, 6))
    weights, velocity = floats(random, (3,)), floats(random, (3,), (-8, -4, 0, 4, 8))
    rate, momentum = random.choice((0.5, 0.5, 2.0)), random.choice((0.25, 0.5, 0.75)) if level != 2 else 0.0
    limit = float(length if is_clipped else 2 * length)
    lines = [f"weights = {in_two_parts(weights)}", f"grads = {in_two_parts(grads)}"]
    lines += [f"velocity = {in_two_parts(velocity)}", f"momentum = {momentum}"] if momentum else []
    code = "\n".join([*lines, *([f"limit = {limit}"] if level > 1 else []), f"rate = {rate}"])

    def moved(grad: tk.Tensor, rate: float = rate) -> tk.Tensor:
        return weights - rate * (momentum * velocity + grad)

    def shortened(part: tk.Tensor) -> tk.Tensor:
        return part * (limit / max(limit, (part**2).sum().item() ** 0.5))

    working = [f"({sum_text((grads**2).tolist())}) ** 0.5"] if level > 1 else []
    step = "grads[k]" + (f" / {factor}" if is_clipped else "")
    working += [f"[{step} for k in grads]"] if is_clipped else []
    step = f"(momentum * velocity[k] + {step})" if momentum else step
    working += [f"[{step[1:-1]} for k in grads]"] if momentum else []
    return Problem(
        code,
        solve=lambda: one_step(code)["new_weights"],
        mistakes={
            "uphill": moved(grads / factor, -rate),
            "old_velocity": weights - rate * velocity if momentum else None,
            "each_element": moved(grads.clamp(-limit, limit)) if is_clipped else None,
            "each_array": moved(tk.cat([shortened(grads[:1]), shortened(grads[1:])])) if is_clipped else None,
            "always_scales": moved(grads * limit / length) if level > 1 and not is_clipped else None,
        },
        working=[*working, f"[rate * {step} for k in grads]"],
        picture=lambda: step_drawing(code),
    )


SKILLS = [
    Skill(
        "recurrent_steps",
        recurrent_steps,
        section="a-learned-step",
        mistakes=["weight_not_summed", "nothing_carried", "carried_unscaled", "output_for_input", "mean_for_sum"],
        exercises=["add_digits", "rnn_step", "predict_column_layout", "run_network", "predict_forward_parts"],
        words=(),
    ),
    Skill(
        "descent_step",
        descent_step,
        section="learning",
        mistakes=["uphill", "old_velocity", "each_element", "each_array", "always_scales"],
        exercises=["mean_square_error", "descend", "clip_gradients"],
        form="question",
        words=(),
    ),
]
