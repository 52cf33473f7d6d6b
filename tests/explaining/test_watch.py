"""`watch`: what it reports, what it leaves alone, and that its fixes work."""

import re
import subprocess
import sys
import threading

import pytest

import tensorkata as tk
from explaining.corpus.programs import run
from support.peers import needs
from tensorkata_course import watch

SETUP = [
    "v, column = L.arange(4.0), L.arange(4.0).view(4, 1) * 2",
    "x, cube = L.arange(6.0).view(2, 3), L.arange(24.0).view(2, 3, 4)",
]
BOTH = ["tensorkata", "torch"]


def watched(library, code):
    needs(library)
    setup = [f"import {library} as L", "import numpy as np, warnings; warnings.simplefilter('ignore')", *SETUP]
    if library == "torch":
        setup[0] += "; from torch import nn; import torch.nn.functional as F"
    body = [f"    {line}" for line in code.splitlines()]
    names = run(library, [*setup, "from tensorkata_course import watch", "with watch() as seen:", *body], "0")
    return names["seen"].warnings, setup


def cases(both, torch_only):
    return [(library, code) for library in BOTH for code in both] + [("torch", code) for code in torch_only]


TABLES = cases(
    [
        "v - column",
        "column * v",
        "(2 * column) / (v + 1)",
        "v == column",
        "L.maximum(v, column)",
        "v.sub(column)",
        "(v[:, None] @ L.ones(1, 1)) - v",
        "y = (v + 1)[:, None]\ny - v",
        "column.argmax(1, keepdim=True) == v",
        "v[:, None].sum() + (column - v)",
        "(\n    column\n    - v\n)",
    ],
    [
        "F.mse_loss(column, v)",
        "nn.MSELoss()(v, column)",
        "F.l1_loss(v, v[:, None])",
        "nn.Linear(1, 1)(v[:, None]) - v",
        "column.eq(v)",
        "normal = L.distributions.Normal(column, 1.0)\nnormal.log_prob(v)",
        "L.where(column > 1, column, v)",
        "L.ones(4, 3).gather(1, v.long().clamp(max=2).unsqueeze(1)) - v",
    ],
)
RESHAPES = cases(
    ["x.view(3, 2)", "x.reshape(3, -1)", "cube.view(4, 2, 3)", "L.reshape(x, (3, 2))", "cube.reshape(1, 4, 2, 3)"],
    ["x.view_as(x.t())"],
)
LOST_WRITES = cases(
    [
        "x.t().reshape(-1)[0] = 9",
        "x.t().flatten()[1:][0] += 9",
        "x.t().reshape(6).zero_()",
        "def f():\n    flat = x.t().reshape(6)\n    flat[0] = 9\n    return flat.shape\nf()",
        "x[x > 1][0] = 9",
        "x[[0, 1]][:, 0] = 9",
        "x[[0]].add_(1)",
        "def rows():\n    return x[[0]]\nrows()[0] = 9",
        "for row in x[[0, 1]]: row[0] = 9\ndel row",
    ],
    [
        "nn.init.zeros_(x[[0]])",
    ],
)
HARMLESS = cases(
    [
        "v[:, None] - v",
        "v[:, None] - (v + 1)",
        "v.unsqueeze(1) * (v + 1)",
        "(v + 1) < v.view(-1, 1).float() + 1",
        "(\n    v[:, None] * 2\n    - (v + 1)\n)",
        "c = v[:, None]\nc - v",
        "column - v[:3]",
        "column - v[None]",
        "column - column",
        "x - x.mean(1, keepdim=True)",
        "(x * x).sum(1, keepdim=True) + (x * x).sum(1)",
        "position = (v + 1).unsqueeze(1)\nL.sin(position * v)",
        "x.view(6, 1)",
        "lengths = (x * x).sum(1, keepdim=True)\nlengths + (x * x).sum(1)",
        "cube.view(2, 2 * 2, 3)",
        "i = L.arange(4).unsqueeze(1)\nL.arange(4) <= i",
        "x.view(2, 1, 3)",
        "cube.view(6, 4)",
        "x.t().reshape(3, 2)",
        "column.view(1, 4)",
        "x.reshape(-1)[0] = 9",
        "x[0][0] = 9",
        "x.t().reshape(-1)[0]",
        "kept = x.t().reshape(-1)\nkept[0] = 9",
        "def f():\n    flat = x.t().reshape(6)\n    flat[0] = 9\n    return flat[1:].sum()\nf()",
        "def f():\n    flat = x.t().reshape(6)\n    seen = flat.numpy()\n    flat[0] = 9\n    return seen\nf()",
        "def f():\n    flat = x.t().reshape(6)\n    flat[0] = 9\n    return L.stack([flat])\nf()",
        "L.Tensor.backward((column.requires_grad_() @ v[None]).sum())",
        "x[x > 1] += 1",
        "x[[0, 1]] = 0",
        "x[[0]] *= 2",
        "L.outer(v, v)",
        "def f():\n    c = v[v > 0]\n    for _ in range(2):\n        at = c.argmax()\n        c[at] = -1\nf()",
        "x.norm(dim=1, keepdim=True) * x.norm(dim=1)",
        "L.cdist(column, column)",
        "np.arange(4.0)[:, None] * v.numpy()",
    ],
    [
        "F.relu(x[[0]], inplace=True).sum()",
        "L.distributions.Normal(v, 1.0).log_prob((v + 1)[:, None])",
        "w = nn.Parameter(x[[0]].mul_(2))",
        "def f():\n    w = x[[0]]\n    w -= w.mean()\n    return nn.Parameter(w)\nf()",
        "L.eye(3).to_sparse().mul(2)[0]",
        "L.vmap(lambda row: row.reshape(3, 1)[[0]])(x)",
    ],
)


