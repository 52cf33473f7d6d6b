"""Errors about scans, and the loops and maps that are like them."""

from tensorkata_course.explaining.known_errors.entry import JAX, TF, TF_TK, TK, TORCH, KnownError, Message, unrecorded
from tensorkata_course.language import _


def scan_errors() -> list[KnownError]:
    return [
        KnownError(
            "carry-structure",
            "08_scan_structures",
            "surprise",
            _(
                "Two values that must be nested alike are not: in a scan, the carry and what the step function "
                "returns. With no initializer the carry has the structure of `elems`, so a tuple of inputs makes it a "
                "tuple."
            ),
            _(
                "Pass an initializer with the structure that `fn` returns, or make `fn` return the structure of its "
                "first argument. For `map_fn`, pass `fn_output_signature`."
            ),
            [
                Message(TF_TK, "The two structures don't have the same nested structure"),
                unrecorded(TF, "The two structures don't have the same sequence"),
                unrecorded(TF, "The two structures don't have the same number of elements"),
                Message(JAX, "carry input and carry output must have the same pytree structure"),
                unrecorded(JAX, "output and input must have same type structure"),
                unrecorded(TF, "The two dictionaries don't have the same set of keys"),
            ],
        ),
        KnownError(
            "carry-shape",
            "07_scan",
            "on-tensors",
            _(
                "What one step returns is the next step's carry, so the carry must keep its shape. Here the step "
                "changed it, most often by broadcasting a scalar initializer with a row, or by appending to it."
            ),
            _(
                "If the step broadcasts, give the initializer the shape that `fn` returns, such as "
                "`zeros_like(elems[0])`. If it appends, return only the new value: a scan stacks the values for you."
            ),
            [
                Message(TF_TK, "Incompatible shape for value ({after:(1,)}), expected ({before:()})"),
                Message(TF, "Inconsistent shapes: saw {after:(10,)} but expected {before:(5,)}"),
                unrecorded(
                    TF, "enters the loop with shape {before:()}, but has shape {after:(3,)} after one iteration"
                ),
                unrecorded(TF, "is not an invariant for the loop"),
                unrecorded(TF, "has shape {before:()} before the loop, but shape {after:(3,)} after one iteration"),
                Message(
                    JAX,
                    "has type {:float32}{before:[]} but the corresponding output carry component has type "
                    "{:float32}{after:[4]}, so the shapes do not match",
                ),
                unrecorded(TF, "is not compatible with the initial shape of the loop variable"),
                unrecorded(TF, "Could not write to TensorArray index 0 because the value shape is"),
                unrecorded(TF, "TensorArray has inconsistent shapes"),
            ],
        ),
        KnownError(
            "carry-dtype",
            "07_scan",
            "elsewhere",
            _(
                "What one step returns is the next step's carry, or joins the other outputs in one tensor, so its "
                "dtype is fixed beforehand. Here the step returned another, as when an integer `0` meets floats."
            ),
            _(
                "Give the initializer the dtype that the step returns, such as `0.0` for `0`. For `map_fn`, pass that "
                "dtype as `fn_output_signature`."
            ),
            [
                Message(
                    JAX,
                    "but the corresponding output carry component has type {:float32}[], so the dtypes do not match",
                ),
                Message(TF, "TensorArray dtype is {:int32} but Op is trying to write dtype"),
                Message(TF, "enters the loop with type … but has type"),
                unrecorded(TF, "has dtype {:int32} before the loop, but dtype"),
            ],
        ),
        KnownError(
            "carry-type",
            "07_scan",
            "elsewhere",
            _(
                "What one step returns is the next step's carry, so the carry must keep its whole type, which "
                "includes its shape and its dtype. Here the step changed some part of that type."
            ),
            _("Compare the two types in the message, and give the initializer the type that the step returns."),
            [
                unrecorded(JAX, "carry input and carry output must have equal types"),
                unrecorded(JAX, "output and input must have identical types"),
            ],
        ),
        KnownError(
            "step-returns-a-pair",
            "07_scan",
            "elsewhere",
            _(
                "In JAX a step returns two things: the next carry, and this step's output. In TensorFlow and `tk` the "
                "carry is also the output, so one value is enough there."
            ),
            _("Return `carry, carry` to collect the carries, or `carry, None` to collect nothing."),
            [
                Message(JAX, "scan body output must be a pair"),
            ],
        ),
        KnownError(
            "scan-of-scalars",
            "07_scan",
            "on-tensors",
            _(
                "A scan steps along the first axis of each tensor in `elems`, and a scalar has none. A Python list "
                "counts as several inputs, not as one sequence."
            ),
            _("Turn the list into one tensor first: `tensor([1, 2, 3])`, or `np.array([1, 2, 3])`."),
            [
                Message(TF_TK, "Elements in elems must be 1+ dimensional¦ Tensors, not scalars"),
                unrecorded(TF, "elems must be a 1+ dimensional Tensor, not a scalar"),
                Message(JAX, "scan got value with no leading axis to scan over"),
            ],
        ),
        KnownError(
            "scan-lengths",
            "08_scan_structures",
            "the-toolkit",
            _(
                "Each step takes one slice from every input, and with no initializer the first slice is also the "
                "first carry. Here the inputs differ in length, or there is no first slice."
            ),
            _(
                "Give all inputs the same size on axis 0, moving the time axis there if need be. Pass an initializer "
                "if they can be empty."
            ),
            [
                Message(TK, "All tensors in elems must have the same first dimension¦, but they have [3, 2]"),
                Message(TK, "A scan of no elements needs an initializer"),
                Message(TF, "Tried to read from index 2 but array size is"),
                unrecorded(TF, "Reading from negative indices (index -1) is not allowed"),
                unrecorded(TF, "Cannot unstack 2 tensors into a TensorArray"),
                Message(JAX, "scan got values with different leading axis sizes"),
                Message(JAX, "scan got `length` argument of {n:6} which disagrees with leading axis sizes"),
                unrecorded(TF, "Tried to write to index 2 but array is not resizeable"),
                unrecorded(TF, "TensorArray has size zero, but element shape"),
            ],
        ),
        KnownError(
            "mapped-axis",
            "07_scan",
            "elsewhere",
            _(
                "`vmap` calls a function on one slice of every argument at a time, by default along axis 0. So each "
                "argument needs that axis, with the same size."
            ),
            _(
                "Mark an argument that all the slices share with `None` in `in_axes`, which is `in_dims` in PyTorch. "
                "For the others, name the axis to map over."
            ),
            [
                Message(JAX, "vmap got inconsistent sizes for array axes to be mapped"),
                Message(
                    JAX,
                    "was requested to map its argument along axis 0, which implies that its rank should be at least 1",
                ),
                unrecorded(JAX, "vmap in_axes must be an int, None, or"),
                unrecorded(JAX, "vmap in_axes specification must be a tree prefix"),
                Message(TORCH, "Expected all tensors to have the same size in the mapped dimension"),
                unrecorded(JAX, "got inconsistent map dimension sizes"),
                unrecorded(JAX, "pmap got inconsistent sizes for array axes to be mapped"),
            ],
        ),
        KnownError(
            "traced-value",
            "07_scan",
            "elsewhere",
            _(
                "A compiled scan, `jit`, `grad` or `tf.function` runs your function on placeholders, to record what "
                "it does. Here Python or NumPy needed a real value, for an `if`, a loop, a size or an index, and got "
                "a placeholder."
            ),
            _(
                "Stay in the library's operations: `where` in place of `if` or a mask, and `scan` in place of a loop. "
                "Compute sizes from shapes or Python numbers, never from a tensor's values."
            ),
            [
                Message(JAX, "Attempted boolean conversion of traced array"),
                Message(JAX, "Array boolean indices must be concrete"),
                Message(JAX, "Slice entries must be static integers"),
                unrecorded(JAX, "Array slice indices must have static start/stop/step"),
                Message(JAX, "Shapes must be 1D sequences of concrete values of integer type"),
                Message(JAX, "The numpy.ndarray conversion method __array__() was called on"),
                Message(JAX, "The __index__() method was called on"),
                unrecorded(JAX, "Abstract tracer value encountered where concrete value is expected"),
                Message(TF, "Iterating over a symbolic `tf.Tensor` is not allowed"),
                unrecorded(TF, "iterating over `tf.Tensor` is not allowed"),
                unrecorded(TF, "Tensor objects are only iterable when eager execution is enabled"),
                unrecorded(TF, "`tf.Tensor` as a Python `bool` is not allowed"),
                unrecorded(TF, "Cannot convert a symbolic … to a numpy array"),
                unrecorded(JAX, "Abstract value passed to `bool`"),
            ],
        ),
    ]
