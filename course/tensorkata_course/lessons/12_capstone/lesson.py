# %% [text] opening
# %% [text] surprise
# %% [code] imports
from tensorkata_course.capstone import assemble, scan, tensor, to_digits, train

# %% [code] workspace-library
library = assemble()
library

# %% [text] whose-parts
# %% [yours] your-library-runs
table = library.tensor([[1, 2, 3], [4, 5, 6]])
row = library.tensor([10, 20])
shifted = table.permute(1, 0) + row
shifted.sum().backward()
print(shifted, row.grad.tolist())
for name, count in library.calls.items():
    print(f"{count:3} {name}")

# %% [text] what-it-offers
# %% [text] adding
# %% [code] binary-digits
for number in (11, 3, 14):
    print(f"{number:2}", to_digits(number, 5))

# %% [text] columns
# %% [code] explore-carry
explore.scan(lambda carry, ones: (carry + ones) // 2, [2, 2, 0, 1, 0], 0)


# %% [exercise] add_digits
def add_digits(a, b):
    ### BEGIN SOLUTION
    digits, carry = [], 0
    for first, second in zip(a, b):
        carry, digit = divmod(first + second + carry, 2)
        digits.append(digit)
    return digits
    ### END SOLUTION


# %% [text] a-learned-step
# %% [exercise] rnn_step
def rnn_step(weights, state, column):
    ### BEGIN SOLUTION
    return (column @ weights["input"] + state @ weights["state"] + weights["bias"]).tanh()
    ### END SOLUTION


# %% [text] batches
# %% [exercise] predict_column_layout
predict_column_layout = {
    ### BEGIN SOLUTION
    "shape": (4, 2),
    "strides": (6, 3),
    "offset": 1,
    ### END SOLUTION
}

# %% [stub] predict_column_layout
predict_column_layout = {
    "shape": ...,
    "strides": ...,
    "offset": ...,
}

# %% [code] explore-column
explore.layout(tk.arange(24).view(4, 2, 3).permute(2, 0, 1)[1])

# %% [text] scanning
# %% [code] library-scan
scan(lambda total, x: total + x, tensor([[1, 10], [2, 20], [3, 30]]), tensor([0, 0]))


# %% [text] readout
# %% [exercise] run_network
def run_network(step, start, readout, pairs):
    ### BEGIN SOLUTION
    states = scan(step, pairs.permute(2, 0, 1), start)
    rows = states.permute(1, 0, 2).reshape(-1, start.shape[1])
    return (rows @ readout).sigmoid()
    ### END SOLUTION


# %% [text] pause
# %% [text] loss
# %% [code] perfect-guesses
((tensor([[0], [1]]) - tensor([0, 1])) ** 2).mean()


# %% [exercise] mean_square_error
def mean_square_error(guesses, targets):
    ### BEGIN SOLUTION
    return ((guesses.reshape(targets.shape) - targets) ** 2).mean()
    ### END SOLUTION


# %% [stub] mean_square_error
def mean_square_error(guesses, targets):
    return ((guesses - targets) ** 2).mean()


# %% [text] learning
# %% [code] downhill
point = 0.0
for _ in range(5):
    slope = 2 * (point - 3)
    print(f"point {point:.3f}  loss {(point - 3) ** 2:.3f}  slope {slope:.3f}")
    point = point - 0.25 * slope


# %% [text] momentum
# %% [exercise] descend
def descend(weights, velocity, grads, rate, momentum):
    ### BEGIN SOLUTION
    new_velocity = {name: momentum * velocity[name] + grads[name] for name in weights}
    new_weights = {name: weights[name] - rate * new_velocity[name] for name in weights}
    return new_weights, new_velocity
    ### END SOLUTION


# %% [text] cliffs
# %% [exercise] clip_gradients
def clip_gradients(grads, limit):
    ### BEGIN SOLUTION
    length = np.sqrt(sum((grad**2).sum() for grad in grads.values()))
    scale = limit / max(length, limit)
    return {name: grad * scale for name, grad in grads.items()}
    ### END SOLUTION


# %% [text] assembling
# %% [code] workspace-network
library = assemble(
    rnn_step=rnn_step,
    run_network=run_network,
    mean_square_error=mean_square_error,
    descend=descend,
    clip_gradients=clip_gradients,
)
library

# %% [text] training
# %% [yours] your-training
network = train(library)
network

# %% [text] reading-the-curve
# %% [yours] your-network-adds
for a, b in [(11, 3), (1000, 2345), (2**60 - 1, 1), (123456789123456789, 987654321987654321)]:
    answer = network.add(a, b)
    print(f"{a} + {b} = {answer}", answer == a + b)

# %% [text] why-it-carries
# %% [text] sabotage
# %% [exercise] predict_forward_parts
predict_forward_parts = {
    ### BEGIN SOLUTION
    "expand_strides": True,
    "scan_list": True,
    "backward_order": False,
    "sum_to_shape": False,
    "clip_gradients": False,
    ### END SOLUTION
}

# %% [stub] predict_forward_parts
predict_forward_parts = {
    "expand_strides": ...,
    "scan_list": ...,
    "backward_order": ...,
    "sum_to_shape": ...,
    "clip_gradients": ...,
}


# %% [text] break-one
# %% [code] a-wrong-part
def averaged(grad, shape):
    while grad.ndim > len(shape):
        grad = grad.mean(axis=0)
    return grad.mean(axis=tuple(np.flatnonzero(np.equal(shape, 1))), keepdims=True)


# %% [error] broken-training
train(library.replace(sum_to_shape=averaged))

# %% [text] silent-faults
# %% [question] follow_the_bias
# %% [text] elsewhere