@pytest.mark.parametrize(
    ("kind", "library", "code"),
    [
        (kind, *case)
        for kind, each in {"broadcast": TABLES, "reshape": RESHAPES, "lost_write": LOST_WRITES}.items()
        for case in each
    ],
)
def test_a_silent_bug_is_reported_with_its_lesson(kind, library, code, capsys):
    (warning,), _setup = watched(library, code)
    assert (warning.kind, warning.file) == (kind, "program.py")
    assert warning.line > 6
    is_indexed = kind == "lost_write" and "x.t()" not in code
    assert ("05_broadcasting" if kind == "broadcast" else "13_indexing" if is_indexed else "03_view") in warning.text
    assert capsys.readouterr().out == warning.text + "\n"


@pytest.mark.parametrize(("library", "code"), HARMLESS)
def test_code_that_means_what_it_says_raises_no_alarm(library, code, capsys):
    assert watched(library, code)[0] == []
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(("library", "code"), [case for case in TABLES + RESHAPES if "\n" not in case[1]])
def test_the_fix_runs_and_ends_the_alarm(library, code):
    (warning,), setup = watched(library, code)
    fix = re.search(r"write `(.*?)`", warning.text)[1]
    assert watched(library, fix)[0] == []
    if warning.kind == "reshape":
        assert run(library, setup, fix)["result"].shape == run(library, setup, code)["result"].shape


@pytest.mark.parametrize(("library", "copy"), cases(["x.t().reshape(-1)"], ["x[x > 1]"]))
def test_the_fix_for_a_lost_write_delivers_it(library, copy):
    (warning,), setup = watched(library, f"{copy}[0] = 9")
    keep, back = re.search(r"with `(.*)`, write .* with `(.*)`", warning.text).groups()
    assert 9 in run(library, [*setup, keep, "part[0] = 9", back], "x.flatten().tolist()")["result"]


def test_a_copy_that_its_function_never_uses_is_reported_though_it_outlives_the_watch():
    with watch() as seen:
        flat = tk.zeros(2, 3).t().reshape(6)
        flat[0] = 1
        used = tk.zeros(2, 3).t().reshape(6)
        used[0] = 1
    assert ["`tk.zeros(2, 3).t()` did not change" in warning.text for warning in seen.warnings] == [True]
    assert used[0] == 1


@pytest.mark.parametrize("copy", ["x[[0, 1]][[0]]", "x[:1].expand(2, 3).reshape(-1)", "x[L.randperm(2)]"])
def test_no_way_back_is_offered_where_it_would_not_work(copy):
    (warning,), _setup = watched("torch", f"{copy}[0] = 9")
    assert "put it back" not in warning.text


def test_each_line_is_reported_once_by_its_number():
    warnings, _setup = watched("tensorkata", "for _ in range(3):\n    v - column\n    v + column, v * column")
    assert [warning.line for warning in warnings] == [8, 9]


def test_the_library_is_as_it_was_after_an_error_and_after_nested_watches():
    before = dict(vars(tk.Tensor)), tk.add
    with pytest.raises(RuntimeError), watch() as outer:
        with watch() as inner:
            tk.ones(2, 3).view(3, 2)
        tk.ones(2) + tk.ones(2, 1)
        tk.ones(2) + tk.ones(3)
    assert (len(inner.warnings), len(outer.warnings)) == (1, 2)
    assert (dict(vars(tk.Tensor)), tk.add) == before


def test_a_step_function_is_watched_and_another_thread_is_not():
    with watch() as seen:
        thread = threading.Thread(target=lambda: tk.ones(2, 3).view(3, 2))
        thread.start()
        thread.join()
        tk.scan(lambda carry, x: (carry + x.view(2, 1)[:, :1] * 0 + tk.ones(2, 1) * x).sum(0), tk.ones(3, 2))
    assert [warning.kind for warning in seen.warnings] == ["broadcast"]


def test_ordinary_models_train_to_the_same_bits_with_no_alarm():
    torch = needs("torch")
    from explaining.models import MODELS, trained

    for name in MODELS:
        with watch() as seen:
            under_watch = trained(name, steps=2)
        assert seen.warnings == [], name
        assert all(map(torch.equal, under_watch, trained(name, steps=2))), name


def test_pytorch_is_not_imported_and_a_late_import_is_owned_up_to():
    program = """
import sys, types, tensorkata as tk
from tensorkata_course import explain, watch
with watch() as seen:
    tk.ones(2) + tk.ones(2, 1)
try:
    tk.ones(2, 3) @ tk.ones(2, 3)
except RuntimeError as error:
    explain(error)
assert len(seen.warnings) == 1 and "torch" not in sys.modules
with watch():
    sys.modules["torch"] = types.ModuleType("torch")
"""
    done = subprocess.run([sys.executable, "-X", "utf8", "-c", program], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    assert "PyTorch was not watched" in done.stdout
