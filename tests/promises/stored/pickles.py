"""Pickles. They name the modules that things were defined in, which are internal and may move."""

import pickle

import tensorkata as tk
import tensorkata_grader as grader
from tensorkata_course import CheckFailed, NotAttempted


def make(folder):
    folder.mkdir()
    for name, value in _values().items():
        (folder / f"{name}.pickle").write_bytes(pickle.dumps(value))


def _values():
    base = tk.arange(12.0).view(3, 4)
    weight = tk.tensor([1.0, 2.0], requires_grad=True)
    dtypes = [tk.bool, tk.int64, tk.float32, tk.float64]
    return {
        "each_dtype": [tk.tensor([[0, 1], [2, 3]]).to(dtype) for dtype in dtypes],
        "no_axes_and_empty": [tk.tensor(2.5), tk.zeros(0, 3)],
        "views": [base, base.t(), base[1:, ::2], base[0].expand(2, 4), base.storage()],
        "requires_grad": {"leaf": weight, "result": weight * 3},
        "dtypes": dtypes,
        "storage": tk.arange(3).storage(),
        "max": base.max(0),
        "structure_error": _raised(tk.structures.assert_same_structure, (1, 2), (1, (2, 3))),
        "container_error": _raised(tk.structures.assert_same_structure, (1, 2), [1, 2]),
        "gradcheck_error": tk.autograd.GradcheckError("gradients differ"),
        "check_errors": [CheckFailed("wrong", "some_mistake"), NotAttempted("untouched")],
        "grader_values": [grader.call(1, x=grader.Code("tk.ones(2)")), grader.Facts(y=1), grader.Outcome(value=3)],
        # As in a saved model that holds its activation function.
        "functions": [getattr(tk, name) for name in tk.__all__ if callable(getattr(tk, name))],
    }


def _raised(function, *arguments):
    try:
        function(*arguments)
    except tk.StructureError as error:
        return error
    raise AssertionError("nothing was raised")


def observe(folder):
    seen = {}
    for path in sorted(folder.glob("*.pickle")):
        try:
            loaded = pickle.loads(path.read_bytes())
        except Exception as error:  # so that one run names every pickle that is lost
            seen[path.stem] = f"unreadable: {error!r}"
        else:
            seen[path.stem] = _describe(loaded)
            if path.stem == "views":
                loaded[0][1, 0] = -1
                seen["views after a write"] = _describe(loaded)
            if path.stem == "requires_grad":
                (loaded["leaf"] * loaded["result"]).sum().backward()
                seen["gradients"] = {name: x.grad.tolist() for name, x in loaded.items()}
    return seen


def _describe(value):
    if isinstance(value, tk.Tensor):
        layout = [list(value.shape), list(value.stride()), value.storage_offset()]
        return {
            "values": value.tolist(),
            "layout": layout,
            "dtype": _describe(value.dtype),
            "requires_grad": value.requires_grad,
        }
    if isinstance(value, tk.dtype) or callable(value):
        # By identity: a look-alike left behind in an old module would not do.
        return next((f"tk.{name}" for name in tk.__all__ if getattr(tk, name) is value), repr(value))
    if isinstance(value, Exception):
        return _describe_error(value)
    if isinstance(value, type(tk.ones(1).storage())):
        return {"storage": value.tolist()}
    if hasattr(value, "indices"):
        return {"values": _describe(value.values), "indices": _describe(value.indices)}
    for kind, fields in [(grader.Case, ["args", "kwargs"]), (grader.Code, ["source"]), (grader.Outcome, ["value"])]:
        if isinstance(value, kind):
            return {field: _describe(getattr(value, field)) for field in fields}
    if isinstance(value, dict):
        return {key: _describe(item) for key, item in value.items()}
    return [_describe(item) for item in value] if isinstance(value, list | tuple) else value


def _describe_error(error):
    kinds = [tk.StructureError, tk.autograd.GradcheckError, CheckFailed, NotAttempted, TypeError, ValueError]
    details = {name: repr(getattr(error, name)) for name in ("first", "second", "mistake") if hasattr(error, name)}
    return {"message": str(error), "is a": {kind.__name__: True for kind in kinds if isinstance(error, kind)}} | details
