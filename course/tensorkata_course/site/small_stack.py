"""An IPython extension for the browser, whose own stack is far smaller than Python believes.

Overflowing it kills the kernel without a word. Two things would: freeing a graph a few thousand nodes deep, and
endless recursion through a built-in such as `map`.
"""

import ctypes
import gc
from importlib import import_module
from typing import Any

from tensorkata import graph
from tensorkata_course.capstone.tensors import MiniTensor
from tensorkata_course.toolbox import graphs

NODE_CLASSES: list[Any] = [graph.Node, graphs.Node, MiniTensor]
# Of the stack that Python can see. Chromium's own overflowed when recursion through `map` had used 400 kB of it.
STACK_BYTES = 288 * 1024

_waiting: list[object] = []
_is_freeing = False


def load_ipython_extension(shell: Any) -> None:
    for node_class in NODE_CLASSES:
        node_class.__del__ = _free_in_a_loop
    # Each cell may run in a thread state of its own.
    shell.events.register("pre_run_cell", lambda _cell: _limit_stack())


def _free_in_a_loop(node: object) -> None:
    """Keep a reference to this node's inputs, so that freeing it does not recurse into them. The next call drops it."""
    global _is_freeing
    if not _is_freeing:
        _is_freeing = True
        try:
            while _waiting:
                _waiting.pop()
        finally:
            _is_freeing = False
    _waiting.append(gc.get_referents(node))


def _limit_stack() -> None:
    top = import_module("pyodide_js")._module._emscripten_stack_get_base()
    python = ctypes.pythonapi
    python.PyThreadState_Get.restype = ctypes.c_void_p
    python.PyUnstable_ThreadState_SetStackProtection(
        ctypes.c_void_p(python.PyThreadState_Get()), ctypes.c_void_p(top - STACK_BYTES), ctypes.c_size_t(STACK_BYTES)
    )
