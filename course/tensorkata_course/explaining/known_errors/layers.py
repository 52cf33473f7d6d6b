"""Errors about what a layer is given."""

from tensorkata_course.explaining.known_errors.entry import JAX, KERAS, TF, TORCH, KnownError, Message, unrecorded
from tensorkata_course.language import _


def layer_errors() -> list[KnownError]:
    return [
        KnownError(
            "channels",
            "03_view",
            "layer-shapes",
            _(
                "A convolution or a normalisation is built for one number of channels, and looks for them on one "
                "axis. That is axis 1 in PyTorch, as in `(batch, channels, height, width)`, and the last in "
                "TensorFlow."
            ),
            _(
                "Print the input's shape. If the channels are on another axis, move them with `permute` "
                "(`transpose` outside PyTorch), never with `reshape`. If they are in place, the layer was built for "
                "another number of them."
            ),
            [
                Message(
                    TORCH,
                    "expected input{x:[8, 32, 32, 3]} to have {m:3} channels¦, but got {n:32} channels instead",
                    "layer(x)",
                ),
                Message(TORCH, "running_mean should contain {n:13} elements not {m:7}"),
                Message(TORCH, "Expected weight to be a vector of size equal to the number of channels in input"),
                unrecorded(TORCH, "Expected number of channels in input to be divisible by num_groups"),
                Message(TF, "input depth must be evenly divisible by filter depth¦: {n:3} vs {m:2}"),
                Message(TF, "Depth of input ({n:3}) is not a multiple of input depth of filter ({m:2})"),
                unrecorded(TF, "input and filter must have the same depth¦: {n:3} vs {m:2}"),
                unrecorded(
                    TF, "number of input channels does not match corresponding dimension of filter¦, {n:3} != {m:2}"
                ),
                Message(
                    JAX,
                    "lhs feature dimension size divided by feature_group_count must equal the rhs input feature "
                    "dimension size¦, but {n:3} // 1 != {m:2}",
                ),
            ],
        ),
        KnownError(
            "layer-input",
            "03_view",
            "layer-shapes",
            _(
                "A layer or a model takes input of one rank, with some sizes fixed when it was built. Axis 0 counts "
                "the samples, even if there is only one."
            ),
            _(
                "Compare the input's shape with what the layer takes. If it has an axis too few, one sample may need "
                "a batch axis, `x[None]`. If it has one too many, the batch may be counted twice. If the axes are in "
                "another order, move them. If a size differs, resize the data or build the layer for that size."
            ),
            [
                Message(
                    TORCH,
                    "Expected 3D (unbatched) or {needs:4}D (batched) input to {:conv2d}¦, but got input of size: "
                    "{x:[28, 28]}",
                    "layer(x)",
                ),
                unrecorded(
                    TORCH,
                    "Expected {needs:4}-dimensional input for 4-dimensional weight¦ {weight:[6, 1, 5, 5]}, but got "
                    "2-dimensional input of size {x:[28, 28]}",
                    "layer(x)",
                ),
                unrecorded(TORCH, "Expected 4D tensor as input, got 2D tensor instead"),
                unrecorded(
                    TORCH, "to be a single integer value or a list of 1 values to match the convolution dimensions"
                ),
                unrecorded(TORCH, "weight should have at least three dimensions"),
                Message(TORCH, "expected 4D input (got 2D input)"),
                unrecorded(TORCH, "expected 2D or 3D input (got 4D input)"),
                Message(TORCH, "input.size(-1) must be equal to input_size¦. Expected {m:7}, got {n:11}"),
                unrecorded(TORCH, "input has inconsistent input_size¦: got {n:11} expected {m:7}"),
                Message(TORCH, "Expected input to be 2D or 3D¦, got 4D instead"),
                unrecorded(TORCH, "Expected input to be 2-D or 3-D but received"),
                unrecorded(TORCH, "input must have 3 dimensions, got 2"),
                Message(
                    TORCH,
                    "Given normalized_shape=[13], expected input with shape¦ [*, {m:13}], but got input of "
                    "size{x:[5, 13, 4]}",
                ),
                Message(TORCH, "non-empty 3D or 4D (batch mode) tensor expected for input"),
                Message(TORCH, "was expecting embedding dimension of {m:11}, but got {n:5}"),
                unrecorded(TORCH, "the feature number of src and tgt must be equal to d_model"),
                unrecorded(TORCH, "the batch number of src and tgt must be equal"),
                unrecorded(TORCH, "query should be unbatched 2D or batched 3D tensor"),
                Message(TORCH, "Got 3D input, but {:bilinear} mode needs 4D input"),
                Message(
                    KERAS,
                    "is incompatible with the layer: expected shape={wanted:(None, 784)}, found shape={x:(32, 28, 28)}",
                    "layer(x)",
                ),
                unrecorded(
                    KERAS,
                    "is incompatible with layer … expected shape={wanted:(None, 784)}, found shape={x:(32, 28, 28)}",
                    "layer(x)",
                ),
                Message(
                    KERAS,
                    "Invalid input shape for input¦ … Expected shape {wanted:(None, 784)}, but input has "
                    "incompatible shape {x:(32, 28, 28)}",
                    "layer(x)",
                ),
                Message(
                    KERAS,
                    "Expected shape {wanted:(None, 784)}, but input has incompatible shape {x:(32, 28, 28)}",
                    "layer(x)",
                ),
                Message(
                    KERAS,
                    "expected axis {axis:-1} of input shape to have value {m:6}¦ … input with shape {x:(5, 13)}",
                    "layer(x)",
                ),
                Message(KERAS, "expected ndim={needs:3}, found ndim=2¦. Full shape received: {x:(6, 7)}", "layer(x)"),
                Message(
                    KERAS,
                    "expected min_ndim={needs:4}, found ndim=3¦. Full shape received: {x:(13, 11, 5)}",
                    "layer(x)",
                ),
                unrecorded(
                    KERAS,
                    "expected {:dense_input} to have {needs:4} dimensions, but got array with shape {x:(60, 28, 28)}",
                    "layer(x)",
                ),
                unrecorded(
                    KERAS,
                    "Error when checking … expected {:dense_input} to have shape {wanted:(784,)} but got array with "
                    "shape {x:(28,)}",
                ),
                unrecorded(
                    KERAS,
                    "Model was constructed with shape {wanted:(None, 784)} for input … but it was called on an "
                    "input with incompatible shape {x:(32, 28)}",
                    "layer(x)",
                ),
                unrecorded(
                    TF, "Cannot feed value of shape {x:(64,)} for Tensor … which has shape {wanted:(?, 1)}", "layer(x)"
                ),
                Message(
                    TF, "Can not cast TensorSpec(shape={x:(9, 13)} … to TensorSpec(shape={wanted:(None, 6)}", "layer(x)"
                ),
                unrecorded(TF, "Python inputs incompatible with input_signature"),
                Message(
                    TF, "Shape of tensor … {x:[13,6]} is not compatible with expected shape {wanted:[?,5]}", "layer(x)"
                ),
                unrecorded(
                    TF,
                    "yielded an element of shape {x:(3,)} where an element of shape {wanted:(None, 3)} was expected",
                    "layer(x)",
                ),
                unrecorded(JAX, "convolution requires lhs and rhs ndim to be equal"),
                unrecorded(
                    KERAS,
                    "Layer expects input ndim={needs:2}, was provided with input shape {x:(None, 1, 1)}",
                    "layer(x)",
                ),
                unrecorded(TORCH, "The shape of the 2D attn_mask is [77, 77], but should be"),
                unrecorded(TORCH, "expecting key_padding_mask shape of"),
                Message(TORCH, "Expected key_padded_mask.shape[1] to be"),
                unrecorded(KERAS, "is not fully defined (got"),
                unrecorded(KERAS, "dimension of the inputs … should be defined"),
                unrecorded(TORCH, "Expected 3D or 4D (batch mode) tensor"),
                unrecorded(TORCH, "Expected 2D or 3D (batch mode) tensor"),
                unrecorded(TORCH, "Input dimension should be at least 3"),
                unrecorded(TORCH, "Expected 4D input, got 3D input"),
                unrecorded(KERAS, "Kernel shape must have the same length as input"),
                unrecorded(KERAS, "should have rank 4. You passed an array with shape"),
                unrecorded(TORCH, "Need input of dimension 4 and input.size[1] =="),
                unrecorded(TORCH, "Only 3D, 4D and 5D input Tensors supported"),
                unrecorded(TORCH, "It is expected output_size equals to 2, but got size"),
                unrecorded(TORCH, "grid_sampler(): expected 4D input and grid with same number of dimensions"),
                unrecorded(TORCH, "grid_sampler(): expected grid and input to have same batch size"),
                unrecorded(TF, "must be 4-dimensional"),
            ],
        ),
        KnownError(
            "resized-axes",
            "03_view",
            "layer-shapes",
            _(
                "`interpolate` takes the first two axes for the batch and the channels, and resizes the rest. Its "
                "`size` must have one number for each of those."
            ),
            _(
                "Print the input's shape and `size`. Either the input lacks a batch or a channel axis, or `size` "
                "includes one."
            ),
            [
                Message(TORCH, "Input and output must have the same number of spatial dimensions"),
                unrecorded(TORCH, "size shape must match input shape. Input is 1D, size is 2"),
            ],
        ),
        KnownError(
            "batch-of-one",
            "06_broadcast_puzzles",
            "reducing",
            _(
                "Batch normalisation standardises each channel by its mean and spread over the batch. Here a channel "
                "has only one value, which has no spread."
            ),
            _(
                "If the last batch has one sample, pass `drop_last=True` to the data loader. To predict on one "
                "sample, call `model.eval()` first."
            ),
            [
                Message(TORCH, "Expected more than 1 value per channel when training"),
            ],
        ),
        KnownError(
            "input-count",
            "08_scan_structures",
            "taking-apart",
            _(
                "A model takes its inputs, or its targets, as a structure with one array in each place. A Python list "
                "counts as several arrays, not as one array of samples."
            ),
            _(
                "Turn a list of samples into one array with `np.array`. For a model with several inputs or outputs, "
                "pass one array for each, in order."
            ),
            [
                unrecorded(
                    KERAS,
                    "the list of Numpy arrays that you are passing to your model is not the size the model expected",
                ),
                unrecorded(KERAS, "expects 2 input(s), but it received 1 input tensors"),
                unrecorded(KERAS, "expects 2 inputs, but it received 1 input tensors"),
            ],
        ),
        KnownError(
            "hidden-state",
            "12_capstone",
            "a-learned-step",
            _(
                "A recurrent layer carries one state for each sample of the batch, and the state that was passed is "
                "of another shape. PyTorch wants `(layers * directions, batch, hidden)`, even with "
                "`batch_first=True`."
            ),
            _(
                "Make the state from the size of this batch, since the last batch may be short, or pass none. See "
                "also that `batch_first` matches the order of the input's axes."
            ),
            [
                Message(TORCH, "Expected hidden size {wanted:(1, 13, 4)}, got {x:[1, 6, 4]}"),
                unrecorded(TORCH, "Expected hidden[0] size {wanted:(1, 13, 4)}, got {x:[1, 6, 4]}"),
                Message(TORCH, "For unbatched 2-D input, hx … should also be 2-D"),
                unrecorded(TORCH, "For batched 3-D input, hx … should also be 3-D"),
                Message(TORCH, "Input batch size {n:5} doesn't match hidden … batch size {m:13}"),
                unrecorded(KERAS, "An `initial_state` was passed that is not compatible with `cell.state_size`"),
            ],
        ),
    ]
