"""Errors about scans and gradients."""

from tensorkata_course.explaining.known_errors.entry import (
    NUMPY,
    PYTHON,
    PYTORCH,
    SCANS,
    TENSORFLOW,
    TENSORKATA,
    KnownError,
    Message,
)
from tensorkata_course.language import _


def loop_errors() -> list[KnownError]:
    return [
        KnownError(
            "carry-structure",
            "08_scan_structures",
            _(
                "What the step function returns becomes the next carry, so the two must be nested alike. With no "
                "initializer the carry has the structure of `elems`, so a tuple of inputs makes it a tuple."
            ),
            _(
                "Pass an initializer with the structure that `fn` returns, or make `fn` return the structure of its "
                "first argument. For `map_fn`, pass `fn_output_signature`."
            ),
            [
                Message(
                    SCANS,
                    "The two structures don't have the same nested structure.",
                    "two structures don't have the same (?:nested structure|sequence)",
                ),
            ],
        ),
        KnownError(
            "carry-shape",
            "07_scan",
            _(
                "The outputs of a scan are stacked into one tensor, so the carry must keep its shape at every step. "
                "Here the step changed it, most often by broadcasting a scalar initializer with a row."
            ),
            _("Give the initializer the shape that `fn` returns, such as `zeros_like(elems[0])`."),
            [
                Message(
                    SCANS, "Incompatible shape for value ((1,)), expected (())", r"Incompatible shape for value \("
                ),
            ],
        ),
        KnownError(
            "scan-of-scalars",
            "07_scan",
            _(
                "A scan steps along the first axis of each tensor in `elems`, and a scalar has none. A Python list "
                "counts as several inputs, not as one sequence."
            ),
            _("Turn the list into one tensor first: `tensor([1, 2, 3])`, or `np.array([1, 2, 3])`."),
            [
                Message(
                    SCANS,
                    "Elements in elems must be 1+ dimensional Tensors, not scalars",
                    r"elems must be (?:a )?1\+ dimensional",
                ),
            ],
        ),
        KnownError(
            "scan-lengths",
            "08_scan_structures",
            _(
                "Each step takes one slice from every input, and with no initializer the first slice is also the "
                "first carry. Here the inputs differ in length, or there is no first slice."
            ),
            _(
                "Give all inputs the same size on axis 0, moving the time axis there if need be. Pass an initializer "
                "if they can be empty."
            ),
            [
                Message(
                    TENSORKATA,
                    "All tensors in elems must have the same first dimension, but they have [3, 2].",
                    "elems must have the same first dimension",
                ),
                Message(
                    TENSORKATA,
                    "A scan of no elements needs an initializer.",
                    "scan of no elements needs an initializer",
                ),
                Message(
                    TENSORFLOW,
                    "Tried to read from index 2 but array size is: 2",
                    r"Tried to read from index \d+ but array size is",
                ),
                Message(
                    TENSORFLOW, "Dimensions 3 and 2 are not compatible", r"Dimensions \d+ and \d+ are not compatible"
                ),
                Message(
                    TENSORFLOW,
                    "Reading from negative indices (index -1) is not allowed.",
                    "Reading from negative indices",
                ),
                Message(
                    TENSORFLOW,
                    "Cannot unstack 2 tensors into a TensorArray of static size 1",
                    r"Cannot unstack \d+ tensors into a TensorArray",
                ),
            ],
        ),
        KnownError(
            "no-creator",
            "09_backward_loop",
            _(
                "A variable that no function made has `None` for its creator. The loop put that `None` on its list "
                "and then used it as a function."
            ),
            _("Test `creator is not None` before every append, including the one that starts the list."),
            [
                Message(
                    PYTHON,
                    "'NoneType' object has no attribute 'input'",
                    "'NoneType' object has no attribute '(?:inputs?|output)'",
                ),
            ],
        ),
        KnownError(
            "too-deep",
            "09_backward_loop",
            _(
                "Each unfinished call holds a frame, and Python allows about a thousand. A recursive backward opens "
                "one for every step of the graph, so a long chain runs out."
            ),
            _(
                "Keep the pending work in a list, and take it in a `while` loop. If the graph is short, look for a "
                "recursion that never ends."
            ),
            [
                Message(PYTHON, "maximum recursion depth exceeded"),
            ],
        ),
        KnownError(
            "no-graph",
            "09_backward_loop",
            _(
                "Backward follows the creators of a result, and this tensor has none. No input required a gradient, "
                "or the link was cut by `detach`, `item`, NumPy or `no_grad`."
            ),
            _(
                "Set `requires_grad=True` on the inputs before computing, and stay in tensor operations. To "
                "differentiate a gradient, compute it with `create_graph=True`."
            ),
            [
                Message(
                    PYTORCH,
                    "element 0 of tensors does not require grad and does not have a grad_fn",
                    "does not require grad and does not have a grad_fn",
                ),
                Message(PYTORCH, "One of the differentiated Tensors does not require grad"),
            ],
        ),
        KnownError(
            "not-in-graph",
            "10_backward_graphs",
            _(
                "No path leads from the result back to this tensor. The result was computed from another one, perhaps"
                " the tensor that this is a copy or a slice of."
            ),
            _(
                "Ask for the gradient of the very tensor that went into the computation. If it is unused on purpose, "
                "pass `allow_unused=True`."
            ),
            [
                Message(
                    PYTORCH,
                    "The differentiated Tensor at index 0 appears to not have been used in the graph. Set "
                    "allow_unused=True if this is the desired behavior.",
                    "appears to not have been used in the graph",
                ),
                Message(TENSORFLOW, "No gradients provided for any variable"),
            ],
        ),
        KnownError(
            "graph-freed",
            "10_backward_graphs",
            _(
                "Backward frees the values that the graph saved as soon as it has used them. This call reached a part"
                " of the graph that an earlier call had already been through."
            ),
            _(
                "Compute the result again before each backward, and `detach()` any state that you carry from one "
                "iteration to the next. To go through one graph twice, pass `retain_graph=True` the first time "
                "(`persistent=True` for a `GradientTape`)."
            ),
            [
                Message(
                    PYTORCH,
                    "Trying to backward through the graph a second time (or directly access saved tensors after they "
                    "have already been freed).",
                    "backward through the graph a second time",
                ),
                Message(
                    TENSORFLOW,
                    "A non-persistent GradientTape can only be used to compute one set of gradients (or jacobians)",
                    "non-persistent GradientTape can only be used",
                ),
            ],
        ),
        KnownError(
            "saved-value-overwritten",
            "11_tensor_gradients",
            _(
                "A gradient rule needs a value from the forward pass, and that value was overwritten before backward "
                "ran. A write through any view of the same storage counts."
            ),
            _(
                "Replace the in-place operation with one that makes a new tensor, such as `y = y + 1` for `y += 1`. "
                "Update parameters only after backward."
            ),
            [
                Message(
                    PYTORCH,
                    "one of the variables needed for gradient computation has been modified by an inplace operation",
                    "modified by an inplace operation",
                ),
            ],
        ),
        KnownError(
            "write-to-leaf",
            "11_tensor_gradients",
            _(
                "A leaf is where the graph starts and where its gradient is kept. Writing to it while operations are "
                "being recorded would make it the result of an operation."
            ),
            _("Update parameters inside `with no_grad():`. In other cases, write to `x.clone()`."),
            [
                Message(
                    PYTORCH,
                    "a leaf Variable that requires grad is being used in an in-place operation.",
                    "leaf Variable that requires grad is being used in an in-place",
                ),
            ],
        ),
        KnownError(
            "needs-a-seed",
            "11_tensor_gradients",
            _(
                "Backward starts from the gradient of the result, which has the result's shape. Only for a single "
                "number can it assume that this is 1."
            ),
            _(
                "Reduce the result first, as in `y.sum().backward()`, or pass a gradient of the same shape: "
                "`y.backward(ones_like(y))`."
            ),
            [
                Message(PYTORCH, "grad can be implicitly created only for scalar outputs"),
                Message(
                    PYTORCH,
                    "Mismatch in shape: grad_output[0] has a shape of torch.Size([3]) and output[0] has a shape of "
                    "torch.Size([2]).",
                    "Mismatch in shape: grad_output",
                ),
            ],
        ),
        KnownError(
            "integer-gradient",
            "11_tensor_gradients",
            _(
                "A gradient says what a tiny change would do, and an integer cannot change by a tiny amount. This "
                "tensor holds integers or booleans."
            ),
            _("Write the numbers as floats, such as `tensor([1.0, 2.0])`, or convert with `x.float()` first."),
            [
                Message(
                    PYTORCH,
                    "Only Tensors of floating point and complex dtype can require gradients",
                    "Tensors of floating point (?:and complex )?dtype can require gradients",
                ),
            ],
        ),
        KnownError(
            "leaving-the-graph",
            "11_tensor_gradients",
            _(
                "NumPy records no operations, so no gradient could come back through the array. The library wants you"
                " to say that you mean to leave the graph."
            ),
            _("Use `x.detach().numpy()` to plot or save values. If the gradient matters, stay in tensor operations."),
            [
                Message(
                    PYTORCH,
                    "Can't call numpy() on Tensor that requires grad. Use tensor.detach().numpy() instead.",
                    r"call numpy\(\) on Tensor that requires grad",
                ),
            ],
        ),
        KnownError(
            "inner-sizes",
            "11_tensor_gradients",
            _(
                "A matrix product needs the last size of its left side to equal the number of rows of its right side."
                " Those two axes are summed over, and are never broadcast."
            ),
            _(
                "Write the shapes as `(n, k) @ (k, m)`, and transpose the side that does not fit. The gradients of `a"
                " @ b` are `grad @ b.T` and `a.T @ grad`."
            ),
            [
                Message(
                    PYTORCH,
                    "mat1 and mat2 shapes cannot be multiplied (2x3 and 2x3)",
                    "mat1 and mat2 shapes cannot be multiplied",
                ),
                Message(PYTORCH, "size mismatch, got input (2), mat (2x3), vec (2)", "size mismatch, got input"),
                Message(
                    NUMPY,
                    "matmul: Input operand 1 has a mismatch in its core dimension 0, with gufunc signature "
                    "(n?,k),(k,m?)->(n?,m?) (size 2 is different from 3)",
                    r"matmul: Input operand \d has a mismatch in its core dimension",
                ),
            ],
        ),
        KnownError(
            "wrong-gradient-rule",
            "11_tensor_gradients",
            _(
                "A `backward` must return one gradient for each input of `forward`, in that input's shape, and it "
                "must agree with finite differences. This one does not."
            ),
            _(
                "Return `None` for inputs that need no gradient, and undo broadcasting with `sum_to_shape`. Check the"
                " rule with `gradcheck` on small `float64` inputs."
            ),
            [
                Message(
                    PYTORCH,
                    "function DoubleBackward returned an incorrect number of gradients (expected 1, got 2)",
                    "returned an incorrect number of gradients",
                ),
                Message(
                    PYTORCH,
                    "Function DoubleBackward returned an invalid gradient at index 0 - got [3] but expected shape "
                    "compatible with [2]",
                    "returned an invalid gradient at index",
                ),
                Message(
                    PYTORCH, "Jacobian mismatch for output 0 with respect to input 0", "Jacobian mismatch for output"
                ),
            ],
        ),
    ]
