"""Errors about indices and masks."""

from tensorkata_course.explaining.known_errors.entry import (
    JAX,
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

TARGETS = ("14_softmax", "cross-entropy")
INDEX_PAIRS = ("13_indexing", "two-index-arrays")


def indexing_errors() -> list[KnownError]:
    return [
        KnownError(
            "index-out-of-bounds",
            "13_indexing",
            "own-errors",
            _(
                "An axis of size `n` has the indices `0` to `n - 1`, and this index names none of them. Class labels "
                "and token numbers are indices too, into the scores or the table of embeddings."
            ),
            _(
                "Print the shape, and the least and greatest index. Look for counting from 1, a loop that runs one "
                "step too far, the wrong axis, or a layer built for too few classes or tokens."
            ),
            [
                Message(TORCH_TK, "index {index:9} is out of bounds for dimension {axis:0} with size {size:9}"),
                unrecorded(TORCH, "index {index:9} is out of range for dimension {axis:0} (of size {size:9})"),
                unrecorded(TORCH, "index {index:9} out of range for tensor of size"),
                Message(TORCH_TK, "index out of range in self"),
                unrecorded(TORCH, "index out of range: Tried to access index {index:9} out of table with"),
                unrecorded(TORCH, "index out of range at … TH"),
                Message(TORCH_TK, "start (1) + length (11) exceeds dimension size (11)"),
                Message(TORCH, "Target {index:7} is out of bounds", taught_in=TARGETS),
                unrecorded(TORCH, "Assertion `cur_target >= 0 && cur_target < n_classes' failed", taught_in=TARGETS),
                unrecorded(TORCH, "Assertion `t >= 0 && t < n_classes` failed", taught_in=TARGETS),
                unrecorded(TORCH, "Assertion `srcIndex < srcSelectDimSize` failed"),
                unrecorded(TORCH, '&& "index out of bounds"` failed'),
                Message(TORCH, "Class values must be smaller than num_classes"),
                unrecorded(TORCH, "Invalid index in {:gather} at"),
                unrecorded(TORCH, "selected index k out of range"),
                Message(NUMPY, "index {index:4} is out of bounds for axis {axis:0} with size {size:4}"),
                unrecorded(NUMPY, "index {index:4} is out of bounds for size {size:4}"),
                Message(TF, "slice index {index:9} of dimension {axis:0} out of bounds"),
                Message(TF, "indices[0] = {index:9} is not in [0, {size:9})"),
                unrecorded(TF, "= [9, 0] does not index into"),
                Message(
                    TF,
                    "Received a label value of {index:5} which is outside the valid range of [0, {size:5})",
                    taught_in=TARGETS,
                ),
                unrecorded(TORCH, "index 9 is out of bounds for dimension with size 9"),
                unrecorded(TORCH, "select(): index 9 out of range"),
                unrecorded(TORCH, "start out of range (expected to be in range of"),
                unrecorded(NUMPY, "index 9 out of bounds 0<=index<9"),
                unrecorded(TORCH, "index 9 is out of bounds: 9"),
                unrecorded(JAX, "index is out of bounds for axis 0 with size 0"),
            ],
        ),
        KnownError(
            "gpu-assertion",
            "13_indexing",
            "own-errors",
            _(
                "A check failed inside a GPU kernel, which reports neither the cause nor the right line. Most often "
                "an index is out of bounds, such as a class label or a token number."
            ),
            _("Restart Python and run the same step on the CPU. Its error names the real cause."),
            [
                unrecorded(TORCH, "device-side assert triggered"),
            ],
        ),
        KnownError(
            "index-type",
            "13_indexing",
            "own-errors",
            _(
                "An index counts places, so it must be an integer, a slice, or a tensor of integers or booleans. This "
                "one is something else, most often a float."
            ),
            _(
                "Divide with `//`, since `/` always gives a float. Convert a tensor of indices with `long()`, or "
                "`astype(int)` in NumPy. An array has no columns to select by name."
            ),
            [
                Message(TORCH_TK, "tensors used as indices must be long"),
                Message(
                    TORCH_TK,
                    "only integers, slices (`:`), ellipsis (`...`), None and long or byte Variables are valid indices",
                ),
                Message(NUMPY, "arrays used as indices must be of integer (or boolean) type"),
                Message(
                    NUMPY,
                    "only integers, slices (`:`), ellipsis (`...`), numpy.newaxis (`None`) and integer or boolean "
                    "arrays are valid indices",
                ),
                Message(JAX, "Indexer must have integer or boolean type"),
                unrecorded(JAX, "Using a non-tuple sequence for multidimensional indexing is not allowed"),
                Message(
                    TF,
                    "Only integers, slices (`:`), ellipsis (`...`), tf.newaxis (`None`) and scalar "
                    "tf.int32/tf.int64 tensors are valid indices",
                ),
                unrecorded(JAX, "Indexing mode not yet supported"),
                unrecorded(TORCH, "Expected dtype int64 for index"),
                unrecorded(TORCH_TK, "Expected dtype int32/int64 for index"),
                unrecorded(TORCH_TK, "Expected dtype int32 or int64 for index"),
                unrecorded(TORCH, "expected target dtype to be Long or Byte, but got Float", taught_in=TARGETS),
                unrecorded(TORCH, "expected target dtype to be Long or Byte, but got Double", taught_in=TARGETS),
                unrecorded(TORCH, "Expected tensor for argument #1 'indices' to have … scalar type"),
                unrecorded(TORCH, "one_hot is only applicable to index tensor"),
            ],
        ),
        KnownError(
            "ambiguous-truth",
            "06_broadcast_puzzles",
            "masks",
            _(
                "A comparison of tensors gives a mask, with one answer for each element. `if`, `and`, `or` and `a < x "
                "< b` need a single answer."
            ),
            _(
                "Combine masks with `&`, `|` and `~`, choose with `where(mask, a, b)`, or reduce with `mask.any()` or "
                "`mask.all()`. If your line has no condition, a tensor was passed where a flag belongs, as in "
                "`nn.MSELoss(a, b)` for `nn.MSELoss()(a, b)`."
            ),
            [
                Message(TORCH_TK, "Boolean value of Tensor with … is ambiguous"),
                unrecorded(TORCH, "bool value of Tensor with … is ambiguous"),
                Message(NUMPY_JAX, "The truth value of an array with more than one element is ambiguous"),
                unrecorded(NUMPY, "The truth value of an empty array is ambiguous"),
            ],
        ),
        KnownError(
            "mask-shape",
            "13_indexing",
            "masks",
            _(
                "A mask used as an index says yes or no for each place, so it must have exactly the sizes of the axes "
                "that it covers. Those are counted from the left, and nothing is broadcast."
            ),
            _(
                "Print both shapes. The mask may have been computed along the wrong axis, or flattened, or made before "
                "some of the data was dropped. If it is meant for the columns, it goes second, as in `x[:, mask]`."
            ),
            [
                Message(
                    TORCH_TK,
                    "The shape of the mask {b:[13]} at index 0 does not match the shape of the indexed tensor "
                    "{a:[7, 13]}",
                ),
                Message(
                    NUMPY,
                    "boolean index did not match indexed array along axis¦ {axis:0}; size of axis is {n:6} but size "
                    "of corresponding boolean axis is {m:4}",
                ),
                unrecorded(
                    NUMPY,
                    "boolean index did not match indexed array along dimension¦ {axis:0}; dimension is {n:6} but "
                    "corresponding boolean dimension is {m:4}",
                ),
                Message(JAX, "boolean index did not match shape of indexed array"),
                unrecorded(
                    TORCH,
                    "inconsistent tensor size, expected src [64 x 1] and mask [64 x 64] to have the same number of "
                    "elements",
                ),
            ],
        ),
        KnownError(
            "index-shapes",
            "13_indexing",
            "one-from-each-row",
            _(
                "Tensors of indices are read side by side, to pick one element for each place. So they must broadcast "
                "with each other, and for `gather` or `scatter` they must have the rank of the data and fit inside "
                "it."
            ),
            _(
                "For every combination of some rows and some columns, write `x[rows[:, None], columns]`. For one "
                "element of each row, give `gather` a column of indices, of shape `(n, 1)`."
            ),
            [
                Message(
                    TORCH_TK,
                    "indexing tensors could not be broadcast together¦ with shapes {a:[2]}, {b:[3]}",
                    taught_in=INDEX_PAIRS,
                ),
                Message(
                    NUMPY,
                    "indexing arrays could not be broadcast together¦ with shapes {a:(2,)} {b:(3,)}",
                    taught_in=INDEX_PAIRS,
                ),
                Message(TORCH_TK, "Index tensor must have the same number of dimensions as"),
                unrecorded(TORCH, "Index tensor must have same dimensions as"),
                Message(TORCH, "Size does not match at dimension 0"),
                Message(TORCH_TK, "Expected index [10, 1] to be no larger than self"),
                unrecorded(TORCH, "Expected index [10, 1] to be smaller than self"),
                Message(TORCH_TK, "Index is supposed to be a vector"),
                unrecorded(TORCH_TK, "input and indices should have the same number of dimensions"),
                Message(NUMPY, "`indices` and `arr` must have the same number of dimensions"),
                unrecorded(TORCH, "to have the same size apart from dimension 1"),
                unrecorded(TORCH, "Index tensor must be either empty or have same dimensions as"),
                unrecorded(
                    TORCH, "Input tensor must have same size as output tensor apart from the specified dimension"
                ),
                unrecorded(TF, "Dimensions [2,2) of input … must match dimensions … of updates"),
                unrecorded(TF, "Must have updates.shape = indices.shape"),
            ],
        ),
    ]
