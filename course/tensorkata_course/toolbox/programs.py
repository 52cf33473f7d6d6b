"""Random programs for the `Tensor` class of lesson 17, which mean the same to tensorkata and to PyTorch."""

from dataclasses import dataclass
from math import prod
from random import Random
from typing import Any

from tensorkata.broadcasting import broadcast_shapes
from tensorkata.layout import Shape

OPERATIONS = ("+", "-", "*", "number", "neg", "transpose", "sum")


@dataclass(frozen=True)
class Program:
    """`leaves` are made from numbers. Each of `results` is computed from earlier names, and the last is `y`."""

    source: str
    leaves: tuple[str, ...]
    results: tuple[str, ...]


def tensor_source(random: Random, shape: Shape) -> str:
    values = [random.choice((-3.0, -2.0, -1.0, 0.5, 2.0, 3.0, 4.0, 5.0)) for _ in range(prod(shape))]
    return f"Tensor({values}, {shape})"


def stretchable_to(random: Random, shape: Shape) -> Shape:
    return tuple(size if random.random() < 0.65 else 1 for size in shape[random.choice((0, 0, 1, 2)) :])


def random_program(random: Random, length: int) -> Program:
    largest = tuple(random.choice((2, 2, 3)) for _ in range(random.randint(1, min(length + 1, 3))))
    shapes = {name: stretchable_to(random, largest) for name in "abc"[: min(length + 1, 3)]}
    leaves = {name: f"{name} = {tensor_source(random, shape)}" for name, shape in shapes.items()}
    results, lines, used = [*(f"t{number}" for number in range(1, length)), "y"], [], set[str]()
    for name in results:
        expression, shapes[name], operands = _operation(random, shapes)
        lines.append(f"{name} = {expression}")
        used.update(operands)
    kept = tuple(name for name in leaves if name in used)
    return Program("\n".join([*map(leaves.__getitem__, kept), *lines, "y.backward()"]), kept, tuple(results))


def _operation(random: Random, shapes: dict[str, Shape]) -> tuple[str, Shape, list[str]]:
    """It takes the newest tensor, so that every result leads to `y`."""
    name, shape = next(reversed(shapes.items()))
    kind = random.choice((*OPERATIONS, "+", "-", "*"))
    if kind == "transpose" and len(shape) > 1:
        first, second = random.sample(range(len(shape)), 2)
        sizes = list(shape)
        sizes[first], sizes[second] = sizes[second], sizes[first]
        return f"{name}.transpose({first}, {second})", tuple(sizes), [name]
    if kind in ("sum", "neg"):
        return (f"{name}.sum()", (), [name]) if kind == "sum" else (f"-{name}", shape, [name])
    if kind in ("number", "transpose"):
        left, right = random.sample([name, random.choice(("2", "3", "0.5"))], 2)
        return f"{left} {random.choice('+-*')} {right}", shape, [name]
    other = random.choice([other for other in shapes if _broadcast(shape, shapes[other])])
    left, right = random.sample([name, other], 2)
    return f"{left} {kind} {right}", broadcast_shapes(shape, shapes[other]), [name, other]


def _broadcast(first: Shape, second: Shape) -> bool:
    return all(a == b or 1 in (a, b) for a, b in zip(first[::-1], second[::-1], strict=False))


def results_in(library: Any, program: Program) -> dict[str, Any]:
    """What tensorkata or PyTorch makes of `program`, by the expressions that ask the learner's class for the same."""

    def leaf(values: list[float], shape: Shape) -> Any:
        return library.tensor(values, dtype=library.float64).reshape(shape).requires_grad_()

    names: dict[str, Any] = {"Tensor": leaf}
    exec(program.source.replace("y.backward()", "y.sum().backward()"), names)
    tensors = {name: names[name] for name in program.results}
    tensors |= {f"{name}.grad": names[name].grad for name in program.leaves}
    found: dict[str, Any] = {}
    for name, tensor in tensors.items():
        found |= {f"{name}.shape": tuple(tensor.shape), f"{name}.values()": tensor.flatten().tolist()}
    return found
