# %% [text] opening
# %% [text] surprise
# %% [code] empty-class
class Tensor:
    pass


# %% [error] cannot-add
Tensor() + Tensor()


# %% [text] classes
# %% [code] a-small-class
class Number:
    def __init__(self, value):
        self.value = value

    def __sub__(self, other):
        return self.value - other


# %% [code] using-number
n = Number(3)
n.value, n.__sub__(1), n - 1


# %% [text] the-plan
# %% [text] storage
# %% [exercise] Stored
class Stored:
    def __init__(self, storage, shape, strides=None, offset=0):
        ### BEGIN SOLUTION
        if strides is None:
            strides, block = [], 1
            for size in reversed(shape):
                strides.insert(0, block)
                block *= size
        self.storage = storage
        self.shape = tuple(shape)
        self.strides = tuple(strides)
        self.offset = offset
        self.grad = None
        self.rules = []
        ### END SOLUTION


# %% [text] first-tensor
# %% [yours] stored-tensor
class Tensor(Stored):
    pass


x = Tensor([1, 2, 3, 4, 5, 6], (2, 3))
x.shape, x.strides

# %% [text] brackets
# %% [code] all-indices
from itertools import product
from math import prod


def indices(shape):
    return list(product(*[range(size) for size in shape]))


# %% [code] indices-shown
print(indices((2, 3)))
print(indices(()))


# %% [exercise] Indexed
class Indexed:
    def __getitem__(self, index):
        ### BEGIN SOLUTION
        return self.storage[self._position(index)]
        ### END SOLUTION

    def __setitem__(self, index, value):
        ### BEGIN SOLUTION
        self.storage[self._position(index)] = value
        ### END SOLUTION

    def values(self):
        ### BEGIN SOLUTION
        return [self[index] for index in indices(self.shape)]

    def _position(self, index):
        if isinstance(index, int):
            index = (index,)
        return self.offset + sum(steps * stride for steps, stride in zip(index, self.strides))
        ### END SOLUTION


# %% [text] two-tensors
# %% [yours] indexed-tensor
class Tensor(Stored, Indexed):
    pass


x = Tensor([1, 2, 3, 4, 5, 6], (2, 3))
last_column = Tensor(x.storage, (2,), (3,), 2)
last_column[1] = 60
last_column.values(), x.values()


# %% [text] stretching
# %% [exercise] Stretched
class Stretched:
    def stretch(self, shape):
        ### BEGIN SOLUTION
        added = len(shape) - len(self.shape)
        if added < 0:
            raise ValueError(f"cannot stretch {self.shape} to {shape}")
        strides = [0] * added
        for size, stride, new_size in zip(self.shape, self.strides, shape[added:]):
            if size not in (1, new_size):
                raise ValueError(f"cannot stretch {self.shape} to {shape}")
            strides.append(stride if size == new_size else 0)
        return Tensor(self.storage, shape, strides, self.offset)
        ### END SOLUTION


# %% [text] see-it
# %% [yours] explore-stretched
class Tensor(Stored, Indexed, Stretched):
    pass


rows = Tensor([10, 20, 30], (3,)).stretch((2, 3))
explore.layout(tk.tensor(rows.storage).as_strided(rows.shape, rows.strides, rows.offset))


# %% [text] combining
# %% [exercise] Combined
class Combined:
    def combine(self, other, fn):
        ### BEGIN SOLUTION
        rank = max(len(self.shape), len(other.shape))
        left, right = [(1,) * (rank - len(each.shape)) + each.shape for each in (self, other)]
        shape = [max(sizes) for sizes in zip(left, right)]
        pairs = zip(self.stretch(shape).values(), other.stretch(shape).values())
        return Tensor([fn(a, b) for a, b in pairs], shape)
        ### END SOLUTION


# %% [text] going-back
# %% [code] explore-sums
explore.broadcast((2, 3), (3,), backward=True)

# %% [exercise] predict_stretched_writes
### BEGIN SOLUTION
predict_stretched_writes = [5, 7, 9]
### END SOLUTION


# %% [text] adding-in-place
# %% [exercise] Summed
class Summed:
    def sum_to(self, shape):
        ### BEGIN SOLUTION
        total = Tensor([0] * prod(shape), shape)
        wide = total.stretch(self.shape)
        for index in indices(self.shape):
            wide[index] += self[index]
        return total
        ### END SOLUTION


# %% [text] pause
# %% [text] operators
# %% [code] numbers-as-tensors
def as_tensor(value):
    return Tensor([value], ()) if isinstance(value, (int, float)) else value


# %% [text] rules
# %% [exercise] Arithmetic
class Arithmetic:
    def __add__(self, other):
        ### BEGIN SOLUTION
        other = as_tensor(other)
        result = self.combine(other, lambda a, b: a + b)
        result.rules = [(self, lambda grad: grad), (other, lambda grad: grad)]
        return result
        ### END SOLUTION

    def __mul__(self, other):
        ### BEGIN SOLUTION
        other = as_tensor(other)
        result = self.combine(other, lambda a, b: a * b)
        result.rules = [(self, lambda grad: grad * other), (other, lambda grad: grad * self)]
        return result
        ### END SOLUTION


