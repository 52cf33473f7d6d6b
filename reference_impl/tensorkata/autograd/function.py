"""Operations of your own: write `forward` and `backward`, and call `apply`."""

from collections.abc import Callable, Container
from typing import Any

from ..broadcasting import sum_to_shape
from ..core import Tensor
from ..creation import zeros
from ..graph import FREED, Node, attached, mode, node_of
from ..ops.joining import PartNode
from ..storage import clock
from .grad_mode import no_grad


class Context:
    """What `forward` leaves for `backward`. Tensors go through `save_for_backward`; the rest can be attributes."""

    def __init__(self, needs_input_grad: tuple[bool, ...]) -> None:
        self.needs_input_grad = needs_input_grad
        self._saved: tuple[Any, ...] = ()
        self._restore: Callable[[], tuple[Any, ...]] | None = None

    def save_for_backward(self, *tensors: Tensor | None) -> None:
        for position, tensor in enumerate(tensors):
            if tensor is not None and not isinstance(tensor, Tensor):
                raise TypeError(
                    f"save_for_backward can only save variables, but argument {position} "
                    f"is of type {type(tensor).__name__}"
                )
        self._saved = tensors

    @property
    def saved_tensors(self) -> tuple[Any, ...]:
        if self._restore is None:
            raise RuntimeError("saved_tensors can only be read in backward")
        return self._restore()


class Function:
    """Subclass this with static methods `forward(ctx, *inputs)` and `backward(ctx, *grads)`, as in PyTorch."""

    @staticmethod
    def forward(ctx: Any, *args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError("You must implement the forward function for custom autograd.Function.")

    @staticmethod
    def backward(ctx: Any, *args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError("You must implement the backward method for your custom autograd.Function.")

    @classmethod
    def apply(cls, *arguments: Any) -> Any:
        context = Context(tuple(isinstance(value, Tensor) and value.requires_grad for value in arguments))
        started = clock.writes
        with no_grad():
            returned = cls.forward(context, *arguments)
        if not (mode.recording and any(context.needs_input_grad)):
            return returned
        results = returned if isinstance(returned, tuple) else (returned,)
        node = FunctionNode(cls, context, arguments, results)
        input_storages = [value.storage() for value in arguments if isinstance(value, Tensor)]
        if any(arguments[i].storage().last_write > started for i in node.sources):
            raise RuntimeError(
                f"{cls.__name__}.forward wrote to an input that requires grad. Write to a clone() of it."
            )
        outputs = list(results)
        for position in node.result_types:
            result = results[position].detach()
            # An input handed back is copied, or a write to the result would change it without the graph knowing.
            outputs[position] = node.attach(result.clone() if result.storage() in input_storages else result, position)
        return tuple(outputs) if isinstance(returned, tuple) else outputs[0]


class FunctionNode(Node):
    """Calls the user's `backward` once for all inputs, and checks what comes back."""

    def __init__(
        self, function: type[Function], context: Context, arguments: tuple[Any, ...], results: tuple[Any, ...]
    ) -> None:
        self.function, self.context, self.result_count = function, context, len(results)
        self.input_types = {i: arguments[i].dtype for i, needed in enumerate(context.needs_input_grad) if needed}
        self.result_types = {
            i: (result.shape, result.dtype)
            for i, result in enumerate(results)
            if isinstance(result, Tensor) and result.dtype.is_floating_point
        }
        own_results = {id(results[i]): i for i in self.result_types if id(results[i]) not in map(id, arguments)}
        # Each saved tensor, with its position if it is one of the results.
        self.saved: list[Any] | None = [(tensor, own_results.get(id(tensor))) for tensor in context._saved]
        context._saved = ()
        self.sources = {i: node for i in self.input_types if (node := node_of(arguments[i]))}
        super().__init__(function.__name__, results[0].shape if 0 in self.result_types else (), self.sources.values())

    def attach(self, result: Tensor, position: int) -> Tensor:
        return attached(result, self if self.result_count == 1 else PartNode(self, position, result.shape))

    def saved_tensors(self) -> tuple[Any, ...]:
        if self.saved is None:
            raise RuntimeError(FREED)
        self.refuse_overwritten(tensor for tensor, _ in self.saved if tensor is not None)
        return tuple(tensor if i is None else self.attach(tensor, i) for tensor, i in self.saved)

    def backward(self, grad: Any, needed: Container[Node], retain_graph: bool) -> list[tuple[Node, Any]]:
        if not any(source in needed for source in self.inputs):
            return []
        arrived = {0: grad} if self.result_count == 1 else grad
        grads: list[Tensor | None] = [None] * self.result_count
        for i, (shape, dtype) in self.result_types.items():
            # A copy, because the same gradient may be on its way to other nodes, and `backward` may write to it.
            grads[i] = arrived[i].clone() if i in arrived else zeros(shape, dtype=dtype)
        self.context._restore = self.saved_tensors
        try:
            returned = self.function.backward(self.context, *grads)
        finally:
            self.context._restore = None  # node -> context -> node would be a cycle
        if self.saved and not retain_graph:
            self.saved = None

        shares = returned if isinstance(returned, tuple) else (returned,)
        expected = len(self.context.needs_input_grad)
        if len(shares) < expected or any(share is not None for share in shares[expected:]):
            raise RuntimeError(
                f"function {self.name}Backward returned an incorrect number of gradients "
                f"(expected {expected}, got {len(shares)})"
            )
        return [(node, self.checked_share(shares[i], i)) for i, node in self.sources.items() if node in needed]

    def checked_share(self, share: object, position: int) -> Tensor:
        """A returned gradient in the shape and type of its input. It is a copy, since it may end up as a `.grad`."""
        shape, dtype = self.sources[position].shape, self.input_types[position]
        if share is None:
            return zeros(shape, dtype=dtype)
        if not isinstance(share, Tensor):
            raise TypeError(f"expected Variable or None (got {type(share).__name__})")
        try:
            return sum_to_shape(share, shape).to(dtype).clone()
        except ValueError:
            raise RuntimeError(
                f"Function {self.name}Backward returned an invalid gradient at index {position} - "
                f"got {list(share.shape)} but expected shape compatible with {list(shape)}"
            ) from None
