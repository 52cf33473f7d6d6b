"""What a saved notebook holds, and what importing costs."""

import os
import re
import subprocess
import sys

import pytest

from support.pictures import texts
from tensorkata_course.language import using_language

EXPLORERS = """
import operator
import tensorkata as tk
from tensorkata_course import explore
from tensorkata_course.toolbox.graphs import graph

def with_a_set(root):
    seen, order = {root, *root.inputs, *map(id, root.inputs), "x", "y"}, [root, object()]
    return order

x = tk.arange(6.0).view(2, 3).requires_grad_()
explorers = [
    explore.layout(x.t()),
    explore.view(x.t(), 6),
    explore.broadcast((3,), (2, 1)),
    explore.scan(operator.add, x),
    explore.scan_depth(8),
    explore.backward((x * x + x).sum()),
    explore.backward(graph(a="x", b="x", y="a b"), with_a_set),
    explore.index(x, [1, 1], backward=True),
    explore.softmax(x * 500),
    explore.saved(lambda: (x * 1).exp().add_(1)),
    explore.heads((3, 4), 2),
]
"""


def explorers():
    names = {}
    exec(EXPLORERS, names)
    return names["explorers"]


def run(code, **environment):
    environment = os.environ | {"PYTHONUTF8": "1", "TENSORKATA_LANG": "en"} | environment
    return subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, check=True)


def test_saved_outputs_are_the_same_bytes_on_every_run():
    code = EXPLORERS + "print([explorer._repr_mimebundle_() for explorer in explorers])"
    first, second = run(code, PYTHONHASHSEED="1"), run(code, PYTHONHASHSEED="2")
    assert first.stdout == second.stdout
    assert first.stderr == b""
    assert b" at 0x" not in first.stdout


@pytest.mark.parametrize(("language", "letters"), [("en", "[a-z]"), ("ja", "[ぁ-ヿ]"), ("ru", "[а-я]")])
def test_an_explorer_keeps_its_language_and_has_a_small_static_picture(language, letters):
    with using_language(language):
        made = explorers()
    for explorer in made:
        bundle = explorer._repr_mimebundle_()
        assert re.search(letters, bundle["text/plain"].partition("\n")[0])
        assert re.search(letters, "".join(texts(bundle["image/svg+xml"])))
        assert all(re.search(letters + "|[一-龥]", control["label"], re.I) for control in explorer.page()["controls"])
        assert len(bundle["image/svg+xml"].encode()) < 12_000


def test_a_passing_check_loads_no_widget_and_explain_no_pytorch():
    code = """
import sys
import numpy as np
from tensorkata_course import check, explain, setup
setup("02_strides")
check("storage_index", lambda index, strides, offset: offset + sum(i * s for i, s in zip(index, strides)))
assert not [name for name in sys.modules if "widget" in name or ".explorers" in name]
explain(np.zeros((2, 3)).T, view=6)
assert not {"torch", "anywidget"} & set(sys.modules)
"""
    assert b"No view" in run(code).stdout
