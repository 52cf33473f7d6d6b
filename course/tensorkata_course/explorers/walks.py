"""The walks that the backward explorer steps through on toy variables when it is given none. Learners read these."""

from collections import Counter
from typing import Any


def backward_loop(y: Any) -> None:
    funcs = [] if y.creator is None else [y.creator]
    while funcs:
        f = funcs.pop()
        f.input.grad = f.backward(f.output.grad)
        if f.input.creator is not None:
            funcs.append(f.input.creator)


def backward_branches(y: Any) -> None:
    waiting = count_uses(y)
    pending = [y]
    while pending:
        v = pending.pop()
        if v.creator is not None:
            for x, share in zip(v.creator.inputs, v.creator.backward(v.grad), strict=True):
                x.grad = share if x.grad is None else x.grad + share
                waiting[x] -= 1
                if waiting[x] == 0:
                    pending.append(x)


def count_uses(y: Any) -> Counter[Any]:
    uses, found = Counter[Any](), [y]
    for v in found:
        for x in () if v.creator is None else v.creator.inputs:
            uses[x] += 1
            if uses[x] == 1:
                found.append(x)
    return uses
