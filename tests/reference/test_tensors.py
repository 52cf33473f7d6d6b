"""Making, sharing, copying and printing tensors."""

import copy
import pickle
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import tensorkata as tk


@pytest.mark.parametrize("cut", [lambda a: a, lambda a: a.T, lambda a: a[1:, ::2], lambda a: a[0, 0, ...]])
def test_from_numpy_shares_memory_both_ways(cut):
    array = cut(np.arange(12.0).reshape(3, 4))
    x = tk.from_numpy(array)
    array += 1
    x.unsqueeze(0).mul_(2)
    assert x.tolist() == array.tolist() == ((cut(np.arange(12.0).reshape(3, 4)) + 1) * 2).tolist()
    assert np.shares_memory(x.numpy(), array) and np.shares_memory(np.asarray(x), array)
    assert not np.shares_memory(np.array(x), array) and not np.shares_memory(tk.tensor(array).numpy(), array)


def test_other_numpy_types_are_widened_or_refused():
    assert [tk.tensor(np.ones(1, name)).dtype for name in ("int32", "uint8", "float16", ">f8")] == [
        tk.int64,
        tk.int64,
        tk.float32,
        tk.float64,
    ]
    with pytest.raises(TypeError, match="converted copy"):
        tk.from_numpy(np.ones(1, np.int32))
    with pytest.raises(TypeError, match="complex128"):
        tk.tensor(np.ones(1, complex))


def test_an_array_on_the_left_gives_a_tensor_with_a_gradient():
    x = tk.ones(2, requires_grad=True)
    (np.float32(2) * (np.array([1.0, 2.0]) - x)).sum().backward()
    assert x.grad.tolist() == [-2, -2]


def test_a_list_that_contains_itself_is_refused():
    loop = []
    loop.append(loop)
    with pytest.raises(ValueError, match="too many dimensions"):
        tk.tensor(loop)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))])
def test_copies_keep_layout_and_sharing(duplicate):
    base = tk.arange(6).view(2, 3)
    twin, column, dtype = duplicate((base, base[:, 1], base.dtype))
    column[0] = 9
    assert (twin.storage().tolist(), column.stride(), base[0, 1].item()) == ([0, 9, 2, 3, 4, 5], (3,), 1)
    assert dtype is tk.int64


def test_a_seed_fixes_the_numbers():
    tk.manual_seed(0)
    assert tk.rand(2).tolist() == pytest.approx([0.5488135, 0.71518937])
    draws = []
    for seed in (1, 1, 2):
        tk.manual_seed(seed)
        draws.append((tk.randn(3).tolist(), tk.randint(100, (3,)).tolist()))
    assert draws[0] == draws[1] != draws[2]


@pytest.mark.filterwarnings("error")
def test_inf_and_nan_come_in_silence_and_numpy_keeps_its_settings():
    before = np.geterr()
    x = tk.tensor([0.0, -1.0, 1e30], requires_grad=True)
    y = x.log() + 1 / x + x * x * 0 + (-x).sigmoid() + x.sqrt()
    y.sum().backward()
    assert np.isnan(y.tolist()).all() and np.isnan(x.grad[0].item())
    assert np.geterr() == before


@pytest.mark.parametrize(
    ("x", "text"),
    [
        (tk.arange(4).view(2, 2) * 5, "tensor([[ 0,  5],\n        [10, 15]])"),
        (tk.tensor([0.5, 2], dtype=tk.float64), "tensor([0.5000, 2.0000], dtype=tk.float64)"),
        (tk.ones(1, requires_grad=True), "tensor([1.], requires_grad=True)"),
        (tk.ones((), requires_grad=True) * 2, "tensor(2., creator=<mul>)"),
        (tk.ones(1).expand(10**9), "tensor([1., 1., 1.,  ..., 1., 1., 1.])"),
    ],
)
def test_repr(x, text):
    assert repr(x) == text


@pytest.mark.parametrize(
    ("attempt", "error", "message"),
    [
        (lambda x: x.to("cuda"), TypeError, "dtype must be"),
        (lambda x: tk.zeros(2, dtype=np.float32), TypeError, "dtype must be"),
        (lambda x: tk.Tensor([1]), TypeError, "not by calling Tensor"),
        (lambda x: tk.tanh(np.ones(2)), TypeError, "must be Tensor, not ndarray"),
        (lambda x: x - x.max(0), TypeError, r"a pair \(values, indices\)"),
        (lambda x: x + "1", TypeError, "but got str"),
        (lambda x: tk.rand(2, dtype=tk.int64), RuntimeError, "use randint"),
    ],
)
def test_what_is_missing_fails_clearly(attempt, error, message):
    with pytest.raises(error, match=message):
        attempt(tk.ones(2))


def test_the_import_needs_only_numpy_and_the_standard_library():
    script = "import sys, numpy; before = set(sys.modules); import tensorkata; print(*set(sys.modules) - before)"
    added = subprocess.run([sys.executable, "-c", script], capture_output=True, encoding="utf-8", check=True).stdout
    assert {name.split(".")[0] for name in added.split()} - sys.stdlib_module_names == {"tensorkata"}


def test_the_manual_names_every_public_name_and_every_module():
    manual = (Path(__file__).parents[2] / "docs" / "library.md").read_text(encoding="utf-8")
    words = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", manual))))
    modules = [path.stem for path in Path(tk.__file__).parent.rglob("*.py")]
    assert {name for name in [*tk.__all__, *dir(tk.Tensor), *modules] if not name.startswith("_")} - words == set()
