"""Right answers built differently from the model's. Each must pass."""

import numpy as np

from tensorkata_course.toolbox.chains import Variable


def nudge_slope(f, x, h):
    return np.polyfit([x, x + h], [f(x), f(x + h)], 1)[0]


def record_call(f, x):
    f.input, f.output = x, Variable(None)
    f.output.data, f.output.creator = np.float64(f.forward(f.input.data)), f
    return f.output


def backward_recursive(y):
    def visit(f):
        if f:
            f.input.grad = f.backward(1.0) * f.output.grad
            visit(f.input.creator)

    visit(y.creator)
    return y


def backward_stack(y):
    funcs = [y.creator]
    while (f := funcs.pop()) is not None:
        f.input.grad = f.backward(f.output.grad)
        funcs.append(f.input.creator)


def _functions(y):
    while y.creator:
        yield y.creator
        y = y.creator.input


def backward_chain(y):
    grad = y.grad
    for f in list(_functions(y)):
        grad = f.backward(grad)
        f.input.grad = grad
    return grad
