"""Forward plus backward in tensorkata, PyTorch, HIPS autograd and DeZero, on one thread. Prints Markdown.

pip install torch==2.13.0 autograd dezero matplotlib
python benchmarks/library.py
"""

import os

# The math libraries read these when they are imported.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1", VECLIB_MAXIMUM_THREADS="1")

import argparse
import gc
import platform
import time
from collections.abc import Callable, Sequence
from importlib import import_module
from importlib.metadata import version
from typing import Any

import numpy as np
from library_workloads import WORKLOADS, Library, Loss, Workload

import tensorkata as tk

Step = Callable[[Any, Any], Any]

SHORTEST_TURN = 0.05  # seconds: a short workload repeats within a turn, so that it runs on a warm cache


def by_backward(make_leaf: Callable[[Any], Any], unwrap: Callable[[Any], Any]) -> Any:
    def gradients(loss: Loss, arrays: Sequence[Any]) -> list[Any]:
        leaves = [make_leaf(array) for array in arrays]
        loss(*leaves).backward()
        return [unwrap(leaf.grad) for leaf in leaves]

    return gradients


def torch_spelled(name: str, module: Any, scan: Callable[[Step, Any, Any], Any]) -> Library:
    return Library(
        name,
        constant=module.from_numpy,
        tanh=module.tanh,
        matmul=module.matmul,
        total=module.sum,
        sum_of_scan=lambda step, inputs, start: scan(step, inputs, start).sum(),
        gradients=by_backward(lambda array: module.from_numpy(array).requires_grad_(), lambda grad: grad.numpy()),
    )


def pytorch() -> Library:
    torch = import_module("torch")
    torch.set_num_threads(1)
    # PyTorch's fastest eager loop: unbind once, stack once.
    return torch_spelled("PyTorch", torch, lambda step, xs, start: torch.stack(tk.scan_list(step, xs.unbind(), start)))


def indexed_scan(total: Callable[[Any], Any]) -> Callable[[Step, Any, Any], Any]:
    """For the libraries that have no unbind."""
    return lambda step, xs, start: total(sum(tk.scan_list(step, [xs[i] for i in range(len(xs))], start)))


def hips_autograd() -> Library:
    autograd, anp = import_module("autograd"), import_module("autograd.numpy")
    return Library(
        "HIPS autograd",
        constant=np.asarray,
        tanh=anp.tanh,
        matmul=anp.dot,
        total=anp.sum,
        sum_of_scan=indexed_scan(anp.sum),
        gradients=lambda loss, arrays: autograd.grad(lambda leaves: loss(*leaves))(tuple(arrays)),
    )


def dezero() -> Library:
    vars(np)["int"] = int  # DeZero's release predates the removal of this alias
    module, functions = import_module("dezero"), import_module("dezero.functions")
    return Library(
        "DeZero",
        constant=module.Variable,
        tanh=functions.tanh,
        matmul=functions.matmul,
        total=functions.sum,
        sum_of_scan=indexed_scan(functions.sum),
        gradients=by_backward(module.Variable, lambda grad: grad.data),
    )


def timed(library: Library, workload: Workload) -> tuple[float, Sequence[Any]]:
    """CPU seconds, so that other programs count for little. The collector stays on; freeing the graph is included."""
    arrays, loss = workload
    gc.collect()
    start = time.process_time()
    gradients = library.gradients(loss, arrays)
    return time.process_time() - start, gradients


def best_times(libraries: list[Library], workloads: list[Workload], seconds: float) -> list[float]:
    """The libraries take turns until each has used its `seconds`. Their gradients must agree."""
    times: list[list[float]] = [[] for _ in libraries]
    _, expected = timed(libraries[0], workloads[0])
    while due := [at for at, spent in enumerate(times) if len(spent) < 2 or sum(spent) < seconds]:
        for at in due:
            turn_ends = sum(times[at]) + SHORTEST_TURN
            while sum(times[at]) < turn_ends:
                spent, gradients = timed(libraries[at], workloads[at])
                times[at].append(spent)
            for found, wanted in zip(gradients, expected, strict=True):
                np.testing.assert_allclose(found, wanted, atol=1e-3 * np.abs(wanted).max(), err_msg=libraries[at].name)
    return [min(spent) for spent in times]


def main() -> None:
    names = [workload.__name__ for workload in WORKLOADS]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", nargs="+", choices=names, default=names, help="the workloads to run")
    parser.add_argument("--seconds", type=float, default=2.5, help="CPU time for each library on each workload")
    options = parser.parse_args()

    libraries = [torch_spelled("tensorkata", tk, tk.scan), pytorch(), hips_autograd(), dezero()]
    gc.freeze()  # the collector should not charge one library for walking the modules that another imported
    print(f"| workload | {' | '.join(library.name for library in libraries)} | ratio to best peer |")
    print("|---|" + "--:|" * (len(libraries) + 1))
    for make in WORKLOADS:
        if make.__name__ in options.only:
            times = best_times(libraries, [make(library) for library in libraries], options.seconds)
            cells = " | ".join(f"{seconds * 1000:,.1f} ms" for seconds in times)
            print(f"| {make.__name__} | {cells} | {times[0] / min(times[1:]):.2f} |", flush=True)
    versions = ", ".join(f"{name} {version(name)}" for name in ("numpy", "torch", "autograd", "dezero"))
    print(f"\nPython {platform.python_version()}, {versions}.")


if __name__ == "__main__":
    main()
