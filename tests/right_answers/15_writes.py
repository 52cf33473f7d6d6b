"""Right answers built differently from the model's. Each must pass."""

import tensorkata as tk


def tanh_with_rule(x):
    out = tk.tanh(x)
    return out, lambda grad: grad - grad * out.pow(2)


def count_versions(steps):
    storage_of, written = {}, []
    for at, step in enumerate(steps):
        match step:
            case ("write", name):
                written.append(storage_of[name])
            case ("view", name, source):
                storage_of[name] = storage_of[source]
            case _:
                storage_of[step[1]] = at
    return {name: written.count(storage) for name, storage in storage_of.items()}


def spoiled_saves(steps):
    storage_of, last_write, saves = {}, {}, []
    for time, step in enumerate(steps):
        match step:
            case ("write", name):
                last_write[storage_of[name]] = time
            case ("save", name):
                saves.append((storage_of[name], time))
            case ("view", name, source):
                storage_of[name] = storage_of[source]
            case _:
                storage_of[step[1]] = time
    return [last_write.get(storage, -1) > time for storage, time in saves]


def fading_states(w, xs):
    states, state = tk.zeros_like(xs), 0
    for t, x in enumerate(xs):
        state = w * state + x
        states[t] = state
    return states


def sgd_step(weights, rate):
    for p in weights:
        if p.grad is None:
            continue
        p.detach().sub_(p.grad * rate)
        p.grad.zero_()


def chunk_slopes(w, chunks):
    start, slopes = 0.0, []
    for chunk in chunks:
        state = start
        for x in chunk:
            state = state * w + x
        slopes.append(float(tk.autograd.grad(state, w)[0]))
        start = state.item()
    return slopes


def train_weights(w, xs, ys, rate, steps):
    history = []
    for _ in range(steps):
        (grad,) = tk.autograd.grad((xs.matmul(w) - ys).square().sum() / len(ys), [w])
        with tk.no_grad():
            history.append(w - rate * grad)
            w.copy_(history[-1])
    return history
