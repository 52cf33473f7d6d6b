"""The training runs on the learner's parts, and says which one has spoilt it."""

import runpy
from functools import cache
from itertools import count
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from tensorkata_course.capstone import BrokenPart, assemble, network, train
from tensorkata_course.capstone.assembly import NAMES
from tensorkata_course.capstone.diagnosis import symptom
from tensorkata_course.capstone.parts import BORROWED
from tensorkata_course.errors import UserError
from tensorkata_course.sources.catalogue import lesson_with
from tensorkata_course.training import curve

# Each runs without an error and returns the right kind of thing, as a learner's mistake would.
FAULTY = [
    ("contiguous_strides", "shape", "tuple(int(np.prod(shape[:axis])) for axis in range(len(shape)))"),
    ("storage_index", "index, strides, offset", "sum(i * s for i, s in zip(index, strides))"),
    ("slice_axis", "shape, strides, offset, axis, start, stop, step", "(1, *shape[1:]), strides, offset"),
    ("infer_shape", "numel, shape", "tuple(1 if size == -1 else size for size in shape)"),
    ("is_contiguous", "shape, strides", "True"),
    ("is_contiguous", "shape, strides", "False"),
    ("view_strides", "shape, strides, new", "tuple(int(np.prod(new[axis + 1 :])) for axis in range(len(new)))"),
    ("view_strides", "shape, strides, new", "None"),
    ("broadcast_shapes", "*shapes", "min(shapes, key=len)"),
    ("expand_strides", "shape, strides, new", "(1,) * (len(new) - len(shape)) + tuple(strides)"),
    ("scan_list", "fn, elems, initializer=None, reverse=False", "[fn(initializer, x) for x in elems]"),
    ("backward_order", "root", "[root, *root.inputs]"),
    ("sum_to_shape", "grad, shape", "np.resize(grad, shape)"),
    ("permute_backward", "grad, order", "grad.reshape([grad.shape[axis] for axis in np.argsort(order)])"),
    ("matmul_backward", "grad, a, b", "grad @ b.reshape(b.shape[::-1]), a.T @ grad"),
    ("rnn_step", "weights, state, column", "column @ weights['input'] + state @ weights['state'] + weights['bias']"),
    ("run_network", "step, start, readout, pairs", "step(start, pairs[:, :, 0]) @ readout"),
    ("mean_square_error", "guesses, targets", "((guesses.flatten() - targets) ** 2).sum()"),
    ("descend", "weights, velocity, grads, rate, momentum", "{n: weights[n] - rate * grads[n] for n in grads}, grads"),
    ("clip_gradients", "grads, limit", "dict(grads)"),
]


def defined(name, parameters, result):
    source, names = f"def {name}({parameters}):\n    return {result}", {"np": np, "__name__": "__main__"}
    exec(source, names)
    return source, names[name]


def test_every_listed_part_is_broken_below():
    assert {name for name, *_rest in FAULTY} == set(NAMES)


@pytest.mark.parametrize(("name", "parameters", "result"), FAULTY)
def test_breaking_a_part_breaks_the_training_and_is_pointed_to(save, name, parameters, result):
    source, function = defined(name, parameters, result)
    # No check is involved here: the training itself raises, or computes other numbers.
    found = symptom({name: function})
    assert found

    path = save(name, source)
    with pytest.raises(BrokenPart) as caught:
        train(assemble() if name in BORROWED else assemble(**{name: function}))
    assert caught.value.part == name
    assert str(caught.value).startswith(f"✗ Stopped: your {name} is not right") and found in str(caught.value)
    assert (path.name in str(caught.value)) == (name in BORROWED)


def test_a_part_that_passes_its_check_is_found_by_rehearsal(solved):
    def storage_index(index, strides, offset):
        position = offset + sum(i * s for i, s in zip(index, strides, strict=True))
        return 0 if tuple(strides) == (8, 256, 1) else position

    library = assemble(storage_index=storage_index)
    assert "✗" not in repr(library)
    with pytest.raises(BrokenPart, match=r"(?s)the loss is .* and should be .*It passes its check") as caught:
        train(library)
    assert caught.value.part == "storage_index"


def test_a_part_that_raises_late_is_named_and_its_prints_are_dropped(save, capsys):
    calls = count()

    def matmul_backward(grad, a, b):
        print("debugging")
        if next(calls) > 150:
            raise IndexError("worn out")
        return grad @ b.T, a.T @ grad

    with pytest.raises(BrokenPart, match="IndexError: worn out") as caught:
        train(assemble(matmul_backward=matmul_backward))
    assert caught.value.part == "matmul_backward"
    shown = capsys.readouterr().out
    assert "Training: step" in shown and "debugging" not in shown


@cache
def differently_built(lesson):
    return runpy.run_path(Path(__file__).parent.parent / "right_answers" / f"{lesson}.py", run_name="right_answers")


def shown(trained):
    steps = len(trained.losses)
    return curve._text(trained.losses, steps), curve._svg(trained.losses, steps, "")


def test_any_right_answers_and_any_rounding_give_the_same_curve(save, monkeypatch):
    borrowed = train(assemble())
    assert borrowed.losses[0] > 0.25 and borrowed.losses[-1] < 1e-4

    # Thousands of times the difference that another BLAS or another tanh makes.
    exact = network.first_weights
    monkeypatch.setattr(network, "first_weights", lambda random: {n: w + 1e-12 for n, w in exact(random).items()})
    library = assemble(**{name: differently_built(lesson_with(name).name)[name] for name in NAMES})
    assert library.yours == list(NAMES)
    own = train(library)
    assert own.losses != borrowed.losses and shown(own) == shown(borrowed)
    assert own.add(2**200 - 1, 3**100) == 2**200 - 1 + 3**100

    picture = ElementTree.fromstring(shown(own)[1])
    assert len(picture.find("{*}polyline").get("points").split()) == len(own.losses)


def test_the_curve_moves_in_a_notebook_and_leaves_one_picture(save, monkeypatch):
    sent = []

    class Shell:
        class display_pub:
            @staticmethod
            def publish(data, metadata, transient=None, update=False):
                sent.append((update, data))

    monkeypatch.setattr(curve, "running_shell", Shell)
    monkeypatch.setattr(curve, "SECONDS_PER_FRAME", 0)
    train(assemble(), steps=2)
    frames = [(update, data.get("text/plain", "")[:23], "<svg" in data.get("text/html", "")) for update, data in sent]
    assert frames == [
        (False, "", False),
        (True, "› Training: step 1 of 2", True),
        (True, "› Training: step 2 of 2", True),
        (True, "", False),
        (False, "› Training: step 2 of 2", True),
    ]


@pytest.mark.parametrize(
    "settings",
    [{"steps": 0}, {"steps": 2.5}, {"steps": 10**9}, {"rate": "1"}, {"rate": np.nan}, {"momentum": 1}, {"limit": 0}],
)
def test_a_bad_setting_gets_one_line(save, settings):
    with pytest.raises(UserError, match=next(iter(settings))):
        train(assemble(), **settings)


@pytest.mark.parametrize("number", [-1, 1.5, "3", 2**5000], ids=["negative", "fraction", "text", "huge"])
def test_the_network_refuses_what_it_cannot_add(save, number):
    with pytest.raises(UserError, match="whole numbers"):
        train(assemble(), steps=1).add(number, 1)
