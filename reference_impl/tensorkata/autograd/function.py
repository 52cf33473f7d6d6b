"""Operations of your own: write `forward` and `backward`, and call `apply`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..broadcasting import sum_to_shape
from ..core import Tensor
from ..creation import zeros
from ..graph import FREED, Node, attached, mode, node_of
from ..ops.copies import clone, to
from ..ops.parts import PartNode
from ..storage import clock, detach, storage_of
from .grad_mode import no_grad

if TYPE_CHECKING:
    from collections.abc import Callable, Container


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
        borrowed = [storage_of(value) for value in arguments if isinstance(value, Tensor)]
        if any(
            getattr(value, "requires_grad", False) and storage_of(value).last_write > started for value in arguments
        ):
            raise RuntimeError(
                f"{cls.__name__}.forward wrote to an input that requires grad. Write to a clone() of it."
            )
        outputs = list(results)
        for position in node.result_types:
            result = detach(results[position])
            # An input handed back is copied, or a write to the result would change it behind the graph's back.
            outputs[position] = node.attach(clone(result) if storage_of(result) in borrowed else result, position)
        return tuple(outputs) if isinstance(returned, tuple) else outputs[0]


class FunctionNode(Node):
    """Calls the user's `backward` once for all inputs, and checks what comes back."""

    def __init__(
        self, function: type[Function], context: Context, arguments: tuple[Any, ...], results: tuple[Any, ...]
    ) -> None:
        self.function, self.context, self.result_count = function, context, len(results)
        self.input_types = {at: arguments[at].dtype for at, needed in enumerate(context.needs_input_grad) if needed}
        self.result_types = {
            at: (result.shape, result.dtype)
            for at, result in enumerate(results)
            if isinstance(result, Tensor) and result.dtype.is_floating_point
        }
        self.saved: tuple[Any, ...] | None = context._saved
        context._saved = ()
        own_results = {id(results[at]): at for at in self.result_types if all(results[at] is not a for a in arguments)}
        self.saved_results = [own_results.get(id(tensor)) for tensor in self.saved]
        inputs = [node for at in self.input_types if (node := node_of(arguments[at]))]
        super().__init__(function.__name__, self.result_types.get(0, ((),))[0], inputs, [])

    def attach(self, result: Tensor, position: int) -> Tensor:
        return attached(result, self if self.result_count == 1 else PartNode(self, position, result.shape))

    def saved_tensors(self) -> tuple[Any, ...]:
        if self.saved is None:
            raise RuntimeError(FREED)
        self.refuse_overwritten(tensor for tensor in self.saved if tensor is not None)
        pairs = zip(self.saved, self.saved_results, strict=True)
        return tuple(tensor if position is None else self.attach(tensor, position) for tensor, position in pairs)

    def backward(self, grad: Any, needed: Container[Node], retain_graph: bool) -> list[tuple[Node, Any]]:
        if not any(source in needed for source in self.inputs):
            return []
        arrived = {0: grad} if self.result_count == 1 else grad
        grads: list[Tensor | None] = [None] * self.result_count
        for at, (shape, dtype) in self.result_types.items():
            # A copy, because the same gradient may be on its way to other nodes, and `backward` may write to it.
            grads[at] = clone(arrived[at]) if at in arrived else zeros(shape, dtype=dtype)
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
        pairs = zip(self.inputs, self.input_types, strict=True)
        return [(source, self.fitted(shares[at], at, source)) for source, at in pairs if source in needed]

    def fitted(self, share: object, position: int, source: Node) -> Tensor:
        """A returned gradient in the shape and type of its input. It is a copy, since it may end up as a `.grad`."""
        if share is None:
            return zeros(source.shape, dtype=self.input_types[position])
        if not isinstance(share, Tensor):
            raise TypeError(f"expected Variable or None (got {type(share).__name__})")
        try:
            return clone(to(sum_to_shape(share, source.shape), self.input_types[position]))
        except ValueError:
            raise RuntimeError(
                f"Function {self.name}Backward returned an invalid gradient at index {position} - "
                f"got {list(share.shape)} but expected shape compatible with {list(source.shape)}"
            ) from None
