# %% [text] opening
# %% [text] surprise
# %% [code] sine-works
x = tk.tensor([0.0, 1.0], requires_grad=True)
y = x.sin()
y += 1
y.sum().backward()
x.grad

# %% [text] now-exp
# %% [error] exp-fails
x = tk.tensor([0.0, 1.0], requires_grad=True)
y = x.exp()
y += 1
y.sum().backward()


# %% [text] rules-need-values
# %% [code] multiply-with-rule
def multiply_with_rule(a, b):
    def rule(grad):
        return grad * b, grad * a

    return a * b, rule


product, rule = multiply_with_rule(tk.tensor([2.0, 3.0]), tk.tensor([4.0, 5.0]))
rule(tk.ones(2))

# %% [text] saved-not-copied
# %% [exercise] predict_stale_rule
### BEGIN SOLUTION
predict_stale_rule = ([14.0, 15.0], [2.0, 3.0])
### END SOLUTION

# %% [code] stale-rule
a, b = tk.tensor([2.0, 3.0]), tk.tensor([4.0, 5.0])
product, rule = multiply_with_rule(a, b)
a = a + 10
b += 10
rule(tk.ones(2))


# %% [text] input-or-result
# %% [exercise] tanh_with_rule
def tanh_with_rule(x):
    ### BEGIN SOLUTION
    y = x.tanh()

    def rule(grad):
        return grad * (1 - y * y)

    return y, rule
    ### END SOLUTION


# %% [text] who-saves-what
# %% [code] explore-exp
def spoiled():
    x = tk.tensor([0.0, 1.0], requires_grad=True)
    y = x.exp()
    y += 1
    return y.sum()


explore.saved(spoiled)

# %% [exercise] predict_harmless_writes
predict_harmless_writes = {
    ### BEGIN SOLUTION
    "y = h.exp(); h += 1": True,
    "y = h.log(); h += 1": False,
    "y = h.tanh(); y *= 2": False,
    "y = h.tanh(); y = y * 2": True,
    "y = h * c; h += 1": True,
    "y = h * c; c += 1": False,
    ### END SOLUTION
}

# %% [stub] predict_harmless_writes
predict_harmless_writes = {
    "y = h.exp(); h += 1": ...,
    "y = h.log(); h += 1": ...,
    "y = h.tanh(); y *= 2": ...,
    "y = h.tanh(); y = y * 2": ...,
    "y = h * c; h += 1": ...,
    "y = h * c; c += 1": ...,
}


# %% [text] counting-writes
# %% [exercise] count_versions
def count_versions(steps):
    ### BEGIN SOLUTION
    counters = {}
    for kind, name, *source in steps:
        if kind == "write":
            counters[name]["version"] += 1
        elif kind == "view":
            counters[name] = counters[source[0]]
        else:
            counters[name] = {"version": 0}
    return {name: counter["version"] for name, counter in counters.items()}
    ### END SOLUTION


# %% [text] comparing-versions
# %% [exercise] spoiled_saves
def spoiled_saves(steps):
    ### BEGIN SOLUTION
    counters, saves = {}, []
    for kind, name, *source in steps:
        if kind == "write":
            counters[name]["version"] += 1
        elif kind == "view":
            counters[name] = counters[source[0]]
        elif kind == "save":
            saves.append((counters[name], counters[name]["version"]))
        else:
            counters[name] = {"version": 0}
    return [counter["version"] != version for counter, version in saves]
    ### END SOLUTION


# %% [text] reading-the-error
# %% [code] explore-halves
def halves():
    x = tk.tensor([0.0, 1.0, 2.0, 3.0], requires_grad=True)
    h = x + 1
    left, right = h[:2], h[2:]
    y = left.sin()
    right.zero_()
    return y.sum()


explore.saved(halves)


# %% [text] three-cures
# %% [exercise] fading_states
def fading_states(w, xs):
    ### BEGIN SOLUTION
    states = [xs[0]]
    for x in xs[1:]:
        states.append(w * states[-1] + x)
    return tk.stack(states)
    ### END SOLUTION


# %% [stub] fading_states
def fading_states(w, xs):
    states = tk.zeros(len(xs))
    states[0] = xs[0]
    for t in range(1, len(xs)):
        states[t] = w * states[t - 1] + xs[t]
    return states


