"""The library is read by learners, so how much of it they must open is held here."""

import subprocess
import sys
from pathlib import Path

import tensorkata as tk

PACKAGE = Path(tk.__file__).parent
SOURCES = {path.relative_to(PACKAGE).as_posix(): path.read_text(encoding="utf-8") for path in PACKAGE.rglob("*.py")}

# In a new process, where the caches are empty. Prints each function that is entered.
FOLLOW = """
import sys, tensorkata as tk
x, y = tk.ones(3, requires_grad=True), tk.ones(3, requires_grad=True)
entered = set()
sys.setprofile(lambda frame, event, _: event == "call" and entered.add(frame.f_code))
(x * y).sum().backward()
sys.setprofile(None)
for code in entered:
    print(code.co_name, code.co_filename)
"""


def test_a_first_backward_pass_can_be_followed_through_a_few_files():
    printed = subprocess.run([sys.executable, "-c", FOLLOW], capture_output=True, encoding="utf-8", check=True).stdout
    entered = [(name, Path(file)) for name, file in (line.split(" ", 1) for line in printed.splitlines())]
    ours = [(name, file.relative_to(PACKAGE).as_posix()) for name, file in entered if file.is_relative_to(PACKAGE)]
    files = {"ops/arithmetic.py", "ops/reductions.py", "storage.py", "graph.py", "backward.py", "compat/speed.py"}
    assert {file for name, file in ours if name != "contiguous_strides"} == files  # that one only fills a cache
    assert len([name for name, _ in ours if not name.startswith("<")]) <= 35


def test_the_top_holds_few_modules_and_all_but_the_index_are_short():
    assert len(list(PACKAGE.glob("*.py"))) <= 16
    assert [name for name, source in SOURCES.items() if source.count("\n") > 200] == ["core.py"]


def test_backward_is_in_backward_py():
    assert Path(tk.Tensor.backward.__code__.co_filename) == PACKAGE / "backward.py"


def test_the_caches_are_made_in_one_place():
    assert [name for name, source in SOURCES.items() if "lru_cache" in source] == ["compat/speed.py"]
