# %% [text] opening
# %% [text] surprise
# %% [code] plain-formula
def plain_softmax(scores):
    exps = scores.exp()
    return exps / exps.sum()


def rounded(tensor):
    return np.round(tensor.tolist(), 3).tolist()


# %% [code] small-scores
rounded(plain_softmax(tk.tensor([1.0, 2.0, 3.0])))

# %% [text] now-larger
# %% [code] large-scores
rounded(plain_softmax(tk.tensor([1001.0, 1002.0, 1003.0])))

# %% [text] where-from
# %% [code] exp-limits
for score in [-1000.0, -110.0, -80.0, 0.0, 88.0, 89.0, 1000.0]:
    print(f"exp({score:5.0f}) = {tk.tensor(score).exp().item():.2g}")

# %% [text] overflow
# %% [exercise] predict_plain_softmax
predict_plain_softmax = {
    ### BEGIN SOLUTION
    "[50.0, 50.0]": [0.5, 0.5],
    "[0.0, -200.0]": [1, 0],
    "[100.0, 0.0]": [np.nan, 0],
    "[-200.0, -200.0]": [np.nan, np.nan],
    ### END SOLUTION
}

# %% [stub] predict_plain_softmax
predict_plain_softmax = {
    "[50.0, 50.0]": ...,
    "[0.0, -200.0]": ...,
    "[100.0, 0.0]": ...,
    "[-200.0, -200.0]": ...,
}

# %% [text] the-shift
# %% [code] explore-softmax
explore.softmax(tk.tensor([[1.0, 2.0, 3.0], [101.0, 102.0, 103.0]]))

# %% [text] negative-axes
# %% [code] last-axis
for shape in [(5,), (4, 5), (3, 4, 5)]:
    x = tk.zeros(shape)
    print(f"{shape!s:10} sum(-1): {tuple(x.sum(-1).shape)!s:7} with keepdim: {tuple(x.sum(-1, keepdim=True).shape)}")

# %% [text] out-of-range
# %% [error] no-such-axis
tk.zeros(4, 5).sum(2)

# %% [text] reading-the-range
# %% [code] max-is-a-pair
table = tk.tensor([[1.0, 5.0, 2.0], [7.0, 3.0, 4.0]])
largest = table.max(-1, keepdim=True)
print("values: ", largest.values.tolist())
print("indices:", largest.indices.tolist())

# %% [exercise] predict_negative_axes
predict_negative_axes = {
    ### BEGIN SOLUTION
    "x.sum(-1)": (2, 3),
    "x.sum(-2, keepdim=True)": (2, 1, 4),
    "x.max(-3).values": (3, 4),
    "x / x.sum(-1)": None,
    ### END SOLUTION
}

# %% [stub] predict_negative_axes
predict_negative_axes = {
    "x.sum(-1)": ...,
    "x.sum(-2, keepdim=True)": ...,
    "x.max(-3).values": ...,
    "x / x.sum(-1)": ...,
}


# %% [exercise] stable_softmax
def stable_softmax(scores, dim):
    ### BEGIN SOLUTION
    largest = scores.max(dim, keepdim=True).values
    exps = (scores - largest).exp()
    return exps / exps.sum(dim, keepdim=True)
    ### END SOLUTION


# %% [text] logarithms
# %% [code] log-of-zero
far_apart = tk.tensor([0.0, 200.0])
print("softmax:", far_apart.softmax(-1).tolist())
print("its log:", far_apart.softmax(-1).log().tolist())


# %% [text] log-sum-exp
# %% [exercise] log_sum_exp
def log_sum_exp(scores, dim):
    ### BEGIN SOLUTION
    largest = scores.max(dim, keepdim=True).values
    total = (scores - largest).exp().sum(dim, keepdim=True)
    return (largest + total.log()).squeeze(dim)
    ### END SOLUTION


# %% [text] log-softmax
# %% [code] log-kept
print((far_apart - far_apart.logsumexp(-1, keepdim=True)).tolist())
print(far_apart.log_softmax(-1).tolist())


# %% [text] pause
# %% [text] cross-entropy
# %% [exercise] mean_cross_entropy
def mean_cross_entropy(scores, targets):
    ### BEGIN SOLUTION
    picked = scores[tk.arange(len(targets)), targets]
    return (scores.logsumexp(-1) - picked).mean()
    ### END SOLUTION


