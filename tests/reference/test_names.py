"""The library shows its public names, and still answers to the names that release 0.1.0 used."""

import inspect
import pickle
import pydoc
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import tensorkata as tk
from tensorkata_grader.rules import Rules
from tensorkata_grader.watch import Watch

METHODS = {name: member for name, member in vars(tk.Tensor).items() if inspect.isfunction(member)}
PUBLIC = {f"Tensor.{name}": method for name, method in METHODS.items() if name != "__init__"} | {
    f"{module.__name__}.{name}": getattr(module, name)
    for module in (tk, tk.layout, tk.broadcasting, tk.structures, tk.autograd)
    for name in module.__all__
    if callable(getattr(module, name)) and getattr(module, name) is not tuple
}
# Calling these says what to do instead, or is Python's own business.
NOT_CALLED = (tk.Tensor, tk.autograd.GradcheckError)


def wrong_calls(function):
    """Arguments that Python itself refuses: an unknown keyword, too many, and too few."""
    x = tk.ones(2)
    parameters = inspect.signature(function).parameters.values()
    yield (x,), {"no_such_keyword": 1}
    if not any(parameter.kind is parameter.VAR_POSITIONAL for parameter in parameters):
        yield (x,) * 20, {}
    if any(p.default is p.empty and p.kind is p.POSITIONAL_OR_KEYWORD for p in parameters):
        yield (), {}


@pytest.mark.parametrize("path", [path for path in PUBLIC if PUBLIC[path] not in NOT_CALLED])
def test_a_wrong_call_is_refused_in_the_public_name(path):
    name = path.rpartition(".")[2]
    for arguments, keywords in wrong_calls(PUBLIC[path]):
        with pytest.raises(TypeError, match=rf"^(Tensor\.)?{name}(\.__init__)?\(\)"):
            PUBLIC[path](*arguments, **keywords)


@pytest.mark.parametrize("path", PUBLIC)
def test_help_and_repr_give_the_public_name(path):
    name, thing = path.rpartition(".")[2], PUBLIC[path]
    assert re.search(rf"[ .]{name}( at |'>)", repr(thing))
    assert re.match(rf"(class )?{name}\(", pydoc.plaintext.document(thing))
    assert pickle.loads(pickle.dumps(thing)) is thing


def test_a_pickle_of_release_0_1_0_loads_in_a_fresh_process():
    script = """if True:
        import pickle, sys
        with open(sys.argv[1], "rb") as file:
            old = pickle.load(file)
        import tensorkata as tk
        old["column"][0] = 9
        assert old["base"].tolist() == [[0, 9, 2], [3, 4, 5]]
        assert old["leaf"].requires_grad and old["leaf"].dtype is tk.float64 and old["dtype"] is tk.int64
        assert old["extremes"].indices.tolist() == [2, 2]
        assert old["named"] == [(vars(tk) | vars(tk.autograd))[name] for name in old["names"]]
    """
    subprocess.run([sys.executable, "-c", script, Path(__file__).with_name("release_0_1_0.pickle")], check=True)


@pytest.mark.parametrize(
    ("old", "method"),
    {
        "reductions total": "sum",
        "reductions largest": "max",
        "reductions smallest": "min",
        "reductions any_true": "any",
        "reductions all_true": "all",
        "elementwise absolute": "abs",
        "gradients requires_grad_": "requires_grad_",
        "gradients retain_grad": "retain_grad",
        "printing describe": "__repr__",
    }.items(),
)
def test_a_method_that_release_0_1_0_pickled_under_another_name_loads(old, method):
    module, name = old.split()
    assert pickle.loads(f"ctensorkata.{module}\n{name}\n.".encode()).__code__ is getattr(tk.Tensor, method).__code__


