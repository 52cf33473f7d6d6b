"""Reading the equation of an `einsum`, and refusing it in PyTorch's words."""

from __future__ import annotations

import re
from collections.abc import Sequence
from string import ascii_letters
from typing import TYPE_CHECKING, Any

from ..ops.joining import tensor_sequence

if TYPE_CHECKING:
    from ..core import Tensor

# One for each axis: a letter or, for an axis under "...", a dot and a number. Those sort before the letters.
Labels = list[str]
_TOKEN = re.compile(r"\.\.\.|[^ ]")


def parse(equation: Any, operands: Sequence[Any]) -> tuple[Sequence[Tensor], list[Labels], Labels]:
    """The operands, the labels of each, and the labels of the result."""
    if not operands:
        raise ValueError(
            "einsum(): must specify the equation string and at least one operand, "
            "or at least one operand and its subscripts list"
        )
    if not isinstance(equation, str):
        raise TypeError("einsum(): the equation must be a string. tensorkata leaves out lists of subscripts.")
    together = len(operands) == 1 and isinstance(operands[0], (tuple, list))
    tensors = tensor_sequence("einsum", operands[0] if together else operands)
    if not tensors:
        raise RuntimeError("einsum(): must provide at least one operand")
    left, arrow, right = equation.partition("->")
    terms = _terms(left, len(tensors))
    hidden = [_hidden_rank(number, terms[number], x.ndim) for number, x in enumerate(tensors)]
    dots = [f".{axis:02}" for axis in range(max(hidden))]
    inputs = [_spelt_out(term, dots[len(dots) - rank :]) for term, rank in zip(terms, hidden, strict=True)]
    letters = [token for term in terms for token in term if token != "..."]
    once = sorted(letter for letter in letters if letters.count(letter) == 1)
    output = _output(right, len(left + arrow), letters) if arrow else ["...", *once]
    _check_sizes(tensors, inputs)
    return tensors, inputs, _spelt_out(output, dots)


def _spelt_out(term: Labels, dots: Labels) -> Labels:
    return [label for token in term for label in (dots if token == "..." else [token])]


def _terms(left: str, count: int) -> list[Labels]:
    terms: list[Labels] = [[]]
    for found in _TOKEN.finditer(left):
        token, number = found[0], len(terms) - 1
        if token == ",":
            terms.append([])
            if len(terms) > count:
                raise RuntimeError("einsum(): fewer operands were provided than specified in the equation")
        elif token[0] == "." and "..." in terms[-1]:
            raise RuntimeError(f"einsum(): found '.' for operand {number} for which an ellipsis was already found")
        elif token == ".":
            raise RuntimeError(f"einsum(): found '.' for operand {number} that is not part of any ellipsis")
        elif token != "..." and token not in ascii_letters:
            raise RuntimeError(_invalid(found.start()))
        else:
            terms[-1].append(token)
    if len(terms) < count:
        raise RuntimeError("einsum(): more operands were provided than specified in the equation")
    return terms


def _invalid(position: int) -> str:
    return (
        f"einsum(): invalid subscript given at index {position} in the equation string, subscripts must be in [a-zA-Z]"
    )


def _hidden_rank(number: int, term: Labels, rank: int) -> int:
    """How many axes of this operand "..." stands for."""
    named = len(term) - term.count("...")
    start = f"einsum(): the number of subscripts in the equation ({named})"
    end = f"the number of dimensions ({rank}) for operand {number}"
    if "..." not in term and named != rank:
        raise RuntimeError(f"{start} does not match {end} and no ellipsis was given")
    if named > rank:
        raise RuntimeError(f"{start} is more than {end}")
    return rank - named


def _output(right: str, start: int, letters: Labels) -> Labels:
    output: Labels = []
    for found in _TOKEN.finditer(right):
        token = found[0]
        if token[0] == "." and "..." in output:
            raise RuntimeError("einsum(): found '.' for output but an ellipsis (...) was already found")
        if token == ".":
            raise RuntimeError("einsum(): found '.' for output that is not part of any ellipsis (...)")
        if token != "..." and token not in ascii_letters:
            raise RuntimeError(_invalid(start + found.start()))
        if token in output:
            raise RuntimeError(f"einsum(): output subscript {token} appears more than once in the output")
        if token != "..." and token not in letters:
            raise RuntimeError(
                f"einsum(): output subscript {token} does not appear in the equation for any input operand"
            )
        output.append(token)
    return output


def _check_sizes(tensors: Sequence[Tensor], inputs: list[Labels]) -> None:
    """Between operands a size of 1 broadcasts. Within one, a repeated letter needs equal sizes."""
    seen: dict[str, int] = {}
    for number, (x, labels) in enumerate(zip(tensors, inputs, strict=True)):
        own: dict[str, int] = {}
        for label, size in zip(labels, x.shape, strict=True):
            if label in own and own[label] != size:
                raise RuntimeError(
                    f"einsum(): subscript {label} is repeated for operand {number} but the sizes don't match, "
                    f"{size} != {own[label]}"
                )
            if size != 1 and seen.setdefault(label, size) != size:
                if label[0] == ".":
                    raise RuntimeError(
                        f"einsum(): dimension {len(own)} covered by ellipsis in operand {number}has size {size} which "
                        f"does not broadcast with previously seen ellipsis with size {seen[label]} for the respective "
                        "dimension"
                    )
                raise RuntimeError(
                    f"einsum(): subscript {label} has size {size} for operand {number} which does not broadcast with "
                    f"previously seen size {seen[label]}"
                )
            own[label] = size
