"""Errors about the shapes of a loss's predictions and targets."""

from tensorkata_course.explaining.known_errors.entry import KERAS, TF, TORCH, KnownError, Message, unrecorded
from tensorkata_course.language import _


def loss_errors() -> list[KnownError]:
    return [
        KnownError(
            "loss-broadcasts",
            "05_broadcasting",
            "the-bug-again",
            _(
                "The predictions and the targets differ in shape, and the loss broadcasts them. Then a prediction is "
                "compared with targets that are not its own, and training goes on with a wrong loss."
            ),
            _("Do not silence this warning. Give the two tensors the same shape before the loss."),
            [
                Message(
                    TORCH,
                    "Using a target size ({b:torch.Size([5])}) that is different to the input size "
                    "({a:torch.Size([5, 1])})¦. This will likely lead to incorrect results due to broadcasting",
                    "loss(a, b)",
                ),
            ],
        ),
        KnownError(
            "loss-shapes",
            "05_broadcasting",
            "the-bug-again",
            _(
                "This loss compares each prediction with one target, so the two tensors need the same shape. "
                "Yours differ."
            ),
            _(
                "Print both shapes. An axis of size 1 can be removed or added. If the last sizes differ, the last "
                "layer has the wrong number of outputs, or the targets are class numbers where one-hot rows are "
                "needed."
            ),
            [
                Message(
                    TORCH,
                    "Using a target size ({b:torch.Size([5])}) that is different to the input size "
                    "({a:torch.Size([5, 1])}) is deprecated",
                    "loss(a, b)",
                ),
                Message(
                    TORCH,
                    "Target size ({b:torch.Size([4, 1])}) must be the same as input size ({a:torch.Size([4])})",
                    "loss(a, b)",
                ),
                unrecorded(
                    TORCH,
                    "Target and input must have the same number of elements¦. target nelement ({m:4}) != input "
                    "nelement ({n:8})",
                ),
                unrecorded(
                    TORCH, "input and target shapes do not match¦: input {a:[4 x 1]}, target {b:[4]}", "loss(a, b)"
                ),
                unrecorded(TORCH, "input and target have different number of elements"),
                Message(TF, "`logits` and `labels` must have the same shape¦ … ({a:(7, 1)} vs {b:(7,)})", "loss(a, b)"),
                Message(
                    TF,
                    "logits and labels must be broadcastable¦: logits_size={a:[5,9]} labels_size={b:[5,4]}",
                    "loss(a, b)",
                ),
                unrecorded(
                    TF,
                    "logits and labels must be same size¦: logits_size={a:[5,9]} labels_size={b:[5,4]}",
                    "loss(a, b)",
                ),
                Message(
                    KERAS,
                    "Arguments `target` and `output` must have the same shape. Received: target.shape={b:(9, 11)}, "
                    "output.shape={a:(9, 6)}",
                    "loss(a, b)",
                ),
                Message(
                    KERAS,
                    "Arguments `target` and `output` must have the same rank¦ (ndim). Received: "
                    "target.shape={b:(5,)}, output.shape={a:(5, 13)}",
                    "loss(a, b)",
                ),
                unrecorded(
                    KERAS, "A target array with shape {b:(60, 1)} was passed for an output of shape {a:(None, 10)}"
                ),
                unrecorded(
                    KERAS,
                    "You are passing a target array of shape (60, 1) while using as loss `categorical_crossentropy`",
                ),
                unrecorded(
                    KERAS,
                    "Error when checking target: expected {:dense_2} to have shape {a:(10,)} but got array with "
                    "shape {b:(1,)}",
                ),
                unrecorded(
                    KERAS,
                    "Error when checking model target: expected {:dense_2} to have shape {a:(None, 10)} but got "
                    "array with shape {b:(60, 1)}",
                ),
                unrecorded(
                    KERAS,
                    "Error when checking … target: expected {:dense_2} to have 3 dimensions, but got array with "
                    "shape (60, 1)",
                ),
            ],
        ),
        KnownError(
            "class-targets",
            "14_softmax",
            "cross-entropy",
            _(
                "This loss takes scores with an axis of classes, and for targets the class numbers, in the same shape "
                "without that axis. PyTorch has the classes on axis 1, and TensorFlow on the last."
            ),
            _(
                "Print both shapes. One-hot targets need `argmax`, or in Keras `categorical_crossentropy`, and a "
                "column needs `squeeze`. If the batch sizes differ, a reshape with `-1` in the model may have cut the "
                "samples in the wrong places."
            ),
            [
                Message(TORCH, "Expected input batch_size ({n:9}) to match target batch_size ({m:4})"),
                Message(TORCH, "1D target tensor expected, multi-target not supported"),
                unrecorded(TORCH, "multi-target not supported"),
                Message(TORCH, "Expected floating point type for target with class probabilities"),
                Message(TORCH, "Expected target size [11, 9], got [11, 4]"),
                Message(TORCH, "only batches of spatial targets supported"),
                Message(TORCH, "size mismatch (got input: [11, 9] , target: [11]"),
                Message(TORCH, "For 1D input, 1D target must have size 1"),
                unrecorded(TORCH, "input and target batch or spatial sizes don't match"),
                unrecorded(TORCH, "Expected 2 or more dimensions (got 1)"),
                unrecorded(TORCH, "Expected 2 or 4 dimensions (got 1)"),
                Message(TF, "`labels.shape` must equal `logits.shape` except for the last dimension"),
                Message(TF, "`labels.shape.rank` must equal `logits.shape.rank - 1`"),
                unrecorded(
                    TF,
                    "logits and labels must have the same first dimension¦, got logits shape [{n:32},10] and labels "
                    "shape [{m:320}]",
                ),
                unrecorded(TF, "should equal the shape of logits except for the last dimension"),
                unrecorded(TF, "Rank mismatch: Rank of labels (received 2) should equal rank of logits minus 1"),
                Message(KERAS, "Argument `output` must have rank (ndim) `target.ndim - 1`"),
                Message(KERAS, "Arguments `target` and `output` must have the same shape up until the last dimension"),
                unrecorded(TORCH, "1D target tensor expects 2D input tensors"),
                unrecorded(TORCH, "Assertion `THIndexTensor_(size)(target, 0) == batch_size' failed"),
                unrecorded(TORCH, "mismatch between the batch size of input (9) and that of target (4)"),
                unrecorded(TF, "labels must be 1-D"),
                unrecorded(TF, "logits must be 2-D"),
            ],
        ),
    ]