# %% [text] number-first
# %% [yours] arithmetic-tensor
class Tensor(Stored, Indexed, Stretched, Combined, Summed, Arithmetic):
    pass


x = Tensor([1, 2, 3], (3,))
print((x * Tensor([10, 100], (2, 1))).values())
print((x * 2).values())
try:
    2 * x
except TypeError as error:
    print(error)

# %% [text] reflected
# %% [exercise] predict_reflected
predict_reflected = {
    ### BEGIN SOLUTION
    "n - 10": -7,
    "10 - n": -7,
    ### END SOLUTION
}

# %% [stub] predict_reflected
predict_reflected = {
    "n - 10": ...,
    "10 - n": ...,
}


# %% [exercise] Reflected
class Reflected:
    ### BEGIN SOLUTION
    def __neg__(self):
        return self * -1

    def __sub__(self, other):
        return self + -other

    def __radd__(self, other):
        return self + other

    def __rmul__(self, other):
        return self * other

    def __rsub__(self, other):
        return -self + other

    ### END SOLUTION


# %% [stub] Reflected
class Reflected:
    def __neg__(self):
        return self * -1

    def __sub__(self, other):
        return self.combine(as_tensor(other), lambda a, b: a - b)

    def __radd__(self, other):
        return self + other

    def __rmul__(self, other):
        return self * other

    def __rsub__(self, other):
        return self - other


# %% [text] two-more
# %% [exercise] SumAndTranspose
class SumAndTranspose:
    def sum(self):
        ### BEGIN SOLUTION
        result = self.sum_to(())
        result.rules = [(self, lambda grad: grad.stretch(self.shape))]
        return result
        ### END SOLUTION

    def transpose(self, first, second):
        ### BEGIN SOLUTION
        shape, strides = list(self.shape), list(self.strides)
        shape[first], shape[second] = shape[second], shape[first]
        strides[first], strides[second] = strides[second], strides[first]
        result = Tensor(self.storage, shape, strides, self.offset)
        result.rules = [(self, lambda grad: grad.transpose(first, second))]
        return result
        ### END SOLUTION


# %% [text] your-graph
# %% [yours] explore-graph
class Tensor(Stored, Indexed, Stretched, Combined, Summed, Arithmetic, Reflected, SumAndTranspose):
    @property
    def inputs(self):
        return [source for source, rule in self.rules]


w, xs, b = Tensor([2.0], ()), Tensor([1.0, 2.0, 3.0], (3,)), Tensor([1.0], ())
scaled = w * xs
shifted = scaled + b
squares = shifted * shifted
loss = squares.sum()
explore.backward(loss)


# %% [text] the-loop
# %% [exercise] Differentiable
class Differentiable:
    def backward(self):
        ### BEGIN SOLUTION
        waiting, found = {}, [self]
        for tensor in found:
            for source, _rule in tensor.rules:
                if source not in waiting:
                    found.append(source)
                waiting[source] = waiting.get(source, 0) + 1

        grads = {self: Tensor([1] * prod(self.shape), self.shape)}
        ready = [self]
        while ready:
            tensor = ready.pop()
            grad = grads.pop(tensor)
            if not tensor.rules:
                tensor.grad = grad if tensor.grad is None else tensor.grad + grad
            for source, rule in tensor.rules:
                share = rule(grad).sum_to(source.shape)
                grads[source] = grads[source] + share if source in grads else share
                waiting[source] -= 1
                if waiting[source] == 0:
                    ready.append(source)
        ### END SOLUTION


# %% [text] whole
# %% [yours] whole-tensor
class Tensor(Stored, Indexed, Stretched, Combined, Summed, Arithmetic, Reflected, SumAndTranspose, Differentiable):
    @property
    def inputs(self):
        return [source for source, rule in self.rules]

    def __repr__(self):
        return f"Tensor({self.values()}, {self.shape})"


# %% [text] random-programs
# %% [code] against-the-reference
from tensorkata_course import compare_tensor

compare_tensor(Tensor)

# %% [text] fitting
# %% [yours] fit-a-line
xs = Tensor([-2.0, -1.0, 0.0, 1.0, 2.0], (5,))
ys = Tensor([-4.9, -2.1, 1.0, 3.9, 7.1], (5,))
w, b = Tensor([0.0], ()), Tensor([0.0], ())

for step in range(41):
    errors = w * xs + b - ys
    loss = (errors * errors).sum() * 0.2
    if step % 10 == 0:
        print(f"step {step:2}   loss {loss[()]:7.4f}   w {w[()]:.3f}   b {b[()]:.3f}")
    loss.backward()
    for weight in (w, b):
        weight[()] -= 0.1 * weight.grad[()]
        weight.grad = None

# %% [text] what-is-missing
# %% [question] follow_one_expression
# %% [text] elsewhere
# %% [text] in-pytorch
# %% [code] pytorch-answers
compare_tensor(Tensor, in_pytorch=True)