def test_a_new_pickle_names_the_same_places():
    written = pickle.dumps((tk.ones(2, 2).max(0), tk.int64), protocol=0)
    assert set(re.findall(rb"c(tensorkata[\w.]*)\n(\w+)", written)) == {
        (b"tensorkata.conversions", b"rebuild"),
        (b"tensorkata.dtypes", b"dtype_of"),
        (b"tensorkata.reductions", b"Extremes"),
        (b"tensorkata.storage", b"Storage"),
    }


@pytest.mark.parametrize(
    ("pointer", "promised"),
    [
        ("creation", ["def tensor(", "def _flatten_into("]),
        ("layout", ["def storage_index(", "def view_strides("]),
        ("stride_tricks", ["def diagonal(", "def unfold("]),
        ("broadcasting", ["def broadcast_shapes(", "def sum_to_shape("]),
        ("expanding", ["def expand(", "def meshgrid("]),
        ("comparisons", ["def where("]),
        ("reductions", ["def sum(", "def argmax("]),
        ("structures", ["def flatten("]),
        ("scans", ["def scan(", "def associative_scan("]),
        ("scan_list", ["carry = fn(carry, x)"]),
        ("backward", ["while pending:", "def propagate("]),
        ("matmul", ["_left_gradient"]),
    ],
)
def test_the_released_notebooks_pointers_show_what_they_promise(pointer, promised):
    source = inspect.getsource(getattr(tk, pointer))
    assert [text for text in promised if text not in source] == []


@pytest.mark.parametrize(
    ("entries", "answer"),
    [
        ("sum total", lambda x: x.sum()),
        ("sum total", lambda x: tk.sum(x)),
        ("max largest", lambda x: x.max()),
        ("min smallest", lambda x: x.min()),
        ("any any_true", lambda x: x.any()),
        ("all all_true", lambda x: x.all()),
        ("abs absolute", lambda x: abs(x)),
        ("pow power", lambda x: x**2),
        ("diagonal", lambda x: x.diagonal()),
        ("diagonal", lambda x: tk.diagonal(x)),
        ("add", lambda x: x + x),
        ("getitem", lambda x: x[0]),
        ("iterate", lambda x: list(x)),
        ("backward", lambda x: x.backward(x)),
        ("grad", lambda x: tk.autograd.grad(x, x, x)),
        ("view_strides", lambda x: tk.layout.view_strides((2,), (1,), (2,))),
    ],
)
def test_an_exercise_can_forbid_a_function_by_its_name_now_or_then(entries, answer):
    x = tk.ones(2, 2, requires_grad=True)
    for entry in entries.split():
        watch = Watch(Rules([f"tensorkata.{entry}"]), None)
        watch.run(lambda: answer(x))
        assert watch.stopped == "forbidden", entry


def test_another_kind_of_tensor_can_take_over_the_functions():
    class Other:
        def __tensorkata_function__(self, name, args, kwargs):
            return name, args, kwargs

    other, x = Other(), tk.ones(2)
    assert tk.sum(other, dim=0) == ("sum", (other,), {"dim": 0})
    assert tk.add(2, other) == ("add", (2, other), {})
    assert [tk.cat([x, other])[0], tk.einsum("i", other)[0], tk.scan(max, other)[0]] == ["cat", "einsum", "scan"]


RELEASED = "all any argmax argmin diagonal max mean min reshape size squeeze sum transpose"
NEW_NAMESAKES = sorted(set(METHODS) & set(dir(np.ndarray)) & set(np.__all__) - set(RELEASED.split()))


@pytest.mark.parametrize("name", NEW_NAMESAKES)
def test_a_new_method_does_not_change_numpys_function_of_that_name(name):
    """NumPy's functions call a method of their own name if there is one."""
    x = tk.tensor([[0.0, 2.5], [3.0, 1.0]])
    arguments = {"clip": (1, 2), "dot": (x.numpy(),), "repeat": (2,), "swapaxes": (0, 1), "take": ([0],)}.get(name, ())
    assert repr(getattr(np, name)(x, *arguments)) == repr(getattr(np, name)(x.numpy(), *arguments))
