from functools import reduce
from graphlib import TopologicalSorter
from itertools import accumulate, product, zip_longest
from math import prod
from operator import mul

Tensor = None  # a check gives this name to the whole class


def lifted(value):
    return value if isinstance(value, Tensor) else Tensor([value], [])


class Stored:
    def __init__(self, storage, shape, strides=None, offset=0):
        row_major = list(accumulate(reversed(shape), mul, initial=1))[-2::-1]
        self.storage, self.offset, self.grad, self.rules = storage, offset, None, []
        self.shape, self.strides = tuple(shape), tuple(strides or row_major)


class Indexed(Stored):
    def place(self, index):
        return sum(map(mul, index if type(index) is tuple else [index], self.strides), self.offset)

    def __getitem__(self, index):
        return self.storage[self.place(index)]

    def __setitem__(self, index, value):
        self.storage[self.place(index)] = value

    def values(self):
        places = [self.offset]
        for size, stride in zip(self.shape, self.strides, strict=True):
            places = [place + step * stride for place in places for step in range(size)]
        return [self.storage[place] for place in places]


class Stretched:
    def stretch(self, shape):
        strides = []
        for new, old, stride in zip_longest(shape[::-1], self.shape[::-1], self.strides[::-1]):
            if new is None or old not in (None, 1, new):
                raise ValueError
            strides.insert(0, 0 if old in (None, 1) else stride)
        return type(self)(self.storage, shape, strides, self.offset)


class Combined:
    def combine(self, other, fn):
        shape = tuple(a if b == 1 else b for a, b in zip_longest(self.shape[::-1], other.shape[::-1], fillvalue=1))[
            ::-1
        ]
        left, right = self.stretch(shape), other.stretch(shape)
        return Tensor([fn(left[index], right[index]) for index in product(*map(range, shape))], shape)


class Summed:
    def sum_to(self, shape):
        result = Tensor([0.0] * prod(shape), shape)
        for index, value in zip(product(*map(range, self.shape)), self.values(), strict=True):
            kept = index[len(index) - len(shape) :]
            result[tuple(at % size for at, size in zip(kept, shape, strict=True))] += value
        return result


class Arithmetic:
    def __add__(self, other):
        result = self.combine(other := lifted(other), lambda a, b: a + b)
        result.rules += [(x, lambda grad, x=x: grad.sum_to(x.shape)) for x in (other, self)]
        return result

    def __mul__(self, other):
        result = self.combine(other := lifted(other), mul)
        result.rules = [(a, lambda grad, b=b: grad.combine(b, mul)) for a, b in ((self, other), (other, self))]
        return result

    __radd__ = None  # another step's, so it is passed over


class Reflected:
    def __neg__(self):
        return -1 * self

    def __sub__(self, other):
        result = self.combine(other := lifted(other), lambda a, b: a - b)
        result.rules = [(self, lambda grad: grad), (other, lambda grad: -grad)]
        return result

    def __radd__(self, other):
        return lifted(other) + self

    def __rmul__(self, other):
        return lifted(other) * self

    def __rsub__(self, other):
        return lifted(other) - self


class SumAndTranspose:
    def sum(self):
        result = Tensor([sum(self.values())], ())
        result.rules.append((self, lambda grad: Tensor([grad[()]] * prod(self.shape), self.shape)))
        return result

    def transpose(self, first, second):
        def swapped(items):
            return [items[second if at == first else first if at == second else at] for at in range(len(items))]

        result = Tensor(self.storage, swapped(self.shape), swapped(self.strides), self.offset)
        result.rules.append((self, lambda grad: grad.transpose(second, first)))
        return result


class Differentiable:
    def backward(self):
        graph, pending = {}, [self]
        while pending:
            if (x := pending.pop()) not in graph:
                graph[x] = x.inputs
                pending += x.inputs
        shares = {x: [] for x in graph} | {self: [Tensor([1.0], ()).stretch(self.shape)]}
        for x in reversed(list(TopologicalSorter(graph).static_order())):
            grad = reduce(lambda a, b: a.combine(b, lambda p, q: p + q), shares[x])
            for source, rule in x.rules:
                shares[source].append(rule(grad).sum_to(source.shape))
            if not x.rules:
                x.grad = grad + (x.grad or 0)
