"""Errors about shapes that do not broadcast."""

from tensorkata_course.explaining.known_errors.entry import (
    JAX,
    KERAS,
    NUMPY,
    TF,
    TORCH,
    TORCH_TK,
    KnownError,
    Message,
    unrecorded,
)
from tensorkata_course.language import _

KEYED_WRITES = ("13_indexing", "reads-and-writes")


def broadcasting_errors() -> list[KnownError]:
    return [
        KnownError(
            "shapes-clash",
            "05_broadcasting",
            "the-rule",
            _(
                "Broadcasting lines shapes up from the right, and each pair of sizes must be equal or hold a 1. On "
                "one axis, yours differ and neither is 1."
            ),
            _(
                "Write the shapes one above the other, flush right. If the sizes that belong together share a column "
                "and differ, the fault is earlier. If they do not share one, `explain(a, b)` finds the changes that "
                "line them up."
            ),
            [
                Message(
                    TORCH_TK,
                    "The size of tensor a ({n:3}) must match¦ the size of tensor b ({m:2}) at non-singleton "
                    "dimension {axis:0}",
                ),
                Message(TORCH_TK, "Attempting to broadcast a dimension of length 2"),
                unrecorded(TORCH, "Shape mismatch: objects cannot be broadcast to a single shape"),
                Message(
                    NUMPY,
                    "operands could not be broadcast together with shapes¦ {a:(2,3)} {b:(2,)}¦ {c:(2,3)}",
                    "a + b",
                ),
                Message(
                    NUMPY,
                    "objects cannot be broadcast to a single shape¦. Mismatch is between arg 0 with shape {a:(3,)} "
                    "and arg 1 with shape {b:(2,)}",
                ),
                Message(
                    JAX, "Incompatible shapes for broadcasting¦: shapes=[{a:(2, 3)}, {b:(2,)}¦, {c:(2, 3)}", "a + b"
                ),
                Message(JAX, "got incompatible shapes for broadcasting¦: {a:(2, 3)}, {b:(3, 2)}¦, {c:(2, 3)}", "a + b"),
                Message(TF, "Incompatible shapes: {a:[2,3]} vs. {b:[2]}", "a + b"),
                Message(
                    TF,
                    "Dimensions must be equal, but are {n:3} and {m:2}¦ for … with input shapes: {a:[2,3]}, {b:[2]}.",
                    "a + b",
                ),
                Message(
                    TF,
                    "condition {a:[2,3]}, then {b:[2,3]}, and else {c:[2]} must be broadcastable",
                    "tf.where(a, b, c)",
                ),
                unrecorded(TF, "required broadcastable shapes"),
                Message(KERAS, "Inputs have incompatible shapes. Received shapes {a:(5,)} and {b:(9,)}"),
                unrecorded(
                    TORCH,
                    "inconsistent tensor size, expected r_ [3], t [3] and src [2] to have the same number of elements",
                ),
                unrecorded(TORCH, "sizes do not match at"),
                unrecorded(JAX, "Incompatible shapes for broadcasting: ({a:(2, 3)}, {b:(1, 2)})", "a + b"),
            ],
        ),
        KnownError(
            "cannot-stretch",
            "05_broadcasting",
            "stretching",
            _(
                "Expanding a tensor, or assigning it to a slice, can add axes on the left and stretch axes of size 1. "
                "It cannot change any other size, remove a later axis, or guess the size of a new one."
            ),
            _(
                "Write the tensor's shape under the one that it must fill, flush right. Each of its sizes must be 1 "
                "or the size above it, and it must have no axis to spare. `repeat` likewise needs a count for every "
                "axis."
            ),
            [
                Message(
                    TORCH_TK,
                    "The expanded size of the tensor ({m:4}) must match the existing size ({n:3})¦ at non-singleton "
                    "dimension {axis:1}¦.  Target sizes: {wanted:[2, 4]}.  Tensor sizes: {x:[3]}",
                    "x.expand(wanted)",
                ),
                Message(
                    TORCH_TK, "The expanded size of the tensor (-1) isn't allowed in a leading, non-existing dimension"
                ),
                Message(
                    TORCH_TK,
                    "the number of sizes provided (1) must be greater or equal to the number of dimensions in the "
                    "tensor",
                ),
                Message(
                    TORCH_TK,
                    "Number of dimensions of repeat dims can not be smaller than number of dimensions of tensor",
                ),
                Message(
                    NUMPY,
                    "operands could not be broadcast together with remapped shapes [original->remapped]: {x:(3,)} "
                    "and requested shape {wanted:(2,4)}",
                    "np.broadcast_to(x, wanted)",
                ),
                Message(NUMPY, "input operand has more dimensions than allowed by the axis remapping"),
                Message(
                    JAX,
                    "Incompatible types for broadcasting¦: input type={:float32}{x:[3]} and requested "
                    "type={:float32}{wanted:[3,4]}",
                    "jnp.broadcast_to(x, wanted)",
                ),
                unrecorded(
                    JAX,
                    "Incompatible shapes for broadcasting: {x:(3,)} and requested shape {wanted:(3, 4)}",
                    "jnp.broadcast_to(x, wanted)",
                ),
                Message(
                    JAX,
                    "Cannot broadcast to shape with fewer dimensions¦: arr_shape={x:(3, 1)} shape={wanted:(3,)}",
                    "jnp.broadcast_to(x, wanted)",
                ),
                Message(
                    TF, "Incompatible shapes: {x:[3]} vs. {wanted:[3,4]} [Op:BroadcastTo]", "tf.broadcast_to(x, wanted)"
                ),
                unrecorded(
                    TF,
                    "Unable to broadcast tensor of shape {x:[3]} to tensor of shape {wanted:[3,4]}",
                    "tf.broadcast_to(x, wanted)",
                ),
                unrecorded(
                    TF, "invalid shape to broadcast from {x:[3]} to {wanted:[3,4]}", "tf.broadcast_to(x, wanted)"
                ),
            ],
        ),
        KnownError(
            "does-not-fit",
            "05_broadcasting",
            "writes",
            _("An assignment fills a place whose shape is fixed. The value must have that shape, or stretch to it."),
            _(
                "Write the value's shape under that of the place, flush right. An axis of size 1 that is left over "
                "can be removed. If the sizes differ, the fault is earlier."
            ),
            [
                Message(
                    NUMPY,
                    "could not broadcast input array from shape {b:(2,)} into shape {place:(3,)}",
                    "place[...] = b",
                ),
                Message(
                    NUMPY,
                    "value array of shape {b:(2,1)} could not be broadcast to indexing result of shape {place:(2,)}",
                    "place[...] = b",
                    taught_in=KEYED_WRITES,
                ),
                Message(
                    NUMPY,
                    "NumPy boolean array indexing assignment cannot assign {n:5} input values to the {m:4} output "
                    "values",
                ),
                Message(NUMPY, "NumPy boolean array indexing assignment requires a 0 or 1-dimensional input"),
                Message(
                    TORCH_TK,
                    "value tensor of shape {b:[2, 1]} cannot be broadcast to indexing result of shape {place:[2]}",
                    "place[...] = b",
                    taught_in=KEYED_WRITES,
                ),
                unrecorded(NUMPY, "cannot copy sequence with size {n:5} to array axis with dimension {m:1}"),
                unrecorded(NUMPY, "array is not broadcastable to correct shape"),
                unrecorded(TORCH, "source tensor shape must match self tensor shape"),
            ],
        ),
        KnownError(
            "in-place-growth",
            "05_broadcasting",
            "writes",
            _(
                "An in-place operation such as `a += b` writes into the memory of `a`, which cannot grow. The "
                "broadcast result is larger than `a`."
            ),
            _(
                "Write `a = a + b` only if you want the larger result. If you do not, compare the shapes: one of the "
                "two is not what you think."
            ),
            [
                Message(TORCH_TK, "output with shape {a:[3]} doesn't match the broadcast shape {result:[2, 3]}"),
                Message(
                    NUMPY,
                    "non-broadcastable output operand with shape {a:(3,)} doesn't match the broadcast shape "
                    "{result:(2,3)}",
                ),
            ],
        ),
        KnownError(
            "must-be-equal",
            "05_broadcasting",
            "the-bug-again",
            _("This call does not broadcast. It needs two shapes, or two ranks, to be equal, and they are not."),
            _(
                "Look at the call in the traceback. In a loss, they are the targets and the predictions. When weights "
                "are loaded, they are the saved layer and the one that you built."
            ),
            [
                Message(TF, "Shapes {a:(6,)} and {b:(7,)} are incompatible"),
                unrecorded(TF, "Shapes {a:(6,)} and {b:(7,)} are not compatible"),
                Message(TF, "Dimension 1 in both shapes must be equal, but are {n:4} and {m:13}"),
                unrecorded(TF, "Shapes must be equal rank, but are 1 and 2"),
                unrecorded(TF, "Shapes {a:(6,)} and {b:(6, 1)} must have the same rank"),
                Message(TF, "The variable shape {a:(11,)}, and the assigned value shape {b:(6,)} are incompatible"),
                unrecorded(
                    TF, "Assign requires shapes of both tensors to match¦. lhs shape= {a:[11]} rhs shape= {b:[6]}"
                ),
                unrecorded(KERAS, "Layer weight shape {a:(3, 4)} not compatible with provided weight shape {b:(3, 5)}"),
                unrecorded(
                    TORCH,
                    "copying a param with shape {a:torch.Size([10])} from checkpoint, the shape in current model is "
                    "{b:torch.Size([2])}",
                ),
                unrecorded(KERAS, "expected {:activation_49} to have shape {a:(4,)} but got array with shape {b:(2,)}"),
                unrecorded(TF, "Incompatible shapes at component 0: expected {a:[1,512]} but got {b:[8,512]}"),
                unrecorded(TF, "but specified shape {a:(8192, 1)} and found shape {b:(131072, 1)}"),
                unrecorded(
                    TORCH,
                    "copying a param of {a:torch.Size([10])} from checkpoint, where the shape is {b:torch.Size([2])}",
                ),
                unrecorded(
                    TORCH,
                    "whose dimensions in the model are {a:torch.Size([10])} and whose dimensions in the checkpoint "
                    "are {b:torch.Size([2])}",
                ),
                unrecorded(TF, "Shape mismatch in tuple component 0"),
                unrecorded(
                    TF,
                    "incompatible tensor with shape {a:(3,)} when attempting to restore variable with shape {b:(4,)}",
                ),
                unrecorded(KERAS, "has shape {a:(3, 4)}, but the saved weight has shape {b:(3, 5)}"),
                unrecorded(KERAS, "Weight expects shape {a:(3, 4)}. Received saved weight with shape {b:(3, 5)}"),
                unrecorded(TF, "shape {a:(3,)} is not compatible with supplied shape {b:(4,)}"),
                unrecorded(
                    KERAS,
                    "The shape of the target variable and the shape of the target value in `variable.assign(value)` "
                    "must match",
                ),
                unrecorded(TF, "Inputs to operation … must have the same size and shape"),
                unrecorded(JAX, "requires all arguments to have the same shape"),
                unrecorded(JAX, "select cases must have the same shapes"),
            ],
        ),
    ]