# %% [text] bad-targets
# %% [error] no-such-class
tk.zeros(2, 3)[tk.arange(2), tk.tensor([1, 3])]

# %% [text] target-errors
# %% [text] gradients
# %% [code] logsumexp-gradient
s = tk.tensor([1.0, 2.0, 3.0], requires_grad=True)
s.logsumexp(-1).backward()
print("gradient:", rounded(s.grad))
print("softmax: ", rounded(s.softmax(-1)))


# %% [text] loss-gradient
# %% [exercise] cross_entropy_backward
def cross_entropy_backward(scores, targets):
    ### BEGIN SOLUTION
    count, classes = scores.shape
    is_target = targets[:, None] == tk.arange(classes)
    return (scores.softmax(-1) - is_target.float()) / count
    ### END SOLUTION


# %% [question] why_epsilon_stalls
# %% [text] softmax-gradient
# %% [code] softmax-gradient-checked
s = tk.tensor([0.5, 0.25, 0.25]).log().requires_grad_()
s.softmax(-1).backward(tk.tensor([4.0, 8.0, -4.0]))
rounded(s.grad)


# %% [exercise] softmax_backward
def softmax_backward(grad, probs, dim):
    ### BEGIN SOLUTION
    average = (grad * probs).sum(dim, keepdim=True)
    return probs * (grad - average)
    ### END SOLUTION


# %% [text] second-surprise
# %% [code] nan-behind-where
padded = tk.tensor([1.0, 3.0, np.nan])
real = tk.tensor([True, True, False])
w = tk.tensor(2.0, requires_grad=True)
loss = tk.where(real, padded * w, 0).sum()
loss.backward()
loss.item(), w.grad.item()

# %% [text] zero-times-nan
# %% [code] where-first
w = tk.tensor(2.0, requires_grad=True)
loss = (tk.where(real, padded, 0) * w).sum()
loss.backward()
loss.item(), w.grad.item()

# %% [text] two-wheres
# %% [code] safe-root
x = tk.tensor([4.0, 0.0, -1.0], requires_grad=True)
safe = tk.where(x > 0, x, 1)
for name, roots in [("x.sqrt()", x.sqrt()), ("safe.sqrt()", safe.sqrt())]:
    y = tk.where(x > 0, roots, 0)
    (grad,) = tk.autograd.grad(y.sum(), x)
    print(f"{name:12} result {y.tolist()}  gradient {grad.tolist()}")


# %% [exercise] divide_or_zero
def divide_or_zero(a, b):
    ### BEGIN SOLUTION
    safe = tk.where(b != 0, b, 1)
    return tk.where(b != 0, a / safe, 0)
    ### END SOLUTION


# %% [stub] divide_or_zero
def divide_or_zero(a, b):
    return tk.where(b != 0, a / b, 0)


# %% [text] masking
# %% [code] three-maskings
scores = tk.tensor([1.0, 1.0, 2.0])
allowed = tk.tensor([True, True, False])
print(rounded((scores * allowed).softmax(-1)))
print(rounded(scores.softmax(-1) * allowed))
print(rounded(scores.masked_fill(~allowed, float("-inf")).softmax(-1)))

# %% [text] minus-infinity
# %% [code] nothing-allowed
nothing = tk.tensor([False, False, False])
for fill in [float("-inf"), -1e9]:
    print(f"{fill:6g}", rounded(scores.masked_fill(~nothing, fill).softmax(-1)))


# %% [text] fully-masked
# %% [exercise] masked_softmax
def masked_softmax(scores, allowed):
    ### BEGIN SOLUTION
    all_hidden = ~allowed.any(-1, keepdim=True)
    safe = scores.masked_fill(~allowed, float("-inf")).masked_fill(all_hidden, 0)
    return safe.softmax(-1).masked_fill(all_hidden, 0)
    ### END SOLUTION


# %% [text] finding-nan
# %% [text] elsewhere
# %% [text] in-pytorch
# %% [code] pytorch-answers
from tensorkata_course import check_in_pytorch

check_in_pytorch()
