"""Errors about matrix products."""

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

BATCHES = ("16_attention", "many-products")


def product_errors() -> list[KnownError]:
    return [
        KnownError(
            "inner-sizes",
            "06_broadcast_puzzles",
            "three-indices",
            _(
                "A matrix product sums over the last axis of its left side and the rows of its right side, so those "
                "two sizes must be equal. A linear layer is such a product, and its `in_features` is the size that is "
                "summed over."
            ),
            _(
                "Write the shapes as `(n, k) @ (k, m)`, and ask which axis should be summed over. Before a linear "
                "layer, each sample must be flattened to one row of `in_features` numbers."
            ),
            [
                Message(TORCH_TK, "mat1 and mat2 shapes cannot be multiplied¦ ({a:2x3} and {b:2x3})", "a @ b"),
                unrecorded(TORCH, "size mismatch, m1: {a:[2 x 3]}, m2: {b:[2 x 3]}", "a @ b"),
                unrecorded(TORCH, "mat1 dim 1 must match mat2 dim 0"),
                unrecorded(TORCH, "input and weight.T shapes cannot be multiplied¦ ({a:2x3} and {b:2x3})", "a @ b"),
                Message(TORCH_TK, "size mismatch, got input (2), mat ({a:2x3}), vec {b:(2)}", "a @ b"),
                unrecorded(TORCH, "size mismatch, got 2, 2x3,"),
                Message(
                    TORCH_TK,
                    "inconsistent tensor size, expected tensor {a:[3]} and src {b:[2]} to have the same number of "
                    "elements",
                    "a @ b",
                ),
                Message(
                    TORCH_TK,
                    "Expected size for first two dimensions of batch2 tensor to be¦: [4, {n:9}] but got: [4, {m:7}]",
                    taught_in=BATCHES,
                ),
                unrecorded(
                    TORCH,
                    "Expected tensor to have size {n:9} at dimension 1, but got size {m:7} for argument #2 'batch2'",
                    taught_in=BATCHES,
                ),
                unrecorded(
                    TORCH,
                    "Expected batch2_sizes[0] == bs && batch2_sizes[1] == contraction_size to be true",
                    taught_in=BATCHES,
                ),
                Message(
                    TORCH,
                    "contracted dimensions need to match¦, but first has size {n:13} in dim -1 and second has size "
                    "{m:5}",
                ),
                Message(
                    NUMPY,
                    "Input operand 1 has a mismatch in its core dimension¦ … (size {m:2} is different from {n:3})",
                ),
                Message(NUMPY, "shapes {a:(2,3)} and {b:(2,3)} not aligned", "a.dot(b)"),
                Message(NUMPY, "shape-mismatch for sum"),
                unrecorded(NUMPY, "matrices are not aligned"),
                unrecorded(NUMPY, "objects are not aligned"),
                Message(
                    JAX,
                    "dot_general requires contracting dimensions to have the same shape¦, got ({n:3},) and ({m:2},)",
                ),
                unrecorded(JAX, "Incompatible shapes for dot: got {a:(2, 3)} and {b:(2, 3)}", "a.dot(b)"),
                Message(TF, "Matrix size-incompatible¦: In[0]: {a:[2,3]}, In[1]: {b:[2,3]}", "a @ b"),
                unrecorded(TF, "In[0] mismatch In[1] shape¦: {n:3} vs. {m:2}"),
                Message(
                    TF,
                    "Dimensions must be equal, but are {n:3} and {m:2} for … MatMul¦ … with input shapes: "
                    "{a:[2,3]}, {b:[2,3]}",
                    "a @ b",
                ),
                unrecorded(JAX, "Contracting dimension sizes do not match"),
                unrecorded(JAX, "Incompatible shapes for matmul arguments¦: {a:(2, 3)} and {b:(2, 3)}", "a @ b"),
                unrecorded(TORCH, "wrong matrix size, batch1", taught_in=BATCHES),
                unrecorded(TF, "Cannot multiply A and B because inner dimension does not match¦: {n:3} vs. {m:2}"),
                unrecorded(TORCH, "addmm: Argument #3 (dense): Expected dim 0 size {n:3}, got {m:2}"),
                unrecorded(NUMPY, "matmul: dimension mismatch"),
            ],
        ),
        KnownError(
            "product-ranks",
            "06_broadcast_puzzles",
            "three-indices",
            _(
                "This product takes operands of certain ranks only. In PyTorch, `dot` takes two vectors, `mm` two "
                "matrices and `bmm` two batches; TensorFlow's `matmul` takes no vector; and `@` takes no single "
                "number."
            ),
            _(
                "In NumPy, PyTorch and JAX, `a @ b` takes vectors, matrices and batches alike. To multiply by a "
                "number, use `*`."
            ),
            [
                Message(TORCH_TK, "mat2 must be a matrix"),
                unrecorded(TORCH, "mat1 must be a matrix"),
                Message(TORCH_TK, "self must be a matrix"),
                Message(TORCH_TK, "batch1 must be a 3D tensor", taught_in=BATCHES),
                unrecorded(
                    TORCH,
                    "Expected 3-dimensional tensor, but got 2-dimensional tensor for argument #1 'batch1'",
                    taught_in=BATCHES,
                ),
                unrecorded(TORCH, "matrices expected, got 1D, 2D tensors"),
                Message(TORCH_TK, "1D tensors expected, but got 2D and 2D tensors"),
                unrecorded(TORCH_TK, "Expected 1-D argument {:self}, but got 2-D"),
                Message(TORCH_TK, "vector + matrix @ vector expected"),
                Message(TORCH_TK, "both arguments to matmul need to be at least 1D"),
                Message(NUMPY, "matmul: Input operand 1 does not have enough dimensions"),
                Message(JAX, "matmul input operand 1 must have ndim at least 1"),
                Message(TF, "passed to `tf.linalg.matmul` must be at least rank 2"),
                unrecorded(TF, "In[0] is not a matrix"),
                unrecorded(TF, "In[0] and In[1] has different ndims"),
                unrecorded(TF, "In[0] ndims must be >= 2"),
                unrecorded(TF, "Shape must be rank 2 but is rank 1 for … MatMul"),
                unrecorded(TORCH, "2D tensors expected, got 1D, 2D tensors"),
                unrecorded(TORCH, "expected 3D tensor", taught_in=BATCHES),
                unrecorded(TORCH, "Expected argument {:self} to have 1 dimension(s), but has 2"),
                unrecorded(TORCH, "matrix and vector expected, got 1D, 1D"),
                unrecorded(TORCH, "tensors must be 2-D"),
            ],
        ),
        KnownError(
            "einsum",
            "16_attention",
            "naming-axes",
            _(
                "In an einsum, each operand has one letter for each of its axes, and a letter stands for one size "
                "wherever it appears. Here a letter has two sizes, or an operand has another number of axes."
            ),
            _("Write each operand's shape under its letters, and compare the sizes under each letter."),
            [
                Message(
                    TORCH_TK,
                    "subscript {:j} has size {m:6} for operand 1 which does not broadcast with previously seen size "
                    "{n:13}",
                ),
                Message(
                    TORCH_TK, "the number of subscripts in the equation (2) does not match the number of dimensions (3)"
                ),
                unrecorded(TORCH_TK, "is repeated for operand 0 but the sizes don't match"),
                unrecorded(TORCH, "einsum(): operands do not broadcast with remapped shapes"),
                unrecorded(TORCH, "einsum() operands do not broadcast with remapped shapes"),
                unrecorded(TORCH, "size of dimension does not match previous size, operand 1"),
                unrecorded(TORCH, "dimension mismatch for operand 0: equation"),
                Message(NUMPY, "operand has more dimensions than subscripts given in einstein sum"),
                Message(NUMPY, "einstein sum subscripts string contains too many subscripts for operand 0"),
                Message(NUMPY_JAX, "Size of label '{:j}' for operand 1 ({m:6}) does not match previous terms ({n:13})"),
                Message(NUMPY_JAX, "Einstein sum subscript '{:ij}' does not contain the correct number of indices"),
                Message(TF, "Expected dimension {n:6} at axis 0 of the input shaped [13,7] but got dimension {m:13}"),
                Message(TF, "Expected input 0 to have rank 2 but got: 3"),
                Message(TF, "Dimensions must be equal, but are {n:11} and {m:5} for … Einsum"),
                Message(TF, "Shape must be rank 2 but is rank 3 for … input and equation"),
                unrecorded(NUMPY, "dimensions in operand 0 for collapsing index '{:c}' don't match"),
                unrecorded(NUMPY, "output has more dimensions than subscripts given in einstein sum"),
            ],
        ),
        KnownError(
            "einsum-equation",
            "16_attention",
            "naming-axes",
            _(
                "An einsum's equation has one group of letters for each operand, and after the arrow the axes of the "
                "result. Here the number of groups is wrong, or a letter of the result is repeated or belongs to no "
                "operand."
            ),
            _(
                "Count the groups before the arrow. After it, write only letters that stand before it, and each of "
                "them once."
            ),
            [
                unrecorded(TORCH_TK, "does not appear in the equation for any input operand"),
                unrecorded(TORCH_TK, "appears more than once in the output"),
                unrecorded(TORCH_TK, "operands were provided than specified in the equation"),
            ],
        ),
        KnownError(
            "product-axes",
            "16_attention",
            "many-products",
            _(
                "The axes of an einsum, or the batch axes of a matrix product, were lined up. Two sizes that must "
                "then agree do not."
            ),
            _(
                "Write each operand's shape under its einsum letters: a letter must have one size throughout. In `a @ "
                "b`, all the axes but the last two must broadcast."
            ),
            [
                Message(
                    NUMPY,
                    "operands could not be broadcast together with remapped shapes [original->remapped]: "
                    "(4,11)->(4,newaxis,11)",
                ),
                unrecorded(
                    JAX, "dot_general requires lhs batch dimensions and rhs batch dimensions to have the same shape"
                ),
                unrecorded(TF, "In[0] and In[1] must have compatible batch dimensions"),
                unrecorded(TF, "In[0].dim(0) and In[1].dim(0) must be the same"),
            ],
        ),
    ]
