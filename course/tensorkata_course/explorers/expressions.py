"""Apply typed view operations, such as `x.t()[:, ::2]`, to a tensor. The text is read, never executed."""

import ast
from typing import Any

import tensorkata as tk
from tensorkata_course.errors import UserError
from tensorkata_course.explorers.subjects import HIGHEST_RANK, LONGEST_TEXT, MOST_COPIED
from tensorkata_course.explorers.values import error_line
from tensorkata_course.language import _

COPYING = ("reshape", "flatten", "contiguous", "clone")
METHODS = (
    *("t", "transpose", "permute", "view", "squeeze", "unsqueeze", "narrow"),
    *("expand", "broadcast_to", "unfold", "diagonal", "as_strided", *COPYING),
)


def evaluate(text: str, x: tk.Tensor) -> tk.Tensor:
    try:
        tree = ast.parse(text.strip(), mode="eval").body if len(text) <= LONGEST_TEXT else None
    except (SyntaxError, ValueError):
        tree = None
    try:
        return _tensor(tree, x)
    except UserError:
        raise
    except (RuntimeError, ValueError, TypeError, IndexError, OverflowError) as error:
        raise UserError(error_line(error)) from None


def _tensor(node: ast.expr | None, x: tk.Tensor) -> tk.Tensor:
    result: tk.Tensor
    match node:
        case ast.Name("x"):
            return x
        case ast.Attribute(inner, "T" | "mT" as name):
            result = getattr(_tensor(inner, x), name)
        case ast.Subscript(inner, key):
            result = _tensor(inner, x)[_literal(key)]
        case ast.Call(ast.Attribute(inner, name), arguments, keywords) if name in METHODS:
            tensor = _tensor(inner, x)
            if name in COPYING and tensor.numel() > MOST_COPIED:
                raise UserError(_("That would copy more than {count} elements.").format(count=MOST_COPIED))
            named = {str(keyword.arg): _literal(keyword.value) for keyword in keywords}
            result = getattr(tensor, name)(*map(_literal, arguments), **named)
        case _:
            raise _not_understood()
    if result.ndim > HIGHEST_RANK:
        raise _not_understood()
    return result


def _literal(node: ast.expr | None) -> Any:
    match node:
        case None:
            return None
        case ast.Slice(start, stop, step):
            return slice(_literal(start), _literal(stop), _literal(step))
        case ast.Tuple(items):
            return tuple(map(_literal, items))
    try:
        return ast.literal_eval(node)
    except ValueError:
        raise _not_understood() from None


def _not_understood() -> UserError:
    message = _("Write `x`, then indices or methods with plain numbers, such as `x.t()[:, ::2]`. The methods: {names}.")
    return UserError(message.format(names=", ".join(METHODS)))
