# %% [text] opening
# %% [text] surprise
# %% [code] nudge-by-hand
import math


def pipeline(x):
    a = x * x
    b = math.exp(a)
    return b * b


# %% [code] two-runs
before, after = pipeline(0.5), pipeline(0.500001)
print(f"{before:.9f}")
print(f"{after:.9f}")
print(f"{(after - before) / 0.000001:.4f}")

# %% [text] library-knows
# %% [code] one-run
x = tk.tensor(0.5, dtype=tk.float64, requires_grad=True)
y = x.square().exp().square()
y.backward()
round(x.grad.item(), 12)


# %% [text] slopes
# %% [exercise] nudge_slope
def nudge_slope(f, x, h):
    ### BEGIN SOLUTION
    return (f(x + h) - f(x)) / h
    ### END SOLUTION


# %% [text] smaller-nudges
# %% [yours] slope-table
for x in [1.0, 2.0, 3.0]:
    square = [round(nudge_slope(lambda v: v * v, x, h), 3) for h in (1, 0.1, 0.001, 0.000001)]
    exp = nudge_slope(math.exp, x, 0.000001)
    print(f"x = {x}   square: {square}   exp: {exp:6.3f}   math.exp(x) = {math.exp(x):6.3f}")

# %% [text] slope-rules
# %% [exercise] predict_two_squares
### BEGIN SOLUTION
predict_two_squares = 108
### END SOLUTION

# %% [code] nudge-travels
value, nudged = 3.0, 3.000001
for name in ["x", "a", "y"]:
    print(f"{name} = {value:4}   +{nudged - value:.6f}")
    value, nudged = value * value, nudged * nudged

# %% [text] chain-rule
# %% [code] backward-by-hand
x = 0.5
a = x * x
b = math.exp(a)
y = b * b

gy = 1.0
gb = 2 * b * gy
ga = math.exp(a) * gb
gx = 2 * x * ga
gx


# %% [text] remembering
# %% [code] toy-classes
class Variable:
    def __init__(self, data):
        self.data = data
        self.grad = None
        self.creator = None


class Function:
    input = None
    output = None

    def __repr__(self):
        return type(self).__name__


class Square(Function):
    def forward(self, x):
        return x * x

    def backward(self, gy):
        return 2 * self.input.data * gy


class Exp(Function):
    def forward(self, x):
        return math.exp(x)

    def backward(self, gy):
        return math.exp(self.input.data) * gy


# %% [exercise] record_call
def record_call(f, x):
    ### BEGIN SOLUTION
    y = Variable(f.forward(x.data))
    y.creator = f
    f.input = x
    f.output = y
    return y
    ### END SOLUTION


# %% [text] the-trail
# %% [code] chain-tools
from tensorkata_course.toolbox.chains import Negate, chain, cost, variables

# %% [code] follow-links
y = chain(0.5, [Square, Exp, Square])
print(y.creator, y.creator.input.creator, y.creator.input.creator.input.creator)
print([round(v.data, 4) for v in variables(y)])
print([v.grad for v in variables(y)])

# %% [text] one-step
# %% [code] step-by-hand
f = y.creator
f.input.grad = f.backward(f.output.grad)
[v.grad for v in variables(y)]


# %% [exercise] backward_recursive
def backward_recursive(y):
    ### BEGIN SOLUTION
    f = y.creator
    if f is None:
        return
    f.input.grad = f.backward(y.grad)
    backward_recursive(f.input)
    ### END SOLUTION


# %% [text] going-deep
# %% [yours] too-deep
for length in [10, 100, 20_000]:
    y = chain(1.0, [Negate] * length)
    try:
        backward_recursive(y)
        print(length, variables(y)[0].grad)
    except RecursionError as error:
        print(length, type(error).__name__)


# %% [text] frames
# %% [text] pause
# %% [text] second-walk
# %% [code] usual-loop
def backward_usual(y):
    funcs = [y.creator]
    while funcs:
        f = funcs.pop()
        x, y = f.input, f.output
        x.grad = f.backward(y.grad)
        if x.creator is not None:
            funcs.append(x.creator)


# %% [code] usual-works
y = chain(0.5, [Square, Exp, Square])
backward_usual(y)
print(variables(y)[0].grad)

y = chain(1.0, [Negate] * 20_000)
backward_usual(y)
print(variables(y)[0].grad)

# %% [text] four-beliefs
# %% [exercise] predict_pending
### BEGIN SOLUTION
predict_pending = [1, 1, 1, 0]
### END SOLUTION


# %% [text] spy
# %% [code] spy-list
class Spy(list):
    def __len__(self):
        print(f"while funcs:   len({self}) == {super().__len__()}")
        return super().__len__()

    def pop(self):
        f = super().pop()
        print(f"    pop     {f!s:7} {self}")
        return f

    def append(self, f):
        super().append(f)
        print(f"    append  {f!s:7} {self}")


funcs = Spy([chain(0.5, [Square, Exp, Negate]).creator])
while funcs:
    f = funcs.pop()
    x, y = f.input, f.output
    x.grad = f.backward(y.grad)
    if x.creator is not None:
        funcs.append(x.creator)

# %% [text] belief-condition
# %% [exercise] predict_truth
predict_truth = {
    ### BEGIN SOLUTION
    "bool([])": False,
    "bool([Square()])": True,
    "bool([None])": True,
    "bool(None)": False,
    "bool(Square())": True,
    ### END SOLUTION
}

# %% [stub] predict_truth
predict_truth = {
    "bool([])": ...,
    "bool([Square()])": ...,
    "bool([None])": ...,
    "bool(None)": ...,
    "bool(Square())": ...,
}

# %% [text] belief-full-list
# %% [text] belief-for-ever
# %% [code] explore-usual
explore.backward(chain(0.5, [Square, Exp, Square]), backward_usual)

# %% [text] a-crash
# %% [error] no-creator
backward_usual(chain(0.5, []))


# %% [exercise] backward_stack
def backward_stack(y):
    ### BEGIN SOLUTION
    funcs = [] if y.creator is None else [y.creator]
    while funcs:
        f = funcs.pop()
        x, y = f.input, f.output
        x.grad = f.backward(y.grad)
        if x.creator is not None:
            funcs.append(x.creator)
    ### END SOLUTION


# %% [stub] backward_stack
def backward_stack(y):
    funcs = [y.creator]
    while funcs:
        f = funcs.pop()
        x, y = f.input, f.output
        x.grad = f.backward(y.grad)
        if x.creator is not None:
            funcs.append(x.creator)


# %% [text] belief-branches
# %% [exercise] backward_chain
def backward_chain(y):
    ### BEGIN SOLUTION
    f = y.creator
    while f is not None:
        f.input.grad = f.backward(f.output.grad)
        f = f.input.creator
    ### END SOLUTION


# %% [text] watch-yours
# %% [yours] explore-yours
explore.backward(chain(0.5, [Square, Exp, Square]), backward_chain)

# %% [text] measuring
# %% [yours] costs
for walk in [backward_recursive, backward_usual, backward_chain]:
    print(walk.__name__)
    for length in [1, 10, 100, 500, 20_000]:
        try:
            frames, memory = cost(walk, length)
            print(f"    length {length:6}   frames {frames:4}   memory x{round(memory / cost(walk, 1).memory)}")
        except RecursionError as error:
            print(f"    length {length:6}   {type(error).__name__}")

# %% [text] what-is-saved
# %% [question] explain_the_loop
# %% [text] elsewhere
