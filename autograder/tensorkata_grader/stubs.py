"""Recognise code that is still as it was handed out, whatever its comments, docstring and spacing."""

import dis
import inspect
from functools import cache
from types import CodeType, FunctionType
from typing import Any

BLANK_BODIES = ("raise NotImplementedError", "raise NotImplementedError()", "raise NotImplementedError('')")


def is_blank_function(answer: Any) -> bool:
    if type(answer) is not FunctionType:
        return False
    code = answer.__code__
    return code.co_names == ("NotImplementedError",) and _outline(code, False) in _blank_outlines()


def is_untouched(answer: Any, name: str, stub: str) -> bool:
    if type(answer) is not FunctionType:
        return False
    if is_blank_function(answer):
        return True
    code = answer.__code__
    handed_out = _function_code(stub, name)
    return handed_out is not None and code.co_names == handed_out.co_names and _outline(code) == _outline(handed_out)


def has_same_code(first: Any, second: Any) -> bool:
    codes = [getattr(inspect.unwrap(function), "__code__", None) for function in (first, second)]
    return codes[0] is not None and codes[1] is not None and _outline(codes[0]) == _outline(codes[1])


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
