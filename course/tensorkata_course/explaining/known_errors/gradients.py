"""Errors about the graph and its gradients."""

from tensorkata_course.explaining.known_errors.entry import (
    JAX,
    KERAS,
    PYTHON,
    TF,
    TORCH,
    TORCH_TK,
    KnownError,
    Message,
    unrecorded,
)
from tensorkata_course.language import _


def gradient_errors() -> list[KnownError]:
    return [
        KnownError(
            "no-creator",
            "09_backward_loop",
            "second-walk",
            _(
                "A variable that no function made has `None` for its creator. The loop put that `None` on its list "
                "and then used it as a function."
            ),
            _("Test `creator is not None` before every append, including the one that starts the list."),
            [
                Message(PYTHON, "'NoneType' object has no attribute 'input'"),
                unrecorded(PYTHON, "'NoneType' object has no attribute 'output'"),
            ],
        ),
        KnownError(
            "too-deep",
            "09_backward_loop",
            "one-step",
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
            "15_writes",
            "updating",
            _(
                "Backward follows the creators of a result, and this tensor has none. No input required a gradient, "
                "or the link was cut by `detach`, `item`, `argmax`, NumPy or `no_grad`."
            ),
            _(
                "Set `requires_grad=True` on the inputs before computing, and stay in tensor operations. To "
                "differentiate a gradient, compute it with `create_graph=True`."
            ),
            [
                Message(TORCH_TK, "does not require grad and does not have a grad_fn"),
                Message(TORCH_TK, "One of the differentiated Tensors does not require grad"),
                unrecorded(TORCH, "there are no graph nodes that require computing gradients"),
                unrecorded(TORCH, "cannot register a hook on a tensor that doesn't require gradient"),
                unrecorded(TORCH_TK, "can't retain_grad on Tensor that has requires_grad=False"),
                unrecorded(TORCH, "none of output has requires_grad=True"),
                unrecorded(TORCH, "None of the inputs have requires_grad=True"),
            ],
        ),
        KnownError(
            "off-the-tape",
            "09_backward_loop",
            "elsewhere",
            _(
                "The tape recorded no path from these variables to the loss, so their gradients are `None`. A step "
                "ran outside the tape, went through NumPy, or has no gradient, as `argmax`, `round` and a cast to "
                "integers have none."
            ),
            _(
                "Call the model and compute the loss inside `with tf.GradientTape() as tape:`, in TensorFlow "
                "operations only. With `fit`, see that it is given targets as well as inputs."
            ),
            [
                Message(KERAS, "No gradients provided for any variable"),
                unrecorded(KERAS, "Gradients do not exist for variables"),
                unrecorded(KERAS, "has `None` for gradient"),
                unrecorded(TF, "tf.gradients is not supported when eager execution is enabled"),
                unrecorded(KERAS, "`tape` is required when a `Tensor` loss is passed"),
            ],
        ),
        KnownError(
            "not-in-graph",
            "10_backward_graphs",
            "right-order",
            _(
                "No path leads from the result back to this tensor. The result was computed from another one, perhaps "
                "the tensor that this is a copy or a slice of."
            ),
            _(
                "Ask for the gradient of the very tensor that went into the computation. If it is unused on purpose, "
                "pass `allow_unused=True`."
            ),
            [
                Message(TORCH_TK, "appears to not have been used in the graph"),
            ],
        ),
        KnownError(
            "graph-freed",
            "15_writes",
            "freeing",
            _(
                "Backward frees the values that the graph saved as soon as it has used them. This call reached a part "
                "of the graph that an earlier call had already been through."
            ),
            _(
                "Compute the result again before each backward, and `detach()` any state that you carry from one "
                "iteration to the next. To go through one graph twice, pass `retain_graph=True` the first time "
                "(`persistent=True` for a `GradientTape`)."
            ),
            [
                Message(TORCH_TK, "Trying to backward through the graph a second time"),
                Message(TF, "A non-persistent GradientTape can only be used"),
                unrecorded(TF, "GradientTape.gradient can only be called once on non-persistent tapes"),
            ],
        ),
        KnownError(
            "not-a-leaf",
            "15_writes",
            "updating",
            _(
                "Only a leaf keeps its gradient, and this tensor is the result of an operation. Even `to(device)`, "
                "`float()` or `* 0.01` can make a new tensor, which is no leaf."
            ),
            _(
                "Finish making the tensor first, and then call `detach().requires_grad_()` on it. To see the gradient "
                "of a result, call its `retain_grad()` before backward."
            ),
            [
                Message(TORCH_TK, "you can only change requires_grad flags of leaf variables"),
                Message(TORCH, "can't optimize a non-leaf Tensor"),
                Message(TORCH, "The .grad attribute of a Tensor that is not a leaf Tensor is being accessed"),
                Message(
                    TORCH, "Only Tensors created explicitly by the user (graph leaves) support the deepcopy protocol"
                ),
            ],
        ),
        KnownError(
            "saved-value-overwritten",
            "15_writes",
            "rules-need-values",
            _(
                "A gradient rule needs a value from the forward pass, and an in-place operation overwrites that "
                "value. A write through any view of the same storage counts, and so does an optimizer's step."
            ),
            _(
                "Replace the in-place operation with one that makes a new tensor, such as `y = y + 1` for `y += 1`. "
                "Update parameters only after the last backward that uses them."
            ),
            [
                Message(
                    TORCH_TK,
                    "one of the variables needed for gradient computation has been modified by an inplace operation",
                ),
                unrecorded(TORCH, "in-place operations can be only used on variables that don't share storage"),
            ],
        ),
        KnownError(
            "write-to-view",
            "15_writes",
            "reading-the-error",
            _(
                "A write through a view changes its base, so the graph must be rewritten for both. PyTorch cannot do "
                "that for a view that came from `split`, `unbind`, a hook, a custom function or `no_grad`."
            ),
            _(
                "Compute a new tensor, with `y = y + 1` in place of `y += 1`, and turn off `inplace=True`. Or write "
                "to `y.clone()`."
            ),
            [
                Message(TORCH, "is a view and is being modified inplace"),
                unrecorded(TORCH, "is a view and its base or another view of its base has been modified inplace"),
                unrecorded(TORCH, "A view was created in no_grad mode and is being modified inplace"),
            ],
        ),
        KnownError(
            "write-to-leaf",
            "15_writes",
            "updating",
            _(
                "A leaf is where the graph starts and where its gradient is kept. Writing to it while operations are "
                "being recorded would make it the result of an operation."
            ),
            _("Update parameters inside `with no_grad():`. In other cases, write to `x.clone()`."),
            [
                Message(TORCH_TK, "a leaf Variable that requires grad is being used in an in-place operation"),
                unrecorded(TORCH, "a leaf Variable that requires grad has been used in an in-place operation"),
                unrecorded(TORCH, "leaf variable has been moved into the graph interior"),
            ],
        ),
        KnownError(
            "needs-a-seed",
            "11_tensor_gradients",
            "surprise",
            _(
                "Backward starts from the gradient of the result, which has the result's shape. Only for a single "
                "number can it assume that this is 1."
            ),
            _(
                "Reduce the result first, as in `y.sum().backward()`, or pass a gradient of the same shape: "
                "`y.backward(ones_like(y))`. In JAX, make the function return a sum, or use `jacobian`."
            ),
            [
                Message(TORCH_TK, "grad can be implicitly created only for scalar outputs"),
                Message(TORCH_TK, "Mismatch in shape: grad_output[0] has a shape of"),
                unrecorded(TORCH, "backward should be called only on a scalar"),
                Message(JAX, "Gradient only defined for scalar-output functions"),
            ],
        ),
        KnownError(
            "integer-gradient",
            "13_indexing",
            "backwards",
            _(
                "A gradient says what a tiny change would do, and an integer cannot change by a tiny amount. This "
                "tensor holds integers or booleans."
            ),
            _(
                "Write the numbers as floats, such as `tensor([1.0, 2.0])`, or convert first: `x.float()` in PyTorch, "
                "and `x.astype(float)` in JAX."
            ),
            [
                Message(TORCH_TK, "Only Tensors of floating point … dtype can require gradients"),
                Message(JAX, "grad requires real- or complex-valued inputs"),
                unrecorded(JAX, "grad requires real-valued outputs"),
                unrecorded(TF, "The dtype of the {:watched} tensor must be floating"),
                unrecorded(JAX, "Primal inputs to reverse-mode differentiation must be of float or complex type"),
            ],
        ),
        KnownError(
            "leaving-the-graph",
            "15_writes",
            "leaving",
            _(
                "NumPy records no operations, so no gradient could come back through the array. The library wants you "
                "to say that you mean to leave the graph."
            ),
            _("Use `x.detach().numpy()` to plot or save values. If the gradient matters, stay in tensor operations."),
            [
                Message(TORCH_TK, "Can't call numpy() on {:Tensor} that requires grad"),
            ],
        ),
        KnownError(
            "no-gradient-rule",
            "17_your_tensor",
            "elsewhere",
            _(
                "Backward needs a gradient rule for every operation on the way. The library has none for one that is "
                "used here."
            ),
            _(
                "Build that step from operations that have one, or write its rule yourself. In JAX, `scan` has a rule "
                "and `while_loop` does not."
            ),
            [
                Message(TORCH_TK, "derivative for … is not implemented"),
                Message(JAX, "Reverse-mode differentiation does not work for lax.while_loop"),
                unrecorded(JAX, "Differentiation rule for … not implemented"),
                unrecorded(TF, "No gradient defined for operation"),
                unrecorded(TF, "gradient registry has no entry for"),
            ],
        ),
        KnownError(
            "wrong-gradient-rule",
            "11_tensor_gradients",
            "nudging",
            _(
                "A `backward` must return one gradient for each input of `forward`, in that input's shape, and it "
                "must agree with finite differences. This one does not."
            ),
            _(
                "Return `None` for inputs that need no gradient, and undo broadcasting with `sum_to_shape`. Check the "
                "rule with `gradcheck` on small `float64` inputs."
            ),
            [
                Message(TORCH_TK, "returned an incorrect number of gradients"),
                Message(TORCH_TK, "returned an invalid gradient at index 0 - got [3] but expected shape"),
                Message(TORCH_TK, "Jacobian mismatch for output 0"),
                unrecorded(TF, "'custom_gradient' function expected to return 2 gradients"),
            ],
        ),
    ]
