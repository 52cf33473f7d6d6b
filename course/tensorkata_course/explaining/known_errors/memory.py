"""Errors about strides, views and the memory under them."""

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


def memory_errors() -> list[KnownError]:
    return [
        KnownError(
            "negative-stride",
            "02_strides",
            "elsewhere",
            _("An array that was reversed is a view with a negative stride. NumPy allows those, and PyTorch does not."),
            _("Pass `a.copy()`. It has the same values in the same order, and positive strides."),
            [
                Message(TORCH_TK, "At least one stride in the given numpy array is negative"),
                unrecorded(TORCH, "some of the strides of a given numpy array are negative"),
                Message(TORCH_TK, "Negative strides are not supported"),
            ],
        ),
        KnownError(
            "negative-step",
            "02_strides",
            "elsewhere",
            _(
                "A slice is a view, and a view that reads an axis backwards needs a negative stride. NumPy allows "
                "those, and PyTorch does not."
            ),
            _("In PyTorch, `x.flip(axis)` makes a copy with that axis reversed."),
            [
                Message(TORCH_TK, "step must be greater than zero"),
                unrecorded(TORCH, "negative step not yet supported"),
            ],
        ),
        KnownError(
            "immutable",
            "02_strides",
            "elsewhere",
            _("A tensor in JAX or TensorFlow never changes once it is made. There is no `x[i] = v`."),
            _(
                "Make a new tensor: `x = x.at[i].set(v)` in JAX, and `tf.where` or `tf.tensor_scatter_nd_update` in "
                "TensorFlow."
            ),
            [
                Message(JAX, "JAX arrays are immutable"),
                unrecorded(JAX, "object does not support item assignment. JAX arrays are immutable"),
                Message(TF, "Tensor' object does not support item assignment"),
                unrecorded(TF, "ResourceVariable' object does not support item assignment"),
            ],
        ),
        KnownError(
            "view-needs-two-strides",
            "03_view",
            "cutting-runs",
            _(
                "A view never copies, so each of its axes must step through the storage by one stride. After a "
                "transpose, a slice or an expansion, an axis of the shape that you asked for would need two."
            ),
            _(
                "Use `x.reshape(shape)`, which copies only when it must, or `x.contiguous().view(shape)`. To see "
                "where the stride breaks, run `explain(x, view=shape)`."
            ),
            [
                Message(
                    TORCH_TK,
                    "view size is not compatible with input tensor¦'s size and stride (at least one dimension spans "
                    "across two contiguous subspaces). Use .reshape(...) instead.",
                ),
                unrecorded(TORCH, "input is not contiguous"),
                Message(NUMPY, "Unable to avoid creating a copy while reshaping"),
                Message(NUMPY, "Incompatible shape for in-place modification"),
                unrecorded(NUMPY, "incompatible shape for a non-contiguous array"),
                unrecorded(
                    TORCH,
                    "Cannot view a tensor with shape torch.Size([2, 3]) and strides (1, 2) as a tensor with shape",
                ),
            ],
        ),
        KnownError(
            "element-count",
            "03_view",
            "minus-one",
            _(
                "A view or a reshape keeps every element, so the sizes of the new shape must multiply to the number "
                "of elements. These do not."
            ),
            _(
                "Print `x.shape` just before the call: it is probably not what you think. If one size varies, such as "
                "the batch size, that one can be `-1`. The others must still be right."
            ),
            [
                Message(TORCH_TK, "shape '{wanted:[4]}' is invalid for input of size {count:6}", "x.reshape(wanted)"),
                unrecorded(
                    TORCH,
                    "size '{wanted:[-1 x 400]}' is invalid for input with {count:6} elements",
                    "x.reshape(wanted)",
                ),
                unrecorded(
                    TORCH,
                    "size '{wanted:[-1 x 400]}' is invalid for input of with {count:6} elements",
                    "x.reshape(wanted)",
                ),
                Message(TORCH_TK, "Provided sizes {wanted:[2, 5]} don't multiply up to the size of dim 1"),
                Message(NUMPY, "cannot reshape array of size {count:6} into shape¦ {wanted:(4,)}", "x.reshape(wanted)"),
                unrecorded(NUMPY, "total size of new array must be unchanged"),
                Message(
                    JAX,
                    "cannot reshape array of shape {x:(2, 3)} (size {count:6}) into shape {wanted:(4,)}",
                    "x.reshape(wanted)",
                ),
                unrecorded(
                    JAX,
                    "reshape total size must be unchanged¦, got new_sizes {wanted:(4,)} … for shape {x:(2, 3)}",
                    "x.reshape(wanted)",
                ),
                unrecorded(
                    JAX, "Cannot divide evenly the sizes of shapes {x:(2, 3)} and {wanted:(-1, 4)}", "x.reshape(wanted)"
                ),
                Message(TF, "Input to reshape is a tensor with {n:6} values, but the requested shape¦ has {m:4}"),
                Message(
                    TF,
                    "Input to reshape is a tensor with {n:6} values, but the requested shape requires a multiple of "
                    "{m:4}",
                ),
                Message(
                    TF,
                    "Cannot reshape a tensor with {count:6} elements to shape {wanted:[4]}¦ … with input shapes: "
                    "{x:[2,3]}",
                    "tf.reshape(x, wanted)",
                ),
                Message(TF, "Dimension size must be evenly divisible by {m:4} but is {n:6} for … Reshape"),
                Message(KERAS, "The total size of the tensor must be unchanged"),
            ],
        ),
        KnownError(
            "ambiguous-size",
            "03_view",
            "minus-one",
            _(
                "A size of `-1` stands for whatever is left, and must have exactly one answer. A second `-1`, or a "
                "size of 0 beside it, leaves several, and no other negative size has a meaning."
            ),
            _(
                "Write out every size but one, taking them from `x.shape` if need be. If the tensor is empty, find "
                "the step that left it so."
            ),
            [
                Message(TORCH_TK, "only one dimension can be inferred"),
                Message(
                    TORCH_TK,
                    "cannot reshape tensor of 0 elements into shape¦ [0, -1] because the unspecified dimension size "
                    "-1 can be any value",
                ),
                Message(TORCH_TK, "invalid shape dimension -2"),
                Message(NUMPY, "can only specify one unknown dimension"),
                Message(JAX, "can only specify one unknown axis size"),
                Message(TF, "Only one input size may be -1"),
                unrecorded(TF, "Reshape cannot infer the missing input size"),
            ],
        ),
        KnownError(
            "uneven-split",
            "03_view",
            "joining",
            _("Splitting cuts one axis into pieces, whose sizes must add up to the size of that axis. These do not."),
            _(
                "Print the shape, and see that you split the axis that you mean. NumPy's `array_split` and PyTorch's "
                "`chunk` allow unequal pieces."
            ),
            [
                Message(NUMPY_JAX, "array split does not result in an equal division"),
                Message(TORCH_TK, "split_with_sizes expects split_sizes to sum exactly to"),
                Message(TF, "Number of ways to split should evenly divide the split dimension"),
                unrecorded(
                    TF, "Sum of output sizes must match the size of the original Tensor along the split dimension"
                ),
            ],
        ),
        KnownError(
            "past-the-storage",
            "04_stride_tricks",
            "too-far",
            _(
                "The layout reaches further than the data does. Its last element lies at `offset + sum((size - 1) * "
                "stride)`, and that position must exist."
            ),
            _("Ask for fewer or shorter windows. An axis of size `n` holds `(n - size) // step + 1` of them."),
            [
                Message(TORCH_TK, "out of bounds for storage of size 16"),
            ],
        ),
        KnownError(
            "window-too-large",
            "04_stride_tricks",
            "windows",
            _(
                "A window, such as the kernel of a convolution or a pooling, is longer than the axis that it slides "
                "along. An axis of size `n` holds `(n - size) // step + 1` windows, so without padding each such "
                "layer shrinks it."
            ),
            _(
                "Print the shape before this step. If the window slides along an axis of channels, the axes are in "
                "the wrong order. Otherwise use a larger input, padding, or fewer layers that shrink it."
            ),
            [
                Message(TORCH_TK, "maximum size for tensor at dimension 0 is 4 but size is 5"),
                Message(TORCH, "Kernel size can't be greater than actual input size"),
                unrecorded(TORCH, "Kernel size can't greater than actual input size"),
                Message(TORCH, "Calculated output size: … Output size is too small"),
                unrecorded(TORCH, "Invalid computed output size: 0"),
                Message(NUMPY, "window shape cannot be larger than input array shape"),
                Message(TF, "Negative dimension size caused by subtracting 3 from 1"),
                Message(KERAS, "Computed output size would be … negative"),
                unrecorded(KERAS, "One of the dimensions in the output is <= 0 due to downsampling"),
                unrecorded(TF, "Negative dimension size for"),
                unrecorded(TF, "Filter must not be larger than the input"),
                unrecorded(TORCH, "is smaller than kernel size"),
            ],
        ),
        KnownError(
            "overlapping-write",
            "05_broadcasting",
            "writes",
            _(
                "Several elements here are one position in memory, as after `expand` or in overlapping slices. The "
                "result of a write would depend on its order, so it is refused."
            ),
            _(
                "Use `clone()` on the expanded tensor, or on the slice that is read. Or compute a new tensor, with `x "
                "= x + y` in place of `x += y`."
            ),
            [
                Message(TORCH_TK, "more than one element of the written-to tensor refers to a single memory location"),
                Message(
                    TORCH_TK,
                    "some elements of the input tensor and the written-to tensor refer to a single memory location",
                ),
            ],
        ),
        KnownError(
            "read-only",
            "04_stride_tricks",
            "elsewhere",
            _(
                "This array is marked read-only, and the message does not say why. NumPy marks an array so when it "
                "borrows memory that must not change, as from `bytes`, an image or a file, and when it is a broadcast "
                "or a sliding window."
            ),
            _("Write to a copy: `a = a.copy()`. The write will not reach whatever the array was made from."),
            [
                Message(NUMPY, "assignment destination is read-only"),
                Message(NUMPY, "output array is read-only"),
                unrecorded(NUMPY, "buffer source array is read-only"),
                unrecorded(NUMPY, "cannot set WRITEABLE flag to True of this array"),
            ],
        ),
    ]
