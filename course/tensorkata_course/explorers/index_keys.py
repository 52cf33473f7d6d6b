"""A key as text, such as `[0, 2], 1:` or `x > 3`, and back. The text is read, never executed."""

import ast
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from tensorkata_course.errors import UserError
from tensorkata_course.explorers.expressions import MOST_COPIED
from tensorkata_course.explorers.index_model import MOST_PICKED, as_numpy, indexed, items_of, like, refuse_many
from tensorkata_course.explorers.libraries import is_array
from tensorkata_course.explorers.subjects import LONGEST_TEXT
from tensorkata_course.language import _, half_width

MOST_SPELLED = 12
OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    **{ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge},
    **{ast.Eq: operator.eq, ast.NotEq: operator.ne, ast.Mod: operator.mod},
    **{ast.BitAnd: operator.and_, ast.BitOr: operator.or_, ast.Invert: operator.invert, ast.USub: operator.neg},
}


class Keys:
    """The keys of one tensor, `x`. A part of a key that is too long to write out gets a name: `i1`, `i2` and so on."""

    def __init__(self, x: Any) -> None:
        self.x = x
        self.names = {"x": x}

    def adopted(self, key: Any) -> Any:
        """The key with its arrays copied into the library of `x`."""
        if isinstance(key, tuple):
            return tuple(map(self.adopted, key))
        return like(self.x, as_numpy(key)) if is_array(key) else key

    def spelled(self, key: Any) -> str:
        items = items_of(key)
        text = ", ".join(map(self._spelled_item, items)) or "()"
        return text + "," if isinstance(key, tuple) and len(items) == 1 else text

    def _spelled_item(self, item: Any) -> str:
        if item is ... or item is None:
            return "..." if item is ... else "None"
        if isinstance(item, slice):
            parts = ("" if part is None else str(operator.index(part)) for part in (item.start, item.stop, item.step))
            return ":".join(parts).removesuffix(":")
        if isinstance(item, list) and any(is_array(part) or isinstance(part, slice) for part in item):
            return self._named(item)  # PyTorch reads such a list as a tuple, so its numbers alone would mislead
        values = as_numpy(item) if is_array(item) else np.asarray(item)
        if values.size > MOST_SPELLED or (values.ndim > 1 and not values.size) or values.dtype == np.uint8:
            return self._named(item)
        maker = "array" if isinstance(self.x, np.ndarray) else "tensor"
        return f"{maker}({values.tolist()})" if is_array(item) else str(values.tolist())

    def _named(self, item: Any) -> str:
        name = f"i{len(self.names)}"
        self.names[name] = item
        return name

    def read(self, typed: str) -> tuple[Any, str]:
        """The key, and its text tidied. `x[0, 1]` is taken for `0, 1`."""
        text = half_width(typed).replace("、", ",").strip()
        try:
            tree = ast.parse(f"x[{text}]", mode="eval").body if len(text) <= LONGEST_TEXT else None
        except (SyntaxError, ValueError):
            tree = None
        match tree:
            case ast.Subscript(ast.Name("x"), ast.Subscript(ast.Name("x"), node)) | ast.Subscript(
                ast.Name("x"), node
            ) if not (isinstance(node, ast.Subscript) and ast.unparse(node).startswith("x[")):
                return self._value(node), ast.unparse(ast.Subscript(ast.Name("x"), node))[2:-1]
        raise _not_understood()

    def _value(self, node: ast.expr | None) -> Any:
        match node:
            case None:
                return None
            case ast.Constant(value) if value is None or value is ... or isinstance(value, int | float):
                return value
            case ast.Name(name) if name in self.names:
                return self.names[name]
            case ast.List(items):
                return [*map(self._value, items)]
            case ast.Tuple(items):
                return tuple(map(self._value, items))
            case ast.Slice(start, stop, step):
                return slice(self._value(start), self._value(stop), self._value(step))
            case ast.Subscript(inner, key) if is_array(array := self._value(inner)):
                return indexed(array, self._value(key))
            case ast.UnaryOp(sign, inner) if type(sign) in OPERATORS:
                return OPERATORS[type(sign)](self._value(inner))
            case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]) if type(sign) in OPERATORS:
                a, b = self._value(left), self._value(right)
                refuse_many(np.broadcast_shapes(np.shape(a), np.shape(b)), MOST_COPIED)
                return OPERATORS[type(sign)](a, b)
            case ast.Call(ast.Name(name) | ast.Attribute(ast.Name("tk" | "torch" | "np"), name), [argument], []):
                if name in ("tensor", "array"):
                    values = np.array(self._value(argument))
                    return like(self.x, values if values.size else values.astype(np.int64))
                if name == "arange":
                    count = operator.index(self._value(argument))
                    refuse_many((count,), MOST_PICKED)
                    return like(self.x, np.arange(count, dtype=np.int64))
        raise _not_understood()


def _not_understood() -> UserError:
    return UserError(_("Write what goes between the brackets, such as `1:`, `[0, 0]`, `:, [2, 0]` or `x > 3`."))
