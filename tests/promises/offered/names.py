"""Describe every public Python name in one line: its parameters, or what kind of thing it is."""

import ast
import dataclasses
import inspect
from importlib import import_module
from inspect import Parameter

import tensorkata as tk
from tensorkata_course import CheckFailed, capstone

MODULES_WITH_ALL = [
    "tensorkata",
    "tensorkata.autograd",
    "tensorkata.broadcasting",
    "tensorkata.layout",
    "tensorkata.structures",
    "tensorkata_grader",
    "tensorkata_course",
    "tensorkata_course.capstone",
    "tensorkata_course.transformer",
    "tensorkata_course.explore",
    "tensorkata_course.skills",
]
OTHER_NAMES = {
    # Notebooks import these.
    "tensorkata_course.toolbox.chains": ["Negate", "chain", "cost", "variables"],
    "tensorkata_course.toolbox.graphs": ["compute", "diamonds", "grads", "graph", "ladder", "line", "with_grads"],
    # These are written into class folders.
    "tensorkata_course.teach.stock": ["configure"],
    "tensorkata_course.teach.hidden": ["check_hidden"],
    "tensorkata_course.teach.desk": ["desk"],
}
# Python's own bookkeeping, and how an object is made or pickled. The stored pickles test the last.
NOT_OPERATORS = {"__init__", "__new__", "__init_subclass__", "__subclasshook__", "__reduce__", "__annotate_func__"}


def public_names():
    found = {}
    listed = {module: import_module(module).__all__ for module in MODULES_WITH_ALL}
    for module, names in (listed | OTHER_NAMES).items():
        for name in names:
            if hasattr(import_module(module), name):
                found |= _describe(f"{module}.{name}", getattr(import_module(module), name))
    for label, (example, members) in _returned_objects().items():
        found |= _describe_members(label, example, members or _public_members(type(example)))
    return dict(sorted(found.items()))


def _returned_objects():
    """Objects that a program is handed, with their public members. None stands for all without a leading `_`."""
    x = tk.ones(2, 2).requires_grad_()
    library = capstone.assemble()
    return {
        "tensorkata.Tensor": (x, None),
        "<dtype>": (x.dtype, ["is_floating_point", "itemsize"]),
        "<node>": ((x * x).creator, ["inputs", "name", "shape"]),
        "<storage>": (x.storage(), ["__getitem__", "__len__", "__setitem__", "data_ptr", "nbytes", "size", "tolist"]),
        "<max along a dim>": (x.max(0), ["indices", "values"]),
        "<ctx>": (_context(x), ["needs_input_grad", "save_for_backward", "saved_tensors"]),
        "<StructureError>": (tk.StructureError("message"), ["first", "second"]),
        "<CheckFailed>": (CheckFailed("message"), ["mistake"]),
        "<BrokenPart>": (capstone.BrokenPart("message", "part"), ["mistake", "part"]),
        "<capstone library>": (library, ["calls", "replace", "tensor", "yours"]),
        "<capstone tensor>": (library.tensor([1.0]), [*_public_members(type(library.tensor([1.0]))), "grad", "shape"]),
    }


def _context(x):
    seen = []

    class Spy(tk.Function):
        @staticmethod
        def forward(ctx, x):
            seen.append(ctx)
            return x.clone()

    Spy.apply(x)
    return seen[0]


def _describe(name, value):
    if inspect.ismodule(value):
        return {name: "module"}
    if not callable(value):
        return {name: "value"}
    if not inspect.isclass(value):
        return {name: _text(_parameters(value))}
    if value in (tk.Tensor, tk.dtype):  # programs do not call these
        return {name: "class"}
    found = {name: _text(_constructor_parameters(value))}
    if issubclass(value, Exception):
        bases = [base for base in value.__mro__[1:] if base not in Exception.__mro__]
        catchers = [base for base in bases if base.__module__ == "builtins" or base is CheckFailed]
        return found | {f"{name} is caught as {base.__name__}": "yes" for base in catchers}
    if dataclasses.is_dataclass(value):
        return found | {f"{name}.{field.name}": "attribute" for field in dataclasses.fields(value)}
    if issubclass(value, dict):
        return found | {f"{name} is a dict": "yes"}
    return found | _describe_members(name, value(), _public_members(value))


def _public_members(kind):
    return [
        name
        for name in dir(kind)
        if not name.startswith("_")
        or (name.endswith("__") and name not in NOT_OPERATORS and inspect.isfunction(getattr(kind, name, None)))
    ]


def _describe_members(label, example, members):
    found = {}
    for name in set(members) & set(dir(example)):
        member = inspect.getattr_static(example, name)
        if isinstance(member, property):
            found[f"{label}.{name}"] = "settable attribute" if member.fset else "attribute"
        elif inspect.isroutine(value := getattr(example, name)):
            parameters = _parameters(value)
            if name.startswith("__"):  # Python passes operands by position
                parameters = [_by_position(parameter) for parameter in parameters]
            found[f"{label}.{name}"] = _text(parameters)
        else:
            found[f"{label}.{name}"] = "settable attribute" if name == "grad" else "attribute"
    return found


def _by_position(parameter):
    is_operand = parameter.kind is Parameter.POSITIONAL_OR_KEYWORD
    return parameter.replace(kind=Parameter.POSITIONAL_ONLY) if is_operand else parameter


def _parameters(function):
    """Those that a call can use. `tk.sum` shows the `x` of the method that it wraps, but takes `input`."""
    shown = list(inspect.signature(function).parameters.values())
    if not inspect.isfunction(function):
        return shown
    outermost = inspect.signature(function, follow_wrapped=False).parameters.values()
    leading = [item for item in outermost if item.kind in (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)]
    return leading + shown[len(leading) :]


def _constructor_parameters(kind):
    try:
        parameters = _parameters(kind)
    except ValueError:  # it inherits a built-in constructor
        return [Parameter("args", Parameter.VAR_POSITIONAL)]
    fields = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ()
    made = {field.name: field.default_factory() for field in fields if field.default_factory is not dataclasses.MISSING}
    return [item.replace(default=made.get(item.name, item.default)) for item in parameters]


def _text(parameters):
    plain = [item.replace(annotation=Parameter.empty, default=_printable(item.default)) for item in parameters]
    return str(inspect.Signature(plain))


def _printable(default):
    """A sentinel prints as its address, which differs from run to run."""
    if default is Parameter.empty:
        return default
    try:
        ast.parse(repr(default))
    except SyntaxError:
        return ...
    return default
