"""Errors about layouts, views and broadcasting."""

from tensorkata_course.explaining.known_errors.entry import NUMPY, PYTORCH, TENSORFLOW, KnownError, Message
from tensorkata_course.language import _


def memory_errors() -> list[KnownError]:
    return [
        KnownError(
            "ragged",
            "01_tensors",
            _(
                "A tensor has one size for each axis, so all the lists at one depth must be equally long. Yours are "
                "not."
            ),
            _("Pad the short lists to one length, or keep a list of separate tensors."),
            [
                Message(
                    PYTORCH, "expected sequence of length 2 at dim 1 (got 1)", r"expected sequence of length \d+ at dim"
                ),
                Message(
                    PYTORCH,
                    "stack expects each tensor to be equal size, but got [2] at entry 0 and [3] at entry 1",
                    "stack expects each tensor to be equal size",
                ),
                Message(
                    NUMPY,
                    "setting an array element with a sequence. The requested array has an inhomogeneous shape after 1"
                    " dimensions. The detected shape was (2,) + inhomogeneous part.",
                    "array has an inhomogeneous shape",
                ),
                Message(
                    TENSORFLOW,
                    "Can't convert non-rectangular Python sequence to Tensor.",
                    "non-rectangular Python sequence",
                ),
            ],
        ),
        KnownError(
            "no-such-axis",
            "02_strides",
            _(
                "The call names an axis that the tensor does not have. A tensor of rank `n` has the axes `0` to `n - "
                "1`, which are also `-n` to `-1`."
            ),
            _("Print `x.shape` just before the call. An integer index, `squeeze` or a sum may have removed an axis."),
            [
                Message(
                    PYTORCH,
                    "Dimension out of range (expected to be in range of [-2, 1], but got 2)",
                    "Dimension out of range",
                ),
                Message(PYTORCH, "too many indices for tensor of dimension 2", "too many indices for tensor"),
                Message(
                    NUMPY, "axis 3 is out of bounds for array of dimension 1", "is out of bounds for array of dimension"
                ),
                Message(
                    NUMPY,
                    "too many indices for array: array is 1-dimensional, but 2 were indexed",
                    "too many indices for array",
                ),
            ],
        ),
        KnownError(
            "not-a-permutation",
            "02_strides",
            _(
                "Reordering axes moves their sizes and strides, so every axis needs exactly one new place. The order "
                "that was given leaves one out or names one twice."
            ),
            _(
                "Pass each axis once, as in `x.permute(2, 0, 1)`. To swap two axes of any tensor, use `x.transpose(i,"
                " j)`, or `swapaxes` in NumPy."
            ),
            [
                Message(PYTORCH, "permute(): duplicate dims are not allowed.", "duplicate dims are not allowed"),
                Message(
                    PYTORCH,
                    "permute(sparse_coo): number of dimensions in the tensor input does not match the length of the "
                    "desired ordering of dimensions i.e. input.dim() = 2 is not equal to len(dims) = 1",
                    "length of the desired ordering of dimensions",
                ),
                Message(
                    PYTORCH,
                    "t() expects a tensor with <= 2 dimensions, but self is 3D",
                    r"t\(\) expects a tensor with <= 2",
                ),
                Message(NUMPY, "repeated axis in transpose"),
                Message(NUMPY, "axes don't match array"),
            ],
        ),
        KnownError(
            "negative-stride",
            "02_strides",
            _("Reading an axis backwards needs a negative stride. NumPy allows those, and PyTorch does not."),
            _("Make a reversed copy: `torch.flip(x, [0])` for a tensor, or `a[::-1].copy()` for an array."),
            [
                Message(PYTORCH, "step must be greater than zero"),
                Message(
                    PYTORCH,
                    "as_strided: Negative strides are not supported at the moment, got strides: [-1]",
                    "Negative strides are not supported",
                ),
                Message(
                    PYTORCH,
                    "At least one stride in the given numpy array is negative, and tensors with negative strides are "
                    "not currently supported.",
                    "stride in the given numpy array is negative",
                ),
            ],
        ),
        KnownError(
            "view-needs-two-strides",
            "03_view",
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
                    PYTORCH,
                    "view size is not compatible with input tensor's size and stride (at least one dimension spans "
                    "across two contiguous subspaces). Use .reshape(...) instead.",
                    "view size is not compatible with input tensor",
                ),
                Message(
                    NUMPY,
                    "Unable to avoid creating a copy while reshaping.",
                    "Unable to avoid creating a copy while reshaping",
                ),
                Message(
                    NUMPY,
                    "Incompatible shape for in-place modification. Use `.reshape()` to make a copy with the desired "
                    "shape.",
                    "Incompatible shape for in-place modification",
                ),
            ],
        ),
        KnownError(
            "element-count",
            "03_view",
            _(
                "A view or a reshape keeps every element, so the sizes of the new shape must multiply to the number "
                "of elements. These do not."
            ),
            _(
                "Print `x.shape` just before the call: it is probably not what you think. Write `-1` for the one size"
                " that varies, such as the batch size."
            ),
            [
                Message(PYTORCH, "shape '[4]' is invalid for input of size 6", r"is invalid for input of size \d"),
                Message(NUMPY, "cannot reshape array of size 6 into shape (4,)", r"cannot reshape array of size \d"),
                Message(
                    TENSORFLOW,
                    "Input to reshape is a tensor with 6 values, but the requested shape has 4",
                    r"Input to reshape is a tensor with \d",
                ),
            ],
        ),
        KnownError(
            "ambiguous-size",
            "03_view",
            _(
                "A size of `-1` stands for whatever is left, and must have exactly one answer. A second `-1`, or a "
                "size of 0 beside it, leaves several, and no other negative size has a meaning."
            ),
            _("Write out every size but one, taking them from `x.shape` if need be."),
            [
                Message(PYTORCH, "only one dimension can be inferred"),
                Message(
                    PYTORCH,
                    "cannot reshape tensor of 0 elements into shape [0, -1] because the unspecified dimension size -1"
                    " can be any value and is ambiguous",
                    "-1 can be any value",
                ),
                Message(
                    PYTORCH, "invalid shape dimension -2 at index 0 of shape [-2, 3]", r"invalid shape dimension -\d"
                ),
                Message(NUMPY, "can only specify one unknown dimension"),
                Message(TENSORFLOW, "Only one input size may be -1, not both 0 and 1", "Only one input size may be -1"),
            ],
        ),
        KnownError(
            "past-the-storage",
            "04_stride_tricks",
            _(
                "The layout reaches further than the data does. Its last element lies at `offset + sum((size - 1) * "
                "stride)`, and that position must exist."
            ),
            _("Ask for fewer or shorter windows. An axis of size `n` holds `(n - size) // step + 1` of them."),
            [
                Message(
                    PYTORCH,
                    "setStorage: sizes [3, 3], strides [3, 1], storage offset 0, and itemsize 4 requiring a storage "
                    "size of 36 are out of bounds for storage of size 16",
                    "out of bounds for storage of size",
                ),
                Message(
                    PYTORCH,
                    "maximum size for tensor at dimension 0 is 4 but size is 5",
                    "maximum size for tensor at dimension",
                ),
                Message(NUMPY, "window shape cannot be larger than input array shape"),
            ],
        ),
        KnownError(
            "overlapping-write",
            "04_stride_tricks",
            _(
                "Several elements here are one position in memory, as after `expand` or in overlapping windows. The "
                "result of a write would depend on its order, so it is refused; NumPy marks such views read-only."
            ),
            _(
                "Write to a copy: `x.clone()`, or `a.copy()` in NumPy. Or compute a new tensor, with `x = x + y` in "
                "place of `x += y`."
            ),
            [
                Message(
                    PYTORCH,
                    "unsupported operation: more than one element of the written-to tensor refers to a single memory "
                    "location. Please clone() the tensor before performing the operation.",
                    "written-to tensor refers to a single memory location",
                ),
                Message(
                    PYTORCH,
                    "unsupported operation: some elements of the input tensor and the written-to tensor refer to a "
                    "single memory location. Please clone() the tensor before performing the operation.",
                    "written-to tensor refer to a single memory location",
                ),
                Message(NUMPY, "assignment destination is read-only"),
                Message(NUMPY, "output array is read-only"),
            ],
        ),
        KnownError(
            "shapes-clash",
            "05_broadcasting",
            _(
                "Broadcasting lines shapes up from the right, and each pair of sizes must be equal or hold a 1. On "
                "one axis, yours differ and neither is 1."
            ),
            _(
                "Insert an axis of size 1 so that the sizes that belong together line up, as in `b[:, None]`, or keep"
                " it with `keepdims=True`. For fixes that suit your tensors, run `explain(a, b)`."
            ),
            [
                Message(
                    PYTORCH,
                    "The size of tensor a (3) must match the size of tensor b (2) at non-singleton dimension 0",
                    r"The size of tensor a \(\d+\) must match",
                ),
                Message(
                    PYTORCH,
                    "Attempting to broadcast a dimension of length 2 at -1! Mismatching argument at index 1 had (2,);"
                    " but expected shape should be broadcastable to [3]",
                    "Attempting to broadcast a dimension of length",
                ),
                Message(
                    NUMPY,
                    "operands could not be broadcast together with shapes (2,3) (2,)",
                    "could not be broadcast together with shapes(?: {a} {b})?",
                ),
                Message(
                    NUMPY,
                    "shape mismatch: objects cannot be broadcast to a single shape.  Mismatch is between arg 0 with "
                    "shape (3,) and arg 1 with shape (2,).",
                    r"cannot be broadcast to a single shape(?:\. Mismatch is between arg \d+ with shape {a} and arg "
                    r"\d+ with shape {b})?",
                ),
                Message(TENSORFLOW, "Incompatible shapes: [2,3] vs. [2]", r"Incompatible shapes: {a} vs\. {b}"),
                Message(TENSORFLOW, "required broadcastable shapes"),
            ],
        ),
        KnownError(
            "cannot-stretch",
            "05_broadcasting",
            _(
                "Expanding, or assigning to a slice, can add axes on the left and stretch axes of size 1. It cannot "
                "change any other size, drop an axis, or guess the size of a new one."
            ),
            _(
                "Line the two shapes up from the right, and insert an axis of size 1 with `x[:, None]` where one is "
                "missing. To repeat a longer axis you need a copy, such as `tile` makes."
            ),
            [
                Message(
                    PYTORCH,
                    "The expanded size of the tensor (4) must match the existing size (3) at non-singleton dimension "
                    "1.  Target sizes: [2, 4].  Tensor sizes: [3]",
                    r"must match the existing size(?:.{0,60}Target sizes: {a}\. Tensor sizes: {b})?",
                ),
                Message(
                    PYTORCH,
                    "The expanded size of the tensor (-1) isn't allowed in a leading, non-existing dimension 0",
                    "allowed in a leading, non-existing dimension",
                ),
                Message(
                    PYTORCH,
                    "expand(torch.FloatTensor{[2, 3]}, size=[3]): the number of sizes provided (1) must be greater or"
                    " equal to the number of dimensions in the tensor (2)",
                    r"the number of sizes provided \(\d+\) must be greater",
                ),
                Message(
                    NUMPY,
                    "operands could not be broadcast together with remapped shapes [original->remapped]: (3,)  and "
                    "requested shape (2,4)",
                    "could not be broadcast together with remapped shapes",
                ),
                Message(NUMPY, "input operand has more dimensions than allowed by the axis remapping"),
                Message(
                    NUMPY,
                    "could not broadcast input array from shape (2,) into shape (3,)",
                    "could not broadcast input array from shape {b} into shape {a}",
                ),
            ],
        ),
        KnownError(
            "in-place-growth",
            "05_broadcasting",
            _(
                "An in-place operation such as `a += b` writes into the memory of `a`, which cannot grow. The "
                "broadcast result is larger than `a`."
            ),
            _(
                "Write `a = a + b` if you want the larger result. If you do not, `b` has an axis too many: compare "
                "the shapes."
            ),
            [
                Message(
                    PYTORCH,
                    "output with shape [3] doesn't match the broadcast shape [2, 3]",
                    "doesn't match the broadcast shape",
                ),
                Message(
                    NUMPY,
                    "non-broadcastable output operand with shape (3,) doesn't match the broadcast shape (2,3)",
                    "non-broadcastable output operand",
                ),
            ],
        ),
        KnownError(
            "ambiguous-truth",
            "06_broadcast_puzzles",
            _(
                "A comparison of tensors gives a mask, with one answer for each element. `if`, `and`, `or` and `a < x"
                " < b` need a single answer."
            ),
            _(
                "Combine masks with `&`, `|` and `~`, choose with `where(mask, a, b)`, or reduce with `mask.any()` or"
                " `mask.all()`."
            ),
            [
                Message(
                    PYTORCH,
                    "Boolean value of Tensor with more than one value is ambiguous",
                    r"Boolean value of Tensor with [\w ]{1,30} is ambiguous",
                ),
                Message(
                    NUMPY,
                    "The truth value of an array with more than one element is ambiguous. Use a.any() or a.all()",
                    "truth value of an array with more than one element",
                ),
            ],
        ),
    ]
