"""How long each explorer takes to open, and to answer a control with a finished page. Prints Markdown.

python benchmarks/explorers.py
"""

import json
import platform
import statistics
from collections.abc import Callable
from time import perf_counter
from typing import Any

import torch

import tensorkata as tk
from tensorkata_course import explore
from tensorkata_course.toolbox.chains import Exp, Square, chain
from tensorkata_course.toolbox.graphs import diamonds

REPEATS = 40


def recurrent_loss() -> tk.Tensor:
    w = tk.tensor(0.5, requires_grad=True)
    loss: tk.Tensor = tk.scan(lambda h, x: (w * h + x).tanh(), tk.arange(8.0), 0.0).sum()
    return loss


def network_explorer() -> Any:
    model = torch.nn.Sequential(torch.nn.Linear(784, 128), torch.nn.ReLU(), torch.nn.Linear(128, 10))
    loss = torch.nn.functional.cross_entropy(model(torch.ones(64, 784)), torch.zeros(64, dtype=torch.int64))
    return explore.backward(loss)


SMALL, LARGE = tk.arange(12).view(3, 4), torch.zeros(64, 3, 224, 224)
STEPS = [("step", step) for step in (1, 5, 9, 2000)]

# How to open each explorer, and the controls to use on it in turn.
CASES: dict[str, tuple[Callable[[], Any], list[tuple[str, Any]]]] = {
    "layout, 3 × 4": (lambda: explore.layout(SMALL), [("transpose", None), ("unfold", None), ("reset", None)]),
    "layout, PyTorch, 64 × 3 × 224 × 224": (lambda: explore.layout(LARGE), [("transpose", None), ("reset", None)]),
    "view, 4 × 3": (lambda: explore.view(SMALL.t(), 12), [("shape", "2, 2, 3"), ("shape", "12")]),
    "view, PyTorch, 64 × 3 × 224 × 224": (lambda: explore.view(LARGE.mT, -1), [("shape", "64, -1")]),
    "broadcast, to 4 × 5 × 6": (lambda: explore.broadcast((4, 1, 6), (5, 1)), [("backward", on) for on in (1, 0)]),
    "scan, 1,000 steps": (lambda: explore.scan(tk.add, tk.arange(1000)), [*STEPS, ("reverse", True)]),
    "scan_depth, 32": (lambda: explore.scan_depth(32), [*STEPS, ("length", "32")]),
    "backward, chain of 3": (lambda: explore.backward(chain(0.5, [Square, Exp, Square])), STEPS),
    "backward, scan of 8 steps": (lambda: explore.backward(recurrent_loss()), STEPS),
    "backward, PyTorch, 784 → 128 → 10 network": (network_explorer, STEPS),
    "backward, 118 nodes": (lambda: explore.backward(diamonds(39)), STEPS),
}


def milliseconds(work: Callable[..., Any], *arguments: Any) -> float:
    start = perf_counter()
    work(*arguments)
    return (perf_counter() - start) * 1000


def answer(explorer: Any, name: str, value: Any) -> None:
    explorer.act(name, value)
    json.dumps(explorer.page())


def main() -> None:
    print(f"Python {platform.python_version()}, {platform.machine()}. Milliseconds.\n")
    print("| explorer | opening | answer, median | answer, slowest control |\n|---|--:|--:|--:|")
    for title, (make, actions) in CASES.items():
        explorer = make()
        opening = statistics.median(milliseconds(lambda make: make()._repr_mimebundle_(), make) for _run in range(5))
        rounds = [[milliseconds(answer, explorer, *action) for action in actions] for _run in range(REPEATS)]
        by_control = [statistics.median(times) for times in zip(*rounds, strict=True)]
        print(f"| {title} | {opening:.0f} | {statistics.median(by_control):.1f} | {max(by_control):.1f} |")


if __name__ == "__main__":
    main()
