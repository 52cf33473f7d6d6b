"""Everything that can be seen of one call, in either library: results, layouts, aliasing, gradients and refusals."""

import ast
from random import Random

import numpy as np
import replay

from reference.programs import numbers

PRODUCTS = ["mm(", "mv(", "dot(", "einsum("]


def laid_out(library, random, array):
    """A tensor with the shape and the kind of values of `array`, perhaps permuted, with gaps, or expanded."""
    x = library.tensor(array.copy())
    if array.dtype.kind == "f" and random.random() < 0.8:
        x = x.requires_grad_()
    leaf, kind = x, random.choice(["dense", "dense", "permuted", "permuted", "gaps", "expanded"])
    order = random.sample(range(array.ndim), array.ndim) if kind != "dense" else list(range(array.ndim))
    x = x.permute(order).flatten().clone().view([array.shape[axis] for axis in order])
    if kind == "gaps":
        x = library.stack([x, x], -1)[..., 0]
    elif kind == "expanded" and array.ndim and array.size and random.random() < 0.5:
        x = x[:1].expand(x.shape)
    return leaf, x.permute([order.index(axis) for axis in range(array.ndim)])


def refusal(error):
    message = replay.first_line(error)
    return type(error).__name__, message.partition(":")[0] if "inplace operation" in message else message


def attempt(function):
    try:
        return function()
    except Exception as error:
        return refusal(error)


def run(library, case):
    random = Random(case.seed)
    pairs = {name: laid_out(library, random, array) for name, array in sorted(case.arrays.items())}
    inputs = {name: x for name, (_, x) in pairs.items()}
    names = {"m": library, **inputs}
    *statements, last = ast.parse(case.source).body
    exec(ast.unparse(ast.Module(statements, [])), names)
    results = eval(ast.unparse(last), names)
    leaves = [leaf for leaf, _ in pairs.values() if leaf.requires_grad]
    return leaves, list(inputs.values()), list(results) if isinstance(results, tuple) else [results]


def weighted(library, tensors):
    terms = [x * library.tensor(numbers(at, *x.shape)) for at, x in enumerate(tensors) if x.requires_grad]
    return sum(term.sum() for term in terms) if terms else None


def values(x):
    return x.detach().clone().numpy()


def observe(library, case):
    """What is seen, by name. Arrays are to be compared with a tolerance, and all else exactly."""
    try:
        leaves, inputs, results = run(library, case)
    except Exception as error:
        return {"refusal": refusal(error)}
    memory = [x.untyped_storage().data_ptr() for x in inputs]
    seen = {
        "refusal": None,
        "types": [(tuple(y.shape), str(y.dtype).split(".")[1], y.requires_grad) for y in results],
        "values": [values(y) for y in results + inputs],
        "strides": [replay.significant({"shape": list(y.shape), "stride": y.stride()}) for y in results],
        "views": [y.untyped_storage().data_ptr() in memory and y.storage_offset() for y in results if y.numel()],
        "shares": [y.untyped_storage().data_ptr() in memory for y in results if y.numel()],
    }
    if (loss := weighted(library, results)) is None:
        return seen

    def derivatives(loss):
        grads = library.autograd.grad(loss, leaves, create_graph=True, allow_unused=True)
        return [library.zeros_like(leaf) if grad is None else grad for leaf, grad in zip(leaves, grads, strict=True)]

    first = attempt(lambda: derivatives(loss))
    if isinstance(first, tuple):
        return seen | {"gradients": first}
    seen["gradients"] = [values(grad) for grad in first]
    again = weighted(library, first)
    second = [library.zeros_like(leaf) for leaf in leaves] if again is None else derivatives(again)
    if all(x.isfinite().all() for x in [*inputs, *first, *second]) or library.__name__ != "torch":
        seen["second derivatives"] = [values(grad) for grad in second]
    if all(x.numel() for x in inputs + results) and not case.mixes_types:
        seen["saved"] = [is_saved(library, case, position) for position in range(len(inputs + results))]
    return seen


def is_saved(library, case, position):
    """Whether a write to this input or result spoils backward."""
    _, inputs, results = run(library, case)
    loss = weighted(library, results)
    (inputs + results)[position].detach().fill_(0)
    return attempt(loss.backward)


def same(ours, theirs):
    if isinstance(theirs, np.ndarray):
        return (
            isinstance(ours, np.ndarray) and ours.shape == theirs.shape and np.allclose(ours, theirs, 1e-4, 1e-4, True)
        )
    if isinstance(theirs, list):
        return isinstance(ours, list) and len(ours) == len(theirs) and all(map(same, ours, theirs))
    return ours == theirs


def is_listed(case, ours, theirs):
    """Whether this is one of the differences that docs/library.md lists."""
    refused, expected, gradients = str(ours["refusal"]), str(theirs["refusal"]), str(theirs.get("gradients"))
    writes_to_expanded = ours["refusal"] and "more than one element of the written-to" in refused + expected
    writes_to_old_view = "a leaf Variable" in expected
    multiplies_masks = (
        any(name in case.source for name in PRODUCTS)
        and "Bool" in refused
        and ("Bool" in expected or not theirs["refusal"])
    )
    indexes_nothing = "out of" in refused and not theirs["refusal"] and not theirs["values"][0].size
    lacks_gradient = "returned an invalid gradient" in gradients or "aten::remainder" in gradients
    return any([writes_to_expanded, writes_to_old_view, multiplies_masks, indexes_nothing, lacks_gradient])


def difference(library, torch, case):
    """The first thing in which the two differ, as `(name, ours, theirs)`, or None."""
    ours, theirs = observe(library, case), observe(torch, case)
    if is_listed(case, ours, theirs):
        return None
    return next(((name, ours.get(name), seen) for name, seen in theirs.items() if not same(ours.get(name), seen)), None)
