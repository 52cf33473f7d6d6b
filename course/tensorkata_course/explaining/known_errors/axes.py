"""Errors about the number of axes and their order."""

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

ONE_INDEX_EACH = ("01_tensors", "finding")


def axis_errors() -> list[KnownError]:
    return [
        KnownError(
            "ragged",
            "01_tensors",
            "ragged",
            _(
                "A tensor has one size for each axis, so all the items at one depth must be equally long. Yours are "
                "not, or a sequence was put where one number belongs."
            ),
            _(
                "Print the items. Pad short lists to one length, or keep a list of separate tensors. If an item is a "
                "pair or some other object, take the array out of it first."
            ),
            [
                Message(TORCH_TK, "expected sequence of length {n:2} at dim {axis:1}¦ (got {m:1})"),
                Message(
                    NUMPY_JAX,
                    "setting an array element with a sequence¦. The requested array has an inhomogeneous shape",
                ),
                unrecorded(NUMPY, "array has an inhomogeneous shape after 1 dimensions"),
                unrecorded(NUMPY, "Creating an ndarray from ragged nested sequences"),
                Message(TF, "Can't convert non-rectangular Python sequence to Tensor"),
                unrecorded(TF, "Argument must be a dense tensor"),
            ],
        ),
        KnownError(
            "one-number",
            "01_tensors",
            "finding",
            _(
                "A single Python number was needed here, and a tensor of several elements was given. `item`, `float`, "
                "`range`, the `math` functions and an index into a Python list all need one number."
            ),
            _(
                "Use the library's own function, such as `exp` in place of `math.exp`, or `tolist()` for all the "
                "numbers. To make one tensor from a list of tensors, use `stack`. `concatenate` takes its arrays in "
                "one list, since its second argument is the axis."
            ),
            [
                Message(TORCH_TK, "a Tensor with 6 elements cannot be converted to Scalar"),
                Message(TORCH_TK, "only one element tensors can be converted to Python scalars"),
                Message(TORCH_TK, "only integer tensors of a single element can be converted to an index"),
                Message(NUMPY_JAX, "can only convert an array of size 1 to a Python scalar"),
                Message(NUMPY, "only 0-dimensional arrays can be converted to Python scalars"),
                unrecorded(NUMPY, "only size-1 arrays can be converted to Python scalars"),
                unrecorded(NUMPY, "only length-1 arrays can be converted to Python scalars"),
                Message(NUMPY_JAX, "only integer scalar arrays can be converted to a scalar index"),
                unrecorded(NUMPY, "only integer arrays with one element can be converted to an index"),
                Message(JAX, "Only scalar arrays can be converted to Python scalars"),
            ],
        ),
        KnownError(
            "needs-floats",
            "01_tensors",
            "dtype",
            _(
                "This operation gives fractions, so it takes only floating-point numbers. This tensor holds integers "
                "or booleans."
            ),
            _("Convert it first, as in `x.float().mean()`, or write the numbers as floats: `tensor([1.0, 2.0])`."),
            [
                unrecorded(
                    TORCH_TK,
                    "could not infer output dtype. Input dtype must be either a floating point or complex dtype",
                ),
                unrecorded(TORCH_TK, "std and var only support floating point and complex dtypes"),
                unrecorded(TORCH_TK, "Expected a floating point or complex tensor as input"),
                unrecorded(TORCH_TK, "softmax … not implemented for 'Long'"),
                unrecorded(TORCH_TK, "softmax … not implemented for 'Bool'"),
            ],
        ),
        KnownError(
            "no-axes",
            "01_tensors",
            "no-rows",
            _(
                "This value has rank 0: it is one number, with no axis to index, measure or loop over. A sum, a loss, "
                "an integer index or `squeeze` may have removed its only axis."
            ),
            _(
                "Take the number itself with `item()`. If you expected several, look for the step that removed the "
                "axis: a bare `squeeze()` also removes a batch of size 1."
            ),
            [
                Message(TORCH_TK, "invalid index of a 0-dim tensor"),
                Message(TORCH_TK, "len() of a 0-d tensor"),
                Message(TORCH_TK, "iteration over a 0-d tensor"),
                Message(TORCH_TK, "Dimension specified as 0 but tensor has no dimensions"),
                unrecorded(TORCH_TK, "slice() cannot be applied to a 0-dim tensor"),
                Message(NUMPY, "invalid index to scalar variable"),
                Message(NUMPY, "'numpy.{:float64}' object is not iterable"),
                Message(NUMPY, "object of type 'numpy.{:float64}' has no len()"),
                Message(NUMPY_JAX, "len() of unsized object"),
                Message(NUMPY_JAX, "iteration over a 0-d array"),
                Message(TF, "Scalar tensor has no `len()`"),
                Message(TF, "Cannot iterate over a scalar tensor"),
            ],
        ),
        KnownError(
            "no-such-axis",
            "14_softmax",
            "negative-axes",
            _(
                "The call names an axis that the tensor does not have. A tensor of rank `n` has the axes `0` to `n - "
                "1`, which are also `-n` to `-1`."
            ),
            _("Print `x.shape` just before the call. An integer index, `squeeze` or a sum may have removed an axis."),
            [
                Message(TORCH_TK, "Dimension out of range¦ (expected to be in range of [-2, 1], but got {axis:2})"),
                Message(TORCH_TK, "too many indices for tensor¦ of dimension {rank:2}", taught_in=ONE_INDEX_EACH),
                Message(NUMPY_JAX, "axis {axis:3} is out of bounds for array of dimension {rank:1}"),
                Message(
                    NUMPY,
                    "too many indices for array¦: array is {rank:1}-dimensional, but 2 were indexed",
                    taught_in=ONE_INDEX_EACH,
                ),
                unrecorded(NUMPY, "axis 1 out of bounds [0, 1)"),
                Message(JAX, "Too many indices: array is {rank:1}-dimensional", taught_in=ONE_INDEX_EACH),
                unrecorded(JAX, "Too many indices: {rank:1}-dimensional array indexed with", taught_in=ONE_INDEX_EACH),
                Message(TF, "Invalid reduction dimension … for input with {rank:2} dimension"),
                Message(
                    TF,
                    "Index out of range using input dim {axis:1}; input has only {rank:1} dims",
                    taught_in=ONE_INDEX_EACH,
                ),
                Message(TF, "Expected concatenating dimensions in the range"),
                Message(TF, "Tried to expand dim index {axis:3} for tensor with {rank:1} dimensions"),
                Message(TF, "dim {axis:3} not in the interval [-2, 1]"),
                Message(TF, "Shape must be at least rank 2 but is rank {rank:1}"),
                unrecorded(TF, "Expected dimension in the range"),
                unrecorded(TF, "squeeze_dims[0] not in [-1,1)"),
                unrecorded(
                    JAX,
                    "Too many indices for array: 2 non-None/Ellipsis indices for dim {rank:1}",
                    taught_in=ONE_INDEX_EACH,
                ),
                unrecorded(
                    TORCH, "trying to index 2 dimensions of a {rank:0} dimensional tensor", taught_in=ONE_INDEX_EACH
                ),
                unrecorded(TORCH, "dimension 1 out of range of {rank:1}D tensor"),
                unrecorded(NUMPY, "'axis' entry is out of bounds"),
                unrecorded(NUMPY, "axis(=1) out of bounds"),
            ],
        ),
        KnownError(
            "wrong-rank",
            "03_view",
            "layer-shapes",
            _("This operation takes a tensor with a certain number of axes. The one that it got has another number."),
            _(
                "Print the shape just before the call. If it has too few axes, a single image may lack its batch axis, "
                "or a grey one its channel axis. If it has too many, select along one, or merge two."
            ),
            [
                unrecorded(TF, "Shape must be rank 2 but is rank 1"),
                unrecorded(TORCH_TK, "tril: input tensor must have at least 2 dimensions"),
                unrecorded(TORCH_TK, "triu: input tensor must have at least 2 dimensions"),
                unrecorded(TORCH_TK, "diag(): Supports 1D or 2D tensors"),
                unrecorded(TF, "Shape (6,) must have rank 2"),
                unrecorded(TF, "Shape (6,) must have rank at least 2"),
                unrecorded(TF, "Shape (6,) must have rank at most 2"),
                unrecorded(TF, "Shape must be at most rank 1 but is rank 2"),
            ],
        ),
        KnownError(
            "not-a-permutation",
            "02_strides",
            "moving-axes",
            _(
                "Reordering axes moves their sizes and strides, so every axis needs exactly one new place. This call "
                "has too few axes, too many, or one of them twice; `t()` handles only two."
            ),
            _(
                "Print `x.shape`, and pass each of its axes once, as in `x.permute(2, 0, 1)` for three. To swap two "
                "axes of any tensor, use `x.transpose(i, j)`, or `swapaxes` in NumPy."
            ),
            [
                Message(TORCH_TK, "permute(): duplicate dims are not allowed"),
                Message(
                    TORCH_TK,
                    "number of dimensions in the tensor input does not match the length of the desired ordering of "
                    "dimensions¦ i.e. input.dim() = {rank:2}",
                ),
                unrecorded(TORCH, "number of dims don't match in permute"),
                unrecorded(TORCH, "repeated dim in permute"),
                Message(TORCH_TK, "t() expects a tensor with <= 2 dimensions¦, but self is {rank:3}D"),
                unrecorded(TORCH, "t() expects a 2D tensor"),
                Message(NUMPY, "repeated axis in transpose"),
                Message(NUMPY, "axes don't match array"),
                Message(JAX, "transpose permutation isn't a permutation of operand dimensions"),
                Message(TF, "transpose expects a vector of size {rank:3}"),
                Message(TF, "1 is missing from … Transpose"),
                Message(TF, "Dimension must be {rank:3} but is 2 for … Transpose"),
            ],
        ),
        KnownError(
            "cannot-squeeze",
            "04_stride_tricks",
            "three-rules",
            _(
                "`squeeze` removes only an axis of size 1, and this axis is longer. Keras tries it when targets and "
                "predictions differ in rank, or when a sparse loss gets one-hot labels."
            ),
            _(
                "Print the shape just before the call. To remove a longer axis, pick one slice with an index, or "
                "reduce the axis with `sum` or `argmax`."
            ),
            [
                Message(NUMPY_JAX, "cannot select an axis to squeeze out which has size not equal to one"),
                Message(TF, "Can not squeeze dim[1], expected a dimension of 1"),
                unrecorded(TF, "Tried to explicitly squeeze dimension 1 but dimension was not 1"),
            ],
        ),
        KnownError(
            "empty-reduction",
            "06_broadcast_puzzles",
            "selecting",
            _(
                "A maximum, a minimum or its index was asked of no elements at all. A mask that selects nothing, or a "
                "slice past the end, gives an axis of size 0."
            ),
            _("Find the step that left the tensor empty. If that can rightly happen, test for it before you reduce."),
            [
                Message(TORCH_TK, "Expected reduction dim to be specified for input.numel() == 0"),
                Message(TORCH_TK, "Expected reduction dim 0 to have non-zero size"),
                unrecorded(TORCH, "cannot perform reduction function {:max} on tensor with no elements"),
                unrecorded(TORCH, "operation does not have an identity"),
                Message(NUMPY_JAX, "zero-size array to reduction operation {:maximum} which has no identity"),
                Message(NUMPY_JAX, "attempt to get {:argmax} of an empty sequence"),
                unrecorded(TF, "Reduction axis 1 is empty in shape"),
            ],
        ),
    ]
