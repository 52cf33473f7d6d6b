from collections.abc import Callable
from typing import Any

import tensorkata as tk
from tensorkata_course.explorers.drawing import Box, Drawing, cell_width, tint
from tensorkata_grader import Facts

Answer = Callable[..., Any]
Steps = list[tuple[str, ...]]


def leaf(values: Any, grad: Any = None) -> tk.Tensor:
    tensor = tk.tensor(values, requires_grad=True)
    tensor.grad = None if grad is None else tk.tensor(grad)
    return tensor


def try_rule(answer: Answer, x: tk.Tensor) -> Facts:
    """Writing to a tensor shows whether the rule reads it."""
    given = x.clone()
    result = answer(given)
    is_pair = isinstance(result, tuple | list) and len(result) == 2 and callable(result[1])
    form = Facts({"len(result) == 2 and callable(result[1])": is_pair})
    if not is_pair:
        return form
    y, rule = result
    is_tensor = isinstance(rule(tk.ones_like(x)), tk.Tensor)
    form["isinstance(rule(tk.ones_like(x)), tk.Tensor)"] = is_tensor
    if not is_tensor:
        return form
    facts = Facts({"y": y.tolist(), "x": given.tolist()})
    grad = tk.ones_like(x)
    facts["rule(tk.ones_like(x))"] = rule(grad).tolist()
    facts["grad = tk.ones_like(x); rule(grad); grad"] = grad.tolist()
    facts["rule(x)"] = rule(x.clone()).tolist()
    given.zero_()
    facts["x.zero_(); rule(tk.ones_like(x))"] = rule(tk.ones_like(x)).tolist()
    y.fill_(0.5)
    facts["y.fill_(0.5); rule(tk.ones_like(x))"] = rule(tk.ones_like(x)).tolist()
    return Facts(facts | form)


def try_backward(answer: Answer, w: tk.Tensor, xs: tk.Tensor) -> Facts:
    result = answer(w, xs)
    form = Facts({"isinstance(result, tk.Tensor)": isinstance(result, tk.Tensor)})
    if not isinstance(result, tk.Tensor):
        return form
    facts = Facts({"result": result.detach().numpy()})
    try:
        result.sum().backward()
        facts["result.sum().backward()"] = None
    except RuntimeError as error:
        facts["result.sum().backward()"] = "RuntimeError: " + str(error).partition(":")[0]
    return Facts(facts | {"w.grad": w.grad, "xs.grad": xs.grad} | form)


def try_step(answer: Answer, weights: list[tk.Tensor], rate: float) -> Facts:
    """The caller's own tensors are looked at, whatever has become of the list."""
    with tk.enable_grad():
        answer(list(weights), rate)
    facts = Facts()
    for at, w in enumerate(weights):
        name = f"weights[{at}]"
        facts[name] = w.tolist()
        facts[f"{name}.is_leaf and {name}.requires_grad"] = w.is_leaf and w.requires_grad
        facts[f"{name}.grad is None or not {name}.grad.any()"] = _is_cleared(w)
    return facts


def _is_cleared(w: tk.Tensor) -> bool | str:
    grad = getattr(w, "grad", None)  # `del w.grad` clears it too, in PyTorch
    if grad is not None and not isinstance(grad, tk.Tensor):
        return "AttributeError"
    return grad is None or not any(grad.flatten().tolist())


def try_training(answer: Answer, w: tk.Tensor, xs: tk.Tensor, ys: tk.Tensor, rate: float, steps: int) -> Facts:
    with tk.enable_grad():
        result = answer(w, xs, ys, rate, steps)
    are_tensors = all(isinstance(t, tk.Tensor) for t in result)
    form = Facts({"all(isinstance(t, tk.Tensor) for t in result)": are_tensors})
    if not are_tensors:
        return form
    facts = Facts({"result": [t.tolist() for t in result], "w": w.tolist()})
    facts["w.is_leaf and w.requires_grad"] = w.is_leaf and w.requires_grad
    facts["any(t.requires_grad for t in result)"] = any(t.requires_grad for t in result)
    facts["any(t.data_ptr() == w.data_ptr() for t in result)"] = any(t.data_ptr() == w.data_ptr() for t in result)
    return Facts(facts | form)


def weights_unmoved(outcome: Any, weights: list[tk.Tensor], rate: float) -> bool:
    has_step = any(w.grad is not None and any(w.grad.flatten().tolist()) for w in weights)
    return has_step and all(outcome.value[f"weights[{at}]"] == w.tolist() for at, w in enumerate(weights))


def name_used_again(outcome: Any, steps: Steps) -> bool:
    given = [name for kind, name, *_source in steps if kind not in ("write", "save")]
    return len(set(given)) < len(given)


def leaf_replaced(outcome: Any, w: tk.Tensor, xs: tk.Tensor, ys: tk.Tensor, rate: float, steps: int) -> bool:
    """One step leaves the caller's `w` as it was, and a second meets a `.grad` of `None`."""
    if steps == 1:
        return bool(outcome.value["w"] == w.tolist())
    return outcome.error == "TypeError" and "NoneType" in outcome.message


def draw_steps(expected: Any, actual: Any, steps: Steps) -> Drawing:
    """A column for each storage. The steps are run on tensors, whose one element counts the writes."""
    code = {"new": "{} = tk.zeros(1)", "view": "{} = {}[:]", "clone": "{} = {}.clone()", "write": "{} += 1"}
    lines = [code.get(kind, "save({})").format(*names) for kind, *names in steps]
    left, drawing = cell_width(lines), Drawing()
    tensors: dict[str, tk.Tensor] = {}
    columns: dict[int, tk.Tensor] = {}
    for at, (kind, name, *source) in enumerate(steps):
        if kind == "write":
            tensors[name] += 1
        elif kind != "save":
            tensors[name] = tensors[source[0]][:] if kind == "view" else tk.zeros(1)
        columns.setdefault(tensors[name].data_ptr(), tensors[name])
        column = list(columns).index(tensors[name].data_ptr())
        style = tint(column) + {"write": " shared", "save": " round"}.get(kind, "")
        drawing.text(0, 28 * at + 17, lines[at], "mono")
        drawing.cell(left + 60 * column, 28 * at, 56, Box(f"{name} v{int(tensors[name].item())}", style), 24)
    return drawing