# %% [text] pause
# %% [text] updating
# %% [error] leaf-fails
w = tk.tensor([1.0, 2.0], requires_grad=True)
(w * w).sum().backward()
w -= 0.25 * w.grad

# %% [text] new-tensor-instead
# %% [code] careless-update
w = tk.tensor([1.0, 2.0], requires_grad=True)
(w * w).sum().backward()
w = w - 0.25 * w.grad
(w * w).sum().backward()
print("is_leaf:", w.is_leaf, " grad:", w.grad)

# %% [text] no-grad
# %% [error] update-leaves-the-graph
w = tk.tensor([1.0, 2.0], requires_grad=True)
(w * w).sum().backward()
with tk.no_grad():
    w = w - 0.25 * w.grad
(w * w).sum().backward()

# %% [text] both-together
# %% [code] right-update
w = tk.tensor([1.0, 2.0], requires_grad=True)
for _ in range(2):
    (w * w).sum().backward()
    print("w:", w.tolist(), " grad:", w.grad.tolist())
    with tk.no_grad():
        w -= 0.25 * w.grad


# %% [text] clearing
# %% [exercise] sgd_step
def sgd_step(weights, rate):
    ### BEGIN SOLUTION
    with tk.no_grad():
        for w in weights:
            if w.grad is not None:
                w -= rate * w.grad
                w.grad = None
    ### END SOLUTION


# %% [text] leaving
# %% [error] numpy-fails
w = tk.tensor([1.0, 2.0], requires_grad=True)
w.numpy()

# %% [text] detaching
# %% [code] detach-and-clone
w = tk.tensor([1.0, 2.0], requires_grad=True)
kept = {"w.detach()": w.detach(), "w.clone()": w.clone(), "w.detach().clone()": w.detach().clone()}
with tk.no_grad():
    w += 10
for name, t in kept.items():
    print(f"{name:19} requires_grad: {t.requires_grad!s:6} {t.tolist()}")


# %% [text] twins
# %% [code] explore-twin
def twins():
    x = tk.tensor([0.0, 1.0], requires_grad=True)
    y = x.exp()
    twin = y.detach()
    twin.numpy()[0] = 100
    return y.sum()


explore.saved(twins)

# %% [text] freeing
# %% [error] second-backward
w = tk.tensor(2.0, requires_grad=True)
state = w * w
state.backward()
state = w * state
state.backward()


# %% [text] cutting-history
# %% [exercise] chunk_slopes
def chunk_slopes(w, chunks):
    ### BEGIN SOLUTION
    state = tk.tensor(0.0)
    slopes = []
    for chunk in chunks:
        for x in chunk:
            state = w * state + x
        w.grad = None
        state.backward()
        slopes.append(w.grad.item())
        state = state.detach()
    return slopes
    ### END SOLUTION


# %% [stub] chunk_slopes
def chunk_slopes(w, chunks):
    state = tk.tensor(0.0)
    slopes = []
    for chunk in chunks:
        for x in chunk:
            state = w * state + x
        w.grad = None
        state.backward()
        slopes.append(w.grad.item())
    return slopes


# %% [text] whole-loop
# %% [exercise] train_weights
def train_weights(w, xs, ys, rate, steps):
    ### BEGIN SOLUTION
    history = []
    for _ in range(steps):
        loss = ((xs @ w - ys) ** 2).mean()
        loss.backward()
        with tk.no_grad():
            w -= rate * w.grad
        w.grad = None
        history.append(w.detach().clone())
    return history
    ### END SOLUTION


# %% [stub] train_weights
def train_weights(w, xs, ys, rate, steps):
    history = []
    for _ in range(steps):
        loss = ((xs @ w - ys) ** 2).mean()
        loss.backward()
        w = w - rate * w.grad
        history.append(w)
    return history


# %% [text] try-the-loop
# %% [yours] trained-line
w = tk.zeros(2, requires_grad=True)
xs = tk.tensor([[-1.0, 1.0], [0.0, 1.0], [1.0, 1.0], [2.0, 1.0]])
ys = tk.tensor([-1.0, 1.0, 3.0, 5.0])
for weights in train_weights(w, xs, ys, 0.1, 41)[::10]:
    print([round(weight, 2) for weight in weights.tolist()])

# %% [question] why_not_silence_it
# %% [text] messages
# %% [text] elsewhere
# %% [text] in-pytorch
# %% [code] pytorch-answers
from tensorkata_course import check_in_pytorch

check_in_pytorch()
