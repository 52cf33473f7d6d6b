"""Recognise code that is still as it was handed out, whatever its comments, docstring and spacing."""

import dis
from functools import cache
from types import CodeType, FunctionType
from typing import Any

from tensorkata_grader.classes import functions_of, methods_of

BLANK_BODIES = ("raise NotImplementedError", "raise NotImplementedError()", "raise NotImplementedError('')")


def is_blank(answer: Any) -> bool:
    """Whether a function, or each method of a class, only raises NotImplementedError."""
    codes = _own_code(answer)
    return bool(codes) and all(
        code.co_names == ("NotImplementedError",) and _outline(code, False) in _blank_outlines() for code in codes
    )


def is_untouched(answer: Any, name: str, stub: str) -> bool:
    if is_blank(answer):
        return True
    handed_out = _function_code(stub, name)
    if handed_out is None or not isinstance(answer, FunctionType | type):
        return False
    codes = _inner_code(handed_out) if isinstance(answer, type) else [handed_out]
    return _are_alike(_own_code(answer), codes)


def has_same_code(first: Any, second: Any) -> bool:
    ours, theirs = ([function.__code__ for function in functions_of(each)] for each in (first, second))
    return bool(ours) and _are_alike(ours, theirs)


def _own_code(answer: Any) -> list[CodeType]:
    if isinstance(answer, type):
        return [method.__code__ for name, method in methods_of(answer).items() if name in vars(answer)]
    return [answer.__code__] if type(answer) is FunctionType else []


def _inner_code(code: CodeType) -> list[CodeType]:
    return [item for item in code.co_consts if isinstance(item, CodeType) and item.co_name != "__annotate__"]


def _are_alike(first: list[CodeType], second: list[CodeType]) -> bool:
    return len(first) == len(second) and all(
        one.co_names == other.co_names and _outline(one) == _outline(other)
        for one, other in zip(first, second, strict=True)
    )


@cache
def _blank_outlines() -> list[Any]:
    codes = (_function_code(f"def blank(): {body}", "blank") for body in BLANK_BODIES)
    return [_outline(code, False) for code in codes if code]


@cache
def _function_code(source: str, name: str) -> CodeType | None:
    constants = compile(source, "<stub>", "exec").co_consts
    return next((item for item in constants if isinstance(item, CodeType) and item.co_name == name), None)


def _outline(code: CodeType, with_constants: bool = True) -> list[Any]:
    steps: list[Any] = []
    for instruction in dis.get_instructions(code):
        operand = instruction.argval
        if instruction.opname in ("NOP", "PUSH_NULL"):
            continue
        if isinstance(operand, CodeType):
            operand = _outline(operand)
        elif instruction.opcode in dis.hasjrel or (instruction.opcode in dis.hasconst and not with_constants):
            operand = None
        # `np.sum(x)` compiles differently when the import stands in the same cell.
        steps.append((instruction.opname.replace("LOAD_METHOD", "LOAD_ATTR"), operand))
    return steps
