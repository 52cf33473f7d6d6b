"""Toy graphs that branch: variables that add and multiply, and bare nodes that keep only the wiring."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tensorkata.backward import backward_order


class Variable:
    """`data` is a number or a NumPy array. With `inputs`, a variable is also a node."""

    def __init__(self, data: Any, name: str = "?") -> None:
        self.data = data
        self.name = name
        self.grad: Any = None
        self.creator: Function | None = None

    @property
    def inputs(self) -> tuple["Variable", ...]:
        return () if self.creator is None else self.creator.inputs

    def __add__(self, other: "Variable") -> "Variable":
        return Add(self, other).output

    def __mul__(self, other: "Variable") -> "Variable":
        return Mul(self, other).output

    def __neg__(self) -> "Variable":
        return Negate(self).output

    def __repr__(self) -> str:
        return self.name


class Function:
    """One call. `backward(gy)` returns a tuple with one share of the gradient for each of `inputs`."""

    def __init__(self, *inputs: Variable) -> None:
        for x in inputs:
            if not isinstance(x, Variable):
                raise TypeError(f"expected a Variable, but got {x!r}")
        self.inputs = inputs
        self.output = Variable(self.forward(*(x.data for x in inputs)), type(self).__name__.lower())
        self.output.creator = self

    def forward(self, *data: Any) -> Any:
        raise NotImplementedError

    def backward(self, gy: Any) -> tuple[Any, ...]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(x.name for x in self.inputs)})"


class Add(Function):
    def forward(self, *data: Any) -> Any:
        return data[0] + data[1]

    def backward(self, gy: Any) -> tuple[Any, ...]:
        return gy, gy


class Mul(Function):
    def forward(self, *data: Any) -> Any:
        return data[0] * data[1]

    def backward(self, gy: Any) -> tuple[Any, ...]:
        left, right = self.inputs
        return gy * right.data, gy * left.data


class Negate(Function):
    def forward(self, *data: Any) -> Any:
        return -data[0]

    def backward(self, gy: Any) -> tuple[Any, ...]:
        return (-gy,)


def compute(program: str, grad: Any = 1.0, **leaves: Any) -> Variable:
    """Run assignments such as `"a = x * x; y = a + x"`, and return the last variable with its `.grad` set."""
    named = {name: Variable(data) for name, data in leaves.items()}
    exec(program, {}, named)
    for name, variable in named.items():
        variable.name = name
    *_, y = named.values()
    y.grad = grad
    return y


def grads(y: Variable) -> dict[str, Any]:
    """The `.grad` of every variable behind `y`, by name."""
    return {variable.name: variable.grad for variable in backward_order(y)}


def with_grads(y: Variable, /, **given: Any) -> Variable:
    """`y`, after setting the `.grad` of the named variables behind it."""
    named = {variable.name: variable for variable in backward_order(y)}
    for name, grad in given.items():
        named[name].grad = grad
    return y


@dataclass(frozen=True, eq=False, repr=False)
class Node:
    """Hashes by identity, and prints without its inputs, so that a deep graph is safe to show."""

    name: str
    inputs: tuple["Node", ...] = ()

    def __post_init__(self) -> None:
        # Freeing a node frees its inputs by recursion, and a browser's stack is too small for a deep graph.
        # A node that refers to itself is left to the garbage collector, which frees them in a loop.
        if sys.platform == "emscripten":
            object.__setattr__(self, "_itself", self)

    def __repr__(self) -> str:
        return self.name


def _wire(inputs: Mapping[str, Sequence[str]]) -> Node:
    """`inputs` lists each node after those that it uses, and the root last."""
    nodes: dict[str, Node] = {}
    for name, sources in inputs.items():
        if name in nodes:
            raise ValueError(f"{name} is used before it is defined")
        nodes.update({source: Node(source) for source in sources if source not in nodes})
        nodes[name] = Node(name, tuple([nodes[source] for source in sources]))
    return nodes[name]


def graph(**inputs: str) -> Node:
    """`graph(a="x", y="a x")` is the node `y` of a program that makes `a` from `x`, then `y` from `a` and `x`."""
    return _wire({name: sources.split() for name, sources in inputs.items()})


def line(length: int) -> Node:
    """A chain of `length` steps."""
    node = Node("x0")
    for step in range(1, length + 1):
        node = Node(f"x{step}", (node,))
    return node


def diamonds(count: int) -> Node:
    """`count` diamonds, each on top of the last: 3 * count + 1 nodes, and 2 ** count paths."""
    node = Node("x0")
    for step in range(1, count + 1):
        node = Node(f"x{step}", (Node(f"a{step}", (node,)), Node(f"b{step}", (node,))))
    return node


def ladder(length: int) -> Node:
    """Each node uses the two before it, in alternating order, so that paths of many lengths meet at every node."""
    earlier = node = Node("x0")
    for step in range(1, length + 1):
        earlier, node = node, Node(f"x{step}", (earlier, node) if step % 2 else (node, earlier))
    return node
