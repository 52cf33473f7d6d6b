"""Errors about making one tensor from several."""

from tensorkata_course.explaining.known_errors.entry import (
    JAX,
    KERAS,
    NUMPY,
    NUMPY_JAX,
    TF,
    TORCH,
    TORCH_TK,
    KnownError,
    Message,
    unrecorded,
)
from tensorkata_course.language import _


def joining_errors() -> list[KnownError]:
    return [
        KnownError(
            "join-sizes",
            "03_view",
            "joining",
            _(
                "Concatenating lays tensors end to end along one axis, so their sizes must agree on every other axis. "
                "Nothing is broadcast, and on one of those axes they differ."
            ),
            _(
                "Write the shapes one above another. They may differ only on the axis that you join along; if they "
                "differ elsewhere, find where each got that size."
            ),
            [
                Message(
                    TORCH_TK,
                    "Sizes of tensors must match except in dimension {joined:0}¦. Expected size {n:3} but got size "
                    "{m:2}",
                ),
                unrecorded(
                    TORCH,
                    "Sizes of tensors must match except in dimension {joined:1}. Got {n:3} and {m:2}¦ in dimension "
                    "{axis:2}",
                ),
                Message(
                    NUMPY,
                    "all the input array dimensions except for the concatenation axis must match exactly¦, but "
                    "along dimension {axis:1}, the array at index 0 has size {n:3} and the array at index 1 has "
                    "size {m:2}",
                ),
                unrecorded(
                    NUMPY,
                    "all the input array dimensions for the concatenation axis must match exactly¦, but along "
                    "dimension {axis:1}, the array at index 0 has size {n:3} and the array at index 1 has size "
                    "{m:2}",
                ),
                unrecorded(NUMPY, "array dimensions must agree except for d_0"),
                Message(
                    JAX,
                    "Cannot concatenate arrays with shapes that differ in dimensions other than the one being "
                    "concatenated¦: concatenating along dimension 0 for shapes {a:(2, 3)}, {b:(2, 4)}.",
                    "jnp.concatenate([a, b], axis=joined)",
                ),
                Message(
                    TF,
                    "ConcatOp : Dimension {axis:1} in both shapes must be equal¦: shape[0] = {a:[2,3]} vs. shape[1] "
                    "= {b:[2,4]}",
                    "tf.concat([a, b], axis=joined)",
                ),
                unrecorded(
                    TF,
                    "ConcatOp : Dimensions of inputs should match¦: shape[0] = {a:[2,3]} vs. shape[1] = {b:[2,4]}",
                    "tf.concat([a, b], axis=joined)",
                ),
                Message(
                    TF,
                    "Dimension 0 in both shapes must be equal, but are {n:3} and {m:4} … ConcatV2¦ … with input "
                    "shapes: {a:[2,3]}, {b:[2,4]}, [] and",
                    "tf.concat([a, b], axis=joined)",
                ),
                Message(
                    KERAS, "`Concatenate` layer requires inputs with matching shapes¦ … [{a:(8, 2, 3)}, {b:(8, 4, 3)}]"
                ),
                unrecorded(KERAS, '"concat" mode can only merge layers with matching output shapes'),
            ],
        ),
        KnownError(
            "join-ranks",
            "03_view",
            "joining",
            _(
                "Concatenating lengthens an axis that all the tensors have, so they need the same rank, of at least "
                "1. Nothing is broadcast: a row of shape `(n,)` does not count as `(1, n)`."
            ),
            _(
                "Give the smaller one its missing axis: `b[None]` makes a row and `b[:, None]` a column. To join "
                "single numbers, use `stack`."
            ),
            [
                Message(TORCH_TK, "Tensors must have same number of dimensions¦: got 2 and 1"),
                Message(TORCH_TK, "zero-dimensional tensor (at position 0) cannot be concatenated"),
                Message(NUMPY, "all the input arrays must have same number of dimensions"),
                unrecorded(NUMPY, "arrays must have same number of dimensions"),
                Message(NUMPY_JAX, "zero-dimensional arrays cannot be concatenated"),
                Message(
                    JAX,
                    "Cannot concatenate arrays with different numbers of dimensions¦: got {a:(2, 3)}, {b:(3,)}.",
                    "jnp.concatenate([a, b], axis=joined)",
                ),
                Message(
                    TF,
                    "ConcatOp : Ranks of all input tensors should match¦: shape[0] = {a:[2,3]} vs. shape[1] = {b:[3]}",
                    "tf.concat([a, b], axis=joined)",
                ),
                Message(
                    TF,
                    "Shape must be rank 2 but is rank 1 for … ConcatV2¦ … with input shapes: {a:[2,3]}, {b:[3]}, []",
                    "tf.concat([a, b], axis=joined)",
                ),
                unrecorded(TF, "Can't concatenate scalars"),
                unrecorded(JAX, "Cannot concatenate arrays with different ranks"),
                unrecorded(NUMPY, "0-d arrays can't be concatenated"),
            ],
        ),
        KnownError(
            "join-arguments",
            "03_view",
            "joining",
            _(
                "`cat`, `concatenate` and `stack` take their tensors in one list, which must not be empty. This call "
                "got a bare tensor, or a list with nothing in it."
            ),
            _(
                "Write `cat([a, b])`, with the brackets. If the list is empty, look at the loop that should have "
                "filled it: it may have found no files, or kept no item."
            ),
            [
                Message(TORCH_TK, "argument 'tensors' (position 1) must be tuple of Tensors, not Tensor"),
                unrecorded(TORCH, "cat() received an invalid combination of arguments - got (Tensor"),
                Message(TORCH_TK, "expected a non-empty list of Tensors"),
                Message(TORCH_TK, "stack expects a non-empty TensorList"),
                unrecorded(
                    TORCH, "There were no tensor arguments to this function (e.g., you passed an empty list of Tensors)"
                ),
                Message(NUMPY_JAX, "need at least one array to concatenate"),
                Message(NUMPY_JAX, "need at least one array to stack"),
                unrecorded(NUMPY, "stack() takes 1 positional argument but 2 were given"),
            ],
        ),
        KnownError(
            "stack-shapes",
            "03_view",
            "joining",
            _(
                "Stacking puts tensors side by side along a new axis, so they must all have one shape. A data loader "
                "stacks the samples of each batch in this way."
            ),
            _(
                "Resize, crop or pad the items to one shape first. To lay them end to end along an axis that they "
                "already have, concatenate them."
            ),
            [
                Message(
                    TORCH_TK,
                    "stack expects each tensor to be equal size¦, but got {a:[2]} at entry 0 and {b:[3]} at entry 1",
                    "torch.stack([a, b])",
                ),
                unrecorded(TORCH, "each element in list of batch should be of equal size"),
                unrecorded(TORCH, "Trying to resize storage that is not resizable"),
                Message(
                    NUMPY_JAX, "all input arrays must have the same shape¦. Got {a:(2,)}, {b:(3,)}.", "np.stack([a, b])"
                ),
                Message(
                    JAX,
                    "Cannot stack arrays with different numbers of dimensions¦: got {a:(2,)}, {b:(2, 1)}.",
                    "jnp.stack([a, b])",
                ),
                Message(
                    TF,
                    "Shapes of all inputs must match¦: values[0].shape = {a:[2]} != values[1].shape = {b:[3]}",
                    "tf.stack([a, b])",
                ),
                Message(
                    TF,
                    "in both shapes must be equal, but are {n:2} and {m:3} … From merging shape 0 with other "
                    "shapes¦ … = Pack[ … with input shapes: {a:[2]}, {b:[3]}.",
                    "tf.stack([a, b])",
                ),
                unrecorded(TF, "Shapes must be equal rank, but are 2 and 1 From merging shape 0 with other shapes"),
                Message(
                    TF,
                    "Cannot add tensor to the batch: number of elements does not match¦. Shapes are: [tensor]: "
                    "{a:[2]}, [batch]: {b:[3]}",
                ),
                unrecorded(
                    TF,
                    "Cannot batch tensors with different shapes in component 0¦. First element had shape {a:[2]} "
                    "and element 1 had shape {b:[3]}",
                ),
            ],
        ),
        KnownError(
            "sample-counts",
            "03_view",
            "layer-shapes",
            _(
                "Two sizes that must be equal are not. Most often, inputs that are taken apart together along axis 0, "
                "such as samples and their labels, have different lengths there."
            ),
            _("Print the shape of each input, and find the axis that has these two sizes."),
            [
                Message(TF, "Dimensions {n:3} and {m:2} are not compatible"),
                Message(KERAS, "Data cardinality is ambiguous¦ … x sizes: {n:3} y sizes: {m:2}"),
                unrecorded(
                    KERAS,
                    "Input arrays should have the same number of samples as target arrays¦. Found {n:3} input "
                    "samples and {m:2} target samples",
                ),
                unrecorded(KERAS, "All input arrays (x) should have the same number of samples"),
                Message(TORCH, "Size mismatch between tensors"),
            ],
        ),
    ]
