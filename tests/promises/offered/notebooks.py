"""Freeze what a release's notebooks ask of the product: their imports, their `??` pointers and the solutions' code."""

import re

from promises.user import cell_sources, run_notebooks

IMPORT = re.compile(r"from tensorkata[\w.]* import \w+(?:, \w+)*|import tensorkata[\w.]*(?: as \w+)?")
POINTER = re.compile(r"tk(?:\.\w+)+\?\?", re.ASCII)
# What the sentence around each pointer sends a learner to read. It names nothing private, unless the lesson does.
SUBJECTS = {
    "tk.creation??": ["def tensor("],
    "tk.layout??": [
        "def contiguous_strides(",
        "def storage_index(",
        "def slice_axis(",
        "def infer_shape(",
        "def is_contiguous(",
        "def memory_runs(",
        "def view_strides(",
    ],
    "tk.stride_tricks??": ["def diagonal(", "def unfold(", "def as_strided("],
    "tk.broadcasting??": ["def broadcast_shapes(", "def expand_strides(", "def stretched_axes(", "def sum_to_shape("],
    "tk.ops.expanding??": ["def expand(", "def broadcast_to(", "def broadcast_tensors("],
    "tk.ops.comparisons??": ["def where(", "def equal(", "def allclose("],
    "tk.ops.reductions??": ["def mean(", "def argmax(", "def argmin("],
    "tk.scan_list??": ["def scan_list(", "fn("],
    "tk.structures??": ["def flatten(", "def unflatten(", "def assert_same_structure("],
    "tk.scans??": ["def scan(", "def map_fn(", "def associative_scan("],
    "tk.backward??": ["def propagate(", "def backward_order(", "while pending:", "pending.pop(", "pending.append("],
    "tk.views??": ["def view(", "def reshape(", "def permute(", "def transpose("],
    "tk.indexing??": ["def getitem("],
    "tk.core??": ["class Tensor("],
    "tk.graph??": ["class Rule", "def refuse_overwritten("],
    "tk.ops.arithmetic??": ["def add(", "def mul(", "Rule("],
    "tk.ops.matrices??": ["def matmul(", "grad"],
    "tk.ops.gathering??": ["def gather(", "def scatter_add("],
    "tk.ops.softmax??": ["def softmax(", "def log_softmax(", "def logsumexp("],
    "tk.ops.writes??": ["def setitem(", "def copy_("],
    "tk.einsum??": ["def einsum("],
}


def freeze(checkout, empty_folder):
    paths = [*checkout.glob("notebooks/*/*.ipynb"), *checkout.glob("solutions/*/*.ipynb")]
    text = "\n".join(source for path in paths for source in cell_sources(path).values())
    solutions = {path.stem: cell_sources(path, "code") for path in sorted(checkout.glob("solutions/en/*.ipynb"))}
    raised = errors(run_notebooks(empty_folder, solutions))
    assert not any(cell.endswith("-check") for cell in raised), raised
    return {
        "imports": sorted(set(IMPORT.findall(text))),
        "pointers": {pointer: SUBJECTS[pointer] for pointer in sorted(set(POINTER.findall(text)))},
        "meant to raise": raised,
        "solutions": solutions,
    }


def errors(results):
    return {
        f"{name} {cell}": result["error"]
        for name, cells in results.items()
        for cell, result in cells.items()
        if result["error"]
    }
